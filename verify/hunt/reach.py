"""Plain runs beyond the weights that sampling and search can hold: far out, and far in towards zero.

Where a longer number costs little more, it follows rays of powers of ten. Where the work of a run grows with an
integer, it goes up one doubling at a time, for as long as the work lasts.
"""

import random
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from verify.batch.sweeps import OPEN_BITS
from verify.domains.base import OPEN, EmptyDomain, Knob
from verify.hunt.costs import random_weights
from verify.hunt.landscape import margin
from verify.hunt.prepared_case import PreparedCase
from verify.kernel.verdict import Findings
from verify.numbers.state import Tie
from verify.numbers.values import approximate
from verify.results import FAILING

RUNGS = (7, 15, 30, 60, 120, 300)  # powers of ten
FURTHER_RUNGS = (1000, 3000)  # for a ray along which the sides still draw nearer
OPAQUE_POWER = 38  # the most for an integer of an untraced claim, which may hand it to a library to factorise
RUN_BASE, LONG_RUN, TIE_RUNS = 60, 2, 30  # the work of a run here: this much, and so many ordinary runs
COUNTED_RUNS = 25  # a run whose steps are counted takes as long as so many
RAYS_PER_WEIGHT, BASE_BITS = 12, 3
LONGEST_BASE = 20  # digits of a weight that a search ends on
MAX_SIMPLIFIED = 24  # weights of a witness, one at a time
OCTAVE_SHARE = 1 / 3  # of the work that is left


@dataclass
class Reached:
    findings: Findings = field(default_factory=Findings)
    smallest: dict[str, float] = field(default_factory=dict)  # the least size, other than zero, of a real variable


@dataclass(frozen=True)
class Ray:
    base: list[int]
    rates: dict[int, float]  # the weights that grow, each by this part of the power
    shifts: dict[int, int]  # and what is added to them, for the sake of parity and of points that nearly meet

    def at(self, power: int) -> list[int]:
        weights = list(self.base)
        for k, rate in self.rates.items():
            weights[k] = weights[k] * 10 ** round(rate * power) + self.shifts.get(k, 0)
        return weights


