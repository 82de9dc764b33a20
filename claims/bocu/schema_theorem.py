"""Theorem 2.2, the schema theorem: as printed, repaired, and under other readings."""

import numpy as np

from verify import (
    Counts,
    Flaw,
    Notation,
    Sizes,
    assume,
    forall,
    have,
    note,
    use,
)

from .lemmas import positive_totals, use_schema_bound
from .model import STAR, Population, by_individual, by_type, disruption, locus, order, spm
from .notation import ANY_SIZE, BOCU, BY_INDIVIDUAL, BY_TYPE, SCHEMA_BOUND, claim, individuals, utility_table
from .scopes import (
    any_population,
    any_schema,
    assume_breeding,
    assume_represented,
    every_population,
    every_rate,
    every_schema,
    fitness,
    low_mutation_rate,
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
    word,
)

THEOREM = "Theorem 2.2"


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
    flaw=Flaw(
        "misprint",
        "The mutation term has the wrong sign, so mutation would raise the bound. The last display of the proof "
        "has the right sign.",
    ),
    notation=SCHEMA_BOUND | BY_INDIVIDUAL,
)
@every_schema
@every_population
@low_mutation_rate
def theorem_2_2(alpha, n, f, H, p_c, p_m):
    r"""The expected representation $E$ of $H$ in the next generation is at least $S (1 - a + b)$, where
    $S = R(H) f(H) / f(\Omega)$, $a = p_c\, \delta(H) / (L - 1)$, $b = o\, p_m$, and $o$ counts the fixed
    positions. Mutation is the paper's: with probability $p_m$, one uniform position of a child changes."""
    assume_breeding(n, f)
    S, a, b = terms(alpha, n, f, H, p_c, p_m)
    expected = expectation(alpha, n, f, H, p_c, p_m, "spm")
    note(E=expected)
    return expected >= S * (1 - a + b)


