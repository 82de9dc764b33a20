"""The report as GitHub-flavoured Markdown. The same results always give the same bytes."""

import re
from collections.abc import Iterator

from verify.report import constants, formulas, inferences, scope, tables, values
from verify.report.findings import PROOF_STATES, Review, anchor, flaw_text
from verify.report.tables import Table
from verify.results import HOLDING, ClaimResult, Evidence, Place, Problem, Results, Values

Blocks = Iterator[str]

# Markup anywhere in a line, then the start of a bare link, then markup at the start of a line.
MARKUP = re.compile(r"[\\`*\[\]<>&|~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=]")
LIST_NUMBER = re.compile(r"^([0-9]+)([.)])(?=\s|$)")


def render_markdown(results: Results) -> str:
    review = Review(results)
    sections = (_opening, _violations, _numbered_results, _best_constants, _counterexamples, _every_claim, _limits)
    return "\n\n".join(block for section in sections for block in section(review) if block) + "\n"


def _escape(text: str) -> str:
    return LIST_NUMBER.sub(r"\1\\\2", MARKUP.sub(lambda match: "\\" + match[0], text))


def _text(text: str) -> str:
    return _escape(values.one_line(text))


def _code(text: str) -> str:
    text = values.one_line(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return text and (f"{fence} {text} {fence}" if "`" in text else f"`{text}`")


def _fenced(code: str, language: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}{language}\n{values.visible(code).rstrip()}\n{fence}"


def _prose(text: str) -> str:
    """Formulas use GitHub's $`...`$, which any other renderer shows as harmless code."""
    pieces = []
    for kind, piece in formulas.split(values.one_line(text)):
        if kind == "text":
            pieces.append(_escape(piece))
        elif kind == "code" or "`" in piece or formulas.NOT_MATHEMATICS.search(piece):
            # The spaces keep two spans from merging their backticks.
            pieces.append(f"{_code(piece)} " if kind != "code" else _code(piece))
        else:
            # A bar would end a table's cell.
            pieces.append("$`" + piece.strip().replace(r"\|", r"\Vert ").replace("|", r"\vert ") + "`$")
    return "".join(pieces).strip()


def _grid(head: list[str], rows: list[list[str]]) -> str:
    """Cells are Markdown already."""
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join("| " + " | ".join(map(_cell, line)) + " |" for line in lines) if rows else ""


def _cell(markdown: str) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", markdown)


def _table(table: Table) -> Blocks:
    if table.rows:
        yield _grid(table.head, [list(map(_text, row)) for row in table.rows])
        yield _text(table.foot)


def _bullets(lines: list[str]) -> str:
    return "\n".join(f"- {line}" for line in lines if line)


def _link(review: Review, claim: ClaimResult) -> str:
    """Only a finding has a section of its own."""
    return f"[{_text(claim.id)}](#{anchor(claim.id)})" if claim.id in review.kinds else _text(claim.id)


def _opening(review: Review) -> Blocks:
    results = review.results
    yield "# Verification report"
    yield f"{scope.count_line(results.claims)} Checked with {_text(scope.settings_text(results.settings))}."
    if partial := scope.partial_run_text(results.settings):
        yield f"**{_text(partial)}**"
    papers = [paper for paper in results.papers if paper.group in review.groups]
    yield _bullets(
        [" ".join(_prose(part.rstrip(".") + ".") for part in (p.title, p.citation, p.note) if part) for p in papers]
    )


def _violations(review: Review) -> Blocks:
    yield "## Violated bounds and other findings"
    if not review.findings():
        yield "No counterexample was found."
    for kind, claims in review.findings():
        yield f"### {kind.heading} ({len(claims)})"
        yield kind.meaning
        rows = [
            [
                _link(review, claim),
                _prose(claim.label),
                _prose(review.finding_text(claim)),
                _text(review.repair_text(claim)),
            ]
            for claim in claims
        ]
        table = Table(["Claim", "Label", "Finding", "Repair"], rows).without_empty_columns()
        yield _grid(table.head, table.rows)


def _numbered_results(review: Review) -> Blocks:
    for group in review.groups:
        if numbered := review.numbered_results(group):
            yield f"## Results and proofs: {_prose(review.paper(group).title)}"
            yield "\n".join(
                f"- {_prose(review.headline(result.name, result.main))}"
                + "".join(f"\n  - {_prose(line)}" for line in review.account(result))
                for result in numbered
            )


def _best_constants(review: Review) -> Blocks:
    found = [(claim, best) for claim in review.results.claims for best in constants.by_size(claim)]
    if found:
        yield "## Best constants"
    for claim, best in found:
        yield f"### {_text(best.name)} in {_prose(review.name(claim.id))}"
        yield claim.statement and f"> {_prose(claim.statement)}"
        yield from _table(constants.table(best))


def _counterexamples(review: Review) -> Blocks:
    if review.findings():
        yield "## Evidence for each finding"
    for _, claims in review.findings():
        for claim in claims:
            yield from _finding(review, claim)


def _finding(review: Review, claim: ClaimResult) -> Blocks:
    yield f'<a id="{anchor(claim.id)}"></a>'
    yield f"### {_prose(review.name(claim.id))}"
    yield claim.statement and f"> {_prose(claim.statement)}"
    yield _bullets(
        [
            f"**{claim.verdict}**: {_text(scope.scope(claim))}",
            claim.mismatch and f"**Unexpected**: {_text(claim.mismatch)}",
            _text(_constants(claim)),
            *(f"Another value: {_text(sentence)}" for sentence in constants.mending_sentences(claim)),
            claim.flaw and f"Flaw, {_prose(flaw_text(claim))}" or "",
            scope.EQUALITY_NOTE if claim.fails_only_by_equality else "",
            _text(review.repair_text(claim)),
            claim.source and f"In the paper: {_prose(claim.source)}",
        ]
    )
    if claim.witness is not None:
        yield from _point(claim.witness, claim.evidence)
    if claim.problem:
        yield _frames(claim.problem)
    yield from _table(tables.parts_table(claim))
    for part in claim.parts:
        if part.witness:
            yield f"**The witness for {_text(scope.part_name(part))}.** {scope.PART_WITNESS_NOTE}"
            yield from _point(part.witness.values, part.witness.evidence)


def _constants(claim: ClaimResult) -> str:
    return f"Constants: {constants.declared_text(claim)}." if claim.constants else ""


def _point(point: Values, evidence: Evidence | None) -> Blocks:
    noted = evidence.notes if evidence else {}
    named = [*point.items(), *((f"{name} (noted)", values.noted(value, "≈")) for name, value in noted.items())]
    yield from _table(Table(["Variable", "Value"], [[name, values.value_text(value)] for name, value in named]))
    if evidence is None:
        return
    yield from _table(tables.checks_table(evidence))
    yield _source([check.place for check in values.deciding_checks(evidence)[:1] if check.place])
    if evidence.problem:
        yield _text(evidence.problem.message)
        yield _frames(evidence.problem)
    if evidence.second_opinion:
        yield scope.SECOND_OPINION


def _frames(problem: Problem) -> str:
    return _source(problem.frames)


def _source(places: list[Place]) -> str:
    lines = [f"# {values.place_text(place)}\n{place.source.strip()}" for place in places]
    return _fenced("\n".join(lines), "python") if lines else ""


def _every_claim(review: Review) -> Blocks:
    for group, claims in review.groups.items():
        yield f"## Every claim: {_prose(review.paper(group).title)}"
        rows = [
            [
                _link(review, claim) + (" (addition)" if claim.role == "addition" else ""),
                f"{_prose(claim.statement or claim.label)} {_text(_constants(claim))}".strip(),
                claim.verdict if claim.verdict in HOLDING else f"**{claim.verdict}**",
                _text(scope.scope(claim)),
                _proof_cell(review, claim),
                _text(_diagnosis(claim)),
            ]
            for claim in claims
        ]
        table = Table(["Claim", "Statement", "Verdict", "Scope", "Proof", "Diagnosis"], rows)
        table = table.without_empty_columns()
        yield _grid(table.head, table.rows)


def _proof_cell(review: Review, claim: ClaimResult) -> str:
    state, left_open = PROOF_STATES.get(review.proof_state(claim), ""), inferences.obligation_text(claim)
    edges = inferences.edges_text(claim) if claim.cites or claim.calls else ""
    details = " ".join(filter(None, [edges, left_open and f"Not shown: {left_open}"]))
    return ". ".join(filter(None, [state, _text(details)]))


def _diagnosis(claim: ClaimResult) -> str:
    if claim.verdict not in HOLDING:
        return ""
    rows = [*scope.closeness(claim), ("hypotheses", scope.hypotheses_text(claim))]
    return " ".join(f"{label.capitalize()}: {text}." for label, text in rows if text)


def _limits(review: Review) -> Blocks:
    argued = [f"{_text(claim.id)}: {_prose(claim.argued)}" for claim in review.results.claims if claim.argued]
    if argued:
        yield "## Argued, not machine-checked"
        yield _bullets(argued)
    for paper in review.papers():
        if paper.unchecked:
            yield f"## Not checked: {_prose(paper.title)}"
            yield _bullets([f"{_prose(what)}: {_prose(why)}" for what, why in paper.unchecked.items()])
    yield "## How to read this report"
    present = scope.verdict_counts(review.results.claims)
    yield _bullets([f"**{verdict}**: {scope.MEANINGS[verdict]}" for verdict in present])
    yield " ".join(scope.READING_NOTES)
