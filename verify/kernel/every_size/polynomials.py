"""Polynomials whose unknowns are terms. Those terms are the *atoms*: `x[i]`, a sum, `1 / x`, and the like."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b
from math import gcd, lcm

from verify.terms.binders import REMEMBERED
from verify.terms.term import Term, constant, make

Monomial = tuple[tuple[Term, int], ...]  # atoms, in the order of `rank`, with positive exponents
Polynomial = dict[Monomial, Fraction | int]  # with no coefficient 0. They are shared, so never change one
ZERO, ONE = constant(0), constant(1)


@lru_cache(REMEMBERED)
def rank(term: Term) -> bytes:
    """An order of terms that is the same in every process."""
    numbers = term.value if type(term.value) is tuple else (term.value or 0,)
    head = " ".join([term.operation, *map(hex, numbers), ""])
    return blake2b(head.encode() + b"".join(map(rank, term.arguments)), digest_size=12).digest()


def of_atom(atom: Term) -> Polynomial:
    return {((atom, 1),): 1}


def of_number(number: Fraction | int) -> Polynomial:
    return {(): number} if number else {}


def as_number(polynomial: Polynomial) -> Fraction | int | None:
    return None if any(polynomial) else polynomial.get((), 0)


def atoms(polynomial: Polynomial) -> list[Term]:
    return sorted({atom for monomial in polynomial for atom, _ in monomial}, key=rank)


def total(polynomials: Iterable[Polynomial]) -> Polynomial:
    result: Polynomial = {}
    for polynomial in polynomials:
        for monomial, coefficient in polynomial.items():
            result[monomial] = result.get(monomial, 0) + coefficient
    return {monomial: coefficient for monomial, coefficient in result.items() if coefficient}


def scaled(polynomial: Polynomial, factor: Fraction | int) -> Polynomial:
    return {monomial: _plain(coefficient * factor) for monomial, coefficient in polynomial.items() if factor}


def _plain(number: Fraction | int) -> Fraction | int:
    """An `int` where it can be one, which is much quicker."""
    return number.numerator if number.denominator == 1 else number


def times(a: Polynomial, b: Polynomial) -> Polynomial:
    return total({_merged(m, n): c * d} for m, c in a.items() for n, d in b.items())


def _merged(a: Monomial, b: Monomial) -> Monomial:
    if not (a and b):
        return a or b
    exponents = dict(a)
    for atom, exponent in b:
        # The atom `where` is 0 or 1, and so its own square.
        exponents[atom] = 1 if atom.operation == "where" else exponents.get(atom, 0) + exponent
    return tuple(sorted(exponents.items(), key=lambda factor: rank(factor[0])))


def content(polynomial: Polynomial) -> Fraction:
    """The positive number that leaves the coefficients whole and coprime when it divides them. It must not be 0."""
    numbers = polynomial.values()
    return Fraction(gcd(*(c.numerator for c in numbers)), lcm(*(c.denominator for c in numbers)))


def monomials(polynomial: Polynomial) -> list[Monomial]:
    """In an order that is the same in every process, the constant last."""
    return sorted(polynomial, key=lambda monomial: [(rank(atom), power) for atom, power in monomial], reverse=True)


def as_sum(polynomial: Polynomial) -> Term:
    summands = []
    for monomial in monomials(polynomial):
        factors = [atom for atom, exponent in monomial for _ in range(exponent)]
        if polynomial[monomial] != 1 or not factors:
            factors.insert(0, constant(polynomial[monomial]))
        summands.append(joined("mul", factors))
    return joined("add", summands or [ZERO])


def joined(operation: str, terms: list[Term]) -> Term:
    """As a balanced tree, so that a long sum is not deep."""
    middle = len(terms) // 2
    return make(operation, joined(operation, terms[:middle]), joined(operation, terms[middle:])) if middle else terms[0]
