"""Terms on arrays of plain floats, with no bound on the error. That is good only for proposing points."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from verify.hunt.projection import joined
from verify.numbers.values import Q, approximate
from verify.terms.term import Term, subterms

Rows = Callable[[np.ndarray], np.ndarray]  # from a row for each variable to a row for each term; a column is a point
FLOATS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "neg": np.negative,
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
    "where": np.where,
    "floordiv": np.floor_divide,
    "pow": np.power,
    "exp": np.exp,
    "log": np.log,
    "sin": np.sin,
    "cos": np.cos,
    "tanh": np.tanh,
    "atan": np.arctan,
    "lt": np.less,
    "le": np.less_equal,
    "eq": np.equal,
    "and": np.logical_and,
    "or": np.logical_or,
    "not": np.logical_not,
    "pi": lambda: math.pi,
    "xlogy": lambda x, y: np.where(x == 0, 0, x * np.log(y)),
}


def has_floats(terms: list[Term]) -> bool:
    return all(term.operation in FLOATS or not term.arguments for term in terms)


def in_floats(roots: list[Term], fixed: dict[Term, float], variables: list[Term]) -> Rows:
    terms = subterms(roots)
    leaves = fixed | {term: _leaf(term) for term in terms if term.operation in ("const", "bool")}
    inner = [term for term in terms if term not in leaves and term.operation != "var"]

    def rows(points: np.ndarray) -> np.ndarray:
        values = leaves | dict(zip(variables, points))
        for term in inner:
            values[term] = FLOATS[term.operation](*[values[argument] for argument in term.arguments])
        table = np.empty((len(roots), points.shape[1]))
        for row, root in zip(table, roots):
            row[:] = values[root]
        return table

    return rows


def _leaf(term: Term) -> Any:
    return term.value if term.operation == "bool" else approximate(Q(*term.value))


def room_in(conditions: list[Term]) -> list[Term]:
    """Terms that are positive where the inequalities among these hold."""
    inequalities = [term for c in conditions for term in joined(c, "and") if term.operation in ("lt", "le")]
    room = []
    for less, more in (term.arguments for term in dict.fromkeys(inequalities)):
        # An absolute value has a corner just where there is most room, so it becomes two constraints.
        room += [more - less.arguments[0], more + less.arguments[0]] if less.operation == "abs" else [more - less]
    return room
