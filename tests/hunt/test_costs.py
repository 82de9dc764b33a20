"""Work that is done once is no cost of a run, and work that every run repeats is."""

import pytest

import verify
from tests.fixtures.driving import write
from verify.hunt import costs
from verify.hunt.prepared_case import PreparedCase
from verify.hunt.step_counter import StepCounter
from verify.instances.space import Space, TooLarge
from verify.language.variants import UNCHANGED
from verify.numbers.identities import Irrational
from verify.numbers.values import Q

TABLE = """
import functools
{}
def table():
    return sum(1 for _ in range(20_000))
"""


def costs_of(folder, monkeypatch, decorator, call, domain):
    """With limits so low that the table is past them, but within the first warm-up."""
    for name in ("MAX_STEPS", "RANDOM_STEPS", "WARM_UP"):
        monkeypatch.setattr(costs, name, 5000)
    write(folder / "tables.py", TABLE.format(decorator))
    claim = f"@claim\n@forall(x={domain})\ndef c(x):\n    return len(str(int(sum(x)))) < {call}"
    module = verify.load(write(folder / "uses.py", f"import tables\nfrom tables import table\n{claim}"))
    return PreparedCase(module.c, {}, UNCHANGED, {}).costs


@pytest.mark.parametrize("call", ["table()", "tables.table()"])
@pytest.mark.parametrize("weights", [1, 6])
def test_a_slow_cached_table_may_fill(tmp_path, monkeypatch, call, weights):
    found = costs_of(tmp_path, monkeypatch, "@functools.cache", call, f"Array(Integers(0, 9), {weights})")
    assert found.traced is None and not found.only_simplest and found.run <= 128


def test_a_slow_table_that_each_run_makes_again_is_out_of_reach(tmp_path, monkeypatch):
    with pytest.raises(TooLarge):
        costs_of(tmp_path, monkeypatch, "", "table()", "Array(Integers(0, 9), 1)")


def test_the_reruns_of_an_orbit_that_has_converged_are_paid_for(load_claims):
    """Both orbits take the same steps of Python. Newton's doubles its digits each time, and then ties."""
    claim = "@claim\n@forall(X=Orbit(lambda x: (x + 2 / {}) / 2, Reals(ge=1, le=2)), t=Integers(0))\ndef {}(X, t):\n"
    body = "    return X[t + 1] * X[t + 1] >= 2 or X[t] <= 2\n"
    module = load_claims(claim.format("x", "newton") + body + claim.format("1", "halving") + body)
    spaces = [Space(module.newton, {}), Space(module.halving, {})]
    dear, cheap = (
        StepCounter(space, UNCHANGED).count([*space.weights({"X": Q(3, 2), "t": 30})], 10**7, 0) for space in spaces
    )
    assert dear > 10 * cheap


@pytest.mark.parametrize("body", ["len(words(3, n)) > 0", "np.trace(np.eye(20 * n)) > 0"])
def test_sizes_stop_growing_before_an_array_is_huge(check_claim, body):
    result = check_claim(f"@claim\n@forall(n=Sizes(1))\ndef c(n):\n    return n < 0 or str({body}) == 'True'")
    assert result.verdict == "tested", result


def test_a_price_does_not_depend_on_what_the_worker_has_met(load_claims, monkeypatch):
    claim = load_claims("@claim\n@forall(n=Integers(2, 9))\ndef c(n):\n    return exp(log(n)) <= n").c
    counts = set()
    for has_met_irrational in (False, True):
        monkeypatch.setattr(Irrational, "in_use", has_met_irrational)
        counts.add(StepCounter(Space(claim, {}), UNCHANGED).count([3], 10**7, 0))
        assert Irrational.in_use == has_met_irrational
    assert len(counts) == 1
