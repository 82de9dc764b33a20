"""Where a claim may mean two things, the instance is run under both readings, and they must agree."""

from collections.abc import Iterator
from contextlib import contextmanager

from verify.errors import ClaimError
from verify.numbers.state import Untraceable, interrupt, state


class TwoReadings(ClaimError):
    """It stands only if the two readings give different outcomes."""


def is_first_reading(cause: str, refusal: str) -> bool:
    """Which one this run takes. A run that has none yet ends here."""
    if state.tracing:
        interrupt(Untraceable(cause))
    if state.first_reading is None and state.guarded:
        interrupt(TwoReadings(refusal))
    state.marks += 1  # no cache may keep what rests on one reading
    return bool(state.first_reading)


@contextmanager
def reading(first: bool) -> Iterator[None]:
    before, state.first_reading = state.first_reading, first
    try:
        yield
    finally:
        state.first_reading = before
