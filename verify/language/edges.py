"""Undirected edges. networkx writes one as a pair, in either order, and a set tells `(0, 1)` from `(1, 0)`.

So the edges that it gives are marked. A set may hold each in one order, and two sets must agree on that order.
Looking up one pair is left alone, since `(u, v) in M or (v, u) in M` is the usual way to be careful.
"""

from collections.abc import Collection, Iterable
from typing import Any

from verify.numbers.state import misuse, state

TURNED = (
    "One set has the undirected edge {} and the other has {}, which Python takes for another. Write "
    "{{frozenset(e) for e in ...}} on both sides; or, if the order matters, {{(u, v) for u, v in ...}}."
)
TWICE = (
    "The undirected edge {} is also here as {}, so Python would count it twice. Collect frozenset(e) in place of "
    "each edge e; or, if the order matters, (u, v) for u, v in ..."
)


class Edge(tuple[Any, Any]):
    """A pair like any other, whose order is known to mean nothing."""

    __slots__ = ()


def is_edge_view(x: Any) -> bool:
    """Whether it is `G.edges` of a simple undirected graph. networkx is slow to import, so this goes by name."""
    return type(x).__name__ == "EdgeView" and type(x).__module__.startswith("networkx.")


def marked(items: Iterable[Any]) -> Iterable[Any]:
    """What is about to fill a set."""
    return map(Edge, items) if is_edge_view(items) else items


def require_same_order(these: Collection[Any], those: Collection[Any], joining: bool = False) -> None:
    """For two sets that meet. Joining edges to plain pairs is how one lists both directions, and is let through."""
    marks = [type(next(iter(side), None)) is Edge for side in (these, those)]
    if not state.guarded or not (all(marks) if joining else any(marks)):
        return
    for pair in these:
        if pair not in those and isinstance(pair, tuple) and (turned := pair[::-1]) in those and turned not in these:
            misuse(TURNED.format(pair, turned))


def require_once(members: Iterable[Any]) -> None:
    """For a set, or the keys of a dict. A pair that the claim has turned round itself has no mark, and is meant."""
    edges = {member for member in members if type(member) is Edge}
    for edge in edges if state.guarded else ():
        if (turned := edge[::-1]) != edge and turned in edges:
            misuse(TWICE.format(edge, turned))


def require_found(view: Any, pairs: Any) -> None:
    """Where each of `G.edges` is looked up in a set. The other way round is safe, as the view knows both orders."""
    if isinstance(pairs, set | frozenset) and is_edge_view(view):
        require_same_order(set(marked(view)), pairs)
