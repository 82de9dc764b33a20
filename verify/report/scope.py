"""What a verdict covers, in words. No sentence here may say more than the results record."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import get_args

from verify.report import domains
from verify.results import HOLDING, ClaimResult, PartResult, SizeResult, Trial, Trust, Verdict

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
FEW_INSTANCES = 100
NAMED = 4  # variables, choices or parts in one clause
SHORT_DOMAIN = 60  # characters
TRUSTS = {"enumeration": "enumeration", "certificate": "a checked certificate", "solver": "a trusted solver"}


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def instances_text(result: ClaimResult | SizeResult) -> str:
    return "at least " * result.at_least + counted(result.instances, "instance")


def limit_text(result: ClaimResult | Trial) -> str:
    """What must follow "no counterexample" if the claim states a limit."""
    return f", in the first {result.limit_terms} terms of each limit" if result.limit_terms else ""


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


def at_sizes(sizes: Iterable[dict[str, int]]) -> str:
    """Such as " at n = 2..4", or nothing."""
    text = sizes_text(sizes)
    return text and f" at {text}"


def _at(sizes: Iterable[SizeResult]) -> str:
    return at_sizes(size.size for size in sizes)


def by(trusts: Iterable[Trust]) -> str:
    present = set(trusts)
    text = listed(phrase for trust, phrase in TRUSTS.items() if trust in present)
    return text and f" by {text}"


def _first_few(items: list[str]) -> str:
    return ", ".join(items[:NAMED]) + (f" and {len(items) - NAMED} more" if items[NAMED:] else "")


def part_name(part: PartResult) -> str:
    return part.name or "statement"


def part_text(part: PartResult) -> str:
    return f"{part.verdict}, fails only by equality" if part.only_equality else part.verdict


def parts_text(claim: ClaimResult) -> str:
    return "; ".join(f"{part_name(part)}: {part_text(part)}" for part in claim.parts)


def met_sizes(claim: ClaimResult) -> list[SizeResult]:
    """Those with an instance. The search for the closest sides finds some that are not counted."""
    measured = {frozenset(row.size.items()) for part in claim.parts for row in part.slack}
    return [size for size in claim.sizes if size.instances or frozenset(size.size.items()) in measured]


def _endless_sizes(claim: ClaimResult) -> list[str]:
    """Those with no upper end, and those that follow them, as `Sizes(1, n)` does."""
    endless = list(claim.open_sizes)
    sizes = {name for size in claim.sizes for name in size.size}
    for name, code in claim.domains.items():
        if name in sizes and name not in endless and set(endless) & set(re.findall(r"\w+", code)):
            endless.append(name)
    return endless


def bounded_sizes(claim: ClaimResult) -> str:
    """The values of the sizes that have only so many."""
    endless = _endless_sizes(claim)
    return sizes_text({n: v for n, v in size.size.items() if n not in endless} for size in claim.sizes)


def _has_hypotheses(claim: ClaimResult) -> bool:
    return bool(claim.assumes or claim.hypotheses)


def proved_where(claim: ClaimResult) -> str:
    """The least that may stand beside the word "proved"."""
    return _declared_range(claim) + ", under its hypotheses" * _has_hypotheses(claim)


def _declared_range(claim: ClaimResult) -> str:
    if claim.every_size:
        every = listed(domains.in_words(name, claim.domains.get(name, "")) for name in _endless_sizes(claim))
        return f"for every {every}" + (f", at {text}" if (text := bounded_sizes(claim)) else "")
    if sizes := _at(claim.sizes):
        return sizes.strip()
    ranges = [domains.of_number(name, domain) for name, domain in claim.domains.items()]
    text = listed(filter(None, ranges))
    return _for_every(ranges) if all(ranges) and 0 < len(text) <= SHORT_DOMAIN else "on its declared domain"


def _for_every(ranges: list[str]) -> str:
    """A list of three or more reals says "real" once."""
    if ranges[2:] and all(text.startswith("real ") for text in ranges):
        return "for all reals " + listed(text.removeprefix("real ") for text in ranges)
    return f"for every {listed(ranges)}"


def _trusting(claim: ClaimResult) -> list[str]:
    return [f"trusting {listed(claim.trusted)}"] if claim.trusted else []


@dataclass
class Coverage:
    """The three lines of a claim, as clauses. A size is under `proved` or `unchecked`, and never under both."""

    proved: list[str]
    tested: list[str]
    unchecked: list[str]

    def lines(self) -> list[tuple[str, str]]:
        return [
            ("Proved", "; ".join(self.proved) or "nothing"),
            ("Tested", "; ".join(self.tested) or "nothing" + " more" * bool(self.proved)),
            ("Not checked", "; ".join(self.unchecked)),
        ]


def coverage(claim: ClaimResult) -> Coverage:
    """What was proved of a claim, what was tested, and what was not checked."""
    match claim.verdict:
        case "proved":
            lines = _of_proved(claim)
        case "tested":
            lines = _of_tested(claim)
        case "refuted" | "undefined":
            lines = _of_failing(claim)
        case "vacuous" if claim.trusts:
            lines = Coverage([f"that it has no instance{_at(claim.sizes)}{by(claim.trusts)}"], [], ["its conclusion"])
        case "undecided":
            tested = [f"{instances_text(claim)}, with no verdict"] if claim.instances else []
            lines = Coverage(_proved_in_part(claim), tested, [f"whether it holds: {_outcome(claim)}", *_ties(claim)])
        case _:
            lines = Coverage([], [], [f"whether it holds: {_outcome(claim)}"])
    (lines.proved if lines.proved and claim.verdict != "tested" else lines.tested).extend(_trusting(claim))
    if claim.argued:
        lines.unchecked.append("one inference, which is only argued")
    elif claim.proof and claim.proof.argued:
        lines.unchecked.append("the inferences of its written proof that are only argued")
    return lines


def _of_proved(claim: ClaimResult) -> Coverage:
    """A size with no instance is proved all the same, so it is a remark on the tests and no gap in the proof."""
    run = [f"also run on {instances_text(claim)}{_at(met_sizes(claim))}"] if claim.instances else []
    empty = [] if claim.every_size else _without_instances(claim)
    beyond = "any other size" if bounded_sizes(claim) else "anything outside its declared domain"
    basis = "," * _has_hypotheses(claim) + by(claim.trusts)
    return Coverage([proved_where(claim) + basis], run + empty, [beyond])


def _of_tested(claim: ClaimResult) -> Coverage:
    met = met_sizes(claim)
    passed = f"no counterexample in {instances_text(claim)}{_at(met)}{limit_text(claim)}"
    tested = [passed, *_reached(claim), *_thinly_tested(claim)]
    tested += [f"not proved for every {listed(claim.open_sizes)}"] * bool(claim.open_sizes)
    partly = _at(size for size in met if size.unreached)
    others = (
        "any other instance" + " or size" * bool(_at(claim.sizes)) + ", and any later term" * bool(claim.limit_terms)
    )
    unchecked = [others, *_without_instances(claim), *[f"some cases not reached{partly}"] * bool(partly), *_ties(claim)]
    return Coverage(_proved_in_part(claim), tested, unchecked)


def _of_failing(claim: ClaimResult) -> Coverage:
    fault = "false" if claim.verdict == "refuted" else "undefined"
    proved = [f"that it is {fault} at the witness", *(f"it does hold {where}" for where in _proved_in_part(claim))]
    tested = [f"no counterexample to {parts}{limit_text(claim)}"] if (parts := _parts(claim, "tested")) else []
    tested += ["no counterexample once equality is allowed"] * claim.fails_only_by_equality
    return Coverage(proved, tested, ["where else it fails"])


def _parts(claim: ClaimResult, verdict: str) -> str:
    parts = [part for part in claim.parts if part.verdict == verdict and claim.parts[1:]]
    names = ["the chain from end to end" if p.end_to_end and ":" not in p.name else f"“{part_name(p)}”" for p in parts]
    return _first_few(names)


def _proved_in_part(claim: ClaimResult) -> list[str]:
    # A size proved with no instance may be empty, so it is not offered as proved.
    sizes = [size for size in met_sizes(claim) if size.proved_by and size.size]
    clauses = [_at(sizes).strip() + by(trust for size in sizes for trust in size.proved_by)] if sizes else []
    return clauses + ([f"for {parts}"] if (parts := _parts(claim, "proved")) else [])


def _thinly_tested(claim: ClaimResult) -> list[str]:
    """A large total must not hide the sizes that were barely tried."""
    thin = [size for size in claim.sizes if not size.proved_by and 0 < size.instances < FEW_INSTANCES]
    if not thin or claim.instances < FEW_INSTANCES:
        return []
    most = counted(max(size.instances for size in thin), "instance")
    return [f"{len(thin)} of the sizes got only {most} or fewer" if thin[1:] else f"only {most}{_at(thin)}"]


def _without_instances(claim: ClaimResult) -> list[str]:
    met = set(map(id, met_sizes(claim)))
    empty = _at(size for size in claim.sizes if id(size) not in met)
    parts = [part_name(part) for part in claim.parts if part.verdict == "vacuous"]
    return [
        *[f"no instance{empty}"] * bool(empty),
        *(f"no instance at {name} = {_first_few(values)}" for name, values in claim.unmet.items()),
        *[f"no instance was seen to reach {_first_few(parts)}"] * bool(parts),
    ]


def _reached(claim: ClaimResult) -> list[str]:
    spans = [
        f"{name} from {reach.least} to {reach.most}" if reach.least.startswith("-") else f"{name} up to {reach.most}"
        for name, reach in claim.reached.items()
    ]
    tiny = [f"{name} within {reach.smallest} of 0" for name, reach in claim.reached.items() if reach.smallest]
    return [_first_few(clauses) for clauses in (spans, tiny) if clauses]


def _ties(claim: ClaimResult) -> list[str]:
    ties = [f"{counted(claim.ties, 'instance')} whose sides could not be told apart"] * bool(claim.ties)
    skipped = f"{counted(claim.unsettled, 'instance')} that floating point could not decide"
    return ties + [skipped] * bool(claim.unsettled)


def _outcome(claim: ClaimResult) -> str:
    """What follows the verdict of a claim that does not hold."""
    match claim.verdict:
        case "refuted":
            parts = [part.name for part in claim.parts if part.name and part.verdict == "refuted"]
            if any(not part.name and part.verdict == "refuted" for part in claim.parts) and parts:
                parts.append("its unnamed statements")
            equality = "fails only by equality, as far as checked"
            main = equality if claim.fails_only_by_equality else "has a counterexample"
            return main + (f" ({', '.join(parts)})" if parts else "")
        case "undefined":
            problem = claim.evidence and claim.evidence.problem
            return f"at a witness: {problem.message}" if problem else "has no value at a witness"
        case "vacuous":
            basis = f"proved{_at(claim.sizes)}{by(claim.trusts)}" if claim.trusts else "observed, not proved"
            return f"{claim.reason or 'no instance met the hypotheses and stated something'}; {basis}"
        case "undecided":
            return claim.reason or "neither confirmed nor refuted"
    return claim.problem.message if claim.problem else "the claim's code did not run to the end"


def brief(claim: ClaimResult) -> str:
    """The few words that follow the verdict in a list of claims."""
    if claim.verdict == "tested":
        main = f"no counterexample in {instances_text(claim)}{limit_text(claim)}"
        main += f"; {claim.ties:,} too close to call" * bool(claim.ties)
    else:
        main = proved_where(claim) if claim.verdict == "proved" else _outcome(claim)
    return "; ".join([main, *_trusting(claim)])


def scope(claim: ClaimResult) -> str:
    """All that follows the verdict, in one line."""
    if claim.verdict not in HOLDING:
        return brief(claim)
    lines = coverage(claim)
    if claim.verdict == "proved":
        return "; ".join(lines.proved + lines.tested)
    proved = [f"proved {where}" for where in lines.proved]
    return "; ".join([*lines.tested, *proved, "not checked: " + "; ".join(lines.unchecked)])


def verdict_counts(claims: Iterable[ClaimResult]) -> dict[str, int]:
    counts = Counter(claim.verdict for claim in claims)
    return {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}


def count_line(claims: Sequence[ClaimResult]) -> str:
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in verdict_counts(claims).items())
    line = counted(len(claims), "claim") + (counts and f": {counts}") + "."
    if known := sum(claim.flaw is not None and claim.ok for claim in claims):
        line += f" {counted(known, 'failure is a known flaw', 'failures are known flaws')}."
    if unexpected := sum(not claim.ok for claim in claims):
        line += f" {unexpected:,} unexpected."
    return line
