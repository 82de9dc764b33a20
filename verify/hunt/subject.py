"""One case of one claim, ready for the engines: its space, its trace, its tape, and what each costs.

Work is counted, never timed. One unit is about a microsecond on a current core.
"""

import math
import random
import sys
import tracemalloc
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from itertools import takewhile
from typing import Any

import numpy as np

from verify.batch import sweeps
from verify.batch.enclosures import Unsupported
from verify.batch.instructions import STATED, SURELY_FALSE
from verify.batch.tape import Program, Tape, checking_tape, is_supported, with_generator
from verify.domains.base import OPEN, EmptyDomain
from verify.errors import Disagreement
from verify.hunt import identity
from verify.instances.evaluate import Run, attempt, evaluate
from verify.instances.space import Case, Point, Space, TooLarge, resolve
from verify.instances.ties import hides_failure
from verify.instances.witness import confirm, problem
from verify.kernel.fingerprints import Column
from verify.kernel.tally import CAPACITY
from verify.kernel.verdict import FAILURES, Findings
from verify.language.claims import Claim
from verify.language.recorder import Recorder, Variant
from verify.numbers.state import PRECISIONS, Tie, precision
from verify.results import Evidence, Example, Problem
from verify.terms.goal import digest_of
from verify.terms.operations import OPERATIONS
from verify.terms.term import Term
from verify.trace.agreement import compare_with_runs
from verify.trace.tracer import NoTrace, Traced, trace_space

LENGTHS = (5, 8, 11, 14, 20, sweeps.OPEN_BITS)  # of open weights, in bits, tried in turn
EVENT_COST = 0.06  # of one line or call of Python
MAX_EVENTS = 12_000_000  # in one instance; a case that needs more is not reached


class _TooSlow(BaseException):
    pass


