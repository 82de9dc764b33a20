"""Every run starts from the same state: what a run can reach is lent to it, and put back as it was afterwards."""

import io
import pickle
import random
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from functools import partial
from types import CellType, FunctionType, SimpleNamespace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from verify.numbers.foreign import FLINT_STRUCTURES
from verify.numbers.state import misuse
from verify.usercode.reach import ATOMS, is_cache, is_library_state, is_user_module, names_in, reachable, slot_values
from verify.usercode.sources import RUNTIME, is_users

T = TypeVar("T")
LARGE = 2000  # entries; to compare more than this after each run would cost more than the run
MAX_SNAPSHOTS = 4096


class _Saved(NamedTuple):
    """State that is not a plain container."""

    read: Callable[[], Any]
    value: Any
    put_back: Callable[[], Any]


class _Snapshot:
    def __init__(self, name: str, owner: Any) -> None:
        self.owner = owner  # kept, so that its id stays its own
        self.containers: list[Any] = []
        self.others: list[_Saved] = []
        self.caches: list[Any] = []
        self.refusal = ""  # why it cannot be put back
        self.entries = self.loans = 0
        for found_in, x in reachable(name, owner):
            self._save(found_in, x)
        self.copies = [copy(container) for container in self.containers]
        self.dicts = [container for container in self.containers if isinstance(container, dict) and container]
        self.orders = list(map(list, self.dicts))  # which == ignores
        self.is_empty = not (self.containers or self.others or self.caches or self.refusal)
        self.large = self.entries + sum(map(len, self.containers)) > LARGE

    def _save(self, name: str, x: Any) -> None:
        if isinstance(x, list | dict | set | deque | bytearray):
            self.containers.append(x)
        elif isinstance(x, np.ndarray):
            self.entries += x.size
            self.others.append(_Saved(x.tobytes, x.tobytes(), partial(np.copyto, x, x.copy())))
        elif isinstance(x, Iterator) and not (isinstance(x, io.IOBase) and not x.closed and x.writable()):
            self.refusal = f"{name} holds an iterator, which one run would use up for the next. Make it a list."
        elif is_user_module(x) or isinstance(x, SimpleNamespace):
            self.containers.append(vars(x))
        elif type(x) is FunctionType and RUNTIME in x.__globals__ and names_in(x.__code__).assigns_globals:
            self.containers.append(x.__globals__)
        elif is_cache(x):
            self.caches.append(x)
        elif (access := _access(x)) is not None:
            read, write = access
            self.others.append(_Saved(read, read(), partial(write, read())))
        elif id(x) in _spoiled:
            self.refusal = (
                f"{name} holds a {type(x).__name__} that a run has changed, and that cannot be put back for the next. "
                "Make it inside the claim."
            )
        elif is_library_state(x) and not hasattr(x, "__dict__"):
            self.others.append(_Saved(partial(_image, x), _image(x), partial(_spoil, x, _image(x))))

    def has_changed(self) -> bool:
        try:  # entries that are still the same objects are not compared
            if self.containers != self.copies or list(map(list, self.dicts)) != self.orders:
                return True
            return any(saved.read() != saved.value for saved in self.others)
        except Exception:
            return True

    def restore(self) -> None:
        for container, before in zip(self.containers, self.copies):
            container.clear()
            (container.update if isinstance(container, dict | set) else container.extend)(before)
        for saved in self.others:
            with suppress(ValueError):  # an array that is read-only has not changed
                saved.put_back()


def _access(x: Any) -> tuple[Callable[[], Any], Callable[[Any], Any]] | None:
    """How to read and write its state, if it has any of its own."""
    if isinstance(x, CellType) and x != CellType():
        return lambda: [x.cell_contents], lambda before: setattr(x, "cell_contents", *before)
    if isinstance(x, random.Random):
        return x.getstate, x.setstate
    if "numpy.random" in sys.modules and isinstance(x, np.random.Generator):
        return lambda: x.bit_generator.state, partial(setattr, x.bit_generator, "state")
    if "numpy.random" in sys.modules and isinstance(x, np.random.RandomState):
        return lambda: [np.asarray(part).tolist() for part in x.get_state()], lambda before: x.set_state(tuple(before))
    if type(x) in FLINT_STRUCTURES and hasattr(x, "nrows"):
        return x.entries, partial(_set_entries, x)
    if isinstance(x, type):
        return (lambda: dict(vars(x)), partial(_set_attributes, x, vars)) if is_users(x) else None
    if is_users(type(x)) and hasattr(type(x), "__slots__"):
        return partial(slot_values, x), partial(_set_attributes, x, slot_values)
    return None


