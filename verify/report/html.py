"""The report as one self-contained HTML page that opens offline."""

import base64
import hashlib
from functools import partial
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from verify.report import constants, findings, formulas, inferences, markup, scope, tables, values
from verify.report.findings import Review, anchor
from verify.results import HOLDING, ClaimResult, Place, Plot, Results

# Each state has a sign and a word as well as a colour.
SIGNS = {
    "proved": "■",
    "tested": "✓",
    "refuted": "✕",
    "undefined": "⊘",
    "vacuous": "○",
    "undecided": "?",
    "error": "!",
    "holds": "✓",
    "slips": "≈",
    "gap": "▲",
    "unconfirmed": "?",
    "fails": "✕",
    "tie": "?",
}


def render_html(results: Results) -> str:
    review = Review(results)
    script = _asset("graph.js") + _asset("page.js")
    return (
        _environment(review)
        .get_template("report.html")
        .render(
            results=results,
            numbered_by_id={r.main.id: r for group in review.groups for r in review.numbered_results(group)},
            style=Markup(_asset("page.css") + _asset("claims.css")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            graph=_graph(review),
            plots_of=_plots_by_claim(results),
            drawings=_drawings(results),
        )
    )


def _asset(name: str) -> str:
    return (files("verify.report") / "page" / name).read_text(encoding="utf-8")


def _environment(review: Review) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: "\n".join(map(str.strip, _asset(name).splitlines()))),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: values.visible(value) if type(value) is str else value,
    )
    environment.filters.update(
        anchor=anchor,
        math=markup.prose,
        prose=partial(markup.prose, known=review.by_id),
        link=partial(markup.claim_link, known=review.by_id),
        value=markup.value,
        code=lambda claim: markup.listing(claim.place, _failing_places(claim)),
    )
    environment.globals.update(
        review=review,
        constants=constants,
        findings=findings,
        inferences=inferences,
        scope=scope,
        tables=tables,
        values=values,
        SIGNS=SIGNS,
        HOLDING=HOLDING,
    )
    return environment


def _failing_places(claim: ClaimResult) -> list[Place]:
    checks = values.deciding_checks(claim.evidence) if claim.evidence else []
    problem = claim.problem or (claim.evidence and claim.evidence.problem)
    return [check.place for check in checks if check.place] + (problem.frames if problem else [])


def _graph(review: Review) -> list[dict[str, Any]]:
    """The claims that use or are used, for the page's script to lay out."""
    return [
        {
            "id": anchor(claim.id),
            "name": values.one_line(claim.id),
            "label": formulas.plain(values.one_line(claim.label)),
            "title": formulas.plain(values.one_line(claim.label or claim.id.rpartition(".")[2])),
            "paper": formulas.plain(values.one_line(review.paper(findings.group_of(claim)).title)),
            "states": _node_states(review, claim),
            "tone": _node_tone(review, claim),
            "faulty": _node_tone(review, claim) == "broken" or review.proof_state(claim) == "gap",
            "result": claim.role == "result",
            "uses": [anchor(step) for step in inferences.edges(claim) if step in review.by_id],
            "checked": [anchor(step) for step in claim.follows_from],
        }
        for claim in review.results.claims
        if claim.id in review.used_by or any(step in review.by_id for step in inferences.edges(claim))
    ]


def _node_states(review: Review, claim: ClaimResult) -> list[str]:
    states = [f"{SIGNS[claim.verdict]} {claim.verdict}"]
    if claim.flaw and review.kinds[claim.id].key == claim.flaw.kind:
        states[0] += f": {claim.flaw.kind}"
    proof = review.proof_state(claim)
    if proof in ("gap", "unconfirmed") or (proof == "slips" and claim.role == "result" and claim.verdict in HOLDING):
        states.append(f"{SIGNS[proof]} proof: {findings.PROOF_STATES[proof]}")
    return states + ["partly argued"] * bool(claim.argued)


def _node_tone(review: Review, claim: ClaimResult) -> str:
    if claim.verdict in HOLDING:
        return "resting" if review.proof_state(claim) == "gap" else "holding"
    if claim.verdict in scope.FAILING:
        return "broken" if review.kinds[claim.id].serious else "slipped"
    return "open"


def _plots_by_claim(results: Results) -> dict[str, list[tuple[int, Plot]]]:
    plots: dict[str, list[tuple[int, Plot]]] = {}
    for index, plot in enumerate(results.plots):
        plots.setdefault(plot.claim, []).append((index, plot))
    return plots


def _drawings(results: Results) -> list[Any]:
    if not results.plots:
        return []
    from verify.report.plots import draw  # matplotlib takes longer to import than a report takes to write

    return [(plot, draw(plot, f"plot-{index}")) for index, plot in enumerate(results.plots)]
