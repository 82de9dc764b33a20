"""Looks where sampling and search do not: within thin hypotheses, at lone irrational points, and far out."""

from verify.hunt.reach import Reached, reach
from verify.hunt.thin_sets import search_within
from verify.hunt.touching import touching_points
from verify.kernel.verdict import Findings
from verify.plan import budget
from verify.plan.batches import spread
from verify.plan.examination import Examination
from verify.plan.targets import Target, prepare, seed_for, task
from verify.pool.units import Plan, Unit, results_in_turn


def search_thin_sets(exam: Examination) -> Plan[None]:
    cases = spread([index for index in exam.open_cases() if exam.cases[index].hypotheses], budget.OUTSKIRT_CASES)
    units = [Unit(within_hypotheses, exam.target, index, exam.budget.thin / len(cases)) for index in cases]
    for index, findings in zip(cases, (yield from results_in_turn(units))):
        exam.cases[index].findings.add(findings)


def search_lone_points(exam: Examination) -> Plan[None]:
    cases = spread([i for i in _endless_cases(exam) if exam.cases[i].traced], budget.OUTSKIRT_CASES)
    units = [Unit(lone_points, exam.target, index, _tightest(exam, index)) for index in cases]
    for index, findings in zip(cases, (yield from results_in_turn(units))):
        exam.cases[index].findings.add(findings)


def reach_out(exam: Examination) -> Plan[None]:
    cases, units = spread(_endless_cases(exam), budget.OUTSKIRT_CASES), []
    for index in cases:
        shares = exam.budget.far / len(cases), exam.budget.grow / len(cases)
        units.append(Unit(far_instances, exam.target, index, *shares, _tightest(exam, index)))
    for index, reached in zip(cases, (yield from results_in_turn(units))):
        exam.cases[index].findings.add(reached.findings)
        exam.cases[index].smallest = reached.smallest


def _endless_cases(exam: Examination) -> list[int]:
    return [i for i in exam.open_cases() if exam.cases[i].count is None and not exam.cases[i].only_simplest]


def _tightest(exam: Examination, index: int) -> list[list[int]]:
    return [closest.weights[0] for (case, _), closest in exam.closest.items() if case == index]


@task
def lone_points(target: Target, case: int, tightest: list[list[int]]) -> Findings:
    return touching_points(prepare(target, case), seed_for(target, case, "lone"), tightest)


@task
def within_hypotheses(target: Target, case: int, work: float) -> Findings:
    return search_within(prepare(target, case), seed_for(target, case, "thin"), work)


@task
def far_instances(target: Target, case: int, far: float, doubling: float, starts: list[list[int]]) -> Reached:
    return reach(prepare(target, case).projected, seed_for(target, case, "far"), far, doubling, starts)
