"""pytest for theorems. Names load on first use, so that `verify --help` starts at once."""

from importlib import import_module
from typing import Any

_EXPORTS = {
    "api": "check",
    "errors": "ClaimError UsageError",
    "exact.calls": "trusted",
    "explorer.exploration": "explore",
    "language.claims": "Flaw Paper Series claim forall plot",
    "domains.arrays": "Array Symmetric Vector",
    "domains.choice": "Choice",
    "domains.combinatorial": "Permutations Subsets",
    "domains.graphs": "Graphs Trees",
    "domains.integers": "Integers Sizes",
    "domains.monotone": "Monotone",
    "domains.reals": "Reals",
    "domains.sums": "Counts Simplex",
    "loading.loader": "load",
    "language.verbs": "assume have note",
    "language.notation": "Notation",
    "language.limits": "tends_to",
    "language.orbits": "Orbit",
    "instances.citing": "use",
    "language.statements": "chain implies",
    "numbers.eigenvalues": "eigenvalues",
    "numbers.functions": (
        "acos asin atan ceil cos cosh exp floor log log2 maximum minimum normalize sin sinh sqrt tan tanh where xlogy"
    ),
    "numbers.values": "Q e pi",
    "numbers.words": "slices words",
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'verify' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"verify.{_MODULES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
