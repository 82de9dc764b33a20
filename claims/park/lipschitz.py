"""Section 3: Proposition 1, as proved and under other readings."""

import numpy as np

from verify import (
    Array,
    Flaw,
    Integers,
    Notation,
    Reals,
    Sizes,
    assume,
    forall,
    note,
    use,
)

from .constants import K_2, spread
from .model import h, norm
from .notation import FIRST_CONSTANT, IMAGES, PARK, claim
from .our_lipschitz import lipschitz_everywhere
from .scopes import LETTERS, POSITIVE, VARIABLES, any_state, positive

STATEMENT = "section 3, Proposition 1"


def separation(m, p, q):
    """The distance between two states, under the proposition's hypotheses."""
    delta = norm(p - q)
    note(delta=delta)
    assume(delta > 0)
    assume(delta <= 1 / (2 * m))
    return delta


pairs = forall(n=VARIABLES, m=LETTERS, f=positive, p=any_state, q=any_state)


@claim(
    "Proposition 1",
    source=STATEMENT,
    uses=["prop_1_case_1", "prop_1_case_2_bound", "prop_1_denominator", "prop_1_constants"],
    amended=POSITIVE + r" We add $p \ne q$. The constant is the proof's, which depends on $f_{\max} / f_{\min}$.",
)
@forall(n=Sizes(1), m=Sizes(2), f=positive, p=any_state, r=any_state, s=Reals(gt=0, le=1))
def prop_1(n, m, f, p, r, s):
    r"""If $0 < \delta = \|p - q\| \le 1/(2m)$, then $\|h(p) - h(q)\| < K_2 \delta$. The constant is the
    proof's: $K_2 = (2m)^n K_1$, $K_1 = 2 R^2 \binom{n}{\lfloor n/2 \rfloor} n$ and $R = f_{\max}/f_{\min}$.
    Here $q = (1 - s) p + s r$. The paper's proof has a gap. Ours bounds the change in each product of marginals,
    and then in the numerator and the denominator of equation 1."""
    q = (1 - s) * p + s * r
    delta = norm(p - q)
    note(q=q, delta=delta)
    assume(delta > 0, "p and q differ")
    assume(delta <= 1 / (2 * m))
    use(lipschitz_everywhere, q=q)
    return norm(h(f, p) - h(f, q)) < K_2(n, m, spread(f)) * delta


def one_or_two(n, m):
    return Array(Integers(1, 2), (m,) * n)


def K_2_at_R_2(n, m):
    return K_2(n, m, 2)


@claim(
    "The best Lipschitz constant for a fitness of 1 or 2",
    source="beyond Proposition 1",
    role="addition",
    best="K",
    notation=PARK | Notation(c=("$c$", "a state")),
)
@forall(n=VARIABLES, m=LETTERS, f=one_or_two, c=any_state, a=any_state, b=any_state, s=Reals(gt=0, le=1))
def prop_1_best(n, m, f, c, a, b, s, K=K_2_at_R_2):
    r"""Proposition 1 for a fitness with the values 1 and 2: if $0 < \delta = \|p - q\| \le 1/(2m)$, then
    $\|h(p) - h(q)\| < K \delta$. The paper's Lipschitz constant $K$ is $K_2$ at $R = 2$.
    Here $p = (1 - s) c + s a$ and $q = (1 - s) c + s b$."""
    p, q = (1 - s) * c + s * a, (1 - s) * c + s * b
    note(p=p, q=q)
    return norm(h(f, p) - h(f, q)) < K(n, m) * separation(m, p, q)


@claim(
    "Proposition 1 (as printed, allowing p = q)",
    source=STATEMENT,
    flaw=Flaw("equality", "The statement allows $p = q$, where both sides are 0."),
    notation=PARK
    | IMAGES
    | FIRST_CONSTANT
    | Notation(K_2=("$K_2$", "$(2m)^n K_1$", lambda n, m, f: K_2(n, m, spread(f)))),
)
@pairs
def prop_1_as_printed(n, m, f, p, q):
    r"""If $\|p - q\| \le 1/(2m)$, then $\|h(p) - h(q)\| < K_2 \|p - q\|$."""
    assume(norm(p - q) <= 1 / (2 * m))
    return norm(h(f, p) - h(f, q)) < K_2(n, m, spread(f)) * norm(p - q)


@claim(
    "Proposition 1 (read with a constant free of the fitness)",
    source=STATEMENT,
    flaw=Flaw(
        "reading",
        r"It is written $K(n, m)$, but the constant must grow with $f_{\max} / f_{\min}$. The paper's own formula "
        r"for $K$ contains $f_{\max}^2 / f_{\min}^2$, and with that it holds.",
    ),
    notation=PARK
    | IMAGES
    | Notation(K=("$K$", r"$(2m)^n \cdot 2 \binom{n}{\lfloor n/2 \rfloor} n$", lambda n, m: K_2(n, m, 1))),
)
@pairs
def prop_1_uniform(n, m, f, p, q):
    r"""$\|h(p) - h(q)\| \le K \delta$, where $K$ depends on $n$ and $m$ alone: it is $K_2$ without its factor $R^2$.
    Equality is allowed, so that a counterexample must exceed the bound. The norm is the greatest difference of two
    entries. The witness refutes only this $K$, which is our choice. For any other, see `park.prop_1_unbounded`."""
    delta = separation(m, p, q)
    return norm(h(f, p) - h(f, q)) <= K_2(n, m, 1) * delta


@claim(
    "No Lipschitz constant is free of the fitness",
    source="beyond Proposition 1",
    role="addition",
    argued=r"The slope exceeds $R/6$ for any ratio $R = f_{\max} / f_{\min} \ge 4$, so no $K(1, 2)$ bounds it.",
)
@forall(R=Reals(ge=4))
def prop_1_unbounded(R):
    r"""For $R \ge 4$ and $f = (1, R)$, the states $p = (1 - 1/R, 1/R)$ and $q = (1 - 2/R, 2/R)$ meet
    Proposition 1's hypothesis, and the slope of $h$ between them exceeds $R/6$."""
    f, p, q = np.array([1, R]), np.array([[1 - 1 / R, 1 / R]]), np.array([[1 - 2 / R, 2 / R]])
    yield "close", norm(p - q) <= 1 / 4
    yield "steep", norm(h(f, p) - h(f, q)) > R / 6 * norm(p - q)
