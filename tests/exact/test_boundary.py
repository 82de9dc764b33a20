"""What a claim may call, and what may come back: the right answer where there is one reading, else a refusal."""

import math
import statistics
from decimal import Decimal

import networkx as nx
import numpy as np
import pytest

import verify
from verify import UsageError
from verify.numbers.values import approximate

IMPORTS = (
    "import bisect, collections, decimal, functools, heapq, itertools, json, numbers, operator, random, statistics\n"
    "import flint, networkx as nx, scipy.linalg, scipy.special, sympy, sys\n"
)
HOLD = [
    # By identity: through an alias, a container, a method or another function.
    "rank = np.linalg.matrix_rank\nreturn rank(np.array([[(i + 1) ** j for j in range(14)] for i in range(14)])) == 14",
    "return [f(np.arange(1, 26)) for f in (np.sum, np.prod)] == [325, math.factorial(25)]",
    "return np.lcm.reduce(range(1, 61)) == math.lcm(*range(1, 61))",
    "return np.multiply.accumulate([10] * 30)[-1] == 10**30 == np.ndarray.prod(np.array([10] * 30))",
    "return list(map(math.sqrt, [4, 1 / 4])) == [2, 1 / 2]",
    "return functools.partial(np.power, 2)(70) == 2**70 == functools.reduce(np.multiply, [2] * 70)",
    "xs = [10**20 + 1, 10**20]\nxs.sort(key=math.log)\nreturn xs[0] == 10**20 == min(xs[::-1], key=math.sqrt)",
    "return operator.truediv(1, 3) * 3 == 1 == operator.methodcaller('mean')(np.array([0, 2]))",
    "return getattr(math, 'sqrt')(10**40 + 1) > 10**20",
    "from math import pi as half_turn, e\nreturn half_turn - 3.14159265358979323846 > 0 and e < 3",
    # numpy neither wraps nor rounds.
    "return np.polyval([1] * 30, 10) == (10**30 - 1) // 9",
    "return np.convolve([2**40], [2**40])[0] == np.kron([2**40], [2**40])[0] == np.einsum('i,i', [2**40], [2**40])",
    "return np.array([2**63, -1])[0] - 1 == 2**63 - 1 == np.concatenate([[2**63], [-1]]).sum()",
    "return list(np.argsort([2**63 + 1, 2**63, -1])) == [2, 1, 0]",
    "a = np.array([[0, 1], [1, 0]])\nnp.fill_diagonal(a, 1 / 2)\nreturn np.trace(a) == 1",
    "return np.insert([1, 2], 1, 1 / 2)[1] == 1 / 2 == np.full_like([1], 1 / 2)[0] == np.append([], 1 / 2)[0]",
    "return np.linspace(0, 1, 4)[1] == 1 / 3 and len(np.arange(0, 0.3, 0.1)) == 3",
    "return np.vectorize(lambda k: k / 2 if k else 0)([0, 1])[1] == 1 / 2",
    "return np.fromfunction(lambda i, j: 1 / (i + j + 1), (2, 2))[1, 1] == 1 / 3",
    "a = np.zeros(2)\nnp.add.at(a, [0, 0], 1 / 3)\nreturn a[0] == 2 / 3",
    "s = np.ones(9, dtype=bool)\ns[::2] = False\nreturn list(np.nonzero(s)[0] ** 30) == [k**30 for k in (1, 3, 5, 7)]",
    "return len(np.unique(np.array([[1, 2], [1, 2], [2, 1]]), axis=0)) == 2",
    "return [1, 4] not in np.array([[1, 2], [3, 4]]) and [3, 4] in np.array([[1, 2], [3, 4]])",
    "return np.isscalar(1 / 3) and np.round(5 / 8, 2) == 0.62 and np.array([7 / 2]).astype(int)[0] == 3",
    # The standard library.
    "return math.log(3**5, 3).is_integer() and not math.sqrt(2).is_integer()",
    "return json.loads('[0.1]')[0] * 10 == 1 == float('0.1') * 10",
    "return statistics.mean([1, 2, 2]) == 5 / 3 and statistics.variance([1, 2, 4]) == 7 / 3",
    "d = collections.defaultdict(float)\nd[0] += 1 / 3\nreturn d[0] == 1 / 3",
    "h = [1 / 2]\nheapq.heappush(h, 1 / 3)\nreturn heapq.heappop(h) == 1 / 3 and bisect.bisect([1, 2], 3 / 2) == 1",
    "return min(math.inf + 1 / 2, 3) == 3 and 1 / math.inf == 0 and -2 * float('inf') < 0",
    "return f'{pi:.25f} {1 / 3:.20e}' == '3.1415926535897932384626434 3.33333333333333333333e-1'",
    "return isinstance(1 / 2, (int, float)) and isinstance(sqrt(2), float) and not isinstance(1 / 2, int)",
    "note(shown=float(1 / 3))\nreturn f'{float(1 / 3):.2f}' == '0.33'",
    "a, b = random.Random(1), random.Random(1)\nreturn a.random() == b.random() < 1",
    "random.seed(1)\nreturn 0 <= random.uniform(0, 1 / 2) <= 1 / 2",
    "return np.random.default_rng(0).random(3).sum() < 3",
    # networkx, sympy and flint.
    "return sum(nx.number_of_walks(nx.complete_graph(6), 30)[0].values()) == 5**30",
    "return nx.number_of_spanning_trees(nx.complete_graph(20)) == 20**18",
    "return nx.adjacency_matrix(nx.path_graph(3)).toarray().sum() == 4 == nx.wiener_index(nx.path_graph(3))",
    "return nx.girth(nx.path_graph(3)) == math.inf and len(nx.gnp_random_graph(5, 1 / 2, seed=0)) == 5",
    "return sympy.totient(10) == 4 and sympy.isprime(2**89 - 1) and list(sympy.primerange(6)) == [2, 3, 5]",
    "return sympy.harmonic(3) == 11 / 6 and sympy.factorint(12 / 1) == {2: 2, 3: 1}",
    "return flint.fmpz(91).factor()[0][0] == 7 and flint.fmpq_mat([[1 / 2]]).det() == 1 / 2",
]
REFUSED = {
    "return np.isreal(np.roots([1, 2, 1])).all()": "numpy's roots is not known to be exact",
    "return scipy.special.factorial(171) >= 171**171": "not known to be exact",
    "f = [scipy.linalg.det][0]\nreturn f(np.eye(2)) == 1": "scipy's det",
    "return len(list(map(scipy.special.gamma, [1]))) == 1": "not known to be exact",
    "return nx.is_regular_expander(nx.cycle_graph(4))": "not known to be exact",
    "return nx.pagerank(nx.path_graph(2))[0] > 0": "not known to be exact",
    "return len(nx.get_node_attributes(nx.hexagonal_lattice_graph(1, 1), 'pos')) > 0": "gives the float",
    "return sympy.simplify(sympy.sin(1) ** 2 + sympy.cos(1) ** 2) != 1": "written alike",
    "return sympy.I > 3": "written alike",
    "return sys.float_info.epsilon > 0": "float",
    "return math.nan != 0": "float",
    "return abs(1 + 1j) > 0": "real and imaginary parts",
    "return decimal.Decimal(1) / 3 * 3 == 1": "It rounds",
    "return eval('1 / 10 + 2 / 10') > 0": "not rewritten",
    "return float(2**53 + 1) == float(2**53)": "rounds",
    "return np.ones(2, dtype=np.float32).sum() == 2": "no exact numbers",
    "return np.array([300]).tobytes() == np.array([300]).tobytes()": "tuple",
    "return np.allclose([1], [1])": "tolerance",
    "return not isinstance(sqrt(2) * sqrt(8), numbers.Rational)": "cannot be told",
    "return isinstance(4 / 2, int)": "whole number",
    "return random.random() < 1": "no seed",
    "return np.random.default_rng().integers(2) < 2": "no seed",
    "return len(nx.gnp_random_graph(5, 1 / 2)) == 5": "no seed",
    "return trusted(scipy.special.gamma)(3) == 2": "float",
    "return trusted(scipy.special.factorial)(171) > 171**171": "float inf",
}


