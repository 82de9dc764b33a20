"""Probability and information on finite spaces."""

from math import comb

import numpy as np

from verify import Flaw, Integers, Reals, Simplex, Sizes, Vector, claim, forall, log

outcomes = forall(k=Sizes(2, 4), p=lambda k: Simplex(k))


def divergence(p, q):
    return sum(p * log(p / q))


@claim("Markov's inequality")
@outcomes
@forall(x=lambda k: Vector(Reals(ge=0), k), a=Reals(gt=0))
def markov(p, x, a):
    r"""$P(X \ge a) \le E[X] / a$ for $X \ge 0$."""
    return sum(chance for chance, value in zip(p, x) if value >= a) <= p @ x / a


@claim("Mean of the binomial law")
@forall(n=Integers(1, 12), p=Reals(ge=0, le=1))
def binomial_mean(n, p):
    """It is $np$."""
    return sum(k * comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)) == n * p


@claim("Pinsker's inequality")
@outcomes
@forall(q=lambda k: Simplex(k))
def pinsker(p, q):
    r"""$D(p \| q) \ge \|p - q\|_1^2 / 2$."""
    return divergence(p, q) >= np.linalg.norm(p - q, 1) ** 2 / 2


@claim("Triangle inequality", flaw=Flaw("error", "The Kullback-Leibler divergence is no metric."))
@outcomes
@forall(q=lambda k: Simplex(k), r=lambda k: Simplex(k))
def divergence_triangle(p, q, r):
    r"""$D(p \| r) \le D(p \| q) + D(q \| r)$."""
    return divergence(p, r) <= divergence(p, q) + divergence(q, r)
