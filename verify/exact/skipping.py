"""`implies` and `where` on a single condition, which guard what they skip as `if` does.

A side that is skipped is still computed if it calls none of the user's functions and is defined, since the result
takes its shape and its links from it.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from verify.errors import ClaimError
from verify.exact.flow import Thunk, only_if, unchanged
from verify.exact.memory import give_up
from verify.language.comparisons import Comparison
from verify.language.statements import implies, is_truth
from verify.numbers.functions import as_array, where
from verify.numbers.state import Tie, Untraceable, state
from verify.numbers.values import is_symbolic

NO_VALUE = object()
SKIPPING = (implies, where, np.where)  # a reader of the source must allow that a run leaves out some arguments
GUARDING = {"implies": 2, "where": 3}  # with their numbers of arguments


class Side(NamedTuple):
    value: Any
    may_have_none: bool = False  # in a trace: some of the runs that skip it cannot compute it


def guarded(function: Callable[..., Any], harmless: tuple[bool, ...], condition: Any, *thunks: Thunk) -> Any:
    """A call to something that is named `implies` or `where`."""
    undecided = isinstance(condition, Comparison) and condition.holds is None
    if function not in (implies, where) or not is_truth(condition) or undecided or state.recorder is None:
        return function(condition, *[thunk() for thunk in thunks])
    if is_symbolic(condition):
        sides = [_traced(*side) for side in zip((condition, ~condition), thunks, harmless)]
    else:
        holds = bool(condition.holds if isinstance(condition, Comparison) else condition)
        sides = [_known(*side) for side in zip((holds, not holds), thunks, harmless)]
        if not holds and state.recorder.variant.unguarded:
            condition = False  # this run is compared with a trace, in which the skipped sides may have other values
    unused = True if function is implies else 0
    values = [unused if side.value is NO_VALUE else side.value for side in sides]
    result = function(condition, *values)
    if function is implies and sides[0].value is NO_VALUE and not state.tracing:
        state.skipped_conclusion = True
    for side, other in zip(sides, values[::-1]):
        if side.may_have_none and function is implies:
            state.branches.reshapes |= not is_truth(result)
        elif side.may_have_none and _shape(result) != _shape(other):
            give_up("the shape of a `where` comes from a side that may be undefined; use an `if` statement")
    return result


def _shape(x: Any) -> tuple[int, ...]:
    return as_array(x).shape if isinstance(x, np.ndarray | list | tuple) else ()


def _traced(condition: Any, thunk: Thunk, harmless: bool) -> Side:
    marks = state.marks
    return Side(only_if(condition, thunk), state.marks != marks or not harmless)


def _known(taken: bool, thunk: Thunk, harmless: bool) -> Side:
    if taken:
        return Side(thunk())
    if not harmless:
        return Side(NO_VALUE)
    if not state.tracing:
        return _skipped(thunk)
    branches = state.branches
    before, branches.skipping = branches.skipping, True
    with unchanged(thunk):
        side = _skipped(thunk)
    branches.skipping = before
    return side


def _skipped(thunk: Thunk) -> Side:
    """The run keeps no hypothesis or step from it."""
    recorder = state.recorder
    if state.signal is not None:
        raise state.signal
    entries, steps, supposed = len(recorder.entries), len(recorder.hints.steps), recorder.supposed
    compared = len(recorder.compared)
    try:
        value = thunk()
    except (ClaimError, Tie, Untraceable):
        raise
    except Exception:
        if isinstance(state.signal, ClaimError | Tie | Untraceable):
            raise
        state.signal, value = None, NO_VALUE
    conditions = recorder.entries[entries:] if state.tracing else []
    for entry in conditions:
        if entry.kind == "defined":
            entry.value.unrequire()
    del recorder.entries[entries:], recorder.hints.steps[steps:], recorder.compared[compared:]
    recorder.supposed = supposed
    return Side(value, bool(conditions) and value is not NO_VALUE)
