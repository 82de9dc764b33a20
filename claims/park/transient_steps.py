"""Section 4: the steps of the proof of Lemma 4.

They are stated for the first coordinate, which `relabelling` shows to be no restriction. The letter a_j has the
index j - 1.
"""

from verify import Choice, Flaw, Integers, Notation, Sizes, assume, chain, forall, have, use

from .constants import Constants
from .model import Coordinate, orbit, u, v
from .notation import ENDS, GAPS, PARK, claim, marginals
from .our_coordinate import middle_letter_ratio, threshold_constants
from .our_numbers import log_decay
from .our_orbits import best_letter_stays_ahead, tail_decays
from .scopes import (
    every_orbit_middle_letter,
    every_time,
    monotone,
    monotone_f,
    monotone_f_middle_letter,
    orbits,
)
from .transient import ORBITS

PROOF = "section 4, proof of Lemma 4"


@claim("Proof of Lemma 4: a negative term", source=PROOF, role="step", uses=["lemma_2_chain"])
@monotone_f_middle_letter
def lemma_4_negative_term(m, f, p):
    r"""If $D < E_{a_2}$, then $p_k\, g(k, a_2) < p_v G(a_2, v)$ for some $k > a_2$."""
    x, a = Coordinate(f, p), 1
    assume(x.E[a] > x.D, "the letter is above the mean")
    return any([x.p[k] * x.g(k, a) < x.p[v] * x.G(a, v) for k in range(a + 1, m)])  # noqa: C419


@claim(
    "Proof of Lemma 4: the strict chains",
    source=PROOF,
    role="step",
    uses=["lemma_1", "lemma_2_chain"],
    flaw=Flaw(
        "equality",
        "The links that fail are equalities at $t = 0$, or where $u$ is the only letter above $a$.",
        where=["second letter: link 1", "second letter: link 2", "later letters: link 2"],
    ),
    notation=ORBITS
    | ENDS
    | GAPS
    | Notation(
        now=("$p(t)$", "the state at $t$", lambda f, p, t: marginals(orbit(f, p, t)[t])),
        L=(
            "$L_j(t)$",
            r"for $j = 2, \dots, m - 1$",
            lambda m, f, p, t: [Constants(Coordinate(f, p)).L(a, orbit(f, p, t)[t]) for a in range(1, m - 1)],
        ),
    ),
)
@monotone_f_middle_letter
@forall(t=Choice(0, 1))
def lemma_4_chain(m, f, p, t):
    r"""$L_j(t) = p_u(0)\, g(u, a_j) - G(a_j, v) \sum_{k < a_j} p_k(t)$ lies, by two strict links, below
    $\sum_{k > a_j} p_k(t)\, g(k, a_j) - \sum_{k < a_j} p_k(t)\, G(a_j, k)$. The term between them is
    $p_u\, g(u, a_j) - \sum_{k < a_j} p_k(t)\, G(a_j, k)$, with $p_u$ taken at $t$ for $j = 2$
    and at 0 for the others."""
    x = Coordinate(f, p)
    constants, state = Constants(x), orbit(f, p, t)[t]
    now = state[0]
    for a in constants.middle:
        gain = sum(now[k] * x.g(k, a) for k in range(a + 1, m))
        loss = sum(now[k] * x.G(a, k) for k in range(a))
        name, p_u = ("second letter", now[u]) if a == 1 else ("later letters", x.p[u])
        yield name, chain(constants.L(a, state), "<", p_u * x.g(u, a) - loss, "<", gain - loss)


def use_decay(f, p, t, a):
    """Our argument that L_j(t) > 0 past the threshold. The paper's is the same for a_2."""
    start = Coordinate(f, p[0])
    constants = Constants(start)
    r = min(constants.rates[:a])
    use(tail_decays, i=0, a=a, r=r)
    use(log_decay, r=r, B=1 / constants.A(a))
    have(1 / constants.A(a) * (1 - r) ** t < 1)


@claim(
    "Proof of Lemma 4: the first threshold",
    source=PROOF,
    role="step",
    uses=["lemma_3"],
    notation=PARK | Notation(threshold=r"$\ln(1 / A_2) / c_v$"),
)
@every_orbit_middle_letter
@every_time
def lemma_4_threshold(f, p, t):
    r"""$L_2(t) > 0$ for $t > \ln(1 / A_2) / c_v$."""
    start = Coordinate(f, p[0])
    constants = Constants(start)
    use(threshold_constants, f=start.f, p=start.p, Pi=start.Pi, a=1)
    threshold = constants.threshold(1, 1)
    assume(t > threshold)
    use_decay(f, p, t, 1)
    return constants.L(1, p[t]) > 0


@claim(
    "Proof of Lemma 4: the rate of the second letter",
    source=PROOF,
    role="step",
    uses=[lemma_4_threshold, lemma_4_chain],
    notation=PARK | Notation(K_2="$K_2$"),
)
@every_orbit_middle_letter
@every_time
def lemma_4_rate(f, p, t):
    r"""$p_{a_2}(t + 1) / p_{a_2}(t) < 1 - L_2(t) / (2 D(t))$ for $t > K_2 = \ln(2 / A_2) / c_v$."""
    start, x = Coordinate(f, p[0]), Coordinate(f, p[t])
    constants = Constants(start)
    use(threshold_constants, f=start.f, p=start.p, Pi=start.Pi, a=1)
    K_2 = constants.threshold(1, 2)
    assume(t > K_2)
    use(lemma_4_threshold)
    use(best_letter_stays_ahead)
    use(middle_letter_ratio, f=x.f, p=x.p, Pi=x.Pi, a=1, s=start.p[u])
    have(sum(x.Pi) == 1)
    return p[t + 1][0, 1] < p[t][0, 1] * (1 - constants.L(1, p[t]) / (2 * x.D))


@claim(
    "Proof of Lemma 4: the later thresholds",
    source=PROOF,
    role="step",
    uses=[lemma_4_rate, lemma_4_chain],
    amended=r"The rates $c_j$ for $j \ge 3$ are ours, since the paper gives none.",
    notation=PARK
    | Notation(
        a=("$a$", "the letter $a_j$, which is $j - 1$ when counted from 0"),
        threshold=r"$\ln(1 / A_j) / \min(c_v, \dots, c_{j-1})$",
    ),
)
@forall(n=Sizes(1), m=Sizes(4), f=monotone, p=orbits, t=Sizes(0), a=lambda m: Integers(2, m - 2))
def lemma_4_general_threshold(f, p, t, a):
    r"""$L_j(t) > 0$ for $t > \ln(1 / A_j) / \min(c_v, c_2, \dots, c_{j-1})$. This is for $j \ge 3$, since
    $j = 2$ is the first threshold."""
    start = Coordinate(f, p[0])
    constants = Constants(start)
    use(threshold_constants, f=start.f, p=start.p, Pi=start.Pi)
    threshold = constants.threshold(a, 1)
    assume(t > threshold)
    use_decay(f, p, t, a)
    return constants.L(a, p[t]) > 0


@claim("Proof of Lemma 4: the bound on the mean", source=PROOF, role="step")
@monotone_f
def lemma_4_mean_bound(f, p):
    r"""$D < U = \sum_k \sum_z f_{ik}(z)$."""
    x = Coordinate(f, p)
    return x.D < x.U
