"""The units that call the provers, as a worker performs them. The kernel checks all that they propose."""

import gzip
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

import msgspec
import numpy as np

from verify.domains.base import EmptyDomain
from verify.domains.choice import fresh
from verify.errors import Disagreement
from verify.hunt.subject import Subject
from verify.instances.space import OutsideDomain, Point, decode
from verify.kernel.signs.checker import Rejected, check_certificate
from verify.kernel.verdict import Findings
from verify.numbers.text import decimal
from verify.numbers.values import Q
from verify.plan.case_record import dominates
from verify.plan.targets import Target, cases_of, subject_of, task
from verify.provers.signs import find_certificate
from verify.terms.graph import Trace


def _trace(subject: Subject) -> Trace:
    assert subject.traced is not None
    return subject.traced.trace


@task
def certify(target: Target, cases: list[int], work: float) -> list[tuple[bytes | None, int]]:
    """For each case a checked certificate, compressed, or None; and the work spent."""
    outcomes: list[tuple[bytes | None, int]] = []
    failed: list[dict[str, int]] = []
    for case in cases:
        size = cases_of(target)[case][1]
        if any(dominates(size, smaller) for smaller in failed):
            outcomes.append((None, 0))
            continue
        trace = _trace(subject_of(target, case))
        certificate, spent = find_certificate(trace, int(work))
        if certificate is None:
            failed.append(size)
            outcomes.append((None, spent))
            continue
        try:
            check_certificate(trace, certificate)
        except Rejected as error:
            raise Disagreement(f"the checker rejected a certificate that the search found ({error})") from None
        outcomes.append((gzip.compress(msgspec.json.encode(certificate), 1, mtime=0), spent))
    return outcomes


def _point(subject: Subject, numbers: list[Fraction]) -> Point:
    assert subject.traced is not None
    exact = {v.node: int(x) if v.integer else Q(x) for v, x in zip(subject.traced.trace.variables, numbers)}
    substitute = np.frompyfunc(lambda symbol: exact[symbol.node], 1, 1)
    return {
        name: fresh(value) if name in subject.space.case else substitute(value)
        for name, value in subject.traced.values.items()
    }


def _try(subject: Subject, numbers: list[Fraction], findings: Findings) -> None:
    with suppress(OutsideDomain, EmptyDomain):
        stored = subject.space.encode(_point(subject, numbers))
        decode(subject.claim, stored, subject.sizes)
        subject.judge(partial(decode, subject.claim, stored, subject.sizes), findings)


def _shown(subject: Subject, numbers: list[Fraction]) -> str:
    pairs: list[Any] = list(zip(_trace(subject).variables, numbers))
    return ", ".join(f"{variable.name} = {decimal(Q(x))}" for variable, x in pairs[:12]) + ", ..." * (len(pairs) > 12)


@task
def solve(target: Target, case: int, work: float) -> tuple[Findings, int]:
    from verify.kernel.solver import decision as smt  # Z3 is slow to import

    subject, findings = subject_of(target, case), Findings()
    answer = smt.solve(_trace(subject), int(work))
    if answer.status == "proved":
        findings.proof = "solver"
    elif answer.status != "unknown":
        _try(subject, answer.point, findings)
        if answer.status == "irrational" and not findings.failures:
            point = _shown(subject, answer.point)
            findings.doubt = f"the solver breaks it at an irrational point, which cannot be confirmed: {point}"
    return findings, answer.spent


@task
def satisfy(target: Target, case: int, work: float) -> tuple[Findings, int]:
    """Looks for an instance that meets the hypotheses, or proves that there is none."""
    from verify.kernel.solver import decision as smt

    subject, findings = subject_of(target, case), Findings()
    answer = smt.satisfy(_trace(subject), int(work))
    if answer.status == "proved":
        findings.empty = "solver"
    elif answer.status != "unknown":
        _try(subject, answer.point, findings)
        if answer.status == "irrational" and not findings.met:
            findings.doubt = f"the hypotheses were met only at an irrational point: {_shown(subject, answer.point)}"
    return findings, answer.spent
