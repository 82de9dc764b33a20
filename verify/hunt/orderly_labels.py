"""The ways in which people number a graph. A claim may fail on these alone, and random ones would miss them."""

from collections.abc import Callable
from typing import Any

from verify.domains.graphs import Labelling


def _by_degree(graph: Any) -> list[int]:
    return sorted(graph, key=graph.degree)


def _along_paths(graph: Any) -> list[int]:
    import networkx as nx

    return [
        v for part in nx.connected_components(graph) for v in nx.dfs_preorder_nodes(graph, min(part, key=graph.degree))
    ]


def _in_layers(graph: Any) -> list[int]:
    import networkx as nx

    return [v for part in nx.connected_components(graph) for v in nx.bfs_tree(graph, max(part, key=graph.degree))]


def _by_colour(graph: Any) -> list[int]:
    """The sides of a bipartite graph come one after the other."""
    import networkx as nx

    colours = nx.greedy_color(graph, lambda *_: _in_layers(graph))
    return sorted(graph, key=colours.__getitem__)


Order = Callable[[Any], list[int]]
ORDERS: tuple[Order, ...] = (_along_paths, _by_degree, lambda graph: _by_degree(graph)[::-1], _in_layers, _by_colour)


def labels_in(order: Order, n: int, edges: Labelling) -> list[int]:
    """The new label of each vertex."""
    import networkx as nx

    graph = nx.empty_graph(n)
    graph.add_edges_from(sorted(edges))
    return sorted(range(n), key=order(graph).__getitem__)
