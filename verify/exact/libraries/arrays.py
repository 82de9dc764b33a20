"""numpy. Its arrays hold Python's integers and our own numbers, so nothing in them wraps or rounds."""

import math
import operator
from functools import partial, reduce
from typing import Any

import numpy as np

from verify.exact import operators
from verify.exact.admission import admit
from verify.exact.calls import checked, home_of, name_of, owner_of, passed
from verify.exact.guards import subscript
from verify.exact.libraries import analysis, array_forms, builtin, by_identity, draws, named
from verify.exact.libraries.array_forms import cast, data
from verify.language.statements import compare, invert, negate
from verify.numbers.functions import maximum, minimum
from verify.numbers.state import misuse

ALL = 99
# numpy's own code is exact on arrays of objects. Each line gives how many leading arguments are data; the others are
# shapes, axes and indices. These functions only move or compare entries.
MOVING = {
    0: "ndindex triu_indices tril_indices diag_indices unravel_index ravel_multi_index ix_ broadcast_shapes bincount "
    "iinfo dtype issubdtype errstate seterr set_printoptions binary_repr base_repr",
    1: "reshape ravel transpose moveaxis swapaxes rollaxis squeeze expand_dims flip fliplr flipud rot90 roll repeat "
    "tile take take_along_axis delete diag diagflat diagonal tril triu split array_split hsplit vsplit broadcast_to "
    "resize copy shape size ndim nonzero flatnonzero argwhere count_nonzero argmax argmin argsort partition "
    "argpartition trim_zeros ndenumerate pad diff triu_indices_from tril_indices_from diag_indices_from "
    "matrix_transpose permute_dims real array2string",
    2: "append fill_diagonal searchsorted isin intersect1d union1d setdiff1d setxor1d extract compress copyto",
    ALL: "meshgrid atleast_1d atleast_2d atleast_3d broadcast_arrays putmask place",
}
# Likewise, but they add and multiply, so truth values count as 0 or 1.
COMPUTING = {
    1: "sum prod cumsum cumprod cumulative_sum cumulative_prod trace vander polyder ediff1d",
    2: "outer kron cross convolve correlate tensordot polyval polyadd polysub polymul",
    ALL: "einsum",
}
JOINING = "concatenate concat stack hstack vstack dstack column_stack"
DATA_OPTIONS = frozenset(
    ("a", "b", "x", "y", "v", "m", "arr", "values", "val", "prepend", "append", "initial", "constant_values", "out")
)
# Methods with no function of the same name and meaning, by their number of data arguments.
METHODS = dict.fromkeys(("reshape", "transpose", "flatten", "copy", "tolist", "item", "sort", "partition"), 0)
METHODS |= {"fill": 0, "setflags": 0, "__len__": 0, "__iter__": 0}


def _exactly(function: Any, count: int, prepare: Any = data) -> Any:
    name = name_of(function)

    def call(*arguments: Any, **options: Any) -> Any:
        dtype = options.pop("dtype", None) if count else None
        given = [prepare(x) if index < count else subscript(x) for index, x in enumerate(arguments)]
        options = {key: prepare(x) if key in DATA_OPTIONS else subscript(x) for key, x in options.items()}
        result = admit(function(*given, **options), name)
        return result if dtype is None else cast(result, dtype)

    return call


def _counted(x: Any) -> Any:
    return operators.counted(data(x))


def _joining(function: Any) -> Any:
    exact = _exactly(function, 0)
    return lambda arrays, *rest, **options: exact([data(array) for array in arrays], *rest, **options)


def _product(function: Any) -> Any:
    exact = _exactly(function, 2, _counted)

    def call(a: Any, b: Any) -> Any:
        if operators.is_mask(data(a)) and operators.is_mask(data(b)):
            operators.refuse_masks("a matrix product")
        return exact(a, b)

    return call


def _unique(ar: Any, *rest: Any, **options: Any) -> Any:
    """numpy compares rows only if they are its own integers. It does no arithmetic on them."""
    entries = data(ar)
    if options.get("axis") is not None and all(type(x) is int for x in entries.flat):
        entries = entries.astype(np.int64)
    return admit(np.unique(entries, *rest, **options), "numpy's unique")


def _lexsort(keys: Any) -> Any:
    ranks = [np.unique(data(key), return_inverse=True)[1] for key in keys]
    return admit(np.lexsort(ranks), "numpy's lexsort")


def _logical(connective: Any) -> Any:
    return lambda a, b: connective(builtin.boolean(a), builtin.boolean(b))


