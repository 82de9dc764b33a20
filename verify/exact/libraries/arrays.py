"""numpy. Its arrays hold Python's integers and our own numbers, so nothing in them wraps or rounds."""

import math
import operator
from functools import partial, reduce, wraps
from typing import Any

import numpy as np

from verify.exact import operators
from verify.exact.admission import admit, promoted
from verify.exact.calls import checked, home_of, name_of, owner_of, passed
from verify.exact.guards import subscript
from verify.exact.libraries import analysis, array_forms, builtin, by_identity, draws, linear, named, polynomials
from verify.exact.libraries.array_data import cast, counts, data
from verify.exact.libraries.array_options import OUT, restricted
from verify.exact.stores import storing
from verify.language.equality import require_known_dtype
from verify.language.statements import ambiguous, compare, invert, is_ambiguous, listed, negate
from verify.numbers.functions import elementwise, maximum, minimum, where
from verify.numbers.state import misuse
from verify.numbers.values import Q, is_truth, number

ALL = 99  # more arguments than any call has
# numpy's own code is exact on arrays of objects. Each line gives how many leading arguments are data; the others are
# shapes, axes and indices. These functions only move or compare entries.
MOVING = {
    0: "ndindex triu_indices tril_indices diag_indices unravel_index ravel_multi_index ix_ broadcast_shapes "
    "iinfo dtype errstate seterr set_printoptions binary_repr base_repr",
    1: "reshape ravel transpose moveaxis swapaxes rollaxis squeeze expand_dims flip fliplr flipud rot90 roll repeat "
    "tile take take_along_axis delete diag diagflat diagonal tril triu split array_split hsplit vsplit broadcast_to "
    "resize copy shape size ndim nonzero flatnonzero argwhere count_nonzero argmax argmin argsort partition "
    "argpartition ndenumerate triu_indices_from tril_indices_from diag_indices_from "
    "matrix_transpose permute_dims real array2string",
    2: "searchsorted isin setdiff1d extract compress",
    ALL: "meshgrid atleast_1d atleast_2d atleast_3d broadcast_arrays",
}
FILLING = (np.diag, np.diagflat, np.tril, np.triu)  # they put in the number 0, even among bools
# Likewise, but they add and multiply, so truth values count as 0 or 1.
COUNTING = "sum prod cumsum cumprod cumulative_sum cumulative_prod trace vander"
MULTIPLYING = "outer kron"  # of masks, they give a mask
# On masks alone, numpy would read their sums as `or`.
SUMMING_PRODUCTS = {
    2: "dot inner cross convolve correlate tensordot polyval polyadd polysub polymul",
    ALL: "einsum",
}
MERGING = "append intersect1d union1d setxor1d"  # of two arrays
JOINING = "concatenate concat stack hstack vstack dstack column_stack"
DATA_OPTIONS = frozenset(("prepend", "append", "to_begin", "initial", "constant_values"))
EMPTY_VALUES = {np.sum: 0, np.prod: 1}  # on objects, numpy must be told what to start from
STORING = {2: "fill_diagonal copyto", ALL: "putmask place"}
COPYING_PADS = ("constant", "edge", "wrap", "reflect", "symmetric")
# Methods with no function of the same name and meaning. None of their arguments is data.
METHODS = ("reshape", "transpose", "flatten", "copy", "item", "sort", "partition", "setflags", "__len__", "__iter__")


def _place(x: Any) -> Any:
    """A shape, an axis or an index. `np.delete` takes no whole fraction for one."""
    return x.numerator if type(x) is Q and x.is_integer() else subscript(x)


