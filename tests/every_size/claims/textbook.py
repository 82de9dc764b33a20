"""True at every size."""

from math import prod

import numpy as np

from verify import (
    Array,
    Choice,
    Integers,
    Monotone,
    Orbit,
    Reals,
    Simplex,
    Sizes,
    Vector,
    assume,
    chain,
    claim,
    forall,
    have,
    implies,
    log,
    normalize,
    slices,
    sqrt,
    tends_to,
    use,
    words,
)


def vectors(**ends):
    return lambda n: Vector(Reals(**ends), n)


def ascending(n):
    return Vector(Reals(), n, ascending=True)


def weights(n):
    return Simplex(n, closed=True)


@claim
@forall(n=Sizes(0), x=vectors(ge=0))
def sum_bounds_its_terms(x):
    yield sum(x) >= 0
    yield sum(x) >= x


@claim
@forall(n=Sizes(0), x=vectors(gt=0))
def sum_exceeds_its_terms(n, x):
    if n >= 1:
        yield sum(x) > 0
    if n >= 2:
        yield sum(x) > x


@claim
@forall(n=Sizes(0), x=vectors(gt=0))
def product_is_positive(x):
    return prod(x) > 0


@claim
@forall(n=Sizes(0), x=vectors(ge=0), y=vectors())
def product_is_monotone(x, y):
    assume(x <= y)
    return prod(x) <= prod(y)


@claim
@forall(n=Sizes(0), x=vectors(ge=0, le=1))
def weierstrass(x):
    return prod(1 - x) >= 1 - sum(x)


@claim
@forall(n=Sizes(0), x=vectors(), j=Integers(0))
def kronecker(n, x, j):
    return sum(x[k] for k in range(n) if k == j) == (x[j] if j < n else 0)


@claim
@forall(n=Sizes(1), x=vectors(), j=lambda n: Integers(0, n - 1))
def one_term(n, x, j):
    assume([implies(k != j, x[k] >= 0) for k in range(n)])
    have(sum(x) >= sum(x[k] for k in range(n) if k == j))
    return sum(x) >= x[j]


@claim
@forall(T=Sizes(0), a=lambda T: Vector(Reals(), T + 1))
def rising(T, a):
    assume(a[1:] >= a[:-1])
    return a[T] >= a[0]


@claim
@forall(T=Sizes(0), a=lambda T: Vector(Reals(), T + 1), r=Reals(ge=0))
def decay(T, a, r):
    for t in range(T):
        assume(a[t + 1] <= r * a[t])
    return a[T] <= r**T * a[0]


@claim
@forall(n=Sizes(0), x=vectors(), y=vectors())
def cauchy_schwarz(x, y):
    return (x @ y) ** 2 <= (x @ x) * (y @ y)


@claim
@forall(n=Sizes(1), w=vectors(ge=0), x=vectors(), y=vectors())
def weighted_cauchy_schwarz(w, x, y):
    return sum(w * x * y) ** 2 <= sum(w * x**2) * sum(w * y**2)


@claim
@forall(n=Sizes(1), x=vectors(gt=0))
def arithmetic_and_harmonic_means(n, x):
    return sum(x) / n >= n / sum(1 / v for v in x)


@claim
@forall(n=Sizes(1), x=ascending, y=ascending)
def chebyshev(n, x, y):
    return n * (x @ y) >= sum(x) * sum(y)


@claim
@forall(n=Sizes(1), p=lambda n: Simplex(n), q=lambda n: Simplex(n))
def gibbs(p, q):
    have(p @ log(p / q) >= sum(p - q))
    return p @ log(p / q) >= 0


@claim
@forall(n=Sizes(1), x=vectors())
def variance(n, x):
    mean = x.mean()
    yield sum((x - mean) ** 2) / n == sum(x * x) / n - mean**2
    yield sum((a - b) ** 2 for a in x for b in x) == 2 * n * sum((x - mean) ** 2)


@claim
@forall(n=Sizes(1), p=weights, x=vectors())
def weighted_variance(p, x):
    yield p @ (x - p @ x) ** 2 == p @ x**2 - (p @ x) ** 2
    yield p @ x**2 >= (p @ x) ** 2


@claim
@forall(n=Sizes(1), p=lambda n: Simplex(n), f=vectors(gt=0))
def mean_fitness_rises(p, f):
    return f @ normalize(f * p) >= f @ p


@claim
@forall(n=Sizes(1), x=vectors(), y=vectors(gt=0))
def titu(x, y):
    return sum(x * x / y) >= sum(x) ** 2 / sum(y)


@claim
@forall(n=Sizes(1), p=weights, x=vectors(ge=0), a=Reals(gt=0))
def markov(p, x, a):
    return sum(q for q, v in zip(p, x) if v >= a) <= p @ x / a


