"""An array of a fixed length is as easy as one of any length, and a power may be written as a quotient."""

import random

import pytest

from verify.kernel.every_size.normal import Normal
from verify.kernel.proofs import Rejected, Work
from verify.terms.binders import array, entry
from verify.terms.term import as_term, equal, make, variable
from verify.trace.every_size.values import Row, as_row, at_index

WORK = 1_000_000
ORBIT = """
@claim
@forall(X=Orbit(lambda x: {}, {}), t=Sizes(0))
def c(X, t):
    return {}
"""
VECTORS, MATRICES = "Vector(Reals(ge=0, le=2), 20)", "Array(Reals(ge=0, le=2), (5, 6))"
LAST_HALVED = "np.array([x[i] / 2 + (1 if i < 19 else 0) for i in range(20)])"
CYCLIC = "np.array([(x[i] + x[i - 1]) / 2 for i in range(20)])"


@pytest.mark.parametrize(
    ("step", "domain", "statement", "holds"),
    [
        ("x / 2 + 1", VECTORS, "X[t] <= X[t + 1]", True),
        ("x / 2 + 1", MATRICES, "X[t] <= X[t + 1]", True),
        (CYCLIC, VECTORS, "X[t + 1] <= 2", True),
        ("x / 2 + 1", VECTORS, "X[t] < X[t + 1]", False),
        ("x / 2 + 1.01", VECTORS, "X[t] <= X[t + 1]", False),  # it leaves the domain
        (LAST_HALVED, VECTORS, "X[t] <= X[t + 1]", False),
    ],
)
def test_an_orbit_of_a_long_vector(load_claims, theorems_of, step, domain, statement, holds):
    assert bool(theorems_of(load_claims(ORBIT.format(step, domain, statement)), WORK)["c"]) == holds


def test_the_item_at_a_symbolic_index_is_the_item_at_each():
    source, x, i, j = random.Random(0), array(0), variable(1, True), variable(2, True)
    forms = [
        lambda k: entry(x, k) / 2,
        lambda k: entry(x, 7 - k) * (k + 3),
        lambda k: entry(x, 2 * k),
        lambda k: entry(x, 0) ** k,
        lambda k: as_term(k) / 2,
        lambda k: entry(x, 0),
    ]
    normal = Normal(Work(10**8))
    for _ in range(100):
        length, usual, odd = source.randint(1, 7), source.choice(forms), source.choice(forms)
        odd_one = source.randrange(2 * length)
        items = [(odd if k == odd_one else usual)(k) for k in range(length)]
        rows = [Row(2, as_row([item, item + 1]).at) for item in items]
        for k, item in enumerate(items):
            assert normal.number(at_index(as_row(items).at(i), i, k) - item).rational == 0
            second = at_index(at_index(as_row(rows).at(i).at(j), i, k), j, 1)
            assert normal.number(second - item).rational == 1


def test_a_normal_form_that_doubles_at_each_level_is_charged_for_its_length():
    x, i = array(0), variable(1, True)
    nested = entry(x, 0)
    for k in range(1, 10):
        nested = make("where", equal(i, k), entry(x, k), nested)
    factors = sum(map(len, Normal(Work(10**8)).polynomial(nested)))
    with pytest.raises(Rejected):
        Normal(Work(4 * factors)).polynomial(nested)


@pytest.mark.parametrize(
    ("term", "rate", "holds"),
    [
        ("x / 2**t", "1 / 2", True),
        ("x * 2**t / 3**t", "2 / 3", True),
        ("x / r**t", "1 / r", True),
        ("x / 2**t", "1 / 3", False),
        ("x * 3**t / 2**t", "2 / 3", False),
        ("2 * x / r**t", "1 / r", False),
    ],
)
def test_a_quotient_of_powers_is_a_power(load_claims, theorems_of, term, rate, holds):
    body = f"return tends_to(lambda t: {term}, 0, abs(x), {rate})"
    module = load_claims(f"@claim\n@forall(x=Reals(), r=Reals(gt=1))\ndef c(x, r):\n    {body}")
    assert bool(theorems_of(module, WORK)["c"]) == holds
