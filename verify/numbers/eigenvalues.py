"""Eigenvalues of symmetric matrices: exact where they are rational, balls elsewhere."""

from functools import lru_cache
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpq_mat, fmpz_poly

from verify.numbers.functions import as_array, as_numbers
from verify.numbers.recipes import BALL, enclosure
from verify.numbers.state import Tie, Untraceable, interrupt, misuse, precision, state
from verify.numbers.values import Ball, Q, is_symbolic, number, rational


def eigenvalues(matrix: Any) -> np.ndarray:
    """The eigenvalues of a symmetric matrix, ascending, with multiplicity.

    >>> eigenvalues([[2, 1], [1, 2]])
    array([Q(1), Q(3)], dtype=object)
    """
    entries = as_array(matrix)
    if entries.ndim != 2 or entries.shape[0] != entries.shape[1]:
        misuse(f"eigenvalues needs a square matrix, not one of shape {entries.shape}.")
    size = len(entries)
    flat: list[Any] = [x if type(x) is int else number(x) for x in entries.ravel().tolist()]
    kinds = set(map(type, flat))
    if not kinds <= {int, Q} and any(map(is_symbolic, flat)):
        interrupt(Untraceable("eigenvalues has no traceable form"))
    if any(not _mirrored(flat[i * size + j], flat[j * size + i]) for i in range(size) for j in range(i)):
        misuse("eigenvalues needs a symmetric matrix.")
    if kinds <= {int, Q}:
        return as_array(real_spectrum(size, [x if type(x) is int else x.value for x in flat]))
    return as_array([Ball("eigenvalue", (index, *flat)) for index in range(size)])


def real_eigenvalues(matrix: Any) -> np.ndarray:
    """Likewise, but a rational matrix need not be symmetric if all its eigenvalues are real.

    >>> real_eigenvalues([[2, 1], [0, 1]])
    array([Q(1), Q(2)], dtype=object)
    """
    entries = as_numbers(matrix)
    if entries.shape != (len(entries), len(entries)) or not {int, Q}.issuperset(map(type, entries.flat)):
        return eigenvalues(entries)
    size, flat = len(entries), [x if type(x) is int else x.value for x in entries.flat]
    roots: Any = fmpq_mat(size, size, flat).charpoly().numer().complex_roots()
    if not all(root.imag.is_zero() for root, _ in roots):  # flint gives a real root no imaginary part at all
        misuse("This matrix has complex eigenvalues, which have no exact form. Work with np.poly(a), or with a.T @ a.")
    return as_array(real_spectrum(size, flat))


def _mirrored(a: Any, b: Any) -> bool:
    if isinstance(a, Ball) and isinstance(b, Ball):
        left, right = enclosure(a), enclosure(b)
        if left.mid() == right.mid() and left.rad() == right.rad():
            return True
    return bool(a == b)


class Root(Ball):
    """One real root of an irreducible polynomial, by its rank."""

    __slots__ = ()

    def _evaluate(self) -> None:
        self.value = _roots(self.arguments[1:], state.precision)[self.arguments[0]]
        self.bits = state.precision


@lru_cache(maxsize=256)
def _roots(coefficients: tuple[int, ...], bits: int) -> list[arb]:
    # The enclosures are disjoint, so their midpoints have the order of the roots.
    roots: Any = fmpz_poly(list(coefficients)).complex_roots()
    return sorted((root.real for root, _ in roots), key=arb.mid)


def roots_of(irreducible: fmpz_poly) -> list[Any]:
    coefficients = tuple(int(c) for c in irreducible.coeffs())
    if len(coefficients) == 2:
        return [rational(fmpq(-coefficients[0], coefficients[1]))]
    return [Root("root", (rank, *coefficients)) for rank in range(irreducible.degree())]


def real_spectrum(size: int, flat: list[Any]) -> list[Any]:
    """Of a rational matrix whose eigenvalues are known to be real."""
    values: list[Any] = []
    for factor, multiplicity in fmpq_mat(size, size, flat).charpoly().numer().factor()[1]:
        values += roots_of(factor) * multiplicity
    return sorted(values)


def _perturbed_eigenvalue(index: Any, *entries: Any) -> arb:
    """Weyl's inequality: the eigenvalue of the midpoints, widened by a bound on the norm of the rest."""
    if not all(entry.is_finite() for entry in entries):
        return arb.nan()
    size = round(len(entries) ** 0.5)
    upper = [entries[min(i, j) * size + max(i, j)] for i in range(size) for j in range(size)]
    if any(not entry.mid().is_zero() and abs(entry.mid().man_exp()[1]) > state.length for entry in upper):
        interrupt(Tie())
    with precision(2 * state.precision):
        centre = enclosure(real_spectrum(size, [entry.mid().fmpq() for entry in upper])[int(index.unique_fmpz())])
    return centre + arb(0, sum((entry.rad() for entry in upper), arb(0)).abs_upper())


BALL["eigenvalue"] = _perturbed_eigenvalue
