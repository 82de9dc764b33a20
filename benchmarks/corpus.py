"""Known mathematics from outside the two papers, written as a user would, with no hint."""

from functools import cache
from itertools import accumulate, combinations
from math import isqrt

import networkx as nx
from flint import fmpz_poly

from verify import (
    Flaw,
    Graphs,
    Integers,
    Reals,
    Simplex,
    Sizes,
    Trees,
    Vector,
    assume,
    claim,
    cos,
    eigenvalues,
    exp,
    floor,
    forall,
    log,
    pi,
    sin,
    sqrt,
    tanh,
)

FALSE = Flaw("error", "Known to be false.")
positive, nonnegative = Reals(gt=0), Reals(ge=0)


def cyclic_sum(x):
    n = len(x)
    below = [x[(i + 1) % n] + x[(i + 2) % n] for i in range(n)]
    assume([b > 0 for b in below])
    return sum(v / b for v, b in zip(x, below))


def is_prime(n):
    return n > 1 and all(n % d for d in range(2, isqrt(n) + 1))


def divergence(p, q):
    return sum(p * log(p / q))


def schur_sum(a, b, c):
    return a * (a - b) * (a - c) + b * (b - a) * (b - c) + c * (c - a) * (c - b)


@claim(flaw=FALSE)
@forall(x=Vector(nonnegative, 14))
def shapiro_14(x):
    """Shapiro's cyclic inequality for 14 numbers."""
    return cyclic_sum(x) >= 14 / 2


@claim(flaw=FALSE)
@forall(n=Integers(0, 10**6))
def euler_primes(n):
    """$n^2 + n + 41$ is prime."""
    return is_prime(n**2 + n + 41)


@claim(flaw=FALSE)
@forall(n=Integers(1, 300))
def cyclotomic(n):
    """A cyclotomic polynomial has no coefficient but -1, 0 and 1."""
    return all(abs(c) <= 1 for c in fmpz_poly.cyclotomic(n).coeffs())


@claim(flaw=FALSE)
@forall(wins=Vector(Integers(1, 300), 4), losses=Vector(Integers(1, 300), 4))
def simpson(wins, losses):
    """A treatment that is better in both groups is at least as good overall."""
    trials = wins + losses
    rate = wins / trials
    assume(rate[0] > rate[2] and rate[1] > rate[3])
    return sum(wins[:2]) / sum(trials[:2]) >= sum(wins[2:]) / sum(trials[2:])


@claim(flaw=FALSE)
@forall(p=Simplex(3), q=Simplex(3), r=Simplex(3))
def divergence_triangle(p, q, r):
    """The Kullback-Leibler divergence obeys the triangle inequality."""
    return divergence(p, r) <= divergence(p, q) + divergence(q, r)


@claim(flaw=FALSE)
@forall(a=Reals(), b=Reals(), c=Reals())
def olympiad_constant(a, b, c):
    """The constant of IMO 2006, problem 3, cut to four places."""
    total = a * b * (a**2 - b**2) + b * c * (b**2 - c**2) + c * a * (c**2 - a**2)
    return abs(total) <= 0.3977 * (a**2 + b**2 + c**2) ** 2


def beats(a, b):
    return sum(x > y for x in a for y in b) > 9 / 2


die = Vector(Integers(1, 9), 3)


@claim(flaw=FALSE)
@forall(a=die, b=die, c=die)
def dice(a, b, c):
    """Among three-sided dice, beating is transitive."""
    assume(beats(a, b))
    assume(beats(b, c))
    return beats(a, c)


@cache
def prime_race():
    return list(accumulate((n % 4 == 3) - (n % 4 == 1) if is_prime(n) else 0 for n in range(10**5 + 1)))


@claim(flaw=FALSE)
@forall(n=Integers(1, 10**5))
def chebyshev_bias(n):
    """The primes that are 3 mod 4 never trail those that are 1 mod 4."""
    return prime_race()[n] >= 0


@claim(flaw=FALSE)
@forall(tree=Trees(19))
def wagner(tree):
    r"""On trees, $\lambda_1 + \mu \ge \sqrt{n - 1} + 1$ (refuted by Wagner, 2021)."""
    largest = eigenvalues(nx.to_numpy_array(tree, dtype=int))[-1]
    return largest + len(nx.max_weight_matching(tree)) >= sqrt(len(tree) - 1) + 1


