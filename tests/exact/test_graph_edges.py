"""An undirected edge is one edge, in whichever order networkx writes its ends."""

import pytest

# G lists its edges as (0, 1), (1, 2), (2, 3), and H lists the same ones as (3, 2), (2, 1), (1, 0).
SETUP = "import networkx as nx\nG, H = nx.path_graph(4), nx.path_graph([3, 2, 1, 0])\nE = set(G.edges)\n"


@pytest.mark.parametrize(
    "statement",
    [
        "nx.max_weight_matching(G) == nx.min_weight_matching(G) == nx.min_edge_cover(G) == {(0, 1), (2, 3)}",
        "nx.max_weight_matching(H) == nx.maximal_matching(H) == {(3, 2), (1, 0)}",
        "G.edges - nx.max_weight_matching(G) == E - nx.max_weight_matching(G) == {(1, 2)}",
        "nx.minimum_edge_cut(G, 2, 1) == {(1, 2)}",
        "nx.minimum_edge_cut(G.to_directed(), 2, 1) == {(2, 1)}",
        "len(nx.min_edge_cover(G, nx.bipartite.hopcroft_karp_matching)) == 4",
        "{frozenset(e) for e in G.edges} == {frozenset(e) for e in H.edges}",
        "{(u, v) for u, v in G.edges} != {(u, v) for u, v in H.edges}",
        "G.edges == H.edges and set(H.edges) <= G.edges and G.edges >= set(H.edges)",
        "(1, 0) in E or (0, 1) in E",
        "E < E | {(v, u) for u, v in E} == E.union((v, u) for u, v in E) == set(G.to_directed().edges)",
        "set(nx.DiGraph([(0, 1)]).edges) != set(nx.DiGraph([(1, 0)]).edges)",
        "E.isdisjoint(nx.complement(G).edges)",
        "all(nx.to_numpy_array(G)[e] == 1 for e in E)",
        "list(G.edges(1)) == [(1, 0), (1, 2)] and len(G.edges(1)) == 2 and (0, 1) in G.edges(1)",
        "list(G.edges(3, data='weight', default=5)) == [(3, 2, 5)]",
        "list(nx.edge_boundary(G, {2, 3})) == [(2, 1)] and next(nx.bfs_edges(G, 3)) == (3, 2)",
        "nx.find_cycle(nx.cycle_graph(3)) == [(0, 1), (1, 2), (2, 0)]",
        "len({frozenset(e) for v in G for e in G.edges(v)}) == 3",
        "len({(u, w) for v in G for u, w in G.edges(v)}) == 6",
        "len({f for e in G.edges(1) for f in (e, e[::-1])}) == 4",
        "len({e for v in G for e in nx.edge_boundary(G.to_directed(), [v])}) == 6",
        "len(set(nx.Graph([(0, 0), (0, 1)]).edges(0))) == 2",
    ],
)
def test_known_values(run_body, statement):
    assert run_body(f"{SETUP}return {statement}").outcome == "holds"


@pytest.mark.parametrize(
    "statement",
    [
        "E == set(H.edges)",
        "E == H.edges",
        "G.edges <= frozenset(H.edges)",
        "set(nx.bfs_edges(G, 3)) <= E",
        "nx.max_weight_matching(G) == {(1, 0), (2, 3)}",
        "len(E - {(1, 0)}) == 2",
        "len(G.edges - {(1, 0)}) == 2",
        "len(E & {(1, 0)}) == 1",
        "len(E | set(H.edges)) == 3",
        "{(1, 0)}.issubset(G.edges)",
        "set(G.edges(0)).isdisjoint(G.edges(1))",
        "set(nx.edge_boundary(G, {0, 1})) == set(nx.edge_boundary(G, {2, 3}))",
        "set(nx.bfs_edges(G, 0)) == set(nx.dfs_edges(G, 3))",
        "set(G.edges(3)) <= set(nx.bridges(G))",
        "set().union(*nx.biconnected_component_edges(H)) == {e for e in G.edges}",
    ],
)
def test_sets_that_differ_on_the_order_of_an_edge_are_refused(run_body, statement):
    run = run_body(f"{SETUP}return {statement}")
    assert run.outcome == "error" and "undirected edge" in str(run.ending)


@pytest.mark.parametrize(
    "body",
    [
        "S = {e for v in G for e in G.edges(v)}",
        "S = set().union(*(G.edges(v) for v in G))",
        "from collections import Counter\nS = Counter(e for v in G for e in G.edges(v))",
        "S = set()\nfor v in G:\n    for e in G.edges(v):\n        S.add(e)",
    ],
)
def test_an_edge_is_not_collected_in_both_orders(run_body, body):
    run = run_body(f"{SETUP}{body}\nreturn len(S) == 3")
    assert run.outcome == "error" and "count it twice" in str(run.ending)