@pytest.mark.parametrize("body", HOLD)
def test_holds(expect_holding, body):
    expect_holding(IMPORTS + body)


@pytest.mark.parametrize("body", REFUSED)
def test_refused(expect_refusal, body):
    expect_refusal(IMPORTS + body, REFUSED[body])


@pytest.mark.parametrize(
    "expression",
    [
        "np.mod(0, 0)",
        "np.divide([1], [0])",
        "math.inf - math.inf",
        "math.acosh(0)",
        "np.ptp([math.inf])",
        "np.bincount([0, 0], [math.inf, -math.inf])",
        "list(itertools.islice(itertools.count(math.inf, -math.inf), 2))",
    ],
)
def test_undefined(run_body, expression):
    assert run_body(f"import itertools\nunused = {expression}\nreturn True").outcome == "undefined"


NUMBERS = "[3, -1, 4, 1, 5]"
SAME_VALUE = [
    *(f"math.{name}(5 / 8)" for name in ("asinh", "atanh", "cbrt", "degrees", "exp2", "expm1", "log10", "radians")),
    *(f"math.atan2({y}, {x})" for y in (-2, 0, 3) for x in (-1, 0, 2)),
    *(f"math.gamma({x})" for x in ("5", "7 / 2", "-3 / 2")),
    *(f"statistics.{name}({NUMBERS})" for name in ("fmean", "median", "pstdev", "stdev", "pvariance")),
    *(f"statistics.{name}([1, 2, 7])" for name in ("geometric_mean", "harmonic_mean")),
    *(f"statistics.{name}({NUMBERS}, [2, 7, 1, 8, 2])" for name in ("covariance", "correlation")),
    *(f"np.{name}({NUMBERS}, [2, 7, 1, 8, 2])" for name in ("cov", "corrcoef", "hypot", "fmod", "copysign", "fmax")),
    *(f"np.{name}(np.arange(24).reshape(2, 3, 4) ** 3 % 11, axis=1)" for name in ("median", "ptp", "sort", "std")),
    "np.max(np.arange(24).reshape(2, 3, 4) % 7, (0, 2), keepdims=True)",
    "np.linalg.svdvals([[1, 2, 3], [4, 5, 7]])",
    "np.arange(1, -2, -3 / 4)",
    "np.linspace(1, 2, 3, endpoint=False)",
    "np.select([np.arange(3) > 1, np.arange(3) > 0], [5, 6], 7)",
    "math.dist([1, 2], [3, 5]) + math.acosh(2) + math.cbrt(-8)",
    *(
        f"nx.{name}(nx.lollipop_graph(4, 3))"
        for name in (
            *("wiener_index", "average_shortest_path_length", "density", "transitivity", "average_clustering"),
            *("global_efficiency", "number_of_spanning_trees", "laplacian_spectrum", "algebraic_connectivity"),
        )
    ),
    "nx.to_numpy_array(nx.DiGraph([(1, 0), (1, 1), (2, 1, {'weight': 3})]))",
    "nx.Graph([(0, 1, {'weight': 3}), (1, 2)]).size('weight')",
]


