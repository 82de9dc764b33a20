"""Exact rational functions, and what is known about their signs.

An *atom* is a real unknown. A *factor* is a polynomial in the atoms, stored once and known by its number;
each atom is also a factor. A *value* is a rational number times integer powers of factors, so multiplying
costs little and only a sum multiplies anything out. All that is ever known is which signs a factor may have.
"""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import reduce
from math import gcd, lcm
from operator import or_
from typing import Any

from verify.kernel.proofs import Rejected, Work
from verify.kernel.sign_sets import ANY, NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, SIGNS, ZERO, multiplied, raised

# A monomial is an integer with one byte for each atom's exponent, so monomials multiply by adding. The top
# bit of each byte is kept clear, which lets an overflow be seen before it reaches the next atom.
WIDTH = 8
MAX_EXPONENT = 127
MAX_BITS = 8192  # of any coefficient
MAX_BYTES = 10**9  # roughly, for all the terms held at once

Polynomial = dict[int, int]  # monomial -> nonzero coefficient
Value = tuple[Fraction | int, dict[int, int]]  # coefficient, factor -> nonzero exponent
Formula = tuple[Any, ...]  # ("sign", value, signs), ("and", formulas) or ("or", formulas)

TIMES = [[multiplied(a, b) for b in range(ANY + 1)] for a in range(ANY + 1)]  # looked up for speed


def sign_of(number: Fraction | int) -> int:
    return POSITIVE if number.numerator > 0 else NEGATIVE if number else ZERO


def exponents(monomial: int) -> Iterator[tuple[int, int]]:
    """Each atom in a monomial, as its position and its exponent, the last atom first."""
    while monomial:
        position = (monomial.bit_length() - 1) // WIDTH
        exponent = monomial >> position * WIDTH
        yield position, exponent
        monomial -= exponent << position * WIDTH


def times(a: Value, b: Value) -> Value:
    coefficient = b[0] if a[0] == 1 else a[0] if b[0] == 1 else _bounded(a[0] * b[0])
    if not coefficient:
        return 0, {}
    powers = a[1] | b[1]
    if len(powers) < len(a[1]) + len(b[1]):
        for factor in a[1].keys() & b[1].keys():
            powers[factor] += a[1][factor]
            if not powers[factor]:
                del powers[factor]
    return coefficient, powers


def power(value: Value, exponent: int) -> Value:
    if abs(exponent) > MAX_EXPONENT or (exponent < 0 and not value[0]):
        raise Rejected("a power is too high, or divides by zero")
    coefficient = 1 if value[0] == 1 else _bounded(Fraction(value[0]) ** exponent)
    return coefficient, {factor: e * exponent for factor, e in value[1].items() if exponent}


def negated(value: Value) -> Value:
    return -value[0], value[1]


def _bounded(number: Fraction | int) -> Fraction | int:
    if max(number.numerator.bit_length(), number.denominator.bit_length()) > MAX_BITS:
        raise Rejected("a coefficient is too long")
    return number.numerator if number.denominator == 1 else number


def _bits(polynomial: Polynomial) -> int:
    return max(map(int.bit_length, polynomial.values()), default=0)


