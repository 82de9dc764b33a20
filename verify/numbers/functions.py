"""The mathematical functions of the language. Each takes numbers, traced values or arrays of them."""

import math
from collections.abc import Callable, Iterable, ValuesView
from functools import reduce
from itertools import accumulate
from typing import Any

import numpy as np

from verify.numbers.floats import is_infinite
from verify.numbers.foreign import FLINT_MATRICES, falsy_zero, refuse_in_array, refuse_taken_apart
from verify.numbers.state import state
from verify.numbers.values import HALF, Ball, Q, apply, is_symbolic, is_truth, number, pi, rational, require

ARRAYS = (np.ndarray, list, tuple, range)
HALF_PI = pi / 2
MAX_ROOT = 64  # a logarithm is recognised as a fraction up to this denominator


def objects(x: Any) -> np.ndarray:
    """An array that holds Python's own values. A single one gives an array with no axes."""
    if state.flint:
        refuse_in_array(x)
    array = np.asarray(x, dtype=object)
    if array is not x and array.ndim and state.guarded:
        refuse_taken_apart(x, array.ndim)
    return array


def as_array(x: Any) -> np.ndarray:
    return objects(x if isinstance(x, np.ndarray | list | tuple) else list(x))


def elementwise(scalar: Callable[..., Any], *arguments: Any) -> Any:
    for argument in arguments:
        if isinstance(argument, ARRAYS):
            return np.frompyfunc(scalar, len(arguments), 1)(*map(objects, arguments))
    return scalar(*arguments)


def as_numbers(x: Any) -> np.ndarray:
    """A fresh array of our own numbers, none of which can wrap."""
    entries = x.tolist() if isinstance(x, FLINT_MATRICES) else list(x) if isinstance(x, ValuesView) else x
    return elementwise(number, np.atleast_1d(objects(entries)))


def _each(operation: str, *arguments: Any) -> Any:
    return elementwise(lambda *xs: apply(operation, *map(number, xs)), *arguments)


def sqrt(x: Any) -> Any:
    """
    >>> sqrt(Q(9, 4))
    Q(3, 2)
    """
    return _each("pow", x, HALF)


def log(x: Any, base: Any = None) -> Any:
    """The natural logarithm, or the one to `base`, which is exact at rational powers of the base.

    >>> log(Q(1, 8), 2)
    Q(-3)
    """
    return _each("log", x) if base is None else elementwise(_log_to_base, x, base)


def _log_to_base(x: Any, base: Any) -> Any:
    x, base = number(x), number(base)
    quotient = apply("log", x) / apply("log", base)
    if isinstance(quotient, Ball) and type(x) in (int, Q) and type(base) in (int, Q) and quotient.value.is_finite():
        guess = rational(quotient.value.mid().fmpq()).limit_denominator(MAX_ROOT)
        if type(power := Q(base) ** guess) is Q and power == x:
            return guess
    return quotient


def log2(x: Any) -> Any:
    return log(x, 2)


def xlogy(x: Any, y: Any) -> Any:
    """x log y, and 0 where x is 0."""
    return _each("xlogy", x, y)


def _levelling_off(operation: str, limit: Any, x: Any) -> Any:
    """An odd function that tends to `limit`, and so has a value at either infinity."""
    return elementwise(lambda v: (limit if v > 0 else -limit) if is_infinite(v) else apply(operation, number(v)), x)


def exp(x: Any) -> Any:
    return elementwise(lambda v: (v if v > 0 else 0) if is_infinite(v) else apply("exp", number(v)), x)


def sin(x: Any) -> Any:
    return _each("sin", x)


def cos(x: Any) -> Any:
    return _each("cos", x)


def tan(x: Any) -> Any:
    return sin(x) / cos(x)


def atan(x: Any) -> Any:
    return _levelling_off("atan", HALF_PI, x)


def asin(x: Any) -> Any:
    # By the half angle, whose tangent stays finite at both ends.
    return elementwise(lambda v: 2 * atan(number(v) / (1 + _root_for("asin", 1 - number(v) ** 2))), x)


def acos(x: Any) -> Any:
    return elementwise(lambda v: 2 * asin(_root_for("acos", HALF * (1 - number(v)), most=1)), x)


