"""Checks stored certificates against goals traced afresh. It runs in a worker."""

from contextlib import suppress

from verify.instances.space import Space
from verify.kernel.proofs import Proof, Rejected, unpacked
from verify.kernel.theorem import Theorem, check
from verify.language.recorder import Variant
from verify.plan.budget import SCALES
from verify.plan.lemmas import Declared, Reference, look_up
from verify.plan.targets import Target, cases_of, claim_of, task
from verify.provers import PROVERS
from verify.terms.goal import Goal
from verify.trace.tracer import NoTrace, trace_claim, trace_space


@task
def recheck(target: Target, certificates: list[tuple[int, bytes]]) -> list[Theorem] | str:
    """Their theorems, or why one of them fails."""
    theorems = []
    for index, certificate in certificates:
        case, size = cases_of(target)[index]
        try:
            theorems.append(_check_stored(trace_claim(claim_of(target), case), unpacked(certificate), target.lemmas))
        except (Rejected, NoTrace) as error:
            return f"the one for case {index} {size or ''} is rejected: {error}"
    return theorems


@task
def cited_by(target: Target, cases: list[int]) -> list[Declared]:
    """The claims that the traces of these cases cite."""
    cited: set[Reference] = set()
    for index in cases:
        with suppress(NoTrace):  # `recheck` reports it
            traced = trace_space(Space(claim_of(target), cases_of(target)[index][0]), Variant(hintless=True))
            cited.update(lemma.reference for lemma in traced.recorder.hints.cites if lemma.reference)
    return look_up(target, sorted(cited))


def _check_stored(goal: Goal, proof: Proof, lemmas: tuple[Theorem, ...]) -> Theorem:
    if "by" in proof:
        return check(goal, proof, lemmas)
    # Version 0.1.0 had one rule, and numbered some polynomials differently. Then the goal is proved again.
    try:
        return check(goal, {"by": "signs"} | proof)
    except Rejected:
        attempts = (prover.attempt(goal, int(prover.per_case * SCALES["deep"])) for prover in PROVERS)
        if (again := next((attempt.proof for attempt in attempts if attempt.proof), None)) is None:
            raise
        return check(goal, again)