def _exactly(function: Any, count: int, prepare: Any = data) -> Any:
    name = name_of(function)

    def call(*arguments: Any, **options: Any) -> Any:
        dtype = options.pop("dtype", None) if count else None
        given = [prepare(x) if index < count else _place(x) for index, x in enumerate(arguments)]
        if dtype is not None and np.dtype(dtype).kind in "iub":  # numpy converts each entry before it computes
            given[:count] = [cast(x, dtype) for x in given[:count]]
        if "where" in options and function in EMPTY_VALUES:
            options.setdefault("initial", EMPTY_VALUES[function])
        options = {key: prepare(x) if key in DATA_OPTIONS else subscript(x) for key, x in options.items()}
        if isinstance(options.get("initial"), np.ndarray):  # numpy would take it for one entry
            options["initial"] = options["initial"].item()
        result = admit(function(*given, **options), name)
        return result if dtype is None else cast(result, dtype)

    return call


def _are_masks(arguments: Any) -> bool:
    return all(is_truth(x) or operators.is_mask(x) for x in map(data, arguments) if not isinstance(x, str))


def _moving(function: Any, count: int) -> Any:
    """Whatever is moved out of `a != b` still has its two readings."""
    exact = _exactly(function, count)

    def call(*arguments: Any, **options: Any) -> Any:
        result = exact(*arguments, **options)
        if function in FILLING and _are_masks(arguments[:1]):
            result = cast(result, bool)
        return _inheriting(result, any, [*arguments, getattr(function, "__self__", None)])

    return call


def _inheriting(result: Any, quantifier: Any, sources: Any) -> Any:
    arrays = [source for source in sources if isinstance(source, np.ndarray)]
    inherits = arrays and quantifier(map(is_ambiguous, arrays)) and operators.is_mask(result)
    return ambiguous(result) if inherits else result


def _joining(function: Any) -> Any:
    exact = _exactly(function, 0)

    def call(arrays: Any, *rest: Any, **options: Any) -> Any:
        pieces = [data(array) for array in arrays]
        return _inheriting(promoted(exact(pieces, *rest, **options), *pieces), any, pieces)

    return call


def _merging(function: Any) -> Any:
    exact = _moving(function, 2)

    def call(a: Any, b: Any, *rest: Any, **options: Any) -> Any:
        if isinstance(result := exact(a, b, *rest, **options), tuple):  # the entries, and their indices
            return promoted(result[0], a, b), *result[1:]
        return promoted(result, a, b)

    return call


def _multiplying(function: Any) -> Any:
    exact = _exactly(function, 2, counts)
    return lambda a, b: _inheriting(cast(exact(a, b), bool), any, (a, b)) if _are_masks((a, b)) else exact(a, b)


def _summing_products(function: Any, count: int) -> Any:
    exact = _exactly(function, count, counts)

    def call(*arguments: Any, **options: Any) -> Any:
        if _are_masks(arguments[:count]):
            operators.refuse_masks(name_of(function))
        return exact(*arguments, **options)

    return call


def _diff(a: Any, n: int = 1, axis: int = -1, *given: Any, **ends: Any) -> Any:
    """Of a mask, it tells where neighbours differ."""
    if n == 0:
        return a
    ends |= zip(("prepend", "append"), given)
    steps = _exactly(np.diff, 1, counts)(a, n, axis, **ends)
    return cast(operators.mod(steps, 2), bool) if _are_masks([a, *ends.values()]) else steps


def _insert(arr: Any, obj: Any, values: Any, axis: int | None = None) -> Any:
    prepare = data if _are_masks([arr]) else counts
    return np.insert(prepare(arr), subscript(obj), prepare(values), axis)


def _trim_zeros(filt: Any, trim: Any = "fb") -> Any:
    trimmed = np.trim_zeros(data(filt), trim)
    return type(filt)(trimmed) if isinstance(filt, list | tuple) else trimmed


def _block(arrays: Any) -> Any:
    def prepared(x: Any) -> Any:
        return [prepared(item) for item in x] if type(x) is list else data(x)

    return promoted(whole := admit(np.block(prepared(arrays)), "numpy's block"), whole)


