"""The proof of a whole claim at once: for every size, and for every step of an orbit."""

from contextlib import suppress
from dataclasses import replace

from verify.domains.integers import Integers
from verify.errors import Disagreement
from verify.kernel.proofs import Rejected, packed
from verify.kernel.theorem import check
from verify.language.claims import Claim
from verify.plan.batches import spread
from verify.plan.budget import stall_seconds
from verify.plan.case_record import WholeProof
from verify.plan.examination import Examination
from verify.plan.targets import Target, cases_of, claim_of, task
from verify.pool.units import Lost, Plan, Unit, outcomes_of
from verify.results import Problem
from verify.terms.outline import Outline
from verify.trace.every_size.agreement import compare_with_runs
from verify.trace.every_size.goals import Symbolic, run_symbolically
from verify.trace.every_size.obligations import open_obligation, refusal
from verify.trace.every_size.values import Refused
from verify.trace.tracer import NoTrace, trace_claim

WORK = 20_000_000  # for the direct proof, or the induction that the claim names, at standard effort
EARLY_WORK = 1_000_000  # the same for a claim with no hints, before its first sizes are proved
UNASKED_SHARE = 20  # a claim with no open size, orbit, citation or `induct` gets one such part of it
ALL_ATTEMPTS = 2  # the guard against a stalled solver allows for so many times that work
FIRST_CASES, COMPARED_CASES = 12, 4  # the goal is compared with plain runs in so many of the first cases


def prove_early(exam: Examination) -> Plan[None]:
    """Spares a claim about every size the long hunt at each. Unless its author has written a proof, it is brief."""
    if not (exam.target.open_sizes and _is_allowed(exam)):
        return
    if is_written(exam):
        exam.whole = yield from _attempt(exam, WORK)
        exam.tried_whole_with = exam.target.lemmas
        return
    whole = yield from _attempt(exam, EARLY_WORK)
    if whole.proved_by:
        exam.whole = whole
    elif whole.stalled:  # a longer attempt would ask the solver the same, and wait many times as long
        exam.tried_whole_with = exam.target.lemmas


def is_written(exam: Examination) -> bool:
    return any(case.hinted or case.findings.cites for case in exam.cases)


def prove_whole(exam: Examination) -> Plan[None]:
    """Comes after the hunt at all sizes, since a false goal would eat the whole budget."""
    is_new = not exam.whole.proved_by and exam.tried_whole_with != exam.target.lemmas
    if is_new and _is_allowed(exam) and _is_promising(exam):
        exam.whole = yield from _attempt(exam, WORK)
        exam.tried_whole_with = exam.target.lemmas


def _is_allowed(exam: Examination) -> bool:
    resized = exam.target.settings.sizes.keys() & {name for size in exam.sizes for name in size}
    return "prove" in exam.engines and not resized and any(case.findings.met for case in exam.cases)


def _is_promising(exam: Examination) -> bool:
    """Ties may leave a claim undecided by its runs, and are no obstacle to a proof."""
    return not exam.cut_short and exam.judgement().verdict in ("tested", "undecided")


def _attempt(exam: Examination, standard_work: int) -> Plan[WholeProof]:
    """`proved` and `every_size` are read from what it returns. Raises Lost."""
    work = int(standard_work * exam.budget.provers)
    endless = any(case.findings.endless for case in exam.cases)
    unit = Unit(try_whole, exam.target, work, endless)
    (outcome,) = yield from outcomes_of([unit.guarded(stall_seconds(ALL_ATTEMPTS * work))])
    if isinstance(outcome, Disagreement):
        raise Lost(Problem(str(outcome)))
    return WholeProof(stalled=outcome.timed_out) if isinstance(outcome, Lost) else outcome


@task
def try_whole(target: Target, work: int, endless: bool) -> WholeProof | Disagreement:
    """A disagreement is returned, since the loss of a guarded unit is passed over."""
    try:
        return _try_whole(target, work, endless)
    except Disagreement as disagreement:
        return disagreement


def _try_whole(target: Target, work: int, endless: bool) -> WholeProof:
    claim = claim_of(target)
    wanted = bool(target.open_sizes or claim.induct or claim.orbits or endless)
    if not (wanted or target.lemmas or _has_open_integer(claim)):
        return WholeProof()
    try:
        symbolic = run_symbolically(claim)
    except Refused as refused:
        return WholeProof(obligation=refusal(claim, refused) if wanted else None)
    cases = spread([case for case, _ in cases_of(target)[:FIRST_CASES]], COMPARED_CASES)
    compared = compare_with_runs(claim, symbolic, cases)

    from verify.provers.every_size.attempts import prove  # Z3 is slow to import

    outline, unproved = citable(symbolic, {lemma.goal for lemma in target.lemmas})
    induct = symbolic.declared[claim.induct].variable if claim.induct else None
    outcome = prove(outline, work if wanted or target.lemmas else work // UNASKED_SHARE, induct)
    if outcome.proof is None:
        where = outcome.position, outcome.induction, outcome.base, outcome.exhausted
        return WholeProof(obligation=open_obligation(claim, symbolic, *where, unproved) if wanted else None)
    if not compared:
        return WholeProof(obligation=refusal(claim, Refused("no plain run could be compared with its goal")))
    try:
        theorem = check(outline.goal, outcome.proof, target.lemmas)
    except Rejected as error:
        raise Disagreement(f"the kernel rejected a proof for every size ({error})") from None
    return WholeProof(outline.goal.digest, theorem, packed(outcome.proof))


def _has_open_integer(claim: Claim) -> bool:
    """One on which an induction could go."""
    return any(type(d) is Integers and d.lo is not None and d.hi is None for d in claim.domains.values())


def citable(symbolic: Symbolic, theorems: set[str]) -> tuple[Outline, list[str]]:
    """The outline with only those uses whose lemmas are theorems; and the names of the others."""
    proved = {own: _as_proved(own, lemma, theorems) for own, lemma in symbolic.cited.items()}
    uses = tuple(use._replace(lemma=lemma) for use in symbolic.outline.uses if (lemma := proved[use.lemma]))
    return replace(symbolic.outline, uses=uses), [symbolic.cited[own].name for own in proved if not proved[own]]


def _as_proved(outline: Outline, lemma: Claim, theorems: set[str]) -> Outline | None:
    """A lemma about a few numbers has mostly been proved from its trace, which has the same variables."""
    if outline.goal.digest in theorems:
        return outline
    is_structural = any(getattr(domain, "structural", False) for domain in lemma.domains.values())
    if not is_structural and all(variable.term.operation == "var" for variable in outline.goal.variables):
        with suppress(NoTrace):
            traced = trace_claim(lemma, {}).without_hints()
            return Outline(traced) if traced.digest in theorems else None
    return None
