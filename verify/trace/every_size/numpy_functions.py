"""The functions and methods of numpy that a symbolic run knows, beyond those that the language has too."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from verify.terms.term import equal
from verify.trace.every_size import arrays, values
from verify.trace.every_size.arithmetic import applied, as_array, binary, compared, entrywise, joined, shape
from verify.trace.every_size.functions import Form, absolute, as_length, extreme_of, form_of, range_of, total_of
from verify.trace.every_size.recording import Recording
from verify.trace.every_size.values import Cube, Refused, Row, integer, is_array, term


def _array(run: Recording, items: Any, /, dtype: Any = object) -> Any:
    if dtype is not object or not values.is_sequence(items):
        raise Refused("an array is made from a list, with no dtype")
    return as_array(run, items)


def _full(run: Recording, sides: Any, fill_value: Any) -> Any:
    result = values.quantity(fill_value)
    for side in reversed(sides if isinstance(sides, tuple | list) else [sides]):
        result = Row(as_length(run, side), partial(lambda item, index: item, result))
    return result


def _identity(run: Recording, n: Any, /) -> Row:
    return Row(as_length(run, n), lambda i: Row(n, lambda j: values.number(compared(run, "==", i, j))))


def _outer(run: Recording, a: Any, b: Any, /) -> Any:
    return binary(run, "*", arrays.subscript(run, _vector(run, a), (slice(None), None)), _vector(run, b))


def _vector(run: Recording, x: Any) -> Row:
    x = as_array(run, x)
    if len(shape(run, x)) != 1:
        raise Refused("a vector is needed")
    return x


def _diagonal(run: Recording, x: Any, /) -> Row:
    sides = shape(run, x := as_array(run, x))
    if len(sides) == 1:
        return Row(x.length, lambda i: Row(x.length, lambda j: values.chosen(equal(i, j), x.at(i), 0)))
    if len(sides) != 2:
        raise Refused("a vector or a square matrix is needed")
    run.require(equal(*sides), "a matrix is square")
    return Row(x.length, lambda i: x.at(i).at(i))


def _delete(run: Recording, array: Any, index: Any, /, axis: Any = None) -> Row:
    array = as_array(run, array) if axis == 0 else _vector(run, array)
    if axis not in (None, 0) or not is_array(array):
        raise Refused("np.delete is known only along the axis 0")
    run.require_index(integer(index), array.length)
    return Row(array.length - 1, lambda j: array.at(j + values.number(compared(run, ">=", j, index))))


def _cumulative(binder: str, run: Recording, x: Any, /) -> Row:
    x = _vector(run, x)
    return run.build(x.length, lambda i: arrays.fold(run, binder, Row(i + 1, x.at)))


def _differences(run: Recording, x: Any, /) -> Row:
    x = _vector(run, x)
    return Row(as_length(run, x.length - 1), lambda i: term(values.quantity(x.at(i + 1))) - term(x.at(i)))


def _mean(run: Recording, items: Any) -> Any:
    count = arrays.length_of(run, items)
    return binary(run, "/", arrays.fold(run, "sum", items), count)


def _numpy(folding: Form) -> Form:
    return lambda run, *arguments, **options: arrays.along(run, partial(folding, run), *arguments, **options)


def _dot(run: Recording, a: Any, b: Any, /) -> Any:
    return arrays.matrix_product(run, as_array(run, a), as_array(run, b))


def _ravel(run: Recording, x: Any, /) -> Row:
    return x.flat if isinstance(x, Cube) else _vector(run, x)


# Each is both a function of numpy and a method of an array.
METHODS: dict[str, Form] = {
    "sum": _numpy(partial(total_of, "sum")),
    "prod": _numpy(partial(total_of, "product")),
    "max": _numpy(partial(extreme_of, "max")),
    "min": _numpy(partial(extreme_of, "min")),
    "all": _numpy(arrays.holds_for_all),
    "any": _numpy(arrays.holds_for_some),
    "mean": _numpy(_mean),
    "dot": _dot,
    "ravel": _ravel,
    "copy": _array,
    "cumsum": partial(_cumulative, "sum"),
    "cumprod": partial(_cumulative, "product"),
    "trace": lambda run, x, /: arrays.fold(run, "sum", _vector(run, _diagonal(run, x))),
    "transpose": lambda run, x, /: arrays.transposed(run, _array(run, x)),
}

NUMPY_FORMS: dict[Any, Form] = {
    **{getattr(np, name): form for name, form in METHODS.items()},
    **dict.fromkeys((np.array, np.asarray), _array),
    **dict.fromkeys((np.eye, np.identity), _identity),
    np.log: form_of("log"),
    np.abs: lambda run, x, /: entrywise(run, absolute, x),
    np.square: lambda run, x, /: binary(run, "**", as_array(run, x), 2),
    np.arange: lambda run, *ends: replace(range_of(run, *ends), kind="array"),
    np.zeros: lambda run, sides, /: _full(run, sides, 0),
    np.ones: lambda run, sides, /: _full(run, sides, 1),
    np.full: _full,
    np.outer: _outer,
    np.diag: _diagonal,
    np.diff: _differences,
    np.delete: _delete,
    np.append: lambda run, a, b, /: joined(run, _vector(run, a), _vector(run, b if values.is_sequence(b) else [b])),
    np.linalg.norm: lambda run, x, /: applied(run, "pow", _dot(run, _vector(run, x), x), Fraction(1, 2)),
}
