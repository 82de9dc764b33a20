"""Brackets the best value of a constant: a witness at one value, and a verdict at the next.

Search proposes an instance, and plain runs find how far the constant can move while that instance still fails. The
next search starts there. Nothing is inferred from one value about another: each end has its own evidence.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

import msgspec

from verify.hunt.thresholds import Dial
from verify.plan import budget, probing
from verify.plan.batches import spread
from verify.plan.budget import Budget
from verify.plan.case_record import dominates
from verify.plan.coverage import limit_terms
from verify.plan.diagnosis import guarded
from verify.plan.examination import Examination
from verify.plan.probing import Failure, at_place
from verify.plan.stages.order import run_stages
from verify.plan.targets import Target
from verify.pool.units import Lost, Plan, result_of
from verify.results import FAILING, HOLDING, BestConstant, Bracket, Trial, Values, Verdict

UP, DOWN = 1, -1


def at_each_size(main: Examination, found: BestConstant, share: float = 1, both_sides: bool = True) -> Plan[None]:
    """Fills `found`. Each size gets this share of the claim's budget."""
    witnesses: list[tuple[dict[str, int], Values]] = []
    unproved: list[dict[str, int]] = []
    for items in dict.fromkeys(tuple(size.items()) for size in main.sizes):
        size, target = dict(items), replace(main.target, only_size=items, open_sizes=())
        if any(dominates(size, smaller) for smaller in unproved):  # as in any check, the provers then give up
            engines = tuple(engine for engine in main.engines if engine != "prove")
            target = replace(target, settings=msgspec.structs.replace(target.settings, engines=engines))
        leads = [values for smaller, values in reversed(witnesses) if dominates(size, smaller)][: budget.START_CASES]
        sizes = [own for own in main.sizes if own == size]
        brackets = yield from _brackets(target, sizes, found.name, main.budget.scaled(share), leads, both_sides)
        found.brackets += brackets
        witnesses += [(size, b.fails.witness.values) for b in brackets if b.fails and b.fails.witness]
        if any(bracket.holds and bracket.holds.verdict == "tested" for bracket in brackets):
            unproved.append(size)


def over_all_sizes(main: Examination, found: BestConstant, witness: Values) -> Plan[None]:
    """Fills `found` with one value at which a refuted claim would hold."""
    work = main.budget.scaled(budget.PART_BUDGET)
    found.brackets += yield from _brackets(main.target, main.sizes, found.name, work, [witness], False, refuted=True)


def _brackets(
    target: Target, sizes: list[dict[str, int]], name: str, work: Budget, leads: list[Values], both_sides: bool,
    refuted: bool = False,
) -> Plan[list[Bracket]]:  # fmt: skip
    """If `refuted`, the leads are witnesses at the declared value."""
    size, declared = dict(target.only_size or ()), None
    try:
        dial, start, declared = yield from guarded(result_of(probing.set_up, target, name))
        bracketing = _Bracketing(target, sizes, dial, work, leads)
        brackets = yield from guarded(bracketing.around(start, leads * refuted, both_sides))
    except Lost as lost:
        brackets = [Bracket("unsettled", reason=lost.problem.message)]
    return [msgspec.structs.replace(bracket, size=size, declared=declared) for bracket in brackets]


