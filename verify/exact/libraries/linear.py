"""numpy's linear algebra and least squares, where its own would work in floats."""

import math
from typing import Any, NamedTuple

import numpy as np

from verify.exact.libraries import analysis
from verify.exact.libraries.array_data import counts, data
from verify.exact.operators import div, is_mask, refuse_masks
from verify.language.readings import which_reading
from verify.numbers import matrices
from verify.numbers.eigenvalues import eigenvalues, real_eigenvalues
from verify.numbers.functions import as_array, as_numbers, log, sqrt
from verify.numbers.state import misuse
from verify.numbers.values import approximate, number, require

LARGEST_ENTRY = 1e100  # that is handed to numpy, so that nothing overflows


def _in_no_order(a: Any) -> np.ndarray:
    """numpy promises none, so the outcome must be the same in each order that may be meant, and in numpy's own."""
    refusal = "np.linalg.eigvals gives the eigenvalues in no fixed order. Sort them inside the claim, or use eigvalsh."
    ascending = real_eigenvalues(a)
    orders = (lambda: ascending, lambda: ascending[::-1], lambda: ascending[_ranks_in_numpy(a)])
    return orders[which_reading(len(orders), "np.linalg.eigvals has no fixed order", refusal)]()


def _ranks_in_numpy(a: Any) -> np.ndarray:
    """The rank of each eigenvalue, in the order in which numpy lists them."""
    floats = np.frompyfunc(approximate, 1, 1)(as_numbers(a)).astype(float).clip(-LARGEST_ENTRY, LARGEST_ENTRY)
    return np.linalg.eigvals(floats).real.argsort(kind="stable").argsort()


def _matrix_power(a: Any, n: Any) -> np.ndarray:
    if is_mask(data(a)):
        refuse_masks("a matrix product")
    if np.ndim(a) != 2:
        misuse("np.linalg.matrix_power takes one square matrix.")
    return np.linalg.matrix_power(matrices.inverse(a) if n < 0 else counts(a).copy(), abs(number(n)))


def _singular_values(x: Any) -> np.ndarray:
    entries = as_numbers(x)
    tall = entries if entries.shape[0] >= entries.shape[1] else entries.T
    return sqrt(eigenvalues(tall.T @ tall))[::-1]


def _svd(a: Any, full_matrices: bool = True, compute_uv: bool = True) -> np.ndarray:
    if compute_uv:
        misuse("Singular vectors have no exact form. For the singular values alone, write np.linalg.svdvals(a).")
    return _singular_values(a)


def _condition_number(x: Any, p: Any = None) -> Any:
    """As in numpy, that of a singular matrix is infinite."""
    if p == -2:
        values = _singular_values(x)
        return div(values[-1], values[0])
    if p is None or p == 2:
        values = _singular_values(x)
        return math.inf if values[-1] == 0 else div(values[0], values[-1])
    return math.inf if matrices.determinant(x) == 0 else matrices.norm(x, p) * matrices.norm(matrices.inverse(x), p)


def _determinant(a: Any) -> Any:
    """Of a matrix, or of each in a stack."""
    return as_array([_determinant(matrix) for matrix in a]) if np.ndim(a) > 2 else matrices.determinant(a)


def _pseudoinverse(a: Any) -> np.ndarray:
    """With C a basis of the columns and R one of the rows, it is R' (C' A R')^-1 C'."""
    entries = as_numbers(a)
    if entries.ndim != 2:
        misuse("np.linalg.pinv takes one matrix.")
    rows, columns = _basis(entries), _basis(entries.T)
    if not len(rows):
        return 0 * entries.T
    return rows.T @ matrices.inverse(columns @ entries @ rows.T) @ columns


def _basis(rows: np.ndarray) -> np.ndarray:
    kept: list[int] = []
    for index in range(len(rows)):
        if matrices.rank(rows[[*kept, index]]) > len(kept):
            kept.append(index)
    return rows[kept]


def _fit(x: Any, y: Any, deg: Any) -> np.ndarray:
    """With too few distinct points there is no one best polynomial, and the inverse is undefined."""
    powers = np.vander(as_numbers(x), deg.__index__() + 1)
    return matrices.solve(powers.T @ powers, powers.T @ as_numbers(y))


def _cholesky(a: Any) -> np.ndarray:
    """By way of L D L', so that the roots come last and each pivot is rational if the entries are."""
    rest = as_numbers(a)
    if rest.ndim != 2 or rest.shape != rest.T.shape or not all(x == y for x, y in zip(rest.flat, rest.T.flat)):
        misuse("np.linalg.cholesky needs a symmetric matrix.")
    factor = np.zeros(rest.shape, dtype=object)
    for k in range(len(rest)):
        pivot = rest[k, k]
        require(pivot > 0, "Cholesky factor of a matrix that is not positive definite")
        shares = div(rest[k:, k], pivot)
        factor[k:, k] = shares * sqrt(pivot)
        rest[k:, k:] -= np.outer(shares, rest[k, k:])
    return factor


class SlogdetResult(NamedTuple):
    sign: Any
    logabsdet: Any


def _log_determinant(a: Any) -> SlogdetResult:
    value = matrices.determinant(a)
    return SlogdetResult(0, -math.inf) if value == 0 else SlogdetResult(analysis.sign(value), log(abs(value)))


def _gradient(f: Any) -> np.ndarray:
    values = as_numbers(f)
    if values.ndim != 1 or len(values) < 2:
        misuse("np.gradient is exact for one vector of two entries or more. For an array, use np.diff along an axis.")
    return as_array([values[1] - values[0], *div(values[2:] - values[:-2], 2), values[-1] - values[-2]])


FORMS: dict[Any, Any] = {
    np.linalg.det: _determinant,
    np.linalg.inv: matrices.inverse,
    np.linalg.solve: matrices.solve,
    np.linalg.norm: matrices.norm,
    np.linalg.cond: _condition_number,
    np.linalg.matrix_power: _matrix_power,
    np.linalg.matrix_rank: lambda A, hermitian=False: matrices.rank(A),
    np.linalg.eigvals: _in_no_order,
    np.linalg.eigvalsh: eigenvalues,
    np.linalg.svdvals: _singular_values,
    np.linalg.svd: _svd,
    np.linalg.pinv: _pseudoinverse,
    np.polyfit: _fit,
    np.linalg.cholesky: _cholesky,
    np.linalg.slogdet: _log_determinant,
    np.gradient: _gradient,
}
