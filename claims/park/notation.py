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


TERMS = {
    "$n$, $m$, $f$": "A point has $n$ variables, or coordinates. Each is one of $m$ letters, and $f$ is its fitness.",
    "$p$, $p(t)$": (
        "A state: the variables are independent, and variable $i$ has the letter $k$ with probability $p_{ik}$. "
        "The state after $t$ generations is $p(t)$. Where one coordinate is meant, its index $i$ is left out."
    ),
    "$f_{ik}(z)$": "The fitness of the point with the letter $k$ in coordinate $i$, and the letters $z$ in the others.",
    "$E_k$, $D$": r"$E_k$ is the mean of $f_{ik}(z)$ under $p$, and $D = \sum_k p_k E_k$ is the mean fitness.",
    "$D_i$, $E_{ik}$": "The same, with the coordinate named. $D_i$ has the same value in every coordinate.",
    "$h$, equation 1": r"One generation with an infinite sample: $h(p)_{ik} = p_{ik} E_k / D$.",
    "Orbit": r"The states $p(0), p(1), \dots$, where $p(t + 1) = h(p(t))$.",
    "Fully supported": "Every $p_{ik}$ is positive.",
    r"$\|p - q\|$": "The greatest of the differences $|p_{ik} - q_{ik}|$.",
    "Numbering": (
        "Letters and coordinates count from 1. They count from 0 in the code, and so where a claim ranges over a "
        "coordinate $i$ or a letter $a$: there $a = 1$ is the letter $a_2$."
    ),
    "m-GA": "The paper's merged genetic algorithm, which estimates $h(p)$ from a sample of $N$ points.",
    "Monotonic": (
        "In each coordinate the letters can be so ordered that a later one is strictly fitter, whatever $z$ is. "
        "Unless a claim says otherwise, they are numbered in that order."
    ),
    "$v$, $a_j$, $b$, $u$": (
        "The least letter, which is the least fit, the $j$-th from below, the second best and the best. The middle "
        "letters are all but $v$ and $u$."
    ),
    "$p^*$": "The state that gives $u$ probability 1 in every coordinate.",
    "$g(k, a)$, $G(k, a)$": "The least and the greatest gap $f_{ik}(z) - f_{ia}(z)$ over $z$.",
    r"$z_{\min}$, $z_{\max}$": "In Lemma 2, the $z$ at which a gap is least, and the $z$ at which it is greatest.",
    "$c_v$, $F$": r"Lemma 3's rate $c_v = p_u\, g(u, v) / F$ at $p(0)$, where $F = \sum_k \max_z f_{ik}(z)$.",
    "$c_j$, $U$, $c$": (
        r"Lemma 4's rate for $a_j$ is $c_j = p_u\, g(u, a_j) / (2U)$ at $p(0)$, where $U = \sum_x f(x)$. The least of "
        "$c_v$ and these is $c$."
    ),
    "$A_j$, $K_j$, $K$": (
        r"Lemma 4's threshold for $a_j$ is $K_j = \ln(2 / A_j) / \min(c_v, c_2, \dots, c_{j-1})$, where "
        r"$A_j = p_u\, g(u, a_j) / G(a_j, v)$ at $p(0)$. The greatest is $K$."
    ),
    "$L_j(t)$": r"$p_u(0)\, g(u, a_j) - G(a_j, v) \sum_{k < a_j} p_k(t)$. Once it is positive, $a_j$ loses mass.",
    "The transient": "The generations up to $(m - 2) K$, of which Lemma 4 and Theorem 2 say nothing.",
    "$R$, $K_1$, $K_2$": (
        r"In Proposition 1, $R = f_{\max} / f_{\min}$, $K_1 = 2 R^2 \binom{n}{\lfloor n/2 \rfloor} n$ and "
        "$K_2 = (2m)^n K_1$. Lemma 4's thresholds $K_j$ are unrelated."
    ),
}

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
IMAGE = Notation(
    h_p=(
        "$h(p)$",
        "the next state: each $p_{ik}$ times the mean fitness given that letter, over the mean fitness",
        lambda f, p: marginals(h(f, p)),
    )
)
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
        "$g(k, a)$ is the least of $f_{1k}(z) - f_{1a}(z)$, where $f_{1k}(z) = f(k, z)$",
        lambda m, f, p: gap_table("g", Coordinate(f, p).g, m),
    )
)
GAPS = LEAST_GAPS | Notation(
    G=("$G$", "$G(k, a)$ is the greatest of them", lambda m, f, p: gap_table("G", Coordinate(f, p).G, m))
)
UPPER_BOUND = Notation(F=("$F$", r"$\sum_k \max_z f_{1k}(z)$", lambda f, p: Coordinate(f, p).F))
