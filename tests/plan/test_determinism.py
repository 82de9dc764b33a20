import json
import os
import platform
import subprocess
import sys

import numpy as np
import pytest

from tests.fixtures.driving import COMMAND, FIXTURES, command, process, write
from verify.pool.dispatch import Outcome
from verify.pool.pools import local_pool
from verify.pool.scheduler import drive
from verify.pool.units import Lost, Unit
from verify.results import Problem

CHECK = ["check", FIXTURES / "long_run.py", "--samples", "200000", "--json"]


def stored(folder):
    return [(folder / name).read_bytes() for name in ("results.json", "results.certificates")]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("one_job")
    assert command(*CHECK, folder / "results.json", "--jobs", "1").status == 0
    return stored(folder)


def test_two_jobs_write_the_same_bytes_although_a_worker_is_killed(expected, tmp_path, monkeypatch):
    (tmp_path / "kill").touch()
    monkeypatch.setenv("LOSE_A_WORKER", str(tmp_path / "kill"))
    assert command(*CHECK, tmp_path / "results.json", "--jobs", "2").status == 0
    assert (tmp_path / "kill.done").exists()
    assert stored(tmp_path) == expected


def test_a_loaded_machine_writes_the_same_bytes_from_another_folder(expected, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "7")
    load = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2)]
    try:
        assert (
            process(*COMMAND, *CHECK, "results.json", "--jobs", "3", "--effort", "standard", cwd=tmp_path).status == 0
        )
    finally:
        for busy in load:
            busy.kill()
            busy.wait()
    assert stored(tmp_path) == expected


def test_the_seed_matters_and_no_path_is_stored(expected, tmp_path):
    assert command(*CHECK, tmp_path / "results.json", "--seed", "1").status == 0
    assert json.loads(stored(tmp_path)[0])["claims"] != json.loads(expected[0])["claims"]
    assert str(FIXTURES).encode() not in expected[0] and b"_verify_claims_" not in expected[0]


@pytest.mark.parametrize("width", [1, 2, 4])
def test_a_unit_that_hangs_loses_the_same_others_at_any_width(width):
    def plan():
        return (yield [Unit(str, task) for task in ("first", "hangs", "third", "fourth")])

    def outcome(task):
        return Outcome(Lost(Problem("too long"), timed_out=True) if task == "hangs" else task, 0.0)

    with local_pool(width) as pool:
        pool.executor.submit = lambda unit, limit: pool.executor.threads.submit(outcome, *unit.arguments)
        (results,) = drive([plan()], pool.executor, width)
    assert [isinstance(result, Lost) for result in results] == [False, True, True, True]


DRAW_A_POOL = """
import sys
from hypothesis import strategies
from verify.domains.strategies import Strategy
for name in sys.argv[1:]:
    __import__(name)
print(Strategy(strategies.integers()).pool)
"""


def test_a_strategy_draws_the_same_values_whatever_else_a_worker_has_loaded(tmp_path):
    """Left to itself, Hypothesis also draws the constants that it finds in the user's modules."""
    write(tmp_path / "constants.py", f"NUMBERS = {list(range(10**6, 10**6 + 50))}", "")
    alone, beside = (process(sys.executable, "-c", DRAW_A_POOL, *names, cwd=tmp_path) for names in ([], ["constants"]))
    assert alone.status == 0 and alone == beside


VALLEY = """
@claim
@forall(x=Vector(Reals(), 12))
def valley(x):
    return sum(100 * (b - a * a) ** 2 + (a - 7 / 9) ** 2 for a, b in zip(x, x[1:])) + 1 / 1000 >= 1 / 2000
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="names the kernels of x86-64")
def test_a_search_ends_at_the_same_point_on_an_older_processor(tmp_path):
    """A long descent through a curved valley magnifies any difference in rounding."""
    extensions = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    older = {"OPENBLAS_CORETYPE": "Nehalem", "NPY_DISABLE_CPU_FEATURES": " ".join(extensions)}
    check = ["check", write(tmp_path / "valley.py", VALLEY), "--engines", "search", "--effort", "quick", "--json"]
    for name, variables in {"own.json": {}, "older.json": older}.items():
        assert process(*COMMAND, *check, tmp_path / name, env=os.environ | variables).status == 0
    assert (tmp_path / "own.json").read_bytes() == (tmp_path / "older.json").read_bytes()
