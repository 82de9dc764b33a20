"""Section 4, after the transient: Lemma 4 and Theorem 2.

The letter a_j has the index j - 1. The readings of Lemma 4 are stated for the first coordinate, which
`relabelling` shows to be no restriction.
"""

from itertools import pairwise

import numpy as np

from verify import Flaw, Monotone, Notation, Reals, Sizes, assume, chain, floor, forall, have, note, use

from .constants import Constants, overall_constants
from .model import Coordinate, coordinates, distance, error, first_state_after, orbit, u, v
from .notation import ENDS, GAPS, PARK, claim, marginals
from .our_coordinate import positive_rates, threshold_constants
from .our_numbers import outlasts
from .our_orbits import distance_contracts, middle_letter_decays
from .scopes import (
    LETTERS,
    POSITIVE,
    VARIABLES,
    any_state,
    every_coordinate,
    every_orbit,
    every_orbit_middle_letter,
    every_time,
    fully_supported,
    long_orbits,
)

LEMMA = "section 4, Lemma 4"
WINDOW = 8  # steps checked once the transient has passed


OUR_CONSTANTS = (
    POSITIVE
    + r" The rate $c_v$ and the threshold $K_2$ are the paper's. Our $c_2$ is its $L_2(t) / (2D)$, with $L_2$ at its "
    r"limit and $U$ for $D$. It gives no rate past the letter $a_2$, so for $j \ge 3$ both $c_j$ and the 2 in $K_j$ "
    r"are ours. $K$ depends on $p(0)$, as in the paper's proof."
)


def steps_after(time, T, f, p):
    """The pairs p(t), p(t + 1) for the first few t > time. An orbit that T steps do not take that far is no
    instance."""
    note(threshold=time)
    assume(time < T)
    return pairwise(orbit(f, first_state_after(time, f, p, T), WINDOW))


def middle_letters_contract(c, steps):
    note(c=c)
    return [following[0, 1:u] < (1 - c) * now[0, 1:u] for now, following in steps]


def worst_step(m, f, p, threshold):
    """The t, the letter a and the states p(t) and p(t + 1) at which a middle letter shrinks least."""
    first = max(floor(threshold) + 1, 0)
    states = orbit(f, p, first + WINDOW)
    places = [(t, a) for t in range(first, first + WINDOW) for a in range(1, m - 1)]
    t, a = max(places, key=lambda place: states[place[0] + 1][0, place[1]] / states[place[0]][0, place[1]])
    return t, a + 1, marginals(states[t]), marginals(states[t + 1])


def of_start(value):
    """Shows a value that Lemma 4's constants determine."""
    return lambda f, p: value(Constants(Coordinate(f, p)))


ORBITS = PARK | Notation(
    p=("$p(0)$", "the probabilities of the letters at the start", lambda p: marginals(p)),
    threshold=("$(m - 2) K$", "the end of the transient"),
)
CONTRACTION = (
    ORBITS
    | ENDS
    | GAPS
    | Notation(
        c=("$c$", "the least of the rates"),
        rates=(
            r"$(c_v, c_2, \dots)$",
            r"$p_u g(u, v) / F$ and each $p_u g(u, a_j) / (2U)$, where $F = \sum_k \max_z f_{1k}(z)$ and "
            r"$U = \sum_x f(x)$",
            of_start(lambda constants: constants.rates),
        ),
        step=(
            "$(t, a)$",
            "the generation and the letter that fail",
            lambda m, f, p, threshold: worst_step(m, f, p, threshold)[:2],
        ),
        now=(
            "$p(t)$",
            "with one variable, $p_k(t)$ is proportional to $p_k(0) f(k)^t$",
            lambda m, f, p, threshold: worst_step(m, f, p, threshold)[2],
        ),
        following=("$p(t + 1)$", "the next state", lambda m, f, p, threshold: worst_step(m, f, p, threshold)[3]),
    )
)


