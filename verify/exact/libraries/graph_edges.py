"""Where networkx gives undirected edges, and where it takes them back."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import networkx as nx
from networkx.algorithms import connectivity

from verify.exact.calls import Function, owner_of
from verify.exact.libraries import by_identity, named
from verify.language.edge_keys import spelled
from verify.language.edges import Edge, Step, marked
from verify.numbers.state import state

MATCHINGS = named(nx, "maximal_matching max_weight_matching min_weight_matching min_edge_cover")
CUTS = named(connectivity, "minimum_edge_cut minimum_st_edge_cut")
EDGES = named(nx, "bridges local_bridges non_edges minimum_spanning_edges maximum_spanning_edges")
EDGES += named(nx, "k_edge_augmentation selfloop_edges")
WALKS = named(nx, "bfs_edges generic_bfs_edges dfs_edges edge_bfs edge_dfs find_cycle eulerian_circuit eulerian_path")
WALKS += named(nx, "edge_boundary")  # each edge is written from the inside, which may be meant
LISTS_OF_WALKS = named(nx, "chain_decomposition all_simple_edge_paths")
TABLES = named(nx, "get_edge_attributes edge_betweenness_centrality")
# These put the edges that they are given in a set, and look plain pairs up in it.
FILTERS = ("edge_subgraph", "restricted_view", "is_matching", "is_maximal_matching", "is_perfect_matching")
COLLECTIONS = (list, set, frozenset)


def _each(mark: Function, items: Any) -> Any:
    return type(items)(map(mark, items)) if isinstance(items, COLLECTIONS) else map(mark, items)


def _in_listed_order(G: Any, pairs: Any) -> Any:
    """With each edge as `G.edges` has it, so that `for u, v in G.edges` finds `(u, v)` among them."""
    # A cover that is built on a bipartite matching is meant to hold both orders.
    if any(a != b and (b, a) in pairs for a, b in pairs):
        return pairs
    return {Edge((a, b)) for a, b in G.edges() if (a, b) in pairs or (b, a) in pairs}


# What to make of the result of each function, given its undirected graph.
MARKS = by_identity(
    {
        **dict.fromkeys((*MATCHINGS, *CUTS), _in_listed_order),
        **dict.fromkeys(EDGES, lambda G, edges: _each(Edge, edges)),
        **dict.fromkeys(WALKS, lambda G, edges: _each(Step, edges)),
        **dict.fromkeys(TABLES, lambda G, table: {Edge(e): value for e, value in table.items()}),
        nx.biconnected_component_edges: lambda G, blocks: _each(partial(_each, Edge), blocks),
        **dict.fromkeys(LISTS_OF_WALKS, lambda G, walks: _each(partial(_each, Step), walks)),
        nx.edges: lambda G, view: marked(G.edges)(view._nbunch) if hasattr(view, "_nbunch") else marked(view),
        nx.to_edgelist: lambda G, view: marked(G.edges)(view._nbunch, data=True),
        nx.line_graph: lambda G, L: nx.relabel_nodes(L, Edge),
    }
)


def _as_vertices(G: Any, x: Any) -> Any:
    """An argument, in the spelling of a graph whose vertices may be edges."""
    if isinstance(x, tuple):
        return spelled(x, G)
    is_bunch = type(x) in COLLECTIONS and isinstance(next(iter(G), None), tuple)
    return _each(partial(_as_vertices, G), x) if is_bunch else x


def _as_pairs(G: Any, x: Any) -> Any:
    """An argument, with plain pairs for its edges, unless those are the vertices."""
    if not isinstance(x, (*COLLECTIONS, tuple, Iterator)) and not type(x).__name__.startswith(("Edge", "MultiEdge")):
        return x
    return _each(lambda e: tuple(e) if isinstance(e, Edge) and e not in G else e, list(x))


def with_edges(function: Any, form: Function) -> Function:
    owner, mark = owner_of(function), MARKS.get(id(function))
    if isinstance(function, type) or not (owner is None or isinstance(owner, nx.Graph)):
        return form
    convert = _as_pairs if getattr(function, "__name__", "") in FILTERS else _as_vertices

    def call(*arguments: Any, **options: Any) -> Any:
        G = next((x for x in (owner, *arguments, *options.values()) if isinstance(x, nx.Graph)), None)
        if G is None:
            return form(*arguments, **options)
        state.edges = True
        result = form(*[convert(G, x) for x in arguments], **{name: convert(G, x) for name, x in options.items()})
        return mark(G, result) if mark and not G.is_directed() else result

    return call
