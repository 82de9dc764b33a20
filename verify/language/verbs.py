"""What a claim says on the way to its statements: `assume`, `have` and `note`."""

import sys
from typing import Any

import numpy as np

from verify.language.hints import STEP
from verify.language.recorder import Recorder, conditions_of, line_of
from verify.numbers.state import misuse, state


def running(what: str) -> Recorder:
    if state.recorder is None:
        misuse(f"{what} works only while a claim is being checked: use `verify check` or `verify.check`.")
    state.marks += 1
    return state.recorder


def assume(condition: Any, name: Any = "") -> None:
    """A hypothesis, optionally named. It guards only what comes after it."""
    if isinstance(condition, str) and not isinstance(name, str):
        condition, name = name, condition
    if not isinstance(name, str):
        misuse("assume takes one condition and an optional name. Write one assume for each condition.")
    running("assume").assume(condition, name, sys._getframe(1))


def have(*steps: Any) -> None:
    """A step on the way. It is checked like any statement, and then known to the provers."""
    recorder = running("have")
    if not steps or any(isinstance(step, str) for step in steps):
        misuse("have takes one or more statements, such as have(x >= 0).")
    for condition in conditions_of(steps):
        if recorder.takes_hints:
            recorder.oblige(condition, STEP, line_of(sys._getframe(1)))


def note(**values: Any) -> None:
    """Record values to show with a witness."""
    if state.recorder is not None and state.detailed and not state.tracing:
        copies = {name: v.copy() if isinstance(v, np.ndarray | list) else v for name, v in values.items()}
        state.recorder.notes.update(copies)
