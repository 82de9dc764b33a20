"""Counts distinct instances in bounded memory, and notes how far their values reach.

It keeps the CAPACITY smallest fingerprints. Up to that many the count is exact. Beyond it, how densely they lie
tells how many there are in all (a "k minimum values" sketch). Tallies merge to the same whatever the order.
"""

import math
from typing import Any

import numpy as np

from verify.kernel.fingerprints import LAST, Column, fingerprints

CAPACITY = 2**15
# The estimate is lowered by five standard errors, so it is too high about once in three million counts.
CAUTION = 1 - 5 / math.sqrt(CAPACITY)
BATCH = 512  # rows of plain runs that are fingerprinted together


class Tally:
    def __init__(self, ceiling: int = LAST) -> None:
        """`ceiling` may be that of a tally which this one will be added to."""
        self.ceiling = ceiling  # larger fingerprints are not kept
        self.missed = False  # some instances went by without a fingerprint
        self._reach: dict[str, tuple[float, float]] = {}
        self._kept: list[np.ndarray] = []
        self._held = 0  # the length of those arrays, repeats included
        self._thinned = 0, ceiling  # the length and the ceiling when they were last sorted
        # Rows that wait for their fingerprints, end to end.
        self._columns: tuple[Column, ...] = ()
        self._numbers: list[float] = []
        self._rows = 0

    def add_row(self, columns: tuple[Column, ...], row: list[float]) -> None:
        if columns != self._columns or self._rows >= BATCH:
            self._take_rows()
            self._columns = columns
        self._numbers += row
        self._rows += 1

    def add_prints(self, prints: np.ndarray) -> None:
        self._kept.append(prints)
        self._held += len(prints)
        if self._held >= 2 * CAPACITY:
            self._thin()

    def add_extremes(self, columns: tuple[Column, ...], least: np.ndarray, most: np.ndarray) -> None:
        for column, low, high in zip(columns, least.tolist(), most.tolist()):
            self._widen(column.variable, low, high)

    def add(self, other: "Tally") -> None:
        for variable, (low, high) in other.reach.items():
            self._widen(variable, low, high)
        self.ceiling, self.missed = min(self.ceiling, other.ceiling), self.missed or other.missed
        for prints in other._kept:
            self.add_prints(prints)

    @property
    def reach(self) -> dict[str, tuple[float, float]]:
        """The least and the largest value that each variable is known to have taken."""
        self._take_rows()
        return self._reach

    @property
    def count(self) -> int:
        self._settle()
        if self.ceiling == LAST:
            return self._held
        return max(self._held, int(CAUTION * self._held * LAST / self.ceiling))

    @property
    def exact(self) -> bool:
        self._settle()
        return self.ceiling == LAST and not self.missed

    def close(self) -> None:
        """Keeps the count and frees the fingerprints. Nothing more may be added."""
        self._settle()
        self._kept = []

    def __getstate__(self) -> dict[str, Any]:
        self._settle()  # so that little travels between processes
        return self.__dict__

    def _settle(self) -> None:
        self._take_rows()
        self._thin()

    def _widen(self, variable: str, low: float, high: float) -> None:
        least, most = self._reach.get(variable, (low, high))
        self._reach[variable] = min(least, low), max(most, high)

    def _take_rows(self) -> None:
        if self._rows:
            columns = self._columns
            table = np.array(self._numbers, dtype=np.float64).reshape(self._rows, len(columns))
            self._numbers, self._rows = [], 0
            self.add_extremes(columns, table.min(axis=0), table.max(axis=0))
            self.add_prints(fingerprints(table, columns))

    def _thin(self) -> None:
        if not self._kept or self._thinned == (self._held, self.ceiling):
            return
        prints = np.sort(np.concatenate(self._kept))
        prints = prints[np.r_[True, prints[1:] != prints[:-1]] & (prints <= np.uint64(self.ceiling))]
        if len(prints) > CAPACITY:
            prints = prints[:CAPACITY].copy()
            self.ceiling = int(prints[-1])
        self._kept, self._held = [prints], len(prints)
        self._thinned = self._held, self.ceiling
