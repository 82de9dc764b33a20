"""Asks whether a tie may hide a counterexample, by running on past it. The answer can only make a doubt."""

from collections.abc import Callable

from verify.instances.evaluate import Run, attempt, holds
from verify.instances.space import Point
from verify.language.comparisons import STRICT
from verify.language.recorder import Recorder
from verify.language.statements import Entry
from verify.numbers.recipes import NEGATION
from verify.numbers.state import Tie, precision, state
from verify.results import FAILING, Outcome

TRUE_OF_EQUALS = frozenset(("<=", "==", ">="))


def hides_failure(run: Run, build: Callable[[], Point]) -> bool:
    """Of a run that was a tie: it fails if the tied sides are equal, or if a tied hypothesis or test is met."""
    tied = [*map(_tied_hypothesis, run.recorder.entries), run.ending.relation if isinstance(run.ending, Tie) else None]
    readings = [TRUE_OF_EQUALS, *(TRUE_OF_EQUALS | {relation} for relation in STRICT if relation in tied)]
    return any(_supposing(reading, run, build).outcome in FAILING for reading in readings)


def _tied_hypothesis(entry: Entry) -> str | None:
    """Its relation. An `implies` states the negation of its hypothesis, as one alternative."""
    if holds(entry.value) is not None:
        return None
    if entry.kind == "assume":
        return entry.value.relation
    return NEGATION[entry.value.relation] if entry.value.optional else None


def outcome_if_equal(run: Run, build: Callable[[], Point]) -> Outcome:
    """Of a run that was a tie: how it would end if the tied sides were equal."""
    return _supposing(TRUE_OF_EQUALS, run, build).outcome


def _supposing(reading: frozenset[str], run: Run, build: Callable[[], Point]) -> Run:
    claim = run.recorder.claim
    state.supposed, state.detailed = reading, bool(run.recorder.variant.weakened)
    try:
        with precision(run.bits):
            return attempt(Recorder(claim, run.recorder.variant), build)
    finally:
        state.supposed, state.detailed = None, False