class Facts:
    """The factors met so far and the signs that they may have, at every point still under consideration."""

    def __init__(self, work: Work) -> None:
        self.work = work
        self.polynomials: list[Polynomial] = []  # by factor
        self.signs: list[int] = []  # by factor
        self.units: list[int] = []  # by factor: an atom's monomial, else 0
        self.numbers: dict[frozenset[tuple[int, int]], int] = {}
        self.atoms: list[int] = []  # the factor at each position of a monomial
        self.learned: list[int] = []  # the factors whose signs were narrowed, in order
        self.pending: list[tuple[Value, int]] = []  # products whose sign says more than their factors' do
        self.choices: list[list[Formula]] = []  # disjunctions that hold
        self.contradictory = False
        self.stored = 0  # terms, in all the factors
        # Sets of atoms, as sums of their monomials.
        self.every = self.unsigned = self.nonpositive = self.maybe_zero = 0
        # For an atom's monomial, the atoms known to be at least as great, and to be greater.
        self.at_least: dict[int, int] = {}
        self.greater: dict[int, int] = {}

    def copy(self) -> Facts:
        self.work.charge(10 + len(self.signs) // 30)
        twin = copy.copy(self)
        for name in ("polynomials", "signs", "units", "numbers", "atoms", "learned", "pending", "choices"):
            setattr(twin, name, getattr(self, name).copy())
        return twin

    # Arithmetic

    def atom(self, signs: int = ANY) -> Value:
        self.work.charge(5 + len(self.atoms) // 50)
        unit, factor = 1 << WIDTH * len(self.atoms), len(self.signs)
        self.atoms.append(factor)
        self.polynomials.append({unit: 1})
        self.units.append(unit)
        self.signs.append(ANY)
        self.every |= unit
        self.unsigned |= unit
        self.maybe_zero |= unit
        self.narrow(factor, signs)
        return 1, {factor: 1}

    def support(self, monomials: Iterable[int]) -> int:
        """The set of atoms that occur in the monomials."""
        return (reduce(or_, monomials, 0) + self.every * MAX_EXPONENT) >> WIDTH - 1 & self.every

    def charge_terms(self, count: int) -> None:
        self.work.charge(2 + count * (100 + len(self.atoms)) // 400)

    def add_product(self, total: Polynomial, a: Polynomial, b: Polynomial) -> Polynomial:
        """Add a times b to `total`, which may be left with zero coefficients."""
        size = 150 + len(self.atoms) // 2 + (_bits(a) + _bits(b)) // 8
        if (self.stored + len(total) + len(a) * len(b)) * size > MAX_BYTES:
            raise Rejected("a product is too large to multiply out")
        self.charge_terms(len(a) * len(b) * (1 + (_bits(a) * _bits(b) >> 16)))
        if len(a) > len(b):
            a, b = b, a
        get = total.get
        for m, c in a.items():
            for n, d in b.items():
                n += m
                total[n] = get(n, 0) + c * d
        return total

    def tidy(self, polynomial: Polynomial) -> Polynomial:
        """Drop zero terms, and refuse what has outgrown the representation."""
        if reduce(or_, polynomial, 0) >> WIDTH - 1 & self.every:
            raise Rejected("a degree is too high")
        if _bits(polynomial) > MAX_BITS:
            raise Rejected("a coefficient is too long")
        return {m: c for m, c in polynomial.items() if c} if 0 in polynomial.values() else polynomial

    def multiply_out(self, terms: Iterable[tuple[int, dict[int, int]]]) -> Polynomial:
        """The sum of values that have integer coefficients and no negative exponents."""
        units = self.units
        groups: dict[tuple[tuple[int, int], ...], Polynomial] = {}
        for coefficient, powers in terms:
            monomial, rest = 0, []
            for factor, exponent in powers.items():
                if not 0 <= exponent <= MAX_EXPONENT:
                    raise Rejected("a degree is too high")
                if units[factor]:
                    monomial += units[factor] * exponent
                elif exponent:
                    rest.append((factor, exponent))
            group = groups.setdefault(tuple(sorted(rest)), {})
            group[monomial] = group.get(monomial, 0) + coefficient
        total = groups.pop((), {})
        for product, group in groups.items():
            *parts, last = sorted((self.polynomials[f] for f, e in product for _ in range(e)), key=len)
            for part in parts:
                group = self.tidy(self.add_product({}, group, part))
            self.add_product(total, group, last)
        return self.tidy(total)

    def add(self, values: list[Value]) -> Value:
        values = [value for value in values if value[0]]
        if len(values) < 2:
            return values[0] if values else (0, {})
        self.work.charge(6 + sum(2 + len(powers) // 2 for _, powers in values))
        common = values[0][1]  # the lowest power of each factor, which stays outside the sum
        for _, powers in values[1:]:
            if not common.items() <= powers.items() or min(powers.values(), default=0) < 0:
                lowest = {f: e for f, e in powers.items() if e < 0 and f not in common}
                for factor, exponent in common.items():
                    other = powers.get(factor, 0)
                    if exponent := other if other < exponent else exponent:
                        lowest[factor] = exponent
                common = lowest
        scale = lcm(*(coefficient.denominator for coefficient, _ in values))
        inverse = 1, {factor: -exponent for factor, exponent in common.items()}
        terms = [(c.numerator * (scale // c.denominator), times((1, p), inverse)[1]) for c, p in values]
        outside = Fraction(1, scale) if scale > 1 else 1, common
        return times(outside, self.value(self.multiply_out(terms)))

    def subtract(self, a: Value, b: Value) -> Value:
        return self.add([a, negated(b)])

    def value(self, polynomial: Polynomial) -> Value:
        """A polynomial as a number, times atoms, times at most one other factor."""
        if not polynomial:
            return 0, {}
        self.charge_terms(20 + 3 * len(polynomial))
        powers, shared = {}, 0
        for position, exponent in exponents(min(polynomial)):
            shift = position * WIDTH
            field = MAX_EXPONENT << shift
            if all(m & field for m in polynomial):
                exponent = min(m & field for m in polynomial) >> shift
                powers[self.atoms[position]] = exponent
                shared += exponent << shift
        content = gcd(*polynomial.values()) * (1 if polynomial[max(polynomial)] > 0 else -1)
        if len(polynomial) > 1:
            if shared or content != 1:
                polynomial = {m - shared: c // content for m, c in polynomial.items()}
            factor = self.numbers.setdefault(frozenset(polynomial.items()), len(self.signs))
            if factor == len(self.signs):
                self.stored += len(polynomial)
                self.polynomials.append(polynomial)
                self.units.append(0)
                self.signs.append(self.evident_signs(polynomial))
            powers[factor] = 1
        return content, powers

    # Signs

    def signs_of(self, value: Value) -> int:
        """No divisor is zero, since a division is expanded only after the step that shows it to be defined."""
        signs = sign_of(value[0])
        for factor, exponent in value[1].items():
            if self.signs[factor] != POSITIVE:
                signs = TIMES[signs][raised(self.signs[factor], exponent)]
        return signs

    def direction(self, polynomial: Polynomial) -> int:
        """1 if no term can be negative, else -1 if none can be positive, else 0."""
        if self.unsigned and reduce(or_, polynomial, 0) & self.unsigned:  # an odd power of such an atom
            return 0
        coefficients: Iterable[int] = polynomial.values()
        if flip := self.nonpositive:
            coefficients = [-c if (m & flip).bit_count() % 2 else c for m, c in polynomial.items()]
        return 1 if min(coefficients, default=0) >= 0 else -1 if max(coefficients) <= 0 else 0

    def evident_signs(self, polynomial: Polynomial) -> int:
        if direction := self.direction(polynomial):
            return sign_of(direction) | (0 if self.never_all_zero(polynomial) else ZERO)
        if len(polynomial) == 2 and sorted(polynomial.values()) == [-1, 1]:
            low, high = sorted(polynomial, key=polynomial.__getitem__)
            for a, b, sign in ((low, high, POSITIVE), (high, low, NEGATIVE)):
                if b in self.at_least and self.at_least.get(a, 0) & b:
                    return sign if self.greater[a] & b else sign | ZERO
        return ANY

    def never_all_zero(self, monomials: Iterable[int]) -> bool:
        """Whether one of the monomials is nonzero at each point, as on a closed simplex."""
        weak = self.maybe_zero * MAX_EXPONENT
        if any(not m & weak for m in monomials):
            return True
        fill = self.every * MAX_EXPONENT
        needs = {(m + fill) >> WIDTH - 1 & self.maybe_zero for m in monomials}
        wanted = reduce(or_, needs, 0)
        self.charge_terms(len(needs) + len(self.learned))
        clauses = []  # a nonzero sum of atoms has a nonzero atom
        for factor in dict.fromkeys(self.learned):
            sum_of = self.polynomials[factor]
            if not self.signs[factor] & ZERO and all(m & wanted and m.bit_count() == 1 for m in sum_of):
                clauses.append(list(sum_of))
        return self._covered(needs, clauses)

    def _covered(self, needs: set[int], clauses: list[list[int]]) -> bool:
        """Whether every way to pick one atom from each clause picks all the atoms of some need."""
        if 0 in needs or not needs or not clauses:
            return 0 in needs
        self.charge_terms(len(needs) * len(clauses[0]))
        later = reduce(or_, (atom for clause in clauses[1:] for atom in clause), 0)
        return all(
            self._covered({need & ~atom for need in needs if not need & ~(atom | later)}, clauses[1:])
            for atom in clauses[0]
        )

    def narrow(self, factor: int, signs: int) -> None:
        signs &= self.signs[factor]
        if signs == self.signs[factor]:
            return
        self.signs[factor] = signs
        self.learned.append(factor)
        self.contradictory |= not signs
        if unit := self.units[factor]:
            if not signs & ZERO:
                self.maybe_zero &= ~unit
            if signs & NONZERO != NONZERO:
                self.unsigned &= ~unit
                self.nonpositive = self.nonpositive | unit if signs & NEGATIVE else self.nonpositive & ~unit

    def assume(self, formula: Formula) -> None:
        self.work.charge(4)
        if formula[0] == "sign":
            self.restrict(formula[1], formula[2])
        elif formula[0] == "or":
            self.choices.append(formula[1])
        else:
            for part in formula[1]:
                self.assume(part)

    def restrict(self, value: Value, signs: int) -> None:
        """Assume that a value has one of these signs."""
        self.work.charge(2 + len(value[1]))
        open_powers = {f: e for f, e in value[1].items() if self.signs[f] != POSITIVE}
        self.contradictory |= not self.signs_of(value) & signs
        for factor, exponent in open_powers.items():
            rest = self.signs_of((value[0], {f: e for f, e in open_powers.items() if f != factor}))
            self.narrow(factor, sum(s for s in SIGNS if TIMES[rest][raised(s, exponent)] & signs))
        if self.signs_of(value) & ~signs:
            self.pending.append((value, signs))

    def revisit(self) -> None:
        pending, self.pending = self.pending, []
        for value, signs in pending:
            self.restrict(value, signs)

    def assume_order(self, edges: list[tuple[int, int, bool]]) -> None:
        """Assume `low <= high`, or `low < high` if flagged, for pairs of atoms given as their monomials."""
        at_least = {atom: 0 for edge in edges for atom in edge[:2]}
        greater, before = dict(at_least), None
        edges = sorted(edges, reverse=True)
        while before != (at_least, greater):
            self.charge_terms(4 * len(edges))
            before = dict(at_least), dict(greater)
            for low, high, strict in edges:
                at_least[low] |= high | at_least[high]
                greater[low] |= high | at_least[high] if strict else greater[high]
        self.at_least, self.greater = at_least, greater
        for low in at_least:  # what is above a nonnegative atom is nonnegative too
            signs = self.signs[self.atoms[low.bit_length() // WIDTH]]
            for position, _ in () if signs & NEGATIVE else exponents(at_least[low] & self.maybe_zero):
                strict = not signs & ZERO or bool(greater[low] >> position * WIDTH & 1)
                self.narrow(self.atoms[position], POSITIVE if strict else NONNEGATIVE)
        for factor, polynomial in enumerate(self.polynomials if edges else ()):
            if len(polynomial) == 2:  # a difference met before the order was known
                self.narrow(factor, self.evident_signs(polynomial))
