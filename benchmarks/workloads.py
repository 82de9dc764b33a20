"""The claims that `speed.py` times, written as a user writes them."""

import numpy as np

from verify import (
    Counts,
    Integers,
    Monotone,
    Reals,
    Simplex,
    Sizes,
    Vector,
    assume,
    claim,
    forall,
    maximum,
    minimum,
    normalize,
)

states = forall(n=Sizes(2, 4), m=Sizes(2, 4), f=lambda n, m: Monotone((m,) * n), p=lambda n, m: Vector(Simplex(m), n))


def letter_means(f, p, i):
    means = np.moveaxis(f, i, 0)
    for other in reversed(range(len(p))):
        if other != i:
            means = means @ p[other]
    return means


@claim
@states
def lemma_3(f, p):
    """One step of Park's Lemma 3, in the first coordinate."""
    E = letter_means(f, p, 0)
    c = p[0, -1] * minimum(f[-1] - f[0]) / sum(maximum(letter) for letter in f)
    yield 0 < c < 1
    yield p[0, 0] * E[0] / (p[0] @ E) < p[0, 0] * (1 - c)


@claim
@states
def orbit(n, f, p):
    """Park's Theorem 2 without its transient, for 50 steps."""
    gaps = [minimum(f.take(-1, i) - f.take(-2, i)) for i in range(n)]
    c = minimum(p[:, -1] * gaps) / maximum(f)
    for _ in range(50):
        following = normalize([p[i] * letter_means(f, p, i) for i in range(n)])
        yield maximum(following[:, :-1].sum(axis=1)) < (1 - c) * maximum(p[:, :-1].sum(axis=1))
        p = following


STRINGS = [[x >> (3 - i) & 1 for i in range(4)] for x in range(16)]
SCHEMA = {0: 1, 2: 0}  # 1*0*


@claim
@forall(n=Counts(16, 6), f=Vector(Reals(gt=0), 16), p_c=Reals(ge=0, le=1), p_m=Reals(ge=0, le=1))
def schema(n, f, p_c, p_m):
    """The repaired schema inequality at L = 4, for a population of 6, with independent loci."""
    P = normalize(n * f)

    def agrees(loci):
        fixed = [i for i in SCHEMA if i in loci]
        return sum(
            P[x] * np.prod([1 - p_m if s[i] == SCHEMA[i] else p_m for i in fixed]) for x, s in enumerate(STRINGS)
        )

    share = sum(P[x] for x, s in enumerate(STRINGS) if all(s[i] == SCHEMA[i] for i in SCHEMA))
    assume(share > 0)
    crossed = sum(agrees(range(k)) * agrees(range(k, 4)) for k in (1, 2, 3)) / 3
    return (1 - p_c) * agrees(range(4)) + p_c * crossed >= share * (1 - p_c * 2 / 3 - 2 * p_m)


@claim
@forall(x=Vector(Reals(gt=0), 5))
def means(x):
    """The arithmetic mean is at least the harmonic mean."""
    return sum(x) / 5 >= 5 / sum(1 / v for v in x)


@claim
@forall(x=Vector(Reals(), 8), y=Vector(Reals(), 8))
def cauchy(x, y):
    """The Cauchy-Schwarz inequality."""
    return (x @ y) ** 2 <= (x @ x) * (y @ y)


@claim
@forall(a=Integers(1, 600), b=Integers(1, 600), c=Integers(1, 600))
def nesbitt(a, b, c):
    """Nesbitt's inequality on a grid."""
    return a / (b + c) + b / (c + a) + c / (a + b) >= 3 / 2


def no_fifth_power(x):
    return sum(v**5 for v in x[:4]) != x[4] ** 5


@claim
@forall(x=Vector(Integers(1, 120), 5, ascending=True))
def ascending_powers(x):
    """Euler's conjecture on fifth powers, below its first counterexample."""
    return no_fifth_power(x)


@claim
@forall(x=Vector(Integers(1, 47), 5))
def plain_powers(x):
    """The same, on about as many vectors in any order."""
    return no_fifth_power(x)


@claim
@forall(x=Vector(Reals(gt=0), 5))
def median(x):
    """The median is within a standard deviation of the mean."""
    mean = sum(x) / 5
    middle = next(v for v in x if sum(w <= v for w in x) > 2 and sum(w >= v for w in x) > 2)
    return (middle - mean) ** 2 <= sum((v - mean) ** 2 for v in x) / 5


@claim
@forall(x=Vector(Reals(gt=0), 8))
def running_mean(x):
    """No running mean exceeds the length of the vector."""
    total = best = 0
    for count, v in enumerate(x, 1):
        total += v
        if total / count > best:
            best = total / count
    return best**2 <= sum(v**2 for v in x)


@claim
@forall(x=Vector(Reals(gt=0), 5))
def sumset(x):
    """A set of k numbers has at least 2k - 1 sums of two. The sets keep it from being traced."""
    return len({a + b for a in x for b in x}) >= 2 * len(set(x)) - 1
