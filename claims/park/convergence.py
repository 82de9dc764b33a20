"""Section 4, first half: Lemmas 1 and 2 and Theorem 1, that the algorithm converges.

A step of a proof is stated for the first coordinate, which `relabelling` shows to be no restriction.
"""

from verify import Choice, Flaw, Notation, Reals, Sizes, assume, chain, forall, have, implies, note, tends_to, use

from .constants import Constants, c_best
from .model import Coordinate, coordinates, error, h, solution, u, v
from .notation import ENDS, GAPS, IMAGE, MEANS, PARK, claim, marginals, table
from .our_coordinate import threshold_constants
from .our_numbers import within_norm
from .our_orbits import geometric_approach, middle_letter_decays, one_generation
from .scopes import (
    POSITIVE,
    every_coordinate,
    every_orbit,
    every_orbit_middle_letter,
    every_time,
    monotone_f,
    monotone_f_any_state,
    monotone_f_middle_letter,
)

ORDERS = "section 4, first paragraph"
middle_letter = forall(a=lambda m: Choice(*range(1, m - 1)))


@claim(
    "The definition of the least letter (as printed)",
    source=ORDERS,
    role="step",
    flaw=Flaw("misprint", "The definition leaves out $u$ where it means $v$, so $v$ must precede itself."),
    notation=PARK
    | Notation(
        u=("$u$", r"the best of the letters $1 \prec \dots \prec m$", lambda m: m),
        a=("$a$", "a letter other than $u$ that no letter precedes, not even itself", lambda m: 1),
    ),
)
@forall(m=Sizes(2, 8))
def least_letter(m):
    r"""Some letter $v$ precedes every letter $a \ne u$."""
    return any(all(least < a for a in range(1, m + 1) if a != m) for least in range(1, m + 1))


@claim(
    "The definition of the least letter (repaired)",
    source=ORDERS,
    role="step",
    repairs=least_letter,
    amended=r"The paper has $a \ne u$.",
)
@forall(m=Sizes(2, 8))
def least_letter_repaired(m):
    r"""Some letter $v$ precedes every letter $a \ne v$."""
    return any(all(least < a for a in range(m) if a != least) for least in range(m))


@claim("Lemma 1", source="section 4, Lemma 1", uses=[least_letter, "lemma_1_means"], amended=POSITIVE)
@every_orbit
@every_time
@every_coordinate
def lemma_1(f, p, t, i):
    r"""For a monotonic $f > 0$ and a fully supported $p(0)$, each step strictly lowers $p_{iv}$ and strictly
    raises $p_{iu}$. Moreover $p_{iv}(t) \to 0$ and $p_{iu}(t) \to 1$. The paper finds the limits by
    compactness, and our proof by a geometric bound."""
    use(one_generation, p=p[t])
    yield "the least letter falls", p[t + 1][i, v] < p[t][i, v]
    yield "the best letter rises", p[t + 1][i, u] > p[t][i, u]

    def least(s):
        use(geometric_approach, t=s)
        use(within_norm, x=solution(p[s]) - p[s])
        return p[s][i, v]

    start, rate = error(p[0]), 1 - c_best(f, p[0])
    yield "the least letter tends to 0", tends_to(least, 0, start, rate)
    yield "the best letter tends to 1", tends_to(lambda s: p[s][i, u], 1, start, rate)


