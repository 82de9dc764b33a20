"""Looks where sampling and search do not: within thin hypotheses, and at numbers far out or near zero."""

from verify.hunt.reach import Reached, reach
from verify.hunt.thin_sets import search_within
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


def reach_out(exam: Examination) -> Plan[None]:
    endless = [i for i in exam.open_cases() if exam.cases[i].count is None and not exam.cases[i].only_simplest]
    cases, units = spread(endless, budget.OUTSKIRT_CASES), []
    for index in cases:
        starts = [closest.weights[0] for (case, _), closest in exam.closest.items() if case == index]
        shares = exam.budget.far / len(cases), exam.budget.grow / len(cases)
        units.append(Unit(far_instances, exam.target, index, *shares, starts))
    for index, reached in zip(cases, (yield from results_in_turn(units))):
        exam.cases[index].findings.add(reached.findings)
        exam.cases[index].smallest = reached.smallest


@task
def within_hypotheses(target: Target, case: int, work: float) -> Findings:
    return search_within(prepare(target, case), seed_for(target, case, "thin"), work)


@task
def far_instances(target: Target, case: int, far: float, doubling: float, starts: list[list[int]]) -> Reached:
    return reach(prepare(target, case).projected, seed_for(target, case, "far"), far, doubling, starts)
