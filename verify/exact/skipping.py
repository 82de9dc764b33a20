"""`implies` and `where` on a single condition, which guard what they skip as `if` does.

What is skipped is still computed if it can be, since the result takes its shape and its links from it.
"""

from collections.abc import Callable
from typing import Any

from verify.errors import ClaimError
from verify.exact.flow import only_if
from verify.exact.memory import give_up
from verify.language.statements import Comparison, implies, is_truth
from verify.numbers.functions import where
from verify.numbers.state import Tie, Untraceable, state
from verify.numbers.values import Real, is_symbolic

Thunk = Callable[[], Any]
NO_VALUE = object()
GUARDING = {"implies": 2, "where": 3}  # with their numbers of arguments


def guarded(function: Callable[..., Any], condition: Any, *thunks: Thunk) -> Any:
    """A call to something that is named `implies` or `where`."""
    undecided = isinstance(condition, Comparison) and condition.holds is None
    if function not in (implies, where) or not is_truth(condition) or undecided or state.recorder is None:
        return function(condition, *[thunk() for thunk in thunks])
    if is_symbolic(condition):
        sides = [_traced(side, thunk) for side, thunk in zip((condition, ~condition), thunks)]
    else:
        holds = bool(condition.holds if isinstance(condition, Comparison) else condition)
        sides = [thunk() if taken else _skipped(thunk) for taken, thunk in zip((holds, not holds), thunks)]
    unused = True if function is implies else 0
    return function(condition, *[unused if side is NO_VALUE else side for side in sides])


def _traced(condition: Any, thunk: Thunk) -> Any:
    marks = state.marks
    value = only_if(condition, thunk)
    _require_one_shape(value, state.marks != marks)
    return value


def _require_one_shape(value: Any, may_have_none: bool) -> None:
    if may_have_none and not isinstance(value, Real | int):
        give_up("it guards an array or a chain that may be undefined; use an `if` statement")


def _skipped(thunk: Thunk) -> Any:
    """Its value, or NO_VALUE. The run keeps no hypothesis or step from it."""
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
    if state.tracing:
        for entry in recorder.entries[entries:]:
            if entry.kind == "defined":
                entry.value.unrequire()
        _require_one_shape(value, len(recorder.entries) > entries and value is not NO_VALUE)
    elif recorder.variant.unguarded and (value is NO_VALUE or isinstance(value, Real | int)):
        # This run is compared with a trace, in which a skipped value may be another.
        del recorder.compared[compared:]
        value = NO_VALUE
    del recorder.entries[entries:], recorder.hints.steps[steps:]
    recorder.supposed = supposed
    return value
