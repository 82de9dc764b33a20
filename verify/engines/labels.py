"""Looks for a claim on unlabelled graphs that depends on the labels."""

import random
from contextlib import suppress
from functools import partial
from typing import Any

from verify.engines.subject import Subject
from verify.kernel.verdict import Findings
from verify.language.domains.base import EmptyDomain
from verify.language.domains.graphs import Graphs
from verify.language.space import OutsideDomain, decode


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
