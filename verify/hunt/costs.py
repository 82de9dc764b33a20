"""What the instances of one case cost, in plain runs and on a tape.

Work is counted, never timed. One unit is about a microsecond on a current core.
"""

import math
import random
import tracemalloc
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import islice

from verify.batch import sweeps
from verify.batch.tape import Tape
from verify.domains.base import Knob
from verify.hunt.step_counter import STEP_COST, StepCounter
from verify.instances.evaluate import evaluate
from verify.instances.space import Space, TooLarge
from verify.language.variants import Variant
from verify.terms.operations import OPERATIONS
from verify.terms.term import Term
from verify.trace.tracer import Traced
from verify.usercode.lending import keeps_work

# A traced case is priced from its trace.
RUN_BASE, RATIONAL_OPERATION, ROUNDED_OPERATION = 10, 0.8, 2  # of a plain run; each weight adds 1
LANE_BASE, LANE_PER_WEIGHT, LANE_PER_TERM = 0.004, 0.001, 0.0003  # of one instance on the tape
TAPE_BASE, TAPE_PER_WEIGHT, TAPE_PER_TERM, TAPE_RUNS = 300, 40, 8, 3  # of making the tape

# One score in a search includes its share of the search's own effort.
SCORE_BASE, SCORE_PER_WEIGHT, SCORE_PER_INSTRUCTION = 0.16, 0.002, 0.0002  # on a tape
PLAIN_SCORE_BASE, PLAIN_SCORE_RUNS = 40, 1.2

# A case with no trace is priced by probes, which count the steps of Python in a run.
PROBED_BASE = 4
MAX_STEPS = 12_000_000  # in one instance; a case that needs more is not reached
WARM_UP = MAX_STEPS // 2  # for work that is done only once
FIRST_WARM_UP = 10 * MAX_STEPS  # at the first probe of a claim that can keep work for its later runs
FEW_WEIGHTS, SIMPLE_RANK = 4, 20  # a simple instance is probed if there are so few, each at this place in its order
CHEAP_RUN, RANDOM_STEPS = 1000, MAX_STEPS // 6  # where simple instances are so cheap, a random one gets only so long
# An instance that a hypothesis turns away says little of the cost, so there are more probes until one gets past.
PROBES, PROBES_TURNED_AWAY, PROBING_STEPS = 3, 40, 200_000

# Open weights get longer, in bits, for as long as a run stays near the steps and the memory of the shortest.
LENGTHS = (5, 8, 11, 14, 20, sweeps.OPEN_BITS)
STEP_GROWTH, FREE_STEPS = 8, 30_000
MEMORY_GROWTH, FREE_BYTES = 2, 4000
BYTE_COST = 1 / 64

# Where a random instance costs so many times a simple one, each of these stops is priced by the few before it.
STEEP, STOPS, PROBES_PER_STOP = 8, tuple(100 * 3**k for k in range(8)), 8
SLOW_RUN = 5000
SLOW_STEPS, SLOW_WARM_UP = 100_000, 500_000  # the same, for a claim with no variables


def random_weights(knobs: list[Knob], source: random.Random, bits: int) -> list[int]:
    return [source.randint(knob.lo, knob.hi) for knob in sweeps.bounded(knobs, bits)]


