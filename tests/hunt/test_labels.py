"""Claims on unlabelled graphs: those that ignore the labels keep their verdicts, and no other gets a wrong one."""

import pytest

from verify.domains.graphs import labellings

HELPERS = """
import networkx as nx
import numpy as np
from itertools import combinations

def first_fit(G):
    colours = {}
    for v in G:
        colours[v] = min(set(range(1, len(G) + 1)) - {colours.get(u) for u in G[v]})
    return colours

def degrees(G):
    return [d for _, d in G.degree]
"""

LABEL_FREE = {
    "each vertex": ("G=Trees(9)", "for v in G: yield G.degree[v] <= 8"),
    "all": ("G=Trees(9)", "return all(G.degree[v] == len(G[v]) for v in G)"),
    "any": ("G=Trees(9)", "return any(G.degree[v] >= 2 for v in G)"),
    "any in all": ("G=Trees(9)", "return all(any(G.degree[u] + G.degree[v] >= 3 for u in G[v]) for v in G)"),
    "not all": ("G=Trees(9)", "return not all(d <= 1 for d in degrees(G))"),
    "assumed of each vertex": ("G=Trees(9)", "assume([d <= 3 for d in degrees(G)]); return nx.diameter(G) >= 4"),
    "irrational sum": ("G=Trees(9)", "return sum(1 / sqrt(G.degree[u] * G.degree[v]) for u, v in G.edges) < 4.5"),
    "eigenvalue": ("G=Trees(9)", "return eigenvalues(nx.to_numpy_array(G, dtype=int))[-1] < 3"),
    "vertex": ("G=Trees(9), v=Integers(0, 8)", "return nx.eccentricity(G, v) >= nx.radius(G)"),
    "vertex first": ("v=Integers(0, 8), G=Trees(9)", "assume(G.degree[v] == 1); return nx.eccentricity(G, v) >= 2"),
    "chosen vertex": ("v=Choice(*range(8)), G=Trees(8)", "return G.degree[v] >= 1"),
    "two vertices": (
        "G=Trees(7), u=Integers(0, 6), v=Integers(0, 6)",
        "assume(not G.has_edge(u, v))\n    assume(u != v)\n    return G.degree[u] + G.degree[v] <= 6",
    ),
    "subset": ("G=Trees(7), S=Subsets(7)", "assume(len(S) > 0); return G.subgraph(S).size() < len(S)"),
    "edge": ("G=Trees(8), e=lambda G: Choice(*G.edges)", "return G.degree[e[0]] + G.degree[e[1]] <= 8"),
    "two graphs": ("G=Trees(7), H=Trees(6)", "return nx.diameter(G) + nx.diameter(H) <= 11"),
    "vector of graphs": ("G=Vector(Trees(6), 2)", "return nx.diameter(G[0]) <= 3 * nx.diameter(G[1])"),
}

LABEL_DEPENDENT = {
    "first fit": ("n=Sizes(7, 8), G=lambda n: Trees(n)", "return max(first_fit(G).values()) <= 3", "refuted"),
    "rare failure": ("G=Graphs(4)", "return sorted(G.edges) != [(0, 2), (1, 2), (1, 3)]", "refuted"),
    "a path in order": ("G=Trees(11)", "return bool(np.triu(nx.to_numpy_array(G), 2).any())", "refuted"),
    "falling degrees": (
        "G=Trees(11)",
        "return bool(len(set(degrees(G))) < 4 or degrees(G) != sorted(degrees(G), reverse=True))",
        "refuted",
    ),
    "order is a variable": (
        "n=Integers(1, 5), G=lambda n: Trees(n)",
        "return G.degree[n - 1] <= 3",
        "refuted",
    ),
    "glued graphs": ("G=Vector(Trees(4), 2)", "return nx.compose(*G).size() < 6", "refuted"),
    "true of every labelling": ("G=Trees(6)", "return max(first_fit(G).values()) <= 3", "proved"),
    "only the values differ": ("G=Trees(10)", "return max(first_fit(G).values()) <= 4", "error"),
    "within all": ("G=Trees(10)", "return all(colour <= 4 for colour in first_fit(G).values())", "error"),
    "unmet hypothesis": ("G=Trees(10)", "assume(2 * len(nx.maximal_matching(G)) > 10); return False", "error"),
    "beside a vertex": (
        "G=Trees(9), v=Integers(0, 8)",
        "return nx.shortest_path_length(G, 0, v) <= nx.diameter(G)",
        "error",
    ),
    "beside weights": ("G=Trees(9), w=Vector(Reals(gt=0), 9)", "return G.degree[0] * w[0] <= 8 * sum(w)", "error"),
    "too many to list": ("G=Trees(30)", "return nx.eccentricity(G, 0) <= 29", "error"),
}


def source(domains, body):
    names = ", ".join(part.partition("=")[0] for part in domains.split(", ") if part[1:2] == "=")
    return f"{HELPERS}\n@claim\n@forall({domains})\ndef c({names}):\n    {body}"


@pytest.mark.parametrize(("domains", "body"), LABEL_FREE.values(), ids=LABEL_FREE)
def test_a_claim_that_ignores_the_labels_is_proved(check_claim, domains, body):
    result = check_claim(source(domains, body))
    assert result.verdict == "proved", result.problem


@pytest.mark.parametrize(("domains", "body", "verdict"), LABEL_DEPENDENT.values(), ids=LABEL_DEPENDENT)
def test_a_claim_that_depends_on_the_labels(check_claim, domains, body, verdict):
    result = check_claim(source(domains, body))
    assert result.verdict == verdict, result.problem
    assert ("labelled=True" in str(result.problem)) == (verdict == "error")


def test_weights_on_the_vertices_are_no_dependence(check_claim):
    body = "return sum(w[u] + w[v] for u, v in G.edges) <= max(degrees(G)) * sum(w)"
    assert check_claim(source("G=Trees(8), w=Vector(Reals(gt=0), 8)", body)).verdict == "tested"


def test_a_graph_counts_once_if_any_labelling_meets_the_hypotheses(check_claim):
    result = check_claim(source("G=Trees(6)", "assume(G.degree[0] == 1); return nx.eccentricity(G, 0) >= 2"))
    assert (result.verdict, result.instances) == ("proved", 6)


def test_the_error_shows_both_values(check_claim):
    body = "assume(max(degrees(G)) == 11); return G.degree[0] <= 11"
    message = check_claim(source("G=Trees(12)", body)).problem.message
    assert "states 11 <= 11" in message
    assert "states 1 <= 11" in message


def test_every_labelling_comes_once():
    path = frozenset([(0, 1), (1, 2), (2, 3), (3, 4)])
    found = list(labellings(5, path))
    assert (found[0], len(found), len(set(found))) == (path, 60, 60)
