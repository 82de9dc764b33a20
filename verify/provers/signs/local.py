"""Writes a small polynomial as a nonnegative combination of monomials times known generators.

The candidates are found from the goal backwards: a negative term needs a candidate that is negative there,
whose own positive terms may need others. A linear program in floating point picks among them, and the answer
is then rounded or solved for again, and checked in exact arithmetic.
"""

from collections import deque
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, combinations_with_replacement
from math import lcm
from typing import NamedTuple

import flint

from verify.kernel.signs.polynomials import MAX_EXPONENT, WIDTH, Polynomial, exponents
from verify.provers.signs.simplex import maximise_last

Frozen = tuple[tuple[int, int], ...]  # a polynomial's terms, sorted

SINGLY, PAIRS, SQUARES = range(3)  # the powers: one generator at a time, also products of two, and also squares
MAX_COLUMNS = (600, 3000, 3000)  # by power
MAX_PAIRED, MAX_PAIRED_TERMS = 24, 12  # generators that are multiplied in pairs, and the terms of each
MAX_SQUARED = 12  # atoms whose differences are squared
MAX_POSITIVE = 120  # terms of a goal that are paired into squares
MAX_EXACT_BASIS = 400
MAX_COEFFICIENT = 10**15  # beyond this, floating point cannot guide the choice
LEAST_WEIGHT = 1e-11  # a smaller one is an error of rounding
WEIGHT_DENOMINATOR = 10_000  # to which the weights are rounded, before they are solved for exactly


class Setting(NamedTuple):
    size: int  # the number of atoms
    generators: tuple[tuple[Frozen, bool], ...]  # each is nonnegative, and positive if flagged
    signed: int  # the atoms that may be negative
    weak: int  # the atoms that may be zero


class Solution(NamedTuple):
    scale: int  # `scale` times the goal, less the terms, has no negative term
    terms: tuple[tuple[int, int, tuple[Frozen, ...]], ...]  # weight, monomial, generators
    positive: tuple[int, ...]  # the goal is positive wherever one of these monomials is


class Product(NamedTuple):
    polynomial: Polynomial
    generators: tuple[Frozen, ...]
    strict: bool


Column = tuple[int, Product]  # a monomial times a product


@lru_cache(maxsize=20_000)
def solve_local(goal: Frozen, setting: Setting, power: int) -> tuple[Solution | None, int]:
    """A solution, if one is found, and the work that it takes to find without the cache."""
    target = dict(goal)
    columns, cost = _candidates(target, _products(target, setting, power), setting, MAX_COLUMNS[power])
    kept = _prune(target, columns, setting.signed)
    if kept is None:
        return None, cost
    solution, more = _choose(target, kept, setting)
    return solution, cost + more


def _multiply(a: Frozen, b: Frozen) -> Polynomial:
    result: Polynomial = {}
    for m, c in a:
        for n, d in b:
            result[m + n] = result.get(m + n, 0) + c * d
    return {m: c for m, c in result.items() if c}


def _products(goal: Polynomial, setting: Setting, power: int) -> list[Product]:
    products = [Product(dict(g), (g,), strict) for g, strict in setting.generators]
    short = [(g, strict) for g, strict in setting.generators if len(g) <= MAX_PAIRED_TERMS]
    if power >= PAIRS and len(short) <= MAX_PAIRED:
        for (a, s), (b, t) in combinations_with_replacement(short, 2):
            products.append(Product(_multiply(a, b), (a, b), s and t))
    for m, n in _binomials(goal, setting) if power >= SQUARES else ():
        for sign in (-1, 1) if (m ^ n) & setting.signed else (-1,):
            base = ((m, sign), (n, 1))
            products.append(Product(_multiply(base, base), (base, base), False))
    return products


