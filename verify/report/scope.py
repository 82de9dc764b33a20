"""What a verdict covers, in words. No sentence here may say more than the results record."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import groupby
from typing import get_args

from verify.report.values import comparison_text, rounded, values_text
from verify.results import (
    ENGINES,
    Check,
    ClaimResult,
    Example,
    HypothesisResult,
    PartResult,
    Settings,
    SizeResult,
    Slack,
    Trust,
    Values,
    Verdict,
)

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
FEW_INSTANCES = 100
NAMED = 4  # variables, choices or parts in one clause
FAILING = ("refuted", "undefined")
TRUSTS = {"enumeration": "enumeration", "certificate": "a checked certificate", "solver": "a trusted solver"}
MEANINGS = {
    "proved": "Holds on the whole declared domain, which may be smaller than the paper's.",
    "tested": "No counterexample was found. That is evidence, not a proof.",
    "refuted": "A witness meets every hypothesis and breaks the conclusion. Rounding plays no part.",
    "undefined": "A witness meets the hypotheses so far, then divides by zero or leaves a function's range.",
    "vacuous": "No instance met the hypotheses and stated something, so nothing was checked.",
    "undecided": "The check ran out of time, could not tell two sides apart, or found too little evidence.",
    "error": "The claim's code raised or misused the language, or a step of its proof fails. That refutes nothing.",
}


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def instances_text(result: ClaimResult | SizeResult) -> str:
    return "at least " * result.at_least + counted(result.instances, "instance")


def listed(items: Iterable[str], last: str = "and") -> str:
    *most, final = list(items) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def sizes_text(sizes: Iterable[dict[str, int]]) -> str:
    """Exactly these assignments, as boxes: a range is written only where every size in it is there."""
    by_names: dict[tuple[str, ...], set[tuple[int, ...]]] = {}
    for size in sizes:
        if size:
            by_names.setdefault(tuple(size), set()).add(tuple(size.values()))
    boxes = [box for names, points in by_names.items() for box in _boxes(names, sorted(points))]
    return boxes[0] if len(boxes) == 1 else ", ".join(f"({box})" for box in boxes)


def _boxes(names: tuple[str, ...], points: list[tuple[int, ...]]) -> list[str]:
    if not names:
        return [""]
    firsts: dict[str, list[int]] = {}
    for first, rows in groupby(points, key=lambda point: point[0]):
        for rest in _boxes(names[1:], [row[1:] for row in rows]):
            firsts.setdefault(rest, []).append(first)
    return [f"{names[0]} = {_runs(values)}" + (rest and f", {rest}") for rest, values in firsts.items()]


def _runs(values: list[int]) -> str:
    runs = [[v for _, v in run] for _, run in groupby(enumerate(values), key=lambda pair: pair[1] - pair[0])]
    return " or ".join(f"{run[0]}..{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _at(sizes: Iterable[SizeResult]) -> str:
    text = sizes_text(size.size for size in sizes)
    return text and f" at {text}"


def _by(trusts: Iterable[Trust]) -> str:
    present = set(trusts)
    text = listed(phrase for trust, phrase in TRUSTS.items() if trust in present)
    return text and f" by {text}"


def _declared_domain(claim: ClaimResult) -> str:
    if sizes := _at(claim.sizes):
        return f"on the declared domain{sizes}"
    domains = ", ".join(f"{name} in {domain}" for name, domain in claim.domains.items())
    return "on the declared domain" + (domains and f" ({domains})")


def _for_every_size(claim: ClaimResult) -> str:
    bounded = [{n: value for n, value in size.size.items() if n not in claim.open_sizes} for size in claim.sizes]
    every = listed(f"{name} in {claim.domains[name]}" for name in claim.open_sizes)
    return f"for every {every}" + (f", at {text}" if (text := sizes_text(bounded)) else "")


def proved_where(claim: ClaimResult) -> str:
    """The least that may stand beside the word "proved"."""
    if claim.every_size:
        return _for_every_size(claim)
    sizes = sizes_text(size.size for size in claim.sizes).replace("), (", "; ").strip("()")
    return f"at {sizes}" if sizes else "on its declared domain"


def _proved_sizes(claim: ClaimResult) -> list[str]:
    # A size proved with no instance may be empty. It is listed as having none instead.
    proved = [size for size in claim.sizes if size.proved_by and size.size and size.instances]
    return [f"proved{_at(proved)}{_by(t for size in proved for t in size.proved_by)}"] if proved else []


def _thinly_tested(claim: ClaimResult) -> list[str]:
    """A large total must not hide the sizes that were barely tried."""
    thin = [size for size in claim.sizes if not size.proved_by and 0 < size.instances < FEW_INSTANCES]
    if not thin or claim.instances < FEW_INSTANCES:
        return []
    most = counted(max(size.instances for size in thin), "instance")
    return [f"at most {most} at each of {len(thin)} sizes" if thin[1:] else f"only {most}{_at(thin)}"]


def _enumerated(claim: ClaimResult) -> list[str]:
    open_sizes = [size for size in claim.sizes if not size.proved_by]
    heights = [size.height for size in open_sizes if size.height is not None]
    if not heights:
        return []
    text = f"enumerated to height {min(heights)}" + (" or more" if len(set(heights)) > 1 else "")
    if len(heights) < len(open_sizes):
        text += f" at {len(heights)} of {len(open_sizes)} unproved sizes"
    return [text]


def _unchecked(claim: ClaimResult) -> list[str]:
    empty = _at(size for size in claim.sizes if not size.instances)
    partial = [size for size in claim.sizes if size.instances and size.unreached]
    parts = [part_name(part) for part in claim.parts if part.verdict == "vacuous"]
    return [
        *[f"no instance{empty}"] * bool(empty),
        *(f"no instance at {name} = {_first_few(values)}" for name, values in claim.unmet.items()),
        *[f"no instance was seen to reach {_first_few(parts)}"] * bool(parts),
        *[f"some cases not reached{_at(partial)}"] * bool(partial),
    ]


def _first_few(items: list[str]) -> str:
    return ", ".join(items[:NAMED]) + (f" and {len(items) - NAMED} more" if items[NAMED:] else "")


def _reached(claim: ClaimResult) -> list[str]:
    spans = [
        f"{name} from {reach.least} to {reach.most}" if reach.least.startswith("-") else f"{name} up to {reach.most}"
        for name, reach in claim.reached.items()
    ]
    tiny = [f"{name} within {reach.smallest} of 0" for name, reach in claim.reached.items() if reach.smallest]
    return [_first_few(clauses) for clauses in (spans, tiny) if clauses]


def _open_instances(claim: ClaimResult) -> list[str]:
    ties = [f"{counted(claim.ties, 'tie')} not counted"] if claim.ties else []
    return ties + ([f"{counted(claim.unsettled, 'instance')} left unsettled"] if claim.unsettled else [])


def scope_clauses(claim: ClaimResult) -> list[str]:
    """What follows the verdict word, the main clause first."""
    return _evidence_clauses(claim) + [f"trusting {listed(claim.trusted)}"] * bool(claim.trusted)


def _evidence_clauses(claim: ClaimResult) -> list[str]:
    match claim.verdict:
        case "proved" if claim.every_size:
            also_run = f"also run on {instances_text(claim)}{_at(size for size in claim.sizes if size.instances)}"
            return [_for_every_size(claim) + _by(claim.trusts), also_run]
        case "proved":
            return [_declared_domain(claim) + _by(claim.trusts), *_unchecked(claim)]
        case "tested":
            reached = _at(size for size in claim.sizes if size.instances)
            main = f"no counterexample in {instances_text(claim)}{reached}"
            return [
                main,
                *_reached(claim),
                *_thinly_tested(claim),
                *_proved_sizes(claim),
                *[f"not proved for every {listed(claim.open_sizes)}"] * bool(claim.open_sizes),
                *_enumerated(claim),
                *_unchecked(claim),
                *_open_instances(claim),
            ]
        case "refuted":
            parts = [part.name for part in claim.parts if part.name and part.verdict == "refuted"]
            main = (
                "fails only by equality, as far as checked" if claim.fails_only_by_equality else "has a counterexample"
            )
            if any(not part.name and part.verdict == "refuted" for part in claim.parts) and parts:
                parts.append("its unnamed statements")
            return [main + (f" ({', '.join(parts)})" if parts else "")]
        case "undefined":
            problem = claim.evidence and claim.evidence.problem
            return [f"at a witness: {problem.message}" if problem else "has no value at a witness"]
        case "vacuous":
            basis = f"proved{_at(claim.sizes)}{_by(claim.trusts)}" if claim.trusts else "observed, not proved"
            return [claim.reason or "no instance met the hypotheses and stated something", basis]
        case "undecided":
            main = claim.reason or "neither confirmed nor refuted"
            return [main, f"{instances_text(claim)} decided", *_open_instances(claim)]
    return [claim.problem.message if claim.problem else "the claim's code did not run to the end"]


def scope(claim: ClaimResult) -> str:
    return "; ".join(scope_clauses(claim))


# The results do not say whether the non-strict form was proved or only tested.
EQUALITY_NOTE = "The two sides are equal at the witness, and no counterexample to the non-strict form was found."


SECOND_OPINION = "A side is not rational. Interval arithmetic decided the comparison, and mpmath agrees."
PART_WITNESS_NOTE = "Parts that had already failed are left out here, or shown in their non-strict form."
READING_NOTES = [
    "A verdict is about the claim as encoded, on its declared domain.",
    "The state of a proof is about the steps that were encoded, each proved or only tested; that they add up"
    " to a proof is machine-checked only where a claim is said to follow from them.",
    "A gap in a proof does not refute the statement.",
    "The kind of each flaw and its description are declared with the claim; the check supplies the witness.",
    "Enumeration goes simplest first, and height measures how far it was complete.",
]


def part_name(part: PartResult) -> str:
    return part.name or "statement"


def part_text(part: PartResult) -> str:
    return f"{part.verdict}, fails only by equality" if part.only_equality else part.verdict


def parts_text(claim: ClaimResult) -> str:
    return "; ".join(f"{part_name(part)}: {part_text(part)}" for part in claim.parts)


def size_status(size: SizeResult) -> str:
    if size.unreached:
        return f"{'some cases ' if size.instances else ''}not reached: {size.unreached}"
    if size.proved_by:
        return "proved" + _by(size.proved_by)
    found = "not proved" if size.instances else "no instance"
    return found if size.height is None else f"{found}; enumerated to height {size.height}"


def hypothesis_text(hypothesis: HypothesisResult) -> str:
    if hypothesis.witness is None:
        return "no witness was found that it is needed"
    outcome = "is undefined" if hypothesis.witness.evidence.outcome == "undefined" else "fails"
    return f"needed: without it the claim {outcome}"


def hypotheses_text(claim: ClaimResult) -> str:
    needed = ", ".join(h.name for h in claim.hypotheses if h.witness)
    unshown = ", ".join(h.name for h in claim.hypotheses if not h.witness)
    return "; ".join(filter(None, [needed and f"needed: {needed}", unshown and f"not shown needed: {unshown}"]))


def ratio_text(row: Slack) -> str:
    """Rounded, but never up to 1: that would say that the bound is attained."""
    short = rounded(row.ratio or "")
    return "over 0.9999" if short == "1" and rounded(row.margin) != "0" else short


def looseness_text(slack: Sequence[Slack]) -> str:
    """How close search brought the sides at the first size and at the last."""
    if slack and all(rounded(row.margin) == "0" for row in slack):
        return "the sides meet" + (" at every size searched" if slack[1:] else "")
    ratios = [row for row in slack if row.ratio is not None]
    rows = ratios or list(slack)
    ends = [
        (ratio_text(row) if row.ratio else rounded(row.margin)) + (f" at {sizes_text([row.size])}" if row.size else "")
        for row in rows[:1] + rows[1:][-1:]
    ]
    return f"{'largest ratio' if ratios else 'least margin'} found {' and '.join(ends)}" if ends else ""


def tightest_check(part: PartResult) -> Check | None:
    """The comparison of this part at its tightest instance."""
    checks = part.tightest.evidence.checks if part.tightest else []
    return min(
        (c for c in checks if c.kind == "statement" and c.name == part.name and c.left and c.right),
        key=_gap,
        default=None,
    )


def closest_part(claim: ClaimResult) -> tuple[PartResult, Example, Check] | None:
    """The part whose sides came closest. An equation is always tight, so it comes last."""
    found = [(p, p.tightest, check) for p in claim.parts if p.tightest and (check := tightest_check(p))]
    return min(found, key=lambda row: (row[2].relation == "==", _gap(row[2])), default=None)


def closeness(claim: ClaimResult) -> list[tuple[str, str]]:
    """In brief: the tightest instance of a tested claim, and how loose the bound is by size."""
    rows = []
    closest = closest_part(claim)
    if closest and claim.verdict == "tested":
        part, example, check = closest
        point = brief_point(claim, example.values, limit=70)
        rows.append(("tightest", _named(part, comparison_text(check) + (point and f" at {point}"))))
    parts = [closest[0]] if closest else claim.parts
    if loose := next((part for part in parts if len(part.slack) > 1), None):
        rows.append(("looseness", _named(loose, looseness_text(loose.slack))))
    return rows


def brief_point(claim: ClaimResult, point: Values, limit: int) -> str:
    """The values if they fit in `limit` characters, and otherwise only the sizes."""
    text = values_text(point)
    if len(text) <= limit:
        return text
    names = claim.sizes[0].size if claim.sizes else {}
    sizes = values_text({name: value for name, value in point.items() if name in names})
    return sizes and f"{sizes}, ..."


def _named(part: PartResult, text: str) -> str:
    return f"{part.name}: {text}" if part.name else text


def _gap(check: Check) -> Decimal:
    try:
        left, right = (Decimal(side.decimal) for side in (check.left, check.right) if side)
        return abs(left - right) / (max(abs(left), abs(right)) or 1)
    except ArithmeticError:
        return Decimal("Infinity")


def verdict_counts(claims: Iterable[ClaimResult]) -> dict[str, int]:
    counts = Counter(claim.verdict for claim in claims)
    return {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}


def count_line(claims: Sequence[ClaimResult]) -> str:
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdict_counts(claims).items())
    line = counted(len(claims), "claim") + (counts and f": {counts}") + "."
    if declared := sum(claim.flaw is not None and claim.ok for claim in claims):
        line += f" {declared} {'fails' if declared == 1 else 'fail'} as declared."
    if unexpected := sum(not claim.ok for claim in claims):
        line += f" {unexpected} unexpected."
    return line


def settings_text(settings: Settings) -> str:
    parts = [f"{settings.effort} effort", f"seed {settings.seed}"]
    if set(settings.engines) != set(ENGINES):
        parts.append(f"engines limited to {listed(settings.engines) or 'none'}")
    if settings.samples is not None:
        parts.append(f"{counted(settings.samples, 'sample')} a claim")
    parts += [f"{name} set to {lo}" + f"..{hi}" * (hi != lo) for name, (lo, hi) in settings.sizes.items()]
    return ", ".join(parts)


def partial_run_text(settings: Settings) -> str:
    return settings.select and f"This is a partial run: only claims selected by -k {settings.select} were checked."
