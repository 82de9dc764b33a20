"""Theorem 2.2, the schema theorem, then the steps of its proof in the paper's order."""

import numpy as np

from verify import (
    Choice,
    Counts,
    Flaw,
    Integers,
    Reals,
    Simplex,
    Sizes,
    Vector,
    assume,
    chain,
    claim,
    forall,
    note,
)

from .model import (
    MUTATIONS,
    agrees,
    by_individual,
    by_type,
    chance_in_schema,
    child_law,
    disruption,
    expectation,
    members,
    next_populations,
    order,
    points,
    printed_order,
    representation,
    schemata,
    selected,
    symbols,
    utility,
)
from .scopes import (
    PROBABILITY,
    assume_injective,
    assume_represented,
    every_population,
    every_rate,
    every_schema,
    every_space,
    fitness,
    schema,
)

THEOREM, PROOF = "Theorem 2.2", "proof of Theorem 2.2"
either_mutation = forall(mutation=Choice(*MUTATIONS))


def terms(alpha, n, f, H, p_c, p_m):
    """S, a and b, for a schema that the population represents."""
    assume_represented(alpha, n, H)
    S, a, b = selected(alpha, n, f, H), disruption(H, p_c), order(H) * p_m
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
@every_schema
@every_population
@every_rate
def theorem_2_2_repaired(alpha, n, f, H, p_c, p_m):
    r"""$E \ge S (1 - a - b)$ over one generation and under either mutation, where selection is in proportion
    to $n_i f(i)$ and $o$ counts the fixed positions."""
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
    word = "".join((symbols(alpha) + "*")[digit] for digit in H)
    yield from theorem_2_2_repaired(alpha, n, f, word, p_c, p_m)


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


@claim("Theorem 2.2: the sums", source=PROOF, role="step", repairs="schema_utility_absent")
@every_schema
@every_population
def representation_sums(alpha, L, n, f, H):
    r"""Let $h_i = n_i$ if $i$ agrees with $H$, and 0 otherwise. Where $R(H) > 0$, Definitions 2.9 and 2.11
    give $R(\Omega) = \sum n_i$, $R(H) = \sum h_i$, $f(H) = \sum h_i f(i) / R(H)$ and
    $f(\Omega) = \sum n_i f(i) / R(\Omega)$."""
    assume_represented(alpha, n, H)
    h = np.array([n_i if agrees(x, H) else 0 for x, n_i in zip(points(alpha, L), n)], dtype=object)
    Omega = "*" * L
    yield "R(Ω)", representation(alpha, n, Omega) == sum(n)
    yield "R(H)", representation(alpha, n, H) == sum(h)
    yield "f(H)", utility(alpha, n, f, H) == h @ f / sum(h)
    yield "f(Ω)", utility(alpha, n, f, Omega) == n @ f / sum(n)


@claim("Theorem 2.2: the gene pool", source=PROOF, role="step", uses=[representation_sums])
@every_schema
@every_population
def gene_pool(alpha, L, n, f, H):
    r"""Of $M$ individuals selected in proportion to $n_i f(i)$, the number expected in $H$ is
    $R(H) f(H) / f(\Omega) = S$."""
    assume_represented(alpha, n, H)
    expected = sum(n) * sum(by_individual(n, f)[members(alpha, H)])
    displayed = representation(alpha, n, H) * utility(alpha, n, f, H) / utility(alpha, n, f, "*" * L)
    return chain(expected, "==", displayed, "==", selected(alpha, n, f, H))


@claim("Theorem 2.2: Bernoulli's inequality", source=PROOF, role="step")
@forall(o=Sizes(0, 10), p_m=PROBABILITY)
def bernoulli_step(o, p_m):
    r"""$(1 - p_m)^o \ge 1 - o\, p_m$ for every $p_m$ in $[0, 1]$. The paper has only an approximation for
    small $p_m$."""
    return (1 - p_m) ** o >= 1 - o * p_m


@claim(
    "Theorem 2.2: the product bound",
    source=PROOF,
    role="step",
    uses=[
        gene_pool,
        "selections_agree",
        "schema_order",
        "crossover_affects",
        "crossover_survival",
        "mutation_survival",
        bernoulli_step,
    ],
    flaw=Flaw("misprint", "The crossover factor has the order where it needs the defining length."),
)
@every_schema
@every_population
@every_rate
@either_mutation
def product_bound(alpha, L, n, f, H, p_c, p_m, mutation):
    r"""$E \ge S (1 - p_c\, o / (L - 1)) (1 - b)$, where $b \le 1$."""
    assume_injective(f)
    S, _, b = terms(alpha, n, f, H, p_c, p_m)
    assume(b <= 1, "the mutation factor is not negative")
    return expectation(alpha, n, f, H, p_c, p_m, mutation) >= S * (1 - p_c * order(H) / (L - 1)) * (1 - b)


@claim(
    "Theorem 2.2: the product bound (repaired)",
    source=PROOF,
    role="step",
    uses=[gene_pool, "crossover_survival", "mutation_survival_repaired", bernoulli_step],
    repairs=product_bound,
)
@every_schema
@every_population
@every_rate
def product_bound_repaired(alpha, n, f, H, p_c, p_m):
    r"""$E \ge S (1 - a)(1 - b)$ under either mutation."""
    S, a, b = terms(alpha, n, f, H, p_c, p_m)
    for mutation in MUTATIONS:
        yield mutation, expectation(alpha, n, f, H, p_c, p_m, mutation) >= S * (1 - a) * (1 - b)


losses = forall(a=PROBABILITY, b=Reals(ge=0))


@claim(
    "Theorem 2.2: the expansion",
    source=PROOF,
    role="step",
    flaw=Flaw("misprint", "The leading 1 is missing from the middle term.", where=[1, 2]),
)
@losses
def product_expansion(a, b):
    r"""$(1 - a)(1 - b) = -a - b + ab \ge 1 - a - b$."""
    return chain((1 - a) * (1 - b), "==", -a - b + a * b, ">=", 1 - a - b)


@claim("Theorem 2.2: the expansion (repaired)", source=PROOF, role="step", repairs=product_expansion)
@losses
def product_expansion_repaired(a, b):
    r"""$(1 - a)(1 - b) = 1 - a - b + ab \ge 1 - a - b$."""
    return chain((1 - a) * (1 - b), "==", 1 - a - b + a * b, ">=", 1 - a - b)


@claim("The exact expectation", source="beyond Theorem 2.2", role="addition")
@every_space
@forall(P=lambda alpha, L: Simplex(alpha**L, closed=True))
@every_rate
@either_mutation
def exact_expectation(alpha, L, P, p_c, p_m, mutation):
    r"""For any law $P$ of the parents and every schema, the closed form for $E / M$ equals the chance of a
    child in $H$ that listing the parents, the cuts and the mutations gives."""
    listed = child_law(alpha, L, P, p_c, p_m, mutation)
    for H in schemata(alpha, L):
        yield chance_in_schema(alpha, P, H, p_c, p_m, mutation) == sum(listed[members(alpha, H)])
