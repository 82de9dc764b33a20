"""Records how far each domain reaches, so that a later run can tell if it was narrowed. It runs in a worker.

The text of a domain is not enough: `lambda n: Integers(0, TOP * n)` narrows when TOP does.
"""

from collections.abc import Iterator
from contextlib import suppress

import msgspec

from verify.domains.base import Domain, EmptyDomain
from verify.domains.bounds import Bounds
from verify.domains.integers import Sizes
from verify.instances.space import MAX_ENTRIES, Point, needs, resolve
from verify.language.claims import Claim
from verify.meaning.claims import ancestors
from verify.names import at_most
from verify.plan.targets import Target, cases_of, claim_of
from verify.results import Extent, Values

SHOWN_OPTIONS = 6
BRIEF = 64  # entries of a value that the second point may add to the results file


def measure_domains(target: Target, earlier: list[Extent]) -> tuple[list[Extent], list[str]]:
    """The extents of this claim, and each way in which it now covers less than the earlier ones."""
    claim = claim_of(target)
    own: dict[bytes, Extent] = {}
    for point in _points(target):
        for name in claim.domains:
            # A domain that raises is the examination's to report.
            with suppress(Exception):
                if not isinstance(domain := resolve(claim, name, point), Sizes):
                    given = {n: resolve(claim, n, point).encode(point[n]) for n in ancestors(claim, name)}
                    extent = _extent(name, given, domain)
                    own[msgspec.json.encode(extent)] = extent
    losses: dict[str, str] = {}
    for extent in earlier:
        if extent.variable not in losses and (loss := _loss(claim, extent)):
            losses[extent.variable] = loss
    return sorted(own.values(), key=lambda e: list(claim.domains).index(e.variable)), list(losses.values())


def _points(target: Target) -> Iterator[Point]:
    """Where domains that follow earlier variables are measured: a simple point of the first case, and of the last."""
    claim, cases = claim_of(target), cases_of(target)
    needed = {need for name in claim.domains for need in needs(claim, name)}
    for step, most, (case, _) in zip((0, 3), (MAX_ENTRIES, BRIEF), cases[:1] + cases[-1:]):
        point = dict(case)
        for name in (name for name in claim.domains if name in needed and name not in case):
            with suppress(Exception):
                if (domain := resolve(claim, name, point)).entries <= most:
                    point[name] = domain.build([min(knob.origin + step, knob.hi) for knob in domain.knobs()])
        yield point


def _extent(name: str, given: Values, domain: Domain) -> Extent:
    coverage = domain.coverage()
    return Extent(name, coverage.kind, given, coverage.range, list(coverage.options), list(coverage.only))


def _loss(claim: Claim, earlier: Extent) -> str:
    name = earlier.variable
    if name not in claim.domains:
        return f"the variable {name} is gone"
    where = ", ".join(f"{other} = {value}" for other, value in earlier.given.items())
    where = where and f" at {where:.80}"
    point: Point = {}
    try:
        for other in ancestors(claim, name):
            domain = resolve(claim, other, point)
            if other in earlier.given:
                point[other] = domain.decode(earlier.given[other])
            else:  # it has come to depend on this one, whose simplest value must do
                point[other] = domain.origin()
        now = _extent(name, earlier.given, resolve(claim, name, point))
    except EmptyDomain:
        return f"the domain of {name} is now empty{where}"
    except Exception:
        return f"the domain of {name} can no longer be formed{where}"
    if missing := [option for option in earlier.options if option not in now.options] * (now.kind == earlier.kind):
        return f"{name} has lost the choice {at_most(SHOWN_OPTIONS, missing)}{where}"
    return "" if _covers(now, earlier) else f"{name} was {_text(earlier)}, and is now {_text(now)}{where}"


def _text(extent: Extent) -> str:
    options = f"({', '.join(extent.options):.80})" if extent.options else ""
    return " ".join(filter(None, [extent.kind + options, extent.range, *(f"({o} only)" for o in extent.only)]))


def _covers(now: Extent, earlier: Extent) -> bool:
    """False wherever that cannot be shown."""
    widened = earlier.kind.removesuffix("Integers") + "Reals" if earlier.kind.endswith("Integers") else None
    if now.kind not in (earlier.kind, widened) or not set(now.only) <= set(earlier.only):
        return False
    if now.range == earlier.range:
        return True
    try:
        # Both in their stored form, so that an irrational end is rounded alike.
        return Bounds.decode(now.range).covers(Bounds.decode(earlier.range))
    except ValueError:
        return False
