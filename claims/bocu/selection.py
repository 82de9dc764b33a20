"""Theorem 2.1: selection by a roulette wheel."""

import numpy as np

from verify import Flaw, Reals, assume, claim, forall, maximum, minimum, note, where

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

    def shares(self):
        """The length of the wheel on which each index is chosen. Sel is constant on each sector."""
        choices = [self.select(start) for start in self.ends[:-1]]
        return np.array([sum(where(np.array(choices) == i, self.sectors, 0)) for i in range(len(choices))])

    def law(self):
        return self.shares() / self.total


def printed_wheel(n, f):
    return Wheel(utilities(n, f), [False, *(n[:-1] != 0)])


def repaired_wheel(n, f):
    return Wheel(utilities(n, f), n != 0)


@claim(
    "Theorem 2.1 (as printed)",
    source=THEOREM,
    uses=["theorem_2_1_interval"],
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
@every_population
def theorem_2_1_repaired(n, f):
    r"""With $i \ge 0$ and the guard $n_i \ne 0$, the algorithm selects $i$ on a part of length $f_i$ of
    $[0, \bar f)$. So for RND uniform on $[0, 1)$ it selects $i$ with probability $f_i / \bar f$."""
    assume(sum(n) > 0)
    return repaired_wheel(n, f).shares() == utilities(n, f)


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
    flaw=Flaw(
        "error", "Theorem 2.1 counts each point present once, while Theorem 2.2 counts each of its copies."
    ),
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
    r"""With sectors of length $n_i f(i)$, the repaired algorithm selects as Theorem 2.2 needs."""
    assume(sum(n) > 0)
    return Wheel(n * f, n != 0).law() == by_individual(n, f)
