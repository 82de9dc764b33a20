"""What is wrong with a paper: its findings in order, its numbered results and the state of their proofs."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from verify.report.inferences import edges, edges_text, obligation_text
from verify.report.scope import FAILING, listed, proved_where, scope
from verify.results import HOLDING, ClaimResult, Paper, Results

MAX_STEPS_NAMED = 12  # each claim of a long proof would otherwise name all those before it


@dataclass(frozen=True)
class Kind:
    key: str
    name: str
    heading: str
    meaning: str
    serious: bool


# Most serious first.
KINDS = {
    kind.key: kind
    for kind in [
        Kind("error", "error", "Errors", "False as stated.", True),
        Kind(
            "undeclared",
            "undeclared failure",
            "Undeclared failures",
            "Not the failure declared, if any. The fault may lie in the mathematics or in its encoding.",
            True,
        ),
        Kind(
            "hypothesis",
            "missing hypothesis",
            "Missing hypotheses",
            "Fails in a case that the text does not exclude.",
            True,
        ),
        Kind(
            "misprint",
            "misprint",
            "Misprints",
            "A slip in the text, which may be the transcription's.",
            False,
        ),
        Kind(
            "equality",
            "equality case",
            "Equality cases",
            "A strict inequality whose sides can be equal.",
            False,
        ),
        Kind("reading", "one reading", "Readings", "False on one reading of ambiguous text.", False),
        Kind("open", "not settled", "Not settled", "The check gave no answer, or not the declared one.", False),
    ]
}
PROOF_STATES = {
    "holds": "checked steps hold",
    "slips": "harmless slips",
    "gap": "gap",
    "unconfirmed": "not confirmed",
}


def finding_kind(claim: ClaimResult) -> Kind | None:
    """A flaw is only a declaration: it names a finding once the check has borne it out."""
    if claim.verdict in FAILING:
        declared = claim.flaw is not None and claim.flaw.expects == claim.verdict and not claim.mismatch
        return KINDS[claim.flaw.kind if claim.flaw and declared else "undeclared"]
    return KINDS["open"] if claim.verdict not in HOLDING or claim.mismatch or claim.flaw else None


def flaw_text(claim: ClaimResult) -> str:
    if claim.flaw is None:
        return ""
    borne_out = finding_kind(claim) is KINDS[claim.flaw.kind]
    caveat = "" if borne_out else " (declared, not confirmed)"
    return f"{KINDS[claim.flaw.kind].name}{caveat}: {claim.flaw.sentence}"


def anchor(claim_id: str) -> str:
    """A link target that is safe anywhere, and differs for different ids."""
    return "claim-" + re.sub(r"[^A-Za-z0-9_.]", lambda match: f"-{ord(match[0]):x}-", claim_id)


def group_of(claim: ClaimResult) -> str:
    return claim.id.rpartition(".")[0]


def result_name(claim: ClaimResult) -> str:
    """The label up to a comma or a bracket. "Equation (1)" keeps its number."""
    return re.split(r",|\[|\((?![0-9][0-9.]*[a-z]?\))", claim.label, maxsplit=1)[0].strip() or claim.label


def _beyond(name: str, claim: ClaimResult) -> str:
    """What a label adds to the name of its result."""
    rest = re.fullmatch(re.escape(name) + r"(?:[,:] *(.+)| *\((.+)\))", claim.label)
    return (rest[1] or rest[2]) if rest else claim.label or claim.id


def _natural(name: str) -> str:
    """A key that puts Lemma 2 before Lemma 10."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(9), name)


@dataclass
class NumberedResult:
    name: str
    main: ClaimResult
    variants: list[ClaimResult]


