"""Fits a user's value to one domain, and says in words what keeps it out."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np

from verify.domains.arrays import Array, Counts, Monotone, Simplex, Symmetric
from verify.domains.base import Domain, EmptyDomain
from verify.domains.combinatorial import Permutations, Subsets
from verify.domains.graphs import Graphs
from verify.domains.scalars import Choice, Integers, Reals, Sizes
from verify.errors import ClaimError, UsageError
from verify.explorer.parsing import Slot, number, parse, plain
from verify.instances.space import Point, resolve
from verify.instances.witness import problem
from verify.language.claims import Claim
from verify.numbers.text import to_text
from verify.numbers.values import Q

SizeRanges = Mapping[str, tuple[int, int]]


def domain_of(claim: Claim, name: str, values: Point, sizes: SizeRanges) -> Domain:
    """Raises EmptyDomain, also where the domain's own code cannot take these values."""
    try:
        domain = resolve(claim, name, values)
    except (EmptyDomain, UsageError):
        raise
    except ClaimError as error:
        raise UsageError(f"In {claim.name}, the domain of {name}: {error}") from None
    except Exception as error:
        raise EmptyDomain(f"its domain raised {problem(error, claim).message}") from None
    return Sizes(*sizes[name]) if isinstance(domain, Sizes) and name in sizes else domain


def fit(domain: Domain, given: Any) -> Any:
    """A value of the domain's kind and shape, from text or from Python. Raises ValueError."""
    if isinstance(domain, Choice):
        return _option(domain, given)
    if isinstance(domain, Integers | Reals):
        return domain.decode(to_text(number(given)))
    value = parse(given) if isinstance(given, str) else plain(given)
    if isinstance(domain, Array):
        return _array(domain, value)
    if isinstance(domain, Graphs):
        return _graph(domain, value)
    if isinstance(domain, Permutations | Subsets):
        unordered = isinstance(domain, Subsets) and (isinstance(value, set | frozenset) or value == {})
        if not (unordered or isinstance(value, list | tuple | range)):
            raise ValueError("expected a list of integers")
        return domain.decode([to_text(number(item)) for item in value])
    return domain.decode(domain.encode(value))


def _option(domain: Choice, given: Any) -> Any:
    for label, option in zip(domain.labels, domain.options):
        if option is given or (isinstance(given, str) and given.strip() == str(label)):
            return option
    with suppress(ValueError):
        return domain.decode(domain.encode(parse(given) if isinstance(given, str) else plain(given)))
    raise ValueError(f"{given!r:.60} is not one of {domain}")


def _shape(value: Any) -> tuple[int, ...]:
    return (len(value), *_shape(value[0] if value else None)) if isinstance(value, list | tuple) else ()


def _array(domain: Array, value: Any) -> Any:
    shape = _shape(value)
    # One row may stand for an array that has no other.
    while shape and len(shape) < len(domain.shape) and domain.shape[-len(shape) - 1] == 1:
        value, shape = [value], (1, *shape)
    items = [value]
    for side in domain.outer:
        if not all(isinstance(item, list | tuple) and len(item) == side for item in items):
            found = "ragged lists" if shape == domain.shape else f"shape {shape}" if shape else "a single value"
            raise ValueError(f"expected nested lists of shape {domain.shape}, not {found}")
        items = [entry for item in items for entry in item]
    return domain.pack([fit(domain.element, item) for item in items])


def _graph(domain: Graphs, value: Any) -> Any:
    if hasattr(value, "edges"):
        value = {"vertices": len(value), "edges": list(value.edges)}
    if isinstance(value, dict):
        return domain.decode({key: _edges(item) if key == "edges" else item for key, item in value.items()})
    return domain.decode(_edges(value))


def _edges(edges: Any) -> Any:
    if not isinstance(edges, list | tuple | set):
        return edges
    return [list(edge) if isinstance(edge, tuple) else edge for edge in edges]


