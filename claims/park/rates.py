"""Section 4, the rates of the least and the best letter: Lemma 3 and Proposition 2.

A step of a proof is stated for the first coordinate, which `relabelling` shows to be no restriction.
"""

from itertools import pairwise

from verify import Flaw, Notation, Reals, assume, chain, forall, note, use, where

from .constants import c_v
from .model import Coordinate, b, coordinates, orbit, u, v
from .notation import IMAGE, LEAST_GAPS, MEANS, PARK, UPPER_BOUND, claim
from .our_coordinate import best_letter_grows, least_letter_contracts
from .our_orbits import best_letter_stays_ahead
from .scopes import POSITIVE, every_orbit, every_state, every_time, monotone_f, short_orbits

LEMMA_3, PROOF_3 = "section 4, Lemma 3", "section 4, proof of Lemma 3"
REMARK = "section 4, before Proposition 2"


@claim(
    "Lemma 3",
    source=LEMMA_3,
    uses=["lemma_3_ratio_chain"],
    amended=POSITIVE + r" We read $z_{\max}$ as maximising the fitness, for each letter.",
)
@every_orbit
@every_time
def lemma_3(n, f, p, t):
    r"""$p_{iv}(t + 1) < p_{iv}(t) (1 - c)$ at every $t$, with $0 < c < 1$ fixed by $p(0)$:
    $c = p_{iu}(0)\, g(u, v) / F$, where $F = \sum_k \max_z f_{ik}(z)$."""
    use(best_letter_stays_ahead)
    for i in range(n):
        start, now = Coordinate(f, p[0], i), Coordinate(f, p[t], i)
        use(least_letter_contracts, f=now.f, p=now.p, Pi=now.Pi, s=start.p[u])
        c = c_v(start)
        yield "contraction", p[t + 1][i, v] < p[t][i, v] * (1 - c)
        yield "rate", 0 < c < 1


@claim(
    "Lemma 3 (run along the first 12 steps of an orbit)", source=LEMMA_3, uses=[lemma_3, "lemma_1"], amended=POSITIVE
)
@short_orbits
def lemma_3_orbit(T, f, p):
    r"""$p_{iv}(t + 1) < p_{iv}(t) (1 - c)$ at each of the first $T$ steps, with $c$ fixed by $p(0)$."""
    c = c_v(Coordinate(f, p))
    note(c=c)
    for now, following in pairwise(orbit(f, p, T)):
        yield following[0, v] < now[0, v] * (1 - c)


@claim("Proof of Lemma 3: the identities", source=PROOF_3 + " and of Proposition 2", role="step")
@monotone_f
def lemma_3_identities(f, p):
    r"""$B = D - E_v = \sum_k p_k (E_k - E_v)$, and $E_u - D = \sum_k p_k (E_u - E_k)$."""
    x = Coordinate(f, p)
    yield "least", x.D - x.E[v] == x.p @ (x.E - x.E[v])
    yield "best", x.E[u] - x.D == x.p @ (x.E[u] - x.E)


@claim(
    "Proof of Lemma 3: the strict chain for the lower bound",
    source=PROOF_3,
    role="step",
    uses=[lemma_3_identities],
    flaw=Flaw(
        "equality",
        "The first link is an equality when no gap depends on $z$, and the second when there are two letters.",
        where=[1, 2],
    ),
    notation=PARK | MEANS | LEAST_GAPS,
)
@monotone_f
def lemma_3_lower_chain(m, f, p):
    r"""$B = D - E_v > \sum_{k > v} p_k\, g(k, v) > p_u\, g(u, v)$."""
    x = Coordinate(f, p)
    return chain(x.D - x.E[v], ">", sum(x.p[k] * x.g(k, v) for k in range(1, m)), ">", x.p[u] * x.g(u, v))


@claim(
    "Proof of Lemma 3: the strict chain for the upper bound",
    source=PROOF_3,
    role="step",
    flaw=Flaw("equality", "With one variable there is only one $z$, so the first link is an equality.", where=1),
    notation=PARK | MEANS | UPPER_BOUND,
)
@monotone_f
def lemma_3_upper_chain(f, p):
    r"""$D < \sum_k p_k \max_z f_{ik}(z) < F$."""
    x = Coordinate(f, p)
    return chain(x.D, "<", sum(p_k * f_k.max() for p_k, f_k in zip(x.p, x.f)), "<", x.F)


@claim(
    "Proof of Lemma 3: the ratio",
    source=PROOF_3,
    role="step",
    uses=[lemma_3_lower_chain, lemma_3_upper_chain, "lemma_1"],
)
@monotone_f
@forall(s=Reals(gt=0, lt=1))
def lemma_3_ratio_chain(f, p, s):
    r"""For $t \ge 1$, $E_v / D < 1 - p_u(t)\, g(u, v) / F < 1 - p_u(0)\, g(u, v) / F$. Here $p$ is $p(t)$,
    and by Lemma 1 $p_u(0) = s\, p_u(t)$ for some $s$ in $(0, 1)$."""
    x = Coordinate(f, p)
    start = s * x.p[u]
    return chain(x.E[v] / x.D, "<", 1 - x.p[u] * x.g(u, v) / x.F, "<", 1 - start * x.g(u, v) / x.F)


