"""numpy's functions that would make floats or fixed-width integers, or would branch, written again."""

import math
from functools import partial, reduce
from itertools import pairwise
from typing import Any

import numpy as np

from verify.exact.admission import admit, promoted
from verify.exact.calls import passed
from verify.exact.guards import subscript
from verify.exact.libraries import analysis
from verify.exact.libraries.array_data import cast, counts, data
from verify.exact.logic import fold
from verify.exact.operators import div, is_mask, mul, power, refuse_masks
from verify.language.statements import compare
from verify.numbers import matrices
from verify.numbers.eigenvalues import eigenvalues
from verify.numbers.functions import as_array, as_numbers, elementwise, floor, in_order, maximum, minimum, sqrt, where
from verify.numbers.state import misuse
from verify.numbers.values import Real, number, pi, require


def _array(object: Any, dtype: Any = None, *, copy: Any = True, ndmin: int = 0) -> Any:
    return cast(np.array(data(object), copy=copy or None, ndmin=ndmin), dtype)


def _as_array(a: Any, dtype: Any = None) -> Any:
    result = _array(a, dtype, copy=None)
    # numpy gives the array itself if it has that dtype already, and ours do not say which they have.
    if isinstance(a, np.ndarray) and result is not a:
        if a.dtype == bool == result.dtype:
            return a
        if a.dtype == object and all(new is old for new, old in zip(result.flat, a.flat)):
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

    def call(*arguments: Any, dtype: Any = None, **options: Any) -> Any:
        if arguments and isinstance(arguments[-1], type | np.dtype | str):
            *arguments, dtype = arguments  # type: ignore[assignment]
        return cast(function(*arguments, dtype=int, **options).astype(object), dtype)

    return call


