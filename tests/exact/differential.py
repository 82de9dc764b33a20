"""Runs one piece of source twice: in plain Python on numpy's own types, and rewritten, as in a claim, on exact values.

The two must give the same containers, shapes, numbers and bools, share memory with the same arguments, and leave the
same entries in them. The claim may instead refuse, or be undefined, since that is never a wrong verdict.
"""

import bisect
import collections
import copy
import functools
import heapq
import itertools
import math
import operator
import re
import statistics
import warnings
from collections.abc import Iterator
from fractions import Fraction
from types import SimpleNamespace

import numpy as np

from verify.exact.rewrite import compile_exact
from verify.language.readings import reading
from verify.language.recorder import Recorder
from verify.language.statements import compare
from verify.numbers.functions import sqrt
from verify.numbers.recipes import enclosure
from verify.numbers.state import Branches, Tie, Undefined, state
from verify.numbers.values import Ball, Q, Real, is_symbolic, is_truth, number, pi
from verify.trace.interpret import Interpreter
from verify.trace.symbols import Builder
from verify.usercode.sources import PREFIX

# A verdict comes from a plain run or from a trace. A detailed run, whose masks hold comparisons, explains it.
MODES = ("plain", "detailed", "traced")
MODULES = (bisect, collections, copy, functools, heapq, itertools, math, operator, statistics)
NAMES = {"np": np, "Fraction": Fraction, **{module.__name__: module for module in MODULES}}
IRRATIONAL = {math.sqrt(2): sqrt(2), -math.pi: -pi}
# Halves and quarters, on which floats are exact.
ENTRIES = {
    "bool": [True, False],
    "integer": [-3, -1, 0, 0, 1, 1, 2, 2, 4],
    "natural": [0, 1, 1, 2],
    "rational": [-2.5, -1.0, -0.25, 0.0, 0.5, 0.5, 1.5, 2.0, 3.0],
    "irrational": [*IRRATIONAL, 0.5, 1.0, 2.0],
    "infinite": [math.inf, -math.inf, 0.0, 1.5, 1.5],
}
MIXED = 2.0  # it becomes an int, so that arrays mix ints with rationals
SHAPES = [(), (0,), (1,), (2,), (3,), (3,), (3,), (4,), (1, 1), (0, 2), (2, 2), (2, 3), (3, 3), (3, 3), (2, 2, 2)]
TRUTHS = {"False": 0.0, "True": 1.0}
TOLERANCE = 1e-7
HALF_PRECISION = 4e-3  # numpy takes bools to float16
# On a mask these give numpy's own integers. They cannot overflow, and all other arithmetic widens them first.
BITWISE = r"[&|^]|>>|and_|or_|iand|ior|xor|rshift"
MAX_ITEMS = 20  # that are taken from an iterator


def draw(source, shape=None, kind=None):
    """Data of any kind. Mostly an array; sometimes its transpose, a symmetric one, a list or a Python number."""
    shape = source.choice(SHAPES) if shape is None else shape
    entries = ENTRIES[kind or source.choice(list(ENTRIES))]
    array = np.array(source.choices(entries, k=math.prod(shape)), dtype=type(entries[0])).reshape(shape)
    form = source.random()
    if form < (0.2 if shape else 0.8):
        return array.tolist()
    if shape in ((2, 2), (3, 3)) and form < 0.6:
        return array.T if form < 0.3 else np.where(np.tri(len(array), dtype=bool), array, array.T)
    return array


class Inputs:
    """Makes fresh arguments for one run, and knows the value of each symbol among them."""

    def __init__(self, mode):
        self.mode, self.builder, self.values = mode, Builder(), {}

    def fresh(self, x):
        if isinstance(x, np.ndarray):
            if self.mode is None or (x.dtype == bool and (self.mode == "plain" or not x.size)):
                return x.copy(order="K")
            result = np.empty_like(x, dtype=object)
            result.flat = [self._entry(int(v) if v == MIXED else v) for v in x.ravel().tolist()]
            return result
        if type(x) in (list, tuple):
            return type(x)(map(self.fresh, x))
        if type(x) is dict:
            return {name: self.fresh(value) for name, value in x.items()}
        return self._entry(x) if self.mode and type(x) is float else x

    def _entry(self, x):
        if type(x) is bool:
            return compare(">", self._entry(int(x)), 0)
        if math.isinf(x):
            return x
        value = IRRATIONAL[x] if x in IRRATIONAL else x if type(x) is int else Q(Fraction(x))
        if self.mode != "traced":
            return value
        symbol = self.builder.variable(len(self.values), integer=type(x) is int)
        self.values[symbol.term] = value
        return symbol


