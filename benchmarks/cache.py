"""What the cache saves: both papers unchanged, and one edit among 100 claims.

Each figure is one `verify check --jobs 1 --json` in a process of its own, in a new folder, so start-up is included.
It is the processor time of the command and its worker. The results of a cached run must be those of a fresh one.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

CLAIM = """
@claim
@forall(n=Sizes(1, 4), x=lambda n: Vector(Reals(gt=0), n))
def c{k}(n, x):
    return sum(x) * sum(1 / x) + {k} >= n * n
"""
CLAIMS, EDITED = 100, 50


def seconds(folder, *arguments):
    """Also the results file that it wrote."""
    environment = {name: value for name, value in os.environ.items() if name != "VERIFY_NO_CACHE"}
    results = Path(folder, "results.json")
    results.unlink(missing_ok=True)
    command = [sys.executable, "-m", "verify", "check", "--jobs", "1", "--json", results.name, *arguments]
    before = os.times()
    subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    after = os.times()
    spent = after.children_user + after.children_system - before.children_user - before.children_system
    return spent, results.read_bytes()


def papers():
    with tempfile.TemporaryDirectory() as folder:
        (cold, fresh), (warm, cached) = seconds(folder, "--papers"), seconds(folder, "--papers")
    assert cached == fresh
    print(f"| Both papers, cold | {cold:.1f} s | |")
    print(f"| Both papers, unchanged | {warm:.1f} s | {cold / warm:.0f} times faster; the target is 10 |", flush=True)


def one_edit():
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "many.py")
        claims = [CLAIM.format(k=k) for k in range(CLAIMS)]
        file.write_text("from verify import *\n" + "".join(claims))
        cold, _ = seconds(folder, file.name)
        # A line is added, so every claim below it moves.
        claims[EDITED] = claims[EDITED].replace("    return", "    assume(x[0] < 9)\n    return")
        file.write_text("from verify import *\n" + "".join(claims))
        edited, cached = seconds(folder, file.name)
        assert cached == seconds(folder, file.name, "--no-cache")[1]
        file.write_text("from verify import *\n" + claims[EDITED])
        alone, _ = seconds(folder, file.name, "--no-cache")
    print(f"| {CLAIMS} claims, cold | {cold:.1f} s | |")
    print(f"| One of them edited | {edited:.1f} s | {edited / alone:.2f} times as long as that claim alone |")
    print(f"| That claim alone in a file, with no cache | {alone:.1f} s | |")


def main():
    print(__doc__.partition("\n\n")[2])
    print("| Run | Processor time | |\n| --- | --- | --- |")
    papers()
    one_edit()


if __name__ == "__main__":
    main()
