"""Values that a claim could lose or misread on the way: an empty `and`, a None, a stored bool, a type, a lookup."""

import itertools
import random

import networkx as nx
import numpy as np
import pytest

from verify.errors import ClaimError
from verify.exact.calls import callee
from verify.numbers.state import guarding
from verify.numbers.values import approximate

IMPORTS = "import collections, functools, heapq, itertools, operator, statistics, flint, sympy\nimport networkx as nx\n"
SEARCH = "def found(n):\n    for k in range(n):\n        if k * k == n:\n            return True\n"
POINT = "class Point:\n    def __init__(self, x):\n        self.x = x\n"
STORES = [
    "c[0] = 1 < 2\nc[1] = 1 < 2",
    "c[:] = np.array([1, 2]) > 0",
    "c[0], c[1] = True, True",
    "rows = [c]\nrows[0][:] = [True, True]",
    "c.flat[:] = True",
    "c.fill(True)",
    "np.put(c, [0, 1], True)",
    "np.copyto(c, [True, True])",
    "np.putmask(c, [True, True], True)",
    "np.place(c, [True, True], [True])",
    "np.maximum.at(c, [0, 1], True)",
    "operator.setitem(c, slice(None), True)",
]
# Python itself says whether each of these is true.
AS_IN_PYTHON = [
    *(f"empty = {empty}\nreturn empty and 1 < 2" for empty in ("[]", "()", "{}", "set()", "{}.values()")),
    "return collections.Counter() and 1 < 2",
    "def small(ds):\n    return ds and min(ds) < 5\nreturn small([])",
    "ds = []\nreturn (ds or ds) and 1 < 2",
    "ds = []\nreturn (ds and ds[0]) == [] and len(ds and ds[1:]) == 0",
    *(f"c = np.zeros(2, dtype=int)\n{store}\nreturn np.array([3, 5])[c].sum() == 10" for store in STORES),
    "A = np.zeros((2, 2), dtype=int)\nnp.fill_diagonal(A, True)\nA[0, 1] = A[1, 0] = True\nreturn (A @ A).sum() == 8",
    "m = np.logical_or([True, False], [True, False])\nm[0], m[1] = 0, 7\nreturn np.array([3, 5])[m].sum() == 5",
    "match Fraction(1, 2):\n    case Fraction(denominator=d):\n        return d == 2\nreturn False",
    "match [3, 1 < 2]:\n    case [int(n), bool(b)]:\n        return n == 3 and b\nreturn False",
    "@functools.singledispatch\ndef f(x):\n    return 0\n@f.register(Fraction)\ndef _(x):\n    return 1\n"
    "@f.register\ndef _(x: list):\n    return 2\nreturn [f(3), f(Fraction(1, 2)), f([])] == [0, 1, 2]",
    "return Fraction.from_float(0.5) == Fraction(1, 2)",
    "return np.gcd.reduce([-3]) == 3 == np.hypot.reduce([-3]) and np.gcd.reduce([4, -6]) == 2",
    "return np.sum(np.array([1, 3]) / 2, dtype=int) == 1",
    "x = np.array([-1, 2])\nreturn np.sum(x, where=x > 0) == 2 and np.max(x, where=x < 0, initial=-5) == -1",
    "return len(np.unique(np.array([[1, 2], [1, 2], [2, 1]]) / 2, axis=0)) == 2",
    "return list(np.interp([-1, 1, 3, 9], [0, 2, 4], [0, 4, 2])) == [0, 2, 3, 2]",
    "return np.vectorize(lambda x: x / 2, otypes=[int])([3])[0] == 1",
    "return str([statistics.median([1])]) == '[1]' and isinstance(statistics.median([1, 2, 5]), int)",
    "return math.modf(-2.5) == (-0.5, -2)",
    "return 6 & ~(1 << 1) == 4 and (5 & ~4) == 1",
    "return (0, 1) in itertools.permutations(range(2)) and (0, 0) not in itertools.permutations(range(2))",
    "return [[0], [1], [0]].count([0]) == 2",
    "return nx.Graph(np.array([[0, 1], [1, 0]])).number_of_edges() == 1",
    "return sympy.prod([2, 3]) == 6 and sympy.floor(sympy.Rational(7, 2)) == 3 and sympy.mod_inverse(2, 5) == 3",
    "stack = [('a', True), ('b', False)]\nwhile stack:\n    stack.pop()\nreturn len(stack) == 0",
]
OUTCOMES = {
    "ds = []\nassume(ds and 1 < 2)\nreturn False": "skipped",
    "ds = set()\nassert ds and 1 < 2": "refuted",
    "ds = []\nyield 'part', [ds and 1 < 2]": "refuted",
    "return 1 < 2 and [k < 0 for k in range(0)], True": "holds",
    "assert 1 < 2\nif 1 < 2:\n    return\nreturn False": "holds",
    "def steps():\n    yield True\n    if 2 < 1:\n        return 1\nx = yield from steps()\nyield x is None": "holds",
    "return flint.nmod(3, 7) ** 2 in {1, 2, 4} and 2 in {flint.nmod(2, 7)} and 3 not in {flint.nmod(2, 7)}": "holds",
    "M = flint.fmpq_mat(1, 1)\nM[0, 0] = 1 / 2\nreturn M.det() == 1 / 2 and M != 0 and M - M == 0": "holds",
    "return all(np.eye(2) >= 0) and not all(np.eye(2) > 0)": "holds",
    "return {k: k < 1 for k in range(2)}": "refuted",
    "f = functools.cache(lambda x: 2 * x)\nreturn f(sqrt(2)) < 3 < f(sqrt(3))": "holds",
    "text = '%.1f of %d' % (1 / 3, 4 / 2)\nnote(text=text, more='%.1f' % sqrt(2))\nreturn True": "holds",
    "return statistics.correlation([1, 5, 99], [0, 1, 2], method='ranked') == 1": "holds",
    "return sympy.mod_inverse(2, 6) > 0": "undefined",
}
REFUSED = {
    "return 2 < 1 or [d for d in range(2, 7) if 7 % d == 0]": "empty container",
    "ds = []\nassume(1 < 2 and ds)\nreturn True": "empty container",
    "assert set()": "empty list or set",
    SEARCH + "assert 1 < 2\nreturn found(3)": "gives None",
    SEARCH + "yield 1 < 2\nreturn found(3)": "gives None",
    SEARCH + "def steps():\n    yield True\n    return found(3)\nreturn steps()": "gives None",
    "assert 1 < 2\nfor k in range(3):\n    if k > 5:\n        return True": "gives None",
    "return type(Fraction(1, 2)) == Fraction": "isinstance(x, int | Fraction)",
    "return isinstance(Fraction(1, 2), float)": "isinstance(x, int | Fraction)",
    "match 4 / 2:\n    case int():\n        return True\nreturn False": "whole number",
    "return Fraction.from_float(0.1) == 1 / 10": "Write Fraction(x)",
    "return 3 & ~(1 < 2) == 2": "not b",
    "return ~1 & ~(1 < 2) == -2": "not b",
    "n = 3\nn &= ~(1 < 2)\nreturn n == 2": "not b",
    "a = np.zeros(2)\nb = np.asarray(a, dtype=float)\nb += 1\nreturn a[0] == 1": "np.array(...) for a copy",
    "a = np.zeros(2)\nnp.less(a, 1, out=a)\nreturn True": "out=",
    "return np.pad([1, 2], 1, mode='mean')[0] == 2": "constant_values",
    "return np.median([1], overwrite_input=True) == 1": "median takes no overwrite_input=",
    "return [0, 1] not in itertools.permutations(range(2))": "list equal to a tuple",
    "return frozenset({0}) not in set(itertools.combinations(range(2), 1))": "frozenset equal to a tuple",
    "return {frozenset({0})} != {(0,)}": "frozenset equal to a tuple",
    "return [(0, 1)].count([0, 1]) == 0": "list equal to a tuple",
    "return nx.path_graph(2) not in {nx.path_graph(2)}": "same object",
    POINT + "return len({Point(0) for _ in range(2)}) == 2": "same object",
    POINT + "return len(set([(0, Point(0)), (0, Point(0))])) == 2": "same object",
    POINT + "return len(collections.Counter([Point(0), Point(0)])) == 2": "same object",
    "return {flint.nmod(2, 7)} != {2}": "int(x)",
    "return np.array(np.arange(2) != 0)": "two readings",
    "return (np.arange(2) != 0).astype(bool)": "two readings",
    "return (np.arange(2) == 0) == False": "two readings",
}


