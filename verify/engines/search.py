"""Guided search for a witness, or failing that for the tightest instance.

Chains anneal on integer weights, each with its own cap and temperature. Those with small caps find the
ties of a small grid, boundary included. Local descent then starts near those ties, where a bound that
is just barely false gives way. Every candidate is run exactly.
"""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from verify.engines import moves
from verify.engines.landscape import BROKEN_HYPOTHESIS, Landscape, margin
from verify.engines.subject import Subject
from verify.kernel.evaluate import Run
from verify.kernel.verdict import Findings
from verify.language.domains.base import OPEN
from verify.trace import batch
from verify.trace.instructions import LANES

CAPS = (1, 3, 8, 30, 100, 1000, 1000, 2**16, 2**30, 2**60, 2, 300)
NOISE = 1e-11  # a float margin this near zero is a tie
EPOCHS = 8
HOLD = 2
# Decimal logs of the first temperatures. The few chains of plain runs cannot afford to be cold.
HEAT, PLAIN_HEAT = (-3.5, -1.3), (-2.3, -1.7)
PLAIN_STEPS = 60  # of one chain, for each weight


@dataclass
class Hunt:
    findings: Findings = field(default_factory=Findings)
    closest: list[list[int]] = field(default_factory=list)  # weights, tightest first
    margin: float = 4.0  # of the first of them, from an exact run
    run: Run | None = None  # that run, in detail


def _describe(subject: Subject) -> np.ndarray:
    """The table that `moves.propose` reads."""
    limits = batch.bounded(subject.knobs, 100)
    slots = list(subject.space.slots.values())
    rows = []
    for number, slot in enumerate(slots):
        like = [s for s in slots[number + 1 :] + slots[: number + 1] if subject.knobs[s] == subject.knobs[slot]][0]
        for k in range(slot.start, slot.stop):
            knob = limits[k]
            rows.append(
                (
                    knob.lo,
                    knob.hi,
                    knob.divisor,
                    slot.start,
                    slot.stop - slot.start,
                    like.start + k - slot.start,
                )
            )
    return np.array(rows, dtype=np.float64)


def _energy(scores: np.ndarray) -> np.ndarray:
    """Half the log of the ratio of the sides, so that a loose bound still has a slope."""
    return np.where(scores <= 1, np.arctanh(np.minimum(np.maximum(scores, -0.5), 1 - 1e-16)), 100 * scores)


