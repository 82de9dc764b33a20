"""Draws random instances of the open cases, and finds one instance of each proved case that has none."""

import math
import random
from functools import partial

from verify.batch.instructions import LANES
from verify.hunt import sampling
from verify.hunt.costs import random_weights
from verify.kernel.verdict import Findings
from verify.plan import budget
from verify.plan.batches import waves
from verify.plan.case_record import CaseRecord
from verify.plan.examination import Examination
from verify.plan.targets import Target, prepare, seed_for, task
from verify.pool.units import Plan, Unit, results_in_turn

Quota = tuple[int, float]  # a case's samples, and the work for plain runs of those that floats leave open


def sample(exam: Examination) -> Plan[None]:
    indices = [index for index in exam.open_cases() if not exam.cases[index].only_simplest]
    if not indices:
        return
    cases, asked = [exam.cases[index] for index in indices], exam.target.settings.samples
    quotas = _affordable_quotas(exam, cases) if asked is None else _asked_quotas(exam, cases, asked)
    jobs = []
    for index, case, (total, exact_work) in zip(indices, cases, quotas):
        length = (budget.unit_length(case) // LANES + 1) * LANES
        spans = [range(start, min(start + length, total)) for start in range(0, total, length)]
        jobs += [(index, span, total, int(exact_work / case.run_cost) // len(spans)) for span in spans]
    # A case's first units set the ceiling of its tally, which makes the later ones quicker.
    for wave in waves(jobs, min(len(cases) + 1, budget.FIRST_SAMPLING_WAVE), budget.LARGEST_SAMPLING_WAVE):
        units = [Unit(sample_span, exam.target, *job, exam.cases[job[0]].findings.held.ceiling) for job in wave]
        for (index, *_), findings in zip(wave, (yield from results_in_turn(units))):
            exam.cases[index].findings.add(findings)
        if exam.decided:
            return


def _affordable_quotas(exam: Examination, cases: list[CaseRecord]) -> list[Quota]:
    """Even shares of the budget. The first cases also get their tapes paid for."""
    share, for_tapes, quotas = exam.budget.sample / len(cases), exam.budget.tapes, []
    for case in cases:
        work = share
        if case.batch_cost and case.tape_cost <= for_tapes:
            work += case.tape_cost
            for_tapes -= case.tape_cost
        distinct = min(case.reach, case.count or math.inf)  # more would be mostly repeats
        quotas.append((int(min(case.affordable(work), distinct)), share))
    return quotas


def _asked_quotas(exam: Examination, cases: list[CaseRecord], asked: int) -> list[Quota]:
    """Even shares of what the survey left of --samples, whatever they cost."""
    left = max(asked - sum(case.sampled for case in exam.cases), 0)
    least_work = max(exam.budget.sample, budget.ASKED_UNSETTLED_WORK) / len(cases)
    totals = [(left + number) // len(cases) for number in range(len(cases))]
    return [(total, max(least_work, case.cost(total) * budget.ASKED_UNSETTLED)) for case, total in zip(cases, totals)]


def corroborate(exam: Examination, least: float = budget.LEAST_INSTANCES) -> Plan[None]:
    """A claim about every size gets a fair number of instances, although the sizes that are run may all be proved."""
    if not exam.target.open_sizes or exam.target.settings.samples is not None or not exam.measuring:
        return
    cases = {index: case for index, case in enumerate(exam.cases) if _has_more_instances(case)}
    rates: dict[int, float] = {}  # the part of each case's last samples that were new, and met the hypotheses
    left = exam.budget.exhaust * budget.CORROBORATING_BUDGETS
    for attempt in range(budget.CORROBORATING_ROUNDS):
        missing = least - sum(case.findings.instances for case in exam.cases)
        if missing <= 0 or left <= 0 or not cases or exam.decided:
            return
        works = _works_for(missing, cases, rates)
        scale = min(min(left, exam.budget.exhaust) / sum(works.values()), 1)
        counts = {index: int(scale * works[index] / case.run_cost) + 1 for index, case in cases.items()}
        units = [Unit(sample_again, exam.target, index, attempt, count) for index, count in counts.items()]
        for (index, case), findings in zip(cases.items(), (yield from results_in_turn(units))):
            before = case.findings.instances
            case.findings.add(findings)
            rates[index] = (case.findings.instances - before + 1 / 2) / (counts[index] + 1)  # so never quite 0
            left -= counts[index] * case.run_cost


def _works_for(missing: float, cases: dict[int, CaseRecord], rates: dict[int, float]) -> dict[int, float]:
    """At first the cases get equally many samples. Then the work goes where it has yielded the most."""
    if not rates:
        return {index: budget.PILOT * missing / len(cases) * case.run_cost for index, case in cases.items()}
    yields = {index: rates[index] / case.run_cost for index, case in cases.items()}
    squares = sum(own**2 for own in yields.values())
    return {index: budget.SURPLUS * missing * own / squares for index, own in yields.items()}


def _has_more_instances(case: CaseRecord) -> bool:
    return case.findings.met and not (case.findings.exhausted or case.only_simplest)


def instantiate(exam: Examination) -> Plan[None]:
    """A proof needs one instance, so this looks for one if no other engine has."""
    if "enumerate" in exam.engines or "sample" in exam.engines:
        return
    indices = [index for index, case in enumerate(exam.cases) if case.findings.proof and not case.findings.met]
    units = [Unit(first_instance, exam.target, index) for index in indices]
    if not any(case.findings.proof or case.findings.met for case in exam.cases):
        indices = exam.open_cases()[:1]
        units = [Unit(first_orbit, exam.target, index) for index in indices]
    for index, findings in zip(indices, (yield from results_in_turn(units))):
        exam.cases[index].findings.add(findings)


@task
def sample_span(target: Target, case: int, span: range, total: int, exact_runs: int, ceiling: int) -> Findings:
    return sampling.sample(prepare(target, case), seed_for(target, case, "sample"), span, total, exact_runs, ceiling)


@task
def sample_again(target: Target, case: int, attempt: int, count: int) -> Findings:
    return sampling.sample(prepare(target, case), seed_for(target, case, "again", attempt), range(count), count, count)


@task
def first_orbit(target: Target, case: int) -> Findings:
    """A claim about every step has no trace, and so no proof yet, but it may get one as a whole."""
    return first_instance(target, case) if prepare(target, case).space.claim.orbits else Findings()


@task
def first_instance(target: Target, case: int) -> Findings:
    prepared, findings, source = prepare(target, case).projected, Findings(), random.Random(0)
    for count in range(budget.PROOF_INSTANCES):
        simple = [knob.nth(min(count, knob.hi - knob.lo)) for knob in prepared.knobs]
        for weights in (simple, random_weights(prepared.knobs, source, min(prepared.costs.bits, count + 1))):
            if not (findings.met or findings.failures):
                prepared.judge(partial(prepared.space.build, weights), findings)
    return findings
