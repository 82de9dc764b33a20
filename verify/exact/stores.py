"""Assignment into an array. A claim's arrays hold objects, so numpy no longer converts what is stored in them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from verify.exact.admission import truth_as_number
from verify.language.keys import require_fit
from verify.language.statements import truth
from verify.numbers.foreign import FLINT_STRUCTURES, refuse_taken_apart
from verify.numbers.functions import elementwise
from verify.numbers.state import misuse, state
from verify.numbers.values import Q, Real, for_flint, is_truth

CONVERTING = {*FLINT_STRUCTURES, np.ndarray, np.flatiter}  # dicts join them once flint is in use
RATIONAL = frozenset((int, Q))
Conversion = Callable[[Any], Any]


def _conversion(array: np.ndarray) -> Conversion | None:
    """An array of numbers stays one, and so does a mask. Any other array takes what it is given."""
    if array.dtype != object or not array.size:
        return None
    first = array.item(0)
    if is_truth(first):
        return truth if all(map(is_truth, array.flat)) else None
    return truth_as_number if isinstance(first, int | Real | float) else None


def require_writable(array: np.ndarray) -> None:
    if not (array.flags.writeable or state.tracing):  # a trace locks arrays of its own, and waits for numpy's error
        misuse(
            "This array cannot be changed. If it comes from np.asarray with a dtype, it may be a copy or the array "
            "itself: write np.array(...) for a copy, or leave out the dtype."
        )


class _Converting:
    __slots__ = ("owner",)

    def __init__(self, owner: Any) -> None:
        self.owner = owner

    def __getitem__(self, index: Any) -> Any:
        return self.owner[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        put(value, self.owner, index)


def put(value: Any, owner: Any, index: Any) -> None:
    """`owner[index] = value`, with the operands in the order in which Python evaluates them."""
    if type(value) in RATIONAL and type(owner) is np.ndarray and owner.size and type(owner.item(0)) in RATIONAL:
        try:
            owner[index] = value  # the common case must stay cheap
        except ValueError:
            require_writable(owner)
            raise
    elif isinstance(owner, dict):
        require_fit(index, owner)
        owner[index] = value
    elif type(owner) in FLINT_STRUCTURES:
        owner[index] = for_flint(value)
    else:
        array = owner.base if type(owner) is np.flatiter else owner
        require_writable(array)
        if not isinstance(value, int | Real | np.ndarray) and isinstance(place := owner[index], np.ndarray):
            refuse_taken_apart(value, place.ndim)
        owner[index] = _converted(_conversion(array), value)


def _converted(convert: Conversion | None, value: Any) -> Any:
    if convert is None:
        return value
    if convert is truth_as_number and not any(map(is_truth, np.asarray(value, dtype=object).flat)):
        return value  # it may be a list that is to be one entry
    return elementwise(convert, value)


def target(owner: Any) -> Any:
    """The `a` of `a[i] = value`."""
    return _Converting(owner) if type(owner) in CONVERTING else owner


def storing(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a function that writes into its first argument, such as `np.put`."""

    def call(array: Any, /, *arguments: Any, **options: Any) -> None:
        require_writable(array)
        convert = _conversion(array)
        function(array, *arguments, **options)
        if convert:
            array[...] = elementwise(convert, array)

    return call
