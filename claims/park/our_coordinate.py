"""Lemmas of ours, not Park's: one step in one coordinate.

The other coordinates enter only as positive weights `Pi` on Z contexts, so no lemma here mentions n. A variable `s`
stands for p_u(0), which is at most the present p_u.
"""

from verify import Array, Integers, Reals, Simplex, Sizes, Vector, assume, claim, forall, have, use, where

from .constants import Constants
from .model import Coordinate, b, below, u, v
from .our_numbers import OURS, one_term, sum_exceeds_terms


class Weighted(Coordinate):
    """A coordinate with any weights on its contexts. To make one is to assume that its letters ascend."""

    def __init__(self, f, p, Pi):
        self.f, self.p, self.Pi, self.m = f, p, Pi, len(p)
        assume([f[a] < f[k] for k in range(len(f)) for a in range(k)])


def coordinate_with(letters):
    return forall(
        m=letters,
        Z=Sizes(1),
        f=lambda m, Z: Array(Reals(gt=0), (m, Z)),
        p=lambda m: Simplex(m),
        Pi=lambda Z: Vector(Reals(gt=0), Z),
    )


any_coordinate, with_middle_letter = coordinate_with(Sizes(2)), coordinate_with(Sizes(3))
every_middle_letter = forall(a=lambda m: Integers(1, m - 2))
earlier_best = forall(s=lambda p: Reals(gt=0, le=p[u]))


@claim("Our lemma: the means", **OURS)
@any_coordinate
def ordered_means(m, f, p, Pi):
    r"""With $W = \sum_z \Pi(z)$, $E_k - E_a \ge g(k, a) W > 0$ for $a < k$, and $0 < D < F W$."""
    x = Weighted(f, p, Pi)
    yield x.E > 0
    for k in range(m):
        for a in range(k):
            yield x.g(k, a) > 0
            yield x.E[k] > x.E[a]
            yield x.E[k] - x.E[a] >= x.g(k, a) * sum(Pi)
    use(sum_exceeds_terms, x=p)
    yield x.F * sum(Pi) > x.D
    yield x.D > 0
    yield (p < 1) & (sum(Pi) > 0) & (x.F > 0)


@claim("Our lemma: the least letter contracts", **OURS)
@any_coordinate
@earlier_best
def least_letter_contracts(m, f, p, Pi, s):
    r"""$p'_v < p_v (1 - c)$ and $0 < c < 1$, where $c = s\, g(u, v) / F$ and $0 < s \le p_u$."""
    x = Weighted(f, p, Pi)
    c = s * x.g(u, v) / x.F
    use(ordered_means)
    use(one_term, x=p * (x.E - x.E[v]), j=m - 1)
    yield x.next[v] < p[v] * (1 - c)
    yield 0 < c < 1


@claim("Our lemma: the best letter grows", **OURS)
@any_coordinate
def best_letter_grows(m, f, p, Pi):
    r"""$p'_u > p_u (1 + (1 - p_u) c) > p_u$, where $c = g(u, b) / F > 0$."""
    x = Weighted(f, p, Pi)
    c = x.g(u, b) / x.F
    use(ordered_means)
    use(one_term, x=p * (x.E[b] - x.E), j=m - 1)
    yield x.next[u] > p[u] * (1 + (1 - p[u]) * c)
    yield c > 0
    yield x.next[u] > p[u]


@claim("Our lemma: the shortfall contracts", **OURS)
@any_coordinate
@earlier_best
@forall(M=Reals(gt=0))
def shortfall_contracts(m, f, p, Pi, s, M):
    r"""$1 - p'_u < (1 - c)(1 - p_u)$ and $0 < c < 1$, where $c = s\, g(u, b) / M$, $0 < s \le p_u$ and $M \ge f$."""
    x = Weighted(f, p, Pi)
    assume(f <= M)
    c = s * x.g(u, b) / M
    use(ordered_means)
    use(one_term, x=p * (x.E[b] - x.E), j=m - 1)
    have(x.E[u] <= M * sum(Pi), x.E[u] - x.D >= (1 - p[u]) * x.g(u, b) * sum(Pi))
    have(M * sum(Pi) > x.D, x.g(u, b) < M)
    yield 1 - x.next[u] < (1 - c) * (1 - p[u])
    yield (c > 0) & (c < 1) & (p[u] < 1)


