"""The `dtype` of an array of numbers. numpy's would be one of integers or of floats, and a claim's is neither."""

from typing import Any, NoReturn

import numpy as np

from verify.numbers.state import misuse, state

NO_DTYPE = (
    "A claim's arrays hold exact numbers, and have no dtype to ask about. For whole entries, write a == floor(a)."
)
NOT_NUMBERS = "bUS"  # the kinds of dtype that it certainly is not


class NumbersDtype:
    """It can be handed back to numpy, as in `np.zeros(n, dtype=a.dtype)`, and it is not that of bools or text."""

    __slots__ = ()
    dtype = np.dtype(object)  # what numpy takes it for

    def __eq__(self, other: Any) -> bool:
        differs = other is None or (isinstance(other, type | str | np.dtype) and np.dtype(other).kind in NOT_NUMBERS)
        return False if differs else misuse(NO_DTYPE)

    def __hash__(self) -> NoReturn:
        misuse(NO_DTYPE)

    def __repr__(self) -> str:
        return misuse(NO_DTYPE) if state.guarded and not state.showing else "exact numbers"

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_") or not hasattr(np.dtype, name):
            raise AttributeError(name)
        misuse(NO_DTYPE)


NUMBERS = NumbersDtype()


def require_known_dtype(dtype: Any, other: Any) -> None:
    """For a question that numpy answers, which would take it for the dtype of objects."""
    if dtype is NUMBERS and isinstance(other, type | str | np.dtype) and other not in (bool, np.bool_):
        misuse(NO_DTYPE)