@claim(
    "Lemma 4",
    source=LEMMA,
    uses=["lemma_4_negative_term", "lemma_4_rate", "lemma_4_general_threshold", "lemma_4_mean_bound"],
    amended=OUR_CONSTANTS,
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


@claim("Lemma 4 again, run past long transients", source=LEMMA, role="addition", uses=[lemma_4], notation=ORBITS)
@long_orbits(Sizes(3, 4))
def lemma_4_long_orbits(m, T, f, p):
    r"""Lemma 4 at the first 8 steps past a transient shorter than $T$. The runs of Lemma 4 itself stop at small
    $t$, and so meet only the shortest transients."""
    constants = Constants(Coordinate(f, p))
    return middle_letters_contract(constants.c, steps_after((m - 2) * constants.K(), T, f, p))


@claim(
    "Lemma 4 (read with a transient free of the start, K = 10)",
    source=LEMMA,
    flaw=Flaw(
        "reading",
        "$K$ is said to depend on $i$ alone, but a lopsided start needs longer, as the proof itself says. The "
        "value 10 is ours, and the witness refutes only that value.",
    ),
    notation=CONTRACTION,
)
@long_orbits(Sizes(3, 4))
def lemma_4_uniform(m, T, f, p):
    r"""$p_a(t + 1) < (1 - c)\, p_a(t)$ for each middle letter $a$ and $t > (m - 2) K$, with Lemma 4's $c$ and one $K$
    for every $p(0)$, here $K = 10$."""
    return middle_letters_contract(Constants(Coordinate(f, p)).c, steps_after((m - 2) * 10, T, f, p))


@claim(
    "Lemma 4 (read with the printed threshold and our rate)",
    source=LEMMA,
    flaw=Flaw(
        "reading",
        "The threshold printed for the later letters makes the margin $L_j$ positive, which is all that the paper "
        "says of it. It is too early for our rate, but the paper gives none for these letters.",
    ),
    notation=CONTRACTION
    | Notation(
        A=(
            "$A_j$",
            r"$p_u g(u, a_j) / G(a_j, v)$ for $j = 2, \dots, m - 1$",
            of_start(lambda constants: [constants.A(a) for a in constants.middle]),
        ),
        K=("$K$", "the greatest $K_j$"),
        others=("$f_0$", "the fitness of the letters below $u$"),
        A_3=("$A_3$", "which fixes the fitness of $u$"),
    ),
)
# A short positive transient is rare among random fitnesses. So the best letter's fitness is given by way of A_3, which
# is below 1 exactly when K_3 is positive. Closer to 1, the numbers are too long to check by hand.
@forall(
    n=Sizes(1, 1), m=Sizes(4, 4), T=Sizes(2, 2), others=Monotone((3,)), p=fully_supported, A_3=Reals(gt=0, le=0.9999)
)
def lemma_4_printed_threshold(m, T, others, p, A_3):
    r"""$p_a(t + 1) < (1 - c)\, p_a(t)$ for each middle letter $a$ and $t > (m - 2) K$, with Lemma 4's $c$. Here $K$ is
    the greatest of $K_2 = \ln(2 / A_2) / c_v$ and $K_j = \ln(1 / A_j) / \min(c_v, c_2, \dots, c_{j-1})$ for
    $j \ge 3$, and $K > 0$ as in Theorem 2. The sides shown are $p_a(t) - p_a(t + 1)$ and $c\, p_a(t)$."""
    f = np.array([*others, others[-1] + A_3 * (others[-1] - others[v]) / p[0, u]])
    constants = Constants(Coordinate(f, p))
    K = max(constants.threshold(a, 2 if a == 1 else 1) for a in constants.middle)
    note(f=f, K=K, c=constants.c)
    assume(K > 0)
    for now, following in steps_after((m - 2) * K, T, f, p):
        yield now[0, 1:u] - following[0, 1:u] > constants.c * now[0, 1:u]


@claim("Theorem 2", source="section 4, Theorem 2", uses=["lemma_3", lemma_4, "theorem_2_norm"], amended=OUR_CONSTANTS)
@every_orbit
@every_time
def theorem_2(m, f, p, t):
    r"""$\|p^* - p(t + 1)\| < (1 - c) \|p^* - p(t)\|$ for $t > (m - 2) K$, with $0 < c < 1$. These are the least
    $c$ and the greatest $K$ that Lemma 4 gives over the coordinates; with two letters, $c$ is the least $c_v$ and
    $K = 0$. The paper says $K > 0$, but the formula may be negative, and then every $t$ is covered. The state $p^*$
    has all its mass on the best letters. This is about the orbit of $h$, and not about a finite sample. The paper's
    proof uses Lemma 4. Ours takes only its constants, and shows that the distance contracts from the first step, at
    a rate no worse."""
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


@claim(
    "Theorem 2 again, run past long transients",
    source="section 4, Theorem 2",
    role="addition",
    uses=[theorem_2],
    notation=ORBITS,
)
@long_orbits(Sizes(2, 4))
def theorem_2_long_orbits(m, T, f, p):
    r"""Theorem 2 at the first 8 steps past a transient shorter than $T$. The runs of Theorem 2 itself stop at
    small $t$, and so meet only the shortest transients."""
    c, K = overall_constants(f, p)
    note(c=c)
    for now, following in steps_after((m - 2) * K, T, f, p):
        yield distance(following) < (1 - c) * distance(now)


@claim("Proof of Theorem 2: the norm", source="section 4, proof of Theorem 2", role="step")
@forall(n=VARIABLES, m=LETTERS, p=any_state)
def theorem_2_norm(p):
    r"""$\|p^* - p\| = \max_i (1 - p_{iu}) = \max_i \sum_{k \ne u} p_{ik}$."""
    return chain(error(p), "==", max(1 - p[:, u]), "==", distance(p))