@pytest.mark.parametrize("body", AS_IN_PYTHON)
def test_agrees_with_python(run_body, body):
    source = "import math\nfrom fractions import Fraction\nimport numpy as np\n" + IMPORTS + body
    names = {}
    exec("def plain():\n" + "".join(f"    {line}\n" for line in source.split("\n")), names)
    run = run_body(IMPORTS + body)
    assert run.outcome == ("holds" if names["plain"]() else "refuted"), run.ending


@pytest.mark.parametrize("body", OUTCOMES)
def test_outcome(run_body, body):
    run = run_body(IMPORTS + body)
    assert run.outcome == OUTCOMES[body], run.ending


@pytest.mark.parametrize("body", REFUSED)
def test_refused(expect_refusal, body):
    expect_refusal(IMPORTS + body, REFUSED[body])


def test_a_traced_bool_is_stored_as_a_number(check_claim):
    source = """
        @claim
        @forall(x=Vector(Reals(), 2))
        def rises(x):
            c = np.zeros(2, dtype=int)
            c[:] = x > 0
            return np.diff(c) >= 0
    """
    assert check_claim(source).verdict == "refuted"  # at x = [1, 0]


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_a_graph_from_a_matrix_agrees_with_networkx(kind):
    for entries, parallel in itertools.product(itertools.product(range(3), repeat=4), (False, True)):
        matrix = np.array(entries).reshape(2, 2)
        with guarding():
            ours = callee(nx.from_numpy_array)(matrix.astype(object), parallel, kind)
        assert nx.utils.graphs_equal(ours, nx.from_numpy_array(matrix, parallel, kind))


