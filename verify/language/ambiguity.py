"""Arrays such as `a != b`, which have two readings and so are no statement."""

from collections.abc import Callable, Iterable
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from verify.numbers.functions import objects
from verify.numbers.state import misuse, state

_ambiguous: WeakValueDictionary[int, np.ndarray] = WeakValueDictionary()
_crossed: WeakValueDictionary[int, np.ndarray] = WeakValueDictionary()


def ambiguous(negations: np.ndarray) -> np.ndarray:
    """Marks an array such as `a != b`, which may mean that every entry differs, or that some entry does."""
    if negations.size != 1:
        _ambiguous[id(negations)] = negations
    return negations


def note_if_crossed(table: np.ndarray, *operands: Any) -> None:
    """A column beside a vector of its length gives a table of all pairs, though it may be meant entry by entry."""
    if table.ndim == 2 and len(table) == table.shape[1] > 1:
        shapes = {x.shape if isinstance(x, np.ndarray) else objects(x).shape for x in operands}
        if shapes == {(len(table),), (len(table), 1)}:
            _crossed[id(table)] = table


def refuse_crossed(table: Any) -> None:
    """For one that is to hold in all its entries."""
    if id(table) in _crossed:
        misuse(
            "numpy compares each entry of a column with every entry of a vector. Write column.ravel() to go entry by "
            "entry, or vector[None, :] for all pairs."
        )


def listed(kind: Callable[[Any], Any], items: Any) -> Any:
    """`list(items)` or the like."""
    return made_from(kind(items), items)


def made_from(result: Any, *sources: Any) -> Any:
    """A list that has the entries of `a != b` has the same two readings, which the run in hand remembers."""
    if state.recorder is not None and isinstance(result, list | tuple) and result:
        for source in sources:
            if id(source) in state.recorder.ambiguous or (type(source) is np.ndarray and is_ambiguous(source)):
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
    refuse_crossed(statements)
    return statements.flat if isinstance(statements, np.ndarray) else statements
