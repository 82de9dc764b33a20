"""The library functions that a symbolic run knows, by identity. Each form takes the run, and then the arguments."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce
from itertools import pairwise
from typing import Any

import numpy as np

from verify.language.statements import chain, implies
from verify.numbers import functions, words
from verify.numbers.recipes import RELATIONS
from verify.numbers.values import Q
from verify.terms.term import as_term, make
from verify.trace.every_size import arrays, values
from verify.trace.every_size.arithmetic import (
    applied,
    as_array,
    binary,
    compared,
    entrywise,
    require_same_shape,
    shape,
    unary,
)
from verify.trace.every_size.recording import Recording
from verify.trace.every_size.values import Cube, Once, Refused, Row, Statements, Stream, integer, term

Form = Callable[..., Any]
ABSENT = object()  # an argument that is left out, where None would raise


def _row(items: Any) -> Row:
    row = values.as_row(items.items if isinstance(items, Once) else items)
    if row.kind == "orbit":
        raise Refused("an orbit has no end")
    return row


def as_length(run: Recording, length: Any) -> Any:
    run.require_length(integer(length))
    return integer(length)


# Python's own


def range_of(run: Recording, first: Any, stop: Any = ABSENT, step: Any = 1, /) -> Any:
    start, stop = (0, integer(first)) if stop is ABSENT else (integer(first), integer(stop))
    if type(start) is type(stop) is type(step) is int and step:
        known = range(start, stop, step)
        return Row(len(known), lambda index: start + step * index, "range")
    if step not in (1, -1):
        raise Refused("a range of symbolic length has a step")
    if type(start) is int and start == 0 and step == 1:
        return Row(as_length(run, stop), lambda index: index, "range")
    if step == 1:
        return Row(as_length(run, stop - start), lambda index: index + start, "range")
    return Row(as_length(run, start - stop), lambda index: start - index, "range")


def _zip(run: Recording, first: Any, /, *others: Any, strict: Any = False) -> Once:
    """It stops at the shortest. Lengths that do not plainly differ must be shown to agree."""
    rows = [_row(items) for items in (first, *others)]
    length = rows[0].length
    for row in rows[1:]:
        excess = run.constant(as_term(length) - row.length)
        if excess is None or strict is not False:
            run.require_equal_lengths(length, row.length)
        elif excess > 0:
            length = row.length
    return Once(Row(length, lambda index: tuple(row.at(index) for row in rows), "list"))


def _enumerate(run: Recording, items: Any, start: Any = 0) -> Once:
    row, offset = _row(items), integer(start)
    return Once(Row(row.length, lambda index: (index if offset == 0 else index + offset, row.at(index)), "list"))


def _reversed(run: Recording, items: Any, /) -> Once:
    row = _row(values.as_row(items))
    return Once(Row(row.length, lambda index: row.at(row.length - 1 - index), "list"))


def _pairwise(run: Recording, items: Any, /) -> Once:
    row = _row(items)
    return Once(Row(as_length(run, row.length - 1), lambda index: (row.at(index), row.at(index + 1)), "list"))


def _collected(kind: Any, run: Recording, items: Any = (), /) -> Any:
    items = items.items if isinstance(items, Once) else items
    if isinstance(items, Stream):
        return items
    known = values.listed(items)
    return replace(_row(items), kind=kind.__name__) if known is None else kind(known)


def total_of(binder: str, run: Recording, items: Any, /, start: Any = ABSENT) -> Any:
    total = arrays.fold(run, binder, items)
    if start is ABSENT:
        return total
    return binary(run, "+" if binder == "sum" else "*", unary(run, values.quantity, start), total)


def extreme_of(operation: str, run: Recording, first: Any, /, *others: Any) -> Any:
    return arrays.extreme(run, operation, [first, *others] if others else first)


def _whole(run: Recording, x: Any, /) -> Any:
    return integer(values.number(x))


def absolute(x: Any) -> Any:
    return abs(values.quantity(x))


def _rational(run: Recording, numerator: Any = 0, denominator: Any = 1, /) -> Any:
    if type(numerator) is str and denominator == 1:
        return Fraction(numerator)
    return binary(run, "/", values.number(numerator), values.number(denominator))


def _factorial(run: Recording, n: Any, /) -> Any:
    return arrays.fold(run, "product", Row(as_length(run, n), lambda index: index + 1))


# The language's


def form_of(name: str, *constants: Any) -> Form:
    return lambda run, x, /: entrywise(run, lambda entry: applied(run, name, values.quantity(entry), *constants), x)


def _log(run: Recording, x: Any, base: Any = None) -> Any:
    natural = form_of("log")
    return natural(run, x) if base is None else binary(run, "/", natural(run, x), natural(run, base))


def _ceil(run: Recording, x: Any, /) -> Any:
    return entrywise(run, lambda entry: -applied(run, "floordiv", -values.quantity(entry), 1), x)


def _entrywise_extreme(operation: str, run: Recording, first: Any, /, *others: Any) -> Any:
    if others:
        return reduce(partial(entrywise, run, partial(arrays.pairwise_extreme, operation)), others, first)
    return arrays.extreme(run, operation, first if isinstance(first, Once) else arrays.flattened(run, first))


def _where(run: Recording, condition: Any, if_true: Any, if_false: Any) -> Any:
    if not values.is_sequence(condition):  # a run may skip one side, which then has no say in the shape
        require_same_shape(run, *(shape(run, as_array(run, side)) for side in (if_true, if_false)))
    return entrywise(run, _one_of, condition, if_true, if_false)


def _one_of(test: Any, a: Any, b: Any) -> Any:
    if not (values.is_scalar(a) and values.is_scalar(b)) or values.is_condition(a) != values.is_condition(b):
        raise Refused("where chooses between two numbers, or between two truth values")
    return values.chosen(values.condition(test), a, b)


def _implies(run: Recording, hypothesis: Any, conclusion: Any) -> Any:
    """Several conclusions can only be stated, since a run that skips them has a single True in their place."""
    excused = values.negation(values.truth(hypothesis))
    if isinstance(conclusion, Statements) and conclusion.is_condition:
        return Statements([_implies(run, hypothesis, part) for part in conclusion.conditions])
    conclusion = values.unambiguous(conclusion)
    implied = entrywise(run, lambda entry: values.disjunction(excused, values.truth(entry)), conclusion)
    return Statements([implied]) if values.is_array(implied) else implied


def _chain(run: Recording, *items: Any) -> Statements:
    relations = ["==" if relation == "=" else relation for relation in items[1::2]]
    known = all(type(relation) is str and relation in RELATIONS for relation in relations)
    if len(items) % 2 == 0 or not (relations and known):
        raise Refused("chain takes terms with relations between them")
    return Statements([compared(run, relation, a, b) for relation, (a, b) in zip(relations, pairwise(items[::2]))])


def _normalize(run: Recording, weights: Any) -> Any:
    weights = as_array(run, weights.items if isinstance(weights, Once) else weights)
    return binary(run, "/", weights, arrays.along(run, partial(arrays.fold, run, "sum"), weights, -1, keepdims=True))


def _words(run: Recording, letters: Any, length: Any) -> Row:
    m, k = term(integer(letters)), term(as_length(run, length))
    run.require(m >= 1, "there is a letter")
    return Row(make("words", m, k), lambda z: Row(length, lambda j: make("letter", m, k, term(z), term(j))))


def slices_of(f: Cube, axis: Any) -> Row:
    m, others = term(f.side), term(f.axes) - 1

    def entry(letter: Any, word: Any) -> Any:
        return f.flat.at(make("inserted", m, others, term(word), term(axis), term(letter)))

    return Row(f.side, lambda letter: Row(make("words", m, others), partial(entry, letter)))


def _slices(run: Recording, array: Any, axis: Any) -> Row:
    if isinstance(array, Cube):
        run.require_index(integer(axis), array.axes)
        return slices_of(array, axis)
    if len(shape(run, array)) != 2 or axis not in (0, 1):
        raise Refused("slices takes a matrix and a constant axis, or a Monotone((m,) * n)")
    matrix = arrays.transposed(run, array) if axis else array
    run.require(as_term(matrix.length) >= 1, "there is a slice")
    return matrix


_ELEMENTARY = {name: form_of(name) for name in ("exp", "sin", "cos", "tanh")}
_ELEMENTARY |= {"sqrt": form_of("pow", Fraction(1, 2)), "floor": form_of("floordiv", 1), "ceil": _ceil}

FORMS: dict[Any, Form] = {
    **{getattr(home, name): form for name, form in _ELEMENTARY.items() for home in (functions, math, np)},
    **dict.fromkeys((functions.log, math.log), _log),
    **dict.fromkeys((functions.log2, math.log2, np.log2), lambda run, x, /: _log(run, x, 2)),
    **dict.fromkeys((functions.atan, math.atan, np.arctan), form_of("atan")),
    **dict.fromkeys((functions.where, np.where), _where),
    **dict.fromkeys((Q, Fraction), _rational),
    functions.maximum: partial(_entrywise_extreme, "max"),
    functions.minimum: partial(_entrywise_extreme, "min"),
    np.maximum: lambda run, a, b, /: _entrywise_extreme("max", run, a, b),
    np.minimum: lambda run, a, b, /: _entrywise_extreme("min", run, a, b),
    range: range_of,
    zip: _zip,
    enumerate: _enumerate,
    reversed: _reversed,
    pairwise: _pairwise,
    len: arrays.length_of,
    list: partial(_collected, list),
    tuple: partial(_collected, tuple),
    sum: partial(total_of, "sum"),
    math.prod: partial(total_of, "product"),
    math.factorial: _factorial,
    max: partial(extreme_of, "max"),
    min: partial(extreme_of, "min"),
    all: arrays.holds_for_all,
    any: arrays.holds_for_some,
    abs: lambda run, x, /: unary(run, absolute, x),
    pow: lambda run, base, exp: binary(run, "**", base, exp),
    int: _whole,
    bool: lambda run, x, /: values.condition(x),
    implies: _implies,
    chain: _chain,
    functions.xlogy: lambda run, x, y: entrywise(run, partial(applied, run, "xlogy"), x, y),
    functions.normalize: _normalize,
    words.words: _words,
    words.slices: _slices,
}
