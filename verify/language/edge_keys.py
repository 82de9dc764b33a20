"""Edges among plain pairs, in a set or a dict. An edge has one hash, so there it misses the pair that descends."""

from collections.abc import Collection, KeysView
from itertools import chain
from typing import Any

from verify.language.edges import EITHER_WAY, Arc, Edge, Step, ascending, descends, is_networkx, turned
from verify.numbers.state import misuse

SETS: tuple[type[Collection[Any]], ...] = (set, frozenset, type({}.keys()))
ITEMS: type[Collection[Any]] = type({}.items())
EDGES = frozenset((Edge, Step))
PAIRS = EDGES | {tuple, Arc}
HASHED: tuple[type[Collection[Any]], ...] = (dict, *SETS)
VERTEX_TABLES = ("_node", "_nodes", "_atlas")  # where a graph and its views keep their vertices
SET_VIEWS = ("EdgeView", "NodeView")  # how the names end of the views that serve as sets
MIXED = f"Python may tell an undirected edge from the plain pair of its ends here. {EITHER_WAY}"


class _Probe:
    """Looks for what equals a key, under the hash of another."""

    __slots__ = ("found", "key", "place")

    def __init__(self, key: Any, place: Any) -> None:
        self.key, self.place = key, place

    def __hash__(self) -> int:
        return hash(self.place)

    def __eq__(self, other: object) -> bool:
        self.found = other
        return bool(self.key == other)


def _twin(key: tuple[Any, ...], keys: Any) -> Any:
    """The member that equals this pair but has another hash, or None."""
    probe = _Probe(key, turned(ascending(key) if isinstance(key, Edge) else key))
    return probe.found if probe in keys else None


def vertices_of(x: Any) -> dict[Any, Any] | None:
    """If it is a graph, or a view of its vertices."""
    tables = [getattr(x, name, None) for name in VERTEX_TABLES] if is_networkx(x) else []
    return next((table for table in tables if type(table) is dict), None)


def spelled(key: Any, keys: Any) -> Any:
    """What to look up in place of `key`."""
    if not isinstance(key, tuple) or len(key) < 2:
        return key
    if type(key) is tuple and type(key[0]) is int is type(key[1]) and key[0] <= key[1]:
        return key  # the common case must stay cheap
    if not isinstance(keys, HASHED):
        return key if (vertices := vertices_of(keys)) is None else spelled(key, vertices)
    if isinstance(key, Edge) and descends(key) and tuple(key) in keys:
        return tuple(key)  # even if the other direction is there too
    return key if key in keys else _twin(key, keys) or key


def aligned(a: Any, b: Any) -> tuple[Any, Any]:
    """Two sets or dicts that are compared or combined, with one of them in the other's spelling."""
    if isinstance(a, SETS):
        if isinstance(b, SETS):
            return a, _respelled(b, a)
        return (_respelled(a, set(b)), b) if _is_set_view(b) else (a, b)
    if isinstance(a, dict) and isinstance(b, dict):
        return a, _respelled(b, a)
    if type(a) is type(b) is ITEMS:
        return a, _respelled(dict(b), dict(a)).items()
    return (a, _respelled(b, set(a))) if isinstance(b, SETS) and _is_set_view(a) else (a, b)


def _is_set_view(x: Any) -> bool:
    return type(x).__name__.endswith(SET_VIEWS) and is_networkx(x)


def _with_keys(keys: Any, new: list[Any]) -> Any:
    if all(key is old for key, old in zip(new, keys)):
        return keys
    if isinstance(keys, dict):
        table = keys.copy()  # of the same kind, with the same default
        table.clear()
        for key, value in zip(new, keys.values()):
            table[key] = value
        return table
    return set(new) if isinstance(keys, KeysView) else type(keys)(new)


def _respelled(keys: Any, model: Any) -> Any:
    if PAIRS.isdisjoint(map(type, keys)) or EDGES.isdisjoint(map(type, chain(keys, model))):
        return keys
    # Beside a whole set of edges, the steps of a walk can only stand for its edges.
    edges = {} if isinstance(keys, dict) else {ascending(e): e for e in model if isinstance(e, Edge)}
    new = []
    for key in keys:
        edge = edges.get(ascending(key)) if isinstance(key, Edge) else None
        new.append(edge if edge and type(edge) is not type(key) else spelled(key, model))
    return _with_keys(keys, new)


def without_twins(members: Any) -> Any:
    """A set or a dict that has just been filled, perhaps with an edge and with its plain pair."""
    kinds = set(map(type, members))
    if len(kinds) == 1 or kinds.isdisjoint(EDGES):
        return members
    twins = {twin for key in members if isinstance(key, Edge) and (twin := _twin(key, members)) and twin is not key}
    if twins and isinstance(members, dict):
        misuse(MIXED)
    return members - twins if twins else members
