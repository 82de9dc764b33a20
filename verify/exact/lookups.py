"""`in`, `count`, sets and dicts, which ask `==` without writing it. They are held to the same rules as `==` itself."""

from collections import deque
from collections.abc import Callable, Iterator, KeysView, ValuesView
from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from verify.language.edge_keys import ITEMS, PAIRS, aligned, spelled, vertices_of, without_twins
from verify.language.equality import PLAIN, is_number, require_unequal, require_value
from verify.language.keys import require_absent, require_fit, require_matching, require_one_kind, require_one_spelling
from verify.language.statements import compare
from verify.numbers.foreign import FLINT_STRUCTURES
from verify.numbers.functions import ARRAYS
from verify.numbers.state import misuse, state
from verify.numbers.values import is_symbolic

Method = Callable[..., Any]
LISTED = (list, tuple, deque, ValuesView)
HASHED = (set, frozenset, dict, KeysView)
SEARCHED = frozenset((list, tuple, set, frozenset, dict))  # they may hold a number as text, or a word as its letters
MAX_TRACED = 256  # members, each of which is one equation in a trace


def member(x: Any, container: Any) -> Any:
    """`x in container`."""
    if state.tracing and is_symbolic(found := _traced_member(x, container)):
        return found.rigid()
    kind = type(x)
    if kind is str and isinstance(container, Iterator):
        return any(_is_same(x, item) for item in container)
    if kind in PLAIN and not (state.flint and isinstance(container, HASHED)):
        if x in container:
            return True
        if (kind is str or kind is int) and type(container) in SEARCHED:
            missed(x, container)
        if not state.flint:
            return False
    if isinstance(container, HASHED):
        if x in container or (state.edges and spelled(x, container) is not x):
            return True
        if kind in FLINT_STRUCTURES or (state.flint and type(next(iter(container), x)) in FLINT_STRUCTURES):
            # The residue 2 does not hash as 2 does.
            return kind is not type(next(iter(container), x)) and any(compare("==", x, item) for item in container)
        missed(x, container)
        return False
    if _needs_own_equality(x, container):
        return any(_is_same(x, item) for item in container)
    if (spelled(x, container) if state.edges else x) in container:  # it may be a graph, with edges for vertices
        return True
    if (vertices := vertices_of(container)) is not None:
        missed_vertex(x, vertices)
    for item in container if isinstance(container, LISTED) else ():
        require_unequal(x, item)
    return False


def _traced_member(x: Any, container: Any) -> Any:
    """As one condition, if it is a number among numbers and some depend on a variable."""
    if type(container) is range and container.step > 0 and is_symbolic(x) and is_number(x):
        is_between = compare("<=", container.start, x) & compare("<", x, container.stop)
        return is_between & compare("==", (x - container.start) % container.step, 0)
    if type(container) in (list, tuple, set, frozenset) and len(container) <= MAX_TRACED:
        numbers = [x, *container]
        if all(map(is_number, numbers)) and any(map(is_symbolic, numbers)):
            return reduce(or_, (compare("==", x, item) for item in container), False)
    return None


def _needs_own_equality(x: Any, container: Any) -> bool:
    """numpy would ask only whether some entry of x matches, and a list would take an array for a condition."""
    if isinstance(container, np.ndarray):
        return isinstance(x, ARRAYS)
    if isinstance(container, LISTED):
        return isinstance(x, np.ndarray) or (isinstance(x, ARRAYS) and isinstance(next(iter(container), x), np.ndarray))
    return isinstance(container, Iterator) or (state.edges and type(container) is ITEMS)


def _is_same(x: Any, item: Any) -> Any:
    if item is x:
        return True
    if (isinstance(x, np.ndarray) or isinstance(item, np.ndarray)) and np.ndim(x) == np.ndim(item):
        return np.shape(x) == np.shape(item) and all(np.ravel(compare("==", x, item)))
    return compare("==", x, item)


