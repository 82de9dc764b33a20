"""Instances a second on one core, generation included: `verify.check` beside hand-written peers."""

import time
from functools import partial
from pathlib import Path

import peers

import verify

WORKLOADS = Path(__file__).with_name("workloads.py")
SECONDS = 1.5  # that each peer runs for, at least


def peer_rate(loop):
    count = 20
    while True:
        started = time.perf_counter()
        held = loop(count)
        seconds = time.perf_counter() - started
        if seconds > SECONDS:
            return held / seconds
        count = int(count * min(10, 1.3 * SECONDS / seconds)) + 1


def product_rate(name, engines="sample", **options):
    """The whole call is timed: loading, tracing, and plain runs of what floats leave open."""
    claim = getattr(verify.load(WORKLOADS), name)
    started = time.perf_counter()
    result = verify.check(claim, engines=engines, jobs=1, cache=False, **options)
    assert result.verdict in ("tested", "proved"), result
    return result.instances / (time.perf_counter() - started), result.unsettled / (result.instances + result.unsettled)


def show(work, measured, peer, rate, target):
    ours, unsettled = measured
    print(
        f"| {work} | {ours:,.0f} | {unsettled:.2%} | {peer} | {rate:,.0f} | {ours / rate:,.2f} | {target} |", flush=True
    )


def main():
    product_rate("means", samples=1000)  # starts the worker
    print("| Work | verify, a second | Left unsettled | Peer | Peer, a second | Ratio | Target |")
    print("|---|--:|--:|---|--:|--:|--:|")
    for n, samples in ((2, 5 * 10**8), (3, 10**8), (4, 15 * 10**6)):
        work, ours = f"Lemma 3 at ({n}, {n})", product_rate("lemma_3", samples=samples, size={"n": n, "m": n})
        show(work, ours, "fmpq loop", peer_rate(partial(peers.lemma_3_exact, n=n, m=n)), "300")
        show(work, ours, "Hypothesis, mpmath", peer_rate(partial(peers.lemma_3_hypothesis, n=n, m=n)), "5,000")
        show(work, ours, "compiled float64", peer_rate(peers.lemma_3_float(n, n)), "0.25")
    orbit = product_rate("orbit", samples=2 * 10**6, size={"n": 3, "m": 3})
    show("50-step orbit at (3, 3)", orbit, "Arb loop", peer_rate(peers.orbit_arb), "50")
    show("Schema inequality", product_rate("schema", samples=10**8), "fmpq loop", peer_rate(peers.schema_exact), "50")
    show("AM-HM, n = 5", product_rate("means", samples=5 * 10**8), "fmpq loop", peer_rate(peers.means_exact), "100")
    show(
        "Cauchy-Schwarz, n = 8",
        product_rate("cauchy", samples=10**8),
        "fmpq loop",
        peer_rate(peers.cauchy_exact),
        "100",
    )
    show(
        "Nesbitt, enumerated", product_rate("nesbitt", "enumerate"), "fmpq loop", peer_rate(peers.nesbitt_exact), "100"
    )
    plain, _ = product_rate("plain_powers", "enumerate")
    show("Ascending vector, enumerated", product_rate("ascending_powers", "enumerate"), "plain vector", plain, "0.33")
    for work, name, samples, peer in (
        ("Median, with branches", "median", 10**8, peers.median_fractions),
        ("Running mean, with branches", "running_mean", 10**8, peers.running_mean_fractions),
    ):
        show(work, product_rate(name, samples=samples), "Fraction loop", peer_rate(peer), "100")
    sumset = product_rate("sumset", samples=5 * 10**4)
    show("Sumset, untraceable", sumset, "Fraction loop", peer_rate(peers.sumset_fractions), "1")
