"""numpy's functions on the coefficients of a polynomial, highest first, where its own would divide in floats."""

from functools import reduce
from typing import Any

import numpy as np

from verify.exact.libraries.array_data import data
from verify.exact.operators import div
from verify.numbers.functions import as_array, as_numbers


def _integral(p: Any, m: int = 1, k: Any = 0) -> np.ndarray:
    coefficients = as_numbers(p) if m else data(p)
    for constant in np.broadcast_to(as_numbers(k), m):
        coefficients = as_array([*div(coefficients, range(len(coefficients), 0, -1)), constant])
    return coefficients


def _division(u: Any, v: Any) -> tuple[np.ndarray, np.ndarray]:
    rest, divisor, quotient = as_numbers(u), as_numbers(v), []
    for place in range(len(rest) - len(divisor) + 1):
        quotient.append(div(rest[place], divisor[0]))
        rest[place : place + len(divisor)] -= divisor * quotient[-1]
    while len(rest) > 1 and rest[0] == 0:
        rest = rest[1:]
    return as_array(quotient or [0]), rest


def _monic(seq_of_zeros: Any) -> Any:
    """With these roots; or of a matrix, its characteristic polynomial, by Faddeev and LeVerrier."""
    a = as_numbers(seq_of_zeros)
    if not a.size:
        return 1  # as in numpy
    if a.ndim == 1:
        return reduce(np.convolve, (as_array([1, -root]) for root in a), as_array([1]))
    identity = np.identity(len(a), dtype=object)
    coefficients, product = [1], 0 * identity
    for k in range(1, len(a) + 1):
        product = a @ (product + identity * coefficients[-1])
        coefficients.append(div(-product.trace(), k))
    return as_array(coefficients)


FORMS: dict[Any, Any] = {np.polyint: _integral, np.polydiv: _division, np.poly: _monic}