class Costs:
    """Raises TooLarge."""

    def __init__(self, space: Space, variant: Variant, traced: Traced | None) -> None:
        self.space, self.variant, self.traced = space, variant, traced
        self.run = self.simple_run = 1.0  # of a plain run: on average, and among the simplest instances
        self.bits = sweeps.OPEN_BITS  # of the longest weight that a plain run can afford
        self.only_simplest = False  # a random instance may take too long
        self._counter, self._probed = StepCounter(space, variant), False
        if traced:
            self._price_trace(traced)
        elif space.names:
            self._price_by_probes()

    @property
    def lane(self) -> float:
        """Of one instance on the tape, judged from the trace, so that no tape need be made to know it."""
        assert self.traced is not None
        return LANE_BASE + LANE_PER_WEIGHT * len(self.space.knobs) + LANE_PER_TERM * self.traced.size

    @property
    def tape(self) -> float:
        """Of making the tape."""
        assert self.traced is not None
        terms, weights = self.traced.size, len(self.space.knobs)
        return TAPE_RUNS * self.run + TAPE_PER_TERM * terms + TAPE_PER_WEIGHT * weights + TAPE_BASE

    def score(self, steering: Tape | None) -> float:
        """Of one score in a search, on this tape or else by a plain run."""
        if steering is None:
            return PLAIN_SCORE_RUNS * self.run + PLAIN_SCORE_BASE
        return SCORE_BASE + SCORE_PER_WEIGHT * len(self.space.knobs) + SCORE_PER_INSTRUCTION * len(steering.code)

    def is_slow(self) -> bool:
        """Judged without finishing a long run."""
        if self.space.names:
            return self.run > SLOW_RUN
        return self._counter.count([], SLOW_STEPS, SLOW_WARM_UP) >= SLOW_STEPS

    def simplest_affordable(self, work: float) -> int:
        """How many of the simplest instances `work` pays for, where one integer makes the later ones dear."""
        if len(self.space.knobs) != 1 or STEEP * self.simple_run > self.run:
            return 0
        (knob,), affordable = self.space.knobs, 0
        for stop in (stop for stop in STOPS if stop < knob.hi - knob.lo):
            limit = PROBES_PER_STOP * int(work / stop / STEP_COST)
            if sum(self._probe([knob.nth(stop - i)], limit) for i in range(PROBES_PER_STOP)) >= limit:
                break
            affordable = stop
        return affordable

    def of_run(self, weights: list[int], most: float) -> float | None:
        """Of a plain run at these weights. None if it is more than `most`, which is found out for about that much."""
        return _counted(self._counter, weights, most)

    def of_longest(self, instances: Iterator[list[int]], most: float) -> float | None:
        """The same for the dearest of the first few of these. Memory counts, since it gives away work in C."""
        self._counter.got_past_hypotheses, prices = False, list[float]()
        for weights in islice(instances, PROBES_TURNED_AWAY):
            if (price := self.of_run(weights, most)) is None:
                return None
            prices.append(price)
            enough = price > SLOW_RUN or len(prices) >= PROBES
            if enough and (self._counter.got_past_hypotheses or sum(prices) > most):
                break
        price = max(*prices, BYTE_COST * self._peak_memory(weights))
        return price if price <= most else None

    def _price_trace(self, traced: Traced) -> None:
        terms = traced.builder.order
        rational = all(OPERATIONS[term.operation].rational for term in terms)
        each = RATIONAL_OPERATION if rational else ROUNDED_OPERATION
        self.run = self.simple_run = RUN_BASE + len(self.space.knobs) + each * traced.builder.operations
        if self._has_open_integers and any(map(_has_variable_exponent, terms)):
            self._price_by_probes()

    def _price_by_probes(self) -> None:
        knobs, source = self.space.knobs, random.Random(0)
        self.simple_run = self._price_simple_run()
        self._counter.got_past_hypotheses = False
        shortest, *longer = LENGTHS if any(knob.is_open for knob in knobs) else (self.bits,)

        limit = RANDOM_STEPS if self.simple_run < CHEAP_RUN else MAX_STEPS
        steps, weights = self._probe_at_random(source, shortest, limit)
        if steps >= limit:
            if self.simple_run >= _cost_of(MAX_STEPS):
                raise TooLarge(f"one instance takes more than {MAX_STEPS:,} steps of Python")
            self.run, self.only_simplest = _cost_of(limit), True
            return
        self.bits, self.run = shortest, max(self.run, _cost_of(steps))

        step_limit = max(STEP_GROWTH * steps, FREE_STEPS)
        memory_limit = MEMORY_GROWTH * self._peak_memory(weights) + FREE_BYTES

        def lengthen(bits: int) -> bool:
            steps, weights = self._probe_at_random(source, bits, step_limit)
            if steps >= step_limit or self._peak_memory(weights) > memory_limit:
                return False
            self.bits, self.run = bits, max(self.run, _cost_of(steps))
            return True

        # Longer reals seldom make a longer run, so a dear claim is spared the lengths in between.
        if longer and steps > FREE_STEPS and not self._has_open_integers and lengthen(longer[-1]):
            return
        for bits in longer:
            if not lengthen(bits):
                return

    def _price_simple_run(self) -> float:
        if len(self.space.knobs) > FEW_WEIGHTS:
            return math.inf
        weights = [knob.nth(min(SIMPLE_RANK, knob.hi - knob.lo)) for knob in self.space.knobs]
        return _cost_of(self._probe(weights, MAX_STEPS))

    def _probe_at_random(self, source: random.Random, bits: int, limit: int) -> tuple[int, list[int]]:
        """The most steps among some random instances, and the weights of the last."""
        counts: list[int] = []
        while True:
            weights = random_weights(self.space.knobs, source, bits)
            counts.append(self._probe(weights, limit))
            wanted = PROBES if self._counter.got_past_hypotheses else PROBES_TURNED_AWAY
            if len(counts) >= wanted or sum(counts) > PROBING_STEPS:
                return max(counts), weights

    def _probe(self, weights: list[int], limit: int) -> int:
        first, self._probed = not self._probed, True
        warm_up = FIRST_WARM_UP if first and keeps_work(self.space.claim.function) else WARM_UP
        return self._counter.count(weights, limit, warm_up)

    @cached_property
    def _has_open_integers(self) -> bool:
        return any(factor.knob and factor.knob.is_open for factor in self.space.factors)

    def _peak_memory(self, weights: list[int]) -> int:
        """One line may make a huge power or factorial of an open integer, which only its memory gives away."""
        if not self._has_open_integers:
            return 0
        tracemalloc.start()
        try:
            evaluate(self.space.claim, partial(self.space.build, weights), self.variant)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()


def _counted(counter: StepCounter, weights: list[int], most: float) -> float | None:
    limit = int(most / STEP_COST)
    steps = counter.count(weights, limit, SLOW_WARM_UP) if limit > 0 else limit
    return _cost_of(steps) if steps < limit else None


def unguarded_run(space: Space, most: float) -> float | None:
    """The work of a plain run that no hypothesis cuts short, as in a trace; None if it is more than `most`."""
    weights = random_weights(space.knobs, random.Random(0), LENGTHS[0])
    return _counted(StepCounter(space, Variant(unguarded=True)), weights, most)


def _has_variable_exponent(term: Term) -> bool:
    return term.operation == "pow" and term.arguments[1].operation != "const"


def _cost_of(steps: float) -> float:
    """To a power of two, so that a stray line of a library changes nothing."""
    return 2.0 ** round(math.log2(PROBED_BASE + STEP_COST * steps))
