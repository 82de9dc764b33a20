"""`tends_to`: a limit, by way of a geometric bound."""

from collections.abc import Callable, Iterator
from typing import Any

from verify.language.statements import Compound, compare
from verify.numbers.state import Untraceable, interrupt, misuse, state
from verify.numbers.values import Q, number

TESTED_TERMS = 16  # of the sequence, in one run
HINTED_TERMS = 2  # at which its hints are tested too, since each citation follows an orbit again from its start


class Limit(Compound):
    """It speaks of every t, and `tests` of the first few. They can refute it, but cannot show that it is true."""

    def __init__(self, tests: list[Any]) -> None:
        self.tests = tests

    def conditions(self) -> Iterator[Any]:
        misuse(
            "No run can show that tends_to is true, so it is no condition. Return it or yield it by itself, with any "
            "premise in an `if` or an `assume` before it."
        )


def tends_to(a: Callable[[int], Any], limit: Any, C: Any, rate: Any) -> Limit:
    """`a(t)` converges to `limit`, because `abs(a(t) - limit) <= C * rate**t` for every t, with `0 <= rate < 1`."""
    if not callable(a):
        misuse("tends_to takes a function of t first, such as `lambda t: X[t]`.")
    if state.tracing:
        interrupt(Untraceable("tends_to speaks of every t, and a trace of only so many"))
    rate = Q(rate) if type(rate) is int else number(rate)
    tests = [compare("<=", 0, rate, concluding=True), compare("<", rate, 1, concluding=True)]
    for t in range(TESTED_TERMS):
        term = a(t) if t < HINTED_TERMS else _without_hints(a, t)
        tests.append(compare("<=", abs(term - limit), C * rate**t, concluding=True))
    return Limit(tests)


def _without_hints(a: Callable[[int], Any], t: int) -> Any:
    if (recorder := state.recorder) is None:
        return a(t)
    before, recorder.hints.paused = recorder.hints.paused, True
    try:
        return a(t)
    finally:
        recorder.hints.paused = before
