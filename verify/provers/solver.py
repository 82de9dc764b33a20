"""Z3, for what needs squares, roots or integers, and as a source of witnesses on thin sets."""

from verify.kernel.solver import decide
from verify.provers.protocol import TOO_LARGE, Attempt, Prover
from verify.terms.goal import Goal

OVERHEAD = 2000  # of a call, even one that is declined
# Shown only where no run confirms its point. It knows no more of exp, log or a power than some bounds.
INCONCLUSIVE = "what it knows of these operations is not enough"


def attempt(goal: Goal, work: int) -> Attempt:
    answer = decide(goal, work, False)
    spent = answer.spent + OVERHEAD
    if answer.status == "proved":
        return Attempt({"by": "solver", "work": work}, spent)
    if answer.status == "unknown":
        return Attempt(spent=spent, stopped="it found no answer" if answer.spent else TOO_LARGE)
    return Attempt(None, spent, INCONCLUSIVE, answer.point, answer.status == "irrational")


def attempt_incrementally(goal: Goal, work: int) -> Attempt:
    """For a goal with many unknowns and few products."""
    answer = decide(goal, work, True)
    proof = {"by": "solver", "work": work, "incremental": True} if answer.status == "proved" else None
    return Attempt(proof, answer.spent + OVERHEAD)


SOLVER = Prover("solver", attempt, stalls=True)