def _unique(
    ar: Any, return_index: Any = False, return_inverse: Any = False, return_counts: Any = False, axis: Any = None
) -> Any:
    """numpy compares rows only if they are its own integers, so it is given the ranks of the entries."""
    entries, wanted = data(ar), (return_index, return_inverse, return_counts)
    if axis is None:
        return admit(np.unique(entries, *wanted), "numpy's unique")
    values, ranks = np.unique(entries, return_inverse=True)
    found: Any = np.unique(ranks.reshape(entries.shape), *wanted, axis)
    return admit((values[found[0]], *found[1:]) if isinstance(found, tuple) else values[found], "numpy's unique")


def _pad(array: Any, pad_width: Any, mode: Any = "constant", **options: Any) -> Any:
    if mode not in COPYING_PADS:
        misuse(f"np.pad is exact in the modes {', '.join(COPYING_PADS)}. Compute the value, and give constant_values=.")
    if mode == "constant":  # numpy would pad with its own 0, whatever the array holds
        value = options.get("constant_values", 0)
        options["constant_values"] = cast(data(value), bool) if _are_masks([array]) else counts(value)
    return _moving(np.pad, 1)(array, pad_width, mode, **options)


def _keeping_readings(form: Any) -> Any:
    """A copy of `a != b` still has its two readings."""
    return wraps(form)(lambda x, *rest, **options: _inheriting(form(x, *rest, **options), any, [x]))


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
    np.heaviside: lambda x, middle: where(x > 0, 1, where(x < 0, 0, number(middle))),
    np.gcd: math.gcd,
    np.lcm: math.lcm,
    np.deg2rad: analysis.REAL["radians"],
    np.rad2deg: analysis.REAL["degrees"],
    np.logaddexp: lambda a, b: analysis.log(analysis.exp(a) + analysis.exp(b)),
}
UFUNC_METHODS = {"reduce": 1, "accumulate": 1, "outer": 2}
# On floats, numpy's own results for these do not follow their definition.
UNSTEADY = ((np.arctan2, "reduce"), (np.arctan2, "accumulate"), (np.power, "reduce"))
COUNTED = (np.add, np.multiply)
FROM_ZERO = (np.gcd, np.hypot)  # a reduction of one entry must still drop its sign
LOGICAL = (np.logical_and, np.logical_or, np.logical_xor)
NEGATING = (np.not_equal, np.logical_not, np.invert)
DISJUNCTIONS = (np.logical_or, np.bitwise_or, np.maximum)  # beside a plain mask, they are meant entry by entry


def _ufunc(function: np.ufunc, method: str = "__call__") -> Any:
    identity = {} if function.identity is None else {"identity": admit(function.identity, function.__name__)}
    entrywise = np.frompyfunc(SCALARS[function], function.nin, 1, **identity)
    if method == "at":
        return storing(lambda a, indices, *b: entrywise.at(a, subscript(indices), *map(data, b)))
    if method != "__call__" and (method not in UFUNC_METHODS or (function, method) in UNSTEADY):
        return None
    exact = _exactly(getattr(entrywise, method), UFUNC_METHODS.get(method, ALL))
    is_reduction = method in ("reduce", "accumulate")
    # numpy's own table says where bools stay bools. A sum or a product along an axis counts them.
    keeps_masks = "?" * function.nin + "->?" in function.types and not (is_reduction and function in COUNTED)
    gives_truths = "dd->?" in function.types

    def call(*arguments: Any, **options: Any) -> Any:
        if gives_truths:  # a dtype describes its result, and must not convert its operands
            options.pop("dtype", None)
        if not is_reduction and len(arguments) > function.nin:
            misuse(OUT)
        if method == "reduce" and function in FROM_ZERO:
            options.setdefault("initial", 0)
        operands = [data(x) for x in arguments[: 1 if is_reduction else function.nin]]
        on_masks = keeps_masks and options.get("dtype") is None and _are_masks(operands)
        if on_masks and function is np.add:
            operators.refuse_masks("np.add")
        if is_reduction and not (on_masks or gives_truths):
            operands = [counts(operands[0])]
        elif is_reduction and function in LOGICAL:  # the first entry meets no operator
            operands = [cast(operands[0], bool)]
        result = exact(*operands, *arguments[len(operands) :], **options)
        result = elementwise(builtin.boolean, result) if on_masks else result
        if function in NEGATING and isinstance(result, np.ndarray) and operators.is_mask(result):
            return ambiguous(result)
        return result if is_reduction else _inheriting(result, all if function in DISJUNCTIONS else any, operands)

    return restricted(call, f"ufunc.{method}", function.__name__)


