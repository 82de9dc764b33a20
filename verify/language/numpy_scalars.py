"""numpy's numbers become plain ones, which have no width, and no longer take a tuple beside them for an array.

Where that would change an answer in silence, the operation is refused in any file whose numbers may be numpy's.
"""

import re
from typing import Any

from verify.numbers.state import misuse, state
from verify.numbers.values import Real
from verify.usercode.sources import loading_frame

# In a rewritten module: whether it, or a helper, may get numbers from numpy; and unsigned ones.
ABOUT_ARRAYS, ABOUT_UNSIGNED = "__verify_about_arrays__", "__verify_about_unsigned__"
SIGNS = {  # of each, in the source
    ABOUT_ARRAYS: r"numpy|\.(max|min|mean|sum|prod)\(",
    ABOUT_UNSIGNED: r"""\bu(int(\d*|[cp])|byte|short|long|longlong)\b|(\bu\d|(dtype|astype)\W+[BHILQP])["']""",
}
AS_ARRAY = "To work entry by entry, make it an array first: np.array(...)."


def numpy_subjects(source: str) -> dict[str, bool]:
    return {subject: re.search(sign, source) is not None for subject, sign in SIGNS.items()}


def require_one_meaning(a: Any, b: Any) -> None:
    """For `==` and `!=`. Without numpy, tuples may well lie among numbers, as vertices or as trees do."""
    for entries, number in ((a, b), (b, a)):
        is_mixed = isinstance(entries, tuple) and isinstance(number, int | Real)
        if is_mixed and state.guarded and _may_be(ABOUT_ARRAYS) and _holds_numbers(entries):
            misuse(
                "Python never finds a tuple equal to a number, but numpy compares its own numbers with each entry. "
                f"{AS_ARRAY} To tell tuples from numbers, ask isinstance(x, tuple)."
            )


def require_signed() -> None:
    """For `~` of an integer."""
    if state.guarded and _may_be(ABOUT_UNSIGNED):
        misuse(
            "This file uses numpy's unsigned integers, whose ~ depends on their width. Flip the bits that you mean, "
            "as in x ^ 255, or use int as the dtype."
        )


def _may_be(subject: str) -> bool:
    if state.recorder is not None:
        return state.recorder.claim.namespace.get(subject, True)
    frame = loading_frame()
    return frame is None or frame.f_globals.get(subject, True)


def _holds_numbers(x: Any) -> bool:
    if isinstance(x, tuple | list):
        return bool(x) and all(map(_holds_numbers, x))
    return isinstance(x, int | Real)
