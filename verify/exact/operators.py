"""What the arithmetic operators mean in a claim file. Operands that are not numbers keep Python's meaning."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from flint import fmpz

from verify.language.statements import ambiguous, is_ambiguous, is_truth
from verify.numbers.floats import is_infinite, is_rounded
from verify.numbers.functions import elementwise
from verify.numbers.state import STRETCH, Undefined, interrupt, misuse, state
from verify.numbers.values import Q, Real, apply, exact, number

Binary = Callable[[Any, Any], Any]


def is_mask(x: Any) -> bool:
    """An array of truth values. In a trace or a detailed run they are objects."""
    if not isinstance(x, np.ndarray):
        return False
    return x.dtype == bool or (x.dtype == object and x.size > 0 and all(map(is_truth, x.flat)))


def refuse_masks(sign: str) -> None:
    misuse(f"Between arrays of bools, {sign} could count or mean `or`. To count, multiply one by 1 first.")


def _operator(native: Binary, on_integers: Binary | None = None, on_masks: Binary | None = None) -> Binary:
    on_ints = on_integers or native

    def run(a: Any, b: Any) -> Any:
        left, right = type(a), type(b)
        if left is int is right:
            return on_ints(a, b)
        if (left is Q or left is int) and (right is Q or right is int):
            return native(a, b)
        if isinstance(a, Real) and isinstance(b, Real):
            return native(a.number(), b.number())
        if isinstance(a, str | bytes):
            return native(a, b)
        if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
            return on_masks(a, b) if on_masks and is_mask(a) and is_mask(b) else elementwise(run, a, b)
        if is_infinite(a) or is_infinite(b):
            return _extended(native, a, b)
        if not state.guarded and is_rounded(a) and is_rounded(b):
            return native(a, b)
        x, y = exact(a), exact(b)
        if x is NotImplemented or y is NotImplemented:
            return native(a, b)
        return on_ints(x, y) if type(x) is int is type(y) else native(x, y)

    return run


def _extended(native: Binary, a: Any, b: Any) -> Any:
    """Arithmetic with an infinity, where the extended real numbers have it."""
    if native in (operator.add, operator.sub):
        value = native(*(x if is_infinite(x) else 0 for x in (a, b)))
    elif native is operator.mul or (native is operator.truediv and not is_infinite(b)):
        value = float("inf") * _sign(a) * _sign(b)
    elif native is operator.truediv and not is_infinite(a):
        return Q(0)
    else:
        misuse("An infinity can be added, multiplied, divided and compared, and nothing else.")
    return value if is_infinite(value) else interrupt(Undefined("an operation on an infinity that has no value"))


def _sign(x: Any) -> int:
    x = x if is_infinite(x) else number(x)
    return 1 if x > 0 else -1 if x < 0 else 0


def _dividing(operation: Binary) -> Binary:
    return lambda a, b: operation(a, b) if b else interrupt(Undefined("division by zero"))


def _power(base: int, exponent: int) -> Any:
    bits = (abs(base).bit_length() - 1) * exponent
    if exponent < 0 or bits > STRETCH * state.length:
        return apply("pow", base, exponent)
    return base**exponent if bits < 10_000 else int(fmpz(base) ** exponent)


def _shift(a: int, b: int) -> Any:
    return a << b if b <= STRETCH * state.length else a * _power(2, b)


add = _operator(operator.add, on_masks=lambda a, b: refuse_masks("+"))
sub = _operator(operator.sub)
mul = _operator(operator.mul, on_masks=lambda a, b: both(a, b))
div = _operator(operator.truediv, Q)
floordiv = _operator(operator.floordiv, _dividing(operator.floordiv))
mod = _operator(operator.mod, _dividing(operator.mod))
power = _operator(operator.pow, _power)
lshift = _operator(operator.lshift, _shift)


def both(a: Any, b: Any) -> Any:
    """`a & b`. It has two readings if either operand has."""
    result = a & b
    return ambiguous(result) if type(result) is np.ndarray and (is_ambiguous(a) or is_ambiguous(b)) else result


def either(a: Any, b: Any) -> Any:
    """`a | b`. Beside another array it can only be meant entry by entry, as in `~(x > 0) | (y > 0)`."""
    result = a | b
    if type(result) is np.ndarray and all(is_ambiguous(x) for x in (a, b) if isinstance(x, np.ndarray)):
        return ambiguous(result)
    return result


def counted(x: Any) -> Any:
    """An array with its truth values as 0 or 1."""
    if not isinstance(x, np.ndarray) or (x.dtype == object and {int, Q}.issuperset(map(type, x.flat))):
        return x
    return elementwise(lambda entry: exact(entry) if is_truth(entry) else entry, x)


def matmul(a: Any, b: Any) -> Any:
    if not (isinstance(a, np.ndarray) or isinstance(b, np.ndarray)):
        return a @ b
    a, b = (np.asarray(x, dtype=object) if isinstance(x, list | tuple | range) else x for x in (a, b))
    if is_mask(a) and is_mask(b):
        refuse_masks("a matrix product")
    return counted(a) @ counted(b)


def neg(x: Any) -> Any:
    return -x if type(x) in (int, Q) else -counted(int(x) if type(x) is np.bool_ else x)


def in_place(operation: Binary, native: Binary, target: Any, operand: Any) -> Any:
    """`target += operand` and its kin."""
    if type(target) is Q or type(target) is int:
        return operation(target, operand)
    if isinstance(target, np.ndarray):
        result = operation(target, operand)
        if target.dtype == bool and not is_mask(result):
            misuse("The result does not fit in an array of bools. Multiply the array by 1 first.")
        target[...] = result
        return target
    return native(target, operand) if hasattr(type(target), f"__{native.__name__}__") else operation(target, operand)
