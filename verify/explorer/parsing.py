"""Reads which variables and entries a user names. Each domain reads its own values."""

import re
from collections.abc import Iterable

from verify.domains.slots import Slot
from verify.errors import UsageError
from verify.names import NAME, as_python_reads

INDICES = r"(?:\[\s*-?\d{1,9}\s*(?:,\s*-?\d{1,9}\s*)*\])*"


def slot(text: str) -> Slot:
    """
    >>> slot("p[0][1]") == slot("p[0, 1]") == Slot("p", (0, 1))
    True
    """
    match = re.fullmatch(rf"\s*({NAME})({INDICES})\s*", text)
    if match is None:
        raise UsageError(f"{text!r:.60} is no variable. Write a name such as x, or an entry such as p[0, 1].")
    return Slot(as_python_reads(match[1]), tuple(map(int, re.findall(r"-?\d+", match[2]))))


def assignments(options: Iterable[str]) -> dict[str, str]:
    """The values of `--at`, still as text, since each is read according to its domain."""
    found: dict[str, str] = {}
    for option in options:
        target, equals, text = option.partition("=")
        if not equals:
            raise UsageError(f"--at {option:.60} gives no value. Write --at NAME=VALUE, as in --at x=1/3.")
        if (name := str(slot(target))) in found:
            raise UsageError(f"--at gives {name} twice. Keep one.")
        found[name] = text
    return found
