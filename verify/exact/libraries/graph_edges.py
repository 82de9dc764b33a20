"""Where networkx gives undirected edges. Each comes in whichever order it was met, so each is marked as an edge."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import networkx as nx
from networkx.algorithms import connectivity
from networkx.classes.reportviews import EdgeDataView

from verify.exact.calls import Function
from verify.exact.libraries import by_identity, named
from verify.language.edges import Edge, is_edge_view

MATCHINGS = named(nx, "maximal_matching max_weight_matching min_weight_matching min_edge_cover")
CUTS = named(connectivity, "minimum_edge_cut minimum_st_edge_cut")
# The order of these may tell something, such as the side of a boundary or the way of a walk, and so it is kept.
SEQUENCES = named(nx, "edge_boundary bridges local_bridges non_edges minimum_spanning_edges maximum_spanning_edges")
SEQUENCES += named(nx, "bfs_edges generic_bfs_edges dfs_edges edge_bfs edge_dfs k_edge_augmentation")
SEQUENCES += named(nx, "find_cycle eulerian_circuit eulerian_path")
FAMILIES = named(nx, "biconnected_component_edges chain_decomposition")


class IncidentEdges(EdgeDataView):
    """`G.edges(vertices)`, which writes each edge from the first of them that it meets."""

    __slots__ = ()

    def __iter__(self) -> Iterator[Any]:
        return map(_edge, super().__iter__())


def incident_edges(view: Any, *arguments: Any, **options: Any) -> Any:
    edges = view(*arguments, **options)
    if type(edges) is EdgeDataView:
        edges.__class__ = IncidentEdges
    return edges


def _edge(item: tuple[Any, ...]) -> tuple[Any, ...]:
    """One that comes with its data is no pair."""
    return Edge(item) if len(item) == 2 else item


def _each(mark: Function, items: Any) -> Any:
    return map(mark, items) if isinstance(items, Iterator) else type(items)(map(mark, items))


def _marking(mark: Function, form: Function) -> Function:
    def call(*arguments: Any, **options: Any) -> Any:
        items = form(*arguments, **options)
        graphs = (x for x in (*arguments, *options.values()) if isinstance(x, nx.Graph))
        return _each(mark, items) if any(is_edge_view(G.edges) for G in graphs) else items

    return call


def _in_listed_order(form: Function) -> Function:
    """With each edge as `G.edges` has it, so that the two can be compared."""

    def call(G: Any, *arguments: Any, **options: Any) -> Any:
        pairs = form(G, *arguments, **options)
        # A cover that is built on a bipartite matching is meant to hold both orders.
        if not is_edge_view(G.edges) or any(a != b and (b, a) in pairs for a, b in pairs):
            return pairs
        return {Edge((a, b)) for a, b in G.edges if (a, b) in pairs or (b, a) in pairs}

    return call


# What to put round the form of each function.
WRAPPERS = by_identity(
    {
        **dict.fromkeys((*MATCHINGS, *CUTS), _in_listed_order),
        **dict.fromkeys(SEQUENCES, partial(_marking, _edge)),
        **dict.fromkeys(FAMILIES, partial(_marking, partial(_each, _edge))),
    }
)
