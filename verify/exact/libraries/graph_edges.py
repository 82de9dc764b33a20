"""The algorithms of networkx that give a set of edges. Each edge would come in whichever order they met it."""

from typing import Any

import networkx as nx
from networkx.algorithms import connectivity

from verify.exact.calls import Function
from verify.exact.libraries import named
from verify.language.edges import Edge, is_edge_view

MATCHINGS = named(nx, "maximal_matching max_weight_matching min_weight_matching min_edge_cover")
CUTS = named(connectivity, "minimum_edge_cut minimum_st_edge_cut")
GIVING_EDGES = frozenset(map(id, (*MATCHINGS, *CUTS)))


def in_listed_order(form: Function) -> Function:
    """With each edge as `G.edges` has it, so that the two can be compared."""

    def call(G: Any, *arguments: Any, **options: Any) -> Any:
        pairs = form(G, *arguments, **options)
        # A cover that is built on a bipartite matching is meant to hold both orders.
        if not is_edge_view(G.edges) or any(a != b and (b, a) in pairs for a, b in pairs):
            return pairs
        return {Edge((a, b)) for a, b in G.edges if (a, b) in pairs or (b, a) in pairs}

    return call
