"""Each of these but `true_lemma` is false or undefined at some size."""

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
    claim,
    forall,
    have,
    log,
    slices,
    tends_to,
    use,
    where,
)


def vectors(**ends):
    return lambda n: Vector(Reals(**ends), n)


@claim
@forall(n=Sizes(1), x=vectors(), y=vectors())
def strict_cauchy_schwarz(x, y):
    return (x @ y) ** 2 < (x @ x) * (y @ y)


@claim
@forall(n=Sizes(1), x=vectors(), y=vectors())
def reversed_cauchy_schwarz(x, y):
    return (x @ y) ** 2 >= (x @ x) * (y @ y)


@claim
@forall(n=Sizes(1), x=vectors(gt=0))
def means_within_a_factor(n, x):
    return sum(x) / n <= 2 * n / sum(1 / x)


@claim
@forall(n=Sizes(0), x=vectors(gt=0))
def means_of_nothing(n, x):
    return sum(x) / n >= n / sum(1 / x)


@claim
@forall(n=Sizes(0), x=vectors(gt=0))
def empty_sum_is_positive(x):
    return sum(x) > 0


@claim
@forall(n=Sizes(0), x=vectors())
def greatest_of_nothing(x):
    return max(x) >= x


@claim
@forall(n=Sizes(0), x=vectors())
def step_in_an_empty_loop(n, x):
    for _ in x:
        have(n >= 1)
    return n >= 1


@claim
@forall(n=Sizes(0), x=vectors())
def hypothesis_in_an_empty_loop(n, x):
    for v in x:
        assume(v * v < 0)
    return n > 5


@claim
@forall(n=Sizes(1), x=vectors())
def hypothesis_of_a_later_pass(n, x):
    for v in x:
        yield x[-1] > 0
        assume(v > 0)


@claim
@forall(n=Sizes(1), x=vectors(gt=0))
def late_hypothesis(x):
    yield x[0] > 1
    assume(x > 1)


@claim
@forall(n=Sizes(0), x=Reals())
def hypothesis_under_a_condition(x):
    if x > 0:
        assume(x < 0)
    return x > 5


@claim
@forall(n=Sizes(1), x=vectors(ge=0))
def cancels_zero(n, x):
    return sum(x / x) == n


@claim
@forall(n=Sizes(1), x=vectors(ge=0))
def cancels_what_is_left_out(n, x):
    return sum(v / v for v in x if v > 0) == n


@claim
@forall(c=Integers(0, 1))
def cancels_an_indicator(c):
    return where(c == 1, 1, 0) / where(c == 1, 1, 0) == 1


@claim
@forall(n=Sizes(1), x=lambda n: Vector(Reals(), n, ascending=True), y=vectors())
def chebyshev_unsorted(n, x, y):
    return n * (x @ y) >= sum(x) * sum(y)


@claim
@forall(n=Sizes(1), x=vectors(gt=0))
def one_term_is_not_less(x):
    return sum(x) > x


@claim
@forall(n=Sizes(1), x=vectors(gt=0))
def one_square_is_not_less(x):
    return sum(x) ** 2 > x @ x


@claim
@forall(n=Sizes(1), x=vectors())
def captured_name(x):
    return sum(a * sum(a for a in x) for a in x) == sum(a * sum(a for _ in x) for a in x)


@claim
@forall(n=Sizes(1), a=lambda n: Array(Reals(), (n, n)))
def transposed(n, a):
    return sum(a[i, i] * sum(a[i]) for i in range(n)) == sum(a[i, i] * sum(a[:, i]) for i in range(n))


@claim
@forall(n=Sizes(1), x=vectors())
def index_past_the_end(n, x):
    return sum(x[i + 1] - x[i + 1] for i in range(n)) == 0


@claim
@forall(n=Sizes(1), x=lambda n: Vector(Reals(), n, ascending=True))
def index_wraps(n, x):
    return [x[i - 1] <= x[i] for i in range(n)]


@claim
@forall(n=Sizes(1), x=vectors())
def slice_is_clipped(x):
    return len(x[:2]) == 2


@claim
@forall(n=Sizes(0))
def range_is_empty(n):
    return sum(1 for _ in range(n - 1)) == n - 1


@claim
@forall(n=Sizes(1), x=vectors(gt=0))
def value_of_the_pass_before(x):
    last = 0
    for v in x:
        yield last <= 0
        last = v


@claim
@forall(n=Sizes(1), x=vectors(gt=0))
def total_so_far(x):
    s = 0
    for v in x:
        s += v
        yield s == v


@claim
@forall(n=Sizes(0))
def holds_at_the_first_two_values(n):
    a, b = 0, 0
    for k in range(n):
        a, b = b, a + b + k * (k - 1)
    return a == 0