def _arange(start: Any = 0, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    start, stop = (0, start) if stop is None else (start, stop)
    count = max(math.ceil(div(stop - start, step)), 0)
    if dtype is not None and np.dtype(dtype).kind in "iu" and (start % 1 != 0 or step % 1 != 0):
        misuse("With an integer dtype, np.arange rounds its step. Leave out the dtype, and use floor.")
    steps = np.arange(count.__index__()).astype(object)
    return cast(steps * step + start, None if type(start) is int is type(step) and np.dtype(dtype) != bool else dtype)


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


def _sinc(x: Any) -> Any:
    """Its zeros are the other integers, which the digits of sin(pi * x) could never show."""
    return int(bool(x == 0)) if x == math.floor(x) else analysis.REAL["sin"](pi * x) / (pi * x)


def _fold(conjunction: bool, a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    entries = np.asarray(data(a))
    if entries.dtype == bool:
        return admit((np.all if conjunction else np.any)(entries, axis, keepdims=keepdims), "")
    folded = _along(partial(fold, conjunction), entries, axis, keepdims)
    return data(folded.tolist()) if isinstance(folded, np.ndarray) else folded


def _along(function: Any, a: Any, axis: Any = None, keepdims: bool = False) -> Any:
    """`function` of all the entries, or of each line of them along some axes."""
    entries = np.asarray(data(a))
    if axis is None and not keepdims:
        result = np.empty((), dtype=object)
        result[()] = function(entries.ravel())
        return result.item()
    axes = range(entries.ndim) if axis is None else np.atleast_1d(axis).tolist()
    lines = np.moveaxis(entries, list(axes), range(-len(axes), 0))
    result = np.empty(lines.shape[: entries.ndim - len(axes)], dtype=object)
    for index in np.ndindex(result.shape):
        result[index] = function(np.ravel(lines[index]))
    result = np.expand_dims(result, tuple(axes)) if keepdims else result
    return result if result.ndim else result.item()


def _reduction(function: Any) -> Any:
    return lambda a, axis=None, *, keepdims=False: _along(function, a, axis, keepdims)


def _extreme(function: Any) -> Any:
    def call(a: Any, axis: Any = None, *, keepdims: bool = False, initial: Any = None, where: Any = True) -> Any:
        if where is not True:
            if initial is None:
                misuse("With where=, a least or greatest entry needs initial= too.")
            a = _where(data(where), data(a), initial)
        return _along(lambda line: function([*line, *[initial] * (initial is not None)]), a, axis, keepdims)

    return call


def _mean(a: Any, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Any:
    if dtype is not None and np.dtype(dtype).kind not in "fO":
        misuse("np.mean takes no integer dtype here. Leave it out, and use floor.")
    return _along(analysis.mean, a, axis, keepdims)


def _average(a: Any, axis: int | None = None, weights: Any = None) -> Any:
    if weights is None:
        return _mean(a, axis)
    entries, weights = as_numbers(a), as_numbers(weights)
    if axis is not None and weights.shape == (entries.shape[axis],):
        return div(np.moveaxis(entries, axis, -1) @ weights, weights.sum())
    if entries.shape != weights.shape:
        misuse("np.average needs one weight for each entry, or for each place along its axis.")
    return div((entries * weights).sum(axis), weights.sum(axis))


def _variance(a: Any, axis: Any = None, *, ddof: Any = 0, keepdims: bool = False) -> Any:
    return _along(partial(analysis.variance, ddof), a, axis, keepdims)


def _quantile(a: Any, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False) -> Any:
    if is_mask(data(a)):
        refuse_masks("a quantile")
    if method != "linear":
        misuse('The only exact method of a quantile is "linear". For another, take entries of np.sort(a).')
    if np.ndim(q):
        return as_array([_quantile(a, share, axis, keepdims=keepdims) for share in q])
    return _along(lambda line: analysis.quantile(line, q), a, axis, keepdims)


def _trapezoid(y: Any, x: Any = None, dx: Any = 1, axis: int = -1) -> Any:
    if is_mask(data(y)) or is_mask(data(x)):
        refuse_masks("np.trapezoid")
    if np.ndim(x) > 1:
        misuse("np.trapezoid takes one vector of points.")
    widths = dx if x is None else np.diff(as_numbers(x))
    return _along(lambda line: div(np.sum(widths * (line[1:] + line[:-1])), 2), as_numbers(y), axis)


def _bincount(x: Any, weights: Any = None, minlength: int = 0) -> Any:
    places = subscript(counts(x))
    sums = np.bincount(places, minlength=minlength).astype(object)
    if weights is not None:
        sums[:] = 0
        np.add.at(sums, places, counts(weights))
    return sums


def _covariance(m: Any, y: Any = None, rowvar: bool = True, bias: bool = False, ddof: Any = None) -> Any:
    blocks = [as_numbers(block) for block in (m, y) if block is not None]
    rows = np.vstack([block if rowvar else block.T for block in blocks])
    lost = int(not bias) if ddof is None else ddof
    table = as_array([[analysis.covariance(one, other, lost) for other in rows] for one in rows])
    return table if len(rows) > 1 else table.item()


def _correlation(x: Any, y: Any = None, rowvar: bool = True) -> Any:
    table = np.atleast_2d(_covariance(x, y, rowvar))
    table = div(table, sqrt(np.outer(table.diagonal(), table.diagonal())))
    return table if len(table) > 1 else table.item()


def _sort(a: Any, axis: int | None = -1, kind: Any = None, *, stable: Any = None) -> np.ndarray:
    entries = np.ravel(data(a)) if axis is None else np.moveaxis(data(a), axis, -1)
    result = entries.copy()
    for index in np.ndindex(entries.shape[:-1]):
        result[index] = in_order(list(entries[index]))
    return np.moveaxis(result, -1, axis or 0)


def _clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    low, high = (a_min if min is None else min), (a_max if max is None else max)
    raised = data(a) if low is None else maximum(a, low)
    return raised if high is None else minimum(raised, high)


def _where(condition: Any, *branches: Any) -> Any:
    return promoted(where(condition, *branches), *branches) if branches else admit(np.nonzero(data(condition)), "")


def _select(condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    cases = reversed(list(zip(condlist, choicelist)))
    chosen = reduce(lambda rest, case: where(case[0], case[1], rest), cases, default)
    return promoted(np.asarray(chosen, dtype=object), default, *choicelist)[()]


def _round(a: Any, decimals: int = 0) -> Any:
    return elementwise(lambda x: round(number(x), decimals), a)


def _array_equal(a1: Any, a2: Any) -> Any:
    one, other = np.asarray(data(a1)), np.asarray(data(a2))
    return one.shape == other.shape and fold(True, np.ravel(compare("==", one, other)))


def _matrix_power(a: Any, n: Any) -> np.ndarray:
    if is_mask(data(a)):
        refuse_masks("a matrix product")
    if np.ndim(a) != 2:
        misuse("np.linalg.matrix_power takes one square matrix.")
    return np.linalg.matrix_power(matrices.inverse(a) if n < 0 else counts(a).copy(), abs(n))


def _singular_values(x: Any) -> np.ndarray:
    entries = as_numbers(x)
    tall = entries if entries.shape[0] >= entries.shape[1] else entries.T
    return sqrt(eigenvalues(tall.T @ tall))[::-1]


def _svd(a: Any, full_matrices: bool = True, compute_uv: bool = True) -> np.ndarray:
    if compute_uv:
        misuse("Singular vectors have no exact form. For the singular values alone, write np.linalg.svdvals(a).")
    return _singular_values(a)


def _condition_number(x: Any, p: Any = None) -> Any:
    if p == -2:
        return div(1, _condition_number(x))
    order = 2 if p is None else p
    return matrices.norm(x, order) * matrices.norm(matrices.inverse(x), order)


def _determinant(a: Any) -> Any:
    """Of a matrix, or of each in a stack."""
    return as_array([_determinant(matrix) for matrix in a]) if np.ndim(a) > 2 else matrices.determinant(a)


def _interpolate(x: Any, xp: Any, fp: Any) -> Any:
    places, values = as_numbers(xp), as_numbers(fp)
    if places.shape != values.shape or not all(a < b for a, b in pairwise(places)):
        misuse("np.interp needs increasing points, and one value for each.")
    slopes = div(np.diff(values), np.diff(places))
    return elementwise(lambda t: values[0] + sum(slopes * (_clip(t, places[:-1], places[1:]) - places[:-1])), x)


def _vectorize(pyfunc: Any, otypes: Any = None) -> Any:
    dtype = otypes[0] if otypes else None

    def one_value(*entries: Any) -> Any:
        value = passed(pyfunc)(*entries)
        if isinstance(value, tuple):  # numpy would give an array for each place in it
            misuse("np.vectorize is exact for a function with one value. Vectorize one function for each.")
        return value

    return lambda *arguments: cast(elementwise(one_value, *arguments), dtype)


def _apply_along_axis(func1d: Any, axis: int, arr: Any, *arguments: Any) -> Any:
    def on_line(line: np.ndarray) -> np.ndarray:
        return np.asarray(passed(func1d)(line, *arguments), dtype=object)

    return admit(np.apply_along_axis(on_line, axis, data(arr)), "")


def _loadtxt(fname: Any, dtype: Any = float, **options: Any) -> Any:
    return cast(np.loadtxt(fname, dtype=str, **options).astype(object), dtype)


FORMS: dict[Any, Any] = {
    np.array: _array,
    **dict.fromkeys((np.asarray, np.asanyarray), _as_array),
    np.astype: lambda x, dtype, copy=True: cast(x.copy(), dtype),
    np.fromiter: lambda iter, dtype=None, count=-1: _array(list(iter)[: None if count < 0 else count], dtype),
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
    np.sinc: lambda x: elementwise(_sinc, counts(x)),
    np.loadtxt: _loadtxt,
    np.all: partial(_fold, True),
    np.any: partial(_fold, False),
    **dict.fromkeys((np.min, np.amin), _extreme(minimum)),
    **dict.fromkeys((np.max, np.amax), _extreme(maximum)),
    np.ptp: _reduction(lambda line: maximum(line) - minimum(line)),
    np.mean: _mean,
    np.average: _average,
    np.median: _reduction(analysis.median),
    np.quantile: _quantile,
    np.percentile: lambda a, q, *rest, **options: _quantile(a, div(data(q), 100), *rest, **options),
    np.trapezoid: _trapezoid,
    np.bincount: _bincount,
    np.var: _variance,
    np.std: lambda *arguments, **options: sqrt(_variance(*arguments, **options)),
    np.cov: _covariance,
    np.corrcoef: _correlation,
    np.sort: _sort,
    np.clip: _clip,
    np.where: _where,
    np.select: _select,
    np.choose: lambda a, choices: promoted(np.choose(subscript(counts(a)), [*map(data, choices)]), *choices),
    **dict.fromkeys((np.round, np.around), _round),
    np.array_equal: _array_equal,
    np.isscalar: lambda element: isinstance(element, Real) or np.isscalar(element),
    np.vectorize: _vectorize,
    np.apply_along_axis: _apply_along_axis,
    np.interp: _interpolate,
    np.linalg.det: _determinant,
    np.linalg.inv: matrices.inverse,
    np.linalg.solve: matrices.solve,
    np.linalg.norm: matrices.norm,
    np.linalg.cond: _condition_number,
    np.linalg.matrix_power: _matrix_power,
    np.linalg.matrix_rank: lambda A, hermitian=False: matrices.rank(A),
    np.linalg.eigvalsh: eigenvalues,
    np.linalg.svdvals: _singular_values,
    np.linalg.svd: _svd,
}
