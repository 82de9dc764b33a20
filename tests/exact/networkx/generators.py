"""Oracles for the families of graphs, the named graphs and the random ones."""

from itertools import combinations, pairwise, permutations, product
from math import comb

import networkx as nx

from tests.exact.networkx.building import related
from tests.exact.networkx.definitions import (
    around,
    bag,
    degree,
    embeddings,
    family,
    has,
    is_strong,
    isomorphic,
    out,
    pairs,
    subsets,
)
from tests.exact.networkx.harness import FAILS, table
from tests.exact.networkx.structure import nested, pruefer
from tests.exact.networkx.trees import is_tree
from verify.numbers.values import Q

CLASSES = (nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph)
TREE_COUNTS = (1, 1, 1, 2, 3, 6, 11, 23, 47, 106)  # OEIS A000055, from 1 vertex
GRAPH_COUNTS = (1, 1, 2, 4, 11, 34, 156, 1044)  # OEIS A000088, from 0 vertices
# The vertices of each degree, the girth, the diameter and the number of automorphisms, from the literature.
NAMED = {
    "bull": ({1: 2, 2: 1, 3: 2}, 3, 3, 2),
    "chvatal": ({4: 12}, 4, 2, 8),
    "cubical": ({3: 8}, 4, 3, 48),
    "desargues": ({3: 20}, 6, 5, 240),
    "diamond": ({2: 2, 3: 2}, 3, 2, 4),
    "dodecahedral": ({3: 20}, 5, 5, 120),
    "frucht": ({3: 12}, 3, 4, 1),
    "heawood": ({3: 14}, 6, 3, 336),
    "hoffman_singleton": ({7: 50}, 5, 2, None),  # it is the only graph with the first three
    "house": ({2: 3, 3: 2}, 3, 2, 2),
    "house_x": ({2: 1, 3: 2, 4: 2}, 3, 2, 4),
    "icosahedral": ({5: 12}, 3, 3, 120),
    "karate_club": ({1: 1, 2: 11, 3: 6, 4: 6, 5: 3, 6: 2, 9: 1, 10: 1, 12: 1, 16: 1, 17: 1}, 3, 5, None),
    "krackhardt_kite": ({1: 1, 2: 1, 3: 3, 4: 2, 5: 2, 6: 1}, 3, 4, 2),
    "moebius_kantor": ({3: 16}, 6, 4, 96),
    "octahedral": ({4: 6}, 3, 2, 48),
    "pappus": ({3: 18}, 6, 4, 216),
    "petersen": ({3: 10}, 5, 2, 120),
    "tetrahedral": ({3: 4}, 3, 1, 24),
    "truncated_cube": ({3: 24}, 3, 6, 48),
    "truncated_tetrahedron": ({3: 12}, 3, 3, 24),
    "tutte": ({3: 46}, 4, 8, 3),
}


def levels(G, start, banned=()):
    found = {start: 0}
    for v in (queue := [start]):
        for u in G[v]:
            if u not in found and (v, u) != banned:
                found[u] = found[v] + 1
                queue.append(u)
    return found


def automorphisms(G):
    """The maps that keep all distances, built up from one vertex outwards."""
    d = {v: levels(G, v) for v in G}
    order, images = list(d[next(iter(G))]), [()]
    for v in order:
        images = [(*im, u) for im in images for u in G if all(d[v][a] == d[u][b] for a, b in zip(order, im))]
    return len(images)


def is_named(profile, girth, diameter, symmetries):
    def check(f):
        G = f()
        assert bag(len(G[v]) for v in G) == profile and max(max(levels(G, v).values()) for v in G) == diameter
        assert min(levels(G, a, (a, b)).get(b, len(G)) for a, b in pairs(G)) + 1 == girth
        return symmetries is None or automorphisms(G) == symmetries

    return check


def ruled(order, rule, *ranges):
    """On the vertices from 0, with an edge from a to b > a where the rule says."""

    def check(f):
        for p in product(*ranges):
            n = order(*p)
            assert has(f(*p), range(n), [(a, b) for a, b in combinations(range(n), 2) if rule(a, b, *p)]), p
        return True

    return check


def in_any_class(edges, sizes, extra=0):
    return lambda f: all(
        type(G := f(n, create_using=kind)) is kind and has(G, range(n + extra), edges(n, G.is_directed()))
        for n in sizes
        for kind in CLASSES
    )


