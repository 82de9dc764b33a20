"""Where networkx's own answer is wrong, a claim gets the one that the definition gives, or a refusal."""

from itertools import combinations, permutations

import networkx as nx
import pytest

from verify.exact.libraries.graphs import form_of

IMPORTS = "import networkx as nx\nimport sympy\n"


def vertices_to_remove(graph):
    for size in range(len(graph) - 1):
        if not all(nx.is_strongly_connected(graph.subgraph(kept)) for kept in combinations(graph, len(graph) - size)):
            return size
    return len(graph) - 1


def test_the_connectivity_of_a_digraph_follows_its_definition():
    arcs = list(permutations(range(3), 2))
    graphs = [nx.gnp_random_graph(5, 0.75, seed=seed, directed=True) for seed in range(30)]
    for chosen in (chosen for size in range(len(arcs) + 1) for chosen in combinations(arcs, size)):
        graphs.append(nx.compose(nx.empty_graph(3, nx.DiGraph), nx.DiGraph(chosen)))
    assert [form_of(nx.node_connectivity)(graph) for graph in graphs] == list(map(vertices_to_remove, graphs))


def test_distance_regularity_agrees_with_networkx_on_small_graphs():
    graphs = nx.graph_atlas_g()[1:]
    assert list(map(form_of(nx.is_distance_regular), graphs)) == list(map(nx.is_distance_regular, graphs))


@pytest.mark.parametrize(
    "statement",
    [
        "nx.is_distance_regular(nx.cycle_graph(30))",
        "nx.intersection_array(nx.cycle_graph(30)) == ([2] + [1] * 14, [1] * 14 + [2])",
        "nx.intersection_array(nx.petersen_graph()) == ([3, 2], [1, 1])",
        "not nx.is_distance_regular(nx.circular_ladder_graph(5))",
        "nx.node_connectivity(nx.path_graph(3, nx.DiGraph)) == 0",
        "nx.node_connectivity(nx.path_graph(3, nx.DiGraph), 0, 2) == 1",
        "nx.node_connectivity(nx.petersen_graph()) == len(nx.minimum_node_cut(nx.petersen_graph())) == 3",
        "nx.minimum_node_cut(nx.cycle_graph(4), s=0, t=2) == {1, 3}",
        "nx.is_isomorphic(nx.inverse_line_graph(nx.path_graph(3)), nx.path_graph(4))",
        "nx.edge_connectivity(nx.MultiGraph(nx.cycle_graph(4))) == 2",
    ],
)
def test_known_values(run_body, statement):
    assert run_body(f"{IMPORTS}return {statement}").outcome == "holds"


@pytest.mark.parametrize(
    ("value", "remedy"),
    [
        ("nx.edge_connectivity(nx.MultiGraph([(0, 1), (1, 2)] * 2))", "stoer_wagner"),
        ("nx.node_connectivity(G=nx.Graph([(0, 0), (0, 1), (1, 1)]))", "Remove the loops"),
        ("list(nx.all_node_cuts(nx.MultiGraph([(0, 1), (0, 1), (0, 2)])))", "nx.Graph(G)"),
        ("nx.minimum_node_cut(nx.cycle_graph(3, nx.DiGraph))", "nx.node_connectivity"),
        ("nx.inverse_line_graph(nx.Graph([(0, 1), (2, 3)]))", "each component"),
    ],
)
def test_refused(run_body, value, remedy):
    run = run_body(f"{IMPORTS}return {value} is not None")
    assert run.outcome == "error" and remedy in str(run.ending)


@pytest.mark.parametrize(
    "value", ["len(nx.minimum_node_cut(nx.cycle_graph(4), 0, 1))", "sympy.factorial(-1)", "sympy.Rational(0, 0)"]
)
def test_what_has_no_value_is_undefined(run_body, value):
    assert run_body(f"{IMPORTS}return {value} >= 0").outcome == "undefined"
