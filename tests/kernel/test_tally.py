"""Distinct instances are counted exactly when few, and never overstated."""

import itertools
import pickle

import numpy as np
import pytest

from verify.hunt.enumeration import enumerate_span
from verify.hunt.prepared_case import PreparedCase
from verify.hunt.sampling import sample
from verify.kernel.fingerprints import INTEGER_MASK, REAL_MASK, Column, fingerprints
from verify.kernel.tally import CAPACITY, Tally
from verify.language.variants import UNCHANGED


def grid(side, axes):
    return np.indices((side,) * axes).reshape(axes, -1).T.astype(np.float64)


def tally_of(*tables, mask=INTEGER_MASK):
    tally = Tally()
    for table in tables:
        tally.add_prints(fingerprints(table, (Column("x", mask),) * table.shape[1]))
    return tally


@pytest.mark.parametrize("mask", [INTEGER_MASK, REAL_MASK])
@pytest.mark.parametrize(("side", "axes"), [(CAPACITY, 1), (181, 2), (13, 4), (2, 15)])
def test_few_are_counted_exactly(side, axes, mask):
    table = grid(side, axes) - side // 2
    tally = tally_of(table, table[::3], mask=mask)
    assert (tally.count, tally.exact) == (side**axes, True)


@pytest.mark.parametrize("mask", [INTEGER_MASK, REAL_MASK])
@pytest.mark.parametrize(("side", "axes"), [(40_000, 1), (10**6, 1), (1000, 2), (100, 3), (10, 6), (2, 19)])
def test_many_get_a_close_lower_bound_in_little_memory(side, axes, mask):
    table = grid(side, axes) / (7 if mask == REAL_MASK else 1)
    tally = tally_of(table, table[::3], mask=mask)
    assert 0.94 * side**axes < tally.count <= side**axes and not tally.exact
    assert len(pickle.dumps(tally)) < 9 * CAPACITY


@pytest.mark.parametrize("side", [30, 500])
def test_a_closed_tally_keeps_its_count_and_no_fingerprints(side):
    tally = tally_of(grid(side, 2))
    before = tally.count, tally.exact
    tally.close()
    assert (tally.count, tally.exact) == before and len(pickle.dumps(tally)) < 1000


def test_the_order_of_merging_does_not_matter():
    table, counts = grid(500, 2), set()
    for pieces in itertools.permutations([table[:100], table[50:200_000], table[150_000:]]):
        total = Tally()
        for piece in pieces:
            total.add(pickle.loads(pickle.dumps(tally_of(piece))))
        counts.add(total.count)
    assert counts == {tally_of(table).count}


@pytest.mark.parametrize(
    "domain",
    [
        "Reals()",
        "Reals(ge=-1/3, le=22/7)",
        "Reals(lt=pi)",
        "Integers(-9)",
        "Simplex(3, closed=True)",
        "Monotone((2, 2))",
        "Counts(4, 30)",
        "Symmetric(Reals(gt=0), 2)",
        "Vector(Reals(), 3, ascending=True)",
    ],
)
def test_a_tape_and_a_plain_run_agree_on_fingerprints(load_claims, domain):
    total = "x" if domain.startswith(("Reals", "Integers")) else "x.sum()"
    module = load_claims(f"@claim\n@forall(x={domain})\ndef c(x):\n    return {total} < 10**9")
    prepared = PreparedCase(module.c, {}, UNCHANGED, {})
    taped = enumerate_span(prepared, range(3000), 3000).findings
    plain = enumerate_span(prepared, range(3000), 3000, thorough=True).findings
    assert taped.plain < 1500 < taped.held.count and plain.plain == plain.held.count == 3000
    taped.add(plain)
    assert taped.held.count == 3000


def test_samples_that_seldom_repeat_count_nearly_in_full(load_claims):
    module = load_claims("@claim\n@forall(x=Vector(Reals(gt=0), 5))\ndef c(x):\n    return sum(x) > 0")
    findings = sample(PreparedCase(module.c, {}, UNCHANGED, {}), 1, range(10**6), 10**6, 100)
    assert 940_000 < findings.instances < 10**6
