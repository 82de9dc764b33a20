"""What functions of numpy, math and networkx do in a claim file: an exact form, or advice on the floats they make."""

import inspect
import math
from collections.abc import Callable
from functools import partial
from numbers import Rational
from typing import Any

import numpy as np

from verify.language.operators import add, div, mul, narrow, power, sub
from verify.numbers import counting, functions, matrices
from verify.numbers.floats import float_remedy, is_infinite
from verify.numbers.functions import as_array, as_numbers, elementwise, log, maximum, minimum, sqrt, where
from verify.numbers.state import misuse, state
from verify.numbers.values import Real, is_symbolic, number


def _holds(test: Callable[[Any], bool], x: Any) -> bool:
    if isinstance(x, np.ndarray):
        return any(map(test, x.flat if x.dtype == object else x.flat[:1]))
    return any(_holds(test, item) for item in x) if isinstance(x, list | tuple | range) else test(x)


def _is_foreign(x: Any) -> bool:
    return not isinstance(x, Real | Rational | np.bool_)


def _exact(arguments: list[Any]) -> bool:
    """The first argument is data. The others may also be options, such as the order of a norm."""
    rest = [x for x in arguments[1:] if not (x is None or isinstance(x, str) or is_infinite(x))]
    return not _holds(_is_foreign, [arguments[0], *rest])


def _traced(arguments: list[Any]) -> bool:
    return state.tracing and _holds(is_symbolic, arguments)


def _instead(function: Any, form: Any, applies: Callable[[list[Any]], bool]) -> Any:
    """`form`, where it takes these arguments and `applies` to them. Otherwise the library's own function."""
    signature = inspect.signature(form)
    required = sum(parameter.default is parameter.empty for parameter in signature.parameters.values())

    def call(*arguments: Any, **options: Any) -> Any:
        if options or len(arguments) != required:
            try:
                signature.bind(*arguments, **options)
            except TypeError:
                return function(*arguments, **options)
        return (form if applies([*arguments, *options.values()]) else function)(*arguments, **options)

    return call


