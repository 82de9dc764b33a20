"""A sum is proved one group of terms at a time, and no term may be lost or used twice."""

import pytest

from verify.kernel.proofs import Rejected
from verify.kernel.separation import part, summands
from verify.kernel.theorem import check
from verify.provers.leaves import prove_leaf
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
