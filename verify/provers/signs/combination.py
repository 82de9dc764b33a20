"""Contradicts one fact by a combination of the others.

Nonnegative atoms that no hypothesis mentions are *free*. The polynomial to be shown nonnegative is grouped by
their monomials, and each group's coefficient is shown nonnegative from the few hypotheses near it. Renamed,
thousands of these local problems are usually the same dozen.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from math import lcm
from operator import or_
from typing import Any

from verify.kernel.sign_sets import NEGATIVE, NONZERO, POSITIVE, ZERO
from verify.kernel.signs.checker import define
from verify.kernel.signs.expansion import Expansion
from verify.kernel.signs.polynomials import MAX_EXPONENT, WIDTH, Facts, Polynomial, Value, exponents
from verify.provers.signs.local import PAIRS, SINGLY, SQUARES, Frozen, Setting, Solution, solve_local

Moves = list[list[Any]]

SMALL = 40  # terms in a hypothesis that is tried before the large ones
MAX_NEIGHBOURS = 48  # atoms that may be added to a local problem
MAX_RAISED = 20_000  # terms in a polynomial after it is multiplied by sums of simplices
MAX_SQUARED_TERMS = 3000


@dataclass(frozen=True)
class Hypothesis:
    factor: int
    support: int
    defines: int  # the monomial of the atom that it defines, or 0


@dataclass
class Neighbourhood:
    """Some atoms, renamed to the first few positions, and all that is known about them alone."""

    atoms: list[int]  # as factors
    positions: dict[int, int]  # from a position in the facts to the local one
    setting: Setting
    origins: dict[Frozen, tuple[int, int]]  # a local generator -> its sign and factor, if it has one


def _rename(polynomial: Polynomial, positions: dict[int, int], sign: int = 1) -> Frozen:
    terms = []
    for monomial, coefficient in polynomial.items():
        local = 0
        for position, exponent in exponents(monomial):
            local += exponent << positions[position] * WIDTH
        terms.append((local, sign * coefficient))
    return tuple(sorted(terms))


def directions(signs: int) -> list[int]:
    """Those of 1 and -1 that make a number with these signs nonnegative."""
    return [direction for direction, against in ((1, NEGATIVE), (-1, POSITIVE)) if not signs & against]


def _factors(monomial: int, atoms: list[int]) -> list[int]:
    return [atoms[position] for position, exponent in exponents(monomial) for _ in range(exponent)]


class Combiner:
    """Lives as long as one search, and remembers the local problems that it has paid for."""

    def __init__(self, expansion: Expansion) -> None:
        self.expansion = expansion
        facts = expansion.facts
        self.solved: dict[tuple[Frozen, Setting, int], Solution | None] = {}
        self._supports: dict[int, tuple[Polynomial, int]] = {}
        self._definers: dict[int, int] = {}
        self._defined_atoms = 0
        self.blocks = {block: self.support(facts, block) for block in expansion.blocks}
        self.block_atoms = reduce(or_, self.blocks.values(), 0)
        self.ordered = sum(facts.at_least)

    def support(self, facts: Facts, factor: int) -> int:
        polynomial = facts.polynomials[factor]  # its number may mean another polynomial in another case
        if id(polynomial) not in self._supports:
            self._supports[id(polynomial)] = polynomial, facts.support(polynomial)
        return self._supports[id(polynomial)][1]

    def definers(self) -> dict[int, int]:
        """For each fact that defines an atom such as a minimum, that atom."""
        definitions, learned = self.expansion.definitions, self.expansion.facts.learned
        for atom in list(definitions)[self._defined_atoms :]:
            self._definers.update((learned[i], atom) for i in definitions[atom])
        self._defined_atoms = len(definitions)
        return self._definers

    def hypotheses(self, facts: Facts, retired: frozenset[int]) -> list[int]:
        """The facts that are inequalities or equations, apart from the signs of atoms and of blocks."""
        return [
            f
            for f in dict.fromkeys(facts.learned)
            if not (facts.units[f] or f in self.blocks or f in retired) and facts.signs[f] & NONZERO != NONZERO
        ]

    def contradict(self, facts: Facts, target: int, direction: int, others: list[int], thorough: bool) -> Moves | None:
        """Moves that contradict `direction * target >= 0`, or `> 0` if the target is known to be nonzero."""
        goal = {m: -direction * c for m, c in facts.polynomials[target].items()}
        strict = not facts.signs[target] & ZERO
        facts.charge_terms(20 + 2 * len(goal) + 4 * len(others))
        if facts.direction(goal) == 1 and (strict or facts.never_all_zero(goal)):
            return [["combine", [[direction, target]]]]
        support = self.support(facts, target)
        for hypotheses, cone, sums, power in self._plans(facts, goal, support, others, thorough):
            raised = goal
            for block in sums:
                raised = facts.tidy(facts.add_product({}, raised, facts.polynomials[block]))
            attempt = Attempt(self, facts, hypotheses, power)
            if (pieces := attempt.decompose(raised, cone, strict)) is not None:
                return attempt.moves([direction, target, *sums], pieces)
        return None

    def _plans(
        self, facts: Facts, goal: Polynomial, support: int, others: list[int], thorough: bool
    ) -> Iterator[tuple[list[Hypothesis], int, list[int], int]]:
        """The hypotheses, the atoms that are not free, the sums to multiply by, and the solver's power."""
        definers = self.definers()
        every = [
            Hypothesis(f, self.support(facts, f), facts.units[definers[f]] if f in definers else 0) for f in others
        ]
        tiers = [
            [h for h in every if not h.support & self.block_atoms and len(facts.polynomials[h.factor]) <= SMALL],
            [h for h in every if len(facts.polynomials[h.factor]) <= SMALL],
            every,
        ]
        fixed = self.ordered | facts.unsigned | facts.nonpositive
        plans: list[tuple[list[Hypothesis], int, list[int]]] = []
        for tier in tiers if thorough else tiers[:2]:
            hypotheses = self._relevant(tier, support)
            if not plans or hypotheses != plans[-1][0]:
                cone = reduce(or_, (h.support for h in hypotheses), fixed)
                plans.append((hypotheses, cone, self._missing_sums(facts, goal, hypotheses)))
        if not thorough:
            yield from ((*plan, SINGLY) for plan in plans)
            return
        for hypotheses, cone, sums in plans:
            yield hypotheses, cone, sums, PAIRS
        # Multiplying by the sum of a simplex brings a positive polynomial nearer to positive coefficients.
        hypotheses, cone, sums = plans[-1]
        touched = [block for block, atoms in self.blocks.items() if atoms & (support | cone)]
        size = len(goal)
        for block in touched:
            size *= len(facts.polynomials[block])
        if touched and size <= MAX_RAISED:
            yield hypotheses, cone, sums + touched, SINGLY
        for squared in dict.fromkeys([support & ~self.block_atoms, support]):
            if squared and (squared != support or len(goal) <= MAX_SQUARED_TERMS):
                yield hypotheses, cone | squared, sums, SQUARES

    @staticmethod
    def _relevant(hypotheses: list[Hypothesis], support: int) -> list[Hypothesis]:
        """Those linked to the support. A definition counts only once the atom that it defines does."""
        while True:
            chosen = [h for h in hypotheses if (h.defines or h.support) & support]
            wider = reduce(or_, (h.support for h in chosen), support)
            if wider == support:
                return chosen
            support = wider

    def _missing_sums(self, facts: Facts, goal: Polynomial, hypotheses: list[Hypothesis]) -> list[int]:
        """The sums that raise the goal's degree in each simplex to that of the hypotheses."""
        sums = []
        for block, atoms in self.blocks.items():
            near = [facts.polynomials[h.factor] for h in hypotheses if h.support & atoms]
            if near:
                field = atoms * MAX_EXPONENT
                degrees = [sum(e for _, e in exponents(next(iter(p)) & field)) for p in (goal, *near)]
                sums += [block] * (max(degrees) - degrees[0])
        return sums


