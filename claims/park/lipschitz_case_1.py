"""Section 3: the proof of Proposition 1 up to the end of case 1, step by step."""

import math
from itertools import combinations

import numpy as np

from verify import (
    Flaw,
    Notation,
    Reals,
    Sizes,
    Vector,
    forall,
    maximum,
    minimum,
    slices,
)

from .constants import K_1, spread
from .lipschitz import separation
from .model import h, mean_fitness, product
from .notation import FIRST_CONSTANT, PARK, SPREAD, claim
from .scopes import LETTERS, VARIABLES, any_state, positive

PROOF = "section 3, proof of Proposition 1"


class Shifted:
    """The sums over z in the proof, as vectors over the letters j of the first coordinate."""

    def __init__(self, f, p, delta):
        def weigh(weights):
            return (slices(f, 0) * weights.reshape(len(f), -1)).sum(axis=1)

        self.lowered = product(maximum(p - delta, 0))
        self.at_p = weigh(product(p))
        self.below = weigh(self.lowered)
        self.above = weigh(product(minimum(p + delta, 1)))
        self.excess = weigh(product(p + delta) - product(p))  # of D_delta
        self.numerator = self.at_p * sum(self.excess) + self.excess * sum(self.at_p)


FACTORS = PARK | Notation(x=("$x$", "the probabilities of the letters of one point"))
EXCESS = PARK | Notation(
    excess=(
        r"$\Delta_j$",
        r"for each $j$, the sum of $f D_\delta$ over the points with $x_1 = j$, where "
        r"$D_\delta = \prod (p + \delta) - \prod p$",
        lambda f, p, delta: Shifted(f, p, delta).excess,
    )
)


def small(m):
    return Reals(gt=0, le=1 / (2 * m))


# Two independent states are seldom close, so q is a share s of the way from p to r. s = 1 gives every q.
close_pairs = forall(n=VARIABLES, m=LETTERS, f=positive, p=any_state, r=any_state, s=Reals(gt=0, le=1))
shifts = forall(n=VARIABLES, m=LETTERS, f=positive, p=any_state, delta=small)
factors = forall(n=Sizes(1, 5), x=lambda n: Vector(Reals(ge=0, le=1), n), delta=small(2))


@claim("Proof of Proposition 1: the envelope", source=PROOF, role="step", uses=["equation_1"])
@close_pairs
def prop_1_envelope(m, f, p, r, s):
    r"""Moving each entry of $p$ by $\delta$, within $[0, 1]$, down in the numerator of equation 1 and up in
    its denominator bounds $h(q)_{ij}$ from below. The opposite moves bound it from above."""
    q = (1 - s) * p + s * r
    sums, image = Shifted(f, p, separation(m, p, q)), h(f, q)[0]
    yield "below", sums.below / sum(sums.above) <= image
    yield "above", image <= sums.above / sum(sums.below)


def inner_terms(x, delta):
    """The bracket in the expansion of the product of x - delta, without its last term."""
    n = len(x)
    return -sum((-delta) ** k * sum(map(math.prod, combinations(x, n - k))) for k in range(1, n))


@claim(
    "Proof of Proposition 1: the expansion (as printed)",
    source=PROOF,
    role="step",
    flaw=Flaw("misprint", "The last term in the bracket has the wrong sign. The bound that follows is not affected."),
    notation=FACTORS
    | Notation(
        e=(
            "$e_k$",
            r"for $k = 1, \dots, n$",
            lambda n, x: [sum(map(math.prod, combinations(x, k))) for k in range(1, n + 1)],
        )
    ),
)
# With fewer factors the last term is also the first or the second, and a factor below delta would be clipped.
@forall(n=Sizes(3, 5), x=lambda n: Vector(Reals(ge=1 / 4, le=1), n), delta=small(2))
def prop_1_expansion(n, x, delta):
    r"""$\prod (x_i - \delta) = \prod x_i - [\delta e_{n-1} - \delta^2 e_{n-2} + \dots + (-\delta)^n]$, where
    $e_k$ is the sum of the products of $k$ of the $x_i$."""
    return math.prod(x - delta) == math.prod(x) - (inner_terms(x, delta) + (-delta) ** n)


@claim(
    "Proof of Proposition 1: the expansion (repaired)",
    source=PROOF,
    role="step",
    repairs=prop_1_expansion,
    amended="The last term has the other sign.",
    notation=FACTORS,
)
@factors
def prop_1_expansion_repaired(n, x, delta):
    r"""$\prod (x_i - \delta) = \prod x_i - [\delta e_{n-1} - \delta^2 e_{n-2} + \dots - (-\delta)^n]$."""
    return math.prod(x - delta) == math.prod(x) - (inner_terms(x, delta) - (-delta) ** n)


@claim(
    "Proof of Proposition 1: the product bound", source=PROOF, role="step", uses=[prop_1_expansion], notation=FACTORS
)
@factors
def prop_1_product_bound(x, delta):
    r"""$\prod (x_i - \delta) \ge \prod x_i - D_\delta$, where $D_\delta = \prod (x_i + \delta) - \prod x_i$,
    whether or not a negative factor on the left is replaced by 0."""
    D_delta = math.prod(x + delta) - math.prod(x)
    yield "unclipped", math.prod(x - delta) >= math.prod(x) - D_delta
    yield "clipped", math.prod(maximum(x - delta, 0)) >= math.prod(x) - D_delta


