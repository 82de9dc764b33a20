import json
import subprocess
import sys

import pytest

from tests.fixtures.driving import COMMAND, FIXTURES, command, process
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
