"""The largest size at which `verify check` proves one step of Park's Lemma 3 with no hints, beside Z3 alone.

The command runs with its default engines and effort, on a range of sizes that goes past its reach. Z3 gets the same
traced goal with no limit on its size or work, and is stopped after a few CPU seconds.
"""

import json
import multiprocessing
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import verify
from verify.kernel.solver.decision import Session
from verify.terms.goal import Goal
from verify.trace.tracer import trace_claim

WORKLOADS = Path(__file__).resolve().with_name("workloads.py")
LONGEST = {2: 12, 3: 7, 4: 6, 5: 5}  # the range of n, by the number of letters m
Z3_SECONDS = 2


def checked(path: Path, *options: str) -> list[dict]:
    """The results of the command. It runs in a new folder, so that nothing is cached."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "verify", "check", str(path), *options, "--jobs", "1", "--json", "out.json"]
        subprocess.run(command, cwd=scratch, capture_output=True)
        return json.loads(Path(scratch, "out.json").read_text())["claims"]


def _exit_with_answer(goal: Goal, seconds: float) -> None:
    signal.setitimer(signal.ITIMER_PROF, seconds)  # its signal ends the process, even inside Z3
    sys.exit(Session(budget=10**12, spent=0).decide(goal)[0] != "proved")


def proved_by_z3(claim: Any, size: dict[str, int], seconds: float) -> bool:
    context = multiprocessing.get_context("fork")
    process = context.Process(target=_exit_with_answer, args=(trace_claim(claim, size), seconds))
    process.start()
    process.join()
    return process.exitcode == 0


def reach_of_command(m: int) -> int:
    (result,) = checked(WORKLOADS, "-k", "lemma_3$", "--size", f"n=1..{LONGEST[m]}", "--size", f"m={m}")
    return max((size["size"]["n"] for size in result["sizes"] if size.get("proved_by")), default=0)


def reach_of_z3(m: int) -> int:
    claim, n = verify.load(WORKLOADS).lemma_3, 0
    while n < LONGEST[m] and proved_by_z3(claim, {"n": n + 1, "m": m}, Z3_SECONDS):
        n += 1
    return n


def cell(n: int, m: int) -> str:
    if not n:
        return "none"
    return f"n = {n}, with {m**n + m * n:,} unknowns" + "; the next was not tried" * (n == LONGEST[m])


def main() -> None:
    print("| m | `verify check` | Z3 alone |\n| --- | --- | --- |")
    for m in LONGEST:
        print(f"| {m} | {cell(reach_of_command(m), m)} | {cell(reach_of_z3(m), m)} |", flush=True)


if __name__ == "__main__":
    main()
