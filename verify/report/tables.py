"""The tables of evidence, as plain cells that the Markdown and HTML reports both lay out."""

from dataclasses import dataclass

from verify.report import scope, values
from verify.results import Check, ClaimResult, Evidence, Number, PartResult

RELATIONS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}


@dataclass
class Table:
    head: list[str]
    rows: list[list[str]]
    foot: str = ""

    def without_empty_columns(self) -> "Table":
        kept = [i for i in range(len(self.head)) if any(row[i] for row in self.rows)]
        return Table([self.head[i] for i in kept], [[row[i] for i in kept] for row in self.rows], self.foot)


def relation_text(relation: str | None) -> str:
    return RELATIONS.get(relation or "", relation or "")


def _check_title(check: Check) -> str:
    """An unnamed hypothesis is known only by its line."""
    if check.kind == "hypothesis" and not check.name and check.place and check.place.source:
        return check.place.source.strip()
    return values.check_name(check)


def checks_table(evidence: Evidence) -> Table:
    checks, folded = values.folded_checks(evidence)
    rows = [
        [
            _check_title(check),
            values.number_text(check.left, "≈") if check.left else "",
            relation_text(check.relation),
            values.number_text(check.right, "≈") if check.right else "",
            values.check_result(check),
        ]
        for check in checks
    ]
    foot = f"Not listed: {scope.counted(folded, 'more check')} on the same lines, all holding." if folded else ""
    return Table(["Check", "Left side", "Claimed", "Right side", "Result"], rows, foot).without_empty_columns()


def witness_summary(claim: ClaimResult) -> str:
    """The witness in one line, or only its size where the values would not fit."""
    point = scope.brief_point(claim, claim.witness or {}, limit=130)
    failing = values.deciding_checks(claim.evidence) if claim.evidence else []
    sides = [
        f"{_short(check.left)} {relation_text(check.relation)} {_short(check.right)}"
        for check in failing[:1]
        if check.left and check.right and check.holds is False and not values.differ_unseen(check)
    ]
    sentences = [f"Witness: {point}."] if point else []
    return " ".join(sentences + [f"The claim would need {text}." for text in sides])


def _short(number: Number) -> str:
    if number.exact is not None and len(number.exact) <= 16:
        return number.exact
    return number.decimal if values.decimal_is_exact(number) else f"about {number.decimal}"


def parts_table(claim: ClaimResult) -> Table:
    rows = [[scope.part_name(part), scope.part_text(part)] for part in claim.parts]
    foot = "Only by equality: no counterexample to the non-strict form was found."
    return Table(["Part", "Verdict"], rows if rows[1:] else [], foot * any(p.only_equality for p in claim.parts))


def sizes_table(claim: ClaimResult) -> Table:
    rows = [
        [
            scope.sizes_text([size.size]),
            f"{size.cases:,}" if any(other.cases != 1 for other in claim.sizes) else "",
            "at least " * size.at_least + f"{size.instances:,}",
            f"{size.ties:,}" if claim.ties or size.ties else "",
            scope.size_status(size),
        ]
        for size in sorted(claim.sizes, key=lambda size: list(size.size.values()))
    ]
    return Table(["Size", "Cases", "Instances", "Ties", "Status"], rows).without_empty_columns()


def slack_table(part: PartResult) -> Table:
    rows = [
        [
            scope.sizes_text([row.size]),
            values.rounded(row.margin),
            scope.ratio_text(row),
        ]
        for row in sorted(part.slack, key=lambda row: list(row.size.values()))
    ]
    foot = "The closest that search brought the two sides. They may come closer still."
    return Table(["Size", "Least margin found", "Largest ratio found"], rows, foot).without_empty_columns()
