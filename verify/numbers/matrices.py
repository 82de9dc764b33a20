"""Exact linear algebra. FLINT takes rational matrices; the rest use only arithmetic, so they can be traced."""

import math
from typing import Any

import numpy as np
from flint import fmpq_mat

from verify.numbers.eigenvalues import eigenvalues
from verify.numbers.functions import as_array, as_numbers, maximum, minimum, sqrt
from verify.numbers.state import Undefined, Untraceable, interrupt, misuse
from verify.numbers.values import Q, apply, is_symbolic, number, rational


def _square(matrix: Any, what: str) -> np.ndarray:
    entries = as_numbers(matrix)
    if entries.ndim != 2 or entries.shape[0] != entries.shape[1]:
        misuse(f"{what} needs a square matrix, not one of shape {entries.shape}.")
    return entries


def _in_flint(entries: np.ndarray) -> Any:
    """None unless every entry is rational."""
    if not set(map(type, entries.flat)) <= {int, Q}:
        return None
    return fmpq_mat(len(entries), entries.shape[1], [x if type(x) is int else x.value for x in entries.flat])


def determinant(matrix: Any) -> Any:
    """
    >>> determinant([[1, 2], [3, 4]])
    -2
    """
    entries = _square(matrix, "A determinant")
    if (exact := _in_flint(entries)) is None:
        return _without_division(entries)
    value = rational(exact.det())
    return value.numerator if all(type(x) is int for x in entries.flat) else value


def _without_division(entries: np.ndarray) -> Any:
    """Bird's algorithm for the determinant. Elimination would have to ask which pivots are zero."""
    size, product = len(entries), entries
    for _ in range(size - 1):
        upper = np.triu(product, 1)
        for i in range(size):
            upper[i, i] = -sum(product.diagonal()[i + 1 :])
        product = upper @ entries
    return product[0, 0] if size % 2 else -product[0, 0]


def inverse(matrix: Any) -> np.ndarray:
    entries = _square(matrix, "An inverse")
    result = np.empty(entries.shape, dtype=object)
    if (exact := _in_flint(entries)) is not None:
        if exact.det() == 0:
            interrupt(Undefined("inverse of a singular matrix"))
        result.flat[:] = [rational(x) for x in exact.inv().entries()]
        return result
    whole = determinant(entries)
    for i, j in np.ndindex(entries.shape):
        minor = determinant(np.delete(np.delete(entries, j, 0), i, 1))
        result[i, j] = apply("div", -minor if (i + j) % 2 else minor, whole)
    return result


def solve(matrix: Any, right: Any) -> np.ndarray:
    return inverse(matrix) @ as_numbers(right)


def rank(matrix: Any) -> int:
    entries = np.atleast_2d(as_numbers(matrix))
    if entries.ndim != 2:
        misuse(f"A rank needs a matrix, not an array of shape {entries.shape}.")
    if (exact := _in_flint(entries)) is not None:
        return exact.rank()
    if any(map(is_symbolic, entries.flat)):
        interrupt(Untraceable("a rank has no traceable form"))
    rows = list(entries)
    for column in range(entries.shape[1]):
        index = next((i for i, row in enumerate(rows) if row[column] != 0), None)
        if index is not None:
            pivot = rows.pop(index)
            rows = [row * pivot[column] - pivot * row[column] for row in rows]
    return len(entries) - len(rows)


def norm(x: Any, ord: Any = None, axis: int | None = None, keepdims: bool = False) -> Any:
    """As `numpy.linalg.norm`."""
    entries = as_numbers(x)
    if isinstance(axis, int) and not -entries.ndim <= axis < entries.ndim:
        misuse(f"An array of shape {entries.shape} has no axis {axis}.")
    if keepdims and np.ndim(x):
        axes = tuple(range(entries.ndim)) if axis is None else axis
        return np.expand_dims(np.asarray(norm(entries, ord, axis), dtype=object), axes)
    if axis is not None and entries.ndim > 1:
        if isinstance(axis, tuple):
            misuse("A norm takes one axis, or a whole matrix.")
        rows = np.moveaxis(entries, axis, -1)
        norms = [norm(rows[index], ord) for index in np.ndindex(rows.shape[:-1])]
        return as_array(norms).reshape(rows.shape[:-1])
    if ord is None or (entries.ndim == 2 and isinstance(ord, str) and ord == "fro"):
        return sqrt(sum(v**2 for v in entries.flat))
    if entries.ndim == 2:
        return _matrix_norm(entries, ord)
    if entries.ndim != 1 or isinstance(ord, str):
        misuse(f"There is no norm of order {ord!r} on arrays of shape {entries.shape}.")
    if isinstance(ord, float) and math.isinf(ord):
        return (maximum if ord > 0 else minimum)(abs(entries))
    order = number(ord)
    if type(order) in (int, Q) and order == 0:
        return sum(v != 0 for v in entries)
    return apply("pow", sum(apply("pow", abs(v), order) for v in entries), Q(1, order))


def _matrix_norm(entries: np.ndarray, order: Any) -> Any:
    if order in (2, -2, "nuc"):
        tall = entries if entries.shape[0] >= entries.shape[1] else entries.T
        squares = eigenvalues(tall.T @ tall)
        return sum(sqrt(squares)) if order == "nuc" else sqrt(squares[-1 if order == 2 else 0])
    if order not in (1, -1, math.inf, -math.inf):
        misuse(f"There is no norm of order {order!r} on matrices.")
    return (maximum if order > 0 else minimum)(abs(entries).sum(0 if order in (1, -1) else 1))
