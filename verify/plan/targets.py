"""A target names a claim for a worker, which finds its cases and traces here. The caches change no result."""

import functools
import zlib
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Concatenate

from verify.domains.strategies import Strategy
from verify.errors import ClaimError, Disagreement, UsageError
from verify.hunt.prepared_case import PreparedCase
from verify.instances.cases import Cases, cases, cases_at
from verify.instances.witness import problem
from verify.kernel.theorem import Theorem
from verify.language.claims import Claim
from verify.language.variants import UNCHANGED, Variant
from verify.loading.addresses import Address, declaration
from verify.pool.units import Lost, P, T
from verify.results import Settings
from verify.usercode.lending import undisturbed
from verify.usercode.sources import user_frames

CACHE_LIMIT = 700_000  # terms and weights, over all the cases that are kept
CASE_OVERHEAD = 500  # each case counts as so many more
_prepared: OrderedDict[Any, PreparedCase] = OrderedDict()
_cached_weight = 0


@dataclass(frozen=True)
class Target:
    """A claim as one examination sees it."""

    address: Address
    settings: Settings
    variant: Variant = UNCHANGED
    promoted: tuple[str, ...] = ()  # the `Integers` that are traced once for each value
    open_sizes: tuple[str, ...] = ()  # the `Sizes` with no upper end, of which its cases are only the first
    further: tuple[tuple[tuple[str, int], ...], ...] = ()  # values of those, whose cases come after the first
    lemmas: tuple[Theorem, ...] = ()  # of the proved claims that it cites
    only_size: tuple[tuple[str, int], ...] | None = None  # leaves out the cases of every other size
    hints_proved: bool = False  # so plain runs test only the claim's own statements


def claim_of(target: Target) -> Claim:
    Strategy.seed = target.settings.seed
    return declaration(target.address)


@functools.lru_cache(maxsize=16)
def _cases(claim: Claim, sizes: tuple[Any, ...], promoted: tuple[str, ...]) -> Cases:
    return cases(claim, dict(sizes), promoted)


@functools.lru_cache(maxsize=1024)
def _cases_at(claim: Claim, sizes: tuple[Any, ...], promoted: tuple[str, ...], size: tuple[Any, ...]) -> Cases:
    return cases_at(claim, dict(sizes), promoted, dict(size))


def cases_of(target: Target) -> Cases:
    listing = claim_of(target), tuple(target.settings.sizes.items()), target.promoted
    further = [case for size in target.further for case in _cases_at(*listing, size)]
    found = _cases(*listing) + further if further else _cases(*listing)
    return found if target.only_size is None else [case for case in found if case[1] == dict(target.only_size)]


def _weight(prepared: PreparedCase) -> int:
    return CASE_OVERHEAD + len(prepared.knobs) + (prepared.traced.size if prepared.traced else 0)


def prepare(target: Target, case: int) -> PreparedCase:
    """Raises EmptyDomain and TooLarge."""
    global _cached_weight
    claim, sizes = claim_of(target), target.settings.sizes
    listing = target.promoted, target.further, target.only_size
    key = (claim, tuple(sizes.items()), target.settings.seed, listing, target.variant, case)
    if key not in _prepared:
        while _cached_weight > CACHE_LIMIT:
            _cached_weight -= _weight(_prepared.popitem(last=False)[1])
        _prepared[key] = PreparedCase(claim, cases_of(target)[case][0], target.variant, sizes)
        _cached_weight += _weight(_prepared[key])
    _prepared.move_to_end(key)
    return _prepared[key].without_hints if target.hints_proved else _prepared[key]


def _forget_prepared() -> None:
    global _cached_weight
    _prepared.clear()
    _cached_weight = 0


def seed_for(target: Target, *purpose: Any) -> int:
    """Independent of which other claims are in the run."""
    return zlib.crc32(repr((target.settings.seed, claim_of(target).name, purpose)).encode())


def task(function: Callable[Concatenate[Target, P], T]) -> Callable[Concatenate[Target, P], T]:
    """Turns what a claim's own domains raise, and any disagreement between engines, into its `error`."""

    @functools.wraps(function)
    def guarded(target: Target, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            return undisturbed(lambda: function(target, *arguments, **keywords), _forget_prepared)
        except BaseException as error:
            if isinstance(error, ClaimError | UsageError | Disagreement | MemoryError) or user_frames(error):
                raise Lost(problem(error, claim_of(target))) from None
            raise

    return guarded
