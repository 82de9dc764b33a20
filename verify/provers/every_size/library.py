"""The facts about sums, products and powers that the search cites unasked.

They are not axioms. Each is proved from those before it, mostly by induction on its first variable, and a proof that
cites one carries that proof with it.
"""

from collections.abc import Callable, Sequence
from typing import Any

from verify.terms.binders import Argument, Scope, array, bind, entry, in_range
from verify.terms.goal import Goal, Step, Variable
from verify.terms.outline import Outline, Use
from verify.terms.term import Term, as_term, equal, make, variable

LIBRARY: dict[str, Outline] = {}
DIRECT = ("two means",)  # these need no induction

n, m, k, i, j, z = (variable(number, integer=True) for number in range(6))
r = variable(6)
X, Y, Z = array(7), array(8), array(9)


def x(*indices: Any) -> Term:
    return entry(X, *indices)


def y(*indices: Any) -> Term:
    return entry(Y, *indices)


def _binder(name: str) -> Callable[[Any, Term, Term], Term]:
    return lambda count, index, body: bind(name, count, index, body)


every, total, product = _binder("every"), _binder("sum"), _binder("product")


def lemma(
    name: str, variables: list[Term], given: list[Term], *stated: Term, uses: Sequence[Use] = (), asides: int = 0
) -> None:
    """The first few statements may be `asides`: steps on the way."""
    steps = tuple(Step("state", statement) for statement in stated)
    goal = Goal(tuple(Variable("", term) for term in variables), tuple(given), steps)
    LIBRARY[name] = Outline(goal, tuple(uses), frozenset(range(asides)))


def using(name: str, *values: Any, scopes: Sequence[Scope] = ()) -> Use:
    """A lemma at a value for each variable in order. For an array, give its indices and then its entry."""
    arguments = []
    for own, value in zip(LIBRARY[name].goal.variables, values, strict=True):
        *indices, value = value if isinstance(value, tuple) else (value,)
        arguments.append(Argument(own.term, tuple(indices), as_term(value)))
    return Use(0, LIBRARY[name], tuple(arguments), tuple(scopes))


SUM, PRODUCT = total(n, i, x(i)), product(n, i, x(i))
NONNEGATIVE, POSITIVE = every(n, i, x(i) >= 0), every(n, i, x(i) > 0)

lemma("nonnegative sum", [n, X], [n >= 0, NONNEGATIVE], SUM >= 0)
lemma("positive sum", [n, X], [n >= 1, POSITIVE], SUM > 0)
lemma("sum exceeds its terms", [n, X], [n >= 0, NONNEGATIVE], SUM >= 0, every(n, j, x(j) <= SUM), asides=1)
lemma(
    "single term",
    [n, k, X],
    [n >= 0],
    equal(total(n, i, make("where", equal(i, k), x(i), as_term(0))), make("where", in_range(k, n), x(k), as_term(0))),
)
lemma("positive product", [n, X], [n >= 0, POSITIVE], PRODUCT > 0)
lemma("nonnegative product", [n, X], [n >= 0, NONNEGATIVE], PRODUCT >= 0)
lemma("small product", [n, X], [n >= 0, NONNEGATIVE, every(n, i, x(i) <= 1)], PRODUCT >= 0, PRODUCT <= 1)
lemma("product of ones", [n, X], [n >= 0, every(n, i, equal(x(i), 1))], equal(PRODUCT, 1))
lemma("equal products", [n, X, Y], [n >= 0, every(n, i, equal(x(i), y(i)))], equal(PRODUCT, product(n, i, y(i))))
lemma(
    "larger product",
    [n, X, Y],
    [n >= 0, NONNEGATIVE, every(n, i, x(i) <= y(i))],
    PRODUCT >= 0,
    product(n, i, y(i)) >= PRODUCT,
)
lemma("small power", [n, r], [n >= 0, r >= 0, r <= 1], r**n <= 1)
lemma("large power", [n, r], [n >= 0, r >= 1], r**n >= 1)
lemma(
    "exchange of sums", [n, m, X], [n >= 0], equal(total(n, i, total(m, j, x(i, j))), total(m, j, total(n, i, x(i, j))))
)
lemma("split sum", [n, m, X], [n >= 0], equal(total(m + n, i, x(i)), total(m, i, x(i)) + total(n, i, x(m + i))))
lemma(
    "reversed tail",
    [n, m, X],
    [n >= 0],
    equal(total(n, i, x(m - 1 - i)), total(m, i, x(i)) - total(m - n, i, x(i))),
)
lemma(
    "reversed sum",
    [n, X],
    [n >= 0],
    equal(total(n, i, x(n - 1 - i)), SUM),
    uses=[using("reversed tail", n, n, (i, x(i)))],
)
lemma(
    "sum in blocks",
    [n, m, X],
    [n >= 0, m >= 0],
    equal(total(n * m, i, x(i)), total(n, i, total(m, j, x(i * m + j)))),
    uses=[using("split sum", m, (n - 1) * m, (i, x(i)))],
)


