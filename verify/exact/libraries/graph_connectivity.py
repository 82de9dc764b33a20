"""The algorithms of networkx whose shortcuts are theorems about some graphs only, and give wrong answers on others.

Each function is written here from its definition, or kept to the graphs for which its shortcuts hold.
"""

from collections import Counter
from functools import partial
from itertools import permutations
from typing import Any

import networkx as nx
from networkx.algorithms import connectivity

from verify.exact.calls import Function, checked
from verify.numbers.state import misuse
from verify.numbers.values import require

PACKAGE = connectivity.__name__


def on_simple_graphs(name: str, form: Function) -> Function:
    """The package bounds a cut by a degree, which counts loops, and its flows take parallel edges for one."""

    def call(*arguments: Any, **options: Any) -> Any:
        for graph in (*arguments, *options.values()):
            if isinstance(graph, nx.Graph) and not _is_simple(graph):
                misuse(
                    f"networkx's {name} can be wrong on a graph with loops or parallel edges. Remove the loops, and "
                    "merge parallel edges with nx.Graph(G); to count them, give nx.stoer_wagner their number as weight."
                )
        return form(*arguments, **options)

    return call


def _is_simple(G: Any) -> bool:
    has_parallel_edges = G.is_multigraph() and any(G.number_of_edges(a, b) > 1 for a, b in G.edges())
    return not (has_parallel_edges or nx.number_of_selfloops(G))


def _node_connectivity(G: Any, s: Any = None, t: Any = None, flow_func: Any = None) -> Any:
    """In a digraph, networkx leaves out some of the ordered pairs that a cut could separate."""
    between = partial(checked(nx.node_connectivity), G, flow_func=flow_func)
    if not (G.is_directed() and s is None and t is None and len(G) > 1):
        return between(s, t)
    return min((between(a, b) for a, b in permutations(G, 2) if not G.has_edge(a, b)), default=len(G) - 1)


def _node_cut(function: Function, G: Any, s: Any = None, t: Any = None, *rest: Any, **options: Any) -> Any:
    """networkx gives the empty set wherever an edge joins s and t, even one from t to s."""
    if G.is_directed():
        misuse(f"networkx's {function.__name__} can be wrong on a digraph. For its size, use nx.node_connectivity.")
    require(not G.has_edge(s, t), "vertex cut between adjacent vertices")
    return checked(function)(G, s, t, *rest, **options)


def _intersection_array(G: Any) -> tuple[list[int], list[int]]:
    """networkx gives up past a diameter that only a cycle can exceed."""
    if G.is_directed() or G.is_multigraph():
        raise nx.NetworkXNotImplemented("Distance-regularity is defined for simple undirected graphs.")
    if not (nx.is_connected(G) and nx.is_regular(G)):
        raise nx.NetworkXError("Graph is not distance regular.")
    numbers: dict[int, tuple[int, int]] = {}  # at each distance: the neighbours that are further, and nearer
    for _, distances in nx.all_pairs_shortest_path_length(G):
        for vertex, distance in distances.items():
            neighbours = Counter(distances[other] for other in G[vertex])
            here = neighbours[distance + 1], neighbours[distance - 1]
            if numbers.setdefault(distance, here) != here:
                raise nx.NetworkXError("Graph is not distance regular.")
    diameter = max(numbers)
    return [numbers[i][0] for i in range(diameter)], [numbers[i + 1][1] for i in range(diameter)]


def _is_distance_regular(G: Any) -> bool:
    try:
        _intersection_array(G)
    except nx.NetworkXError:
        return False
    return True


def _inverse_line_graph(G: Any) -> Any:
    """networkx would look at one component, and drop the others."""
    if nx.number_connected_components(G) > 1:
        misuse("networkx's inverse_line_graph needs a connected graph. Call it on each component.")
    return checked(nx.inverse_line_graph)(G)


FORMS: dict[Any, Any] = {
    nx.node_connectivity: _node_connectivity,
    **{function: partial(_node_cut, function) for function in (nx.minimum_node_cut, connectivity.minimum_st_node_cut)},
    nx.intersection_array: _intersection_array,
    nx.is_distance_regular: _is_distance_regular,
    nx.inverse_line_graph: _inverse_line_graph,
}
