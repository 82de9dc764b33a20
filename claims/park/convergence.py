"""Section 4, first half: Lemmas 1 and 2 and Theorem 1, that the algorithm converges.

A step of a proof is stated for the first coordinate, which `relabelling` shows to be no restriction.
"""

from verify import Choice, Flaw, Reals, Sizes, assume, chain, claim, forall, implies, note

from .model import Coordinate, b, coordinates, distance, h, orbit, solution, u, v
from .scopes import monotone_f, monotone_f_any_state, monotone_f_middle_letter, short_orbits

ORDERS = "section 4, first paragraph"
middle_letter = forall(a=lambda m: Choice(*range(1, m - 1)))


@claim(
    "The least letter",
    source=ORDERS,
    role="step",
    flaw=Flaw("misprint", "The definition leaves out $u$ where it means $v$, so $v$ must precede itself."),
)
@forall(m=Sizes(2, 8))
def least_letter(m):
    r"""Some letter $v$ precedes every letter $a \ne u$."""
    return any(all(least < a for a in range(m) if a != m - 1) for least in range(m))


@claim("The least letter (repaired)", source=ORDERS, role="step", repairs=least_letter)
@forall(m=Sizes(2, 8))
def least_letter_repaired(m):
    r"""Some letter $v$ precedes every letter $a \ne v$."""
    return any(all(least < a for a in range(m) if a != least) for least in range(m))


@claim(
    "Lemma 1",
    source="section 4, Lemma 1",
    uses=[least_letter, "lemma_1_means"],
    repairs="lemma_1_any_sign",
    argued="The limits 0 and 1 follow from the rates in Lemma 3 and Proposition 2.",
)
@monotone_f
def lemma_1(f, p):
    r"""For a monotonic $f > 0$ and a fully supported $p$, each step strictly lowers $p_{iv}$ and strictly
    raises $p_{iu}$."""
    for x in coordinates(f, p):
        yield "the least letter falls", x.next[v] < x.p[v]
        yield "the best letter rises", x.next[u] > x.p[u]


@claim(
    "Lemma 1 (fitness of any sign)",
    source="section 4, Lemma 1",
    flaw=Flaw(
        "hypothesis",
        "Definition 1 allows a negative fitness, and a negative mean reverses both inequalities.",
        where=["the least letter falls", "the best letter rises"],
    ),
)
@monotone_f
@forall(shift=Reals(ge=0))
def lemma_1_any_sign(f, p, shift):
    r"""Lemma 1 for a monotonic fitness of any sign, written as $f$ less a shift, wherever $D_i \ne 0$."""
    x = Coordinate(f - shift, p)
    note(fitness=f - shift, D=x.D)
    assume(x.D != 0, "the mean is not zero")
    yield "the least letter falls", x.next[v] < x.p[v]
    yield "the best letter rises", x.next[u] > x.p[u]


@claim("Lemma 1: the means", source="section 4, proof of Lemma 1", role="step", uses=["equation_1"])
@monotone_f
def lemma_1_means(f, p):
    r"""$E_{iv} < D_i < E_{iu}$."""
    x = Coordinate(f, p)
    return chain(x.E[v], "<", x.D, "<", x.E[u])


@claim("Lemma 1: stationary points", source="section 4, proof of Lemma 1", role="step")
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
    uses=[lemma_1, "lemma_2_chain"],
    argued="The best letter's probability tends to 1, so the hypothesis holds from some time on.",
)
@monotone_f_middle_letter
@middle_letter
def lemma_2(f, p, a):
    r"""The probability of a middle letter $a$ falls whenever $p_u\, g(u, a) > (1 - p_u)\, G(a, v)$, and
    that condition then holds at the next step too. Here $g(k, a)$ and $G(k, a)$ are the least and the
    greatest of $f_{ik}(z) - f_{ia}(z)$."""
    x = Coordinate(f, p)
    assume(x.p[u] * x.g(u, a) > (1 - x.p[u]) * x.G(a, v), "the best letter dominates")
    yield "falls", x.next[a] < x.p[a]
    yield "persists", x.next[u] * x.g(u, a) > (1 - x.next[u]) * x.G(a, v)


@claim("Lemma 2: the identity", source="section 4, proof of Lemma 2", role="step")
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
    "Lemma 2: the chain",
    source="section 4, proof of Lemma 2",
    role="step",
    uses=[lemma_2_identity],
    flaw=Flaw(
        "equality",
        "The first link is an equality when no gap depends on $z$, and the second only takes out a factor.",
        where=[1, 2],
    ),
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
    repairs="unique_invariant_measure",
    argued="The first $T$ steps are checked. The same bound at every $t$ gives the limit, since $c > 0$.",
)
@short_orbits
def theorem_1(T, f, p):
    r"""From a fully supported start the orbit approaches $p^*$:
    $\|p^* - p(t)\| \le (1 - c)^t \|p^* - p(0)\|$, with $c = \min_i p_{iu}(0)\, g(u, b) / f_{\max}$."""
    c = min(x.p[u] * x.g(u, b) for x in coordinates(f, p)) / f.max()
    note(c=c)
    for t, state in enumerate(orbit(f, p, T)[1:], 1):
        yield distance(state) <= (1 - c) ** t * distance(p)


@claim(
    "A unique invariant measure",
    source="section 4, before Theorem 1",
    role="step",
    flaw=Flaw("hypothesis", "Every point mass is fixed. Only the fully supported states all lead to $p^*$."),
)
@monotone_f_any_state
def unique_invariant_measure(f, p):
    r"""$p^*$ is the only state that $h$ leaves fixed."""
    assume(h(f, p) == p, "p is fixed")
    return p == solution(p)
