"""Fits rational functions to the roots in a sum. The closer they are, the less the kernel's bounds lose."""

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from verify.kernel.algebra.polynomials import Polynomial, Ring, degree, is_positive, product, unknowns_of, written
from verify.kernel.algebra.radicals import Powers, Sum, absolute, bases_of, index_of, joined, polynomials_of
from verify.kernel.proofs import Work
from verify.provers.algebra.faces import monomials_of
from verify.provers.algebra.sampling import NOISE, TINY, NumericSum, on_simplex, root_values, sign_on_orthant, values
from verify.terms.operations import OPERATIONS

MULTIPLIERS_TRIED = 2
MAX_ROOT = 12
MAX_FITTED = 120  # coefficients of one guess
ITERATIONS_PER_FITTED = 50
FIT_BITS, CORNER_BITS = 7, 14  # the precision of a coefficient, and of that of a pure power
LEAST_SLACK = 1e-7  # as a part of the size of the terms
TIGHT = 1e-4  # the sum is less than this part of that size at a point where it is taken for zero
UNITS_PER_FIT, UNITS_PER_FITTED = 200, 25


class Guess(NamedTuple):
    top: Polynomial
    bottom: Polynomial


def bounds_for(radicals: Sum, ring: Ring, work: Work, refined: bool) -> Iterator[list[Any]]:
    """Data for the move "bound" that seem to keep the sum nonnegative. `refined` allows a step of Newton's method."""
    fitting = Fitting(radicals, ring, work)
    multipliers = sorted(fitting.multipliers(), key=fitting.cost)[:MULTIPLIERS_TRIED]
    for steps, multiplier in itertools.product(range(1 + refined), multipliers):
        roots = [joined(radical.powers, multiplier) for radical in radicals]
        guesses = [fitting.guess(i, root, steps) if index_of(root) > 1 else None for i, root in enumerate(roots)]
        if fitting.suffice(roots, guesses):
            yield [
                [[written(base.polynomial), str(exponent)] for base, exponent in multiplier.items()],
                [guess and [sign, *map(written, guess)] for sign, guess in zip(fitting.signs, guesses)],
            ]
            return


def _degree(root: Powers) -> Fraction:
    return sum((degree(base.polynomial) * exponent for base, exponent in root.items()), Fraction(0))


def _fractional_part(root: Powers) -> Powers:
    """Its smallest exponents, if their numerator and denominator each have a whole degree; or else positive ones."""
    nearest = {base: e % 1 - (e % 1 > Fraction(1, 2)) for base, e in root.items() if e % 1}
    if _degree({base: e for base, e in nearest.items() if e > 0}).denominator == 1:
        return {base: e % 1 if base.polynomial.is_constant() else e for base, e in nearest.items()}
    return {base: e % 1 for base, e in nearest.items()}


def _exact_root(number: fmpq, q: int) -> fmpq | None:
    return OPERATIONS["pow"].exact(number, fmpq(1, q)) if number >= 0 else None


def _rounded(number: float, bits: int) -> fmpq:
    if not math.isfinite(number):
        raise OverflowError
    mantissa, exponent = math.frexp(number)
    return fmpq(round(mantissa * 2**bits)) * fmpq(2) ** (exponent - bits)