def multipartite(sizes):
    part = [i for i, size in enumerate(sizes) for _ in range(size)]
    return range(len(part)), [(a, b) for a, b in combinations(range(len(part)), 2) if part[a] != part[b]]


def is_step(p, q, sizes, periodic):
    gaps = [min(abs(a - b), n - abs(a - b)) if periodic else abs(a - b) for a, b, n in zip(p, q, sizes)]
    return sum(gaps) == 1


def is_grid(G, sizes, periodic):
    return related(G, product(*map(range, sizes)), lambda p, q: is_step(p, q, sizes, periodic))


def is_tiling(G, side, tiles):
    """It is connected and planar, and its cycles are the sums of this many tiles."""
    small = {frozenset(cycle) for cycle in nx.simple_cycles(G, side)}
    return nx.is_planar(G) and is_strong(G) and len(pairs(G)) - len(G) + 1 == tiles == len(small)


def is_connected_after(G, removed):
    return all(is_strong(G, set(G) - set(S)) for S in combinations(G, removed))


def shape(T):
    return min(nested(T, v) for v in T)


def all_trees(f):
    found = [f(n) for n in range(1, 9)]
    are_trees = all(is_tree(T) and len(T) == n + 1 for n, trees in enumerate(found) for T in trees)
    return are_trees and all(len(set(map(shape, ts))) == len(ts) == n for ts, n in zip(found, TREE_COUNTS))


def atlas(f):
    """With the right count and no two alike, none is missing. Alike graphs have the same invariant."""
    graphs, alike = f(), {}
    for G in graphs:
        around_each = (tuple(sorted((len(G[u]), len(G[u].keys() & G[v].keys())) for u in G[v])) for v in G)
        alike.setdefault(tuple(sorted(around_each)), []).append(G)
    are_distinct = not any(isomorphic(G, H) for group in alike.values() for G, H in combinations(group, 2))
    return are_distinct and bag(map(len, graphs)) == dict(enumerate(GRAPH_COUNTS))


def is_simple_on(G, n):
    return set(G) == set(range(n)) and not G.is_multigraph() and all(a != b for a, b in pairs(G))


def drawn(check, *arguments, **options):
    """It needs a seed, and gives the same graph for the same one."""

    def oracle(f):
        for seed in range(3):
            G = f(*arguments, seed=seed, **options)
            assert check(G) and has(G, G, pairs(f(*arguments, seed=seed, **options)))
        return f(*arguments, **options) is FAILS

    return oracle


def binomial(f):
    ends = all(
        len(pairs(f(5, p, 0, directed))) == p * (10 + 10 * directed) for p in (0, 1) for directed in (False, True)
    )
    return ends and drawn(lambda G: is_simple_on(G, 30) and 90 < len(pairs(G)) < 200, 30, Q(1, 3))(f)


def with_size(n, m):
    return lambda G: is_simple_on(G, n) and len(pairs(G)) == m


def havel_hakimi(f):
    found = {tuple(sum(v in e for e in edges) for v in range(4)) for edges in subsets(combinations(range(4), 2))}
    for d in product(range(4), repeat=4):
        G = f(list(d))
        assert is_simple_on(G, 4) and bag(degree(G, v) for v in G) == bag(d) if d in found else G is FAILS
    return True


def mycielski(f):
    """No triangles, and one more colour each time."""
    for k, n in ((1, 1), (2, 2), (3, 5), (4, 11)):
        G, colourings = f(k), [()]
        for v in range(n):
            colourings = [(*c, x) for c in colourings for x in range(k - 1) if all(c[u] != x for u in G[v] if u < v)]
        assert len(G) == n and not colourings and not any(out(G, a) & out(G, b) for a, b in pairs(G))
    return len(pairs(G)) == 20


def margulis(n):
    def images(x, y):
        return (x + 2 * y, y), (x + 2 * y + 1, y), (x, y + 2 * x), (x, y + 2 * x + 1)

    points = list(product(range(n), repeat=2))
    return points, [(p, (a % n, b % n)) for p in points for a, b in images(*p)]


