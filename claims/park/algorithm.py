"""Section 3: monotonic functions, the merged genetic algorithm, and its equation of motion."""

import itertools
import math

import numpy as np

from verify import Array, Flaw, Monotone, Notation, Reals, Sizes, assume, forall, normalize, note, slices

from .model import T_r, coordinates, h, is_monotonic, mean_fitness, product, scores
from .notation import PARK, claim, table
from .scopes import LETTERS, VARIABLES, any_state, positive, positive_f


@claim("MAX-SUM is monotonic", source="section 3, after Definition 1", role="step")
@forall(n=Sizes(1, 8))
def max_sum_monotonic(n):
    r"""The function $x_1 + \dots + x_n$ of $n$ bits is monotonic."""
    return is_monotonic(np.indices((2,) * n).sum(axis=0))


def coefficients(n):
    """One for each term of degree at most 2 in each variable. An absent term has the coefficient 0."""
    return Array(Reals(ge=0), (3,) * n)


def multinomial(c, X):
    """Its table of values on X^n."""
    powers = [np.array([1, x, x**2], dtype=object) for x in X]
    values = [c.ravel() @ product(np.array(point)) for point in itertools.product(powers, repeat=c.ndim)]
    return np.array(values, dtype=object).reshape((len(X),) * c.ndim)


def every_variable_occurs(c):
    return [slices(c, i)[1:].sum() > 0 for i in range(c.ndim)]


def written_out(c):
    def term(exponents):
        return " ".join(f"x_{i}^{e}".removesuffix("^1") for i, e in enumerate(exponents, 1) if e > 0) or "1"

    terms = [term(e) if c[e] == 1 else rf"{c[e]} \cdot {term(e)}" for e in np.ndindex(c.shape) if c[e] != 0]
    return f"${' + '.join(terms) or 0}$"


MULTINOMIALS = PARK | Notation(
    c=("$c$", "the coefficients of the multinomial", written_out),
    f=("$f$", "its values", lambda f: table(f, first=0)),
    X=("$X$", "the letters"),
)


@claim(
    "Multinomials are monotonic (on the letters 0 and 1)",
    source="section 3, after Definition 1",
    role="step",
    flaw=Flaw(
        "hypothesis",
        "A letter 0 in one variable can cancel every term that holds another. Then changing that other leaves $f$ "
        "as it is, where Definition 1 asks for a strict change.",
    ),
    notation=MULTINOMIALS,
)
@forall(n=Sizes(1, 3), c=coefficients)
def multinomials_monotonic(c):
    r"""Every multinomial with positive coefficients is monotonic, here on $X = \{0, 1\}$. Its term
    $x_1^{e_1} \cdots x_n^{e_n}$ has the coefficient $c_e$."""
    assume(every_variable_occurs(c), "every variable occurs")
    f = multinomial(c, [0, 1])
    note(f=f)
    return is_monotonic(f)


@claim(
    "Multinomials are monotonic (on positive letters, up to degree 2 in each variable)",
    source="section 3, after Definition 1",
    role="step",
    repairs=multinomials_monotonic,
    amended="The letters are positive and every variable occurs. Only degrees up to 2 in each variable are covered.",
    notation=MULTINOMIALS,
)
@forall(n=Sizes(1, 3), m=Sizes(2, 3), c=coefficients, X=lambda m: Monotone((m,)))
def multinomials_monotonic_repaired(n, c, X):
    r"""On a set $X$ of positive numbers, a multinomial with positive coefficients and of degree at most 2 in
    each variable rises strictly with each variable, provided that every variable occurs in it."""
    assume(every_variable_occurs(c), "every variable occurs")
    f = multinomial(c, X)
    for i in range(n):
        yield slices(f, i)[:-1] < slices(f, i)[1:]


@claim("Relabelling loses no generality", source="ours, to justify a convention", role="addition")
@positive_f
def relabelling(n, m, f, p):
    r"""$h$ commutes with a swap and a rotation of the first coordinate's letters, and with a swap and a
    rotation of the coordinates. These generate every relabelling, so a claim loses no generality by taking
    a monotonic $f$ to be ascending, or by looking at the first coordinate alone."""

    def generators(k):
        return [[1, 0, *range(2, k)], [*range(1, k), 0]] if k > 1 else []

    def relabel(state, order):
        return np.array([state[0, order], *state[1:]])

    image = h(f, p)
    for order in generators(m):
        yield "letters", h(f[order], relabel(p, order)) == relabel(image, order)
    for order in generators(n):
        yield "coordinates", h(f.transpose(order), p[order]) == image[order]


@claim("Equation 1", source="section 3, equation 1", role="step")
@positive_f
def equation_1(f, p):
    r"""Equation 1 gives the marginals of $T_r$ applied to the product measure. Each of its rows sums to 1,
    and its denominator $D_i$ is the mean fitness, whatever $i$ is."""
    reproduced, mean = T_r(f.ravel(), product(p)).reshape(f.shape), mean_fitness(f, p)
    for i, x in enumerate(coordinates(f, p)):
        yield "marginals", x.next == slices(reproduced, i).sum(axis=1)
        yield "total", sum(x.next) == 1
        yield "mean", mean == x.D


@claim(
    "The sampled algorithm follows equation 1",
    source="section 3, the m-GA",
    role="step",
    argued="By the law of large numbers, the ratio of the scores tends to the ratio of their expectations.",
)
@forall(
    n=VARIABLES,
    m=LETTERS,
    N=lambda n, m: Sizes(1, 3 if m**n <= 4 else 2 if m**n <= 9 else 1),
    f=positive,
    p=any_state,
)
def sampled_step(N, f, p):
    r"""Over all samples of $N$ points from $p$, the m-GA's scores satisfy
    $\mathbb{E}[S_{ij}] / \sum_k \mathbb{E}[S_{ik}] = h(p)_{ij}$."""
    chance = product(p).reshape(f.shape)
    samples = itertools.product(np.ndindex(f.shape), repeat=N)
    expected = sum(scores(f, sample) * math.prod(chance[x] for x in sample) for sample in samples)
    return normalize(expected) == h(f, p)
