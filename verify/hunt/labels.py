"""Enumeration takes one labelling of each unlabelled graph. This answers for the others.

Where every labelling can be afforded, all are run. Otherwise each graph is run under a few, and the values that
the claim compared must be the same. A further variable may name a vertex, so that one run changes with the labels
though the claim does not: the runs at all values of the further variables are pooled before they are compared.
"""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice, product
from typing import Any, NamedTuple

import numpy as np

from verify.domains.array_rules import Each
from verify.domains.base import Domain, EmptyDomain
from verify.domains.graphs import Graphs, Labelling, labellings, relabelled
from verify.errors import ClaimError
from verify.hunt.costs import random_weights
from verify.hunt.enumeration import looks_finite
from verify.hunt.opaque_labels import READS_LABELS, with_opaque_labels
from verify.hunt.orderly_labels import orderly_labels
from verify.hunt.prepared_case import PreparedCase
from verify.instances.evaluate import Run, evaluate, holds
from verify.instances.space import Point, needs, resolve
from verify.instances.witness import problem
from verify.kernel.verdict import FAILURES, LABELS, Findings
from verify.language.comparisons import Comparison, Telling
from verify.language.statements import Entry
from verify.numbers.recipes import enclosure
from verify.numbers.values import approximate
from verify.results import Evidence, Example
from verify.usercode.copies import fresh

# Work for one case. It does not follow the effort, so that a verdict does not either.
ROUTINE_WORK = 60_000  # for every labelling; failing that, for more than the least number
SUSPECT_WORK = 2_500_000  # for every labelling, once two have differed
HUNT_WORK = 600_000  # failing that, to find a labelling that is a witness
LEAST_RELABELLINGS = 3  # of every graph
SAMPLED_RUNS = 64  # pooled for one random graph, at most
SMALL_BITS = 3  # of the weights of a random instance
PROBES = 50  # for an instance that shows the domains which follow other variables
DIGITS = 10  # compared, since an irrational sum depends on its order in the last ones
UP_TO_ISOMORPHISM = "that one labelling of each graph, up to isomorphism, stands for all"
SHOWN = 3  # values in a message

Makers = dict[str, Callable[[], Any]]  # each run needs fresh values
Step = tuple[str, str, tuple[str, int] | None]  # the kind, name and line of an entry


class _Unlisted(Exception):
    """The further variables have too many values to pool."""


class _Graphs(NamedTuple):
    """A value for each variable that holds graphs, and for those that their domains follow."""

    given: Makers
    domains: dict[str, Domain]
    orders: tuple[int, ...]
    edges: tuple[Labelling, ...]

    def makers(self) -> Makers:
        edges = iter(self.edges)
        return self.given | {name: _maker(domain, edges) for name, domain in self.domains.items()}

    def every_labelling(self, most: int) -> Iterator["_Graphs"]:
        """Complete, or else longer than `most`."""
        each = [islice(labellings(n, edges), most + 1) for n, edges in zip(self.orders, self.edges)]
        return (self._replace(edges=edges) for edges in product(*each))

    def relabellings(self, source: random.Random) -> Iterator["_Graphs"]:
        """Reversed, and then rotations of random orders, so that each vertex soon comes first."""
        yield self._relabelled([list(reversed(range(n))) for n in self.orders])
        while True:
            orders = [source.sample(range(n), n) for n in self.orders]
            for turn in range(max((1, *self.orders))):
                yield self._relabelled([order[turn:] + order[:turn] for order in orders])
                if turn == 0:  # a rotation alone keeps most of the order
                    yield self._relabelled([source.sample(range(n), n) for n in self.orders])

    def orderly(self) -> Iterator["_Graphs"]:
        for labels in zip(*map(orderly_labels, self.orders, self.edges)):
            yield self._relabelled(list(labels))

    def _relabelled(self, labels: list[list[int]]) -> "_Graphs":
        return self._replace(edges=tuple(map(relabelled, self.edges, labels)))


@dataclass
class _Pool:
    """What the claim did on one labelling, at all values of the further variables."""

    graphs: _Graphs
    outcomes: Counter[str] = field(default_factory=Counter)
    # Each entry: the step that stopped its run if one did, its own step, its truth, and its values.
    entries: Counter[tuple[Step | None, Step, bool | None, str]] = field(default_factory=Counter)


