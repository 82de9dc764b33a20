"""Proves a small goal without binders by every method that gives a certificate: the leaves of larger proofs."""

from collections.abc import Sequence

from verify.provers import signs
from verify.provers.protocol import Attempt
from verify.provers.stepwise import Method, each_step
from verify.terms.goal import Goal

METHODS: tuple[Method, ...] = (signs.attempt,)


def prove_leaf(goal: Goal, work: int, then: Sequence[Method] = ()) -> Attempt:
    """Cheap methods go first, and those in `then` last. A method that calls this must not be among them."""
    return each_step([*METHODS, *then], goal, work)
