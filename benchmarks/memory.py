"""A worker's peak memory as the number of instances grows, beside an idle numba process."""

from pathlib import Path

from measuring import measure


def main():
    _, peer = measure("-c", "import numba; numba.njit(lambda: 0)()")
    command = ["-m", "verify", "check", Path(__file__).with_name("workloads.py"), "-k", "lemma_3", "--size", "n=2,m=2"]
    print("| Instances | Seconds | Peak MB | Against numba alone |\n|--:|--:|--:|--:|")
    for power in (7, 8, 9):
        seconds, megabytes = measure(*command, "--engines", "sample", "--samples", 10**power, "--jobs", 1)
        print(f"| 10^{power} | {seconds:.1f} | {megabytes:.0f} | {megabytes / peer:.2f} |", flush=True)
