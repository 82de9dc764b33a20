"""numpy's functions that make an array, where its own would fill it with floats or fixed-width integers."""

import math
from itertools import islice
from typing import Any

import numpy as np

from verify.exact.calls import passed
from verify.exact.libraries.array_data import cast, counts, data
from verify.exact.libraries.array_options import PARAMETERS
from verify.exact.operators import div, is_mask, mul, power
from verify.numbers.functions import as_array, floor
from verify.numbers.state import misuse
from verify.numbers.values import is_symbolic, number, require


def _array(object: Any, dtype: Any = None, *, copy: Any = True, ndmin: int = 0) -> Any:
    array = np.array(data(object), copy=copy or None, ndmin=ndmin)
    if copy or dtype is None or not isinstance(object, np.ndarray):
        return cast(array, dtype)
    if np.dtype(dtype) == bool and is_mask(array):
        return array
    # numpy gives the array itself if it has that dtype already, and ours do not say which they have.
    result = cast(array, dtype)
    may_be_same = isinstance(result, np.ndarray) and result is not array and array.dtype == result.dtype
    if may_be_same and all(new is old or is_symbolic(old) for new, old in zip(result.flat, array.flat)):
        result.setflags(write=False)
    return result


def _full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    shape = tuple(shape) if isinstance(shape, np.ndarray) else shape
    value = cast(data(fill_value), dtype)
    return np.full(shape, value if isinstance(value, np.ndarray) else np.asarray(value, dtype=object))


def _filled(value: int) -> Any:
    return lambda shape, dtype=None: _full(shape, value, dtype)


def _like(a: Any, fill_value: Any, dtype: Any = None, shape: Any = None) -> Any:
    fill_value = fill_value if is_mask(data(a)) else counts(fill_value)
    return _full(
        np.shape(data(a)) if shape is None else shape, fill_value, dtype or (bool if is_mask(data(a)) else None)
    )


def _pattern(function: Any) -> Any:
    """For np.eye and its kin, whose entries are 0 and 1."""

    def call(*arguments: Any, **options: Any) -> Any:
        options.update(zip(PARAMETERS[function.__name__].in_order, arguments))
        return cast(function(**options | {"dtype": int}).astype(object), options.get("dtype"))

    return call


def _arange(start: Any = 0, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    start, stop = (0, start) if stop is None else (start, stop)
    count = max(math.ceil(div(stop - start, number(step))), 0)
    if dtype is not None and np.dtype(dtype).kind in "iu" and (start % 1 != 0 or step % 1 != 0):
        misuse("With an integer dtype, np.arange rounds its step. Leave out the dtype, and use floor.")
    steps = np.arange(count.__index__()).astype(object)
    stays_whole = type(start) is int is type(step) and np.dtype(dtype).kind not in "biu"
    return cast(steps * step + start, None if stays_whole else dtype)


def _linspace(start: Any, stop: Any, num: Any = 50, endpoint: bool = True, dtype: Any = None) -> Any:
    gaps = max(num - 1 if endpoint else num, 1)
    points = as_array([start + div((stop - start) * k, gaps) for k in range(num)])
    return cast(floor(points) if np.dtype(dtype).kind in "iu" else points, dtype)


def _geomspace(start: Any, stop: Any, num: Any = 50, endpoint: bool = True) -> Any:
    ratio = div(stop, start)
    if np.ndim(ratio):
        misuse("np.geomspace is exact between two numbers. For arrays, call it for each entry.")
    require(ratio > 0, "geometric sequence between numbers that differ in sign")
    return mul(start, power(ratio, _linspace(0, 1, num, endpoint)))


def _from_iterator(iter: Any, dtype: Any, count: int = -1) -> Any:
    entries = list(islice(iter, None if count < 0 else count))
    if len(entries) < count:
        misuse(f"np.fromiter was promised {count} entries, and found {len(entries)}.")
    return _array(entries, dtype or float)


def _loadtxt(fname: Any, dtype: Any = float, **options: Any) -> Any:
    return cast(np.loadtxt(fname, dtype=str, **options).astype(object), dtype)


FORMS: dict[Any, Any] = {
    np.array: _array,
    **dict.fromkeys((np.asarray, np.asanyarray), lambda a, dtype=None: _array(a, dtype, copy=None)),
    np.astype: lambda x, dtype, copy=True: _array(x, dtype or float, copy=copy),
    np.fromiter: _from_iterator,
    np.fromfunction: lambda function, shape, dtype=None: passed(function)(*np.indices(shape).astype(object)),
    np.zeros: _filled(0),
    np.ones: _filled(1),
    np.empty: lambda shape, dtype=None: _full(shape, None if dtype is object else 0, dtype),
    np.full: _full,
    np.full_like: _like,
    **dict.fromkeys((np.zeros_like, np.empty_like), lambda a, dtype=None, shape=None: _like(a, 0, dtype, shape)),
    np.ones_like: lambda a, dtype=None, shape=None: _like(a, 1, dtype, shape),
    **{function: _pattern(function) for function in (np.eye, np.identity, np.tri, np.indices)},
    np.arange: _arange,
    np.linspace: _linspace,
    np.geomspace: _geomspace,
    np.loadtxt: _loadtxt,
}
