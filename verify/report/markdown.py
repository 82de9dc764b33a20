"""The report as GitHub-flavoured Markdown. The same results always give the same bytes."""

from collections.abc import Iterator

from verify.report import constants, domains, glossary, scope, sentences, tables, tightness, values, witness
from verify.report.findings import (
    PROOF_STATES,
    Chapter,
    Review,
    anchor,
    by_kind,
    confirmed_flaw,
    finding_kind,
    flaw_text,
    is_amended,
)
from verify.report.gfm import bullets, fenced, folded, grid, prose, table, text
from verify.report.lead import census, headline, lead
from verify.report.sentences import Mention, Sentence
from verify.report.tables import Table
from verify.results import FAILING, HOLDING, ClaimResult, Evidence, Place, Results, Values

Blocks = Iterator[str]


def render_markdown(results: Results) -> str:
    review = Review(results)
    papers = (block for chapter in review.chapters for block in _paper(review, chapter))
    return "\n\n".join(filter(None, [*_opening(review), *papers, *_glossary(results)])) + "\n"


def _name(review: Review, claim_id: str) -> str:
    """Only a finding has a section of its own to link to."""
    name = prose(review.name(claim_id))
    has_section = claim_id in review.by_id and finding_kind(review.by_id[claim_id])
    return f"[{name}](#{anchor(claim_id)})" if has_section else name


def _said(review: Review, *said: Sentence) -> str:
    def piece(item: str | Mention) -> str:
        if isinstance(item, Mention):
            return item.shortened(_name(review, item.id))
        return " " * item.startswith(" ") + prose(item) + " " * item.endswith(" ")

    return " ".join("".join(map(piece, sentence)) for sentence in said if sentence)


def _filled(head: list[str], rows: list[list[str]]) -> str:
    kept = Table(head, rows).without_empty_columns()
    return grid(kept.head, kept.rows)


def _verdict(claim: ClaimResult) -> str:
    name = glossary.verdict_name(claim.verdict)
    return (name if claim.verdict in HOLDING else f"**{name}**") + " (amended)" * is_amended(claim)


def _opening(review: Review) -> Blocks:
    yield "# Verification report"
    if partial := glossary.partial_run_text(review.results.settings):
        yield f"**{text(partial)}**"
    if not review.chapters:
        yield "There are no claims."
    if review.chapters[1:]:
        yield bullets(
            [
                f"[{prose(c.paper.title)}](#{anchor(c.paper.group, 'paper')}). {text(headline(review, c))}"
                for c in review.chapters
            ]
        )


def _paper(review: Review, chapter: Chapter) -> Blocks:
    paper = chapter.paper
    yield f'<a id="{anchor(paper.group, "paper")}"></a>' * bool(review.chapters[1:])
    yield f"## {prose(paper.title)}"
    yield prose(paper.citation)
    yield _said(review, *lead(review, chapter))
    yield text(census(chapter))
    yield prose(paper.note)
    if terms := [f"- {prose(term)}: {prose(meaning)}" for term, meaning in paper.terms.items()]:
        yield from folded("Notation", ["\n".join(terms)])
    yield from _violations(review, chapter)
    yield from _results(review, chapter)
    yield from _best_constants(review, chapter)
    if findings := [claim for _, claims in by_kind(chapter.claims) for claim in claims]:
        yield "### Evidence for each finding"
        yield from (block for claim in findings for block in _finding(review, claim))
    yield "### Every claim"
    yield from folded("What was proved, tested and not checked", [_every_claim(review, chapter)])
    argued = [
        f"{_name(review, c.id)}. Argued, not machine-checked: {prose(c.argued)}" for c in chapter.claims if c.argued
    ]
    if paper.unchecked or argued:
        yield "### Not checked"
        yield bullets([*(f"{prose(what)}: {prose(why)}" for what, why in paper.unchecked.items()), *argued])


def _violations(review: Review, chapter: Chapter) -> Blocks:
    yield "### Violated bounds and other findings"
    if not by_kind(chapter.claims):
        yield "No counterexample was found."
    for kind, claims in by_kind(chapter.claims):
        yield f"**{kind.heading} ({len(claims)}).** {kind.meaning}".strip()
        yield bullets([f"{_name(review, c.id)}. {prose(confirmed_flaw(c)) or text(_outcome(c))}" for c in claims])


def _outcome(claim: ClaimResult) -> str:
    return f"{glossary.verdict_name(claim.verdict).capitalize()}: {scope.brief(claim).rstrip('.')}."


def _results(review: Review, chapter: Chapter) -> Blocks:
    rows = []
    for claim in (claim for result in chapter.results for claim in (result.main, *result.variants)):
        kind, state = finding_kind(claim), review.proof_state(claim)
        where = kind.name if kind and claim.verdict in FAILING else scope.brief(claim)
        proof = PROOF_STATES.get(state, "") if claim.verdict in HOLDING or state == "gap" else ""
        amendment = _said(review, sentences.amendment(claim))
        rows.append([_name(review, claim.id), f"{_verdict(claim)}: {text(where)}", amendment, proof])
    if rows:
        yield "### Results"
        yield _filled(["Result", "Verdict", "Amendment", "Written proof"], rows)


