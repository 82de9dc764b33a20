"""Theorem 2.2, the schema theorem: as printed, repaired, and under other readings."""

import numpy as np

from verify import (
    Choice,
    Counts,
    Flaw,
    Integers,
    Sizes,
    Vector,
    assume,
    claim,
    forall,
    have,
    note,
    use,
)

from .lemmas import positive_totals, use_schema_bound
from .model import STAR, Population, by_individual, by_type, disruption, locus, order, spm
from .scopes import (
    any_population,
    any_schema,
    assume_injective,
    assume_represented,
    every_population,
    every_rate,
    every_schema,
    fitness,
    schema,
    some_points,
)
from .small_spaces import (
    MUTATIONS,
    expectation,
    next_populations,
    printed_order,
    representation,
    selected,
    symbols,
    word,
)

THEOREM = "Theorem 2.2"
either_mutation = forall(mutation=Choice(*MUTATIONS))


def terms(alpha, n, f, H, p_c, p_m):
    """S, a and b, for a schema that the population represents."""
    assume_represented(alpha, n, H)
    S, a, b = selected(alpha, n, f, H), disruption(word(H), p_c), order(word(H)) * p_m
    note(M=sum(n), S=S, a=a, b=b)
    return S, a, b


@claim(
    "Theorem 2.2 (as printed)",
    source=THEOREM,
    uses=["product_bound", "product_expansion"],
    flaw=Flaw("misprint", "The mutation term has the wrong sign, so mutation would raise the bound."),
)
@every_schema
@every_population
@every_rate
@either_mutation
def theorem_2_2(alpha, n, f, H, p_c, p_m, mutation):
    r"""The expected representation $E$ of $H$ in the next generation is at least $S (1 - a + b)$, where
    $S = R(H) f(H) / f(\Omega)$, $a = p_c\, \delta(H) / (L - 1)$, $b = o\, p_m$, and $o$ counts the fixed
    positions."""
    assume_injective(f)
    S, a, b = terms(alpha, n, f, H, p_c, p_m)
    return expectation(alpha, n, f, H, p_c, p_m, mutation) >= S * (1 - a + b)


@claim(
    "Theorem 2.2 (repaired)",
    source=THEOREM,
    uses=["product_bound_repaired", "product_expansion_repaired"],
    repairs=[theorem_2_2, "theorem_2_2_own_selection", "theorem_2_2_own_order", "long_term"],
)
@any_schema
@any_population
@forall(X=some_points)
@every_rate
def theorem_2_2_repaired(alpha, L, H, n, f, X, p_c, p_m):
    r"""$E \ge R(H) \frac{f(H)}{f(\Omega)} \left(1 - p_c \frac{\delta(H)}{L - 1} - o\, p_m\right)$ over one generation
    and under either mutation, where selection is in proportion to $n_i f(i)$ and $o$ counts the fixed positions.
    The population has $n_i$ copies of the point $X_i$, for any list $X$; the paper lists all of $\Omega$.
    Our proof is not the paper's, which multiplies chances of survival: it bounds the sum over parents and cuts."""
    P, Omega = Population(X, n, f), np.full(L, STAR)
    assume(P.representation(H) > 0)
    have(P.representation(Omega) == sum(n), sum(n) >= P.representation(H))
    use(positive_totals)
    S = P.representation(H) * P.utility(H) / P.utility(Omega)
    a, b = disruption(H, p_c), order(H) * p_m
    use_schema_bound(alpha, H, P, p_c, p_m, S, 1 - a - b)
    yield "spm", P.expectation(alpha, H, p_c, p_m, spm) >= S * (1 - a - b)
    yield "locus", P.expectation(alpha, H, p_c, p_m, locus) >= S * (1 - a - b)