def breach(domain: Domain, value: Any, where: Slot) -> str:
    """The first condition of the domain that the value breaks, or "" if it is a member."""
    if all(domain.constraints(value)):
        return ""
    if isinstance(domain, Integers | Reals):
        return f"{where} = {to_text(value):.80} is outside {domain}"
    if not isinstance(domain, Array):
        return f"{where} is outside {domain}"

    def entry(index: tuple[int, ...]) -> Slot:
        return Slot(where.name, where.index + index)

    for index, item in zip(np.ndindex(domain.outer), domain.unpack(value)):
        if found := breach(domain.element, item, entry(index)):
            return found
    if isinstance(domain, Simplex | Counts):
        return f"{where} sums to {sum(value)}, but {domain} needs {total_of(domain)}"
    if isinstance(domain, Symmetric):
        a = next(index for index in np.ndindex(value.shape) if value[index] != value[index[::-1]])
        return f"{entry(a)} = {value[a]} and {entry(a[::-1])} = {value[a[::-1]]} must be equal in {domain}"
    for axis in range(value.ndim):
        for index in np.ndindex(value.shape[:axis] + value.shape[axis + 1 :]):
            for a, b in pairwise((*index[:axis], k, *index[axis:]) for k in range(value.shape[axis])):
                if value[a] > value[b] or (value[a] == value[b] and isinstance(domain, Monotone)):
                    return f"{entry(a)} = {value[a]} and {entry(b)} = {value[b]} are out of order for {domain}"
    return f"{where} is outside {domain}"


def total_of(domain: Simplex | Counts) -> int:
    return domain.total if isinstance(domain, Counts) else 1


def inner(domain: Domain, where: Slot) -> tuple[Domain, Domain, Slot]:
    """The domain of an entry or a row, the domain that holds it, and its place with no negative index."""
    if len(where.index) > len(domain.shape):
        kind = f"has the shape {domain.shape}" if domain.shape else "is not an array"
        raise UsageError(f"There is no {where}: {where.name} {kind}.")
    if not all(-side <= i < side for i, side in zip(where.index, domain.shape)):
        raise UsageError(f"There is no {where}: {where.name} has the shape {domain.shape}, and indices start at 0.")
    index = tuple(i % side for i, side in zip(where.index, domain.shape))
    holder, depth = domain, len(index)
    while depth:
        assert isinstance(domain, Array)
        holder, axes = domain, len(domain.outer)
        domain = domain.element if depth >= axes else Array(domain.element, domain.outer[depth:])
        depth = max(depth - axes, 0)
    return domain, holder, Slot(where.name, index)


def with_entries(domain: Domain, value: np.ndarray, changes: Mapping[Slot, Any]) -> tuple[np.ndarray, list[Slot]]:
    """The array with some entries replaced, and the rows whose other entries were scaled to keep their sum."""
    value = value.copy()
    pinned: dict[Slot, tuple[Simplex | Counts, set[int]]] = {}
    for where, item in changes.items():
        _, holder, where = inner(domain, where)
        value[where.index] = item
        if isinstance(holder, Symmetric):
            # Its mirror image follows, be it an entry or a column.
            depth = len(where.index) - (1 if np.ndim(item) else 2)
            value[where.index[:depth]].T[where.index[depth:]] = item
        if isinstance(holder, Simplex | Counts):
            pinned.setdefault(Slot(where.name, where.index[:-1]), (holder, set()))[1].add(where.index[-1])
    scaled = []
    for place, (holder, kept) in pinned.items():
        row = value[place.index]
        others = [k for k in range(len(row)) if k not in kept]
        rest = total_of(holder) - sum(row[k] for k in kept)
        if others and rest >= 0 and sum(row[others]) != rest:
            weights = list(row[others]) if any(row[others]) else [1] * len(others)
            if isinstance(holder, Counts):
                row[others] = Counts(len(others), rest).build(weights)
            else:
                row[others] = [Q(rest * weight, sum(weights)) for weight in weights]
            scaled.append(place)
    return value, scaled
