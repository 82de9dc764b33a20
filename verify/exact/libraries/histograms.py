"""numpy's functions that count the entries in each bin."""

from bisect import bisect_right
from itertools import pairwise
from typing import Any

import numpy as np

from verify.exact.guards import subscript
from verify.exact.libraries.array_data import counts, data
from verify.exact.libraries.ufuncs import ufunc_form
from verify.exact.operators import div, is_mask, refuse_masks
from verify.numbers.functions import as_array, as_numbers, maximum, minimum
from verify.numbers.state import misuse
from verify.numbers.values import HALF, number


def _bincount(x: Any, weights: Any = None, minlength: int = 0) -> Any:
    places = subscript(counts(x))
    sums = np.bincount(places, minlength=minlength).astype(object)
    if weights is not None:
        if np.shape(weights) != places.shape:
            misuse("np.bincount needs one weight for each entry.")
        sums[:] = 0
        ufunc_form(np.add, "at")(sums, places, counts(weights))
    return sums


def _equal_bins(entries: np.ndarray, count: int, ends: Any) -> list[Any]:
    if ends is None:
        ends = (minimum(entries), maximum(entries)) if entries.size else (0, 1)
    low, high = map(number, ends)
    if low == high:  # as in numpy
        low, high = low - HALF, high + HALF
    # The ends stay as they are, so that an irrational entry is seen to be one of them.
    return [low, *(low + div((high - low) * k, count) for k in range(1, count)), high] if count > 0 else []


def _histogram(a: Any, bins: Any = 10, range: Any = None, density: Any = False, weights: Any = None) -> Any:
    """Each bin has its left end, and the last has its right end too."""
    if isinstance(bins, str):
        misuse("numpy's rules for choosing bins round. Give np.histogram the number of bins, or their ends.")
    if is_mask(data(weights)):
        refuse_masks("a sum of weights")
    entries = as_numbers(a).ravel()
    edges = list(counts(bins)) if np.ndim(bins) else _equal_bins(entries, bins.__index__(), range)
    if len(edges) < 2 or any(left > right for left, right in pairwise(edges)):
        misuse("np.histogram needs at least one bin, and ends that increase.")
    totals = np.zeros(len(edges) - 1, dtype=object)
    for x, weight in zip(entries, [1] * len(entries) if weights is None else as_numbers(weights).flat, strict=True):
        if edges[0] <= x <= edges[-1]:
            totals[bisect_right(edges, x, hi=len(totals)) - 1] += weight
    return div(totals, np.diff(as_array(edges)) * totals.sum()) if density else totals, as_array(edges)


FORMS: dict[Any, Any] = {np.bincount: _bincount, np.histogram: _histogram}
