"""`Notation`: how a paper writes a claim's variables. It changes what is shown, and never a verdict."""

from collections.abc import Callable
from typing import Any, NamedTuple

from verify.errors import UsageError


class Entry(NamedTuple):
    symbol: str
    meaning: str = ""
    show: Callable[..., Any] | None = None  # a function of variables and noted values, by name


class Notation:
    """For each name: a symbol, or `(symbol, meaning)`, or `(symbol, meaning, show)`."""

    def __init__(self, /, **entries: Any) -> None:
        self.entries = {name: _entry(name, given) for name, given in entries.items()}

    def __or__(self, other: "Notation") -> "Notation":
        """Both together. Where they differ, the second counts."""
        if not isinstance(other, Notation):
            return NotImplemented
        return Notation(**(self.entries | other.entries))


def _entry(name: str, given: Any) -> Entry:
    match (given,) if isinstance(given, str) else given:
        case (str(),) | (str(), str()) as texts:
            return Entry(*texts)
        case (str(symbol), str(meaning), show) if show is None or callable(show):
            return Entry(symbol, meaning, show)
    raise UsageError(
        f"In Notation, give {name} a symbol, and then if you wish a meaning and a function that shows it: "
        f'{name}=("$x$", "the position", lambda {name}: ...).'
    )
