"""Our own lemmas, from which Theorems 2.1 and 2.2 follow at every size. None of them is in the paper."""

from functools import partial

import numpy as np

from verify import Array, Integers, Reals, Simplex, Sizes, Vector, assume, claim, forall, have, implies, use, where

from .model import (
    STAR,
    agrees,
    by_individual,
    cross,
    first_fixed,
    last_fixed,
    locus,
    mean_of_child,
    mean_of_parent,
    only,
    order,
    repaired_wheel,
    spm,
    utilities,
)
from .notation import ANY_SIZE
from .scopes import PROBABILITY, any_population, any_schema, every_rate, point, some_points

FOR_SELECTION = {"source": "ours, for Theorem 2.1", "role": "addition"}
FOR_SCHEMATA = {"source": "ours, for Theorem 2.2", "role": "addition"}
any_sectors = forall(N=Sizes(0), F=lambda N: Vector(Reals(ge=0), N))


@claim(
    "Our lemma: the totals are positive",
    source="ours, for Theorems 2.1 and 2.2",
    role="addition",
    induct="N",
    notation=ANY_SIZE,
)
@any_population
def positive_totals(n, f):
    r"""In a population that is not empty, both $\sum n_i f(i)$ and $\bar f$ are positive."""
    for total in n @ f, sum(utilities(n, f)):
        yield total >= 0
        yield implies(sum(n) > 0, total > 0)


@claim("Our lemma: partial sums", **FOR_SELECTION, induct="N")
@any_sectors
def partial_sums(N, F):
    r"""If every $F_i \ge 0$, then $(F_0 + \dots + F_{i-1}) + F_i$ is at most the sum of them all."""
    for i in range(N):
        yield sum(F[:i]) + F[i] <= sum(F)


@claim("Our lemma: the sectors cover the wheel", **FOR_SELECTION, induct="N")
@any_sectors
@forall(position=Reals(ge=0))
def sectors_cover(N, F, position):
    r"""Each position in $[0, \sum F_i)$ lies between two consecutive partial sums."""
    inside = [(sum(F[:i]) <= position) & (position < sum(F[:i]) + F[i]) for i in range(N)]
    return implies(position < sum(F), any(inside))


@claim("Our lemma: a sector selects its own index", **FOR_SELECTION, notation=ANY_SIZE)
@any_population
@forall(position=Reals())
def sector_selects(N, n, f, position):
    r"""At a position in the $i$-th sector, the repaired algorithm passes its guard and meets no smaller index."""
    wheel = repaired_wheel(n, f)
    for i in range(N):
        use(partial_sums, F=wheel.sectors[:i])
    inside, selected = wheel.inside(position), wheel.select(position)
    return [implies(inside[i], selected == i) for i in range(N)]


@claim("Our lemma: independent mutations", **FOR_SCHEMATA, induct="L")
@forall(alpha=Sizes(2), L=Sizes(0), H=lambda alpha, L: Vector(Integers(STAR, alpha - 1), L), x=point)
@forall(e=lambda L: Vector(PROBABILITY, L))
def independent_mutations(alpha, H, x, e):
    r"""If position $l$ mutates with probability $e_l$, a point of $H$ stays in $H$ with probability at least
    $1 - \sum e_l$, where the sum is over the fixed positions."""
    phi, risk = agrees(x, H), sum(where(H == STAR, 0, e))
    yield ((phi == 0) | (phi == 1)) & (risk >= 0) & (locus(alpha, x, H, e) >= 0)
    yield locus(alpha, x, H, e) >= phi * (1 - risk)


@claim("Our lemma: either mutation", **FOR_SCHEMATA)
@any_schema
@forall(x=point, p_m=PROBABILITY, low=Reals(ge=0))
def mutation_bound(alpha, L, H, x, p_m, low):
    r"""Under either mutation, $x$ ends in $H$ with probability at least $c\, (1 - o\, p_m)$, where
    $0 \le c \le \varphi(x, H)$."""
    assume(low <= agrees(x, H))
    use(independent_mutations, e=np.full(L, p_m))
    for k in range(L):
        use(independent_mutations, e=only(k, L))
    for mutation in spm, locus:
        chance = mutation(alpha, x, H, p_m)
        have(chance >= agrees(x, H) * (1 - order(H) * p_m))
        yield chance >= 0
        yield chance >= low * (1 - order(H) * p_m)


def stars_outside(H, first, last):
    return [implies((k < first) | (k > last), H[k] == STAR) for k in range(len(H))]


@claim("Our lemma: the span of a schema", **FOR_SCHEMATA)
@any_schema
def span(L, H):
    r"""The first and last fixed positions of $H$ are in order, and only stars lie outside them."""
    first, last = first_fixed(H), last_fixed(H)
    yield stars_outside(H, first, last)
    yield (first >= 0) & (first <= last)
    yield last <= L - 1


any_span = forall(first=lambda L: Integers(0, L - 1), last=lambda L, first: Integers(first, L - 1))
any_law = forall(N=Sizes(1), P=lambda N: Simplex(N, closed=True))
NONNEGATIVE = Reals(ge=0)


@claim("Our lemma: a cut outside the span", **FOR_SCHEMATA)
@any_schema
@any_span
@forall(x=point, y=point, k=Integers(0))
def harmless_cut(H, first, last, x, y, k):
    r"""If the cut is beyond the fixed positions on either side, the child is in $H$ when the parent that
    gives them is."""
    assume(stars_outside(H, first, last))
    child = agrees(cross(x, y, k), H)
    if k > last:
        yield child >= agrees(x, H)
    if k <= first:
        yield child >= agrees(y, H)