def _is_subtype(arg1: Any, arg2: Any) -> bool:
    require_known_dtype(arg1, arg2)
    return np.issubdtype(arg1, arg2)


def _listing(forms: dict[Any, Any]) -> dict[int, Any]:
    return by_identity({function: restricted(form, function.__name__) for function, form in forms.items()})


FORMS: dict[int, Any] = _listing(
    {
        **{f: _moving(f, count) for count, names in MOVING.items() for f in named(np, names)},
        **{f: _exactly(f, 1, counts) for f in named(np, COUNTING)},
        **{f: _multiplying(f) for f in named(np, MULTIPLYING)},
        **{f: _summing_products(f, count) for count, names in SUMMING_PRODUCTS.items() for f in named(np, names)},
        **{f: _merging(f) for f in named(np, MERGING)},
        **{f: _joining(f) for f in named(np, JOINING)},
        **{f: _ufunc(f) for f in SCALARS},
        **dict.fromkeys(named(np, "int8 int16 int32 int64 uint8 uint16 uint32 uint64 intp int_"), builtin.integer),
        **array_forms.FORMS,
        **polynomials.FORMS,
        **linear.FORMS,
        **{f: _keeping_readings(array_forms.FORMS[f]) for f in (np.array, np.astype, np.sort)},
        **{f: storing(_moving(f, count)) for count, names in STORING.items() for f in named(np, names)},
        np.pad: _pad,
        np.trim_zeros: _trim_zeros,
        np.issubdtype: _is_subtype,
        np.vdot: lambda a, b: FORMS[id(np.dot)](np.ravel(data(a)), np.ravel(data(b))),  # numpy's fails on no entries
        np.polyder: lambda p, m=1: _exactly(np.polyder, 1, counts)(p, m) if m else data(p),
        np.diff: _diff,
        np.ediff1d: _exactly(np.ediff1d, ALL, counts),
        np.float64: builtin.real,
        np.bool_: builtin.boolean,
        np.unique: _unique,
        np.lexsort: _lexsort,
        np.insert: _insert,
        np.put: storing(lambda a, ind, v: np.put(a, subscript(ind), data(v))),
        np.block: _block,
        np.divmod: lambda a, b: (operators.floordiv(data(a), data(b)), operators.mod(data(a), data(b))),
        np.matmul: lambda a, b: operators.matmul(data(a), data(b)),
        np.linalg.multi_dot: lambda arrays: reduce(operators.matmul, map(data, arrays)),
        np.frompyfunc: lambda f, nin, nout: _exactly(np.frompyfunc(passed(f), nin, nout), ALL),
        np.load: checked(np.load),
    }
)


def _method(owner: np.ndarray, name: str) -> Any:
    if name == "fill":
        return partial(storing(np.ndarray.fill), owner)
    if name == "tolist":
        return partial(listed, lambda array: admit(array.tolist(), "numpy's tolist"), owner)
    if name in METHODS:
        return restricted(_moving(getattr(owner, name), 0), f"ndarray.{name}", name)
    form = FORMS.get(id(getattr(np, name, None))) if name not in ("resize", "compress") else None
    if name in ("conj", "conjugate"):  # unlike the function, it keeps a mask
        return owner.copy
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
