"""An undirected edge is one edge, in whichever order networkx writes its ends."""

import itertools
from collections.abc import Iterable, Mapping
from contextlib import suppress

import networkx as nx
import pytest

from verify.exact.libraries.graph_limits import ENTRIES
from verify.exact.libraries.graphs import form_of
from verify.instances.evaluate import evaluate
from verify.language.edges import Edge

IMPORTS = """import functools, networkx as nx
from collections import Counter, defaultdict
from itertools import combinations
"""
# G lists its edges as (0, 1), (1, 2), (2, 3), and H lists the same ones as (3, 2), (2, 1), (1, 0).
SETUP = IMPORTS + "G, H = nx.path_graph(4), nx.path_graph([3, 2, 1, 0])\nE, F = set(G.edges), set(H.edges)\n"


def run_lines(run_body, lines):
    *steps, statement = lines.split(";; ")
    return run_body(SETUP + "\n".join([*steps, f"return {statement}"]))


def star(E, v):
    return {e for e in E if v in e}


def cut(E, S):
    return {e for e in E if len(e & S) == 1}


# What a claim computes from G, and from H, which is G with its vertices in the opposite order; and the same number by
# brute force, from the edges as frozensets.
COUNTS = {
    "len(G.edges - set(H.edges(1)))": lambda E: len(E - star(E, 1)),
    "len(G.edges ^ H.edges) + len(G.edges | H.edges)": len,
    "sum(list(G.edges).index(e) for e in H.edges)": lambda E: sum(range(len(E))),
    "sum(e < f for e in G.edges for f in H.edges)": lambda E: sum(range(len(E))),
    "len(G.edges) * (sorted(G.edges) == sorted(H.edges))": len,
    "len({frozenset(G.edges), frozenset(H.edges)})": lambda E: 1,
    "sum(e in list(H.edges.data()) for e in G.edges(data=True))": len,
    "sum(nx.get_edge_attributes(H, 'weight', 1)[e] for e in G.edges)": len,
    "sum(nx.get_edge_attributes(H, 'weight', 1)[u, v] for u in G for v in G[u])": lambda E: 2 * len(E),
    "sum(nx.line_graph(H).degree[e] for e in G.edges)": lambda E: sum(len(e & f) == 1 for e in E for f in E),
    "len(set(nx.line_graph(H)) & set(G.edges))": len,
    "len(set(nx.edge_bfs(G, list(H))) & set(G.edges))": len,
    "len(set(nx.non_edges(H)) | set(nx.complement(G).edges))": lambda E: 6 - len(E),
    "len({(u, v) for u, v in G.edges(2)} & set(G.edges))": lambda E: len(star(E, 2)),
    "len({(2, w) for w in G[2]} & set(G.edges(2)))": lambda E: len(star(E, 2)),
    "sum((u, v) in set(H.edges) or (v, u) in set(H.edges) for u, v in combinations(G, 2))": len,
    "len({(u, w) for v in G for u, w in G.edges(v)})": lambda E: 2 * len(E),
    "len({f for e in H.edges for f in (e, e[::-1])})": lambda E: 2 * len(E),
    "len(set(H.edges) | {(v, u) for u, v in H.edges})": lambda E: 2 * len(E),
    "G.edge_subgraph(H.edges).size() + nx.edge_subgraph(G.to_directed(), H.edges).size()": lambda E: 2 * len(E),
}
# These take edges from a vertex or a side, which may be meant as arcs. They are refused wherever that matters.
FROM_ONE_END = {
    "len({e for v in G for e in G.edges(v)})": len,
    "len(set().union(*(G.edges(v) for v in (1, 2))))": lambda E: len(star(E, 1) | star(E, 2)),
    "sum(e in set(G.edges(2)) for e in G.edges)": lambda E: len(star(E, 2)),
    "sum(e in list(G.edges(2)) for e in G.edges)": lambda E: len(star(E, 2)),
    "len(set(G.edges(1)) ^ set(G.edges(2)))": lambda E: len(star(E, 1) ^ star(E, 2)),
    "len(set(G.edges(1)) & set(G.edges(2)))": lambda E: len(star(E, 1) & star(E, 2)),
    "sum(c == 2 for c in Counter(e for v in G for e in G.edges(v)).values())": len,
    "sum([e for v in G for e in G.edges(v)].count(f) for f in H.edges)": lambda E: 2 * len(E),
    "len({(e, 0) for v in G for e in G.edges(v)})": len,
    "len({e for v in G for e in G.edges(v, data='weight', default=1)})": len,
    "len({e[:2] for v in G for e in G.edges(v, data=True)})": len,
    "len({e for v in G for e in nx.MultiGraph([*G.edges, *H.edges]).edges([v], keys=True)})": lambda E: 2 * len(E),
    "len(set(nx.edge_boundary(G, {0, 1})) & set(nx.edge_boundary(G, {2, 3})))": lambda E: len(cut(E, {0, 1})),
    "len(set(nx.edge_boundary(G, {0, 1})) ^ set(nx.edge_boundary(G, {1, 2})))": lambda E: len(cut(E, {0, 2})),
    "sum(e != f for e in G.edges(1) for f in G.edges(2))": lambda E: sum(
        e != f for e in star(E, 1) for f in star(E, 2)
    ),
}


