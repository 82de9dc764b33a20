"""Indices, slices, and the functions that fold a sequence into one value."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from verify.terms.binders import Scope, bind, throughout
from verify.terms.term import ENDLESS, as_term, make
from verify.trace.every_size import values
from verify.trace.every_size.arithmetic import as_array, binary, entrywise, is_mask, shape
from verify.trace.every_size.recording import Recording
from verify.trace.every_size.values import Cube, Refused, Row, Stream, described, integer, is_array, is_sequence, term

NEUTRAL = {"sum": 0, "product": 1}


def subscript(run: Recording, x: Any, index: Any) -> Any:
    if isinstance(x, list | tuple) and type(index) is int and -len(x) <= index < len(x):
        return x[index]
    if isinstance(x, list | tuple) and isinstance(index, slice) and _is_plain(index):
        return x[index]
    if not is_array(x) and (index is None or is_sequence(index)):
        raise Refused(f"{described(x)} takes one index or one slice")
    if isinstance(index, Row) and index.kind == "tuple":
        raise Refused("an array is indexed by a tuple of symbolic length; use slices, or ravel and words")
    if type(index) is not tuple and is_sequence(index):
        places = as_array(run, index)
        return entrywise(run, lambda place: x.at(_position(run, place, x.length)), places)
    indices = index if type(index) is tuple else (index,)
    if sum(part is not None for part in indices) > max(len(shape(run, x)), 1):
        raise Refused("there are too many indices")
    lengths, resolved = iter(shape(run, x) or [values.as_row(x).length]), []
    for part in indices:
        resolved.append(part if part is None else _resolved(run, part, next(lengths)))
    return values.marked(_selected(values.as_row(x), resolved), values.is_ambiguous(x))


def _is_plain(part: slice) -> bool:
    return all(end is None or type(end) is int for end in (part.start, part.stop, part.step)) and part.step != 0


def _position(run: Recording, index: Any, length: Any, ends: int = 0) -> Any:
    """Only a negative constant counts from the end. Any other index must be shown not to wrap around."""
    index = integer(index)
    if type(index) is int and index < 0 and length is not ENDLESS:
        index = length + index
    run.require_index(index, length if length is ENDLESS or not ends else length + ends)
    return index


def _resolved(run: Recording, part: Any, length: Any) -> Any:
    """An index, or the row of those in a slice. Python would clip a slice, so its ends must be shown to be in range."""
    if not isinstance(part, slice):
        return _position(run, part, length)
    if part.stop is None and length is ENDLESS:
        raise Refused("a slice of an orbit needs an end")
    if part.start is None and part.stop is None and part.step == -1:
        return Row(length, lambda index: length - 1 - index)
    if part.step not in (None, 1):
        raise Refused("a slice has a step")
    start = 0 if part.start is None else _position(run, part.start, length, ends=1)
    stop = length if part.stop is None else _position(run, part.stop, length, ends=1)
    if part.start is None:
        return Row(stop, lambda index: index)
    run.require(as_term(start) <= stop, "a slice does not end before it starts")
    return Row(stop - start, lambda index: start + index)


def _selected(x: Any, indices: Sequence[Any]) -> Any:
    if not indices:
        return x
    first, *rest = indices
    if first is None:
        return Row(1, lambda index: _selected(x, rest))
    if isinstance(first, Row):
        return Row(first.length, lambda i: _selected(x.at(first.at(i)), rest), "list" if x.kind == "orbit" else x.kind)
    return _selected(x.at(first), rest)


def length_of(run: Recording, x: Any) -> Any:
    if isinstance(x, Stream):
        return fold(run, "sum", Stream([piece._replace(item=1) for piece in x.pieces]))
    length = x.side if isinstance(x, Cube) else values.as_row(x).length
    if length is ENDLESS:
        raise Refused("an orbit has no length")
    return length


def transposed(run: Recording, x: Row) -> Row:
    sides = shape(run, x)
    if len(sides) > 2:
        raise Refused("an array with more than two axes is transposed")
    columns = Row(sides[1], lambda j: Row(sides[0], lambda i: x.at(i).at(j))) if sides[1:] else x
    return values.marked(columns, x.ambiguous)


def matrix_product(run: Recording, a: Any, b: Any) -> Any:
    if not (is_array(a) or is_array(b)):
        raise Refused("@ needs an array")
    a, b = as_array(run, a), as_array(run, b)
    left, right = shape(run, a), shape(run, b)
    if not (0 < len(left) <= 2 and 0 < len(right) <= 2) or (is_mask(run, a) and is_mask(run, b)):
        raise Refused("@ takes vectors and matrices of numbers")
    run.require_equal_lengths(left[-1], right[0])

    def dot(u: Row, v: Row) -> Any:
        return fold(run, "sum", Row(left[-1], lambda k: binary(run, "*", u.at(k), v.at(k))))

    def times_b(u: Row) -> Any:
        columns = transposed(run, b)
        return run.build(columns.length, lambda j: dot(u, columns.at(j))) if right[1:] else dot(u, b)

    return run.build(a.length, lambda i: times_b(a.at(i))) if left[1:] else times_b(a)


# Folds


def fold(run: Recording, binder: str, items: Any) -> Any:
    """The sum or the product."""
    parts = [folded(run, binder, scopes, item) for scopes, item in run.pieces(items)]
    return reduce(partial(binary, run, "+" if binder == "sum" else "*"), parts or [NEUTRAL[binder]])


def folded(run: Recording, binder: str, scopes: Sequence[Scope], item: Any) -> Any:
    """The sum or the product of one item over these scopes."""
    if is_array(item):
        _require_some(run, scopes, "there is an array to give the result its shape")
        if any(index in values.variables_of(shape(run, item)) for _, index in scopes):
            raise Refused("arrays of different lengths are added up")
        return _each_entry(item, partial(_folded_number, binder, scopes))
    return _folded_number(binder, scopes, item)


def _folded_number(binder: str, scopes: Sequence[Scope], item: Any) -> Any:
    result = values.number(item)
    for limit, index in reversed(scopes):
        if index is None:
            result = values.chosen(limit, result, NEUTRAL[binder])
        else:
            result = bind(binder, limit, index, term(result))
    return result


def _each_entry(x: Any, change: Any) -> Any:
    return replace(x, at=lambda index: _each_entry(x.at(index), change)) if is_array(x) else change(x)


def _require_some(run: Recording, scopes: Sequence[Scope], why: str) -> None:
    for depth, (limit, index) in enumerate(scopes):
        if index is None:
            raise Refused("a comprehension with `if` may have no items")
        with run.inside(*scopes[:depth]):
            run.require(limit >= 1, why)


def extreme(run: Recording, operation: str, items: Any) -> Any:
    """`max` or `min`."""
    candidates = []
    for scopes, item in run.pieces(items):
        _require_some(run, scopes, f"{operation} has at least one value")
        item = values.quantity(item)
        value = term(item) if operation == "max" else -term(item)
        for limit, index in reversed(scopes):
            assert index is not None
            value = bind("greatest", limit, index, value)
        candidates.append(item if not scopes else value if operation == "max" else -value)
    if not candidates:
        raise Refused(f"{operation} has no values")
    return reduce(partial(pairwise_extreme, operation), candidates)


def pairwise_extreme(operation: str, a: Any, b: Any) -> Any:
    if type(a) is type(b) is int:
        return max(a, b) if operation == "max" else min(a, b)
    return make(operation, term(values.quantity(a)), term(values.quantity(b)))


def holds_for_all(run: Recording, items: Any) -> Any:
    conditions = [(scopes, values.condition(item)) for scopes, item in run.pieces(items)]
    return values.conjunction([throughout(scopes, as_term(c)) if scopes else c for scopes, c in conditions])


def holds_for_some(run: Recording, items: Any) -> Any:
    denials = [piece._replace(item=values.negation(values.condition(piece.item))) for piece in run.pieces(items)]
    return values.negation(holds_for_all(run, Stream(denials)))


def flattened(run: Recording, x: Any) -> Any:
    """All the entries of an array, to be folded."""
    if isinstance(x, Cube):
        return x.flat
    pieces = []
    for scopes, item in run.pieces(as_array(run, x)):
        inner = run.pieces(flattened(run, item)) if is_array(item) else [values.Piece((), item)]
        pieces += [values.Piece((*scopes, *more), entry) for more, entry in inner]
    return Stream(pieces)


def along(run: Recording, folding: Any, x: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    """A fold as numpy has it: of all the entries, or along one axis."""
    if isinstance(x, values.Once | Stream) or type(keepdims) is not bool or (axis is None and keepdims):
        raise Refused("numpy is given an iterator, or keepdims with no axis")
    if axis is None:
        return folding(flattened(run, x))
    x = as_array(run, x)
    rank = len(shape(run, x))
    if type(axis) is not int or not -rank <= axis < rank:
        raise Refused("the axis is not a constant in range")
    if axis % rank:
        return run.build(x.length, lambda i: along(run, folding, x.at(i), axis % rank - 1, keepdims=keepdims))
    if rank == 1:
        result = folding(x)
    else:
        result = run.build(shape(run, x)[1], lambda j: along(run, folding, Row(x.length, lambda i: x.at(i).at(j)), 0))
    return Row(1, lambda index: result) if keepdims else result
