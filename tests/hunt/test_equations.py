"""Claims that assume an equation, and witnesses that are irrational."""

import json
import random
from functools import partial

import mpmath
import pytest

import verify
from tests.fixtures.driving import command
from verify.hunt import sampling
from verify.hunt.costs import random_weights
from verify.hunt.prepared_case import PreparedCase
from verify.hunt.sampling import sample
from verify.instances.space import OutsideDomain
from verify.instances.witness import confirm
from verify.language.variants import UNCHANGED
from verify.numbers.formulas import from_formula, to_formula
from verify.numbers.state import precision
from verify.numbers.text import decimal
from verify.numbers.values import relate

POSITIVE = "Reals(gt=0)"


def source(names, hypotheses, conclusion, domain="Reals()"):
    domains = ", ".join(f"{name}={domain}" for name in names)
    assumed = "".join(f"    assume({hypothesis})\n" for hypothesis in hypotheses)
    return f"@claim\n@forall({domains})\ndef c({', '.join(names)}):\n{assumed}    return {conclusion}\n"


def in_mpmath(text, values=None):
    """A stored value or a side of a claim, with no use of the package."""
    if text.startswith("root("):
        equation, *ends = text[len("root(") : -1].rsplit(", ", 2)
        return mpmath.findroot(lambda t: in_mpmath(equation, {"t": t}), tuple(map(in_mpmath, ends)), "anderson")
    return eval(text, vars(mpmath) | (values or {}))


@pytest.mark.parametrize(
    ("names", "domain", "equations", "left", "right"),
    [
        ("x", "Reals()", ["x * x - x == 1"], "0", "x"),
        ("x", "Reals()", ["x**5 - x == 1"], "x", "1.16"),
        ("x", "Reals()", ["cos(x) == x"], "x", "0.739"),
        ("xy", "Reals()", ["exp(2 * x + 1) == 3 + y * y"], "0.05", "x"),
        ("abc", POSITIVE, ["a + b + c == pi"], "cos(a) + cos(b) + cos(c)", "1.499"),
        ("abc", "Reals()", ["a + b + c == 0", "a * a + b * b + c * c == 1"], "a**3 + b**3 + c**3", "0.408"),
        ("abcd", POSITIVE, ["a * b * c * d == 7"], "6.51", "a + b + c + d"),
    ],
)
def test_a_witness_lies_on_its_equations(check_claim, names, domain, equations, left, right):
    result = check_claim(source(names, equations, f"{left} <= {right}", domain))
    assert result.verdict == "refuted" and all(len(text) < 60 for text in result.witness.values())
    point = {name: in_mpmath(text) for name, text in result.witness.items()}
    for equation in equations:
        assert abs(in_mpmath(equation.replace("==", "- (") + ")", point)) < 1e-12
    assert in_mpmath(left, point) > in_mpmath(right, point)


def test_a_true_claim_about_an_irrational_number_holds(check_claim):
    assert check_claim(source("xs", ["s**2 == 3"], "x * x + 3 >= 2 * s * x", POSITIVE)).verdict == "proved"
    assert check_claim(source("s", ["s**2 == 3"], "s**4 < 9", POSITIVE)).witness == {"s": "sqrt(3)"}


@pytest.mark.parametrize(
    "equations", [["a + b + c == 2"], ["a * a + b * b + c * c == 1"], ["a * b == 2 * c", "a * a + b * b == 1"]]
)
def test_tested_rests_on_many_instances(check_claim, equations):
    result = check_claim(source("abc", equations, "sin(a) + sin(b) < 2", POSITIVE), engines="sample")
    assert result.verdict == "tested" and result.instances > 50_000


@pytest.mark.parametrize(
    "equation",
    ["1 / a + 1 / b == 3", "a * a + a * b == 2", "sqrt(a) == b - 1", "a**3 == b", "abs(a) == b", "log(a) == b / 9"],
)
def test_a_tape_counts_what_plain_runs_prove(load_claims, monkeypatch, equation):
    claim = load_claims(source("ab", [equation], "a * a + 1 > a")).c
    prepared = PreparedCase(claim, {}, UNCHANGED, {})
    projected, draws = prepared.projected, random.Random(0)
    runs = [projected.run(random_weights(prepared.knobs, draws, 5)).outcome for _ in range(40)]
    assert runs.count("holds") >= 5 and "tie" not in runs
    on_tape = sample(prepared, 0, range(300), 10**6, 10**6).drawn
    monkeypatch.setattr(PreparedCase, "tape_for", lambda *_: None)
    monkeypatch.setattr(sampling, "LEAST_PROJECTED", 300)
    assert on_tape == sample(prepared, 0, range(300), 10**6, 10**6).drawn