@pytest.mark.parametrize("count", COUNTS | FROM_ONE_END)
def test_counts_agree_with_frozensets(load_claims, count):
    module = load_claims(f"{IMPORTS}@claim\n@forall(G=Graphs(4), H=Graphs(4), k=Integers(0))\n"
                         f"def counted(G, H, k):\n    return ({count}) == k")  # fmt: skip
    pairs = list(itertools.combinations(range(4), 2))
    for edges in (pairs, pairs[1:], pairs[::2], pairs[2:5], []):
        G, H = nx.empty_graph(4), nx.empty_graph([3, 2, 1, 0])
        G.add_edges_from(edges)
        H.add_edges_from(edges)
        expected = (COUNTS | FROM_ONE_END)[count](set(map(frozenset, edges)))
        for k, outcome in ((expected, "holds"), (expected + 1, "refuted")):
            run = evaluate(module.counted, {"G": G, "H": H, "k": k}.copy)
            is_refused = count in FROM_ONE_END and "undirected edge" in str(run.ending)
            assert run.outcome == outcome or is_refused, (edges, run.ending)


@pytest.mark.parametrize(
    "lines",
    [
        "nx.max_weight_matching(G) == nx.min_weight_matching(G) == nx.min_edge_cover(G) == {(0, 1), (2, 3)}",
        "nx.max_weight_matching(H) == nx.maximal_matching(H) == {(3, 2), (1, 0)}",
        "G.edges - nx.max_weight_matching(G) == E - nx.max_weight_matching(H) == {(1, 2)}",
        "nx.minimum_edge_cut(G, 2, 1) == {(1, 2)}",
        "nx.minimum_edge_cut(G.to_directed(), 2, 1) == {(2, 1)}",
        "len(nx.min_edge_cover(G, nx.bipartite.hopcroft_karp_matching)) == 4",
        "nx.is_perfect_matching(G, nx.max_weight_matching(H)) and nx.is_matching(G, {0: 1, 1: 0})",
        "{frozenset(e) for e in G.edges} == {frozenset(e) for e in H.edges}",
        "{tuple(e) for e in G.edges} != {tuple(e) for e in H.edges}",
        "E == F == H.edges == G.edges and G.edges <= frozenset(F) and set(nx.edges(G, 3)) < set(nx.edges(H))",
        "set().union(*nx.biconnected_component_edges(H)) == set(nx.bridges(G)) == set(nx.bfs_edges(G, 3))",
        "(1, 0) in E or (0, 1) in E",
        "np.array_equal(sorted(G.edges), sorted(H.edges)) and not np.array_equal(G.edges, H.edges)",
        "np.array_equal(G.edges, np.array([[0, 1], [1, 2], [2, 3]]))",
        "E < E | {(v, u) for u, v in E} == E.union((v, u) for u, v in E) == set(G.to_directed().edges)",
        "set(nx.DiGraph([(0, 1)]).edges) != set(nx.DiGraph([(1, 0)]).edges)",
        "E.isdisjoint(nx.complement(G).edges)",
        "all(nx.to_numpy_array(G)[e] == 1 and type(e) is tuple for e in E)",
        "list(G.edges(1)) == [(1, 0), (1, 2)] and len(G.edges(1)) == 2 and (0, 1) in G.edges(1)",
        "list(G.edges(3, data='weight', default=5)) == [(3, 2, 5)]",
        "list(nx.edge_boundary(G, {2, 3})) == [(2, 1)] and next(nx.bfs_edges(G, 3)) == (3, 2)",
        "nx.find_cycle(nx.cycle_graph(3)) == [(0, 1), (1, 2), (2, 0)]",
        "nx.bfs_tree(G, 3).edges == set(nx.bfs_edges(G, 3)) == nx.bfs_tree(G, 3).edges",
        "sorted(nx.dfs_edges(G, 2)) == sorted(nx.dfs_tree(G, 2).edges)",
        "len({e for v in G for e in nx.edge_boundary(G.to_directed(), [v])}) == 6",
        "len(set(nx.Graph([(0, 0), (0, 1)]).edges(0))) == 2",
        "K = nx.Graph([('b', 'a'), ('b', 1), (1, (2, 3))]);; K.edges == set(nx.Graph([*K.edges][::-1]).edges)",
        "(1, 0) in F and len(F - {(1, 0)}) == 2 == len(H.edges - {(1, 0)}) and len({*F, (1, 0)}) == 3",
        "F.add((1, 0));; F.remove((2, 1));; F ^= {(3, 2)};; F == {(1, 0)}",
        "w = {(1, 0): 5, (0, 1): 7};; [w[e] for e in H.edges(1) if 0 in e] == [5] == [w.get(e) for e in F if 0 in e]",
        "w = dict.fromkeys(H.edges, 0);; w[1, 0] += 1;; w.update({(2, 1): 2});; w == {(1, 0): 1, (2, 1): 2, (3, 2): 0}",
        "Counter(list(H.edges)) == Counter([(1, 0), (2, 1), (3, 2)])",
        "c = defaultdict(int);; for e in [*G.edges, *H.edges]: c[e] += 1;; list(c.values()) == [2, 2, 2]",
        "f = {};; for e in G.edges: f[e], f[e[::-1]] = 1, -1;; (f[0, 1], f[1, 0], len(f)) == (1, -1, 6)",
        "darts = [*G.edges, *((v, u) for u, v in G.edges)];; [darts.index(d[::-1]) for d in darts[:3]] == [3, 4, 5]",
        "L = nx.line_graph(H);; L.has_edge((3, 2), (2, 1)) and (1, 0) in L and L.degree[2, 1] == len(L[2, 1]) == 2",
        "head = functools.cache(lambda e: e[1]);; [head(e) for e in [*G.edges(0), *G.edges(1)]] == [1, 0, 2]",
        "len(defaultdict(int, {(3, 2): 2}) | dict.fromkeys(F, 1)) == 3",
        "w = dict.fromkeys(F, 1);; ((3, 2), 1) in w.items() and w.items() == {(u, v): 1 for u, v in F}.items()",
        "w = {(3, 2): 1};; for e in F: (lambda: w)()[e] = 2;; len(w) == 3 and w[3, 2] == 2",
        "w = {(3, 2): 1};; for e in H.edges(3): del (lambda: w)()[e];; not w",
        "c = Counter(G.edges);; c.update(H.edges);; list(c.values()) == [2, 2, 2]",
    ],
)
def test_known_values(run_body, lines):
    run = run_lines(run_body, lines)
    assert run.outcome == "holds", run.ending


