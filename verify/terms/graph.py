"""A claim at one size as plain data. Standard library only, because the certificate checker reads it.

A node is a tuple `(operation, *arguments)`. Arguments are indices of earlier nodes, except in the leaves.
Equal nodes are stored once. `a > b` is stored as `b < a`, and `a != b` as `not (a == b)`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

Node = tuple[Any, ...]

# The one list of operations, with their numbers of arguments. Each back end covers or declines each one.
LEAVES = {
    "var": 1,  # its index in `Trace.variables`
    "const": 2,  # numerator and positive denominator, in lowest terms
    "pi": 0,
    "bool": 1,  # True or False
}
ARITHMETIC = {
    "add": 2,
    "sub": 2,
    "mul": 2,
    "div": 2,
    "neg": 1,
    "abs": 1,
    "min": 2,
    "max": 2,
    "floordiv": 2,  # floor(a / b); floor, ceil and % are written with it
    "pow": 2,  # 0**0 is 1; sqrt is the constant exponent 1/2
    "exp": 1,
    "log": 1,
    "xlogy": 2,  # 0 where x is 0, else x log y
    "sin": 1,
    "cos": 1,
    "tanh": 1,
    "where": 3,  # a condition, then two numbers
}
CONDITIONS = {"lt": 2, "le": 2, "eq": 2, "not": 1, "and": 2, "or": 2}


@dataclass(frozen=True)
class Variable:
    name: str  # such as "p[0, 1]"
    node: int
    integer: bool


@dataclass(frozen=True)
class Step:
    """One thing that the claim's function did, in order.

    The claim holds at this size if, on the whole domain, every "defined" and "state" condition is true
    wherever all the "assume" conditions before it are. A partial operation has its "defined" step before
    any step that uses its value.
    """

    kind: Literal["assume", "defined", "state"]
    node: int
    name: str = ""
    # A run comes to this step only where this condition holds. `node` is true wherever it does not.
    path: int | None = None


@dataclass
class Trace:
    nodes: list[Node] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    # Conditions that, with `Variable.integer`, describe the domain exactly: bounds, a simplex's sum, and
    # the order between neighbours in a monotone array or an ascending vector.
    domain: list[int] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)


def arguments(node: Node) -> tuple[int, ...]:
    return () if node[0] in LEAVES else node[1:]


def reachable(nodes: list[Node], roots: Iterable[int]) -> list[int]:
    """The nodes that `roots` depend on, themselves included, in an order fit for evaluation."""
    seen = set(roots)
    pending = list(seen)
    while pending:
        for argument in arguments(nodes[pending.pop()]):
            if argument not in seen:
                seen.add(argument)
                pending.append(argument)
    return sorted(seen)