def _best_constants(review: Review, chapter: Chapter) -> Blocks:
    for claim in chapter.claims:
        for best in constants.by_size(claim):
            yield f"### The best {text(best.name)} found for {prose(review.name(claim.id))}"
            yield claim.statement and f"> {prose(claim.statement)}"
            yield from table(constants.table(best))


def _finding(review: Review, claim: ClaimResult) -> Blocks:
    yield f'<a id="{anchor(claim.id)}"></a>'
    yield f"#### {prose(review.name(claim.id))}"
    yield claim.statement and f"> {prose(claim.statement)}"
    if claim.witness is not None:
        yield from _point(claim.witness, claim.evidence)
    if claim.problem:
        yield _source(claim.problem.frames)
    verdict = f"{claim.verdict}; {prose(flaw_text(claim))}"
    facts = [
        ("Verdict", verdict if confirmed_flaw(claim) else text(_outcome(claim))),
        ("Unexpected", text(claim.mismatch)),
        ("Flaw", "" if confirmed_flaw(claim) else prose(flaw_text(claim))),
        ("Repair", _said(review, *sentences.repairs(review, claim))),
        *(("Another value", text(sentence)) for sentence in constants.mending_sentences(claim)),
        *_setting(review, claim),
        *((title, text(line)) for title, line in scope.coverage(claim).lines()),
        ("Source", ", ".join(filter(None, [prose(claim.source), text(claim.id)]))),
    ]
    yield bullets([f"**{title}:** {fact}" for title, fact in facts if fact])
    for part in claim.parts:
        if part.witness:
            yield f"**The witness for {text(scope.part_name(part))}.** {glossary.PART_WITNESS_NOTE}"
            yield from _point(part.witness.values, part.witness.evidence)


def _setting(review: Review, claim: ClaimResult) -> list[tuple[str, str]]:
    return [
        ("Amended", _said(review, sentences.amendment(claim))),
        ("Given", "; ".join(map(prose, domains.given(claim)))),
        ("Assuming", "; ".join(map(prose, claim.assumes))),
        ("Constants", text(constants.declared_text(claim))),
    ]


def _point(point: Values, evidence: Evidence | None) -> Blocks:
    rows = [
        [prose(entry.shown.symbol) or text(entry.name), prose(entry.shown.text), prose(entry.shown.meaning)]
        if entry.shown
        else [text(entry.name), text(values.value_text(entry.stored)), ""]
        for entry in witness.entries(point, evidence)
    ]
    yield _filled(["Witness", "Value", "Meaning"], rows)
    if evidence is None:
        return
    for check in witness.failures(evidence):
        sides = [("Left", check.left), ("Right", check.right)]
        numbers = [f"{name} side: **{text(values.number_text(side, '≈'))}**." for name, side in sides if side]
        yield " ".join([text(witness.failure_text(check)), *numbers])
    yield _source([check.place for check in witness.failures(evidence)[:1] if check.place])
    if evidence.problem:
        yield text(evidence.problem.message)
        yield _source(evidence.problem.frames)
    if evidence.second_opinion:
        yield glossary.SECOND_OPINION
    if witness.has_more_checks(evidence):
        yield from folded("Every comparison at this point", table(tables.checks_table(evidence)))


def _source(places: list[Place]) -> str:
    lines = [f"# {values.place_text(place)}\n{place.source.strip()}" for place in places]
    return fenced("\n".join(lines), "python") if lines else ""


def _every_claim(review: Review, chapter: Chapter) -> str:
    rows = [
        [
            _name(review, claim.id) + " (our addition)" * (claim.role == "addition"),
            _verdict(claim),
            _statement(review, claim),
            *(text(line) for _, line in scope.coverage(claim).lines()),
            _remarks(review, claim),
        ]
        for claim in chapter.claims
    ]
    return _filled(["Claim", "Verdict", "Statement", "Proved", "Tested", "Not checked", "Remarks"], rows)


def _statement(review: Review, claim: ClaimResult) -> str:
    """A finding's own section has its setting."""
    setting = [] if finding_kind(claim) else _setting(review, claim)
    return " ".join([prose(claim.statement), *(f"**{title}:** {fact}" for title, fact in setting if fact)]).strip()


def _remarks(review: Review, claim: ClaimResult) -> str:
    proof = sentences.proof(review, claim)[:1] if claim.role == "result" else []
    said = _said(review, *proof, *(sentences.inferences(claim) if claim.cites or claim.calls else []))
    rows = [("not shown", sentences.obligation_text(claim))]
    if claim.verdict in HOLDING:
        rows += [*tightness.closeness(claim), ("hypotheses", tightness.hypotheses_text(claim))]
    return " ".join([said, *(text(f"{label.capitalize()}: {words}.") for label, words in rows if words)]).strip()


def _glossary(results: Results) -> Blocks:
    yield "## How to read this report"
    present = scope.verdict_counts(results.claims)
    yield bullets([f"**{glossary.verdict_name(verdict)}**: {glossary.MEANINGS[verdict]}" for verdict in present])
    yield " ".join(glossary.NOTES)
    yield f"Checked with {text(glossary.settings_text(results.settings))}."
