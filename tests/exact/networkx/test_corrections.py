"""Where networkx's own answer is wrong, a claim gets the one that the definition gives, or a refusal."""

import networkx as nx
import pytest

from verify.exact.libraries.graphs import form_of

IMPORTS = "import networkx as nx\nimport sympy\n"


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
        "len(list(nx.all_shortest_paths(nx.Graph([(0, 1, {'w': 0})]), 0, 1, 'w'))) == 1",
        "nx.shortest_path_length(nx.DiGraph([(0, 1), (0, 2), (2, 1, {'w': -3})]), 0, 1, 'w', 'bellman-ford') == -2",
        "not list(nx.isomorphism.GraphMatcher(nx.empty_graph(3), nx.empty_graph(2)).isomorphisms_iter())",
        "len([clique.clear() for clique in nx.enumerate_all_cliques(nx.complete_graph(3))]) == 7",
        "nx.diameter(nx.path_graph(4), None, False) == nx.diameter(G=nx.path_graph(4), usebounds=False) == 3",
        "trusted(lambda: nx.diameter(nx.path_graph(4), usebounds=True))() == 3",
        "nx.girth(nx.cycle_graph(41)) == nx.diameter(nx.path_graph(42)) == 41",
        "nx.wiener_index(nx.path_graph(30)) == math.comb(31, 3) and nx.center(nx.path_graph(31)) == [15]",
        "nx.resistance_distance(nx.cycle_graph(20), 0, 7) == 7 * 13 / 20",
        "nx.resistance_distance(nx.cycle_graph(5))[0][2] == 2 * 3 / 5",
        "nx.resistance_distance(nx.path_graph(3), nodeB=2) == {0: 2, 1: 1, 2: 0}",
        "nx.intersection_array(nx.hypercube_graph(5)) == ([5, 4, 3, 2, 1], [1, 2, 3, 4, 5])",
        "nx.node_connectivity(nx.hypercube_graph(4)) == nx.edge_connectivity(nx.hypercube_graph(4)) == 4",
        "len(list(nx.vf2pp_all_isomorphisms(nx.hypercube_graph(3), nx.hypercube_graph(3)))) == 48",
        "nx.number_of_spanning_trees(nx.complete_bipartite_graph(5, 7)) == 5**6 * 7**4",
        "len(list(nx.simple_cycles(nx.complete_bipartite_graph(4, 5), 4))) == math.comb(4, 2) * math.comb(5, 2)",
        "len(nx.max_weight_matching(nx.complete_bipartite_graph(6, 9))) == 6",
        "len(list(nx.all_node_cuts(nx.cycle_graph(12)))) == 12 * 9 / 2",
        "len(list(nx.simple_cycles(nx.petersen_graph()))) == 57 and not nx.is_planar(nx.petersen_graph())",
        "list(map(len, nx.minimum_cycle_basis(nx.petersen_graph()))) == [5] * 6",
        "nx.is_strongly_regular(nx.petersen_graph()) and not nx.is_perfect_graph(nx.complement(nx.cycle_graph(11)))",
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
        ("nx.k_components(nx.path_graph(3))", "trusted"),
        ("nx.diameter(nx.path_graph(3), None, True)", "takes no usebounds="),
        ("nx.maximum_flow_value(nx.path_graph(3), 0, 2, cutoff=1)", "takes no cutoff="),
        ("nx.dijkstra_path_length(nx.DiGraph([(0, 1), (0, 2), (2, 1, {'weight': -3})]), 0, 1)", "bellman_ford"),
        ("nx.dijkstra_path_length(nx.path_graph(3), 0, 1, lambda a, b, data: 2 - a - b)", "negative weight"),
        ("nx.max_weight_matching(nx.path_graph(3), weight=lambda a, b, data: a)", "Store them on the edges"),
        ("nx.is_chordal(nx.MultiGraph([(0, 1)]))", "Convert it"),
        ("nx.is_path(nx.path_graph(3), [0, 1, 0])", "is_simple_path"),
    ],
)
def test_refused(expect_refusal, value, remedy):
    expect_refusal(f"{IMPORTS}return {value} is not None", remedy)


@pytest.mark.parametrize(
    "value", ["len(nx.minimum_node_cut(nx.cycle_graph(4), 0, 1))", "sympy.factorial(-1)", "sympy.Rational(0, 0)"]
)
def test_what_has_no_value_is_undefined(run_body, value):
    assert run_body(f"{IMPORTS}return {value} >= 0").outcome == "undefined"
