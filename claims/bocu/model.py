"""Bocu's populations, schemata and operators at any size, and the exact expectation that Theorem 2.2 bounds.

A point is a vector of L digits below alpha, and a schema may also hold STAR. Positions count from 0.
The paper does not define its canonical algorithm. Here it draws two parents independently, cuts both at one
uniform place with probability p_c, keeps both children, and mutates each.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from verify import normalize, where

Number = Any  # exact, traced or symbolic
Vector = np.ndarray
Mutation = Callable[[int, Vector, Vector, Number], Number]

STAR = -1


def weights(N: int, application: Vector) -> Vector:
    """Definition 2.3: how often the map takes each of the N points."""
    return np.array([sum(where(application == i, 1, 0)) for i in range(N)])


# Schemata


def agrees(x: Vector, H: Vector) -> Number:
    """Definition 2.7, as the phi of Definition 2.9: 1 if x agrees with H, and otherwise 0."""
    return prod(where((H == STAR) | (x == H), 1, 0))


def order(H: Vector) -> Number:
    """The number of fixed positions. The paper's arguments need this, and not its Definition 2.8."""
    return sum(where(H == STAR, 0, 1))


def last_fixed(H: Vector) -> Number:
    return max(where(H == STAR, 0, np.arange(len(H))))


def first_fixed(H: Vector) -> Number:
    return min(where(H == STAR, last_fixed(H), np.arange(len(H))))


def defining_length(H: Vector) -> Number:
    """Definition 2.8. It is 0 if no position is fixed."""
    return last_fixed(H) - first_fixed(H)


def disruption(H: Vector, p_c: Number) -> Number:
    """a = p_c delta(H) / (L - 1)."""
    return p_c * (defining_length(H) / (len(H) - 1))


# Selection. The i-th point has n[i] copies and the utility f[i].


def by_individual(n: Vector, f: Vector) -> Vector:
    """The law of selection that the proof of Theorem 2.2 uses."""
    return normalize(n * f)


def utilities(n: Vector, f: Vector) -> Vector:
    """Theorem 2.1's utility vector."""
    return where(n > 0, f, 0)


def by_type(n: Vector, f: Vector) -> Vector:
    """The law of selection in Theorem 2.1, which ignores how many copies of a point there are."""
    return normalize(utilities(n, f))


class Wheel:
    """The algorithm of Theorem 2.1, multiplied through by the total utility: a position is RND times the total."""

    def __init__(self, sectors: Vector, allowed: Vector) -> None:
        self.sectors, self.allowed, self.total = sectors, allowed, sum(sectors)
        self.starts = np.array([sum(sectors[:i]) for i in range(len(sectors))])
        self.ends = self.starts + sectors
        self.nothing = len(sectors)  # what the algorithm returns when its set of indices is empty

    def inside(self, position: Number) -> Vector:
        return (self.starts <= position) & (position < self.ends)

    def select(self, position: Number) -> Number:
        """Sel, the least index that is allowed and whose sector holds the position."""
        return min(where(self.inside(position) & self.allowed, np.arange(len(self.sectors)), self.nothing))

    def choices(self) -> Vector:
        """The value of Sel on each sector, where it is constant."""
        return np.array([self.select(start) for start in self.starts])

    def law(self) -> Vector:
        """The probability of each index, for a uniform RND: the share of the wheel on which Sel returns it."""
        choices = self.choices()
        return np.array([sum(where(choices == i, self.sectors, 0)) for i in range(len(choices))]) / self.total


def repaired_wheel(n: Vector, f: Vector) -> Wheel:
    return Wheel(utilities(n, f), n != 0)


# Crossover and mutation


def cross(x: Vector, y: Vector, k: Number) -> Vector:
    """Definition 2.13: the first k digits of x, and then those of y."""
    return where(np.arange(len(x)) < k, x, y)


def locus(alpha: int, x: Vector, H: Vector, p_m: Number) -> Number:
    """The chance that x ends in H, if each digit independently becomes a uniform other with probability p_m.
    That may be a vector, with a probability for each position."""
    return prod(where(H == STAR, 1, where(x == H, 1 - p_m, p_m / (alpha - 1))))


def only(position: int, L: int) -> Vector:
    """The probabilities with which this position mutates, and no other."""
    return where(np.arange(L) == position, 1, 0)


def spm(alpha: int, x: Vector, H: Vector, p_m: Number) -> Number:
    """The same chance under Definition 2.13's mutation: with probability p_m, one uniform position changes."""
    L = len(H)
    return (1 - p_m) * agrees(x, H) + p_m / L * sum(locus(alpha, x, H, only(k, L)) for k in range(L))


def mean_of_parent(X: Vector, P: Vector, value: Callable[[Vector], Number]) -> Number:
    """A parent is X[i] with probability P[i]."""
    return sum(P_x * value(x) for x, P_x in zip(X, P))


def mean_after_cut(X: Vector, P: Vector, k: int, value: Callable[[Vector], Number]) -> Number:
    """Over the first child of two independent parents. The second has the same law, by symmetry."""
    return mean_of_parent(X, P, lambda x: mean_of_parent(X, P, lambda y: value(cross(x, y, k))))


def mean_of_child(X: Vector, P: Vector, p_c: Number, value: Callable[[Vector], Number]) -> Number:
    """Before it mutates."""
    L = len(X[0])
    crossed = sum(mean_after_cut(X, P, k, value) for k in range(1, L)) / (L - 1)
    return (1 - p_c) * mean_of_parent(X, P, value) + p_c * crossed


@dataclass
class Population:
    """Definition 2.5: n[i] copies of the point X[i], whose utility is f[i]. Absent points need not be listed."""

    X: Vector
    n: Vector
    f: Vector

    def representation(self, H: Vector) -> Number:
        """Definition 2.9."""
        return sum(n_i * agrees(x, H) for x, n_i in zip(self.X, self.n))

    def utility(self, H: Vector) -> Number:
        """Definition 2.11."""
        return sum(agrees(x, H) * n_i * f_i for x, n_i, f_i in zip(self.X, self.n, self.f)) / self.representation(H)

    def expectation(self, alpha: int, H: Vector, p_c: Number, p_m: Number, mutation: Mutation) -> Number:
        """E, the expected representation of H in the next generation: M times the chance that a child is in H."""
        P = by_individual(self.n, self.f)
        return sum(self.n) * mean_of_child(self.X, P, p_c, lambda child: mutation(alpha, child, H, p_m))
