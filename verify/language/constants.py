"""The constants of a claim: its parameters whose default is a number, or a function of its sizes."""

import dis
import inspect
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from verify.domains.integers import Sizes
from verify.errors import UsageError
from verify.language.claims import Claim
from verify.numbers.floats import is_rounded
from verify.numbers.state import PRECISIONS, precision
from verify.numbers.text import shown
from verify.numbers.values import Ball, Q


def is_number(value: Any) -> bool:
    return type(value) in (int, Q) or isinstance(value, Ball)


def sizes_taken(claim: Claim, default: Any) -> list[str]:
    """Of a constant that differs by size, such as `K(n, m)`. Empty for any other default."""
    names = list(inspect.signature(default).parameters) if inspect.isfunction(default) else []
    return names if all(_is_size(claim.domains.get(name)) for name in names) else []


def _is_size(domain: Any) -> bool:
    """One that follows other variables is not made yet, so it is known by what its function mentions."""
    if not inspect.isfunction(domain):
        return isinstance(domain, Sizes)
    return Sizes.__name__ in domain.__code__.co_names


def described(claim: Claim) -> dict[str, str]:
    """The text of each constant. Any other default, such as a table, is only passed on. Raises UsageError."""
    texts = {}
    for name, default in claim.defaults.items():
        if is_rounded(default):
            raise UsageError(f"In {claim.name}, the constant {name} is {default}. Give it an exact, finite value.")
        if is_number(default):
            with precision(PRECISIONS[1]):
                number = shown(default)
            texts[name] = number.exact or f"~{number.decimal}"
        elif sizes := sizes_taken(claim, default):
            texts[name] = f"{name if default.__name__ == '<lambda>' else default.__name__}({', '.join(sizes)})"
    if claim.best and claim.best not in texts:
        raise UsageError(no_such_constant(claim, claim.best, texts))
    return texts


def no_such_constant(claim: Claim, name: str, constants: Iterable[str]) -> str:
    if name in claim.defaults:
        return f"In {claim.name}, {name} is no constant: its default must be a number, or a function of the sizes."
    known = (
        f"Its constants: {names}." if (names := ", ".join(constants)) else "Give a parameter a default, as in C=1/8."
    )
    return f"{claim.name} has no constant {name}{', which is a variable' * (name in claim.domains)}. {known}"


def declared_value(claim: Claim, name: str, size: dict[str, int]) -> Any:
    default = claim.defaults[name]
    sizes = sizes_taken(claim, default)
    if missing := [other for other in sizes if other not in size]:
        raise UsageError(f"In {claim.name}, the constant {name} takes {missing[0]}, which is not from Sizes.")
    value = default(*[size[other] for other in sizes]) if sizes else default
    if not is_number(value):
        raise UsageError(f"In {claim.name}, the constant {name} must give a number, not a {type(value).__name__}.")
    return value


def is_read(claim: Claim, name: str) -> bool:
    """Whether the claim's code mentions this parameter at all."""
    arguments = (instruction.argval for instruction in dis.get_instructions(claim.code))
    return any(name in (argument if type(argument) is tuple else (argument,)) for argument in arguments)


def defaults_with(claim: Claim, name: str, value: Fraction) -> list[Any]:
    """The arguments that follow the variables, with another value for one constant."""
    number = value.numerator if value.denominator == 1 else Q(value.numerator, value.denominator)

    def at_any_size(*sizes: int, **named: int) -> Any:
        return number

    replacement = number if is_number(claim.defaults[name]) else at_any_size
    return list((claim.defaults | {name: replacement}).values())
