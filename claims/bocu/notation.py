"""How Bocu writes things. The files of the audit take their `claim` from here, so that it has his notation."""

from functools import partial

import verify
from verify import Notation

from .model import by_individual, by_type, defining_length, order, utilities
from .small_spaces import points, representation, utility, word

MOST_REPEATS = 3  # more copies of a point than this are counted, and not listed


def individuals(alpha, L, n):
    groups = [[x] * k if k <= MOST_REPEATS else [f"{k} copies of {x}"] for x, k in zip(points(alpha, L), n)]
    return ", ".join(x for group in groups for x in group) or "empty"


def by_point(alpha, L, values, shown):
    """Such as "3/4 for 00, 1/4 for 11", for the points at which `shown` is not 0."""
    return ", ".join(f"{value} for {x}" for x, value, count in zip(points(alpha, L), values, shown) if count != 0)


def utility_table(alpha, L, f, shown):
    return ", ".join(f"f({x}) = {value}" for x, value, is_shown in zip(points(alpha, L), f, shown) if is_shown != 0)


TERMS = {
    r"$\alpha$, $L$, $N$": (
        r"A point is a word of $L$ symbols from an alphabet of $\alpha$. The $N$ points are numbered from 0 by reading "
        r"them in base $\alpha$, so the binary point 11 is number 3. A claim for every $N$ is about any list of $N$ "
        "points, and the paper's list of all of them is one such."
    ),
    "$n_i$, $M$": "The population has $n_i$ copies of the point $i$, and $M$ individuals in all.",
    "$f$": "The utility, or fitness. A witness lists it, and each probability, only at the points that matter.",
    "Schema $H$": (
        "A word in which a star stands for any symbol, so that 1* holds 10 and 11. Its other positions are fixed. "
        r"The schema of stars alone is $\Omega$."
    ),
    r"$o$, $\delta(H)$": (
        "The order is the number of fixed positions. The defining length is the distance from the first to the last."
    ),
    "$R(H)$, $f(H)$": "The representation of $H$, which is the number of individuals in it, and their mean utility.",
    "$p_c$, $p_m$": "The probabilities of crossover and of mutation.",
    "RND, sector, guard": (
        "Theorem 2.1 gives each point present a sector of the unit interval, in proportion to its utility. It selects "
        "the point in whose sector the uniform random number RND falls, if a guard on the number of copies is met."
    ),
}

SYMBOLS = Notation(
    alpha=(r"$\alpha$", "the size of the alphabet"),
    L=("$L$", "the length of a point"),
    M=("$M$", "the number of individuals"),
    N=("$N$", "the number of points"),
    H=("$H$", "the schema"),
    p_c=("$p_c$", "the probability of crossover"),
    p_m=("$p_m$", "the probability of mutation"),
    RND=(r"$\mathrm{RND}$", "the random number"),
    mutation=("mutation", "spm is the paper's, at one position; locus is at each position independently"),
    S=("$S$", r"$R(H) f(H) / f(\Omega)$"),
    a=("$a$", r"$p_c\, \delta(H) / (L - 1)$"),
    b=("$b$", r"$o\, p_m$"),
    E=("$E$", "$M$ times the probability that a child is in $H$"),
    # The functions that domains and hypotheses mention.
    schemata=r"$\{0, \dots, #1 - 1, *\}^{#2}$",
    points=r"$\{0, \dots, #1 - 1\}^{#2}$",
    inside="$#2$",
    word="$#1$",
    order="$o(#1)$",
    representation="$R(#3)$",
    assume_injective=("", "$f$ is injective"),
)
ANY_SIZE = SYMBOLS | Notation(
    H=("$H$", "the schema, with $-1$ for a star"),
    X=("$X$", "the points"),
    n=("$n$", "the number of copies of each point"),
    f=("$f$", "the utility of each point"),
)
OBJECTIVE = SYMBOLS | Notation(f=("$f$", "the objective function, as a list of its values"))
BOCU = SYMBOLS | Notation(
    n=("$n$", "the population, with $n_i$ copies of the point $i$", individuals),
    f=("$f$", "the utility", lambda alpha, L, n, f: utility_table(alpha, L, f, n)),
)
claim = partial(verify.claim, notation=BOCU)

# What a reader needs besides the variables, to check a witness by hand.
ORDER = Notation(o=("$o$", "the number of fixed positions of $H$", lambda H: order(word(H))))
LENGTH = Notation(delta=(r"$\delta(H)$", "the defining length of $H$", lambda H: defining_length(word(H))))
REPRESENTED = Notation(
    R=("$R(H)$", "the number of individuals in $H$", lambda alpha, n, H: representation(alpha, n, H))
)
BY_INDIVIDUAL = Notation(
    by_copies=(
        r"$n_i f(i) / \sum_k n_k f(k)$",
        "the probability that a parent is $i$, in the proof of Theorem 2.2",
        lambda alpha, L, n, f: by_point(alpha, L, by_individual(n, f), n),
    )
)
BY_TYPE = Notation(
    total=(r"$\bar f$", "the total utility of the points present, each once", lambda n, f: sum(utilities(n, f))),
    by_utility=(
        r"$f_i / \bar f$",
        "the probability with which Theorem 2.1 is to select $i$",
        lambda alpha, L, n, f: by_point(alpha, L, by_type(n, f), n),
    ),
)
UTILITIES = Notation(
    of_schema=("$f(H)$", "the mean utility of the individuals in $H$", lambda alpha, n, f, H: utility(alpha, n, f, H)),
    of_all=(r"$f(\Omega)$", "the mean utility of all of them", lambda n, f: n @ f / sum(n)),
)
SCHEMA_BOUND = BOCU | ORDER | LENGTH | REPRESENTED | UTILITIES