@pytest.mark.parametrize("expression", SAME_VALUE)
def test_an_exact_form_has_the_value_that_the_library_gives(load_claims, expression):
    found = load_claims(f"{IMPORTS}value = {expression}").value
    expected = eval(expression, {"math": math, "np": np, "nx": nx, "statistics": statistics})
    assert np.shape(found) == np.shape(expected)
    assert [approximate(x) for x in np.ravel(found)] == pytest.approx(np.ravel(expected), rel=1e-7, abs=1e-9)


def test_an_irrational_is_formatted_with_every_digit_right(load_claims):
    assert load_claims("text = f'{sqrt(2):.24f}'").text == f"{Decimal(2).sqrt():.24f}"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import sympy\nX = sympy.Symbol('X') + 1", "written alike"),
        ("from sympy.abc import x\ny = x * x", "written alike"),
        ("import scipy.linalg\nRANK = len(scipy.linalg.orth(np.eye(2)))", "not known to be exact"),
        ("from scipy.constants import golden", "not known to be exact"),
        ("import numba\n@numba.njit\ndef f(n):\n    return n", "not known to be exact"),
    ],
)
def test_the_boundary_holds_while_a_file_loads(load_claims, source, message):
    with pytest.raises(UsageError, match=message):
        load_claims(source)


def test_a_star_import_is_refused_only_where_it_is_used(check_claims):
    results = check_claims("""
        from math import *
        @claim
        def exact():
            return 3.14159265358979323 < pi < 4 == pow(16, 1 / 2)
        @claim
        def inexact():
            return nan != 0
    """)
    assert (results["exact"].verdict, results["inexact"].verdict) == ("proved", "error")


@pytest.mark.parametrize("statement", ["import far", "from shelf import far", "import shelf.far as far"])
def test_a_module_of_the_users_is_exact_wherever_it_lies(tmp_path, statement):
    for folder in ("library", "library/shelf", "claims"):
        (tmp_path / folder).mkdir()
    for name in ("library/far.py", "library/shelf/far.py"):
        (tmp_path / name).write_text("def is_one(n):\n    return 1 + 1 / 10**n == 1\n")
    (tmp_path / "claims" / "near.py").write_text(
        f"import sys\nsys.path.insert(0, {str(tmp_path / 'library')!r})\n{statement}\nfrom verify import claim\n"
        "@claim\ndef small():\n    return far.is_one(20)\n"
    )
    assert verify.check(tmp_path / "claims").claims[0].verdict == "refuted"


def test_a_verdict_names_the_trusted_functions_that_it_rests_on(check_claims):
    results = check_claims("""
        import functools, scipy.special, sympy
        stirling = trusted(scipy.special.stirling2)

        @functools.cache
        @trusted
        def telescopes(n):
            x = sympy.Symbol("x")
            return sympy.expand((x - 1) * sum(x**k for k in range(n)) * 0.5 - (x**n - 1) / 2) == 0

        @claim
        @forall(n=Integers(2, 30))
        def pairs(n):
            return stirling(n, 2, exact=True) == 2 ** (n - 1) - 1 == scipy.special.stirling2(n, 2, exact=True)

        @claim
        @forall(n=Sizes(1, 3))
        def geometric(n):
            return telescopes(n)

        @claim
        @forall(x=Reals())
        def from_the_cache(x):
            return implies(telescopes(2), x * x >= 0)

        @claim
        def alone():
            return 1 < 2
    """)
    assert {result.verdict for result in results.values()} == {"proved"}
    assert [result.trusted for result in results.values()] == [["scipy's stirling2"], *[["telescopes"]] * 2, []]
    assert "trusting scipy's stirling2" in str(results["pairs"])


def test_a_constant_from_a_trusted_function_is_named_too(check_claim):
    result = check_claim("""
        import scipy.special
        SEVEN = trusted(scipy.special.stirling2)(4, 2, exact=True)
        @claim
        def seven():
            return SEVEN == 7
    """)
    assert (result.verdict, result.trusted) == ("proved", ["scipy's stirling2"])
