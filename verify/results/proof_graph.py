"""Judges each claim's proof from the verdicts of its steps. A gap never refutes a statement."""

from verify.results.schema import HOLDING, ClaimResult, Proof


def judge_proofs(claims: list[ClaimResult]) -> None:
    """Sets `proof` on each claim with `uses`, if all that it rests on was checked in this run."""
    if not any(claim.uses or claim.calls for claim in claims):
        return
    import networkx as nx

    _drop_circles(claims)
    by_id = {claim.id: claim for claim in claims}
    graph = nx.DiGraph([(step, claim.id) for claim in claims for step in claim.uses])
    positions = {claim.id: position for position, claim in enumerate(claims)}
    order = {
        step: i for i, step in enumerate(nx.lexicographical_topological_sort(graph, lambda s: positions.get(s, -1)))
    }
    repaired = {mended for claim in claims if claim.verdict in HOLDING for mended in claim.repairs}
    premises: dict[str, set[str]] = {}
    for step in order:
        premises[step] = set().union(*({used} | premises[used] for used in graph.predecessors(step)))
    for claim in claims:
        if not claim.uses or not premises[claim.id] <= by_id.keys():
            continue
        steps = sorted(premises[claim.id], key=order.__getitem__)
        failing = [step for step in steps if by_id[step].verdict not in HOLDING]
        users = {
            step: [by_id[s] for s in graph.successors(step) if s == claim.id or s in premises[claim.id]]
            for step in failing
        }
        slips = [step for step in failing if _is_slip(by_id[step], step in repaired, [*users[step], claim])]
        faulty = set(failing) - set(slips)
        faults = [step for step in steps if step in faulty and faulty.isdisjoint(premises[step])]
        affected = [step for step in steps if not faulty.isdisjoint(premises[step])]
        claim.proof = Proof(
            "gap" if faults else "slips" if slips else "holds",
            steps,
            faults,
            affected,
            [step for step in slips if faulty.isdisjoint(premises[step])],  # one that rests on a fault is not harmless
            [step for step in (*steps, claim.id) if by_id[step].argued],
        )


def _drop_circles(claims: list[ClaimResult]) -> None:
    """Runs find some edges, and those may close a circle: a claim may call itself. The loader refuses any other."""
    import networkx as nx

    graph = nx.DiGraph([(step, claim.id) for claim in claims for step in claim.uses if step not in claim.cites])
    for claim in claims:
        for step in dict.fromkeys(claim.cites + claim.calls):
            graph.add_nodes_from([step, claim.id])
            if nx.has_path(graph, claim.id, step):
                claim.uses, claim.calls = ([s for s in steps if s != step] for steps in (claim.uses, claim.calls))
            else:
                graph.add_edge(step, claim.id)


def _is_slip(step: ClaimResult, repaired: bool, drawn_from_it: list[ClaimResult]) -> bool:
    """A misprint with a repair that holds, or a failure by equality alone whose conclusion survives.

    The conclusion is what a chain adds up to, or else a claim drawn from the step.
    """
    if step.verdict != "refuted":
        return False
    if repaired and step.flaw and step.flaw.kind == "misprint":
        return True
    if not step.fails_only_by_equality:
        return False
    ends = [part for part in step.parts if part.end_to_end]
    survives = bool(ends) and all(part.verdict in HOLDING for part in ends)
    return survives or repaired or any(c.verdict in HOLDING or c.fails_only_by_equality for c in drawn_from_it)
