"""The units that call the provers, as a worker performs them. The kernel checks all that they propose."""

from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

import numpy as np

from verify.domains.base import EmptyDomain
from verify.errors import Disagreement
from verify.hunt.prepared_case import PreparedCase
from verify.instances.space import OutsideDomain, Point, decode
from verify.kernel.proofs import Proof, Rejected, packed
from verify.kernel.theorem import Theorem, check
from verify.kernel.verdict import Findings
from verify.numbers.text import decimal
from verify.numbers.values import Q
from verify.plan.case_record import dominates
from verify.plan.targets import Target, cases_of, prepare, task
from verify.provers.hints import citable, with_hints
from verify.provers.protocol import Prover
from verify.provers.simple_points import simple_point
from verify.provers.solver import SOLVER
from verify.terms.goal import Goal
from verify.usercode.copies import fresh

SHOWN_VARIABLES = 12


@dataclass
class Tried:
    """What came of one prover on one case."""

    findings: Findings = field(default_factory=Findings)
    spent: int = 0
    certificate: bytes | None = None  # unless the proof rests on the solver alone
    stopped: str = ""


def _goal(prepared: PreparedCase) -> Goal:
    assert prepared.traced is not None
    return prepared.traced.goal


def accepted(target: Target, goal: Goal, proof: Proof, prover: str, spent: int) -> Tried:
    theorem = _checked(goal, proof, prover, target.lemmas)
    return Tried(Findings(proof=theorem), spent, packed(proof) if "certificate" in theorem.trusts else None)


def _checked(goal: Goal, proof: Proof, prover: str, lemmas: tuple[Theorem, ...] = ()) -> Theorem:
    try:
        return check(goal, proof, lemmas)
    except Rejected as error:
        raise Disagreement(f"the kernel rejected a proof that the prover {prover} found ({error})") from None


@task
def try_prover(target: Target, prover: Prover, cases: list[int], work: int) -> list[Tried]:
    """One that fails at a size is not tried at larger ones."""
    outcomes, failed = [], list[dict[str, int]]()
    for case in cases:
        size = cases_of(target)[case][1]
        hopeless = any(dominates(size, smaller) for smaller in failed)
        outcomes.append(Tried() if hopeless else _try_one(target, prepare(target, case), prover, work))
        if not (hopeless or outcomes[-1].findings.proof):
            failed.append(size)
    return outcomes


def _try_one(target: Target, prepared: PreparedCase, prover: Prover, work: int) -> Tried:
    goal = _goal(prepared)
    cited = citable(goal, {lemma.goal for lemma in target.lemmas})
    attempt = with_hints(prover.attempt, goal, work, cited)
    if cited and attempt.proof is None and attempt.point is None:  # a lemma's terms may be beyond this prover
        first, attempt = attempt, with_hints(prover.attempt, goal, work, [])
        attempt.spent += first.spent
    if attempt.proof is not None:
        return accepted(target, goal, attempt.proof, prover.name, attempt.spent)
    tried = Tried(spent=attempt.spent, stopped=attempt.stopped)
    if attempt.point is not None:
        _run_at(prepared, attempt.point, tried.findings)
        if attempt.rounded and not tried.findings.failures:
            point = _shown(prepared, attempt.point)
            tried.findings.doubt = f"the solver breaks it at an irrational point, which cannot be confirmed: {point}"
    return tried


@task
def try_to_satisfy(target: Target, case: int, work: int) -> list[Tried]:
    """Looks for an instance that meets the hypotheses, or proves that there is none."""
    prepared = prepare(target, case)
    emptiness = _goal(prepared).emptiness()
    attempt = SOLVER.attempt(emptiness, work)
    findings = Findings()
    if attempt.proof is not None:
        findings.empty = _checked(emptiness, attempt.proof, SOLVER.name)
    elif attempt.point is not None:
        _run_at(prepared, attempt.point, findings)
        if attempt.rounded and not (findings.met or findings.failures):
            simple = simple_point(_goal(prepared), work)
            attempt.spent += simple.spent
            if simple.point is not None:
                _run_at(prepared, simple.point, findings)
        if attempt.rounded and not (findings.met or findings.failures):
            findings.doubt = f"the hypotheses were met only at an irrational point: {_shown(prepared, attempt.point)}"
    return [Tried(findings, attempt.spent)]


def _point(prepared: PreparedCase, numbers: list[Fraction]) -> Point:
    assert prepared.traced is not None
    exact = {v.term: int(x) if v.term.integer else Q(x) for v, x in zip(_goal(prepared).variables, numbers)}
    substitute = np.frompyfunc(lambda symbol: exact[symbol.term], 1, 1)
    return {
        name: fresh(value) if name in prepared.space.case else substitute(value)
        for name, value in prepared.traced.values.items()
    }


def _run_at(prepared: PreparedCase, numbers: list[Fraction], findings: Findings) -> None:
    with suppress(OutsideDomain, EmptyDomain):
        stored = prepared.space.encode(_point(prepared, numbers))
        decode(prepared.claim, stored, prepared.sizes)
        prepared.judge(partial(decode, prepared.claim, stored, prepared.sizes), findings)


def _shown(prepared: PreparedCase, numbers: list[Fraction]) -> str:
    pairs = [f"{variable.name} = {decimal(Q(x))}" for variable, x in zip(_goal(prepared).variables, numbers)]
    return ", ".join(pairs[:SHOWN_VARIABLES]) + ", ..." * (len(pairs) > SHOWN_VARIABLES)
