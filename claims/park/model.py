"""Park's operators and the merged genetic algorithm.

A fitness `f` is an array with n axes of m letters. A state `p` is the n by m array of the marginals of a
product measure. The letters of a monotonic `f` are in ascending order, v < ... < b < u.
"""

import math
import random
from collections.abc import Iterable
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from verify import Q, normalize, slices, where, words

Number = Any  # exact, a ball or traced
Array = np.ndarray

v, b, u = 0, -2, -1  # the least, the second-best and the best letter


def T_r(f: Array, p: Array) -> Array:
    """Reproduction, on any measure."""
    return f * p / (f @ p)


def T_c(Pr: Array, p: Array) -> Array:
    """Crossover, where `Pr[x, y, z]` is the chance that the parents x and y have the child z."""
    return sum(Pr[x, y] * (p[x] * p[y]) for x, y in np.ndindex(len(p), len(p)))


def product(rows: Array) -> Array:
    """The product of one entry from each row, in every way, in the order of `f.ravel()`."""
    n, m = rows.shape
    return np.array([math.prod(rows[j, z[j]] for j in range(n)) for z in words(m, n)], dtype=object)


def is_monotonic(f: Array) -> Any:
    """Definition 1. Being better at every z is transitive, so it is a total order once it is total."""
    return np.all(
        [
            np.all(one < other) | np.all(other < one)
            for i in range(f.ndim)
            for one, other in combinations(slices(f, i), 2)
        ]
    )


class Coordinate:
    """Coordinate i at the state p, in the notation of section 4 with the index i left out.

    `f[k, z]` is f_ik(z), and `Pi[z]` is the chance of z.
    """

    def __init__(self, f: Array, p: Array, i: int = 0) -> None:
        self.f, self.p, self.m = slices(f, i), p[i], len(p[i])
        self.others = np.delete(p, i, axis=0)

    @cached_property
    def Pi(self) -> Array:
        return product(self.others)

    @cached_property
    def E(self) -> Array:
        return self.f @ self.Pi

    @cached_property
    def D(self) -> Number:
        return self.p @ self.E

    @cached_property
    def next(self) -> Array:
        """Equation 1."""
        return self.p * self.E / self.D

    def g(self, k: int, a: int) -> Number:
        """The least gap between two letters, which the paper takes at z_min."""
        return (self.f[k] - self.f[a]).min()

    def G(self, k: int, a: int) -> Number:
        """The greatest gap, which the paper takes at z_max."""
        return (self.f[k] - self.f[a]).max()

    @cached_property
    def F(self) -> Number:
        """Lemma 3's upper bound on D."""
        return sum(row.max() for row in self.f)

    @cached_property
    def U(self) -> Number:
        """Lemma 4's upper bound on D."""
        return self.f.sum()


def coordinates(f: Array, p: Array) -> list[Coordinate]:
    return [Coordinate(f, p, i) for i in range(len(p))]


def h(f: Array, p: Array) -> Array:
    """One generation of the ideal algorithm."""
    return np.array([Coordinate(f, p, i).next for i in range(len(p))])


def below(p: Array, a: int) -> Number:
    """The mass of the letters before a."""
    return sum(p[k] for k in range(len(p)) if k < a)


def mean_fitness(f: Array, p: Array) -> Number:
    return f.ravel() @ product(p)


def norm(difference: Array) -> Number:
    return abs(difference).max()


def solution(p: Array) -> Array:
    """p*, which puts all the mass on u."""
    n, m = p.shape
    return np.array([[1 if k == m - 1 else 0 for k in range(m)] for _ in range(n)], dtype=object)


def error(p: Array) -> Number:
    """How far p is from p*."""
    return norm(solution(p) - p)


def distance(p: Array) -> Number:
    """The same for long orbits, without the subtraction that loses all precision near p*."""
    return max(sum(row[:u]) for row in p)


def orbit(f: Array, p: Array, steps: int) -> list[Array]:
    """p(0), ..., p(steps), for a p(0) that gives u some mass."""
    odds, states = p / p[:, u:], [p]
    for _ in range(steps):
        odds = _next_odds(f, odds)
        states.append(normalize(odds))
    return states


def first_state_after(time: Number, f: Array, p: Array, horizon: int) -> Array:
    """p(t) for the least t >= 0 with t > time, given that time < horizon."""
    odds = p / p[:, u:]
    for t in range(horizon):
        odds = where(t <= time, _next_odds(f, odds), odds)
    return normalize(odds)


def _next_odds(f: Array, odds: Array) -> Array:
    """Equation 1 for p_k / p_u. D cancels, and with it what would double an enclosure at each step."""
    return np.array([[*(x.p[:u] * x.E[:u] / x.E[u]), 1] for x in coordinates(f, odds)], dtype=object)


def scores(f: Array, sample: Iterable[tuple[int, ...]]) -> Array:
    """S_ij of the m-GA: the total fitness of the sampled points that have the letter j in coordinate i."""
    S = np.zeros((f.ndim, len(f)), dtype=object)
    for point in sample:
        for i, letter in enumerate(point):
            S[i, letter] += f[point]
    return S


def sampled_generation(f: Array, p: Array, N: int, source: random.Random) -> Array:
    """One generation of the m-GA itself, on N points drawn from p."""
    ends = np.cumsum(p, axis=1)

    def draw(row: Array) -> int:
        position = Q(source.getrandbits(64), 2**64)
        return next(letter for letter, end in enumerate(row) if position < end)

    return normalize(scores(f, (tuple(map(draw, ends)) for _ in range(N))))
