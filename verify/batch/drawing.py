"""Fills a block of lanes with random weights. It is compiled into `machine.run`.

Each weight of a block takes one hashed word, and each lane flips its bits by an entry of a fixed table. So the words
of an instance are uniform and independent, and no lane needs a 64-bit product, which is slow without AVX-512.
"""

from typing import Any

import numpy as np
from numba import njit, uint64

from verify.batch.elementary import high, inlined, low, power_of_two
from verify.batch.instructions import EXACT_BELOW, LANES, WEIGHTS
from verify.kernel.fingerprints import GOLDEN

N = np.uint64(LANES)
ONE, EXPONENT = np.uint64(1023 << 52), np.uint64(2047 << 52)  # the bits of the float 1, and of any exponent
# Each block draws each variable in one regime: weights of up to so many bits, each then shortened by up to
# so many. The spread gives tiny and huge gaps and points near faces; past the length, it gives zeros.
REGIMES = np.array([(16, 0), (20, 16), (10, 0), (12, 14), (24, 4), (16, 8), (32, 20), (40, 36)], dtype=np.float64)
WINDOWS = 512  # places where a weight may start in the table, so that two weights seldom vary alike across the lanes


def _mix(z: Any) -> Any:
    """The output function of SplitMix64."""
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


mix = inlined(_mix)
FLIPS = _mix(np.arange(1, WINDOWS + LANES + 1, dtype=np.uint64) * GOLDEN)


@njit(error_model="numpy", nogil=True)
def draw(knobs: Any, seed: int, block: int, lanes: int, r: Any) -> None:
    """Weights as a pure function of the seed and the block. A knob's row is (lo, hi, bits, variable)."""
    key = mix(uint64(seed) + uint64(block) * GOLDEN)
    for k in range(len(knobs)):
        lo, hi, length = knobs[k, 0], knobs[k, 1], knobs[k, 2]
        choice = mix(key + uint64(knobs[k, 3])) if knobs[k, 3] else (key >> uint64(3) << uint64(3)) + uint64(block % 8)
        bits, spread = REGIMES[choice & uint64(7), 0], REGIMES[choice & uint64(7), 1]
        start = low(high(0.0, lo), hi)
        if length > 0:  # an open range: scale the regime to the length allowed
            span = power_of_two(np.int64(low(bits, length)))
            spread *= low(1.0, length / bits)
        else:  # a closed range of -length bits: from the origin or from either end
            span = hi - lo + 1.0
            spread = 0.0 if choice & uint64(8) else spread / bits * (2.0 - length)
            start = lo if spread == 0.0 or (choice & uint64(48)) == 0 else hi if (choice & uint64(48)) == 16 else start
        up, down = low(span, hi - start + 1.0), -low(span, start - lo + 1.0)
        up, down = (up if start < hi else down), (down if start > lo else up)
        row, word = uint64(WEIGHTS + k) * N, mix(key ^ (uint64(k + 1) * GOLDEN))
        window, shifts = mix(word) % uint64(WINDOWS), uint64(np.uint32(spread + 1.0))
        for i in range(uint64(lanes)):
            z = word ^ FLIPS[window + i]
            # A byte picks one of the shifts, and the product is moved to the place of a float's exponent.
            scale = ONE - ((z & uint64(255)) * shifts << uint64(44) & EXPONENT)
            share = np.uint64((z >> uint64(12)) | scale).view(np.float64) - np.uint64(scale).view(np.float64)
            r[row + i] = start + np.trunc(share * (up if z & uint64(256) else down))
        # A share is below 1, so a weight leaves its range only if the sums above were rounded.
        if high(-lo, hi) >= EXACT_BELOW / 4:
            for i in range(uint64(lanes)):
                r[row + i] = low(high(r[row + i], lo), hi)