def _spelt(length: Term, word: Term) -> Term:
    """The product of x(j, letter) over the letters of a word."""
    return product(length, j, x(j, make("letter", m, length, word, j)))


SHORTER = make("words", m, n - 1)
lemma(
    "sum over words",
    [n, m, X],
    [n >= 0, m >= 1],
    (n < 1) | every(SHORTER, z, every(m, k, equal(_spelt(n, z * m + k), _spelt(n - 1, z) * x(n - 1, k)))),
    (n < 1)
    | equal(
        total(SHORTER, z, total(m, k, _spelt(n, z * m + k))),
        total(SHORTER, z, _spelt(n - 1, z)) * total(m, k, x(n - 1, k)),
    ),
    equal(total(make("words", m, n), z, _spelt(n, z)), product(n, j, total(m, k, x(j, k)))),
    uses=[using("sum in blocks", SHORTER, m, (z, _spelt(n, z)))],
    asides=2,
)

lemma("sum of squares", [n, X, Y], [n >= 0, NONNEGATIVE], total(n, i, x(i) * y(i) ** 2) >= 0)
lemma("telescoping sum", [n, X], [n >= 0], equal(total(n, i, x(i + 1) - x(i)), x(n) - x(0)))
lemma("sum of one term", [n, k, X], [n >= 0], ~equal(n, 1) | ~equal(k, 0) | equal(SUM, x(k)))
lemma(
    "sum exceeds its positive terms",
    [n, X],
    [n >= 2, POSITIVE],
    x(n - 1) < SUM,
    every(n, j, x(j) < SUM),
    uses=[using("sum exceeds its terms", n - 1, (i, x(i))), using("positive sum", n - 1, (i, x(i)))],
    asides=1,
)


def _of_pairs(condition: Term) -> Term:
    return every(n, i, every(n, j, condition))


CROSSED, MIXED = x(i) * y(j) + x(j) * y(i), 2 * entry(Z, i) * entry(Z, j)
lemma(
    "cauchy-schwarz",
    [n, X, Y, Z],
    [n >= 0, NONNEGATIVE, every(n, i, y(i) >= 0), every(n, i, entry(Z, i) ** 2 <= x(i) * y(i))],
    _of_pairs(CROSSED >= MIXED),
    SUM >= 0,
    total(n, i, y(i)) >= 0,
    total(n, i, entry(Z, i)) ** 2 <= SUM * total(n, i, y(i)),
    asides=1,
)

lemma(
    "product below an exponential",
    [n, r, X],
    [n >= 0, r > 0, NONNEGATIVE],
    r**n * make("exp", SUM / r - n) >= PRODUCT,
)
lemma("product of zeros", [n, X], [n >= 1, every(n, i, equal(x(i), 0))], equal(PRODUCT, 0))
MEAN = SUM / n
lemma(
    "two means",
    [n, X],
    [n >= 1, NONNEGATIVE],
    (MEAN <= 0) | (make("exp", SUM / MEAN - n) <= 1),
    (MEAN <= 0) | (MEAN**n >= PRODUCT),
    (MEAN > 0) | (MEAN**n >= PRODUCT),
    MEAN**n >= PRODUCT,
    uses=[
        using("sum exceeds its terms", n, (i, x(i))),
        using("product below an exponential", n, MEAN, (i, x(i))),
        using("product of zeros", n, (i, x(i))),
    ],
    asides=3,
)
