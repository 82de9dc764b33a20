"""Results as lines for a terminal or a pipe."""

import re
from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.text import Text

from verify.report import constants, domains, formulas, glossary, scope, sentences, tables, tightness, values
from verify.report.findings import Chapter, Review, finding_kind, flaw_text, is_amended, origin
from verify.report.lead import census, lead
from verify.report.printer import labelled, line, write
from verify.results import (
    FAILING,
    FORMAT,
    HOLDING,
    Check,
    ClaimResult,
    Evidence,
    Example,
    Place,
    Problem,
    Results,
    Shown,
    Values,
)

STYLES = {
    "proved": "bold green",
    "tested": "green",
    "refuted": "bold red",
    "undefined": "bold magenta",
    "vacuous": "bold yellow",
    "undecided": "bold yellow",
    "error": "bold reverse red",
}
OUTCOMES = {
    "holds": "the claim holds here",
    "refuted": "the claim fails here",
    "undefined": "the claim is undefined here",
    "tie": "a tie: the two sides could not be told apart here",
    "skipped": "nothing is claimed here: a hypothesis fails, or nothing was stated",
    "error": "the claim's code raised here, or a step of its proof fails",
}
ID_WIDTH = 30
POINT_WIDTH = 100

Lines = Iterator[Text]


def show_results(console: Console, results: Results, verbose: bool = False) -> None:
    """A short line a claim, the evidence for what is unexpected, and a summary. Verbose output has all the evidence."""
    write(console, _results(Review(results), verbose))


def describe_claim(result: ClaimResult) -> str:
    """One claim with its evidence, as plain text."""
    review = Review(Results(FORMAT, [result]))
    lines = [_heading(result, scope.scope(result), 0, 0), *_evidence(review, result, verbose=False)]
    return "\n".join(text.plain for text in lines)


def show_example(console: Console, example: Example) -> None:
    """One point, with every hypothesis, statement and noted value there."""
    outcome = labelled("outcome", OUTCOMES[example.evidence.outcome], STYLES.get(example.evidence.outcome, ""))
    write(console, [*_point("at", example.values, example.evidence, every_side=True), outcome])


def _rows(label: str, texts: Iterable[str], style: str = "") -> Lines:
    for index, text in enumerate(texts):
        yield labelled("" if index else label, text, style)


def _results(review: Review, verbose: bool) -> Lines:
    claims = review.results.claims
    id_width = min(ID_WIDTH, max((len(claim.id) for claim in claims), default=0))
    verdict_width = max((len(claim.verdict) for claim in claims), default=0)
    failing = [claim for claim in claims if claim.verdict in FAILING]
    for claim in claims:
        alone = len(claims) == 1 or (len(failing) == 1 and claim is failing[0])
        in_full = verbose or alone or not claim.ok
        yield _heading(claim, _few_words(claim, in_full, verbose, alone), id_width, verdict_width)
        if in_full:
            yield from _evidence(review, claim, verbose)
        else:
            yield from _left_open(claim)
    for chapter in review.chapters:
        yield from _summary(review, chapter)
    yield Text()
    if partial := glossary.partial_run_text(review.results.settings):
        yield line((partial, "yellow"))
    if not verbose and len(failing) > 1 and any(claim.ok for claim in failing):
        yield line(("Add -v for every witness, or -k NAME for one.", "dim"))
    yield line((scope.count_line(claims), "bold" if all(claim.ok for claim in claims) else "bold red"))


def _few_words(claim: ClaimResult, in_full: bool, verbose: bool, alone: bool) -> str:
    if not in_full and (kind := finding_kind(claim)):
        return f"known flaw: {kind.name}"
    text = scope.scope(claim) if alone and not verbose and claim.verdict == "tested" else scope.brief(claim)
    return text + " (amended)" * is_amended(claim)


def _heading(claim: ClaimResult, text: str, id_width: int, verdict_width: int) -> Text:
    return line(
        (f"{claim.id:<{id_width}}  ", "bold"),
        (f"{claim.verdict:<{verdict_width}}", STYLES[claim.verdict]),
        ("  " + values.one_line(text), ""),
    )


