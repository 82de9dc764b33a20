"""The rule that proves an inequality between sums one group of terms at a time."""

import operator
from dataclasses import replace
from functools import reduce

from verify.kernel.proofs import Checking, Proof, Rejected, as_index, as_list
from verify.terms.goal import Goal
from verify.terms.term import Term, constant, make

MAX_SUMMANDS = 1000


def summands(goal: Goal) -> list[Term]:
    """Of right - left, for a goal that is hypotheses and then left <= right."""
    if not goal.steps or any(step.kind != "assume" for step in goal.steps[:-1]):
        raise Rejected("the goal is not one step under hypotheses")
    if (condition := goal.steps[-1].condition).operation != "le":
        raise Rejected("the step is not of the form a <= b")
    left, right = condition.arguments
    found, pending = [], [(left, False), (right, True)]
    while pending:
        term, added = pending.pop()
        if term.operation in ("add", "sub"):
            pending += [(term.arguments[0], added), (term.arguments[1], added == (term.operation == "add"))]
        else:
            found.append(term if added else make("neg", term))
        if len(found) > MAX_SUMMANDS:
            raise Rejected("the sums are too long")
    return found


def part(goal: Goal, terms: list[Term]) -> Goal:
    """That these terms add up to 0 or more, under the same hypotheses."""
    condition = make("le", constant(0), reduce(operator.add, terms))
    return replace(goal, steps=(*goal.steps[:-1], replace(goal.steps[-1], condition=condition)))


def check_separation(goal: Goal, proof: Proof, checking: Checking) -> None:
    """{"by": "separation", "groups": [[the positions of some summands], ...], "proofs": [one for each group]}."""
    terms = summands(goal)
    groups = [[as_index(position, len(terms)) for position in as_list(group)] for group in as_list(proof.get("groups"))]
    if not all(groups) or sorted(position for group in groups for position in group) != list(range(len(terms))):
        raise Rejected("the groups do not hold each summand once")
    for group, own in zip(groups, as_list(proof.get("proofs"), len(groups))):
        checking.require(part(goal, [terms[position] for position in group]), own)
