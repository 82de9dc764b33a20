"""What the cache saves: both papers unchanged, and one edit among 100 claims. Also a cold run beside the release's.

Each figure is one `verify check --jobs 1 --json` in a process of its own, in a new folder, so start-up is included.
It is the processor time of the command and its worker. The results of a cached run must be those of a fresh one.
"""

import json
import os
import tempfile
from pathlib import Path

from measuring import processor_seconds, released_source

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
    words = ["-m", "verify", "check", "--jobs", "1", "--json", results.name, *arguments]
    return processor_seconds(*words, folder=folder, environment=environment), results.read_bytes()


def released_papers():
    """It runs from its own folder."""
    with released_source() as folder:
        seconds(folder, "--papers", "-k", "prop_1_uniform")  # compiles what it needs
        return seconds(folder, "--papers")


def papers():
    released, earlier = released_papers()
    with tempfile.TemporaryDirectory() as folder:
        (cold, fresh), (warm, cached) = seconds(folder, "--papers"), seconds(folder, "--papers")
    assert cached == fresh
    now, then = (len(json.loads(results)["claims"]) for results in (fresh, earlier))
    print(f"| Both papers in the released version, {then} claims | {released:.1f} s | |")
    print(f"| Both papers, cold, {now} claims | {cold:.1f} s | {cold / released:.2f} times as long; the target is 1 |")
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
