"""Definitions 2.1 to 2.12: the search space, populations, schemata and the objective function."""

import itertools
import math
from collections import Counter

import numpy as np

from verify import Flaw, Integers, Notation, Paper, Reals, Sizes, Vector, forall, implies, note

from .model import order, weights
from .notation import ANY_SIZE, BOCU, OBJECTIVE, ORDER, REPRESENTED, TERMS, claim
from .scopes import assume_breeding, assume_injective, every_population, every_schema, every_space, schema
from .small_spaces import members, points, printed_order, utility, word

paper = Paper(
    title="On the short-term behaviour of genetic algorithms",
    citation="Dorin Bocu, Yugoslav Journal of Operations Research 7(1), 1997, 55–63",
    note=(
        "The text checked is a transcription from a scan, so a misprint may be the transcription's. "
        "The paper does not define its canonical algorithm. The one checked draws two parents independently, "
        "cuts both at one uniform place with probability $p_c$, keeps both children, and mutates each. "
        "The paper allows $L = 1$, where there is no cut and its formulas divide by $L - 1$, so we take $L \\ge 2$ "
        "wherever crossover is involved. Our counterexamples to its theorems have an injective fitness, at least two "
        "individuals and $p_m \\le 1/100$."
    ),
    unchecked={
        "The introduction and the summary": "They are informal, and name no quantity to compare.",
        "Definitions 2.2, 2.6, 2.7, 2.12 and 2.13": "They assert nothing. The model is built from them.",
        "The approximation of $(1 - p_m)^o$ for small $p_m$": (
            "No error term is given. The inequality that the proof needs is checked in its place."
        ),
    },
    terms=TERMS,
)

POPULATIONS = "the remark after Definition 2.5"
POSITIVE = "remark 3 after Definition 2.12"
every_size = forall(M=Sizes(1, 4))
objective = forall(N=Sizes(1, 8), f=lambda N: Vector(Reals(), N))


@claim("The size of the search space", source="the remarks after Definition 2.1", role="step")
@forall(alpha=Sizes(2, 4), L=Sizes(1, 5))
def space_size(alpha, L):
    r"""Read in base $\alpha$, the points are the numbers $0, \dots, \alpha^L - 1$, once each."""
    return [int(x, alpha) for x in points(alpha, L)] == list(range(alpha**L))


def application(N, M):
    """Definition 2.2."""
    return Vector(Integers(0, N - 1), M)


@claim(
    "Proposition 2.1",
    source="Proposition 2.1",
    notation=ANY_SIZE | Notation(f="$f$", g="$g$", h="$h$"),
)
@forall(N=Sizes(1), M=Sizes(1), f=application, g=application, h=application)
def prop_2_1(N, f, g, h):
    r"""Let $\Omega$ have any number $N$ of points. Write $f \sim g$ when two maps from $\{1, \dots, M\}$ to
    $\Omega$ take each value equally often. This relation is reflexive, symmetric and transitive."""

    def related(one, other):
        return np.all(weights(N, one) == weights(N, other))

    yield "reflexive", related(f, f)
    yield "symmetric", implies(related(f, g), related(g, f))
    yield "transitive", implies(related(f, g) & related(g, h), related(f, h))


def classes(N, M, weigh):
    """The number of classes of Definition 2.4, given what the weights of a map are."""
    return len({weigh(f) for f in itertools.product(range(N), repeat=M)})


@claim(
    "The number of populations (with weights as sets, as printed)",
    source="Definition 2.3 and " + POPULATIONS,
    role="step",
    flaw=Flaw("misprint", "The weight is printed as a set of places, where the size of that set is meant."),
    notation=BOCU
    | Notation(
        N=("$N$", r"the number $\alpha^L$ of points", lambda alpha, L: alpha**L),
        maps=(
            "$N^M$",
            "the number of maps, each of which is then a class by itself",
            lambda alpha, L, M: alpha ** (L * M),
        ),
    ),
)
@every_space
@every_size
def population_count_sets(alpha, L, M):
    r"""With the weight of $i$ the set $\{j : f(j) = i\}$, the classes of $\sim$ are as many as the
    $\binom{M + N - 1}{M}$ populations."""

    def places(f):
        return frozenset((i, frozenset(j for j in range(M) if f[j] == i)) for i in f)

    return classes(alpha**L, M, places) == math.comb(M + alpha**L - 1, M)


