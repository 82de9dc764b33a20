"""numpy. Its arrays hold Python's integers and our own numbers, so nothing in them wraps or rounds."""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from verify.exact import operators
from verify.exact.admission import admit, as_mask, promoted
from verify.exact.calls import checked, home_of, name_of, owner_of, passed
from verify.exact.guards import subscript
from verify.exact.libraries import (
    analysis,
    array_forms,
    array_products,
    builtin,
    by_identity,
    constructors,
    draws,
    histograms,
    linear,
    named,
    polynomials,
)
from verify.exact.libraries.array_calls import ALL, are_masks, exactly, inheriting, keeping_readings
from verify.exact.libraries.array_data import cast, conditions, counts, data, is_rational_list, taking_sets
from verify.exact.libraries.array_options import restricted
from verify.exact.libraries.ufuncs import SCALARS, ufunc_form
from verify.exact.stores import storing
from verify.language.ambiguity import listed
from verify.language.dtypes import NUMBERS, require_known_dtype
from verify.language.nesting import refuse_nested, require_same_depth
from verify.numbers.foreign import require_real
from verify.numbers.state import misuse

# numpy's own code is exact on arrays of objects. Each line gives how many leading arguments are data; the others are
# shapes, axes and indices. These functions only move or compare entries.
MOVING = {
    0: "ndindex triu_indices tril_indices diag_indices unravel_index ravel_multi_index ix_ broadcast_shapes "
    "iinfo errstate seterr set_printoptions binary_repr base_repr",
    1: "reshape ravel transpose moveaxis swapaxes rollaxis squeeze expand_dims flip fliplr flipud rot90 roll repeat "
    "tile take take_along_axis delete diag diagflat diagonal tril triu split array_split hsplit vsplit broadcast_to "
    "resize copy shape size ndim argmax argmin partition "
    "argpartition ndenumerate triu_indices_from tril_indices_from diag_indices_from "
    "matrix_transpose permute_dims real array2string",
    2: "searchsorted isin setdiff1d",
    ALL: "meshgrid atleast_1d atleast_2d atleast_3d broadcast_arrays",
}
FILLING = (np.diag, np.diagflat, np.tril, np.triu)  # they put in the number 0, even among bools
# Likewise, but they add and multiply, so truth values count as 0 or 1.
COUNTING = "cumsum cumprod cumulative_sum cumulative_prod trace vander"
TESTING = "nonzero flatnonzero argwhere count_nonzero"
SELECTING = "extract compress"  # their first argument is a condition
MERGING = "append intersect1d union1d setxor1d"  # of two arrays
JOINING = "concatenate concat stack hstack vstack dstack column_stack"
STORING = {2: "fill_diagonal copyto", ALL: "putmask place"}
ORDERLESS = """sum prod min amin max amax ptp mean median var std sort count_nonzero
    unique isin union1d intersect1d setxor1d setdiff1d"""
OF_REALS = (np.real, np.correlate)  # numpy takes an array of objects for a real one
COPYING_PADS = ("constant", "edge", "wrap", "reflect", "symmetric")
# Methods with no function of the same name and meaning. None of their arguments is data.
METHODS = ("reshape", "transpose", "flatten", "copy", "item", "sort", "partition", "setflags", "__len__", "__iter__")


def _moving(function: Any, count: int) -> Any:
    """Whatever is moved out of `a != b` still has its two readings."""
    exact = exactly(function, count)

    def call(*arguments: Any, **options: Any) -> Any:
        result = exact(*arguments, **options)
        if function in FILLING and are_masks(arguments[:1]) and not operators.is_mask(result):
            result = cast(result, bool)
        return inheriting(result, any, [*arguments, getattr(function, "__self__", None)])

    return call


def _selecting(function: Any) -> Any:
    exact = _moving(function, 2)
    return lambda condition, *rest, **options: exact(conditions(condition), *rest, **options)


def _joining(function: Any) -> Any:
    exact = exactly(function, 0)

    def call(arrays: Any, *rest: Any, **options: Any) -> Any:
        pieces = [data(array) for array in arrays]
        for one, other in pairwise(pieces):
            require_same_depth(one, other)
        return inheriting(promoted(exact(pieces, *rest, **options), *pieces), any, pieces)

    return call


def _merging(function: Any) -> Any:
    exact = _moving(function, 2)

    def call(a: Any, b: Any, *rest: Any, **options: Any) -> Any:
        if isinstance(result := exact(a, b, *rest, **options), tuple):  # the entries, and their indices
            return promoted(result[0], a, b), *result[1:]
        return promoted(result, a, b)

    return call


def _diff(a: Any, n: int = 1, axis: int = -1, *given: Any, **ends: Any) -> Any:
    """Of a mask, it tells where neighbours differ."""
    if n == 0:
        return a
    ends |= zip(("prepend", "append"), given)
    steps = exactly(np.diff, 1, counts)(a, n, axis, **ends)
    return cast(operators.mod(steps, 2), bool) if are_masks([a, *ends.values()]) else steps


def _insert(arr: Any, obj: Any, values: Any, axis: int | None = None) -> Any:
    if are_masks([arr]):
        return as_mask(np.insert(data(arr).astype(object), subscript(obj), cast(data(values), bool), axis))
    return np.insert(counts(arr), subscript(obj), counts(values), axis)


