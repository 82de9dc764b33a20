"""Oracles for trees, orders and tournaments."""

import random
from functools import cache
from itertools import chain, combinations, pairwise, permutations, product

import networkx as nx

from tests.exact.networkx.definitions import (
    all_paths,
    bag,
    components,
    cycles,
    family,
    fraction,
    has,
    is_forest,
    is_strong,
    isomorphisms,
    out,
    pairs,
    paths,
    pieces,
    reach,
    subsets,
    tally,
    weighted,
)
from tests.exact.networkx.harness import FAILS, at, equals, table


def is_tree(G):
    return is_forest(G, pairs(G)) and len(components(G)) == 1


def is_branching(vertices, edges):
    return len({e[1] for e in edges}) == len(edges) and is_forest(vertices, edges)


@cache
def orders(G):
    return [order for order in permutations(G) if all(order.index(a) < order.index(b) for a, b in pairs(G))]


def acyclic(check):
    return lambda f, G: f(G) is FAILS if cycles(G) else check(f, G)


def generations(G):
    depth = {v: max(len(path) for path in all_paths(G) if path[-1] == v) for v in G}
    return [{v for v in G if depth[v] == level} for level in sorted(set(depth.values()))]


def closure(G, loops=()):
    new = {(a, b) for a in G for b in reach(G, a) if a != b or a in loops}
    return pairs(G) + list(new - set(pairs(G)))


def is_lowest(G, v, a, b):
    common = {u for u in G if {a, b} <= reach(G, u)}
    return v in common and reach(G, v) & common == {v} if common else v == "none"


def longest(G, path, key, default):
    data = list(G.edges(data=key, default=default))
    return sum(max(fraction(w) for a, b, w in data if (a, b) == step) for step in pairwise(path))


def longest_path(read):
    def check(f, G):
        choices = (("w", 2), (None, 1))
        return all(read(G, f(G, *c), *c) == max((longest(G, p, *c) for p in all_paths(G)), default=0) for c in choices)

    return acyclic(check)


def is_tournament(G):
    return tally(nx.Graph(), pairs(G)) == tally(nx.Graph(), combinations(G, 2))


def on_tournaments(check, *ends):
    def oracle(f, G, s, t):
        found = f(G, *(s, t)[: len(ends)])
        return check(G, found, s, t) if is_tournament(G) else found is FAILS

    return at(oracle)


def weight_of(edges):
    return sum(w for *_, w in edges)


@cache
def branchings(G):
    choices = ([(), *((e,) for e in weighted(G, "w") if e[1] == v)] for v in G)
    return [edges for choice in product(*choices) if is_forest(G, edges := list(chain(*choice)))]


def best_branching(best, spanning):
    def check(f, G):
        candidates = [edges for edges in branchings(G) if len(edges) == len(G) - 1 or not spanning]
        if (B := f(G, attr="w")) is FAILS:
            return not candidates
        edges = weighted(B, "w")
        is_candidate = set(B) == set(G) and bag(edges) in map(bag, candidates)
        return is_candidate and weight_of(edges) == best(map(weight_of, candidates))

    return check


@cache
def spanning_forests(G):
    return [edges for edges in combinations(weighted(G, "w"), len(G) - len(components(G))) if is_forest(G, edges)]


def is_best_forest(G, edges, best):
    def form(edges):
        return bag((frozenset((a, b)), w) for a, b, w in edges)

    least = best(map(weight_of, spanning_forests(G)))
    return form(edges) in (form(forest) for forest in spanning_forests(G) if weight_of(forest) == least)


def algorithms(G):
    return ("kruskal", "prim") if G.is_multigraph() else ("kruskal", "prim", "boruvka")


def spanning_tree(best):
    return lambda f, G: all(
        set(T := f(G, "w", name)) == set(G) and is_best_forest(G, weighted(T, "w"), best) for name in algorithms(G)
    )


def spanning_edges(best):
    def check(f, G):
        for name in algorithms(G):
            found = f(G, name, "w", keys=False)
            assert is_best_forest(G, [(a, b, fraction(data.get("w", 1))) for a, b, data in found], best)
            assert tally(G, f(G, name, "w", data=False)) == tally(G, found)
        return True

    return check


def all_spanning_trees(f, G):
    trees = spanning_forests(G) if len(components(G)) == 1 else []
    if len(trees) > 20:  # networkx is slow here
        return True
    found = [weighted(T, "w") for T in f(G, "w", minimum=len(trees) % 2 == 0)]
    in_order = list(map(weight_of, found)) == sorted(map(weight_of, trees), reverse=len(trees) % 2 == 1)
    return in_order and family(tally(G, edges) for edges in found) == family(tally(G, edges) for edges in trees)


def rooted_isomorphism(f, G, H):
    if not (is_tree(G) and is_tree(H)):
        return f(G, 0, H, 0) is FAILS
    return all(dict(f(G, 0, H, v)) in ([to for to in isomorphisms(G, H) if to[0] == v] or [{}]) for v in H)


