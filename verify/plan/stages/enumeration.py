"""Lists instances in order: all those of a finite case, and the simplest of any other."""

import math

from verify.hunt.enumeration import enumerate_span
from verify.hunt.labels.check import check_labellings
from verify.kernel.verdict import Findings
from verify.plan import budget
from verify.plan.batches import spread, waves
from verify.plan.examination import Examination
from verify.plan.targets import Target, prepare, seed_for, task
from verify.pool.units import Plan, Unit, results_in_turn

Stretch = tuple[int, range, int]  # a case, its instances, and the plain runs for what floats leave open


def exhaust(exam: Examination, work: float, last: bool = False) -> Plan[None]:
    """Finite cases, in order, for as long as the work lasts. The `last` stage also starts one that nearly fits."""
    stops, left = {}, work
    for index in exam.open_cases():
        case = exam.cases[index]
        if case.count is None or case.ended:
            continue
        if case.count == math.inf:  # finite, but of unknown length: it gets an even share
            cost = allowed = left / (len(exam.cases) - index)
        else:
            cost, allowed = case.cost(min(case.count, budget.HUGE_COUNT)), left
        if cost <= left or (last and cost < budget.NEARLY_FITS * left):
            affordable = case.position + case.affordable(allowed, listed=True) + 1
            stops[index] = int(min(budget.past_the_count(case.count), affordable))
            left = max(left - cost, 0)
    yield from _enumerate_to(exam, stops, work, last)


def enumerate_simplest(exam: Examination) -> Plan[None]:
    """Shares the work evenly among the open cases, or among as many as it can pay a tape for."""
    total = exam.budget.enumerate
    cases = [(index, exam.cases[index]) for index in exam.open_cases() if not exam.cases[index].ended]
    least = max([1, *(case.tape_cost * budget.TAPE_PAYBACK for _, case in cases)])
    cases = spread(cases, max(1, int(total / least)))
    share = total / max(len(cases), 1) * budget.OVERSHOOT
    stops = {index: case.position + case.affordable(share, listed=True) for index, case in cases}
    yield from _enumerate_to(exam, stops, total, last=True)


def _enumerate_to(exam: Examination, stops: dict[int, int], exact_work: float, last: bool) -> Plan[None]:
    """Takes each case's enumeration to its stop, with `exact_work` in all for what floats leave open.

    Unless this is the `last` chance, a stretch that runs out of that is left for a stage with more.
    """
    postponed: set[int] = set()
    for wave in waves(_stretches(exam, stops, exact_work), *budget.ENUMERATION_WAVES):
        wave = [stretch for stretch in wave if not exam.cases[stretch[0]].ended and stretch[0] not in postponed]
        outcomes = yield from results_in_turn([Unit(enumerate_stretch, exam.target, *stretch) for stretch in wave])
        for (index, span, _), (findings, position, height, ended) in zip(wave, outcomes):
            if findings.starved and not last:
                postponed.add(index)
            if index not in postponed:
                exam.cases[index].advance(span, findings, position, height, ended)
        if exam.decided:
            return


def _stretches(exam: Examination, stops: dict[int, int], exact_work: float) -> list[Stretch]:
    """One for each unit. They share `exact_work` in proportion to their cost."""
    total = sum(exam.cases[index].cost(max(stop - exam.cases[index].position, 1)) for index, stop in stops.items())
    stretches = []
    for index, stop in stops.items():
        case = exam.cases[index]
        length = max(budget.unit_length(case, listed=True), 1)
        for start in range(case.position, stop, length):
            span = range(start, min(start + length, stop))
            share = exact_work * case.cost(len(span)) / total
            stretches.append((index, span, budget.SPARE_RUNS + int(share / case.run_cost)))
    return stretches


@task
def enumerate_stretch(
    target: Target, case: int, span: range, exact_runs: int
) -> tuple[Findings, int, int | None, bool]:
    prepared = prepare(target, case)
    progress = enumerate_span(prepared, span, exact_runs)
    # A span past the end is exhausted too, but the one that reached the end has done this.
    if progress.findings.exhausted and progress.position > span.start:
        progress.findings.add(check_labellings(prepared, seed_for(target, case)))
    return progress.report()
