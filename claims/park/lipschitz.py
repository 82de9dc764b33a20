"""Section 3: Proposition 1, then the steps of its proof in the paper's order."""

import math
from itertools import combinations

import numpy as np

from verify import (
    Array,
    Flaw,
    Integers,
    Reals,
    Sizes,
    Vector,
    assume,
    chain,
    claim,
    forall,
    maximum,
    minimum,
    note,
    slices,
    use,
)

from .constants import K_1, K_2, spread
from .model import h, norm, product
from .our_lipschitz import lipschitz_everywhere
from .scopes import LETTERS, VARIABLES, any_state, positive

STATEMENT, PROOF = "section 3, Proposition 1", "section 3, proof of Proposition 1"


def separation(m, p, q):
    """The distance between two states, under the proposition's hypotheses."""
    delta = norm(p - q)
    note(delta=delta)
    assume(delta > 0)
    assume(delta <= 1 / (2 * m))
    return delta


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


def small(m):
    return Reals(gt=0, le=1 / (2 * m))


pairs = forall(n=VARIABLES, m=LETTERS, f=positive, p=any_state, q=any_state)
# Two independent states are seldom close, so q is a share s of the way from p to r. s = 1 gives every q.
close_pairs = forall(n=VARIABLES, m=LETTERS, f=positive, p=any_state, r=any_state, s=Reals(gt=0, le=1))
shifts = forall(n=VARIABLES, m=LETTERS, f=positive, p=any_state, delta=small)
factors = forall(n=Sizes(1, 5), x=lambda n: Vector(Reals(ge=0, le=1), n), delta=small(2))


@claim(
    "Proposition 1",
    source=STATEMENT,
    uses=["prop_1_case_1", "prop_1_case_2_bound", "prop_1_denominator", "prop_1_constants"],
    repairs=["prop_1_as_printed", "prop_1_uniform", "prop_1_case_1"],
)
@forall(n=Sizes(1), m=Sizes(2), f=positive, p=any_state, r=any_state, s=Reals(gt=0, le=1))
def prop_1(n, m, f, p, r, s):
    r"""If $0 < \delta = \|p - q\| \le 1/(2m)$, then $\|h(p) - h(q)\| < K_2 \delta$. The constant is the
    proof's: $K_2 = (2m)^n K_1$, $K_1 = 2 R^2 \binom{n}{\lfloor n/2 \rfloor} n$ and $R = f_{\max}/f_{\min}$.
    Here $q = (1 - s) p + s r$. The paper's proof has a gap. Ours bounds the change in each product of marginals,
    and then in the numerator and the denominator of equation 1."""
    q = (1 - s) * p + s * r
    delta = norm(p - q)
    note(q=q, delta=delta)
    assume(delta > 0, "p and q differ")
    assume(delta <= 1 / (2 * m))
    use(lipschitz_everywhere, q=q)
    return norm(h(f, p) - h(f, q)) < K_2(n, m, spread(f)) * delta


def one_or_two(n, m):
    return Array(Integers(1, 2), (m,) * n)


def K_2_at_R_2(n, m):
    return K_2(n, m, 2)


@claim("Proposition 1 (fitness 1 or 2)", source=STATEMENT, best="K")
@forall(n=VARIABLES, m=LETTERS, f=one_or_two, c=any_state, a=any_state, b=any_state, s=Reals(gt=0, le=1))
def prop_1_best(n, m, f, c, a, b, s, K=K_2_at_R_2):
    r"""Proposition 1 for a fitness with the values 1 and 2: if $0 < \delta = \|p - q\| \le 1/(2m)$, then
    $\|h(p) - h(q)\| < K \delta$. The paper's Lipschitz constant $K$ is $K_2$ at $R = 2$.
    Here $p = (1 - s) c + s a$ and $q = (1 - s) c + s b$."""
    p, q = (1 - s) * c + s * a, (1 - s) * c + s * b
    note(p=p, q=q)
    return norm(h(f, p) - h(f, q)) < K(n, m) * separation(m, p, q)


@claim(
    "Proposition 1 (as printed)",
    source=STATEMENT,
    flaw=Flaw("equality", "The statement allows $p = q$, where both sides are 0."),
)
@pairs
def prop_1_as_printed(n, m, f, p, q):
    r"""If $\|p - q\| \le 1/(2m)$, then $\|h(p) - h(q)\| < K_2 \|p - q\|$."""
    assume(norm(p - q) <= 1 / (2 * m))
    return norm(h(f, p) - h(f, q)) < K_2(n, m, spread(f)) * norm(p - q)


