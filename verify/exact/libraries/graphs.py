"""networkx: its combinatorics as it is, and exact forms of the measures that it would give as floats."""

import inspect
import math
import operator
from bisect import bisect_left
from functools import partial, wraps
from itertools import combinations
from typing import Any

import networkx as nx
import numpy as np

from verify.exact.calls import checked, home_of
from verify.exact.libraries import by_identity, draws, graph_connectivity, graph_edges, named
from verify.exact.libraries.builtin import total
from verify.exact.libraries.graph_matrices import (
    SparseMatrix,
    adjacency,
    distance_matrix,
    from_array,
    graph_of,
    incidence,
    laplacian,
)
from verify.exact.operators import div
from verify.numbers.eigenvalues import eigenvalues, real_spectrum
from verify.numbers.functions import as_array
from verify.numbers.matrices import determinant
from verify.numbers.state import misuse, state
from verify.numbers.values import Ball, Q, for_flint, is_symbolic

# The modules whose algorithms only compare, add and count. Any float that one returns is still refused.
ALGORITHMS = """asteroidal bipartite.basic bipartite.covering bipartite.generators bipartite.matching
    bipartite.projection boundary bridges chains chordal clique cluster coloring components connectivity core covering
    cuts cycles dag distance_measures distance_regular dominance dominating euler flow graph_hashing graphical isolate
    isomorphism lowest_common_ancestors matching minors mis moral operators perfect_graph planarity regular
    shortest_paths simple_paths swap threshold tournament traversal tree triads"""
GENERATORS = """atlas classic cographs community degree_seq directed ego expanders harary_graph interval_graph
    lattice line mycielski nonisomorphic_trees random_graphs small social sudoku trees triads"""
OTHERS = "classes convert relabel exception readwrite.graph6 readwrite.sparse6 readwrite.edgelist utils.union_find"
MODULES = (
    *(f"networkx.algorithms.{name}" for name in ALGORITHMS.split()),
    *(f"networkx.generators.{name}" for name in GENERATORS.split()),
    *(f"networkx.{name}" for name in OTHERS.split()),
)
# Within those modules, these decide something by floats.
ROUNDING = named(nx, "is_regular_expander random_regular_expander_graph random_spanning_tree")
ROUNDING += named(nx.bipartite, "minimum_weight_full_matching")
STAND_IN = "whole weight"  # an attribute of the edges, for algorithms that are exact only on integers


def _wiener_index(G: Any, weight: Any = None) -> Any:
    distances = [length for _, row in nx.shortest_path_length(G, weight=weight) for length in row.values()]
    if len(distances) < len(G) ** 2:
        return math.inf
    return total(distances) if G.is_directed() else div(total(distances), 2)


def _average_distance(G: Any, weight: Any = None) -> Any:
    if (whole := _wiener_index(G, weight)) == math.inf:
        raise nx.NetworkXError("Graph is not connected.")
    return div(whole * (1 if G.is_directed() else 2), len(G) * (len(G) - 1)) if len(G) > 1 else 0


def _density(G: Any) -> Any:
    return div(G.number_of_edges() * (1 if G.is_directed() else 2), len(G) * (len(G) - 1)) if len(G) > 1 else 0


def _paths_through(G: Any, vertex: Any) -> int:
    return math.comb(len(set(G[vertex]) - {vertex}), 2)


def _clustering(G: Any, nodes: Any = None) -> Any:
    _require_undirected(G, "Clustering")
    if nodes in G:
        return div(nx.triangles(G, nodes), max(_paths_through(G, nodes), 1))
    return {vertex: _clustering(G, vertex) for vertex in G.nbunch_iter(nodes)}


def _transitivity(G: Any) -> Any:
    _require_undirected(G, "Transitivity")
    return div(sum(nx.triangles(G).values()), max(sum(_paths_through(G, vertex) for vertex in G), 1))


