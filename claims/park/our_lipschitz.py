"""Lemmas of ours, not Park's: a proof of Proposition 1 that avoids the gap in the paper's."""

import math

from verify import Reals, Simplex, Sizes, Vector, assume, chain, claim, forall, have, use, words

from .constants import K_2, central_binomial, spread
from .model import Coordinate, coordinates, h, norm, product
from .our_numbers import OURS, within_norm
from .scopes import any_state, positive


def chances(n):
    return Vector(Reals(ge=0, le=1), n)


def measure(m):
    return Simplex(m, closed=True)


def fitness(m):
    return Vector(Reals(gt=0), m)


def slope(n, m, R):
    """Our Lipschitz constant."""
    return 2 * R * (m + (n - 1) * m ** (n - 1))


@claim("Our lemma: close factors", induct="n", **OURS)
@forall(n=Sizes(0), x=chances, y=chances, delta=Reals(ge=0))
def close_factors(n, x, y, delta):
    r"""Two products of $n$ factors in $[0, 1]$ differ by at most $n \delta$ if each pair of factors differs by at
    most $\delta$."""
    assume(abs(x - y) <= delta)
    yield 0 <= math.prod(x) <= 1
    yield math.prod(x) - math.prod(y) <= n * delta
    yield math.prod(y) - math.prod(x) <= n * delta


@claim("Our lemma: the number of words", induct="n", **OURS)
@forall(n=Sizes(0), m=Sizes(2))
def word_count(n, m):
    r"""There are $m^n$ words, and $1 \le m^n \le (2m)^n$."""
    return chain(1, "<=", len(words(m, n)), "==", m**n, "<=", (2 * m) ** n)


@claim("Our lemma: large factors", induct="n", **OURS)
@forall(n=Sizes(0), x=lambda n: Vector(Reals(ge=1), n))
def large_factors(x):
    r"""A product of factors that are at least 1 is at least 1."""
    return math.prod(x) >= 1


@claim("Our lemma: close product measures", **OURS)
@forall(n=Sizes(0), m=Sizes(2), p=any_state, q=any_state, delta=Reals(ge=0))
def close_products(n, m, p, q, delta):
    r"""A product of $n$ measures is a measure. If $\|p - q\| \le \delta$, then the two products differ by at most
    $n m^n \delta$ in all."""
    assume(abs(p - q) <= delta)
    have([p[j] <= sum(p[j]) for j in range(n)], [q[j] <= sum(q[j]) for j in range(n)], p <= 1, q <= 1)
    for z in words(m, n):
        use(close_factors, x=[p[j, z[j]] for j in range(n)], y=[q[j, z[j]] for j in range(n)])
    use(word_count)
    yield product(p) >= 0
    yield product(q) >= 0
    yield sum(product(p)) == 1
    yield sum(product(q)) == 1
    have(abs(product(p) - product(q)) <= n * delta)
    have(sum(abs(product(p) - product(q))) <= len(words(m, n)) * n * delta)
    yield sum(abs(product(p) - product(q))) <= m**n * n * delta


@claim("Our lemma: close quotients", **OURS)
@forall(N=Reals(), D=Reals(gt=0), M=Reals(ge=0), C=Reals(gt=0), least=Reals(gt=0), e=Reals(ge=0))
def close_quotients(N, D, M, C, least, e):
    r"""If $0 \le M \le C$, $D \ge l > 0$, $|N - M| \le e$ and $|D - C| \le e$, then $|N/D - M/C| \le 2e / l$."""
    assume([M <= C, least <= D, abs(N - M) <= e, abs(D - C) <= e])
    have(abs(M / C * (C - D)) <= e)
    have(abs(N - M / C * D) <= 2 * e)
    return abs(N / D - M / C) <= 2 * e / least


@claim("Our lemma: close means", **OURS)
@forall(m=Sizes(1), f=fitness, p=measure, q=measure, least=Reals(gt=0), most=Reals(gt=0))
def close_means(f, p, q, least, most):
    r"""If $l \le f \le M$, each mean of $f$ is in $[l, M]$, and two means differ by at most $M \sum |p - q|$."""
    assume([least <= f, f <= most])
    yield least <= f @ p <= most
    yield least <= f @ q <= most
    yield f @ p - f @ q <= most * sum(abs(p - q))
    yield f @ q - f @ p <= most * sum(abs(p - q))


