"""A 64-bit fingerprint of an instance's values, the same from a tape as from a plain run.

Equal values have equal fingerprints, so counting fingerprints never overstates. A value is known by its *cell*: the
bits of the nearest float, without the last few if it is a real, since a tape knows those only roughly.
"""

from typing import Any, NamedTuple

import numpy as np

INTEGER_MASK = 2**64 - 1
REAL_MASK = 2**64 - 2**16  # the bits that a real's cell keeps: about 11 digits
OFFSET = np.uint64(0x6A09)  # moves the walls between cells of reals away from the simple fractions
GOLDEN = np.uint64(0x9E3779B97F4A7C15)
HALF = np.uint64(32)
LAST = 2**64 - 1  # no fingerprint is larger


class Column(NamedTuple):
    """One number of an instance."""

    variable: str
    mask: int


def absorb(state: Any, cell: Any) -> Any:
    """Brief, since the machine does this for every number of every instance."""
    state = (state ^ cell) * GOLDEN
    return (state >> HALF) | (state << HALF)  # a product mixes only upward


def fingerprints(rows: np.ndarray, columns: tuple[Column, ...]) -> np.ndarray:
    """Of rows of floats. `machine.identify` does the same to a block of lanes."""
    state = np.full(len(rows), GOLDEN)
    for bits, column in zip((rows + 0.0).view(np.uint64).T, columns):  # the sum makes -0.0 into 0.0
        state = absorb(state, (bits + OFFSET) & np.uint64(column.mask))
    return state * GOLDEN
