"""Values that look like nothing stated, though Python's reader takes them for false."""

from functools import cache
from typing import Any

NO_ANSWER = (
    "This gives None, though the function returns a value elsewhere or here. If a search has failed, return False; "
    "if there is nothing more to state, write `return` alone."
)


class NoAnswer:
    """What a generator returns in place of None, if it was to return a value."""


class Stopped:
    """An empty container at which an `and` stopped. It works as that container does, but states False."""

    __slots__ = ()


@cache
def _stopped_kind(kind: type) -> type:
    return type(kind.__name__, (kind, Stopped), {"__module__": __name__})


def stopped(empty: Any) -> Any:
    try:
        return empty if isinstance(empty, Stopped) else _stopped_kind(type(empty))()  # type: ignore[arg-type]
    except TypeError:  # as for the values of a dict, whose class cannot be extended
        return False


def is_stopped(x: Any) -> bool:
    """It may have been filled since."""
    return isinstance(x, Stopped) and not x