MEASURES = {
    nx.betweenness_centrality: (),
    nx.edge_expansion: ({0},),
    nx.conductance: ({0},),
    nx.resistance_distance: (0, 1),
    nx.minimum_spanning_edges: (),
    nx.maximum_spanning_edges: (),
    **dict.fromkeys((nx.wiener_index, nx.average_shortest_path_length, nx.density, nx.transitivity), ()),
    **dict.fromkeys((nx.clustering, nx.average_clustering, nx.degree_centrality, nx.global_efficiency), ()),
    nx.number_of_spanning_trees: (),
}


def _numbers(result):
    if isinstance(result, dict):
        return [number for key in sorted(result) for number in _numbers(result[key])]
    if hasattr(result, "__next__"):
        return [sum(attributes["weight"] for *_, attributes in result)]
    return [result if isinstance(result, float) else approximate(result)]


@pytest.mark.parametrize("measure", MEASURES, ids=lambda measure: measure.__name__)
def test_each_measure_agrees_with_networkx(measure):
    source = random.Random(0)
    undirected = [graph for graph in nx.graph_atlas_g()[2:53] if nx.is_connected(graph)]
    directed = [nx.gnp_random_graph(4, 0.6, seed, directed=True) for seed in range(20)]
    for graph in undirected + [graph for graph in directed if nx.is_strongly_connected(graph)]:
        nx.set_edge_attributes(graph, {edge: source.randint(1, 4) for edge in graph.edges}, "weight")
        try:
            expected = _numbers(measure(graph, *MEASURES[measure]))
        except nx.NetworkXException:
            continue
        try:
            with guarding():
                found = callee(measure)(graph, *MEASURES[measure])
        except ClaimError:
            assert graph.is_directed()
            continue
        assert _numbers(found) == pytest.approx(expected), graph.edges
