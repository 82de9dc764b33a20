"""Where a claim may mean several things, the instance is run under each reading, and they must agree."""

from collections.abc import Iterator
from contextlib import contextmanager

from verify.errors import ClaimError
from verify.numbers.state import Untraceable, interrupt, state

LEAST_READINGS = 2


class SeveralReadings(ClaimError):
    """It stands only if the readings give different outcomes."""


def which_reading(count: int, cause: str, refusal: str) -> int:
    """Which of so many this run takes. A run that has none yet ends here."""
    if state.tracing:
        interrupt(Untraceable(cause))
    if state.reading is None and state.guarded:
        interrupt(SeveralReadings(refusal))
    state.marks += 1  # no cache may keep what rests on one reading
    state.readings = max(state.readings, count)
    return count - 1 if state.reading is None else state.reading % count


def is_first_reading(cause: str, refusal: str) -> bool:
    """For a choice between two."""
    return which_reading(LEAST_READINGS, cause, refusal) == 0


@contextmanager
def reading(number: int) -> Iterator[None]:
    before, state.reading = state.reading, number
    try:
        yield
    finally:
        state.reading = before
