"""A first look at every case: its trace, its costs, its simplest instances and some random ones."""

import math

from verify.batch.sweeps import bounded
from verify.domains.base import EmptyDomain
from verify.hunt.ends import doubt_at_ends
from verify.hunt.enumeration import enumerate_span, looks_finite
from verify.hunt.identity import lists_repeats
from verify.hunt.labels.check import check_labellings, sample_labellings
from verify.hunt.landscape import steerable_parts
from verify.hunt.prepared_case import PreparedCase, note_reliance
from verify.hunt.sampling import sample
from verify.instances.space import TooLarge, resolve
from verify.kernel.verdict import Findings
from verify.meaning.outlines import outline_of
from verify.plan import budget
from verify.plan.batches import chunks, waves
from verify.plan.case_record import CaseRecord, dominates
from verify.plan.examination import Examination
from verify.plan.targets import Target, cases_of, claim_of, prepare, seed_for, task
from verify.pool.units import Lost, Plan, Unit, results_in_turn
from verify.results import Problem


def survey(exam: Examination) -> Plan[None]:
    total, samples = len(exam.sizes), exam.target.settings.samples
    work = exam.budget.survey / min(total, budget.SURVEY_SHARES)
    share = None if samples is None else samples // total
    for wave in waves(range(total), *budget.SURVEY_WAVES):
        beyond = [size for size, case in zip(exam.sizes, exam.cases[: wave[0]]) if case.unreached]
        groups = chunks(wave, budget.CASES_PER_SURVEY)
        units = [Unit(survey_cases, exam.target, group, work, share, beyond) for group in groups]
        for group, records in zip(groups, (yield from results_in_turn(units))):
            for index, record in zip(group, records):
                exam.cases[index] = record
        if exam.decided:
            return
    if all(case.empty for case in exam.cases):
        raise Lost(Problem(exam.cases[0].empty if exam.cases else "It has no size to check."))


@task
def survey_cases(
    target: Target, cases: list[int], work: float, samples: int | None, beyond: list[dict[str, int]]
) -> list[CaseRecord]:
    """`work` and `samples` are for each case. `beyond` lists the sizes known to be out of reach."""
    records, beyond = [], list(beyond)
    for case in cases:
        size = cases_of(target)[case][1]
        if any(dominates(size, smaller) and size != smaller for smaller in beyond):
            records.append(CaseRecord(unreached="a smaller size was already out of reach"))
            continue
        try:
            # After a witness the other cases can only add an error, which is not worth a long wait.
            if any(record.findings.broken for record in records) and prepare(target, case).costs.is_slow():
                break
            records.append(_survey_case(target, case, work, samples))
        except EmptyDomain as error:
            records.append(CaseRecord(Findings(exhausted=True), empty=str(error), ended=True))
        except TooLarge as error:
            records.append(CaseRecord(unreached=str(error)))
            beyond.append(size)
        if "error" in records[-1].findings.failures:
            break
    for case, record in zip(cases, records):
        record.choices = _choices(target, case)
    return records


def _choices(target: Target, case: int) -> dict[str, str]:
    values, size = cases_of(target)[case]
    names = [name for name in values if name not in size]
    return {name: str(resolve(claim_of(target), name, values).encode(values[name])) for name in names}


def _survey_case(target: Target, case: int, work: float, samples: int | None) -> CaseRecord:
    prepared, engines, seed = prepare(target, case), target.settings.engines, seed_for(target, case)
    record = _describe(prepared)
    findings = record.findings
    if "enumerate" in engines or not prepared.space.names:
        _try_simplest(prepared, record, work)
    if "sample" in engines and not (findings.exhausted or findings.broken or record.only_simplest):
        _try_random(prepared, record, seed, work, samples)
    if not findings.broken:
        runs = min(budget.MAX_RELABELLED, budget.MIN_RELABELLED + int(work / record.run_cost))
        complete = findings.exhausted
        findings.add(check_labellings(prepared, seed) if complete else sample_labellings(prepared, seed, runs))
        findings.hidden = findings.hidden or doubt_at_ends(prepared)
    return record


def _describe(prepared: PreparedCase) -> CaseRecord:
    """What the plan needs to know of a case, before any instance is judged."""
    space, costs = prepared.space, prepared.costs
    knobs = bounded(space.knobs[: budget.REACH_WEIGHTS], costs.bits)
    record = CaseRecord(
        untraced=prepared.untraced,
        count=math.inf if not space.regular and looks_finite(space) else space.count,
        regular=space.regular,
        only_simplest=costs.only_simplest,
        weights=len(space.knobs),
        reach=min(math.prod(knob.hi - knob.lo + 1 for knob in knobs), budget.MAX_REACH),
        run_cost=costs.run,
    )
    record.findings.goal = prepared.digest
    record.findings.relisted = lists_repeats(space)
    if prepared.traced:
        goal = prepared.traced.goal
        note_reliance(prepared.traced.recorder, record.findings)
        record.traced, record.steerable = True, steerable_parts(goal)
        record.hinted = goal.has_hints
        record.outline = outline_of(prepared.traced)
        record.parts = list(dict.fromkeys(step.name for step in goal.steps if step.kind == "state"))
        record.hypotheses = list(dict.fromkeys(step.name for step in goal.steps if step.kind == "assume"))
    if prepared.batch.exists():
        record.batch_cost, record.tape_cost = costs.lane, costs.tape
    return record


def _try_simplest(prepared: PreparedCase, record: CaseRecord, work: float) -> None:
    """Plain runs first, so that an error in a small domain is met even after a witness."""
    costs, listing = prepared.costs, work * budget.SURVEY_LISTING
    plain = max(budget.MIN_PLAIN, min(budget.MAX_PLAIN, int(listing / min(costs.run, costs.simple_run))))
    further = max(
        min(record.affordable(listing, listed=True), budget.MAX_SURVEY_LISTED),
        costs.simplest_affordable(budget.SURVEY_STEEP * work),
    )
    exact_runs = int(work * budget.SURVEY_UNSETTLED / costs.run) + budget.SPARE_RUNS
    for stop in (plain, further):
        if stop > record.position and not (record.ended or record.findings.broken):
            span = range(record.position, stop)
            progress = enumerate_span(prepared, span, exact_runs, thorough=stop == plain)
            # What floats left open is enumerated again by a stage that has more plain runs.
            if not progress.findings.starved:
                record.advance(span, *progress.report())


def _try_random(prepared: PreparedCase, record: CaseRecord, seed: int, work: float, samples: int | None) -> None:
    count = max(1, min(record.affordable(work * budget.SURVEY_SAMPLING), record.reach, budget.MAX_SURVEY_SAMPLED))
    if samples is None:
        exact_runs = int(work * budget.SURVEY_UNSETTLED / record.run_cost)
    else:
        exact_runs = count = min(count, samples)
    record.sampled = count
    record.findings.add(sample(prepared, seed, range(count), count, exact_runs))
