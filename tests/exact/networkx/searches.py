"""Oracles for reachability, searches and Euler trails."""

from collections import Counter
from itertools import chain, pairwise, product
from math import inf

from tests.exact.networkx.definitions import (
    around,
    bag,
    components,
    cycles,
    degree,
    distances,
    has,
    is_forest,
    is_strong,
    joined,
    out,
    pairs,
    paths,
    reach,
    shortest,
    subsets,
    tally,
    within,
)
from tests.exact.networkx.harness import FAILS, at, equals, table


def near(G, s, key=None, cutoff=inf):
    return {v: d for v, d in distances(G, key)[s].items() if d <= cutoff}


def towards(G, t, key=None, cutoff=inf):
    return {v: row[t] for v, row in distances(G, key).items() if t in row and row[t] <= cutoff}


def is_route(G, path, s, t, key=None):
    return tuple(path) in shortest(G, s, t, key) if t in reach(G, s) else path is FAILS


def are_routes(G, found, s, key=None, cutoff=inf):
    return set(found) == set(near(G, s, key, cutoff)) and all(is_route(G, found[v], s, v, key) for v in found)


def are_routes_to(G, found, t, key=None, cutoff=inf):
    return set(found) == set(towards(G, t, key, cutoff)) and all(is_route(G, found[v], v, t, key) for v in found)


def are_all_routes(G, found, key=None, cutoff=inf):
    return set(dict(found)) == set(G) and all(are_routes(G, row, s, key, cutoff) for s, row in dict(found).items())


def breadth_first(G, s, neighbours, depth=inf):
    edges, queue = [], [(s, 0)]
    for v, level in queue:
        for u in neighbours(v):
            if level < depth and u not in dict(queue):
                edges.append((v, u))
                queue.append((u, level + 1))
    return edges


def breadth_search(is_same):
    def check(f, G, s, t):
        backwards = breadth_first(G, s, lambda v: sorted(u for u in G if joined(G, u, v)), 2)
        found = f(G, s, reverse=True, depth_limit=2, sort_neighbors=sorted)
        return is_same(f(G, s), breadth_first(G, s, G.neighbors), [s]) and is_same(found, backwards, [s])

    return at(check)


def depth_first(G, starts, arrange=list):
    """The edges of the forest, and the vertices as they are entered and left."""
    edges, entered, left = [], [], []

    def visit(v):
        entered.append(v)
        for u in arrange(G[v]):
            if u not in entered:
                edges.append((v, u))
                visit(u)
        left.append(v)

    for start in starts:
        if start not in entered:
            visit(start)
    return edges, entered, left


def depth_search(is_same):
    return at(lambda f, G, s, t: is_same(f(G), depth_first(G, G)[0], G) and is_same(
        f(G, t, sort_neighbors=sorted), depth_first(G, [t], sorted)[0], [t]))  # fmt: skip


def from_depth_first(read):
    return at(lambda f, G, s, t: f(G) == read(*depth_first(G, G)) and f(G, t) == read(*depth_first(G, [t])))


def is_list(found, edges, starts):
    return found == edges


def is_tree_of(found, edges, starts):
    return has(found, chain(starts, *edges), edges)


def children(edges):
    return {a: [b for parent, b in edges if parent == a] for a, _ in edges}


def every_edge(f, G, s, t):
    found = f(G, s)
    grows = all(e[0] == s or e[0] in {earlier[1] for earlier in found[:i]} for i, e in enumerate(found))
    is_whole = tally(G, f(G)) == tally(G, pairs(G))
    return grows and is_whole and tally(G, found) == tally(G, within(G, reach(G, s)))


def is_trail(G, edges):
    return tally(G, edges) <= tally(G, pairs(G)) and all(e[1] == after[0] for e, after in pairwise(edges))


def find_cycle(f, G, s, t):
    def is_right(found, exists):
        return (
            not exists
            if found is FAILS
            else is_trail(G, found) and bag(e[0] for e in found) == bag(e[1] for e in found)
        )

    def has_cycle(S):
        return any(cycle[0] in S for cycle in cycles(G)) if G.is_directed() else not is_forest(S, within(G, S))

    loose = f(G, orientation="ignore")
    turned = loose if loose is FAILS else [e[1::-1] if e[-1] == "reverse" else e[:2] for e in loose]
    is_loose = is_forest(G, pairs(G)) if loose is FAILS else (
        tally(G, loose) <= tally(G, pairs(G)) and turned == around([a for a, _ in turned]))  # fmt: skip
    return is_loose and is_right(f(G), has_cycle(G)) and is_right(f(G, t), has_cycle(reach(G, t)))


def euler_ends(G):
    """Where a trail through every edge can start and end, by Euler's theorem. networkx wants G connected."""
    if len(components(G)) != 1:
        return []
    if not G.is_directed():
        return [(s, t) for s in G for t in G if all((degree(G, v) + (v == s) + (v == t)) % 2 == 0 for v in G)]
    excess = {v: sum((a == v) - (b == v) for a, b in pairs(G)) for v in G}
    return [(s, t) for s in G for t in G if all(excess[v] == (v == s) - (v == t) for v in G)]


def euler_trail(closed):
    def check(f, G):
        starts = [s for s, t in euler_ends(G) if s == t or not closed]
        for source in (None, *G):
            found = f(G, source, keys=source is None)
            if not (source in starts or (source is None and starts)):
                assert found is FAILS
                continue
            assert is_trail(G, found) and len(found) == len(pairs(G))
            assert source is None or not found or found[0][0] == source
        return True

    return check


