"""Reads an instance as a row of floats, which is what a tally tells instances apart by."""

import hashlib
import math
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from verify.domains.base import Domain
from verify.instances.space import Point, Space
from verify.kernel.fingerprints import INTEGER_MASK, REAL_MASK, Column
from verify.numbers.values import Q, approximate
from verify.terms.term import Term
from verify.trace.tracer import Traced

DIGEST_BYTES = 6  # a float holds these exactly
REFINEMENTS = 3  # of the colours that tell unlabelled graphs apart

Reading = tuple[tuple[Column, ...], list[float]]


def _column(name: str, domain: Domain) -> Column:
    """It is nameless unless the reach of its variable is worth reporting."""
    return Column(name if domain.is_wide() else "", REAL_MASK if domain.innermost.real else INTEGER_MASK)


def traced_columns(traced: Traced) -> tuple[tuple[Column, ...], tuple[Term, ...]]:
    """The columns of an instance on the tape, and their terms."""
    entries = [(name, symbol.term) for name in traced.domains for symbol in np.ravel(traced.values[name])]
    columns = {name: _column(name, domain) for name, domain in traced.domains.items()}
    return tuple(columns[name] for name, _ in entries), tuple(term for _, term in entries)


def read(space: Space, values: Point) -> Reading:
    columns: tuple[Column, ...] = ()
    row: list[float] = []
    for name in space.names:
        own, reader = _reader(name, space.domain(name, values))
        columns += own
        row += reader(values[name])
    return columns, row


@lru_cache(maxsize=64)
def _reader(name: str, domain: Domain) -> tuple[tuple[Column, ...], Callable[[Any], list[float]]]:
    element, column, is_array = domain.innermost, _column(name, domain), domain.innermost is not domain
    if element.integer or element.real:
        return (column,) * math.prod(domain.shape), _floats
    if element.unlabelled:
        return (column,), lambda value: [_digest([_shape(graph) for graph in (value.flat if is_array else [value])])]
    return (column,), lambda value: [_digest(domain.encode(value))]


def _floats(value: Any) -> list[float]:
    """The nearest ones to a number, or to the entries of an array."""
    numbers = value.ravel().tolist() if type(value) is np.ndarray else [value]
    try:
        return [float(x.value if type(x) is Q else x) for x in numbers]
    except OverflowError:
        return [max(-sys.float_info.max, min(approximate(x), sys.float_info.max)) for x in numbers]


def _digest(stored: Any) -> float:
    return float(int.from_bytes(hashlib.blake2b(repr(stored).encode(), digest_size=DIGEST_BYTES).digest(), "big"))


def _shape(graph: Any) -> list[int]:
    """The same for isomorphic graphs, and seldom for others: colour refinement, from degrees and triangles."""
    near = {vertex: set(others) for vertex, others in graph.adjacency()}
    colours = {v: hash((len(others), sum(len(others & near[w]) for w in others))) for v, others in near.items()}
    for _ in range(REFINEMENTS):
        colours = {v: hash((colours[v], *sorted([colours[w] for w in others]))) for v, others in near.items()}
    return sorted(colours.values())


def lists_repeats(space: Space) -> bool:
    """Past the atlas, enumeration meets some unlabelled graphs more than once."""
    return any(domain.innermost.lists_repeats for domain in space.fixed.values())
