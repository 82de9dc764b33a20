"""What runs in place of the spellings that `misprints.py` finds."""

from collections import Counter
from collections.abc import Set
from typing import Any, NoReturn

import numpy as np

from verify.exact import operators
from verify.language.equality import is_number
from verify.language.statements import Compound
from verify.numbers.foreign import FLINT_TYPES
from verify.numbers.state import misuse
from verify.numbers.values import is_truth
from verify.usercode.sources import is_users


def _is_set(x: Any) -> bool:
    """Or a multiset."""
    return isinstance(x, Set | Counter)


def _is_condition(x: Any) -> bool:
    return is_truth(x) or operators.is_mask(x) or isinstance(x, Compound)


def _has_written(x: Any, *methods: str) -> bool:
    """Whether the user has given its class one of these."""
    return any(is_users(base) and method in vars(base) for base in type(x).__mro__ for method in methods)


def caret(a: Any, b: Any) -> Any:
    """Sets, conditions, and values whose ^ the user has written, have only Python's reading."""
    is_logic = _is_set(a) or _is_set(b) or (_is_condition(a) and _is_condition(b))
    if not (is_logic or _has_written(a, "__xor__") or _has_written(b, "__rxor__")):
        misuse(operators.NO_POWER)
    return operators.xor(a, b)


def joined(value: Any) -> Any:
    """What & or | gave, where a comparison comes before or after it with no brackets in between."""
    if not (_is_set(value) or _is_condition(value) or _has_written(value, "__and__", "__or__")):
        misuse(
            "Python takes & and | before it compares. To join conditions, write `and` or `or`, or put each in "
            "brackets. If you mean the bits of two integers, put brackets around that operation."
        )
    return value


def _is_value(x: Any) -> bool:
    return is_number(x) or type(x) is str or type(x) in FLINT_TYPES


def lone(value: Any) -> Any:
    """What follows `r == 0 or`, with no comparison of its own."""
    if _is_value(value):
        misuse(
            "Python does not compare r with both values in `r == 0 or 1` or `r == (0 or 1)`. Write `r in (0, 1)`. "
            "To ask whether n is zero, write `n != 0`; and for a default, `n if n else 1`."
        )
    return value


def lone_case(value: Any) -> Any:
    if _is_value(value):
        misuse(
            "Python reads `a == 1 if c else 0` as `(a == 1) if c else 0`. Write `a == (1 if c else 0)`; "
            "or, for a condition, write True or False after the else."
        )
    return value


def equivalence() -> NoReturn:
    misuse(
        "Python reads `x > 0 == y > 0` as one chain. For an equivalence, write `(x > 0) == (y > 0)`. "
        "For the chain, write `x > 0 and 0 == y > 0`."
    )


def swapped(owner: Any, part: Any) -> Any:
    if isinstance(owner, np.ndarray) and isinstance(part, np.ndarray) and np.shares_memory(owner, part):
        misuse("numpy would overwrite this row or column before it is read. To swap two, write A[[i, j]] = A[[j, i]].")
    return part