@claim(
    "Theorem 2.2 (repaired)",
    source=THEOREM,
    uses=["product_bound_repaired", "product_expansion_repaired"],
    repairs=[theorem_2_2, "theorem_2_2_own_selection", "long_term"],
    amended=(
        r"The mutation term has the sign of the proof's last display. We add $L \ge 2$ and $R(H) > 0$, without "
        r"which the bound is not defined, and the canonical algorithm is our choice."
    ),
    notation=ANY_SIZE | Notation(R="$R(H)$"),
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
    R = P.representation(H)
    assume(R > 0)
    have(P.representation(Omega) == sum(n), sum(n) >= P.representation(H))
    use(positive_totals)
    S = P.representation(H) * P.utility(H) / P.utility(Omega)
    a, b = disruption(H, p_c), order(H) * p_m
    use_schema_bound(alpha, H, P, p_c, p_m, S, 1 - a - b)
    yield "spm", P.expectation(alpha, H, p_c, p_m, spm) >= S * (1 - a - b)
    yield "locus", P.expectation(alpha, H, p_c, p_m, locus) >= S * (1 - a - b)


@claim("The repaired Theorem 2.2 again, on small spaces", source=THEOREM, role="addition")
@every_schema
@every_population
@every_rate
def theorem_2_2_small_spaces(alpha, n, f, H, p_c, p_m):
    r"""The repaired theorem again, schema by schema and from the closed form for $E$, with none of our lemmas."""
    S, a, b = terms(alpha, n, f, H, p_c, p_m)
    for mutation in MUTATIONS:
        yield mutation, expectation(alpha, n, f, H, p_c, p_m, mutation) >= S * (1 - a - b)


@claim(
    "Theorem 2.2 (sign repaired, read with Theorem 2.1's selection)",
    source=THEOREM,
    flaw=Flaw(
        "reading",
        "Theorem 2.1's selection ignores copies, so a point with many copies falls short of its share. The proof of "
        "Theorem 2.2 counts copies, and then the bound holds.",
    ),
    notation=SCHEMA_BOUND | BY_TYPE,
)
@every_schema
@every_population
@low_mutation_rate
def theorem_2_2_own_selection(alpha, n, f, H, p_c, p_m):
    r"""$E \ge S (1 - a - b)$ when parents are selected as in Theorem 2.1, in proportion to $f(i)$ among the
    points present, however many copies each has. $E$ is the expected number of individuals in $H$ in the next
    generation, $S = R(H) f(H) / f(\Omega)$, $a = p_c\, \delta(H) / (L - 1)$ and $b = o\, p_m$. Mutation is the
    paper's."""
    assume_breeding(n, f)
    S, a, b = terms(alpha, n, f, H, p_c, p_m)
    expected = expectation(alpha, n, f, H, p_c, p_m, "spm", by_type)
    note(E=expected)
    return expected >= S * (1 - a - b)


OWN_ORDER = Notation(
    b=("$b$", r"$O(H)\, p_m$"), O=("$O(H)$", "the number of distinct symbols in $H$", lambda H: printed_order(H))
)


@claim(
    "Theorem 2.2 (sign repaired, read with distinct symbols and a mutation that is not the paper's)",
    source=THEOREM,
    flaw=Flaw(
        "reading",
        "Counting distinct symbols understates how many positions can mutate at once. The paper's own mutation "
        "changes only one, and then the bound holds.",
    ),
    notation=SCHEMA_BOUND | OWN_ORDER | BY_INDIVIDUAL,
)
@every_schema
@every_population
@low_mutation_rate
def theorem_2_2_own_order(alpha, n, f, H, p_c, p_m):
    r"""$E \ge S (1 - a - O(H)\, p_m)$ when the loci mutate independently, where $O(H)$ counts the distinct
    symbols of $H$."""
    assume_breeding(n, f)
    S, a, _ = terms(alpha, n, f, H, p_c, p_m)
    b = printed_order(H) * p_m
    expected = expectation(alpha, n, f, H, p_c, p_m, "locus")
    note(b=b, E=expected)
    return expected >= S * (1 - a - b)


@claim(
    "Theorem 2.2 (sign repaired, read with distinct symbols and the paper's mutation)",
    source=THEOREM,
    repairs=theorem_2_2_own_order,
    amended="The mutation term has the sign of the proof's last display.",
    notation=BOCU | OWN_ORDER,
)
@every_schema
@every_population
@every_rate
def theorem_2_2_own_order_spm(alpha, n, f, H, p_c, p_m):
    r"""$E \ge S (1 - a - O(H)\, p_m)$ under the paper's single-point mutation, where $O(H)$ counts the distinct
    symbols of $H$."""
    S, a, _ = terms(alpha, n, f, H, p_c, p_m)
    b = printed_order(H) * p_m
    note(b=b)
    return expectation(alpha, n, f, H, p_c, p_m, "spm") >= S * (1 - a - b)


def next_generations(alpha, L, M, n, f, H, p_c, p_m):
    """Each population that can come next, with its probability and the expectation one generation later."""
    law = next_populations(alpha, L, M, by_individual(n, f), p_c, p_m, "spm")
    return [
        (between, chance, expectation(alpha, np.array(between, dtype=object), f, H, p_c, p_m, "spm"))
        for between, chance in law.items()
    ]


def generations_text(alpha, L, M, n, f, H, p_c, p_m):
    rows = next_generations(alpha, L, M, n, f, H, p_c, p_m)
    return "; ".join(
        f"{individuals(alpha, L, between)} with probability {chance}, after which {later} are expected in H"
        for between, chance, later in rows
        if chance > 0
    )


@claim(
    "Theorem 2.2 (sign repaired, read as compounding over two generations)",
    source="the paragraph before Theorem 2.2",
    flaw=Flaw(
        "reading",
        "A schema's advantage shrinks as it spreads, so the one-step factor does not compound. The paper says only "
        "that the theorem indicates long-term tendencies.",
    ),
    notation=SCHEMA_BOUND
    | Notation(
        f=("$f$", "the utility", lambda alpha, L, f: utility_table(alpha, L, f, f)),
        between=(
            "$P_{t+1}$",
            "each next population, and the number in $H$ that is expected after it",
            generations_text,
        ),
    ),
)
@forall(
    alpha=Sizes(2, 2),
    L=Sizes(2, 2),
    M=Sizes(2, 4),
    H=schema,
    n=lambda alpha, L, M: Counts(alpha**L, M),
    f=fitness,
)
@low_mutation_rate
def long_term(alpha, L, M, n, f, H, p_c, p_m):
    r"""The bound iterates: if $a + b \le 1$, the expected representation after two generations is at least
    $R(H) \left( \frac{f(H)}{f(\Omega)} (1 - a - b) \right)^2$. Selection is in proportion to $n_i f(i)$, and
    mutation is the paper's."""
    assume_breeding(n, f)
    S, a, b = terms(alpha, n, f, H, p_c, p_m)
    assume(a + b <= 1, "the factor is not negative")
    after_two = sum(chance * later for _, chance, later in next_generations(alpha, L, M, n, f, H, p_c, p_m))
    R = representation(alpha, n, H)
    return after_two >= R * (S / R * (1 - a - b)) ** 2
