"""Section 4, after the transient: Lemma 4 and Theorem 2.

The letter a_j has the index j - 1. The steps and the readings of Lemma 4 are stated for the first coordinate, which
`relabelling` shows to be no restriction.
"""

from itertools import pairwise

from verify import Choice, Flaw, Sizes, assume, chain, claim, forall, have, note, use

from .constants import Constants, overall_constants
from .model import Coordinate, coordinates, distance, error, first_state_after, orbit, u, v
from .our_coordinate import positive_rates, threshold_constants
from .our_numbers import outlasts
from .our_orbits import distance_contracts, middle_letter_decays
from .scopes import (
    LETTERS,
    VARIABLES,
    any_state,
    every_coordinate,
    every_orbit,
    every_orbit_middle_letter,
    every_time,
    long_orbits,
    monotone_f,
    monotone_f_middle_letter,
)

LEMMA, PROOF = "section 4, Lemma 4", "section 4, proof of Lemma 4"
WINDOW = 8  # steps checked once the transient has passed
BEYOND_THE_WINDOW = f"The first {WINDOW} steps past the threshold are checked, where that is below $T$."


def steps_after(time, T, f, p):
    """The pairs p(t), p(t + 1) for the first few t > time. An orbit that T steps do not take that far is no
    instance."""
    note(threshold=time)
    assume(time < T)
    return pairwise(orbit(f, first_state_after(time, f, p, T), WINDOW))


def middle_letters_contract(c, steps):
    note(c=c)
    return [following[0, 1:u] < (1 - c) * now[0, 1:u] for now, following in steps]


@claim(
    "Lemma 4",
    source=LEMMA,
    uses=["lemma_4_negative_term", "lemma_4_rate", "lemma_4_general_threshold", "lemma_4_mean_bound"],
    repairs=["lemma_4_uniform", "lemma_4_printed_threshold"],
)
@every_orbit_middle_letter
@every_time
@every_coordinate
def lemma_4(m, f, p, t, i):
    r"""$p_a(t + 1) < (1 - c)\, p_a(t)$ for each middle letter $a$ and $t > (m - 2) K$. The constants come
    from $p(0)$: $c_j = p_u\, g(u, a_j) / (2U)$ with $U = \sum_x f(x)$, $c = \min(c_v, c_2, \dots, c_{m-1})$,
    $A_j = p_u\, g(u, a_j) / G(a_j, v)$, $K_j = \ln(2 / A_j) / \min(c_v, c_2, \dots, c_{j-1})$ and
    $K = \max_j K_j$. The paper inducts on the letters. Our proof shows that the total mass below each letter
    contracts from the first step."""
    x = Coordinate(f, p[0], i)
    constants = Constants(x)
    for a in constants.middle:
        use(threshold_constants, f=x.f, p=x.p, Pi=x.Pi, a=a)
    K = constants.K()
    note(c=constants.c, K=K)
    assume(t > (m - 2) * K, "the transient is over")
    for a in constants.middle:
        use(outlasts, t=t, K=K, passes=m - 2)
        have(t >= constants.threshold(a, 2))
        use(middle_letter_decays, a=a)
        yield p[t + 1][i, a] < (1 - constants.c) * p[t][i, a]


@claim("Lemma 4 (on long orbits)", source=LEMMA, role="step", uses=[lemma_4])
@long_orbits(Sizes(3, 4))
def lemma_4_long_orbits(m, T, f, p):
    r"""Lemma 4 at the first 8 steps past a transient shorter than $T$. The runs of Lemma 4 itself stop at small
    $t$, and so meet only the shortest transients."""
    constants = Constants(Coordinate(f, p))
    return middle_letters_contract(constants.c, steps_after((m - 2) * constants.K(), T, f, p))


@claim(
    "Lemma 4 (transient free of the start)",
    source=LEMMA,
    flaw=Flaw(
        "reading",
        "$K$ is said to depend on $i$ alone, but a lopsided start needs longer, as the proof admits.",
    ),
)
@long_orbits(Sizes(3, 4))
def lemma_4_uniform(m, T, f, p):
    r"""Lemma 4 with one $K$ for every $p(0)$, here $K = 10$."""
    return middle_letters_contract(Constants(Coordinate(f, p)).c, steps_after((m - 2) * 10, T, f, p))


@claim(
    "Lemma 4 (with the printed threshold)",
    source=LEMMA,
    flaw=Flaw(
        "reading",
        "The threshold printed for later letters makes $L$ positive, but not large enough to give the rate.",
    ),
)
@long_orbits(Sizes(3, 4))
def lemma_4_printed_threshold(m, T, f, p):
    r"""Lemma 4 with $K_j = \ln(1 / A_j) / \min(c_v, c_2, \dots, c_{j-1})$ for $j \ge 3$, and
    $K_2$ unchanged."""
    constants = Constants(Coordinate(f, p))
    K = max(constants.threshold(a, 2 if a == 1 else 1) for a in constants.middle)
    return middle_letters_contract(constants.c, steps_after((m - 2) * K, T, f, p))


@claim("Lemma 4: a negative term", source=PROOF, role="step", uses=["lemma_2_chain"])
@monotone_f_middle_letter
def lemma_4_negative_term(m, f, p):
    r"""If $D < E_{a_2}$, then $p_k\, g(k, a_2) < p_v G(a_2, v)$ for some $k > a_2$."""
    x, a = Coordinate(f, p), 1
    assume(x.E[a] > x.D, "the letter is above the mean")
    return any([x.p[k] * x.g(k, a) < x.p[v] * x.G(a, v) for k in range(a + 1, m)])  # noqa: C419


