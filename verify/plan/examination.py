"""The plan for one claim: which units to run, in what order, and when to stop.

Cheap looks come first, then proofs, and only the cases left unproved get the long enumeration, sampling
and search. Each stage goes in waves, smallest cases first, and stops after a wave that finds a witness.
"""

import math
from typing import Any

from verify.batch.instructions import LANES
from verify.errors import Disagreement
from verify.kernel.verdict import Judgement, settle
from verify.plan import tasks
from verify.plan.batches import chunks, spread, waves
from verify.plan.budget import UNIT_WORK, Budget
from verify.plan.case_record import CaseRecord, Closest
from verify.plan.coverage import lacking_choice, untried
from verify.plan.proving import Proving
from verify.plan.targets import Target
from verify.pool.units import Lost, Plan, Unit, result_of, results_of
from verify.provers import PROVERS
from verify.results import Example, Problem

MEASURED_SIZES = 24
MAX_PARTS = 6  # that search steers by


class Examination:
    def __init__(self, target: Target, sizes: list[dict[str, int]], budget: Budget, measuring: bool = True) -> None:
        """`measuring` asks for the tightest instances even of proved cases."""
        self.target, self.sizes, self.budget, self.measuring = target, sizes, budget, measuring
        self.engines = target.settings.engines
        self.cases = [CaseRecord(unreached="it was not tried") for _ in sizes]
        self.closest: dict[tuple[int, str], Closest] = {}
        self.cut_short = "it was interrupted"
        self.lacking = ""  # a part with no evidence
        self.horizon = len(sizes)  # a witness in a case before this one ends the hunt
        self.hard = False  # the witness took more than the first look
        self.known: tuple[int, Example] | None = None  # a witness from an earlier run, confirmed again

    def judgement(self) -> Judgement:
        unreached = next((case.unreached for case in self.cases if case.unreached), "")
        return settle(
            [case.findings for case in self.cases],
            self.cut_short,
            unreached and f"no size was reached: {unreached}",
            untried(self.engines, self.cases),
            self.lacking or lacking_choice(self.cases, self.target.promoted),
        )

    @property
    def certificates(self) -> dict[int, bytes]:
        return {index: case.certificate for index, case in enumerate(self.cases) if case.certificate}

    @property
    def decided(self) -> bool:
        return any(case.findings.broken for case in self.cases[: self.horizon])

    def open_cases(self) -> list[int]:
        return [
            i
            for i, case in enumerate(self.cases)
            if not (case.unreached or case.findings.proved_by or case.findings.exhausted)
        ]

    def run(self) -> Plan[None]:
        """Raises Lost."""
        yield from self._survey()
        if self.known:
            self.cases[self.known[0]].findings.failures[self.known[1].evidence.outcome] = self.known[1]
        self.hard = not self.decided
        proving = Proving(self.target, self.sizes, self.cases, self.budget)
        stages = [
            ("enumerate", self._exhaust(self.budget.exhaust / 20)),
            ("search", self._glance()),
            ("prove", proving.by_each(prover for prover in PROVERS if prover.early)),
            ("enumerate", self._exhaust(self.budget.exhaust / 5)),
            ("prove", proving.by_each(prover for prover in PROVERS if not prover.early)),
            ("enumerate", self._exhaust(self.budget.exhaust, last=True)),
            ("enumerate", self._enumerate()),
            ("sample", self._sample()),
            ("prove", self._instantiate()),
            ("prove", proving.satisfy()),
            ("search", self._search()),
        ]
        for engine, stage in stages:
            if engine in self.engines and not self.decided:
                yield from stage
        self.cut_short = ""
        for case in self.cases:
            if case.findings.proof and (
                witness := case.findings.failures.get("refuted") or case.findings.failures.get("undefined")
            ):
                raise Lost(Problem(str(Disagreement(f"a theorem has the witness {witness.values}"))))

    def shrink(self, work: float) -> Plan[None]:
        judgement = self.judgement()
        if judgement.verdict == "refuted" and not self.hard and "search" in self.engines:
            # The first look at the smaller sizes was brief.
            self.horizon = self.sizes.index(self.sizes[judgement.case])
            smaller = [i for i in self.open_cases() if i < self.horizon]
            yield from self._hunt(self._pairs(smaller, work / 8), work / 8, -2, descent=False)
            judgement = self.judgement()
        if judgement.witness:
            smaller = [i for i in self.open_cases() if i < judgement.case]
            reach = work / (2 if self.hard else 50)
            case, example = yield from result_of(
                tasks.shrink, self.target, judgement.case, judgement.witness, smaller, work, reach
            )
            self.cases[case].findings.failures[judgement.verdict] = example

    def _survey(self) -> Plan[None]:
        total, samples = len(self.sizes), self.target.settings.samples
        work = self.budget.survey / min(total, 200)
        for wave in waves(range(total), 16, 512):
            beyond = [size for size, case in zip(self.sizes, self.cases[: wave[0]]) if case.unreached]
            groups = chunks(wave, 16)
            share = None if samples is None else samples // total
            units = [Unit(tasks.survey, self.target, group, work, share, beyond) for group in groups]
            for group, surveys in zip(groups, (yield from results_of(units))):
                for index, survey in zip(group, surveys):
                    self.cases[index] = survey
            if self.decided:
                return
        if not self.cases or all(case.empty for case in self.cases):
            raise Lost(Problem(self.cases[0].empty if self.cases else "It has no size to check."))

    def _enumerate_to(self, stops: dict[int, int], exact_work: float, last: bool = True) -> Plan[None]:
        """Takes each case's enumeration to its stop, with `exact_work` in all for what floats leave open.

        Unless this is the `last` chance, a stretch that runs out of that is left for a stage with more.
        """
        jobs, total = (
            [],
            sum(self.cases[i].cost(max(stop - self.cases[i].position, 1)) for i, stop in stops.items()),
        )
        for index, stop in stops.items():
            case = self.cases[index]
            length = max(case.affordable(UNIT_WORK + 2 * case.tape_cost, listed=True), 1)
            for start in range(case.position, stop, length):
                span = range(start, min(start + length, stop))
                jobs.append((index, span, 20 + int(exact_work * case.cost(len(span)) / total / case.run_cost)))
        postponed: set[int] = set()
        for wave in waves(jobs, 2, 64):
            wave = [job for job in wave if not self.cases[job[0]].ended and job[0] not in postponed]
            outcomes = yield from results_of([Unit(tasks.enumerate_range, self.target, *job) for job in wave])
            for (index, span, _), outcome in zip(wave, outcomes):
                if not last and outcome[0].starved:
                    postponed.add(index)
                if index not in postponed:
                    self.cases[index].advance(span, *outcome)
            if self.decided:
                return

    def _exhaust(self, work: float, last: bool = False) -> Plan[None]:
        """Finite cases, in order, for as long as the work lasts. The `last` stage also starts one that nearly fits."""
        stops, left = {}, work
        for index in self.open_cases():
            case = self.cases[index]
            if case.count is None or case.ended:
                continue
            unknown = case.count == math.inf
            cost = left / (len(self.cases) - index) if unknown else case.cost(min(case.count, 1e30))
            if cost <= left or (last and cost < 8 * left):
                # The count may be an estimate, so go on past it.
                stops[index] = int(
                    min(
                        3 * case.count + 10,
                        case.position + case.affordable(cost if unknown else left, listed=True) + 1,
                    )
                )
                left = max(left - cost, 0)
        yield from self._enumerate_to(stops, work, last)

    def _enumerate(self) -> Plan[None]:
        cases = [i for i in self.open_cases() if not self.cases[i].ended]
        cases = spread(
            cases,
            max(1, int(self.budget.enumerate / max([self.cases[i].tape_cost * 2 for i in cases] + [1]))),
        )
        work = self.budget.enumerate / max(len(cases), 1)
        stops = {i: self.cases[i].position + self.cases[i].affordable(work * 1.01, listed=True) for i in cases}
        yield from self._enumerate_to(stops, self.budget.enumerate)

    def _sample(self) -> Plan[None]:
        cases = [i for i in self.open_cases() if not self.cases[i].only_simplest]
        samples, jobs = self.target.settings.samples, []
        left = 0 if samples is None else max(samples - sum(case.sampled for case in self.cases), 0)
        for_tapes = self.budget.tapes
        for number, index in enumerate(cases):
            case = self.cases[index]
            work = share = self.budget.sample / len(cases)
            if case.batch_cost and case.tape_cost <= for_tapes:
                work, for_tapes = work + case.tape_cost, for_tapes - case.tape_cost
            total = case.affordable(work) if samples is None else (left + number) // len(cases)
            if samples is None:  # more would be mostly repeats
                total = int(min(total, case.reach, case.count or math.inf))
            length = (case.affordable(UNIT_WORK + 2 * case.tape_cost) // LANES + 1) * LANES
            spans = [range(start, min(start + length, total)) for start in range(0, total, length)]
            exact_runs = int(
                (share if samples is None else max(share, case.cost(total) / 8, 2e6 / len(cases))) / case.run_cost
            )
            jobs += [(index, span, total, exact_runs // len(spans)) for span in spans]
        # A case's first units set the ceiling of its tally, which makes the later ones quicker.
        for wave in waves(jobs, min(len(cases) + 1, 8), 128):
            units = [Unit(tasks.sample, self.target, *job, self.cases[job[0]].findings.held.ceiling) for job in wave]
            outcomes = yield from results_of(units)
            self._add(zip((job[0] for job in wave), outcomes))
            if self.decided:
                return

    def _add(self, outcomes: Any) -> None:
        for index, findings in outcomes:
            self.cases[index].findings.add(findings)

    def _instantiate(self) -> Plan[None]:
        """Gives each proved case an instance, where no other engine has looked for one."""
        if not {"enumerate", "sample"} & set(self.engines):
            cases = [i for i, case in enumerate(self.cases) if case.findings.proof and not case.findings.met]
            self._add(
                zip(
                    cases,
                    (yield from results_of([Unit(tasks.first_instances, self.target, i) for i in cases])),
                )
            )

    def _pairs(self, cases: list[int], work: float) -> list[tuple[int, str]]:
        """The cases and parts that this much work can search, each size before a second case of any."""
        cases = [i for i in cases if not self.cases[i].only_simplest]
        surveys = [self.cases[i] for i in cases]
        least = max([case.tape_cost + 3000 if case.traced else 150 * case.run_cost for case in surveys], default=1)
        room = max(int(work / least), 1)
        # How loose a bound is should be known for every size, even at some cost.
        generous = self.measuring and all(case.traced for case in surveys)
        by_size = {tuple(self.sizes[i].values()): i for i in cases}
        chosen = spread(list(by_size.values()), max(room, MEASURED_SIZES * generous))
        if room > 4 * len(chosen):
            chosen += spread([i for i in cases if i not in chosen], room // 4)
        pairs = []
        for index in sorted(chosen):
            case = self.cases[index]
            parts = case.steerable if case.traced else list(case.findings.parts) or [""]
            pairs += [(index, part) for part in spread(parts, MAX_PARTS)]
        return pairs if generous else spread(pairs, max(room, MAX_PARTS))

    def _hunt(self, pairs: list[tuple[int, str]], work: float, attempt: int, descent: bool) -> Plan[None]:
        for wave in waves(pairs, 4, 32):
            units = []
            for index, part in wave:
                # Good points of this case, and of the nearest others, are places to start.
                others = sorted((abs(i - index), i) for i, other in self.closest if other == part)[:3]
                starts = [(i, w) for _, i in others for w in self.closest[i, part].weights[: 8 if i == index else 1]]
                units.append(Unit(tasks.search, self.target, index, part, work / len(pairs), attempt, starts, descent))
            for pair, (findings, closest) in zip(wave, (yield from results_of(units))):
                self.cases[pair[0]].findings.add(findings)
                if closest and (pair not in self.closest or closest.margin < self.closest[pair].margin):
                    self.closest[pair] = closest
            if self.decided:
                return

    def _search(self) -> Plan[None]:
        open_cases = self.open_cases()
        # Plain runs are slow, and a search needs some dozens of them for each weight to get anywhere.
        needs = [300 * self.cases[i].weights * self.cases[i].run_cost for i in open_cases if not self.cases[i].traced]
        work = self.budget.search * min(max([1, *(need / Budget().search for need in needs)]), 15)
        pairs = self._pairs(open_cases, work)
        yield from self._hunt(pairs, work, 0, descent=True)
        for attempt in range(1, 6):
            margins = {pair: self.closest[pair].margin for pair in pairs if pair in self.closest}
            if self.decided or not pairs:
                break
            # The bound that came nearest without touching, and the largest case, where ties may hide a witness.
            near = sorted(
                (pair for pair, margin in margins.items() if 1e-5 < margin < 0.999),
                key=lambda pair: (round(margins[pair], 3), -pair[0]),
            )[:1]
            chosen = list(dict.fromkeys(near + (pairs[-1:] if attempt == 1 else [])))
            yield from self._hunt(chosen, work, attempt, descent=True)
            if not any(
                1e-5 < self.closest[pair].margin < 0.95 * margins.get(pair, 1)
                for pair in chosen
                if pair in self.closest
            ):
                break

    def _glance(self) -> Plan[None]:
        """A short search, which spares the provers most false claims and gives proved ones their tightest instance."""
        cases = [
            i
            for i, case in enumerate(self.cases)
            if not (case.unreached or case.empty)
            and case.count != 1
            and (self.measuring or not case.findings.proved_by)
        ]
        yield from self._hunt(self._pairs(cases, self.budget.glance), self.budget.glance, -1, descent=False)