class Subject:
    """Raises EmptyDomain and TooLarge."""

    def __init__(self, claim: Claim, case: Case, variant: Variant, sizes: Mapping[str, tuple[int, int]]) -> None:
        self.claim, self.variant, self.sizes = claim, variant, sizes
        self.space = Space(claim, case)
        self.knobs = self.space.knobs
        self.variables = [i for i, slot in enumerate(self.space.slots.values()) for _ in range(slot.start, slot.stop)]
        self.traced: Traced | None = None
        self.untraced: Problem | None = None
        self.bits = sweeps.OPEN_BITS  # of the longest weight that a plain run can afford
        self.cost = self.first_cost = 1.0  # of a plain run: on average, and among the simplest instances
        self.only_simplest = False  # a random instance may take too long
        self._probe_stated = False
        if self.space.names:
            self._trace()
        if self.traced:
            terms = self.traced.builder.order
            each = 2 if not all(OPERATIONS[term.operation].rational for term in terms) else 0.8
            self.cost = 10 + len(self.knobs) + each * self.traced.builder.operations
            self.first_cost = self.cost
            if self._has_open_integers and any(map(_has_variable_exponent, terms)):
                self._measure()
        elif self.space.names:
            self._measure()

    @property
    def digest(self) -> str:
        """What a theorem about this case must name."""
        if self.traced:
            return self.traced.goal.digest
        case = {name: resolve(self.claim, name, self.space.case).encode(x) for name, x in self.space.case.items()}
        return digest_of(f"{self.claim.name} {case}")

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
        findings.trusted |= run.recorder.trusted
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
            if readings:
                findings.tied.add_row(*readings[0])
            if not (findings.hidden or run.strict_tie) and hides_failure(run, build):
                findings.hidden = self._hidden(build)
            findings.ties += 1
            findings.gaps += listed
            findings.listed_ties += listed
            findings.strict_ties += run.strict_tie
        elif run.outcome in FAILURES and run.outcome not in findings.failures:
            findings.failures[run.outcome] = self.example(build, run)
        return run

    def _hidden(self, build: Callable[[], Point]) -> str:
        where = ""
        with suppress(Tie):  # the tie may be in a domain
            where = ", ".join(f"{name} = {value}" for name, value in self.space.encode(build()).items())
        return (
            f"a tie may hide a counterexample{where and f' at {where:.100}'}: it fails there if the tie is an "
            "equality or a hypothesis that is met; state that hypothesis, branch or floor in rational terms"
        )

    def example(self, build: Callable[[], Point], run: Run) -> Example:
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

    def random_weights(self, source: random.Random, bits: int) -> list[int]:
        return [source.randint(knob.lo, knob.hi) for knob in sweeps.bounded(self.knobs, bits)]

    def _trace(self) -> None:
        try:
            self.traced = trace_space(self.space, self.variant)
        except NoTrace as stop:
            self.untraced = stop.problem
        if self.traced and not compare_with_runs(self.space, self.variant, self.traced):
            self.traced, self.untraced = None, Problem("a plain run raises where its trace does not")

    def _measure(self) -> None:
        """Estimates the cost of a plain run from the lines it executes, and how long its weights may be."""
        source = random.Random(0)
        levels = LENGTHS if any(OPEN in (-k.lo, k.hi) for k in self.knobs) else (self.bits,)
        simple = [knob.nth(min(20, knob.hi - knob.lo)) for knob in self.knobs]
        # A cached table may take long to fill, once.
        cached = any(hasattr(value, "cache_info") for value in self.claim.namespace.values())
        first = self._count_events(simple, MAX_EVENTS, MAX_EVENTS * (20 if cached else 1)) if len(simple) <= 4 else None
        self.first_cost = math.inf if first is None else _rounded_cost(first)
        base_events = base_memory = 0
        self._probe_stated = False
        for bits in levels:
            limit = max(8 * base_events, 30_000) if base_events else MAX_EVENTS // (6 if self.first_cost < 1000 else 1)
            counts: list[int] = []
            # An instance that a hypothesis turns away says little of the cost.
            while len(counts) < (3 if self._probe_stated else 40) and sum(counts) <= 200_000:
                counts.append(self._count_events(weights := self.random_weights(source, bits), limit))
            if max(counts) >= limit:
                if not base_events and self.first_cost >= _rounded_cost(MAX_EVENTS):
                    raise TooLarge(f"one instance takes more than {MAX_EVENTS:,} steps of Python")
                if not base_events:
                    self.cost, self.only_simplest = _rounded_cost(limit), True
                return
            # One line may make a huge power or factorial, which only its memory gives away.
            memory = self._peak_memory(weights) if self._has_open_integers else 0
            if base_events and memory > 2 * base_memory + 4000:
                return
            base_events, base_memory = base_events or max(counts), base_memory or memory
            self.bits = bits
            self.cost = max(self.cost, _rounded_cost(max(counts)))

    @cached_property
    def _has_open_integers(self) -> bool:
        return any(factor.knob and OPEN in (-factor.knob.lo, factor.knob.hi) for factor in self.space.factors)

    def _peak_memory(self, weights: list[int]) -> int:
        tracemalloc.start()
        try:
            self.run(weights)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    def simplest_affordable(self, work: float) -> int:
        """How many of the simplest instances `work` pays for, where one integer makes the later ones dear."""
        count = 0
        if len(self.knobs) == 1 and 8 * self.first_cost <= self.cost:
            (knob,) = self.knobs
            for stop in takewhile(lambda stop: stop < knob.hi - knob.lo, (100 * 3**k for k in range(8))):
                limit = int(work / stop / EVENT_COST)
                if sum(self._count_events([knob.nth(stop - i)], 8 * limit) for i in range(8)) >= 8 * limit:
                    break
                count = stop
        return count

    def is_slow(self) -> bool:
        """Judged without finishing a long run."""
        if self.space.names:
            return self.cost > 5000
        return self._count_events([], 100_000, warming=500_000) >= 100_000

    def _count_events(self, weights: list[int], limit: int, warming: int = MAX_EVENTS // 2) -> int:
        build, events, tracer = partial(self.space.build, weights), 0, sys.gettrace()

        def count(frame: Any, event: str, argument: Any) -> Any:
            nonlocal events
            events += 1
            if events >= most:
                raise _TooSlow
            return count

        # The first run fills caches and imports modules, so only the second is the same in every worker.
        for most in (limit + warming, limit):
            events = 0
            sys.settrace(count)
            try:
                with precision(PRECISIONS[0]):
                    self._probe_stated |= attempt(Recorder(self.claim, self.variant), build).outcome != "skipped"
            except _TooSlow:
                return limit
            finally:
                sys.settrace(tracer)
            events = min(events, most)
        return events

    @cached_property
    def program(self) -> Program | None:
        with suppress(Unsupported, EmptyDomain):
            return with_generator(self.space, self.traced) if self.traced else None
        return None

    @cached_property
    def _columns(self) -> tuple[tuple[Column, ...], tuple[Term, ...]]:
        assert self.traced is not None
        return identity.traced_columns(self.traced)

    @cached_property
    def tape(self) -> Tape | None:
        """Compared with a plain run before use."""
        if self.program is None:
            return None
        try:
            tape = checking_tape(self.program, sweeps.bounded(self.knobs), self._columns[1])
        except Unsupported:
            return None
        weights = self.random_weights(random.Random(1), 6)
        if self.space.regular and all(float(weight) == weight for weight in weights):
            ok = sweeps.run_given(tape, np.array(weights, dtype=np.float64).reshape(-1, 1))[0]
            said = _lane_outcome(ok, tape.row(STATED)[0, 0])
            if said and (outcome := self.run(weights).outcome) not in (said, "tie"):
                raise Disagreement(f"the batch evaluator found an instance {said} that a plain run found {outcome}")
        return tape

    @property
    def fits_a_tape(self) -> bool:
        """Cheaply, since most cases are proved and never need their tape."""
        assert self.traced is not None
        terms = self.traced.builder.order
        if not all(map(is_supported, self.traced.goal.terms)):
            return False
        extreme = any(term.operation == "const" and max(map(int.bit_length, term.value)) > 390 for term in terms)
        return self.tape is not None if extreme or not self.space.regular else True

    @property
    def batch_cost(self) -> float:
        """Of one instance on the tape, judged from the trace, so that no tape need be made to know it."""
        assert self.traced is not None
        return 0.004 + 0.001 * len(self.knobs) + 0.0003 * self.traced.size

    @property
    def tape_cost(self) -> float:
        assert self.traced is not None
        return 3 * self.cost + 8 * self.traced.size + 40 * len(self.knobs) + 300

    def tape_for(self, instances: int) -> Tape | None:
        return self.tape if self.traced and instances * self.cost > self.tape_cost else None

    def sweep(
        self, tape: Tape, source: sweeps.Source, span: range, findings: Findings, exact_runs: int, listed: bool
    ) -> int:
        """Runs the tape, and plain runs on what it leaves open, while `exact_runs` lasts. Returns the rest."""
        # A long enumeration of a finite domain counts itself, and is too quick to be worth slowing.
        counts_itself = listed and self.space.count is not None and max(findings.listed, span.start) > CAPACITY
        findings.held.missed |= counts_itself
        tally = None if counts_itself else findings.held
        sweep = sweeps.Sweep(tape, source, span.start, span.stop, tally, self._columns[0])
        unsettled = 0
        for weights, ok in sweep:
            if exact_runs <= 0:
                sweep.keep_below = -0.75 if "undefined" in findings.failures else -0.25
                if ok >= sweep.keep_below:
                    unsettled += 1
                    continue
            outcome = self.judge(partial(self.space.build, weights), findings, listed).outcome
            exact_runs -= 20 if outcome == "tie" else 1
            if ok < 0 and outcome in ("holds", "skipped") and self.space.regular:
                raise Disagreement(f"the batch evaluator failed an instance that a plain run found {outcome}")
            if outcome in ("refuted", "error") or exact_runs < -10_000:
                break
        unsettled += sweep.unsettled
        findings.listed += listed * sweep.passed
        findings.drawn += (not listed) * sweep.passed
        findings.unsettled += unsettled
        findings.gaps += listed * (unsettled + (exact_runs < -10_000))
        return exact_runs


def _has_variable_exponent(term: Term) -> bool:
    return term.operation == "pow" and term.arguments[1].operation != "const"


def _lane_outcome(ok: float, stated: float) -> str | None:
    """None where the tape leaves the instance to a plain run."""
    if ok == SURELY_FALSE:
        return "refuted"
    if ok <= 0 or not stated:
        return None
    return "holds" if stated > 0 else "skipped"


def _rounded_cost(events: float) -> float:
    """To a power of two, so that a stray line of a library changes nothing."""
    return 2.0 ** round(math.log2(4 + EVENT_COST * events))
