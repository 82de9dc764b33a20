import json
import math
import random
from fractions import Fraction
from itertools import islice, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import strategies

from verify import (
    Array,
    Choice,
    Counts,
    Graphs,
    Integers,
    Monotone,
    Permutations,
    Q,
    Reals,
    Simplex,
    Subsets,
    Symmetric,
    Trees,
    Vector,
    pi,
)
from verify.batch import sweeps
from verify.batch.tape import undecided_tape
from verify.domains.bounds import Bounds
from verify.domains.slots import Slot
from verify.domains.strategies import Strategy
from verify.explorer.script import prelude

DOMAINS = [
    Integers(),
    Integers(3),
    Integers(None, -2),
    Integers(-2, 7),
    Integers(10**30, 10**30 + 5),
    Integers(-(10**25), 10**25),
    Reals(),
    Reals(gt=0),
    Reals(le=Q(-1, 3)),
    Reals(ge=0, le=1),
    Reals(gt=-5, le=Q(7, 2)),
    Reals(gt=Q(1, 1000), lt=Q(1, 999)),
    Reals(gt=Q(1, 3), lt=Q(1, 3) + Q(1, 5000)),
    Reals(ge=2, le=2),
    Reals(gt=0, lt=pi),
    Choice("a", None, Q(1, 2), 3, len, (1, 2)),
    Vector(Reals(ge=0), 3, ascending=True),
    Vector(Integers(0, 3), 0),
    Array(Integers(0, 1), (2, 3)),
    Symmetric(Reals(), 3),
    Vector(Symmetric(Integers(0, 1), 2), 2),
    Permutations(0),
    Permutations(1),
    Permutations(6),
    Vector(Permutations(3), 2),
    Subsets(0),
    Subsets([40, -3, 8, 8]),
    Vector(Subsets(3), 2),
    Simplex(1),
    Simplex(3),
    Simplex(3, closed=True),
    Vector(Simplex(2), 3),
    Counts(4, 3),
    Counts(2, 0),
    Monotone((3,)),
    Monotone((2, 3)),
    Graphs(0),
    Graphs(5),
    Trees(1),
    Trees(2, labelled=True),
    Trees(7),
    Trees(5, labelled=True),
]


def script_accepts(domain, value):
    return eval(domain.code("x") or "True", vars(prelude) | {"x": value, "Fraction": Q, "networkx": nx})


def sampled(domain, count=256):
    knobs = domain.knobs()
    sweep = sweeps.Sweep(undecided_tape(knobs), sweeps.sampled(knobs, [0] * len(knobs), 1, 2), 0, count)
    return [domain.build(weights) for weights, _ in sweep]


def listed(domain, limit=None):
    tables = [[row for _, row in islice(factor.rows(), limit)] for factor in domain.factors()]
    return [domain.build([w for row in rows for w in row]) for rows in islice(product(*tables), limit)]


@pytest.mark.parametrize("domain", DOMAINS, ids=repr)
def test_every_instance_is_a_member_and_survives_storage(domain):
    for value in sampled(domain, 64) + listed(domain, 30):
        stored = json.loads(json.dumps(domain.encode(value)))
        assert all(domain.constraints(domain.decode(stored)))
        assert domain.encode(domain.decode(stored)) == stored
        assert domain.encode(domain.build(domain.weights(value))) == stored


@pytest.mark.parametrize("domain", DOMAINS, ids=repr)
def test_the_explorer_and_a_script_accept_every_instance(domain):
    for value in sampled(domain, 16):
        assert domain.encode(domain.read(value)) == domain.encode(value)
        assert domain.breach(value, Slot("x")) == ""
        assert script_accepts(domain, value)


@pytest.mark.parametrize(
    ("domain", "typed", "reason"),
    [
        (Reals(gt=0, le=1), "0", "x = 0 is outside Reals(gt=0, le=1)"),
        (Array(Simplex(2), (1, 1)), "[[[1, 1]]]", "x[0, 0] sums to 2, but Simplex(2) needs 1"),
        (Vector(Integers(), 2, ascending=True), "[2, 1]", "x[0] = 2 and x[1] = 1 are out of order"),
        (Monotone((2, 2)), "[[1, 2], [3, -1]]", "x[1, 1] = -1 is outside Reals(gt=0)"),
        (Monotone((2, 2)), "[[1, 2], [3, 3]]", "x[1, 0] = 3 and x[1, 1] = 3 are out of order"),
        (Symmetric(Reals(), 2), "[[0, 1], [2, 0]]", "x[0, 1] = 1 and x[1, 0] = 2 must be equal"),
        (Permutations(2), "[1, 1]", "x is outside Permutations(2)"),
        (Subsets(2), "{2}", "x is outside Subsets"),
        (Trees(3), "[(0, 1)]", "x is outside Trees(3)"),
    ],
    ids=repr,
)
def test_each_rule_refuses_alike_everywhere(domain, typed, reason):
    value = domain.read(typed)
    assert not all(domain.constraints(value))
    assert domain.breach(value, Slot("x")).startswith(reason)
    assert not script_accepts(domain, value)


def test_a_stored_range_covers_another_only_if_it_holds_all_of_it():
    ends = product((None, 0, 1), (None, 2, 3), (False, True), (False, True))
    ranges = [Bounds.decode(Bounds(*each).encode()) for each in ends]
    points = [Q(k, 2) for k in range(-1, 8)]
    for outer, inner in product(ranges, repeat=2):
        assert outer.covers(inner) == all(all(outer.conditions(x)) for x in points if all(inner.conditions(x)))


