"""All that is learnt about one claim in one run, and its result at any moment."""

from collections.abc import Iterable
from dataclasses import replace

import msgspec

from verify.kernel.verdict import mismatch, trusts_of
from verify.language.variants import Variant
from verify.loading.addresses import Address
from verify.plan.budget import SCALES, Budget
from verify.plan.case_record import CaseRecord
from verify.plan.constant_diagnosis import best_asked_for, mending_values
from verify.plan.coverage import limit_terms, reach, unmet_choices
from verify.plan.diagnosis import failing_parts, holding_parts, needed_hypotheses, tightest_instances, unsure_parts
from verify.plan.examination import Examination
from verify.plan.lemmas import Declared, Lemmas, Roster
from verify.plan.listing import list_cases
from verify.plan.salvage import salvage
from verify.plan.single_instances import locate
from verify.plan.stages.growth import grow, revisit
from verify.plan.stages.order import run_stages
from verify.plan.stages.shrinking import shrink
from verify.plan.targets import Target
from verify.plan.whole_claim import prove_whole
from verify.pool.units import Lost, Plan, result_of
from verify.results import (
    FAILING,
    HOLDING,
    BestConstant,
    ClaimResult,
    HypothesisResult,
    PartResult,
    Problem,
    Settings,
    SizeResult,
    Values,
)


class ClaimRecord:
    def __init__(
        self,
        address: Address,
        declared: ClaimResult,
        settings: Settings,
        roster: Roster,
        stored: Values | None = None,
        waiting: tuple[str, ...] = (),
    ) -> None:
        """`stored` is a witness from an earlier run, to try first. It is checked for the sake of those `waiting`."""
        self.lemmas = Lemmas(roster, (*waiting, declared.id))
        self.declared, self.stored = declared, stored
        self.main = Examination(Target(address, settings), [], Budget().scaled(SCALES[settings.effort]))
        self.problem: Problem | None = None
        self.parts: dict[str, PartResult] = {}
        self.hypotheses: list[HypothesisResult] = []
        self.best: list[BestConstant] = []

    def plan(self) -> Plan[None]:
        """Raises Lost, which is for `cut_off`."""
        try:
            yield from self.examine()
            yield from self._diagnose()
        except Lost as lost:
            if lost.timed_out and self.main.cases:
                yield from salvage(self.main, lost.leads)
            raise

    def examine(self) -> Plan[None]:
        target, sizes = yield from result_of(list_cases, self.main.target)
        main = self.main = Examination(target, sizes, self.main.budget)
        main.supporting = self.declared.role in ("step", "addition")
        if self.stored is not None:
            main.known = yield from result_of(locate, main.target, self.stored)
        yield from run_stages(main, self.lemmas.consult)
        yield from shrink(main, main.budget.shrink)
        if _fails_at_a_step(main):
            main = self.main = yield from _without_hints(main)
        yield from self.lemmas.consult(main)  # a later run may have come to another citation
        yield from self._grow(main)
        yield from prove_whole(main)

    def _grow(self, main: Examination) -> Plan[None]:
        """Past the first sizes: to an earlier witness if there is one, and otherwise step by step."""
        first = len(main.cases)
        if self.stored is not None and main.target.open_sizes and main.judgement().verdict == "tested":
            yield from revisit(main, self.stored)
        yield from grow(main)
        if len(main.cases) > first:
            yield from shrink(main, main.budget.shrink)

    def _diagnose(self) -> Plan[None]:
        main = self.main
        if self.declared.constants:
            yield from best_asked_for(main, self.best)  # which may change the verdict
        if main.judgement().verdict in HOLDING:
            self.parts = {part.name: part for part in holding_parts(main)}
        yield from unsure_parts(main, self.parts)  # which may change the verdict
        verdict = main.judgement().verdict
        if verdict == "refuted":
            yield from failing_parts(main, self.parts)
            if self.declared.constants:
                yield from mending_values(main, list(self.declared.constants), self.best)
        elif verdict in HOLDING:
            yield from tightest_instances(main, self.parts)
            yield from needed_hypotheses(main, self.hypotheses)

    def cut_off(self, lost: Lost) -> None:
        """Running out of time keeps what was found. Any other loss is the claim's error."""
        if lost.timed_out:
            self.main.cut_short = lost.problem.message
        else:
            self.problem = lost.problem

    def for_others(self) -> Examination | Lost:
        """What a claim that waited for this one gets. After an error, none of its findings can be relied on."""
        if self.problem or self.main.judgement().verdict == "error":
            return Lost(Problem(f"It waits for {self.declared.id}, which ended in an error. Mend that first."))
        self.main.trusted = self._trusted()
        return self.main

    def _trusted(self) -> set[str]:
        inherited = (lemma.trusted for lemma in self.lemmas.relied_on(self.main).values())
        return set(self.declared.trusted).union(*(case.findings.trusted for case in self.main.cases), *inherited)

    def result(self) -> ClaimResult:
        main, result = self.main, msgspec.structs.replace(self.declared)
        judgement, cases = main.judgement(), main.cases
        result.verdict, result.reason, result.trusts = judgement.verdict, judgement.reason, judgement.trusts
        if self.problem:
            result.verdict, result.reason, result.trusts, result.problem = "error", "", [], self.problem
        elif judgement.witness:
            result.witness, result.evidence = judgement.witness.values, judgement.witness.evidence
            if result.verdict == "error":
                result.problem, result.witness = judgement.witness.evidence.problem, result.witness or None
        result.instances = sum(case.findings.instances for case in cases)
        result.at_least = not all(case.findings.counted_exactly for case in cases)
        if result.verdict == "tested":
            result.reached = reach(cases, list(result.domains))
        if result.verdict in HOLDING:
            result.unmet = unmet_choices(cases)
        result.limit_terms = limit_terms(cases, result.verdict)
        result.ties = sum(case.findings.distinct_ties for case in cases)
        result.unsettled = sum(case.findings.unsettled for case in cases if not case.findings.proved_by)
        result.trusted = sorted(self._trusted())
        result.untraced = next((case.untraced for case in cases if case.untraced), None)
        by_size: dict[tuple[tuple[str, int], ...], list[CaseRecord]] = {}
        for size, case in zip(main.sizes, cases):
            by_size.setdefault(tuple(size.items()), []).append(case)
        result.sizes = [_size_result(dict(size), group, not self.problem) for size, group in by_size.items()]
        for run in result.sizes:
            run.further = any(set(size) <= run.size.items() for size in main.target.further)
        if result.verdict == "proved":  # a proof of the whole claim covers the sizes that have none of their own
            for covered in result.sizes:
                covered.proved_by = covered.proved_by or result.trusts
        result.parts, result.hypotheses = list(self.parts.values()), self.hypotheses
        result.best = self.best
        result.open_sizes = list(main.target.open_sizes)
        result.every_size = result.verdict == "proved" and bool(result.open_sizes)
        if result.verdict in ("tested", "undecided"):
            result.obligation = main.whole.obligation or main.obligation
            result.stopped = _why_provers_stopped(cases)
        result.cites, result.calls = self.lemmas.cites, self.lemmas.calls
        result.uses = list(dict.fromkeys(result.uses + result.cites))
        if result.verdict == "proved":
            result.follows_from = list(self.lemmas.relied_on(main))
        result.mismatch = mismatch(result)
        return result