@claim(
    "Lemma 1 (for a fitness of any sign)",
    source="section 4, Lemma 1",
    flaw=Flaw(
        "hypothesis",
        "Definition 1 allows a negative fitness, and a negative mean reverses both inequalities. For a positive "
        "fitness, the usual convention, the lemma holds.",
        where=["the least letter falls", "the best letter rises"],
    ),
    notation=PARK
    | ENDS
    | Notation(
        f=("$f_0$", "a positive monotonic function"),
        shift=("$s$", "the shift"),
        fitness=("$f$", "the fitness $f_0 - s$", lambda fitness: table(fitness)),
        D=("$D_1$", "the mean fitness"),
        h_p=("$h(p)$", "the next state, by equation 1", lambda fitness, p: marginals(h(fitness, p))),
    ),
)
@monotone_f
@forall(shift=Reals(ge=0))
def lemma_1_any_sign(f, p, shift):
    r"""Lemma 1 for a monotonic fitness of any sign, wherever $D_i \ne 0$: $h(p)_{iv} < p_{iv}$ and
    $h(p)_{iu} > p_{iu}$. Here $h(p)_{ik} = p_{ik} E_{ik} / D_i$ is equation 1, $D_i$ is the mean fitness, and
    $E_{ik}$ is the mean given the letter $k$. The fitness is written as a positive one less a shift."""
    x = Coordinate(f - shift, p)
    note(fitness=f - shift, D=x.D)
    assume(x.D != 0, "the mean is not zero")
    yield "the least letter falls", x.next[v] < x.p[v]
    yield "the best letter rises", x.next[u] > x.p[u]


@claim("Proof of Lemma 1: the means", source="section 4, proof of Lemma 1", role="step", uses=["equation_1"])
@monotone_f
def lemma_1_means(f, p):
    r"""$E_{iv} < D_i < E_{iu}$."""
    x = Coordinate(f, p)
    return chain(x.E[v], "<", x.D, "<", x.E[u])


@claim("Proof of Lemma 1: stationary points", source="section 4, proof of Lemma 1", role="step")
@monotone_f_any_state
def lemma_1_stationary(f, p):
    r"""At any state, fully supported or not, a step leaves $p_{iv}$ unchanged exactly when it is 0 or 1.
    The same holds for $p_{iu}$."""
    x = Coordinate(f, p)
    for name, k in ("least", v), ("best", u):
        unchanged, extreme = x.next[k] == x.p[k], (x.p[k] == 0) | (x.p[k] == 1)
        yield name, implies(unchanged, extreme) & implies(extreme, unchanged)


@claim(
    "Lemma 2",
    source="section 4, Lemma 2",
    uses=[lemma_1, "lemma_2_condition"],
    amended=POSITIVE + " The value of $t_a$ is ours.",
)
@every_orbit_middle_letter
@every_time
def lemma_2(n, m, f, p, t):
    r"""For each middle letter $a$ there is a time $t_a > 0$ such that $p_{ia}(t + 1) < p_{ia}(t)$ for every
    $t > t_a$. The paper names no such time. Our proof shows that $t_a = \max(K, 1/2)$ serves for them all, where
    $K$ is the greatest of Lemma 4's thresholds $K_j$ in any coordinate."""
    starts, middle = coordinates(f, p[0]), range(1, m - 1)
    for x in starts:
        for a in middle:
            use(threshold_constants, f=x.f, p=x.p, Pi=x.Pi, a=a)
    thresholds = [[Constants(x).threshold(a, 2) for a in middle] for x in starts]
    t_a = max(max(max(row) for row in thresholds), 1 / 2)
    assume(t > t_a, "the time has come")
    for i in range(n):
        for a in middle:
            have(thresholds[i][a - 1] <= max(thresholds[i]), max(thresholds[i]) <= t)
            use(middle_letter_decays, i=i, a=a)
            yield p[t + 1][i, a] < p[t][i, a]


@claim(
    "Proof of Lemma 2: the condition",
    source="section 4, proof of Lemma 2",
    role="step",
    uses=["lemma_2_chain"],
    amended="The paper argues that such a time comes. This explicit condition for it is ours.",
)
@monotone_f_middle_letter
@middle_letter
def lemma_2_condition(f, p, a):
    r"""The probability of a middle letter $a$ falls whenever $p_u\, g(u, a) > (1 - p_u)\, G(a, v)$, and
    that condition then holds at the next step too. Here $g(k, a)$ and $G(k, a)$ are the least and the
    greatest of $f_{ik}(z) - f_{ia}(z)$."""
    x = Coordinate(f, p)
    assume(x.p[u] * x.g(u, a) > (1 - x.p[u]) * x.G(a, v), "the best letter dominates")
    yield "falls", x.next[a] < x.p[a]
    yield "persists", x.next[u] * x.g(u, a) > (1 - x.next[u]) * x.G(a, v)


