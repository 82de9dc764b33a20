"""Arrays whose entries are tuples, lists or sets, as those of `Vector(Permutations(3), 2)` are.

numpy keeps each such entry whole, but takes the same value apart when it is given it in any other way.
"""

from typing import Any

import numpy as np

from verify.numbers.functions import ARRAYS
from verify.numbers.state import misuse

GROUPS = (*ARRAYS, set, frozenset)


def is_nested(x: Any) -> bool:
    return type(x) is np.ndarray and x.size > 0 and isinstance(x.item(0), GROUPS)


def refuse_nested(x: Any) -> None:
    if is_nested(x):
        misuse(
            f"numpy would misread this array, each of whose entries is a {type(x.item(0)).__name__}. Write list(w) to "
            "keep its entries whole, or np.array(w.tolist()) for a table of their numbers."
        )


def require_same_depth(a: Any, b: Any) -> None:
    """For the operands of an operator."""
    if isinstance(a, ARRAYS) and isinstance(b, ARRAYS) and is_nested(a) != is_nested(b):
        refuse_nested(a)
        refuse_nested(b)
