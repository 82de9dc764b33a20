"""What a run says about the claim's proof. A hint never changes what the claim itself states."""

from typing import Any, NamedTuple

from verify.errors import ClaimError
from verify.language.claims import Claim
from verify.language.statements import Entry

STEP = "the step"  # the name of a `have`. An obligation is named for what it asks, such as "the domain of x in lemma".


class Hints:
    """Shared by a claim's run and those of the claims that it calls."""

    __slots__ = ("calls", "cites", "paused", "steps")

    def __init__(self) -> None:
        self.steps: list[Entry] = []  # of an exact run; a trace keeps them in order among its other entries
        self.cites: dict[Claim, None] = {}
        self.calls: dict[Claim, None] = {}
        self.paused = False  # for the later terms of a limit


class Use(NamedTuple):
    """One call of `use`, as a trace records it."""

    lemma: Claim
    given: dict[str, Any]
    callers: dict[str, Any]  # the values of the citing claim's variables


class FailedStep(ClaimError):
    """A hint is false at an instance where no statement of the claim is."""

    def __init__(self, step: Entry) -> None:
        what = "A step of the proof fails" if step.name == STEP else f"An obligation fails: {step.name}"
        super().__init__(f"{what}. That is no counterexample to the claim, whose own statements do not fail here.")
        self.line = step.line
