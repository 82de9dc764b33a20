"""Keeps the witnesses that were in hand when a claim ran out of time."""

from collections.abc import Sequence

from verify.plan.examination import Examination
from verify.plan.single_instances import locate
from verify.plan.stages.order import check_agreement
from verify.pool.units import Lost, Plan, Unit, outcomes_of
from verify.pool.worker import Lead


def salvage(exam: Examination, leads: Sequence[Lead]) -> Plan[None]:
    """A lead comes from a unit that may never have ended, so it counts only once it is confirmed again. Raises Lost."""
    kept = {outcome for case in exam.cases for outcome in case.findings.failures}
    first = {lead.outcome: lead.values for lead in reversed(leads) if lead.outcome not in kept}
    units = [Unit(locate, exam.target, values).in_overtime() for values in first.values()]
    for found in [exam.known, *(yield from outcomes_of(units))]:
        if found and not isinstance(found, Lost):
            index, example = found
            exam.cases[index].findings.failures.setdefault(example.evidence.outcome, example)
            exam.cases[index].unreached = ""
    check_agreement(exam)
