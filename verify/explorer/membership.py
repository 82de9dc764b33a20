"""Finds the domain of an entry of an array, and changes entries so that the array stays in its own."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from verify.domains.array_rules import Each, Mirrored, SumsTo
from verify.domains.arrays import Array
from verify.domains.base import Domain
from verify.domains.slots import Slot
from verify.domains.sums import Counts
from verify.errors import UsageError
from verify.numbers.values import Q


def inner(domain: Domain, where: Slot) -> tuple[Domain, Domain, Slot]:
    """The domain of an entry or a row, the domain that holds it, and its place with no negative index."""
    if len(where.index) > len(domain.shape):
        kind = f"has the shape {domain.shape}" if domain.shape else "is not an array"
        raise UsageError(f"There is no {where}: {where.name} {kind}.")
    if not all(-side <= i < side for i, side in zip(where.index, domain.shape)):
        raise UsageError(f"There is no {where}: {where.name} has the shape {domain.shape}, and indices start at 0.")
    index = tuple(i % side for i, side in zip(where.index, domain.shape))
    holder, depth = domain, len(index)
    while depth and (each := domain.rule(Each)):
        holder, axes = domain, len(each.outer)
        domain = each.element if depth >= axes else Array(each.element, each.outer[depth:])
        depth = max(depth - axes, 0)
    return domain, holder, Slot(where.name, index)


def with_entries(domain: Domain, value: np.ndarray, changes: Mapping[Slot, Any]) -> tuple[np.ndarray, list[Slot]]:
    """The array with some entries replaced, and the rows whose other entries were scaled to keep their sum."""
    value = value.copy()
    pinned: dict[Slot, tuple[Domain, int, set[int]]] = {}
    for where, item in changes.items():
        _, holder, where = inner(domain, where)
        value[where.index] = item
        if holder.rule(Mirrored):
            # Its mirror image follows, be it an entry or a column.
            depth = len(where.index) - (1 if np.ndim(item) else 2)
            value[where.index[:depth]].T[where.index[depth:]] = item
        if fixed := holder.rule(SumsTo):
            _, _, kept = pinned.setdefault(Slot(where.name, where.index[:-1]), (holder, fixed.total, set()))
            kept.add(where.index[-1])
    scaled = []
    for place, (holder, total, kept) in pinned.items():
        row = value[place.index]
        others = [k for k in range(len(row)) if k not in kept]
        rest = total - sum(row[k] for k in kept)
        if others and rest >= 0 and sum(row[others]) != rest:
            weights = list(row[others]) if any(row[others]) else [1] * len(others)
            if holder.innermost.integer:
                row[others] = Counts(len(others), rest).build(weights)
            else:
                row[others] = [Q(rest * weight, sum(weights)) for weight in weights]
            scaled.append(place)
    return value, scaled