def _summary(review: Review, chapter: Chapter) -> Lines:
    """Only where there is more to say than the claims' own lines did."""
    related = any(result.main.proof or result.variants for result in chapter.results)
    if len(chapter.claims) > 1 and (related or chapter.paper in review.results.papers):
        yield Text()
        yield line((values.one_line(chapter.paper.title), "bold underline"))
        said = [sentences.written(sentence, lambda id: _quoted(review.name(id))) for sentence in lead(review, chapter)]
        said += [census(chapter)] * any(origin(claim) != "paper" for claim in chapter.claims)
        yield from (line("  " + values.one_line(text)) for text in said)


def _quoted(label: str) -> str:
    """Without a link to set it off, a label such as "The chain" or "Lemma 1: the means" would run into its sentence."""
    return f"“{label}”" if re.search(r"[:,]| and |^(The|An?) |^\w+ [a-z]+ ", label) else label


def _left_open(claim: ClaimResult) -> Lines:
    """A proof that was attempted and failed is always worth a line."""
    if claim.obligation:
        yield labelled("not shown", sentences.obligation_text(claim), "yellow")


def _evidence(review: Review, claim: ClaimResult, verbose: bool) -> Lines:
    if claim.mismatch:
        yield labelled("unexpected", claim.mismatch, "bold red")
    if claim.witness is not None:
        heading = scope.brief(claim)
        yield from _point("witness", claim.witness, claim.evidence, every_side=verbose, said=heading)
    if claim.problem and not (claim.evidence and claim.evidence.problem == claim.problem):
        yield from _frames(claim.problem)
    if verbose:
        yield from _statement(claim)
    if claim.constants:
        yield labelled("constants", constants.declared_text(claim), "dim")
    yield from _parts(claim, verbose)
    yield from _rows("other value", constants.mending_sentences(claim))
    for best in constants.by_size(claim):
        yield from _rows(f"best {best.name}", constants.size_lines(best), "dim")
    if claim.flaw:
        yield labelled("flaw", flaw_text(claim))
    yield from _rows("repair", map(sentences.written, sentences.repairs(review, claim)))
    if claim.verdict in HOLDING:
        yield from _diagnosis_in_full(claim) if verbose else _diagnosis_in_brief(claim)
    yield from _left_open(claim)
    if claim.cites or verbose:
        yield from _rows("inference", map(sentences.written, sentences.inferences(claim)), "dim")
    if claim.untraced and (verbose or claim.verdict not in ("proved", "error", *FAILING)):
        frames = map(_with_source, claim.untraced.frames[-1:])
        yield from _rows("not traced", [claim.untraced.message, *frames], "dim")
    if verbose:
        yield from _rows("sizes", _sizes(claim))
        yield from _rows("not proved", (f"{prover}: {why}" for prover, why in claim.stopped.items()), "dim")
        yield from _rows("proof", map(sentences.written, sentences.proof(review, claim)))


def _statement(claim: ClaimResult) -> Lines:
    yield from _rows("statement", filter(None, [claim.label, claim.statement]))
    yield from _rows("amended", filter(None, [sentences.written(sentences.amendment(claim))]))
    yield from _rows("given", map(formulas.plain, domains.given(claim)))
    yield from _rows("assuming", map(formulas.plain, claim.assumes))
    for title, text in scope.coverage(claim).lines():
        yield labelled(title.lower(), text.removesuffix(f": {scope.brief(claim)}"))  # the heading has said that
    yield from _rows("argued", filter(None, [claim.argued]))


def _sizes(claim: ClaimResult) -> Iterator[str]:
    """The search stops at a counterexample, so the sizes of a failing claim say little."""
    for size, count, status in tables.size_rows(claim) if claim.verdict not in FAILING else []:
        ties = f", {size.ties:,} too close to call" if size.ties else ""
        noun = "instance" if count.split()[-1] == "1" else "instances"
        yield f"{scope.sizes_text([size.size]) or 'all'}: {count} {noun}{ties}; {status}"


