"""numpy's numbers become plain ones, which no longer take a tuple beside them for an array.

Most operators then raise. But `==` would just be false, so it is refused wherever the number may be numpy's.
"""

import re
from typing import Any

from verify.numbers.state import misuse, state
from verify.numbers.values import Real
from verify.usercode.sources import loading_frame

ABOUT_ARRAYS = "__verify_about_arrays__"  # in a rewritten module: whether it, or a helper, may get numbers from numpy
AS_ARRAY = "To work entry by entry, make it an array first: np.array(...)."


def speaks_of_arrays(source: str) -> bool:
    return re.search(r"numpy|\.(max|min|mean|sum|prod)\(", source) is not None


def require_one_meaning(a: Any, b: Any) -> None:
    """For `==` and `!=`. Without numpy, tuples may well lie among numbers, as vertices or as trees do."""
    for entries, number in ((a, b), (b, a)):
        is_mixed = isinstance(entries, tuple) and isinstance(number, int | Real)
        if is_mixed and state.guarded and _may_be_numpys() and _holds_numbers(entries):
            misuse(
                "Python never finds a tuple equal to a number, but numpy compares its own numbers with each entry. "
                f"{AS_ARRAY} To tell tuples from numbers, ask isinstance(x, tuple)."
            )


def _may_be_numpys() -> bool:
    if state.recorder is not None:
        return state.recorder.claim.namespace.get(ABOUT_ARRAYS, True)
    frame = loading_frame()
    return frame is None or frame.f_globals.get(ABOUT_ARRAYS, True)


def _holds_numbers(x: Any) -> bool:
    if isinstance(x, tuple | list):
        return bool(x) and all(map(_holds_numbers, x))
    return isinstance(x, int | Real)
