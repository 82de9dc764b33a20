"""The prover for exp, log, powers and trigonometry, from claims to theorems."""

import json
from pathlib import Path

import pytest

import verify
from verify.kernel.theorem import check
from verify.provers.analysis import ANALYSIS
from verify.provers.analysis.search import Search
from verify.trace.tracer import trace_claim

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "inequalities" / "analysis.py"
LINE, POSITIVE, UNIT, INSIDE = "Reals()", "Reals(gt=0)", "Reals(ge=0, le=1)", "Reals(gt=0, lt=1)"
DIVERGENCE = "xlogy(p, p / q) + xlogy(1 - p, (1 - p) / (1 - q))"

TRUE = [
    ("exp(x) <= 100", {"x": UNIT}),
    ("1 - p + p * exp(t) <= exp(p * t + t**2 / 8)", {"p": UNIT, "t": LINE}),
    (f"{DIVERGENCE} >= 2 * (p - q) ** 2", {"p": UNIT, "q": INSIDE}),
    ("cosh(x) <= exp(x**2 / 2)", {"x": LINE}),
    ("(1 - 1 / n) ** (n - 1) >= 1 / e", {"n": "Integers(1)"}),
    ("2**n >= n + 1", {"n": "Integers(0)"}),
    ("exp(x + y) == exp(x) * exp(y)", {"x": LINE, "y": LINE}),
    ("asin(x) + acos(x) == pi / 2", {"x": UNIT}),
    ("maximum(x, y) <= log(exp(x) + exp(y))", {"x": LINE, "y": LINE}),
    ("abs(tanh(x) - tanh(y)) <= abs(x - y)", {"x": LINE, "y": LINE}),
    ("where(x > 0, x, exp(x) - 1) >= minimum(x, 0)", {"x": LINE}),
    ("sin(x) + cos(x) <= sqrt(2)", {"x": LINE}),
]
FALSE = [
    ("exp(x) > 1 + x", {"x": LINE}),
    ("log(x) < x / e", {"x": POSITIVE}),
    ("sin(x) + cos(x) < sqrt(2)", {"x": LINE}),
    ("asin(x) < pi * x / (2 + sqrt(1 - x**2))", {"x": "Reals(gt=0, le=1)"}),
    (f"{DIVERGENCE} > 2 * (p - q) ** 2", {"p": UNIT, "q": INSIDE}),
    (f"0.999 * ({DIVERGENCE}) >= 2 * (p - q) ** 2", {"p": UNIT, "q": INSIDE}),
    ("cosh(x) <= exp(0.999 * x**2 / 2)", {"x": LINE}),
    ("0.999 * (1 - 1 / n) ** (n - 1) >= 1 / e", {"n": "Integers(1)"}),
    ("0.999 * atan(x) > 3 * x / (1 + 2 * sqrt(1 + x**2))", {"x": POSITIVE}),
    ("0.999 * ((1 + u) * log(1 + u) - u) >= u**2 / (2 + 2 * u / 3)", {"u": POSITIVE}),
    ("2 * sin(x) + tan(x) > 3 * x", {"x": "Reals(gt=0, lt=1.58)"}),
    ("tan(x) ** 2 >= 0", {"x": "Reals(gt=0, lt=2)"}),
    ("exp(x) <= 1 / (1 - x)", {"x": "Reals(lt=1.001)"}),
    ("log(x) / (x - 1) > 0", {"x": POSITIVE}),
    ("exp(log(x)) == x", {"x": UNIT}),
    ("log(x**2) == 2 * log(abs(x) + x - abs(x))", {"x": "Reals(lt=0)"}),
    ("sqrt(exp(x) * x**2) == x * exp(x / 2)", {"x": LINE}),
    ("2**x >= x + 1", {"x": POSITIVE}),
]


@pytest.fixture
def goal_of(load_claims):
    def trace(statement, domains, before=""):
        declared = ", ".join(f"{name}={domain}" for name, domain in domains.items())
        source = f"@claim\n@forall({declared})\ndef it({', '.join(domains)}):\n    {before}\n    return {statement}"
        return trace_claim(load_claims(source).it, {})

    return trace


def assert_proved(goal):
    attempt = ANALYSIS.attempt(goal, ANALYSIS.per_case)
    assert attempt.proof is not None, attempt.stopped
    assert check(goal, json.loads(json.dumps(attempt.proof))).trusts == {"certificate"}


@pytest.mark.parametrize("statement, domains", TRUE)
def test_it_proves(goal_of, statement, domains):
    assert_proved(goal_of(statement, domains))


def test_it_proves_gibbs_on_three_points(goal_of):
    domains = {"p": "Simplex(3)", "q": "Simplex(3)"}
    assert_proved(goal_of("sum(xlogy(p, p)) >= sum(xlogy(p, q))", domains, "for v in q: assume(v > 0)"))


def test_an_equation_defines_a_variable(goal_of):
    assert_proved(goal_of("log(1 + 1 / x) < 1 / s", {"x": POSITIVE, "s": POSITIVE}, "assume(s**2 == x**2 + x)"))


@pytest.mark.parametrize(
    "name", ["jordan", "redheffer", "wilker", "shafer", "karamata", "identric_mean", "chernoff_upper", "young"]
)
def test_it_proves_from_the_benchmark(name):
    assert_proved(trace_claim(getattr(verify.load(BENCHMARK), name), {}))


@pytest.mark.parametrize("statement, domains", FALSE)
def test_a_false_neighbour_is_not_proved_even_if_no_sample_warns(goal_of, monkeypatch, statement, domains):
    monkeypatch.setattr(Search, "seems_false", lambda search, problem: False)
    assert ANALYSIS.attempt(goal_of(statement, domains), 300_000).proof is None


@pytest.mark.parametrize(
    "statement, domains, reason",
    [
        ("x**2 >= 0", {"x": LINE}, "the goal is algebraic"),
        ("sum(exp(x)) > 0", {"x": "Vector(Reals(), 20)"}, "the goal is too large for it"),
        ("exp(x) > 2", {"x": LINE}, "a rough numerical check did not bear it out, so no proof was tried"),
    ],
)
def test_it_declines_at_once_and_says_why(goal_of, statement, domains, reason):
    attempt = ANALYSIS.attempt(goal_of(statement, domains), ANALYSIS.per_case)
    assert (attempt.proof, attempt.stopped) == (None, reason)
    assert attempt.spent < 2000


def test_the_same_work_gives_the_same_attempt(goal_of):
    goal = goal_of(*TRUE[1])
    first = ANALYSIS.attempt(goal, ANALYSIS.per_case)
    assert ANALYSIS.attempt(goal, ANALYSIS.per_case) == first
    assert ANALYSIS.attempt(goal, first.spent - 1).stopped == "the work ran out"


def test_a_run_gives_the_verdict(check_claim):
    assert check_claim("@claim\n@forall(x=Reals(gt=0))\ndef it(x):\n    return atan(x) < x").verdict == "proved"
