"""Refutes a system by a sum that is zero, though none of its terms is negative and one is positive."""

from typing import Any

from flint import fmpq

from verify.kernel.algebra.polynomials import Polynomial, as_polynomial, as_rational, times
from verify.kernel.algebra.system import System
from verify.kernel.proofs import Rejected, Work, as_list
from verify.kernel.sign_sets import NEGATIVE, POSITIVE, ZERO, multiplied

BITS_PER_UNIT = 400


def check_squares(system: System, terms: Any) -> None:
    """A term is [factors, basis, gram]: the product of the factors, times b·Gb for the basis b and the matrix G.

    The upper triangle of G is given row by row.
    """
    ring, work = system.ring, system.work
    total, strict = ring.constant(0), False
    for term in as_list(terms):
        factors, basis, gram = as_list(term, 3)
        weight, signs = ring.constant(1), POSITIVE
        for data in as_list(factors):
            factor = as_polynomial(data, ring, work)
            weight, signs = times(weight, factor, work), multiplied(signs, system.signs(factor))
        if signs & NEGATIVE:
            raise Rejected("a term may be negative")
        basis = [as_polynomial(data, ring, work) for data in as_list(basis)]
        rows = [as_list(row, len(basis) - i) for i, row in enumerate(as_list(gram, len(basis)))]
        triangle = [[as_rational(entry) for entry in row] for row in rows]
        if not is_definite(triangle, work):
            raise Rejected("a matrix is not positive definite")
        total += times(weight, _quadratic_form(basis, triangle, system), work)
        # A definite form is positive unless its whole basis is zero.
        strict = strict or (signs == POSITIVE and any(not system.signs(member) & ZERO for member in basis))
    if not total.is_zero():
        raise Rejected("the terms do not add up to zero")
    if not strict:
        raise Rejected("no term is positive")


def is_definite(triangle: list[list[fmpq]], work: Work) -> bool:
    """Whether every pivot of Gaussian elimination is positive, given the upper triangle of a symmetric matrix."""
    while triangle:
        (pivot, *first), *rest = triangle
        if pivot <= 0:
            return False
        work.charge(1 + len(triangle) ** 2 * (1 + int(pivot.height_bits()) // BITS_PER_UNIT))
        ratios = [entry / pivot for entry in first]
        triangle = [[x - ratios[i] * y for x, y in zip(row, first[i:])] for i, row in enumerate(rest)]
    return True


def _quadratic_form(basis: list[Polynomial], triangle: list[list[fmpq]], system: System) -> Polynomial:
    form = system.ring.constant(0)
    for i, (diagonal, *row) in enumerate(triangle):
        system.work.charge(len(row) * len(basis[i]))
        others = sum((2 * entry * member for entry, member in zip(row, basis[i + 1 :])), diagonal * basis[i])
        form += times(basis[i], others, system.work)
    return form