@claim(
    "Proposition 1 (constant free of f)",
    source=STATEMENT,
    flaw=Flaw("reading", "It is written $K(n, m)$, but the constant must grow with the fitness ratio $R$."),
)
@pairs
def prop_1_uniform(n, m, f, p, q):
    r"""Proposition 1 with a constant that depends on $n$ and $m$ alone: $K_2$ without its factor $R^2$.
    Equality is allowed, so that a counterexample must exceed the bound."""
    delta = separation(m, p, q)
    return norm(h(f, p) - h(f, q)) <= K_2(n, m, 1) * delta


@claim(
    "No constant is free of f",
    source=STATEMENT,
    role="addition",
    argued="$R$ is arbitrary, so no $K(n, m)$ bounds the slope at $n = 1$, $m = 2$.",
)
@forall(R=Reals(ge=4))
def prop_1_unbounded(R):
    r"""For $R \ge 4$ and $f = (1, R)$, the states $p = (1 - 1/R, 1/R)$ and $q = (1 - 2/R, 2/R)$ meet
    Proposition 1's hypothesis, and the slope of $h$ between them exceeds $R/6$."""
    f, p, q = np.array([1, R]), np.array([[1 - 1 / R, 1 / R]]), np.array([[1 - 2 / R, 2 / R]])
    yield "close", norm(p - q) <= 1 / 4
    yield "steep", norm(h(f, p) - h(f, q)) > R / 6 * norm(p - q)


@claim("Proposition 1: the envelope", source=PROOF, role="step", uses=["equation_1"])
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
    "Proposition 1: the expansion",
    source=PROOF,
    role="step",
    flaw=Flaw("misprint", "The last term in the bracket has the wrong sign."),
)
@factors
def prop_1_expansion(n, x, delta):
    r"""$\prod (x_i - \delta) = \prod x_i - [\delta e_{n-1} - \delta^2 e_{n-2} + \dots + (-\delta)^n]$, where
    $e_k$ is the sum of the products of $k$ of the $x_i$."""
    return math.prod(x - delta) == math.prod(x) - (inner_terms(x, delta) + (-delta) ** n)


@claim("Proposition 1: the expansion (repaired)", source=PROOF, role="step", repairs=prop_1_expansion)
@factors
def prop_1_expansion_repaired(n, x, delta):
    r"""$\prod (x_i - \delta) = \prod x_i - [\delta e_{n-1} - \delta^2 e_{n-2} + \dots - (-\delta)^n]$."""
    return math.prod(x - delta) == math.prod(x) - (inner_terms(x, delta) - (-delta) ** n)


@claim("Proposition 1: the product bound", source=PROOF, role="step", uses=[prop_1_expansion])
@factors
def prop_1_product_bound(x, delta):
    r"""$\prod (x_i - \delta) \ge \prod x_i - D_\delta$, where $D_\delta = \prod (x_i + \delta) - \prod x_i$,
    whether or not a negative factor on the left is replaced by 0."""
    D_delta = math.prod(x + delta) - math.prod(x)
    yield "unclipped", math.prod(x - delta) >= math.prod(x) - D_delta
    yield "clipped", math.prod(maximum(x - delta, 0)) >= math.prod(x) - D_delta