def missed(key: Any, container: Any) -> None:
    """For a key that a set or a dict does not have."""
    for sample in container:
        if (kind := type(key)) is type(sample) or (kind in PAIRS and type(sample) in PAIRS):
            if kind in PLAIN:  # the common cases must stay cheap
                return
            if kind in PAIRS and not state.flint:
                for entry in key:
                    if type(entry) not in PLAIN:
                        break
                else:
                    return
        require_value(key)
        require_absent(key, container)
        return


def missed_vertex(x: Any, vertices: Any) -> None:
    """networkx answers no for whatever cannot be a key."""
    if isinstance(x, list | set | np.ndarray):
        misuse(f"networkx never finds a {type(x).__name__} among the vertices. Make it a tuple or a frozenset.")
    missed(x, vertices)


def count(container: Any, x: Any) -> int:
    """`container.count(x)`, for a list or the like."""
    found = container.count(x)
    if type(x) not in PLAIN or state.flint:
        for item in container:
            if item is not x and item != x:
                require_unequal(x, item)
    if not found and type(x) in (int, str):
        missed(x, container)
    return found


def distinct(members: Any) -> Any:
    """A set or a dict that has just been filled. Objects with no `==` of their own would all count as different."""
    if state.flint:
        require_one_kind(members)
    if len(members) > 1 and type(sample := next(iter(members))) not in PLAIN:
        require_value(sample)
        if state.edges:
            require_one_spelling(members)
            return without_twins(members)
    return members


# Each of these stands in for a method of a container, which is its first argument.
def _counting(method: Any, x: Any) -> int:
    return count(method.__self__, x)


def _with_key(method: Any, key: Any, /, *rest: Any, **options: Any) -> Any:
    key = spelled(key, method.__self__) if state.edges else key
    if key not in method.__self__:
        missed(key, method.__self__)
    return method(key, *rest, **options)


def _defaulting(method: Any, key: Any, default: Any = None) -> Any:
    require_fit(key, method.__self__)
    return _with_key(method, key, default)


def _getting(method: Any, key: Any, default: Any = None) -> Any:
    """`_with_key`, for the method that loops call most."""
    if type(key) is not int and state.edges:
        key = spelled(key, method.__self__)
    if (value := method(key, default)) is default and key not in method.__self__:
        missed(key, method.__self__)
    return value


def _adding(method: Any, key: Any) -> None:
    if (type(key) is not int or state.flint) and key not in method.__self__:
        key = spelled(key, method.__self__) if state.edges else key
        missed(key, method.__self__)
        require_fit(key, method.__self__)
    method(key)


def _updating(method: Any, /, *others: Any, **entries: Any) -> None:
    if state.edges and len(others) == 1:
        others = ({spelled(key, method.__self__): value for key, value in dict(*others).items()},)
    method(*others, **entries)
    distinct(method.__self__)


def _with_sets(method: Any, *others: Any) -> Any:
    sets = [other if isinstance(other, set | frozenset) else distinct(set(other)) for other in others]
    if state.edges:
        sets = [aligned(method.__self__, other)[1] for other in sets]
    for other in sets:
        require_matching(other, method.__self__)
    result = method(*sets)
    if isinstance(result, set | frozenset):
        return distinct(result)
    if (kept := distinct(method.__self__)) is not method.__self__:
        method.__self__.intersection_update(kept)
    return result


COMBINING = """union intersection difference symmetric_difference issubset issuperset isdisjoint
    update intersection_update difference_update symmetric_difference_update"""
LIST_METHODS: dict[str, Method] = {"count": _counting}
DICT_METHODS: dict[str, Method] = {"get": _getting, "pop": _with_key, "setdefault": _defaulting, "update": _updating}
SET_METHODS: dict[str, Method] = {"add": _adding, "discard": _with_key, "remove": _with_key}
SET_METHODS |= dict.fromkeys(COMBINING.split(), _with_sets)
