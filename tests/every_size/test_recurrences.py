"""Loops that carry numbers from pass to pass: the goal has the values of plain runs, and proves nothing false."""

import random
from functools import partial

import pytest

from verify.errors import Disagreement
from verify.instances.evaluate import evaluate
from verify.instances.space import Space
from verify.trace.agreement import probe_weight
from verify.trace.every_size.agreement import compare_with_runs
from verify.trace.every_size.goals import run_symbolically
from verify.trace.every_size.recurrences import Recurrence
from verify.trace.every_size.values import Refused

SIZES = [{"n": 2}, {"n": 4}]
CLAIMS, WORK = 30, 200_000
HORNER = """
    def horner(coefficients, at, start=0):
        value = start
        for c in coefficients:
            value = value * at + c
        return value
"""
FORALL = "@claim\n@forall(n=Sizes(0), x=lambda n: Vector(Reals(ge=0, le=1), n))\n"
STEPS = ["a * v", "a + v", "b", "(a + b) / 2", "max(a, v)", "a - b", "a / (1 + v)", "2 * a", "a + k", "1 / a"]
LINES = ["pass", "pass", "yield a >= 0", "yield a <= b", "assume(v <= a)", "if v > b:\n            continue"]


@pytest.mark.parametrize(
    "body",
    [
        "return horner(x, 2) + horner(x, 3) + horner(y, 2) + horner(x, 2, 1) + horner(x[1:], 2) >= 0.125",
        "return horner(x, 2) - horner(x[:-1], 2) + horner(x[::-1], y[0]) >= 0.125",
        "return sum(horner(x[:k], 2) for k in range(n)) >= 0.125",
        "a, b = 1, x[0]\nfor k in range(n, 0, -1):\n    a, b = b, a - k * b\n    yield a * a >= -b * b - 1",
        "s = 1\nfor v in y:\n    s += 1\n    if v < 0:\n        continue\n    s *= v\nreturn s >= 0.125",
        "s = 0\nfor row in A:\n    s /= 2\n    for v in row:\n        s += v\nreturn s >= 0.125",
        "v = 7\nfor v in x:\n    pass\nreturn v >= 0.125",
    ],
)
def test_the_goal_has_the_values_of_plain_runs(claim_with, body):
    claim = claim_with(body, HORNER)
    symbolic = run_symbolically(claim)
    assert symbolic.recurrences and compare_with_runs(claim, symbolic, SIZES) == 6


def test_two_loops_that_differ_must_not_share_a_sequence(claim_with, monkeypatch):
    claim = claim_with("return horner(x, 2) + horner(x, 3) >= 0", HORNER)
    monkeypatch.setattr(Recurrence, "is_like", lambda self, other: True)
    with pytest.raises(Disagreement):
        compare_with_runs(claim, run_symbolically(claim), SIZES)


def test_a_claim_with_a_recurrence_is_not_cited(claim_with):
    lemma = HORNER + "    @claim\n    @forall(n=Sizes(0))\n    def zero(n):\n        return horner(range(n), 2) >= 0\n"
    with pytest.raises(Refused, match="state it of an Orbit"):
        run_symbolically(claim_with("use(zero)\nreturn n >= 0", lemma))


def random_claim(source, number):
    pick = source.choice
    loop = f"    for k, v in enumerate(x):\n        {pick(LINES)}\n        a, b = {pick(STEPS)}, {pick(STEPS)}\n"
    stated = f"{pick('ab')} {pick(['>=', '<='])} {pick(['0', '0', '1', 'b', '2**n', 'n'])}"
    return f"{FORALL}def c{number}(n, x):\n    a, b = {pick('01')}, 1\n{loop}    yield {stated}\n"


def test_no_run_contradicts_the_proof_of_a_random_loop(load_claims, theorems_of):
    source = random.Random(1)
    module = load_claims("".join(random_claim(source, number) for number in range(CLAIMS)))
    proved = [getattr(module, name) for name, theorem in theorems_of(module, WORK).items() if theorem]
    assert 3 <= len(proved) < CLAIMS
    for claim in proved:
        for space in (Space(claim, {"n": n}) for n in range(7)):
            for bits in (0, 1, 2, 3) * 3:
                weights = [probe_weight(knob, bits, source) for knob in space.knobs]
                assert evaluate(claim, partial(space.build, weights)).outcome in ("holds", "skipped"), claim
