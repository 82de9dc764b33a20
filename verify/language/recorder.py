"""Runs a claim's function once and records its hypotheses, statements and notes, in order.

Exact runs and traces both go through `Recorder.run`, so they cannot read a claim differently.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType, GeneratorType
from typing import Any

import numpy as np

from verify.language.absences import NO_ANSWER, NoAnswer, is_stopped
from verify.language.ambiguity import entries_of
from verify.language.claims import Claim
from verify.language.comparisons import Comparison
from verify.language.constants import defaults_with
from verify.language.edges import ABOUT_GRAPHS
from verify.language.hints import Hints
from verify.language.limits import Limit
from verify.language.remedies import with_remedy
from verify.language.statements import (
    SEQUENCES,
    Chain,
    Compound,
    Entry,
    Stated,
    implication,
    is_named,
    is_statement,
    is_truth,
    truth,
)
from verify.language.variants import UNCHANGED, Variant
from verify.numbers.state import Skipped, Tie, Undefined, interrupt, misuse, state
from verify.numbers.values import is_symbolic
from verify.results import Link
from verify.usercode.lending import lend, take_back


class Recorder:
    __slots__ = (
        "called", "claim", "code", "entries", "line", "notes", "supposed", "returned", "compared", "stale", "trusted",
        "variant", "values", "hints", "endless", "ambiguous", "iterators", "expects_algebra",
    )  # fmt: skip

    def __init__(self, claim: Claim, variant: Variant = UNCHANGED) -> None:
        self.claim, self.code, self.variant = claim, claim.code, variant
        self.entries: list[Entry] = []
        self.notes: dict[str, Any] = {}
        self.line: tuple[str, int] | None = None
        self.called = False  # by another claim, whose run it is part of
        self.supposed: Any = None  # in a trace, the hypotheses of the claims that are being called
        self.returned: list[Any] = []  # statements that generators have returned, and that nothing has taken yet
        # The relation and sides of each decided comparison: in a trace, and in a run that is compared with one.
        self.compared: list[tuple[str, Any, Any]] = []
        self.stale = False  # it may have read what an earlier run left in a cache, and must be made again
        self.trusted: set[str] = set()  # the trusted functions that it called
        self.values: dict[str, Any] = {}
        self.hints = Hints()
        self.ambiguous: dict[int, Any] = {}  # the lists that it made of arrays such as `a != b`, by id
        self.iterators: dict[int, tuple[Any, bool]] = {}  # by id, each with whether it may be gone through again
        self.endless = False  # it stated a limit, of which a run tests only the beginning
        self.expects_algebra = False  # it asked sympy for an irrational number, and got only its digits

    @property
    def path(self) -> Any:
        """In a trace, the condition under which a run comes here. None if every run does."""
        branch = state.branches.path
        return self.supposed if branch is None else branch if self.supposed is None else self.supposed & branch

    def run(self, values: dict[str, Any]) -> BaseException | None:
        """Returns what ended the run early, if anything, even where the claim caught it."""
        claim, guarded, self.values = self.claim, state.guarded, values
        state.recorder, state.signal, state.guarded = self, None, True
        state.edges = claim.namespace.get(ABOUT_GRAPHS, True)
        try:
            lend(claim.name, claim.function)
            arguments = [values[name] for name in claim.parameters]
            if self.variant.constant:
                arguments += defaults_with(claim, *self.variant.constant)
            result = claim.function(*arguments)
            if type(result) is bool and state.signal is None and self.variant is UNCHANGED:
                self.entries.append(Entry("state", "", result, self.line))
            else:
                self.conclude(result)
            if self.returned:
                misuse("A generator returns a statement, which nothing takes. Yield it instead.")
        except (Exception, SystemExit) as error:
            return state.signal or with_remedy(error)
        finally:
            state.recorder, state.guarded, state.edges = None, guarded, True
            if state.tracing:
                state.branches.close()
            self.stale = take_back()
        return state.signal

    def conclude(self, result: Any) -> None:
        if result is not None or not self.claim.asserts:
            self.state(result)

    def call(self, claim: Claim, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """Runs another claim within this run. Its hypotheses guard its own statements, and no others."""
        if state.signal is not None:
            raise state.signal
        inner = state.recorder = Recorder(claim, self.variant)
        inner.called, inner.supposed, inner.notes = True, self.supposed, self.notes
        inner.returned, inner.compared, inner.trusted = self.returned, self.compared, self.trusted
        inner.hints, self.hints.calls[claim] = self.hints, None
        try:
            result = claim.function(*arguments, **keywords)
            guards = claim.asserts or any(entry.kind == "assume" for entry in inner.entries)
            if not guards and type(result) is not GeneratorType and result is not None:
                return result
            inner.conclude(result)
        except Skipped:
            if not isinstance(state.signal, Skipped):
                raise
            state.signal = None
        finally:
            state.recorder = self
            self.entries += [entry for entry in inner.entries if entry.kind in ("defined", "have")]
        return Stated([entry for entry in inner.entries if entry.kind == "state"])

    def take(self, statement: Any) -> Any:
        """Notes that what a generator returned has not been lost."""
        if self.returned and self.returned[-1] is statement:
            self.returned.pop()
        return statement

    def follow_lines(self, frame: FrameType, event: str, argument: Any) -> None:
        """A profile function that notes where the claim last returned or yielded."""
        if event == "return" and frame.f_code is self.code:
            self.line = (self.code.co_filename, frame.f_lineno)

    def drain(self, generator: Any, name: str) -> None:
        while True:
            try:
                statement = next(generator)
            except StopIteration as stop:
                if stop.value is not None:
                    self.state(self.take(stop.value), name)
                return
            self.state(statement, name)

    def state(self, statement: Any, name: str = "", link: Link | None = None) -> None:
        if state.signal is not None:
            last = statement[-1] if type(statement) is tuple and statement else statement
            if isinstance(last, Comparison):
                last.blame()
            raise state.signal
        if is_truth(statement) or isinstance(statement, Limit):
            self._add_statement(statement, name, link=link)
        elif is_stopped(statement):
            self._add_statement(False, name, link=link)
        elif statement is NoAnswer:
            misuse(NO_ANSWER)
        elif is_named(statement):
            self.state(statement[1], _within(name, statement[0]))
        elif isinstance(statement, Chain):
            for number, comparison in enumerate(statement.links, 1):
                self.state(comparison, _within(name, f"link {number}"), Link(name, number))
            if self.variant.ends and len(statement.links) > 1:
                self.state(statement.ends(), ends_name(name), Link(name))
        elif isinstance(statement, Stated):
            for entry in statement.entries:
                inner = entry.link
                if inner and entry.name:  # with no name, it was taken out of its claim and `name` is its own
                    inner = Link(_within(name, inner.chain), inner.number)
                self._add_statement(entry.value, _within(name, entry.name), entry.path, inner)
        elif isinstance(statement, Iterator):
            self.drain(statement, name)
        elif isinstance(statement, dict):
            if any(map(is_truth, statement)):
                misuse("The keys of a dict of statements are not stated, and must not be bools. State a list.")
            self.state([item if is_named(item) else item[1] for item in statement.items()], name)
        elif type(statement) is tuple and statement and isinstance(statement[0], str):
            misuse('A name goes before one statement. For several, write yield "name", [first, second].')
        elif isinstance(statement, str):
            misuse("Text is no statement. To pass on a dict or a named part from a helper, write yield, without from.")
        elif isinstance(statement, np.ndarray | SEQUENCES):
            for entry in entries_of(statement):
                self.state(entry, name, link)
        else:
            found = "None" if statement is None else "a number" if hasattr(statement, "__abs__") else "something else"
            remedy = " Where there is nothing to state, return True." if statement is None else ""
            misuse(
                f"A claim must return or yield a comparison, a bool, a chain or an array of these, not {found}.{remedy}"
            )

    def _add_statement(self, value: Any, name: str, path: Any = None, link: Link | None = None) -> None:
        unasked = link is not None and link.number is None and name not in self.variant.ends
        if (unasked or name in self.variant.ignored) and not self.called:
            return
        if isinstance(value, Limit) and not self.called:
            self.endless = True
            self.state(value.tests, name)
            return
        if name in self.variant.weakened and not self.called:
            if isinstance(value, Comparison) and value.relation in "<>" and value.holds is not True:
                value = Comparison(value.relation + "=", value.left, value.right, value.loosely)
            elif is_symbolic(value):
                value = value.loosened()
        value = bool(value) if type(value) is np.bool_ else value
        if state.tracing and (here := self.path) is not None:
            value, path = implication(here, value), here if path is None else here & path
        self.entries.append(Entry("state", name, value, self.line, path, link))

    def assertion(self, statement: Any, frame: FrameType) -> None:
        self.line = (frame.f_code.co_filename, frame.f_lineno)
        if isinstance(statement, SEQUENCES | dict) and not statement and not is_stopped(statement):
            misuse("Python fails an assert of an empty list or set, though nothing in it is false. Use all or any.")
        if isinstance(statement, Iterator):  # it is read twice
            statement = list(statement)
        first = len(self.entries)
        self.state(statement)
        # Like any assert, it guards what follows.
        stated = [entry.value for entry in self.entries[first:] if entry.kind == "state"]
        for value in stated if stated and self.variant.weakened else conditions_of(statement):
            if not (isinstance(value, Comparison) and value.holds is None):
                self._suppose(Entry("assume", "", value), recorded=False)

    def _suppose(self, hypothesis: Entry, recorded: bool = True) -> None:
        """One that is not `recorded` is noted only if it depends on a variable."""
        if (branch := state.branches.path) is not None:
            hypothesis = hypothesis._replace(value=implication(branch, hypothesis.value), path=branch)
        value = hypothesis.value
        if recorded or is_symbolic(value):
            self.entries.append(hypothesis)
        if not is_symbolic(value):
            if not value:
                self._stop()
        elif self.called:
            self.supposed = value if self.supposed is None else self.supposed & value

    def _stop(self) -> None:
        if self.called or not self.variant.unguarded:
            interrupt(Skipped())

    def assume(self, condition: Any, name: str, frame: FrameType) -> None:
        if state.signal is not None:
            raise state.signal
        if name == self.variant.dropped:
            return
        for value in conditions_of(condition):
            if isinstance(value, Comparison):
                value.concluding = False
            self._suppose(Entry("assume", name, value, line_of(frame)))

    @property
    def takes_hints(self) -> bool:
        """Those of a claim that is called belong to its own proof."""
        return not (self.called or self.variant.hintless or self.hints.paused)

    def oblige(self, condition: Any, name: str, line: tuple[str, int] | None) -> None:
        """Records a step of the proof. It guards nothing, and the run goes on whether it holds or not."""
        if self.variant.hintless:
            return
        condition = bool(condition) if type(condition) is np.bool_ else condition
        if not state.tracing:
            self.hints.steps.append(Entry("have", name, condition, line))
        elif condition is not True:
            value = condition if self.path is None else implication(self.path, condition)
            self.entries.append(Entry("have", name, value, line, self.path))


@contextmanager
def aside(recorder: Recorder) -> Iterator[None]:
    """For work within a run that is no part of the claim. A tie or an undefined operation ends only that work."""
    if state.signal is not None:
        raise state.signal
    outer, state.recorder = state.recorder, recorder
    try:
        yield
    except (Skipped, Tie, Undefined, ZeroDivisionError):
        pass
    finally:
        state.recorder = outer
        if isinstance(state.signal, Skipped | Tie | Undefined):
            state.signal = None


def line_of(frame: FrameType) -> tuple[str, int]:
    return frame.f_code.co_filename, frame.f_lineno


def ends_name(chain: str) -> str:
    """Of the part that compares the first and last terms of this chain."""
    return _within(chain, "end to end")


def _within(outer: str, inner: str) -> str:
    return f"{outer}: {inner}" if outer and inner else outer or inner


def conditions_of(condition: Any) -> list[Any]:
    if is_truth(condition) or isinstance(condition, Compound):
        return [truth(condition)]
    if is_stopped(condition):
        return [False]
    if is_named(condition):
        return conditions_of(condition[1])
    if isinstance(condition, set | frozenset) and not is_statement(condition):
        misuse("A set is no hypothesis. To say that it is not empty, write len(x) > 0.")
    if isinstance(condition, dict):
        return conditions_of(list(condition.values()))
    if not isinstance(condition, np.ndarray | Iterator | SEQUENCES):
        misuse("assume and have take a comparison, a bool or an array of these. For a number, write `x != 0`.")
    return [value for entry in entries_of(condition) for value in conditions_of(entry)]