class _Check:
    def __init__(self, prepared: PreparedCase, seed: int, holders: list[str]) -> None:
        self.prepared, self.claim, self.holders = prepared, prepared.claim, holders
        self.source, self.findings = random.Random(seed), Findings()
        followed = set(holders)
        for name in reversed(self.claim.domains):
            followed.update(needs(self.claim, name) if name in followed else ())
        self.leading = [name for name in prepared.space.names if name in followed]
        self.further = [name for name in prepared.space.names if name not in followed]
        self.case: Makers = {name: partial(fresh, value) for name, value in prepared.space.case.items()}
        choices = [n for n in self.case if not resolve(self.claim, n, prepared.space.case).integer]
        self.with_choices = [n for n in self.claim.domains if n not in followed and n in choices + self.further]
        self.most_runs = math.inf  # in one pool
        self.repeated: set[Step] = set()  # steps that some run took more than once
        self.computed: set[Step] = set()  # steps that do more than compare two variables

    def affordable(self, work: float) -> int:
        return int(work / self.prepared.costs.run)

    def points(self, names: list[str], makers: Makers) -> Iterator[Makers]:
        if not names:
            yield makers
            return
        try:
            domain = resolve(self.claim, names[0], _made({n: makers[n] for n in needs(self.claim, names[0])}))
        except EmptyDomain:
            return
        for row in _rows(domain, self.most_runs):
            yield from self.points(names[1:], makers | {names[0]: partial(domain.build, row)})

    def graphs_at(self, makers: Makers) -> _Graphs:
        values = _made(makers)
        domains = {name: resolve(self.claim, name, values) for name in self.holders}
        graphs = [graph for name in self.holders for graph in _graphs_in(values[name])]
        return _Graphs(makers, domains, tuple(map(len, graphs)), tuple(frozenset(graph.edges) for graph in graphs))

    def listed(self) -> Iterator[_Graphs]:
        return map(self.graphs_at, self.points(self.leading, self.case))

    def run(self, makers: Makers, detailed: bool) -> Run:
        run = evaluate(self.claim, partial(_made, makers), self.prepared.variant, detailed)
        if run.outcome in FAILURES and run.outcome not in self.findings.failures:
            found = Findings()
            run = self.prepared.judge(partial(_made, makers), found)
            self.findings.failures |= found.failures
        return run

    def pool(self, graphs: _Graphs, names: list[str] | None = None, detailed: bool = True) -> _Pool:
        pool = _Pool(graphs)
        for makers in self.points(names or self.further, graphs.makers()):
            if pool.outcomes.total() >= self.most_runs:
                raise _Unlisted
            run = self.run(makers, detailed)
            pool.outcomes[run.outcome] += 1
            if detailed:
                self._record(run, pool, _made({name: makers[name] for name in self.with_choices}))
        return pool

    def _record(self, run: Run, pool: _Pool, variables: Point) -> None:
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

    def facts(self, pool: _Pool) -> Counter[str]:
        """What a claim that ignores the labels cannot change."""
        facts = Counter({"meets the hypotheses": pool.outcomes["holds"]})
        for (stop, step, truth, values), count in pool.entries.items():
            # Hypotheses on each vertex stop at whichever fails first, and `u != v` compares labels.
            if stop not in self.repeated:
                what = f"{'assumes' if step[0] == 'assume' else 'states'} {step[1] and step[1] + ': '}"
                facts[what + (values if values and step in self.computed else f"something {truth}".lower())] += count
        return facts

    def differ(self, first: _Pool, other: _Pool) -> bool:
        comparable = all(pool.outcomes.keys() <= {"holds", "skipped"} for pool in (first, other))
        return comparable and first.entries != other.entries and self.facts(first) != self.facts(other)

    def difference(self, suspects: list[tuple[_Pool, _Pool]]) -> str:
        """The first that remains, now that more is known of the steps."""
        left = self.affordable(HUNT_WORK)
        if self.with_choices != self.further:
            self.source.shuffle(suspects)  # the work may not last
        for first, other in suspects:
            if self.differ(first, other) and self.with_choices != self.further:
                # A `Choice` may name a vertex too, though each of its values is a case of its own.
                if left <= 0:
                    break
                first, other = (self.pool(pool.graphs, self.with_choices) for pool in (first, other))
                left -= 2 * first.outcomes.total()
            if self.differ(first, other):
                return _message((first.graphs, self.facts(first)), (other.graphs, self.facts(other)))
        return ""

    def compare(self, first: _Pool, others: Iterable[_Graphs]) -> list[tuple[_Pool, _Pool]]:
        """Runs these labellings, and returns those that seem to differ."""
        suspects = []
        for graphs in others:
            other = self.pool(graphs)
            self.findings.gaps += other.outcomes["tie"] > first.outcomes["tie"]
            if self.differ(first, other):
                suspects.append((first, other))
            if self.findings.broken:
                break
        return suspects

    def all_labellings(self, listed: Iterable[_Graphs], work: float) -> list[list[_Graphs]] | None:
        """Of each graph, the listed one first. None if the work does not pay for them."""
        left, found = self.affordable(work), []
        for graphs in listed:
            runs = max(1, sum(1 for _ in islice(self.points(self.further, graphs.makers()), left + 1)))
            found.append(list(islice(graphs.every_labelling(left // runs), left // runs + 1)))
            if (left := left - runs * len(found[-1])) < 0:
                return None
        return found

    def will_run_all(self) -> bool:
        """Once enumeration ends, every labelling can be afforded."""
        with suppress(_Unlisted):
            return looks_finite(self.prepared.space) and bool(self.all_labellings(self.listed(), SUSPECT_WORK))
        return False

    def run_all(self, orbits: list[list[_Graphs]]) -> None:
        for orbit in orbits:
            first, *others = [self.pool(graphs, detailed=False).outcomes for graphs in orbit]
            self.findings.gaps += any(other["tie"] > first["tie"] for other in others)
            # An instance counts once, whichever of its labellings meets the hypotheses.
            self.findings.listed += max(outcomes["holds"] for outcomes in (first, *others)) - first["holds"]
            if self.findings.broken:
                return

    def run_some(self, listed: list[_Graphs]) -> str:
        """Returns how two labellings differ, if any do."""
        suspects: list[tuple[_Pool, _Pool]] = []
        groups: dict[bool, list[tuple[_Pool, Iterator[_Graphs]]]] = {}  # by whether they meet the hypotheses
        for graphs in listed:
            first, others = self.pool(graphs), graphs.relabellings(self.source)
            suspects += self.compare(first, chain(islice(others, LEAST_RELABELLINGS), graphs.orderly()))
            groups.setdefault("holds" in first.outcomes, []).append((first, others))
            if self.findings.broken:
                return ""
        # The hypotheses may leave few graphs, and then each must show more.
        for group in groups.values():
            more = self.affordable(ROUTINE_WORK / 2) // max(1, sum(first.outcomes.total() for first, _ in group))
            for first, others in group:
                suspects += self.compare(first, islice(others, min(more, 2 * sum(first.graphs.orders))))
        return self.difference(suspects)

    def reading_of_labels(self, listed: list[_Graphs]) -> ClaimError | str:
        """A rare labelling may matter though no values differ. Further variables may name vertices, and are pooled."""
        if self.with_choices or any(domain.shape for graphs in listed[:1] for domain in graphs.domains.values()):
            return ""
        for graphs in listed:
            values = _made(graphs.makers())
            opaque = values | {name: with_opaque_labels(values[name]) for name in self.holders}
            ending = evaluate(self.claim, opaque.copy, self.prepared.variant).ending
            if isinstance(ending, ClaimError) and str(ending) == READS_LABELS:
                return ending
        return ""

    def hunt(self, listed: list[_Graphs]) -> None:
        left = self.affordable(HUNT_WORK)
        for graphs in chain.from_iterable(zip(*(graphs.relabellings(self.source) for graphs in listed))):
            if left <= 0 or self.findings.broken:
                return
            left -= max(1, self.pool(graphs, detailed=False).outcomes.total())

    def refuse(self, reason: ClaimError | str) -> None:
        error = ClaimError(reason) if isinstance(reason, str) else reason  # which knows its line
        self.findings.failures[LABELS] = Example({}, Evidence("error", problem=problem(error, self.claim)))


def check_labellings(prepared: PreparedCase, seed: int) -> Findings:
    """For a case whose enumeration is complete: what the other labellings of its graphs add."""
    if not (holders := _holders(prepared)):
        return Findings()
    check = _Check(prepared, seed, holders)
    listed = list(check.listed())
    if orbits := check.all_labellings(listed, ROUTINE_WORK):
        check.run_all(orbits)
    elif (difference := check.run_some(listed) or check.reading_of_labels(listed)) and not check.findings.broken:
        if orbits := check.all_labellings(listed, SUSPECT_WORK):
            check.run_all(orbits)
        else:
            check.hunt(listed)
            check.refuse(difference)
    elif not check.findings.broken:
        check.findings.trusted.add(UP_TO_ISOMORPHISM)
    return check.findings


def sample_labellings(prepared: PreparedCase, seed: int, runs: int) -> Findings:
    """For a case whose enumeration is not complete: the same check on random graphs, in about this many runs."""
    if prepared.costs.only_simplest or not (holders := _holders(prepared)):
        return Findings()
    check, suspects = _Check(prepared, seed, holders), []
    check.most_runs = SAMPLED_RUNS
    while runs > 0 and not check.findings.broken:
        runs -= 1 + LEAST_RELABELLINGS
        with suppress(EmptyDomain):
            values = prepared.space.build(random_weights(prepared.knobs, check.source, SMALL_BITS))
            graphs = check.graphs_at({name: partial(fresh, value) for name, value in values.items()})
            others = list(islice(graphs.relabellings(check.source), LEAST_RELABELLINGS))
            # A pool may hold only special values, or none, so the random ones are run too.
            if check.further and not any(set(needs(check.claim, name)) & set(holders) for name in check.further):
                outcomes = [check.run(other.makers(), detailed=False).outcome for other in others]
                check.findings.drawn += "holds" in outcomes
            with suppress(_Unlisted):
                suspects += check.compare(first := check.pool(graphs), others)
                runs -= max(first.outcomes.total() - 1, 0) * (1 + LEAST_RELABELLINGS)
    check.most_runs = check.affordable(SUSPECT_WORK)
    with suppress(_Unlisted):
        if (difference := check.difference(suspects)) and not check.will_run_all():
            check.refuse(difference)
    return Findings(drawn=check.findings.drawn, failures=check.findings.failures)


def _holders(prepared: PreparedCase) -> list[str]:
    """The variables whose values hold unlabelled graphs."""
    space, source = prepared.space, random.Random(0)
    domains = dict(space.fixed)
    for _ in range(0 if space.regular else PROBES):
        with suppress(Exception):  # enumeration reports what a domain raises
            values = space.build(random_weights(prepared.knobs, source, SMALL_BITS))
            domains = {name: space.domain(name, values) for name in space.names}
            break
    return [name for name, domain in domains.items() if domain.innermost.unlabelled]


def _graphs_in(value: Any) -> list[Any]:
    return list(value.flat) if isinstance(value, np.ndarray) else [value]


def _maker(domain: Domain, edges: Iterator[Labelling]) -> Callable[[], Any]:
    graphs, own = domain.innermost, list(islice(edges, math.prod(domain.shape)))
    assert isinstance(graphs, Graphs)
    return lambda: domain.from_entries(map(graphs.graph, own))


def _made(makers: Makers) -> Point:
    return {name: fresh(make()) for name, make in makers.items()}


def _rows(domain: Domain, most: float) -> Iterator[list[int]]:
    """The weights of a set of values that no relabelling changes. Raises _Unlisted."""
    factors, element = domain.factors(), domain
    while (each := element.rule(Each)) and all(rule.allows_constant for rule in element.rules()):
        element = each.element
    if (count := math.prod(factor.count or math.inf for factor in factors)) < math.inf and count <= most:
        for parts in product(*(factor.rows() for factor in factors)):
            yield [weight for _, row in parts for weight in row]
    elif element.real:  # a real number names no vertex, and a constant array favours none
        for _, row in islice(element.factors()[0].rows(), 1, 3):
            yield list(row) * (len(domain.knobs()) // len(row))
    else:
        raise _Unlisted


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


def _message(first: tuple[_Graphs, Counter[str]], other: tuple[_Graphs, Counter[str]]) -> str:
    def described(graphs: _Graphs, own: Counter[str], rival: Counter[str]) -> str:
        edges = " and ".join(" ".join(f"{a}-{b}" for a, b in sorted(edges)) or "none" for edges in graphs.edges)
        facts = [fact + f" ({own[fact]} times)" * (own[fact] > 1) for fact in islice(own - rival, SHOWN)]
        return f"With the edges {edges:.300}, it {'; '.join(facts) or 'does not'}."

    return (
        "The claim depends on the labels of the vertices, but its graphs are listed only up to isomorphism. "
        f"{described(*first, other[1])} {described(*other, first[1])} "
        "Declare them with labelled=True, or quantify over the vertices."
    )
