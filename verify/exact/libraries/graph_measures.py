"""Exact forms of the measures that networkx would give as floats, and of the algorithms that would round weights."""

import math
import operator
from bisect import bisect_left
from functools import partial, wraps
from itertools import combinations
from typing import Any

import networkx as nx
import numpy as np

from verify.exact.calls import checked
from verify.exact.libraries.builtin import total
from verify.exact.libraries.graph_corrections import disjoint, with_plain_labels
from verify.exact.libraries.graph_matrices import (
    SparseMatrix,
    adjacency,
    distance_matrix,
    from_array,
    incidence,
    laplacian,
)
from verify.exact.operators import div
from verify.numbers.eigenvalues import eigenvalues, real_spectrum
from verify.numbers.functions import as_array
from verify.numbers.matrices import determinant
from verify.numbers.state import misuse
from verify.numbers.values import Ball, Q, for_flint, is_symbolic, require

MAX_WHOLE_FLOAT = 2**52  # a float holds every integer up to twice this
STAND_IN = "whole weight"  # an attribute of the edges, for algorithms that are exact only on integers


def _wiener_index(G: Any, weight: Any = None) -> Any:
    distances = [length for _, row in nx.shortest_path_length(G, weight=weight) for length in row.values()]
    if len(distances) < len(G) ** 2:
        return math.inf
    return total(distances) if G.is_directed() else div(total(distances), 2)


def _average_distance(G: Any, weight: Any = None) -> Any:
    require(len(G) > 0, "average distance in a graph with no vertices")
    if (whole := _wiener_index(G, weight)) == math.inf:
        raise nx.NetworkXError("Graph is not connected.")
    return div(whole * (1 if G.is_directed() else 2), len(G) * (len(G) - 1)) if len(G) > 1 else 0


def _density(G: Any) -> Any:
    return div(G.number_of_edges() * (1 if G.is_directed() else 2), len(G) * (len(G) - 1)) if len(G) > 1 else 0


def _paths_through(G: Any, vertex: Any) -> int:
    return math.comb(len(set(G[vertex]) - {vertex}), 2)


def _clustering(G: Any, nodes: Any = None) -> Any:
    if nodes in G:
        return div(nx.triangles(G, nodes), max(_paths_through(G, nodes), 1))
    return {vertex: _clustering(G, vertex) for vertex in G.nbunch_iter(nodes)}


def _transitivity(G: Any) -> Any:
    return div(sum(nx.triangles(G).values()), max(sum(_paths_through(G, vertex) for vertex in G), 1))


def _spanning_trees(G: Any, *, weight: Any = None) -> Any:
    require(len(G) > 0, "spanning trees of a graph with no vertices")
    return determinant(laplacian(G, weight=weight)[1:, 1:]) if len(G) > 1 else 1


def _walks(G: Any, walk_length: int) -> dict[Any, dict[Any, int]]:
    counts = np.linalg.matrix_power(adjacency(G, weight=None), walk_length)
    return {a: dict(zip(G, row)) for a, row in zip(G, counts)}


def _algebraic_connectivity(G: Any, weight: Any = "weight") -> Any:
    """networkx takes the absolute values of the weights."""
    graph = _reweighted(G, weight, lambda weights: list(map(abs, weights)))
    return eigenvalues(laplacian(graph, weight=STAND_IN))[1]


def _efficiency(G: Any) -> Any:
    distances = dict(nx.shortest_path_length(G))
    pairs = list(combinations(G, 2))
    return div(total(div(1, distances[a][b]) for a, b in pairs if b in distances[a]), max(len(pairs), 1))


def _reweighted(G: Any, weight: Any, convert: Any) -> Any:
    """A copy, with `convert` of the list of its weights under STAND_IN."""
    graph = G.copy()
    edges = [attributes for *_, attributes in graph.edges(data=True)]
    for attributes, value in zip(edges, convert([attributes.get(weight, 1) for attributes in edges])):
        attributes[STAND_IN] = value
    return graph


def _ranks(weights: list[Any]) -> list[int]:
    ascending = sorted(weights)
    return [bisect_left(ascending, weight) for weight in weights]