@dataclass
class _Bracketing:
    """Of one constant, at one size or over them all."""

    target: Target
    sizes: list[dict[str, int]]
    dial: Dial
    work: Budget
    leads: list[Values]  # instances that may be worth starting from
    searches: int = 0

    def around(self, start: int, witnesses: list[Values], both_sides: bool) -> Plan[list[Bracket]]:
        if not witnesses:
            first = yield from self._probe(start, self.leads)
            witnesses = [first.witness] if first.witness is not None else []
            if not witnesses and (brackets := (yield from self._from_safety(start, first.closest, both_sides))):
                return brackets
        if not witnesses:
            verdict, witness = yield from self._examine(start)
            if witness is None:
                return (yield from self._where_nothing_broke(start, verdict))
            witnesses = [witness]
        bracket = yield from self._from_failure(Failure(start, witnesses[0]))
        others = (yield from self._other_side(bracket)) if both_sides else []
        return [bracket, *others]

    def _other_side(self, bracket: Bracket) -> Plan[list[Bracket]]:
        """Where the claim fails again, past the value at which it came to hold."""
        if bracket.state != "bracketed" or not (bracket.fails and bracket.holds):
            return []
        fails, holds = (self.dial.scale.place(Fraction(trial.value)) for trial in (bracket.fails, bracket.holds))
        direction = UP if holds > fails else DOWN
        if not (failure := (yield from self._search_beyond(holds, direction))):
            return []
        other = yield from self._close_in(failure, -direction)
        return [other] if other.state == "bracketed" else []

    def _from_safety(self, start: int, closest: list[Values], both_sides: bool) -> Plan[list[Bracket]]:
        """Breaks the claim by moving the constant, and then comes back."""
        failures = {}
        for direction in (DOWN, UP):
            failures[direction] = yield from result_of(
                probing.break_one, self.target, self.dial, start, direction, closest
            )
        for direction in (DOWN, UP):
            if not failures[direction] and (both_sides or not any(failures.values())):
                failures[direction] = yield from self._search_beyond(start, direction)
        brackets = []
        for direction, failure in failures.items():
            if failure:
                brackets.append((yield from self._close_in(failure, -direction)))
        return [bracket for bracket in brackets if bracket.state == "bracketed"] or brackets[:1]

    def _search_beyond(self, start: int, direction: int) -> Plan[Failure | None]:
        for place in spread(self.dial.scale.ladder(start, direction)[1:], budget.FAR_PROBES):
            if (witness := (yield from self._probe(place, self.leads)).witness) is not None:
                return Failure(place, witness)
        return None

    def _where_nothing_broke(self, start: int, verdict: Trial) -> Plan[list[Bracket]]:
        """The claim gets a full check at each end of the scale before it is said to hold at every value tried."""
        if verdict.verdict not in HOLDING:
            return [Bracket("unsettled", holds=verdict)]
        if (yield from self._has_no_effect(start)):
            return [Bracket("no effect", holds=verdict)]
        brackets, ends = [], []
        for direction in (DOWN, UP):
            place = direction * self.dial.scale.end
            at_end, witness = yield from self._examine(place)
            ends.append(at_end)
            if witness is not None:
                brackets.append((yield from self._close_in(Failure(place, witness), -direction)))
        return brackets or [Bracket("never fails", holds=verdict, ends=ends)]

    def _from_failure(self, failure: Failure) -> Plan[Bracket]:
        """Goes first in the direction in which this witness stops failing sooner."""
        scale, distances = self.dial.scale, {}
        for direction in (UP, DOWN):
            pushed = yield from self._push(failure, direction, [])
            distances[direction] = abs(pushed.place) == scale.end, abs(pushed.place - failure.place)
        ends = {}
        for direction in sorted(distances, key=distances.__getitem__):
            bracket = yield from self._close_in(failure, direction)
            if bracket.state != "never holds":
                return bracket
            ends[direction] = bracket.ends[0]
        fails = yield from self._witnessed(failure)
        if (yield from self._has_no_effect(failure.place)):
            return Bracket("no effect", fails=fails)
        return Bracket("never holds", fails=fails, ends=[ends[DOWN], ends[UP]])

    def _close_in(self, failure: Failure, direction: int) -> Plan[Bracket]:
        """Moves the constant in this direction until a full check finds no witness."""
        scale, verdict, gap = self.dial.scale, None, 1
        for attempt in range(budget.MAX_VERDICTS):
            if verdict is None:
                failure = yield from self._follow(failure, direction)
            if failure.place == direction * scale.end:
                return Bracket("never holds", ends=[(yield from self._witnessed(failure))])
            if attempt >= budget.CLOSE_VERDICTS:  # a wide bracket is better than none
                gap *= budget.GALLOP
            place = scale.clipped(failure.place + direction * gap)
            checked, witness = yield from self._examine(place)
            if witness is not None:
                failure, verdict = Failure(place, witness), None
                continue
            if verdict and checked.verdict not in HOLDING:
                break
            verdict, gap = checked, gap + 1  # a tie at the very best value may be gone at the next
            if verdict.verdict in HOLDING:
                break
        holding = verdict is not None and verdict.verdict in HOLDING
        return Bracket(
            "bracketed" if holding else "unsettled", fails=(yield from self._witnessed(failure)), holds=verdict
        )

    def _follow(self, failure: Failure, direction: int) -> Plan[Failure]:
        """As far as search can break the claim. Steps grow while they find witnesses, and halve once one has not."""
        scale = self.dial.scale
        failure = yield from self._push(failure, direction, [])
        step, unbroken = budget.FIRST_STEP, None
        for attempt in range(budget.MAX_PROBES):
            if unbroken is not None and (unbroken - failure.place) * direction <= 0:
                unbroken = None  # an instance from a later search fails there after all
            room = (
                abs(direction * scale.end - failure.place) if unbroken is None else abs(unbroken - failure.place) // 2
            )
            if not room:
                break
            place = failure.place + direction * min(step, room)
            # The first search starts afresh, since the instance in hand may be the best only of those near it.
            found = yield from self._probe(place, [failure.values] * bool(attempt))
            # Where the bound is a ratio, the instance that came closest also breaks it for longest.
            points = found.closest if found.witness is None else [found.witness]
            earlier, failure = failure, (yield from self._push(failure, direction, points))
            gained = abs(failure.place - earlier.place)
            if gained >= min(step, room):
                step = max(step * budget.GALLOP, gained)
            else:  # no witness, or one that lies past a stretch where the claim may hold
                unbroken, step = place, max(gained // budget.GALLOP**2, 1)
        return failure

    def _push(self, failure: Failure, direction: int, others: list[Values]) -> Plan[Failure]:
        return (yield from result_of(probing.push, self.target, self.dial, failure, direction, others))

    def _probe(self, place: int, leads: list[Values]) -> Plan[probing.Probe]:
        if "search" not in self.target.settings.engines:
            return probing.Probe(None, [])
        self.searches += 1
        target, work = at_place(self.target, self.dial, place), self.work.search * budget.PROBE_SEARCH
        return (yield from result_of(probing.probe, target, leads, work, self.searches))

    def _has_no_effect(self, start: int) -> Plan[bool]:
        places = [start, *self.dial.scale.ladder(start, UP), *self.dial.scale.ladder(start, DOWN)]
        return (yield from result_of(probing.has_no_effect, self.target, self.dial, places))

    def _examine(self, place: int) -> Plan[tuple[Trial, Values | None]]:
        """A full check at one value, and its witness if it has one."""
        work = replace(self.work, any_prover=self.work.any_prover * budget.PART_PROVING)
        exam = Examination(at_place(self.target, self.dial, place), list(self.sizes), work, measuring=False)
        yield from run_stages(exam)
        judgement = exam.judgement()
        trial = Trial(_text(self.dial.scale.value(place)), judgement.verdict, judgement.trusts, reason=judgement.reason)
        if judgement.witness and judgement.witness.evidence.problem:
            trial.reason = judgement.witness.evidence.problem.message
        trial.instances = sum(case.findings.instances for case in exam.cases)
        trial.limit_terms = limit_terms(exam.cases, trial.verdict)
        trial.trusted = sorted(set[str]().union(*(case.findings.trusted for case in exam.cases)))
        if self.target.only_size is None:
            trial.sizes = _distinct(size for size, case in zip(exam.sizes, exam.cases) if size and case.findings.met)
        return trial, judgement.witness.values if judgement.witness and judgement.verdict in FAILING else None

    def _witnessed(self, failure: Failure) -> Plan[Trial]:
        target, work = at_place(self.target, self.dial, failure.place), self.work.shrink * budget.PROBE_SHRINKING
        witness = yield from result_of(probing.confirmed, target, failure.values, work)
        verdict: Verdict = "refuted" if witness.evidence.outcome == "refuted" else "undefined"
        return Trial(_text(self.dial.scale.value(failure.place)), verdict, witness=witness)


def _distinct(sizes: Iterable[dict[str, int]]) -> list[dict[str, int]]:
    return [dict(items) for items in dict.fromkeys(tuple(size.items()) for size in sizes)]


def _text(value: Fraction) -> str:
    """Exactly, since each value on a scale is a short decimal."""
    number = (Decimal(value.numerator) / value.denominator).normalize()
    return f"{number:f}" if -5 <= number.adjusted() < 7 else f"{number:e}".replace("e+", "e")
