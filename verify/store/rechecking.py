"""Checks stored certificates against goals traced afresh. It runs in a worker."""

from collections.abc import Iterable
from contextlib import suppress

from verify.instances.space import Space
from verify.kernel.every_size.checker import require_total
from verify.kernel.proofs import Proof, Rejected, unpacked
from verify.kernel.theorem import Theorem, check
from verify.language.claims import Claim
from verify.language.variants import Variant
from verify.plan.budget import SCALES
from verify.plan.examination import WHOLE
from verify.plan.lemmas import Declared, Reference, look_up
from verify.plan.targets import Target, cases_of, claim_of, task
from verify.provers import PROVERS
from verify.terms.goal import Goal
from verify.trace.every_size.goals import run_symbolically
from verify.trace.every_size.values import Refused
from verify.trace.tracer import NoTrace, trace_claim, trace_space


@task
def recheck(target: Target, certificates: list[tuple[int, bytes]]) -> list[Theorem] | str:
    """Their theorems, or why one of them fails."""
    theorems = []
    for index, certificate in certificates:
        try:
            proof = unpacked(certificate)
            if index == WHOLE:
                require_total(proof)
            theorems.append(_check_stored(_goal(target, index), proof, target.lemmas))
        except (Rejected, NoTrace, Refused) as error:
            which = "the whole claim" if index == WHOLE else f"case {index} {cases_of(target)[index][1] or ''}"
            return f"the one for {which} is rejected: {error}"
    return theorems


def _goal(target: Target, case: int) -> Goal:
    claim = claim_of(target)
    return run_symbolically(claim).outline.goal if case == WHOLE else trace_claim(claim, cases_of(target)[case][0])


@task
def cited_by(target: Target, cases: list[int]) -> list[Declared]:
    """The claims that the traces of these cases cite."""
    cited: set[Reference] = set()
    for index in cases:
        with suppress(NoTrace, Refused):  # `recheck` reports it
            cited.update(lemma.reference for lemma in _cited_in(target, index) if lemma.reference)
    return look_up(target, sorted(cited))


def _cited_in(target: Target, case: int) -> Iterable[Claim]:
    claim = claim_of(target)
    if case == WHOLE:
        return run_symbolically(claim).cited.values()
    return trace_space(Space(claim, cases_of(target)[case][0]), Variant(hintless=True)).recorder.hints.cites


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
