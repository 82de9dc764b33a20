"""Section 3: the proof of Proposition 1 from case 2 to the end, step by step."""

from verify import (
    Flaw,
    Integers,
    Notation,
    Reals,
    Sizes,
    assume,
    chain,
    forall,
    maximum,
)

from .constants import K_1, K_2, spread
from .lipschitz_case_1 import (
    EXCESS,
    PROOF,
    Shifted,
    prop_1_envelope,
    prop_1_product_bound,
    prop_1_summation,
    shifts,
    small,
)
from .model import product
from .notation import FIRST_CONSTANT, PARK, claim
from .scopes import LETTERS, VARIABLES, any_state

CASE_2 = EXCESS | Notation(
    at_p=(
        "$N_j$",
        r"the same sums of $f \prod p$, which add up to $D_1$",
        lambda f, p, delta: Shifted(f, p, delta).at_p,
    ),
    below=(r"$\sum_x f(x) \prod (p - \delta)$", "over all points", lambda f, p, delta: sum(Shifted(f, p, delta).below)),
    fraction=("case 2's fraction", "for each $j$", lambda f, p, delta: case_2_fraction(Shifted(f, p, delta))),
)


LOWERED = Notation(
    lowered=(
        r"$\sum_x \prod (p - \delta)$",
        "over all points, with 0 for a negative factor",
        lambda p, delta: sum(product(maximum(p - delta, 0))),
    )
)


def case_2_difference(sums):
    return sums.above / sum(sums.below) - sums.at_p / sum(sums.at_p)


def case_2_fraction(sums):
    return sums.numerator / (sum(sums.at_p) * sum(sums.below))


@claim(
    "Proof of Proposition 1: the equals sign in case 2",
    source=PROOF + ", case 2",
    role="step",
    uses=[prop_1_envelope, prop_1_product_bound],
    flaw=Flaw("misprint", r"The sign $=$ should be $\le$, as it is in case 1, and that is all that the proof needs."),
    notation=CASE_2
    | Notation(
        above=("$U_j$", r"the same sums of $f \prod (p + \delta)$", lambda f, p, delta: Shifted(f, p, delta).above)
    ),
)
@shifts
def prop_1_case_2_identity(f, p, delta):
    r"""The upper envelope less $h(p)_{ij}$, which is $U_j / \sum_x f(x) \prod (p - \delta) - N_j / D_i$, equals case
    2's fraction $(N_j \sum_k \Delta_k + \Delta_j D_i) / (D_i \sum_x f(x) \prod (p - \delta))$."""
    assume(p >= delta)  # so that a counterexample owes nothing to clipping
    sums = Shifted(f, p, delta)
    return case_2_difference(sums) == case_2_fraction(sums)


@claim(
    "Proof of Proposition 1: the equals sign in case 2 (repaired)",
    source=PROOF + ", case 2",
    role="step",
    repairs=prop_1_case_2_identity,
    amended="The paper has an equality.",
)
@shifts
def prop_1_case_2_identity_repaired(f, p, delta):
    r"""The upper envelope less $h(p)_{ij}$ is at most that fraction."""
    sums = Shifted(f, p, delta)
    return case_2_difference(sums) <= case_2_fraction(sums)


@claim(
    "Proof of Proposition 1: the bound of case 2",
    source=PROOF + ", case 2",
    role="step",
    uses=[prop_1_case_2_identity, prop_1_summation],
    flaw=Flaw("error", "It reuses the summation of case 1, and so drops the same powers of $m$."),
    notation=CASE_2 | FIRST_CONSTANT | LOWERED,
)
@shifts
def prop_1_case_2_bound(n, f, p, delta):
    r"""Case 2's fraction $(N_j \sum_k \Delta_k + \Delta_j D_i) / (D_i \sum_x f(x) \prod (p - \delta))$ is at most
    $K_1 \delta / \sum_x \prod (p - \delta)$. The paper's inequality is strict. Equality is allowed here, so that a
    counterexample must exceed the bound."""
    assume(p >= delta)  # so that a counterexample owes nothing to clipping
    sums = Shifted(f, p, delta)
    return case_2_fraction(sums) <= K_1(n, spread(f)) * delta / sum(sums.lowered)


@claim(
    "Proof of Proposition 1: the strict bound on the denominator",
    source=PROOF + ", case 2",
    role="step",
    flaw=Flaw("equality", "The last link is an equality at the largest distance allowed.", where=2),
    notation=PARK | LOWERED,
)
@forall(n=VARIABLES, m=LETTERS, p=any_state, delta=small)
def prop_1_denominator(n, m, p, delta):
    r"""$\sum_x \prod (p - \delta) \ge (1/m - \delta)^n > (2m)^{-n}$."""
    return chain(sum(product(maximum(p - delta, 0))), ">=", (1 / m - delta) ** n, ">", (2 * m) ** -n)


@claim("Proof of Proposition 1: the constants", source=PROOF, role="step")
@forall(n=Sizes(1, 10), m=Integers(2), R=Reals(ge=1))
def prop_1_constants(n, m, R):
    r"""$K_2 > K_1 \ge 2^n$: the second constant covers both cases, and each is exponential in $n$."""
    return chain(K_2(n, m, R), ">", K_1(n, R), ">=", 2**n)
