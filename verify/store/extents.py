"""Records how far each domain reaches, so that a later run can tell if it was narrowed. It runs in a worker.

The text of a domain is not enough: `lambda n: Integers(0, TOP * n)` narrows when TOP does.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from verify.domains.arrays import Array, Simplex, Vector
from verify.domains.base import Domain, EmptyDomain
from verify.domains.graphs import Graphs
from verify.domains.scalars import Choice, Integers, Reals, Sizes
from verify.instances.space import MAX_ENTRIES, Point, needs, resolve
from verify.language.claims import Claim
from verify.numbers.text import decimal, from_text, to_text
from verify.numbers.values import Ball, Q
from verify.plan.subjects import cases_of, claim_of, task
from verify.pool.units import Target
from verify.results import Extent, Values
from verify.usercode.sources import public

BRIEF = 64  # entries of a value that the second point may add to the results file
RANGE = re.compile(r"([\[(])(\S+), (\S+)([\])])")


@task
def measure(target: Target, earlier: list[Extent]) -> tuple[list[Extent], list[str]]:
    """The extents of this claim, and each way in which it now covers less than the earlier ones."""
    claim = claim_of(target)
    own: dict[bytes, Extent] = {}
    for point in _points(target):
        for name in claim.domains:
            # A domain that raises is the examination's to report.
            with suppress(Exception):
                if not isinstance(domain := resolve(claim, name, point), Sizes):
                    given = {n: resolve(claim, n, point).encode(point[n]) for n in _ancestors(claim, name)}
                    extent = _extent(name, given, domain)
                    own[msgspec.json.encode(extent)] = extent
    losses: dict[str, str] = {}
    for extent in earlier:
        if extent.variable not in losses and (loss := _loss(claim, extent)):
            losses[extent.variable] = loss
    return sorted(own.values(), key=lambda e: list(claim.domains).index(e.variable)), list(losses.values())


def _ancestors(claim: Claim, name: str) -> list[str]:
    found = {other for need in needs(claim, name) for other in (need, *_ancestors(claim, need))}
    return [other for other in claim.domains if other in found]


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
    extent, wrappers = Extent(name, "", given), []
    while type(domain) in (Array, Vector):
        assert isinstance(domain, Array)
        wrappers.append(" by ".join(map(str, domain.outer)))
        extent.only += ["ascending"] * getattr(domain, "ascending", False)
        domain = domain.element
    if isinstance(domain, Integers | Reals):
        kind = "Reals" if isinstance(domain, Reals) else "Integers"
        opening = "(" if domain.lo is None or getattr(domain, "lo_open", False) else "["
        closing = ")" if domain.hi is None or getattr(domain, "hi_open", False) else "]"
        extent.range = f"{opening}{_end(domain.lo, '-inf')}, {_end(domain.hi, 'inf')}{closing}"
    elif isinstance(domain, Choice):
        kind, extent.options = "Choice", [str(label) for label in domain.labels]
    elif isinstance(domain, Simplex):
        kind = f"Simplex({domain.length})"
        extent.only += ["positive"] * (not domain.closed)
    elif isinstance(domain, Graphs):
        kind = f"{type(domain).__name__}({domain.n})"
        extent.only += ["unlabelled"] * (not domain.labelled)
    else:
        kind = public(repr(domain))
    extent.kind = " of ".join([*wrappers, kind])
    return extent


def _end(end: Any, absent: str) -> str:
    return absent if end is None else decimal(end, 15) if isinstance(end, Ball) else to_text(end)


def _loss(claim: Claim, earlier: Extent) -> str:
    name = earlier.variable
    if name not in claim.domains:
        return f"the variable {name} is gone"
    where = ", ".join(f"{other} = {value}" for other, value in earlier.given.items())
    where = where and f" at {where:.80}"
    point: Point = {}
    try:
        for other in _ancestors(claim, name):
            domain = resolve(claim, other, point)
            if other in earlier.given:
                point[other] = domain.decode(earlier.given[other])
            else:  # it has come to depend on this one, whose simplest value must do
                point[other] = domain.build([knob.origin for knob in domain.knobs()])
        now = _extent(name, earlier.given, resolve(claim, name, point))
    except EmptyDomain:
        return f"the domain of {name} is now empty{where}"
    except Exception:
        return f"the domain of {name} can no longer be formed{where}"
    if missing := [option for option in earlier.options if option not in now.options] * (now.kind == earlier.kind):
        return f"{name} has lost the choice {', '.join(missing[:6])}{', ...' * (len(missing) > 6)}{where}"
    return "" if _covers(now, earlier) else f"{name} was {_text(earlier)}, and is now {_text(now)}{where}"


def _text(extent: Extent) -> str:
    options = f"({', '.join(extent.options):.80})" if extent.options else ""
    return " ".join(filter(None, [extent.kind + options, extent.range, *(f"({o} only)" for o in extent.only)]))


def _covers(now: Extent, earlier: Extent) -> bool:
    """False wherever that cannot be shown."""
    kinds = (earlier.kind, re.sub(r"Integers$", "Reals", earlier.kind))
    if now.kind not in kinds or not set(now.only) <= set(earlier.only):
        return False
    if now.range == earlier.range:
        return True
    outer, inner = RANGE.fullmatch(now.range), RANGE.fullmatch(earlier.range)
    if not (outer and inner):
        return False
    try:
        lower = _reaches(outer[2], outer[1] == "[", inner[2], inner[1] == "[", -1)
        return lower and _reaches(outer[3], outer[4] == "]", inner[3], inner[4] == "]", 1)
    except ValueError:
        return False


def _reaches(end: str, closed: bool, earlier: str, was_closed: bool, outward: int) -> bool:
    if end.endswith("inf") or earlier.endswith("inf"):
        return end.endswith("inf")
    gain = (_number(end) - _number(earlier)) * outward
    return gain > 0 or (gain == 0 and (closed or not was_closed))


def _number(text: str) -> Any:
    digits, _, exponent = text.partition("e")
    return from_text(digits) * Q(10) ** max(-9999, min(int(exponent or 0), 9999))
