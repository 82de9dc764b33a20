import os
import resource
import signal
import subprocess
import sys
import time

import psutil
import pytest

import verify
from tests.fixtures.driving import COMMAND, command, is_running, process, wait_until, write
from verify.plan.claim_record import ClaimRecord
from verify.pool import worker

SOUND = """
@claim
@forall(k=Integers(0, 9))
def {}(k):
    return k < 10
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and signals")


def check_between_sound_claims(folder, body, **options):
    text = f"{SOUND.format('before')}\n@claim\ndef faulty():\n    import os, signal, sys, time\n    {body}\n"
    before, faulty, after = verify.check(write(folder / "faults.py", text + SOUND.format("after")), **options).claims
    assert (before.verdict, after.verdict) == ("proved", "proved")
    return faulty


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("sys.exit(0)", "SystemExit"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("os._exit(0)", "its worker process died (exit status 0)"),
        ("os.kill(os.getpid(), signal.SIGSEGV)", "its worker process died (signal SIGSEGV)"),
        ("f = lambda: f(); f()", "RecursionError"),
    ],
)
def test_a_claim_that_ends_its_process_gets_an_error_of_its_own(tmp_path, body, message):
    faulty = check_between_sound_claims(tmp_path, body)
    assert faulty.verdict == "error" and message in faulty.problem.message


def test_an_endless_claim_is_undecided_and_its_own_children_are_ended(tmp_path):
    child = tmp_path / "child"
    body = f"os.system('sleep 300 & echo $! > {child}')\n    while True: pass"
    faulty = check_between_sound_claims(tmp_path, body, timeout=4)
    assert (faulty.verdict, faulty.reason) == ("undecided", "the timeout of 4 s ended it")
    wait_until(lambda: not is_running(int(child.read_text())), 10)


def test_without_a_timeout_a_stall_ends_the_claim(tmp_path, monkeypatch):
    monkeypatch.setattr("verify.checking.STALL", 2)
    result = verify.check(write(tmp_path / "slow.py", "import time\n@claim\ndef sleeps():\n    time.sleep(300)"))
    assert result.claims[0].verdict == "undecided" and "raise it with --timeout" in result.claims[0].reason


@linux_only
@pytest.mark.parametrize(
    "body",
    [
        "hoard = []\n    while len(hoard) < 200: hoard.append(bytearray(10**7))\n    return True",
        "sys.hoard = []\n    while len(sys.hoard) < 200: sys.hoard.append(bytearray(10**7))\n    return True",
        "import flint; return flint.fmpz_poly([1]).left_shift(10**9).degree() > 0",
    ],
    ids=["freed", "kept", "in a library that aborts"],
)
def test_a_claim_that_exhausts_memory_gets_an_error_of_its_own(tmp_path, body):
    faulty = check_between_sound_claims(tmp_path, body, memory=0.5, jobs=1)
    assert faulty.verdict == "error" and "may take 0.5 GB" in faulty.problem.message


def test_a_worker_killed_from_outside_costs_nothing(tmp_path):
    marker = str(tmp_path / "killed")
    body = (
        f"os.path.exists({marker!r}) or (os.mkdir({marker!r}), os.kill(os.getpid(), signal.SIGKILL))\n    return True"
    )
    assert check_between_sound_claims(tmp_path, body).verdict == "proved"
    assert os.path.exists(marker)


def test_a_fault_of_the_engine_with_one_claim_spares_the_others(tmp_path, monkeypatch):
    def plan(self, sound=ClaimRecord.plan):
        yield from sound(self)
        if self.declared.id == "faults.faulty":
            raise IndexError("off by one")

    monkeypatch.setattr(ClaimRecord, "plan", plan)
    faulty = check_between_sound_claims(tmp_path, "return True")
    assert faulty.verdict == "error" and "INTERNAL ERROR: IndexError: off by one" in faulty.problem.message


def test_a_file_that_dies_or_hangs_as_it_loads_is_named(tmp_path, monkeypatch):
    write(tmp_path / "a.py", SOUND.format("sound"))
    write(tmp_path / "b.py", SOUND.format("sound") + "import os\nos._exit(3)")
    ran = command("check", tmp_path)
    assert ran.status == 2 and "died while b.py was loading (exit status 3)" in ran.err
    monkeypatch.setattr(worker, "LOADING", 2)
    write(tmp_path / "b.py", SOUND.format("sound") + "while True: pass")
    ran = command("check", tmp_path, "--timeout", "1")
    assert ran.status == 2 and "b.py was still loading" in ran.err


def hanging_run(folder, *options):
    """Returns once a refuted claim has finished, and the next is stuck in compiled code."""
    text = """
    @claim
    def false():
        return 1 > 2

    @claim
    def stuck():
        import itertools
        open("stuck", "w").close()
        return sum(itertools.repeat(0)) == 0
    """
    write(folder / "hang.py", text)
    run = subprocess.Popen(
        [*COMMAND, "check", "hang.py", "--jobs", "1", *options],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    )
    wait_until((folder / "stuck").exists)
    workers = [child.pid for child in psutil.Process(run.pid).children(recursive=True)]
    assert workers
    return run, workers


def test_ctrl_c_stops_at_once_shows_what_was_found_and_writes_nothing(tmp_path):
    (tmp_path / "results.json").write_text("earlier")
    run, workers = hanging_run(tmp_path, "--json", "results.json")
    started = time.monotonic()
    run.send_signal(signal.SIGINT)
    out, err = run.communicate(timeout=60)
    assert time.monotonic() - started < 10
    assert run.returncode == 130 and "No file was written" in err
    assert "hang.false  refuted" in out and "it was interrupted" in out
    assert not any(map(is_running, workers))
    assert (tmp_path / "results.json").read_text() == "earlier"


@linux_only
def test_workers_do_not_outlive_a_killed_command(tmp_path):
    run, workers = hanging_run(tmp_path)
    run.kill()
    run.communicate(timeout=60)
    wait_until(lambda: not any(map(is_running, workers)), 10)


def test_a_disk_that_fills_leaves_the_results_and_their_certificates_as_they_were(tmp_path):
    text = f'@claim\n@forall(x=Reals())\ndef square(x):\n    "{"long " * 4000}"\n    return x * x >= 0'
    write(tmp_path / "big.py", text)
    assert command("check", tmp_path / "big.py", "--json", tmp_path / "results.json").status == 0
    write(tmp_path / "big.py", text.replace("square", "renamed"))
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert tmp_path / "results.certificates" in before

    def nearly_full():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    ran = process(*COMMAND, "check", "big.py", "--json", "results.json", cwd=tmp_path, preexec_fn=nearly_full)
    assert ran.status == 2 and "Cannot write results.json" in ran.err and "big.renamed  proved" in ran.out
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
