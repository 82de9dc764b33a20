"""Oracles for components, cuts and flows."""

from functools import cache
from itertools import chain, pairwise, permutations
from math import gcd, inf

import networkx as nx

from tests.exact.networkx.definitions import (
    arcs,
    around,
    bag,
    both_ways,
    components,
    cut,
    cycles,
    degree,
    family,
    fraction,
    has,
    is_strong,
    joined,
    least_cut,
    lightest,
    maximal,
    pairs,
    paths,
    pieces,
    ratio,
    reach,
    spread,
    strong_components,
    subsets,
    tally,
    weighted,
    within,
)
from tests.exact.networkx.harness import FAILS, apart, at, equals, table


def separators(G):
    return [S for S in subsets(G) if not is_strong(G, set(G) - set(S))]


@cache
def kappa(G):
    return min(map(len, separators(G)), default=len(G) - 1)


def separates(G, S, s, t):
    return t not in spread(s, [(a, b) for a, b in lightest(G) if b not in S and (a, b) != (s, t)])


@cache
def local_kappa(G, s, t):
    """By Menger's theorem. An edge from s to t is one more path."""
    return joined(G, s, t) + min(len(S) for S in subsets(set(G) - {s, t}) if separates(G, S, s, t))


@cache
def edge_kappa(G, part=None):
    part = part or tuple(G)
    sides = (S for S in subsets(part) if 0 < len(S) < len(part))
    return min((sum(a in S and b in part and b not in S for a, b, _ in arcs(G)) for S in sides), default=0)


def without(G, edges):
    return [arc for arc in arcs(G) if not tally(G, [arc]) <= tally(G, edges)]


def is_edge_cut(G, edges, s, t):
    return len(edges) == least_cut(G, s, t) and t not in spread(s, without(G, edges))


def minimum_edge_cut(f, G, s, t):
    if not is_edge_cut(G, f(G, s, t), s, t):
        return False
    if (edges := f(G)) is FAILS:
        return len(components(G)) > 1
    return len(edges) == edge_kappa(G) and any(spread(v, without(G, edges)) != set(G) for v in G)


def st_node_cut(f, G, s, t):
    S = f(G, s, t)
    return S is FAILS if joined(G, s, t) else len(S) == local_kappa(G, s, t) and separates(G, S, s, t)


def minimum_node_cut(f, G, s, t):
    if (S := f(G)) is FAILS:
        return not is_strong(G)
    leaves_one = len(S) == len(G) - 1
    return st_node_cut(f, G, s, t) and len(S) == kappa(G) and (leaves_one or not is_strong(G, set(G) - S))


def disjoint_paths(count, parts):
    def check(f, G, s, t):
        if (found := f(G, s, t)) is FAILS:
            return count(G, s, t) == 0
        used = [part for path in found for part in parts(G, path)]
        are_paths = bag(found) <= bag(paths(G, s, t))
        return are_paths and len(found) == count(G, s, t) and len(used) == len(set(used))

    return apart(check)


def cut_vertices(G):
    return [v for v in G if len(pieces(set(G) - {v}, pairs(G))) > len(components(G))]


def blocks(G):
    return maximal(S for S in subsets(G) if len(S) > 1 and all(is_strong(G, set(S) - {v}) for v in (None, *S)))


def bridges(G, root=None):
    edges = pairs(G)
    found = (e for i, e in enumerate(edges) if e[1] not in spread(e[0], both_ways(edges[:i] + edges[i + 1 :])))
    return [e for e in found if root is None or e[0] in reach(G, root)]


def chains(f, G):
    found = f(G)
    are_walks = all(e[1] == following[0] for edges in found for e, following in pairwise(edges))
    is_whole = tally(G, [*chain(*found), *bridges(G)]) == tally(G, pairs(G))
    return are_walks and is_whole and len(found) == len(pairs(G)) - len(G) + len(components(G))


def local_bridges(f, G):
    spans = {frozenset(e): min((len(p) - 1 for p in paths(G, *e) if len(p) > 2), default=inf) for e in pairs(G)}
    spans = {edge: span for edge, span in spans.items() if span > 2}
    return {frozenset((a, b)): span for a, b, span in f(G)} == spans and family(f(G, False)) == family(spans)


def sinks(G):
    return [S for S in strong_components(G) if cut(G, S) == 0]


def condensation(f, G):
    C = f(G)
    to, members = C.graph["mapping"], [C.nodes[i]["members"] for i in C]
    edges = {(to[a], to[b]) for a, b in pairs(G) if to[a] != to[b]}
    return family(members) == family(strong_components(G)) and has(C, to.values(), edges)


def dominators(f, G, s, t):
    strict = {v: set.intersection(*map(set, paths(G, s, v))) - {v} for v in reach(G, s)}
    return f(G, s) == {v: max(above, key=lambda u: len(strict[u])) for v, above in strict.items() if v != s}


