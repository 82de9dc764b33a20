"""Library functions on numbers of the author's own making give what they give in plain Python, or refuse."""

import itertools
import math
import statistics
from fractions import Fraction

import numpy as np
import pytest

from verify.exact.libraries.array_options import PARAMETERS
from verify.instances.evaluate import evaluate

GAUSSIAN = """
from dataclasses import dataclass

@dataclass(frozen=True, order=True)
class Own:
    a: int
    b: int = 0
    def __add__(self, other): return Own(self.a + lift(other).a, self.b + lift(other).b)
    def __sub__(self, other): return self + -lift(other)
    def __rsub__(self, other): return -self + other
    def __mul__(self, other):
        other = lift(other)
        return Own(self.a * other.a - self.b * other.b, self.a * other.b + self.b * other.a)
    def __truediv__(self, other): return self * lift(other).conjugate() * (Fraction(1) / abs(lift(other)))
    def __pow__(self, n): return Own(1) if n == 0 else self * self ** (int(n) - 1)
    def __neg__(self): return Own(-self.a, -self.b)
    def __pos__(self): return self
    def __abs__(self): return self.a**2 + self.b**2
    def __bool__(self): return bool(self.a or self.b)
    def __iter__(self): return iter((self.a, self.b))
    def conjugate(self): return Own(self.a, -self.b)
    def parts(self): return (self.a, self.b) if self.b else self.a
    __radd__, __rmul__ = __add__, __mul__

def lift(x):
    return x if isinstance(x, Own) else Own(Fraction(x.item() if isinstance(x, np.generic) else x))

u, v, w, zero = Own(1, 2), Own(3, -1), Own(-2, 5), Own(0)
"""
FOUR_ELEMENTS = """
PRODUCTS = [[0, 0, 0, 0], [0, 1, 2, 3], [0, 2, 3, 1], [0, 3, 1, 2]]

class Own(int):
    def __add__(self, other): return Own(int(self) ^ int(other))
    def __mul__(self, other): return Own(PRODUCTS[int(self)][int(other)])
    def __truediv__(self, other): return self * other * other
    def __pow__(self, n): return Own(1) if n == 0 else self * self ** (int(n) - 1)
    def __neg__(self): return self
    def __pos__(self): return self
    def __abs__(self): return int(self != 0)
    def conjugate(self): return self * self
    def parts(self): return int(self)
    __radd__ = __sub__ = __rsub__ = __add__
    __rmul__ = __mul__

u, v, w, zero = Own(2), Own(3), Own(2), Own(0)
"""
CALLING = """
import statistics

def plain(x):
    if isinstance(x, np.ndarray):
        return plain(x.tolist())
    if isinstance(x, (list, tuple)):
        return [plain(entry) for entry in x]
    return x.parts() if isinstance(x, Own) else x

def argument(kind):
    rows = {"one": u, "pair": [v, w], "row": [v, zero, w], "square": [[u, v], [w, zero]]}
    rows |= {"numbers": [TWO, 1, TWO + 1], "matrix": [[TWO, 1], [1, 1]]}
    return TWO if kind == "two" else np.array(rows[kind], dtype=object)[()]

def outcome(home, name, kinds):
    arguments = [argument(kind) for kind in kinds]
    if home == "method":
        return plain(getattr(arguments[0], name)(*arguments[1:]))
    module = {"np": np, "linalg": np.linalg, "math": math, "statistics": statistics}[home]
    return plain(getattr(module, name)(*arguments))
"""
NOTING = """
@claim
@forall(call=Choice(0))
def noted(call):
    note(found=outcome(*call))
    return True
"""
OF_NUMBERS = ("two", "numbers", "matrix")
KINDS = ("one", "pair", "row", "square", *OF_NUMBERS)
# numpy's entries are whatever memory held; and on objects it gives an operand, where a claim gets a bool.
APART = ("empty", "empty_like", "logical_and", "logical_or")


def calls(kinds_of_argument):
    of_numpy = {*PARAMETERS, *(name for name in dir(np) if isinstance(getattr(np, name), np.ufunc))}
    homes = {
        "np": of_numpy,
        "linalg": of_numpy,
        "method": of_numpy,
        "math": dir(math),
        "statistics": statistics.__all__,
    }
    for home, names in homes.items():
        for name, count in itertools.product(sorted(set(names) - set(APART)), (1, 2)):
            every = itertools.product(kinds_of_argument, repeat=count)
            yield from ((home, name, kinds) for kinds in every if {*kinds} - {*OF_NUMBERS})


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("source", "kinds"), [(GAUSSIAN, KINDS), (FOUR_ELEMENTS, KINDS[1:])], ids=["plain", "an int"])
def test_a_class_of_ones_own_is_treated_as_in_plain_python(load_claims, source, kinds):
    """numpy strips a lone `int` of its class, which a claim's numpy does not."""
    python = {}
    exec("TWO = 2\nimport math\nimport numpy as np\nfrom fractions import Fraction\n" + source + CALLING, python)
    module = load_claims("TWO = 4/2\n" + source + CALLING + NOTING)  # a whole fraction acts as the integer
    compared, differing = 0, []
    for call in calls(kinds):
        run = evaluate(module.noted, lambda call=call: {"call": call}, detailed=True)
        if run.outcome != "holds":
            continue
        try:
            expected = python["outcome"](*call)
        except Exception:
            continue
        if isinstance(expected, list | tuple | int | Fraction) and "." not in repr(expected):  # floats are not exact
            compared += 1
            if run.recorder.notes["found"] != expected:
                differing.append((call, run.recorder.notes["found"], expected))
    assert differing == [] and compared > 300


