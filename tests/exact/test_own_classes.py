"""Library functions on numbers of the author's own making give what they give in plain Python, or refuse."""

import itertools

import numpy as np
import pytest

from verify.exact.libraries.array_options import PARAMETERS
from verify.instances.evaluate import evaluate

GAUSSIAN = """
from dataclasses import dataclass

@dataclass(frozen=True, order=True)
class Gauss:
    a: int
    b: int = 0
    def __add__(self, other): return Gauss(self.a + lift(other).a, self.b + lift(other).b)
    def __sub__(self, other): return self + -lift(other)
    def __rsub__(self, other): return -self + other
    def __mul__(self, other):
        other = lift(other)
        return Gauss(self.a * other.a - self.b * other.b, self.a * other.b + self.b * other.a)
    def __pow__(self, n): return Gauss(1) if n == 0 else self * self ** (n - 1)
    def __neg__(self): return Gauss(-self.a, -self.b)
    def __pos__(self): return self
    def __abs__(self): return self.a**2 + self.b**2
    def __bool__(self): return bool(self.a or self.b)
    def __iter__(self): return iter((self.a, self.b))
    def conjugate(self): return Gauss(self.a, -self.b)
    __radd__, __rmul__ = __add__, __mul__

def lift(x):
    return x if isinstance(x, Gauss) else Gauss(int(x))

def plain(x):
    if isinstance(x, np.ndarray):
        return plain(x.tolist())
    if isinstance(x, (list, tuple)):
        return [plain(entry) for entry in x]
    return (x.a, x.b) if isinstance(x, Gauss) and x.b else x.a if isinstance(x, Gauss) else x

def argument(kind):
    u, v, w, zero = Gauss(1, 2), Gauss(3, -1), Gauss(-2, 5), Gauss(0)
    return {"one": u, "row": [v, zero, w], "square": np.array([[u, v], [w, u]]), "two": 2}[kind]

def outcome(name, kinds):
    return plain(getattr(np, name)(*[argument(kind) for kind in kinds]))
"""
NOTING = """
@claim
@forall(call=Choice(0))
def noted(call):
    note(found=outcome(*call))
    return True
"""
KINDS = ("one", "row", "square", "two")
# numpy's entries are whatever memory held; and on objects it gives an operand, where a claim gets a bool.
APART = ("empty", "empty_like", "logical_and", "logical_or")


@pytest.mark.filterwarnings("ignore")
def test_numpy_treats_a_class_of_ones_own_as_it_does_in_plain_python(load_claims):
    python = {"np": np}
    exec(GAUSSIAN, python)
    module = load_claims(GAUSSIAN + NOTING)
    names = {*PARAMETERS, *(name for name in dir(np) if isinstance(getattr(np, name), np.ufunc))}
    compared, differing = 0, []
    for name in sorted(name for name in names if hasattr(np, name) and name not in APART):
        for kinds in itertools.chain(itertools.product(KINDS), itertools.product(KINDS, repeat=2)):
            run = evaluate(module.noted, lambda call=(name, kinds): {"call": call}, detailed=True)
            if run.outcome != "holds" or set(kinds) == {"two"}:
                continue
            try:
                expected = python["outcome"](name, kinds)
            except Exception:
                continue
            compared += 1
            if isinstance(expected, list | tuple | int) and run.recorder.notes["found"] != expected:
                differing.append((name, kinds, run.recorder.notes["found"], expected))
    assert differing == [] and compared > 400


@pytest.mark.parametrize(
    "statement",
    [
        "np.array_equal({0, 8}, {8, 0})",
        "np.equal({0, 8}, {8, 0})",
        "np.array({0, 8}) == np.array({8, 0})",
        "np.array_equal({1: 0, 2: 0}.keys(), {2: 0, 1: 0}.keys())",
        "np.less_equal({2}, {1})",
        "np.unique({0, 8}, return_index=True)[1][0] == 0",
    ],
)
def test_numpy_is_not_given_a_set_in_the_order_that_it_happens_to_have(expect_refusal, statement):
    expect_refusal(f"return {statement}", "sorted(s)")


def test_a_set_will_do_where_its_order_cannot_matter(expect_holding):
    expect_holding("""
        yield np.sum({0, 8}) == 8 and np.max({1: 5, 2: 4}.keys()) == 2 and np.mean({1, 2}) == 3 / 2
        yield np.isin([1, 3], {1, 2}).tolist() == [True, False]
        yield np.unique({8, 0}).tolist() == np.sort({8, 0}).tolist() == [0, 8]
        yield np.dot({"a": 1, "b": 2}.values(), [3, 4]) == 11
    """)


def test_edges_between_tuples_equal_their_lists(expect_holding):
    expect_holding("""
        import networkx as nx
        grid = nx.grid_2d_graph(2, 2)
        return np.array_equal(grid.edges, [[list(u), list(v)] for u, v in grid.edges])
    """)
