"""What a claim did under one labelling, and whether that differs from what it did under another."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from verify.hunt.labels.numbered import Numbered
from verify.instances.evaluate import Run, holds
from verify.instances.space import Point
from verify.language.comparisons import Comparison, Telling
from verify.language.statements import Entry
from verify.numbers.recipes import enclosure
from verify.numbers.values import approximate

DIGITS = 10  # compared, since an irrational sum depends on its order in the last ones
SHOWN = 3  # values in a message

Step = tuple[str, str, tuple[str, int] | None]  # the kind, name and line of an entry


@dataclass
class Pool:
    """What the claim did on one labelling, at all values of the further variables."""

    graphs: Numbered
    outcomes: Counter[str] = field(default_factory=Counter)
    # Each entry: the step that stopped its run if one did, its own step, its truth, and its values.
    entries: Counter[tuple[Step | None, Step, bool | None, str]] = field(default_factory=Counter)


class Observer:
    """Fills pools and compares them. What it learns of the claim's steps in one pool counts for all."""

    def __init__(self) -> None:
        self.repeated: set[Step] = set()  # steps that some run took more than once
        self.computed: set[Step] = set()  # steps that do more than compare two variables

    def record(self, run: Run, pool: Pool, variables: Point) -> None:
        entries = run.recorder.entries
        steps = [(entry.kind, entry.name, entry.line) for entry in entries]
        self.repeated.update(step for step, count in Counter(steps).items() if count > 1)
        stop = steps[-1] if run.ending and steps else None
        integers = [value for value in variables.values() if type(value) is int]
        for step, entry in zip(steps, entries):
            pool.entries[stop, step, holds(entry.value), _values(entry)] += 1
            sides = (entry.value.left, entry.value.right) if isinstance(entry.value, Comparison) else ()
            if not all(type(side) is int and side in integers for side in sides):
                self.computed.add(step)

    def facts(self, pool: Pool) -> Counter[str]:
        """What a claim that ignores the labels cannot change."""
        facts = Counter({"meets the hypotheses": pool.outcomes["holds"]})
        for (stop, step, truth, values), count in pool.entries.items():
            # Hypotheses on each vertex stop at whichever fails first, and `u != v` compares labels.
            if stop not in self.repeated:
                what = f"{'assumes' if step[0] == 'assume' else 'states'} {step[1] and step[1] + ': '}"
                facts[what + (values if values and step in self.computed else f"something {truth}".lower())] += count
        return facts

    def differ(self, first: Pool, other: Pool) -> bool:
        comparable = all(pool.outcomes.keys() <= {"holds", "skipped"} for pool in (first, other))
        return comparable and first.entries != other.entries and self.facts(first) != self.facts(other)

    def message(self, first: Pool, other: Pool) -> str:
        return (
            "The claim depends on the labels of the vertices, but its graphs are listed only up to isomorphism. "
            f"{self._described(first, other)} {self._described(other, first)} "
            "Declare them with labelled=True, or quantify over the vertices."
        )

    def _described(self, pool: Pool, rival: Pool) -> str:
        own = self.facts(pool)
        edges = " and ".join(" ".join(f"{a}-{b}" for a, b in sorted(edges)) or "none" for edges in pool.graphs.edges)
        facts = [fact + f" ({own[fact]} times)" * (own[fact] > 1) for fact in islice(own - self.facts(rival), SHOWN)]
        return f"With the edges {edges:.300}, it {'; '.join(facts) or 'does not'}."


def _values(entry: Entry) -> str:
    value = entry.value
    if not isinstance(value, Comparison) or value.telling == Telling.TRUTH:
        return ""
    if value.telling == Telling.MARGIN:
        return f"comparisons whose tightest has the relative margin {round(value.margin(), DIGITS) + 0:g}"
    return f"{_rounded(value.left)} {value.relation} {_rounded(value.right)}"


def _rounded(side: Any) -> str:
    if type(side) is int and side.bit_length() < 32:
        return str(side)
    return "0" if enclosure(side).contains(0) else f"{approximate(side):.{DIGITS}g}"