@pytest.mark.parametrize(
    "value",
    ["np.var(z)", "z.real", "z.imag", "z.imag.cumsum()", "z.real.tolist()[0]", "np.real(z)", "np.correlate(z, z)"],
)
def test_what_is_right_only_of_reals_refuses_it(check_claim, value):
    claim = check_claim(GAUSSIAN + f"@claim\ndef real():\n    z = np.array([u, v])\n    return {value} == 0")
    assert claim.verdict == "error" and "takes real numbers" in claim.evidence.problem.message


def test_a_polynomial_gives_its_operators_no_array(check_claim):
    claim = check_claim(GAUSSIAN + "@claim\ndef root():\n    return np.polyval([1, -2, 5], u) == zero")
    assert claim.verdict == "proved"


PERMUTATIONS = """
class Perm(tuple):
    def __mul__(self, other): return Perm(self[i] for i in other)

p, q = Perm((1, 0, 2)), Perm((0, 2, 1))
"""


@pytest.mark.parametrize("value", ["np.prod([p, q])", "np.square(p)", "np.array([[p], [q]])", "np.conj(p)", "sqrt(p)"])
def test_a_sequence_with_operators_is_not_taken_apart(check_claim, value):
    claim = check_claim(PERMUTATIONS + f"@claim\ndef apart():\n    return {value} == 0")
    assert claim.verdict == "error" and "take a Perm apart" in claim.evidence.problem.message


def test_such_a_sequence_serves_whole_or_as_a_list(check_claim):
    body = "math.prod([p, q], start=p) == q != q * p and np.sum(list(p)) == 3"
    assert check_claim(PERMUTATIONS + f"@claim\ndef whole():\n    return {body}").verdict == "proved"


def test_a_residue_is_its_own_conjugate(expect_holding):
    expect_holding("""
        from flint import nmod
        v = np.array([nmod(2, 5), nmod(4, 5)])
        return v.conj() @ v == np.vdot(v, v) == np.conj(v) @ v == 0
    """)


@pytest.mark.parametrize(
    "statement",
    [
        "np.array_equal({0, 8}, {8, 0})",
        "np.equal({0, 8}, {8, 0})",
        "np.array({0, 8}) == np.array({8, 0})",
        "np.array_equal({1: 0, 2: 0}.keys(), {2: 0, 1: 0}.keys())",
        "np.less_equal({2}, {1})",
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


RESIDUES = """
class Five(int):
    def __new__(cls, value): return int.__new__(cls, int(value) % 5)
    def __add__(self, other): return Five(int(self) + int(other))
    def __mul__(self, other): return Five(int(self) * int(other))
    def __eq__(self, other): return (int(self) - int(other)) % 5 == 0
    __radd__, __rmul__, __hash__ = __add__, __mul__, int.__hash__
"""


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("np.array([n, 1]) @ np.array([Five(1), Five(2)]) != 0", "refuted"),
        ("np.dot([n * (n + 1) / 2, 1], [Five(1), Five(2)]) != 0", "refuted"),
        ("np.cumsum([10 * n / 2, Five(1)])[1] == 1", "proved"),
        ("(10 * n / 2, 1) == (Five(0), 1)", "proved"),
        ("(2 * n / 2) % Five(3) == n % 3", "proved"),
    ],
)
def test_an_int_with_operators_keeps_them_beside_a_fraction_or_a_variable(check_claim, statement, verdict):
    claim = check_claim(RESIDUES + f"@claim\n@forall(n=Integers(1, 9))\ndef c(n):\n    return {statement}")
    assert claim.verdict == verdict


def test_a_sequence_with_operators_is_not_spread_over_a_slice(check_claims):
    source = "@claim\ndef {}():\n    a = np.empty(3, dtype=object)\n    a[:] = {}\n    return a[0] * a[1] == p * q\n"
    claims = check_claims(PERMUTATIONS + source.format("spread", "p") + source.format("whole", "[p, q, p]"))
    assert (claims["spread"].verdict, claims["whole"].verdict) == ("error", "proved")


def test_a_fraction_meets_a_residue_inside_numpy(expect_holding):
    expect_holding("""
        from flint import nmod
        return np.array([1 / 2, 1]) @ np.array([nmod(1, 5), nmod(1, 5)]) == nmod(4, 5)
    """)


@pytest.mark.parametrize(
    "body", ["np.any(n % d for d in range(2, 11))", "not np.all(n % d == 0 for d in range(2, 11))"]
)
def test_a_trace_reads_a_generator_that_is_given_to_numpy(check_claim, body):
    claim = check_claim(f"@claim\n@forall(n=Integers(1, 3000))\ndef c(n):\n    return {body}")
    assert (claim.verdict, claim.witness) == ("refuted", {"n": str(math.lcm(*range(2, 11)))})


def test_a_collection_of_ones_own_is_not_taken_for_one_true_entry(expect_refusal):
    family = "class Family:\n    def __iter__(self):\n        return iter([False])\n"
    expect_refusal(family + "return np.all(Family())", "list(x)")


def test_a_kind_of_fraction_gives_its_plain_value_when_asked(expect_holding):
    expect_holding("""
        class Angle(Fraction):
            def __add__(self, other):
                return Angle((Fraction(self) + Fraction(other)) % 1)

        return Fraction(Angle(2, 3) + Angle(1, 2)) == 1 / 6
    """)


@pytest.mark.parametrize("function", ["all", "any", "count_nonzero"])
def test_a_vector_of_ones_own_is_not_taken_for_one_truth_value(check_claim, function):
    claim = check_claim(GAUSSIAN + f"@claim\ndef c():\n    return np.{function}(Own(1, 0)) == 1")
    assert claim.verdict == "error" and "list(x)" in claim.evidence.problem.message
