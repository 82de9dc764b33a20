"""How the claims of a paper are sorted: its results with their variants, its findings, and what is ours."""

import re
from dataclasses import dataclass

from verify.names import group_of
from verify.results import FAILING, HOLDING, ClaimResult, Paper, Plot, Results


@dataclass(frozen=True)
class Kind:
    key: str
    name: str
    heading: str
    meaning: str
    cause: str  # completes "it fails ..."
    serious: bool


# Most serious first.
KINDS = {
    kind.key: kind
    for kind in [
        Kind("error", "false as stated", "False as stated", "", "as stated", True),
        Kind(
            "undeclared",
            "unexplained",
            "Unexplained failures",
            "No known flaw accounts for these. The fault may lie in the mathematics, or in how it was encoded.",
            "as encoded here, for a reason not yet explained",
            True,
        ),
        Kind(
            "hypothesis",
            "missing hypothesis",
            "Missing hypotheses",
            "Each fails in a case that the text does not exclude.",
            "for want of a hypothesis",
            True,
        ),
        Kind("misprint", "misprint", "Misprints", "Slips of the pen, or of the transcription.", "by a misprint", False),
        Kind(
            "equality",
            "equality case",
            "Equality cases",
            "Strict inequalities whose two sides can be equal.",
            "where the two sides are equal",
            False,
        ),
        Kind(
            "reading",
            "ambiguous text",
            "Ambiguous text",
            "The text can be taken in more than one way, and this way fails. The author may have meant another.",
            "if an ambiguous passage is taken one way",
            False,
        ),
        Kind("open", "no answer", "No answer", "The check gave no answer, or not the one expected.", "", False),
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


def confirmed_flaw(claim: ClaimResult) -> str:
    """The flaw's sentence, if the check bore it out."""
    return claim.flaw.sentence if claim.flaw and finding_kind(claim) is KINDS[claim.flaw.kind] else ""


def flaw_text(claim: ClaimResult) -> str:
    if claim.flaw is None:
        return ""
    caveat = "" if finding_kind(claim) is KINDS[claim.flaw.kind] else " (expected, but not confirmed)"
    return f"{KINDS[claim.flaw.kind].name}{caveat}: {claim.flaw.sentence}"


def is_amended(claim: ClaimResult) -> bool:
    """It stands for a statement of the paper, and differs from it."""
    return bool(claim.amended or claim.repairs) and claim.role != "addition"


def origin(claim: ClaimResult) -> str:
    """Whose statement it is: "paper", "repair" or "addition"."""
    return "addition" if claim.role == "addition" else "repair" if claim.repairs else "paper"


def edges(claim: ClaimResult) -> list[str]:
    """The claims from which an arrow leads to it."""
    return list(dict.fromkeys(claim.uses + claim.calls))


def anchor(claim_id: str, prefix: str = "claim") -> str:
    """A link target that is safe anywhere, and differs for different ids."""
    return f"{prefix}-" + re.sub(r"[^A-Za-z0-9_.]", lambda match: f"-{ord(match[0]):x}-", claim_id)


def _family(claim: ClaimResult) -> str:
    """The label up to a comma or a bracket. "Equation (1)" keeps its number. It is never shown."""
    return re.split(r",|\[|\((?![0-9][0-9.]*[a-z]?\))", claim.label, maxsplit=1)[0].strip() or claim.label or claim.id


def _natural(name: str) -> str:
    """A key that puts Lemma 2 before Lemma 10."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(9), name)


@dataclass
class NumberedResult:
    main: ClaimResult
    variants: list[ClaimResult]


@dataclass
class Chapter:
    """One paper. Each of its claims is in exactly one of `results`, `findings` and `others`."""

    paper: Paper
    claims: list[ClaimResult]
    results: list[NumberedResult]
    findings: list[tuple[Kind, list[ClaimResult]]]
    others: dict[str, list[ClaimResult]]  # by origin
    plots: list[tuple[int, Plot]]


def _numbered_results(claims: list[ClaimResult]) -> list[NumberedResult]:
    families: dict[str, list[ClaimResult]] = {}
    for claim in claims:
        if claim.role == "result" and (claim.label or claim.proof):
            families.setdefault(_family(claim), []).append(claim)
    numbered = []
    for name in sorted(families, key=_natural):
        family = families[name]
        steps = {step for c in family if c.proof and not c.repairs for step in c.proof.steps}
        main = min(family, key=lambda c: (c.label != name, c.id in steps, bool(c.repairs)))
        own_steps = main.proof.steps if main.proof else []
        numbered.append(NumberedResult(main, [c for c in family if c is not main and c.id not in own_steps]))
    return numbered


def by_kind(claims: list[ClaimResult]) -> list[tuple[Kind, list[ClaimResult]]]:
    """The findings, most serious first; within a kind, results before steps, then as declared."""
    ordered = [(finding_kind(claim), claim) for claim in sorted(claims, key=lambda claim: claim.role != "result")]
    kinds = [(kind, [claim for own, claim in ordered if own is kind]) for kind in KINDS.values()]
    return [(kind, found) for kind, found in kinds if found]


def _chapter(paper: Paper, claims: list[ClaimResult], plots: list[Plot]) -> Chapter:
    results = _numbered_results(claims)
    placed = {claim.id for result in results for claim in (result.main, *result.variants)}
    rest = [claim for claim in claims if claim.id not in placed]
    holding = [claim for claim in rest if not finding_kind(claim)]
    others = {whose: [c for c in holding if origin(c) == whose] for whose in ("paper", "repair", "addition")}
    own_plots = [(index, plot) for index, plot in enumerate(plots) if group_of(plot.claim) == paper.group]
    return Chapter(paper, claims, results, by_kind(rest), {k: v for k, v in others.items() if v}, own_plots)


class Review:
    """Results, with the cross-references that every format needs."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.by_id = {claim.id: claim for claim in results.claims}
        self.repaired_by: dict[str, list[ClaimResult]] = {}
        self.used_by: dict[str, list[str]] = {}
        groups: dict[str, list[ClaimResult]] = {}
        for claim in results.claims:
            groups.setdefault(group_of(claim.id), []).append(claim)
            for target in claim.repairs:
                self.repaired_by.setdefault(target, []).append(claim)
            for target in edges(claim):
                self.used_by.setdefault(target, []).append(claim.id)
        papers = {paper.group: paper for paper in results.papers}
        self.chapters = [
            _chapter(papers.get(group) or Paper(group, group or "Claims"), claims, results.plots)
            for group, claims in groups.items()
        ]
        self.stray_plots = [(i, plot) for i, plot in enumerate(results.plots) if group_of(plot.claim) not in groups]

    def name(self, claim_id: str) -> str:
        """Its whole label, since a part of one may name another statement."""
        return self.by_id[claim_id].label or claim_id if claim_id in self.by_id else claim_id

    def failing(self, ids: list[str]) -> list[str]:
        return [step for step in ids if step in self.by_id and self.by_id[step].verdict in FAILING]

    def proof_state(self, claim: ClaimResult) -> str:
        """A key of PROOF_STATES, or "". A step that merely got no answer is no fault of the paper's."""
        if claim.proof is None:
            return ""
        if claim.proof.state == "gap" and not self.failing([*claim.proof.faults, *claim.proof.affected]):
            return "unconfirmed"
        return claim.proof.state

    def good_repairs(self, claim: ClaimResult) -> list[ClaimResult]:
        return [repair for repair in self.repaired_by.get(claim.id, []) if repair.verdict in HOLDING]
