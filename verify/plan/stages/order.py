"""The order of the stages.

Cheap looks come first, then proofs, and only the cases left unproved get the long enumeration, sampling
and search. Each stage goes in waves, smallest cases first, and stops after a wave that finds a witness.
"""

from collections.abc import Callable
from dataclasses import replace

from verify.errors import Disagreement
from verify.plan import budget
from verify.plan.examination import Examination
from verify.plan.proving import Proving
from verify.plan.stages.enumeration import enumerate_simplest, exhaust
from verify.plan.stages.outskirts import reach_out, search_lone_points, search_thin_sets
from verify.plan.stages.sampling import corroborate, instantiate, sample
from verify.plan.stages.search import glance, search
from verify.plan.stages.stepping import follow_hints
from verify.plan.stages.survey import survey
from verify.plan.whole_claim import is_written, prove_early
from verify.pool.units import Lost, Plan
from verify.provers import PROVERS
from verify.results import Problem

Stages = list[tuple[str, Plan[None]]]  # each with the engine that it belongs to


def run_stages(exam: Examination, consult: Callable[[Examination], Plan[None]] | None = None) -> Plan[None]:
    """`consult` brings the theorems that it cites. Raises Lost."""
    yield from survey(exam)
    if exam.known:
        index, example = exam.known
        exam.cases[index].findings.failures[example.evidence.outcome] = example
    exam.hard = not exam.decided
    if consult:
        yield from consult(exam)
    yield from _run(exam, _first_looks(exam, is_main=consult is not None))
    yield from _cross_check(exam) if exam.whole.proved_by else _run(exam, _proofs_and_hunts(exam))
    exam.cut_short = ""
    check_agreement(exam)


def _run(exam: Examination, stages: Stages) -> Plan[None]:
    for engine, stage in stages:
        if engine in exam.engines and not exam.decided:
            yield from stage


def _first_looks(exam: Examination, is_main: bool) -> Stages:
    return [
        ("enumerate", exhaust(exam, exam.budget.exhaust / budget.FIRST_EXHAUST)),
        ("search", glance(exam)),
        *([("prove", prove_early(exam))] if is_main else []),
    ]


def _cross_check(exam: Examination) -> Plan[None]:
    """A claim that is proved whole is still run. The first looks have tested its hints, and the kernel shown them."""
    target, full = exam.target, exam.budget
    share = budget.SUPPORTING_SHARE if exam.supporting else 1
    exam.target, exam.budget = replace(target, hints_proved=True), full.scaled(share)
    proving = Proving(target, exam.sizes, exam.cases, exam.budget)
    stages = [
        # A claim at fixed sizes cites the theorems of single sizes.
        ("prove", proving.by_each(() if is_written(exam) else PROVERS)),
        ("enumerate", exhaust(exam, exam.budget.exhaust, last=True)),
        ("enumerate", enumerate_simplest(exam)),
        ("sample", sample(exam)),
        ("sample", corroborate(exam, share * budget.LEAST_INSTANCES)),
    ]
    try:
        yield from _run(exam, stages)
    finally:
        exam.target, exam.budget = target, full


def _proofs_and_hunts(exam: Examination) -> Stages:
    proving = Proving(exam.target, exam.sizes, exam.cases, exam.budget)
    return [
        ("prove", proving.by_each(prover for prover in PROVERS if prover.early)),
        ("enumerate", exhaust(exam, exam.budget.exhaust / budget.SECOND_EXHAUST)),
        ("prove", proving.by_each(prover for prover in PROVERS if not prover.early)),
        ("prove", follow_hints(exam)),
        ("enumerate", exhaust(exam, exam.budget.exhaust, last=True)),
        ("enumerate", enumerate_simplest(exam)),
        ("sample", sample(exam)),
        ("prove", instantiate(exam)),
        ("prove", proving.satisfy()),
        ("search", search(exam)),
        ("search", search_thin_sets(exam)),
        ("search", reach_out(exam)),
        ("search", search_lone_points(exam)),
        ("sample", corroborate(exam)),
    ]


def check_agreement(exam: Examination) -> None:
    for findings in (case.findings for case in exam.cases):
        witness = findings.failures.get("refuted") or findings.failures.get("undefined")
        if (findings.proof or exam.whole.proved_by) and witness:
            raise Lost(Problem(str(Disagreement(f"a theorem has the witness {witness.values}"))))
