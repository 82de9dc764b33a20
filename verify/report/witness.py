"""One point as a reader would recheck it: each symbol with its value, then the comparison that fails."""

from dataclasses import dataclass
from typing import Any

from verify.report import values
from verify.results import Check, Evidence, Shown, Values

MAX_FAILURES = 3  # the table of all comparisons has the rest
LONG_SIDE = 20  # characters
NEEDS = {
    "<": "less than",
    "<=": "at most",
    "==": "equal to",
    "!=": "different from",
    ">=": "at least",
    ">": "greater than",
}
# What is so instead, where the two sides differ.
INSTEAD = {"<": "it is greater", "<=": "it is greater", "==": "they differ", ">=": "it is less", ">": "it is less"}


@dataclass
class Entry:
    """A variable or a noted value, in the paper's notation if it has one."""

    name: str
    stored: Any
    shown: Shown | None = None


def entries(point: Values, evidence: Evidence | None) -> list[Entry]:
    """What the notation leaves out is given as stored, so that no value is lost."""
    shown = evidence.shown if evidence else []
    notes = [(name, values.noted(value, "≈")) for name, value in (evidence.notes if evidence else {}).items()]
    covered = {item.name for item in shown}
    plain = [Entry(name, value) for name, value in point.items() if name not in covered]
    noted = [Entry(name, value) for name, value in notes if name not in covered]
    return [*plain, *(Entry(item.name, None, item) for item in shown), *noted]


def failures(evidence: Evidence | None) -> list[Check]:
    return values.deciding_checks(evidence)[:MAX_FAILURES] if evidence else []


def failure_text(check: Check) -> str:
    """What was claimed and what is so, in words: "-1 ≠ -1" would read as a claim of ours."""
    subject = f"“{values.check_name(check)}”" if check.name or check.kind == "step" else "The statement"
    if check.holds is None:
        return f"{subject} has two sides that could not be told apart."
    if not (check.left and check.right and check.relation in NEEDS):
        return f"{subject} is false here."
    both_exact = check.left.exact is not None and check.right.exact is not None
    if (both_exact and check.left.exact == check.right.exact) or check.by_equality or check.relation == "!=":
        found = "they are equal"
    else:
        found = INSTEAD[check.relation] if both_exact or check.relation not in ("<", ">") else "it is not"
    unseen = " The sides differ beyond the decimals shown." * values.differ_unseen(check)
    return f"{subject} needs the left side to be {NEEDS[check.relation]} the right. Here {found}.{unseen}"


def is_long(listed: list[Entry], checks: list[Check]) -> bool:
    """Whether the values and the two sides are too much to stand side by side."""
    sides = [side.exact or "" for check in checks for side in (check.left, check.right) if side]
    return any(entry.shown and entry.shown.meaning for entry in listed) or any(len(side) > LONG_SIDE for side in sides)


def has_more_checks(evidence: Evidence | None) -> bool:
    """Whether the table of all comparisons says more than the failures do."""
    return evidence is not None and len(evidence.checks) > len(failures(evidence))
