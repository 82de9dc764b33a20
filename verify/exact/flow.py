"""Takes a trace through both sides of each branch on a variable, and merges them where they meet again.

A *strand* is the set of runs that have taken the same sides so far. One strand runs at a time. The others wait at a
label: the `else` of an `if`, its end, the next round of a loop, its end, or the end of the function.
"""

import operator
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from types import FrameType
from typing import Any, NamedTuple

from verify.exact.memory import Contents, Memory, Unmergeable, give_up, merged
from verify.language.limits import Limit
from verify.language.recorder import Recorder
from verify.language.statements import Chain, is_named, truth
from verify.numbers.state import state
from verify.numbers.values import is_symbolic, is_truth
from verify.usercode.sources import RUNTIME

Thunk = Callable[[], Any]

END = 0  # the label of the end of the function
MAX_WAITING = 512  # strands at one label
MAX_ROUNDS = 64  # of a `while` loop with a strand waiting; most that go on longer would go on for ever


class Turn(NamedTuple):
    """A side that was taken."""

    condition: Any
    path: Any  # it and all the conditions before it


class Strand(NamedTuple):
    turns: tuple[Turn, ...]
    contents: Contents
    value: Any  # that it returned


def is_open(test: Any) -> bool:
    """Whether it depends on a variable. If not, a baseline needs to know that the goal leaves something out."""
    if is_symbolic(test):
        return True
    state.branches.settled = True
    return False


def narrowed(path: Any, condition: Any) -> Any:
    return condition if path is None else path & condition


class Flow:
    """One call of one function. `scope` is a function that mentions every name that it uses."""

    __slots__ = ("alive", "base", "memory", "rounds", "scope", "turns", "value", "waiting")

    def __init__(self, scope: Thunk) -> None:
        self.scope, self.alive = scope, True
        self.value: Any = None
        self.waiting: dict[int, list[Strand]] = {}

    def fork(self, test: Any, label: int) -> bool | None:
        """The truth of the test; or None if runs differ, and then those that fail it wait at the label."""
        condition = truth(test)
        if not is_open(condition):
            return bool(condition)
        if not self.waiting:
            self._open(sys._getframe(1))
        state.branches.conditions.append(condition.term)
        self.memory.watch(self.scope)
        self._wait(label, self._with(self.turns, ~condition))
        self._follow(self._with(self.turns, condition))
        return None

    def _open(self, frame: FrameType) -> None:
        cells = dict(zip(self.scope.__code__.co_freevars, self.scope.__closure__ or ()))
        self.memory = Memory(frozenset(id(cells[name]) for name in frame.f_code.co_cellvars if name in cells))
        self.base = state.branches.path
        self.turns: tuple[Turn, ...] = ()
        self.rounds: dict[tuple[int, ...], int] = {}
        state.branches.unmerged += 1

    def _with(self, turns: tuple[Turn, ...], condition: Any) -> tuple[Turn, ...]:
        return (*turns, Turn(condition, narrowed(turns[-1].path if turns else self.base, condition)))

    def _follow(self, turns: tuple[Turn, ...]) -> None:
        self.turns, self.alive = turns, True
        state.branches.path = turns[-1].path if turns else self.base

    def _wait(self, label: int, turns: tuple[Turn, ...], value: Any = None) -> None:
        strands = self.waiting.setdefault(label, [])
        strands.append(Strand(turns, self.memory.contents(), value))
        if len(strands) > MAX_WAITING:
            give_up(f"a loop can end in more than {MAX_WAITING} places")

    def leave(self, label: int, value: Any = None) -> None:
        """The running strand goes to the label, as `break`, `continue` and `return` do."""
        if self.alive:
            self._wait(label, self.turns, value)
            self.alive = False

    def arrive(self, label: int) -> None:
        """The strands that wait at this label join the running one."""
        if label not in self.waiting:
            return
        for strand in reversed(self.waiting.pop(label)):
            if self.alive:
                self._merge(strand)
            else:
                self.memory.restore(strand.contents)
                self._follow(strand.turns)
                self.value = strand.value
        if not self.waiting:
            self._follow(())
            state.branches.unmerged -= 1

    def _merge(self, strand: Strand) -> None:
        shared = next(i for i, (a, b) in enumerate(zip(strand.turns, self.turns)) if a is not b)
        theirs, ours = (_all_of(turns[shared:]) for turns in (strand.turns, self.turns))
        self.memory.merge(theirs, strand.contents)
        self.value = either(theirs, strand.value, self.value)
        covered = (~theirs).term is ours.term
        self._follow(self.turns[:shared] if covered else self._with(self.turns[:shared], theirs | ours))

    def meets(self, item: Any) -> None:
        """A loop has handed out an item. No strand has touched what is new in it."""
        new = self.memory.watch(item)
        for strands in self.waiting.values():
            for strand in strands:
                strand.contents.update(new)

    def repeats(self, *exits: int) -> None:
        """A `while` loop, which strands leave for these labels, goes round again."""
        some_have_left = any(label in self.waiting for label in (*exits, END))
        self.rounds[exits] = self.rounds.get(exits, 0) + 1 if some_have_left else 0
        if self.rounds[exits] > MAX_ROUNDS:
            give_up(f"a while loop that depends on it goes on past {MAX_ROUNDS} rounds")

    def returns(self, value: Any) -> None:
        frame = sys._getframe(1)
        if _is_claims_own(frame):  # what each strand concludes is a statement of its own, which keeps its names
            state.recorder.conclude(value)
            value = ()
        elif value is not None and (drain := _drain_of(frame)):
            state.recorder.state(state.recorder.take(value), drain.f_locals["name"])
            value = None
        self.leave(END, value)

    def raises(self) -> None:
        exclude(True)
        self.alive = False

    def yields(self) -> None:
        """Only the recorder can take an item that some runs do not yield."""
        frame = sys._getframe(1)
        while frame.f_back and getattr(state.branches.delegates.get(frame.f_back), "gi_frame", None) is frame:
            frame = frame.f_back
        if not _drain_of(frame):
            give_up("it decides what a generator yields; state the generator with `yield from`")

    def result(self) -> Any:
        """At the end of the function."""
        if self.waiting and self.alive and _is_claims_own(sys._getframe(1)):
            state.recorder.conclude(None)
            self.leave(END, ())
        self.value = None
        self.arrive(END)
        return self.value


