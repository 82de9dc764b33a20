"""The entries that numpy is given, and those that a `dtype` asks for."""

from collections.abc import Iterable, Iterator, Mapping, Set
from functools import partial, wraps
from typing import Any

import numpy as np
from flint import fq_default

from verify.exact.admission import package_of, promoted, truth_as_number
from verify.exact.libraries import builtin
from verify.exact.operators import counted
from verify.language.dtypes import NUMBERS
from verify.numbers.foreign import FLINT_MATRICES, falsy_zero, own_operators
from verify.numbers.functions import elementwise, objects
from verify.numbers.state import misuse
from verify.numbers.values import Q, Real, is_symbolic, number
from verify.usercode.sources import is_users

NARROW = (1, 2)  # bytes of a signed integer that is chosen for its width, as an unsigned one is
UNORDERED = (
    "numpy takes a set, or the keys or items of a dict, for one entry. Give it sorted(s) or list(d). "
    "To compare or combine two sets, use Python's operators."
)


def is_rational_list(x: Any) -> bool:
    """The commonest argument that is no array, which needs none of the care below."""
    return type(x) is list and {int, Q}.issuperset(map(type, x))


def data(x: Any) -> Any:
    """An argument as numpy should see it. Left to itself, it would make a list of integers fixed-width."""
    if isinstance(x, np.ndarray | str) or x is None:
        return x
    if is_rational_list(x):
        return np.fromiter(x, object, len(x))
    if isinstance(x, Mapping) and package_of(type(x)) == "networkx":  # a view, such as G.edges
        return data(list(x))
    if isinstance(x, Set):
        misuse(UNORDERED)
    if isinstance(x, Mapping):
        misuse("numpy does not read a dict. Give it list(d.values()), or list(d) for the keys.")
    if isinstance(x, FLINT_MATRICES):
        return data(x.tolist())
    array = objects(list(x) if isinstance(x, Iterator) else x)
    if array.ndim == 0 and not isinstance(x, int | Real | float | np.bool_):
        return _unpacked(x) if isinstance(x, Iterable) else x
    kinds = set(map(type, array.flat))
    if not kinds.isdisjoint((set, frozenset)):
        misuse("numpy would order sets by inclusion, and so miss equal ones. Keep them in a list, or in a set.")
    if kinds and kinds <= {bool, np.bool_}:
        return array.astype(bool)
    return promoted(array, array) if array.ndim else array


def _unpacked(x: Iterable[Any]) -> Any:
    """numpy would take any of these for one entry. That is right of a number of the user's, which has arithmetic."""
    if not is_users(type(x)):
        return data(list(x))
    if own_operators(x).isdisjoint(("__add__", "__mul__")):
        _refuse_whole(x)
    return x


def _refuse_whole(x: Any) -> None:
    misuse(f"numpy takes a {type(x).__name__} for one entry. Write list(x) for its members, or [x] for itself.")


def taking_sets(form: Any) -> Any:
    """For a function whose result is the same in whatever order it is given the members."""

    @wraps(form)
    def call(*arguments: Any, **options: Any) -> Any:
        return form(*map(_members, arguments), **options)

    return call


def _members(x: Any) -> Any:
    if not isinstance(x, Set):
        return x
    return sorted(x) if isinstance(x, set | frozenset) and is_rational_list(list(x)) else list(x)


def counts(x: Any) -> Any:
    """An argument that numpy will add and multiply, with its truth values as 0 or 1."""
    entries = data(x)
    if isinstance(entries, np.ndarray) and not {list, tuple}.isdisjoint(map(type, entries.flat)):
        misuse("The rows of this array differ in length, so numpy would join them in place of adding them.")
    return counted(entries)


def truths(x: Any) -> Any:
    """An argument whose entries numpy will take as true or false. A vector of the user's would be one true entry."""
    entries = data(x)
    if entries is x and isinstance(x, Iterable) and is_users(type(x)):
        _refuse_whole(x)
    return entries


def conditions(x: Any) -> Any:
    """An argument of which numpy will ask where it is not zero."""
    entries = truths(x)
    is_over_field = isinstance(entries, np.ndarray) and fq_default in map(type, entries.flat)
    return elementwise(falsy_zero, entries) if is_over_field else entries


def cast(x: Any, dtype: Any) -> Any:
    """The values that a `dtype` asks for. An integer is any integer from then on, and a float any real."""
    if dtype is NUMBERS:
        return elementwise(truth_as_number, x)
    kind = np.dtype(object if dtype is None else dtype)
    if kind.kind in "US":
        return np.asarray(x).astype(kind)
    if kind.kind == "b":
        truths = np.asarray(elementwise(builtin.boolean, x), dtype=object)
        truths = truths if any(map(is_symbolic, truths.flat)) else truths.astype(bool)
        return truths if truths.ndim or isinstance(x, np.ndarray) else truths.item()
    if kind.kind == "u" or (kind.kind == "i" and kind.itemsize in NARROW):
        return elementwise(partial(_fitting, np.iinfo(kind.name)), x)
    if kind.kind == "i":
        return elementwise(builtin.integer, x)
    if kind.kind == "O":
        return x if dtype is None or not isinstance(x, np.ndarray) else x.astype(object, copy=False)
    if kind != np.float64:
        misuse(f"There are no exact numbers of the type {kind}. Leave out the dtype.")
    return elementwise(lambda entry: builtin.real(entry) if isinstance(entry, str | float) else number(entry), x)


def _fitting(limits: np.iinfo, entry: Any) -> Any:
    """A cast to such a type may be meant to wrap. Whether a variable fits is for plain runs to tell."""
    value = builtin.integer(entry)
    if not limits.min <= value <= limits.max:
        misuse(
            f"This integer does not fit {limits.dtype}. To wrap it, reduce it with % {2**limits.bits}; "
            "to keep it whole, use int as the dtype."
        )
    return value
