"""One step of annealing on integer weights, for a population with one chain in each column. Compiled.

exp and log are our own, since those of numpy and libm round differently on different processors.
"""

from typing import Any

import numpy as np
from numba import uint64

from verify.batch.compiling import kernel
from verify.batch.drawing import mix
from verify.batch.elementary import exp, inlined, log
from verify.hunt.knob_table import COUNT, DIVISOR, FIRST, HI, LO, TWIN
from verify.kernel.fingerprints import GOLDEN


@inlined
def _below(z: Any, n: Any) -> Any:
    """A number below n, from the low 32 bits of z."""
    return np.int64(((z & uint64(0xFFFFFFFF)) * uint64(n)) >> uint64(32))


MATRIX = "float64[:, ::1]"


@kernel(f"void({MATRIX}, {MATRIX}, {MATRIX}, {MATRIX}, {MATRIX}, int64)", error_model="numpy")
def propose(current: Any, w: Any, knobs: Any, least: Any, most: Any, seed: int) -> None:
    """Fills `w` with a neighbour of each column of `current`, between the same columns of `least` and `most`.

    FIRST and COUNT give the weights of the same variable. TWIN is the like weight of a like variable.
    """
    size, lanes = current.shape
    for k in range(size):
        for lane in range(lanes):
            w[k, lane] = current[k, lane]
    for lane in range(lanes):
        z = mix(uint64(seed) + uint64(lane) * GOLDEN)
        for _ in range(1 + (z & uint64(3) == 0) + (z & uint64(15) == 0)):
            z = mix(z + GOLDEN)
            k = _below(z, size)
            if least[k, lane] == most[k, lane]:
                k = _below(mix(z), size)
            if knobs[k, DIVISOR] and (z >> uint64(32)) & uint64(3):
                k = max(k - 1, 0)
            first, count, twin = int(knobs[k, FIRST]), int(knobs[k, COUNT]), int(knobs[k, TWIN])
            y = mix(z + GOLDEN)
            other = first + _below(y, count) if y >> uint64(62) else _below(y, size)
            if knobs[other, DIVISOR] != knobs[k, DIVISOR]:
                other = max(other - 1, 0) if knobs[other, DIVISOR] else k
            lo, hi, old = knobs[k, LO], knobs[k, HI], w[k, lane]
            origin, sign = min(max(0.0, lo), hi), 1.0 if (z >> uint64(34)) & uint64(1) else -1.0
            unit = np.float64((y >> uint64(32)) & uint64(0xFFFFFF)) / 2.0**24
            step = sign * np.floor(1.0 + abs(old) * unit / np.float64(1 << _below(z >> uint64(8), 64) % 7))
            move, touched = (z >> uint64(40)) & uint64(31), (k, k, k)
            if move < 6:
                w[k, lane] += sign
            elif move < 13:
                w[k, lane] += step
            elif move < 15:
                w[k, lane] = origin if sign > 0 or hi - lo > 2.0**60 else hi
            elif move < 19:
                w[k, lane] = w[other, lane]
            elif move < 20:
                w[k, lane] = w[twin, lane] + sign * np.floor(2 * unit)
            elif move < 22:
                w[k, lane] = np.floor(old * (2.0 if sign > 0 else 0.5) ** (1 + np.floor(unit**4 * 12)))
            elif move < 24:
                span = min(hi - lo + 1.0, 2 * abs(w[other, lane]) + 4 if hi - lo > 2.0**60 else np.inf)
                w[k, lane] = (lo if hi - lo <= 2.0**60 else origin) + np.floor(unit * span) * (
                    sign if lo < -(2.0**60) else 1.0
                )
            elif move < 27:  # between two weights: a swap, or a transfer that keeps their sum
                step = w[other, lane] - old if move == 24 else sign if move == 25 else step
                w[k, lane] += step
                w[other, lane] -= step
                touched = (k, other, other)
            elif move < 29:  # two variables together, as when a bound compares nearby points
                w[k, lane] += step
                w[twin, lane] += step * (twin != k)
                touched = (k, twin, twin)
            else:  # all the weights of the variable that equal this one, or else all of them rescaled
                for j in range(first, first + count):
                    if move == 29 and not knobs[j, DIVISOR]:
                        w[j, lane] = np.floor(w[j, lane] * (2.0 if sign > 0 else 0.5))
                    elif move > 29 and w[j, lane] == old and knobs[j, DIVISOR] == knobs[k, DIVISOR]:
                        w[j, lane] = old + step if move == 30 else w[other, lane]
                    w[j, lane] = min(max(w[j, lane], least[j, lane]), most[j, lane])
            for j in touched:
                w[j, lane] = min(max(w[j, lane], least[j, lane]), most[j, lane])


@kernel("void(float64[:, ::1], float64[:, ::1], float64[::1], float64[::1], float64[::1], int64)", error_model="numpy")
def accept(current: Any, proposed: Any, energy: Any, new_energy: Any, temperature: Any, seed: int) -> None:
    """The Metropolis rule."""
    lanes = len(energy)
    taken = np.empty(lanes, dtype=np.bool_)
    for lane in range(lanes):
        unit = (np.float64(mix(uint64(seed) ^ (uint64(lane) * GOLDEN)) >> uint64(12)) + 1.0) / 2.0**52
        taken[lane] = new_energy[lane] <= energy[lane] - temperature[lane] * log(unit)
        if taken[lane]:
            energy[lane] = new_energy[lane]
    for k in range(len(current)):
        for lane in range(lanes):
            old, new = current[k, lane], proposed[k, lane]
            current[k, lane] = new if taken[lane] else old


@kernel("float64[::1](float64[:])", error_model="numpy")
def energies(scores: Any) -> Any:
    """Half the log of the ratio of the sides, so that a loose bound still has a slope."""
    found = 100 * scores  # for the penalties
    for lane, score in enumerate(scores):
        if score <= 1:
            margin = min(max(score, -0.5), 1 - 1e-16)
            found[lane] = log((1 + margin) / (1 - margin)) / 2
    return found


@kernel("float64(float64)", error_model="numpy")
def power_of_ten(exponent: float) -> float:
    return exp(exponent * log(10.0))