@pytest.mark.parametrize(
    "lines",
    [
        "(1, 0) in E",
        "len({dart for v in G for dart in G.edges(v)}) == 6",
        "len({edge for v in G for edge in G.edges(v)}) == 3",
        "(0, 1) not in F",
        "(1, 0) in list(G.edges)",
        "nx.max_weight_matching(G) == {(1, 0), (2, 3)}",
        "len(E - {(1, 0)}) == 2",
        "len(G.edges - {(1, 0)}) == 2",
        "len(E ^ {(1, 0)}) == 2",
        "len(E | {(1, 0)}) == 3",
        "{(1, 0)}.issubset(G.edges)",
        "dict.fromkeys(E, 1).get((1, 0), 0) == 1",
        "frozenset(F) in {frozenset({(1, 0), (2, 1), (3, 2)})}",
        "set(nx.bfs_edges(G, 0)) == set(nx.dfs_edges(G, 3))",
        "sorted(nx.bfs_edges(nx.star_graph([2, 0, 3, 1]), 3)) == sorted(nx.star_graph([2, 0, 3, 1]).edges)",
        "{(u, v) for u, v in G.edges(0)}.isdisjoint({(u, v) for u, v in G.edges(1)})",
        "B = list(nx.edge_boundary(G, {1}));; sum(1 if e in B else -1 if e[::-1] in B else 0 for e in G.edges) == 0",
        "len({frozenset(F), frozenset({(1, 0), (2, 1), (3, 2)})}) == 1",
        "len({next(iter(H.edges)): 1, (3, 2): 2}) == 1",
        "f = dict.fromkeys(E, 1);; f[1, 0] = -1;; f[0, 1] == 1",
    ],
)
def test_it_is_refused_where_the_order_may_be_meant_and_matters(run_body, lines):
    run = run_lines(run_body, lines)
    assert run.outcome == "error" and "undirected edge" in str(run.ending)