def _mean(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    entries = as_numbers(a)
    total = entries.sum(axis, keepdims=keepdims)
    return div(total, entries.size // (np.size(total) or 1))


def _average(a: Any, axis: int | None = None, weights: Any = None) -> Any:
    if weights is None:
        return _mean(a, axis)
    entries, weights = as_numbers(a), as_numbers(weights)
    if axis is not None and weights.shape == (entries.shape[axis],):
        return div(np.moveaxis(entries, axis, -1) @ weights, weights.sum())
    if entries.shape != weights.shape:
        misuse("np.average needs one weight for each entry, or for each place along its axis.")
    return div((entries * weights).sum(axis), weights.sum(axis))


def _variance(a: Any, axis: int | None = None, *, ddof: Any = 0) -> Any:
    entries = as_numbers(a)
    deviations = entries - _mean(entries, axis, keepdims=True)
    return div((deviations**2).sum(axis), maximum((entries.size if axis is None else entries.shape[axis]) - ddof, 0))


def _deviation(a: Any, axis: int | None = None, *, ddof: Any = 0) -> Any:
    return sqrt(_variance(a, axis, ddof=ddof))


def _median(a: Any) -> Any:
    entries = functions.in_order(list(as_numbers(a).flat))
    return div(entries[len(entries) // 2] + entries[(len(entries) - 1) // 2], 2)


def _sort(a: Any) -> np.ndarray:
    entries = as_array(a)
    rows = [functions.in_order(list(entries[index])) for index in np.ndindex(entries.shape[:-1])]
    return as_array(rows).reshape(entries.shape)


def _clip(a: Any, low: Any, high: Any) -> Any:
    raised = a if low is None else maximum(a, low)
    return raised if high is None else minimum(raised, high)


def _matrix_power(a: Any, n: Any) -> np.ndarray:
    return narrow(np.linalg.matrix_power(matrices.inverse(a) if n < 0 else as_numbers(a), abs(n)), a)


def _rank(A: Any, tol: Any = None, hermitian: bool = False, *, rtol: Any = None) -> int:
    """Never left to numpy, whose answer would be an integer that rounding had decided."""
    if tol is not None or rtol is not None:
        misuse("A claim has no tolerance: a rank is exact.")
    return matrices.rank(A)


def _entrywise(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def call(a: Any, b: Any) -> Any:
        return operation(*(np.array(x, dtype=object) if isinstance(x, list | tuple | range) else x for x in (a, b)))

    return call


def _astype(array: np.ndarray, dtype: Any, *rest: Any, **options: Any) -> np.ndarray:
    """Floats may become integers only if they are whole, as in a matrix from networkx, and too short to be rounded."""
    from_floats = array.dtype.kind == "f" and np.dtype(dtype).kind in "biu"
    if from_floats and not ((array == np.floor(array)) & (abs(array) < 2**53)).all():
        misuse(f"Floats would be rounded to integers. {float_remedy()}")
    return array.astype(dtype, *rest, **options)


_OPERATORS = {np.add: add, np.subtract: sub, np.multiply: mul, np.divide: div, np.power: power}
# On exact input, numpy would raise, wrap or give floats.
_EXACT: dict[Any, Any] = {
    **{function: _entrywise(operation) for function, operation in _OPERATORS.items()},
    np.square: lambda x: _entrywise(power)(x, 2),
    np.sqrt: sqrt,
    np.exp: functions.exp,
    np.expm1: lambda x: functions.exp(x) - 1,
    np.log: lambda x: log(x),
    np.log2: functions.log2,
    np.log10: lambda x: log(x, 10),
    np.log1p: lambda x: elementwise(lambda v: log(1 + number(v)), x),
    np.sin: functions.sin,
    np.cos: functions.cos,
    np.tan: functions.tan,
    np.arcsin: functions.asin,
    np.arccos: functions.acos,
    np.arctan: functions.atan,
    np.sinh: functions.sinh,
    np.cosh: functions.cosh,
    np.tanh: functions.tanh,
    np.mean: _mean,
    np.average: _average,
    np.median: _median,
    np.var: _variance,
    np.std: _deviation,
    np.linalg.det: matrices.determinant,
    np.linalg.inv: matrices.inverse,
    np.linalg.solve: matrices.solve,
    np.linalg.matrix_power: _matrix_power,
    np.linalg.norm: matrices.norm,
}
# These are exact already, but they branch.
_TRACEABLE: dict[Any, Any] = {
    np.where: where,
    np.clip: _clip,
    np.sign: lambda x: elementwise(lambda v: where(v > 0, 1, where(v < 0, -1, 0)), x),
    np.sort: _sort,
}
FORMS: dict[Any, Any] = {
    math.factorial: counting.factorial,
    math.comb: counting.comb,
    np.astype: _astype,
    np.linalg.matrix_rank: _rank,
    **{function: _instead(function, form, _exact) for function, form in _EXACT.items()},
    **{function: _instead(function, form, _traced) for function, form in _TRACEABLE.items()},
}

_OWN = "sqrt exp log log2 sin cos tan asin acos atan sinh cosh tanh"
_ADVICE = [
    *(("math", name, f"import {name} from verify") for name in _OWN.split()),
    ("math", "log10", "write log(x, 10), with verify's log"),
    ("math", "pow", "write x ** y"),
    ("numpy", "zeros ones empty eye identity", "give it dtype=object"),
    ("numpy", "eigvalsh eigvals eigh eig", "import eigenvalues from verify, for a symmetric matrix"),
    ("numpy", "svd svdvals", "write sqrt(eigenvalues(a.T @ a))"),
    ("networkx", "to_numpy_array adjacency_matrix", "give it dtype=int"),
    ("networkx", "laplacian_matrix", "write np.diag(a.sum(1)) - a, where a = nx.to_numpy_array(g, dtype=int)"),
    ("networkx", "adjacency_spectrum laplacian_spectrum", "use eigenvalues and nx.to_numpy_array(g, dtype=int)"),
    ("networkx", "wiener_index average_shortest_path_length", "add up nx.shortest_path_length(g) yourself"),
]
ADVICE = {(library, name): advice for library, names, advice in _ADVICE for name in names.split()}


def advised(function: Any) -> Any:
    """A function that is known to make floats leaves word of what to write, in case one of them is used."""
    library, name = str(getattr(function, "__module__", "")).partition(".")[0], getattr(function, "__name__", "")
    advice = ADVICE.get((library, name))
    return function if advice is None else partial(_with_advice, function, f"{library}'s {name} makes floats; {advice}")


def _with_advice(function: Any, advice: str, /, *arguments: Any, **options: Any) -> Any:
    if "dtype" in options or any(isinstance(x, type) for x in arguments):
        return function(*arguments, **options)
    state.float_source = advice
    if any(isinstance(x, np.ndarray) and x.dtype == object and x.ndim > 1 for x in arguments):
        misuse(f"A matrix of exact values would be turned into floats. {float_remedy()}")
    return function(*arguments, **options)
