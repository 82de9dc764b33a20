"""How many of the claims in each file of `inequalities/` are proved, beside Z3 alone.

The command runs with its default engines and effort, on one core, and its time includes starting and checking. Z3
gets each traced goal with no limit on its size or work, and is stopped after a CPU second.
"""

import resource
from pathlib import Path

from proofs import checked, proved_by_z3

import verify

FOLDER = Path(__file__).with_suffix("")
Z3_SECONDS = 1


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    print("| File | Claims | Proved | By a certificate | CPU s | Z3 alone | CPU s | Not proved |")
    print("| --- " * 8 + "|")
    for path in sorted(FOLDER.resolve().glob("*.py")):
        start = cpu_of_children()
        claims = {claim["id"].split(".")[-1]: claim for claim in checked(path)}
        middle, module = cpu_of_children(), verify.load(path)
        by_solver = sum(proved_by_z3(getattr(module, name), {}, Z3_SECONDS) for name in claims)
        missed = [name for name, claim in claims.items() if claim["verdict"] != "proved"]
        certified = sum(claim.get("trusts") == ["certificate"] for claim in claims.values())
        ours = [len(claims), len(claims) - len(missed), certified, round(middle - start)]
        row = [path.name, *ours, by_solver, round(cpu_of_children() - middle), ", ".join(missed)]
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
