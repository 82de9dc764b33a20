"""numpy, math and networkx inside a claim: exact where they can be, and otherwise an error with the remedy."""

import numpy as np
import pytest

from verify.instances.evaluate import evaluate
from verify.numbers.values import approximate
from verify.trace.tracer import NoTrace, trace_claim

MATRIX = [[2, -7, 1], [3, 5, -4], [1, 1, 6]]
WIDE = [[1, -2, 4], [0, 3, 5]]
EXPRESSIONS = [
    *(f"np.{name}(abs(a) / 8)" for name in ("sqrt", "exp", "expm1", "log", "log2", "log10", "log1p")),
    *(f"np.{name}(a / 7)" for name in ("sin", "cos", "tan", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh")),
    "np.log(2)",
    "np.var(a)",
    "(w / 3).var(1, ddof=1)",
    "np.std(w, axis=0)",
    "np.median(a)",
    "np.median(w)",
    "np.average(w)",
    "np.average(a[0], weights=[1, 2, 4])",
    "np.average(w, axis=0, weights=[1, 3])",
    "np.average(w, 1, abs(w))",
    "np.linalg.det(a / 3)",
    "np.linalg.inv(a)",
    "np.linalg.solve(a, w.T)",
    "np.linalg.solve(a, w[0])",
    "np.linalg.matrix_power(a / 2, -2)",
    "np.linalg.matrix_rank(w.T @ w)",
    *(f"np.linalg.norm(w[1], {order})" for order in ("None", "0", "1", "3", "5/2", "np.inf", "-np.inf")),
    *(f"np.linalg.norm(w, ord={order})" for order in ("'fro'", "'nuc'", "1", "-1", "2", "-2", "np.inf", "-np.inf")),
    "np.linalg.norm(w, axis=0)",
    "np.linalg.norm(w, 1, -1)",
]


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_an_exact_form_has_the_value_that_numpy_gives(load_claims, expression):
    found = load_claims(f"a, w = np.array({MATRIX}), np.array({WIDE})\nvalue = {expression}").value
    expected = eval(expression, {"np": np, "a": np.array(MATRIX), "w": np.array(WIDE)})
    assert np.shape(found) == np.shape(expected)
    # `approximate` refuses a float.
    assert [approximate(x) for x in np.ravel(found)] == pytest.approx(np.ravel(expected), rel=1e-9)


@pytest.mark.parametrize(
    "body",
    [
        "return np.linalg.det([[1/10, 2/10], [3/10, 6/10]]) == 0",
        "return np.log2(1/8) == -3",
        "return np.mean([np.int64(2**62)] * 4) == 2**62",
        "return np.linalg.matrix_power([[np.int64(2)]], 70)[0, 0] == 2**70",
        "return np.where(np.array([1/2, 3]) > 1)[0][0] == 1",
        "return [5, 6][np.clip(np.array([7]), 0, 1)[0]] == 6",
        "a = np.array([3, 1/2])\na.sort()\nreturn a[0] == 1/2",
        "a = np.array([[1, 2], [3, 1/2]])\na[a > 1] += 1\na[0, :] /= 2\nreturn a.sum() == 13/2",
        "def sum(items):\n    return len(list(items))\nreturn sum(v for v in (1, 2, 3) if v > 1) == 2",
    ],
)
def test_holds(run_body, body):
    assert run_body(body).outcome == "holds"


@pytest.mark.parametrize(
    "expression",
    [
        "np.linalg.inv([[1, 2], [2, 4]])",
        "np.arcsin(3/2)",
        "math.comb(-1, 2)",
        "math.comb(5/2, 2)",
        "math.factorial(-1)",
        "np.var([1], ddof=2)",
    ],
)
def test_undefined(run_body, expression):
    assert run_body(f"unused = {expression}\nreturn True").outcome == "undefined"


def test_outside_a_claim_floats_are_left_to_the_library(load_claims):
    model = load_claims("def f(x):\n    return np.exp(x), math.log(float(1 / 2)), np.roots([1, -2])")
    grown, logarithm, roots = model.f(np.linspace(0, 1, 2))
    assert [*grown, logarithm, *roots] == pytest.approx([1, np.e, -np.log(2), 2])


VECTOR = "@claim\n@forall(v=Vector(Integers(-2, 2), 3))\ndef example(v):\n    return {}"


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("sum(a for a in v if a > 0)", "(sum(v) + sum(abs(v))) / 2"),
        ("sum([1 for a in v for b in v if a != b if a <= b])", "sum([a > b for a in v for b in v])"),
        ("sorted(v)[1]", "sum(v) - min(v) - max(v)"),
        ("sorted(v, reverse=True)[0]", "max(v)"),
        ("np.sort(v)[0]", "min(v)"),
        ("np.median(v)", "sum(v) - min(v) - max(v)"),
        ("np.where(v > 0, v, -v)[0]", "abs(v[0])"),
        ("np.sign(v) @ v", "sum(abs(v))"),
        ("v.clip(-1, 1)[0]", "(abs(v[0] + 1) - abs(v[0] - 1)) / 2"),
        ("math.comb(v[0] + 2, 3)", "sum(where(j < v[0] + 2, j * (j - 1) / 2, 0) for j in range(4))"),
        ("v.var()", "v @ v / 3 - (sum(v) / 3) ** 2"),
        ("np.linalg.det([v**0, v, v**2])", "(v[1] - v[0]) * (v[2] - v[0]) * (v[2] - v[1])"),
    ],
)
def test_a_traced_form_agrees_on_a_whole_domain(check_claim, left, right):
    result = check_claim(VECTOR.format(f"{left} == {right}"), engines=["enumerate"], jobs=1)
    assert (result.verdict, result.untraced) == ("proved", None)


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("len({a for a in v if a > 0}) >= 0", "filter"),
        ("v[v > 0].sum() >= 0", "mask"),
    ],
)
def test_what_cannot_be_traced_says_why(load_claims, statement, reason):
    with pytest.raises(NoTrace, match=reason):
        trace_claim(load_claims(VECTOR.format(statement)).example, {})


def test_a_mask_works_in_a_detailed_run(load_claims):
    example = load_claims(VECTOR.format("v[(v > 0) & (v < 2)].sum() > 5")).example
    run = evaluate(example, lambda: {"v": np.array([1, 2, 1], dtype=object)}, detailed=True)
    assert (run.outcome, run.recorder.entries[0].value.left) == ("refuted", 2)
