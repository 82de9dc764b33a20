"""The one compiled kernel: it fills a block of lanes with weights, runs a tape on them and counts.

No fastmath and no fused multiply-add: each operation rounds once, to nearest, as the tape assumes.
Registers are rows of one flat array, indexed without sign so that every loop vectorises.
"""

from typing import Any

import numpy as np
from numba import njit, uint64

from verify.batch import elementary
from verify.batch import instructions as op
from verify.batch.compiling import kernel
from verify.batch.counting import count_through
from verify.batch.drawing import draw
from verify.batch.elementary import high, inlined, low
from verify.batch.instructions import (
    ALIVE,
    ENUMERATE,
    EXACT_BELOW,
    GIVEN,
    KEPT,
    LANES,
    LIMIT,
    MISSED,
    OK,
    PASSED,
    POSITION,
    PRINTED,
    SAMPLE,
    SOFTNESS,
    STATED,
    UNSETTLED,
    WEIGHTS,
)
from verify.kernel import fingerprints
from verify.kernel.fingerprints import GOLDEN, OFFSET

N = np.uint64(LANES)
absorb = inlined(fingerprints.absorb)


@inlined
def pad(size: float, slack: float, absolute: float) -> float:
    return size * slack + absolute if (absolute > 0.0) | (size >= EXACT_BELOW) else 0.0


