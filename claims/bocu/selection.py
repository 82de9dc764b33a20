"""Theorem 2.1: selection by a roulette wheel."""

import numpy as np

from verify import Flaw, Reals, Vector, assume, claim, forall, implies, maximum, minimum, note, where

from .model import by_individual, by_type, utilities
from .scopes import assume_injective, every_population, every_space

THEOREM, PROOF = "Theorem 2.1", "proof of Theorem 2.1"
NOTHING = -1  # what the algorithm returns when its set of indices is empty


class Wheel:
    """The algorithm of Theorem 2.1, with its comparisons multiplied through by the total utility."""

    def __init__(self, sectors, allowed):
        self.sectors, self.allowed = sectors, allowed
        self.ends = np.cumsum([0, *sectors], dtype=object)
        self.total = self.ends[-1]

    def select(self, position):
        """Sel, where the position is RND times the total."""
        chosen = NOTHING
        for i in reversed(range(len(self.sectors))):
            inside = (self.ends[i] <= position) & (position < self.ends[i + 1])
            chosen = where(inside & self.allowed[i], i, chosen)
        return chosen

    def law(self):
        """The probability of each index, for a uniform RND. Sel is constant on each sector."""
        choices = np.array([self.select(start) for start in self.ends[:-1]])
        return np.array([sum(where(choices == i, self.sectors, 0)) for i in range(len(choices))]) / self.total


def printed_wheel(n, f):
    return Wheel(utilities(n, f), [False, *(n[:-1] != 0)])


def repaired_wheel(n, f):
    return Wheel(utilities(n, f), n != 0)


@claim(
    "Theorem 2.1 (as printed)",
    source=THEOREM,
    flaw=Flaw(
        "misprint",
        "The indices start at 1 and the guard tests the point before, so some draws select nothing.",
    ),
)
@every_space
@every_population
def theorem_2_1(n, f):
    r"""Let $f_i = f(i)$ where $n_i \ne 0$, and 0 elsewhere. Draw RND uniformly, and select the least
    $i \ge 1$ with $n_{i-1} \ne 0$ and
    $f_0 + \dots + f_{i-1} \le \mathrm{RND} \cdot \bar f < f_0 + \dots + f_i$.
    Then $i$ is selected with probability $f_i / \bar f$, where $\bar f = \sum_k f_k$."""
    assume(sum(n) > 0)
    assume_injective(f)
    law = printed_wheel(n, f).law()
    note(law=law)
    return law == by_type(n, f)


@claim(
    "Theorem 2.1 (repaired)",
    source=THEOREM,
    uses=["theorem_2_1_interval"],
    repairs=[theorem_2_1, "theorem_2_1_closed_range"],
)
@every_space
@forall(F=lambda alpha, L: Vector(Reals(ge=0), alpha**L), position=Reals(ge=0))
def theorem_2_1_repaired(F, position):
    r"""With $i \ge 0$ and the guard $n_i \ne 0$, the algorithm selects $i$ whenever the position
    $\mathrm{RND} \cdot \bar f$ is in the $i$-th sector. The sectors have the lengths $f_i$ and cover
    $[0, \bar f)$, so a uniform RND selects $i$ with probability $f_i / \bar f$. Here $F$ is the
    utility vector of any population, so $n_i \ne 0$ just where $f_i > 0$."""
    wheel = Wheel(F, F > 0)
    assume(position < wheel.total, "RND is below 1")
    starts, ends = wheel.ends[:-1], wheel.ends[1:]
    inside = (starts <= position) & (position < ends)
    selected = wheel.select(position)
    yield "selects", [implies(inside[i], selected == i) for i in range(len(F))]
    yield "lengths", ends - starts == F
    yield "cover", any(inside)


@claim(
    "Theorem 2.1 (with RND in the closed range)",
    source=THEOREM,
    flaw=Flaw("hypothesis", "RND = 1 lies in no sector. It has probability 0, so the law is not affected."),
)
@every_space
@every_population
@forall(RND=Reals(ge=0, le=1))
def theorem_2_1_closed_range(n, f, RND):
    r"""The repaired algorithm selects some index for every RND in $[0, 1]$."""
    assume(sum(n) > 0)
    assume_injective(f)
    wheel = repaired_wheel(n, f)
    return wheel.select(RND * wheel.total) != NOTHING


@claim("Theorem 2.1: the interval", source=PROOF, role="step")
@every_space
@every_population
def theorem_2_1_interval(n, f):
    r"""With $Q$ the distribution function of RND,
    $Q((f_0 + \dots + f_i) / \bar f) - Q((f_0 + \dots + f_{i-1}) / \bar f) = f_i / \bar f$."""
    assume(sum(n) > 0)
    wheel = repaired_wheel(n, f)
    Q = minimum(maximum(wheel.ends / wheel.total, 0), 1)
    return Q[1:] - Q[:-1] == wheel.sectors / wheel.total


@claim(
    "The two selections agree",
    source="Theorem 2.1 and the proof of Theorem 2.2",
    role="step",
    flaw=Flaw("error", "Theorem 2.1 counts each point present once, while Theorem 2.2 counts each of its copies."),
)
@every_space
@every_population
def selections_agree(n, f):
    r"""Theorem 2.1's selection is the one that the proof of Theorem 2.2 uses:
    $f_i / \bar f = n_i f(i) / \sum_k n_k f(k)$."""
    assume(sum(n) > 0)
    assume_injective(f)
    return by_type(n, f) == by_individual(n, f)


@claim(
    "The two selections agree (repaired)",
    source="Theorem 2.1 and the proof of Theorem 2.2",
    role="step",
    repairs=selections_agree,
)
@every_space
@every_population
def selections_agree_repaired(n, f):
    r"""If no point occurs twice, the two selections weigh each point alike: $f_i = n_i f(i)$."""
    assume(n <= 1, "no point occurs twice")
    return utilities(n, f) == n * f