@claim("Theorem 2.2 on small spaces", source=THEOREM, role="addition")
@every_schema
@every_population
@every_rate
def theorem_2_2_small_spaces(alpha, n, f, H, p_c, p_m):
    r"""The repaired theorem again, schema by schema and from the closed form for $E$, with none of our lemmas."""
    S, a, b = terms(alpha, n, f, H, p_c, p_m)
    for mutation in MUTATIONS:
        yield mutation, expectation(alpha, n, f, H, p_c, p_m, mutation) >= S * (1 - a - b)


@claim("Theorem 2.2 on larger spaces", source=THEOREM, role="addition")
@forall(
    alpha=Sizes(2, 4),
    L=lambda alpha: Sizes(*{2: (5, 6), 3: (3, 3)}.get(alpha, (2, 2))),
    M=Sizes(6, 6),
    H=lambda alpha, L: Vector(Integers(0, alpha), L),
    n=lambda alpha, L, M: Counts(alpha**L, M),
    f=fitness,
)
@every_rate
def theorem_2_2_larger_spaces(alpha, n, f, H, p_c, p_m):
    r"""The repaired theorem on spaces with too many schemata to list. In $H$ the digit $\alpha$ is a star."""
    spelt = "".join((symbols(alpha) + "*")[digit] for digit in H)
    yield from theorem_2_2_small_spaces(alpha, n, f, spelt, p_c, p_m)


@claim(
    "Theorem 2.2 (with Theorem 2.1's selection)",
    source=THEOREM,
    flaw=Flaw("error", "The paper's own selection ignores copies, so a common point falls short of its share."),
)
@every_schema
@every_population
@every_rate
@either_mutation
def theorem_2_2_own_selection(alpha, n, f, H, p_c, p_m, mutation):
    r"""$E \ge S (1 - a - b)$ when parents are selected as in Theorem 2.1, in proportion to $f(i)$ among the
    points present."""
    assume_injective(f)
    S, a, b = terms(alpha, n, f, H, p_c, p_m)
    return expectation(alpha, n, f, H, p_c, p_m, mutation, by_type) >= S * (1 - a - b)


@claim(
    "Theorem 2.2 (with Definition 2.8's order)",
    source=THEOREM,
    flaw=Flaw("error", "Counting distinct symbols understates how many loci a mutation can spoil."),
)
@every_schema
@every_population
@every_rate
def theorem_2_2_own_order(alpha, n, f, H, p_c, p_m):
    r"""$E \ge S (1 - a - O(H)\, p_m)$ when the loci mutate independently, where $O(H)$ counts the distinct
    symbols of $H$."""
    assume_injective(f)
    S, a, _ = terms(alpha, n, f, H, p_c, p_m)
    b = printed_order(H) * p_m
    note(b=b)
    return expectation(alpha, n, f, H, p_c, p_m, "locus") >= S * (1 - a - b)


@claim(
    "Theorem 2.2 (over two generations)",
    source="the paragraph before Theorem 2.2",
    flaw=Flaw("reading", "A schema's advantage shrinks as it spreads, so the one-step factor does not compound."),
)
@forall(
    alpha=Sizes(2, 2),
    L=Sizes(2, 2),
    M=Sizes(1, 4),
    H=schema,
    n=lambda alpha, L, M: Counts(alpha**L, M),
    f=fitness,
)
@every_rate
@either_mutation
def long_term(alpha, L, M, n, f, H, p_c, p_m, mutation):
    r"""The bound iterates: if $a + b \le 1$, the expected representation after two generations is at least
    $R(H) \left( \frac{f(H)}{f(\Omega)} (1 - a - b) \right)^2$."""
    assume_injective(f)
    S, a, b = terms(alpha, n, f, H, p_c, p_m)
    assume(a + b <= 1, "the factor is not negative")
    law = next_populations(alpha, L, M, by_individual(n, f), p_c, p_m, mutation)
    after_two = sum(
        chance * expectation(alpha, np.array(between, dtype=object), f, H, p_c, p_m, mutation)
        for between, chance in law.items()
    )
    R = representation(alpha, n, H)
    return after_two >= R * (S / R * (1 - a - b)) ** 2