def roster_of(reported: Iterable[Address], settings: Settings) -> Roster:
    def check(lemma: Declared, waiting: tuple[str, ...]) -> Plan[Examination]:
        record = ClaimRecord(*lemma, settings, roster, waiting=waiting)
        yield from record.examine()
        if isinstance(found := record.for_others(), Lost):
            raise found
        return found

    roster = Roster(reported, check)
    return roster


def _why_provers_stopped(cases: list[CaseRecord]) -> dict[str, str]:
    """For each, its reason at the first case that is open."""
    reasons: dict[str, str] = {}
    for case in (case for case in cases if not case.findings.proved_by):
        reasons |= {name: why for name, why in case.stopped.items() if name not in reasons}
    return reasons


def _fails_at_a_step(main: Examination) -> bool:
    witness = main.judgement().witness
    checks = witness.evidence.checks if witness and witness.evidence.outcome == "error" else []
    return any(check.kind == "step" and check.holds is False for check in checks)


def _without_hints(main: Examination) -> Plan[Examination]:
    """A step that fails ends the hunt. The claim itself may be false too, and that is the finding to report."""
    bare = Examination(replace(main.target, variant=Variant(hintless=True)), main.sizes, main.budget)
    yield from run_stages(bare)
    yield from shrink(bare, bare.budget.shrink)
    return bare if bare.judgement().verdict in FAILING else main


def _size_result(size: dict[str, int], cases: list[CaseRecord], trusted: bool) -> SizeResult:
    result = SizeResult(size, len(cases))
    result.instances = sum(case.findings.instances for case in cases)
    result.at_least = not all(case.findings.counted_exactly for case in cases)
    result.ties = sum(case.findings.distinct_ties for case in cases)
    result.unreached = next((case.unreached for case in cases if case.unreached), "")
    proofs = {case.findings.proved_by for case in cases}
    heights = [case.height for case in cases if not case.findings.proved_by]
    if None not in proofs and trusted:
        result.proved_by = trusts_of(proofs)
    elif heights and None not in heights and not any(case.findings.failures for case in cases):
        result.height = max(min(height for height in heights if height is not None), 0) or None
    return result
