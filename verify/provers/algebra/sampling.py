"""Polynomials and sums of roots in floating point, at fixed points. Their values steer the search."""

from functools import cache

import numpy as np

from verify.kernel.algebra.polynomials import Polynomial
from verify.kernel.algebra.radicals import Powers, Sum
from verify.kernel.proofs import Rejected, Work

POINTS = 240
NOISE = 1e-10  # a value is taken for zero below this part of the size of its terms
SMALLEST = 1e-6  # of the coordinates of a point
TINY = 1e-300  # stands for zero under a logarithm
MAX_COEFFICIENT_BITS = 900
UNITS_PER_CALL, UNITS_PER_TERM, VALUES_PER_UNIT = 30, 4, 80


class Numeric:
    """A polynomial, ready to be evaluated."""

    def __init__(self, polynomial: Polynomial, work: Work) -> None:
        work.charge(UNITS_PER_TERM * len(polynomial))
        coefficients = polynomial.coeffs()
        if any(coefficient.height_bits() > MAX_COEFFICIENT_BITS for coefficient in coefficients):
            raise Rejected("a coefficient is too long")
        self.work = work
        self.coefficients = np.array([int(c.p) / int(c.q) for c in coefficients])
        exponents = [list(map(int, monomial)) for monomial in polynomial.monoms()]
        self.exponents = np.array(exponents, float).reshape(len(exponents), polynomial.context().nvars())

    def at(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Its values, and the sums of the absolute values of its terms."""
        self.work.charge(UNITS_PER_CALL + len(points) * len(self.coefficients) // VALUES_PER_UNIT)
        sizes = np.exp(np.log(np.maximum(abs(points), TINY)) @ self.exponents.T)
        signed = sizes * (1 - 2 * ((points < 0) @ self.exponents.T % 2)) if (points < 0).any() else sizes
        return signed @ self.coefficients, sizes @ abs(self.coefficients)


def values(polynomial: Polynomial, points: np.ndarray, work: Work) -> np.ndarray:
    return Numeric(polynomial, work).at(points)[0]


def relative(polynomial: Polynomial, points: np.ndarray, work: Work) -> np.ndarray:
    """Its values as parts of the size of its terms, between -1 and 1."""
    value, size = Numeric(polynomial, work).at(points)
    return value / np.maximum(size, TINY)


@cache
def on_simplex(unknowns: int) -> np.ndarray:
    """Points all over it, many of them near its faces, its vertices and its centre."""
    source = np.random.default_rng(0)
    spreads = (1, 1, 0.15, 0.3, 0.3, 30)
    parts = [source.dirichlet([spread] * unknowns, POINTS // len(spreads)) for spread in spreads]
    return np.maximum(np.vstack(parts), SMALLEST)


@cache
def in_space(unknowns: int) -> np.ndarray:
    """Points of many sizes, and with all signs."""
    source = np.random.default_rng(0)
    spreads = np.resize([0.3, 1, 1, 3], (POINTS, 1))
    logarithms = spreads * source.normal(size=(POINTS, unknowns)) + source.normal(size=(POINTS, 1))
    return np.exp(logarithms) * source.choice([-1, 1], (POINTS, unknowns))


def sign_on_orthant(polynomial: Polynomial, work: Work) -> int:
    """1 or -1 if it seems to keep that sign, and otherwise 0."""
    seen = relative(polynomial, on_simplex(polynomial.context().nvars()), work)
    return int(not (seen < -NOISE).any()) - int(not (seen > NOISE).any())


def root_values(powers: Powers, points: np.ndarray, work: Work) -> np.ndarray:
    result = np.ones(len(points))
    for base, exponent in powers.items():
        result = result * abs(values(base.polynomial, points, work)) ** float(exponent)
    return result


class NumericSum:
    def __init__(self, radicals: Sum, work: Work) -> None:
        self.coefficients = [Numeric(radical.coefficient, work) for radical in radicals]
        self.powers = [[(Numeric(b.polynomial, work), float(e)) for b, e in term.powers.items()] for term in radicals]

    def terms(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A row for the value of each term, and the total size of all that is added up."""
        rows, total = [], np.zeros(len(points))
        for coefficient, powers in zip(self.coefficients, self.powers):
            value, size = coefficient.at(points)
            root = np.prod([abs(base.at(points)[0]) ** exponent for base, exponent in powers], axis=0)
            rows.append(value * root)
            total += size * root
        return np.array(rows), np.maximum(total, TINY)

    def relative(self, points: np.ndarray) -> np.ndarray:
        rows, size = self.terms(points)
        return rows.sum(axis=0) / size