class Fitting:
    def __init__(self, radicals: Sum, ring: Ring, work: Work) -> None:
        self.radicals, self.ring, self.work = radicals, ring, work
        self.used = unknowns_of(*polynomials_of(radicals))
        self.points = on_simplex(ring.nvars())
        self.signs = [sign_on_orthant(radical.coefficient, work) for radical in radicals]
        numeric = NumericSum(radicals, work)
        self.terms, self.size = numeric.terms(self.points)
        self.slack = np.maximum(self.terms.sum(axis=0), LEAST_SLACK * self.size)
        # The bounds must be exact where the sum is zero: at the centre, or at a vertex.
        corners = np.vstack([np.ones(ring.nvars()), np.eye(ring.nvars())[self.used[::-1]]])
        slacks = numeric.relative(np.maximum(corners, LEAST_SLACK))
        tight = [corner for corner, slack in zip(corners, slacks) if slack < TIGHT]
        self.anchors = [[int(x) for x in corner] for corner in (*tight, corners[0])]
        self.tight_at_centre = slacks[0] < NOISE

    def multipliers(self) -> Iterator[Powers]:
        """Each gives every root a whole degree, and makes rational any term whose sign is in doubt."""
        candidates = [joined({}, radical.powers, -1) for radical in self.radicals]
        if self.used:
            total = absolute(sum(map(self.ring.gen, self.used), self.ring.constant(0)), [], self.work)
            candidates += [self._balanced(total, reference) for reference in self._common_roots()]
        for multiplier in candidates:
            indices = [index_of(joined(radical.powers, multiplier)) for radical in self.radicals]
            if all(q == 1 or (sign and q <= MAX_ROOT) for q, sign in zip(indices, self.signs)):
                yield multiplier

    def _common_roots(self) -> Iterator[Powers]:
        """Nothing; and the roots that most terms have, as they do after a denominator is cleared."""
        yield {}
        common = {}
        for base in bases_of(self.radicals):
            exponents = [radical.powers.get(base, Fraction(0)) for radical in self.radicals]
            common[base] = -max(exponents, key=exponents.count)
        if any(common.values()):
            yield joined({}, common)

    def _balanced(self, total: Powers, reference: Powers) -> Powers:
        """With a power of the sum of the unknowns, and a constant that makes the first root rational at an anchor."""
        multiplier = joined(reference, total, -_degree(joined(self.radicals[0].powers, reference)) % 1)
        root = min((joined(radical.powers, multiplier) for radical in self.radicals), key=_degree)
        for anchor in self.anchors:
            there = [(base.polynomial(*anchor), exponent) for base, exponent in root.items()]
            if all(value > 0 for value, _ in there):
                for value, exponent in there:
                    multiplier = joined(multiplier, absolute(self.ring.constant(value), [], self.work), -exponent)
                break
        return {base: exponent % 1 for base, exponent in multiplier.items() if exponent % 1}

    def cost(self, multiplier: Powers) -> Fraction:
        """About the degree of the common denominator of the bounds."""
        parts = [_fractional_part(joined(radical.powers, multiplier)) for radical in self.radicals]
        return sum((index_of(p) * (1 + _degree({b: abs(e) for b, e in p.items()})) for p in parts if p), Fraction(0))

    def guess(self, position: int, root: Powers, steps: int) -> Guess:
        part, q = _fractional_part(root), index_of(root)
        whole = joined(root, part, -1)
        # A bound loses about the square of the relative error, times the term; and the slack must pay for that.
        weights = np.sqrt(abs(self.terms[position]) / self.slack)
        sides = []
        for side in (1, -1):
            radicand = self._product({base: side * q * e for base, e in part.items()})
            top, bottom = self._fitted(radicand, q, weights), self.ring.constant(1)
            if steps and is_positive(radicand) and top**q != radicand:
                top, bottom = (q - 1) * top**q + radicand, q * top ** (q - 1)
            exact = self._product({base: side * e for base, e in whole.items()})
            sides.append((top, bottom, exact))
        (a, b, above), (c, d, below) = sides
        return Guess(a * d * above, b * c * below)

    def _product(self, powers: Powers) -> Polynomial:
        """Of those with positive exponents, which are whole."""
        return product(self.ring, [(base.polynomial, int(e)) for base, e in powers.items() if e > 0], self.work)

    def _fitted(self, radicand: Polynomial, q: int, weights: np.ndarray) -> Polynomial:
        """A form with positive coefficients that is near the q-th root, and exact at the vertices where it can be."""
        from scipy.optimize import nnls  # slow to import

        count, highest = self.ring.nvars(), degree(radicand) // q
        monomials = list(itertools.islice(monomials_of(highest, self.used, count), MAX_FITTED))
        self.work.charge(UNITS_PER_FIT + UNITS_PER_FITTED * len(monomials))
        coefficients = {}
        for monomial in monomials:
            if max(monomial) == highest:
                value = radicand[tuple(q * exponent for exponent in monomial)]
                exact = _exact_root(value, q)
                near = _rounded(abs(int(value.p) / int(value.q)) ** (1 / q), CORNER_BITS)
                coefficients[monomial] = near if exact is None else exact
        if mixed := [monomial for monomial in monomials if monomial not in coefficients]:
            wanted = abs(values(radicand, self.points, self.work)) ** (1 / q)
            missing = wanted - values(self.ring.from_dict(coefficients), self.points, self.work)
            scale = np.nan_to_num(weights / (wanted + TIGHT * wanted.mean()), posinf=0)
            columns = np.exp(np.log(self.points) @ np.array(mixed).T) * scale[:, None]
            try:
                fit = nnls(columns, missing * scale, maxiter=ITERATIONS_PER_FITTED * len(mixed))[0]
            except (RuntimeError, ValueError):  # at its limit on iterations, or with a number that overflowed
                fit = np.ones(len(mixed))
            coefficients |= {m: _rounded(x, FIT_BITS) for m, x in zip(mixed, fit) if x > TIGHT * fit.max()}
        fitted = self.ring.from_dict(coefficients)
        if fitted.is_zero():
            fitted = self.ring.from_dict(dict.fromkeys(monomials, 1))
        centre = [1] * count
        if self.tight_at_centre and (exact := _exact_root(radicand(*centre), q)):
            fitted *= exact / fitted(*centre)
        return fitted

    def suffice(self, roots: list[Powers], guesses: list[Guess | None]) -> bool:
        total = np.zeros(len(self.points))
        for term, sign, root, guess in zip(self.terms, self.signs, roots, guesses):
            if guess is not None:
                if not (is_positive(guess.top) and is_positive(guess.bottom)):
                    return False
                near = values(guess.top, self.points, self.work) / values(guess.bottom, self.points, self.work)
                ratio, q = np.maximum(root_values(root, self.points, self.work) / near, TINY) ** -sign, index_of(root)
                term = term * ((q - 1 + ratio**q) / (q * ratio)) ** -sign
            total += term
        return not (total < -NOISE * self.size).any()