def frontiers(f, G, s, t):
    ruled = {u: {v for v in reach(G, s) if all(u in path for path in paths(G, s, v))} for u in reach(G, s)}
    return f(G, s) == {u: {b for a, b in pairs(G) if a in S and b not in S - {u}} for u, S in ruled.items()}


def edge_classes(G, k):
    return {frozenset(u for u in G if u == v or min(least_cut(G, u, v), least_cut(G, v, u)) >= k) for v in G}


def net_outflow(G, flow, key):
    """Of each vertex, if the flow fits."""
    assert all(0 <= flow[a][b] <= room for a, b, room in arcs(G, key))
    return {v: sum(fraction(flow[a][b]) * ((a == v) - (b == v)) for a, b, _ in arcs(G)) for v in G}


def is_flow(G, flow, s, t, value):
    return net_outflow(G, flow, "room") == {v: value * ((v == s) - (v == t)) for v in G}


def maximum_flow(f, G, s, t):
    value, flow = f(G, s, t, capacity="room")
    return value == least_cut(G, s, t, "room") and is_flow(G, flow, s, t, fraction(value))


def minimum_cut(f, G, s, t):
    value, (S, T) = f(G, s, t, capacity="room")
    return value == least_cut(G, s, t, "room") == cut(G, S, "room") and s in S and t in T and set(G) - S == T


def stoer_wagner(f, G, s, t):
    if not is_strong(G):
        return f(G) is FAILS
    value, (S, T) = f(G, weight="w")
    return value == min(least_cut(G, s, v, "w") for v in G if v != s) == cut(G, S, "w") and bag(S + T) == bag(G)


def gomory_hu(f, G, s, t):
    T = f(G, capacity="room")
    sides = [(a, b, w, spread(a, without(T, [(a, b)]))) for a, b, w in weighted(T, "weight")]
    is_tree = len(sides) == len(G) - 1 and components(T) == {frozenset(G)}
    return is_tree and all(w == least_cut(G, a, b, "room") == cut(G, S, "room") for a, b, w, S in sides)


def cost(G, flow):
    return sum(fraction(flow[a][b]) * fraction(w) for a, b, w in G.edges(data="w", default=0))


def is_cheapest(G, flow):
    """No cycle of changes that fit would save anything."""
    steps = [(a, b, d.get("w", 0)) for a, b, d in G.edges(data=True) if flow[a][b] < d["room"]]
    steps += [(b, a, -w) for a, b, w in G.edges(data="w", default=0) if flow[a][b] > 0]
    price = {(a, b): fraction(w) for a, b, w in sorted(steps, reverse=True)}
    tours = (around(tour) for size in range(2, len(G) + 1) for tour in permutations(G, size))
    return all(sum(map(price.get, tour)) >= 0 for tour in tours if all(step in price for step in tour))


def with_demand(right):
    def check(f, G, s, t):
        H = G.copy()
        H.add_nodes_from([(s, {"need": -1}), (t, {"need": 1})])
        options = {"demand": "need", "capacity": "room", "weight": "w"}
        if least_cut(G, s, t, "room") < 1:
            return f(H, **options) is FAILS
        flow = nx.min_cost_flow(H, **options)  # only a certificate, which is checked
        return is_flow(G, flow, s, t, 1) and is_cheapest(G, flow) and f(H, **options) == right(cost(G, flow), flow)

    return apart(check)


def cheapest_maximum_flow(f, G, s, t):
    flow = f(G, s, t, capacity="room", weight="w")
    return is_flow(G, flow, s, t, least_cut(G, s, t, "room")) and is_cheapest(G, flow)