def same_box(a, b, n):
    (row, column), (other_row, other_column) = divmod(a, n * n), divmod(b, n * n)
    return row == other_row or column == other_column or (row // n, column // n) == (other_row // n, other_column // n)


INTERVALS = [(0, 1), (1, 2), (Q(1, 2), Q(2, 3)), (3, 3), (Q(3, 2), 4)]
ORACLES = table({
    **{f"{name}_graph": is_named(*facts) for name, facts in NAMED.items()},
    "empty_graph": in_any_class(lambda n, directed: [], range(4)),
    "null_graph": lambda f: has(f(), [], []),
    "trivial_graph": lambda f: has(f(), [0], []),
    "path_graph": in_any_class(lambda n, directed: pairwise(range(n)), range(6)),
    "cycle_graph": in_any_class(lambda n, directed: around(range(n)), range(3, 7)),
    "complete_graph": in_any_class(lambda n, directed:
        (permutations if directed else combinations)(range(n), 2), range(6)),
    "star_graph": in_any_class(lambda n, directed: [(0, v + 1) for v in range(n)], range(5), extra=1),
    "wheel_graph": ruled(lambda n: n, lambda a, b, n: a == 0 or b - a in (1, n - 2), range(4, 9)),
    "complete_bipartite_graph": ruled(lambda m, n: m + n, lambda a, b, m, n: a < m <= b, range(4), range(4)),
    "complete_multipartite_graph": lambda f: all(has(f(*p), *multipartite(p)) for p in product(range(3), repeat=3)),
    "turan_graph": lambda f: all(
        has(f(n, r), *multipartite([(n + i) // r for i in range(r)])) for n in range(1, 9) for r in range(1, n + 1)),
    "circulant_graph": ruled(lambda n, steps: n, lambda a, b, n, steps: {b - a, n - b + a} & set(steps),
        range(4, 9), ([1], [2], [1, 3])),
    "ladder_graph": ruled(lambda n: 2 * n, lambda a, b, n: b - a == n or (b - a == 1 and b != n), range(6)),
    "circular_ladder_graph": ruled(lambda n: 2 * n,
        lambda a, b, n: b - a == n or (a // n == b // n and b - a in (1, n - 1)), range(3, 7)),
    "lollipop_graph": ruled(lambda m, n: m + n, lambda a, b, m, n: b < m or b - a == 1, range(2, 5), range(4)),
    "barbell_graph": ruled(lambda m, n: 2 * m + n, lambda a, b, m, n: b < m or a >= m + n or b - a == 1,
        range(2, 5), range(4)),
    "tadpole_graph": ruled(lambda m, n:
        m + n, lambda a, b, m, n: (a, b) == (0, m - 1) or b - a == 1, range(3, 6), range(4)),
    "balanced_tree": ruled(lambda r, h, kind: sum(r**i for i in range(h + 1)),
        lambda a, b, r, h, kind: a == (b - 1) // r, range(1, 4), range(4), CLASSES),
    "full_rary_tree": ruled(lambda r, n: n, lambda a, b, r, n: a == (b - 1) // r, range(1, 4), range(9)),
    "binomial_tree": ruled(lambda n: 2**n, lambda a, b, n: a == b & (b - 1), range(5)),
    "kneser_graph": lambda f: all(related(f(n, k), combinations(range(n), k), lambda S, T: not set(S) & set(T))
        for n in range(1, 7) for k in range(1, n + 1)),
    "hypercube_graph": lambda f:
        all(is_grid(f(n), [2] * n, False) for n in (0, 2, 3, 4)) and has(f(1), [0, 1], [(0, 1)]),
    "grid_2d_graph": lambda f:
        all(is_grid(f(m, n, p), (m, n), p) for m, n, p in product(range(5), range(5), (False, True))),
    "grid_graph": lambda f: all(is_grid(f(d, p), d[::-1], p) for d in ([2, 3], [3, 4, 2]) for p in (False, True)),
    "hexagonal_lattice_graph": lambda f: all(is_tiling(f(m, n), 6, m * n) for m, n in product((1, 2, 3), repeat=2)),
    "triangular_lattice_graph": lambda f: all(is_tiling(f(m, n), 3, m * n) for m, n in product((1, 2, 3), (2, 3, 4))),
    "generalized_petersen_graph": ruled(lambda n, k: 2 * n,
        lambda a, b, n, k: b - a == n or (b < n and b - a in (1, n - 1)) or (a >= n and b - a in (k, n - k)),
        range(5, 9), (1, 2)),
    "LCF_graph": ruled(lambda n, shifts, repeats: n,

        lambda a, b, n, shifts, repeats: b - a in (1, n - 1) or (a + shifts[a % 2]) % n == b,
        [14], ([5, -5], [3, -3]), [7]),
    "paley_graph": lambda f: f(9) is FAILS and f(13, nx.Graph).size() == 39 and all(
        related(f(p), range(p), lambda a, b, p=p: pow(b - a, (p - 1) // 2, p) == 1) for p in (3, 5, 7, 13)),
    "mycielski_graph": mycielski,
    "hkn_harary_graph": lambda f: all(
        with_size(n, (k * n + 1) // 2 if k > 1 else n - 1)(f(k, n)) and is_connected_after(f(k, n), k - 1)
        for n in range(2, 8) for k in range(1, n)),
    "hnm_harary_graph": lambda f: all(with_size(n, m)(f(n, m)) and is_connected_after(f(n, m), max(2 * m // n - 1, 0))
        for n in range(1, 8) for m in range(n - 1, comb(n, 2) + 1)),
    "windmill_graph": ruled(lambda n, k: n * (k - 1) + 1,
        lambda a, b, n, k: a == 0 or (a - 1) // (k - 1) == (b - 1) // (k - 1), range(2, 5), range(2, 5)),
    "caveman_graph": ruled(lambda n, k: n * k, lambda a, b, n, k: a // k == b // k, range(1, 4), range(1, 4)),
    "ring_of_cliques": ruled(lambda n, k: n * k,
        lambda a, b, n, k: a // k == b // k or (a % k == 1 and b == a + k - 1) or (a, b) == (0, n * k - k + 1),
        range(2, 5), range(2, 5)),
    "dorogovtsev_goltsev_mendes_graph": lambda f: has(f(0), [0, 1], [(0, 1)]) and all(
        family(out(f(n + 1), v) for v in set(f(n + 1)) - set(f(n))) == family(pairs(f(n)))
        and len(pairs(f(n + 1))) == 3 ** (n + 1) for n in range(3)),
    "margulis_gabber_galil_graph": lambda f: all(has(f(n), *margulis(n)) for n in range(1, 5)),
    "sudoku_graph": ruled(lambda n: n**4, same_box, (1, 2, 3)),
    "interval_graph": lambda f: f([(0, 1), (0, 1)]) is FAILS
        and related(f(INTERVALS), INTERVALS, lambda p, q: p != q and max(p[0], q[0]) <= min(p[1], q[1])),
    "havel_hakimi_graph": havel_hakimi,
    "from_prufer_sequence": lambda f: all(is_tree(T := f(code)) and pruefer(T) == list(code)
        for n in range(2, 6) for code in product(range(n), repeat=n - 2)),
    "from_nested_tuple": lambda f, G: not is_tree(G) or isomorphic(f(nested(G, 0)), G),
    "nonisomorphic_trees": all_trees,
    "number_of_nonisomorphic_trees": lambda f: tuple(map(f, range(1, 11))) == TREE_COUNTS,
    "graph_atlas_g": atlas,
    "graph_atlas": lambda f: has(f(0), [], []) and with_size(4, 6)(f(18)) and with_size(5, 10)(f(52)),
    "gnp_random_graph fast_gnp_random_graph": binomial,
    "gnm_random_graph": lambda f: drawn(with_size(6, 7), 6, 7)(f) and drawn(with_size(4, 9), 4, 9, directed=True)(f),
    "dense_gnm_random_graph": drawn(with_size(6, 7), 6, 7),
    "random_regular_graph": drawn(lambda G: is_simple_on(G, 8) and all(degree(G, v) == 3 for v in G), 3, 8),
    "random_labeled_tree random_unlabeled_tree": lambda f:
        all(drawn(lambda G, n=n: len(G) == n and is_tree(G), n)(f) for n in (1, 2, 7)),
    "barabasi_albert_graph": drawn(with_size(9, 14), 9, 2),
    "watts_strogatz_graph": drawn(with_size(9, 18), 9, 4, Q(1, 2)),
    "connected_watts_strogatz_graph": drawn(lambda G: with_size(9, 9)(G) and is_strong(G), 9, 2, Q(1, 2)),
    "random_cograph": drawn(lambda G: len(G) == 8 and not any(embeddings(G, nx.path_graph(4))), 3),
    "configuration_model": drawn(lambda G: [degree(G, v) for v in range(4)] == [3, 0, 2, 1], [3, 0, 2, 1]),
    "bipartite.random_graph": drawn(lambda G:
        len(G) == 7 and all((a < 3) != (b < 3) for a, b in pairs(G)), 3, 4, Q(1, 2)),
    "tournament.random_tournament": lambda f: all(
        drawn(lambda G, n=n: len(G) == n and family(pairs(G)) == family(combinations(G, 2)), n)(f) for n in (1, 5)),
})  # fmt: skip
