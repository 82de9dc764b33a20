"""A run gets its own copy of a container, so that two variables never share one. To `is`, it is still the original."""

import sys
from collections.abc import Iterable
from copy import deepcopy
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from verify.usercode.lending import lend, originals
from verify.usercode.reach import ATOMS, is_graph

MUTABLE = (list, dict, set, np.ndarray)
_unfrozen: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()


def original(x: Any) -> Any:
    if type(x) in ATOMS:
        return x
    if isinstance(x, (*MUTABLE, tuple)):
        return originals.get(id(x), (x, x))[1]
    return _unfrozen.get(x, x) if _unfrozen and is_graph(x) else x


def frozen(graph: Any) -> Any:
    """A copy that no run can change for the next."""
    copy = sys.modules["networkx"].freeze(graph.copy())
    _unfrozen[copy] = original(graph)
    return copy


def _members(x: Any) -> Iterable[Any]:
    if isinstance(x, np.ndarray):
        return x.flat if x.dtype == object else ()
    return (*x, *x.values()) if isinstance(x, dict) else x


def fresh(value: Any) -> Any:
    """For one run. The containers in it are copied, and any other object is on loan."""
    containers: dict[int, Any] = {}
    copies: dict[int, Any] = {}
    waiting = [value]
    while waiting:
        if type(x := waiting.pop()) in ATOMS or id(x) in containers:
            continue
        if isinstance(x, MUTABLE) or type(x) is tuple:
            containers[id(x)] = x
            waiting += _members(x)
        else:
            lend("A value of Choice", x)
            copies[id(x)] = x  # so that it is not cloned
    if not any(isinstance(x, MUTABLE) for x in containers.values()):
        return value
    result = deepcopy(value, copies)
    for address, x in containers.items():
        if address in copies:
            originals[id(copies[address])] = copies[address], original(x)
    return result