def _trim_zeros(filt: Any, trim: Any = "fb") -> Any:
    trimmed = np.trim_zeros(conditions(filt), trim)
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
        options["constant_values"] = cast(data(value), bool) if are_masks([array]) else counts(value)
    return _moving(np.pad, 1)(array, pad_width, mode, **options)


def _argsort(a: Any, axis: int | None = -1, kind: Any = None, *, stable: Any = None) -> Any:
    """Equal entries keep their order. Unless it is asked for that, numpy's order varies with the processor."""
    return admit(np.argsort(data(a), axis, stable=True), "numpy's argsort")


def _lexsort(keys: Any) -> Any:
    ranks = [np.unique(data(key), return_inverse=True)[1] for key in keys]
    return admit(np.lexsort(ranks), "numpy's lexsort")


def _converting(dtype: type) -> Any:
    """For np.int64 and its kin, which take arrays too."""
    return lambda x=0: constructors.FORMS[np.asarray](x, dtype) if isinstance(x, np.ndarray) else cast(x, dtype)


def _is_subtype(arg1: Any, arg2: Any) -> bool:
    require_known_dtype(arg1, arg2)
    return np.issubdtype(arg1, arg2)


def _folding(function: Any, on_lists: Any) -> Any:
    """`np.prod([...])` is often written in an inner loop, where making the array would cost more than the product."""
    general = exactly(function, 1, counts)

    def call(a: Any, *rest: Any, **options: Any) -> Any:
        return on_lists(a) if is_rational_list(a) and not (rest or options) else general(a, *rest, **options)

    return call


def _of_reals(function: Any, form: Any) -> Any:
    def call(*arguments: Any, **options: Any) -> Any:
        for argument in arguments:
            require_real(np.ravel(data(argument)), name_of(function))
        return form(*arguments, **options)

    return call


def _listing(forms: dict[Any, Any]) -> dict[int, Any]:
    forms |= {function: taking_sets(forms[function]) for function in named(np, ORDERLESS)}
    forms |= {function: _of_reals(function, forms[function]) for function in OF_REALS}
    return by_identity({function: restricted(form, function.__name__) for function, form in forms.items()})


FORMS: dict[int, Any] = _listing(
    {
        **{f: _moving(f, count) for count, names in MOVING.items() for f in named(np, names)},
        **{f: exactly(f, 1, counts) for f in named(np, COUNTING)},
        **{f: exactly(f, 1, conditions) for f in named(np, TESTING)},
        **{f: _selecting(f) for f in named(np, SELECTING)},
        **{f: _merging(f) for f in named(np, MERGING)},
        **{f: _joining(f) for f in named(np, JOINING)},
        **{f: ufunc_form(f) for f in SCALARS},
        **{f: _converting(f) for f in named(np, "int8 int16 int32 int64 uint8 uint16 uint32 uint64 intp int_")},
        **constructors.FORMS,
        **array_forms.FORMS,
        **array_products.FORMS,
        **polynomials.FORMS,
        **linear.FORMS,
        **histograms.FORMS,
        **{f: keeping_readings(constructors.FORMS[f]) for f in (np.array, np.astype)},
        np.sort: keeping_readings(array_forms.FORMS[np.sort]),
        **{f: storing(_moving(f, count)) for count, names in STORING.items() for f in named(np, names)},
        np.sum: _folding(np.sum, builtin.total),
        np.prod: _folding(np.prod, analysis.product),
        np.pad: _pad,
        np.trim_zeros: _trim_zeros,
        np.issubdtype: _is_subtype,
        np.polyder: lambda p, m=1: exactly(np.polyder, 1, counts)(p, m) if m else data(p),
        np.diff: _diff,
        np.ediff1d: exactly(np.ediff1d, ALL, counts),
        np.float64: builtin.real,
        np.bool_: _converting(bool),
        np.dtype: lambda dtype: dtype if dtype is NUMBERS else np.dtype(dtype),
        np.unique: _unique,
        np.argsort: _argsort,
        np.lexsort: _lexsort,
        np.insert: _insert,
        np.put: storing(lambda a, ind, v: np.put(a, subscript(ind), data(v))),
        np.block: _block,
        np.divmod: lambda a, b: (operators.floordiv(data(a), data(b)), operators.mod(data(a), data(b))),
        np.frompyfunc: lambda f, nin, nout: exactly(np.frompyfunc(passed(f), nin, nout), ALL),
        np.load: checked(np.load),
    }
)


def _method(owner: np.ndarray, name: str) -> Any:
    if name == "fill":
        return partial(storing(np.ndarray.fill), owner)
    if name == "tolist":
        return partial(listed, lambda array: admit(array.tolist(), "numpy's tolist"), owner)
    if name in ("sort", "partition"):
        refuse_nested(owner)
    if name in METHODS:
        return restricted(_moving(getattr(owner, name), 0), f"ndarray.{name}", name)
    form = FORMS.get(id(getattr(np, name, None))) if name not in ("resize", "compress") else None
    if name in ("conj", "conjugate"):
        return partial(array_products.conjugated, owner)
    return form and partial(form, owner)


def form_of(function: Any) -> Any:
    owner = owner_of(function)
    if type(owner) is np.ndarray:
        return _method(owner, function.__name__)
    if type(owner) is np.ufunc:
        return ufunc_form(owner, function.__name__) if owner in SCALARS else None
    if type(owner) in (np.bool_, np.str_, np.flatiter):
        return checked(function)
    return draws.form_of(function) if home_of(function).startswith("numpy.random") else FORMS.get(id(function))
