"""numpy's reductions, statistics and selections that would round or branch, written again."""

import math
from collections.abc import Collection
from functools import partial, reduce
from itertools import pairwise
from typing import Any

import numpy as np

from verify.exact.admission import admit, as_mask, promoted
from verify.exact.calls import passed
from verify.exact.guards import subscript
from verify.exact.libraries import analysis
from verify.exact.libraries.array_data import cast, conditions, counts, data, truths
from verify.exact.logic import fold
from verify.exact.operators import div, is_mask, refuse_masks, sub
from verify.language.ambiguity import is_ambiguous, refuse_crossed
from verify.language.dtypes import NUMBERS
from verify.language.edges import Edge
from verify.language.statements import compare
from verify.numbers.functions import (
    ARRAYS,
    as_array,
    as_numbers,
    elementwise,
    in_order,
    maximum,
    minimum,
    objects,
    sqrt,
    where,
)
from verify.numbers.state import misuse, state
from verify.numbers.values import Real, number, pi


def _sinc(x: Any) -> Any:
    """Its zeros are the other integers, which the digits of sin(pi * x) could never show."""
    return int(bool(x == 0)) if x == math.floor(x) else analysis.REAL["sin"](pi * x) / (pi * x)


def _fold(conjunction: bool, a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    if axis is None and (conjunction or is_ambiguous(a)):  # (a != b).any() denies (a == b).all()
        refuse_crossed(a)
    entries = np.asarray(truths(a))
    if entries.dtype == bool:
        return admit((np.all if conjunction else np.any)(entries, axis, keepdims=keepdims), "")
    folded = _along(partial(fold, conjunction), entries, axis, keepdims)
    return as_mask(folded)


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
        result[index] = function(lines[(*index, ...)].ravel())
    result = np.expand_dims(result, tuple(axes)) if keepdims else result
    return result if result.ndim else result.item()


def _reduction(function: Any) -> Any:
    return lambda a, axis=None, *, keepdims=False: _along(function, a, axis, keepdims)


def _extreme(function: Any) -> Any:
    def call(a: Any, axis: Any = None, *, keepdims: bool = False, initial: Any = None, where: Any = True) -> Any:
        on_mask = is_mask(a := data(a))
        if initial is not None:
            initial = cast(initial, bool if on_mask else NUMBERS)
        if where is not True:
            if initial is None:
                misuse("With where=, a least or greatest entry needs initial= too.")
            a = _where(data(where), a, initial)
        result = _along(lambda line: function([*line, *[initial] * (initial is not None)]), a, axis, keepdims)
        return as_mask(result) if on_mask else result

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


def _covariance(m: Any, y: Any = None, rowvar: bool = True, bias: bool = False, ddof: Any = None) -> Any:
    blocks = [as_numbers(block) for block in (m, y) if block is not None]
    rows = np.vstack([block if rowvar else block.T for block in blocks])
    if rows.ndim != 2:
        misuse("np.cov and np.corrcoef take vectors or matrices.")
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
    raised = np.copy(data(a)) if low is None else maximum(a, low)
    clipped = raised if high is None else minimum(raised, high)
    return promoted(clipped, *(x for x in (a, low, high) if x is not None))


def _where(condition: Any, *branches: Any) -> Any:
    return (
        promoted(where(condition, *branches), *branches) if branches else admit(np.nonzero(conditions(condition)), "")
    )


def _select(condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    cases = reversed(list(zip(condlist, choicelist)))
    chosen = reduce(lambda rest, case: where(case[0], case[1], rest), cases, default)
    return promoted(np.asarray(chosen, dtype=object), default, *choicelist)[()]


def _round(a: Any, decimals: int = 0) -> Any:
    return elementwise(lambda x: round(number(x), decimals), a)


def _array_equal(a1: Any, a2: Any) -> Any:
    one, other = np.asarray(data(a1)), np.asarray(data(a2))
    if one.shape != other.shape:
        return False
    if state.edges and (_lists_edges(a1) or _lists_edges(a2)):  # an array would fix the order of their ends
        return compare("==", _as_pairs(a1), _as_pairs(a2))
    return fold(True, np.ravel(compare("==", one, other)))


def _lists_edges(x: Any) -> bool:
    return isinstance(x, Collection) and not isinstance(x, np.ndarray) and any(isinstance(e, Edge) for e in x)


def _as_pairs(rows: Any) -> list[Any]:
    return [_as_tuple(row) for row in rows]


def _as_tuple(x: Any) -> Any:
    """At every depth, since a vertex may be a tuple too."""
    return tuple(map(_as_tuple, x)) if isinstance(x, ARRAYS) and not isinstance(x, Edge) else x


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

    def call(*arguments: Any) -> Any:
        values = elementwise(one_value, *arguments)
        return cast(promoted(values, values), dtype)

    return call


def _apply_along_axis(func1d: Any, axis: int, arr: Any, *arguments: Any) -> Any:
    def on_line(line: np.ndarray) -> np.ndarray:
        return objects(passed(func1d)(line, *arguments))

    values = admit(np.apply_along_axis(on_line, axis, data(arr)), "")
    return promoted(values, values)


FORMS: dict[Any, Any] = {
    np.sinc: lambda x: elementwise(_sinc, counts(x)),
    np.all: partial(_fold, True),
    np.any: partial(_fold, False),
    **dict.fromkeys((np.min, np.amin), _extreme(minimum)),
    **dict.fromkeys((np.max, np.amax), _extreme(maximum)),
    np.ptp: _reduction(lambda line: sub(maximum(line), minimum(line))),
    np.mean: _mean,
    np.average: _average,
    np.median: _reduction(analysis.median),
    np.quantile: _quantile,
    np.percentile: lambda a, q, *rest, **options: _quantile(a, div(data(q), 100), *rest, **options),
    np.trapezoid: _trapezoid,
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
}
