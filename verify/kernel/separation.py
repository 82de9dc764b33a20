"""The rule that proves an inequality between sums one group of terms at a time."""

import operator
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from verify.kernel.proofs import Checking, Proof, Rejected, as_indices, as_list, one_step, with_proofs
from verify.terms.goal import Goal
from verify.terms.term import Term, constant, make

MAX_SUMMANDS = 1000
TOO_LONG = "the sums are too long"
Signed = tuple[Term, bool]  # a summand, and whether it is added or subtracted


def summands(goal: Goal) -> list[Term]:
    """Of right - left, for a goal that is hypotheses and then left <= right."""
    _, condition = one_step(goal)
    if condition.operation != "le":
        raise Rejected("the step is not of the form a <= b")
    left, right = condition.arguments
    found, pending = [], [*_signed(right), *((term, not added) for term, added in _signed(left))][::-1]
    while pending:
        term, added = pending.pop()
        if term.operation == "where" and (pieces := _with_common_part_outside(term)):
            pending += [(piece, added == sign) for piece, sign in pieces]
        else:
            found.append(term if added else -term)
        if len(found) > MAX_SUMMANDS:
            raise Rejected(TOO_LONG)
    return found


def _signed(total: Term) -> list[Signed]:
    found, pending = [], [(total, True)]
    while pending:
        term, added = pending.pop()
        if term.operation in ("add", "sub"):
            pending += [(term.arguments[0], added), (term.arguments[1], added == (term.operation == "add"))]
        else:
            found.append((term, added))
        if len(found) > MAX_SUMMANDS:
            raise Rejected(TOO_LONG)
    return found


def _with_common_part_outside(choice: Term) -> list[Signed]:
    """`where(c, s + a, s - b)` is `s + where(c, a, -b)`. A loop with an `if` adds to its total in this way."""
    condition, *sides = choice.arguments
    if_true, if_false = (Counter(_signed(side)) for side in sides)
    common = if_true & if_false
    if all(term.operation == "const" for term, _ in common):
        return []
    rests = [_total((side - common).elements()) for side in (if_true, if_false)]
    return [*common.elements(), (make("where", condition, *rests), True)]


def _total(terms: Iterable[Signed]) -> Term:
    return reduce(operator.add, [term if added else -term for term, added in terms] or [constant(0)])


def part(goal: Goal, terms: list[Term]) -> Goal:
    """That these terms add up to 0 or more, under the same hypotheses."""
    condition = reduce(operator.add, terms) >= 0
    return replace(goal, steps=(*goal.steps[:-1], replace(goal.steps[-1], condition=condition)))


def check_separation(goal: Goal, proof: Proof, checking: Checking) -> None:
    """{"by": "separation", "groups": [[the positions of some summands], ...], "proofs": [one for each group]}."""
    terms = summands(goal)
    groups = [as_indices(group, len(terms)) for group in as_list(proof.get("groups"))]
    if not all(groups) or sorted(position for group in groups for position in group) != list(range(len(terms))):
        raise Rejected("the groups do not hold each summand once")
    for group, own in with_proofs(groups, proof.get("proofs")):
        checking.require(part(goal, [terms[position] for position in group]), own)
