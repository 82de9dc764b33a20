"""Guided search for a witness, or failing that for the tightest instance.

Chains anneal on integer weights, each with its own cap and temperature. Those with small caps find the
ties of a small grid, boundary included. Local descent then starts near those ties, where a bound that
is just barely false gives way. Every candidate is run exactly.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle, islice

import numpy as np

from verify.batch import sweeps
from verify.batch.instructions import LANES
from verify.domains.base import OPEN, clipped
from verify.hunt.knob_table import COUNT, DIVISOR, FIRST, HI, LO, TWIN
from verify.hunt.landscape import BROKEN_HYPOTHESIS, NO_SCORE, Landscape, is_excused, margin
from verify.hunt.prepared_case import PreparedCase
from verify.instances.evaluate import Run
from verify.kernel.verdict import Findings

CAPS = (1, 3, 8, 30, 100, 1000, 1000, 2**16, 2**30, 2**60, 2, 300)
NOISE = 1e-11  # a float margin this near zero is a tie
FINE = 2.0**20  # descent makes weights so long that rounding them changes little
GAIN = 100.0  # and scales the margins up to suit its first step
MAX_WEIGHTS, MAX_DESCENT = 5000, 300  # for any search; for descent, whose differences take their square
EPOCHS = 8
RESTARTS = 24  # of the one chain of plain runs
FREE_EPOCHS = 2  # the last ones, in which no variable is held
# Decimal logs of the first temperatures. The few chains of plain runs cannot afford to be cold.
HEAT, PLAIN_HEAT = (-3.5, -1.3), (-2.3, -1.7)
STEPS, PLAIN_STEPS = 200, 60  # the most that one chain takes, for each weight
LONGEST_BITS = 60  # of a weight on a tape; a longer range counts as open
GIANT = 1024  # a starting weight that dwarfs the others
COOLING, FROZEN = 0.6, 1e-6  # factors of the temperature: for each epoch; in the last
SOFT_SHARE = 0.15  # of the chains
POOLED = 48  # the best chains of each epoch
ANNEALING_SHARE, RESTART_SHARE = 0.7, 0.9  # of the work: before descent; before the last restart
MAX_FALSE_ALARMS = 200

DESCENT_STARTS, DESCENTS_PER_WEIGHT = 200, 15
DESCENT_STEPS, DEEPENING_STEPS, GRADIENT_COST = 150, 600, 60  # from near a tie; from a witness; the work of one step
JITTER = (-2, -0.7)  # decimal logs of the distance from the tie
ROUNDINGS, MAX_ROUNDED = 8, 400  # how many are offered for a witness; their largest weight

MEASURED_RANKS = (0, 1, 3, 9, 27, 81, 200)
MEASURED, CHEAP_RUN = 4, 500  # so many of those are run exactly, if a run costs less than this
CLOSEST = 16  # points that a search hands on


@dataclass
class Hunt:
    findings: Findings = field(default_factory=Findings)
    closest: list[list[int]] = field(default_factory=list)  # weights, tightest first
    margin: float = NO_SCORE  # of the first of them, from an exact run
    run: Run | None = None  # that run, in detail


def _describe(prepared: PreparedCase) -> np.ndarray:
    """The table that `moves.propose` reads."""
    limits = sweeps.bounded(prepared.knobs, 100)
    slots = list(prepared.space.slots.values())
    rows = []
    for number, slot in enumerate(slots):
        like = [s for s in slots[number + 1 :] + slots[: number + 1] if prepared.knobs[s] == prepared.knobs[slot]][0]
        for k in range(slot.start, slot.stop):
            rows.append((*limits[k], slot.start, slot.stop - slot.start, like.start + k - slot.start))
    return np.array(rows, dtype=np.float64)


class _Search:
    def __init__(self, prepared: PreparedCase, part: str, seed: int, work: float, cap: int | None) -> None:
        self.prepared, self.part, self.hunt = prepared, part, Hunt()
        self.score, self.random = Landscape(prepared, part), np.random.default_rng(seed)
        self.knobs, self.work = _describe(prepared), work
        self.origin = np.clip(0, self.knobs[:, [LO]], self.knobs[:, [HI]])
        self.open = self.knobs[:, HI] - self.knobs[:, LO] > 2**LONGEST_BITS
        self.free = np.flatnonzero(self.open & (self.knobs[:, DIVISOR] == 0))
        any_length = self.score.tape and prepared.costs.bits == sweeps.OPEN_BITS
        self.cap = cap or 2 ** (LONGEST_BITS if any_length else prepared.costs.bits)
        self.false_alarms = 0
        self.pool: list[tuple[float, list[int]]] = []

    @property
    def smooth(self) -> bool:
        """Whether local descent applies."""
        return self.score.tape is not None and 0 < len(self.free) <= MAX_DESCENT

    @property
    def done(self) -> bool:
        return self.hunt.findings.broken or self.false_alarms > MAX_FALSE_ALARMS

    def try_exactly(self, weights: list[int]) -> None:
        weights = clipped(weights, self.prepared.knobs)
        self.prepared.judge(partial(self.prepared.space.build, weights), self.hunt.findings)
        self.score.spent += self.prepared.costs.run
        self.false_alarms += 1

    def limits(self, caps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The least and the most that each weight may be, with an open range cut off at its cap."""
        caps = np.where(self.open[:, None], np.minimum(caps, self.cap), np.inf)
        lo, hi = self.knobs[:, [LO]], self.knobs[:, [HI]]
        return np.maximum(lo, self.origin - caps), np.minimum(hi, self.origin + caps)

    def populate(self, lanes: int, starts: list[list[int]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Starting weights, their caps, and which of them are held still at first.

        A variable held at a coarse value keeps its chain out of a broad, shallow valley, such as the one
        where a function is constant, until the other variables have found their place.
        """
        variables, lane = np.array(self.prepared.variables), np.arange(lanes)
        caps = np.tile(self.random.choice(CAPS, lanes).astype(np.float64), (len(variables), 1))
        holding = (lane % 2 == 1) & (variables.max() > 0) & (lanes > 1)
        held = holding & (variables[:, None] == self.random.integers(variables.max() + 1, size=lanes))
        caps[:, holding] = np.maximum(caps[:, holding], 2**16)
        coarse, small = self.random.choice((1, 1, 2), lanes), self.random.choice((1, 3, 30), lanes)
        lo, hi = self.limits(np.where(held, coarse, np.minimum(caps, small)))
        weights = np.minimum(lo + np.floor(self.random.random(lo.shape) * (hi - lo + 1)), hi)
        # In some chains one weight of each variable dwarfs the others, as near a vertex of a simplex.
        chosen = self.knobs[:, [FIRST]] + np.floor(self.random.random(lanes) * self.knobs[:, [COUNT]])
        lopsided = self.random.random(lanes) < 0.2 + 0.4 * holding
        giants = (chosen == np.arange(len(variables))[:, None]) & ~held & lopsided & self.open[:, None]
        weights = np.minimum(np.where(giants, GIANT, weights), self.limits(caps)[1])
        weights[self.knobs[:, DIVISOR] > 0] = 1
        twins = self.knobs[:, TWIN].astype(int)
        copied = (twins < np.arange(len(twins)))[:, None] & (lane % 4 < 3) & (lanes > 1)
        weights = np.ascontiguousarray(np.where(copied, weights[twins], weights))
        for column in range(0, lanes, 2) if starts else ():
            weights[:, column] = starts[column // 2 % len(starts)]
            caps[:, column] = np.maximum(caps[:, column], 4 * np.abs(weights[:, column]).max())
        return weights, caps, held

    def anneal(self, starts: list[list[int]], until: float) -> None:
        from verify.hunt import moves  # numba is slow to import

        lanes = LANES if self.score.tape else 1
        steps = (until - self.score.spent) / self.score.cost / lanes
        steps = max(1, int(min(steps, (STEPS if self.score.tape else PLAIN_STEPS) * len(self.knobs)) / EPOCHS))
        current, caps, held = self.populate(lanes, starts)
        # Against zero a ratio has no slope, so some chains follow the difference.
        softness = (self.random.random(lanes) < SOFT_SHARE) * 1.0
        proposed = np.empty_like(current)
        exponents = self.random.uniform(*(HEAT if self.score.tape else PLAIN_HEAT), lanes)
        heat = np.array([moves.power_of_ten(exponent) for exponent in exponents.tolist()])
        for epoch in range(EPOCHS):
            held &= epoch < EPOCHS - FREE_EPOCHS
            least, most = (np.ascontiguousarray(np.where(held, current, end)) for end in self.limits(caps))
            energy = moves.energies(self.score(current, softness))
            temperature = heat * (COOLING**epoch if epoch < EPOCHS - 1 else FROZEN)
            for seed in self.random.integers(2**62, size=steps).tolist():
                moves.propose(current, proposed, self.knobs, least, most, seed)
                scores = self.score(proposed, softness)
                if scores.min() < -NOISE:
                    self.try_exactly(sweeps.as_integers(proposed[:, [int(scores.argmin())]].T)[0])
                    if self.done:
                        return
                    scores[scores < -NOISE] = BROKEN_HYPOTHESIS  # rounding made it look false
                moves.accept(current, proposed, energy, moves.energies(scores), temperature, seed)
                if self.score.spent > until:
                    break
            ratios = self.score(current)
            best = np.argsort(ratios, kind="stable")
            self.pool += zip(ratios[best[:POOLED]].tolist(), sweeps.as_integers(current[:, best[:POOLED]].T))
            if self.score.spent > until:
                return
            for losers, winners in self.selection(best, held, epoch):
                current[:, losers], softness[losers] = current[:, winners], softness[winners]
                caps[:, losers] = np.maximum(caps[:, losers], caps[:, winners])

    def selection(self, best: np.ndarray, held: np.ndarray, epoch: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Among chains that hold the same variable, the worst third, and those of the best sixth that they join."""
        kinds = np.where(held.any(axis=0), held.argmax(axis=0), -1)[best]
        for peers in (best[kinds == kind] for kind in np.unique(kinds)):
            if len(peers) >= 6 and (epoch % 2 or held[:, peers].any()):
                losers = peers[-len(peers) // 3 :]
                yield losers, self.random.choice(peers[: len(peers) // 6], len(losers))

    def settle(self, start: list[int], jitter: float, evaluations: int) -> tuple[float, list[int]]:
        """L-BFGS-B on the open weights as real numbers. Returns the score and the weights, made long integers."""
        from scipy.optimize import minimize

        free, point = self.free, np.array(start, dtype=np.float64)
        scaled = np.round(point * FINE / max(np.abs(point[free]).max(), 1))
        point[self.open] = np.clip(scaled, self.knobs[:, LO], self.knobs[:, HI])[self.open]

        def gradient(x: np.ndarray) -> tuple[float, np.ndarray]:
            step = 1e-7 * (np.abs(x) + 1e-2)
            columns = np.repeat(point[:, None], len(free) + 1, axis=1)
            columns[free] = (x[:, None] + np.c_[np.zeros(len(free)), np.diag(step)]) * FINE
            scores = self.score(columns) * GAIN
            self.score.spent += GRADIENT_COST
            return scores[0], (scores[1:] - scores[0]) / step

        bounds = self.knobs[free, :2]
        bounds = np.where(np.abs(bounds) >= OPEN / 2, np.copysign(np.inf, bounds), bounds / FINE)
        x = np.clip(point[free] / FINE + self.random.normal(0, jitter, len(free)), *bounds.T)
        options = {"maxfun": evaluations, "ftol": 1e-12, "gtol": 1e-7}
        found = minimize(gradient, x, method="L-BFGS-B", jac=True, bounds=bounds, options=options)
        point[free] = np.round(found.x * FINE)
        if not (np.isfinite(point).all() and np.isfinite(found.fun)):
            return NO_SCORE, start
        return found.fun / GAIN, sweeps.as_integers(point[None])[0]

    def descend(self, until: float) -> None:
        """From near each of the best points in turn."""
        from verify.hunt import moves

        for start in islice(cycle(self.ranked()[:DESCENT_STARTS]), DESCENTS_PER_WEIGHT * len(self.free)):
            if self.done or self.score.spent > until:
                return
            score, weights = self.settle(start, moves.power_of_ten(self.random.uniform(*JITTER)), DESCENT_STEPS)
            self.pool.append((max(score, 0.0), weights))
            if score < -NOISE:
                self.try_exactly(weights)

    def round_off(self, witness: list[int]) -> Iterator[list[int]]:
        """Likely witnesses in small integers, smallest first: random roundings of the worst point nearby."""
        _, deepest = self.settle(witness, 0.0, DEEPENING_STEPS)
        point = np.array(deepest, dtype=np.float64)[:, None]
        divisors = self.knobs[:, [DIVISOR]] > 0
        # Each weight over the divisor that follows it, if there is one.
        ratios = point / np.where(np.roll(divisors, -1), np.roll(point, -1), point[divisors].max(initial=1))
        largest = np.abs(ratios[self.free]).max()
        for top in range(2, MAX_ROUNDED) if 1 / OPEN < largest < OPEN else ():  # the worst point may be at zero
            scale = top / largest
            columns = np.floor(ratios * scale + self.random.random((len(point), 2 * LANES)))
            # Whole numbers, in case the claim holds up under scaling; and then the same values as fractions.
            columns = np.where(divisors, np.repeat([1, max(round(scale), 1)], LANES), columns)
            columns = np.where(self.open[:, None], np.clip(columns, self.knobs[:, [LO]], self.knobs[:, [HI]]), point)
            failing = np.flatnonzero(self.score(columns) < -NOISE)
            yield from sweeps.as_integers(columns[:, failing[:1]].T)
            if self.score.spent > self.work:
                return

    def ranked(self) -> list[list[int]]:
        """The pool without repeats: by margin to three digits, and then the simplest."""
        distinct = {
            tuple(weights): float(f"{max(round(score, 9), 0):.3g}") for score, weights in self.pool if score <= 1
        }
        return [list(w) for w in sorted(distinct, key=lambda w: (distinct[w], sum(map(abs, w)), w))]

    def finish(self) -> Hunt:
        hunt, ranked, cheap = self.hunt, self.ranked(), self.prepared.costs.run < CHEAP_RUN
        if ranked and cheap and min(score for score, _ in self.pool) >= 1 - NOISE:
            # One side is zero throughout, or the signs differ, so only the difference tells the points apart.
            differences = self.score(np.array(ranked, dtype=np.float64).T.copy(), 1.0)
            ranked = [ranked[rank] for rank in np.argsort(differences, kind="stable")]
        measured: list[tuple[tuple[bool, float, int], list[int], float, Run]] = []
        # The best by floats may owe it to rounding, so the candidates reach far down the ranks.
        for weights in [ranked[rank] for rank in MEASURED_RANKS if rank < len(ranked)]:
            if len(measured) >= (MEASURED if cheap and self.score.tape else 1):
                break
            weights = clipped(weights, self.prepared.knobs)
            run = self.prepared.run(weights, detailed=True)
            if run.outcome != "holds" or cheap:
                self.try_exactly(weights)  # a tie breaks a strict bound
            if run.outcome in ("holds", "tie") and (score := margin(run, self.part)) <= 1:
                closeness = score if score < 1 else 1 + margin(run, self.part, softness=1.0)
                rank = is_excused(run, self.part), float(f"{closeness:.3g}"), sum(map(abs, weights))
                measured.append((rank, weights, score, run))
        if measured:
            _, tightest, hunt.margin, hunt.run = min(measured, key=lambda entry: entry[:2])
            hunt.closest = [tightest, *ranked[1:CLOSEST]]
        return hunt


def search(
    prepared: PreparedCase,
    part: str,
    seed: int,
    work: float,
    starts: list[list[int]],
    descent: bool = True,
    cap: int | None = None,
) -> Hunt:
    """`starts` are weights to begin from, beside random ones. `cap` limits the weights of open ranges."""
    if not 0 < len(prepared.knobs) <= MAX_WEIGHTS:
        return Hunt()
    state = _Search(prepared, part, seed, work, cap)
    descent = descent and state.smooth
    with np.errstate(all="ignore"):
        state.anneal(starts, work * (ANNEALING_SHARE if descent else 1.0))
        for _ in range(0 if state.score.tape else RESTARTS):
            if not state.done and state.score.spent < RESTART_SHARE * work:
                state.anneal([], work)
        if descent and not state.done:
            state.descend(work)
    return state.hunt if state.hunt.findings.broken else state.finish()


def roundings(prepared: PreparedCase, part: str, seed: int, work: float, witness: list[int]) -> list[list[int]]:
    """Small weights near a witness that floats take to be witnesses too."""
    state = _Search(prepared, part, seed, work, None)
    with np.errstate(all="ignore"):
        return list(islice(state.round_off(witness), ROUNDINGS)) if state.smooth else []
