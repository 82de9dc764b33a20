"""All that rewritten code calls: the operators, Python's logic made traceable, and guarded builtins."""

import builtins
import math
import operator
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np

from verify.language import guards as guards
from verify.language import operators as operators
from verify.language.guards import no_floats, operand, plain
from verify.language.libraries import ADVICE, FORMS, advised
from verify.language.operators import is_fixed_width, is_mask, narrow, power, widen
from verify.language.statements import Comparison, Telling, compare, fails_by_equality, is_truth, refuse_floats, truth
from verify.language.statements import invert as invert
from verify.language.statements import negate as negate
from verify.numbers.functions import in_order, maximum, minimum
from verify.numbers.state import Tie, Untraceable, misuse, state
from verify.numbers.values import Ball, Q, Real, approximate, is_symbolic, rational

Thunk = Callable[[], Any]
native = operator
integer, kind, total = int, type, sum


def asserting(condition: Any, message: Thunk | None = None) -> None:
    """A statement in the claim's own body, and an ordinary assertion anywhere else."""
    frame = sys._getframe(1)
    if state.recorder is not None and frame.f_code is state.recorder.code:
        state.recorder.assertion(condition, frame)
    elif not condition:
        raise AssertionError(message()) if message else AssertionError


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
        result = result & compare(relation, left, right, concluding)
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


def _fold(conjunction: bool, items: Iterable[Any]) -> Any:
    result: Any = conjunction
    rest = iter(items)
    for item in rest:
        if item is conjunction:
            continue
        value = truth(operand(item))
        result = result & value if conjunction else result | value
        if is_symbolic(result):
            if isinstance(items, Harmless):
                others = _speculate(partial(list, rest), result, items.source)
            elif isinstance(items, list | tuple | np.ndarray):
                others = list(rest)
            else:
                result.abandon("all or any stops early; give it a list, [... for ...], to trace it")
            for other in map(truth, map(operand, others)):
                result = result & other if conjunction else result | other
            break
        if isinstance(value, Comparison) and value.holds is None and state.recorder is not None:
            # The tie is recorded but not raised, so that the recorder sees whether it ends in a strict conclusion.
            state.signal = state.signal or Tie()
            return value
        if not fails_by_equality(value) and bool(value) != conjunction:
            return result.told(Telling.TRUTH) if isinstance(result, Comparison) else result
    return result


def _numpy_fold(conjunction: bool, function: Any, items: Any, *rest: Any, **options: Any) -> Any:
    if isinstance(items, Iterable) and not isinstance(items, np.ndarray | list | tuple):
        items = list(items)  # numpy would call it True
    if rest or options:
        return function(items, *rest, **options)
    return _fold(conjunction, np.asarray(items, dtype=object).ravel())


def _extreme(function: Any, traceable: Any, *arguments: Any, **options: Any) -> Any:
    if len(arguments) == 1 and isinstance(arguments[0], Iterable):
        arguments = (list(arguments[0]),)
        items = arguments[0]
    else:
        items = list(arguments)
    if not set(map(type, items)) <= {int, Q}:
        refuse_floats(items)
        inexact = any(is_symbolic(x) or isinstance(x, Ball) for x in items)
        if inexact and not options and all(isinstance(x, Real | int | float) for x in items):
            return traceable(items)
    return function(*arguments, **_checked_key(options))


def _numpy_extreme(function: Any, traceable: Any, array: Any, axis: Any = None, **options: Any) -> Any:
    refuse_floats(array)
    entries = np.asarray(array)
    if options or entries.dtype != object or not (axis is None or isinstance(axis, int)):
        return function(array, axis, **options)
    if axis is None or entries.ndim == 1:
        return traceable(entries)
    return reduce(traceable, np.moveaxis(entries, axis, 0))


def _checked_key(options: dict[str, Any]) -> dict[str, Any]:
    key = options.get("key")
    return options if key is None else {**options, "key": lambda x: no_floats(key(x))}


def _sorted(items: Any, **options: Any) -> Any:
    items = no_floats(list(items))
    if state.tracing and options.keys() <= {"reverse"} and all(_is_number(x) for x in items):
        return in_order(items)[:: -1 if options.get("reverse") else 1]
    return sorted(items, **_checked_key(options))


def _is_number(x: Any) -> bool:
    return (type(x) is int or isinstance(x, Real)) and not is_truth(x)


def _sum(items: Any, start: Any = 0) -> Any:
    if type(start) is int and not isinstance(items, range):
        items = list(items)
        kinds = set(map(type, items))
        if kinds == {Q} and len(items) <= 100:  # short enough to be measured once, at the end
            return rational(sum([item.value for item in items[1:]], items[0].value)) + start
        if kinds <= {int, bool, Q}:
            return sum(items, start)
    for item in items:
        start = operators.add(start, item)
    return start


def _product(items: Any, start: Any = 1) -> Any:
    for item in items:
        start = operators.mul(start, item)
    return start


def _int(x: Any = 0, *rest: Any, **options: Any) -> Any:
    if is_symbolic(x) and x.boolean:
        return x.number()
    return math.trunc(x) if isinstance(x, Real) else int(no_floats(x), *rest, **options)


