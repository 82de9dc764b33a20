"""Of a claim that holds: how close its two sides came, and which of its hypotheses it needs."""

from collections.abc import Sequence
from decimal import Decimal

from verify.report.scope import at_sizes
from verify.report.values import comparison_text, rounded, values_text
from verify.results import Check, ClaimResult, Example, HypothesisResult, PartResult, Slack, Values

SHORT_POINT = 70  # characters


def hypothesis_text(hypothesis: HypothesisResult) -> str:
    if hypothesis.witness is None:
        return "no example was found that needs it"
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
        found = "the sides come too close to call" if any(row.tie for row in slack) else "equality is attained"
        return found + (" at every size searched" if slack[1:] else at_sizes([slack[0].size]))
    ratios = [row for row in slack if row.ratio is not None]
    rows = ratios or list(slack)
    ends = [
        (ratio_text(row) if row.ratio else rounded(row.margin)) + at_sizes([row.size])
        for row in rows[:1] + rows[1:][-1:]
    ]
    # The search goes by ratios, so it may well pass a smaller difference.
    measure = "the largest ratio of the sides found is" if ratios else "the sides can differ by as little as"
    return f"{measure} {' and '.join(ends)}" if ends else ""


def by_size(slack: Sequence[Slack]) -> list[str]:
    """A line for each size, unless equality is attained at all of them."""
    if all(rounded(row.margin) == "0" for row in slack):
        return [looseness_text(slack)] if slack else []
    return [looseness_text([row]) for row in slack]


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
        point = _brief_point(claim, example.values)
        rows.append(("tightest", _named(part, comparison_text(check) + (point and f" at {point}"))))
    parts = [closest[0]] if closest else claim.parts
    if loose := next((part for part in parts if len(part.slack) > 1), None):
        rows.append(("sharpness", _named(loose, looseness_text(loose.slack))))
    return rows


def _brief_point(claim: ClaimResult, point: Values) -> str:
    """The values if they are short, and otherwise only the sizes."""
    text = values_text(point)
    if len(text) <= SHORT_POINT:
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
