"""How a ball follows the precision, and what its enclosure shows: a comparison, a floor or some digits."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from verify.numbers.formats import formatted
from verify.numbers.state import PRECISIONS, Tie, interrupt, precision, state
from verify.terms.operations import OPERATIONS

RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
NEGATION = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}
# A ball may also stand for a rational that is too long to write out, or for an eigenvalue.
BALL: dict[str, Any] = {name: row.ball for name, row in OPERATIONS.items() if row.ball}
BALL |= {"long": lambda x: x, "factorial": lambda n: (n + 1).gamma()}
EQUALITY_PROOFS: list[Callable[[Any, Any], bool]] = []  # each may show that two overlapping balls are equal
MAX_ALIKE = 1000  # operations, in two recipes that are compared
RATIONAL = frozenset(("long", "factorial", *(name for name, row in OPERATIONS.items() if row.rational)))


class Recipe:
    """It keeps the operation that made it, so a constant or a cached value follows a rise in precision."""

    __slots__ = ("arguments", "bits", "operation", "value")

    def __init__(self, operation: str, arguments: tuple[Any, ...]) -> None:
        self.operation, self.arguments = operation, arguments
        self._evaluate()

    def _evaluate(self) -> None:
        self.value = BALL[self.operation](*map(enclosure, self.arguments))
        self.bits = state.precision

    def label(self) -> str:
        """What decides its value, beside its operation and its arguments."""
        return ""

    def refine(self) -> None:
        pending = [self]  # an explicit stack, since an orbit is deeper than Python's
        while pending:
            ball = pending[-1]
            stale = [a for a in ball.arguments if isinstance(a, Recipe) and a.bits < state.precision]
            if stale:
                pending += stale
            elif pending.pop().bits < state.precision:
                ball._evaluate()


def enclosure(x: Any) -> arb:
    if not isinstance(x, Recipe):
        held = getattr(x, "value", None)  # a `Q` holds one of flint's rationals
        return arb(held if type(held) is fmpq else x)
    if x.bits < state.precision:
        x.refine()
    return x.value


def _settle(question: Callable[[], Any]) -> Any:
    """Outside a claim there is no instance to rerun, so the precision rises here."""
    answer = question()
    if answer is None and state.recorder is None:
        for bits in PRECISIONS:
            with precision(bits):
                if (answer := question()) is not None:
                    break
    return answer


def _is_short(value: arb) -> bool:
    """Its whole part may be written out."""
    return abs(value) < arb(2) ** state.length


def digits_of(x: Recipe, spec: str) -> str:
    def question() -> str | None:
        value = enclosure(x)
        if not value.is_finite() or not _is_short(value):
            return None
        low, high = (formatted(end.fmpq(), spec) for end in (value.lower(), value.upper()))
        return low if low == high else None

    return _settle(question) or interrupt(Tie())


def nearest_fraction(x: Recipe, max_denominator: int) -> Fraction:
    def question() -> Fraction | None:
        value = enclosure(x)
        if not _is_short(value):
            return None
        if abs(value) < arb(1) / (2 * max_denominator):  # its ends may be too small to write out
            return Fraction(0)
        ends = value.lower().fmpq(), value.upper().fmpq()
        low, high = (Fraction(int(end.p), int(end.q)).limit_denominator(max_denominator) for end in ends)
        return low if low == high else None

    return interrupt(Tie()) if (fraction := _settle(question)) is None else fraction


def floor_of(x: Recipe) -> int:
    def question() -> Any:
        value = enclosure(x)
        return value.floor().unique_fmpz() if _is_short(value) else None

    whole = _settle(question)
    if whole is None and state.supposed and _is_short(enclosure(x)):
        whole = enclosure(x).unique_fmpz()
    if whole is None:
        interrupt(Tie())
    if state.decisions is not None:
        state.decisions += [("<=", int(whole), x), ("<", x, int(whole) + 1)]
    return int(whole)


def _same_recipe(a: Any, b: Any, most: int) -> bool:
    """Whether the same operations made both from equal rationals. It gives up after `most` operations."""
    pending, seen = [(a, b)], set[tuple[int, int]]()
    while pending:
        x, y = pending.pop()
        if x is y or (id(x), id(y)) in seen:
            continue
        if isinstance(x, Recipe) and isinstance(y, Recipe) and len(seen) < most and _shape(x) == _shape(y):
            seen.add((id(x), id(y)))
            pending += zip(x.arguments, y.arguments)
        elif isinstance(x, Recipe) or isinstance(y, Recipe) or x != y:
            return False
    return True


def _shape(x: Recipe) -> tuple[str, str, int]:
    return x.operation, x.label(), len(x.arguments)


def compare(relation: str, a: Any, b: Any) -> bool | None:
    """Of two numbers, of which one at least is a ball. None if they overlap."""
    if _same_recipe(a, b, 1):
        return RELATIONS[relation](0, 0)

    def question() -> bool | None:
        # Arb answers False when it does not know, so ask both ways.
        left, right = enclosure(a), enclosure(b)
        if RELATIONS[relation](left, right):
            return True
        return False if RELATIONS[NEGATION[relation]](left, right) else None

    answer = _settle(question)
    if answer is None and (_same_recipe(a, b, MAX_ALIKE) or any(proves(a, b) for proves in EQUALITY_PROOFS)):
        answer = RELATIONS[relation](0, 0)
    if answer is None and state.supposed and enclosure(a).is_finite() and enclosure(b).is_finite():
        return relation in state.supposed
    if state.decisions is not None and answer is not None:
        state.decisions.append((relation if answer else NEGATION[relation], a, b))
    return answer
