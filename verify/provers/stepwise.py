"""Proves a goal one step at a time, each step by the first of several methods that succeeds."""

from collections.abc import Callable, Sequence

from verify.provers.protocol import Attempt
from verify.terms.goal import Goal

Method = Callable[[Goal, int], Attempt]


def first_of(methods: Sequence[Method], goal: Goal, work: int) -> Attempt:
    spent, stopped = 0, "the work ran out"
    for method in methods:
        if spent >= work:
            break
        attempt = method(goal, work - spent)
        spent, stopped = spent + attempt.spent, attempt.stopped
        if attempt.proof is not None:
            return Attempt(attempt.proof, spent)
    return Attempt(spent=spent, stopped=stopped)


def each_step(methods: Sequence[Method], goal: Goal, work: int) -> Attempt:
    """Each method is given a goal whose last step is to be proved, and whose other steps are hypotheses."""
    proofs, spent = [], 0
    for obligation in goal.obligations():
        attempt = first_of(methods, obligation, work - spent)
        spent += attempt.spent
        if attempt.proof is None:
            return Attempt(spent=spent, stopped=attempt.stopped)
        proofs.append(attempt.proof)
    return Attempt({"by": "steps", "proofs": proofs}, spent)
