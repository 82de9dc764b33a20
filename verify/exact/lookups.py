"""`in`, `count` and sets, which ask `==` without writing it. They are held to the same rules as `==` itself."""

from collections import deque
from collections.abc import Iterator, KeysView, ValuesView
from typing import Any

import numpy as np

from verify.language.equality import PLAIN, require_unequal, require_value
from verify.language.statements import compare
from verify.numbers.foreign import FLINT_STRUCTURES

LISTED = (list, tuple, deque, ValuesView)
HASHED = (set, frozenset, dict, KeysView)
_flint_is_used = False  # until it is, no set can hold a residue, and looking up an integer needs no second thought


def expect_flint() -> None:
    global _flint_is_used
    _flint_is_used = True


def member(x: Any, container: Any) -> bool:
    """`x in container`."""
    if type(x) in PLAIN and not _flint_is_used:
        return x in container
    if isinstance(container, HASHED):
        if x in container:
            return True
        if type(x) is tuple is type(next(iter(container), x)) and PLAIN.issuperset(map(type, x)):
            return False  # the common case must stay cheap
        return _is_under_another_hash(x, container)
    if isinstance(container, np.ndarray) and isinstance(x, np.ndarray | list | tuple) and container.ndim > 1:
        # numpy would ask only whether some entry of x matches.
        return any(np.shape(row) == np.shape(x) and all(compare("==", row, x).flat) for row in container)
    if type(x) in PLAIN:
        return x in container
    if isinstance(container, Iterator):
        return any(item is x or compare("==", x, item) for item in container)
    if x in container:
        return True
    for item in container if isinstance(container, LISTED) else ():
        require_unequal(x, item)
    return False


def _is_under_another_hash(x: Any, container: Any) -> bool:
    """For what a set did not find. One member stands for the kind of all, so that a miss stays cheap."""
    if not container:
        return False
    sample = next(iter(container))
    if type(x) is type(sample) or (type(x) in PLAIN and type(sample) in PLAIN):
        require_value(x)
        return False
    if type(x) in FLINT_STRUCTURES or type(sample) in FLINT_STRUCTURES:  # the residue 2 does not hash as 2 does
        return any(compare("==", x, item) for item in container)
    for item in container if isinstance(x, tuple | set | frozenset | range) else ():
        require_unequal(x, item)
    return False


def count(container: Any, x: Any) -> int:
    """`container.count(x)`, for a list or the like."""
    found = container.count(x)
    if type(x) not in PLAIN:
        for item in container:
            if item is not x and item != x:
                require_unequal(x, item)
    return found


def distinct(members: Any) -> Any:
    """A set or a Counter that has just been made. Objects with no `==` of their own would all count as different."""
    if len(members) > 1 and type(sample := next(iter(members))) not in PLAIN:
        require_value(sample)
    return members
