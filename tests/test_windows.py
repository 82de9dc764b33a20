"""Windows is simulated, by hiding what only Unix has."""

import sys

import pytest

from tests.fixtures.driving import FIXTURES, process, write

AS_ON_WINDOWS = """
import asyncio, os, random, signal, subprocess, sys, threading, concurrent.futures.thread  # these know their system
sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios", "pwd", "grp"]))
for name in ("register_at_fork", "fork", "killpg", "setsid", "sched_getaffinity", "O_ASYNC"):
    vars(os).pop(name, None)
for name in ("SIGKILL", "SIGHUP", "SIGALRM", "SIGPROF", "SIGPIPE", "setitimer", "alarm"):
    vars(signal).pop(name)
"""
COMMAND = "from verify.cli import main; main()"
SAMPLE, STORED = FIXTURES / "sample.py", FIXTURES / "format_1.json"
HALF = "@claim\n@forall(x=Reals())\ndef half(x):\n    return x / 2 < 1"


def on_windows(code, *arguments, folder):
    return process(sys.executable, "-c", AS_ON_WINDOWS + code, *arguments, cwd=folder)


def test_a_report_is_made_from_stored_results(tmp_path):
    ran = on_windows(COMMAND, "report", "--from", STORED, folder=tmp_path)
    assert (ran.status, ran.err) == (0, "") and (tmp_path / "reports" / "report.html").is_file()


def test_a_given_point_is_explored(tmp_path):
    ran = on_windows(COMMAND, "explore", "half", write(tmp_path / "half.py", HALF), "--at", "x=3", folder=tmp_path)
    assert (ran.status, ran.err) == (0, "") and "3/2" in ran.out


@pytest.mark.parametrize("arguments", [["check", SAMPLE], ["replay", STORED, SAMPLE], ["explore", "half", "half.py"]])
def test_a_command_that_needs_workers_says_so(tmp_path, arguments):
    write(tmp_path / "half.py", HALF)
    ran = on_windows(COMMAND, *arguments, folder=tmp_path)
    assert ran.status == 2 and ran.err.startswith("verify: Checking claims needs Linux") and ran.err.count("\n") == 1


def test_python_and_pytest_say_so_too(tmp_path):
    write(tmp_path / "half.py", HALF)
    ran = on_windows("import verify; verify.check('half.py')", folder=tmp_path)
    assert "UsageError: Checking claims needs Linux" in ran.err
    ran = on_windows("import pytest; pytest.main(['half.py'])", folder=tmp_path)
    assert "Checking claims needs Linux" in ran.out and "Traceback" not in ran.out
