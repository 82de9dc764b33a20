"""Corners of Python and numpy in which one pass does not stand for all, or a value is not what it seems."""

import random
from functools import partial

import pytest

from verify.instances.evaluate import evaluate
from verify.instances.space import Space
from verify.kernel.proofs import Rejected
from verify.kernel.theorem import check
from verify.provers.every_size.attempts import prove
from verify.terms.goal import Goal, Step, Variable, encode_goal
from verify.terms.term import encode, variable
from verify.trace.agreement import probe_weight
from verify.trace.every_size.goals import run_symbolically
from verify.trace.every_size.values import Refused

WORK, POINTS = 300_000, 12
HELPERS = """
    from collections import namedtuple

    CORNER = namedtuple("Place", "i j")(0, 1)

    def positive(v):
        assume(v > 0)
        return v > 0

    @claim
    @forall(v=Reals())
    def guarded(v):
        both = positive(v) and v > -1
        yield v > 0

    class Counter:
        def __init__(self):
            self.count = 0
            for seen in (self.count for _ in (1, 2)):
                self.count = seen + 1
"""
TAKING_TURNS = """
for i, first in [(i, first) for i in range(n) for first in (True, False)]:
    if first:
        assume(y[i] > 0)
    else:
        yield y[-1] > 0
"""
MASKS = ["maximum(x > 0, x > 1)", "np.full(n, True)", "abs(x > 0)", "(x > 0) * True", "np.floor(x > 0)"]
MASKS += ["[max(v > 0, v > 1) for v in x]", "(A == A).max(axis=0)"]
FALSE = [
    # An iterator makes each item only when it is asked for.
    "c = 0\nf = lambda: c\nfor w in (f() for v in x):\n    c = 1\n    yield w == 0",
    "c = 0\nfor c in (c + 1 for v in x):\n    yield c == 1",
    "return Counter().count == 1",
    # A comprehension can carry a value from pass to pass.
    "return sum(c for c in [0] for v in x for c in [c + 1]) == n",
    # A hypothesis counts only once a run has come to it.
    TAKING_TURNS,
    "yield implies(y[0] > 0, positive(y[0]))\nyield y[0] > 0",
    "z = where(y[0] > 0, positive(y[0]), False)\nyield y[0] > 0",
    "assume(guarded(y[0]))\nreturn y[0] > 0",
    # Shapes.
    "return np.array([x, np.append(x, 1)[1:]]).size == 2",
    "return (2 * A[0:0]).ndim == 1",
    "return np.array([A[CORNER]]).ndim == 3",
    # Bools that stay bools.
    "return np.diff(np.arange(n) < 1)[0] == -1",
    *(f"return x[{mask}][0] == x[1]" for mask in MASKS),
]


@pytest.mark.parametrize("body", FALSE)
def test_what_a_run_refutes_has_no_proof(claim_with, body):
    claim, source = claim_with(body, HELPERS), random.Random(0)
    space = Space(claim, {"n": 3})
    points = [[probe_weight(knob, 2, source) for knob in space.knobs] for _ in range(POINTS)]
    assert any(evaluate(claim, partial(space.build, point)).outcome == "refuted" for point in points)
    try:
        outline = run_symbolically(claim).outline
    except Refused:
        return
    assert prove(outline, WORK).proof is None


def test_a_lemma_is_not_proved_by_a_rule_that_takes_its_terms_for_defined():
    r = variable(0)
    lemma, by_solver = Goal((Variable("r", r),), (), (Step("state", r * r >= 0),)), {"by": "solver", "work": 10**5}
    assert check(lemma, by_solver)
    with pytest.raises(Rejected, match="a rule for one size"):
        check(Goal(), {"by": "facts", "terms": encode([]), "lemmas": [[encode_goal(lemma), by_solver]], "steps": []})
