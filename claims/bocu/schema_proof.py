"""The steps of the proof of Theorem 2.2, in the paper's order."""

import numpy as np

from verify import (
    Choice,
    Flaw,
    Reals,
    Simplex,
    Sizes,
    chain,
    forall,
    note,
)

from .model import by_individual, order
from .notation import BY_INDIVIDUAL, SCHEMA_BOUND, claim
from .schema_theorem import terms
from .scopes import (
    PROBABILITY,
    assume_breeding,
    assume_represented,
    every_population,
    every_rate,
    every_schema,
    every_space,
    low_mutation_rate,
)
from .small_spaces import (
    MUTATIONS,
    child_law,
    closed_form,
    expectation,
    is_in,
    members,
    points,
    representation,
    schemata,
    selected,
    utility,
    word,
)

PROOF = "proof of Theorem 2.2"


@claim(
    "Proof of Theorem 2.2: the sums",
    source=PROOF,
    role="step",
    amended="We add $R(H) > 0$, without which $f(H)$ is not defined.",
)
@every_schema
@every_population
def representation_sums(alpha, L, n, f, H):
    r"""Let $h_i = n_i$ if $i$ agrees with $H$, and 0 otherwise. Where $R(H) > 0$, Definitions 2.9 and 2.11
    give $R(\Omega) = \sum n_i$, $R(H) = \sum h_i$, $f(H) = \sum h_i f(i) / R(H)$ and
    $f(\Omega) = \sum n_i f(i) / R(\Omega)$."""
    assume_represented(alpha, n, H)
    h = np.array([n_i if is_in(x, H) else 0 for x, n_i in zip(points(alpha, L), n)], dtype=object)
    Omega = "*" * L
    yield "R(Ω)", representation(alpha, n, Omega) == sum(n)
    yield "R(H)", representation(alpha, n, H) == sum(h)
    yield "f(H)", utility(alpha, n, f, H) == h @ f / sum(h)
    yield "f(Ω)", utility(alpha, n, f, Omega) == n @ f / sum(n)


@claim("Proof of Theorem 2.2: the gene pool", source=PROOF, role="step", uses=[representation_sums])
@every_schema
@every_population
def gene_pool(alpha, L, n, f, H):
    r"""Of $M$ individuals selected in proportion to $n_i f(i)$, the number expected in $H$ is
    $R(H) f(H) / f(\Omega) = S$."""
    assume_represented(alpha, n, H)
    expected = sum(n) * sum(by_individual(n, f)[members(alpha, H)])
    displayed = representation(alpha, n, H) * utility(alpha, n, f, H) / utility(alpha, n, f, "*" * L)
    return chain(expected, "==", displayed, "==", selected(alpha, n, f, H))


@claim(
    "Proof of Theorem 2.2: Bernoulli's inequality",
    source=PROOF,
    role="step",
    amended="The paper has an approximation for small $p_m$, in place of this inequality.",
)
@forall(o=Sizes(0, 10), p_m=PROBABILITY)
def bernoulli_step(o, p_m):
    r"""$(1 - p_m)^o \ge 1 - o\, p_m$ for every $p_m$ in $[0, 1]$. The paper has only an approximation for
    small $p_m$."""
    return (1 - p_m) ** o >= 1 - o * p_m


@claim(
    "Proof of Theorem 2.2: the product bound (as transcribed)",
    source=PROOF,
    role="step",
    # Of the remark on mutation it needs only the lower bound, which holds.
    uses=[gene_pool, "crossover_affects", "crossover_survival", "mutation_survival_repaired", bernoulli_step],
    flaw=Flaw(
        "misprint",
        "The crossover factor has the order where it needs the defining length. The line is garbled in the "
        "transcription, and the next display has the defining length.",
    ),
    notation=SCHEMA_BOUND | BY_INDIVIDUAL,
)
@every_schema
@every_population
@low_mutation_rate
def product_bound(alpha, L, n, f, H, p_c, p_m):
    r"""$E \ge S (1 - p_c\, o / (L - 1)) (1 - b)$ under the paper's mutation."""
    assume_breeding(n, f)
    S, _, b = terms(alpha, n, f, H, p_c, p_m)
    expected = expectation(alpha, n, f, H, p_c, p_m, "spm")
    note(E=expected)
    return expected >= S * (1 - p_c * order(word(H)) / (L - 1)) * (1 - b)


@claim(
    "Proof of Theorem 2.2: the product bound (repaired)",
    source=PROOF,
    role="step",
    uses=[gene_pool, "crossover_survival", "mutation_survival_repaired", bernoulli_step],
    repairs=product_bound,
    amended="The crossover factor has the defining length, as in the paper's next display.",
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
    "Proof of Theorem 2.2: the expansion (as transcribed)",
    source=PROOF,
    role="step",
    flaw=Flaw("misprint", "The leading 1 is missing from the middle term.", where=[1, 2]),
)
@losses
def product_expansion(a, b):
    r"""$(1 - a)(1 - b) = -a - b + ab \ge 1 - a - b$."""
    return chain((1 - a) * (1 - b), "==", -a - b + a * b, ">=", 1 - a - b)


@claim(
    "Proof of Theorem 2.2: the expansion (repaired)",
    source=PROOF,
    role="step",
    repairs=product_expansion,
    amended="The middle term has its leading 1.",
)
@losses
def product_expansion_repaired(a, b):
    r"""$(1 - a)(1 - b) = 1 - a - b + ab \ge 1 - a - b$."""
    return chain((1 - a) * (1 - b), "==", 1 - a - b + a * b, ">=", 1 - a - b)


@claim("A closed form for the exact expectation", source="beyond Theorem 2.2", role="addition")
@every_space
@forall(P=lambda alpha, L: Simplex(alpha**L, closed=True))
@every_rate
@forall(mutation=Choice(*MUTATIONS))
def exact_expectation(alpha, L, P, p_c, p_m, mutation):
    r"""For any law $P$ of the parents and every schema, the closed form for $E / M$ equals the chance of a
    child in $H$ that listing the parents, the cuts and the mutations gives."""
    listed = child_law(alpha, L, P, p_c, p_m, mutation)
    for H in schemata(alpha, L):
        yield closed_form(alpha, P, H, p_c, p_m, mutation) == sum(listed[members(alpha, H)])