@njit(error_model="numpy", nogil=True)
def execute(code: Any, parameters: Any, r: Any) -> None:
    ok, alive = uint64(OK) * N, uint64(ALIVE) * N
    for step in range(len(code)):
        kind, o, oh = code[step, 0], uint64(code[step, 1]) * N, uint64(code[step, 2]) * N
        a, ah = uint64(code[step, 3]) * N, uint64(code[step, 4]) * N
        b, bh = uint64(code[step, 5]) * N, uint64(code[step, 6]) * N
        slack, absolute, floor = parameters[step, 0], parameters[step, 1], parameters[step, 2]
        if kind == op.MULADD:
            for i in range(N):
                r[o + i] = r[a + i] * r[ah + i] + r[b + i]
        elif kind == op.MUL:
            for i in range(N):
                r[o + i] = r[a + i] * r[b + i]
        elif kind == op.ADD:
            for i in range(N):
                r[o + i] = r[a + i] + r[b + i]
        elif kind == op.SUB:
            for i in range(N):
                r[o + i] = r[a + i] - r[b + i]
        elif kind == op.MIN:
            for i in range(N):
                r[o + i] = low(r[a + i], r[b + i])
        elif kind == op.MAX:
            for i in range(N):
                r[o + i] = high(r[a + i], r[b + i])
        elif kind == op.DIV:  # a zero divisor has failed its own check, and the value is not used
            for i in range(N):
                quotient = r[a + i] / r[b + i]
                r[o + i] = quotient if r[b + i] != 0.0 else 0.0
        elif kind == op.NEG:
            for i in range(N):
                r[o + i] = -r[a + i]
        elif kind == op.ABS:
            for i in range(N):
                r[o + i] = abs(r[a + i])
        elif kind == op.SQRT:
            for i in range(N):
                r[o + i] = np.sqrt(high(r[a + i], 0.0))
        elif kind == op.FLOOR:
            for i in range(N):
                r[o + i] = np.floor(r[a + i])
        elif kind == op.WHERE:
            for i in range(N):
                x, y = r[b + i], r[bh + i]
                r[o + i] = x if r[a + i] > 0.0 else y
        elif kind == op.EXP:
            for i in range(N):
                r[o + i] = elementary.exp(r[a + i])
        elif kind == op.LOG:
            for i in range(N):
                r[o + i] = elementary.log(r[a + i])
        elif (kind == op.SIN) | (kind == op.COS):
            for i in range(N):
                r[o + i] = elementary.sine(r[a + i], kind - op.SIN)
        elif kind == op.TANH:
            for i in range(N):
                r[o + i] = elementary.tanh(r[a + i])
        elif kind == op.ATAN:
            for i in range(N):
                r[o + i] = elementary.atan(r[a + i])
        elif kind == op.WIDEN:
            for i in range(N):
                x, y = r[a + i], r[ah + i]
                r[o + i] = high(x - (abs(x) * slack + absolute), floor)
                r[oh + i] = y + (abs(y) * slack + absolute)
        elif (kind == op.I_ADD) | (kind == op.I_SUB):
            sign = 1.0 if kind == op.I_ADD else -1.0
            first, second = (b, bh) if kind == op.I_ADD else (bh, b)
            for i in range(N):
                w, x, y, z = r[a + i], r[ah + i], sign * r[first + i], sign * r[second + i]
                r[o + i] = high(w + y - pad(abs(w) + abs(y), slack, absolute), floor)
                r[oh + i] = x + z + pad(abs(x) + abs(z), slack, absolute)
        elif kind == op.I_MUL_POSITIVE:
            for i in range(N):
                x, y = r[a + i] * r[b + i], r[ah + i] * r[bh + i]
                r[o + i] = high(x - pad(x, slack, absolute), 0.0)
                r[oh + i] = y + pad(y, slack, absolute)
        elif kind == op.I_MUL:
            for i in range(N):
                w, x, y, z = (
                    r[a + i] * r[b + i],
                    r[a + i] * r[bh + i],
                    r[ah + i] * r[b + i],
                    r[ah + i] * r[bh + i],
                )
                least, most = low(low(w, x), low(y, z)), high(high(w, x), high(y, z))
                r[o + i] = high(least - pad(abs(least), slack, absolute), floor)
                r[oh + i] = most + pad(abs(most), slack, absolute)
        elif kind == op.I_DIV:
            for i in range(N):
                w, x, y, z = r[a + i], r[ah + i], r[b + i], r[bh + i]
                w, x, y, z = (w, x, y, z) if y > 0.0 else (-x, -w, -z, -y)
                least, most = w / (z if w > 0.0 else y), x / (y if x > 0.0 else z)
                # The floor of a quotient of small integers is exact, so it is they that decide.
                widen = (absolute > 0.0) | (high(-w, x) >= EXACT_BELOW)
                r[o + i] = high(least - (abs(least) * slack + absolute if widen else 0.0), floor)
                r[oh + i] = most + (abs(most) * slack + absolute if widen else 0.0) if y > 0.0 else np.inf
        elif kind == op.I_SHARE:  # a / b, where b is a plus a rest, and neither is negative
            for i in range(N):
                w, x, y, z = r[a + i], r[ah + i], r[b + i], r[bh + i]
                most_rest, least_rest = z - x + z * slack, high(y - w - y * slack, 0.0)
                least, most = w / (w + most_rest + absolute), x / (x + least_rest)
                r[o + i] = high(least - (least * slack + absolute), 0.0)
                r[oh + i] = low(most + (most * slack + absolute), 1.0) if x > 0.0 else 0.0
        elif kind == op.GUARD:
            for i in range(N):
                x, y = r[a + i], r[ah + i]
                fits = (abs(x) <= LIMIT) & (abs(y) <= LIMIT)
                r[o + i] = x if fits else 0.0
                r[oh + i] = y if fits else 0.0
            for i in range(N):
                fits = (abs(r[a + i]) <= LIMIT) & (abs(r[ah + i]) <= LIMIT)
                r[ok + i] = low(r[ok + i], high(-r[alive + i], 1.0 if fits else 0.0))
            for i in range(N):  # what follows from a replaced value is neither a pass nor a failure
                fits = (abs(r[a + i]) <= LIMIT) & (abs(r[ah + i]) <= LIMIT)
                r[alive + i] = low(r[alive + i], 1.0 if fits else 0.0)
        elif kind == op.LESS:
            for i in range(N):
                w, x, y, z = r[a + i], r[ah + i], r[b + i], r[bh + i]
                false = -1.0 if w - z >= slack * (abs(w) + abs(z)) else 0.0
                r[o + i] = 1.0 if y - x > slack * (abs(x) + abs(y)) else false
        elif kind == op.AT_MOST:
            for i in range(N):
                w, x, y, z = r[a + i], r[ah + i], r[b + i], r[bh + i]
                false = -1.0 if w - z > slack * (abs(w) + abs(z)) else 0.0
                r[o + i] = 1.0 if y - x >= slack * (abs(x) + abs(y)) else false
        elif kind == op.MARGIN:
            for i in range(N):
                x, y = r[a + i], r[b + i]
                scale = abs(x) + abs(y) + r[uint64(SOFTNESS) * N + i]
                # 0 <= 0 has no ratio, and as a tie it would draw every chain to it.
                r[o + i] = 1.0 if (scale == 0.0) & (absolute > 0.0) else (y - x) / (scale + 1e-300) + absolute
        elif kind == op.ASSUME:
            for i in range(N):
                r[alive + i] = low(r[alive + i], r[a + i])
        elif kind == op.DEMAND:
            for i in range(N):
                r[ok + i] = low(r[ok + i], high(-r[alive + i], r[a + i]))
        elif kind == op.MARK_STATED:
            for i in range(N):
                r[uint64(STATED) * N + i] = high(r[uint64(STATED) * N + i], low(r[alive + i], r[a + i]))
        elif kind == op.SCORE:  # a margin, or a penalty above any margin for a broken hypothesis
            for i in range(N):
                x = r[a + i]
                r[ok + i] = low(x if r[alive + i] >= 0.0 else 2.0 - r[alive + i], r[ok + i])


@inlined
def cell_of(x: float, offset: Any, mask: Any) -> Any:
    return (np.float64(x).view(np.uint64) + offset) & mask


