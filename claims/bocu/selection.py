"""Theorem 2.1: selection by a roulette wheel."""

import numpy as np

from verify import Flaw, Notation, Reals, assume, forall, have, implies, maximum, minimum, note, use, where

from .lemmas import positive_totals, sector_selects, sectors_cover
from .model import Wheel, by_individual, by_type, repaired_wheel, utilities
from .notation import ANY_SIZE, BOCU, BY_INDIVIDUAL, BY_TYPE, by_point, claim
from .scopes import any_population, assume_breeding, every_population, every_space
from .small_spaces import points

THEOREM, PROOF = "Theorem 2.1", "proof of Theorem 2.1"


def sectors(alpha, L, n, f):
    wheel = repaired_wheel(n, f)
    return by_point(alpha, L, [f"[{a / wheel.total}, {b / wheel.total})" for a, b in zip(wheel.starts, wheel.ends)], n)


def printed_wheel(n, f):
    return Wheel(utilities(n, f), [False, *(n[:-1] != 0)])


@claim(
    "Theorem 2.1 (as printed)",
    source=THEOREM,
    flaw=Flaw(
        "misprint",
        "The indices start at 1 and the guard tests the point before, so some draws select nothing. The proof has "
        "the right guard.",
    ),
    notation=BOCU
    | BY_TYPE
    | Notation(
        law=(
            r"$P(\mathrm{Sel} = i)$",
            "the probability that the printed algorithm selects $i$",
            lambda alpha, L, n, law: by_point(alpha, L, law, n),
        ),
        candidates=(
            "$i$",
            r"the points that it can select, which have $i \ge 1$ and $n_{i-1} \ne 0$",
            lambda alpha, L, n: ", ".join(x for x, before in zip(points(alpha, L)[1:], n) if before != 0) or "none",
        ),
    ),
)
@every_space
@every_population
def theorem_2_1(n, f):
    r"""Let $f_i = f(i)$ where $n_i \ne 0$, and 0 elsewhere. Draw RND uniformly, and select the least
    $i \ge 1$ with $n_{i-1} \ne 0$ and
    $f_0 + \dots + f_{i-1} \le \mathrm{RND} \cdot \bar f < f_0 + \dots + f_i$.
    Then $i$ is selected with probability $f_i / \bar f$, where $\bar f = \sum_k f_k$. A point's number $i$ is the
    point read in base $\alpha$."""
    assume_breeding(n, f)
    law = printed_wheel(n, f).law()
    note(law=law)
    return law == by_type(n, f)


@claim(
    "Theorem 2.1 (repaired)",
    source=THEOREM,
    uses=["theorem_2_1_interval"],
    repairs=[theorem_2_1, "theorem_2_1_closed_range"],
    amended=(
        r"We take $i \ge 0$ and the guard $n_i \ne 0$, where the paper prints $i \ge 1$ and $n_{i-1} \ne 0$. The "
        "random number RND is in $[0, 1)$, as in its density."
    ),
    notation=ANY_SIZE,
)
@any_population
@forall(RND=Reals(ge=0, lt=1))
def theorem_2_1_repaired(N, n, f, RND):
    r"""With $i \ge 0$ and the guard $n_i \ne 0$, the algorithm selects $i$ with probability $f_i / \bar f$, in
    any population on any number of points. The partial sums of $f_i / \bar f$ cut $[0, 1)$ into sectors, and
    the algorithm is constant on each. So the probability of $i$ is the total length of the sectors on which it
    returns $i$. The paper takes it as read that the algorithm returns $i$ on the $i$-th; our proof shows it."""
    assume(sum(n) > 0)
    use(positive_totals)
    wheel = repaired_wheel(n, f)
    F, position = wheel.sectors, RND * wheel.total
    use(sectors_cover, F=F, position=position)
    use(sector_selects, position=position)
    for start in wheel.starts:
        use(sector_selects, position=start)
    inside, selected = wheel.inside(position), wheel.select(position)
    yield "cover", any(inside)
    yield "constant", [implies(inside[i], selected == i) for i in range(N)]
    for i in range(N):
        returning, own = where(wheel.choices() == i, F, 0), where(np.arange(N) == i, F, 0)
        have(returning == own, sum(returning) == sum(own))
    yield "probability", wheel.law() == by_type(n, f)


@claim(
    "Theorem 2.1 (read as selecting at RND = 1 too)",
    source=THEOREM,
    flaw=Flaw(
        "reading",
        "RND = 1 lies in no sector. It has probability 0, and the paper's density leaves it out, so the theorem is "
        "not affected.",
    ),
    notation=BOCU | BY_TYPE | Notation(sectors=("sectors", "the values of RND that select each point", sectors)),
)
@every_space
@every_population
@forall(RND=Reals(ge=0, le=1))
def theorem_2_1_closed_range(n, f, RND):
    r"""The repaired algorithm selects some index for every RND in $[0, 1]$: the number of indices $i$ that meet its
    conditions is at least 1."""
    assume_breeding(n, f)
    wheel = repaired_wheel(n, f)
    return sum(where(wheel.inside(RND * wheel.total) & wheel.allowed, 1, 0)) >= 1


@claim("Proof of Theorem 2.1: the length of an interval", source=PROOF, role="step")
@every_space
@every_population
def theorem_2_1_interval(n, f):
    r"""With $Q$ the distribution function of RND,
    $Q((f_0 + \dots + f_i) / \bar f) - Q((f_0 + \dots + f_{i-1}) / \bar f) = f_i / \bar f$."""
    assume(sum(n) > 0)
    wheel = repaired_wheel(n, f)

    def Q(x):
        return minimum(maximum(x, 0), 1)

    return Q(wheel.ends / wheel.total) - Q(wheel.starts / wheel.total) == wheel.sectors / wheel.total


@claim(
    "Theorems 2.1 and 2.2 use one selection (if the paper is read so)",
    source="Theorem 2.1 and the proof of Theorem 2.2",
    role="step",
    flaw=Flaw(
        "reading",
        "Theorem 2.1 counts each point present once, while Theorem 2.2 counts each of its copies. The paper does "
        "not say that they are the same.",
    ),
    notation=BOCU | BY_TYPE | BY_INDIVIDUAL,
)
@every_space
@every_population
def selections_agree(n, f):
    r"""Theorem 2.1's selection is the one that the proof of Theorem 2.2 uses:
    $f_i / \bar f = n_i f(i) / \sum_k n_k f(k)$."""
    assume_breeding(n, f)
    return by_type(n, f) == by_individual(n, f)


@claim(
    "Theorems 2.1 and 2.2 use one selection (when no point occurs twice)",
    source="Theorem 2.1 and the proof of Theorem 2.2",
    role="step",
    repairs=selections_agree,
    amended="The hypothesis that no point occurs twice is ours.",
)
@every_space
@every_population
def selections_agree_repaired(n, f):
    r"""If no point occurs twice, the two selections weigh each point alike: $f_i = n_i f(i)$."""
    assume(n <= 1, "no point occurs twice")
    return utilities(n, f) == n * f
