"""Oracles for matchings, cliques, colourings and classes of graphs."""

import random
from functools import cache
from itertools import chain, combinations, count, permutations, product

import networkx as nx

from tests.exact.networkx.definitions import (
    bag,
    both_ways,
    cliques,
    components,
    degree,
    family,
    has,
    holes,
    is_strong,
    isomorphic,
    joined,
    lightest,
    matchings,
    maximal,
    out,
    pairs,
    paths,
    ratio,
    subsets,
    within,
)
from tests.exact.networkx.harness import FAILS, at, equals, table
from tests.exact.networkx.trees import dominates, is_tree

STRATEGIES = """largest_first smallest_last independent_set connected_sequential_bfs connected_sequential_dfs
    connected_sequential saturation_largest_first DSATUR"""


def is_matching(G, edges):
    return tuple(sorted(map(tuple, map(sorted, edges)))) in map(tuple, map(sorted, matchings(G)))


def matching_number(G):
    return max(map(len, matchings(G)))


def is_best_matching(G, found, score):
    def value(edges):
        return score(len(edges), sum(lightest(G, "w")[a, b] for a, b in edges))

    return is_matching(G, found) and value(found) == max(map(value, matchings(G)))


def on_pairs(definition):
    """For a test of a set of pairs, which need not be edges."""

    def check(f, G):
        source, everything = random.Random(0), list(combinations(G, 2)) + pairs(G)
        drawn = [source.sample(everything, min(size, len(everything))) for size in (1, 2, 3, 4)]
        return all(f(G, set(edges)) == definition(G, set(edges)) for edges in [*matchings(G)[-3:], *drawn])

    return check


def covers(G, edges):
    return all(joined(G, *edge) for edge in edges) and set(chain(*edges)) == set(G)


def is_maximal_matching(G, edges):
    return is_matching(G, edges) and all(a == b or {a, b} & set(chain(*edges)) for a, b in pairs(G))


def edge_cover(f, G):
    """Its size is by Gallai's theorem."""
    found = [f(G), f(G, lambda H: set(max(matchings(H), key=len)))]
    if not all(out(G, v) for v in G):
        return found == [FAILS, FAILS]
    return all(covers(G, edges) and len(edges) == len(G) - matching_number(G) for edges in found)


@cache
def sides(G):
    return [set(S) for S in subsets(G) if all((a in S) != (b in S) for a, b in pairs(G))]


def with_each_side(check):
    """One that is no side leaves no answer."""

    def oracle(f, G):
        for S in (None, *sides(G)[:2], set(list(G)[:1])):
            if (S in sides(G)) if S is not None else (sides(G) and len(components(G)) == 1):
                assert check(f, G, S)
            else:
                assert f(G, *[{}] * (f.function is nx.bipartite.to_vertex_cover), top_nodes=S) is FAILS
        return True

    return oracle


def bipartite_matching(f, G, S):
    edges = f(G, S).items()
    return is_matching(G, set(map(frozenset, edges))) and len(edges) == 2 * matching_number(G)


def vertex_cover(f, G, S):
    best = max(matchings(G), key=len)
    cover = f(G, dict(both_ways(best)), S)
    refuses_less = not best or f(G, dict(both_ways(best[1:])), S) is FAILS
    return refuses_less and len(cover) == len(best) and all({a, b} & cover for a, b in pairs(G))


def projection(f, G):
    def is_right(S):
        return has(f(G, S), S, [(a, b) for a, b in combinations(S, 2) if out(G, a) & out(G, b)])

    return all(map(is_right, sides(G))) and (not pairs(G) or f(G, set(G)) is FAILS)


def triangles(G, v=None):
    return [S for S in cliques(G) if len(S) == 3 and v in (None, *S)]


def wedges(G, v):
    return len(list(combinations(out(G, v) - {v}, 2)))


def clustering(G):
    return {v: ratio(len(triangles(G, v)), wedges(G, v) or 1) for v in G}


def by_vertex(definition):
    def check(f, G, s, t):
        values = definition(G)
        return (f(G), f(G, s), f(G, [s, t])) == (values, values[s], {s: values[s], t: values[t]})

    return at(check)


def heaviest_clique(f, G):
    for key, weight in ((None, len), ("mark", lambda S: sum(G.nodes[v]["mark"] for v in S))):
        S, value = f(G, key)
        assert value == weight(S) == max(map(weight, [(), *cliques(G)])) and set(S) in map(set, [(), *cliques(G)])
    return True


def is_proper(G, colours):
    return set(colours) == set(G) and all(colours[a] != colours[b] for a, b in pairs(G))


def greedy_colouring(f, G):
    expected = {}
    for v in sorted(G):
        expected[v] = next(c for c in count() if c not in map(expected.get, out(G, v)))
    for colours in (f(G, name) for name in STRATEGIES.split()):
        assert is_proper(G, colours) and all(set(range(colours[v])) <= set(map(colours.get, out(G, v))) for v in G)
    return f(G, lambda H, _: sorted(H)) == expected and is_proper(G, f(G, interchange=True))


