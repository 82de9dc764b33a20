"""Sees the data files and environment variables that a claim reads while it runs.

What a file reads while it loads needs no watching, since it ends up in constants.
"""

import functools
import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from verify.meaning.digests import digest
from verify.usercode.sources import RUNTIME

VARIABLE = "$"  # begins the name of an environment variable among the inputs
ABSENT = "absent"
WRITING = os.O_WRONLY | os.O_RDWR
LISTING = frozenset(("os.listdir", "os.scandir"))
UNSEEN = frozenset(("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "socket.connect", "sqlite3.connect"))
# On the way from the user's code to a read, these show that it is not for data.
MACHINERY = ("importlib", "linecache", "numba", "hypothesis", "warnings", "verify.loading")
MESSENGERS = ("os", "collections.abc", "posixpath", "pathlib", "verify.exact")  # they fetch a variable for the user


@dataclass
class Reads:
    inputs: dict[str, str] = field(default_factory=dict)  # the state of each, by its absolute path or "$NAME"
    unsteady: bool = False  # these do not account for all that it saw
    whole_environment: bool = False  # it went through every variable, and these must not all be listed
    identities: set[str] = field(default_factory=set)  # of the claim, as each worker loaded it

    def add(self, other: "Reads") -> None:
        changed = [name for name, state in other.inputs.items() if self.inputs.setdefault(name, state) != state]
        self.identities |= other.identities
        self.unsteady |= other.unsteady or bool(changed)


_current: Reads | None = None
_ever = False


def state_of(name: str) -> str:
    """A digest of a file, of a folder's list of names, or of an environment variable."""
    if name.startswith(VARIABLE):
        return digest(os.environ[name[1:]]) if name[1:] in os.environ else ABSENT
    try:
        if os.path.isdir(name):
            return digest(*sorted(os.listdir(name)))
        if not os.path.isfile(name):  # a pipe or a device must not be read twice
            return ABSENT
        with open(name, "rb") as file:
            return digest(hashlib.file_digest(file, "sha256").digest())
    except (OSError, ValueError):
        return ABSENT


def anything_was_read() -> bool:
    """By any code of the user's in this process, even while it loaded."""
    return _ever


@contextmanager
def watching() -> Iterator[Reads]:
    global _current
    reads = _current = Reads()
    try:
        yield reads
    finally:
        _current = None
        reads.add(Reads({name: state_of(name) for name in reads.inputs}))  # it may have been edited meanwhile


@functools.cache
def install() -> None:
    """For the rest of this process's life, so only in a worker."""
    sys.addaudithook(_audit)
    os.environ.__class__ = _Environment


def _callers() -> list[str] | None:
    """The modules between here and the user's code, or None if that is not running."""
    frame: FrameType | None = sys._getframe(1)
    modules = []
    while frame is not None and RUNTIME not in frame.f_globals:
        if frame.f_code is state_of.__code__:
            return None
        modules.append(str(frame.f_globals.get("__name__")))
        frame = frame.f_back
    if frame is None or any(module.lstrip("_").removeprefix("frozen_").startswith(MACHINERY) for module in modules):
        return None
    return [module for module in modules if module != __name__]


def _record(name: str | None, unsteady: bool = False) -> None:
    global _ever
    _ever = True
    if _current is not None:
        _current.unsteady |= unsteady or name is None
        if name is not None and name not in _current.inputs:
            _current.inputs[name] = state_of(name)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if (event != "open" and event not in LISTING and event not in UNSEEN) or _callers() is None:
        return
    writing = event == "open" and arguments[2] & WRITING
    if event in UNSEEN or writing or isinstance(arguments[0], int):
        _record(None)
    else:
        path = os.path.abspath(os.fsdecode(arguments[0] or "."))
        _record(path, unsteady=os.path.exists(path) and not os.path.isfile(path))


class _Environment(os._Environ):
    def __getitem__(self, name: str) -> str:
        if self._is_asked() and not (_current and _current.whole_environment):
            _record(VARIABLE + name)
        return super().__getitem__(name)

    def __iter__(self) -> Iterator[str]:
        if self._is_asked():
            _record(None)
            if _current:
                _current.whole_environment = True
        return super().__iter__()

    def _is_asked(self) -> bool:
        return (callers := _callers()) is not None and all(module.startswith(MESSENGERS) for module in callers)