def _scaled(weights: list[Any]) -> list[int]:
    for weight in weights:
        if isinstance(weight, Ball):
            weight.refuse_if_shortened()
            misuse("A matching, tree or factor of greatest or least weight needs rational weights here.")
        if is_symbolic(weight):
            weight.abandon("it is a weight in a matching, tree or factor")
    scale = math.lcm(*(weight.denominator for weight in weights))
    return [int(weight.numerator * (scale // weight.denominator)) for weight in weights]


def _spanning_tree(function: Any, G: Any, weight: Any = "weight", algorithm: str = "kruskal") -> Any:
    """Only the order of the weights matters."""
    return _without_stand_in(function(_reweighted(G, weight, _ranks), STAND_IN, algorithm))


def _spanning_edges(
    function: Any, G: Any, algorithm: str = "kruskal", weight: Any = "weight", keys: bool = True, data: bool = True
) -> Any:
    edges = list(function(_reweighted(G, weight, _ranks), algorithm, STAND_IN, keys, data))
    for *_, attributes in edges if data else ():
        del attributes[STAND_IN]
    return iter(edges)


def _all_spanning_trees(G: Any, weight: Any = "weight", minimum: bool = True) -> Any:
    """networkx orders them by a float, and would give the forests of a graph that is not connected."""
    graph = _reweighted(G, weight, _scaled)
    if sum(abs(whole) for *_, whole in graph.edges(data=STAND_IN)) > MAX_WHOLE_FLOAT:
        misuse("networkx's SpanningTreeIterator would round these weights. Give it weight=None, and sort the trees.")
    trees = nx.SpanningTreeIterator(graph, STAND_IN, minimum) if nx.is_connected(G) else ()
    return map(_without_stand_in, trees)


def _without_stand_in(graph: Any) -> Any:
    for *_, attributes in graph.edges(data=True):
        del attributes[STAND_IN]
    return graph


def _heaviest_matching(G: Any, maxcardinality: bool = False, weight: Any = "weight") -> Any:
    return nx.max_weight_matching(_reweighted(G, weight, _scaled), maxcardinality, STAND_IN)


def _lightest_matching(G: Any, weight: Any = "weight") -> Any:
    return nx.min_weight_matching(_reweighted(G, weight, _scaled), STAND_IN)


def _factor(G: Any, k: int) -> Any:
    return _without_stand_in(with_plain_labels(nx.k_factor, _reweighted(G, "weight", _scaled), k, STAND_IN))


def _floyd_warshall(G: Any, weight: Any = "weight") -> Any:
    """networkx would give an edge with no weight the float 1.0, and takes no notice of a negative cycle."""
    graph = _reweighted(G, weight, list)
    predecessors, distances = checked(nx.floyd_warshall_predecessor_and_distance)(graph, STAND_IN)
    if any(distances[vertex][vertex] < 0 for vertex in G):
        raise nx.NetworkXUnbounded("The graph has a negative cycle.")
    return predecessors, distances


def _arborescence(sign: int, G: Any, attr: Any = "weight") -> Any:
    """Each arc gets a bonus, so that the best branching has the most arcs. networkx's own bonus can be too small."""

    def with_bonus(weights: list[Any]) -> list[int]:
        whole = _scaled(weights)
        bonus = 1 + sum(map(abs, whole))
        return [bonus + sign * weight for weight in whole]

    tree = nx.maximum_branching(_reweighted(G, attr, with_bonus), STAND_IN)
    if not nx.is_arborescence(tree):
        raise nx.NetworkXException("The digraph has no spanning arborescence.")
    for a, b, attributes in tree.edges(data=True):
        del attributes[STAND_IN]
        attributes[attr] = G[a][b].get(attr, 1)
    return tree


def _conductance(G: Any, S: Any, T: Any = None, weight: Any = None) -> Any:
    S, T = _sides(G, S, T)
    return div(nx.cut_size(G, S, T, weight), min(nx.volume(G, S, weight), nx.volume(G, T, weight)))


def _edge_expansion(G: Any, S: Any, T: Any = None, weight: Any = None) -> Any:
    S, T = _sides(G, S, T)
    return div(nx.cut_size(G, S, T, weight), min(len(S), len(T)))


def _sides(G: Any, S: Any, T: Any) -> tuple[Any, Any]:
    S, T = disjoint(S, T)
    return S, set(G) - set(S) if T is None else T


def _resistance(G: Any, nodeA: Any = None, nodeB: Any = None) -> Any:
    """With a unit resistor for each edge, by Kirchhoff's theorem. An end that is left out runs through all vertices."""
    if not nx.is_connected(G):
        raise nx.NetworkXError("Graph is not connected.")
    if nodeA is None or nodeB is None:
        return {vertex: _resistance(G, vertex, nodeB if nodeA is None else nodeA) for vertex in G}
    matrix, ends = laplacian(G, weight=None), [list(G).index(vertex) for vertex in (nodeA, nodeB)]
    forests = determinant(np.delete(np.delete(matrix, ends, 0), ends, 1))
    return 0 if nodeA == nodeB else div(forests, _spanning_trees(G))


def _total_resistance(G: Any) -> Any:
    return total(_resistance(G, a, b) for a, b in combinations(G, 2)) if nx.is_connected(G) else math.inf


def _degree_distance(combine: Any, G: Any) -> Any:
    """The sum over all pairs of their distance, times `combine` of their degrees."""
    if not nx.is_connected(G):
        return math.inf
    distances = dict(nx.shortest_path_length(G))
    return sum(combine(G.degree[a], G.degree[b]) * distances[a][b] for a, b in combinations(G, 2))


def _normalized_spectrum(G: Any, weight: Any = "weight") -> Any:
    """The normalized Laplacian has roots for entries, but it is similar to a rational matrix."""
    weights = adjacency(G, weight=weight)
    if not all(type(x) in (int, Q) and x >= 0 for x in weights.flat):
        misuse("The normalized spectrum needs rational weights that are not negative.")
    rows = zip(laplacian(G, weight=weight), weights.sum(axis=1))
    return as_array(real_spectrum(len(G), [for_flint(div(x, degree or 1)) for row, degree in rows for x in row]))


def _betweenness(G: Any, *, normalized: bool = True) -> dict[Any, Any]:
    shares: dict[Any, Any] = dict.fromkeys(G, 0)
    for source in G:
        for end in nx.descendants(G, source):
            paths = list(nx.all_shortest_paths(G, source, end))
            for vertex in (vertex for path in paths for vertex in path[1:-1]):
                shares[vertex] += div(1, len(paths))
    ordered_pairs = max((len(G) - 1) * (len(G) - 2), 1)
    scale = ordered_pairs if normalized else 1 if G.is_directed() else 2
    return {vertex: div(share, scale) for vertex, share in shares.items()}


def _closeness(G: Any, u: Any = None, distance: Any = None) -> Any:
    """By the distances to a vertex, scaled by the share of the vertices that reach it."""
    if u is None:
        return {vertex: _closeness(G, vertex, distance) for vertex in G}
    lengths = nx.shortest_path_length(G, target=u, weight=distance)
    whole = total(lengths.values())
    return div((len(lengths) - 1) ** 2, whole * (len(G) - 1)) if whole > 0 else 0


def _harmonic(G: Any) -> dict[Any, Any]:
    return {v: total(div(1, d) for d in nx.shortest_path_length(G, target=v).values() if d) for v in G}


def _average_connectivity(G: Any) -> Any:
    counts = [count for row in nx.all_pairs_node_connectivity(G).values() for count in row.values()]
    return div(sum(counts), max(len(counts), 1))


def _degree_centrality(G: Any) -> dict[Any, Any]:
    return {vertex: div(degree, len(G) - 1) if len(G) > 1 else 1 for vertex, degree in G.degree}


def _sparse(form: Any) -> Any:
    return wraps(form)(lambda *arguments, **options: SparseMatrix(form(*arguments, **options)))


FORMS: dict[Any, Any] = {
    nx.to_numpy_array: adjacency,
    nx.from_numpy_array: from_array,
    nx.to_scipy_sparse_array: _sparse(adjacency),
    nx.adjacency_matrix: _sparse(adjacency),
    nx.laplacian_matrix: _sparse(laplacian),
    nx.adjacency_spectrum: lambda G, weight="weight": eigenvalues(adjacency(G, weight=weight)),
    nx.laplacian_spectrum: lambda G, weight="weight": eigenvalues(laplacian(G, weight=weight)),
    nx.algebraic_connectivity: _algebraic_connectivity,
    nx.wiener_index: _wiener_index,
    nx.average_shortest_path_length: _average_distance,
    nx.density: _density,
    nx.clustering: _clustering,
    nx.average_clustering: lambda G: div(total(_clustering(G).values()), len(G)),
    nx.transitivity: _transitivity,
    nx.number_of_spanning_trees: _spanning_trees,
    nx.number_of_walks: _walks,
    nx.minimum_spanning_tree: partial(_spanning_tree, nx.minimum_spanning_tree),
    nx.maximum_spanning_tree: partial(_spanning_tree, nx.maximum_spanning_tree),
    nx.SpanningTreeIterator: _all_spanning_trees,
    nx.k_factor: _factor,
    nx.max_weight_matching: _heaviest_matching,
    nx.min_weight_matching: _lightest_matching,
    nx.floyd_warshall: lambda G, weight="weight": _floyd_warshall(G, weight)[1],
    nx.floyd_warshall_predecessor_and_distance: _floyd_warshall,
    nx.minimum_spanning_arborescence: partial(_arborescence, -1),
    nx.maximum_spanning_arborescence: partial(_arborescence, 1),
    nx.minimum_spanning_edges: partial(_spanning_edges, nx.minimum_spanning_edges),
    nx.maximum_spanning_edges: partial(_spanning_edges, nx.maximum_spanning_edges),
    nx.edge_expansion: _edge_expansion,
    nx.resistance_distance: _resistance,
    nx.effective_graph_resistance: _total_resistance,
    nx.gutman_index: partial(_degree_distance, operator.mul),
    nx.schultz_index: partial(_degree_distance, operator.add),
    nx.normalized_laplacian_spectrum: _normalized_spectrum,
    nx.betweenness_centrality: _betweenness,
    nx.closeness_centrality: _closeness,
    nx.floyd_warshall_numpy: distance_matrix,
    nx.incidence_matrix: incidence,
    nx.harmonic_centrality: _harmonic,
    nx.average_node_connectivity: _average_connectivity,
    nx.conductance: _conductance,
    nx.degree_centrality: _degree_centrality,
    nx.global_efficiency: _efficiency,
}
