"""One case of one claim, ready for the engines. They judge every plain run through it."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property, partial

from verify.batch.tape import Tape
from verify.errors import ClaimError, Disagreement
from verify.hunt import identity
from verify.hunt.batch_form import BatchForm
from verify.hunt.costs import Costs
from verify.hunt.projection import project
from verify.instances.evaluate import Run, evaluate
from verify.instances.space import Case, OutsideDomain, Point, SizeRanges, Space, resolve
from verify.instances.ties import hides_failure, outcome_if_equal
from verify.instances.witness import confirm, problem
from verify.kernel.verdict import FAILURES, Findings
from verify.language.claims import Claim
from verify.language.recorder import Recorder
from verify.language.variants import Variant
from verify.meaning.claims import reading_of
from verify.numbers.state import Tie
from verify.numbers.text import TooLong
from verify.results import Evidence, Example, Problem
from verify.terms.goal import digest_of
from verify.trace.agreement import compare_with_runs
from verify.trace.tracer import NoTrace, Traced, trace_space

NO_ALGEBRA = (
    "In a claim, sympy's functions give numbers and simplify nothing, so they cannot show irrational sides to be "
    "equal. Do the symbolic work in a function marked @trusted, or use the functions of verify."
)


class PreparedCase:
    """Raises EmptyDomain and TooLarge."""

    def __init__(self, claim: Claim, case: Case, variant: Variant, sizes: SizeRanges) -> None:
        self.claim, self.variant, self.sizes = claim, variant, sizes
        self.space = Space(claim, case)
        self.knobs = self.space.knobs
        self.variables = [i for i, slot in enumerate(self.space.slots.values()) for _ in range(slot.start, slot.stop)]
        self.traced, self.untraced = self._trace() if self.space.names else (None, None)
        self.costs = Costs(self.space, variant, self.traced)
        self.batch = BatchForm(self.space, variant, self.traced)
        self.unprojected = self

    @cached_property
    def projected(self) -> "PreparedCase":
        """The same case and weights, with each instance moved onto the equations that it assumes, if any."""
        space = project(self.space, self.traced) if self.traced and self.unprojected is self else None
        if space is None:
            return self
        moved = copy(self)
        moved.space, moved.batch, moved.costs = space, BatchForm(space, self.variant, self.traced), copy(self.costs)
        moved.costs.run += space.projection.work
        return moved

    @cached_property
    def without_hints(self) -> "PreparedCase":
        """The same case, trace and prices, whose plain runs test no step and no citation."""
        bare = copy(self)
        vars(bare).pop("projected", None)
        bare.variant, bare.unprojected = replace(self.variant, hintless=True), bare
        return bare

    @property
    def digest(self) -> str:
        """What a theorem about this case must name."""
        if self.traced:
            return self.traced.goal.digest
        case = {name: resolve(self.claim, name, self.space.case).encode(x) for name, x in self.space.case.items()}
        return digest_of(f"{reading_of(self.claim).digest} {case}")

    def run(self, weights: list[int], detailed: bool = False) -> Run:
        return evaluate(self.claim, partial(self.space.build, weights), self.variant, detailed)

    def judge(self, build: Callable[[], Point], findings: Findings, listed: bool = False) -> Run:
        """Run one instance and count it. The kernel confirms the first failure of each kind."""
        readings: list[identity.Reading] = []

        def build_and_read() -> Point:
            values = build()
            readings.append(identity.read(self.space, values))  # now, since the claim may write into its arrays
            return values

        run = evaluate(self.claim, build_and_read, self.variant)
        note_reliance(run.recorder, findings)
        held = run.outcome == "holds"
        for entry in run.recorder.entries:
            if entry.kind == "state":
                findings.parts[entry.name] = held or findings.parts.get(entry.name, False)
            else:
                findings.hypotheses[entry.name] = None
        if held:
            findings.listed += listed
            findings.drawn += not listed
            findings.plain += 1
            findings.held.add_row(*readings[0])
        elif run.outcome == "tie":
            if run.recorder.expects_algebra:
                raise ClaimError(NO_ALGEBRA)
            if readings:
                findings.tied.add_row(*readings[0])
            # In `a < b or c`, a tie between a and b does no harm if c holds.
            is_strict = run.strict_tie and (findings.strict_ties > 0 or outcome_if_equal(run, build) != "holds")
            if not (findings.hidden or is_strict) and hides_failure(run, build):
                findings.hidden = self._hidden(build)
            findings.ties += 1
            findings.gaps += listed
            findings.listed_ties += listed
            findings.strict_ties += is_strict
        elif run.outcome in FAILURES and run.outcome not in findings.failures:
            findings.failures[run.outcome] = self.example(build, run)
        return run

    def _hidden(self, build: Callable[[], Point]) -> str:
        where = ""
        with suppress(Tie, TooLong):  # the tie may be in a domain
            where = ", ".join(f"{name} = {value}" for name, value in self.space.encode(build()).items())
        return (
            f"a tie may hide a counterexample{where and f' at {where:.100}'}: two numbers there are too "
            "close to tell apart, and the claim fails if they are equal or if a hypothesis that compares them holds; "
            "state that hypothesis, branch or floor in rational terms"
        )

    def example(self, build: Callable[[], Point], run: Run) -> Example:
        """Raises ClaimError if the instance cannot be stored."""
        try:
            return self._example(build, run)
        except (TooLong, OutsideDomain) as error:
            if not isinstance(error.__cause__ or error, TooLong):
                raise
            raise ClaimError(
                f"It seems to fail at an instance that cannot be stored as a witness ({error}). "
                "Give its domains shorter ends, and scale the values inside the claim."
            ) from None

    def _example(self, build: Callable[[], Point], run: Run) -> Example:
        try:
            stored = self.space.encode(build())
        except Exception:
            if run.outcome != "error" or run.ending is None:
                raise
            return Example({}, Evidence("error", problem=problem(run.ending, self.claim)))  # a domain raised
        evidence = confirm(self.claim, stored, self.sizes, self.variant)
        if evidence.outcome != run.outcome:
            raise Disagreement(f"at {str(stored):.300} one run was {run.outcome} and the next {evidence.outcome}")
        return Example(stored, evidence)

    def tape_for(self, instances: int) -> Tape | None:
        """The tape, if there is one and it is worth making for so many instances."""
        return self.batch.tape if self.traced and instances * self.costs.run > self.costs.tape else None

    def _trace(self) -> tuple[Traced | None, Problem | None]:
        """The trace, or why there is none."""
        try:
            traced = trace_space(self.space, self.variant)
        except NoTrace as stop:
            return None, stop.problem
        if not compare_with_runs(self.space, self.variant, traced):
            return None, Problem("a plain run raises where its trace does not")
        return traced, None


def note_reliance(recorder: Recorder, findings: Findings) -> None:
    """What a run or a trace relied on, beside its own statements."""
    findings.trusted |= recorder.trusted
    findings.endless |= recorder.endless
    if recorder.hints.cites or recorder.hints.calls:
        findings.cites.update(claim.reference for claim in recorder.hints.cites if claim.reference)
        findings.calls.update(claim.reference for claim in recorder.hints.calls if claim.reference)