@claim(
    "The number of populations (with weights as counts)",
    source=POPULATIONS,
    role="step",
    uses=[prop_2_1],
    repairs=population_count_sets,
    amended="The weight is the size of the set that Definition 2.3 prints. The binomial coefficient is ours.",
)
@every_space
@every_size
def population_count(alpha, L, M):
    r"""With weights as counts, the classes of $\sim$ are as many as the $\binom{M + N - 1}{M}$ populations
    of $M$ individuals on $N = \alpha^L$ points."""
    return classes(alpha**L, M, lambda f: frozenset(Counter(f).items())) == math.comb(M + alpha**L - 1, M)


@claim(
    "The order of a schema (read as a count of distinct symbols)",
    source="Definition 2.8",
    role="step",
    flaw=Flaw(
        "reading",
        "Taken as an intersection of sets, the formula counts distinct symbols. The usual order, which the author "
        "very likely means, counts fixed positions.",
    ),
    notation=BOCU | Notation(O=("$O(H)$", "the number of distinct symbols in $H$", lambda H: printed_order(H))) | ORDER,
)
@every_schema
def schema_order(H):
    r"""The order $O(H) = |A \cap \{H_1, \dots, H_L\}|$ is the number of fixed positions of $H$."""
    return printed_order(H) == order(word(H))


@claim(
    "The order of a schema (read as a count of fixed positions)",
    source="Definition 2.8",
    role="step",
    repairs=schema_order,
    amended="The paper only defines the order. This property of the usual one is ours.",
)
@every_schema
def schema_order_repaired(alpha, L, H):
    r"""If $H$ has $o$ fixed positions, then $\alpha^{L - o}$ points agree with it."""
    return len(members(alpha, H)) == alpha ** (L - order(word(H)))


@claim(
    "The utility of a schema (when no individual agrees with it)",
    source="Definition 2.11",
    role="step",
    flaw=Flaw(
        "hypothesis",
        "It divides by zero when no individual agrees with the schema. Theorem 2.2 has nothing to bound there.",
        undefined=True,
    ),
    notation=BOCU | REPRESENTED,
)
@forall(alpha=Sizes(2, 2), L=Sizes(2, 2), H=schema)  # the smallest space shows it
@every_population
def schema_utility_absent(alpha, n, f, H):
    r"""In any population, every schema has a utility $f(H) = \sum_{i \in H} n_i f(i) / R(H)$, positive
    when $f$ is."""
    assume_breeding(n, f)
    return utility(alpha, n, f, H) > 0


@claim(
    "Minimising by maximising (as printed)",
    source=POSITIVE,
    role="step",
    flaw=Flaw("misprint", "The minus sign inside the maximum is missing."),
    notation=OBJECTIVE,
)
@forall(N=Sizes(2, 8), f=lambda N: Vector(Reals(), N))
def min_max(f):
    r"""$\min f = -\max f$."""
    assume_injective(f)
    return min(f) == -max(f)


@claim(
    "Minimising by maximising (repaired)",
    source=POSITIVE,
    role="step",
    repairs=min_max,
    amended="The maximum is of $-f$.",
    notation=OBJECTIVE,
)
@objective
def min_max_repaired(f):
    r"""$\min f = -\max(-f)$."""
    return min(f) == -max(-f)


@claim("Shifting the objective", source=POSITIVE, role="step", notation=OBJECTIVE)
@objective
@forall(c=Reals())
def shift_keeps_argmax(f, c):
    r"""$f + c$ has the same maximisers as $f$, and the shift $1 - \min f$ makes every value positive."""
    before, after = f == max(f), f + c == max(f + c)
    note(shifted=f + c)
    yield "same maximisers", [implies(one, other) & implies(other, one) for one, other in zip(before, after)]
    yield "positive", f + (1 - min(f)) > 0
