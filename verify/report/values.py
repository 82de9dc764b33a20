"""Stored values and the evidence at one point, as text that every format shares."""

import json
import re
from decimal import Context, Decimal
from typing import Any

from verify.results import Check, Evidence, Number, Place, Values

RATIONAL = re.compile(r"(-?[0-9]+)(?:/([0-9]+))?")
DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+(e[-+]?[0-9]+)?|e[-+]?[0-9]+)")
LONG_ZEROS = 16
# Control characters and the marks that reorder text: either could make a line read as something else.
HIDDEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """Users' text, with what a terminal or a browser would act on spelt out instead."""
    return HIDDEN.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return re.sub(r"[ \t]*\n\s*", " ", visible(text)).strip()


def is_graph(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and value.keys() == {"vertices", "edges"}
        and type(value["vertices"]) is int
        and isinstance(value["edges"], list)
        and all(isinstance(edge, list) and len(edge) == 2 for edge in value["edges"])
    )


def _with_power(digits: str) -> str:
    """A long run of zeros at the end as a power of ten."""
    head = digits.rstrip("0")
    if (zeros := len(digits) - len(head)) < LONG_ZEROS or not head.strip("-"):
        return digits
    return f"{head[:-1] if head.lstrip('-') == '1' else head + '*'}10**{zeros}"


def value_text(value: Any) -> str:
    if isinstance(value, str) and (match := RATIONAL.fullmatch(value)):
        top, bottom = (_with_power(digits or "") for digits in match.groups())
        return top + (bottom and (f"/({bottom})" if "*10" in bottom else f"/{bottom}"))
    if isinstance(value, str):
        return value if value.strip() == value != "" else json.dumps(value)
    if isinstance(value, list):
        return "[" + ", ".join(map(value_text, value)) + "]"
    if is_graph(value):
        edges = ", ".join(f"{a}-{b}" for a, b in value["edges"])
        order = "1 vertex" if value["vertices"] == 1 else f"{value['vertices']} vertices"
        return f"graph on {order} with " + (f"edges {edges}" if edges else "no edges")
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {value_text(item)}" for key, item in value.items()) + "}"
    return str(value)


def values_text(values: Values) -> str:
    return ", ".join(f"{name} = {value_text(value)}" for name, value in values.items())


def noted(value: Any, about: str = "~") -> Any:
    """Exact notes are stored as fractions, so one in decimals may be rounded, and is marked."""
    if isinstance(value, list):
        return [noted(item, about) for item in value]
    return f"{about}{value}" if isinstance(value, str) and DECIMAL.fullmatch(value) else value


def rounded(decimal: str, digits: int = 4) -> str:
    """A stored decimal in a few digits. Decimal, not float: a ratio can be far below 1e-308."""
    try:
        value = Context(prec=digits).create_decimal(Decimal(decimal))
    except ArithmeticError:
        return decimal
    if not value.is_finite():
        return decimal
    value = value.normalize()
    return f"{value:f}" if -4 <= value.adjusted() < 6 else f"{value:e}".replace("e+", "e")


def quotient(numerator: str, denominator: str) -> str:
    return rounded(str(Context(prec=12).divide(Decimal(numerator), Decimal(denominator))), 6)


def decimal_is_exact(number: Number) -> bool:
    match = RATIONAL.fullmatch(number.exact or "")
    if not match:
        return False
    wide = Context(prec=len(match[0]) + len(number.decimal) + 1)
    try:
        return wide.multiply(Decimal(number.decimal), Decimal(match[2] or 1)) == Decimal(match[1])
    except ArithmeticError:
        return False


def number_text(number: Number, about: str = "~") -> str:
    """Exactly and in decimals. `about` marks a decimal that may be rounded."""
    if number.exact is None:
        return f"{about} {number.decimal}"
    exact = decimal_is_exact(number)
    if number.exact == number.decimal or (exact and "/" not in number.exact):
        return number.exact
    return f"{number.exact} {'=' if exact else about} {number.decimal}"


def check_name(check: Check) -> str:
    if check.kind == "step":
        return check.name.removeprefix("the ") + (f" on line {check.place.line}" if check.place else "")
    if check.kind == "hypothesis":
        return f'hypothesis "{check.name}"' if check.name else "hypothesis"
    return check.name or "statement"


def check_result(check: Check) -> str:
    return {True: "holds", False: "fails", None: "tie"}[check.holds]


def comparison_text(check: Check) -> str:
    """Both sides in decimals, or nothing for a plain bool."""
    if check.left is None or check.right is None:
        return ""
    text = f"{check.left.decimal} {check.relation} {check.right.decimal}"
    return f"{text} (sides differ beyond these digits)" if differ_unseen(check) else text


def differ_unseen(check: Check) -> bool:
    """The sides are known to differ, though their decimals are the same."""
    if check.left is None or check.right is None or check.holds is None:
        return False
    excludes_equality = check.holds == (check.relation in ("<", ">", "!="))
    both_exact = check.left.exact is not None and check.right.exact is not None
    differ = check.left.exact != check.right.exact if both_exact else excludes_equality
    return differ and check.left.decimal == check.right.decimal


def deciding_checks(evidence: Evidence) -> list[Check]:
    """The statements or the steps that fail, or else those that tie."""
    statements = [check for check in evidence.checks if check.kind == "statement"]
    steps = [check for check in evidence.checks if check.kind == "step" and evidence.outcome == "error"]
    return [c for c in statements + steps if c.holds is False] or [c for c in statements if c.holds is None]


def folded_checks(evidence: Evidence, limit: int = 12) -> tuple[list[Check], int]:
    """The checks worth a row, and how many more hold. A loop over an orbit can state thousands."""
    if len(evidence.checks) <= limit:
        return evidence.checks, 0
    seen = set()
    kept = []
    for check in evidence.checks:
        key = (check.kind, check.name, check.place and check.place.line)
        if check.holds is not True or key not in seen:
            kept.append(check)
        seen.add(key)
    return kept, len(evidence.checks) - len(kept)


def place_text(place: Place) -> str:
    return f"{place.file}:{place.line}"
