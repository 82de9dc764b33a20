"""Definitions 2.13 to 2.15 and their remarks: how crossover and mutation affect a schema."""

from itertools import combinations

from verify import Choice, Flaw, Notation, assume, forall

from .model import defining_length, disruption, order
from .notation import BOCU, LENGTH, ORDER, claim
from .scopes import PROBABILITY, every_schema
from .small_spaces import MUTATIONS, crossings, fixed, is_in, mutants, points, word

CROSSOVER, MUTATION = "the remark after Definition 2.14", "the remark after Definition 2.15"


AFFECTED = Notation(
    by_spm=(
        r"$p_m\, o / L$",
        "the probability that the paper's mutation (spm) changes a fixed position",
        lambda L, H, p_m: p_m * order(word(H)) / L,
    )
)


def inside(alpha, H):
    return [x for x in points(alpha, len(H)) if is_in(x, H)]


def printed_cuts(L, H):
    return [k for k in range(1, L) if any(j > k for i, j in combinations(fixed(H), 2))]


@claim(
    "Crossover affects a schema (as printed)",
    source="Definition 2.14 and its remark",
    role="step",
    flaw=Flaw("misprint", "The definition does not ask for a fixed position before the cut."),
    notation=BOCU
    | LENGTH
    | Notation(cuts=("$k$", "the cuts that affect $H$ as printed, of the $L - 1$", lambda L, H: printed_cuts(L, H))),
)
@every_schema
def crossover_affects(L, H):
    r"""Say that the cut $k$ affects $H$ if $H$ has fixed positions $i < j$ with $j > k$. A uniform cut
    affects $H$ with probability $\delta(H) / (L - 1)$."""
    return len(printed_cuts(L, H)) / (L - 1) == defining_length(word(H)) / (L - 1)


@claim(
    "Crossover affects a schema (repaired)",
    source="Definition 2.14 and its remark",
    role="step",
    repairs=crossover_affects,
    amended=r"The paper does not ask for $i \le k$.",
)
@every_schema
def crossover_affects_repaired(L, H):
    r"""With $i \le k < j$, a uniform cut affects $H$ with probability $\delta(H) / (L - 1)$."""
    cuts = [k for k in range(1, L) if any(i <= k < j for i, j in combinations(fixed(H), 2))]
    return len(cuts) / (L - 1) == defining_length(word(H)) / (L - 1)


def survives_crossover(H, parent, mate, p_c):
    children = crossings(parent, mate, p_c)
    return sum(chance for first, second, chance in children if is_in(first, H) or is_in(second, H))


@claim(
    "Surviving crossover (read as an exact probability)",
    source=CROSSOVER,
    role="step",
    flaw=Flaw(
        "reading",
        "A mate can restore what the cut removes, so the formula is only a lower bound. The paper goes on to use "
        "it as one.",
    ),
    notation=BOCU
    | LENGTH
    | Notation(
        parent=("$x$", "the parent in $H$"),
        mate=("$y$", "its mate"),
        children=(
            "children",
            "the pair that each cut gives",
            lambda parent, mate: "; ".join(f"{x} and {y}" for x, y, chance in crossings(parent, mate, 1) if chance > 0),
        ),
    ),
)
@every_schema
@forall(parent=lambda alpha, H: Choice(*inside(alpha, H)), mate=lambda alpha, L: Choice(*points(alpha, L)))
def crossover_survival_equality(L, H, parent, mate):
    r"""At $p_c = 1$, a parent in $H$ and any mate have a child in $H$ with probability exactly
    $1 - \delta(H) / (L - 1)$."""
    return survives_crossover(H, parent, mate, 1) == 1 - defining_length(word(H)) / (L - 1)


@claim(
    "Surviving crossover (the lower bound)",
    source=CROSSOVER,
    role="step",
    uses=[crossover_affects_repaired],
)
@every_schema
@forall(p_c=PROBABILITY)
def crossover_survival(alpha, L, H, p_c):
    r"""A parent in $H$ and any mate have a child in $H$ with probability at least $1 - a$, where
    $a = p_c\, \delta(H) / (L - 1)$."""
    bound = 1 - disruption(word(H), p_c)
    for parent in inside(alpha, H):
        for mate in points(alpha, L):
            yield survives_crossover(H, parent, mate, p_c) >= bound


def survives_mutation(alpha, H, x, p_m, mutation):
    return sum(chance for y, chance in mutants(alpha, x, p_m, mutation).items() if is_in(y, H))


@claim(
    "The probability that mutation affects a schema",
    source=MUTATION,
    role="step",
    flaw=Flaw(
        "error",
        "The formula is the chance that all the fixed positions mutate independently, but one is enough. Theorem "
        "2.2 does not use it.",
        where=MUTATIONS,
    ),
    notation=BOCU
    | ORDER
    | AFFECTED
    | Notation(
        by_loci=(
            "$1 - (1 - p_m)^o$",
            "the same if the positions mutate independently (locus)",
            lambda H, p_m: 1 - (1 - p_m) ** order(word(H)),
        )
    ),
)
@every_schema
@forall(p_m=PROBABILITY)
def mutation_affects(alpha, H, p_m):
    r"""Mutation changes a fixed position of $H$ with probability $p_m^o$, where $o \ge 1$ is their number."""
    assume(order(word(H)) >= 1)
    for mutation in MUTATIONS:
        for x in inside(alpha, H):
            yield mutation, 1 - survives_mutation(alpha, H, x, p_m, mutation) == p_m ** order(word(H))


@claim(
    "Surviving mutation (as an equality)",
    source=MUTATION,
    role="step",
    flaw=Flaw(
        "error",
        "The formula is for loci that mutate independently, while the paper's operator changes only one. Theorem "
        "2.2 needs only that the probability is at least this, which is true.",
    ),
    notation=BOCU | ORDER | AFFECTED,
)
@every_schema
@forall(p_m=PROBABILITY)
def mutation_survival(alpha, H, p_m):
    r"""A point of $H$ stays in $H$ under single-point mutation with probability $(1 - p_m)^o$."""
    for x in inside(alpha, H):
        yield survives_mutation(alpha, H, x, p_m, "spm") == (1 - p_m) ** order(word(H))


@claim(
    "Surviving mutation (repaired, as a lower bound)",
    source=MUTATION,
    role="step",
    repairs=[mutation_affects, mutation_survival],
    amended="The paper has an equality for its own mutation.",
)
@every_schema
@forall(p_m=PROBABILITY)
def mutation_survival_repaired(alpha, H, p_m):
    r"""A point of $H$ stays in $H$ with probability $(1 - p_m)^o$ if the loci mutate independently, and
    with at least that probability under single-point mutation."""
    for x in inside(alpha, H):
        yield "locus", survives_mutation(alpha, H, x, p_m, "locus") == (1 - p_m) ** order(word(H))
        yield "spm", survives_mutation(alpha, H, x, p_m, "spm") >= (1 - p_m) ** order(word(H))
