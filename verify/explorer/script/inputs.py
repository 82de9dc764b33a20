"""A point as Python literals, and its domains as conditions that the script checks."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np

from verify.domains.arrays import Array, Counts, Monotone, Simplex, Symmetric, Vector
from verify.domains.base import Domain
from verify.domains.combinatorial import Permutations, Subsets
from verify.domains.graphs import Graphs, Trees
from verify.domains.scalars import Integers, Reals
from verify.explorer.script.text import NoScript, comment, wrapped
from verify.numbers.text import to_text
from verify.numbers.values import Q


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else repr(text)


def number(x: Any) -> str:
    """A whole number is bare, since it meets a fraction anyway."""
    whole = to_text(x.numerator)
    return whole if x.denominator == 1 else f"Fraction({whole}, {to_text(x.denominator)})"


def _refuse(value: Any) -> str:
    raise NoScript(f"a {type(value).__name__} among its values cannot be written as a literal")


def literal(value: Any, numpy: bool = False, other: Callable[[Any], str] = _refuse) -> str:
    def each(items: Any) -> str:
        return ", ".join(literal(item, numpy, other) for item in items)

    kind = type(value)
    if kind is Q:
        return f"Fraction({number(value)})" if value.is_integer() else number(value)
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
    if isinstance(domain, Graphs):
        return wrapped(f"{name} = graph_on(", f"{len(value)}, {sorted(value.edges)}", ")", bracket=False)
    code = literal(value, numpy, other)
    if '"' in code or "'" in code:
        return [f"{name} = {code}"]
    if code.startswith("["):
        return wrapped(f"{name} = [", code[1:-1], "]", bracket=False)
    return wrapped(f"{name} = ", code)


def _conditions(domain: Domain, x: str, depth: int = 0) -> list[str]:
    if isinstance(domain, Integers | Reals):
        lo, hi = (number(end) if type(end) in (int, Q) else None for end in (domain.lo, domain.hi))
        below, above = ("<" if getattr(domain, f"{end}_open", False) else "<=" for end in ("lo", "hi"))
        if lo is None or hi is None:
            return [f"{x} {above} {hi}"] if hi else [f"{x} {below.replace('<', '>')} {lo}"] if lo else []
        return [f"{lo} {below} {x} {above} {hi}"]
    if isinstance(domain, Trees):
        return [f"networkx.is_tree({x})"]
    if isinstance(domain, Permutations):
        return [f"sorted({x}) == list(range({domain.n}))"]
    if isinstance(domain, Subsets):
        return [f"{x} <= set({domain.items})"]
    if not isinstance(domain, Array):
        return []
    item = ("row" if domain.element.shape else "entry") + "_" * depth * bool(domain.element.shape)
    loops, source = "", x
    for axis in range(len(domain.outer) - 1):
        loops, source = f"{loops} for axis_{depth}_{axis} in {source}", f"axis_{depth}_{axis}"
    if not domain.element.shape and len(domain.outer) > 1:
        loops, source = "", f"entries({x})"
    inner = " and ".join(_conditions(domain.element, item, depth + 1))
    conditions = [f"all({inner}{loops} for {item} in {source})"] if inner else []
    if isinstance(domain, Simplex | Counts):
        conditions.append(f"sum({x}) == {getattr(domain, 'total', 1)}")
    if isinstance(domain, Monotone):
        conditions.append(f"increasing({x})")
    if isinstance(domain, Symmetric):
        conditions.append(f"list(map(tuple, {x})) == list(zip(*{x}))")
    if isinstance(domain, Vector) and domain.ascending:
        conditions.append(f"list({x}) == sorted({x})")
    return conditions


def domain_check(name: str, code_name: str, domain: Domain) -> list[str]:
    """Nothing for a size or a choice, which the claim ranges over."""
    if domain.structural:
        return []
    lines = []
    element = domain
    while isinstance(element, Array):
        element = element.element
    if isinstance(element, Reals) and any(type(end) not in (int, Q, type(None)) for end in (element.lo, element.hi)):
        lines += comment(f"The irrational end of {element} was checked by verify, and is not checked here.")
    if condition := " and ".join(_conditions(domain, code_name)):
        lines += wrapped("assume(", condition, f", {quoted(f'domain of {name}')})")
    return lines
