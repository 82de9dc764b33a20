"""What a symbolic run has done so far: the loops and conditions that it is inside, and the steps of its goal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal

from verify.kernel.every_size.normal import Normal, members
from verify.kernel.every_size.polynomials import as_number
from verify.kernel.proofs import Work
from verify.terms.binders import Scope, array, throughout, variables
from verify.terms.goal import Step
from verify.terms.outline import Use
from verify.terms.term import ENDLESS, TRUE, Term, as_term, equal, variable
from verify.trace.every_size import values
from verify.trace.every_size.recurrences import Recurrence
from verify.trace.every_size.values import Line, Once, Piece, Refused, Row, Stream, at_index, described, listed

MAX_OPERATIONS = 500_000
MAX_WORK = 20_000_000  # to simplify lengths and indices
FIRST_INDEX = 1000  # the number of the first variable that is not the claim's
# Why a step is there. A "step" is a `have`, or what a citation or an orbit asks.
Role = Literal["domain", "hypothesis", "defined", "step", "statement"]
OPERATION = "an operation is defined"
KINDS: dict[Role, Any] = {"domain": "assume", "hypothesis": "assume", "defined": "defined"}


@dataclass(frozen=True)
class Event:
    """One step of the goal, as it was met."""

    role: Role
    scopes: tuple[Scope, ...]
    condition: Term
    line: Line | None
    why: str = ""

    @property
    def is_operation(self) -> bool:
        return self.why == OPERATION

    def step(self) -> Step:
        return Step(KINDS.get(self.role, "state"), throughout(self.scopes, self.condition), self.why, line=self.line)


class Recording:
    def __init__(self, carrying: bool = False) -> None:
        self.carrying = carrying  # whether loops are taken for recurrences
        self.recurrences: list[Recurrence] = []
        self.events: list[Event] = []
        self.uses: list[Use] = []
        self.scopes: list[Scope] = []
        self.line: Line | None = None
        self.names: dict[Term, str] = {}  # for showing an obligation
        self.constants: list[tuple[Any, Any]] = []  # the sides of the comparisons that left no term
        self.sealed = ""  # why nothing may be assumed here, if so
        self.muted = False  # the values in hand are only looked at, and no run computes them
        self.normal = Normal(Work(MAX_WORK))
        self._after_loop: list[Event] = []
        self._required: set[tuple[tuple[Scope, ...], Term]] = set()
        self._indices, self._operations = count(FIRST_INDEX), count()

    def tick(self) -> None:
        if next(self._operations) > MAX_OPERATIONS:
            raise Refused(f"it takes more than {MAX_OPERATIONS:,} operations")

    def index(self) -> Term:
        return variable(next(self._indices), integer=True)

    def sequence(self, name: str) -> Term:
        """A new one, of real numbers."""
        self.names[sequence := array(next(self._indices))] = name
        return sequence

    def constant(self, x: Any) -> Any:
        """Its value if that is plain from its form, as that of (n + 1) - n is. Otherwise None."""
        return as_number(self.normal.polynomial(x)) if isinstance(x, Term) else x

    # Scopes

    @contextmanager
    def inside(self, *scopes: Scope) -> Iterator[None]:
        depth = len(self.scopes)
        self.scopes += [scope for scope in scopes if scope.limit is not TRUE]
        try:
            yield
        finally:
            del self.scopes[depth:]
        if not self._in_loop():
            self.events += self._after_loop
            self._after_loop.clear()

    @contextmanager
    def setting(self, **flags: Any) -> Iterator[None]:
        before = {name: getattr(self, name) for name in flags}
        vars(self).update(flags)
        try:
            yield
        finally:
            vars(self).update(before)

    def _in_loop(self) -> bool:
        return any(scope.position is not None for scope in self.scopes)

    def each(self, items: Any, act: Callable[[Any], Any]) -> None:
        """Acts on each item, or else once on a symbolic one, inside the scopes that make it stand for them all."""
        for scopes, item in self.pieces(items):
            with self.inside(*scopes):
                act(item)

    def pieces(self, items: Any) -> list[Piece]:
        items = items.items if isinstance(items, Once) else items
        if (known := listed(items)) is not None:
            return [Piece((), item) for item in known]
        if isinstance(items, Row) and items.kind != "orbit":
            index = self.index()
            return [Piece((Scope(as_term(items.length), index),), items.at(index))]
        if not isinstance(items, Stream):
            raise Refused(f"a loop cannot go through {described(items)}")
        for index in dict.fromkeys(i for piece in items.pieces for _, i in piece.scopes if i is not None):
            items = _renamed(items, index, self.index())  # it may be gone through inside itself
        return items.pieces

    def build(self, length: Any, item: Callable[[Any], Any], kind: Any = "array") -> Row:
        """A sequence whose items are all computed now, so that what they need in order to be defined is recorded."""
        if type(length) is int and 0 < length <= values.MAX_UNROLLED:
            return Row(length, values.as_row([item(index) for index in range(length)]).at, kind)
        index = self.index()
        with self.inside(Scope(as_term(length), index)):
            generic = item(index)
        return generic_row(length, index, generic, kind)

    # Steps

    def record(self, role: Role, condition: Any, why: str = "") -> None:
        if not self.muted:
            self.events += self._events(role, condition, why)

    def _events(self, role: Role, condition: Any, why: str) -> list[Event]:
        return [Event(role, tuple(self.scopes), part, self.line, why) for part in members("and", as_term(condition))]

    def require(self, condition: Any, why: str) -> None:
        """A run is undefined here, or does something else than the goal says, unless the condition holds."""
        for part in [] if self.muted else members("and", as_term(condition)):
            scopes = tuple(self.scopes)
            if any((scopes[:depth], part) in self._required for depth in range(len(scopes) + 1)):
                continue
            self._required.add((scopes, part))
            if self.normal.condition(part) is not TRUE:
                self.events.append(Event("defined", _needed(scopes, part), part, self.line, why))

    def require_length(self, length: Any) -> None:
        self.require(as_term(length) >= 0, "a length is not negative")

    def require_equal_lengths(self, a: Any, b: Any) -> None:
        self.require(equal(a, b), "two lengths agree")

    def require_index(self, index: Any, length: Any) -> None:
        if Scope(as_term(length), index) not in self.scopes:
            within = as_term(index) >= 0 if length is ENDLESS else (as_term(index) >= 0) & (as_term(index) < length)
            self.require(within, "an index is in range")

    def assume(self, condition: Any, why: str = "") -> None:
        """Inside a loop it guards the rest of this pass, and holds of every pass only once the loop is over."""
        if self.sealed:
            raise Refused(f"assume stands in {self.sealed}")
        if not self._in_loop():
            self.record("hypothesis", condition, why)
        elif condition is not True:
            self._after_loop += self._events("hypothesis", condition, why)
            self.scopes.append(Scope(as_term(condition)))


def generic_row(length: Any, index: Term, item: Any, kind: Any) -> Row:
    at_index(item, index, index)  # which refuses what cannot be moved to another index
    return Row(length, lambda other: at_index(item, index, other), kind)


def _renamed(stream: Stream, old: Term, new: Term) -> Stream:
    moved = at_index(stream, old, new).pieces
    return Stream([Piece(tuple(Scope(c, new if i is old else i) for c, i in scopes), item) for scopes, item in moved])


def _needed(scopes: tuple[Scope, ...], condition: Term) -> tuple[Scope, ...]:
    """Of a loop whose index does not matter, only that it has a pass."""
    used, kept = set(variables(condition)), []
    for limit, index in reversed(scopes):
        if index is None or index in used:
            kept.append(Scope(limit, index))
        elif limit is not ENDLESS:
            kept.append(Scope(limit > 0))
        used |= variables(limit)
    return tuple(reversed(kept))
