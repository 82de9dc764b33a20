"""The space of instances within one case of a claim.

A *case* fixes the structural variables: `Sizes`, `Choice`, and small `Integers` that are used as sizes.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache
from types import FunctionType
from typing import Any

import numpy as np

from verify.domains.array_rules import Each
from verify.domains.base import OPEN, Domain, EmptyDomain, Factor, Knob, OutOfReach, Weights, clipped
from verify.domains.choice import Choice
from verify.domains.integers import Sizes
from verify.domains.strategies import as_domain, is_strategy
from verify.errors import ClaimError, UsageError
from verify.exact.calls import callee
from verify.language.claims import Claim
from verify.language.orbits import Orbit, Trajectory
from verify.numbers.formulas import has_irrational, nearest_fractions
from verify.numbers.state import Tie, Undefined, guarding
from verify.numbers.values import Q
from verify.results import Values
from verify.usercode.copies import fresh
from verify.usercode.reach import ATOMS

MAX_ENTRIES = 20_000  # the numbers, or pairs of vertices, in one instance
LOOKS = 8  # for a point at which a domain that follows other variables is not empty
SLOT = 64  # weights kept for an array whose shape follows other variables

Case = dict[str, Any]
Point = dict[str, Any]  # a value for each variable
SizeRanges = Mapping[str, tuple[int, int]]  # as --size gives them


class TooLarge(Exception):
    pass


class OutsideDomain(ValueError):
    pass


@lru_cache(maxsize=4096)
def _parameters(function: Callable[..., Any]) -> dict[str, bool]:
    return {name: p.default is p.empty for name, p in inspect.signature(function).parameters.items()}


def needs(claim: Claim, name: str) -> list[str]:
    """The earlier variables that this one's domain is a function of."""
    declared = claim.domains[name]
    if is_strategy(declared) or isinstance(declared, type) or not callable(declared):
        return []
    earlier = list(claim.domains)[: list(claim.domains).index(name)]
    for parameter, required in _parameters(declared).items():
        if required and parameter not in earlier:
            raise UsageError(f"In {claim.name}, the domain of {name} needs {parameter}: declare that before it.")
    return [parameter for parameter in _parameters(declared) if parameter in earlier]


def declared_domain(claim: Claim, name: str, values: Mapping[str, Any]) -> Any:
    declared = claim.domains[name]
    if callable(declared) and not isinstance(declared, type) and not is_strategy(declared):
        try:
            with guarding():
                return declared(**{need: _argument(claim, need, values) for need in needs(claim, name)})
        except (Undefined, ZeroDivisionError) as error:
            given = " and ".join(needs(claim, name))
            error.args = (f"The domain of {name} is undefined for some {given} ({error}). Leave those values out.",)
            raise
    return declared


def _argument(claim: Claim, name: str, values: Mapping[str, Any]) -> Any:
    if (orbit := orbit_of(claim, name, values)) is None:
        return values[name]
    return Trajectory(lambda term: callee(orbit.step)(term), orbit.domain, values[name])


def orbit_of(claim: Claim, name: str, values: Mapping[str, Any]) -> Orbit | None:
    if name not in claim.orbits:
        return None
    # The step keeps the earlier values, and the claim may write into its own.
    declared = declared_domain(claim, name, {other: _copied(value) for other, value in values.items()})
    return declared if isinstance(declared, Orbit) else None


def _copied(value: Any) -> Any:
    return value.copy() if isinstance(value, np.ndarray | list) else value


def as_arguments(claim: Claim, values: Point) -> Point:
    """What the claim's function is given: for an orbit, the whole sequence in place of its first term."""
    return {name: _argument(claim, name, values) for name in values} if claim.orbits else values


def resolve(claim: Claim, name: str, values: Mapping[str, Any]) -> Domain:
    """Of an orbit, the domain of its first term."""
    if isinstance(declared := declared_domain(claim, name, values), Orbit):
        claim.orbits.add(name)
        declared = declared.domain
    domain = as_domain(declared)
    if domain.problem:
        raise ClaimError(domain.problem)
    if isinstance(domain, Choice) and domain.ambiguous:
        # Each call makes new options, and these could not be matched with the ones before.
        given = [values[need] for need in needs(claim, name)]
        if all(type(value) in (int, bool, Q, str, FunctionType) for value in given):
            return claim.choices.setdefault((name, *given, *map(type, given)), domain)
    return domain


def resolve_sized(claim: Claim, name: str, values: Mapping[str, Any], sizes: SizeRanges) -> Domain:
    """As `resolve`, but a range given with --size replaces that of a `Sizes`."""
    domain = resolve(claim, name, values)
    return Sizes(*sizes[name]) if isinstance(domain, Sizes) and name in sizes else domain


