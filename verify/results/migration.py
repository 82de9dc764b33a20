"""What the first files of format 1 say only in words, and later ones as data."""

from typing import Any

from verify.results.schema import Results


def _implies_end_to_end(name: str) -> bool:
    """How a part is read if the file does not say, as the first files of format 1 never do."""
    return name.rpartition(": ")[2] == "end to end"


def migrate(results: Results, data: dict[str, Any]) -> None:
    """Turns into data what a file says only in words. Nothing else reads a meaning out of a name or a reason."""
    for claim, stored_claim in zip(results.claims, data["claims"]):
        if claim.verdict == "vacuous":  # `trusts` says which of the two it is
            claim.reason = claim.reason.removeprefix("proved: ").removeprefix("observed: ")
        for part, stored_part in zip(claim.parts, stored_claim.get("parts", [])):
            part.end_to_end = stored_part.get("end_to_end", _implies_end_to_end(part.name))


def leave_out_the_implied(data: dict[str, Any]) -> None:
    """Writes `end_to_end` just where the name would mislead, so that an old file is written back unchanged."""
    for claim in data["claims"]:
        for part in claim.get("parts", []):
            end_to_end = part.pop("end_to_end", False)
            if end_to_end != _implies_end_to_end(part["name"]):
                part["end_to_end"] = end_to_end
