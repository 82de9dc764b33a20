"""Runs a claim's function once and records its hypotheses, statements and notes, in order.

Exact runs and traces both go through `Recorder.run`, so they cannot read a claim differently.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import FrameType, GeneratorType
from typing import Any, NamedTuple

import numpy as np

from verify.language.claims import Claim
from verify.language.statements import Chain, Comparison, is_truth, truth
from verify.numbers.state import Skipped, interrupt, misuse, state
from verify.numbers.values import is_symbolic

ENDS = "end to end"  # the part that compares the first and last terms of a chain


@dataclass(frozen=True)
class Variant:
    """A change to a claim, for diagnosis. A verdict is always about the unchanged claim."""

    ignored: frozenset[str] = frozenset()  # parts
    weakened: frozenset[str] = frozenset()  # parts whose < is read as <=
    dropped: str | None = None  # a hypothesis
    ends: bool = False  # also state what each chain adds up to


UNCHANGED = Variant()


class Entry(NamedTuple):
    kind: str  # "assume", "state", or in a trace "defined"
    name: str
    value: Any  # a bool, a Comparison or a traced condition
    line: tuple[str, int] | None = None


def _overflowed(*details: Any) -> None:
    misuse("A numpy integer wrapped, or a float overflowed. Use int(...), or give the array dtype=object.")


class Recorder:
    __slots__ = ("claim", "code", "entries", "line", "notes", "variant")

    def __init__(self, claim: Claim, variant: Variant = UNCHANGED) -> None:
        self.claim, self.code, self.variant = claim, claim.code, variant
        self.entries: list[Entry] = []
        self.notes: dict[str, Any] = {}
        self.line: tuple[str, int] | None = None

    def run(self, values: dict[str, Any]) -> BaseException | None:
        """Returns what ended the run early, if anything, even where the claim caught it."""
        claim = self.claim
        state.recorder, state.signal, state.float_source = self, None, ""
        try:
            with np.errstate(over="call", call=_overflowed):
                result = claim.function(*[values[name] for name in claim.parameters])
                if type(result) is bool and state.signal is None and self.variant is UNCHANGED:
                    self.entries.append(Entry("state", "", result, self.line))
                elif type(result) is GeneratorType:
                    self._drain(result)
                elif result is not None or not claim.asserts:
                    self.state(result)
        except (Exception, SystemExit) as error:
            return state.signal or error
        finally:
            state.recorder = None
        return state.signal

    def follow_lines(self, frame: FrameType, event: str, argument: Any) -> None:
        """A profile function that notes where the claim last returned or yielded."""
        if event == "return" and frame.f_code is self.code:
            self.line = (self.code.co_filename, frame.f_lineno)

    def _drain(self, generator: Any) -> None:
        while True:
            try:
                statement = next(generator)
            except StopIteration as stop:
                if stop.value is not None:
                    self.state(stop.value)
                return
            self.state(statement)

    def state(self, statement: Any, name: str = "") -> None:
        if state.signal is not None:
            last = statement[-1] if type(statement) is tuple and statement else statement
            if isinstance(last, Comparison):
                last.blame()
            raise state.signal
        if is_truth(statement):
            self._add_statement(statement, name)
        elif type(statement) is tuple and len(statement) == 2 and isinstance(statement[0], str):
            self.state(statement[1], f"{name}: {statement[0]}" if name else statement[0])
        elif isinstance(statement, Chain):
            prefix = f"{name}: " if name else ""
            for number, link in enumerate(statement.links, 1):
                self.state(link, f"{prefix}link {number}")
            if self.variant.ends and len(statement.links) > 1:
                self.state(statement.ends(), prefix + ENDS)
        elif isinstance(statement, np.ndarray | list | tuple | Iterator):
            for entry in statement.flat if isinstance(statement, np.ndarray) else statement:
                self.state(entry, name)
        else:
            found = "None" if statement is None else "a number" if hasattr(statement, "__abs__") else "something else"
            misuse(f"A claim must return or yield a comparison, a bool, a chain or an array of these, not {found}.")

    def _add_statement(self, value: Any, name: str) -> None:
        if name in self.variant.ignored:
            return
        if name in self.variant.weakened:
            if isinstance(value, Comparison) and value.relation in "<>" and value.holds is not True:
                value = Comparison(value.relation + "=", value.left, value.right, value.loosely)
            elif is_symbolic(value):
                value = value.loosened()
        self.entries.append(Entry("state", name, bool(value) if type(value) is np.bool_ else value, self.line))

    def assertion(self, statement: Any, frame: FrameType) -> None:
        self.line = (frame.f_code.co_filename, frame.f_lineno)
        if isinstance(statement, list) and not statement:
            misuse("Python fails an assert of an empty list, though nothing in it is false. Use all(...) or any(...).")
        first = len(self.entries)
        self.state(statement)
        # Like any assert, it guards what follows.
        named = type(statement) is tuple and type(statement[0]) is str
        if self.variant.weakened and len(self.entries) > first:
            guards = [entry.value for entry in self.entries[first:] if entry.kind == "state"]
        else:
            guards = _conditions(statement[1] if named else statement)
        for value in guards:
            if is_symbolic(value):
                self.entries.append(Entry("assume", "", value))
            elif not (isinstance(value, Comparison) and value.holds is None) and not value:
                interrupt(Skipped())

    def assume(self, condition: Any, name: str, frame: FrameType) -> None:
        if state.signal is not None:
            raise state.signal
        if name == self.variant.dropped:
            return
        for value in _conditions(condition):
            if isinstance(value, Comparison):
                value.concluding = False
            self.entries.append(Entry("assume", name, value, (frame.f_code.co_filename, frame.f_lineno)))
            if not is_symbolic(value) and not value:
                interrupt(Skipped())


def _conditions(condition: Any) -> list[Any]:
    if is_truth(condition) or isinstance(condition, Chain):
        return [truth(condition)]
    if not isinstance(condition, np.ndarray | list | tuple | Iterator):
        misuse("assume takes a comparison, a bool or an array of these. For a number, write `x != 0`.")
    entries = condition.flat if isinstance(condition, np.ndarray) else condition
    return [value for entry in entries for value in _conditions(entry)]


def _running(what: str) -> Recorder:
    if state.recorder is None:
        misuse(f"{what} works only while a claim is being checked: use `verify check` or `verify.check`.")
    return state.recorder


def assume(condition: Any, name: Any = "") -> None:
    """A hypothesis, optionally named. It guards only what comes after it."""
    if isinstance(condition, str) and not isinstance(name, str):
        condition, name = name, condition
    if not isinstance(name, str):
        misuse("assume takes one condition and an optional name. Write one assume for each condition.")
    _running("assume").assume(condition, name, sys._getframe(1))


def note(**values: Any) -> None:
    """Record values to show with a witness."""
    if state.recorder is not None and state.detailed:
        copies = {name: v.copy() if isinstance(v, np.ndarray | list) else v for name, v in values.items()}
        state.recorder.notes.update(copies)
