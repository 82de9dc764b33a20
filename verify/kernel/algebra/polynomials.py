"""Polynomials with rational coefficients, as flint's; their JSON; and the work that operations on them take."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.kernel.proofs import Rejected, Work, as_index, as_list

Polynomial = fmpq_mpoly
Ring = fmpq_mpoly_ctx
Factors = list[tuple[Polynomial, int]]  # each with its exponent

MAX_UNKNOWNS = 32
MAX_DEGREE = 400
MAX_DIGITS = 20_000
RATIONAL = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")

# The exchange rates into units of about a microsecond.
CALL = 3
PRODUCTS_PER_UNIT = 40
UNITS_TO_FACTOR, UNITS_TO_FACTOR_TERM = 40, 12


def ring_of(unknowns: int) -> Ring:
    if unknowns > MAX_UNKNOWNS:
        raise Rejected("the goal has too many unknowns")
    return fmpq_mpoly_ctx.get(("x", max(unknowns, 1)))


def degree(polynomial: Polynomial) -> int:
    return int(polynomial.total_degree())


def unknowns_of(*polynomials: Polynomial) -> list[int]:
    return sorted({i for polynomial in polynomials for i, power in enumerate(polynomial.degrees()) if power > 0})


def is_positive(polynomial: Polynomial) -> bool:
    """It is not zero and has no negative coefficient, so it is positive where all the unknowns are."""
    return not polynomial.is_zero() and min(polynomial.coeffs()) > 0


def times(a: Polynomial, b: Polynomial, work: Work) -> Polynomial:
    if degree(a) + degree(b) > MAX_DEGREE:
        raise Rejected("the degree is too high")
    work.charge(CALL + len(a) * len(b) // PRODUCTS_PER_UNIT)
    return a * b


def power(base: Polynomial, exponent: int, work: Work) -> Polynomial:
    assert exponent >= 0  # or the loop would silently give 1
    if exponent > MAX_DEGREE:
        raise Rejected("the degree is too high")
    result = base.context().constant(1)
    for _ in range(exponent):
        work.charge(int(result.leading_coefficient().height_bits()) // 64 if len(result) else 0)
        result = times(result, base, work)
    return result


def product(ring: Ring, factors: Iterable[tuple[Polynomial, int]], work: Work) -> Polynomial:
    result = ring.constant(1)
    for base, exponent in factors:
        result = times(result, base if exponent == 1 else power(base, exponent, work), work)
    return result


def factored(polynomial: Polynomial, work: Work) -> tuple[fmpq, Factors]:
    """A constant, and irreducible factors with coprime integer coefficients, of which the first is positive."""
    work.charge(UNITS_TO_FACTOR + UNITS_TO_FACTOR_TERM * len(polynomial))
    constant, factors = polynomial.factor()
    return constant, [(factor, int(exponent)) for factor, exponent in factors]


def composed(polynomial: Polynomial, values: Sequence[Polynomial], work: Work) -> Polynomial:
    """With a linear form in the place of each unknown."""
    count, highest = len(unknowns_of(polynomial)), max(degree(polynomial), 0)
    terms = len(polynomial)
    if any(len(value) > 1 for value in values) and count:  # it may fill out to a whole form
        terms = max(terms, math.comb(highest + count - 1, count - 1))
    work.charge(4 * CALL + terms * (4 + highest) // 8)
    return polynomial.compose(*values)


def by_powers(polynomial: Polynomial, unknown: int, work: Work) -> dict[int, Polynomial]:
    """The coefficient of each power of one unknown."""
    work.charge(CALL + 4 * len(polynomial))
    parts: dict[int, dict[tuple[int, ...], fmpq]] = {}
    for monomial, coefficient in polynomial.terms():
        rest = (*monomial[:unknown], 0, *monomial[unknown + 1 :])
        parts.setdefault(int(monomial[unknown]), {})[rest] = coefficient
    return {exponent: polynomial.context().from_dict(terms) for exponent, terms in parts.items()}


def written(polynomial: Polynomial) -> list[list[Any]]:
    """As JSON: for each term its coefficient, such as "-2/3", and then the exponent of each unknown."""
    return [[str(coefficient), *map(int, monomial)] for monomial, coefficient in polynomial.terms()]


def as_rational(data: Any) -> fmpq:
    if type(data) is not str or len(data) > MAX_DIGITS or not RATIONAL.fullmatch(data):
        raise Rejected("a rational number is malformed")
    return fmpq(data)


def as_polynomial(data: Any, ring: Ring, work: Work) -> Polynomial:
    terms = {}
    for term in as_list(data):
        coefficient, *exponents = as_list(term, 1 + ring.nvars())
        work.charge(CALL + len(exponents))
        terms[tuple(as_index(exponent, MAX_DEGREE) for exponent in exponents)] = as_rational(coefficient)
    return ring.from_dict(terms)


def as_move(data: Any) -> list[Any]:
    """A list that starts with the name of a move."""
    if not as_list(data) or type(data[0]) is not str:
        raise Rejected("a move has no name")
    return data