@claim(
    "Proof of Proposition 1: the combined fraction",
    source=PROOF + ", case 1",
    role="step",
    uses=[prop_1_envelope, prop_1_product_bound],
)
@close_pairs
def prop_1_combined_fraction(m, f, p, r, s):
    r"""$h(p)_{ij} - h(q)_{ij}$ is at most
    $(N_j \sum_k \Delta_k + \Delta_j D_i) / (D_i \sum_x f(x) \prod (p + \delta))$,
    where $N_j = p_{ij} E_{ij}$ and $\Delta_j = \sum_z f_{ij}(z) D_\delta$."""
    q = (1 - s) * p + s * r
    sums = Shifted(f, p, separation(m, p, q))
    return h(f, p)[0] - h(f, q)[0] <= sums.numerator / (sum(sums.at_p) * sum(sums.above))


def by_extreme_fitness(f, sums):
    return f.max() * (sum(sums.excess) + sums.excess) / f.min() ** 2


@claim(
    "Proof of Proposition 1: the fitness bounds",
    source=PROOF + ", case 1",
    role="step",
    uses=[prop_1_combined_fraction],
)
@shifts
def prop_1_fitness_bounds(f, p, delta):
    r"""Since $f_{\min} \le D_i \le f_{\max}$, the combined fraction is below
    $f_{\max} (\sum_k \Delta_k + \Delta_j) / f_{\min}^2$."""
    sums = Shifted(f, p, delta)
    return sums.numerator / (sum(sums.at_p) * sum(sums.above)) < by_extreme_fitness(f, sums)


@claim(
    "Proof of Proposition 1: the summation",
    source=PROOF + ", case 1",
    role="step",
    uses=[prop_1_fitness_bounds],
    flaw=Flaw(
        "error",
        "Summing over all points multiplies the term of degree $k$ by $m^k$, which is lost. The proposition itself "
        "is true.",
    ),
    notation=EXCESS | SPREAD,
)
@shifts
def prop_1_summation(n, f, p, delta):
    r"""For each letter $j$, $f_{\max} (\sum_k \Delta_k + \Delta_j) / f_{\min}^2 \le
    2 R^2 \binom{n}{\lfloor n/2 \rfloor} (\delta + \dots + \delta^n)$. The paper gets this by summing $D_\delta$ over
    the points, term by term. Proposition 1 does not ask for a monotonic fitness."""
    powers = sum(delta**k for k in range(1, n + 1))
    return by_extreme_fitness(f, Shifted(f, p, delta)) <= 2 * spread(f) ** 2 * math.comb(n, n // 2) * powers


@claim(
    "Proof of Proposition 1: the summation (repaired)",
    source=PROOF + ", case 1",
    role="step",
    repairs=prop_1_summation,
    amended="It has the powers of $m$ that the paper drops.",
)
@forall(n=VARIABLES, m=LETTERS, p=any_state, delta=small)
def prop_1_summation_repaired(n, m, p, delta):
    r"""Summed over all points, $D_\delta$ gives $(1 + m\delta)^n - 1$."""
    return sum(product(p + delta) - product(p)) == (1 + m * delta) ** n - 1


@claim(
    "Proof of Proposition 1: the strict bound on the geometric sum",
    source=PROOF + ", case 1",
    role="step",
    flaw=Flaw("equality", "The two sides are equal at $n = 1$."),
)
@forall(n=Sizes(1, 8), delta=small(2))
def prop_1_geometric_sum(n, delta):
    r"""$\delta + \delta^2 + \dots + \delta^n < n\delta$."""
    return sum(delta**k for k in range(1, n + 1)) < n * delta


@claim(
    "Proof of Proposition 1: the bound on the geometric sum (repaired)",
    source=PROOF + ", case 1",
    role="step",
    repairs=prop_1_geometric_sum,
    amended="Equality is allowed. An earlier link of the chain is strict, so the proof needs no more.",
)
@forall(n=Sizes(1, 8), delta=small(2))
def prop_1_geometric_sum_repaired(n, delta):
    r"""$\delta + \delta^2 + \dots + \delta^n \le n\delta$."""
    return sum(delta**k for k in range(1, n + 1)) <= n * delta


@claim(
    "Proof of Proposition 1: the constant of case 1",
    source=PROOF + ", case 1",
    role="step",
    uses=[prop_1_summation, prop_1_geometric_sum],
    flaw=Flaw(
        "error",
        "The constant of case 1 ignores $m$, while the slope can grow in proportion to $m$. The proposition's own "
        "constant $K_2$ is large enough.",
    ),
    notation=PARK
    | FIRST_CONSTANT
    | Notation(
        mean_p=(
            "$D(p)$",
            r"$\sum_j f(j)\, p_j$, so that $h(p)_j = f(j)\, p_j / D(p)$",
            lambda f, p: mean_fitness(f, p),
        ),
        mean_q=("$D(q)$", "the same for $q$", lambda f, q: mean_fitness(f, q)),
        j=("$j$", "the letter at which $h(p) - h(q)$ is greatest", lambda f, p, q: np.argmax(h(f, p) - h(f, q)) + 1),
    ),
)
@forall(n=Sizes(1, 1), m=Sizes(2, 24), f=positive, p=any_state, q=any_state)
def prop_1_case_1(n, m, f, p, q):
    r"""$h(p)_{ij} - h(q)_{ij} < K_1 \delta$."""
    delta = separation(m, p, q)
    return h(f, p) - h(f, q) < K_1(n, spread(f)) * delta
