"""Looks for a sum of products of a system's facts and of squares that is zero, which refutes the system."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from verify.kernel.algebra.polynomials import Polynomial, degree, unknowns_of, written
from verify.kernel.algebra.squares import check_squares
from verify.kernel.algebra.system import System
from verify.kernel.proofs import Rejected
from verify.kernel.sign_sets import NEGATIVE, NONZERO, POSITIVE, ZERO
from verify.provers.algebra.effort import Found
from verify.provers.algebra.faces import Block, Monomial, monomials_of, pruned, vanishing_at
from verify.provers.algebra.sampling import NOISE, Numeric
from verify.provers.algebra.substitutions import is_unknown, oriented, relevant_facts

EXTRA_DEGREES = 5  # the identity has the highest degree of a fact, or one of the next few
MAX_PAIRED = 6  # with more hypotheses than this, no two are multiplied
MAX_SIGNED = 4  # unknowns in one product
MAX_PERMUTED = 5
MAX_MONOMIALS = 3000  # in the identity
MAX_ZEROS, MAX_GRID = 80, 1300
REACHES = (4, 2, 1)  # of the grid on which zeros are looked for; the first that is small enough serves


class Inequality(NamedTuple):
    polynomial: Polynomial  # it is nonnegative
    needed: bool  # a refutation has to use one that is


def by_squares(system: System) -> Found:
    problem = Problem(system)
    if not any(inequality.needed for inequality in problem.inequalities):
        return None
    for extra in range(EXTRA_DEGREES):  # if the work runs out, a higher degree would only take more
        if terms := problem.solve(problem.degree + extra):
            return ["squares", terms]
    return None


def _is_form(polynomial: Polynomial) -> bool:
    return len({sum(monomial) for monomial in polynomial.monoms()}) == 1


def _normalised(polynomial: Polynomial) -> Polynomial:
    return polynomial / max(map(abs, polynomial.coeffs()))


class Problem:
    def __init__(self, system: System) -> None:
        self.system, self.ring, self.work = system, system.ring, system.work
        facts = [fact for fact in relevant_facts(system) if fact.signs != NONZERO]
        failing = any(fact.failing and fact.signs != ZERO for fact in facts)
        self.equations, self.inequalities, self.signed = [], [], []
        for fact in facts:
            polynomial = _normalised(oriented(system, fact))
            needed = fact.failing if failing else fact.signs in (NEGATIVE, POSITIVE)
            if fact.signs == ZERO:
                self.equations.append(polynomial)
            elif is_unknown(polynomial) and not fact.failing:
                self.signed.append(polynomial)
            else:
                self.inequalities.append(Inequality(polynomial, needed))
        polynomials = [*self.equations, *(inequality.polynomial for inequality in self.inequalities)]
        self.used = unknowns_of(*polynomials)
        self.signed = [unknown for unknown in self.signed if unknowns_of(unknown)[0] in self.used]
        self.degree = max(map(degree, polynomials), default=0)
        self.homogeneous = all(map(_is_form, polynomials))
        self.zero_sides = [*self.equations, *(-equation for equation in self.equations)]  # each is nonnegative
        self.group = list(self._symmetries())
        self.zeros = self._zeros()

    def _permuted(self, polynomial: Polynomial, permutation: list[int]) -> Polynomial:
        self.work.charge(10 + len(polynomial) // 2)
        return polynomial.compose(*map(self.ring.gen, permutation))

    def _symmetries(self) -> Iterator[list[int]]:
        """The permutations of the unknowns that keep every kind of fact, the identity first."""
        kinds = [[g for g, needed in self.inequalities if needed == kind] for kind in (True, False)]
        kinds += [self.signed, self.zero_sides]
        for images in itertools.permutations(self.used) if len(self.used) <= MAX_PERMUTED else [tuple(self.used)]:
            permutation = list(range(self.ring.nvars()))
            for unknown, image in zip(self.used, images):
                permutation[unknown] = image
            if all(self._permuted(polynomial, permutation) in kind for kind in kinds for polynomial in kind):
                yield permutation

    def _zeros(self) -> list[list[int]]:
        """Small whole points where every fact holds, if strict ones are relaxed. There every term must be zero."""
        for reach in REACHES:
            ranges = [self._range(unknown, reach) for unknown in range(self.ring.nvars())]
            if math.prod(map(len, ranges)) <= MAX_GRID:
                break
        else:
            return []
        points = np.array(list(itertools.product(*ranges)), float)
        if self.homogeneous:
            points = points[np.gcd.reduce(points.astype(int), axis=1) == 1]
        weak = [*(g for g, _ in self.inequalities), *self.zero_sides]
        for polynomial in weak:
            value, size = Numeric(polynomial, self.work).at(points)
            points = points[value > -NOISE * (1 + size)]
        found = [[int(x) for x in point] for point in points[:MAX_ZEROS]]
        self.work.charge(len(found) * sum(map(len, weak)))
        return [zero for zero in found if all(polynomial(*zero) >= 0 for polynomial in weak)]

    def _range(self, unknown: int, reach: int) -> range:
        if unknown not in self.used:
            return range(1)
        signs, half = self.system.unknown_signs[unknown], (reach + 1) // 2
        if signs & NEGATIVE and signs & POSITIVE:
            return range(-half, half + 1)
        return range(-reach, 1) if signs & NEGATIVE else range(reach + 1)

    def _monomials(self, highest: int) -> list[Monomial]:
        degrees = range(max(highest, 0) if self.homogeneous else 0, highest + 1)
        return [monomial for d in degrees for monomial in monomials_of(d, self.used, self.ring.nvars())]

    def _products(self, highest: int) -> Iterator[tuple[list[Polynomial], bool]]:
        """The factors of each product of facts within the degree, and whether one of them is needed."""
        most = 2 if len(self.inequalities) <= MAX_PAIRED else 1
        for count in range(most + 1):
            for chosen in itertools.combinations(self.inequalities, count):
                room = highest - sum(degree(g) for g, _ in chosen)
                for size in range(min(room, MAX_SIGNED) + 1):
                    if not self.homogeneous or (room - size) % 2 == 0:
                        for unknowns in itertools.combinations(self.signed, size):
                            yield [*unknowns, *(g for g, _ in chosen)], any(needed for _, needed in chosen)

    def solve(self, highest: int) -> Found:
        from verify.provers.algebra.semidefinite import Program  # Clarabel and scipy are slow to import

        dimensions = len(self.used) - self.homogeneous
        if math.comb(highest + dimensions, dimensions) > MAX_MONOMIALS:
            return None
        blocks, seen = [], set()
        for factors, needed in self._products(highest):
            weight = math.prod(factors, start=self.ring.constant(1))
            self.work.charge(20 + 2 * len(weight) * len(self.group))
            if str(weight) not in seen:
                seen |= {str(self._permuted(weight, permutation)) for permutation in self.group}
                blocks.append(Block.of(factors, weight, needed, self._monomials((highest - degree(weight)) // 2)))
        multiples = [(h, m) for h in self.equations for m in self._monomials(highest - degree(h))]
        if not multiples:
            blocks = pruned(blocks, self.group, self.work)
        blocks = [smaller for block in blocks if (smaller := vanishing_at(block, self.zeros, self.work))]
        terms = Program(self.ring, self.group, multiples, self.work).solve(blocks)
        if terms is None:
            return None
        written_terms = [self._written(term, permutation) for term in terms for permutation in self.group]
        try:
            check_squares(self.system, written_terms)
        except Rejected:  # no term is evidently positive
            return None
        return written_terms

    def _written(self, term: Any, permutation: list[int]) -> list[Any]:
        factors, basis = ([written(self._permuted(p, permutation)) for p in part] for part in term[:2])
        return [factors, basis, [[str(entry) for entry in row] for row in term.gram]]
