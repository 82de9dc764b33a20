"""Special functions, more of numpy and networkx, the libraries' classes of numbers, and arrays as conditions."""

import math
import statistics

import networkx as nx
import numpy as np
import pytest
import sympy

from verify.numbers.values import approximate

IMPORTS = "import statistics, sympy, networkx as nx\nfrom fractions import Fraction\n"
LIBRARIES = {"math": math, "np": np, "nx": nx, "statistics": statistics, "sympy": sympy}
SAME_VALUE = [
    *(f"math.{name}({x})" for name in ("erf", "erfc", "gamma", "lgamma") for x in ("1 / 3", "-7 / 3", "math.sqrt(2)")),
    *(f"sympy.zeta({s})" for s in (-3, -2, 0, 2, 3, 4, 0.5)),
    *(f"math.remainder({x}, 2)" for x in (-3, 1, 3, 4.25)),
    *(f"statistics.NormalDist(1, 2).{name}(-0.5)" for name in ("cdf", "pdf", "zscore")),
    "sympy.Max(1, 3, 2) * sympy.sign(-2) + sympy.Min(4, 5) * sympy.sin(1)",
    *(f"np.linalg.pinv({a})" for a in ([[0, 0, 0], [1, 2, 3]], [[1, 2], [2, 4], [0, 1]], [[0, 0]], [[0, 1], [0, 2]])),
    "np.linalg.cholesky([[4, 1, 2], [1, 3, 0], [2, 0, 5]])",
    "np.polyfit([0, 1, 2, 4], [1, 0, 3, 2], 2)",
    "np.geomspace(-1, -10, 4)",
    *(
        f"nx.{name}(nx.lollipop_graph(4, 3))"
        for name in ("effective_graph_resistance", "gutman_index", "schultz_index", "normalized_laplacian_spectrum")
    ),
    "nx.normalized_laplacian_spectrum(nx.Graph({0: {1: {'weight': 3}, 2: {}, 0: {}}, 1: {2: {}}, 3: {}}))",
]
HOLD = [
    "return isinstance(sympy.binomial(4, 2) / 3, sympy.Integer) and isinstance(sympy.sqrt(4), (int, sympy.Integer))",
    "return not isinstance(sympy.Rational(1, 2), sympy.Integer) and not isinstance(sympy.sqrt(2), sympy.Integer)",
    "return isinstance(sympy.sqrt(4), sympy.Rational) and not isinstance(sympy.sqrt(2), sympy.Rational)",
    "match sympy.totient(5):\n    case sympy.Integer():\n        return True\nreturn False",
    "return isinstance(3, int | np.integer) and not isinstance(1 / 2, (int, np.integer, sympy.Symbol))",
    "return isinstance(1 / 2, (int, float, np.number)) and not isinstance(3, (float, np.floating))",
    "return 0.5772156649015328606 < sympy.EulerGamma < 0.5772156649015328607 and sympy.pi == pi",
    "return sympy.zeta(-1) == -1 / 12 and math.erf(0) == 0 and list(np.sinc([0, 2])) == [1, 0]",
    "return Fraction(math.pi).limit_denominator(1000) == 355 / 113 and exp(-10**9).limit_denominator(5) == 0",
    "x = np.array([1, 2])\nreturn x in [x[::-1], x + 0] and x in [(1, 2)] and x not in [x + 1, np.array([1, 3]), [1]]",
]
ARRAY = "x = np.array([1, 2])\n"
REFUSED = {
    "return isinstance(np.array([1 / 2])[0], np.floating)": "no dtype",
    "return isinstance(np.arange(2)[0], np.int64)": "no dtype",
    "return isinstance(sympy.sqrt(2), sympy.Expr)": "may or may not",
    **{f"return type(sympy.totient(5)) {test}": "by isinstance" for test in ("is sympy.Integer", "in [sympy.Integer]")},
    "return type(sympy.totient(5)) != sympy.Integer": "by isinstance",
    "return not isinstance(math.gamma(1 / 5), Fraction)": "cannot be told",
    ARRAY + "if x == x:\n    return True": "(a == b).all()",
    ARRAY + "return sum(max(x, x + 1)) > 0": "maximum(a, b)",
    ARRAY + "return x not in [1, 2]": "no condition",
}
UNDEFINED = ["math.gamma(-2)", "sympy.zeta(1)", "np.linalg.cholesky([[1, 2], [2, 1]])", "np.polyfit([1, 1], [0, 1], 1)"]


@pytest.mark.parametrize("expression", SAME_VALUE)
def test_it_has_the_value_that_the_library_gives(load_claims, expression):
    found = load_claims(f"{IMPORTS}value = {expression}").value
    expected = np.asarray(eval(expression, LIBRARIES), dtype=float)
    assert np.shape(found) == expected.shape
    assert [approximate(x) for x in np.ravel(found)] == pytest.approx(expected.ravel(), rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("body", HOLD)
def test_holds(expect_holding, body):
    expect_holding(IMPORTS + body)


@pytest.mark.parametrize("body", REFUSED)
def test_refused(expect_refusal, body):
    expect_refusal(IMPORTS + body, REFUSED[body])


@pytest.mark.parametrize("expression", UNDEFINED)
def test_undefined(run_body, expression):
    assert run_body(f"{IMPORTS}unused = {expression}\nreturn True").outcome == "undefined"


def test_a_witness_with_special_functions_is_confirmed(check_claims):
    results = check_claims("""
        import sympy
        @claim
        @forall(x=Reals(gt=1, lt=2))
        def above_one(x):
            return math.gamma(x) + math.erf(x) + math.erfc(x) > 2 + sympy.EulerGamma / sympy.zeta(x) / 1000
    """)
    assert results["above_one"].verdict == "refuted"


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("sympy.sqrt(2) * sympy.sqrt(3) != sympy.sqrt(6)", "error"),
        ("sympy.log(6) == log(2) + log(3)", "error"),
        ("sympy.sqrt(2) * sympy.sqrt(3) < 5 / 2", "proved"),
    ],
)
def test_what_only_the_algebra_of_sympy_could_settle_is_refused(check_claim, statement, verdict):
    result = check_claim(f"import sympy\n@claim\ndef c():\n    return {statement}")
    assert result.verdict == verdict and (verdict != "error" or "@trusted" in result.problem.message)


def test_erfc_keeps_its_digits_far_out(expect_holding):
    """Mills's bound, which is tight to one part in 2 x^2."""
    expect_holding("x = 10**6 / 3\nreturn 0 < math.erfc(x) < exp(-x * x) / (x * sqrt(pi))")
