"""What was found before a timeout is kept."""

import pytest

from verify.pool.dispatch import Outcome
from verify.pool.pools import local_pool
from verify.pool.scheduler import drive
from verify.pool.units import Lost, Unit, results_in_turn
from verify.pool.worker import Lead
from verify.results import Problem


@pytest.mark.parametrize(("statement", "verdict"), [("x != 2", "refuted"), ("1 / (x - 2) < 5", "undefined")])
def test_a_witness_outlives_the_unit_that_found_it(check_claim, statement, verdict):
    source = f"@claim\n@forall(x=Integers(0, 10))\ndef hangs(x):\n    while x == 7: pass\n    return {statement}"
    result = check_claim(source, timeout=6, jobs=1)
    assert (result.verdict, result.witness) == (verdict, {"x": "2"})


def test_a_lead_that_fails_only_once_is_no_witness(check_claim, tmp_path):
    source = f"""
    import os, time

    @trusted
    def fails_until_it_hangs(x):
        if x == 7:
            open({str(tmp_path / "hung")!r}, "w").close()
            time.sleep(300)
        return x == 2 and not os.path.exists({str(tmp_path / "hung")!r})

    @claim
    @forall(x=Integers(0, 10))
    def fickle(x):
        return not fails_until_it_hangs(x)
    """
    assert check_claim(source, timeout=3, jobs=1).verdict == "undecided"


def test_the_finished_units_of_a_wave_are_kept():
    kept, lead = [], Lead("refuted", {"x": "2"})

    def plan():
        try:
            for result in (yield from results_in_turn([Unit(str, task) for task in ("first", "hangs", "third")])):
                kept.append(result)
        except Lost as lost:
            return lost.leads

    def outcome(task):
        result = Lost(Problem("too long"), timed_out=True) if task == "hangs" else task
        return Outcome(result, 0.0, leads=(lead,) * (task == "third"))

    with local_pool(3) as pool:
        pool.executor.submit = lambda unit, limit: pool.executor.threads.submit(outcome, *unit.arguments)
        assert drive([plan()], pool.executor, 3) == [[lead]]
    assert kept == ["first"]


def test_the_sizes_that_were_finished_stay_proved(check_claim):
    source = """
    import time

    @claim
    @forall(n=Sizes(1, 48), x=Integers(0, 1))
    def hangs(n, x):
        if n == 48:
            trusted(time.sleep)(300)
        return x < 2
    """
    result = check_claim(source, timeout=3, jobs=1)
    assert result.verdict == "undecided" and all(size.proved_by == ["enumeration"] for size in result.sizes[:32])
