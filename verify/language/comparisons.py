"""A truth value that remembers the sides of its comparison."""

from collections.abc import Callable
from copy import copy
from enum import IntEnum
from typing import Any

import numpy as np

from verify.numbers.recipes import NEGATION, enclosure
from verify.numbers.state import Tie, interrupt, state
from verify.numbers.values import Q, Real, relate

STRICT = ("<", ">", "!=")


class Telling(IntEnum):
    """How much of a comparison would be the same if the conditions that it stands for came in another order."""

    TRUTH = 0  # an `all` or an `any` stopped at it
    MARGIN = 1  # it is the tightest of several
    SIDES = 2


class Comparison(Real):
    """A truth value that remembers its sides. `holds` is None where the balls overlap.

    Verdicts come from runs with plain bools, where only an undecided comparison is one of these.
    Of several joined by `&` or `|`, it keeps the one that matters.
    """

    __slots__ = ("concluding", "holds", "left", "loosely", "optional", "relation", "right", "telling")
    boolean = True

    def __init__(self, relation: str, left: Any, right: Any, holds: bool | None, concluding: bool = False) -> None:
        self.relation, self.left, self.right = relation, left, right
        self.holds, self.concluding, self.telling = holds, concluding, Telling.SIDES
        self.optional = False  # it holds as one alternative of several, so its sides say nothing of a bound
        # Its truth with < read as <=.
        self.loosely = relate(relation + "=", left, right) if holds is False and relation in "<>" else holds

    def gap(self) -> Any:
        """How far it is from failing, as a ball; negative once it fails."""
        if type(self.left) in (int, Q) and type(self.right) in (int, Q):
            difference = enclosure(Q(self.right) - self.left)
        else:
            difference = enclosure(self.right) - enclosure(self.left)
        if self.relation in ("==", "!="):
            return abs(difference) if self.relation == "!=" else -abs(difference)
        return difference if "<" in self.relation else -difference

    def margin(self, softness: float = 0) -> float:
        """The gap relative to the sides, in [-1, 1]. For steering only."""
        scale = abs(enclosure(self.left)) + abs(enclosure(self.right)) + softness
        return float((self.gap().mid() / scale.mid()).mid()) if scale > 0 else 0.0

    @property
    def vanishes(self) -> bool:
        """It holds as 0 <= 0 does, which says nothing of how tight a bound is."""
        bound = self.relation in ("<=", ">=") and self.holds is not False
        return bound and enclosure(self.left).contains(0) and enclosure(self.right).contains(0)

    def rank(self) -> tuple[int, float]:
        return {False: 0, None: 1, True: 2}[self.holds], self.margin()

    def __bool__(self) -> bool:
        if self.holds is None:
            if self.concluding:
                self.blame()
            interrupt(Tie(self.concluding and self.relation in STRICT, self.relation))
        if fails_by_equality(self):
            self.loosely = False  # what this answer makes the claim skip could fail outright
        return self.holds

    def blame(self) -> None:
        """Notes on a tie that is already recorded whether it has reached a strict conclusion."""
        if self.holds is None and isinstance(state.signal, Tie):
            state.signal.strict |= self.relation in STRICT

    def __copy__(self) -> "Comparison":
        same = object.__new__(Comparison)
        for name in Comparison.__slots__:
            setattr(same, name, getattr(self, name))
        return same

    def rigid(self) -> "Comparison":
        """The same condition, where < is never read as <=."""
        same = copy(self)
        same.loosely = self.holds
        return same

    def told(self, telling: Telling) -> "Comparison":
        same = copy(self)
        same.telling = telling
        return same

    def number(self) -> int:
        return int(bool(self))

    __index__ = __hash__ = number

    def __repr__(self) -> str:
        return repr(bool(self))

    def __invert__(self) -> "Comparison":
        holds = None if self.holds is None else not self.holds
        return Comparison(NEGATION[self.relation], self.left, self.right, holds, self.concluding).told(self.telling)

    def _join(self, other: Any, pick: Callable[..., Any], neutral: bool) -> Any:
        if isinstance(other, bool | np.bool_):
            return self if other == neutral else not neutral
        if type(other) is int:  # as in `code << 1 | (x > 0)`
            return other & self.number() if neutral else other | self.number()
        if not isinstance(other, Comparison):
            return NotImplemented
        chosen = pick(self, other, key=Comparison.rank)
        joined = Comparison(chosen.relation, chosen.left, chosen.right, chosen.holds, chosen.concluding)
        joined.loosely = pick(self.loosely, other.loosely, key=(False, None, True).index)
        joined.optional = chosen.optional or (not neutral and self.holds is True)
        joined.telling = min(self.telling, other.telling, Telling.MARGIN)
        return joined

    def __and__(self, other: Any) -> Any:
        return self._join(other, min, neutral=True)

    def __or__(self, other: Any) -> Any:
        return self._join(other, max, neutral=False)

    def __xor__(self, other: Any) -> Any:
        return bool(self) ^ other

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__


def as_alternative(x: Any) -> Any:
    """For a condition that holds, and so makes others needless."""
    if isinstance(x, Comparison):
        x = copy(x)
        x.optional = True
    return x


def fails_by_equality(x: Any) -> bool:
    """In a run that reads < as <=, such a condition must not cut an `and` or an `all` short."""
    if type(x) is not Comparison or x.holds is not False or x.loosely is False:
        return False
    return state.recorder is not None and bool(state.recorder.variant.weakened)