# What each of numpy's entrywise functions does to one entry.
SCALARS: dict[Any, Any] = {
    **{getattr(np, name): form for name, form in analysis.REAL.items() if hasattr(np, name)},
    **dict(zip(named(np, "add subtract multiply"), (operators.add, operators.sub, operators.mul))),
    **dict(zip(named(np, "divide floor_divide mod"), (operators.div, operators.floordiv, operators.mod))),
    **dict(zip(named(np, "less less_equal equal"), (partial(compare, r) for r in ("<", "<=", "==")))),
    **dict(zip(named(np, "greater greater_equal not_equal"), (partial(compare, r) for r in (">", ">=", "!=")))),
    **dict(zip(named(np, "bitwise_and bitwise_or bitwise_xor"), (operator.and_, operator.or_, operator.xor))),
    **dict(zip(named(np, "logical_and logical_or"), map(_logical, (operator.and_, operator.or_)))),
    **dict(zip(named(np, "minimum fmin maximum fmax"), (minimum, minimum, maximum, maximum))),
    np.logical_xor: _logical(operator.xor),
    np.logical_not: lambda x: negate(builtin.boolean(x)),
    np.invert: invert,
    np.left_shift: operators.lshift,
    np.right_shift: operator.rshift,
    np.bitwise_count: lambda x: operator.index(x).bit_count(),
    np.float_power: operators.power,
    np.square: lambda x: operators.mul(x, x),
    np.reciprocal: partial(operators.div, 1),
    np.negative: operators.neg,
    np.positive: operator.pos,
    np.conjugate: operator.pos,
    np.absolute: analysis.REAL["fabs"],
    np.sign: analysis.sign,
    np.rint: round,
    np.gcd: math.gcd,
    np.lcm: math.lcm,
    np.deg2rad: analysis.REAL["radians"],
    np.rad2deg: analysis.REAL["degrees"],
    np.logaddexp: lambda a, b: analysis.log(analysis.exp(a) + analysis.exp(b)),
}
UFUNC_METHODS = {"reduce": 1, "accumulate": 1, "outer": 2}


def _ufunc(function: np.ufunc, method: str = "__call__") -> Any:
    identity = {} if function.identity is None else {"identity": admit(function.identity, function.__name__)}
    entrywise = np.frompyfunc(SCALARS[function], function.nin, 1, **identity)
    if method == "at":
        return lambda a, indices, *b: entrywise.at(a, subscript(indices), *map(data, b))
    if method != "__call__" and method not in UFUNC_METHODS:
        return None
    exact = _exactly(getattr(entrywise, method), UFUNC_METHODS.get(method, ALL))

    def call(*arguments: Any, **options: Any) -> Any:
        if "where" in options:
            misuse("numpy's where= leaves entries unset. Use verify's where(condition, a, b).")
        return exact(*arguments, **options)

    return call


FORMS = by_identity(
    {
        **{f: _exactly(f, count) for count, names in MOVING.items() for f in named(np, names)},
        **{f: _exactly(f, count, _counted) for count, names in COMPUTING.items() for f in named(np, names)},
        **{f: _joining(f) for f in named(np, JOINING)},
        **{f: _product(f) for f in (np.dot, np.inner, np.vdot)},
        **{f: _ufunc(f) for f in SCALARS},
        **dict.fromkeys(named(np, "int8 int16 int32 int64 uint8 uint16 uint32 uint64 intp int_"), builtin.integer),
        **array_forms.FORMS,
        np.float64: builtin.real,
        np.bool_: builtin.boolean,
        np.unique: _unique,
        np.lexsort: _lexsort,
        np.insert: lambda arr, obj, values, axis=None: np.insert(data(arr), subscript(obj), data(values), axis),
        np.put: lambda a, ind, v: np.put(a, subscript(ind), data(v)),
        np.block: lambda arrays: admit(np.block(arrays), "numpy's block"),
        np.divmod: lambda a, b: (operators.floordiv(data(a), data(b)), operators.mod(data(a), data(b))),
        np.matmul: lambda a, b: operators.matmul(data(a), data(b)),
        np.linalg.multi_dot: lambda arrays: reduce(operators.matmul, map(data, arrays)),
        np.frompyfunc: lambda f, nin, nout: _exactly(np.frompyfunc(passed(f), nin, nout), ALL),
        np.load: checked(np.load),
    }
)


def _method(owner: np.ndarray, name: str) -> Any:
    if name in METHODS:
        return _exactly(getattr(owner, name), METHODS[name])
    form = FORMS.get(id(getattr(np, name, None))) if name not in ("resize", "compress") else None
    return form and partial(form, owner)


def form_of(function: Any) -> Any:
    owner = owner_of(function)
    if type(owner) is np.ndarray:
        return _method(owner, function.__name__)
    if type(owner) is np.ufunc:
        return _ufunc(owner, function.__name__) if owner in SCALARS else None
    if type(owner) in (np.bool_, np.str_, np.flatiter):
        return checked(function)
    return draws.form_of(function) if home_of(function).startswith("numpy.random") else FORMS.get(id(function))
