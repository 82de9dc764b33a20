"""Where Python computes something once, late, or not at all, and a reader would not notice, a claim is refused."""

import networkx as nx
import pytest

from verify.exact.calls import callee
from verify.numbers.state import guarding
from verify.numbers.values import approximate

SETUP = """
import itertools
from dataclasses import dataclass
import networkx as nx
@dataclass(frozen=True)
class Gauss:
    a: int
    b: int
    def __mul__(self, other):
        return Gauss(self.a * other.a - self.b * other.b, self.a * other.b + self.b * other.a)
    def __add__(self, other):
        return Gauss(self.a + other.a, self.b + other.b)
@dataclass(frozen=True)
class Leaf:
    name: str
def all_equal(items):
    return all(a == b for a in items for b in items)
v = np.array([0, 1])
"""
REFUSED = {
    "only once": [
        "pairs = zip(v, v)\nassume(all(a <= b for a, b in pairs))\nreturn all(a < b for a, b in pairs)",
        "s = (k * k for k in range(3))\nreturn 1 in s and 0 in s",
        "s = map(abs, v)\nreturn max(s) == min(s)",
        "return all_equal(k for k in (1, 1))",
        "near = nx.path_graph(3).neighbors(1)\nfor k in range(2):\n    assert sum(near) == 2",
        "s = reversed([1])\nf = lambda: sum(s)\nreturn f() == f()",
    ],
    "k=k": [
        "return all(f(2) <= 2 for f in [lambda t: t**k for k in (2, 1)])",
        "table = {}\nfor k in (2, 1):\n    table[k] = lambda t: t**k",
    ],
    "Make it a list": [
        "return [(x <= k for x in v) for k in (0, 5)]",
        "return {str(k): (x <= k for x in v) for k in (0, 5)}",
        "parts = []\nfor k in (0, 5):\n    parts.append(('part', (x <= k for x in v)))\nreturn parts",
    ],
    "equal to a number": [
        "return [2, 9] != 9",
        "return range(5) not in (3, 4)",
        "return {1} & {2} == 0",
        "return Gauss(0, 1) * Gauss(0, 1) == -1",
    ],
    "A pair is always true": ["return all(nx.check_planarity(nx.complete_graph(k)) for k in (4, 5))"],
    "len(x) > 0": ["assume(frozenset())"],
    "two readings": ["return (v == 0) <= (v @ v == 0)", "return v != 0 and True"],
}
HOLDING = [
    "rest = iter('abc')\nreturn all(letter in rest for letter in 'ac')",
    "rest = iter(k for k in range(4))\nreturn list(zip(rest, rest)) == [(0, 1), (2, 3)]",
    "s = (k for k in range(4))\nreturn next(s) == 0 and list(itertools.islice(s, 1)) == [1] and sum(s) == 5",
    "for k in range(3):\n    s = range(k).__iter__()\n    assert len(list(s)) == k",
    "return all_equal([1, 1])",
    "return [f(2) for f in [lambda t, k=k: t**k for k in (2, 1)]] == [4, 2]",
    "return [list(row) for row in [(x for x in range(k)) for k in (1, 2)]] == [[0], [0, 1]]",
    "return ((x <= k for x in v) for k in (1, 5))",
    "return (0, 1) != -1 and Leaf('x') != 0 and [0] != None",
    "assume(v >= 0 and sum(v) == 1)\nreturn v == v and v <= 1",
    "return round(v * 2 / 3) == v and (1 / 2).real == 1 / 2 and (1 / 2).imag == 0 and (2 / 6).q == 3",
    "return np.linalg.matrix_power(np.array([[Gauss(0, 1)]]), 4)[0, 0] == Gauss(1, 0)",
    "import sympy\nreturn sympy.floor(sympy.sqrt(8)) == sympy.Abs(-2) and sympy.log(8, 2) == 3 > sympy.exp(1)",
]


@pytest.mark.parametrize(("body", "remedy"), [(body, remedy) for remedy, bodies in REFUSED.items() for body in bodies])
def test_refused(expect_refusal, body, remedy):
    expect_refusal(SETUP + body, remedy)


@pytest.mark.parametrize("body", HOLDING)
def test_what_has_one_reading_is_answered(expect_holding, body):
    expect_holding(SETUP + body)


def test_roots_of_sympy_are_compared_by_value(run_body):
    body = "import sympy\nreturn sympy.sqrt(2) + sympy.sqrt(3) != sympy.sqrt(5 + 2 * sympy.sqrt(6))"
    assert run_body(body).outcome == "tie"


def test_one_entry_decides_an_and(run_body):
    assert run_body(SETUP + "return v < 1 and v >= 0").outcome == "refuted"
    assert run_body(SETUP + "assume(v > 0 and True)\nreturn False").outcome == "skipped"


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_means_agree_with_networkx(kind):
    graph = kind([(0, 1), (1, 2), (2, 0), (2, 3), (4, 5)])
    with guarding():
        harmonic, connectivity = callee(nx.harmonic_centrality)(graph), callee(nx.average_node_connectivity)(graph)
    assert {vertex: approximate(x) for vertex, x in harmonic.items()} == pytest.approx(nx.harmonic_centrality(graph))
    assert approximate(connectivity) == pytest.approx(nx.average_node_connectivity(graph))
