"""For an inequality between sums whose terms fall into groups with no variable in common. Their cases then add up,
where they would multiply."""

from verify.kernel.proofs import Rejected
from verify.kernel.separation import part, summands
from verify.provers.leaves import prove_leaf
from verify.provers.protocol import Attempt, Prover
from verify.provers.stepwise import each_step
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


def _is_separable(step: Goal) -> bool:
    try:
        terms = summands(step)
    except Rejected:
        return False
    groups = _groups(terms)
    # A term alone, such as a constant, would have to be shared out among the others.
    return len(groups) > 1 and all(len(group) > 1 for group in groups)


def _attempt_step(step: Goal, work: int) -> Attempt:
    if not _is_separable(step):
        return prove_leaf(step, work)
    terms, proofs, spent = summands(step), [], 0
    groups = _groups(terms)
    for group in groups:
        own = prove_leaf(part(step, [terms[position] for position in group]), work - spent)
        spent += own.spent
        if own.proof is None:
            return Attempt(spent=spent, stopped=own.stopped)
        proofs.append(own.proof)
    return Attempt({"by": "separation", "groups": groups, "proofs": proofs}, spent)


def attempt(goal: Goal, work: int) -> Attempt:
    if len(goal.terms) > MAX_TERMS:
        return Attempt(stopped="the goal is too large for it")
    if not any(map(_is_separable, goal.obligations())):
        return Attempt(stopped=INSEPARABLE)
    return each_step([_attempt_step], goal, work)


SEPARATION = Prover("separation", attempt, per_case=2_000_000, per_claim=6_000_000, to_waste=1_000_000)
