"""What runs in place of the spellings that `misprints.py` finds."""

from typing import Any, NoReturn

import numpy as np

from verify.exact import operators
from verify.numbers.state import misuse
from verify.numbers.values import Real, is_truth


def _is_numeric(x: Any) -> bool:
    """Sets, truth values and the user's own classes have only Python's reading."""
    if isinstance(x, np.ndarray):
        return not operators.is_mask(x)
    return (type(x) is int or isinstance(x, Real)) and not is_truth(x)


def caret(a: Any, b: Any) -> Any:
    if _is_numeric(b) and (_is_numeric(a) or not hasattr(a, "__xor__")):
        misuse(operators.NO_POWER)
    return operators.xor(a, b)


def joined(middle: Any) -> Any:
    if _is_numeric(middle):
        misuse(
            "Python takes & and | before it compares. To join conditions, write `and` or `or`, or put each in "
            "brackets. If you mean the bits of two integers, put brackets around that operation."
        )
    return middle


def lone_number() -> NoReturn:
    misuse("Python reads `r == 0 or 1` as `(r == 0) or 1`. Write `r in (0, 1)`.")


def swapped(owner: Any, part: Any) -> Any:
    if isinstance(owner, np.ndarray) and isinstance(part, np.ndarray) and np.shares_memory(owner, part):
        misuse("numpy would overwrite this row or column before it is read. To swap two, write A[[i, j]] = A[[j, i]].")
    return part