@claim
@forall(n=Sizes(0))
def recurrence_divides_by_zero(n):
    a, b = 100, 0
    for _ in range(n):
        a, b = a - 1, 1 / a
    return a == 100 - n + 0 * b


@claim
@forall(n=Sizes(1), m=Sizes(1), x=vectors(), y=lambda m: Vector(Reals(), m))
def lengths_differ(x, y):
    return sum(x * 0 + y) == sum(y)


@claim
@forall(n=Sizes(1), x=vectors(gt=0))
def total_is_no_term(x):
    s = 0
    for v in x:
        s = s + v
    return s <= max(x)


@claim
@forall(n=Sizes(1), x=vectors(gt=0))
def enumerate_has_one_item(x):
    return len(list(enumerate(x))) == 1


@claim
@forall(n=Sizes(1), x=vectors(gt=0))
def no_statement_at_large_sizes(n, x):
    if n < 100:
        return x > 0
    return None


@claim
@forall(n=Sizes(1), p=lambda n: Simplex(n), q=vectors(gt=0))
def gibbs_without_a_law(p, q):
    have(p @ log(p / q) >= sum(p - q))
    return p @ log(p / q) >= 0


@claim
@forall(n=Sizes(1), p=lambda n: Simplex(n), f=vectors(gt=0))
def fitness_rises_strictly(p, f):
    return f @ (f * p / (f @ p)) > f @ p


@claim
@forall(n=Sizes(2), p=lambda n: Simplex(n, closed=True), f=lambda n: Monotone(n))
def best_rises_on_the_boundary(p, f):
    return p[-1] * f[-1] / (f @ p) > p[-1]


@claim
@forall(n=Sizes(1), m=Sizes(2), f=lambda n, m: Array(Reals(gt=0), (m,) * n))
def any_slices_ascend(n, f):
    return [slices(f, i)[0] < slices(f, i)[-1] for i in range(n)]


@claim
@forall(n=Sizes(1), m=Sizes(0), f=lambda n, m: Array(Reals(gt=0), (m,) * n))
def a_cube_has_an_entry(m, f):
    return m >= 1


@claim
@forall(n=Sizes(1), p=lambda n: Simplex(n), f=lambda n: Monotone(n))
def best_rises_alone(p, f):
    return p[-1] * f[-1] / (f @ p) > p[-1]


@claim
@forall(n=Sizes(0))
def wrong_base(n):
    return sum(range(n + 1)) == n * (n + 1) / 2 + 1


@claim
@forall(n=Sizes(0), x=Reals())
def bernoulli_for_any_real(n, x):
    return (1 + x) ** (n + 1) >= 1 + (n + 1) * x


@claim
@forall(n=Sizes(1))
def basel_too_tight(n):
    return sum(1 / k**2 for k in range(1, n + 1)) <= 1.64


@claim
@forall(n=Sizes(0), x=vectors(ge=0, le=1))
def false_only_at_large_sizes(x):
    return sum(x) <= 1000


@claim
@forall(n=Sizes(0), x=vectors(ge=0))
def prefix_breaks_the_hypothesis(n, x):
    assume(sum(x) == n)
    return x == 1


@claim
@forall(n=Sizes(1), p=lambda n: Simplex(n))
def prefix_is_no_simplex(p):
    return p[0] == 1


@claim
@forall(n=Sizes(0), x=vectors(ge=0))
def true_lemma(x):
    return sum(x) >= 0


@claim
@forall(n=Sizes(1), x=vectors())
def cites_outside_the_domain(x):
    use(true_lemma)
    return sum(x) >= 0


@claim
@forall(n=Sizes(1), x=vectors())
def cites_a_false_claim(x):
    use(cites_outside_the_domain)
    return sum(x) >= 0


@claim
@forall(n=Sizes(1), x=vectors())
def cites_itself(x):
    use(cites_itself)
    return sum(x) >= 0


@claim
@forall(n=Sizes(1), x=vectors())
def assumes_what_a_called_claim_does(n, x):
    yield prefix_breaks_the_hypothesis(n, x * 0 + 2)
    yield n == 0


@claim
@forall(X=Orbit(lambda x: x - 1, Reals(gt=0)), t=Integers(0))
def orbit_leaves_its_domain(X, t):
    return X[t] > 0


@claim
@forall(X=Orbit(lambda x: x / 2, Reals(gt=0)), t=Integers(0))
def orbit_decays_too_fast(X, t):
    return X[t] <= 0.5 ** (2 * t) * X[0]


@claim
@forall(X=Orbit(lambda x: x, Reals(gt=0)))
def limit_at_the_rate_one(X):
    return tends_to(lambda t: X[t], 0, X[0], 1)


@claim
@forall(n=Sizes(1), sign=Choice(1, -1), x=vectors(gt=0))
def one_choice_fails(sign, x):
    return sign * sum(x) > 0