def centroid(G):
    return [v for v in G if all(2 * len(S) <= len(G) for S in pieces(set(G) - {v}, pairs(G)))]


def dominates(G, S):
    return set(S).union(*(out(G, v) for v in S)) == set(G)


@cache
def rivals(G):
    """A relabelled copy, and one with the same degrees where two edges have swapped ends."""
    source = random.Random(len(pairs(G)))
    to = dict(zip(G, source.sample(list(G), len(G))))
    found = [type(G)(), type(G)()]
    edges = [(to[a], to[b], data) for a, b, data in G.edges(data=True)]
    for H in found:
        H.add_nodes_from((to[v], G.nodes[v]) for v in sorted(G))
        H.add_edges_from(edges)
        for i, j in permutations(range(len(edges)), 2):
            (a, b, first), (c, d, second) = edges[i], edges[j]
            if len({a, b, c, d}) == 4 and not (H.has_edge(a, d) or H.has_edge(c, b)):
                edges[i], edges[j] = (a, d, first), (c, b, second)
                break
    return found


def on_rivals(check):
    return lambda f, G: all(check(f, G, H) for H in rivals(G))


ORACLES = table({
    "is_tree": equals(is_tree),
    "is_forest": equals(lambda G: is_forest(G, pairs(G))),
    "is_branching": equals(lambda G: is_branching(G, pairs(G))),
    "is_arborescence": equals(lambda G: is_tree(G) and any(reach(G, v) == set(G) for v in G)),
    "is_directed_acyclic_graph": equals(lambda G: G.is_directed() and not cycles(G)),
    "topological_sort": acyclic(lambda f, G: tuple(f(G)) in orders(G)),
    "all_topological_sorts": acyclic(lambda f, G: bag(f(G)) == bag(orders(G))),
    "lexicographical_topological_sort": acyclic(lambda f, G:
        (tuple(f(G)), tuple(f(G, key=lambda v: -v))) == (min(orders(G)), max(orders(G)))),
    "topological_generations": acyclic(lambda f, G: list(map(set, f(G))) == generations(G)),
    "transitive_closure": lambda f, G: all(
        has(f(G, flag), G, closure(G, loops))
        for flag, loops in ((None, ()), (True, G), (False, set(chain(*cycles(G)))))),
    "transitive_closure_dag": acyclic(lambda f, G: has(f(G), G, closure(G))),
    "transitive_reduction": acyclic(lambda f, G: has(f(G), G, {e for e in pairs(G) if paths(G, *e) == [e]})),
    "antichains": acyclic(lambda f, G:
        family(f(G)) == family(S for S in subsets(G) if all(reach(G, v) & set(S) == {v} for v in S))),
    "lowest_common_ancestor": at(lambda f, G, s, t:
        f(G, s, t) is FAILS if cycles(G) else is_lowest(G, f(G, s, t, default="none"), s, t)),
    "all_pairs_lowest_common_ancestor": acyclic(lambda f, G: (found := {frozenset(e): v for e, v in f(G)}) and all(
        is_lowest(G, found.get(frozenset((a, b)), "none"), a, b) for a in G for b in G)),
    "dag_longest_path": longest_path(longest),
    "dag_longest_path_length": longest_path(lambda G, value, key, default: value),
    "is_tournament": equals(is_tournament),
    "tournament.hamiltonian_path": on_tournaments(lambda G, x, s, t: len(x) == len(G) and tuple(x) in all_paths(G)),
    "tournament.score_sequence": on_tournaments(lambda G, x, s, t: x == sorted(len(out(G, v)) for v in G)),
    "tournament.is_reachable": on_tournaments(lambda G, x, s, t: x == (t in reach(G, s)), "source", "target"),
    "tournament.is_strongly_connected": on_tournaments(lambda G, x, s, t: x == is_strong(G)),
    "maximum_branching": best_branching(max, spanning=False),
    "minimum_spanning_arborescence": best_branching(min, spanning=True),
    "maximum_spanning_arborescence": best_branching(max, spanning=True),
    "SpanningTreeIterator": all_spanning_trees,
    "isomorphism.rooted_tree_isomorphism": on_rivals(rooted_isomorphism),
    "tree.centroid": lambda f, G: bag(f(G)) == (bag(centroid(G)) if is_tree(G) else FAILS),
    "connected_dominating_set": lambda f, G:
        dominates(G, f(G)) and is_strong(G, f(G)) if is_strong(G) else f(G) is FAILS,
    "minimum_spanning_tree": spanning_tree(min),
    "maximum_spanning_tree": spanning_tree(max),
    "minimum_spanning_edges": spanning_edges(min),
    "maximum_spanning_edges": spanning_edges(max),
})  # fmt: skip