def _root_for(function: str, square: Any, most: int | None = None) -> Any:
    """A square root on the way to an inverse sine or cosine, which takes the blame if there is none."""
    if not is_symbolic(square):  # a trace requires as much of the roots themselves
        require(square >= 0 and (most is None or square <= most), f"{function} of a number outside [-1, 1]")
    return sqrt(square)


def sinh(x: Any) -> Any:
    return elementwise(lambda v: (exp(v) - exp(-number(v))) / 2, x)


def cosh(x: Any) -> Any:
    return elementwise(lambda v: (exp(v) + exp(-number(v))) / 2, x)


def tanh(x: Any) -> Any:
    return _levelling_off("tanh", 1, x)


def floor(x: Any) -> Any:
    return elementwise(lambda v: math.floor(number(v)), x)


def ceil(x: Any) -> Any:
    return elementwise(lambda v: math.ceil(number(v)), x)


def _extreme(operation: str, arguments: tuple[Any, ...]) -> Any:
    def pick(a: Any, b: Any) -> Any:
        if type(a) is Q is type(b):
            return b if (b.value < a.value if operation == "min" else b.value > a.value) else a
        if is_truth(a) and is_truth(b):  # as in numpy, the extremes of masks are masks
            return a & b if operation == "min" else a | b
        if is_infinite(a) or is_infinite(b):
            a, b = (number(x) if is_truth(x) else x for x in (a, b))
        else:
            a, b = number(a), number(b)
            if type(a) not in (int, Q) or type(b) not in (int, Q):
                return apply(operation, a, b)
        return b if (b < a if operation == "min" else b > a) else a

    if len(arguments) == 1:
        if not isinstance(arguments[0], Iterable):
            return number(arguments[0])
        entries = as_array(arguments[0]).ravel()
        if not entries.size:
            raise ValueError(f"{operation} of no values")
        return reduce(pick, entries)
    return reduce(lambda a, b: elementwise(pick, a, b), arguments)


def minimum(*arguments: Any) -> Any:
    """The least entry of one array or iterable, or the entrywise least of several arguments."""
    return _extreme("min", arguments)


def maximum(*arguments: Any) -> Any:
    """The greatest entry of one array or iterable, or the entrywise greatest of several arguments."""
    return _extreme("max", arguments)


def in_order(items: list[Any]) -> list[Any]:
    """`sorted`, by a network of minima and maxima if an item is traced, since a trace cannot branch."""
    if not any(map(is_symbolic, items)):
        return sorted(items)
    items = list(items)
    for sweep in range(len(items)):
        for i in range(sweep % 2, len(items) - 1, 2):
            items[i], items[i + 1] = minimum(items[i], items[i + 1]), maximum(items[i], items[i + 1])
    return items


def where(condition: Any, if_true: Any, if_false: Any) -> Any:
    """An `if` for each entry. With an array of conditions, both branches must be defined everywhere."""
    return elementwise(
        lambda c, a, b: c.select(a, b) if is_symbolic(c) else a if falsy_zero(c) else b, condition, if_true, if_false
    )


def normalize(weights: Any) -> np.ndarray:
    """Divide a vector, or each row of an array, by its sum.

    >>> normalize([1, 3])
    array([Q(1, 4), Q(3, 4)], dtype=object)
    """
    rows = as_array(weights)
    result = np.empty(rows.shape, dtype=object)
    for index in np.ndindex(rows.shape[:-1]):
        result[index] = _shares([number(weight) for weight in rows[index]])
    return result


def _shares(row: list[Any]) -> list[Any]:
    total = sum(row)
    shares = [apply("div", weight, total) for weight in row]
    if isinstance(total, Ball):
        # w / total uses w twice, which doubles the radius at each step of an orbit. 1 / (1 + rest / w) does not.
        before, after = [0, *accumulate(row)], [*reversed([*accumulate(reversed(row))]), 0]
        for i, weight in enumerate(row):
            if isinstance(weight, Ball) and weight.value > 0:
                shares[i] = 1 / (1 + (before[i] + after[i + 1]) / weight)
    return shares
