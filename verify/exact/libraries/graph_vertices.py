"""A graph keeps its vertices in a dict, and answers no where a dict would miss a key or reject it."""

from collections.abc import Hashable
from typing import Any

import networkx as nx

from verify.exact.calls import Function, owner_of
from verify.exact.lookups import missed, missed_vertex
from verify.language.edge_keys import vertices_of
from verify.language.keys import require_one_kind
from verify.numbers.state import state

# The methods that ask about vertices which need not be there, and how many of their arguments those are.
QUESTIONS = {"has_node": 1, **dict.fromkeys(("has_edge", "has_successor", "has_predecessor", "get_edge_data"), 2)}


def with_vertices(function: Any, form: Function) -> Function:
    owner = owner_of(function)
    asked = QUESTIONS.get(function.__name__, 0) if isinstance(owner, nx.Graph) else 0
    is_graph_class = isinstance(function, type) and issubclass(function, nx.Graph)
    if isinstance(function, type) and not is_graph_class:
        return form

    def call(*arguments: Any, **options: Any) -> Any:
        result = form(*arguments, **options)
        for x in arguments[:asked]:
            if x not in owner and (vertices := vertices_of(owner)) is not None:
                missed_vertex(x, vertices)
        if state.flint:
            _require_no_residue_missed([owner, result, *arguments], arguments)
        return result

    return call


def _require_no_residue_missed(values: list[Any], arguments: tuple[Any, ...]) -> None:
    """networkx leaves out the members of a bunch that it does not find."""
    members = [x for bunch in arguments if isinstance(bunch, list | set | frozenset | range) for x in bunch]
    for G in values:
        if isinstance(G, nx.Graph):
            require_one_kind(G)
            for x in members:
                if isinstance(x, Hashable) and x not in G:
                    missed(x, G.nodes)