def eulerize(f, G):
    if (H := f(G)) is FAILS:
        return not is_strong(G)
    odd = {v for v in G if degree(G, v) % 2}
    edges = [e for e in tally(G, pairs(G)) if len(e) == 2]
    fewest = next(len(S) for S in subsets(edges) if {v for v, n in Counter(chain(*S)).items() if n % 2} == odd)
    ours, theirs = tally(G, pairs(G)), tally(G, pairs(H))
    is_even = all(degree(H, v) % 2 == 0 for v in G)
    return is_even and ours <= theirs and set(ours) == set(theirs) and theirs.total() == ours.total() + fewest


def edge_paths(G, s, t, cutoff):
    """Parallel edges make different paths."""

    def choices(a, b):
        return [(a, b, key) for key in G[a][b]] if G.is_multigraph() else [(a, b)]

    short = (path for path in paths(G, s, t) if len(path) - 1 <= (cutoff or inf))
    return [edges for path in short for edges in product(*(choices(*step) for step in pairwise(path)))]


def layers(G, s):
    return [{v for v, d in near(G, s).items() if d == level} for level in range(int(max(near(G, s).values())) + 1)]


ORACLES = table({
    "has_path": at(lambda f, G, s, t: f(G, s, t) == (t in reach(G, s))),
    "descendants": at(lambda f, G, s, t: f(G, s) == reach(G, s) - {s}),
    "ancestors": at(lambda f, G, s, t: f(G, t) == set(towards(G, t)) - {t}),
    "descendants_at_distance": at(lambda f, G, s, t:
        all(f(G, s, d) == S for d, S in enumerate([*layers(G, s), set()]))),
    "bfs_layers": at(lambda f, G, s, t: list(map(set, f(G, s))) == layers(G, s)),
    "bidirectional_shortest_path": at(lambda f, G, s, t: is_route(G, f(G, s, t), s, t)),
    "predecessor": at(lambda f, G, s, t: {v: sorted(before) for v, before in f(G, s).items()} == {
        v: sorted({p[-2] for p in shortest(G, s, v) if v != s}) for v in reach(G, s)}),
    "single_source_shortest_path": at(lambda f, G, s, t:
        are_routes(G, f(G, s), s) and are_routes(G, f(G, s, 1), s, None, 1)),
    "single_target_shortest_path": at(lambda f, G, s, t:
        are_routes_to(G, f(G, t), t) and are_routes_to(G, f(G, t, 1), t, None, 1)),
    "single_source_shortest_path_length": at(lambda f, G, s, t:
        f(G, s) == near(G, s) and f(G, s, 1) == near(G, s, None, 1)),
    "single_target_shortest_path_length": at(lambda f, G, s, t:
        f(G, t) == towards(G, t) and f(G, t, 1) == towards(G, t, None, 1)),
    "all_pairs_shortest_path": lambda f, G: are_all_routes(G, f(G)) and are_all_routes(G, f(G, 1), None, 1),
    "all_pairs_shortest_path_length": lambda f, G:
        dict(f(G)) == distances(G) and dict(f(G, 1)) == {v: near(G, v, None, 1) for v in G},
    "all_simple_paths": at(lambda f, G, s, t: all(
        bag(f(G, s, t, k)) == bag([s, *(e[1] for e in p)] for p in edge_paths(G, s, t, k)) for k in (None, 2))),
    "all_simple_edge_paths": at(lambda f, G, s, t:
        all(bag([*map(tuple, path)] for path in f(G, s, t, k)) == bag(edge_paths(G, s, t, k))
            for k in (None, 2))),
    "ego_graph": at(lambda f, G, s, t: has(f(G, s), S := {s} | out(G, s), within(G, S))
        and has(f(G, s, 2, center=False), T := set(near(G, s, None, 2)) - {s}, within(G, T))),
    "bfs_edges": breadth_search(is_list),
    "bfs_tree": breadth_search(is_tree_of),
    "bfs_predecessors": at(lambda f, G, s, t: f(G, s) == [(b, a) for a, b in breadth_first(G, s, G.neighbors)]),
    "bfs_successors": at(lambda f, G, s, t: dict(f(G, s)) == {s: []} | children(breadth_first(G, s, G.neighbors))),
    "dfs_edges": depth_search(is_list),
    "dfs_tree": depth_search(is_tree_of),
    "dfs_predecessors": from_depth_first(lambda edges, entered, left: {b: a for a, b in edges}),
    "dfs_successors": from_depth_first(lambda edges, entered, left: children(edges)),
    "dfs_preorder_nodes": from_depth_first(lambda edges, entered, left: entered),
    "dfs_postorder_nodes": from_depth_first(lambda edges, entered, left: left),
    "edge_bfs edge_dfs": at(every_edge),
    "find_cycle": at(find_cycle),
    "is_eulerian": equals(lambda G: any(s == t for s, t in euler_ends(G))),
    "is_semieulerian": equals(lambda G: any(s != t for s, t in euler_ends(G))),
    "has_eulerian_path": lambda f, G:
        f(G) == bool(euler_ends(G)) and all(f(G, v) == (v in dict(euler_ends(G))) for v in G),
    "eulerian_circuit": euler_trail(closed=True),
    "eulerian_path": euler_trail(closed=False),
    "eulerize": eulerize,
})  # fmt: skip