def across(scale):
    def check(f, G, s, t):
        S, T = list(G)[: len(G) // 2], list(G)[len(G) // 2 :]
        to_t = sum(w for a, b, w in arcs(G, "w") if a in S and b == t)
        expected = ratio(cut(G, S), scale(G, S, T, None)), ratio(to_t, scale(G, S, [t], "w")), FAILS
        return (f(G, S), f(G, S, [t], "w"), f(G, S, S)) == expected

    return apart(check)


def volume(G, S, key):
    return sum(degree(G, v, key) for v in S)


ORACLES = table({
    "is_connected is_weakly_connected": equals(lambda G: len(components(G)) == 1),
    "connected_components weakly_connected_components": lambda f, G: family(f(G)) == family(components(G)),
    "number_connected_components number_weakly_connected_components": equals(lambda G: len(components(G))),
    "node_connected_component": at(lambda f, G, s, t: f(G, s) == reach(G, s)),
    "articulation_points": lambda f, G: bag(f(G)) == bag(cut_vertices(G)),
    "is_biconnected": equals(lambda G: blocks(G) == [set(G)]),
    "biconnected_components": lambda f, G: family(f(G)) == family(blocks(G)),
    "biconnected_component_edges": lambda f, G:
        family(map(family, f(G))) == family(family(within(G, S)) for S in blocks(G)),
    "bridges": at(lambda f, G, s, t: all(family(f(G, root)) == family(bridges(G, root)) for root in (None, t))),
    "has_bridges": at(lambda f, G, s, t: all(f(G, root) == bool(bridges(G, root)) for root in (None, t))),
    "chain_decomposition": chains,
    "local_bridges": local_bridges,
    "is_strongly_connected": equals(is_strong),
    "strongly_connected_components kosaraju_strongly_connected_components": lambda f, G:
        family(f(G)) == family(strong_components(G)),
    "number_strongly_connected_components": equals(lambda G: len(strong_components(G))),
    "is_semiconnected": equals(lambda G: all(a in reach(G, b) or b in reach(G, a) for a in G for b in G)),
    "attracting_components": lambda f, G: family(f(G)) == family(sinks(G)),
    "number_attracting_components": equals(lambda G: len(sinks(G))),
    "is_attracting_component": equals(lambda G: sinks(G) == [set(G)]),
    "condensation": condensation,
    "is_aperiodic": equals(lambda G: gcd(*map(len, cycles(G))) == 1 if is_strong(G) else FAILS),
    "immediate_dominators": at(dominators),
    "dominance_frontiers": at(frontiers),
    "node_connectivity": at(lambda f, G, s, t:
        f(G) == kappa(G) and f(G, s, t) == (FAILS if s == t else local_kappa(G, s, t))),
    "edge_connectivity": at(lambda f, G, s, t:
        f(G) == edge_kappa(G) and f(G, s, t) == (FAILS if s == t else least_cut(G, s, t))),
    "connectivity.local_node_connectivity": apart(lambda f, G, s, t: f(G, s, t) == local_kappa(G, s, t)),
    "connectivity.local_edge_connectivity": apart(lambda f, G, s, t: f(G, s, t) == least_cut(G, s, t)),
    "all_pairs_node_connectivity": equals(lambda G: {a: {b: local_kappa(G, a, b) for b in G if b != a} for a in G}),
    "average_node_connectivity": apart(lambda f, G, s, t:
        f(G) == ratio(sum(local_kappa(G, a, b) for a, b in permutations(G, 2)), len(G) * (len(G) - 1))),
    "node_disjoint_paths": disjoint_paths(local_kappa, lambda G, path: path[1:-1]),
    "edge_disjoint_paths": disjoint_paths(least_cut, lambda G, path: tally(G, pairwise(path))),
    "minimum_edge_cut": apart(minimum_edge_cut),
    "connectivity.minimum_st_edge_cut": apart(lambda f, G, s, t: is_edge_cut(G, f(G, s, t), s, t)),
    "minimum_node_cut": apart(minimum_node_cut),
    "connectivity.minimum_st_node_cut": apart(st_node_cut),
    "all_node_cuts": lambda f, G:
        family(f(G)) == (family(S for S in separators(G) if len(S) == kappa(G)) if is_strong(G) else FAILS),
    "k_edge_components": lambda f, G: all(family(f(G, k)) == family(edge_classes(G, k)) for k in (1, 2, 3)),
    "connectivity.bridge_components": lambda f, G: family(f(G)) == family(edge_classes(G, 2)),
    "k_edge_subgraphs": lambda f, G: all(
        family(f(G, k)) == family(maximal(S for S in subsets(G) if S and (len(S) == 1 or edge_kappa(G, S) >= k)))
        for k in (1, 2, 3)),
    "is_k_edge_connected": lambda f, G: all(f(G, k) == (edge_kappa(G) >= k) for k in (1, 2, 3, 4)),
    "connectivity.is_locally_k_edge_connected": apart(lambda f, G, s, t:
        all(f(G, s, t, k) == (least_cut(G, s, t) >= k) for k in (1, 2, 3))),
    "maximum_flow": apart(maximum_flow),
    "minimum_cut": apart(minimum_cut),
    "maximum_flow_value minimum_cut_value": apart(lambda f, G, s, t: f(G, s, t, "room") == least_cut(G, s, t, "room")),
    "stoer_wagner": apart(stoer_wagner),
    "gomory_hu_tree": apart(gomory_hu),
    "min_cost_flow": with_demand(lambda price, flow: flow),
    "min_cost_flow_cost": with_demand(lambda price, flow: price),
    "network_simplex": with_demand(lambda price, flow: (price, flow)),
    "max_flow_min_cost": apart(cheapest_maximum_flow),
    "cost_of_flow": lambda f, G:
        f(G, flow := {a: {b: a + 2 * b for b in G} for a in G}, "w") == cost(G, flow),
    "cut_size": across(lambda G, S, T, key: 1),
    "conductance": across(lambda G, S, T, key: min(volume(G, S, key), volume(G, T, key))),
    "edge_expansion": across(lambda G, S, T, key: min(len(S), len(T))),
    "volume": at(lambda f, G, s, t: all(f(G, {s, t}, key) == volume(G, {s, t}, key) for key in (None, "w"))),
})  # fmt: skip