class _Reach:
    def __init__(self, prepared: PreparedCase, seed: int) -> None:
        self.prepared, self.space, self.random = prepared, prepared.space, random.Random(seed)
        self.reached, self.left = Reached(), 0.0
        self.numbers = {n: d.innermost for n, d in self.space.fixed.items() if d.innermost.real or d.innermost.integer}

    def open_weights(self, integers: bool) -> list[list[int]]:
        """Of each variable that has any, from integers or else from reals."""
        slots = [self.space.slots[name] for name, domain in self.numbers.items() if domain.integer == integers]
        found = [[k for k in range(slot.start, slot.stop) if self.space.knobs[k].is_open] for slot in slots]
        return [weights for weights in found if weights]

    def outcome(self, weights: list[int]) -> str:
        """A tie or an error so far out says more of the arithmetic than of the claim, and is not kept."""
        self.left -= (cost := RUN_BASE + LONG_RUN * self.prepared.costs.run)
        if not self._is_member(weights):
            return "skipped"
        if not self.prepared.traced:
            self.left -= COUNTED_RUNS * self.prepared.costs.run
            if self.prepared.costs.of_run(weights, COUNTED_RUNS * cost) is None:
                self.left -= COUNTED_RUNS * cost
                return "too slow"
        outcome = self.prepared.run(weights).outcome
        self.left -= TIE_RUNS * cost * (outcome == "tie")
        return outcome

    def _is_member(self, weights: list[int]) -> bool:
        """These are past the ends of their knobs, where an end of the domain itself may lie."""
        if not all(map(_may_take, self.space.knobs, weights)):
            return False
        try:
            values = self.prepared.unprojected.space.build(weights)
            return all(all(self.space.fixed[name].constraints(values[name])) for name in self.numbers)
        except (EmptyDomain, Tie, ArithmeticError):
            return False

    def keep(self, weights: list[int]) -> None:
        if self.prepared.judge(partial(self.space.build, weights), self.reached.findings).outcome != "holds":
            return
        values, smallest = self.space.build(weights), self.reached.smallest
        for name in (name for name, domain in self.numbers.items() if domain.real):
            sizes = [abs(approximate(x)) for x in np.asarray(values[name], dtype=object).flat]
            if found := list(filter(None, [*sizes, smallest.get(name)])):
                smallest[name] = min(found)

    def ray(self, variables: list[list[int]], starts: list[list[int]]) -> Ray:
        choose, knobs = self.random.choice, self.space.knobs
        simple = random_weights(knobs, self.random, self.random.randint(0, BASE_BITS))
        base = list(choose([simple, simple, *starts[:1]]))
        rates: dict[int, float] = {}
        for own in self.random.sample(variables, choose((1, self.random.randint(1, len(variables)), len(variables)))):
            # A real has two weights: the first takes it out or up, and the second in or down.
            real = len(own) > 1
            some = [own[::2], own[1::2], own[::2], own[1::2], own, [choose(own)]] if real else [own]
            rates |= dict.fromkeys(choose(some), choose((1, 1, 1, 1 / 2, 1 / 3)))
        for k in rates:
            base[k] = base[k] or (1 if knobs[k].hi == OPEN else -1)
        return Ray(base, rates, {k: self.random.randint(-1, 3) for k in rates if self.random.random() < 1 / 3})

    def follow(self, ray: Ray, most: int) -> None:
        held: list[int] = []
        for power in sorted({min(rung, most) for rung in (*RUNGS, *FURTHER_RUNGS)}):
            if self.left <= 0 or (power > RUNGS[-1] and not self._is_closing(ray, held)):
                break
            outcome = self.outcome(ray.at(power))
            if outcome in FAILING:
                self.keep(self._nearest(ray, held[-1] if held else 0, power, most, outcome))
            if outcome not in ("holds", "skipped"):
                break
            held += [power] * (outcome == "holds")
        if held and (shown := [power for power in held if power <= RUNGS[-1]]):
            self.keep(ray.at(shown[-1]))

    def _is_closing(self, ray: Ray, held: list[int]) -> bool:
        if len(held) < 2 or held[-1] < RUNGS[-1]:
            return False
        self.left -= 2 * LONG_RUN * self.prepared.costs.run
        before, after = (self.prepared.run(ray.at(power), detailed=True) for power in held[-2:])
        parts = {entry.name for entry in after.recorder.entries if entry.kind == "state"}
        return any(0 < margin(after, part) < margin(before, part) for part in parts)

    def _nearest(self, ray: Ray, holding: int, failing: int, most: int, outcome: str) -> list[int]:
        """A witness with few and short powers of ten. Past the ends of the knobs, no other shrinking applies."""
        every, further = range(len(ray.base)), failing + LONGEST_BASE
        units = Ray([knob.fit(max(min(w, 1), -1)) for knob, w in zip(self.space.knobs, ray.base)], ray.rates, {})
        if further <= most and self.outcome(units.at(further)) == outcome:  # the power takes over from a long base
            ray, holding, failing = units, 0, further
        for some in [every, *(every[k : k + 1] for k in every[:MAX_SIMPLIFIED])]:
            candidates = (other for other in _simpler_at(ray, some, self.space.knobs) if other != ray)
            ray = next((other for other in candidates if self.outcome(other.at(failing)) == outcome), ray)
        while failing - holding > 1:
            middle = (holding + failing) // 2
            holding, failing = (holding, middle) if self.outcome(ray.at(middle)) == outcome else (middle, failing)
        # A real between two ends is a/(a + b) of the way, which reads best if the sum is the power of ten.
        pairs = [own[k : k + 2] for own in self.open_weights(integers=False) for k in range(0, len(own) - 1, 2)]
        shares = [(a, b) for pair in pairs if not self.space.knobs[pair[1]].divisor for a, b in (pair, pair[::-1])]
        shifts = {a: -ray.base[b] for a, b in shares if a in ray.rates and b not in ray.rates}
        rounder = replace(ray, shifts=ray.shifts | shifts).at(failing)
        return rounder if self.outcome(rounder) == outcome else ray.at(failing)

    def double(self, growing: list[int]) -> None:
        """Every value of each doubling while that is affordable, and then some of them."""
        costs, knobs = self.prepared.costs, self.space.knobs
        for bits in range(costs.bits, OPEN_BITS):
            sizes = range(2**bits + 1, 2 ** (bits + 1) + 1)
            price = costs.of_longest((self._sized(growing, sizes[-1 - k % 8]) for k in range(2**20)), self.left / 2)
            if price is None:
                return
            count = min(len(sizes), int(OCTAVE_SHARE * self.left / price) + 1)
            self.left -= price * (count + 2)
            for size in sizes if count == len(sizes) else sorted(self.random.sample(sizes, count)):
                weights = list(map(Knob.fit, knobs, self._sized(growing, size)))
                self.prepared.judge(partial(self.space.build, weights), self.reached.findings)
                if self.reached.findings.broken:
                    return

    def _sized(self, growing: list[int], size: int) -> list[int]:
        knobs = self.space.knobs
        weights = random_weights(knobs, self.random, self.random.randint(1, self.prepared.costs.bits))
        for k in {self.random.choice(growing), self.random.choice(growing)}:
            signs = [sign for sign, end in ((1, knobs[k].hi), (-1, -knobs[k].lo)) if end == OPEN]
            weights[k] = knobs[k].origin + self.random.choice(signs) * size
        return weights


def _may_take(knob: Knob, weight: int) -> bool:
    return (knob.lo == -OPEN or knob.lo <= weight) and (knob.hi == OPEN or weight <= knob.hi)


def _simpler_at(ray: Ray, some: range, knobs: list[Knob]) -> list[Ray]:
    """With these weights held still, or made 1, or both; or at least with nothing added to them."""
    still = {k: rate for k, rate in ray.rates.items() if k not in some}
    base = [knobs[k].fit(max(min(weight, 1), -1)) if k in some else weight for k, weight in enumerate(ray.base)]
    shifts = {k: shift for k, shift in ray.shifts.items() if k not in some}
    forms = ((base, still), (ray.base, still), (base, ray.rates), (ray.base, ray.rates))
    return [Ray(*form, shifts) for form in forms]


def reach(prepared: PreparedCase, seed: int, far_work: float, doubling_work: float, starts: list[list[int]]) -> Reached:
    """`starts` are weights at which the claim is tight."""
    state = _Reach(prepared, seed)
    integers, variables = state.open_weights(integers=True), state.open_weights(integers=False)
    most = (FURTHER_RUNGS if prepared.unprojected is prepared else RUNGS)[-1]  # a formula has limited room
    if integers and prepared.costs.bits < OPEN_BITS:
        state.left = doubling_work
        state.double([k for own in integers for k in own])
    elif integers:
        variables, most = variables + integers, most if prepared.traced else OPAQUE_POWER
    state.left = far_work
    for _ in range(RAYS_PER_WEIGHT * sum(map(len, variables))):
        if state.left > 0 and not state.reached.findings.broken:
            state.follow(state.ray(variables, starts), most)
    return state.reached