@claim
@forall(n=Sizes(1), p=weights, x=vectors())
def mean_is_between_the_extremes(p, x):
    return chain(min(x), "<=", p @ x, "<=", max(x))


@claim
@forall(n=Sizes(0))
def gauss(n):
    total = 0
    for k in range(1, n + 1):
        total += k
    return total == n * (n + 1) / 2


@claim
@forall(n=Integers(0), x=Reals(ge=-1))
def bernoulli(n, x):
    return (1 + x) ** n >= 1 + n * x


@claim
@forall(n=Sizes(1))
def basel(n):
    return sum(1 / k**2 for k in range(1, n + 1)) <= 2 - 1 / n


@claim
@forall(n=Sizes(0), r=Reals(lt=1))
def geometric(n, r):
    return sum(r**k for k in range(n)) == (1 - r**n) / (1 - r)


@claim
@forall(n=Sizes(1), m=Sizes(1), a=lambda n, m: Array(Reals(), (n, m)))
def fubini(a):
    return a.sum(axis=0).sum() == sum(sum(row) for row in a)


@claim
@forall(n=Sizes(0), x=vectors())
def triangle(x):
    return abs(sum(x)) <= sum(abs(x))


@claim
@forall(n=Sizes(0), x=lambda n: Vector(Reals(), n + 1))
def telescope(n, x):
    return sum(b - a for a, b in zip(x, x[1:])) == x[n] - x[0]


@claim
@forall(n=Sizes(0))
def cubes(n):
    yield sum(range(n + 1)) == n * (n + 1) / 2
    yield sum(k**3 for k in range(n + 1)) == sum(range(n + 1)) ** 2


@claim
@forall(n=Sizes(1))
def harmonic_numbers(n):
    return sum(1 / k for k in range(1, n + 1)) <= 1 + log(n)


@claim
@forall(n=Sizes(0), x=vectors(gt=0), a=Reals(gt=0))
def log_of_a_product(n, x, a):
    return log(prod(x) / a**n) <= sum(x) / a - n


@claim
@forall(n=Sizes(1), x=vectors(gt=0))
def arithmetic_and_geometric_means(n, x):
    use(log_of_a_product, a=sum(x) / n)
    return prod(x) <= (sum(x) / n) ** n


@claim
@forall(n=Sizes(1), p=lambda n: Simplex(n), x=vectors(gt=0))
def jensen_for_log(p, x):
    have(p @ (log(x) - log(p @ x)) <= p @ (x / (p @ x) - 1))
    return p @ log(x) <= log(p @ x)


@claim
@forall(n=Sizes(1), x=vectors(ge=0))
def power_mean(n, x):
    return sum(x) ** 3 <= n**2 * sum(x**3)


@claim
@forall(n=Sizes(1), x=vectors())
def reversal(x):
    return sum(x[::-1]) == sum(x)


@claim
@forall(n=Sizes(1), A=lambda n: Vector(weights(n), n), p=weights, x=vectors())
def averaging(A, p, x):
    yield A @ x <= max(x)
    yield p @ A >= 0
    yield sum(p @ A) == 1


@claim
@forall(n=Sizes(1), x=vectors(), y=vectors())
def minkowski(x, y):
    return sqrt((x + y) @ (x + y)) <= sqrt(x @ x) + sqrt(y @ y)


@claim
@forall(n=Sizes(1), m=Sizes(2), p=lambda n, m: Vector(Simplex(m), n))
def product_law(n, m, p):
    return sum(prod(p[j, z[j]] for j in range(n)) for z in words(m, n)) == 1


@claim
@forall(n=Sizes(1), m=Sizes(2), f=lambda n, m: Monotone((m,) * n))
def monotone_slices(n, f):
    for i in range(n):
        yield slices(f, i)[0] < slices(f, i)[-1]
        yield slices(f, i) <= np.max(f)


@claim
@forall(n=Sizes(1), m=Sizes(1), f=lambda n, m: Array(Reals(ge=1), (m,) * n))
def bounded_slices(n, f):
    return [slices(f, i) >= 1 for i in range(n)]


@claim
@forall(X=Orbit(lambda x: (x + 2 / x) / 2, Reals(ge=1, le=2)), t=Integers(0))
def heron(X, t):
    return 0 <= X[t + 1] ** 2 - 2 <= 0.25 ** (t + 1)


@claim
@forall(X=Orbit(lambda x: x / 2 + 1, Reals()), t=Integers(0))
def closed_form(X, t):
    return X[t] == 2 + (X[0] - 2) * 0.5**t


@claim
@forall(X=Orbit(lambda x: x / 2 + 1, Reals()))
def convergence(X):
    def term(t):
        use(closed_form, t=t)
        return X[t]

    return tends_to(term, 2, abs(X[0] - 2), 0.5)


@claim
@forall(n=Sizes(1), size=Choice(abs, np.square), x=vectors())
def either_norm(size, x):
    return sum(size(x)) >= 0
