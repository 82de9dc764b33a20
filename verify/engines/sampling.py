"""Random instances, each a pure function of a seed and an index."""

import random
from contextlib import suppress
from functools import partial
from typing import Any

from verify.engines.subject import Subject
from verify.kernel.verdict import Findings
from verify.language.domains.base import EmptyDomain
from verify.language.domains.graphs import Graphs
from verify.language.space import OutsideDomain, decode
from verify.trace import batch
from verify.trace.instructions import LANES
from verify.trace.tape import undecided_tape


def sample(subject: Subject, seed: int, span: range, total: int, exact_runs: int) -> Findings:
    """Checks `span` of the `total` instances. It must start at a multiple of LANES."""
    findings, tape = Findings(), subject.tape_for(total)
    # The lanes of a block share their scales, so a short run takes fewer from each.
    lanes = min(LANES, 1 << (total // 64).bit_length())
    source = batch.sampled(subject.knobs, subject.variables, seed, lanes, subject.bits)
    if tape:
        subject.sweep(tape, source, span, findings, exact_runs, listed=False)
        return findings
    spare = len(span) + exact_runs
    for weights, _ in batch.Sweep(undecided_tape(subject.knobs), source, span.start, span.stop):
        run = subject.judge(partial(subject.space.build, weights), findings)
        spare -= 20 if run.outcome == "tie" else 1
        if run.outcome in ("refuted", "error") or spare < 0:
            break
    return findings


def sample_relabelled(subject: Subject, seed: int, count: int) -> Findings:
    """Enumeration takes one labelling of each graph, so this looks for a claim that depends on the labels."""
    source, findings = random.Random(seed), Findings()
    domains = [getattr(domain, "element", domain) for domain in subject.space.fixed.values()]
    if not any(isinstance(domain, Graphs) and not domain.labelled for domain in domains):
        return findings

    def relabelled(stored: Any) -> Any:
        if isinstance(stored, dict) and "edges" in stored:
            labels = source.sample(range(stored["vertices"]), stored["vertices"])
            return stored | {"edges": [[labels[a], labels[b]] for a, b in stored["edges"]]}
        return [relabelled(item) for item in stored] if isinstance(stored, list) else stored

    for _ in range(count):
        with suppress(EmptyDomain, OutsideDomain):  # a later variable may follow the labels
            stored = subject.space.encode(subject.space.build(subject.random_weights(source, min(subject.bits, 5))))
            moved = {name: relabelled(value) for name, value in stored.items()}
            decode(subject.claim, moved, subject.sizes)
            subject.judge(partial(decode, subject.claim, moved, subject.sizes), findings)
    return Findings(failures=findings.failures)
