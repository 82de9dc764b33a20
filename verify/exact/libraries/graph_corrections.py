"""Where networkx's own answer can be wrong, or rests on a condition that it does not check.

Each function is written here from its definition, or kept to the arguments for which it is right.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import combinations, groupby, permutations
from operator import itemgetter
from typing import Any

import networkx as nx
from flint import fmpz
from networkx.algorithms import bipartite, connectivity, isomorphism, tournament

from verify.exact.calls import Function, checked, passed
from verify.exact.libraries import named
from verify.numbers.state import misuse
from verify.numbers.values import require


def _node_connectivity(G: Any, s: Any = None, t: Any = None) -> Any:
    """In a digraph, networkx leaves out some of the ordered pairs that a cut could separate."""
    between = partial(_between_two, nx.node_connectivity, G)
    if not (G.is_directed() and s is None and t is None and len(G) > 1):
        return between(s, t)
    return min((between(a, b) for a, b in permutations(G, 2) if not G.has_edge(a, b)), default=len(G) - 1)


def _between_two(function: Function, G: Any, s: Any = None, t: Any = None) -> Any:
    """From a vertex to itself, networkx would count the cycles through it."""
    require(s is None or s != t, "connectivity between a vertex and itself")
    return checked(function)(G, s, t)


def _node_cut(function: Function, G: Any, s: Any = None, t: Any = None) -> Any:
    """networkx gives the empty set wherever an edge joins s and t."""
    require(not G.has_edge(s, t), "vertex cut between adjacent vertices")
    return _between_two(function, G, s, t)


def _all_node_cuts(G: Any) -> Iterator[set[Any]]:
    """Every set of the least size is tried, so that none can be missed."""
    if not nx.is_connected(G):
        raise nx.NetworkXError("Input graph is disconnected.")
    candidates = map(set, combinations(G, nx.node_connectivity(G)))
    return filter(lambda cut: not nx.is_connected(nx.restricted_view(G, cut, [])), candidates)


def _short_cycles(G: Any, bound: int) -> Iterator[list[Any]]:
    """By a plain search, with none of the pruning that networkx uses under a bound."""
    yield from nx.simple_cycles(G, min(bound, 2))
    rest, places = G.copy(), {vertex: index for index, vertex in enumerate(G)}
    for start in G:
        ends = set(rest.pred[start] if G.is_directed() else rest[start]) - {start}
        for path in nx.all_simple_paths(rest, start, ends, bound - 1):
            if len(path) > 2 and (G.is_directed() or places[path[1]] < places[path[-1]]):
                yield path
        rest.remove_node(start)


def _simple_cycles(G: Any, length_bound: Any = None) -> Any:
    return checked(nx.simple_cycles)(G) if length_bound is None else checked(_short_cycles)(G, length_bound)


def _intersection_array(G: Any) -> tuple[list[int], list[int]]:
    """networkx gives up past a diameter that only a cycle can exceed."""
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


def _is_path(G: Any, path: Any) -> bool:
    """networkx asks only whether it is a walk."""
    path = list(path)
    is_walk = all(vertex in G for vertex in path) and nx.is_path(G, path)
    if is_walk and len(set(path)) < len(path):
        misuse("networkx's is_path accepts a walk that repeats a vertex. Use nx.is_simple_path, or G.has_edge.")
    return is_walk


def _is_edge_cover(G: Any, cover: Any) -> bool:
    """networkx does not ask whether the pairs are edges."""
    pairs = [tuple(edge)[:2] for edge in cover]
    return all(G.has_edge(*pair) for pair in pairs) and nx.is_edge_cover(G, pairs)


def _min_edge_cover(G: Any, matching_algorithm: Any = None) -> Any:
    """networkx would round the weights, which the size of a cover does not depend on."""
    unweighted = partial(nx.max_weight_matching, weight=None)
    return nx.min_edge_cover(G, passed(matching_algorithm) or unweighted)


def _all_shortest_paths(G: Any, source: Any, target: Any, weight: Any = None) -> Any:
    """If the source lies on a closed walk of weight 0, networkx gives each path several times in a row."""
    return map(itemgetter(0), groupby(checked(nx.all_shortest_paths)(G, source, target, weight)))


def _shortest_paths_from(G: Any, source: Any, weight: Any = None) -> Any:
    for target, paths in checked(nx.single_source_all_shortest_paths)(G, source, weight):
        yield target, [path for path, _ in groupby(paths)]


def disjoint(S: Any, T: Any) -> tuple[Any, Any]:
    """An edge within both sets might count once or twice."""
    S, T = list(dict.fromkeys(S)), None if T is None else list(dict.fromkeys(T))
    if not set(S).isdisjoint(T or ()):
        misuse("The two sides of a cut must be disjoint. For sets that overlap, count the pairs yourself.")
    return S, T


def _edge_boundary(G: Any, nbunch1: Any, nbunch2: Any = None, **options: Any) -> Any:
    sides = disjoint(nbunch1, nbunch2) if G.is_directed() else (nbunch1, nbunch2)
    return checked(nx.edge_boundary)(G, *sides, **options)


def _with_sides(function: Function, G: Any, *rest: Any, top_nodes: Any = None) -> Any:
    """networkx takes the given side on trust."""
    if top_nodes is not None:
        top_nodes = set(top_nodes)
        is_side = top_nodes <= set(G) and all((a in top_nodes) != (b in top_nodes) for a, b in G.edges())
        require(is_side, "bipartition with a side that does not hold one end of each edge")
    return function(G, *rest, top_nodes)


def _vertex_cover(G: Any, matching: Any, top_nodes: Any) -> Any:
    is_maximum = nx.is_matching(G, matching) and len(matching) == len(bipartite.maximum_matching(G, top_nodes))
    require(is_maximum, "vertex cover from a matching that is not maximum")
    return bipartite.to_vertex_cover(G, matching, top_nodes)


def _provided(condition: Function, what: str, function: Function) -> Function:
    """It is undefined unless its first argument meets the condition."""

    def call(first: Any, *arguments: Any, **options: Any) -> Any:
        require(bool(condition(first)), f"{function.__name__} of {what}")
        return checked(function)(first, *arguments, **options)

    return call


def with_plain_labels(function: Function, G: Any, *arguments: Any, **options: Any) -> Any:
    """It names new vertices (v, x) after each vertex v, and would take one that G has already for its own."""
    if any(isinstance(vertex, tuple) and len(vertex) == 2 and vertex[0] in G for vertex in G):
        misuse(f"networkx's {function.__name__} would confuse these labels. Use nx.convert_node_labels_to_integers.")
    return checked(function)(G, *arguments, **options)


def _interval_graph(intervals: Any) -> Any:
    intervals = list(map(tuple, intervals))
    if len(set(intervals)) < len(intervals):
        misuse("networkx's interval_graph makes one vertex of equal intervals. Add the edges between indices yourself.")
    return nx.interval_graph(intervals)


def _copies(function: Function, *arguments: Any) -> Any:
    """It goes on using each list that it has given, which the claim might change."""
    return map(list, function(*arguments))


def _all_isomorphisms(G1: Any, G2: Any) -> Any:
    """networkx finds none between two graphs with no vertices."""
    if G1.is_directed() != G2.is_directed():
        raise nx.NetworkXError("Graphs G1 and G2 are not of the same type.")
    return checked(nx.vf2pp_all_isomorphisms)(G1, G2) if len(G1) or len(G2) else iter([{}])


def _matcher_isomorphisms(matcher: Any) -> Any:
    """networkx stops once the second graph is matched, whatever is left of the first."""
    return checked(matcher.isomorphisms_iter)() if len(matcher.G1) == len(matcher.G2) else iter(())


def _nodes_equal(nodes1: Any, nodes2: Any) -> bool:
    """networkx takes a vertex that is a pair for a vertex with its data."""
    first, second = list(nodes1), list(nodes2)
    return all(vertex in second for vertex in first) and all(vertex in first for vertex in second)


def _attribute_test(make: Function, attr: Any, default: Any) -> Function:
    """A claim may call a function of ours, and not one that networkx has just made."""
    test = make(attr, default)
    return lambda first, second: test(first, second)


TOURNAMENTS = named(tournament, "hamiltonian_path score_sequence is_reachable is_strongly_connected")
FORMS: dict[Any, Any] = {
    nx.node_connectivity: _node_connectivity,
    **{f: partial(_between_two, f) for f in named(connectivity, "local_node_connectivity node_disjoint_paths")},
    **{f: partial(_node_cut, f) for f in (nx.minimum_node_cut, connectivity.minimum_st_node_cut)},
    nx.edge_connectivity: lambda G, s=None, t=None: (
        0 if len(G) == 1 and s is t is None else nx.edge_connectivity(G, s, t)
    ),
    # It loses the vertex of a graph that has only one.
    nx.k_edge_components: lambda G, k: iter([set(G)]) if len(G) == 1 else checked(nx.k_edge_components)(G, k),
    nx.all_node_cuts: _all_node_cuts,
    nx.simple_cycles: _simple_cycles,
    nx.intersection_array: _intersection_array,
    nx.is_distance_regular: _is_distance_regular,
    nx.inverse_line_graph: _inverse_line_graph,
    nx.utils.nodes_equal: _nodes_equal,
    nx.is_path: _is_path,
    nx.is_edge_cover: _is_edge_cover,
    nx.edge_boundary: _edge_boundary,
    nx.cut_size: lambda G, S, T=None, weight=None: checked(nx.cut_size)(G, *disjoint(S, T), weight),
    **{f: partial(_with_sides, f) for f in named(bipartite, "sets hopcroft_karp_matching eppstein_matching")},
    bipartite.to_vertex_cover: partial(_with_sides, _vertex_cover),
    bipartite.projected_graph: lambda B, nodes: _with_sides(bipartite.projected_graph, B, top_nodes=nodes),
    **{f: _provided(nx.is_tournament, "a digraph that is not a tournament", f) for f in TOURNAMENTS},
    nx.chordal_graph_cliques: _provided(nx.is_chordal, "a graph that is not chordal", nx.chordal_graph_cliques),
    nx.chordal_graph_treewidth: _provided(len, "a graph with no vertices", nx.chordal_graph_treewidth),
    # It works modulo p, which is no field for a prime power.
    nx.paley_graph: _provided(lambda p: fmpz(p).is_prime(), "a number that is not prime", nx.paley_graph),
    nx.hypercube_graph: lambda n: nx.empty_graph([()]) if n == 0 else nx.hypercube_graph(n),
    nx.interval_graph: _interval_graph,
    **{f: partial(with_plain_labels, f) for f in named(nx, "corona_product minimum_cycle_basis")},
    nx.min_edge_cover: _min_edge_cover,
    nx.all_shortest_paths: _all_shortest_paths,
    nx.single_source_all_shortest_paths: checked(_shortest_paths_from),
    nx.all_pairs_all_shortest_paths: checked(
        lambda G, weight=None: ((v, dict(_shortest_paths_from(G, v, weight))) for v in G)
    ),
    **{f: partial(_copies, f) for f in named(nx, "enumerate_all_cliques antichains bfs_layers")},
    # It adds a vertex for a while, which a claim's own graph does not allow.
    nx.negative_edge_cycle: lambda G, weight="weight": nx.negative_edge_cycle(G.copy(), weight),
    nx.vf2pp_all_isomorphisms: _all_isomorphisms,
    nx.vf2pp_isomorphism: lambda G1, G2: next(_all_isomorphisms(G1, G2), None),
    nx.vf2pp_is_isomorphic: lambda G1, G2: next(_all_isomorphisms(G1, G2), None) is not None,
    isomorphism.GraphMatcher.isomorphisms_iter: _matcher_isomorphisms,
    **{f: partial(_attribute_test, f) for f in named(isomorphism, "categorical_node_match categorical_edge_match")},
}
