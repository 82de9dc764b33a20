"""The report as one self-contained HTML page that opens offline."""

import base64
import hashlib
from functools import partial
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from verify.names import group_of
from verify.report import (
    constants,
    domains,
    findings,
    formulas,
    glossary,
    lead,
    markup,
    scope,
    sentences,
    tables,
    tightness,
    values,
    witness,
)
from verify.report.findings import Review, anchor
from verify.results import FAILING, HOLDING, ClaimResult, Place, Plot, Results

# Each state has a sign and a word as well as a colour.
SIGNS = {
    "proved": "■",
    "tested": "✓",
    "refuted": "✕",
    "undefined": "⊘",
    "vacuous": "○",
    "undecided": "?",
    "error": "!",
    "slips": "≈",
    "gap": "▲",
    "unconfirmed": "?",
}
ORIGINS = {"paper": "The paper's own", "repair": "Our repairs", "addition": "Our additions"}
SHORT_LIST = 20  # the claims of a paper with no more are listed unfolded
# The templates call these by their own names.
WORDING = (constants, domains, findings, glossary, lead, scope, sentences, tables, tightness, values, witness)


def render_html(results: Results) -> str:
    review = Review(results)
    script = "".join(map(_asset, ("graph.js", "search.js", "page.js")))
    return (
        _environment(review)
        .get_template("report.html")
        .render(
            results=results,
            style=Markup("".join(map(_asset, ("page.css", "claims.css", "figures.css", "print.css")))),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            graph=_graph(review),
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
        prose=partial(markup.prose, review=review),
        link=partial(markup.claim_link, review=review),
        sentence=partial(markup.sentence, review=review),
        plain=lambda text: formulas.plain(values.one_line(text)),
        notation=markup.notation,
        numbers=markup.numbers,
        symbol=markup.symbol,
        value=markup.value,
        code=lambda claim: markup.listing(claim.place, _failing_places(claim)),
    )
    environment.globals.update(
        {module.__name__.rpartition(".")[2]: module for module in WORDING},
        review=review,
        graphed={group_of(claim.id) for claim in _linked(review)},
        plots_of=_plots_by_claim(review.results),
        drawings=_drawings(review.results),
        FAILING=FAILING,
        SIGNS=SIGNS,
        ORIGINS=ORIGINS,
        SHORT_LIST=SHORT_LIST,
    )
    return environment


def _failing_places(claim: ClaimResult) -> list[Place]:
    checks = values.deciding_checks(claim.evidence) if claim.evidence else []
    problem = claim.problem or (claim.evidence and claim.evidence.problem)
    return [check.place for check in checks if check.place] + (problem.frames if problem else [])


def _linked(review: Review) -> list[ClaimResult]:
    """The claims that use or are used."""
    return [
        claim
        for claim in review.results.claims
        if claim.id in review.used_by or any(step in review.by_id for step in findings.edges(claim))
    ]


def _graph(review: Review) -> list[dict[str, Any]]:
    """For the page's script to lay out."""
    return [
        {
            "id": anchor(claim.id),
            "title": formulas.plain(values.one_line(review.name(claim.id))),
            "paper": anchor(group_of(claim.id), "paper"),
            "states": _node_states(review, claim),
            "tone": _node_tone(review, claim),
            "faulty": _node_tone(review, claim) == "broken" or review.proof_state(claim) == "gap",
            "result": claim.role == "result",
            "uses": [anchor(step) for step in findings.edges(claim) if step in review.by_id],
            "checked": [anchor(step) for step in claim.follows_from],
        }
        for claim in _linked(review)
    ]


def _node_states(review: Review, claim: ClaimResult) -> list[str]:
    kind = findings.finding_kind(claim)
    name = kind.name if kind and findings.confirmed_flaw(claim) else glossary.verdict_name(claim.verdict)
    states = [f"{SIGNS[claim.verdict]} {name}" + ", amended" * (findings.is_amended(claim) and not kind)]
    proof = review.proof_state(claim)
    if proof in ("gap", "unconfirmed") or (proof == "slips" and claim.role == "result" and claim.verdict in HOLDING):
        states.append(f"{SIGNS[proof]} proof: {findings.PROOF_STATES[proof]}")
    return states + ["partly argued"] * bool(claim.argued)


def _node_tone(review: Review, claim: ClaimResult) -> str:
    if claim.verdict in HOLDING:
        return "resting" if review.proof_state(claim) == "gap" else "holding"
    if claim.verdict in FAILING and (kind := findings.finding_kind(claim)):
        return "broken" if kind.serious else "slipped"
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

    return [draw(plot, f"plot-{index}") for index, plot in enumerate(results.plots)]
