"""A sum is proved one group of terms at a time, and no term may be lost or used twice."""

import pytest

from verify.kernel.every_size.normal import Normal
from verify.kernel.proofs import Rejected, Work
from verify.kernel.separation import part, summands
from verify.kernel.theorem import check
from verify.provers.leaves import prove_leaf
from verify.provers.separation import attempt
from verify.terms.goal import Goal, Step, Variable
from verify.terms.term import make, variable
from verify.trace.tracer import trace_claim

CLIPPED = """
def clip(x):
    if x < 0:
        return 0
    if x > 1:
        return 1
    return x

@claim
@forall(x=Vector(Reals(), 3), y=Vector(Reals(), 3))
def c(x, y):
    return sum((clip(a) - clip(b)) ** 2 for a, b in zip(x, y)) <= (x - y) @ (x - y)
"""


def test_clipping_is_proved_not_to_expand(check_claim):
    result = check_claim(CLIPPED, effort="standard")
    assert (result.verdict, result.trusts) == ("proved", ["certificate"])


@pytest.mark.parametrize(
    ("body", "groups"),
    [
        ("return y <= x", [[0]]),  # a summand is lost
        ("return x * 2 <= x", [[0], [0, 0, 1]]),  # one is used again
        ("return y <= x", [[0], []]),
        ("return y <= x", [[0], [-1]]),
        ("return x * y < y * x * 1 + y - y", [[0, 1, 2, 3]]),  # it is strict
        ("yield x <= -1; yield -x <= y", [[0], [1]]),  # an earlier step is passed over
        ("return 0 <= x - (y - x * 0)", [[0], [1], [2]]),  # a sign
    ],
)
def test_forged_groups_are_rejected(load_claims, body, groups):
    goal = trace_claim(load_claims(f"@claim\n@forall(x=Reals(gt=0), y=Reals(gt=0))\ndef c(x, y):\n    {body}").c, {})

    def best_proof(group):
        try:
            return prove_leaf(part(goal, [summands(goal)[position] for position in group]), 100_000).proof
        except (Rejected, TypeError):
            return {"by": "lemma"}

    with pytest.raises(Rejected):
        check(goal, {"by": "separation", "groups": groups, "proofs": list(map(best_proof, groups))})


RUNNING_TOTAL = """
@claim
@forall(x=Vector(Reals(), 30))
def c(x):
    total = 0
    for v in x:
        if v > 0:
            total += v
        else:
            total -= v / 2
    return {}
"""


@pytest.mark.parametrize(
    ("statement", "holds"),
    [
        ("total >= sum(x)", True),
        ("total >= sum(-x / 2)", True),
        ("total >= sum(-x)", False),
        ("total <= sum(x)", False),
    ],
)
def test_a_total_that_grows_under_a_branch_is_separated(load_claims, statement, holds):
    goal = trace_claim(load_claims(RUNNING_TOTAL.format(statement)).c, {})
    proof = attempt(goal, 1_000_000).proof
    assert bool(proof and check(goal, proof)) == holds


@pytest.mark.parametrize("total", ["s + y", "s - y", "y - s", "s + s", "s - s + y", "s"])
@pytest.mark.parametrize("other", ["s", "s + x", "x - s", "s + s - y"])
def test_the_summands_of_a_choice_add_up_to_it(total, other):
    x, y = variable(0, False), variable(1, False)
    a, b = (eval(side, {"x": x, "y": y, "s": x * y}) for side in (total, other))
    choice = make("where", x > 0, a, b)
    for condition, difference in (y <= choice, choice - y), (choice <= y, y - choice):
        terms = summands(Goal((Variable("x", x), Variable("y", y)), (), (Step("state", condition),)))
        assert Normal(Work(100_000)).polynomial(sum(terms) - difference) == {}