@claim(
    "Lemma 3 (read with Lemma 2's maximiser)",
    source=LEMMA_3,
    flaw=Flaw(
        "reading",
        "Lemma 2's point maximises a gap and not the fitness, so the sum taken there need not bound $D$. The paper "
        "takes over only $z_{\\min}$ from Lemma 2, and the lemma holds if $z_{\\max}$ maximises the fitness.",
    ),
    notation=PARK
    | MEANS
    | LEAST_GAPS
    | IMAGE
    | Notation(F=("$F$", r"$\sum_k f_{1k}(z_{\max})$"), c=("$c$", r"$p_u\, g(u, v) / F$")),
)
@monotone_f
def lemma_3_gap_reading(f, p):
    r"""$h(p)_{1v} < p_{1v} (1 - c)$ with $c = p_u\, g(u, v) / F$, where $F$ is now $\sum_k f_{1k}(z_{\max})$ and
    $z_{\max}$ maximises $f_{1a_2} - f_{1v}$, as it does in Lemma 2. With two letters, $a_2$ is $u$."""
    x = Coordinate(f, p)
    widest, F = x.G(1, v), 0
    # Of several maximisers, take the one with the greatest sum, which is the kindest to the lemma.
    for column in x.f.T:
        F = where(column[1] - column[v] >= widest, max(F, sum(column)), F)
    c = x.p[u] * x.g(u, v) / F
    note(F=F, c=c)
    return x.next[v] < x.p[v] * (1 - c)


@claim("Proposition 2", source="section 4, Proposition 2", uses=["prop_2_chain", lemma_3_upper_chain], amended=POSITIVE)
@every_state
def prop_2(f, p):
    r"""At every fully supported state $p$, and so at every $t$, $h(p)_{iu} > p_{iu} (1 + (1 - p_{iu}) c)$, where
    $c = g(u, b) / F > 0$ and $b$ is the second-best letter."""
    for x in coordinates(f, p):
        use(best_letter_grows, f=x.f, p=x.p, Pi=x.Pi)
        c = x.g(u, b) / x.F
        yield "growth", x.next[u] > x.p[u] * (1 + (1 - x.p[u]) * c)
        yield "rate", c > 0


@claim(
    "Proof of Proposition 2: the strict chain",
    source="section 4, proof of Proposition 2",
    role="step",
    uses=[lemma_3_identities],
    flaw=Flaw(
        "equality",
        "The first link is an equality when no gap depends on $z$, and the second when there are two letters.",
        where=[1, 2],
    ),
    notation=PARK | MEANS | LEAST_GAPS | Notation(b=("$b$", "the second-best letter", lambda m: m - 1)),
)
@monotone_f
def prop_2_chain(m, f, p):
    r"""$E_u - D > \sum_{k < u} p_k\, g(u, k) > g(u, b) \sum_{k < u} p_k = g(u, b) (1 - p_u)$."""
    x = Coordinate(f, p)
    by_letter = sum(x.p[k] * x.g(u, k) for k in range(m - 1))
    least = x.g(u, b)
    return chain(x.E[u] - x.D, ">", by_letter, ">", least * sum(x.p[:u]), "==", least * (1 - x.p[u]))


@claim(
    "The remark before Proposition 2 (read as following from it with the same constant)",
    source=REMARK,
    role="step",
    flaw=Flaw(
        "reading",
        "The best letter gains mass, so the factor in Proposition 2 shrinks below its first value. The remark does "
        "follow with $c/2$ for $c$, and it is true even with $c$.",
    ),
    notation=Notation(
        c=("$c$", "the constant of Proposition 2"),
        start=("$p_u(0)$", "the probability of the best letter at the start"),
        now=("$p_u(t)$", "the same later"),
    ),
)
@forall(c=Reals(gt=0), start=Reals(gt=0, lt=1 / 2), now=Reals(gt=0, lt=1 / 2))
def prop_2_remark_inference(c, start, now):
    r"""The remark follows from Proposition 2 alone: if $c > 0$ and $p_u(0) \le p_u(t) < 1/2$, then
    $1 + (1 - p_u(t)) c \ge 1 + (1 - p_u(0)) c$."""
    assume(start <= now, "the best letter has risen")
    return 1 + (1 - now) * c >= 1 + (1 - start) * c


@claim(
    "The remark before Proposition 2",
    source=REMARK,
    role="step",
    uses=[prop_2, prop_2_remark_inference],
)
@monotone_f
@forall(s=Reals(gt=0, le=1))
def prop_2_remark(f, p, s):
    r"""While $p_u < 1/2$, each step multiplies it by at least $1 + (1 - p_u(0)) c$, with Proposition 2's $c$.
    Here $p$ is $p(t)$, and by Lemma 1 $p_u(0) = s\, p_u(t)$ for some $s$ in $(0, 1]$."""
    x = Coordinate(f, p)
    assume(x.p[u] < 1 / 2, "the best letter is below one half")
    start, c = s * x.p[u], x.g(u, b) / x.F
    return x.next[u] >= x.p[u] * (1 + (1 - start) * c)
