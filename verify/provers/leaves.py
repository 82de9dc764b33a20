"""Proves a small goal without binders by every method that gives a certificate: the leaves of larger proofs."""

from collections.abc import Sequence

from verify.provers import algebra, analysis, signs
from verify.provers.protocol import Attempt, Method
from verify.provers.stepwise import each_step
from verify.terms.goal import Goal

ALGEBRA_SHARE = 0.75  # of the work, which leaves some for the methods after it


def _by_quick_signs(goal: Goal, work: int) -> Attempt:
    return signs.attempt(goal, min(work, signs.QUICK_SIGNS.per_case))


def _by_algebra(goal: Goal, work: int) -> Attempt:
    return algebra.attempt_step(goal, int(work * ALGEBRA_SHARE))


METHODS: tuple[Method, ...] = (_by_quick_signs, _by_algebra, signs.attempt, analysis.attempt)


def prove_leaf(goal: Goal, work: int, then: Sequence[Method] = ()) -> Attempt:
    """Cheap methods go first, and those in `then` last. A method that calls this must not be among them."""
    return each_step([*METHODS, *then], goal, work)