class Space:
    """The instances of one case, as the image of a box of weights. Raises EmptyDomain and TooLarge."""

    def __init__(self, claim: Claim, case: Case) -> None:
        self.claim, self.case = claim, case
        self.names = [name for name in claim.domains if name not in case]
        # The domains that are the same for every instance. The others follow earlier variables.
        try:
            self.fixed = {n: resolve(claim, n, case) for n in self.names if all(x in case for x in needs(claim, n))}
        except OutOfReach as error:
            raise TooLarge(str(error)) from None
        self.regular = len(self.fixed) == len(self.names)
        if (entries := sum(domain.entries for domain in self.fixed.values())) > MAX_ENTRIES:
            shown = f"{entries:,}" if entries < 10**12 else f"about 2^{entries.bit_length()}"
            raise TooLarge(f"an instance has {shown} entries, past the limit of {MAX_ENTRIES:,}")
        self.knobs: list[Knob] = []
        self.slots: dict[str, slice] = {}
        for name in self.names:
            knobs = self.fixed[name].knobs() if name in self.fixed else self._slot(name)
            self.slots[name] = slice(len(self.knobs), len(self.knobs) + len(knobs))
            self.knobs += knobs
        self._mutable = [name for name, value in case.items() if type(value) not in ATOMS]

    def _slot(self, name: str) -> list[Knob]:
        """Weights for a domain that changes, judged by one look at it. `build` fits them to the real one."""
        for step in range(LOOKS):
            try:
                weights = [knob.fit(knob.origin + (step * (i + 1)) % 7) for i, knob in enumerate(self.knobs)]
                domain = resolve(self.claim, name, self._build(weights, list(self.slots)))
            except (EmptyDomain, ArithmeticError):
                continue
            element = each.element if (each := domain.rule(Each)) else domain
            pattern = element.knobs() if element.real else [Knob(-OPEN, OPEN)]
            return pattern * (1 if domain.entries == 1 and not domain.shape and len(domain.knobs()) <= 2 else SLOT)
        return [Knob(0, OPEN)] * SLOT

    def domain(self, name: str, values: Mapping[str, Any]) -> Domain:
        if name in self.fixed:
            return self.fixed[name]
        domain = resolve(self.claim, name, values)
        if domain.entries > MAX_ENTRIES:
            raise OutOfReach(f"{name} is past the limit of {MAX_ENTRIES:,} entries")
        return domain

    def _build(self, weights: Weights, names: list[str]) -> Point:
        values = self.case.copy()
        for name in names:
            own = weights[self.slots[name]]
            domain = self.fixed.get(name)
            if domain is None:
                domain = self.domain(name, values)
                own = [knob.fit(own[i % len(own)] + i // len(own)) for i, knob in enumerate(domain.knobs())]
                values[name] = fresh(domain.build(own)) if isinstance(domain, Choice) else domain.build(own)
            else:
                values[name] = domain.build(own)
        return values

    def build(self, weights: Weights) -> Point:
        """Fresh values. Raises EmptyDomain where earlier values leave a later variable none."""
        values = self._build(weights, self.names)
        for name in self._mutable:
            values[name] = fresh(values[name])
        return values

    def weights(self, values: Point) -> list[int]:
        """Weights that build these values, or else values near them."""
        weights = [knob.origin for knob in self.knobs]
        for name, slot in self.slots.items():
            own = self.domain(name, values).weights(nearest_fractions(values[name]))[: slot.stop - slot.start]
            weights[slot.start : slot.start + len(own)] = own
        return clipped(weights, self.knobs)

    @cached_property
    def factors(self) -> list[Factor]:
        return [factor for domain in self.fixed.values() for factor in domain.factors()]

    @cached_property
    def count(self) -> int | None:
        """About how many instances there are; None if they are infinite, or not known."""
        total = 1
        for factor in self.factors:
            if factor.count is None:
                return None
            total *= factor.count
        return total if self.regular else None

    def encode(self, values: Point) -> Values:
        return encode(self.claim, values)


def encode(claim: Claim, values: Point) -> Values:
    return {name: resolve(claim, name, values).encode(values[name]) for name in claim.domains}


def is_in_case(claim: Claim, stored: Values, case: Case) -> bool:
    """`stored` must be as `encode` writes it."""
    return all(resolve(claim, name, case).encode(value) == stored[name] for name, value in case.items())


def _members(claim: Claim, stored: Values, sizes: SizeRanges) -> Iterator[tuple[str, Any]]:
    values: Point = {}
    for name in claim.domains:
        try:
            domain = resolve_sized(claim, name, values, sizes)
            values[name] = domain.decode(stored[name])
            inside = all(domain.constraints(values[name]))
        except (ValueError, TypeError, EmptyDomain) as error:
            raise OutsideDomain(f"{name}: {error}") from error
        except Tie:
            if not has_irrational(values.get(name)):
                raise
            raise OutsideDomain(f"{name} = {str(stored[name]):.80} is not shown to be in {domain}") from None
        if not inside:
            raise OutsideDomain(f"{name} = {str(stored[name]):.80} is outside {domain}")
        yield name, fresh(values[name]) if isinstance(domain, Choice) else values[name]


def decode(claim: Claim, stored: Values, sizes: SizeRanges) -> Point:
    """Fresh values from their stored form, each checked against its domain. Raises OutsideDomain."""
    if stored.keys() != claim.domains.keys():
        expected, given = (", ".join(names) or "none" for names in (claim.domains, stored))
        raise OutsideDomain(f"the claim's variables are {expected}, not {given}")
    return dict(_members(claim, stored, sizes))