@claim("Proof of Lemma 2: the identity", source="section 4, proof of Lemma 2", role="step")
@monotone_f_middle_letter
def lemma_2_identity(m, f, p):
    r"""$D - E_a = \sum_{k > a} p_k (E_k - E_a) - \sum_{k < a} p_k (E_a - E_k)$ for each middle letter $a$.
    The paper displays the case $a = a_2$."""
    x = Coordinate(f, p)
    for a in range(1, m - 1):
        gain = sum(x.p[k] * (x.E[k] - x.E[a]) for k in range(a + 1, m))
        loss = sum(x.p[k] * (x.E[a] - x.E[k]) for k in range(a))
        yield x.D - x.E[a] == gain - loss


@claim(
    "Proof of Lemma 2: the strict chain",
    source="section 4, proof of Lemma 2",
    role="step",
    uses=[lemma_2_identity],
    flaw=Flaw(
        "equality",
        "The first link is an equality when no gap depends on $z$, and the second only takes out a factor.",
        where=[1, 2],
    ),
    notation=PARK | MEANS | GAPS | Notation(a_2=("$a_2$", "the second letter", lambda m: 2)),
)
@monotone_f_middle_letter
def lemma_2_chain(m, f, p):
    r"""$D - E_{a_2}$ exceeds the same sums over $z$ with each gap at its extreme, and those exceed
    $(\sum_z \Pi(z)) [\sum_{k > a_2} p_k\, g(k, a_2) - p_v G(a_2, v)]$."""
    x, a = Coordinate(f, p), 1
    above = range(a + 1, m)
    inside = sum(x.p[k] * sum(x.g(k, a) * x.Pi) for k in above) - x.p[v] * sum(x.G(a, v) * x.Pi)
    outside = sum(x.Pi) * (sum(x.p[k] * x.g(k, a) for k in above) - x.p[v] * x.G(a, v))
    return chain(x.D - x.E[a], ">", inside, ">", outside)


@claim(
    "Theorem 1",
    source="section 4, Theorem 1",
    uses=[lemma_1, lemma_1_stationary, lemma_2],
    amended=POSITIVE + " The rate is ours.",
)
@every_orbit
def theorem_1(f, p):
    r"""For a monotonic $f > 0$ and a fully supported $p(0)$, $p(t) \to p^*$. The paper takes this from Lemmas 1
    and 2. Our proof gives a rate: $\|p^* - p(t)\| \le (1 - c)^t \|p^* - p(0)\|$, with
    $c = \min_i p_{iu}(0)\, g(u, b) / f_{\max}$."""

    def error_at(t):
        use(geometric_approach, t=t)
        return error(p[t])

    c = c_best(f, p[0])
    note(c=c)
    return tends_to(error_at, 0, error(p[0]), 1 - c)


@claim(
    "A unique invariant measure (among all states)",
    source="section 4, before Theorem 1",
    role="step",
    flaw=Flaw(
        "hypothesis",
        "Every point mass is fixed. Theorem 1, to which this sentence leads, asks for a fully supported start, and "
        "holds.",
    ),
    notation=PARK
    | IMAGE
    | Notation(best=("$p^*$", "all the mass on the best letter", lambda p: marginals(solution(p)))),
)
@monotone_f_any_state
def unique_invariant_measure(f, p):
    r"""$p^*$ is the only state that $h$ leaves fixed."""
    assume(h(f, p) == p, "p is fixed")
    return p == solution(p)
