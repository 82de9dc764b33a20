"""Where an exact form cannot give what its library gives, it refuses."""

import pytest


@pytest.mark.parametrize(
    ("body", "remedy"),
    [
        ("q, r = np.vectorize(lambda t: divmod(t, 5))(np.array([1, 2]))\nreturn sum(r) == 2", "one function for each"),
        ("import networkx as nx\nreturn nx.global_efficiency(nx.DiGraph([(0, 1)])) == 1", "to_undirected"),
        ("import networkx as nx\nreturn nx.transitivity(nx.DiGraph([(0, 1)])) == 0", "to_undirected"),
    ],
)
def test_refused(expect_refusal, body, remedy):
    expect_refusal(body, remedy)


def test_the_algebraic_connectivity_ignores_the_sign_of_a_weight(run_body):
    body = (
        "import networkx as nx\nG = nx.Graph()\nG.add_edge(0, 1, weight=-3)\nreturn nx.algebraic_connectivity(G) == 6"
    )
    assert run_body(body).outcome == "holds"
