"""Undirected edges. networkx writes one as a pair, in either order, and Python tells `(0, 1)` from `(1, 0)`.

An `Edge` unpacks as networkx wrote it, but equals the same edge in either order. Where it meets a pair whose order
may be meant, and that order is the opposite one, the claim has two readings. It is then run under both.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

from verify.language.readings import is_first_reading
from verify.numbers.state import state

ABOUT_GRAPHS = "__verify_about_graphs__"  # in a rewritten module: whether it speaks of edges or of networkx
VIEWS = frozenset(("EdgeView", "MultiEdgeView"))  # of undirected graphs
EITHER_WAY = "Write frozenset(e) on both sides, or use G.has_edge; or, if the order matters, write tuple(e)."


def _rank(vertex: Any) -> Any:
    """Orders the vertices without asking them, since `<` on a vertex counts as reading its label."""
    if type(vertex) is int or type(vertex) is str:
        return vertex
    if isinstance(vertex, tuple):
        return tuple(map(_rank, ascending(vertex) if isinstance(vertex, Edge) else vertex))
    return hash(vertex)


def descends(pair: tuple[Any, ...]) -> bool:
    u, v, *_ = pair
    try:
        return bool(_rank(u) > _rank(v))
    except TypeError:  # vertices of different kinds
        return hash(u) > hash(v)


def turned(pair: tuple[Any, ...]) -> tuple[Any, ...]:
    """The key or the data of an edge stays behind its ends."""
    u, v, *rest = pair
    return (v, u, *rest)


def ascending(pair: tuple[Any, ...]) -> tuple[Any, ...]:
    return turned(pair) if descends(pair) else tuple(pair)


class Edge(tuple[Any, ...]):
    """Its two ends, and then any key or data. It hashes as the plain pair in ascending order."""

    __slots__ = ()

    def __hash__(self) -> int:
        state.edges = True  # it may be entering a set
        return hash(ascending(self))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, tuple):
            return NotImplemented
        if tuple.__eq__(self, other):
            return True
        if type(other) is Arc or not tuple.__eq__(other, turned(self)):
            return False
        return type(self) is type(other) is Edge or _order_is_ignored(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __lt__(self, other: Any) -> bool:
        return tuple.__lt__(*_in_order(self, other))

    def __le__(self, other: Any) -> bool:
        return tuple.__le__(*_in_order(self, other))

    def __gt__(self, other: Any) -> bool:
        return tuple.__gt__(*_in_order(self, other))

    def __ge__(self, other: Any) -> bool:
        return tuple.__ge__(*_in_order(self, other))

    def __getitem__(self, index: Any) -> Any:
        part = tuple.__getitem__(self, index)
        if type(index) is not slice or len(part) < 2:
            return part
        places = range(len(self))[index]
        return type(self)(part) if places[:2] == range(2) else Arc(part) if places[0] == 1 > places[1] else part


class Step(Edge):
    """An edge whose direction may be meant, such as one of a walk."""

    __slots__ = ()


class Arc(tuple[Any, ...]):
    """An edge that the claim has turned round, as by `e[::-1]`. It is a plain pair whose direction is surely meant."""

    __slots__ = ()


def _in_order(edge: Edge, other: Any) -> tuple[Any, Any]:
    return (ascending(edge), ascending(other)) if type(edge) is type(other) is Edge else (edge, other)


def _order_is_ignored(edge: Edge, pair: Any) -> bool:
    refusal = ""
    if state.reading is None:
        refusal = f"The undirected edge {edge} meets {pair}, which may or may not mean the same edge. {EITHER_WAY}"
    return is_first_reading("an undirected edge meets a pair in the opposite order", refusal)


def is_networkx(x: Any) -> bool:
    """networkx is slow to import, so this goes by name."""
    return str(type(x).__module__).startswith("networkx.")


def marked(view: Any) -> Any:
    """`x.edges`, as a claim sees it. networkx itself goes on seeing plain pairs."""
    if type(view).__name__ not in VIEWS or not is_networkx(view):
        return view
    state.edges = True
    kind: Any = type(view._graph.edges)  # networkx's own, even if this view is marked already
    return _marking(kind)(view._graph)


@cache
def _marking(kind: Any) -> Any:
    def edges(view: Any) -> Iterator[Edge]:
        """`G.edges(v)` writes each edge from v, and may be meant as the arcs that leave it."""
        return map(Edge if getattr(view, "_nbunch", None) is None else Step, kind.__iter__(view))

    members = {"__slots__": (), "__module__": kind.__module__, "__iter__": edges}
    if hasattr(kind, "dataview"):  # what calling it gives
        members["dataview"] = _marking(kind.dataview)
    return type(kind.__name__, (kind,), members)


def directed(e: Any) -> Any:
    """The `e` of `e in S`, in a function that also writes `e[::-1]`."""
    return Step(e) if type(e) is Edge else e


def rebuilt(source: Any, pair: tuple[Any, Any], is_turned: bool) -> Any:
    """The pair that a comprehension makes of the ends of `source`."""
    return (Arc if is_turned else Step)(pair) if isinstance(source, Edge) else pair


def as_written(x: Any) -> Any:
    """For the key of a cache, whose function may tell the ends of an edge apart."""
    if isinstance(x, Edge | Arc):
        return type(x), *map(as_written, x)
    return type(x)(map(as_written, x)) if type(x) in (tuple, frozenset) else x


def is_sorted_otherwise(these: Any, those: Any) -> bool:
    """Whether two lists hold the same edges, and each is sorted, but one by its edges and one by their directions."""
    pairs = [*these, *those]
    if not (any(isinstance(e, Edge) for e in pairs) and all(isinstance(e, tuple) and len(e) > 1 for e in pairs)):
        return False
    try:
        places = [[_rank((ascending(e) if type(e) is Edge else tuple(e))[:2]) for e in side] for side in (these, those)]
        one, other = (sorted(_rank(ascending(e)[:2]) for e in side) for side in (these, those))
        return one == other and places[0] != places[1] and all(side == sorted(side) for side in places)
    except TypeError:  # they cannot have been sorted
        return False
