"""The number that solves an equation between two fractions, where an enclosure proves that exactly one does."""

from collections.abc import Callable, Sequence
from typing import Any

from flint import arb

from verify.numbers.recipes import enclosure
from verify.numbers.state import state
from verify.numbers.values import Ball, Q, apply
from verify.terms.calculus import derivative
from verify.terms.operations import OPERATIONS
from verify.terms.term import Term, encode, subterms, variable

UNKNOWN = variable(0)  # of an equation; its other variables are the parameters, from 1 on


def evaluated(root: Term, variables: Sequence[Any], operate: Callable[..., Any], exact: Callable[[Q], Any]) -> Any:
    """The value of an equation's term, in any kind of number."""
    values: dict[Term, Any] = {}
    for term in subterms([root]):
        if term.operation == "var":
            values[term] = variables[term.value[0]]
        elif term.operation == "const":
            values[term] = exact(Q(*term.value))
        else:
            values[term] = operate(term.operation, *[values[argument] for argument in term.arguments])
    return values[root]


def _on_balls(operation: str, *balls: Any) -> arb:
    """NaN unless it is defined throughout: Arb's own powers and functions give that, but may also lose it again."""
    function = arb.__pow__ if operation == "pow" else OPERATIONS[operation].ball
    assert function is not None
    return function(*balls) if all(ball.is_finite() for ball in balls) else arb.nan()


def enclosed(term: Term, variables: Sequence[arb]) -> arb:
    return evaluated(term, variables, _on_balls, enclosure)


class Solution(Ball):
    """Its arguments are the two ends, and then the parameters. Raises ValueError unless it is proved to exist."""

    __slots__ = ("equation", "slope")

    def __init__(self, equation: Term, low: Any, high: Any, parameters: Sequence[Any]) -> None:
        """`equation` is the term that is zero."""
        if (slope := derivative(equation, UNKNOWN)) is None:
            raise ValueError("the equation of a root must be smooth")
        self.equation, self.slope = equation, slope
        given, ends = [enclosure(x) for x in parameters], (enclosure(low), enclosure(high))
        between = [ends[0].union(ends[1]), *given]
        change = enclosed(equation, [ends[0], *given]) * enclosed(equation, [ends[1], *given])
        steepness = abs(enclosed(slope, between))
        # Defined and strictly monotone between the ends, with opposite signs at them.
        if not (change < 0 and enclosed(equation, between).is_finite() and steepness.is_finite() and steepness > 0):
            raise ValueError("the equation is not shown to have exactly one root between those ends")
        super().__init__("solution", (low, high, *parameters))

    def _evaluate(self) -> None:
        """Newton's method on enclosures. By the mean value theorem, each step keeps the root."""
        low, high, *given = map(enclosure, self.arguments)
        root = low.union(high)
        while True:
            centre = root.mid()
            step = centre - enclosed(self.equation, [centre, *given]) / enclosed(self.slope, [root, *given])
            narrower = root.intersection(step) if step.is_finite() else root
            if not narrower.rad() < root.rad() * 0.9:
                break
            root = narrower
        self.value, self.bits = root, state.precision

    def label(self) -> str:
        return str(encode([self.equation]))

    def residual(self) -> Any:
        """The equation's term at this root: a ball that is exactly zero."""
        return evaluated(self.equation, [self, *self.arguments[2:]], apply, Q)
