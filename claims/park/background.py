"""Section 2: reproduction and crossover as maps of the measures on a set of k structures."""

from functools import partial

import numpy as np

import verify
from verify import Array, Flaw, Notation, Paper, Reals, Simplex, Sizes, Vector, assume, forall, note

from .model import T_c, T_r
from .notation import TERMS

paper = Paper(
    title="A lower-bound result on the power of a genetic algorithm",
    citation="Kihong Park, Boston University technical report BU-CS-94-009, 1993",
    note=(
        "The text checked is a transcription from a scan, so a misprint may be the transcription's. "
        "The fitness is positive unless a claim says otherwise, and norms are sup norms on the marginals. "
        "Where the paper leaves a constant unnamed, the claim takes it from the proof. The exceptions are ours: "
        "the rate in Theorem 1, the time in Lemma 2, and Lemma 4's rates and thresholds past the letter $a_2$, for "
        "which the paper gives no rate. Its rate for $a_2$ varies with time, and we take a constant from it."
    ),
    unchecked={
        "The introduction's six points on mutation, reproduction and crossover": (
            "They are informal, and name no quantity to compare."
        ),
        "The results cited from references 5 to 7": "They belong to other papers, and are not restated.",
        "The remarks on complexity and on sample size": (
            "They concern all problems or all sizes at once, and the paper leaves its sampling theory open."
        ),
        "The limits of reproduction alone and of large samples": (
            "Each is checked on one step, and the claim names the argument that leads from there to the limit."
        ),
    },
    terms=TERMS,
)


MEASURES = Notation(
    k=("$k$", "the number of structures"),
    f=("$f$", "the fitness of each"),
    p=("$p$", "the probability of each"),
    Pr=(r"$\Pr$", "the law of a child, for each pair of parents"),
    image=("$T_r p$", r"the measure after reproduction, $f(x) p(x) / \sum_y f(y) p(y)$"),
)
claim = partial(verify.claim, notation=MEASURES)


def measure(k):
    return Simplex(k, closed=True)


positive_f = forall(k=Sizes(2, 6), f=lambda k: Vector(Reals(gt=0), k), p=measure)
real_f = forall(k=Sizes(2, 6), f=lambda k: Vector(Reals(), k), p=measure)


@claim("Optimising over measures", source="section 2", role="step")
@real_f
def mixture_optimum(k, f, p):
    r"""No measure has a mean fitness above $\max f$, and the best point mass $p^*$ reaches it."""
    yield "bound", f @ p <= f.max()
    yield "attained", max(f @ point_mass for point_mass in np.eye(k, dtype=object)) == f.max()


@claim(
    "The operators map measures to measures (for a positive fitness)",
    source="section 2",
    role="step",
    repairs="reproduction_any_sign",
    amended="The paper allows any real fitness.",
)
@forall(
    k=Sizes(2, 3),
    f=lambda k: Vector(Reals(gt=0), k),
    p=measure,
    Pr=lambda k: Vector(measure(k), k * k),
)
def operators_keep_measures(k, f, p, Pr):
    r"""For $f > 0$, both $T_r p$ and $T_c p$ are probability measures."""
    for name, image in ("reproduction", T_r(f, p)), ("crossover", T_c(Pr.reshape(k, k, k), p)):
        yield name, image >= 0
        yield name, sum(image) == 1


@claim(
    "Reproduction maps measures to measures (for a fitness of any sign)",
    source="section 2",
    role="step",
    flaw=Flaw(
        "hypothesis",
        "The paper allows any real fitness, but values of both signs give negative probabilities. A positive "
        "fitness is the usual convention.",
        where="nonnegative",
    ),
    notation=MEASURES | Notation(mean=(r"$\sum_y f(y) p(y)$", "the mean fitness", lambda f, p: f @ p)),
)
@real_f
def reproduction_any_sign(f, p):
    r"""$T_r p$ is a probability measure for any real $f$ whose mean is not zero."""
    assume(f @ p != 0, "the mean is not zero")
    image = T_r(f, p)
    note(image=image)
    yield "nonnegative", image >= 0
    yield "total", sum(image) == 1


@claim(
    "Reproduction raises the mean",
    source="section 1, point 2",
    role="step",
    amended="The paper says informally that the mean rises. The amount is ours, and the fitness is positive.",
)
@positive_f
def reproduction_raises_mean(f, p):
    r"""$T_r$ raises the mean fitness $\mu$ by $\sigma^2/\mu$, where $\sigma^2$ is the variance of $f$."""
    mean = f @ p
    variance = (f - mean) ** 2 @ p
    return f @ T_r(f, p) == mean + variance / mean


@claim(
    "Reproduction finds the optimum",
    source="section 2",
    role="step",
    amended=(
        "We add two hypotheses: the maximiser is unique, and the start gives it some mass. The fitness is positive."
    ),
    argued="The factor is below 1 and the same at each step, so the odds tend to 0.",
)
@positive_f
def reproduction_converges(f, p):
    r"""Let the last structure $x^*$ be the only maximiser, with $p(x^*) > 0$. Then $T_r$ multiplies the
    odds against $x^*$ by at most $\max_{x \ne x^*} f(x) / f(x^*)$, which is below 1."""
    assume(f[:-1] < f[-1], "the maximiser is unique")
    assume(p[-1] > 0, "the maximiser is in the support")
    image, factor = T_r(f, p), f[:-1].max() / f[-1]
    yield "odds", sum(image[:-1]) / image[-1] <= factor * sum(p[:-1]) / p[-1]
    yield "factor", factor < 1


@claim("The composite map", source="section 2", role="step")
@forall(
    k=Sizes(2, 4),
    f=lambda k: Vector(Reals(gt=0), k),
    p=measure,
    Pr=lambda k: Array(Reals(ge=0), (k, k, k)),
)
def composite_map(k, f, p, Pr):
    r"""$(T_c T_r p)(z) = \sum_{x,y} f(x) f(y) \Pr(z \mid x, y)\, p(x) p(y) / (\sum_w f(w) p(w))^2$."""
    displayed = sum(f[x] * f[y] / (f @ p) ** 2 * Pr[x, y] * p[x] * p[y] for x, y in np.ndindex(k, k))
    return T_c(Pr, T_r(f, p)) == displayed
