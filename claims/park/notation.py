"""How Park writes things. The files of the audit take their `claim` from here, so that it has his notation.

As in the paper, the letters are shown as 1, ..., m. The quantities of section 4 are those of the first coordinate.
"""

from functools import partial

import numpy as np

import verify
from verify import Notation

from .constants import K_1, spread
from .model import Coordinate, h


def table(f, first=1):
    """Such as "f(1, 1) = 1, f(1, 2) = 5, ..."."""
    return ", ".join(f"f({', '.join(str(letter + first) for letter in x)}) = {f[x]}" for x in np.ndindex(f.shape))


def marginals(state):
    """One row for each coordinate. Of an orbit, the first state."""
    rows = state if isinstance(state, np.ndarray) else state[0]
    return rows[0] if len(rows) == 1 else rows


def gap_table(name, gap, m):
    return ", ".join(f"{name}({k + 1}, {a + 1}) = {gap(k, a)}" for k in range(m) for a in range(k))


NORM = Notation(norm=r"$\|#1\|$")
PARK = NORM | Notation(
    n=("$n$", "the number of variables"),
    m=("$m$", "the number of letters"),
    f=("$f$", "the fitness", lambda f: table(f)),
    p=("$p$", "the probabilities of the letters, in each coordinate", lambda p: marginals(p)),
    q=("$q$", "a second such state", lambda q: marginals(q)),
    t=("$t$", "the generation"),
    i=("$i$", "the coordinate, counted from 0"),
    delta=(r"$\delta$", r"the distance $\|p - q\|$"),
    c=("$c$", "the rate"),
    K=("$K$", "the constant of the transient"),
    t_a="$t_a$",
    T=("$T$", "the number of generations that are followed"),
    steps_after=("", "the transient ends before generation $T$"),
    separation=("", r"$0 < \delta \le \frac{1}{2m}$, where $\delta = \|p - q\|$"),
)
claim = partial(verify.claim, notation=PARK)

# What a reader needs besides the variables, to check a witness by hand.
IMAGE = Notation(h_p=("$h(p)$", "the next state, by equation 1", lambda f, p: marginals(h(f, p))))
IMAGES = IMAGE | Notation(h_q=("$h(q)$", "the state after $q$", lambda f, q: marginals(h(f, q))))
SPREAD = Notation(R=("$R$", r"$f_{\max} / f_{\min}$", lambda f: spread(f)))
FIRST_CONSTANT = SPREAD | Notation(
    K_1=("$K_1$", r"$2 R^2 \binom{n}{\lfloor n/2 \rfloor} n$", lambda n, f: K_1(n, spread(f)))
)
ENDS = Notation(ends=("$(v, u)$", "the least and the best letter", lambda m: (1, m)))
MEANS = ENDS | Notation(
    Pi=(r"$\Pi(z)$", "the probability of each value $z$ of the other variables", lambda f, p: Coordinate(f, p).Pi),
    E=("$E_k$", "the mean fitness given each letter $k$ in the first coordinate", lambda f, p: Coordinate(f, p).E),
    D=("$D$", r"the mean fitness $\sum_k p_k E_k$", lambda f, p: Coordinate(f, p).D),
)
LEAST_GAPS = Notation(
    g=(
        "$g$",
        "$g(k, a)$ is the least of $f_{1k}(z) - f_{1a}(z)$",
        lambda m, f, p: gap_table("g", Coordinate(f, p).g, m),
    )
)
GAPS = LEAST_GAPS | Notation(
    G=("$G$", "$G(k, a)$ is the greatest of them", lambda m, f, p: gap_table("G", Coordinate(f, p).G, m))
)
UPPER_BOUND = Notation(F=("$F$", r"$\sum_k \max_z f_{1k}(z)$", lambda f, p: Coordinate(f, p).F))
