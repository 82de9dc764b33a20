"""Lemmas of ours, not Park's: they carry those of our_coordinate.py to all n coordinates, and along an orbit."""

from verify import Reals, Sizes, Vector, assume, claim, forall, have, use, where

from .constants import Constants, c_best
from .model import Coordinate, b, below, coordinates, error, solution, u, v
from .our_coordinate import (
    best_letter_grows,
    least_letter_contracts,
    middle_letter_contracts,
    shortfall_contracts,
    tail_contracts,
    threshold_constants,
)
from .our_numbers import OURS, one_term, waiting_time, within_norm
from .scopes import every_orbit, every_orbit_middle_letter, every_state, every_time, fully_supported

# A coordinate and a middle letter. As open sizes they keep the runs of these lemmas to a few small cases.
every_place = forall(i=Sizes(0), a=Sizes(1))


def shortfall(p):
    return max(1 - p[:, u])


@claim("Our lemma: the norm", **OURS)
@forall(n=Sizes(1), m=Sizes(2), p=fully_supported)
def norm_is_shortfall(n, m, p):
    r"""$\|p^* - p\| = \max_i (1 - p_{iu})$."""
    for i in range(n):
        for k in range(m - 1):
            use(one_term, x=[where(l == m - 1, 0, p[i, l]) for l in range(m)], j=k)
            have(p[i, k] <= 1 - p[i, u])
        have(p[i, 0] <= 1 - p[i, u], 1 - p[i, u] <= shortfall(p), p[i, u] <= 1)
    have(abs(solution(p) - p) <= shortfall(p))
    use(within_norm, x=solution(p) - p)
    have(1 - p[:, u] <= error(p))
    return error(p) == shortfall(p)


@claim("Our lemma: one generation", **OURS)
@every_state
def one_generation(f, p):
    r"""One step from a fully supported state strictly lowers each $p_{iv}$ and strictly raises each $p_{iu}$."""
    for x in coordinates(f, p):
        use(least_letter_contracts, f=x.f, p=x.p, Pi=x.Pi, s=x.p[u])
        use(best_letter_grows, f=x.f, p=x.p, Pi=x.Pi)
        yield x.next[v] < x.p[v]
        yield x.next[u] > x.p[u]


@claim("Our lemma: the best letter stays ahead", induct="t", **OURS)
@every_orbit
@every_time
def best_letter_stays_ahead(p, t):
    r"""$p_{iu}(t) \ge p_{iu}(0)$."""
    if t >= 1:
        use(one_generation, p=p[t - 1])
    return p[t][:, u] >= p[0][:, u]


@claim("Our lemma: the distance contracts", **OURS)
@every_orbit
@every_time
@forall(c=Reals(gt=0), M=lambda n: Vector(Reals(gt=0), n))
def distance_contracts(n, f, p, t, c, M):
    r"""Every step multiplies $\|p^* - p\|$ by less than $1 - c$, which is positive, if $f \le M_i$ and
    $c \le p_{iu}(0)\, g(u, b) / M_i$ for each $i$."""
    starts = coordinates(f, p[0])
    assume([starts[i].f <= M[i] for i in range(n)])
    assume([c <= starts[i].p[u] * starts[i].g(u, b) / M[i] for i in range(n)])
    use(best_letter_stays_ahead)
    for i in range(n):
        x = Coordinate(f, p[t], i)
        use(shortfall_contracts, f=x.f, p=x.p, Pi=x.Pi, s=p[0][i, u], M=M[i])
    have(starts[0].p[u] * starts[0].g(u, b) / M[0] < 1)
    yield c < 1
    have(shortfall(p[t + 1]) < (1 - c) * shortfall(p[t]))
    use(norm_is_shortfall, p=p[t])
    use(norm_is_shortfall, p=p[t + 1])
    yield error(p[t + 1]) < (1 - c) * error(p[t])


@claim("Our lemma: the geometric approach", induct="t", **OURS)
@every_orbit
@every_time
def geometric_approach(n, f, p, t):
    r"""$\|p^* - p(t)\| \le (1 - c)^t \|p^* - p(0)\|$, where $c = \min_i p_{iu}(0)\, g(u, b) / f_{\max}$ is in
    $(0, 1)$."""
    c, M = c_best(f, p[0]), [f.max() for _ in range(n)]
    have([x.g(u, b) > 0 for x in coordinates(f, p[0])], c > 0)
    use(distance_contracts, t=t - 1 if t >= 1 else 0, c=c, M=M)
    yield 0 < c < 1
    yield error(p[t]) <= (1 - c) ** t * error(p[0])


@claim("Our lemma: a tail decays", induct="t", **OURS)
@every_orbit_middle_letter
@every_time
@every_place
@forall(r=Reals(gt=0, lt=1))
def tail_decays(n, m, f, p, t, i, a, r):
    r"""The mass below a middle letter $a$ is at most $(1 - r)^t$, for any $r \le p_u(0)\, g(u, a - 1) / F$."""
    assume([i < n, a < m - 1])
    start = Coordinate(f, p[0], i)
    assume(r <= start.p[u] * start.g(u, a - 1) / start.F)
    if t >= 1:
        use(best_letter_stays_ahead, t=t - 1)
        x = Coordinate(f, p[t - 1], i)
        use(tail_contracts, f=x.f, p=x.p, Pi=x.Pi, s=start.p[u])
        have(below(p[t][i], a) == below(x.next, a))
    have(below(p[0][i], a) <= sum(p[0][i]))
    return below(p[t][i], a) <= (1 - r) ** t


@claim("Our lemma: a middle letter decays", **OURS)
@every_orbit_middle_letter
@every_time
@every_place
def middle_letter_decays(n, m, f, p, t, i, a):
    r"""$p_a(t + 1) < (1 - c)\, p_a(t)$ for $a = a_j$ and $t \ge K_j$, with the constants of Lemma 4."""
    assume([i < n, a < m - 1])
    start, x = Coordinate(f, p[0], i), Coordinate(f, p[t], i)
    constants = Constants(start)
    use(threshold_constants, f=start.f, p=start.p, Pi=start.Pi)
    assume(t >= constants.threshold(a, 2))
    r = min(constants.rates[:a])
    use(tail_decays, r=r)
    use(waiting_time, r=r, B=2 / constants.A(a))
    use(best_letter_stays_ahead)
    use(middle_letter_contracts, f=x.f, p=x.p, Pi=x.Pi, s=start.p[u])
    return p[t + 1][i, a] < (1 - constants.c) * p[t][i, a]