def delegate(source: Any) -> Any:
    """What follows `yield from`. A claim that is called may give one statement, and no generator."""
    is_stated_here = (isinstance(source, dict | Limit) or is_named(source)) and _drain_of(sys._getframe(1))
    source = [source] if is_truth(source) or type(source) is Chain or is_stated_here else source
    if state.tracing:
        state.branches.delegates[sys._getframe(1)] = source
    return source


def _drain_of(frame: FrameType) -> FrameType | None:
    """The recorder's frame, if this is a generator's and the recorder takes its items with nothing in between."""
    taker = frame.f_back
    if taker is None or taker.f_code is not Recorder.drain.__code__:
        return None
    return taker if getattr(taker.f_locals["generator"], "gi_frame", None) is frame else None


def _is_claims_own(frame: FrameType) -> bool:
    return frame.f_back is not None and frame.f_back.f_code is Recorder.run.__code__


def _all_of(turns: tuple[Turn, ...]) -> Any:
    return reduce(operator.and_, [turn.condition for turn in turns])


def either(selector: Any, a: Any, b: Any) -> Any:
    try:
        return merged(selector, a, b)
    except Unmergeable:
        give_up("its sides give values that are not both numbers, both conditions, or tuples or arrays of one length")


def exclude(condition: Any) -> None:
    """A run raises an exception here if the condition holds. That is left to plain runs, as a division by zero is."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        if RUNTIME in frame.f_globals and frame.f_code.co_exceptiontable:
            give_up("one side raises an exception that may be caught")
        frame = frame.f_back
    raised = narrowed(state.recorder.path, condition)
    if not is_symbolic(raised):
        give_up("every side raises an exception")
    state.marks += 1
    (~raised).require_everywhere()


@contextmanager
def under(condition: Any) -> Iterator[None]:
    """For part of an expression that a run evaluates only if the condition holds."""
    before = state.branches.path
    if is_symbolic(condition):
        state.branches.path = narrowed(before, condition)
    state.branches.unmerged += is_symbolic(condition)  # an exception leaves it so, even one that a library swallows
    yield
    state.branches.path = before
    state.branches.unmerged -= is_symbolic(condition)


@contextmanager
def unchanged(code: Thunk, when: bool = True) -> Iterator[None]:
    """What some runs skip within an expression must leave no mark."""
    memory = Memory()
    before = memory.watch(code) if when else {}
    yield
    if memory.has_changed(before):
        give_up("what it may skip changes something; use an `if` statement")


def only_if(condition: Any, thunk: Thunk) -> Any:
    state.branches.conditions.append(condition.term)
    with unchanged(thunk), under(condition):
        return thunk()