def reader_of(x: Any) -> Callable[[], Any] | None:
    """A function whose value changes when x does, for an x that is no list, dict or array of objects."""
    if isinstance(x, set | bytearray):
        return x.copy
    if isinstance(x, np.ndarray):
        return x.tobytes
    if access := _access(x):
        return access[0]
    return partial(_image, x) if is_library_state(x) and not hasattr(x, "__dict__") else None


def _set_entries(matrix: Any, entries: list[Any]) -> None:
    for place, entry in enumerate(entries):
        matrix[divmod(place, matrix.ncols())] = entry


def _image(x: Any) -> Any:
    """Enough of an object to notice a change, though not to undo it."""
    try:
        return repr(x) if type(x) in FLINT_STRUCTURES else pickle.dumps(x)
    except Exception:
        return repr(x)


def _spoil(x: Any, image: Any) -> None:
    if _image(x) != image:
        _spoiled[id(x)] = x


def _set_attributes(x: Any, read: Callable[[Any], Any], before: dict[str, Any]) -> None:
    now = dict(read(x))
    for name in now.keys() - before.keys():
        delattr(x, name)
    for name, value in before.items():
        if now.get(name, now) is not value:
            setattr(x, name, value)


_spoiled: dict[int, Any] = {}  # changed for good, so no later run may have them
_snapshots: dict[int, _Snapshot] = {}
_lent: dict[int, _Snapshot] = {}  # to the run in hand
_unchecked: dict[int, _Snapshot] | None = None  # large ones, while `undisturbed` answers for them
_disturbed = False
_emptied: list[Any] = []  # the caches that the last run left empty
originals: dict[int, tuple[Any, Any]] = {}  # by its id, each copy that the run in hand was given, and its original


def lend(name: str, x: Any) -> None:
    """After the run in hand, or the next one, `x` and all that it reaches will be as they are now."""
    if type(x) in ATOMS or id(x) in _lent:
        return
    if id(x) not in _snapshots:
        if len(_snapshots) >= MAX_SNAPSHOTS:
            _snapshots.clear()
        _snapshots[id(x)] = _Snapshot(name, x)
    snapshot = _snapshots[id(x)]
    if snapshot.refusal:
        misuse(snapshot.refusal)
    if not snapshot.is_empty:
        _lent[id(x)] = snapshot


def keeps_work(function: Callable[..., Any]) -> bool:
    """Whether one run of it can spare later runs some work. All that it reaches is put back, except a cache."""
    return any(is_cache(x) for _, x in reachable("", function))


def take_back() -> bool:
    """Ends a run. True if it must be made again: it changed something, and may have read a cache filled before that."""
    global _disturbed, _emptied
    originals.clear()
    if not (_lent or _emptied):
        return False
    changed = False
    for key, snapshot in _lent.items():
        if snapshot.large and _unchecked is not None:
            _unchecked[key] = snapshot
            snapshot.loans += 1
            if snapshot.loans.bit_count() == 1 and snapshot.has_changed():  # after 1, 2, 4, 8, ... runs
                changed = _disturbed = True
        elif snapshot.containers or snapshot.others:
            changed = changed or snapshot.has_changed()
    caches = [cache for snapshot in _lent.values() for cache in snapshot.caches] if changed else []
    stale, _emptied = any(cache not in _emptied for cache in caches), caches
    if changed:
        _restore([*(_unchecked or {}).values(), *_lent.values()])
    _lent.clear()
    return stale


def _restore(snapshots: list[_Snapshot]) -> None:
    global _disturbed
    _disturbed |= any(snapshot.has_changed() for snapshot in (_unchecked or {}).values())
    # One that was taken during a run may have seen a change, so the earliest has the last word.
    for snapshot in reversed(snapshots):
        snapshot.restore()
        for cache in snapshot.caches:  # its entries may have been computed from the changed state
            cache.cache_clear()
    _snapshots.clear()
    if _unchecked:
        _unchecked.clear()


def undisturbed(work: Callable[[], T], forget: Callable[[], None]) -> T:
    """Does many runs, and looks at large tables only now and then.

    If one did change, later runs may have seen that: `forget` drops what they left, and the work is done again.
    """
    global _unchecked, _disturbed
    if _unchecked is not None:
        return work()
    _unchecked, _disturbed = {}, False
    try:
        result = work()
    except Exception:
        if _was_undisturbed():
            raise
    else:
        if _was_undisturbed():
            return result
    forget()
    return work()


def _was_undisturbed() -> bool:
    global _unchecked
    assert _unchecked is not None
    if any(snapshot.has_changed() for snapshot in _unchecked.values()):
        _restore(list(_unchecked.values()))
    _unchecked = None
    return not _disturbed
