"""Arrays such as `a != b`, which have two readings and so are no statement."""

from collections.abc import Callable, Iterable
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from verify.numbers.state import misuse, state

_ambiguous: WeakValueDictionary[int, np.ndarray] = WeakValueDictionary()


def ambiguous(negations: np.ndarray) -> np.ndarray:
    """Marks an array such as `a != b`, which may mean that every entry differs, or that some entry does."""
    if negations.size != 1:
        _ambiguous[id(negations)] = negations
    return negations


def listed(kind: Callable[[Any], Any], items: np.ndarray) -> Any:
    """`list(items)` or the like. Of `a != b` it has the same two readings, which the run in hand remembers."""
    result = kind(items)
    if isinstance(result, list | tuple) and result and state.recorder is not None and is_ambiguous(items):
        state.recorder.ambiguous[id(result)] = result
    return result


def is_ambiguous(x: Any) -> bool:
    """A view of such an array, such as its transpose, has both readings too."""
    return isinstance(x, np.ndarray) and x.size != 1 and (id(x) in _ambiguous or id(x.base) in _ambiguous)


def entries_of(statements: Any) -> Iterable[Any]:
    """An array or a list that is stated or assumed stands for all its entries."""
    if is_ambiguous(statements) or (state.recorder is not None and id(statements) in state.recorder.ambiguous):
        misuse(
            "On arrays, != and ~ have two readings. Write (a != b).any() if the arrays differ, "
            "or (a != b).all() if every entry does."
        )
    return statements.flat if isinstance(statements, np.ndarray) else statements
