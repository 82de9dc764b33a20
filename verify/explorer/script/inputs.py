"""A point as Python literals, and its domains as conditions that the script checks."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np

from verify.domains.base import Domain
from verify.domains.bounds import Bounds, number_code
from verify.explorer.script.text import NoScript, comment, wrapped
from verify.numbers.text import to_text
from verify.numbers.values import Q


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else repr(text)


def _refuse(value: Any) -> str:
    raise NoScript(f"a {type(value).__name__} among its values cannot be written as a literal")


def literal(value: Any, numpy: bool = False, other: Callable[[Any], str] = _refuse) -> str:
    def each(items: Any) -> str:
        return ", ".join(literal(item, numpy, other) for item in items)

    kind = type(value)
    if kind is Q:
        return f"Fraction({number_code(value)})" if value.is_integer() else number_code(value)
    if kind is int or kind is str:
        return to_text(value) if kind is int else quoted(value)
    if value is None or kind in (bool, bytes):
        return repr(value)
    if isinstance(value, np.ndarray):
        return f"vector([{each(value.tolist())}])" if numpy else f"[{each(value.tolist())}]"
    if kind is list or kind is tuple:
        return f"[{each(value)}]" if kind is list else f"({each(value)}{',' * (len(value) == 1)})"
    if kind is set or kind is frozenset:
        return f"{kind.__name__}([{each(sorted(value, key=repr))}])"
    if kind is dict:
        return "{" + ", ".join(f"{each([key])}: {each([item])}" for key, item in value.items()) + "}"
    return other(value)


def assignment(name: str, domain: Domain, value: Any, numpy: bool, other: Callable[[Any], str] = _refuse) -> list[str]:
    if call := domain.constructor(value):
        function, arguments = call
        return wrapped(f"{name} = {function}(", arguments, ")", bracket=False)
    code = literal(value, numpy, other)
    if '"' in code or "'" in code:
        return [f"{name} = {code}"]
    if code.startswith("["):
        return wrapped(f"{name} = [", code[1:-1], "]", bracket=False)
    return wrapped(f"{name} = ", code)


def domain_check(name: str, code_name: str, domain: Domain) -> list[str]:
    """Nothing for a size or a choice, which the claim ranges over."""
    if domain.structural:
        return []
    lines = []
    element = domain.innermost
    bounds = element.rule(Bounds) or Bounds()
    if any(type(end) not in (int, Q, type(None)) for end in (bounds.lo, bounds.hi)):
        lines += comment(f"The irrational end of {element} was checked by verify, and is not checked here.")
    if condition := domain.code(code_name):
        lines += wrapped("assume(", condition, f", {quoted(f'domain of {name}')})")
    return lines