@inlined
def identify(columns: Any, r: Any, states: Any, ceiling: Any) -> int:
    """Puts each lane's fingerprint in `states`, and counts those up to `ceiling`.

    A column's row is (lo, hi, error in units of the last place, mask).
    """
    odd = len(columns) % 2
    a, a_mask = columns[0, 0] * N, columns[0, 3]
    for i in range(N):
        states[i] = absorb(GOLDEN, cell_of(r[a + i], OFFSET, a_mask)) if odd else GOLDEN
    for k in range(odd, len(columns), 2):  # two at a time, which halves the traffic to `states`
        a, a_mask, b, b_mask = columns[k, 0] * N, columns[k, 3], columns[k + 1, 0] * N, columns[k + 1, 3]
        for i in range(N):
            state = absorb(states[i], cell_of(r[a + i], OFFSET, a_mask))
            states[i] = absorb(state, cell_of(r[b + i], OFFSET, b_mask))
    wanted = 0
    for i in range(N):
        states[i] *= GOLDEN
        wanted += states[i] <= ceiling
    return wanted


@inlined
def is_blurred(columns: Any, r: Any, lane: Any) -> bool:
    """Whether the enclosure of some value spans two cells, so that its fingerprint may not be the true one."""
    blurred = False
    for k in range(len(columns)):
        lo, hi, error, mask = columns[k, 0] * N, columns[k, 1] * N, columns[k, 2], columns[k, 3]
        # The sum makes -0.0 into 0.0, so a zero with a sign counts as blurred.
        blurred |= cell_of(r[lo + lane], OFFSET - error, mask) != cell_of(r[hi + lane] + 0.0, OFFSET + error, mask)
    return blurred


@njit(error_model="numpy", nogil=True)
def keep_prints(
    columns: Any, r: Any, used: int, states: Any, ceiling: Any, counters: Any, prints: Any, extremes: Any
) -> None:
    """Of the lanes that passed, keeps the fingerprints up to `ceiling`, and the extremes of their values."""
    for i in range(uint64(used)):
        if states[i] <= ceiling and r[uint64(OK) * N + i] > 0.0 and r[uint64(STATED) * N + i] > 0.0:
            if is_blurred(columns, r, i):
                counters[MISSED] += 1
                continue
            prints[counters[PRINTED]] = states[i]
            counters[PRINTED] += 1
            for k in range(len(columns)):
                value = r[columns[k, 0] * N + i]
                extremes[0, k], extremes[1, k] = low(extremes[0, k], value), high(extremes[1, k], value)


@kernel(
    "void(int32[:, ::1], float64[:, ::1], float64[::1], int64, float64[:, ::1], int64[:, ::1], float64[::1],"
    " int64, int64, int64, float64, int64[::1], float64[:, ::1],"
    " uint64[:, ::1], uint64, uint64[::1], float64[:, ::1])",
    error_model="numpy",
    nogil=True,
)
def run(
    code: Any, parameters: Any, r: Any, mode: int, knobs: Any, box: Any, table: Any,
    seed: int, lanes: int, stop: int, keep_below: float, counters: Any, kept: Any,
    columns: Any, ceiling: Any, prints: Any, extremes: Any,
) -> None:  # fmt: skip
    """Checks instances from `counters[POSITION]` until `stop`, or until `kept` or `prints` is nearly full.

    Of the lanes that are not surely a pass or a skip, `kept` receives those whose OK register is below
    `keep_below`: their weights, then that register. The others are counted as unsettled.
    With no `columns`, it takes no fingerprints.
    """
    ok, alive, stated = uint64(OK) * N, uint64(ALIVE) * N, uint64(STATED) * N
    states = r[alive : alive + N].view(np.uint64)  # that register is spent once the tape has run
    while counters[POSITION] < stop and counters[KEPT] + lanes <= len(kept):
        if counters[PRINTED] + lanes > len(prints):
            return
        used = min(lanes, stop - counters[POSITION])
        if mode == SAMPLE:
            draw(knobs, seed, counters[POSITION] // lanes, used, r)
        elif mode == ENUMERATE:
            count_through(box, table, counters[POSITION], used, r)
        for i in range(N):
            r[ok + i], r[alive + i], r[stated + i] = (4.0 if mode == GIVEN else 1.0), 1.0, -1.0
        execute(code, parameters, r)
        counters[POSITION] += used
        if mode == GIVEN:
            return
        passed, skipped = 0, 0
        for i in range(uint64(used)):
            passed += (r[ok + i] > 0.0) & (r[stated + i] > 0.0)
            skipped += (r[ok + i] > 0.0) & (r[stated + i] < 0.0)
        counters[PASSED] += passed
        if passed and len(columns) and identify(columns, r, states, ceiling):
            keep_prints(columns, r, used, states, ceiling, counters, prints, extremes)
        if passed + skipped < used:
            for i in range(uint64(used)):
                if r[ok + i] > 0.0 and r[stated + i] != 0.0:
                    continue
                if r[ok + i] < keep_below:
                    for k in range(kept.shape[1] - 1):
                        kept[counters[KEPT], k] = r[uint64(WEIGHTS + k) * N + i]
                    kept[counters[KEPT], -1] = r[ok + i]
                    counters[KEPT] += 1
                else:
                    counters[UNSETTLED] += 1