class _Search:
    def __init__(self, subject: Subject, part: str, seed: int, work: float, cap: int | None) -> None:
        self.subject, self.part, self.hunt = subject, part, Hunt()
        self.score, self.random = Landscape(subject, part), np.random.default_rng(seed)
        self.knobs, self.work = _describe(subject), work
        self.origin = np.clip(0, self.knobs[:, :1], self.knobs[:, 1:2])
        self.open = self.knobs[:, moves.HI] - self.knobs[:, moves.LO] > 2**60
        self.cap = cap or 2 ** (60 if self.score.tape else subject.bits)
        self.false_alarms = 0
        self.pool: list[tuple[float, list[int]]] = []

    @property
    def done(self) -> bool:
        return self.hunt.findings.broken or self.false_alarms > 200

    def try_exactly(self, weights: list[int]) -> None:
        weights = [min(max(weight, knob.lo), knob.hi) for weight, knob in zip(weights, self.subject.knobs)]
        self.subject.judge(partial(self.subject.space.build, weights), self.hunt.findings)
        self.score.spent += self.subject.cost
        self.false_alarms += 1

    def limits(self, caps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The least and the most that each weight may be, with an open range cut off at its cap."""
        caps = np.where(self.open[:, None], np.minimum(caps, self.cap), np.inf)
        lo, hi = self.knobs[:, [moves.LO]], self.knobs[:, [moves.HI]]
        return np.maximum(lo, self.origin - caps), np.minimum(hi, self.origin + caps)

    def populate(self, lanes: int, starts: list[list[int]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Starting weights, their caps, and which of them are held still at first.

        A variable held at a coarse value keeps its chain out of a broad, shallow valley, such as the one
        where a function is constant, until the other variables have found their place.
        """
        variables, lane = np.array(self.subject.variables), np.arange(lanes)
        caps = np.tile(self.random.choice(CAPS, lanes).astype(np.float64), (len(variables), 1))
        holding = (lane % 2 == 1) & (variables.max() > 0) & (lanes > 1)
        held = holding & (variables[:, None] == self.random.integers(variables.max() + 1, size=lanes))
        caps[:, holding] = np.maximum(caps[:, holding], 2**16)
        lo, hi = self.limits(
            np.where(
                held, self.random.choice((1, 1, 2), lanes), np.minimum(caps, self.random.choice((1, 3, 30), lanes))
            )
        )
        weights = np.minimum(lo + np.floor(self.random.random(lo.shape) * (hi - lo + 1)), hi)
        # In some chains one weight of each variable dwarfs the others, as near a vertex of a simplex.
        giants = self.knobs[:, [moves.FIRST]] + np.floor(self.random.random(lanes) * self.knobs[:, [moves.COUNT]])
        giants = (
            (giants == np.arange(len(variables))[:, None]) & ~held & (self.random.random(lanes) < 0.2 + 0.4 * holding)
        )
        weights = np.minimum(np.where(giants & self.open[:, None], 1024, weights), self.limits(caps)[1])
        weights[self.knobs[:, moves.DIVISOR] > 0] = 1
        twins = self.knobs[:, moves.TWIN].astype(int)
        copied = (twins < np.arange(len(twins)))[:, None] & (lane % 4 < 3) & (lanes > 1)
        weights = np.ascontiguousarray(np.where(copied, weights[twins], weights))
        for column in range(0, lanes, 2) if starts else ():
            weights[:, column] = starts[column // 2 % len(starts)]
            caps[:, column] = np.maximum(caps[:, column], 4 * np.abs(weights[:, column]).max())
        return weights, caps, held

    def anneal(self, starts: list[list[int]], until: float) -> None:
        lanes = LANES if self.score.tape else 1
        steps = (until - self.score.spent) / self.score.cost / lanes
        steps = max(1, int(min(steps, np.inf if self.score.tape else PLAIN_STEPS * len(self.knobs)) / EPOCHS))
        current, caps, held = self.populate(lanes, starts)
        # Against zero a ratio has no slope, so some chains follow the difference.
        softness = (self.random.random(lanes) < 0.15) * 1.0
        proposed = np.empty_like(current)
        heat = 10.0 ** self.random.uniform(*(HEAT if self.score.tape else PLAIN_HEAT), lanes)
        for epoch in range(EPOCHS):
            held &= epoch < EPOCHS - HOLD
            least, most = (np.ascontiguousarray(np.where(held, current, end)) for end in self.limits(caps))
            energy = _energy(self.score(current, softness))
            temperature = heat * (0.6**epoch if epoch < EPOCHS - 1 else 1e-6)
            for seed in self.random.integers(2**62, size=steps).tolist():
                moves.propose(current, proposed, self.knobs, least, most, seed)
                scores = self.score(proposed, softness)
                if scores.min() < -NOISE:
                    self.try_exactly(batch.as_integers(proposed[:, [int(scores.argmin())]].T)[0])
                    if self.done:
                        return
                    scores[scores < -NOISE] = BROKEN_HYPOTHESIS  # rounding made it look false
                moves.accept(current, proposed, energy, _energy(scores), temperature, seed)
            ratios = self.score(current)
            best = np.argsort(ratios, kind="stable")
            self.pool += zip(ratios[best[:48]].tolist(), batch.as_integers(current[:, best[:48]].T))
            if self.score.spent > until:
                return
            # Among chains that hold the same variable, the worst third joins the best.
            kinds = np.where(held.any(axis=0), held.argmax(axis=0), -1)[best]
            for peers in (best[kinds == kind] for kind in np.unique(kinds)):
                if len(peers) >= 6 and (epoch % 2 or held[:, peers].any()):
                    losers = peers[-len(peers) // 3 :]
                    winners = self.random.choice(peers[: len(peers) // 6], len(losers))
                    current[:, losers], softness[losers] = current[:, winners], softness[winners]
                    caps[:, losers] = np.maximum(caps[:, losers], caps[:, winners])

    def descend(self, until: float) -> None:
        """L-BFGS-B on the open weights as real numbers, from near each of the best points."""
        from scipy.optimize import minimize

        free = np.flatnonzero(self.open & (self.knobs[:, moves.DIVISOR] == 0))
        starts = [np.array(weights, dtype=np.float64) for weights in self.ranked()[:200]]
        scale = 2.0**20  # weights so long that rounding them changes little

        def gradient(x: np.ndarray, point: np.ndarray, gain: float) -> tuple[float, np.ndarray]:
            step = 1e-7 * (np.abs(x) + 1e-2)
            columns = np.repeat(point[:, None], len(free) + 1, axis=1)
            columns[free] = (x[:, None] + np.c_[np.zeros(len(free)), np.diag(step)]) * scale
            scores = self.score(columns) * gain
            self.score.spent += 60
            return scores[0], (scores[1:] - scores[0]) / step

        for attempt in range(10_000):
            if not starts or self.done or self.score.spent > until:
                return
            point = starts[attempt % len(starts)].copy()
            point[self.open] *= scale / max(np.abs(point[free]).max(), 1)
            point[self.open] = np.clip(np.round(point), self.knobs[:, moves.LO], self.knobs[:, moves.HI])[self.open]
            bounds = self.knobs[free, :2] / scale
            x = point[free] / scale + self.random.normal(0, 10 ** self.random.uniform(-2, -0.7), len(free))
            bounds = np.where(np.abs(bounds) >= OPEN / scale / 2, np.copysign(np.inf, bounds), bounds)
            options = {"maxfun": 150, "ftol": 1e-12, "gtol": 1e-7}
            found = minimize(
                gradient,
                np.clip(x, *bounds.T),
                (point, 100.0),
                "L-BFGS-B",
                True,
                bounds=bounds,
                options=options,
            )
            point[free] = np.round(found.x * scale)
            if np.isfinite(point).all():
                weights = batch.as_integers(point[None])[0]
                self.pool.append((max(found.fun / 100, 0.0), weights))
                if found.fun / 100 < -NOISE:
                    self.try_exactly(weights)

    def ranked(self) -> list[list[int]]:
        """The pool without repeats: by margin to three digits, and then the simplest."""
        distinct = {
            tuple(weights): float(f"{max(round(score, 9), 0):.3g}") for score, weights in self.pool if score <= 1
        }
        return [list(w) for w in sorted(distinct, key=lambda w: (distinct[w], sum(map(abs, w)), w))]

    def finish(self) -> Hunt:
        hunt, ranked = self.hunt, self.ranked()
        measured = []
        for weights in ranked[: 3 if self.subject.cost < 500 and self.score.tape else 1]:
            weights = [min(max(weight, knob.lo), knob.hi) for weight, knob in zip(weights, self.subject.knobs)]
            run = self.subject.run(weights, detailed=True)
            if run.outcome != "holds" or self.subject.cost < 500:
                self.try_exactly(weights)  # a tie breaks a strict bound
            if run.outcome in ("holds", "tie") and (score := margin(run, self.part)) <= 1:
                measured.append((float(f"{score:.3g}"), sum(map(abs, weights)), weights, score, run))
        if measured:
            _, _, tightest, hunt.margin, hunt.run = min(measured, key=lambda entry: entry[:3])
            hunt.closest = [tightest, *ranked[1:16]]
        return hunt


def search(
    subject: Subject,
    part: str,
    seed: int,
    work: float,
    starts: list[list[int]],
    descent: bool = True,
    cap: int | None = None,
) -> Hunt:
    """`starts` are weights to begin from, beside random ones. `cap` limits the weights of open ranges."""
    if not subject.knobs:
        return Hunt()
    state = _Search(subject, part, seed, work, cap)
    descent = (
        descent and state.score.tape is not None and bool((state.open & (state.knobs[:, moves.DIVISOR] == 0)).any())
    )
    with np.errstate(all="ignore"):
        state.anneal(starts, work * (0.7 if descent else 1.0))
        while not (state.score.tape or state.done) and state.score.spent < 0.9 * work:
            state.anneal([], work)
        if descent and not state.done:
            state.descend(work)
    return state.hunt if state.hunt.findings.broken else state.finish()
