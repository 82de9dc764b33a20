"""For an inequality between sums whose terms fall into groups with no variable in common. Their cases then add up,
where they would multiply."""

from functools import cache

from verify.kernel.proofs import Rejected
from verify.kernel.separation import part, summands
from verify.provers.leaves import prove_leaf
from verify.provers.protocol import TOO_LARGE, Attempt, Prover
from verify.provers.stepwise import each_of, each_step
from verify.terms.goal import Goal
from verify.terms.term import Term, subterms

MAX_TERMS = 2000
INSEPARABLE = "its terms do not fall into groups with no variable in common"


def _groups(terms: list[Term]) -> list[list[int]]:
    groups: list[tuple[set[Term], list[int]]] = []
    for position, term in enumerate(terms):
        variables = {own for own in subterms([term]) if own.operation == "var"}
        linked = [group for group in groups if group[0] & variables]
        groups = [group for group in groups if not group[0] & variables]
        positions = [other for _, others in linked for other in others]
        groups.append((variables.union(*(own for own, _ in linked)), [*positions, position]))
    return [positions for _, positions in groups]


def _separated(step: Goal) -> tuple[list[list[int]], list[Goal]] | None:
    """Its groups, and the goal for each."""
    try:
        terms = summands(step)
    except Rejected:
        return None
    groups = _groups(terms)
    # A term alone, such as a constant, would have to be shared out among the others.
    if len(groups) == 1 or any(len(group) == 1 for group in groups):
        return None
    return groups, [part(step, [terms[position] for position in group]) for group in groups]


def attempt(goal: Goal, work: int) -> Attempt:
    if len(goal.terms) > MAX_TERMS:
        return Attempt(stopped=TOO_LARGE)
    separated = cache(_separated)
    if not any(map(separated, goal.obligations())):
        return Attempt(stopped=INSEPARABLE)

    def attempt_step(step: Goal, left: int) -> Attempt:
        if (found := separated(step)) is None:
            return prove_leaf(step, left)
        groups, parts = found
        return each_of(prove_leaf, parts, left, {"by": "separation", "groups": groups})

    return each_step([attempt_step], goal, work)


SEPARATION = Prover("separation", attempt, per_case=2_000_000, per_claim=6_000_000, to_waste=1_000_000)
