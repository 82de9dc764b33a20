"""Results as lines for a terminal or a pipe."""

from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.text import Text

from verify.report import constants, inferences, scope, values
from verify.report.findings import Review, flaw_text
from verify.report.printer import labelled, line, write
from verify.results import (
    FORMAT,
    HOLDING,
    Check,
    ClaimResult,
    Evidence,
    Example,
    Problem,
    Results,
    SizeResult,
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
ID_WIDTH = 40
POINT_WIDTH = 100

Lines = Iterator[Text]


def show_results(console: Console, results: Results, verbose: bool = False) -> None:
    """One line a claim with its evidence beneath, then the proofs, then the counts."""
    write(console, _results(Review(results), verbose))


def describe_claim(result: ClaimResult) -> str:
    """What `show_results` says of one claim, as plain text."""
    review = Review(Results(FORMAT, [result]))
    return "\n".join(text.plain for text in _claim(review, result, width=0, verbose=False))


def show_example(console: Console, example: Example) -> None:
    """One point, with every hypothesis, statement and noted value there."""
    outcome = labelled("outcome", OUTCOMES[example.evidence.outcome], STYLES.get(example.evidence.outcome, ""))
    write(console, [*_point("at", example.values, example.evidence, every_side=True), outcome])


def _rows(label: str, texts: Iterable[str], style: str = "") -> Lines:
    for index, text in enumerate(texts):
        yield labelled("" if index else label, text, style)


def _results(review: Review, verbose: bool) -> Lines:
    claims = review.results.claims
    width = min(ID_WIDTH, max((len(claim.id) for claim in claims), default=0))
    for claim in claims:
        yield from _claim(review, claim, width, verbose)
    for group in review.groups:
        if lines := list(_proofs(review, group)):
            yield Text()
            yield line((f"Results and proofs: {review.paper(group).title}", "bold underline"))
            yield from lines
    yield Text()
    if partial := scope.partial_run_text(review.results.settings):
        yield line((partial, "yellow"))
    yield line((scope.count_line(claims), "bold" if all(claim.ok for claim in claims) else "bold red"))


def _claim(review: Review, claim: ClaimResult, width: int, verbose: bool) -> Lines:
    yield line(
        (f"{claim.id:<{width}}  ", "bold"),
        (f"{claim.verdict:<9}" if width else claim.verdict, STYLES[claim.verdict]),
        ("  " + values.one_line(scope.scope(claim)), ""),
    )
    if claim.mismatch:
        yield labelled("unexpected", claim.mismatch, "bold red")
    if verbose:
        yield from _rows("statement", filter(None, [claim.label, claim.statement]))
        yield from _rows("domain", (f"{name} in {domain}" for name, domain in claim.domains.items()))
    if claim.constants:
        yield labelled("constants", constants.declared_text(claim), "dim")
    if claim.witness is not None:
        yield from _point("witness", claim.witness, claim.evidence, every_side=verbose)
    if claim.problem and not (claim.evidence and claim.evidence.problem == claim.problem):
        yield from _frames(claim.problem)
    yield from _parts(claim, verbose)
    yield from _rows("other value", constants.mending_sentences(claim))
    for best in constants.by_size(claim):
        yield from _rows(f"best {best.name}", constants.size_lines(best), "dim")
    if claim.flaw:
        yield labelled("flaw", flaw_text(claim))
    if repair := review.repair_text(claim):
        yield labelled("repair", repair)
    if claim.verdict in HOLDING:
        yield from _diagnosis_in_full(claim) if verbose else _diagnosis_in_brief(claim)
    if claim.obligation:
        yield labelled("not shown", inferences.obligation_text(claim), "yellow")
    if claim.cites or verbose:
        yield from _rows("inference", inferences.edge_sentences(claim), "dim")
    if claim.untraced and (verbose or claim.verdict not in ("proved", "error", *scope.FAILING)):
        frames = [f"{values.place_text(p)}: {p.source.strip()}" for p in claim.untraced.frames[-1:]]
        yield from _rows("not traced", [claim.untraced.message, *frames], "dim")
    if verbose:
        yield from _rows("sizes", map(_size, claim.sizes))
        yield from _rows("not proved", (f"{prover}: {why}" for prover, why in claim.stopped.items()), "dim")
        if claim.proof:
            yield from _rows("proof", [review.proof_text(claim), *review.proof_notes(claim)])
        if claim.argued:
            yield labelled("argued", claim.argued)


def _size(size: SizeResult) -> str:
    ties = f", {scope.counted(size.ties, 'tie')}" if size.ties else ""
    name = scope.sizes_text([size.size]) or "all"
    return f"{name}: {scope.instances_text(size)}{ties}; {scope.size_status(size)}"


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


def _point(label: str, point: Values, evidence: Evidence | None, every_side: bool) -> Lines:
    yield from _rows(label, _packed(point) or ["(no variables)"])
    if evidence is None:
        return
    yield from _rows("noted", _packed({name: values.noted(value) for name, value in evidence.notes.items()}))
    checks, folded = values.folded_checks(evidence)
    for check in checks:
        if every_side or check.holds is not True or check.name:
            yield from _check(check, every_side or check.holds is not True)
    if folded:
        yield labelled("holds", f"{scope.counted(folded, 'more check')} on the same lines", "dim")
    if evidence.problem:
        yield labelled("problem", evidence.problem.message, "red")
        yield from _frames(evidence.problem)
    if evidence.second_opinion:
        yield labelled("confirmed", "by interval arithmetic, and again by mpmath", "dim")


def _check(check: Check, in_full: bool) -> Lines:
    name, style = values.check_name(check), {True: "", False: "red", None: "yellow"}[check.holds]
    if not in_full:
        sides = values.comparison_text(check)
        yield labelled("holds", name + (sides and f": {sides}"), "dim")
        return
    source = f" at {values.place_text(check.place)}: {check.place.source.strip()}" if check.place else ""
    yield labelled(values.check_result(check), name + source.removesuffix(": "), style)
    if check.left and check.right:
        yield labelled("  left", values.number_text(check.left))
        yield labelled(f"  {check.relation or ''} right", values.number_text(check.right))


def _frames(problem: Problem) -> Lines:
    frames = (f"{values.place_text(p)}: {p.source.strip()}".removesuffix(": ") for p in problem.frames)
    return _rows("traceback", frames)


def _parts(claim: ClaimResult, verbose: bool) -> Lines:
    alike = all(part.verdict == claim.verdict for part in claim.parts) and claim.verdict in HOLDING
    if len(claim.parts) > 1 and (verbose or not alike):
        yield labelled("parts", scope.parts_text(claim))
    for part in claim.parts:
        if part.witness and verbose:
            yield labelled("part", f"{scope.part_name(part)} has its own witness. {scope.PART_WITNESS_NOTE}")
            yield from _point("witness", part.witness.values, part.witness.evidence, every_side=False)


def _diagnosis_in_brief(claim: ClaimResult) -> Lines:
    for label, text in scope.closeness(claim):
        yield labelled(label, text, "dim")
    if claim.hypotheses:
        yield labelled("hypotheses", scope.hypotheses_text(claim), "dim")


def _diagnosis_in_full(claim: ClaimResult) -> Lines:
    for part in claim.parts:
        if part.name and (part.tightest or part.slack):
            yield labelled("part", part.name, "bold")
        if part.tightest:
            yield from _point("tightest", part.tightest.values, part.tightest.evidence, every_side=True)
        yield from _rows("looseness", (scope.looseness_text([row]) for row in part.slack))
    for hypothesis in claim.hypotheses:
        yield labelled("hypothesis", f"{hypothesis.name}: {scope.hypothesis_text(hypothesis)}")
        if hypothesis.witness:
            yield from _point("witness", hypothesis.witness.values, hypothesis.witness.evidence, every_side=False)


def _proofs(review: Review, group: str) -> Lines:
    """Only results of which there is more to say than their own line did."""
    for result in review.numbered_results(group):
        main = result.main
        if main.proof or result.variants or (main.verdict in scope.FAILING and main.flaw):
            sound = main.verdict in HOLDING and review.proof_state(main) not in ("gap", "unconfirmed")
            yield line((values.one_line(review.headline(result.name, main)), "" if sound else "bold"))
            for sentence in review.account(result):
                yield line(("    " + values.one_line(sentence), ""))
    argued = [claim for claim in review.groups[group] if claim.argued]
    if argued:
        yield line(("Argued, not machine-checked:", "bold"))
    for claim in argued:
        yield line((f"    {claim.id}: {values.one_line(claim.argued)}", ""))
