"""How much faster a long run is with more workers: `python benchmarks/workers.py [--jobs 2] [--papers]`.

It times the whole command, start-up included, on an otherwise idle machine, and checks that the results are the same.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# One claim at a time, so that the gain comes from sharing a claim's own units among the workers.
WORKLOADS = {
    "sampling one traced claim": (
        """
@claim
@forall(n=Sizes(2, 6), x=lambda n: Vector(Reals(gt=0, lt=10), n))
def jensen(n, x):
    return sum(log(v) for v in x) / n < log(sum(x) / n) + 1 / 100
""",
        ["--engines", "sample", "--samples", "1000000000"],
    ),
    "enumerating one untraced claim": (
        """
@claim
@forall(k=Integers(1, 2_500_000))
def digits(k):
    return len(set(str(k))) <= 7
""",
        ["--engines", "enumerate", "--effort", "deep"],
    ),
}


def timed(arguments: list[str], jobs: int, results: Path) -> tuple[float, bytes]:
    command = [
        sys.executable,
        "-m",
        "verify",
        "check",
        *arguments,
        "--no-cache",
        "--jobs",
        str(jobs),
        "--json",
        str(results),
    ]
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    return time.perf_counter() - started, results.read_bytes()


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=2, help="workers to compare with one")
    parser.add_argument("--papers", action="store_true", help="also time the two papers")
    options = parser.parse_args(argv)
    print(f"| Run | 1 worker | {options.jobs} workers | Speed-up |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        folder, runs = Path(name), {}
        for number, (title, (text, flags)) in enumerate(WORKLOADS.items()):
            (file := folder / f"workload_{number}.py").write_text(f"from verify import *\n{text}")
            runs[title] = [str(file), *flags]
        timed([str(folder / "workload_0.py")], 1, folder / "warm.json")  # compiles the batch evaluator, if need be
        for title, arguments in (runs | ({"both papers": ["--papers"]} if options.papers else {})).items():
            (one, first), (many, second) = (timed(arguments, jobs, folder / "r.json") for jobs in (1, options.jobs))
            if first != second:
                sys.exit(f"The results of {title} differ with the number of workers.")
            print(f"| {title} | {one:.1f} s | {many:.1f} s | {one / many:.2f} |", flush=True)


if __name__ == "__main__":
    main()