def smallest_last(f, G):
    order = list(f(G, {}))
    inside = [[len(out(G, v) & set(order[:end])) for v in order[:end]] for end in range(1, len(G) + 1)]
    return bag(order) == bag(G) and all(degrees[-1] == min(degrees) for degrees in inside)


def equitable(f, G, s, t):
    k = int(max(degree(G, v) for v in G)) + 1
    sizes = [list(f(G, k).values()).count(colour) for colour in range(k)]
    return is_proper(G, f(G, k)) and sum(sizes) == len(G) and max(sizes) - min(sizes) <= 1


@cache
def cores(G):
    return {v: max(min(len(out(G, u) & set(S)) for u in S) for S in subsets(G) if v in S) for v in G}


def by_core(keeps):
    return lambda f, G: all(has(f(G, k), S := {v for v in G if keeps(G, v, k)}, within(G, S)) for k in range(4))


def truss(f, G):
    for k in (2, 3, 4):
        edges = pairs(G)
        for _ in pairs(G):
            ends = set(both_ways(edges))
            edges = [(a, b) for a, b in edges if sum({(a, v), (b, v)} <= ends for v in G) >= k - 2]
        assert has(f(G, k), chain(*edges), edges)
    return True


def factor(f, G):
    for k in (1, 2):
        size = len(G) * k // 2
        factors = [S for S in combinations(pairs(G), size) if bag(chain(*S)) == bag(list(G) * k)]
        weights = {S: sum(lightest(G, "weight")[edge] for edge in S) for S in factors}
        heaviest = [S for S in factors if weights[S] == max(weights.values())]
        assert not factors if (H := f(G, k)) is FAILS else any(has(H, G, S) for S in heaviest)
    return True


def is_chordal(G):
    return all(len(cycle) == 3 for cycle in holes(G))


def triangulation(f, G):
    H, _ = f(G)
    added = [edge for edge in pairs(H) if not joined(G, *edge)]
    is_minimal = not any(is_chordal(nx.Graph([e for e in pairs(H) if e != edge])) for edge in added)
    return has(H, G, pairs(G) + added) and is_chordal(H) and is_minimal


def is_perfect(G):
    """By Lovász: no induced subgraph has more vertices than its clique number times its independence number."""
    stable = [set(S) for S in subsets(G) if not within(G, S)]
    full = [set(), *map(set, cliques(G))]
    parts = map(set, subsets(G))
    return all(len(S) <= max(len(T & S) for T in stable) * max(len(T & S) for T in full) for S in parts)


def asteroids(G):
    def avoids(a, b, c):
        return any(not set(path) & ({c} | out(G, c)) for path in paths(G, a, b))

    return [set(S) for S in combinations(G, 3) if all(avoids(*order) for order in permutations(S))]


def pruefer(G):
    edges, code = both_ways(pairs(G)), []
    while len(edges) > 2:
        leaf, parent = min((a, b) for a, b in edges if sum(v == a for v, _ in edges) == 1)
        edges, code = [edge for edge in edges if leaf not in edge], [*code, parent]
    return code


def nested(G, v, parent=None):
    return tuple(sorted(nested(G, u, v) for u in out(G, v) - {parent}))


def is_planar(G):
    """By Wagner: no K5 or K3,3 is left after any contractions. The quick way out is that they have 9 edges."""
    edges = {frozenset(e) for e in pairs(G) if e[0] != e[1]}
    if len(edges) < 9:
        return True
    vertices = set(chain(*edges))
    if any(all(frozenset(e) in edges for e in combinations(S, 2)) for S in combinations(vertices, 5)):
        return False
    halves = ((S, T) for S in combinations(vertices, 3) for T in combinations(vertices - set(S), 3))
    if any(all(frozenset(e) in edges for e in product(S, T)) for S, T in halves):
        return False
    return all(is_planar(nx.Graph([[a if v == b else v for v in e] for e in edges])) for a, b in edges)


def drawn(check):
    return lambda f, G: not is_planar(G) or check(f, G, nx.check_planarity(G)[1])


def triangle_count(G, v):
    return len(triangles(G, v))


def clique_count(G, v):
    return sum(v in S for S in maximal(cliques(G)))


