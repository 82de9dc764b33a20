"""Where Python finds two things different that the writer meant to be the same, a claim is refused."""

import networkx as nx
import numpy as np
import pytest

from verify.exact.calls import callee
from verify.numbers.state import guarding
from verify.numbers.values import Q, approximate

SETUP = """
from collections import Counter, defaultdict
import flint
import networkx as nx
class Point:
    def size(self):
        return 1
    def scaled(self, factor):
        return factor
edges, pairs = {frozenset((0, 1)), frozenset((1, 2))}, {(0, 1), (0, 2)}
v, w = np.array([1, 2]), np.array([1, 3])
"""
RESIDUES = "squares = [flint.nmod(k * k, 7) for k in range(7)]\n"
REFUSED = {
    "same entries": [
        *(f"return len(edges {sign} pairs) > 0" for sign in "&|-"),
        *(f"edges {sign}= pairs" for sign in "&|-"),
        "return pairs <= edges",
        "return edges.isdisjoint([(0, 1)])",
        "edges.discard((0, 1))",
        "edges.add((0, 1))",
        "return Counter(edges)[0, 1] == 1",
        "return (Counter(edges) + Counter(edges))[0, 1] == 2",
        "return defaultdict(int, Counter(edges))[0, 1] == 1",
        "return dict.fromkeys(edges, 1).get((0, 1)) == 1",
        "return list(map(dict.fromkeys(edges, 1).get, pairs)) == [1]",
        "return frozenset({(0, 1), (1, 2)}) in {frozenset(edges)}",
    ],
    "int(x)": [
        RESIDUES + "return Counter(squares)[2] == 2",
        RESIDUES + "return len(set(squares) & {1, 2}) == 2",
        RESIDUES + "return (1, 2) in {(x, x + x) for x in squares}",
        RESIDUES + "import statistics\nreturn statistics.mode([1, 1, 1, 2, 2, squares[3], squares[4]]) == 2",
    ],
    "__eq__": [
        "seen = set()\nseen.add(Point())\nseen.add(Point())",
        "set().update([Point(), Point()])",
        "counts = defaultdict(int)\ncounts[Point()] += 1\ncounts[Point()] += 1",
        "return len({Point(): k for k in range(2)}) == 2",
        "return len(dict.fromkeys([Point(), Point()])) == 2",
    ],
    "int(...)": [
        "return str(10)[1] != 0",
        "return 0 not in list(str(10))",
        "return 12 not in '3 12'.split()",
        "return -1 not in '3 -1'.split()",
        "return Counter(str(10))[0] == 0",
    ],
    "covariance is singular": ["np.random.default_rng(0).multivariate_normal([0, 0], [[1, 3], [3, 9]])"],
    "until it is called": [
        "return True if (1 / 2).is_integer else False",
        "return not (v == w).all",
        "return True if Point().size else False",
        "return nx.path_graph(3).number_of_edges != 2",
    ],
    "two readings": [
        "return list(v != w)",
        "assume(tuple(v != w))",
        "return [(v != w).tolist()]",
        "return list(v != w) + [v[0] > 0]",
        "parts = [True]\nparts += list(v != w)\nreturn parts",
        "return 2 * list(v != w)",
        "import copy\nreturn copy.copy(v != w)",
    ],
    "no fixed order": [
        "return np.linalg.eigvals([[4, 1], [2, 3]])[0] == 5",
        "return np.linalg.eigvals(np.diag([0, 2, 1]))[1] == 1",
        "return np.linalg.eigvals(np.diag([0, 2, 1]))[1] == 2",
        "return np.linalg.eigvals(np.diag([0, 1])) @ np.linalg.eigvals(np.diag([1, 0])) == 1",
    ],
    "complex eigenvalues": ["return max(np.linalg.eigvals([[0, 1], [-1, 0]])) == 0"],
    "gives the float": [
        f"import array\nreturn {f}(array.array('f', [2**24 + 1])[0]) % 2 == 0" for f in ("int", "round")
    ],
    "not known to be exact": ["import os\nreturn os.urandom(1)[0] < 256"],
    "differ in length": [
        "return np.flatnonzero(v > 5) == [0]",
        "return [1, 1] == np.unique([1, 1])",
        "return np.intersect1d([1], [-1]) == np.array([0])",
        "return np.polyder([1, 2, 0]) == np.polyder([2, 0])",
        "return (np.array([0]) != np.flatnonzero(v > 5)).any()",
        "return np.argwhere(np.eye(2) > 1) == [[0, 0]]",
    ],
    "no dtype": ["return v.dtype == int", "return np.issubdtype(v.dtype, np.integer)", "isinstance(v[0], np.integer)"],
    "takes no nonedge=": ["return nx.to_numpy_array(nx.path_graph(2), nonedge=0).sum() == 2"],
    "by name: dtype=": ["return np.sum(v, 0, int) == 3"],
}
HOLDING = [
    "return (np.arange(3)[:, None] == np.arange(1)[None, :]).sum() == 1",
    "return np.ones((3, 2)) == np.ones((1, 2)) and np.ones((3, 2)) == np.ones(2)",
    "return Counter(edges)[0, 2] == 0 and dict.fromkeys(pairs).get((5, 6), 7) == 7",
    "return edges.isdisjoint([(0, 2)]) and len(pairs | {0, 1}) == 4 and pairs ^ {(0, 1)} == {(0, 2)}",
    "return frozenset() not in pairs and () not in edges and (0, 2) not in {frozenset()}",
    "return {1, 2}.union([2], range(4)) == {0, 1, 2, 3} and {1}.issubset(k for k in range(2))",
    RESIDUES + "return 2 in set(squares) and 3 not in set(squares) and Counter(squares)[squares[3]] == 2",
    "return 's' != 0 and 0 not in ['s', 't'] and 'x' not in [0, 1]",
    "return (Point().scaled or abs)(-2) == -2",
    "return list(v != w) == [False, True] and any(list(v != w))",
    "return list(v <= w) + [v[0] > 0]",
    "return sorted(np.linalg.eigvals([[4, 1], [2, 3]])) == [2, 5]",
    "return max(np.linalg.eigvals([[10**400, 1], [0, 3]])) == 10**400",
    "return np.linalg.det(np.eye(2, dtype=int)).is_integer() and (3).is_integer()",
    "return 3.56 < max(np.linalg.eigvals([[3, 1], [2, 0]])) < 3.57",
    "return np.histogram([0.1, 0.2, 0.3, 0.3], bins=10, range=(0, 1))[0][:4] == [0, 1, 1, 2]",
    "return np.argsort(np.arange(40) % 2) == [*range(0, 40, 2), *range(1, 40, 2)]",
    "return ((v > 0).astype(v.dtype) + np.ones(2, dtype=v.dtype)) == [2, 2]",
    "return (v > 0).dtype == bool and v.dtype != bool",
    "return np.apply_along_axis(sum, axis=0, arr=np.array([v, w])) == [2, 5]",
    "return v[[2 / 2, 0]] == [2, 1]",
    "return np.polyval(p=[1, 0, 0, 0, 1], x=10**5) == 10**20 + 1",
    "import statistics\nreturn statistics.multimode('abba') == ['a', 'b'] and statistics.mode({3: 1, 4: 9}) == 3",
    "return len(np.random.default_rng(0).multivariate_normal(cov=[[1, 3], [3, 10]], mean=[0, 0])) == 2",
    "return np.ndim(np.linalg.norm(1, keepdims=True)) == 0",
]


