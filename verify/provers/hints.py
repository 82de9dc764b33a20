"""Lets any prover work on a goal with hints."""

from collections.abc import Container
from dataclasses import replace

from verify.kernel.hints import unfolded
from verify.provers.protocol import Attempt, Method
from verify.terms.goal import Goal


def citable(goal: Goal, proved: Container[str]) -> list[int]:
    """The positions of its citations whose goals are `proved`, by digest."""
    return [i for i, step in enumerate(goal.steps) if step.citation and step.citation.goal.digest in proved]


def with_hints(method: Method, goal: Goal, work: int, cited: list[int]) -> Attempt:
    if not goal.has_hints:
        return method(goal, work)
    attempt = method(unfolded(goal, cited), work)
    return replace(attempt, proof=attempt.proof and {"by": "hints", "cited": cited, "proof": attempt.proof})