@pytest.mark.parametrize(
    ("domain", "count"),
    [
        (Integers(-2, 7), 10),
        (Counts(4, 3), math.comb(6, 3)),
        (Vector(Integers(1, 9), 3, ascending=True), math.comb(11, 3)),
        (Symmetric(Integers(-1, 1), 3), 3**6),
        (Permutations(5), 120),
        (Subsets(range(1, 7)), 64),
        (Graphs(4, labelled=True), 64),
        (Graphs(6), 156),  # OEIS A000088
        (Trees(3), 1),
        (Trees(9), 47),  # OEIS A000055
        (Trees(5, labelled=True), 125),
    ],
    ids=repr,
)
def test_a_finite_domain_lists_each_value_once(domain, count):
    stored = [json.dumps(domain.encode(value)) for value in listed(domain)]
    assert len(stored) == len(set(stored)) == count


@pytest.mark.parametrize(
    ("domain", "stored"),
    [
        (Symmetric(Reals(), 2), [["0", "1"], ["2", "0"]]),
        (Symmetric(Reals(gt=0), 2), [["1", "0"], ["0", "1"]]),
        (Permutations(3), ["0", "1", "1"]),
        (Permutations(3), ["0", "1"]),
        (Subsets(3), ["0", "3"]),
    ],
    ids=repr,
)
def test_a_stored_value_that_is_no_member_is_noticed(domain, stored):
    assert not all(domain.constraints(domain.decode(stored)))


@pytest.mark.parametrize("family", [lambda n: Symmetric(Reals(), n), Permutations, Subsets])
def test_a_resized_value_is_a_member(family):
    for position, value in enumerate(sampled(family(4), 20)):
        for domain in map(family, (2, 3, 6)):
            assert all(domain.constraints(domain.resized(value, position)))


def test_graphs_past_the_atlas_miss_no_isomorphism_type():
    domain = Graphs(8)
    types = []
    for size, row in domain.factors()[0].rows():
        if size > 5:
            break
        if not any(nx.is_isomorphic(domain.build(row), other) for other in types):
            types.append(domain.build(row))
    assert len(types) == 1 + 1 + 2 + 5 + 11 + 24  # OEIS A008406


@pytest.mark.parametrize(("shape", "count"), [((2, 2), 2), ((3, 3), 42), ((2, 2, 2), 48), ((4, 4), 24_024)])
def test_the_first_height_of_monotone_has_every_order_type(shape, count):
    domain, types = Monotone(shape), set()
    for height, row in domain.factors()[0].rows():
        if height > 1:
            break
        levels = [x.numerator for x in domain.build(row).flat]
        if len(set(levels)) == len(levels):
            types.add(tuple(np.argsort(levels)))
    assert len(types) == count


def test_reals_are_listed_by_height_without_repeats():
    expected = {Fraction(p, q) for q in range(1, 8) for p in range(q + 1)}
    assert {Fraction(x) for x in listed(Reals(ge=0, le=1), len(expected))} == expected


@pytest.mark.parametrize("low", [Fraction(371, 1000), Fraction(-1, 100), Fraction(-5371, 1000)])
def test_a_narrow_interval_is_listed_by_denominator(low):
    high = low + Fraction(41, 1000)
    expected = {x for q in range(1, 60) for p in range(-6 * q, q) if low < (x := Fraction(p, q)) < high}
    assert {Fraction(x) for x in listed(Reals(gt=low, lt=high), len(expected))} == expected


def test_the_sampler_reaches_the_whole_cone_and_mixes_scales():
    arrays = sampled(Monotone((3, 3)), 4000)
    assert len({tuple(np.argsort(f.ravel())) for f in arrays if len(set(f.flat)) == 9}) == 42
    ratios = [(f[0, 1] - f[0, 0]) / f[0, 0] for f in arrays]
    assert min(ratios) < Q(1, 10**6) and max(ratios) > 10**6
    points = sampled(Simplex(3, closed=True), 2000)
    assert any(0 < 1 - max(p) < Q(1, 10**6) for p in points)
    assert any(min(p) == 0 for p in points)
    assert any(min(p) > Q(3, 10) for p in points)
    assert set(sampled(Integers(-3, 20), 2000)) == set(range(-3, 21))


def test_graphs_are_frozen():
    with pytest.raises(nx.NetworkXError):
        listed(Graphs(3))[0].add_edge(0, 1)


def test_values_of_a_strategy_survive_storage_with_their_types():
    leaves = strategies.integers() | strategies.text(max_size=2) | strategies.floats(0, 1) | strategies.none()
    domain = Strategy(
        strategies.tuples(strategies.lists(leaves, max_size=3), strategies.sets(strategies.integers(), max_size=2))
    )
    for value in random.Random(0).sample(domain.pool, 100):
        again = domain.decode(json.loads(json.dumps(domain.encode(value))))
        assert again == value
        assert list(map(type, again[0])) == list(map(type, value[0]))
        assert float not in map(type, value[0])


@pytest.mark.parametrize(("end", "verdict"), [("log(n) / log(2)", "error"), ("log(n, 2)", "proved")])
def test_an_end_that_ties_with_an_integer_names_the_exact_form(check_claims, end, verdict):
    result = check_claims(f"""
        @claim
        @forall(n=Integers(2, 20), k=lambda n: Integers(0, {end}))
        def c(n, k):
            return 2**k <= n
    """)["c"]
    assert result.verdict == verdict
    assert verdict == "proved" or "log(n, 2)" in repr(result)
