"""The largest size proved in 10 CPU seconds a goal, by a checked certificate and by Z3 alone.

    python benchmarks/proofs.py [--seconds 10] [CLAIM ...]

For Park a goal is a claim's first statement in one coordinate, with the divisions before it. For Bocu it is
one schema under both mutations, and a length counts once every schema of that length is proved. Tracing is
not timed. A certificate's time is search plus check. Z3 gets the same trace with no limit on work or size.
"""

import argparse
import itertools
import multiprocessing
import signal
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path

import scipy.optimize  # noqa: F401 (so that no goal pays for the import)

import verify
from verify.instances.space import TooLarge
from verify.kernel.solver.decision import Session
from verify.kernel.theorem import MAX_WORK, check
from verify.provers import signs
from verify.terms.goal import Goal
from verify.trace.tracer import NoTrace, trace_claim

CLAIMS = Path(__file__).resolve().parents[1] / "claims"
FILES = {
    "one_generation": "park/our_orbits.py",
    "lemma_3": "park/rates.py",
    "prop_2": "park/rates.py",
    "theorem_2_2_small_spaces": "bocu/schema_theorem.py",
}
LONGEST = {2: 6, 3: 3}  # by alphabet; the number of schemata, not any one proof, is what takes the time
Prover = Callable[[Goal], bool]


def by_certificate(trace: Goal) -> bool:
    certificate = signs.attempt(trace, MAX_WORK).proof
    if certificate is not None:
        check(trace, certificate)
    return certificate is not None


def by_z3(trace: Goal) -> bool:
    return Session(budget=10**12, spent=0).decide(trace)[0] == "proved"


def _prove_all(prover: Prover, traces: Iterator[Goal], seconds: float, pipe: Connection) -> None:
    slowest = 0.0
    try:
        for trace in traces:
            signal.setitimer(signal.ITIMER_PROF, seconds)  # its signal ends the process, even inside Z3
            start = time.process_time()
            if not prover(trace):
                return
            signal.setitimer(signal.ITIMER_PROF, 0)
            slowest = max(slowest, time.process_time() - start)
    except (NoTrace, TooLarge):
        return
    pipe.send(slowest)


def timed(prover: Prover, traces: Iterator[Goal], seconds: float) -> float | None:
    """The CPU time of the slowest proof, or None if some goal has none within the limit."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_prove_all, args=(prover, traces, seconds, sender))
    process.start()
    process.join()
    return receiver.recv() if receiver.poll() else None


def goals(name: str, letters: int, size: int) -> Iterator[Goal]:
    claim = getattr(verify.load(CLAIMS / FILES[name]), name)
    if FILES[name].startswith("park"):
        trace = trace_claim(claim, {"n": size, "m": letters} | ({"t": 0} if claim.orbits else {})).without_hints()
        first = [step.kind for step in trace.steps].index("state")
        yield replace(trace, steps=trace.steps[: first + 1])
    else:
        for schema in itertools.product([*map(str, range(letters)), "*"], repeat=size):
            yield trace_claim(claim, {"alpha": letters, "L": size, "H": "".join(schema)})


def largest(prover: Prover, name: str, letters: int, seconds: float) -> str:
    """The last size before the first that fails, and the time of its slowest goal."""
    park, best = FILES[name].startswith("park"), "none"
    for size in itertools.count(1) if park else range(2, LONGEST[letters] + 1):
        if (slowest := timed(prover, goals(name, letters, size), seconds)) is None:
            return best
        best = f"{'n' if park else 'L'} = {size}, {letters**size:,} points, {slowest:.2f} s"
    return f"{best}; the next was not tried"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("claims", nargs="*", metavar="CLAIM", help=", ".join(FILES))
    parser.add_argument("--seconds", type=float, default=10.0)
    options = parser.parse_args()
    if unknown := set(options.claims) - FILES.keys():
        parser.error(f"no such claim: {', '.join(sorted(unknown))}")
    print("| Claim | Letters | Certificate | Z3 alone |\n| --- | --- | --- | --- |")
    for name in options.claims or ["lemma_3", "theorem_2_2_small_spaces"]:
        for letters in (2, 3, 4, 5) if FILES[name].startswith("park") else LONGEST:
            cells = [largest(prover, name, letters, options.seconds) for prover in (by_certificate, by_z3)]
            print(f"| `{name}` | {letters} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