def test_verdicts(check_claims):
    results = check_claims(
        IMPORTS
        + """
K = nx.path_graph([2, 1, 0])
VIEW, EDGES = K.edges, set(K.edges)

@claim
@forall(G=Graphs(4))
def stars_are_disjoint(G):
    return all(set(G.edges(u)).isdisjoint(G.edges(v)) for u, v in combinations(G, 2))

@claim
@forall(G=Graphs(4))
def careful(G):
    M = nx.max_weight_matching(G)
    return sum((u, v) in M or (v, u) in M for u in G for v in G) == 2 * len(M)

@claim
@forall(G=Graphs(4))
def careless(G):
    return all((u, v) in set(G.edges) for u in G for v in G[u])

@claim
@forall(e=Choice(*K.edges), x=Reals())
def weighted(e, x):
    w = {f: x * x for f in VIEW}
    return e in EDGES and w[e] + w[1, 0] >= 0
"""
    )
    verdicts = {name: result.verdict for name, result in results.items()}
    assert verdicts == {"stars_are_disjoint": "error", "careful": "proved", "careless": "error", "weighted": "proved"}


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("len({(0, 1)} ^ {frozenset((0, 1))}) == 2", "never finds a tuple"),
        ("S = {'1'};; S ^= {1};; len(S) == 2", "never finds text"),
        ("d = {};; d[G] = d[G.copy()] = 1;; len(d) == 2", "same object"),
        ("d = Counter();; d[G, 1] += 1;; len(d) == 1", "same object"),
        ("len(dict([(G, 1), (G.copy(), 2)])) == 2", "same object"),
    ],
)
def test_other_keys_that_python_tells_apart(run_body, lines, reason):
    run = run_lines(run_body, lines)
    assert run.outcome == "error" and reason in str(run.ending)


def plain_pairs(x, vertices):
    """The tuples in a result that start with two vertices, and are not marked as edges."""
    if type(x) is tuple and len(x) in (2, 3) and all(type(v) is str and v in vertices for v in x[:2]):
        yield x
    elif isinstance(x, Iterable) and not (isinstance(x, str | bytes | Edge) or hasattr(x, "shape")):
        for item in [*x, *x.values()] if isinstance(x, Mapping) else x:
            yield from plain_pairs(item, vertices)


@pytest.mark.filterwarnings("ignore")
def test_every_listed_function_marks_the_edges_that_it_gives():
    graphs = ["ab bc cd da ac", "ab bc cd da", "ab bc cd"]
    arguments = [(), ("a",), ("a", "c"), (["a", "b"],), (["a"], ["b", "d"]), (2,)]
    unmarked = set()
    for entry, edges, rest in itertools.product(ENTRIES.values(), graphs, arguments):
        G = nx.Graph([tuple(edge) for edge in edges.split()])
        with suppress(Exception):  # most functions take other arguments
            pairs = list(plain_pairs(form_of(entry.function)(G, *rest), "abcd"))
            if pairs and all(G.has_edge(*pair[:2]) for pair in pairs):
                unmarked.add(entry.function.__name__)
    # Their tuples are no edges: a vertex with its parent, a triangle, and a clique.
    assert unmarked == {"bfs_predecessors", "all_triangles", "inverse_line_graph"}


def test_the_edges_of_a_path_have_two_readings(run_body):
    paths = "there, back = (set(next(nx.all_simple_edge_paths(G, *ends))) for ends in ((0, 2), (2, 1)))"
    assert run_lines(run_body, f"{paths};; there.isdisjoint(back)").outcome == "error"