@claim("Our lemma: close reproductions", **OURS)
@forall(m=Sizes(2), p=measure, q=measure, E=fitness, F=fitness)
@forall(least=Reals(gt=0), most=Reals(gt=0), delta=Reals(ge=0), e=Reals(ge=0))
def close_reproductions(m, p, q, E, F, least, most, delta, e):
    r"""If $l \le E \le M$, $l \le F$, $|E - F| \le e$ and $|p - q| \le \delta$, then $p_j E_j / \sum_k p_k E_k$ and
    $q_j F_j / \sum_k q_k F_k$ differ by at most $2 (M m \delta + e) / l$."""
    assume([least <= E, most >= E, least <= F])
    assume([abs(E - F) <= e, abs(p - q) <= delta])
    change = most * m * delta + e
    have(p @ E >= least, q @ F >= least, q * F <= q @ F, q <= sum(q), q <= 1)
    have(abs((p - q) * E) <= most * delta, abs(q * (E - F)) <= q * e)
    have(p * E - q * F <= most * delta + q * e, q * F - p * E <= most * delta + q * e)
    have(p @ E - q @ F <= most * m * delta + sum(q) * e, q @ F - p @ E <= most * m * delta + sum(q) * e)
    have(most * delta + q * e <= change)
    yield (p @ E > 0) & (q @ F > 0)
    for j in range(m):
        use(close_quotients, N=p[j] * E[j], D=p @ E, M=q[j] * F[j], C=q @ F, e=change)
        yield abs(p[j] * E[j] / (p @ E) - q[j] * F[j] / (q @ F)) <= 2 * change / least


@claim("Our lemma: a crude Lipschitz constant", repairs="prop_1_case_1", **OURS)
@forall(n=Sizes(1), m=Sizes(2), f=positive, p=any_state, q=any_state, delta=Reals(ge=0))
def crude_lipschitz(n, m, f, p, q, delta):
    r"""If $\|p - q\| \le \delta$, then $\|h(p) - h(q)\| \le 2R (m + (n - 1) m^{n-1}) \delta$."""
    assume(abs(p - q) <= delta)
    least, most = f.min(), f.max()
    e = most * m ** (n - 1) * (n - 1) * delta
    have(least > 0, most > 0)
    for i in range(n):
        x, y = Coordinate(f, p, i), Coordinate(f, q, i)
        use(close_products, n=n - 1, p=x.others, q=y.others)
        for k in range(m):
            use(close_means, f=x.f[k], p=x.Pi, q=y.Pi, least=least, most=most)
        use(close_reproductions, p=x.p, q=y.p, E=x.E, F=y.E, least=least, most=most, e=e)
        yield (x.D > 0) & (y.D > 0)
        yield abs(x.next - y.next) <= slope(n, m, spread(f)) * delta


@claim("Our lemma: the paper's constant is larger", **OURS)
@forall(n=Sizes(1), m=Sizes(2), R=Reals(ge=1), delta=Reals(gt=0))
def constant_suffices(n, m, R, delta):
    r"""$2R (m + (n - 1) m^{n-1}) \delta < K_2 \delta$."""
    use(large_factors, x=[(n - j) / (n // 2 - j) for j in range(n // 2)], n=n // 2)
    use(word_count, n=n - 1)
    have(central_binomial(n) >= 1, m ** (n - 1) >= 1, (2 * m) ** n == 2 * m * (2 * m) ** (n - 1))
    have(m + (n - 1) * m ** (n - 1) <= n * m * m ** (n - 1), n * m * m ** (n - 1) < n * (2 * m) ** n)
    have(R**2 * central_binomial(n) >= R)
    have(slope(n, m, R) < K_2(n, m, R))
    return slope(n, m, R) * delta < K_2(n, m, R) * delta


@claim("Our lemma: Proposition 1 at any distance", **OURS)
@forall(n=Sizes(1), m=Sizes(2), f=positive, p=any_state, q=any_state)
def lipschitz_everywhere(n, m, f, p, q):
    r"""If $p \ne q$, then $\|h(p) - h(q)\| < K_2 \|p - q\|$."""
    delta = norm(p - q)
    assume(delta > 0)
    have(f.min() > 0, spread(f) >= 1)
    use(within_norm, x=p - q)
    use(crude_lipschitz, delta=delta)
    use(constant_suffices, R=spread(f), delta=delta)
    yield [x.D > 0 for x in coordinates(f, p)], [y.D > 0 for y in coordinates(f, q)]
    have(norm(h(f, p) - h(f, q)) <= slope(n, m, spread(f)) * delta)
    yield norm(h(f, p) - h(f, q)) < K_2(n, m, spread(f)) * delta
