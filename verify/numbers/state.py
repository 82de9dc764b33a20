"""What one run of a claim needs to know, and the signals that end it early.

A signal is recorded before it is raised, so that an `except` in the claim cannot hide it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NoReturn

from flint import ctx

from verify.errors import ClaimError

# An undecided comparison reruns the instance at the next precision, in bits. Past the last it is a tie.
PRECISIONS = (128, 512, 2048, 8192)
# A rational longer than this many times the precision becomes a ball.
LENGTH_PER_BIT = 16
FIRST_LENGTH = PRECISIONS[0] * LENGTH_PER_BIT
# An integer power, factorial or binomial may be this many times longer, since number theory wants its last digits.
STRETCH = 32


class Tie(Exception):
    """The balls overlap at this precision."""

    def __init__(self, strict: bool = False, relation: str = "==") -> None:
        super().__init__("the values are too close to tell apart")
        self.strict = strict  # a conclusion that would be false if the sides were equal
        self.relation = relation  # that was asked about


class Undefined(ArithmeticError):
    """A division by zero, or a log or root out of range."""


class Skipped(Exception):
    """A hypothesis does not hold."""


class Untraceable(Exception):
    """The claim needs the value of a traced term."""

    def __init__(self, message: str, term: Any = None) -> None:
        super().__init__(message)
        self.term = term


@dataclass
class Branches:
    """What one trace knows of the branches on variables that it has gone through."""

    path: Any = None  # the condition under which a run comes to where the trace is now, or None if every run does
    conditions: list[Any] = field(default_factory=list)  # the term of each
    unmerged: int = 0  # calls and expressions that have taken one side, and not yet merged it with the other
    work: int = 0
    delegates: dict[Any, Any] = field(default_factory=dict)  # by frame: what it last said `yield from` of
    skipping: bool = False  # what is being computed is no part of any run, so none of it may be kept
    reshapes: bool = False  # an `implies` guards several statements, where a run may state a single True
    settled: bool = False  # a test that no variable bears on was made, and the goal does not show it
    stand_ins: dict[int, Any] = field(default_factory=dict)  # by id: tuples and arrays that each stand for one of two
    locked: list[Any] = field(default_factory=list)  # arrays that are read-only until the trace ends
    frozen: list[Callable[[], bool]] = field(default_factory=list)  # each must be true at the end of the trace
    intact: bool = True  # they were

    def close(self) -> None:
        """At the end of the trace, before what it changed is put back."""
        for array in sorted(self.locked, key=lambda array: array.base is not None):  # a view needs its base first
            array.flags.writeable = True
        try:
            self.intact = all(is_unchanged() for is_unchanged in self.frozen)
        except Untraceable:
            self.intact = False


class State:
    __slots__ = (
        "branches",
        "decisions",
        "detailed",
        "edges",
        "guarded",
        "flint",
        "length",
        "marks",
        "precision",
        "reading",
        "readings",
        "recorder",
        "showing",
        "signal",
        "skipped_conclusion",
        "supposed",
        "tracing",
    )

    def __init__(self) -> None:
        self.precision = ctx.prec = PRECISIONS[0]
        self.length = PRECISIONS[-1] * LENGTH_PER_BIT
        self.recorder: Any = None  # set while a claim runs
        self.signal: Exception | None = None
        self.guarded = False  # only what is known to be exact may be called: in a run, a domain or a loading file
        self.edges = True  # a set or a dict may hold undirected edges; a run that has none is spared the search
        self.flint = False  # until a claim has used it, no container can hold a residue or a polynomial
        self.reading: int | None = None  # if set, which of its readings the run takes
        self.readings = 0  # how many the runs of this instance have asked for
        self.showing = False  # the text that is being made will be shown, and not computed with
        self.marks = 0  # counts the steps that belong to one run, such as a hypothesis, which no cache may skip later
        self.tracing = False
        self.branches = Branches()
        self.skipped_conclusion = False  # in a plain run, an `implies` has stated True for what it did not compute
        self.detailed = False  # comparisons keep their sides
        self.decisions: list[tuple[str, Any, Any]] | None = None  # if set, gets what balls showed to be true
        self.supposed: frozenset[str] | None = None  # if set, a run goes on past a tie, taking these relations as true


state = State()


def interrupt(signal: Exception) -> NoReturn:
    if state.recorder is not None and state.signal is None:
        state.signal = signal
    raise signal


def misuse(message: str) -> NoReturn:
    interrupt(ClaimError(message))


@contextmanager
def precision(bits: int) -> Iterator[None]:
    before = state.precision, state.length
    state.precision = ctx.prec = bits
    state.length = bits * LENGTH_PER_BIT
    try:
        yield
    finally:
        state.precision, state.length = before
        ctx.prec = state.precision


@contextmanager
def guarding(guarded: bool = True) -> Iterator[None]:
    before, state.guarded = state.guarded, guarded
    try:
        yield
    finally:
        state.guarded = before
