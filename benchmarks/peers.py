"""The same checks as `workloads.py`, as plain loops. Each takes a count, and returns how many instances held."""

import itertools
import math
from fractions import Fraction
from random import getrandbits, randrange

import mpmath
import numpy as np
from flint import arb, ctx, fmpq
from hypothesis import HealthCheck, Phase, given, settings, strategies
from numba import njit


def predecessors(n, m):
    strides = [m**axis for axis in range(n)]
    return [[x - stride for stride in strides if x // stride % m] for x in range(m**n)]


def monotone(below, gaps):
    f = []
    for before, gap in zip(below, gaps):
        f.append(max([f[j] for j in before], default=0) + gap)
    return f


def random_state(n, m, below):
    rows = [[getrandbits(16) + 1 for _ in range(m)] for _ in range(n)]
    return monotone(below, [getrandbits(16) + 1 for _ in below]), [[fmpq(w, sum(row)) for w in row] for row in rows]


def contract_last(values, row):
    m = len(row)
    return [sum([v * p for v, p in zip(values[i : i + m], row)]) for i in range(0, len(values), m)]


def lemma_3_holds(f, p):
    E, block = f, len(f) // len(p[0])
    for row in p[:0:-1]:
        E = contract_last(E, row)
    gap = min([top - bottom for top, bottom in zip(f[-block:], f)])
    c = p[0][-1] * gap / sum([max(f[i : i + block]) for i in range(0, len(f), block)])
    return 0 < c < 1 and p[0][0] * E[0] / contract_last(E, p[0])[0] < p[0][0] * (1 - c)


def lemma_3_exact(count, n, m):
    below = predecessors(n, m)
    return sum(lemma_3_holds(*random_state(n, m, below)) for _ in range(count))


def lemma_3_hypothesis(count, n, m):
    below, held = predecessors(n, m), []
    size = m**n + n * m

    @settings(
        max_examples=count,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(strategies.lists(strategies.integers(1, 2**16), min_size=size, max_size=size))
    def check(weights):
        rows = [weights[i * m : (i + 1) * m] for i in range(n)]
        held.append(
            lemma_3_holds(monotone(below, weights[n * m :]), [[mpmath.mpf(w) / sum(row) for w in row] for row in rows])
        )

    with mpmath.workdps(50):
        check()
    return sum(held)


def lemma_3_float(n, m):
    """Compiled for this size, with no care for rounding."""
    size, block = m**n, m ** (n - 1)
    below = np.array([(before + [size] * n)[:n] for before in predecessors(n, m)], dtype=np.uint64)

    @njit(fastmath=True, error_model="numpy")
    def run(count):
        f, p, E = np.zeros(size + 1), np.empty((n, m)), np.empty(size)
        state, held = np.uint64(1), 0
        for _ in range(count):
            for x in range(size):
                state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                floor = 0.0
                for axis in range(n):
                    floor = max(floor, f[below[x, axis]])
                f[x] = E[x] = floor + np.int32(state >> np.uint64(48)) + 1
            for i in range(n):
                total = 0.0
                for k in range(m):
                    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                    p[i, k] = np.int32(state >> np.uint64(48)) + 1
                    total += p[i, k]
                for k in range(m):
                    p[i, k] /= total
            length = size
            for i in range(n - 1, 0, -1):
                length //= m
                for x in range(length):
                    total = 0.0
                    for k in range(m):
                        total += E[x * m + k] * p[i, k]
                    E[x] = total
            gap, F, D = 1e300, 0.0, 0.0
            for z in range(block):
                gap = min(gap, f[size - block + z] - f[z])
            for k in range(m):
                top = 0.0
                for z in range(block):
                    top = max(top, f[k * block + z])
                F, D = F + top, D + p[0, k] * E[k]
            c = p[0, m - 1] * gap / F
            held += (0 < c < 1) & (p[0, 0] * E[0] / D < p[0, 0] * (1 - c))
        return held

    run(1)
    return run


def orbit_arb(count):
    """At (3, 3), with 192 bits."""
    below, held, cells = predecessors(3, 3), 0, list(itertools.product(range(3), repeat=3))
    with ctx.workprec(192):
        for _ in range(count):
            f, p = random_state(3, 3, below)
            gaps = [min(f[x] - f[x - 3 ** (2 - i)] for x, cell in enumerate(cells) if cell[i] == 2) for i in range(3)]
            rate = arb(1 - min(row[2] * gap for row, gap in zip(p, gaps)) / f[-1])
            turned = [[arb(f[x]) for x in sorted(range(27), key=lambda x, i=i: cells[x][i])] for i in range(3)]
            p, good = [[arb(x) for x in row] for row in p], True
            distance = (p[0][0] + p[0][1]).max(p[1][0] + p[1][1]).max(p[2][0] + p[2][1])
            for _ in range(50):
                following = []
                for i, (second, third) in enumerate(((1, 2), (0, 2), (0, 1))):
                    E = contract_last(contract_last(turned[i], p[third]), p[second])
                    a, b, c = (x * e for x, e in zip(p[i], E))
                    following.append([1 / (1 + (b + c) / a), 1 / (1 + (a + c) / b), 1 / (1 + (a + b) / c)])
                p, before = following, distance
                distance = (p[0][0] + p[0][1]).max(p[1][0] + p[1][1]).max(p[2][0] + p[2][1])
                good &= distance < rate * before
            held += good
    return held


def schema_exact(count):
    """It sums over the six members, not the sixteen strings, and sorts them by how they meet 1*0*."""
    held = 0
    for _ in range(count):
        f, mass = {}, [0, 0, 0, 0]
        for x in [randrange(16) for _ in range(6)]:
            mass[(x >> 3) * 2 + 1 - (x >> 1 & 1)] += f.setdefault(x, getrandbits(16) + 1)
        if mass[3]:
            p_c, p_m, total = fmpq(getrandbits(16), 65535), fmpq(getrandbits(16), 65535), sum(mass)
            keep = 1 - p_m
            both = (mass[3] * keep * keep + (mass[1] + mass[2]) * keep * p_m + mass[0] * p_m * p_m) / total
            first = ((mass[2] + mass[3]) * keep + (mass[0] + mass[1]) * p_m) / total
            second = ((mass[1] + mass[3]) * keep + (mass[0] + mass[2]) * p_m) / total
            expected = (1 - p_c) * both + p_c * (2 * first * second + both) / 3
            held += expected >= fmpq(mass[3], total) * (1 - p_c * 2 / 3 - 2 * p_m)
    return held


def positive(kind, n):
    return [kind(getrandbits(16) + 1, getrandbits(16) + 1) for _ in range(n)]


def means_exact(count):
    vectors = (positive(fmpq, 5) for _ in range(count))
    return sum(sum(x) / 5 >= 5 / sum([1 / v for v in x]) for x in vectors)


def cauchy_exact(count):
    held = 0
    for _ in range(count):
        x, y = ([fmpq(getrandbits(17) - 65536, getrandbits(16) + 1) for _ in range(8)] for _ in range(2))
        held += sum([a * b for a, b in zip(x, y)]) ** 2 <= sum([a * a for a in x]) * sum([b * b for b in y])
    return held


def nesbitt_exact(count):
    bound, side = fmpq(3, 2), range(1, math.ceil(count ** (1 / 3)) + 1)
    return sum(
        fmpq(a, b + c) + fmpq(b, c + a) + fmpq(c, a + b) >= bound for a, b, c in itertools.product(side, repeat=3)
    )


def median_fractions(count):
    held = 0
    for _ in range(count):
        x = positive(Fraction, 5)
        mean = sum(x) / 5
        middle = next(v for v in x if sum(w <= v for w in x) > 2 and sum(w >= v for w in x) > 2)
        held += (middle - mean) ** 2 <= sum((v - mean) ** 2 for v in x) / 5
    return held


def running_mean_fractions(count):
    held = 0
    for _ in range(count):
        x = positive(Fraction, 8)
        total = best = 0
        for terms, v in enumerate(x, 1):
            total += v
            if total / terms > best:
                best = total / terms
        held += best**2 <= sum(v**2 for v in x)
    return held


def sumset_fractions(count):
    held = 0
    for _ in range(count):
        x = positive(Fraction, 5)
        held += len({a + b for a in x for b in x}) >= 2 * len(set(x)) - 1
    return held
