"""Sentences that mention other claims. Each format writes a mention in its own way: a link, a label or an id."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from verify.report.findings import Review, is_amended
from verify.report.scope import proved_where, sizes_text
from verify.report.values import place_text
from verify.results import FAILING, HOLDING, ClaimResult

MAX_NAMED = 12  # each claim of a long proof would otherwise name all those before it


@dataclass(frozen=True)
class Mention:
    id: str
    proof_of: str = ""  # the label of the result whose proof the sentence is about

    def shortened(self, name: str) -> str:
        """In a sentence on the proof of Lemma 1, "Proof of Lemma 1: the sum" is just "the sum"."""
        return name.replace(f"Proof of {self.proof_of}: ", "", 1)


Sentence = list[str | Mention]  # a string is prose, and may hold formulas


def written(sentence: Sentence, name: Callable[[str], str] = str) -> str:
    """As plain text. By default a claim is called by its id."""
    return "".join(piece.shortened(name(piece.id)) if isinstance(piece, Mention) else piece for piece in sentence)


def mentions(ids: Iterable[str], limit: int = MAX_NAMED, proof_of: str = "") -> Sentence:
    items: Sentence = [Mention(claim_id, proof_of) for claim_id in ids]
    if len(items) > limit + 1:
        items[limit:] = [f"{len(items) - limit:,} more"]
    sentence: Sentence = []
    for index, item in enumerate(items):
        sentence += [item] if index == 0 else [" and " if index == len(items) - 1 else ", ", item]
    return sentence


def amendment(claim: ClaimResult) -> Sentence:
    """How it differs from the paper's statement."""
    if claim.amended:
        return [claim.amended]
    return ["It takes the place of ", *mentions(claim.repairs), "."] if is_amended(claim) else []


def repairs(review: Review, claim: ClaimResult) -> list[Sentence]:
    """A repair that does not itself hold is named, but not credited."""
    return [
        [Mention(repair.id), f" is {_support(repair)}."]
        if repair.verdict in HOLDING
        else [Mention(repair.id), " is offered as a repair, but was not confirmed."]
        for repair in review.repaired_by.get(claim.id, [])
    ]


def _support(claim: ClaimResult) -> str:
    checked = f"proved {proved_where(claim)}" if claim.verdict == "proved" else "tested, not proved"
    return f"{checked}, and partly argued" if claim.argued else checked


def proof(review: Review, claim: ClaimResult) -> list[Sentence]:
    """The state of the written proof, the main sentence first."""
    if claim.proof is None:
        return []
    faults, affected, slips = claim.proof.faults, claim.proof.affected, claim.proof.slips
    state = review.proof_state(claim)
    # A false claim has no sound proof, however well the steps before it hold.
    subject = "What it rests on" if claim.verdict in FAILING and state != "gap" else "The written proof"
    broken = review.failing(faults) or review.failing(affected)
    unanswered = [step for step in faults if step not in broken]
    harmless = [step for step in slips if step not in affected]
    further = [step for step in affected if step not in broken]
    said: list[Sentence] = []
    if state == "holds":
        said.append([f"{subject} holds at every step checked."])
    elif state == "slips":
        said.append([f"{subject} has only harmless slips in the steps checked, at ", *mentions(slips), "."])
    else:
        if broken:
            said.append([f"{subject} has a gap at ", *mentions(broken, proof_of=claim.label), "."])
        if unanswered or not broken:
            said.append([f"{subject} is not confirmed", " at " * bool(unanswered), *mentions(unanswered), "."])
        if further:
            said.append(["Resting on a fault, or faulty further on: ", *mentions(further), "."])
        if harmless:
            said.append(["Harmless slips: ", *mentions(harmless), "."])
    if claim.verdict == "proved" and state != "holds":
        said.insert(1, ["The statement is proved without relying on any step in doubt."])
    elif claim.verdict == "tested" and state == "gap":
        said.insert(1, ["That does not refute the statement."])
    if argued := [step for step in claim.proof.argued if step != claim.id]:
        said.append(["It has an inference that is argued and not machine-checked, in ", *mentions(argued), "."])
    return said


def inferences(claim: ClaimResult) -> list[Sentence]:
    """Each kind of arrow that leads to it, and whether that was checked."""
    groups = [
        ("Follows from", claim.follows_from, "the inference is machine-checked"),
        ("Cites", [step for step in claim.cites if step not in claim.follows_from], "it is not proved that way"),
        ("Uses", [step for step in claim.uses if step not in claim.cites], "the inference is not machine-checked"),
        ("Calls", claim.calls, "what is called is checked in place"),
    ]
    return [[f"{verb} ", *mentions(ids, len(ids)), f": {meaning}."] for verb, ids, meaning in groups if ids]


def obligation_text(claim: ClaimResult) -> str:
    """What a failed proof left open."""
    if (obligation := claim.obligation) is None:
        return ""
    size = sizes_text([obligation.size])
    return f"{obligation.text}{size and f', for {size},'} at {place_text(obligation.place)}: {obligation.place.source}"
