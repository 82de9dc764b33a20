"""Statements stronger than the paper's. They are this project's, not Park's."""

from .constants import spread
from .lipschitz import pairs
from .model import Coordinate, b, coordinates, h, mean_fitness, norm, u
from .notation import claim
from .scopes import monotone_f, positive_f


@claim("Theorem 2 without a transient", source="beyond Theorem 2", role="addition")
@monotone_f
def theorem_2_no_transient(f, p):
    r"""From the first step on, $1 - h(p)_{iu} < (1 - p_{iu})(1 - c)$ in each coordinate, with
    $c = p_{iu}\, g(u, b) / f_{\max}$. For every size, see `park.distance_contracts`."""
    f_max = f.max()
    for x in coordinates(f, p):
        c = x.p[u] * x.g(u, b) / f_max
        yield 1 - x.next[u] < (1 - x.p[u]) * (1 - c)


def sharp_constant(n, m, R):
    gamma = 1 if n == 1 else (2 * n - 1) ** 2 / (8 * (n - 1))
    return 1 + m // 2 * (R - 1) * gamma


@claim(
    "A Lipschitz constant linear in n",
    source="beyond Proposition 1",
    role="addition",
    repairs="prop_1_case_2_bound",
)
@pairs
def sharp_lipschitz(n, m, f, p, q):
    r"""For all $p$ and $q$, $\|h(p) - h(q)\| \le (1 + \lfloor m/2 \rfloor (R - 1) \gamma) \|p - q\|$, where
    $\gamma = 1$ at $n = 1$ and $\gamma = (2n - 1)^2 / (8(n - 1))$ otherwise. It is linear in $n$, where
    $K_2$ is exponential."""
    return norm(h(f, p) - h(f, q)) <= sharp_constant(n, m, spread(f)) * norm(p - q)


def sharp_factor(x):
    return (x.f[b] / x.f[u]).max()


@claim("A rate free of the start", source="beyond Theorem 2", role="addition")
@monotone_f
def sharp_rate(f, p):
    r"""Each step multiplies the odds $(1 - p_u) / p_u$ by at most $\max_z f_{ib}(z) / f_{iu}(z)$."""
    x = Coordinate(f, p)
    return sum(x.next[:u]) / x.next[u] <= sharp_factor(x) * sum(x.p[:u]) / x.p[u]


@claim("Every tail contracts", source="beyond Lemmas 3 and 4", role="addition")
@monotone_f
def tails_contract(m, f, p):
    r"""For each $a \ne u$, a step multiplies $\sum_{k \le a} p_k$ by at most
    $1 - p_u\, g(u, a) / f_{\max}$."""
    x, f_max = Coordinate(f, p), f.max()
    for a in range(m - 1):
        yield sum(x.next[: a + 1]) <= (1 - x.p[u] * x.g(u, a) / f_max) * sum(x.p[: a + 1])


@claim("The mean fitness never falls", source="beyond section 4", role="addition")
@positive_f
def mean_fitness_rises(f, p):
    r"""For any $f > 0$, monotonic or not, the mean fitness under $h(p)$ is at least that under $p$. This is
    a case of the inequality of Baum and Eagon."""
    return mean_fitness(f, h(f, p)) >= mean_fitness(f, p)
