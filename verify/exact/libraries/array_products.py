"""numpy's products of arrays, in which it matters whether the entries are bools, reals or the user's own."""

from functools import reduce
from typing import Any

import numpy as np
from flint import fq_default

from verify.exact import operators
from verify.exact.calls import name_of
from verify.exact.libraries import named
from verify.exact.libraries.array_calls import ALL, are_masks, exactly, inheriting
from verify.exact.libraries.array_data import cast, counts, data
from verify.numbers.foreign import conjugate, own_operators
from verify.numbers.functions import elementwise

MULTIPLYING = "outer kron"  # of masks, they give a mask
# On masks alone, numpy would read their sums as `or`. Each line gives how many leading arguments are data.
SUMMING_PRODUCTS = {
    2: "inner cross convolve correlate tensordot polyadd polysub polymul",
    ALL: "einsum",
}


def _multiplying(function: Any) -> Any:
    exact = exactly(function, 2, counts)
    return lambda a, b: inheriting(cast(exact(a, b), bool), any, (a, b)) if are_masks((a, b)) else exact(a, b)


def _summing_products(function: Any, count: int) -> Any:
    exact = exactly(function, count, counts)

    def call(*arguments: Any, **options: Any) -> Any:
        if are_masks(arguments[:count]):
            operators.refuse_masks(name_of(function))
        return exact(*arguments, **options)

    return call


_dot, _values_at = _summing_products(np.dot, 2), _summing_products(np.polyval, 2)


def _polyval(p: Any, x: Any) -> Any:
    """numpy would hand the user's operators an array with no axes, in place of a lone x."""
    return _values_at(p, np.fromiter([x], object))[0] if own_operators(x) else _values_at(p, x)


def conjugated(array: np.ndarray) -> Any:
    """Unlike np.conj, it gives a real array itself."""
    is_real = not any(own_operators(x) or type(x) is fq_default for x in array.flat)
    return array if is_real else elementwise(conjugate, array)


def _multi_dot(arrays: Any) -> Any:
    factors = [data(array) for array in arrays]
    if sum(map(operators.is_mask, factors)) > 1:  # numpy chooses which to multiply first
        operators.refuse_masks("a matrix product")
    return reduce(_dot, factors)


FORMS: dict[Any, Any] = {
    **{f: _multiplying(f) for f in named(np, MULTIPLYING)},
    **{f: _summing_products(f, count) for count, names in SUMMING_PRODUCTS.items() for f in named(np, names)},
    np.dot: _dot,
    np.vdot: lambda a, b: _dot(conjugated(np.ravel(data(a))), np.ravel(data(b))),  # numpy's fails on no entries
    np.polyval: _polyval,
    np.matmul: lambda a, b: operators.matmul(data(a), data(b)),
    np.linalg.multi_dot: _multi_dot,
}