def _binomials(goal: Polynomial, setting: Setting) -> list[tuple[int, int]]:
    """Pairs of monomials worth squaring: two atoms, or what makes a term the mean of two positive ones."""
    atoms = [1 << i * WIDTH for i in range(setting.size)]
    pairs = list(combinations([0, *atoms], 2)) if setting.size <= MAX_SQUARED else []
    odd = sum(atoms)
    positive = [m for m, c in goal.items() if c > 0 and not m & setting.signed]
    for m, n in combinations(positive[:MAX_POSITIVE], 2):
        if not (m ^ n) & odd and (m + n) // 2 in goal:
            shared = sum(min(m & atom * MAX_EXPONENT, n & atom * MAX_EXPONENT) for atom in atoms)
            pairs.append(((min(m, n) - shared) // 2, (max(m, n) - shared) // 2))
    return list(dict.fromkeys(pairs))


def _degree(monomial: int) -> int:
    return sum(monomial.to_bytes(monomial.bit_length() // 8 + 1, "little"))


class _Divisors:
    """Finds which of many monomials divide another, by building them up one atom at a time."""

    def __init__(self, monomials: Iterable[int]) -> None:
        self.ranks = {monomial: rank for rank, monomial in enumerate(monomials)}
        self.beginnings = {
            monomial >> position * WIDTH << position * WIDTH
            for monomial in self.ranks
            for position, _ in exponents(monomial)
        }

    def of(self, multiple: int) -> list[int]:
        """In the order in which they were given."""
        found = [0]
        for position, exponent in exponents(multiple):
            unit = 1 << position * WIDTH
            for start in found.copy():
                found += self.beginnings.intersection(range(start + unit, start + (exponent + 1) * unit, unit))
        return sorted(self.ranks.keys() & found, key=self.ranks.__getitem__)


def _candidates(goal: Polynomial, products: list[Product], setting: Setting, limit: int) -> tuple[list[Column], int]:
    signed = setting.signed
    degrees = [max(map(_degree, product.polynomial)) for product in products]
    single = [d for d, product in zip(degrees, products) if len(product.generators) == 1]
    ceiling = min(max([*map(_degree, goal), *single]), MAX_EXPONENT)
    # A need is a monomial and the sign (True for positive) that a candidate should have there.
    offers: dict[bool, dict[int, list[int]]] = {False: {}, True: {}}
    for index, product in enumerate(products):
        for monomial, coefficient in product.polynomial.items():
            offers[coefficient > 0].setdefault(monomial, []).append(index)
    divisors = {sign: _Divisors(offers[sign]) for sign in offers}
    queue = deque((m, c > 0) for m, c in goal.items() if c < 0 or m & signed)
    seen = set(queue)
    columns: dict[tuple[int, int], Column] = {}
    cost = 30 + 2 * sum(len(product.polynomial) for product in products)
    while queue and len(columns) < limit:
        needed, sign = queue.popleft()
        cost += 1 + len(offers[sign]) // 8
        for monomial in divisors[sign].of(needed):
            quotient = needed - monomial
            if quotient & signed:  # it may be negative
                continue
            room = ceiling - _degree(quotient)
            for index in offers[sign][monomial]:
                if degrees[index] <= room and (quotient, index) not in columns:
                    columns[quotient, index] = quotient, products[index]
                    cost += 3 + len(products[index].polynomial)
                    for m, c in products[index].polynomial.items():
                        need = m + quotient, c < 0
                        if (c > 0 or need[0] & signed) and need not in seen:
                            seen.add(need)
                            queue.append(need)
    return list(columns.values()), cost


def _prune(goal: Polynomial, columns: list[Column], signed: int) -> list[Column] | None:
    """Drop the columns that spend what nothing supplies. None if that leaves a term of the goal uncovered."""
    while True:
        offered = {(m + q, c > 0) for q, product in columns for m, c in product.polynomial.items()}
        if any((c < 0 or m & signed) and (m, c > 0) not in offered for m, c in goal.items()):
            return None
        supplied = {m for m, c in goal.items() if c > 0} | {m for m, positive in offered if not positive}
        kept = [
            (q, product)
            for q, product in columns
            if all(c < 0 or m + q in supplied for m, c in product.polynomial.items())
        ]
        if len(kept) == len(columns):
            return kept
        columns = kept


def _choose(goal: Polynomial, columns: list[Column], setting: Setting) -> tuple[Solution | None, int]:
    rows = {monomial: row for row, monomial in enumerate(goal)}
    for quotient, product in columns:
        for monomial in product.polynomial:
            rows.setdefault(quotient + monomial, len(rows))
    # The remainder's terms are columns too.
    columns = columns + [(m, Product({0: 1}, (), True)) for m in rows if not m & setting.signed]
    matrix = [{rows[q + m]: c for m, c in product.polynomial.items()} for q, product in columns]
    # Two more rows make the last unknown the weight on positive columns, or 1 if that is less.
    margin, cap = len(rows), len(rows) + 1
    for entries, (quotient, product) in zip(matrix, columns):
        if product.strict and not quotient & setting.weak * MAX_EXPONENT:
            entries[margin] = 1
    matrix += [{margin: -1}, {cap: 1}, {margin: -1, cap: 1}]
    weights, cost = _exact_weights(matrix, [*(goal.get(m, 0) for m in rows), 0, 1])
    if weights is None:
        return None, cost
    used = [(weight, *columns[j]) for j, weight in weights.items() if j < len(columns) and weight]
    scale = lcm(*(weight.denominator for weight, _, _ in used))
    terms = tuple((int(w * scale), q, product.generators) for w, q, product in used if product.generators)
    return Solution(scale, terms, tuple(q for _, q, product in used if product.strict)), cost


def _exact_weights(matrix: list[dict[int, int]], totals: list[int]) -> tuple[dict[int, Fraction] | None, int]:
    """Exact nonnegative weights on the columns that give the totals, with the last as large as can be."""
    entries = [entry for column in matrix for entry in column.values()]
    if max(map(abs, entries + totals)) >= MAX_COEFFICIENT:
        return None, len(entries)
    vertex, iterations = maximise_last(matrix, totals)
    cost = 1700 + 3 * len(entries) + iterations * (5 + len(totals) // 50)
    if vertex is None:
        return None, cost
    basis = {j: weight for j, weight in enumerate(vertex) if weight > LEAST_WEIGHT}
    cost += 25 * len(basis)
    weights = {j: Fraction(weight).limit_denominator(WEIGHT_DENOMINATOR) for j, weight in basis.items()}
    sums: list[Fraction | int] = [0] * len(totals)
    for j, weight in weights.items():
        for row, entry in matrix[j].items():
            sums[row] += weight * entry
    if sums == totals:
        return weights, cost
    if len(basis) > MAX_EXACT_BASIS:
        return None, cost
    return _solve_exactly(matrix, totals, list(basis)), cost + len(basis) ** 3 // 200


def _solve_exactly(matrix: list[dict[int, int]], totals: list[int], basis: list[int]) -> dict[int, Fraction] | None:
    """The simplex method ends at a vertex, so the columns that it uses determine their weights."""
    rows = sorted({row for j in basis for row in matrix[j]} | {row for row, t in enumerate(totals) if t})
    system = flint.fmpz_mat([[*(matrix[j].get(row, 0) for j in basis), totals[row]] for row in rows])
    reduced, denominator, rank = system.rref()
    if rank != len(basis) or any(reduced[i, i] == 0 for i in range(rank)):
        return None
    weights = {j: Fraction(int(reduced[i, rank]), int(denominator)) for i, j in enumerate(basis)}
    return weights if all(weight >= 0 for weight in weights.values()) else None
