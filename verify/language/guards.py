"""Guards on the places where plain Python or numpy would quietly answer something that the claim does not mean."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from verify.language.operators import check_fit, is_fixed_width, is_mask
from verify.language.statements import Comparison, is_truth, refuse_floats
from verify.numbers.floats import is_rounded
from verify.numbers.state import Undefined, Untraceable, interrupt, misuse, state
from verify.numbers.values import Ball, Q, is_symbolic

ORDINARY = frozenset((bool, int, Q, str, list, tuple, set, dict, type(None)))


def plain(x: Any) -> Any:
    """Guards the uses that no method of a value can see: `is`, `isinstance`, `type` and `match`."""
    if is_symbolic(x):
        x.abandon("its type or identity is tested")
    if isinstance(x, Ball):
        x.refuse_if_shortened()
    return bool(x) if isinstance(x, Comparison) else x


def no_floats(x: Any) -> Any:
    refuse_floats(x)
    return x


def member(x: Any, container: Any) -> bool:
    if type(x) is not int:
        refuse_floats(x)
    if isinstance(container, list | tuple | np.ndarray):  # a set is checked when it is made
        refuse_floats(container)
    return x in container


def tested(x: Any) -> Any:
    """A value whose truth Python is about to take."""
    if type(x) not in ORDINARY:
        if isinstance(x, Iterator):
            misuse("A generator is always true, whatever it yields. State it with `yield from`, or use all(...).")
        if is_rounded(x):
            refuse_floats(x)
    return x


def operand(x: Any) -> Any:
    """An operand of `and` or `or`, or an item of `all` or `any`."""
    if isinstance(x, list | tuple) and x and is_truth(x[-1]):
        if len(x) == 2 and isinstance(x[0], str):
            misuse("A named statement is always true as a condition. State it with `yield` or `yield from`.")
        if all(map(is_truth, x)):
            misuse("A list of comparisons is always true as a condition. Put it in all(...).")
    return tested(x)


def discarded(statement: Any) -> None:
    """A comparison alone on a line of a claim would go unchecked, while the rest of the claim was proved."""
    if state.recorder is not None and sys._getframe(1).f_code is state.recorder.code:
        misuse("This statement is computed and then dropped. Put return, yield or assert before it.")


def caught() -> None:
    """Traced values raise where numbers would not, so a trace that may have swallowed an exception is worthless."""
    if state.tracing:
        interrupt(Untraceable("an except, finally or with block has no traceable form"))
    if state.recorder is not None and isinstance(sys.exception(), ZeroDivisionError):
        interrupt(Undefined("division by zero"))


def subscript(index: Any) -> Any:
    """In a detailed run or a trace, a mask holds comparisons, which numpy takes for no index."""
    if type(index) is tuple:
        return tuple(map(subscript, index)) if state.detailed or state.tracing else index
    if not is_mask(index) or index.dtype == bool:
        return index
    for entry in filter(is_symbolic, index.flat):
        entry.abandon("it is in a mask; for x[mask].sum(), write sum(where(mask, x, 0))")
    return index.astype(bool)


class _CheckedArray:
    def __init__(self, array: np.ndarray) -> None:
        self.array = array

    def __getitem__(self, index: Any) -> Any:
        return self.array[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        check_fit(value, self.array)
        self.array[index] = value


def written(target: Any) -> Any:
    """The `a` of `a[i] = x`. An array of fixed-width integers would truncate x, or wrap it."""
    return _CheckedArray(target) if type(target) is not list and is_fixed_width(target) else target
