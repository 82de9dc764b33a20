"""Lemmas of ours, not Park's: facts about numbers and vectors that our proofs cite."""

from verify import Array, Integers, Notation, Reals, Sizes, Vector, assume, claim, forall, have, implies, log, use

from .model import norm
from .notation import NORM

OUR_NOTATION = NORM | Notation(L="$L$", Weighted=("", "$f_{az} < f_{kz}$ whenever $a < k$"))
OURS = {"source": "our proofs, not the paper", "role": "addition", "notation": OUR_NOTATION}


@claim("Our lemma: one term of a sum", **OURS)
@forall(n=Sizes(1), x=lambda n: Vector(Reals(), n), j=lambda n: Integers(0, n - 1))
def one_term(n, x, j):
    r"""If the other terms are not negative, a sum is at least its $j$-th term."""
    assume([implies(k != j, x[k] >= 0) for k in range(n)])
    have(sum(x) >= sum(x[k] for k in range(n) if k == j))
    return sum(x) >= x[j]


@claim("Our lemma: no letter is certain", induct="n", **OURS)
@forall(n=Sizes(2), x=lambda n: Vector(Reals(gt=0), n))
def sum_exceeds_terms(x):
    r"""A sum of two or more positive terms exceeds each of them."""
    return sum(x) > x


@claim("Our lemma: the norm bounds each entry", **OURS)
@forall(n=Sizes(1), m=Sizes(1), x=lambda n, m: Array(Reals(), (n, m)))
def within_norm(x):
    r"""$|x_{ij}| \le \|x\|$."""
    for row in x:
        have(abs(row) <= norm(row), norm(row) <= norm(x))
    return abs(x) <= norm(x)


decay = forall(t=Sizes(0), r=Reals(gt=0, lt=1), B=Reals(gt=0))


@claim("Our lemma: the logarithm of a decay", induct="t", **OURS)
@decay
def log_decay(t, r, B):
    r"""$\ln(B (1 - r)^t) \le \ln B - r t$."""
    return log(B * (1 - r) ** t) <= log(B) - r * t


@claim("Our lemma: the waiting time", **OURS)
@decay
def waiting_time(t, r, B):
    r"""$B (1 - r)^t \le 1$ once $t \ge \ln(B) / r$."""
    assume(t >= log(B) / r)
    use(log_decay)
    return B * (1 - r) ** t <= 1


@claim("Our lemma: several transients", **OURS)
@forall(t=Reals(ge=0), K=Reals(), passes=Reals(ge=1))
def outlasts(t, K, passes):
    r"""A time beyond several transients is beyond one, even if $K$ is negative."""
    assume(t > passes * K)
    return t >= K
