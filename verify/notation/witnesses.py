"""One instance in a claim's notation. Whatever a showing function does, each value is still shown."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from verify.exact.guards import shown as as_shown_text
from verify.instances.space import Point, as_arguments
from verify.instances.witness import problem, readable
from verify.language.claims import Claim
from verify.language.notation import Entry
from verify.notation.symbols import literal, symbol_of
from verify.numbers.state import PRECISIONS, guarding, precision
from verify.results import Shown
from verify.usercode.lending import lend, take_back
from verify.usercode.sources import public

MAX_TEXT = 2000  # characters of one value


def plain_text(stored: Any) -> str:
    """A value in its stored form, or a note, where no function shows it."""
    if isinstance(stored, list):
        return f"({', '.join(map(plain_text, stored))})"
    if isinstance(stored, dict):
        return "; ".join(f"{key} {plain_text(value)}" for key, value in stored.items())
    return literal(str(stored))


def in_notation(claim: Claim, stored: Mapping[str, Any], point: Callable[[], Point], notes: Point) -> list[Shown]:
    """The variables, then the noted values, then those that the notation computes. `point` gives fresh values."""
    texts = {name: plain_text(value) for name, value in stored.items()}
    listed = [(name, texts[name], False) for name in stored]
    # A note may have the name of a variable, and another value. The variable's function is not for it.
    noted = {name: plain_text(readable(value)) for name, value in notes.items()}
    listed += [(name, text, name in stored) for name, text in noted.items() if text != texts.get(name)]
    present = {*stored, *notes}
    listed += [(n, "", False) for n, entry in claim.notation.items() if n not in present and _computes(n, entry)]
    found = []
    for name, text, shadows in listed:
        entry = claim.notation.get(name, Entry(""))
        if shadows:
            entry = Entry("", "as noted")
        elif entry.show is not None:
            text = _text(claim, entry.show, lambda: _copied(notes) | as_arguments(claim, point()), text)
        text = text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + " …"
        found.append(Shown(name, text, entry.symbol or f"${symbol_of(claim, name)}$", entry.meaning))
    return found


def _copied(notes: Point) -> Point:
    return {name: value.copy() if hasattr(value, "copy") else value for name, value in notes.items()}


def _parameters(show: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(show).parameters
    except ValueError:  # as for `str`, which is then called with nothing, and reported
        return {}


def _computes(name: str, entry: Entry) -> bool:
    """Whether it makes a value of its own from the others."""
    return entry.show is not None and bool(takes := _parameters(entry.show)) and name not in takes


def _text(claim: Claim, show: Callable[..., Any], values: Callable[[], Point], plain: str) -> str:
    try:
        known, takes = values(), _parameters(show)
        missing = [name for name, p in takes.items() if name not in known and p.default is p.empty]
        if missing or not takes:
            wanted = f"{missing[0]}, which is no variable or noted value here" if missing else "no variable by name"
            return _unshown(plain, f"its function takes {wanted}")
        with guarding(), precision(PRECISIONS[1]):
            lend("A function of the notation", show)
            result = as_shown_text(lambda: show(**{name: known[name] for name in takes if name in known}))
            if result is None:
                return _unshown(plain, "its function returns nothing")
            return _storable(public(result) if isinstance(result, str) else plain_text(readable(result)))
    except (Exception, SystemExit) as error:
        raised = problem(error, claim)
        return _unshown(plain, f"{raised.message}, in {raised.frames[-1].file}")
    finally:
        take_back()


def _storable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def _unshown(plain: str, reason: str) -> str:
    return _storable(f"{plain} [the notation failed: {literal(reason)}]".lstrip())
