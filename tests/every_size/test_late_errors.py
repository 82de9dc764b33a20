"""What raises, or means something else, only at a size that no comparison reaches still has no proof."""

import random
from functools import partial

import pytest

from verify.instances.evaluate import evaluate
from verify.instances.space import Space
from verify.provers.every_size.attempts import prove
from verify.trace.agreement import probe_weight
from verify.trace.every_size.goals import run_symbolically
from verify.trace.every_size.values import Refused

WORK, EARLY, LATE = 300_000, 3, 6
HELPERS = """
    from functools import cache

    TABLE = [1, 2, 3, 4, 5]

    def squares(x):
        return x * x

    @cache
    def total(x):
        return sum(x)

    def searching(v):
        yield v > 0
        for k in (1, 2):
            if k > 2:
                return True

    @claim
    @forall(v=Reals())
    def lemma(v):
        return v * v >= 0

    @claim
    @forall(v=Reals())
    def silent(v):
        assume(v > 0)
"""
# Each of these is a line in a branch that only the late size takes.
MISUSED = [
    "a, b = x",
    "z = len(x=x)",
    "z = np.maximum(x)",
    "z = np.maximum(x, x, x)",
    "z = Q(x, 2)",
    "z = sum(x, None)",
    "z = (x > 0)[0] + (x > 0)[1]",
    "z = x[:0] + A[:0]",
    "z = total(x)",
    "yield from x[0] < 0",
    "yield from chain(0, '>', x[0])",
    "yield from ['name', x[0] > 0]",
    "yield from silent(x[0])",
    "yield searching(x[0])",
    "yield chain(x[0])",
    "yield implies(n, x[0] > 0)",
    "yield x != 0",
    "yield ~(x < 0)",
    "yield (x < 0) == False",
    "yield (x != 0)[1:]",
    "yield (x != 0) & (x > 0)",
    "yield implies(n > 0, x != 0)",
    "yield (np.outer(x, x) != 0).T[0]",
    "yield np.delete(x != 0, 0)",
    "assume(x != y)",
    "assume(x[0] > 0, x[1] > 0)",
    "assume(tends_to(lambda t: 0, 0, 1, 0))",
    "assert tends_to(lambda t: 0, 0, 1, 0)",
    "have()",
    "use(lemma, v=1, w=2)",
]
FAILING = [
    *(f"yield x[0] > 0\nif n >= 6:\n    {line}" for line in MISUSED),
    "z = TABLE[n]\nreturn n > 0",
    "z = 1 / (n - 6)\nreturn n > 0",
    "z = min(range(abs(6 - n)))\nreturn n > 0",
    "a, b = (1, 2) if n < 6 else (1, 2, 3)\nreturn n > 0",
    "assert [k >= 0 for k in range(abs(6 - n))]",
    "assert n > 0\nif n < 6:\n    return n > 1",
    "yield n > 0\nif n < 6:\n    return n > 1",
    # A run skips a side, which then has no say in the shape.
    "return all(implies(n < 6, squares(x) >= 0))",
    "return np.sum(implies(n < 6, squares(x) > 0)) == n",
    "return sum(where(n < 6, squares(x), 0)) >= 0",
    "return np.sum(where(n < 6, squares(np.ones(n)), 1)) == n",
    # Beside a number, a truth value becomes one, and ~1 is -2.
    "return n < 6 or ~np.array([2, True])[1] == 0",
]
SOUND = [
    "return np.delete(x, 1.0)[0] > 0",
    "if n >= 6:\n    return x[5] > 0\nreturn x[0] > 0",
    "return implies(n < 6, squares(x) >= 0)",
    "return [(x != 0).all(), ~(y > 0) | (y >= 0)]",
    "assert [v > 0 for v in x]\nif n >= 6:\n    return",
    "yield from [v > 0 for v in x]\nyield from x > 0",
    "yield from x[0] > 0",
]


def outcome(claim, n):
    space, source = Space(claim, {"n": n}), random.Random(0)
    return evaluate(claim, partial(space.build, [probe_weight(knob, 2, source) for knob in space.knobs])).outcome


def is_proved(claim):
    try:
        return prove(run_symbolically(claim).outline, WORK).proof is not None
    except Refused:
        return False


@pytest.mark.parametrize("body", FAILING)
def test_what_fails_late_has_no_proof(claim_with, body):
    claim = claim_with(body, HELPERS)
    assert outcome(claim, EARLY) == "holds"
    assert outcome(claim, LATE) in ("error", "undefined", "refuted")
    assert not is_proved(claim)


@pytest.mark.parametrize("body", SOUND)
def test_its_sound_neighbours_have_one(claim_with, body):
    claim = claim_with(body, HELPERS)
    assert outcome(claim, LATE) == "holds"
    assert is_proved(claim)
