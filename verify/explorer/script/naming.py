"""Watches a claim being traced, to learn what its author calls each value. It decides nothing but names."""

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any

import numpy as np

from verify.language.verbs import assume, note
from verify.numbers.recipes import RELATIONS
from verify.numbers.state import state
from verify.numbers.values import Q
from verify.terms.term import Term
from verify.trace.symbols import Symbol
from verify.usercode.sources import is_user_file, place

MAX_CONSTANTS = 12


@dataclass(frozen=True)
class Label:
    rank: int  # the nearer to the claim's own body, the lower
    name: str
    index: tuple[int, ...]
    call: int  # which call made it
    arguments: tuple[str, ...]  # the claim's own names among the arguments that led there
    remark: str = ""


class Names:
    def __init__(self, code: CodeType) -> None:
        self.code = code
        self.labels: dict[Term, Label] = {}
        self.flipped: dict[Term, bool] = {}  # whether a comparison was written with > or >=
        self.selfsame: list[tuple[Term, str]] = []  # strict comparisons of a term with itself, which a trace folds
        self.lines: dict[int, str] = {}  # the source of the steps from this one on
        self.constants: dict[str, Any] = {}  # what the claim's calls return whatever the variables are
        self._stack: list[FrameType] = []
        self._arguments: tuple[str, ...] = ()
        self._calls = 0

    @contextmanager
    def watching(self) -> Iterator[None]:
        profiler = sys.getprofile()
        sys.setprofile(self._event)
        try:
            yield
        finally:
            sys.setprofile(profiler)

    def _event(self, frame: FrameType, event: str, result: Any) -> None:
        code = frame.f_code
        if code is Symbol.record.__code__:
            relation = frame.f_locals.get("operation")
            if event == "return" and relation in RELATIONS and type(result) is Symbol:
                self.flipped.setdefault(result.term, ">" in relation)
            elif event == "return" and relation in ("<", ">") and result is False:
                self.selfsame.append((frame.f_locals["self"].term, relation))
        elif code is assume.__code__ and event == "call" and frame.f_back:
            self._mark(frame.f_back)
        elif code is note.__code__ and event == "call":
            for name, value in frame.f_locals["values"].items():
                self._calls += 1
                self._label(value, 1, name)
        elif is_user_file(code.co_filename) and code.co_name[0] != "<" and (self._stack or code is self.code):
            if event == "call":
                self._enter(frame)
            elif event == "return":
                self._stack.pop()
                self._leave(frame, result)

    def _mark(self, frame: FrameType) -> None:
        self.lines[len(state.recorder.entries)] = place(frame.f_code.co_filename, frame.f_lineno).source

    def _enter(self, frame: FrameType) -> None:
        if len(self._stack) == 1:
            given = list(frame.f_locals.values())
            own = self._stack[0].f_locals.items()
            self._arguments = tuple(n for n, v in own if type(v) is not int and any(v is other for other in given))
        self._stack.append(frame)

    def _leave(self, frame: FrameType, result: Any) -> None:
        code, depth, names = frame.f_code, len(self._stack), dict(frame.f_locals)
        self._calls += 1
        parameters = code.co_varnames[: code.co_argcount]
        if depth == 0:
            self._mark(frame)
        elif not code.co_flags & inspect.CO_GENERATOR:
            doc = getattr(frame.f_globals.get(code.co_name), "__doc__", None) or ""
            if not doc and parameters[:1] == ("self",):
                doc = getattr(getattr(type(names["self"]), code.co_name, None), "__doc__", None) or ""
            self._label(result, 2 * depth, code.co_name, " ".join(doc.strip().split("\n\n")[0].split()))
            if depth == 1 and type(result) in (int, Q) and len(self.constants) < MAX_CONSTANTS:
                shown = (str(names[p]) if type(names.get(p)) in (int, Q) else p for p in parameters)
                self.constants[f"{code.co_name}({', '.join(shown)})"] = result
        if code.co_name == "__init__" and parameters:
            names |= getattr(names.get(parameters[0]), "__dict__", {})
        for name, value in names.items():
            if name not in parameters:
                self._label(value, 2 * depth + 1, name)

    def _label(self, value: Any, rank: int, name: str, remark: str = "") -> None:
        if isinstance(value, np.ndarray) and value.dtype == object:
            items: Any = np.ndenumerate(value.squeeze())
        else:
            items = (((i,), item) for i, item in enumerate(value)) if type(value) is list else [((), value)]
        for index, item in items:
            if type(item) is Symbol and not item.boolean and name.strip("_").isidentifier() and name[:2] != "__":
                known = self.labels.get(item.term)
                if known is None or (rank, len(index)) < (known.rank, len(known.index)):
                    inherited = known.remark if known and not index and not known.index else ""
                    arguments = self._arguments if rank > 1 else ()
                    self.labels[item.term] = Label(
                        rank, name.strip("_"), index, self._calls, arguments, remark or inherited
                    )
