"""What the arithmetic operators mean in a claim file. Operands that are not numbers keep Python's meaning."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from verify.numbers.floats import is_infinite, is_rounded
from verify.numbers.functions import elementwise
from verify.numbers.state import Undefined, interrupt, misuse
from verify.numbers.values import Q, Real, apply, exact

MAX_INTEGER_BITS = 1 << 22  # a longer power is a ball, and a longer shift is refused

Binary = Callable[[Any, Any], Any]


def _is_fixed_width(x: Any) -> bool:
    return isinstance(x, np.ndarray) and x.dtype.kind in "biu"


def _narrow(result: Any, *operands: Any) -> Any:
    """Integer arrays stay usable as indices for as long as their entries fit."""
    whole = all(_is_fixed_width(x) or isinstance(x, int | np.integer) for x in operands)
    if whole and isinstance(result, np.ndarray) and all(type(x) is int and abs(x) < 2**62 for x in result.flat):
        return result.astype(np.int64)
    return result


def _operator(native: Binary, on_integers: Binary | None = None) -> Binary:
    on_ints = on_integers or native

    def run(a: Any, b: Any) -> Any:
        left, right = type(a), type(b)
        if left is int is right:
            return on_ints(a, b)
        if left is Q or right is Q or isinstance(a, Real) or isinstance(b, Real):
            return native(a, b)
        if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
            return native(a, b) if isinstance(a, str) else _narrow(elementwise(run, a, b), a, b)
        if (is_rounded(a) and is_rounded(b)) or is_infinite(a) or is_infinite(b) or isinstance(a, str | bytes):
            return native(a, b)
        x, y = exact(a), exact(b)
        if x is NotImplemented or y is NotImplemented:
            return native(a, b)
        return on_ints(x, y) if type(x) is int is type(y) else native(x, y)

    return run


def _dividing(operation: Binary) -> Binary:
    return lambda a, b: operation(a, b) if b else interrupt(Undefined("division by zero"))


def _power(base: int, exponent: int) -> Any:
    if exponent >= 0 and (abs(base).bit_length() - 1) * exponent <= MAX_INTEGER_BITS:
        return base**exponent
    return apply("pow", base, exponent)


def _shift(a: int, b: int) -> int:
    if b > MAX_INTEGER_BITS:
        misuse(f"A shift by {b} bits is past the limit of {MAX_INTEGER_BITS:,}. Bound the variable.")
    return a << b


add = _operator(operator.add)
sub = _operator(operator.sub)
mul = _operator(operator.mul)
div = _operator(operator.truediv, Q)
floordiv = _operator(operator.floordiv, _dividing(operator.floordiv))
mod = _operator(operator.mod, _dividing(operator.mod))
power = _operator(operator.pow, _power)
lshift = _operator(operator.lshift, _shift)


def widen(x: Any) -> Any:
    """Fixed-width integers as Python's own, which never wrap."""
    if _is_fixed_width(x):
        return x.astype(np.int64 if x.dtype == bool else x.dtype).astype(object)
    return int(x) if isinstance(x, np.integer) else x


def matmul(a: Any, b: Any) -> Any:
    if _is_fixed_width(a) or _is_fixed_width(b):
        return _narrow(_as_objects(a) @ _as_objects(b), a, b)
    return a @ b


def _as_objects(x: Any) -> Any:
    return widen(np.asarray(x)) if isinstance(x, list | tuple) else widen(x)


def neg(x: Any) -> Any:
    return -x if type(x) in (int, Q) else _narrow(-widen(x), x)


def in_place(operation: Binary, native: Binary, target: Any, operand: Any) -> Any:
    """`target += operand` and its kin."""
    if isinstance(target, np.ndarray):
        result = operation(target, operand)
        if _is_fixed_width(target):
            limits = (0, 1) if target.dtype == bool else (np.iinfo(target.dtype).min, np.iinfo(target.dtype).max)
            if not all(x == x // 1 and limits[0] <= x <= limits[1] for x in widen(result).flat):
                misuse(f"The result does not fit in an array of {target.dtype}. Give it dtype=object.")
        target[...] = result
        return target
    if type(target) in (int, Q) or not hasattr(type(target), f"__{native.__name__}__"):
        return operation(target, operand)
    return native(target, operand)