@pytest.mark.parametrize(("body", "remedy"), [(body, remedy) for remedy, bodies in REFUSED.items() for body in bodies])
def test_refused(expect_refusal, body, remedy):
    expect_refusal(SETUP + body, remedy)


@pytest.mark.parametrize("body", HOLDING)
def test_what_has_one_reading_is_answered(expect_holding, body):
    expect_holding(SETUP + body)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph])
def test_distances_agree_with_networkx(kind):
    edges = [(2, 0, 1), (0, 1, 3), (0, 1, 2), (1, 2, 7), (3, 3, 1), (4, 3, 5)]
    theirs, ours = kind(), kind()
    theirs.add_weighted_edges_from((a, b, weight / 4) for a, b, weight in edges)
    ours.add_weighted_edges_from((a, b, Q(weight, 4)) for a, b, weight in edges)
    with guarding():
        matrix = callee(nx.floyd_warshall_numpy)(ours)
        closeness = {name: callee(nx.closeness_centrality)(ours, distance=name) for name in (None, "weight")}
        oriented = callee(nx.incidence_matrix)(ours, oriented=True).toarray()
    assert [x if x == np.inf else approximate(x) for x in matrix.flat] == list(nx.floyd_warshall_numpy(theirs).flat)
    for name, found in closeness.items():
        expected = nx.closeness_centrality(theirs, distance=name)
        assert {vertex: approximate(x) for vertex, x in found.items()} == pytest.approx(expected)
    columns = [[(vertex == b) - (vertex == a) for vertex in theirs] for a, b in theirs.edges()]
    assert oriented.T.tolist() == columns
