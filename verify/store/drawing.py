"""Draws a plot, or takes it from the cache."""

import inspect

import msgspec

from verify.loading.addresses import Address, declaration
from verify.meaning.identity import identity_of_plot
from verify.meaning.reads import Reads, anything_was_read
from verify.plan.plotting import draw
from verify.pool.units import Lost, Plan, result_of
from verify.results import ClaimResult, Plot
from verify.store.cache import Cache, are_unchanged
from verify.store.observing import observing


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    plot: Plot
    inputs: dict[str, str]


def drawn(address: Address, about: str, claims: dict[str, ClaimResult], cache: Cache | None) -> Plan[Plot | Lost]:
    try:
        key, seen = "", Reads()
        identity, takes_results = (yield from result_of(_identify, address)) if cache else ("", False)
        if cache and identity:
            key = cache.key(identity, about, address.root.folder, claims if takes_results else None)
            if (entry := cache.read(key, _Entry)) and are_unchanged(entry.inputs):
                return entry.plot
        plot, drawn_as = yield from observing(result_of(_draw, address, claims), None, seen)
    except Lost as lost:
        return lost
    if cache and key and drawn_as == identity and not seen.unsteady:
        cache.write(key, _Entry(plot, seen.inputs))
    return plot


def _identify(address: Address) -> tuple[str, bool]:
    plot = declaration(address)
    return identity_of_plot(plot).digest, bool(inspect.signature(plot.function).parameters)


def _draw(address: Address, claims: dict[str, ClaimResult]) -> tuple[Plot, str]:
    identity = identity_of_plot(declaration(address))
    if anything_was_read():  # what a cached function read earlier must be seen to be read again
        for cache in identity.caches:
            cache.cache_clear()
    return draw(address, claims), identity.digest
