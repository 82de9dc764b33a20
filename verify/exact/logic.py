"""Python's `and`, `or`, `if`, `all` and `any`, in forms that a trace can follow past their short circuits."""

import operator
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any

import numpy as np

from verify.exact.flow import Thunk, either, is_open, only_if, unchanged, under
from verify.exact.guards import tested
from verify.exact.operators import both
from verify.language.ambiguity import refuse_crossed
from verify.language.comparisons import Comparison, Telling, as_alternative, fails_by_equality
from verify.language.statements import compare, is_statement, is_truth, negate, truth
from verify.numbers.state import Tie, misuse, state
from verify.numbers.values import is_symbolic


def join(conjunction: bool, *thunks: Thunk) -> Any:
    """`and` or `or` in a trace or a detailed run, which may go on past an operand that fails only by equality."""
    result = thunks[0]()
    for thunk in thunks[1:]:
        if is_open(result):
            goes_on = truth(result) if conjunction else negate(result)
            value = only_if(goes_on, thunk)
            if is_truth(result) and is_truth(value):
                result = result & value if conjunction else result | value
            else:
                result = either(goes_on, value, result)
        elif fails_by_equality(result):
            value = thunk()
            if is_truth(value):
                result = result & value if conjunction else result | value
            else:
                result = (result.rigid() and value) if conjunction else value
        elif bool(result) != conjunction:
            return result if conjunction else as_alternative(result)
        else:
            result = thunk()
    return result


def choose(condition: Any, if_true: Thunk, if_false: Thunk) -> Any:
    """`a if condition else b` while tracing."""
    if is_open(condition):
        holds = truth(condition)
        return either(holds, only_if(holds, if_true), only_if(~holds, if_false))
    return if_true() if condition else if_false()


def chained(relations: tuple[str, ...], concluding: bool, left: Any, *thunks: Thunk) -> Any:
    """`a < b < c`, which evaluates c only if a < b."""
    result: Any = True
    for relation, thunk in zip(relations, thunks):
        if is_symbolic(result):
            right = only_if(result, thunk)
        elif isinstance(result, np.ndarray) or fails_by_equality(result) or result:
            right = thunk()
        else:
            break
        result = both(result, compare(relation, left, right, concluding))
        left = right
    return result


class Inline:
    """A generator expression written in a call. Nothing else holds it, so a trace may run it past a short circuit."""

    def __init__(self, source: Thunk) -> None:
        self.source = source

    def __iter__(self) -> Iterator[Any]:
        return self.source()


def inline(source: Thunk) -> Any:
    return Inline(source) if state.tracing else source()


def _fold_rest(conjunction: bool, result: Any, items: Iterable[Any], rest: Iterator[Any]) -> Any:
    """The items after one that depends on a variable. A run computes each only if it has not stopped."""
    connect = operator.and_ if conjunction else operator.or_
    if isinstance(items, list | tuple | np.ndarray):
        return reduce(connect, map(truth, map(tested, rest)), result)
    if not isinstance(items, Inline):
        return result.abandon("all or any stops early; give it a list, [... for ...], to trace it")
    with unchanged(items.source):
        while is_symbolic(result):
            with under(result if conjunction else ~result):
                if (item := next(rest, rest)) is rest:
                    break
            result = connect(result, truth(tested(item)))
    return result


def fold(conjunction: bool, items: Iterable[Any]) -> Any:
    """`all` or `any`."""
    if isinstance(items, dict) and is_statement(items):
        misuse("all and any look at the keys of a dict. Give them its .values().")
    result: Any = conjunction
    if type(items) is np.ndarray and items.ndim > 1:
        if conjunction:
            refuse_crossed(items)
        items = items.ravel()
    rest, branches, join = iter(items), state.branches, operator.and_ if conjunction else operator.or_
    for item in rest:
        if item is conjunction or (type(item) is int and (item != 0) is conjunction):  # as in all(n % d for ...)
            branches.settled = True
            continue
        value = truth(tested(item))
        result = value if result is conjunction else join(result, value)
        if is_open(result):
            return _fold_rest(conjunction, result, items, rest)
        if isinstance(value, Comparison) and value.holds is None and state.recorder is not None:
            # The tie is recorded but not raised, so that the recorder sees whether it ends in a strict conclusion.
            state.signal = state.signal or Tie(relation=value.relation)
            return value
        if not fails_by_equality(value) and bool(value) != conjunction:
            result = result if conjunction else as_alternative(result)
            return result.told(Telling.TRUTH) if isinstance(result, Comparison) else result
    return result
