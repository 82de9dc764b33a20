"""Runs a claim's own function on one instance, rigorously. This is the definition of what a claim says."""

from collections.abc import Callable
from typing import Any, NamedTuple

from verify.domains.base import EmptyDomain
from verify.instances.space import Point, as_arguments
from verify.language.claims import Claim
from verify.language.comparisons import STRICT, Comparison
from verify.language.hints import FailedStep
from verify.language.readings import LEAST_READINGS, SeveralReadings, reading
from verify.language.recorder import Recorder
from verify.language.statements import Entry
from verify.language.variants import UNCHANGED, Variant
from verify.numbers.state import FIRST_LENGTH, PRECISIONS, Skipped, Tie, Undefined, precision, state
from verify.results import Outcome


class Run(NamedTuple):
    outcome: Outcome
    recorder: Recorder
    ending: BaseException | None  # what stopped the function early
    bits: int

    @property
    def broken(self) -> list[Entry]:
        """The statements that are false."""
        return [entry for entry in self.recorder.entries if entry.kind == "state" and holds(entry.value) is False]

    @property
    def strict_tie(self) -> bool:
        """A tie in a conclusion that equality would break."""
        return (isinstance(self.ending, Tie) and self.ending.strict) or any(
            entry.value.relation in STRICT and not entry.value.optional
            for entry in self.recorder.entries
            if entry.kind == "state" and holds(entry.value) is None
        )


def holds(value: Any) -> bool | None:
    return value.holds if type(value) is Comparison else value


def evaluate(claim: Claim, build: Callable[[], Point], variant: Variant = UNCHANGED, detailed: bool = False) -> Run:
    """`build` gives fresh values, since each rerun at a higher precision needs its own."""
    length, state.length = state.length, FIRST_LENGTH
    state.detailed = detailed or bool(variant.weakened)
    try:
        run = attempt(Recorder(claim, variant), build)
        for bits in PRECISIONS[1:]:
            if run.outcome != "tie":
                break
            with precision(bits):
                run = attempt(Recorder(claim, variant), build)
        return run
    finally:
        state.length, state.detailed = length, False


def has_tie(run: Run) -> bool:
    return isinstance(run.ending, Tie) or any(holds(entry.value) is None for entry in run.recorder.entries)


def attempt(recorder: Recorder, build: Callable[[], Point]) -> Run:
    """One run, at the present precision. If it has several readings, they must agree."""
    run = _attempt(recorder, build)
    if type(run.ending) is not SeveralReadings:
        return run
    claim, variant = recorder.claim, recorder.variant
    refusal = run._replace(outcome="error", recorder=Recorder(claim, variant))
    recorder.__init__(claim, variant)  # type: ignore[misc]
    runs, state.readings = list[Run](), LEAST_READINGS
    while len(runs) < state.readings:
        with reading(len(runs)):
            runs.append(_attempt(Recorder(claim, variant) if runs else recorder, build))
    # A reading under which the claim fails to find what it looks up is not the author's.
    runs = [each for each in runs if not isinstance(each.ending, KeyError | ValueError)] or runs
    outcomes = {(each.outcome, frozenset(entry.name for entry in each.broken)) for each in runs}
    return runs[0] if len(outcomes) == 1 else next((each for each in runs if each.outcome == "tie"), refusal)


def _attempt(recorder: Recorder, build: Callable[[], Point]) -> Run:
    try:
        values = as_arguments(recorder.claim, build())
    except (EmptyDomain, Tie) as error:
        return Run("skipped" if isinstance(error, EmptyDomain) else "tie", recorder, error, state.precision)
    except Exception as error:
        return Run("error", recorder, error, state.precision)
    ending = recorder.run(values)
    if recorder.stale:
        recorder.__init__(recorder.claim, recorder.variant)  # type: ignore[misc]
        return _attempt(recorder, build)
    outcome: Outcome = "skipped"
    for entry in recorder.entries:
        if entry.kind == "state":
            truth = entry.value if entry.value is True else holds(entry.value)
            if truth is False:
                outcome = "refuted"
                break
            outcome = "tie" if truth is None or outcome == "tie" else "holds"
    if ending is not None and not isinstance(ending, Skipped):
        if not isinstance(ending, Tie | Undefined | ZeroDivisionError):
            outcome = "error"
        elif outcome != "refuted":  # an undefined operation ranks below a false statement that a tie may be hiding
            outcome = "tie" if isinstance(ending, Tie) or outcome == "tie" else "undefined"
    # A step that is a tie is let pass: nothing rests on it until a prover has shown it.
    for step in recorder.hints.steps if outcome in ("holds", "skipped") else ():
        if holds(step.value) is False:
            return Run("error", recorder, FailedStep(step), state.precision)
    return Run(outcome, recorder, ending, state.precision)
