"""What the two sides of a branch can change. A trace runs both, so it must undo one and then merge them."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from operator import is_
from types import CellType, FunctionType, SimpleNamespace
from typing import Any, NoReturn

import numpy as np

from verify.language.statements import is_truth
from verify.numbers.state import Untraceable, interrupt, state
from verify.numbers.values import Q, Real
from verify.usercode.lending import reader_of
from verify.usercode.reach import is_user_module, names_in, reachable
from verify.usercode.sources import RUNTIME, is_users

MAX_WORK = 3_000_000  # in one trace: entries that are read, and `OBJECT_WORK` for each object that is looked into
OBJECT_WORK = 10

Contents = dict[int, list[Any]]  # by the id of each holder


class Unmergeable(Exception):
    """No one value stands for both."""


def give_up(why: str) -> NoReturn:
    interrupt(Untraceable(f"a branch on a variable cannot be traced, since {why}"))


def _charge(work: int) -> None:
    state.branches.work += work
    if state.branches.work > MAX_WORK:
        give_up("there are too many such branches, or they can reach too much data")


def _read(holder: Any) -> list[Any]:
    if type(holder) is CellType:
        return [] if holder == CellType() else [holder.cell_contents]
    if isinstance(holder, dict):
        return [*holder, *holder.values()]
    return list(holder.flat if isinstance(holder, np.ndarray) else holder)


def _write(holder: Any, items: list[Any]) -> None:
    if type(holder) is CellType:
        setattr(holder, "cell_contents", *items) if items else delattr(holder, "cell_contents")
    elif isinstance(holder, np.ndarray):
        for place, item in zip(np.ndindex(holder.shape), items):
            holder[place] = item
    elif isinstance(holder, dict):
        _write_dict(holder, items[: len(items) // 2], items[len(items) // 2 :])
    else:
        holder.clear()
        holder.extend(items)


def _write_dict(holder: dict[Any, Any], keys: list[Any], values: list[Any]) -> None:
    """In place, since a loop may be going through it."""
    if any(old is not new and old != new for old, new in zip(holder, keys)):
        give_up("one side takes a key out of a dict")
    for key in list(holder)[len(keys) :]:
        del holder[key]
    for key, value in zip(keys, values):
        holder[key] = value


def _same(first: list[Any], second: list[Any]) -> bool:
    return len(first) == len(second) and all(map(is_, first, second))


def _holder_in(x: Any) -> Any:
    """The cell or container in which x keeps what can be merged, or None."""
    if isinstance(x, CellType | list | dict | deque):
        return x
    if isinstance(x, np.ndarray) and x.dtype == object:
        return x.base if isinstance(x.base, np.ndarray) else x  # so that a view made later is nothing new
    if is_user_module(x) or isinstance(x, SimpleNamespace):
        return vars(x)
    if type(x) is FunctionType and RUNTIME in x.__globals__ and names_in(x.__code__).assigns_globals:
        return x.__globals__
    return None


def _form_of(x: Any) -> Any:
    """What an assignment can change in it, beside its entries."""
    if isinstance(x, np.ndarray):
        return x.shape, x.dtype
    return type(x), x.default_factory if isinstance(x, defaultdict) else None


class Memory:
    """All that some code can reach. `variables` are the cells of its own local variables."""

    def __init__(self, variables: frozenset[int] = frozenset()) -> None:
        self.variables = variables
        self.holders: dict[int, Any] = {}
        self.forms: dict[int, tuple[Any, Any]] = {}
        self.fixed: dict[int, tuple[Any, Callable[[], Any], Any]] = {}  # what cannot be merged, and so must not change

    def watch(self, root: Any) -> Contents:
        """Returns the contents of the holders that are new to it."""
        new = {}
        for name, x in reachable("a value", root):
            _charge(OBJECT_WORK)
            if isinstance(x, Iterator):
                give_up(f"one side could use up the iterator in {name}; make it a list")
            if isinstance(x, np.ndarray | defaultdict) or is_users(type(x)):
                self.forms.setdefault(id(x), (x, _form_of(x)))
            if (holder := _holder_in(x)) is not None:
                if id(holder) not in self.holders:
                    self.holders[id(holder)], new[id(holder)] = holder, _read(holder)
            elif id(x) not in self.fixed and (read := reader_of(x)):
                self.fixed[id(x)] = x, read, read()
        return new

    def contents(self) -> Contents:
        for x, read, before in self.fixed.values():
            if read() != before:
                give_up(f"it changes a {type(x).__name__}")
        for x, form in self.forms.values():
            if _form_of(x) != form:
                give_up(f"it changes the shape or the class of a {type(x).__name__}")
        contents = {key: _read(holder) for key, holder in self.holders.items()}
        _charge(len(contents) + sum(map(len, contents.values())))
        return contents

    def _changes(self, earlier: Contents) -> Contents:
        now = self.contents()
        return {key: now[key] for key, items in earlier.items() if not _same(items, now[key])}

    def has_changed(self, earlier: Contents) -> bool:
        return bool(self._changes(earlier))

    def restore(self, earlier: Contents) -> None:
        for key in self._changes(earlier):
            _write(self.holders[key], earlier[key])

    def merge(self, selector: Any, other: Contents) -> None:
        """Each entry becomes that of `other` where the selector holds."""
        for key, now in self._changes(other).items():
            holder = self.holders[key]
            try:
                if isinstance(holder, dict) and not _same_keys(other[key], now):
                    raise Unmergeable
                _write(holder, _merged_items(selector, other[key], now))
            except Unmergeable:
                if key not in self.variables:
                    give_up(f"its sides leave a {type(holder).__name__} with other lengths or kinds of entry")
                _write(holder, [])  # most such variables are never read again, and reading one ends the trace


def _same_keys(first: list[Any], second: list[Any]) -> bool:
    return first[: len(first) // 2] == second[: len(second) // 2]


def _merged_items(selector: Any, first: Any, second: Any) -> list[Any]:
    if len(first) != len(second):
        raise Unmergeable
    return [merged(selector, a, b) for a, b in zip(first, second)]


def merged(selector: Any, a: Any, b: Any) -> Any:
    """The value that is `a` where the selector holds, and `b` elsewhere. Raises Unmergeable."""
    kind = type(a)
    if a is b or (kind is type(b) and kind in (int, Q, str) and a == b):
        return a
    if all(type(x) is int or isinstance(x, Real) or is_truth(x) for x in (a, b)) and is_truth(a) == is_truth(b):
        return selector.select(a, b)
    if kind is type(b) is tuple:
        return _stand_in(tuple(_merged_items(selector, a, b)))
    if not (kind is type(b) is np.ndarray and a.shape == b.shape and a.dtype == b.dtype == object):
        raise Unmergeable  # a list too, since nothing could keep it from being changed
    both = np.empty(a.shape, dtype=object)
    _write(both, _merged_items(selector, a.ravel(), b.ravel()))
    # In a run the result is one of the two, so a change to any of them would show in another.
    for array in (a, b, both, a.base, b.base):
        if isinstance(array, np.ndarray) and array.flags.writeable:
            array.flags.writeable = False
            state.branches.locked.append(array)
    freeze([a, b])  # an older view of one can still be written to
    return _stand_in(both)


def _stand_in(both: Any) -> Any:
    state.branches.stand_ins[id(both)] = both
    return both


def freeze(x: Any) -> None:
    """The trace is good only if all that x reaches is still the same at its end."""
    memory = Memory()
    contents = memory.watch(x)
    state.branches.frozen.append(lambda: not memory.has_changed(contents))
