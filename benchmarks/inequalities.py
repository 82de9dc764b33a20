"""How many of the claims in each file of `inequalities/` are proved, beside Z3 alone.

The product runs with `--engines prove --jobs 1` at standard effort, and its time includes starting and checking. Z3
gets each traced goal with no limit on its size or work, and is stopped after a CPU second.
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from proofs import by_z3, timed

import verify
from verify.trace.tracer import trace_claim

FOLDER = Path(__file__).with_suffix("")
Z3_SECONDS = 1


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def checked(path: Path) -> list[dict]:
    """In a new folder, so that nothing is cached."""
    with tempfile.TemporaryDirectory() as scratch:
        options = ["--engines", "prove", "--jobs", "1", "--json", "results.json"]
        subprocess.run([sys.executable, "-m", "verify", "check", path, *options], cwd=scratch, capture_output=True)
        return json.loads(Path(scratch, "results.json").read_text())["claims"]


def proved_by_z3(claim: Any) -> bool:
    return timed(by_z3, (trace_claim(claim, case) for case in [{}]), Z3_SECONDS) is not None


def main() -> None:
    print("| File | Claims | Proved | By a certificate | CPU s | Z3 alone | CPU s | Not proved |")
    print("| --- " * 8 + "|")
    for path in sorted(FOLDER.resolve().glob("*.py")):
        start = cpu_of_children()
        claims = {claim["id"].split(".")[-1]: claim for claim in checked(path)}
        middle, module = cpu_of_children(), verify.load(path)
        by_solver = sum(proved_by_z3(getattr(module, name)) for name in claims)
        missed = [name for name, claim in claims.items() if claim["verdict"] != "proved"]
        certified = sum(claim.get("trusts") == ["certificate"] for claim in claims.values())
        ours = [len(claims), len(claims) - len(missed), certified, round(middle - start)]
        row = [path.name, *ours, by_solver, round(cpu_of_children() - middle), ", ".join(missed)]
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