@claim("Our lemma: a tail contracts", **OURS)
@with_middle_letter
@every_middle_letter
@earlier_best
def tail_contracts(m, f, p, Pi, a, s):
    r"""A step multiplies the mass below a middle letter $a$ by at most $1 - s\, g(u, a - 1) / F$."""
    x = Weighted(f, p, Pi)
    mass, E = below(p, a), x.E[a - 1]
    use(ordered_means)
    use(one_term, x=[where(k < a, 0, p[k] * (x.E[k] - E)) for k in range(m)], j=m - 1)
    have(below(p * x.E, a) <= mass * E, mass >= 0, mass <= sum(p))
    yield below(x.next, a) <= (1 - s * x.g(u, a - 1) / x.F) * mass
    yield 0 <= mass <= 1


@claim("Our lemma: the rates of Lemma 4", **OURS)
@any_coordinate
def positive_rates(m, f, p, Pi):
    r"""$f \le F \le U$, and so $0 < c_j \le p_u\, g(u, a_j) / F$. Their least, $c$, is at most
    $p_u\, g(u, b) / F$."""
    x = Weighted(f, p, Pi)
    rates = Constants(x).rates
    yield x.F <= x.U
    yield f <= x.F
    for a in range(m - 1):
        yield rates[a] > 0
        yield rates[a] <= p[u] * x.g(u, a) / x.F
    yield 0 < min(rates) <= p[u] * x.g(u, b) / x.F


@claim("Our lemma: a middle letter contracts", **OURS)
@with_middle_letter
@every_middle_letter
@earlier_best
def middle_letter_contracts(m, f, p, Pi, a, s):
    r"""If $G(a, v) \sum_{k < a} p_k \le s\, g(u, a) / 2$, then $p'_a < p_a (1 - s\, g(u, a) / (2U))$."""
    x = Weighted(f, p, Pi)
    assume(x.G(a, v) * below(p, a) <= s * x.g(u, a) / 2)
    use(ordered_means)
    use(positive_rates)
    use(one_term, x=[p[k] * (x.E[k] - where(k < a, x.E[v], x.E[a])) for k in range(m)], j=m - 1)
    have(x.E[a] - x.E[v] <= x.G(a, v) * sum(Pi), below(p, a) >= 0)
    have(x.D - x.E[a] >= s * x.g(u, a) / 2 * sum(Pi), x.U * sum(Pi) > x.D)
    return x.next[a] < p[a] * (1 - s * x.g(u, a) / (2 * x.U))


@claim("Our lemma: the ratio of a middle letter", **OURS)
@with_middle_letter
@every_middle_letter
@earlier_best
def middle_letter_ratio(m, f, p, Pi, a, s):
    r"""If $L = s\, g(u, a) - G(a, v) \sum_{k < a} p_k$ is positive, then $p'_a < p_a (1 - L W / (2D))$, where
    $W = \sum_z \Pi(z)$."""
    x = Weighted(f, p, Pi)
    L = s * x.g(u, a) - x.G(a, v) * below(p, a)
    assume(L > 0)
    use(ordered_means)
    use(one_term, x=[p[k] * (x.E[k] - where(k < a, x.E[v], x.E[a])) for k in range(m)], j=m - 1)
    have(x.E[a] - x.E[v] <= x.G(a, v) * sum(Pi), below(p, a) >= 0)
    have(x.D - x.E[a] >= L * sum(Pi))
    yield x.D > 0
    yield x.next[a] < p[a] * (1 - L * sum(Pi) / (2 * x.D))


@claim("Our lemma: the thresholds of Lemma 4", **OURS)
@with_middle_letter
@every_middle_letter
def threshold_constants(f, p, Pi, a):
    r"""For $a = a_j$, $r = \min(c_v, \dots, c_{j-1})$ is in $(0, 1)$ and at most $p_u\, g(u, a - 1) / F$. The gaps
    in $A_j$ are positive, and $0 < c \le c_j$."""
    x = Weighted(f, p, Pi)
    constants = Constants(x)
    use(positive_rates)
    use(least_letter_contracts, s=p[u])
    r = min(constants.rates[:a])
    yield (r > 0) & (r < 1) & (r <= p[u] * x.g(u, a - 1) / x.F)
    yield (x.G(a, v) > 0) & (x.g(u, a) > 0) & (constants.A(a) > 0)
    yield 0 < constants.c <= p[u] * x.g(u, a) / (2 * x.U)