def _float(x: Any = 0) -> float:
    return approximate(plain(x)) if isinstance(x, Real) else float(x)


def _without_wrapping(function: Any, *arguments: Any, **options: Any) -> Any:
    """A numpy function on Python's integers, which never wrap."""
    arrays = [list(a) if isinstance(a, Iterator) else a for a in arguments]
    if not arrays or "dtype" in options:
        return function(*arrays, **options)
    first = np.asarray(arrays[0])
    if first.size == 0:
        return function(first.astype(np.int64).astype(object), *arrays[1:], **options)
    if first.dtype.kind not in "biuO":
        return function(*arrays, **options)
    if function in (np.dot, np.outer, np.inner) and len(arrays) > 1:
        second = np.asarray(arrays[1])
        if is_mask(first) and is_mask(second):
            return operators.matmul(first, second) if function is np.dot else function(*arrays, **options)
        arrays[1] = widen(second)
    result = function(widen(first), *arrays[1:], **options)
    return narrow(result, first) if is_fixed_width(first) else result


def _modular_power(*arguments: Any) -> Any:
    return pow(*(x if type(x) is int else operator.index(x) for x in arguments))


def _rounding(function: Any, x: Any) -> Any:
    return function(no_floats(x))


def _round(number: Any, ndigits: Any = None) -> Any:
    """Outside a claim, a float may be rounded to another float, as for a label."""
    return round(no_floats(number) if ndigits is None or state.recorder is not None else number, ndigits)


def _isinstance(x: Any, kinds: Any) -> bool:
    """Arithmetic on a Fraction gives a Q, which stands in for it."""
    if isinstance(x, Ball) and not any(issubclass(kind, kinds) for kind in (int, Q, Fraction)):
        return builtins.isinstance(x, kinds)
    return builtins.isinstance(plain(x), kinds) or (type(x) is Q and issubclass(Fraction, kinds))


def _collection(kind: Any, *arguments: Any, **options: Any) -> Any:
    made = kind(*arguments, **options)
    refuse_floats(list(made) if kind is Counter else made)
    return made


def _comparing(function: Any, *arguments: Any, **options: Any) -> Any:
    return function(*no_floats(arguments), **options)


def _no_tolerance(*arguments: Any, **options: Any) -> Any:
    misuse("A claim has no tolerance: compare with == or <=, which are exact.")


_WRAPPING = (np.sum, np.prod, np.cumsum, np.cumprod, np.dot, np.trace, np.outer, np.inner)
_COMPARING = (np.array_equal, np.argmax, np.argmin, np.argsort, np.count_nonzero, np.unique)
_REPLACEMENTS: dict[Any, Any] = {
    all: partial(_fold, True),
    any: partial(_fold, False),
    min: partial(_extreme, min, minimum),
    max: partial(_extreme, max, maximum),
    sum: _sum,
    sorted: _sorted,
    int: _int,
    float: _float,
    bool: lambda x=False: truth(guards.tested(x)),
    pow: lambda base, exp, mod=None: power(base, exp) if mod is None else _modular_power(base, exp, mod),
    divmod: lambda a, b: (operators.floordiv(a, b), operators.mod(a, b)),
    round: _round,
    isinstance: _isinstance,
    type: lambda x, *rest: type(plain(x), *rest),
    **{function: partial(_rounding, function) for function in (math.floor, math.ceil, math.trunc)},
    **{kind: partial(_collection, kind) for kind in (set, frozenset, Counter)},
    math.prod: _product,
    np.all: partial(_numpy_fold, True, np.all),
    np.any: partial(_numpy_fold, False, np.any),
    np.min: partial(_numpy_extreme, np.min, minimum),
    np.max: partial(_numpy_extreme, np.max, maximum),
    np.matmul: lambda a, b: operators.matmul(np.asarray(a), np.asarray(b)),
    np.minimum: minimum,
    np.maximum: maximum,
    **dict.fromkeys((math.isclose, np.isclose, np.allclose), _no_tolerance),
    **{function: partial(_without_wrapping, function) for function in _WRAPPING},
    **{function: partial(_comparing, function) for function in _COMPARING},
    Fraction: lambda *parts, **named: Fraction(*map(plain, no_floats(parts)), **named),
    **FORMS,
}
_BY_IDENTITY = {id(function): replacement for function, replacement in _REPLACEMENTS.items()}
# The rewriter sends a call through `watch` if its function goes by one of these names.
WATCHED = frozenset(function.__name__ for function in _REPLACEMENTS) | {name for _, name in ADVICE}


def watch(function: Any) -> Any:
    """The exact, traceable form of a builtin, a numpy function or an array's method."""
    replacement = _BY_IDENTITY.get(id(function))
    if replacement is not None:
        return replacement
    owner = getattr(function, "__self__", None)
    if type(owner) is np.ndarray and function.__name__ != "sort":  # unlike np.sort, the method works in place
        replacement = _BY_IDENTITY.get(id(getattr(np, function.__name__, None)))
        if replacement is not None:
            return partial(replacement, owner)
    return advised(function)