ORACLES = table({
    "max_weight_matching": lambda f, G: is_best_matching(G, f(G, weight="w"), lambda size, weight: weight)
        and is_best_matching(G, f(G, True, "w"), lambda size, weight: (size, weight)),
    "min_weight_matching": lambda f, G: is_best_matching(G, f(G, "w"), lambda size, weight: (size, -weight)),
    "maximal_matching": lambda f, G: is_maximal_matching(G, f(G)),
    "is_matching": on_pairs(is_matching),
    "is_maximal_matching": on_pairs(is_maximal_matching),
    "is_perfect_matching": on_pairs(lambda G, edges: is_matching(G, edges) and covers(G, edges)),
    "is_edge_cover": on_pairs(covers),
    "min_edge_cover": edge_cover,
    "is_bipartite": equals(lambda G: bool(sides(G))),
    "bipartite.color": lambda f, G: is_proper(G, f(G)) and set(f(G).values()) <= {0, 1} if sides(G) else f(G) is FAILS,
    "bipartite.sets": with_each_side(lambda f, G, S: f(G, S) in [(T, set(G) - T) for T in sides(G) if S in (None, T)]),
    "bipartite.is_bipartite_node_set": lambda f, G: all(
        f(G, S) in ((S in sides(G),) if sides(G) else (False, FAILS)) for S in (*sides(G)[:1], set(list(G)[:2]))),
    "bipartite.hopcroft_karp_matching bipartite.eppstein_matching": with_each_side(bipartite_matching),
    "bipartite.to_vertex_cover": with_each_side(vertex_cover),
    "bipartite.projected_graph": projection,
    "find_cliques find_cliques_recursive": at(lambda f, G, s, t: family(f(G)) == family(maximal(cliques(G)))
        and family(f(G, [s])) == family(S for S in maximal(cliques(G)) if s in S)),
    "enumerate_all_cliques": lambda f, G: family(f(G)) == family(cliques(G)),
    "node_clique_number": by_vertex(lambda G: {v: max(len(S) for S in cliques(G) if v in S) for v in G}),
    "number_of_cliques": equals(lambda G: {v: clique_count(G, v) for v in G}),
    "max_weight_clique": heaviest_clique,
    "make_max_clique_graph": lambda f, G: isomorphic(
        f(G), nx.Graph({S: [T for T in maximal(cliques(G)) if S & T and S != T] for S in maximal(cliques(G))})
    ) if len(maximal(cliques(G))) < 7 else True,
    "triangles": by_vertex(lambda G: {v: triangle_count(G, v) for v in G}),
    "all_triangles": lambda f, G: family(f(G)) == family(triangles(G)),
    "clustering": by_vertex(clustering),
    "average_clustering": equals(lambda G: ratio(sum(clustering(G).values()), len(G))),
    "transitivity": equals(lambda G: ratio(3 * len(triangles(G)), sum(wedges(G, v) for v in G) or 1)),
    "maximal_independent_set": at(lambda f, G, s, t:
        s in (S := f(G, [s], seed=0)) and all(dominates(G, T) and not within(G, T) for T in (S, f(G, seed=1)))),
    "dominating_set": at(lambda f, G, s, t: dominates(G, f(G)) and dominates(G, f(G, t)) and t in f(G, t)),
    "is_dominating_set": lambda f, G: all(f(G, S) == dominates(G, S) for S in subsets(list(G)[:3])),
    "is_connected_dominating_set": lambda f, G:
        all(f(G, S) == (dominates(G, S) and is_strong(G, S)) for S in subsets(list(G)[:3])),
    "greedy_color": greedy_colouring,
    "coloring.strategy_largest_first": lambda f, G: f(G, {}) == sorted(G, key=lambda v: -degree(G, v)),
    "coloring.strategy_smallest_last": smallest_last,
    "coloring.strategy_random_sequential": lambda f, G: bag(f(G, {}, seed=0)) == bag(G),
    "equitable_color": at(equitable),
    "core_number": equals(cores),
    "k_core": by_core(lambda G, v, k: cores(G)[v] >= k),
    "k_shell": by_core(lambda G, v, k: cores(G)[v] == k),
    "k_crust": by_core(lambda G, v, k: cores(G)[v] <= k),
    "k_corona": by_core(lambda G, v, k: cores(G)[v] >= k == sum(cores(G)[u] >= k for u in out(G, v))),
    "k_truss": truss,
    "k_factor": factor,
    "is_chordal": equals(is_chordal),
    "chordal_graph_cliques": lambda f, G: family(f(G)) == (family(maximal(cliques(G))) if is_chordal(G) else FAILS),
    "chordal_graph_treewidth": equals(lambda G: max(map(len, cliques(G))) - 1 if is_chordal(G) else FAILS),
    "complete_to_chordal_graph": triangulation,
    "is_perfect_graph": equals(is_perfect),
    "is_at_free": equals(lambda G: not asteroids(G)),
    "find_asteroidal_triple": lambda f, G: set(f(G)) in asteroids(G) if asteroids(G) else f(G) is None,
    "algorithms.threshold.is_threshold_graph": equals(lambda G:
        all(out(G, a) - {b} <= out(G, b) or out(G, b) - {a} <= out(G, a) for a, b in combinations(G, 2))),
    "to_prufer_sequence": equals(lambda G: pruefer(G) if is_tree(G) and len(G) > 1 else FAILS),
    "to_nested_tuple": at(lambda f, G, s, t: f(G, s, canonical_form=True) == (nested(G, s) if is_tree(G) else FAILS)),
})  # fmt: skip
