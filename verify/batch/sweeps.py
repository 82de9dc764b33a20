"""Runs a tape over sampled, enumerated or given weights, and hands back what it could not pass."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from verify.batch.instructions import (
    ENUMERATE,
    GIVEN,
    KEPT,
    LANES,
    MISSED,
    OK,
    PASSED,
    POSITION,
    PRINTED,
    SAMPLE,
    SOFTNESS,
    UNSETTLED,
    WEIGHTS,
)
from verify.batch.tape import Tape
from verify.domains.base import OPEN, Knob
from verify.kernel.fingerprints import Column
from verify.kernel.tally import Tally

OPEN_BITS = 40  # the longest weight that is drawn for an open range
BOX_COLUMNS = 11  # `counting` names them
PRINTS = 64 * LANES  # the fingerprints that one call of the machine may hand back
_NO_KNOBS, _NO_BOX, _NO_TABLE = np.empty((0, 4)), np.empty((0, BOX_COLUMNS), dtype=np.int64), np.empty(0)


def _inward(end: int, direction: float) -> int:
    """An end as a float holds it, without leaving the range."""
    return end if float(end) == end else int(math.nextafter(float(end), direction))


def bounded(knobs: list[Knob], bits: int = OPEN_BITS) -> list[Knob]:
    """The ranges that the sampler keeps to: floats hold their ends, and an open end stops `bits` away."""
    return [
        knob._replace(
            lo=_inward(knob.origin - 2**bits if knob.lo == -OPEN else knob.lo, math.inf),
            hi=_inward(knob.origin + 2**bits if knob.hi == OPEN else knob.hi, -math.inf),
        )
        for knob in knobs
    ]


@dataclass(frozen=True)
class Source:
    """Instances by index."""

    mode: int
    knobs: np.ndarray
    box: np.ndarray
    table: np.ndarray
    seed: int = 0
    lanes: int = LANES


def sampled(knobs: list[Knob], variables: list[int], seed: int, lanes: int, bits: int = OPEN_BITS) -> Source:
    """`variables` gives each weight's variable. `lanes` consecutive instances share their scales."""
    lengths = [bits if OPEN in (-knob.lo, knob.hi) else -(knob.hi - knob.lo).bit_length() for knob in knobs]
    rows = [(knob.lo, knob.hi, *rest) for knob, *rest in zip(bounded(knobs, bits), lengths, variables)]
    return Source(SAMPLE, np.array(rows, dtype=np.float64).reshape(-1, 4), _NO_BOX, _NO_TABLE, seed, lanes)


def enumerated(box: list[tuple[int, ...]], table: np.ndarray) -> Source:
    return Source(ENUMERATE, _NO_KNOBS, np.array(box, dtype=np.int64).reshape(-1, BOX_COLUMNS), table)


class Sweep:
    """Iterates over the weights of the instances that need a plain run, and counts the others."""

    def __init__(
        self,
        tape: Tape,
        source: Source,
        start: int,
        stop: int,
        tally: Tally | None = None,
        columns: tuple[Column, ...] = (),
    ) -> None:
        """A tally counts the instances that pass. It needs the `columns` that the tape's outputs stand for."""
        self.tape, self.source, self.stop = tape, source, stop
        self.tally, self.columns = tally, columns if tally else ()
        self.counters = np.array([start, 0, 0, 0, 0, 0], dtype=np.int64)
        self.keep_below = 2.0  # lower it, and only the surer failures come back

    def __iter__(self) -> Iterator[tuple[list[int], float]]:
        """Each with its OK register."""
        from verify.batch import machine  # numba is slow to import

        tape, source, counters = self.tape, self.source, self.counters
        kept = np.empty((2 * LANES, max(len(source.knobs), len(source.box)) + 1))
        tally, prints = self.tally, np.empty(PRINTS, dtype=np.uint64)
        # Each rounding errs by at most one unit of the last place, and one more covers their compounding.
        outputs = [(lo, hi, n and n + 1, column.mask) for (lo, hi, n), column in zip(tape.outputs, self.columns)]
        columns = np.array(outputs, dtype=np.uint64).reshape(-1, 4)
        extremes = np.repeat([[np.inf], [-np.inf]], len(columns), axis=1)
        while counters[POSITION] < self.stop:
            counters[KEPT] = counters[PRINTED] = 0
            machine.run(
                tape.code, tape.parameters, tape.registers, source.mode, source.knobs, source.box, source.table,
                source.seed, source.lanes, self.stop, self.keep_below, counters, kept,
                columns, np.uint64(tally.ceiling if tally else 0), prints, extremes,
            )  # fmt: skip
            if tally:
                tally.missed |= bool(counters[MISSED])
                if counters[PRINTED]:
                    tally.add_prints(prints[: counters[PRINTED]].copy())
                    tally.add_extremes(self.columns, *extremes)
            rows = kept[: counters[KEPT]]
            yield from zip(as_integers(rows[:, :-1]), rows[:, -1].tolist())

    @property
    def passed(self) -> int:
        return int(self.counters[PASSED])

    @property
    def unsettled(self) -> int:
        return int(self.counters[UNSETTLED])


def as_integers(rows: np.ndarray) -> list[list[int]]:
    if rows.size and np.abs(rows).max() >= 2**62:
        return [[int(weight) for weight in row] for row in rows.tolist()]
    return rows.astype(np.int64).tolist()


_COUNTERS, _NOTHING_KEPT = np.zeros(6, dtype=np.int64), np.empty((LANES, 1))
_NO_PRINTS = np.empty((0, 4), dtype=np.uint64), np.uint64(0), np.empty(LANES, dtype=np.uint64), np.empty((2, 0))


def run_given(tape: Tape, weights: np.ndarray, softness: np.ndarray | float = 0.0) -> np.ndarray:
    """The OK register for one block: `weights` has a column for each lane."""
    from verify.batch import machine  # numba is slow to import

    lanes = weights.shape[1]
    tape.row(WEIGHTS, len(weights))[:, :lanes] = weights
    tape.row(SOFTNESS)[0, :lanes] = softness
    _COUNTERS[POSITION] = 0
    machine.run(
        tape.code, tape.parameters, tape.registers, GIVEN, _NO_KNOBS, _NO_BOX, _NO_TABLE,
        0, LANES, LANES, 0.0, _COUNTERS, _NOTHING_KEPT, *_NO_PRINTS,
    )  # fmt: skip
    return tape.row(OK)[0, :lanes].copy()
