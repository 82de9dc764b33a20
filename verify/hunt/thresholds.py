"""At which values of a constant one instance fails. Every answer comes from a plain run of the claim."""

from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from verify.hunt.scale import Scale
from verify.instances.evaluate import Run, evaluate
from verify.instances.space import decode
from verify.language.claims import Claim
from verify.language.comparisons import Comparison
from verify.language.variants import Variant
from verify.numbers.recipes import enclosure
from verify.results import FAILING, Values

MAX_SHARE = 1e60  # a guess that is so many times further than the step it was made from, or nearer, is no use


@dataclass(frozen=True)
class Dial:
    """One constant, and the values that it can be set to."""

    name: str
    scale: Scale

    def variant(self, place: int) -> Variant:
        return with_constant(self.name, self.scale.value(place))


def with_constant(name: str, value: Fraction) -> Variant:
    """Without the hints, which were written for the declared value."""
    return Variant(hintless=True, constant=(name, value))


def midpoint(ball: arb) -> Fraction:
    middle = ball.mid().fmpq()
    return Fraction(int(middle.p), int(middle.q))


@dataclass
class Instance:
    claim: Claim
    values: Values
    sizes: dict[str, tuple[int, int]]
    dial: Dial

    def _run(self, place: int, detailed: bool = False) -> Run:
        return evaluate(
            self.claim, lambda: decode(self.claim, self.values, self.sizes), self.dial.variant(place), detailed
        )

    def fails(self, place: int) -> bool:
        return self._run(place).outcome in FAILING

    def first_failure(self, start: int, direction: int) -> int | None:
        return next((place for place in self._rungs(start, direction) if self.fails(place)), None)

    def last_failure(self, start: int, direction: int) -> int:
        """From a place where it fails, to one where it still does and at the next does not; or else to the end."""
        failing = start
        for place in self._rungs(start, direction):
            if not self.fails(place):
                break
            failing = place
        else:
            return failing
        while abs(place - failing) > 1:
            middle = (place + failing) // 2
            failing, place = (middle, place) if self.fails(middle) else (failing, middle)
        return failing

    def _rungs(self, start: int, direction: int) -> list[int]:
        guesses = [place + step for place in self._crossings(start) for step in (-1, 0, 1)]
        ahead = {place for place in map(self.dial.scale.clipped, guesses) if (place - start) * direction > 0}
        return sorted(ahead.union(self.dial.scale.ladder(start, direction)), reverse=direction < 0)

    def _crossings(self, start: int) -> list[int]:
        """Where the sides of its tightest statement would meet, if they were linear in the constant."""
        scale = self.dial.scale
        other = scale.place(2 * scale.value(start) or Fraction(1))
        here, there = self._statements(start), self._statements(other)
        if not here or len(here) != len(there):
            return []
        pair = min(zip(here, there), key=lambda pair: pair[0].margin())
        gaps = [enclosure(comparison.right) - enclosure(comparison.left) for comparison in pair]
        share = gaps[0] / (gaps[0] - gaps[1])
        if not 1 / MAX_SHARE < abs(share) < MAX_SHARE:  # or it is not a number
            return []
        return [scale.place(scale.value(start) + midpoint(share) * (scale.value(other) - scale.value(start)))]

    def _statements(self, place: int) -> list[Comparison]:
        entries = self._run(place, detailed=True).recorder.entries
        return [entry.value for entry in entries if entry.kind == "state" and isinstance(entry.value, Comparison)]
