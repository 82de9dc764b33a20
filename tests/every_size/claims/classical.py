"""True at every size, and sharp: each is false with a positive `gap`."""

from math import prod

import numpy as np

from verify import Array, Integers, Reals, Simplex, Sizes, Vector, assume, claim, exp, forall, log, sqrt, use, words

reals = forall(n=Sizes(1), x=lambda n: Vector(Reals(), n))
law = forall(p=lambda n: Simplex(n, closed=True))
two_laws = forall(n=Sizes(1), p=lambda n: Simplex(n), q=lambda n: Simplex(n))
kernel = forall(K=lambda n: Vector(Simplex(n, closed=True), n))
decay = forall(t=Integers(0), r=Reals(gt=0, lt=1), B=Reals(gt=0))


@claim
@forall(n=Sizes(0))
def nicomachus(n, gap=0):
    return sum((k + 1) ** 3 for k in range(n)) == sum(k + 1 for k in range(n)) ** 2 + gap


@claim
@two_laws
def collisions(p, gap=0):
    return p @ p + gap <= 1


@claim
@two_laws
def entropy(n, p, gap=0):
    return p @ log(1 / p) + gap <= log(n)


@claim
@two_laws
def divergence(p, q, gap=0):
    return p @ log(p / q) >= gap


@claim
@two_laws
def affinity(p, q, gap=0):
    return sum(sqrt(p * q)) + gap <= 1


@claim
@two_laws
def total_variation(p, q, gap=0):
    return sum(abs(p - q)) == 2 * sum(max(a - b, 0) for a, b in zip(p, q)) + gap


@claim
@reals
@law
def jensen_for_exp(p, x, gap=0):
    return exp(p @ x) + gap <= p @ exp(x)


@claim
@reals
@law
def bhatia_davis(p, x, gap=0):
    mean = p @ x
    return p @ x**2 - mean**2 + gap <= (max(x) - mean) * (mean - min(x))


@claim
@reals
@kernel
def averages_stay_small(K, x, gap=0):
    return max(abs(K @ x)) + gap <= max(abs(x))


@claim
@reals
@kernel
def mass_does_not_grow(K, x, gap=0):
    return sum(abs(x @ K)) + gap <= sum(abs(x))


@claim
@reals
def samuelson(n, x, gap=0):
    deviation = x - x.mean()
    return n * deviation**2 + gap <= (n - 1) * (deviation @ deviation)


@claim
@forall(n=Sizes(2), x=lambda n: Vector(Reals(gt=0), n))
def nesbitt(n, x, gap=0):
    return sum(x / (sum(x) - x)) >= n / (n - 1) + gap


@claim
@forall(n=Sizes(1), x=lambda n: Vector(Reals(ge=0), n))
def two_means(n, x, gap=0):
    return prod(x) + gap <= x.mean() ** n


def pell(n):
    now, following = 0, 1
    for _ in range(n):
        now, following = following, 2 * following + now
    return now


@claim
@forall(n=Sizes(0))
def pell_numbers(n, gap=0):
    return pell(n + 2) == 2 * pell(n + 1) + pell(n) + gap


@claim
@forall(n=Sizes(0))
def second_order(n, gap=0):
    before, now = 2, 3
    for _ in range(n):
        before, now = now, 3 * now - 2 * before
    return before == 2**n + 1 + gap


@claim
@forall(n=Sizes(0), low=Integers(0), high=lambda low: Integers(low))
def count_between(n, low, high, gap=0):
    return sum(1 for k in range(n) if low <= k < high) == min(n, high) - min(n, low) + gap


@claim
@forall(n=Sizes(1), m=Sizes(1), p=lambda n: Simplex(n, closed=True), z=lambda n, m: Array(Reals(ge=0), (m, n, n)))
def mixture(m, p, z, gap=0):
    return sum(p @ table @ p for table in z) / m >= gap


@claim
@forall(n=Sizes(1), m=Sizes(2), p=lambda n, m: Vector(Simplex(m), n))
def law_of_the_other_letters(n, m, p, gap=0):
    others = np.delete(p, 0, axis=0)
    return sum(prod(others[j, z[j]] for j in range(n - 1)) for z in words(m, n - 1)) == 1 + gap


@claim
@decay
def log_of_a_decay(t, r, B, gap=0):
    return log(B * (1 - r) ** t) + gap <= log(B) - r * t


@claim
@decay
def waiting_time(t, r, B, gap=0):
    assume(t >= log(B) / r)
    use(log_of_a_decay)
    return B * (1 - r) ** t + gap <= 1