class Description:
    """What a run gave, as a list of facts. Numbers are floats, and everything else is text."""

    def __init__(self, interpreter, may_be_narrow):
        self.may_be_narrow = may_be_narrow
        self.interpreter, self.facts, self.arrays, self.tolerance = interpreter, [], [], TOLERANCE

    def add(self, x):
        if isinstance(x, np.ndarray | np.generic) and x.dtype in (np.float16, np.float32):
            self.tolerance = HALF_PRECISION
        if isinstance(x, np.ndarray):
            self.arrays += [x] if x.ndim else []  # a claim has a number in place of an array with no axis
            self._add_items(f"array{x.shape}" if x.ndim else None, x.flat)
        elif isinstance(x, dict):
            self._add_items("dict", x.items())
        elif isinstance(x, set | frozenset):
            self._add_items("set", sorted(x))
        elif isinstance(x, list | tuple | range | collections.deque):
            self._add_items(f"{'tuple' if isinstance(x, tuple) else type(x).__name__} of {len(x)}", x)
        elif isinstance(x, Iterator):
            self._add_items("iterator", itertools.islice(x, MAX_ITEMS))
        else:
            self.facts.append(self._fact(x))

    def _add_items(self, title, items):
        self.facts += [title] if title else []
        for item in items:
            self.add(item)

    def _fact(self, x):
        if is_symbolic(x):
            value = self.interpreter.value(x.term)
            x = bool(value) if x.boolean else value
        if is_truth(x):
            return str(bool(x))
        if not isinstance(x, int | float | np.number | Fraction | Real):
            return str(x) if isinstance(x, str | np.dtype) else "function" if callable(x) else type(x).__name__
        if self.interpreter is None or type(x) is int or (isinstance(x, float) and math.isinf(x)):
            return float(x)
        if not isinstance(x, Real):
            return float(x) if self.may_be_narrow and isinstance(x, np.integer) else f"the inexact {x!r}"
        ball = enclosure(number(x))
        if isinstance(x, Ball) and not ball.rad() < TOLERANCE * (1 + abs(ball.mid())):
            raise Tie
        return float(ball.mid())


@functools.cache
def _function(source, exact):
    body = source if "return" in source else f"return {source}"
    text = f"def run(a=None, b=None, c=None, given=(), options=None):\n    {body}"
    text = "import numpy as np\n" * bool(re.search(r"np\.[rc]_\[", source)) + text  # which the rewrite must see
    code, names = compile_exact(text, "audit.py") if exact else (compile(text, "audit.py", "exec"), {})
    names |= NAMES | {"__name__": f"{PREFIX}audit" if exact else "audit"}
    exec(code, names)
    return names["run"]


def _run(source, arguments, mode):
    inputs = Inputs(mode)
    arguments = inputs.fresh(arguments)
    result = _function(source, bool(mode))(**arguments)
    interpreter = Interpreter(inputs.values) if mode else None
    found, left = (Description(interpreter, bool(re.search(BITWISE, source))) for _ in range(2))
    found.add(result)
    left.add(arguments)
    for entry in state.recorder.entries if mode else ():
        if not interpreter.value(entry.value.term):
            raise Undefined
    found.shared = [np.shares_memory(x, y) for x in found.arrays for y in left.arrays]
    found.left, found.mode = left.facts, mode
    found.has_empty = any(not x.size for x in left.arrays)
    found.numbers = [TRUTHS.get(fact, fact) for fact in found.facts + left.facts]
    return found


def in_python(source, arguments):
    """None if Python raises."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _run(source, arguments, None)
    except Exception:
        return None


def in_claim(source, arguments, mode):
    """The exception, if the claim ends in one."""
    state.recorder, state.guarded = Recorder(SimpleNamespace(code=None)), True
    state.tracing, state.detailed, state.branches = mode == "traced", mode != "plain", Branches()
    try:
        with reading(0):
            found = _run(source, arguments, mode)
        return state.signal or found
    except Exception as error:
        return error
    finally:
        state.recorder, state.signal, state.branches = None, None, Branches()
        state.guarded = state.tracing = state.detailed = False


def _agree(ours, theirs, tolerance):
    return len(ours) == len(theirs) and all(
        x == y or (type(x) is float is type(y) and math.isclose(x, y, rel_tol=tolerance, abs_tol=tolerance))
        for x, y in zip(ours, theirs)
    )


def difference(found, expected):
    if not _agree(found.facts, expected.facts, expected.tolerance):
        return f"gives {found.facts}, not {expected.facts}"
    if not _agree(found.left, expected.left, expected.tolerance):
        return f"leaves {found.left}, not {expected.left}"
    if found.mode == "plain" and [x.dtype == bool for x in found.arrays] != [x.dtype == bool for x in expected.arrays]:
        return "differs in which arrays have the dtype bool"
    if any(x.dtype.kind in "iufc" for x in found.arrays) and not found.may_be_narrow:
        return "gives an array that wraps or rounds"
    # It makes no difference whether an array that cannot be changed is a view.
    if found.shared != expected.shared and all(array.flags.writeable for array in found.arrays):
        return f"shares memory as {found.shared}, not {expected.shared}"
    return None


class Audit:
    """Counts the answers in each mode, and collects those that differ."""

    def __init__(self):
        self.wrong, self.answered, self._others = [], collections.Counter(), itertools.cycle(MODES[1:])

    def compare(self, source, arguments, widened=None):
        """Whether both gave an answer. The claim's may instead be Python's answer on the `widened` arguments."""
        if (expected := in_python(source, arguments)) is None:
            return False
        # A detailed run cannot tell an empty mask from an empty array of numbers. No verdict rests on it.
        for mode in ("plain", "traced" if expected.has_empty else next(self._others)):
            if isinstance(found := in_claim(source, arguments, mode), Exception):
                return mode != "plain"
            self.answered[mode] += 1
            problem = difference(found, expected)
            if problem and widened and (wide := in_python(source, widened)):
                problem = problem if not _agree(found.numbers, wide.numbers, wide.tolerance) else None
            if problem:
                self.wrong.append(" ".join(f"{source} [{mode}] on {arguments} {problem}".split()))
                break
        return True


def widen(x):
    """With floats for its integers and bools. numpy rounds what it stores among these, and a claim does not."""
    return np.asarray(x, dtype=float) if isinstance(x, np.ndarray) else np.asarray(x, dtype=float).tolist()


def has_infinite_entry(call):
    data = [x for x in (*call["given"], *call["options"].values()) if isinstance(x, list | np.ndarray)]
    return any(np.isinf(part).any() for x in data for part in (x if isinstance(x, list) else [x]))
