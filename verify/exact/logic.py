"""Python's `and`, `or`, `if`, `all` and `any`, in forms that a trace can follow past their short circuits."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from verify.exact.guards import tested
from verify.exact.operators import both
from verify.language.statements import Comparison, Telling, compare, fails_by_equality, is_statement, is_truth, truth
from verify.numbers.state import Tie, Untraceable, misuse, state
from verify.numbers.values import is_symbolic

Thunk = Callable[[], Any]


def _speculate(thunk: Thunk, condition: Any, source: Any = None) -> Any:
    """Evaluate, while tracing, what a run might have skipped. It must leave no mark."""
    steps = len(state.recorder.entries)
    try:
        if not any(isinstance(cell.cell_contents, Iterator) for cell in (source or thunk).__closure__ or ()):
            value = thunk()
            if len(state.recorder.entries) == steps and state.signal is None:
                return value
    except Exception as error:
        if isinstance(error, Untraceable):
            raise
    state.signal = None
    if len(state.recorder.entries) > steps:
        condition.abandon("it guards what may be undefined; assume the guard, or evaluate all with chain, where or &")
    return bool(condition)  # abandons the trace


def join(conjunction: bool, *thunks: Thunk) -> Any:
    """`and` or `or` in a trace or a detailed run, over operands that call nothing unknown."""
    result = thunks[0]()
    for thunk in thunks[1:]:
        if is_symbolic(result) and result.boolean:
            value = _speculate(thunk, result)
            if not is_truth(value):
                bool(result)
            result = result & value if conjunction else result | value
        elif fails_by_equality(result):
            value = thunk()
            if is_truth(value):
                result = result & value if conjunction else result | value
            else:
                result = (result.rigid() and value) if conjunction else value
        elif bool(result) != conjunction:
            break
        else:
            result = thunk()
    return result


def choose(condition: Any, if_true: Thunk, if_false: Thunk) -> Any:
    """`a if condition else b` while tracing."""
    if is_symbolic(condition):
        return condition.select(_speculate(if_true, condition), _speculate(if_false, condition))
    return if_true() if condition else if_false()


def chained(relations: tuple[str, ...], harmless: bool, concluding: bool, left: Any, *thunks: Thunk) -> Any:
    """`a < b < c`, which evaluates c only if a < b."""
    result: Any = True
    for relation, thunk in zip(relations, thunks):
        if harmless and is_symbolic(result):
            right = _speculate(thunk, result)
        elif isinstance(result, np.ndarray) or fails_by_equality(result) or result:
            right = thunk()
        else:
            break
        result = both(result, compare(relation, left, right, concluding))
        left = right
    return result


class Harmless:
    """A generator expression that calls nothing unknown, so a trace may run it past a short circuit."""

    def __init__(self, source: Thunk) -> None:
        self.source = source

    def __iter__(self) -> Iterator[Any]:
        return self.source()


def harmless(source: Thunk) -> Any:
    return Harmless(source) if state.tracing else source()


def fold(conjunction: bool, items: Iterable[Any]) -> Any:
    """`all` or `any`."""
    if isinstance(items, dict) and is_statement(items):
        misuse("all and any look at the keys of a dict. Give them its .values().")
    result: Any = conjunction
    rest = iter(items)
    for item in rest:
        if item is conjunction:
            continue
        value = truth(tested(item))
        result = result & value if conjunction else result | value
        if is_symbolic(result):
            if isinstance(items, Harmless):
                others = _speculate(partial(list, rest), result, items.source)
            elif isinstance(items, list | tuple | np.ndarray):
                others = list(rest)
            else:
                result.abandon("all or any stops early; give it a list, [... for ...], to trace it")
            for other in map(truth, map(tested, others)):
                result = result & other if conjunction else result | other
            break
        if isinstance(value, Comparison) and value.holds is None and state.recorder is not None:
            # The tie is recorded but not raised, so that the recorder sees whether it ends in a strict conclusion.
            state.signal = state.signal or Tie()
            return value
        if not fails_by_equality(value) and bool(value) != conjunction:
            return result.told(Telling.TRUTH) if isinstance(result, Comparison) else result
    return result
