"""Stores a long proof by its state alone. Its lists follow from `uses`, and would make the file grow as the square."""

from graphlib import TopologicalSorter
from typing import Any

from msgspec.structs import replace

from verify.results.proof_graph import judge_proofs
from verify.results.schema import Results

MAX_STORED_STEPS = 50


def abridge_proofs(data: dict[str, Any]) -> None:
    for claim in data["claims"]:
        if len((claim.get("proof") or {}).get("steps", ())) > MAX_STORED_STEPS:
            claim["proof"] = {"state": claim["proof"]["state"]}


def restore_proofs(results: Results) -> None:
    """Raises ValueError for a circle among `uses`."""
    abridged = [claim for claim in results.claims if claim.uses and claim.proof and not claim.proof.steps]
    if not abridged:
        return
    TopologicalSorter({claim.id: claim.uses for claim in results.claims}).prepare()
    judged = {claim.id: replace(claim) for claim in results.claims}
    judge_proofs(list(judged.values()))
    for claim in abridged:
        claim.proof = judged[claim.id].proof
