"""Follows a claim's hints one obligation at a time, with every prover. If one resists them all, it says which."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from verify.kernel.hints import unfolded
from verify.kernel.proofs import Proof
from verify.numbers.state import state
from verify.plan.attempts import Tried, accepted
from verify.plan.budget import stall_seconds
from verify.plan.examination import Examination
from verify.plan.targets import Target, cases_of, claim_of, task
from verify.pool.units import Lost, Plan, Unit, outcomes_of
from verify.provers import PROVERS
from verify.provers.hints import citable
from verify.results import Obligation
from verify.terms.goal import Goal, Step
from verify.trace.tracer import trace_claim
from verify.usercode.sources import place

CASE_SHARE = 1 / 4  # of what one prover may spend on a claim, for all of them on one case


def follow_hints(exam: Examination) -> Plan[None]:
    """Smallest cases first, until one fails."""
    left = exam.budget.any_prover
    for index, case in enumerate(exam.cases):
        if not case.hinted or case.findings.proved_by or case.findings.failures or left <= 0:
            continue
        work = int(min(left, CASE_SHARE * exam.budget.any_prover))
        unit = Unit(prove_in_steps, exam.target, index, work, exam.budget.provers)
        (outcome,) = yield from outcomes_of([unit.guarded(stall_seconds(work))])
        if isinstance(outcome, Lost):
            return
        tried, exam.obligation = outcome
        if exam.obligation:
            return
        case.findings.add(tried.findings)
        case.certificate, left = tried.certificate, left - tried.spent


@task
def prove_in_steps(target: Target, case: int, work: int, scale: float) -> tuple[Tried, Obligation | None]:
    values, size = cases_of(target)[case]
    goal = _with_lines(lambda: trace_claim(claim_of(target), values))
    cited = citable(goal, {lemma.goal for lemma in target.lemmas})
    proofs: list[Proof] = []
    spent = 0
    for obligation in unfolded(goal, cited).obligations():
        for prover in PROVERS:
            attempt = prover.attempt(obligation, max(min(int(prover.per_case * scale), work - spent), 1))
            spent += attempt.spent
            if attempt.proof is not None:
                proofs.append(attempt.proof)
                break
        else:
            return Tried(spent=spent), _described(target, obligation.steps[-1], size)
    proof = {"by": "hints", "cited": cited, "proof": {"by": "steps", "proofs": proofs}}
    return accepted(target, goal, proof, "of steps", spent), None


def _with_lines(trace: Callable[[], Goal]) -> Goal:
    """A trace does not note the line of each statement otherwise, since that is slow."""

    def follow(frame: FrameType, event: str, argument: Any) -> None:
        if state.recorder is not None:
            state.recorder.follow_lines(frame, event, argument)

    profiler = sys.getprofile()
    sys.setprofile(follow)
    try:
        return trace()
    finally:
        sys.setprofile(profiler)


def _described(target: Target, step: Step, size: dict[str, int]) -> Obligation:
    code = claim_of(target).code
    text = "that every operation is defined" if step.kind == "defined" else step.name or "the statement"
    return Obligation(place(*(step.line or (code.co_filename, code.co_firstlineno))), text, size)
