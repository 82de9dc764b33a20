"""The tables of evidence, as plain cells that the Markdown and HTML reports both lay out."""

from dataclasses import dataclass

from verify.report import scope, tightness, values
from verify.results import Check, ClaimResult, Evidence, PartResult, SizeResult

RELATIONS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}
COMPLETE_NOTE = (
    "Instances are tried simplest first. “All tried up to” is how far none was skipped:"
    " for fractions, the largest numerator or denominator."
)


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


def parts_table(claim: ClaimResult) -> Table:
    rows = [[scope.part_name(part), scope.part_text(part)] for part in claim.parts]
    foot = "Only by equality: no counterexample to the non-strict form was found."
    return Table(["Part", "Verdict"], rows if rows[1:] else [], foot * any(p.only_equality for p in claim.parts))


def size_rows(claim: ClaimResult) -> list[tuple[SizeResult, str, str]]:
    """Each size in order, with its count of instances and its status."""
    met = set(map(id, scope.met_sizes(claim)))
    rows = []
    for size in sorted(claim.sizes, key=lambda size: list(size.size.values())):
        has_instance = id(size) in met
        count = (
            "at least 1" if has_instance and not size.instances else "at least " * size.at_least + f"{size.instances:,}"
        )
        if claim.verdict == "proved" or (size.proved_by and not size.unreached):
            status = "proved" + scope.by(size.proved_by)
        elif size.unreached:
            status = f"{'some cases ' * has_instance}not reached: {size.unreached}"
        else:
            status = "not proved" if has_instance else "no instance"
        rows.append((size, count, status))
    return rows


def sizes_table(claim: ClaimResult) -> Table:
    rows = [
        [
            scope.sizes_text([size.size]),
            count,
            f"{size.ties:,}" if claim.ties or size.ties else "",
            "" if size.proved_by or size.height is None else str(size.height),
            status,
        ]
        for size, count, status in size_rows(claim)
    ]
    head = ["Size", "Instances", "Too close to call", "All tried up to", "Status"]
    foot = COMPLETE_NOTE if any(row[3] for row in rows) else ""
    return Table(head, rows, foot).without_empty_columns()


def slack_table(part: PartResult) -> Table:
    rows = [
        [scope.sizes_text([row.size]), values.rounded(row.margin), tightness.ratio_text(row)]
        for row in sorted(part.slack, key=lambda row: list(row.size.values()))
    ]
    foot = "The ratio is the smaller side over the larger. The sides may come closer than the search brought them."
    return Table(["Size", "Least difference found", "Largest ratio found"], rows, foot).without_empty_columns()
