"""Checks stored certificates against goals traced afresh. It runs in a worker."""

from verify.kernel.proofs import Proof, Rejected, unpacked
from verify.kernel.theorem import check
from verify.plan.budget import SCALES
from verify.plan.targets import Target, cases_of, claim_of, task
from verify.provers import PROVERS
from verify.terms.goal import Goal
from verify.trace.tracer import NoTrace, trace_claim


@task
def recheck(target: Target, certificates: list[tuple[int, bytes]]) -> str:
    """Why one of them fails, or "" if none does."""
    for index, certificate in certificates:
        case, size = cases_of(target)[index]
        try:
            _check_stored(trace_claim(claim_of(target), case), unpacked(certificate))
        except (Rejected, NoTrace) as error:
            return f"the one for case {index} {size or ''} is rejected: {error}"
    return ""


def _check_stored(goal: Goal, proof: Proof) -> None:
    if "by" in proof:
        check(goal, proof)
        return
    # Version 0.1.0 had one rule, and numbered some polynomials differently. Then the goal is proved again.
    try:
        check(goal, {"by": "signs"} | proof)
    except Rejected:
        attempts = (prover.attempt(goal, int(prover.per_case * SCALES["deep"])) for prover in PROVERS)
        if (again := next((attempt.proof for attempt in attempts if attempt.proof), None)) is None:
            raise
        check(goal, again)