@claim(
    "Lemma 4: the chains",
    source=PROOF,
    role="step",
    uses=["lemma_1", "lemma_2_chain"],
    flaw=Flaw(
        "equality",
        "The links that fail are equalities at $t = 0$, or where $u$ is the only letter above $a$.",
        where=["second letter: link 1", "second letter: link 2", "later letters: link 2"],
    ),
)
@monotone_f_middle_letter
@forall(t=Choice(0, 1))
def lemma_4_chain(m, f, p, t):
    r"""$L_j(t) = p_u(0)\, g(u, a_j) - G(a_j, v) \sum_{k < a_j} p_k(t)$ lies, by two strict links, below
    $\sum_{k > a_j} p_k(t)\, g(k, a_j) - \sum_{k < a_j} p_k(t)\, G(a_j, k)$."""
    x = Coordinate(f, p)
    constants, state = Constants(x), orbit(f, p, t)[t]
    now = state[0]
    for a in constants.middle:
        gain = sum(now[k] * x.g(k, a) for k in range(a + 1, m))
        loss = sum(now[k] * x.G(a, k) for k in range(a))
        name, p_u = ("second letter", now[u]) if a == 1 else ("later letters", x.p[u])
        yield name, chain(constants.L(a, state), "<", p_u * x.g(u, a) - loss, "<", gain - loss)


@claim("Lemma 4: the threshold", source=PROOF, role="step", uses=["lemma_3_orbit"], argued=BEYOND_THE_WINDOW)
@long_orbits(Sizes(3, 4))
def lemma_4_threshold(T, f, p):
    r"""$L_2(t) > 0$ for $t > \ln(1 / A_2) / c_v$."""
    constants = Constants(Coordinate(f, p))
    for now, _ in steps_after(constants.threshold(1, 1), T, f, p):
        yield constants.L(1, now) > 0


@claim(
    "Lemma 4: the rate",
    source=PROOF,
    role="step",
    uses=[lemma_4_threshold, lemma_4_chain],
    argued=BEYOND_THE_WINDOW,
)
@long_orbits(Sizes(3, 4))
def lemma_4_rate(T, f, p):
    r"""$p_{a_2}(t + 1) / p_{a_2}(t) < 1 - L_2(t) / (2 D(t))$ for $t > K_2$."""
    constants = Constants(Coordinate(f, p))
    for now, following in steps_after(constants.threshold(1, 2), T, f, p):
        yield following[0, 1] < now[0, 1] * (1 - constants.L(1, now) / (2 * Coordinate(f, now).D))


@claim(
    "Lemma 4: the later thresholds",
    source=PROOF,
    role="step",
    uses=[lemma_4_rate, lemma_4_chain],
    argued=BEYOND_THE_WINDOW,
)
@long_orbits(Sizes(4, 5))
@forall(j=lambda m: Choice(*range(3, m)))
def lemma_4_general_threshold(T, f, p, j):
    r"""$L_j(t) > 0$ for $t > \ln(1 / A_j) / \min(c_v, c_2, \dots, c_{j-1})$. This is for $j \ge 3$, since
    $j = 2$ is the first threshold."""
    constants, a = Constants(Coordinate(f, p)), j - 1
    for now, _ in steps_after(constants.threshold(a, 1), T, f, p):
        yield constants.L(a, now) > 0


@claim("Lemma 4: the bound on the mean", source=PROOF, role="step")
@monotone_f
def lemma_4_mean_bound(f, p):
    r"""$D < U = \sum_k \sum_z f_{ik}(z)$."""
    x = Coordinate(f, p)
    return x.D < x.U


@claim("Theorem 2", source="section 4, Theorem 2", uses=["lemma_3", lemma_4, "theorem_2_norm"])
@every_orbit
@every_time
def theorem_2(m, f, p, t):
    r"""$\|p^* - p(t + 1)\| < (1 - c) \|p^* - p(t)\|$ for $t > (m - 2) K$, with $0 < c < 1$. These are the least
    $c$ and the greatest $K$ that Lemma 4 gives over the coordinates. Our proof does not go through Lemma 4: it
    shows that the distance contracts from the first step, at a rate no worse."""
    for x in coordinates(f, p[0]):
        use(positive_rates, f=x.f, p=x.p, Pi=x.Pi)
        for a in range(1, m - 1):
            use(threshold_constants, f=x.f, p=x.p, Pi=x.Pi, a=a)
    c, K = overall_constants(f, p[0])
    note(c=c, K=K)
    assume(t > (m - 2) * K, "the transient is over")
    use(distance_contracts, c=c, M=[x.F for x in coordinates(f, p[0])])
    yield "rate", 0 < c < 1
    yield "contraction", error(p[t + 1]) < (1 - c) * error(p[t])


@claim("Theorem 2 (on long orbits)", source="section 4, Theorem 2", role="step", uses=[theorem_2])
@long_orbits(Sizes(2, 4))
def theorem_2_long_orbits(m, T, f, p):
    r"""Theorem 2 at the first 8 steps past a transient shorter than $T$. The runs of Theorem 2 itself stop at
    small $t$, and so meet only the shortest transients."""
    c, K = overall_constants(f, p)
    note(c=c)
    for now, following in steps_after((m - 2) * K, T, f, p):
        yield distance(following) < (1 - c) * distance(now)


@claim("Theorem 2: the norm", source="section 4, proof of Theorem 2", role="step")
@forall(n=VARIABLES, m=LETTERS, p=any_state)
def theorem_2_norm(p):
    r"""$\|p^* - p\| = \max_i (1 - p_{iu}) = \max_i \sum_{k \ne u} p_{ik}$."""
    return chain(error(p), "==", max(1 - p[:, u]), "==", distance(p))