@claim("Our lemma: the mean over two parents", **FOR_SCHEMATA)
@any_law
@forall(table=lambda N: Array(NONNEGATIVE, (N, N)), low=lambda N: Vector(Reals(), N))
@forall(by_first=Integers(0, 1), by_second=Integers(0, 1))
def over_parents(N, P, table, low, by_first, by_second):
    r"""If a value of two parents has a lower bound that depends on one of them, the means are in that order."""
    assume([implies(by_first == 1, table[i, j] >= low[i]) for i in range(N) for j in range(N)])
    assume([implies(by_second == 1, table[i, j] >= low[j]) for i in range(N) for j in range(N)])
    have([implies(by_first == 1, table[i] @ P >= low[i]) for i in range(N)])
    have([implies(by_second == 1, table[i] @ P >= P @ low) for i in range(N)])
    mean = P @ (table @ P)
    yield mean >= 0
    yield implies(by_first == 1, mean >= P @ low)
    yield implies(by_second == 1, mean >= P @ low)


@claim("Our lemma: the sum over cuts", **FOR_SCHEMATA, induct="K")
@forall(K=Sizes(0), values=lambda K: Vector(NONNEGATIVE, K), low=Reals())
@forall(first=Integers(0), last=lambda first: Integers(first))
def over_cuts(K, values, low, first, last):
    r"""If $K$ values are not negative, and all but a run of $\delta$ are at least $c$, they add up to at least
    $c\, (K - \delta)$."""
    assume([implies((k < first) | (k >= last), values[k] >= low) for k in range(K)])
    yield sum(values) >= 0
    yield implies(first >= K, sum(values) >= low * K)
    yield implies(first <= K, sum(values) >= low * first)
    yield implies(last <= K, sum(values) >= low * (K - (last - first)))


@claim("Our lemma: the mean over parents and cuts", **FOR_SCHEMATA)
@any_law
@forall(L=Sizes(2))
@any_span
@forall(p_c=PROBABILITY, b=NONNEGATIVE, phi=lambda N: Vector(NONNEGATIVE, N))
@forall(uncut=lambda N: Vector(Reals(), N), cut=lambda N, L: Array(NONNEGATIVE, (L - 1, N, N)))
def over_matings(N, P, L, first, last, p_c, b, phi, uncut, cut):
    r"""Give each child a value. If it is at least $1 - b$ times a parent's $\varphi$ unless the cut falls in the
    span, and not negative there, its mean is at least $1 - a - b$ times the mean of $\varphi$."""
    low, share, a = phi * (1 - b), P @ phi, p_c * (last - first) / (L - 1)
    assume(uncut >= low)
    for k in range(L - 1):
        assume([implies(k >= last, cut[k, i, j] >= low[i]) for i in range(N) for j in range(N)])
        assume([implies(k < first, cut[k, i, j] >= low[j]) for i in range(N) for j in range(N)])
    for k in range(L - 1):
        use(over_parents, table=cut[k], low=low, by_first=where(k >= last, 1, 0), by_second=where(k < first, 1, 0))
    means = [P @ (table @ P) for table in cut]
    use(over_cuts, values=means, low=P @ low)
    have(share >= 0, P @ uncut >= P @ low)
    return (1 - p_c) * (P @ uncut) + p_c * sum(means) / (L - 1) >= share * (1 - a - b)


@claim("Our lemma: the bound for one child", **FOR_SCHEMATA)
@any_schema
@any_span
@any_law
@forall(X=some_points)
@every_rate
def schema_bound(alpha, L, H, first, last, X, P, p_c, p_m):
    r"""Whatever the law of the parents, a child is in $H$ with at least $1 - a - b$ times the probability that
    a parent is."""
    assume(stars_outside(H, first, last))
    phi, a, b = [agrees(x, H) for x in X], p_c * (last - first) / (L - 1), order(H) * p_m
    for x in X:
        use(mutation_bound, x=x, low=agrees(x, H))
        for y in X:
            for k in range(1, L):
                use(harmless_cut, x=x, y=y, k=k)
                inherited = where(k > last, agrees(x, H), where(k <= first, agrees(y, H), 0))
                use(mutation_bound, x=cross(x, y, k), low=inherited)
    for mutation in spm, locus:
        fate = partial(mutation, alpha, H=H, p_m=p_m)
        cut = [[[fate(cross(x, y, k)) for y in X] for x in X] for k in range(1, L)]
        use(over_matings, b=b, phi=phi, uncut=[fate(x) for x in X], cut=cut)
        yield mean_of_child(X, P, p_c, fate) >= P @ phi * (1 - a - b)


@claim("Our lemma: from one child to a generation", **FOR_SCHEMATA)
@forall(M=NONNEGATIVE, chance=Reals(), share=Reals(), S=Reals(), factor=Reals())
def whole_generation(M, chance, share, S, factor):
    r"""A bound on the chance that one child is in $H$ gives $M$ times that bound for $M$ children."""
    assume([chance >= share * factor, M * share == S])
    return M * chance >= S * factor


def use_schema_bound(alpha, H, population, p_c, p_m, S, factor):
    """The last steps of Theorem 2.2. The totals are known to be positive."""
    X, P, M = population.X, by_individual(population.n, population.f), sum(population.n)
    share = mean_of_parent(X, P, partial(agrees, H=H))
    have(M * share == S)
    use(span)
    use(schema_bound, P=P, first=first_fixed(H), last=last_fixed(H))
    for mutation in spm, locus:
        chance = mean_of_child(X, P, p_c, partial(mutation, alpha, H=H, p_m=p_m))
        use(whole_generation, M=M, chance=chance, share=share, S=S, factor=factor)
