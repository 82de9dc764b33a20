"""A traced goal in a few characters: the second way to show that an edited claim says no less than it did.

Unlike the digests of the source, these may change with a release. They can only ever excuse an edit.
"""

from typing import NamedTuple

from verify.meaning.claims import SHORT
from verify.meaning.digests import digest
from verify.results import ASSUMES, STATES, Meaning
from verify.terms.term import TRUE
from verify.trace.tracer import Traced

MAX_STEPS, MAX_CASES = 64, 16  # that one claim may add to the results file


class Outline(NamedTuple):
    digest: str
    steps: tuple[str, ...]  # the domain first; none if they are many
    decided: bool  # a statement or a test was settled while it was traced, so the goal does not show what it said


def outline_of(traced: Traced) -> Outline:
    goal = traced.goal.without_hints()
    digests = goal.term_digests
    sorts = [str(variable.term.value) for variable in goal.variables]
    steps = [digest(*sorts, *sorted(digests[condition] for condition in goal.domain))[:SHORT]]
    for step in goal.steps:
        if step.condition is not TRUE or step.kind == "assume":
            steps.append((ASSUMES if step.kind == "assume" else STATES) + digest(digests[step.condition])[:SHORT])
    decided = traced.settled or any(step.kind == "state" and step.condition is TRUE for step in goal.steps)
    steps = list(dict.fromkeys(steps))
    return Outline(digest(*steps)[:SHORT], tuple(steps) if len(steps) <= MAX_STEPS else (), decided)


def add_outlines(meaning: Meaning, by_size: list[tuple[dict[str, int], Outline | None]]) -> None:
    """Only if the goals show all that the claim says. At a small size, a statement may well be trivial."""
    traced = [outline for size, outline in by_size if outline and not (outline.decided and size == by_size[-1][0])]
    if not traced or len(traced) < len(by_size):
        return
    cases = dict(sorted((outline.digest, outline.steps) for outline in traced))
    meaning.goals = digest(*cases)
    if len(cases) <= MAX_CASES:
        meaning.cases = " ".join(cases)
    if all(cases.values()) and sum(map(len, cases.values())) <= MAX_STEPS:
        meaning.steps = "; ".join(map(" ".join, cases.values()))