def _spanning_trees(G: Any, *, weight: Any = None) -> Any:
    _require_undirected(G, "The number of spanning trees")
    return determinant(laplacian(G, weight=weight)[1:, 1:]) if len(G) > 1 else 1


def _walks(G: Any, walk_length: int) -> dict[Any, dict[Any, int]]:
    counts = np.linalg.matrix_power(adjacency(G, weight=None), walk_length)
    return {a: dict(zip(G, row)) for a, row in zip(G, counts)}


def _require_undirected(G: Any, what: str) -> None:
    if G.is_directed():
        misuse(f"{what} is exact in undirected graphs only. Use G.to_undirected(), or write out the definition.")


def _algebraic_connectivity(G: Any, weight: Any = "weight") -> Any:
    """networkx takes the absolute values of the weights."""
    _require_undirected(G, "The algebraic connectivity")
    graph = _reweighted(G, weight, lambda weights: list(map(abs, weights)))
    return eigenvalues(laplacian(graph, weight=STAND_IN))[1]


def _efficiency(G: Any) -> Any:
    _require_undirected(G, "The efficiency")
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
            misuse("A matching of greatest or least weight needs rational weights.")
        if is_symbolic(weight):
            weight.abandon("it is a weight in a matching")
    scale = math.lcm(*(weight.denominator for weight in weights))
    return [int(weight.numerator * (scale // weight.denominator)) for weight in weights]


def _spanning_tree(function: Any, G: Any, weight: Any = "weight", algorithm: str = "kruskal") -> Any:
    """Only the order of the weights matters."""
    tree = function(_reweighted(G, weight, _ranks), STAND_IN, algorithm)
    for *_, attributes in tree.edges(data=True):
        del attributes[STAND_IN]
    return tree


def _spanning_edges(
    function: Any, G: Any, algorithm: str = "kruskal", weight: Any = "weight", keys: bool = True, data: bool = True
) -> Any:
    edges = list(function(_reweighted(G, weight, _ranks), algorithm, STAND_IN, keys, data))
    for *_, attributes in edges if data else ():
        del attributes[STAND_IN]
    return iter(edges)


def _heaviest_matching(G: Any, maxcardinality: bool = False, weight: Any = "weight") -> Any:
    return nx.max_weight_matching(_reweighted(G, weight, _scaled), maxcardinality, STAND_IN)


def _lightest_matching(G: Any, weight: Any = "weight") -> Any:
    return nx.min_weight_matching(_reweighted(G, weight, _scaled), STAND_IN)


def _floyd_warshall(G: Any, weight: Any = "weight") -> Any:
    """networkx would give an edge with no weight the float 1.0."""
    return checked(nx.floyd_warshall)(_reweighted(G, weight, list), STAND_IN)


def _conductance(G: Any, S: Any, T: Any = None, weight: Any = None) -> Any:
    T = set(G) - set(S) if T is None else T
    return div(nx.cut_size(G, S, T, weight), min(nx.volume(G, S, weight), nx.volume(G, T, weight)))


def _edge_expansion(G: Any, S: Any, T: Any = None, weight: Any = None) -> Any:
    T = set(G) - set(S) if T is None else T
    return div(nx.cut_size(G, S, T, weight), min(len(S), len(T)))


def _resistance(G: Any, nodeA: Any, nodeB: Any) -> Any:
    """With a unit resistor for each edge, by Kirchhoff's theorem."""
    if not nx.is_connected(G):
        raise nx.NetworkXError("Graph is not connected.")
    matrix, ends = laplacian(G, weight=None), [list(G).index(vertex) for vertex in (nodeA, nodeB)]
    forests = determinant(np.delete(np.delete(matrix, ends, 0), ends, 1))
    return 0 if nodeA == nodeB else div(forests, _spanning_trees(G))


def _total_resistance(G: Any) -> Any:
    _require_undirected(G, "The effective resistance")
    return total(_resistance(G, a, b) for a, b in combinations(G, 2)) if nx.is_connected(G) else math.inf


def _degree_distance(combine: Any, G: Any) -> Any:
    """The sum over all pairs of their distance, times `combine` of their degrees."""
    _require_undirected(G, "This index")
    if not nx.is_connected(G):
        return math.inf
    distances = dict(nx.shortest_path_length(G))
    return sum(combine(G.degree[a], G.degree[b]) * distances[a][b] for a, b in combinations(G, 2))


def _normalized_spectrum(G: Any, weight: Any = "weight") -> Any:
    """The normalized Laplacian has roots for entries, but it is similar to a rational matrix."""
    _require_undirected(G, "The normalized Laplacian")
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


def _greedy_color(G: Any, strategy: Any = "largest_first", interchange: bool = False) -> Any:
    """A strategy that draws needs a seed, whether it is given as a function or by its name."""
    function = nx.coloring.greedy_coloring.STRATEGIES.get(strategy)
    return checked(nx.greedy_color)(G, function if "seed" in _parameters(function) else strategy, interchange)


def _sparse(form: Any) -> Any:
    return wraps(form)(lambda *arguments, **options: SparseMatrix(form(*arguments, **options)))


FORMS = by_identity(
    {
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
        nx.max_weight_matching: _heaviest_matching,
        nx.min_weight_matching: _lightest_matching,
        nx.floyd_warshall: _floyd_warshall,
        nx.minimum_spanning_edges: partial(_spanning_edges, nx.minimum_spanning_edges),
        nx.maximum_spanning_edges: partial(_spanning_edges, nx.maximum_spanning_edges),
        **{kind: partial(graph_of, kind) for kind in (nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph)},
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
        nx.greedy_color: _greedy_color,
        nx.conductance: _conductance,
        nx.degree_centrality: _degree_centrality,
        **{f: f for f in named(nx.utils, "graphs_equal nodes_equal edges_equal")},
        nx.global_efficiency: _efficiency,
        **graph_connectivity.FORMS,
    }
)


def _size(G: Any, weight: Any = None) -> Any:
    return G.size() if weight is None else total(length for *_, length in G.edges(data=weight, default=1))


def _seeded(function: Any, *arguments: Any, **options: Any) -> Any:
    if state.guarded and inspect.signature(function).bind(*arguments, **options).arguments.get("seed") is None:
        misuse(draws.UNSEEDED.format(f"networkx's {function.__name__}"))
    return draws.draw(function, *arguments, **options)


def _with_known_options(name: str, form: Any) -> Any:
    parameters = inspect.signature(form).parameters
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return form

    def call(*arguments: Any, **options: Any) -> Any:
        for option in sorted(options.keys() - parameters.keys()):
            misuse(f"In a claim, networkx's {name} takes no {option}=. Leave it out, or write that step yourself.")
        return form(*arguments, **options)

    return call


def form_of(function: Any) -> Any:
    form = _listed_form(function)
    form = form and graph_edges.with_edges(function, form)
    if form and home_of(function).startswith(graph_connectivity.PACKAGE):
        return graph_connectivity.on_simple_graphs(function.__name__, form)
    return form


def _listed_form(function: Any) -> Any:
    if id(function) in FORMS:
        return _with_known_options(function.__name__, FORMS[id(function)])
    if getattr(function, "__func__", None) is nx.Graph.size:
        return partial(_size, function.__self__)
    if not home_of(function).startswith(MODULES) or any(function is other for other in ROUNDING):
        return None
    if home_of(function).startswith("networkx.classes") and not inspect.isfunction(function):
        return function  # a graph, its views and their methods hold only what they were given
    is_random = not inspect.isroutine(getattr(function, "__func__", None)) and "seed" in _parameters(function)
    return partial(_seeded, function) if is_random else checked(function)


def _parameters(function: Any) -> Any:
    return inspect.signature(function).parameters if hasattr(function, "__wrapped__") else ()
