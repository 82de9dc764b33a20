"""Arrays that are indexed by words, such as a function on {0, ..., m - 1}^n, one coordinate at a time."""

import operator
from itertools import product
from typing import Any

import numpy as np

from verify.numbers.state import Undefined, interrupt


def words(letters: Any, length: Any) -> np.ndarray:
    """A row for each word of this length over 0, ..., letters - 1, in the order of the entries of `f.ravel()`.

    >>> words(2, 2).tolist()
    [[0, 0], [0, 1], [1, 0], [1, 1]]
    """
    letters, length = operator.index(letters), operator.index(length)
    if letters < 1 or length < 0:
        interrupt(Undefined("words with no letters, or of a negative length"))
    return np.array(list(product(range(letters), repeat=length)), dtype=object).reshape(letters**length, length)


def slices(array: Any, axis: Any) -> np.ndarray:
    """A matrix whose row k has the entries with the index k on this axis, in the order of the words on the others.

    >>> slices(np.array([[1, 2], [3, 4]]), 1).tolist()
    [[1, 3], [2, 4]]
    """
    entries, axis = np.array(array, dtype=object), operator.index(axis)
    moved = entries if axis == 0 and entries.ndim else np.moveaxis(entries, axis, 0)
    return moved.reshape(len(moved), -1)
