"""Checks one step of a proof by analysis, and hands on the goals that are left.

    {"by": "analysis", "rule": "cells", "cuts": [...]}                    a bisection, as in `cells.py`
    {"by": "analysis", "rule": name, "terms": [...], "proofs": [...]}     one of `RULES`

A rule's premises that are evident, or are identities of the normal form, need no proof. The others have one each.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from flint import ctx

from verify.kernel.analysis import inequalities, regions, zeros
from verify.kernel.analysis.cells import check_cuts
from verify.kernel.analysis.forms import Forms
from verify.kernel.analysis.intervals import Enclosures
from verify.kernel.analysis.problems import PRECISION, Problem, read
from verify.kernel.analysis.ratios import ZERO
from verify.kernel.analysis.regions import need
from verify.kernel.proofs import Checking, Proof, Rejected, Work, with_proofs
from verify.terms.goal import Goal
from verify.terms.operations import OPERATIONS
from verify.terms.term import Term, decode, subterms

WORK_PER_PREMISE, WORK_PER_TERM = 40, 3

# Each with the sorts of its terms: n for a number and c for a condition. A star allows any count.
RULES: dict[str, tuple[Callable[..., list[Problem]], str]] = {
    "both": (regions.both, ""),
    "either": (regions.either, "c"),
    "cases": (regions.cases, "c"),
    "refute": (regions.refute, "c"),
    "branch": (regions.branch, "n"),
    "relax": (regions.relax, "c*"),
    "peel": (regions.peel, "n"),
    "split": (regions.split, "nn"),
    "interior": (regions.interior, ""),
    "periodic": (regions.periodic, "nn"),
    "change": (regions.change, "nnnc"),
    "solve": (regions.solve, "cnnnn"),
    "evident": (lambda p: [p], ""),
    "product": (inequalities.product, "n*"),
    "summands": (inequalities.summands, "nn"),
    "logs": (inequalities.logs, "nn"),
    "powers": (inequalities.powers, "nnn"),
    "anchor": (inequalities.anchor, "nnc"),
    "tangent": (inequalities.tangent, "nn"),
    "chord": (inequalities.chord, "n"),
    "vanishing": (zeros.vanishing, "nn"),
}


@contextmanager
def arithmetic() -> Iterator[None]:
    """Arb's precision and the length of its series are global."""
    before = ctx.prec, ctx.cap
    ctx.prec, ctx.cap = PRECISION, zeros.MAX_ORDER + zeros.FURTHER_TERMS + 1
    try:
        yield
    finally:
        ctx.prec, ctx.cap = before


def check_analysis(goal: Goal, proof: Proof, checking: Checking) -> None:
    with arithmetic():
        problem = read(goal)
        if proof.get("rule") == "cells":
            check_cuts(problem, proof.get("cuts"), checking.work)
            return
        try:
            terms = decode(proof.get("terms"))
        except ValueError as error:
            raise Rejected(str(error)) from None
        left = premises(problem, proof.get("rule"), terms, checking.work)
    for premise, own in with_proofs(left, proof.get("proofs")):
        checking.require(premise.goal(), own)


def premises(problem: Problem, name: Any, terms: Sequence[Term], work: Work) -> list[Problem]:
    """What is left to prove after one rule."""
    need(type(name) is str and name in RULES, "it names no rule of analysis")
    rule, sorts = RULES[name]
    given = "".join("c" if OPERATIONS[term.operation].condition else "n" for term in terms)
    need(given == (sorts[0] * len(terms) if "*" in sorts else sorts), "the terms do not suit the rule")
    for term in subterms(terms, problem.terms):
        known = term.operation not in ("var", "bound") and OPERATIONS[term.operation].kind != "binder"
        need(known, "a term has a variable that the problem has not")
    made = rule(problem, *terms)
    work.charge(sum(WORK_PER_PREMISE + WORK_PER_TERM * len(premise.terms) for premise in [problem, *made]))
    return [premise for premise in dict.fromkeys(made) if not is_settled(premise, work)]


def is_settled(problem: Problem, work: Work) -> bool:
    if problem.conclusion.operation == "eq":
        left, right = problem.conclusion.arguments
        with suppress(Rejected):
            if Forms(problem.cell, work).of(left - right) == ZERO:
                return True
    return problem.is_evident(Enclosures(problem.cell, work))
