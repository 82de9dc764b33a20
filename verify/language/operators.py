"""What the arithmetic operators mean in a claim file. Operands that are not numbers keep Python's meaning."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from flint import fmpz

from verify.language.statements import is_truth, refuse_floats
from verify.numbers.floats import is_infinite, is_rounded
from verify.numbers.functions import elementwise
from verify.numbers.state import STRETCH, Undefined, interrupt, misuse, state
from verify.numbers.values import Q, Real, apply, exact

Binary = Callable[[Any, Any], Any]


def is_fixed_width(x: Any) -> bool:
    return isinstance(x, np.ndarray) and x.dtype.kind in "biu"


def is_mask(x: Any) -> bool:
    """An array of truth values. In a trace or a detailed run they are objects."""
    if not isinstance(x, np.ndarray):
        return False
    return x.dtype == bool or (x.dtype == object and x.size > 0 and all(map(is_truth, x.flat)))


def narrow(result: Any, *operands: Any) -> Any:
    """Integer arrays stay usable as indices for as long as their entries fit."""
    whole = all(is_fixed_width(x) or isinstance(x, int | np.integer) for x in operands)
    if whole and isinstance(result, np.ndarray) and all(type(x) is int and abs(x) < 2**62 for x in result.flat):
        return result.astype(np.int64)
    return result


def _refuse_special(*operands: Any) -> None:
    """Their operators have meanings of their own, and their integers wrap."""
    for kind in map(type, operands):
        if kind is not np.ndarray and issubclass(kind, np.ndarray):
            misuse(f"A numpy {kind.__name__} has no exact arithmetic. Use np.array, with @ and matrix_power.")
        if kind.__module__.startswith("scipy.sparse"):
            misuse("A sparse matrix has no exact arithmetic. Convert it with .toarray().")


def _refuse_masks(sign: str) -> None:
    misuse(f"Between arrays of bools, {sign} could count or mean `or`. To count, multiply one by 1 first.")


def _operator(native: Binary, on_integers: Binary | None = None, on_masks: Binary | None = None) -> Binary:
    on_ints = on_integers or native

    def run(a: Any, b: Any) -> Any:
        left, right = type(a), type(b)
        if left is int is right:
            return on_ints(a, b)
        if left is Q or right is Q:
            return native(a, b)
        if isinstance(a, Real):
            return native(a.number(), b)
        if isinstance(b, Real):
            return native(a, b.number())
        if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
            _refuse_special(a, b)
            if on_masks and is_mask(a) and is_mask(b):
                return on_masks(a, b)
            return native(a, b) if isinstance(a, str) else narrow(elementwise(run, a, b), a, b)
        if (is_rounded(a) and is_rounded(b)) or is_infinite(a) or is_infinite(b) or isinstance(a, str | bytes):
            return native(a, b)
        x, y = exact(a), exact(b)
        if x is NotImplemented or y is NotImplemented:
            _refuse_special(a, b)
            return native(a, b)
        return on_ints(x, y) if type(x) is int is type(y) else native(x, y)

    return run


def _dividing(operation: Binary) -> Binary:
    return lambda a, b: operation(a, b) if b else interrupt(Undefined("division by zero"))


def _power(base: int, exponent: int) -> Any:
    bits = (abs(base).bit_length() - 1) * exponent
    if exponent < 0 or bits > STRETCH * state.length:
        return apply("pow", base, exponent)
    return base**exponent if bits < 10_000 else int(fmpz(base) ** exponent)


def _shift(a: int, b: int) -> Any:
    return a << b if b <= STRETCH * state.length else a * _power(2, b)


add = _operator(operator.add, on_masks=lambda a, b: _refuse_masks("+"))
sub = _operator(operator.sub)
mul = _operator(operator.mul, on_masks=operator.and_)
div = _operator(operator.truediv, Q)
floordiv = _operator(operator.floordiv, _dividing(operator.floordiv))
mod = _operator(operator.mod, _dividing(operator.mod))
power = _operator(operator.pow, _power)
lshift = _operator(operator.lshift, _shift)


def widen(x: Any) -> Any:
    """Fixed-width integers as Python's own, which never wrap, and truth values as 0 or 1."""
    if is_fixed_width(x):
        return x.astype(np.int64 if x.dtype == bool else x.dtype).astype(object)
    if isinstance(x, np.ndarray) and x.dtype == object and not set(map(type, x.flat)) <= {int, Q}:
        return elementwise(lambda entry: exact(entry) if is_truth(entry) else widen(entry), x)
    return int(x) if isinstance(x, np.integer) else x


def matmul(a: Any, b: Any) -> Any:
    _refuse_special(a, b)
    if is_mask(a) and is_mask(b):
        _refuse_masks("a matrix product")
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return narrow(_as_objects(a) @ _as_objects(b), a, b)
    return a @ b


def _as_objects(x: Any) -> Any:
    return widen(np.asarray(x, dtype=object)) if isinstance(x, list | tuple) else widen(x)


def neg(x: Any) -> Any:
    return -x if type(x) in (int, Q) else narrow(-widen(x), x)


def check_fit(value: Any, target: np.ndarray) -> None:
    low, high = (0, 1) if target.dtype == bool else (np.iinfo(target.dtype).min, np.iinfo(target.dtype).max)
    if type(value) in (int, bool) and low <= value <= high:
        return
    refuse_floats(value)
    entries = widen(np.array(value, dtype=object, ndmin=1)).flat
    if not all(isinstance(x, int | Real) and x == x // 1 and low <= x <= high for x in entries):
        misuse(f"The result does not fit in an array of {target.dtype}. Give it dtype=object.")


def in_place(operation: Binary, native: Binary, target: Any, operand: Any) -> Any:
    """`target += operand` and its kin."""
    if type(target) is Q or type(target) is int:
        return operation(target, operand)
    if isinstance(target, np.ndarray):
        result = operation(target, operand)
        if is_fixed_width(target):
            check_fit(result, target)
        target[...] = result
        return target
    if not hasattr(type(target), f"__{native.__name__}__"):
        return operation(target, operand)
    _refuse_special(target, operand)
    return native(target, operand)