Piece = tuple[int, Neighbourhood, Solution]  # the monomial of a group, and how its coefficient was written


class Attempt:
    """One try at writing a polynomial as a sum of nonnegative terms, from one list of hypotheses."""

    def __init__(self, combiner: Combiner, facts: Facts, hypotheses: list[Hypothesis], power: int) -> None:
        self.combiner, self.facts, self.hypotheses, self.power = combiner, facts, hypotheses, power
        self.neighbourhoods: dict[int, Neighbourhood] = {}
        self.widenings: dict[int, list[int]] = {}
        self.stated = [h.support for h in hypotheses if not h.defines]
        self.everything = reduce(or_, (h.support for h in hypotheses), 0)
        # File each hypothesis under its two rarest atoms: a set that misses at most one of its atoms has one.
        positions = [[position for position, _ in exponents(h.support)] for h in hypotheses]
        facts.charge_terms(4 * sum(map(len, positions)))
        counts = Counter(position for own in positions for position in own)
        self.filed: dict[int, list[int]] = {}
        for index, own in enumerate(positions):
            for position in sorted(own, key=counts.__getitem__)[:2]:
                self.filed.setdefault(position, []).append(index)

    def _near(self, atoms: int) -> list[Hypothesis]:
        """Among others, all the hypotheses that meet these atoms and have at most one more."""
        indices = {index for position, _ in exponents(atoms) for index in self.filed.get(position, ())}
        self.facts.charge_terms(len(indices))
        return [self.hypotheses[index] for index in sorted(indices)]

    def decompose(self, goal: Polynomial, cone: int, already_strict: bool) -> list[Piece] | None:
        facts, field = self.facts, cone * MAX_EXPONENT
        facts.charge_terms(20 + 4 * len(goal))
        groups: dict[int, Polynomial] = {}
        for monomial, coefficient in goal.items():
            inner = monomial & field
            groups.setdefault(monomial - inner, {})[inner] = coefficient
        plain = {free for free, group in groups.items() if facts.direction(group) == 1}
        positive = [free + m for free in plain for m in groups[free]]
        # A proof from the nearest hypotheses may be too weak for a strict goal, so look further if it is.
        for insist in (False, True):
            pieces = []
            for free, group in groups.items():
                if free not in plain:
                    if (found := self._solve(group, insist)) is None:
                        return None
                    pieces.append((free, *found))
            if already_strict or facts.never_all_zero(positive + self._positive_monomials(pieces)):
                return pieces
        return None

    def _positive_monomials(self, pieces: list[Piece]) -> list[int]:
        units = self.facts.units
        return [
            free + sum(units[atom] for atom in _factors(monomial, near.atoms))
            for free, near, solution in pieces
            for monomial in solution.positive
        ]

    def _solve(self, group: Polynomial, insist: bool) -> tuple[Neighbourhood, Solution] | None:
        facts, solved, found = self.facts, self.combiner.solved, None
        for atoms in self._widen(facts.support(group)):
            facts.work.charge(10 + 2 * len(group))
            near = self.neighbourhoods.get(atoms) or self._neighbourhood(atoms)
            problem = _rename(group, near.positions), near.setting, self.power
            if problem not in solved:
                solved[problem], cost = solve_local(*problem)
                facts.work.charge(cost)
            if solution := solved[problem]:
                found = near, solution
                if solution.positive or not insist:
                    break
        return found

    def _widen(self, atoms: int) -> Iterator[int]:
        """Ever larger sets of atoms, each bringing more hypotheses into reach."""
        yield atoms
        if atoms not in self.widenings:
            self.facts.charge_terms(40 + len(self.stated))
            wider = reduce(or_, (support for support in self.stated if support & atoms), atoms)
            sets = [self._one_more(atoms), wider, self._one_more(wider), atoms | self.everything]
            fresh = [s for s in dict.fromkeys(sets) if s != atoms]
            self.widenings[atoms] = [s for s in fresh if (s ^ atoms).bit_count() <= MAX_NEIGHBOURS]
        yield from self.widenings[atoms]

    def _one_more(self, atoms: int) -> int:
        outside = [h.support ^ h.support & atoms for h in self._near(atoms)]
        return reduce(or_, (extra for extra in outside if extra.bit_count() == 1), atoms)

    def _neighbourhood(self, support: int) -> Neighbourhood:
        facts = self.facts
        positions = {p: i for i, (p, _) in enumerate(reversed(list(exponents(support))))}
        atoms = [facts.atoms[position] for position in positions]
        local = {facts.units[atom]: 1 << i * WIDTH for i, atom in enumerate(atoms)}
        inside = [h.factor for h in self._near(support) if h.support & support == h.support]
        inside += [atom for atom in atoms if facts.units[atom] & facts.nonpositive]
        facts.work.charge(10 + 5 * len(atoms))

        origins, generators = {}, []
        for factor in inside:
            facts.work.charge(3 * len(facts.polynomials[factor]))
            for sign in directions(facts.signs[factor]):
                generator = _rename(facts.polynomials[factor], positions, sign)
                origins[generator] = sign, factor
                generators.append((generator, not facts.signs[factor] & ZERO))
        above = {low: facts.at_least[low] & support for low in local if low in facts.at_least}
        for low, highs in above.items():
            facts.work.charge(len(above) // 3)
            indirect = reduce(or_, (above[high] for high in above if high & highs), 0)
            for position, _ in exponents(highs & ~indirect):
                high = 1 << position * WIDTH
                difference = tuple(sorted([(local[low], -1), (local[high], 1)]))
                generators.append((difference, bool(facts.greater[low] & high)))

        signed, weak = (
            sum(small for unit, small in local.items() if unit & mask)
            for mask in (facts.unsigned | facts.nonpositive, facts.maybe_zero)
        )
        setting = Setting(len(atoms), tuple(sorted(set(generators))), signed, weak)
        near = self.neighbourhoods[support] = Neighbourhood(atoms, positions, setting, origins)
        return near

    def moves(self, first: list[int], pieces: list[Piece]) -> Moves:
        """Write the pieces out for the kernel, with integer weights, after the target's own term."""
        facts = self.facts
        scale = lcm(*{solution.scale for _, _, solution in pieces})
        moves: Moves = []
        terms = [[first[0] * scale, *first[1:]]]
        defined: dict[tuple[tuple[int, ...], ...], Value] = {}
        for free, near, solution in pieces:
            facts.work.charge(4 + 5 * len(solution.terms))
            outer = _factors(free, facts.atoms)
            for weight, monomial, generators in solution.terms:
                term = [weight * (scale // solution.scale), *outer, *_factors(monomial, near.atoms)]
                for generator in generators:
                    if generator not in near.origins:
                        spelled = tuple((c, *_factors(m, near.atoms)) for m, c in generator)
                        if spelled not in defined:
                            moves.append(["define", list(map(list, spelled))])
                            defined[spelled] = define(facts, moves[-1][1])
                        coefficient, (factor,) = defined[spelled]
                        near.origins[generator] = int(coefficient), factor
                    sign, factor = near.origins[generator]
                    term[0] *= sign
                    term.append(factor)
                terms.append(term)
        return [*moves, ["combine", terms]]
