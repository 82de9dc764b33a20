"""In words: which inferences were checked and which are only drawn, and what a failed proof left open."""

from verify.report.scope import listed, sizes_text
from verify.report.values import place_text
from verify.results import ClaimResult


def edges(claim: ClaimResult) -> list[str]:
    """The claims from which an arrow leads to it."""
    return list(dict.fromkeys(claim.uses + claim.calls))


def edge_groups(claim: ClaimResult) -> list[tuple[str, list[str], str]]:
    """Each kind of arrow that it has: a title, the ids, and what it means."""
    groups = [
        ("Follows from", claim.follows_from, "the inference is machine-checked"),
        ("Cites", [step for step in claim.cites if step not in claim.follows_from], "it is not proved that way"),
        ("Uses", [step for step in claim.uses if step not in claim.cites], "the inference is not machine-checked"),
        ("Calls", claim.calls, "what is called is checked in place"),
    ]
    return [group for group in groups if group[1]]


def edge_sentences(claim: ClaimResult) -> list[str]:
    return [f"{title} {listed(ids)}: {meaning}." for title, ids, meaning in edge_groups(claim)]


def edges_text(claim: ClaimResult) -> str:
    return " ".join(edge_sentences(claim))


def obligation_text(claim: ClaimResult) -> str:
    if (obligation := claim.obligation) is None:
        return ""
    size = sizes_text([obligation.size])
    return f"{obligation.text}{size and f', for {size},'} at {place_text(obligation.place)}: {obligation.place.source}"
