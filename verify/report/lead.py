"""What stands and what falls in a paper, in a few sentences. They are computed from the verdicts, and never written."""

from collections import Counter
from collections.abc import Iterable

from verify.report.findings import KINDS, Chapter, Review, by_kind, finding_kind, is_amended, origin
from verify.report.scope import bounded_sizes, counted, listed, sizes_text
from verify.report.sentences import Sentence, mentions
from verify.results import FAILING, HOLDING, ClaimResult

NAMED_VARIANTS = 2
NAMED_GAPS = 3  # for more proofs than this, the steps at fault are left to each result's own row

Predicate = tuple[str, str]  # of one claim, and of several


def lead(review: Review, chapter: Chapter) -> list[Sentence]:
    """The results, their other forms, and their proofs."""
    mains = [result.main for result in chapter.results]
    alike: dict[Predicate, list[str]] = {}
    for claim in sorted(mains, key=lambda claim: (claim.verdict not in HOLDING, is_amended(claim))):
        alike.setdefault(_predicate(review, claim), []).append(claim.id)
    said: list[Sentence] = [[*mentions(ids), f" {forms[len(ids) > 1]}."] for forms, ids in alike.items()]
    return said + _failing_variants(chapter) + _gaps(review, mains)


def _standing(claim: ClaimResult) -> str:
    """Completes "it is ...", of a claim that holds."""
    if claim.verdict == "tested":
        text = "tested without a counterexample, but not proved"
    elif claim.every_size and not bounded_sizes(claim):
        text = "proved for every size"
    else:
        has_sizes = sizes_text(size.size for size in claim.sizes)
        text = "proved at some sizes" if has_sizes else "proved on the declared domain"
    text += f", trusting {listed(claim.trusted)}" * bool(claim.trusted)
    text += ", though it was expected to fail" * bool(claim.flaw)
    return text + ", with an inference that is only argued" * bool(claim.argued)


def _predicate(review: Review, claim: ClaimResult) -> Predicate:
    kind, amended = finding_kind(claim), ", in amended form" * is_amended(claim)
    if claim.verdict in HOLDING:
        return f"is {_standing(claim)}{amended}", f"are {_standing(claim)}{amended}"
    if claim.verdict not in FAILING or kind is None:
        return "got no answer from the check", "got no answer from the check"
    one, several = f"fails {kind.cause}{amended}", f"fail {kind.cause}{amended}"
    if repairs := review.good_repairs(claim):
        best = _standing(min(repairs, key=lambda repair: (repair.verdict != "proved", not repair.every_size)))
        return f"{one}; a repaired form is {best}", f"{several}; a repaired form of each is {best}"
    return one, several


def _failing_variants(chapter: Chapter) -> list[Sentence]:
    """A sentence for each cause, the gravest first."""
    main_of = {claim.id: result.main.id for result in chapter.results for claim in result.variants}
    failing = [claim for result in chapter.results for claim in result.variants if claim.verdict in FAILING]
    said: list[Sentence] = []
    for kind, claims in by_kind(failing):
        subject = mentions(claim.id for claim in claims)
        if len(claims) > NAMED_VARIANTS:
            mains = dict.fromkeys(main_of[claim.id] for claim in claims)
            subject = [f"{_number(len(claims)).capitalize()} other forms, listed under ", *mentions(mains), ","]
        said.append([*subject, f" {'fail' if claims[1:] else 'fails'} {kind.cause}."])
    return said


def _number(count: int) -> str:
    words = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
    return words[count] if count < len(words) else f"{count:,}"


def _gaps(review: Review, mains: list[ClaimResult]) -> list[Sentence]:
    gaps = [(claim, claim.proof) for claim in mains if claim.proof and review.proof_state(claim) == "gap"]
    if len(gaps) > NAMED_GAPS:
        return [["The written proofs of ", *mentions(claim.id for claim, _ in gaps), " have gaps."]]
    said: list[Sentence] = []
    for claim, proof in gaps:
        steps = review.failing(proof.faults) or review.failing(proof.affected)
        places = mentions(steps, 3, proof_of=claim.label)
        said.append(["The written proof of ", *mentions([claim.id]), " has a gap, at ", *places, "."])
    return said


def _tally(claims: Iterable[ClaimResult]) -> str:
    """Such as "3 proved, 1 only tested and 2 failing"."""
    words = {"proved": "proved", "tested": "only tested", "refuted": "failing", "undefined": "failing"}
    counts = Counter(words.get(claim.verdict, "with no answer") for claim in claims)
    if len(counts) == 1:
        return "all " * (counts.total() > 1) + next(iter(counts))
    order = [*dict.fromkeys(words.values()), "with no answer"]
    return listed(f"{counts[word]:,} {word}" for word in order if counts[word])


def census(chapter: Chapter) -> str:
    """The paper's own claims, counted apart from ours."""
    own, repairs, additions = ([c for c in chapter.claims if origin(c) == o] for o in ("paper", "repair", "addition"))
    if not repairs and not additions:
        return f"{counted(len(own), 'claim')}: {_tally(own)}."
    amended = sum(map(is_amended, own))
    caveat = f" ({amended:,} in amended form)" if amended else ""
    said = [f"{counted(len(own), 'claim')} of the paper's own{caveat}: {_tally(own)}."] if own else []
    if readings := sum(finding_kind(claim) is KINDS["reading"] for claim in own):
        are = "are readings" if readings > 1 else "is a reading"
        said.append(f"Of the failures, {readings:,} {are} of ambiguous text that the author may not have meant.")
    for claims, noun in (repairs, "repair"), (additions, "addition"):
        said += [f"{counted(len(claims), noun)} of ours: {_tally(claims)}."] if claims else []
    return " ".join(said)


def headline(review: Review, chapter: Chapter) -> str:
    """A paper in one line, for a list of papers."""
    mains = [result.main for result in chapter.results]
    if not mains:
        return census(chapter)
    amended = sum(claim.verdict in HOLDING and is_amended(claim) for claim in mains)
    bounded = sum(claim.verdict == "proved" and bool(bounded_sizes(claim)) for claim in mains)
    repairs = [{r.verdict for r in review.good_repairs(claim)} for claim in mains if claim.verdict in FAILING]
    proved, tested = sum("proved" in verdicts for verdicts in repairs), repairs.count({"tested"})
    gaps = sum(review.proof_state(claim) == "gap" for claim in mains)
    failures = by_kind([claim for claim in mains if claim.verdict in FAILING])
    all_amended = amended == len(mains)
    remarks = [
        (bounded, "is proved only at some sizes", "are proved only at some sizes"),
        (0 if all_amended else amended, "is in amended form", "are in amended form"),
        *((len(claims), f"fails {kind.cause}", f"fail {kind.cause}") for kind, claims in failures),
        (proved, "failure has a proved repair", "of the failures have a proved repair"),
        (tested, "failure has a repair that is only tested", "of the failures have a repair that is only tested"),
        (gaps, "written proof has a gap", "written proofs have a gap"),
    ]
    said = [f"{_number(n).capitalize()} {several if n > 1 else one}." for n, one, several in remarks if n]
    return " ".join([f"{counted(len(mains), 'result')}: {_tally(mains)}{', in amended form' * all_amended}.", *said])
