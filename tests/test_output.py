"""Files are written, and verdicts stand, whatever happens to standard output and error."""

import json
import os
import shlex
import subprocess

import pytest

from tests.fixtures.driving import COMMAND, FIXTURES, write

NOISY = """
@claim
def noisy():
    print("chatter", flush=True)
    return True
"""
REPORT = ["report", "noisy.py", "--jobs", "1", "--json", "results.json", "--out", "."]
EXPLORE = ["explore", "half", "half.py", "--at", "x=3", "--latex", "half.tex"]
pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


def run_with(redirection, arguments, folder):
    """Standard output starts as a pipe whose reader has left."""
    reader, writer = os.pipe()
    os.close(reader)
    line = f"exec {shlex.join([*COMMAND, *map(str, arguments)])} {redirection}"
    with open(writer, "wb") as pipe:
        return subprocess.run(line, shell=True, cwd=folder, stdout=pipe, stderr=subprocess.PIPE, text=True, timeout=300)


@pytest.mark.parametrize(("redirection", "status"), [("2>&1", 0), (">/dev/full 2>&1", 2), (">&- 2>&-", 0)])
def test_a_run_writes_its_results_and_its_reports(tmp_path, redirection, status):
    write(tmp_path / "noisy.py", NOISY)
    assert run_with(redirection, REPORT, tmp_path).returncode == status
    assert json.loads((tmp_path / "results.json").read_text())["claims"][0]["verdict"] == "proved"
    assert (tmp_path / "report.md").is_file() and (tmp_path / "report.html").is_file()


def test_results_sent_to_a_closed_pipe_cost_no_report(tmp_path):
    write(tmp_path / "noisy.py", NOISY)
    ran = run_with("", ["report", "noisy.py", "--json", "/dev/stdout", "--out", "."], tmp_path)
    assert ran.returncode == 0 and (tmp_path / "report.md").is_file()


def test_the_explorer_writes_its_files(tmp_path):
    write(tmp_path / "half.py", "@claim\n@forall(x=Reals())\ndef half(x):\n    return x / 2 < 1")
    assert run_with("2>&1", EXPLORE, tmp_path).returncode == 0
    assert (tmp_path / "half.tex").is_file()


def test_a_full_disk_is_reported_in_a_sentence(tmp_path):
    ran = run_with(">/dev/full", ["report", "--from", FIXTURES / "format_1.json", "--out", "."], tmp_path)
    assert ran.returncode == 2 and (tmp_path / "report.html").is_file()
    assert ran.stderr.startswith("verify: Cannot write to standard output: No space") and ran.stderr.count("\n") == 1
