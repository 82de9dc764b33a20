"""Every instance in turn, simplest first.

The space is a product of factors, each a stream of rows by height. Each step takes a few more rows from
the factor that lags, and checks the *box* of those rows with all the rows so far of the other factors.
So no instance comes twice, and every factor gets its turn.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice, product, takewhile
from typing import Any

import numpy as np

from verify.batch import sweeps
from verify.domains.base import Domain, EmptyDomain, Row
from verify.hunt.prepared_case import PreparedCase
from verify.hunt.streams import MAX_INDEX, MAX_ROWS, rows_of, stream_of
from verify.hunt.sweeping import TIE_RUNS, sweep_tape
from verify.instances.space import Point, Space
from verify.kernel.verdict import Findings
from verify.usercode.copies import fresh

TINY_BOX = 2  # instances; these get plain runs, whatever is left of the budget
GLANCE, GLANCE_HEIGHT = 20, 2  # the instances that show whether a space looks finite


@dataclass
class Box:
    start: int  # the index of its first instance
    spans: list[range]  # of the rows of each factor
    height: int | None  # once it is done, all the instances up to this height are
    last: bool  # once it is done, the whole finite domain is

    @property
    def stop(self) -> int:
        return self.start + math.prod(map(len, self.spans))


@dataclass
class Progress:
    findings: Findings
    position: int
    height: int | None = None
    ended: bool = False  # there is nothing more to enumerate

    def report(self) -> tuple[Findings, int, int | None, bool]:
        return self.findings, self.position, self.height, self.ended


class _Order:
    def __init__(self, space: Space, bits: int) -> None:
        self.highest = 2**bits  # of an open range: plain runs cannot afford more
        shared = {id(factor): stream_of(factor) for factor in space.factors}
        self.streams = [shared[id(factor)] for factor in space.factors]
        self.finite = space.count is not None

    def boxes(self) -> Iterator[Box]:
        streams = self.streams
        taken = [1] * len(streams)
        heights = [stream.height(1) for stream in streams]
        spans, start = [range(1)] * len(streams), 0
        while True:
            waiting = [(height, taken[i], -i) for i, height in enumerate(heights) if height is not None]
            box = Box(start, spans, min(waiting)[0] - 1 if waiting else None, self.finite and not waiting)
            yield box
            if not waiting:
                return
            i, start = -min(waiting)[2], box.stop
            too_far = streams[i].factor.count is None and streams[i].is_too_far(taken[i], self.highest)
            if too_far or start > MAX_INDEX // 8:
                return
            stop = streams[i].next_stop(taken[i])
            spans = [range(taken[i], stop) if j == i else range(rows) for j, rows in enumerate(taken)]
            taken[i], heights[i] = stop, streams[i].height(stop)

    def source(self, box: Box, first: int, limits: list[Any]) -> sweeps.Source | None:
        """The instances of a box from its `first` on, for the machine; None if a weight is outside `limits`."""
        lines: list[tuple[int, ...]] = []
        tables, stride = [np.empty(0)], box.stop - box.start
        for stream, span in zip(self.streams, box.spans):
            stride //= len(span)
            own = limits[len(lines) : len(lines) + stream.factor.width]
            if not (layout := stream.layout(span, first // stride % len(span), own, sum(map(len, tables)))):
                return None
            lines += [(stride, len(span), *line) for line in layout.lines]
            tables.append(layout.table)
        return sweeps.enumerated(lines, np.concatenate(tables))


_order = lru_cache(maxsize=8)(_Order)


def enumerate_span(prepared: PreparedCase, span: range, exact_runs: int, thorough: bool = False) -> Progress:
    """Checks the instances with these indices. `thorough` goes on past a witness, since an error outranks it."""
    if not prepared.space.regular:
        return _enumerate_dependent(prepared, span)
    order, tape = _order(prepared.space, prepared.costs.bits), None if thorough else prepared.tape_for(len(span))
    progress = Progress(findings := Findings(), span.start)
    exact_runs += 0 if tape else len(span) * (TIE_RUNS if thorough else 1)
    limits = sweeps.bounded(prepared.knobs)
    for box in order.boxes():
        own = range(max(span.start, box.start) - box.start, min(span.stop, box.stop) - box.start)
        if own and tape and len(own) > TINY_BOX and (source := order.source(box, own.start, limits)):
            exact_runs = sweep_tape(prepared, tape, source, own, findings, exact_runs, listed=True)
        elif own:
            for weights in rows_of(order.streams, box.spans, own):
                if exact_runs <= 0 and len(own) > TINY_BOX:
                    findings.gaps += 1
                    return progress
                outcome = prepared.judge(partial(prepared.space.build, weights), findings, listed=True).outcome
                exact_runs -= TIE_RUNS if outcome == "tie" else 1
                if outcome == "error" or (outcome == "refuted" and not thorough):
                    break
        if "error" in findings.failures or ("refuted" in findings.failures and not thorough):
            return progress
        progress.position = max(span.start, min(span.stop, box.stop))
        if box.stop > span.stop:
            return progress
        if not findings.gaps and box.height is not None:
            progress.height = box.height
        findings.exhausted = box.last
    progress.ended = True
    return progress


def _enumerate_dependent(prepared: PreparedCase, span: range) -> Progress:
    """Where one variable's domain follows another's value: nested loops, with a height limit that doubles."""
    progress = Progress(findings := Findings(), 0)
    done, limit = -1, 1
    while True:
        walk = _Walk(prepared.space, limit)
        for height, build in walk.instances(0, [], dict(prepared.space.case), 0):
            if height <= done:
                continue
            if progress.position >= span.stop:
                return progress
            progress.position += 1
            if progress.position > span.start and prepared.judge(build, findings, True).outcome in ("refuted", "error"):
                return progress
        if not findings.gaps and not walk.capped:
            progress.height = limit
        if walk.capped or not walk.cut:
            findings.exhausted, progress.ended = not walk.capped and walk.finite, True
            return progress
        done, limit = limit, 2 * limit


def looks_finite(space: Space) -> bool:
    """Of a space whose domains follow each other, judged by its simplest instances."""
    walk = _Walk(space, GLANCE_HEIGHT)
    list(islice(walk.instances(0, [], dict(space.case), 0), GLANCE))
    return walk.finite


class _Walk:
    def __init__(self, space: Space, limit: int) -> None:
        self.space, self.limit = space, limit
        self.cut = self.capped = False  # by the height limit; by MAX_ROWS
        self.finite = True

    def _rows(self, domain: Domain) -> Iterator[Row]:
        tables: dict[int, list[Row]] = {}
        factors = domain.factors()
        for factor in factors:
            if id(factor) not in tables:
                tables[id(factor)] = list(islice(takewhile(self._within_limit, factor.rows()), MAX_ROWS))
                self.capped |= len(tables[id(factor)]) == MAX_ROWS
                self.finite &= factor.count is not None
        for parts in product(*(tables[id(factor)] for factor in factors)):
            yield max((height for height, _ in parts), default=0), tuple(w for _, row in parts for w in row)

    def _within_limit(self, row: Row) -> bool:
        self.cut |= row[0] > self.limit
        return row[0] <= self.limit

    def instances(
        self, depth: int, chosen: list[Any], values: Point, height: int
    ) -> Iterator[tuple[int, Callable[[], Point]]]:
        names = self.space.names
        if depth == len(names):
            yield height, partial(self._build, chosen)
            return
        try:
            domain = self.space.domain(names[depth], values)
        except Exception as error:  # `_build` raises it again, where it is counted or reported
            self.finite &= type(error) is EmptyDomain
            yield height, partial(self._build, [*chosen, ()])
            return
        for own, row in self._rows(domain):
            value = {names[depth]: domain.build(list(row))}
            yield from self.instances(depth + 1, [*chosen, row], values | value, max(height, own))

    def _build(self, chosen: list[Any]) -> Point:
        values = {name: fresh(value) for name, value in self.space.case.items()}
        for name, row in zip(self.space.names, chosen):
            values[name] = fresh(self.space.domain(name, values).build(list(row)))
        return values