@pytest.mark.parametrize(
    ("one", "other", "answer"),
    [
        ("(1 + sqrt(2))**2", "3 + sqrt(8)", True),
        ("root(t**3 - 2, 1, 2)**6", "4", True),
        ("exp(log(1 + pi))", "pi + 1", True),
        ("sqrt((1 - pi)**2)", "pi - 1", True),
        ("sqrt((1 - pi)**2)", "1 - pi", False),
        ("root(t*t - 2, 1, 2)", "root(t*t - 2, -2, -1)", False),
        # These differ, though by too little to see: never True.
        ("sqrt(2) + exp(-10**6)", "sqrt(2)", None),
        ("root(t*t - 2 - exp(-10**6), 1, 2)", "root(t*t - 2, 1, 2)", None),
    ],
)
def test_only_what_is_proved_is_equal(one, other, answer):
    assert relate("==", from_formula(one), from_formula(other)) is answer


@pytest.mark.parametrize(
    "text",
    [
        "root(t*t - 2, 2, 3)",  # no root
        "root(t**3 - t, -2, 2)",  # three
        "root(1/t, -1, 1)",  # a pole
        "root(t + 0*log(t), -1, 1)",  # not defined throughout
        "root(t + 1/10**9 + (t*t - 1/100)**(3/2), -1/5, 1/5)",
        "sqrt(-1)",
        "t + sqrt(2)",
        "open('file')",
        "1.5*sqrt(2)",
    ],
)
def test_a_formula_must_name_one_real_number(text):
    with pytest.raises(ValueError):
        from_formula(text)


def test_a_root_has_as_many_digits_as_are_asked_for():
    root = from_formula("root(t*exp(t) - 1, 1/2, 3/5)")
    with precision(512), mpmath.workdps(120):
        assert decimal(root, 100) == mpmath.nstr(mpmath.lambertw(1).real, 100)
    assert to_formula(root) == "root(t*exp(t) - 1, 1/2, 3/5)"


def test_a_near_miss_is_no_witness(load_claims):
    claim = load_claims(source("s", ["s**2 == 3"], "s > 2", POSITIVE)).c
    outcomes = [confirm(claim, {"s": s}, {}).outcome for s in ("sqrt(3)", "sqrt(2)", "sqrt(3) + exp(-10**6)")]
    assert outcomes == ["refuted", "skipped", "tie"]
    with pytest.raises(OutsideDomain):
        confirm(claim, {"s": "-sqrt(3)"}, {})


def test_an_equation_may_be_undefined_at_its_own_solution(check_claim):
    # At b = 1 the solution a = 4 (b - 1) makes the quotient 0/0.
    assert check_claim(source("ab", ["b != 1"], "a / (b - 1) != 4", "Reals()")).verdict == "refuted"


def test_an_equation_may_cancel_many_digits(load_claims):
    claim = load_claims(source("ab", ["a * a - b == 0"], "a < 0")).c
    evidence = confirm(claim, {"a": f"sqrt({10**200 + 7})", "b": str(10**200 + 7)}, {})
    assert evidence.outcome == "refuted" and evidence.second_opinion


def test_an_irrational_witness_is_stored_replayed_and_explored(claim_file, tmp_path):
    path, stored = claim_file(source("xs", ["s**2 == 3"], "atan(x) > s", POSITIVE)), tmp_path / "results.json"
    assert "s = sqrt(3)" in command("check", path, "--effort", "quick", "--json", stored).out
    assert json.loads(stored.read_text())["claims"][0]["witness"]["s"] == "sqrt(3)"
    assert "1 confirmed, 0 failed" in command("replay", stored, path).out
    assert command("report", path, "--effort", "quick", "--out", tmp_path / "report").status == 1
    assert "sqrt(3)" in (tmp_path / "report" / "report.md").read_text()

    explored = verify.explore(verify.load(path).c)
    assert r"s = \sqrt{3}" in explored.latex().replace("&", "")
    assert explored.at(x=5).outcome == explored.at(s="3/sqrt(3)").outcome == "refuted"
    assert explored.at(s="sqrt(2)").outcome == "skipped"
    assert len(explored.counterexamples(3)) == 3
    explored.sweep("x=1..2", steps=3)
    for refused in (explored.script, partial(explored.sweep, "s")):
        with pytest.raises(verify.UsageError, match="irrational"):
            refused()


THIN = """
@claim
@forall(x=Vector(Reals(), 8))
def c(x):
    for i in range(7):
        assume(abs(x[i + 1] - x[i] - x[0] ** 2 / 7) < 1 / 1000)
    assume(x[0] > 3)
    return {}
"""


def test_thin_inequalities(check_claim):
    found = check_claim(THIN.format("exp(x[7] / 12) > 2.7175"), effort="standard", engines="search")
    x = list(map(in_mpmath, found.witness["x"]))
    assert all(abs(b - a - x[0] ** 2 / 7) < 1 / 1000 for a, b in zip(x, x[1:])) and x[0] > 3
    held = check_claim(THIN.format("log(x[7]) > 2"), effort="standard", engines="search")
    assert held.verdict == "tested" and held.instances > 200
