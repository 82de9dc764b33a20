"""A Hypothesis strategy as a domain. Its one weight indexes a pool of examples, simplest first."""

import dataclasses
import json
import math
import random
from collections.abc import Callable
from contextlib import AbstractContextManager
from copy import deepcopy
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from verify.domains.base import Domain, Factor, Knob, Weights
from verify.errors import UsageError
from verify.numbers.text import from_text, to_text
from verify.numbers.values import Q
from verify.usercode.sources import public

POOL, PER_HEIGHT = 600, 50  # the examples that are drawn; and how many of them count as equally simple
COLLECTIONS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset}


def is_strategy(x: Any) -> bool:
    return any(kind.__name__ == "SearchStrategy" for kind in type(x).__mro__)


def as_domain(x: Any) -> Domain:
    if isinstance(x, Domain):
        return x
    if is_strategy(x):
        return Strategy(x)
    if isinstance(x, type) and issubclass(x, Domain):
        name = x.__name__
        raise UsageError(f"{name} is not a domain. Call it: {name}(...), after `lambda n:` if it depends on n.")
    kinds = "numbers, use Integers(lo, hi) or Reals()" if isinstance(x, type | range) else ""
    raise UsageError(f"{x!r:.60} is not a domain. For {kinds or 'a few fixed values, use Choice(a, b, ...)'}.")


def _reproducibly() -> AbstractContextManager[Any]:
    """Hypothesis draws on constants in whatever modules are loaded, which differ between workers.

    It has no setting against that, so this one private function is replaced. A test fails if that stops working.
    """
    from unittest import mock

    from hypothesis.internal.conjecture import providers

    none: Any = getattr(providers, "Constants", dict)()
    return mock.patch.object(providers, "_get_local_constants", lambda: none, create=True)


def _settings(examples: int, shrink: bool) -> Any:
    from hypothesis import HealthCheck, Phase, settings

    phases = [Phase.generate, Phase.shrink] if shrink else [Phase.generate]
    checks = list(HealthCheck)
    return settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=phases,
        suppress_health_check=checks,
        derandomize=False,
    )


class Strategy(Domain):
    seed = 0  # of the run; a worker sets it before it builds a space

    def __init__(self, strategy: Any) -> None:
        self.strategy = strategy

    @cached_property
    def pool(self) -> list[Any]:
        from hypothesis import given, seed

        drawn: dict[str, Any] = {}

        @seed(self.seed)
        @_settings(POOL, shrink=False)
        @given(self.strategy)
        def collect(value: Any) -> None:
            value = _exact(value)
            drawn.setdefault(json.dumps(_encode(value)), value)

        with _reproducibly():
            collect()
        return [drawn[key] for key in sorted(drawn, key=lambda key: (len(key), key))]

    def simplest(self, condition: Callable[[Any], bool]) -> list[Any]:
        """Hypothesis's own shrinking; empty if it finds no value that meets the condition."""
        from hypothesis import find
        from hypothesis.errors import HypothesisException

        try:
            with _reproducibly():
                options = {"settings": _settings(POOL, shrink=True), "random": random.Random(self.seed)}
                return [_exact(find(self.strategy, lambda value: condition(_exact(value)), **options))]
        except HypothesisException:
            return []

    def knobs(self) -> list[Knob]:
        return [Knob(0, len(self.pool) - 1)]

    def build(self, weights: Weights) -> Any:
        return deepcopy(self.pool[weights[0]])

    def weights(self, value: Any) -> list[int]:
        return [[_encode(item) for item in self.pool].index(_encode(value))]

    def factors(self) -> list[Factor]:
        return [Factor(1, lambda: ((index // PER_HEIGHT, (index,)) for index in range(len(self.pool))))]

    def encode(self, value: Any) -> Any:
        return _encode(value)

    def decode(self, stored: Any) -> Any:
        if '{"object":' not in json.dumps(stored):
            return _decode(stored)
        for item in self.pool:
            if _encode(item) == stored:
                return deepcopy(item)
        raise ValueError("the strategy no longer draws this object; draw its parts, and build it in the claim")

    def __repr__(self) -> str:
        return public(repr(self.strategy))


def _exact(value: Any) -> Any:
    if isinstance(value, float | Decimal | Fraction) and (isinstance(value, Fraction) or math.isfinite(value)):
        return Q(Fraction(value))
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(map(_exact, value))
    if type(value) is dict:
        return {_exact(key): _exact(item) for key, item in value.items()}
    if isinstance(value, np.ndarray):
        return np.array(_exact(value.tolist()), dtype=object)
    return value


def _encode(value: Any) -> Any:
    """Numbers are strings, as everywhere; a fraction that is whole keeps its "/1", and so its type."""
    kind = type(value)
    if value is None or kind is bool:
        return value
    if kind in (int, Q):
        return to_text(value) + ("/1" if kind is Q and value.is_integer() else "")
    if kind is list:
        return [_encode(item) for item in value]
    if kind in COLLECTIONS.values():
        items = [_encode(item) for item in value]
        return {kind.__name__: items if kind is tuple else sorted(items, key=json.dumps)}
    if kind is dict:
        return {"dict": [[_encode(key), _encode(item)] for key, item in value.items()]}
    if kind is np.ndarray:
        return {"array": _encode(value.tolist())}
    if kind in (str, bytes):
        return {"text": value} if kind is str else {"bytes": value.hex()}
    plain = dataclasses.is_dataclass(value) or kind.__repr__ is not object.__repr__
    return {"object": public(repr(value) if plain else f"{kind.__name__}({getattr(value, '__dict__', '')})")}


def _decode(stored: Any) -> Any:
    match stored:
        case None | bool():
            return stored
        case str() | int():
            value = from_text(stored)
            return value if "/" in str(stored) or not value.is_integer() else value.numerator
        case list():
            return [_decode(item) for item in stored]
        case {"text": str(text)}:
            return text
        case {"bytes": str(digits)}:
            return bytes.fromhex(digits)
        case {"array": list(items)}:
            return np.array(_decode(items), dtype=object)
        case {"dict": list(pairs)}:
            return dict(_decode(pairs))
        case dict() if len(stored) == 1 and (name := next(iter(stored))) in COLLECTIONS:
            return COLLECTIONS[name](_decode(stored[name]))
    raise ValueError(f"{stored!r:.60} is not a stored value")