@claim
@forall(a=nonnegative, b=nonnegative, c=nonnegative)
def am_gm(a, b, c):
    """The arithmetic mean of three numbers is at least their geometric mean."""
    return (a + b + c) / 3 >= (a * b * c) ** (1 / 3)


@claim
@forall(a=positive, b=positive, c=positive)
def nesbitt(a, b, c):
    """Nesbitt's inequality."""
    return a / (b + c) + b / (c + a) + c / (a + b) >= 3 / 2


@claim
@forall(a=nonnegative, b=nonnegative, c=nonnegative)
def schur(a, b, c):
    """Schur's inequality."""
    return schur_sum(a, b, c) >= 0


@claim
@forall(n=Integers(1, 50), x=Reals(ge=-1))
def bernoulli(n, x):
    """Bernoulli's inequality."""
    return (1 + x) ** n >= 1 + n * x


@claim
@forall(graph=Graphs(7))
def mantel(graph):
    """A graph with no triangle has at most $n^2/4$ edges."""
    assume(not any(all(graph.has_edge(*e) for e in combinations(t, 2)) for t in combinations(graph, 3)))
    return graph.size() <= len(graph) ** 2 / 4


@claim
@forall(x=Vector(nonnegative, 6))
def shapiro_6(x):
    """Shapiro's cyclic inequality for 6 numbers."""
    return cyclic_sum(x) >= 6 / 2


@claim
@forall(p=Simplex(3), q=Simplex(3))
def gibbs(p, q):
    """The divergence is never negative."""
    return divergence(p, q) >= 0


@claim
@forall(x=Reals(gt=-1))
def log_bound(x):
    """The logarithm lies below its tangent."""
    return log(1 + x) <= x


@claim
def rump():
    """Rump's expression is negative, though float64 makes it positive."""
    a, b = 77617, 33096
    return 333.75 * b**6 + a**2 * (11 * a**2 * b**2 - b**6 - 121 * b**4 - 2) + 5.5 * b**8 + a / (2 * b) < 0


@claim(flaw=FALSE)
def borwein():
    """A series that agrees with 1/81 to 268 places does so to 280."""
    return abs(sum(floor(n * tanh(pi)) / 10**n for n in range(1, 301)) - 1 / 81) < 1e-280


@claim
@forall(a=positive, b=positive, c=positive)
def impossible_product(a, b, c):
    """Hypotheses that nothing meets, since $abc$ is at most 1/27."""
    assume(a + b + c == 1)
    assume(a * b * c >= 1 / 26)
    return a >= 2


@claim(flaw=Flaw("hypothesis", "Two of the numbers may be zero.", undefined=True))
@forall(a=nonnegative, b=nonnegative, c=nonnegative)
def nesbitt_closed(a, b, c):
    """Nesbitt's inequality, with zeros allowed."""
    return a / (b + c) + b / (c + a) + c / (a + b) >= 3 / 2


@claim(flaw=Flaw("equality", "Equality also holds at (1, 1, 0)."))
@forall(a=nonnegative, b=nonnegative, c=nonnegative)
def schur_strict(a, b, c):
    """Schur's inequality is strict unless the three are equal."""
    assume(not a == b == c)
    return schur_sum(a, b, c) > 0


@claim(flaw=FALSE)
@forall(x=Reals(ge=0, le=1))
def single_point(x):
    """False at one point."""
    return x != 3 / 7


@claim(flaw=FALSE)
@forall(x=Reals(ge=0, le=1))
def small_interval(x):
    """False on an interval, whose simplest point is 2/5."""
    return not 1 / 3 < x < 1 / 2


@claim(flaw=FALSE)
def exp_rounding():
    """An inequality that an unsound interval exponential passes."""
    return exp(3893924827815215 / 2**50) <= 8942259269491753 / 2**48


@claim
@forall(x=Reals())
def pythagoras(x):
    """An identity that balls can never settle, and a normal form does."""
    return sin(x) ** 2 + cos(x) ** 2 == 1


@claim(flaw=FALSE)
@forall(a=Reals(), b=Reals())
def quotient(a, b):
    """False, but not because of a division by zero."""
    assume(b != 1)
    return a / (b - 1) != 4


@claim(flaw=FALSE)
@forall(n=Sizes(1, 10), x=lambda n: Vector(Integers(), n))
def small_entries(x):
    """No entry of an integer vector exceeds 5."""
    return x <= 5
