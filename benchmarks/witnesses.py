"""The false claims of the corpus: `verify.check` for five seeds, beside three peers with 5 seconds each.

The peers get the product's encodings and its exact check of what they find, so they raise no false alarms.
"""

import multiprocessing
import statistics
import time
from pathlib import Path

import numpy as np
from hypothesis import HealthCheck, Phase, find, settings, strategies
from hypothesis.errors import NoSuchExample
from scipy.optimize import differential_evolution

import verify
from verify.batch.sweeps import bounded
from verify.domains.base import OPEN
from verify.hunt.landscape import Landscape
from verify.hunt.prepared_case import PreparedCase
from verify.instances.cases import cases
from verify.kernel.solver import decision as smt
from verify.language.variants import UNCHANGED

CORPUS = Path(__file__).with_name("corpus.py")
SECONDS, SEEDS = 5, 5


def by_hypothesis(prepared):
    ranges = [strategies.integers(*(None if abs(end) == OPEN else end for end in knob[:2])) for knob in prepared.knobs]
    options = settings(
        max_examples=10**9, database=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    return find(strategies.tuples(*ranges), lambda w: prepared.run(list(w)).outcome == "refuted", settings=options)


def by_z3(prepared):
    return prepared.traced and smt.solve(prepared.traced.goal, 10**9)[0] == "model"


def by_evolution(prepared):
    score, box = Landscape(prepared, ""), [knob[:2] for knob in bounded(prepared.knobs, 10)]

    def found(best, convergence):
        return prepared.run([int(w) for w in best]).outcome == "refuted"

    for seed in range(10**6):
        options = {"integrality": [True] * len(box), "vectorized": True, "updating": "deferred", "polish": False}
        result = differential_evolution(lambda w: score(np.array(w)), box, seed=seed, callback=found, **options)
        if found(result.x, 0):
            return True
    return False


def attempt(peer, name, answers):
    claim = getattr(verify.load(CORPUS), name)
    prepared = PreparedCase(claim, cases(claim, {})[0][0], UNCHANGED, {})
    started = time.perf_counter()
    answers.send(None)
    try:
        answers.send(f"{time.perf_counter() - started:.2f} s" if peer(prepared) else "declined")
    except NoSuchExample:
        answers.send("missed")
    except Exception as error:  # it must not pass for a miss
        answers.send(f"raised {type(error).__name__}")


def race(peer, name):
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=attempt, args=(peer, name, theirs))
    process.start()
    ours.recv()
    answer = ours.recv() if ours.poll(SECONDS) else "missed"
    process.kill()
    return answer


def main():
    module = verify.load(CORPUS)
    claims = [value for value in vars(module).values() if hasattr(value, "flaw")]
    verify.check(module.nesbitt, jobs=1, cache=False)  # starts the worker
    print("| Claim | Seeds refuted | Median, shrunk | Slowest | Hypothesis | Z3 | Differential evolution |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for claim in (claim for claim in claims if claim.flaw and not claim.flaw.undefined):
        times, refuted = [], 0
        for seed in range(SEEDS):
            started = time.perf_counter()
            refuted += verify.check(claim, jobs=1, seed=seed, cache=False).verdict == "refuted"
            times.append(time.perf_counter() - started)
        peers = [race(peer, claim.name) if claim.domains else "" for peer in (by_hypothesis, by_z3, by_evolution)]
        ours = f"{refuted} of {SEEDS} | {statistics.median(times):.2f} s | {max(times):.2f} s"
        print(f"| {claim.name} | {ours} | {' | '.join(peers)} |", flush=True)
    true = [claim for claim in claims if not claim.flaw]
    alarms = sum(
        verify.check(claim, seed=seed, cache=False).verdict == "refuted" for claim in true for seed in range(SEEDS)
    )
    print(f"\nFalse alarms on the {len(true)} true claims, over {SEEDS} seeds: {alarms}")
