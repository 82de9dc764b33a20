"""Calls numpy's own code on arrays of objects, and looks at what comes back."""

from functools import wraps
from typing import Any

import numpy as np

from verify.exact import operators
from verify.exact.admission import admit
from verify.exact.calls import name_of
from verify.exact.guards import subscript
from verify.exact.libraries.array_data import cast, data
from verify.language.ambiguity import ambiguous, is_ambiguous, made_from
from verify.numbers.values import Q, is_truth

ALL = 99  # more arguments than any call has
DATA_OPTIONS = frozenset(("prepend", "append", "to_begin", "initial", "constant_values"))
EMPTY_VALUES = {np.sum: 0, np.prod: 1}  # on objects, numpy must be told what to start from


def _place(x: Any) -> Any:
    """A shape, an axis or an index. `np.delete` takes no whole fraction for one."""
    return x.numerator if type(x) is Q and x.is_integer() else subscript(x)


def exactly(function: Any, count: int, prepare: Any = data) -> Any:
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
            options["initial"] = cast(options["initial"].item(), dtype)
        result = admit(function(*given, **options), name)
        return result if dtype is None else cast(result, dtype)

    return call


def are_masks(arguments: Any) -> bool:
    return all(is_truth(x) or operators.is_mask(x) for x in map(data, arguments) if not isinstance(x, str))


def inheriting(result: Any, quantifier: Any, sources: Any) -> Any:
    arrays = [source for source in sources if isinstance(source, np.ndarray)]
    inherits = arrays and quantifier(map(is_ambiguous, arrays)) and operators.is_mask(result)
    return ambiguous(result) if inherits else result


def keeping_readings(form: Any) -> Any:
    """A copy of `a != b`, or of a list of it, still has its two readings."""

    @wraps(form)
    def call(x: Any, *rest: Any, **options: Any) -> Any:
        return made_from(inheriting(form(x, *rest, **options), any, [x]), x)

    return call