@claim(
    "Proposition 1: the combined fraction",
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
    "Proposition 1: the fitness bounds",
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
    "Proposition 1: the summation",
    source=PROOF + ", case 1",
    role="step",
    uses=[prop_1_fitness_bounds],
    flaw=Flaw("error", "Summing over all points multiplies the term of degree $k$ by $m^k$, which is lost."),
)
@shifts
def prop_1_summation(n, f, p, delta):
    r"""Taking the sum inside $D_\delta$ gives $f_{\max} (\sum_k \Delta_k + \Delta_j) / f_{\min}^2 \le
    2 R^2 \binom{n}{\lfloor n/2 \rfloor} (\delta + \dots + \delta^n)$."""
    powers = sum(delta**k for k in range(1, n + 1))
    return by_extreme_fitness(f, Shifted(f, p, delta)) <= 2 * spread(f) ** 2 * math.comb(n, n // 2) * powers


@claim(
    "Proposition 1: the summation (repaired)",
    source=PROOF + ", case 1",
    role="step",
    repairs=prop_1_summation,
)
@forall(n=VARIABLES, m=LETTERS, p=any_state, delta=small)
def prop_1_summation_repaired(n, m, p, delta):
    r"""Summed over all points, $D_\delta$ gives $(1 + m\delta)^n - 1$."""
    return sum(product(p + delta) - product(p)) == (1 + m * delta) ** n - 1


@claim(
    "Proposition 1: the geometric sum",
    source=PROOF + ", case 1",
    role="step",
    flaw=Flaw("equality", "The two sides are equal at $n = 1$."),
)
@forall(n=Sizes(1, 8), delta=small(2))
def prop_1_geometric_sum(n, delta):
    r"""$\delta + \delta^2 + \dots + \delta^n < n\delta$."""
    return sum(delta**k for k in range(1, n + 1)) < n * delta


@claim(
    "Proposition 1: case 1",
    source=PROOF + ", case 1",
    role="step",
    uses=[prop_1_summation, prop_1_geometric_sum],
    flaw=Flaw("error", "The constant of case 1 ignores $m$, while the slope can grow in proportion to $m$."),
)
@forall(n=Sizes(1, 1), m=Sizes(2, 24), f=positive, p=any_state, q=any_state)
def prop_1_case_1(n, m, f, p, q):
    r"""$h(p)_{ij} - h(q)_{ij} < K_1 \delta$."""
    delta = separation(m, p, q)
    return h(f, p) - h(f, q) < K_1(n, spread(f)) * delta


def case_2_difference(sums):
    return sums.above / sum(sums.below) - sums.at_p / sum(sums.at_p)


def case_2_fraction(sums):
    return sums.numerator / (sum(sums.at_p) * sum(sums.below))


@claim(
    "Proposition 1: the identity of case 2",
    source=PROOF + ", case 2",
    role="step",
    uses=[prop_1_envelope, prop_1_product_bound],
    flaw=Flaw("error", "The product bound makes this an inequality, which is all that the proof needs."),
)
@shifts
def prop_1_case_2_identity(f, p, delta):
    r"""The upper envelope less $h(p)_{ij}$ equals
    $(N_j \sum_k \Delta_k + \Delta_j D_i) / (D_i \sum_x f(x) \prod (p - \delta))$."""
    sums = Shifted(f, p, delta)
    return case_2_difference(sums) == case_2_fraction(sums)


@claim(
    "Proposition 1: the identity of case 2 (repaired)",
    source=PROOF + ", case 2",
    role="step",
    repairs=prop_1_case_2_identity,
)
@shifts
def prop_1_case_2_identity_repaired(f, p, delta):
    r"""The upper envelope less $h(p)_{ij}$ is at most that fraction."""
    sums = Shifted(f, p, delta)
    return case_2_difference(sums) <= case_2_fraction(sums)


@claim(
    "Proposition 1: the bound of case 2",
    source=PROOF + ", case 2",
    role="step",
    uses=[prop_1_case_2_identity, prop_1_summation],
    flaw=Flaw("error", "It reuses the summation of case 1, and so drops the same powers of $m$."),
)
@shifts
def prop_1_case_2_bound(n, f, p, delta):
    r"""Case 2's fraction is below $K_1 \delta / \sum_x \prod (p - \delta)$."""
    sums = Shifted(f, p, delta)
    return case_2_fraction(sums) < K_1(n, spread(f)) * delta / sum(sums.lowered)


@claim(
    "Proposition 1: the denominator",
    source=PROOF + ", case 2",
    role="step",
    flaw=Flaw("equality", "The last link is an equality at the largest distance allowed.", where=2),
)
@forall(n=VARIABLES, m=LETTERS, p=any_state, delta=small)
def prop_1_denominator(n, m, p, delta):
    r"""$\sum_x \prod (p - \delta) \ge (1/m - \delta)^n > (2m)^{-n}$."""
    return chain(sum(product(maximum(p - delta, 0))), ">=", (1 / m - delta) ** n, ">", (2 * m) ** -n)


@claim("Proposition 1: the constants", source=PROOF, role="step")
@forall(n=Sizes(1, 10), m=Integers(2), R=Reals(ge=1))
def prop_1_constants(n, m, R):
    r"""$K_2 > K_1 \ge 2^n$: the second constant covers both cases, and each is exponential in $n$."""
    return chain(K_2(n, m, R), ">", K_1(n, R), ">=", 2**n)
