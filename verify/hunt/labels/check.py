"""Runs a case under other labellings of its graphs, as many as the work pays for."""

import math
import random
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice, product

from verify.domains.array_rules import Each
from verify.domains.base import Domain, EmptyDomain
from verify.errors import ClaimError
from verify.hunt.costs import random_weights
from verify.hunt.enumeration import looks_finite
from verify.hunt.labels.numbered import Makers, Numbered, graphs_in, made
from verify.hunt.labels.opaque import READS_LABELS, with_opaque_labels
from verify.hunt.labels.pools import Observer, Pool
from verify.hunt.prepared_case import PreparedCase
from verify.instances.evaluate import Run, evaluate
from verify.instances.space import needs, resolve
from verify.instances.witness import problem
from verify.kernel.verdict import FAILURES, LABELS, Findings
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
UP_TO_ISOMORPHISM = "that one labelling of each graph, up to isomorphism, stands for all"


class _Unlisted(Exception):
    """The further variables have too many values to pool."""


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
        self.observer = Observer()

    def affordable(self, work: float) -> int:
        return int(work / self.prepared.costs.run)

    def points(self, names: list[str], makers: Makers) -> Iterator[Makers]:
        if not names:
            yield makers
            return
        try:
            domain = resolve(self.claim, names[0], made({n: makers[n] for n in needs(self.claim, names[0])}))
        except EmptyDomain:
            return
        for row in _rows(domain, self.most_runs):
            yield from self.points(names[1:], makers | {names[0]: partial(domain.build, row)})

    def graphs_at(self, makers: Makers) -> Numbered:
        values = made(makers)
        domains = {name: resolve(self.claim, name, values) for name in self.holders}
        graphs = [graph for name in self.holders for graph in graphs_in(values[name])]
        return Numbered(makers, domains, tuple(map(len, graphs)), tuple(frozenset(graph.edges) for graph in graphs))

    def listed(self) -> Iterator[Numbered]:
        return map(self.graphs_at, self.points(self.leading, self.case))

    def run(self, makers: Makers, detailed: bool) -> Run:
        run = evaluate(self.claim, partial(made, makers), self.prepared.variant, detailed)
        if run.outcome in FAILURES and run.outcome not in self.findings.failures:
            found = Findings()
            run = self.prepared.judge(partial(made, makers), found)
            self.findings.failures |= found.failures
        return run

    def pool(self, graphs: Numbered, names: list[str] | None = None, detailed: bool = True) -> Pool:
        pool = Pool(graphs)
        for makers in self.points(names or self.further, graphs.makers()):
            if pool.outcomes.total() >= self.most_runs:
                raise _Unlisted
            run = self.run(makers, detailed)
            pool.outcomes[run.outcome] += 1
            if detailed:
                self.observer.record(run, pool, made({name: makers[name] for name in self.with_choices}))
        return pool

    def difference(self, suspects: list[tuple[Pool, Pool]]) -> str:
        """The first that remains, now that more is known of the steps."""
        left = self.affordable(HUNT_WORK)
        if self.with_choices != self.further:
            self.source.shuffle(suspects)  # the work may not last
        for first, other in suspects:
            if self.observer.differ(first, other) and self.with_choices != self.further:
                # A `Choice` may name a vertex too, though each of its values is a case of its own.
                if left <= 0:
                    break
                first, other = (self.pool(pool.graphs, self.with_choices) for pool in (first, other))
                left -= 2 * first.outcomes.total()
            if self.observer.differ(first, other):
                return self.observer.message(first, other)
        return ""

    def compare(self, first: Pool, others: Iterable[Numbered]) -> list[tuple[Pool, Pool]]:
        """Runs these labellings, and returns those that seem to differ."""
        suspects = []
        for graphs in others:
            other = self.pool(graphs)
            self.findings.gaps += other.outcomes["tie"] > first.outcomes["tie"]
            if self.observer.differ(first, other):
                suspects.append((first, other))
            if self.findings.broken:
                break
        return suspects

    def all_labellings(self, listed: Iterable[Numbered], work: float) -> list[list[Numbered]] | None:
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

    def run_all(self, orbits: list[list[Numbered]]) -> None:
        for orbit in orbits:
            first, *others = [self.pool(graphs, detailed=False).outcomes for graphs in orbit]
            self.findings.gaps += any(other["tie"] > first["tie"] for other in others)
            # An instance counts once, whichever of its labellings meets the hypotheses.
            self.findings.listed += max(outcomes["holds"] for outcomes in (first, *others)) - first["holds"]
            if self.findings.broken:
                return

    def run_some(self, listed: list[Numbered]) -> str:
        """Returns how two labellings differ, if any do."""
        suspects: list[tuple[Pool, Pool]] = []
        groups: dict[bool, list[tuple[Pool, Iterator[Numbered]]]] = {}  # by whether they meet the hypotheses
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

    def reading_of_labels(self, listed: list[Numbered]) -> ClaimError | str:
        """A rare labelling may matter though no values differ. Further variables may name vertices, and are pooled."""
        if self.with_choices or any(domain.shape for graphs in listed[:1] for domain in graphs.domains.values()):
            return ""
        for graphs in listed:
            values = made(graphs.makers())
            opaque = values | {name: with_opaque_labels(values[name]) for name in self.holders}
            ending = evaluate(self.claim, opaque.copy, self.prepared.variant).ending
            if isinstance(ending, ClaimError) and str(ending) == READS_LABELS:
                return ending
        return ""

    def hunt(self, listed: list[Numbered]) -> None:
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