class Review:
    """Results, with the cross-references that every format needs."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.by_id = {claim.id: claim for claim in results.claims}
        self.kinds = {claim.id: kind for claim in results.claims if (kind := finding_kind(claim))}
        self.groups: dict[str, list[ClaimResult]] = {}
        self.repaired_by: dict[str, list[ClaimResult]] = {}
        self.used_by: dict[str, list[ClaimResult]] = {}
        for claim in results.claims:
            self.groups.setdefault(group_of(claim), []).append(claim)
            for target in claim.repairs:
                self.repaired_by.setdefault(target, []).append(claim)
            for target in edges(claim):
                self.used_by.setdefault(target, []).append(claim)

    def paper(self, group: str) -> Paper:
        return next((p for p in self.results.papers if p.group == group), Paper(group, group or "Claims"))

    def papers(self) -> list[Paper]:
        return [self.paper(group) for group in self.groups]

    def findings(self, group: str | None = None) -> list[tuple[Kind, list[ClaimResult]]]:
        """By kind, most serious first; within a kind, results before steps, then as declared."""
        claims = self.results.claims if group is None else self.groups[group]
        ordered = sorted(claims, key=lambda claim: claim.role != "result")
        by_kind = [(kind, [c for c in ordered if self.kinds.get(c.id) is kind]) for kind in KINDS.values()]
        return [(kind, claims) for kind, claims in by_kind if claims]

    def finding_text(self, claim: ClaimResult) -> str:
        """The declared sentence only where the check bore it out."""
        if claim.flaw and self.kinds.get(claim.id) is KINDS[claim.flaw.kind]:
            return claim.flaw.sentence
        surprise = f" Unexpected: {claim.mismatch.rstrip('.')}." if claim.flaw and claim.mismatch else ""
        return f"{claim.verdict.capitalize()}: {scope(claim).rstrip('.')}.{surprise}"

    def qualifier(self, claim: ClaimResult) -> str:
        """What must stand beside the bare verdict for it to be fair."""
        if claim.verdict == "proved":
            return proved_where(claim)
        return self.kinds[claim.id].name if claim.verdict in FAILING else ""

    def remarks(self, result: NumberedResult) -> list[tuple[ClaimResult, str, str]]:
        """What the two states in a result's row leave out: a claim, words to link to it, and what follows."""
        main = result.main
        remarks = []
        for claim in [main, *result.variants]:
            if claim.verdict in FAILING and main.verdict in FAILING:
                remarks.append((claim, self.kinds[claim.id].name.capitalize(), f": {self.finding_text(claim)}"))
            elif claim.verdict in FAILING:
                name = _beyond(result.name, claim)
                remarks.append((claim, "A variant fails", f": {name} ({self.kinds[claim.id].name})."))
        if main.proof and self.proof_state(main) == "gap":
            faults = [self.by_id[step] for step in self._failing(main.proof.faults)]
            gaps = [(c, "Gap", f" at “{_beyond(result.name, c)}”. {self.finding_text(c)}") for c in faults]
            remarks = [*remarks, *gaps] if main.verdict in FAILING else [*gaps, *remarks]
        repairs = [c for c in self.repaired_by.get(main.id, []) if c.verdict in HOLDING]
        return remarks + [(c, "A repaired form", f" {standing(c)}.") for c in repairs if main.verdict in FAILING]

    def numbered_results(self, group: str) -> list[NumberedResult]:
        families: dict[str, list[ClaimResult]] = {}
        for claim in self.groups[group]:
            if claim.role == "result" and (claim.label or claim.proof):
                families.setdefault(result_name(claim) or claim.id, []).append(claim)
        numbered = []
        for name, claims in families.items():
            steps = {step for c in claims if c.proof and not c.repairs for step in c.proof.steps}
            main = min(claims, key=lambda c: (c.label != name, c.id in steps, bool(c.repairs)))
            own_steps = main.proof.steps if main.proof else []
            numbered.append(NumberedResult(name, main, [c for c in claims if c is not main and c.id not in own_steps]))
        return sorted(numbered, key=lambda result: _natural(result.name))

    def name(self, claim_id: str) -> str:
        claim = self.by_id.get(claim_id)
        if claim is None or not claim.label:
            return claim_id
        label = re.sub(r" \(([^()0-9][^()]*)\)$", r", \1", claim.label)  # no brackets within brackets
        return f"{claim_id} ({label})"

    def proof_state(self, claim: ClaimResult) -> str:
        """A key of PROOF_STATES, or "". A step that merely went unsettled is no fault of the paper's."""
        if claim.proof is None:
            return ""
        if claim.proof.state == "gap" and not self._failing([*claim.proof.faults, *claim.proof.affected]):
            return "unconfirmed"
        return claim.proof.state

    def _failing(self, ids: Iterable[str]) -> list[str]:
        return [step for step in ids if step in self.by_id and self.by_id[step].verdict in FAILING]

    def _proof_clause(self, claim: ClaimResult) -> str:
        """Completes "its proof ..."."""
        if claim.proof is None:
            return ""
        if claim.proof.state == "holds":
            return "holds at every step checked"
        if claim.proof.state == "slips":
            return f"has only harmless slips, at {_some(claim.proof.slips)}"
        broken = self._failing(claim.proof.faults)
        unsettled = [step for step in claim.proof.faults if step not in broken]
        clauses = [f"has a gap at {_some(map(self.name, broken))}"] if broken else []
        if unsettled or not broken:
            clauses.append("is not confirmed" + (f" at {_some(unsettled)}" if unsettled else ""))
        return ", and ".join(clauses)

    def has_proof_to_judge(self, claim: ClaimResult) -> bool:
        """A false claim has no sound proof, however well the steps before it hold."""
        return claim.verdict not in FAILING or self.proof_state(claim) == "gap"

    def proof_text(self, claim: ClaimResult) -> str:
        subject = "Its proof" if self.has_proof_to_judge(claim) else "What it rests on"
        return f"{subject} {self._proof_clause(claim)}."

    def proof_notes(self, claim: ClaimResult) -> list[str]:
        """What rests on a gap, and the slips beside it."""
        if claim.proof is None or claim.proof.state != "gap":
            return []
        notes = []
        if claim.proof.affected:
            notes.append(f"Resting on it, or faulty further on: {_some(claim.proof.affected)}.")
        if claim.proof.slips:
            notes.append(f"Harmless slips: {_some(claim.proof.slips)}.")
        return notes

    def argued(self, claim: ClaimResult) -> list[str]:
        """The claims in its proof, itself included, with an inference that is not machine-checked."""
        ids = claim.proof.argued if claim.proof else []
        return [*ids, claim.id] if claim.argued and claim.id not in ids else ids

    def argued_text(self, claim: ClaimResult) -> str:
        ids = self.argued(claim)
        return f"Argued, not machine-checked: an inference in {_some(ids)}." if ids else ""

    def repair_text(self, claim: ClaimResult) -> str:
        """A repair that does not itself hold is named, but not credited."""
        repairs = self.repaired_by.get(claim.id, [])
        good = [f"{c.id} ({_support(c)})" for c in repairs if c.verdict in HOLDING]
        bad = [f"{c.id} ({c.verdict})" for c in repairs if c.verdict not in HOLDING]
        sentences = [f"Repaired by {listed(good)}."] if good else []
        return " ".join(sentences + ([f"Offered as a repair but not confirmed: {listed(bad)}."] if bad else []))

    def headline(self, name: str, claim: ClaimResult) -> str:
        """One sentence on a statement and its proof."""
        state = self.proof_state(claim)
        if not state:
            return f"{name} {standing(claim)}."
        proof = self.proof_text(claim)
        link = "but" if (claim.verdict in HOLDING) == (state in ("gap", "unconfirmed")) else "and"
        return f"{name} {standing(claim)}, {link} {proof[0].lower()}{proof[1:]}"

    def account(self, result: NumberedResult) -> list[str]:
        """What follows the headline: each way that it fails, the repairs, and the proof in more detail."""
        main = result.main
        variants = sorted(result.variants, key=lambda claim: claim.verdict not in FAILING)
        return [
            *([self._failure(main)] if main.verdict in FAILING else []),
            *self.proof_notes(main),
            *[edges_text(main)] * bool(main.cites),
            *[f"Not shown: {obligation_text(main)}"] * bool(main.obligation),
            *map(self.variant_text, variants),
            *filter(None, [self.argued_text(main)]),
        ]

    def variant_text(self, claim: ClaimResult) -> str:
        return self._failure(claim) if claim.verdict in FAILING else self.headline(self.name(claim.id), claim)

    def _failure(self, claim: ClaimResult) -> str:
        reason = f"; {flaw_text(claim).rstrip('.')}" if claim.flaw else ""
        return f"{self.name(claim.id)} is {claim.verdict}{reason}. {self.repair_text(claim)}".strip()


def _support(claim: ClaimResult) -> str:
    """Of a claim that holds."""
    checked = f"proved {proved_where(claim)}" if claim.verdict == "proved" else "tested, not proved"
    return f"{checked}; partly argued" if claim.argued else checked


def standing(claim: ClaimResult) -> str:
    """Completes "Lemma 1 ...". Only a confirmed, declared flaw is laid at the paper's door."""
    if claim.verdict in HOLDING:
        return f"stands ({_support(claim)})"
    if claim.verdict not in FAILING:
        return f"is not settled ({claim.verdict})"
    kind = finding_kind(claim)
    manner = (
        "as encoded" if kind is KINDS["undeclared"] else "on one reading" if kind is KINDS["reading"] else "as printed"
    )
    verb = "fails" if claim.verdict == "refuted" else "is undefined"
    return f"{verb} {manner}" + (", only by equality" if claim.fails_only_by_equality else "")


def _some(steps: Iterable[str]) -> str:
    names = list(steps)
    left_out = len(names) - MAX_STEPS_NAMED
    return listed([*names[:MAX_STEPS_NAMED], f"{left_out:,} more"] if left_out > 1 else names)
