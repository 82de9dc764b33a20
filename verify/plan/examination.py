"""The state of one pass over a claim, or over a variant of it. The stages in `stages/` fill it in."""

from verify.kernel.theorem import Theorem
from verify.kernel.verdict import Judgement, settle
from verify.plan.budget import Budget
from verify.plan.case_record import CaseRecord, Closest, WholeProof
from verify.plan.coverage import lacking_choice, untried
from verify.plan.targets import Target
from verify.results import Example, Obligation

WHOLE = -1


class Examination:
    def __init__(self, target: Target, sizes: list[dict[str, int]], budget: Budget, measuring: bool = True) -> None:
        """`measuring` asks for the tightest instances even of proved cases."""
        self.target, self.sizes, self.budget, self.measuring = target, sizes, budget, measuring
        self.engines = target.settings.engines
        self.cases = [CaseRecord(unreached="it was not tried") for _ in sizes]
        self.closest: dict[tuple[int, str], Closest] = {}
        self.cut_short = "it was interrupted"
        self.lacking = ""  # a part with no evidence
        self.horizon = len(sizes)  # a witness in a case before this one ends the hunt
        self.hard = False  # the witness took more than the first look
        self.known: tuple[int, Example] | None = None  # a witness from an earlier run, confirmed again
        self.whole = WholeProof()
        self.tried_whole_with: tuple[Theorem, ...] | None = None  # the lemmas of the last full attempt at it
        self.supporting = False  # the claim is a step of a proof or an addition, and none of the results
        self.obligation: Obligation | None = None  # that its hints left open in some case
        self.trusted: set[str] = set()  # the functions that it rests on, those of its lemmas included
        self.consulted: set[str] = set()  # the ids of the lemmas that it waited for, and of theirs

    def judgement(self) -> Judgement:
        unreached = next((case.unreached for case in self.cases if case.unreached), "")
        return settle(
            [case.findings for case in self.cases],
            self.cut_short,
            unreached and f"no size was reached: {unreached}",
            untried(self.engines, self.cases),
            self.lacking or lacking_choice(self.cases, self.target.promoted),
            open_ended=bool(self.target.open_sizes),
            whole=self.whole.proved_by,
        )

    def close(self) -> None:
        """Frees what only further instances would need, which is most of its memory."""
        for case in self.cases:
            case.findings.held.close()
            case.findings.tied.close()

    @property
    def certificates(self) -> dict[int, bytes]:
        """By case; or that of the whole claim alone, at WHOLE."""
        if self.whole.certificate:
            return {WHOLE: self.whole.certificate}
        return {index: case.certificate for index, case in enumerate(self.cases) if case.certificate}

    @property
    def theorems(self) -> list[Theorem]:
        """What another claim may cite. Only a proved claim has any."""
        found = [self.whole.proved_by, *(case.findings.proved_by for case in self.cases)]
        return list(dict.fromkeys(filter(None, found))) if self.judgement().verdict == "proved" else []

    @property
    def decided(self) -> bool:
        return any(case.findings.broken for case in self.cases[: self.horizon])

    def open_cases(self) -> list[int]:
        return [
            i
            for i, case in enumerate(self.cases)
            if not (case.unreached or case.findings.proved_by or case.findings.exhausted)
        ]
