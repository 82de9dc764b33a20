"""Proves a goal one step at a time, each step by the first of several methods that succeeds."""

from collections.abc import Iterable, Sequence
from functools import partial

from verify.kernel.proofs import Proof
from verify.provers.protocol import OUT_OF_WORK, Attempt, Method
from verify.terms.goal import Goal


def first_of(methods: Sequence[Method], goal: Goal, work: int) -> Attempt:
    spent, stopped = 0, OUT_OF_WORK
    for method in methods:
        if spent >= work:
            break
        attempt = method(goal, work - spent)
        spent, stopped = spent + attempt.spent, attempt.stopped
        if attempt.proof is not None:
            return Attempt(attempt.proof, spent)
    return Attempt(spent=spent, stopped=stopped)


def each_of(method: Method, goals: Iterable[Goal], work: int, rule: Proof) -> Attempt:
    """Completes the proof by a `rule` that leaves these goals. It stops at the first that is not proved."""
    proofs, spent = [], 0
    for goal in goals:
        attempt = method(goal, work - spent)
        spent += attempt.spent
        if attempt.proof is None:
            return Attempt(spent=spent, stopped=attempt.stopped)
        proofs.append(attempt.proof)
    return Attempt(rule | {"proofs": proofs}, spent)


def each_step(methods: Sequence[Method], goal: Goal, work: int) -> Attempt:
    """Each method is given a goal whose last step is to be proved, and whose other steps are hypotheses."""
    return each_of(partial(first_of, methods), goal.obligations(), work, {"by": "steps"})