def _packed(point: Values) -> list[str]:
    """As many variables to a line as fit, and none of them split."""
    lines: list[str] = []
    for name, value in point.items():
        text = values.values_text({name: value})
        if lines and len(lines[-1]) + len(text) < POINT_WIDTH:
            lines[-1] += f", {text}"
        else:
            lines.append(text)
    return lines


def _point(label: str, point: Values, evidence: Evidence | None, every_side: bool, said: str = "") -> Lines:
    """A problem that has just been `said` is not repeated."""
    yield from _rows(label, _packed(point) or ["(no variables)"])
    if evidence is None:
        return
    yield from _rows("that is", map(_in_notation, evidence.shown))
    shown = {item.name for item in evidence.shown}
    notes = {name: values.noted(value) for name, value in evidence.notes.items() if name not in shown}
    yield from _rows("noted", _packed(notes))
    checks, folded = values.folded_checks(evidence)
    for check in checks:
        if every_side or check.holds is not True or check.name:
            yield from _check(check, every_side or check.holds is not True)
    if folded:
        yield labelled("holds", f"{scope.counted(folded, 'more check')} on the same lines", "dim")
    if evidence.problem:
        if evidence.problem.message != said:
            yield labelled("problem", evidence.problem.message, "red")
        yield from _frames(evidence.problem)
    if evidence.second_opinion:
        yield labelled("confirmed", "by rigorous arithmetic, and again by mpmath", "dim")


def _in_notation(item: Shown) -> str:
    symbol, text, meaning = map(formulas.plain, (item.symbol or item.name, item.text, item.meaning))
    return f"{symbol}: {text}" + (meaning and f" ({meaning})")


def _check(check: Check, in_full: bool) -> Lines:
    name, style = values.check_name(check), {True: "", False: "red", None: "yellow"}[check.holds]
    if not in_full:
        sides = values.comparison_text(check)
        yield labelled("holds", name + (sides and f": {sides}"), "dim")
        return
    source = f" at {_with_source(check.place)}" if check.place else ""
    yield labelled(values.check_result(check), name + source, style)
    if check.left and check.right:
        yield labelled("  left", values.number_text(check.left))
        yield labelled(f"  {check.relation or ''} right", values.number_text(check.right))


def _with_source(place: Place) -> str:
    return f"{values.place_text(place)}: {place.source.strip()}".removesuffix(": ")


def _frames(problem: Problem) -> Lines:
    return _rows("traceback", map(_with_source, problem.frames))


def _parts(claim: ClaimResult, verbose: bool) -> Lines:
    alike = all(part.verdict == claim.verdict for part in claim.parts) and claim.verdict in HOLDING
    if len(claim.parts) > 1 and (verbose or not alike):
        yield labelled("parts", scope.parts_text(claim))
    for part in claim.parts:
        if part.witness and verbose:
            yield labelled("part", f"{scope.part_name(part)} has its own witness. {glossary.PART_WITNESS_NOTE}")
            yield from _point("witness", part.witness.values, part.witness.evidence, every_side=False)


def _diagnosis_in_brief(claim: ClaimResult) -> Lines:
    for label, text in tightness.closeness(claim):
        yield labelled(label, text, "dim")
    if claim.hypotheses:
        yield labelled("hypotheses", tightness.hypotheses_text(claim), "dim")


def _diagnosis_in_full(claim: ClaimResult) -> Lines:
    for part in claim.parts:
        if part.name and (part.tightest or part.slack):
            yield labelled("part", part.name, "bold")
        if part.tightest:
            yield from _point("tightest", part.tightest.values, part.tightest.evidence, every_side=True)
        yield from _rows("sharpness", tightness.by_size(part.slack))
    for hypothesis in claim.hypotheses:
        yield labelled("hypothesis", f"{hypothesis.name}: {tightness.hypothesis_text(hypothesis)}")
        if hypothesis.witness:
            yield from _point("witness", hypothesis.witness.values, hypothesis.witness.evidence, every_side=False)
