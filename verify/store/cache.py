"""Keeps results in `.verify_cache/`, one file of plain data for each. Whatever goes wrong with it is a miss."""

import functools
import hashlib
import os
import platform
import re
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from verify.loading.collect import PACKAGE, PAPERS
from verify.meaning.identity import Span
from verify.meaning.reads import state_of
from verify.results import ClaimResult, Place

FOLDER = ".verify_cache"
SWITCH = "VERIFY_NO_CACHE"  # an environment variable that does what --no-cache does
MAX_ENTRIES, MAX_BYTES = 5000, 256 * 2**20  # past either, those that were used longest ago go
OURS = re.compile(r"[0-9a-f]{64}(\.[0-9a-f]{32})?")  # an entry, or one that is being written
SEAL_BYTES = 32

Stored = TypeVar("Stored", bound=msgspec.Struct)


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    result: ClaimResult
    certificates: dict[int, bytes]
    unreported: dict[str, dict[int, bytes]]  # those of the lemmas that were checked for its sake alone
    spans: list[Span]
    inputs: dict[str, str]  # the state of each file and environment variable that it read
    awaited: dict[str, str]  # the stamp of each claim that it waited for


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder, self.grown = folder, False

    @classmethod
    def here(cls, wanted: bool = True) -> "Cache | None":
        with suppress(OSError):  # the working folder may be gone
            return cls(Path.cwd() / FOLDER) if wanted and os.environ.get(SWITCH, "") in ("", "0") else None
        return None

    def key(self, *parts: Any) -> str:
        return hashlib.sha256(_installation() + ascii(msgspec.to_builtins(parts)).encode()).hexdigest()

    def read(self, key: str, kind: type[Stored]) -> Stored | None:
        path = self.folder / key
        with suppress(OSError, ValueError, msgspec.DecodeError, RecursionError):
            content = path.read_bytes() if path.is_file() and path.stat().st_size <= MAX_BYTES else b""
            if content[:SEAL_BYTES] == _seal(key, content[SEAL_BYTES:]):
                with suppress(OSError):
                    path.touch()
                return msgspec.json.decode(content[SEAL_BYTES:], type=kind)
        return None

    def write(self, key: str, entry: msgspec.Struct) -> None:
        scratch = self.folder / f"{key}.{uuid.uuid4().hex}"
        with suppress(OSError, ValueError, TypeError, OverflowError, msgspec.MsgspecError, RecursionError):
            content = msgspec.json.encode(entry)
            if msgspec.json.decode(content, type=type(entry)) != entry:  # a hit must be just what a fresh run gives
                return
            self.folder.mkdir(exist_ok=True)
            if not (ignore := self.folder / ".gitignore").exists():
                ignore.write_text("*\n")
            try:
                scratch.write_bytes(_seal(key, content) + content)
                scratch.replace(self.folder / key)
            finally:
                scratch.unlink(missing_ok=True)
            self.grown = True

    def prune(self) -> None:
        if not self.grown:
            return
        self.grown, total = False, 0
        with suppress(OSError):  # another run may be pruning too
            files = [(file.stat(), file) for file in self.folder.iterdir() if OURS.fullmatch(file.name)]
            for count, (status, file) in enumerate(sorted(files, key=lambda pair: -pair[0].st_mtime_ns), 1):
                total += status.st_size
                if count > MAX_ENTRIES or total > MAX_BYTES:
                    file.unlink(missing_ok=True)


def are_unchanged(inputs: dict[str, str]) -> bool:
    return all(state_of(name) == state for name, state in inputs.items())


def _seal(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()


@functools.cache
def _installation() -> bytes:
    """Python, the release of every installed library, and our own source."""
    state = hashlib.sha256(f"{sys.version} {platform.machine()}".encode())
    releases = set()
    for folder in sys.path:
        with suppress(OSError):
            releases |= {name for name in os.listdir(folder) if name.endswith((".dist-info", ".egg-info"))}
    state.update(ascii(sorted(releases)).encode())
    for file in sorted(PACKAGE.rglob("*.py")):
        if not file.is_relative_to(PAPERS):
            state.update(hashlib.sha256(file.read_bytes()).digest())
    return state.digest()


def move_lines(result: ClaimResult, then: list[Span], now: list[Span]) -> bool:
    """Moves each line with the function that it is in. False if one is in none, or if that is ambiguous."""
    for place in list({id(place): place for place in _places(result)}.values()):
        around = [(a, b) for a, b in zip(then, now) if a.file == place.file and 0 <= place.line - a.line < a.length]
        shifts = {b.line - a.line for a, b in around}
        if len(shifts) != 1:
            return False
        place.line += shifts.pop()
    return True


def _places(value: Any) -> Iterator[Place]:
    if isinstance(value, Place):
        yield value
    elif isinstance(value, msgspec.Struct | list):
        for item in value if isinstance(value, list) else msgspec.structs.astuple(value):
            yield from _places(item)
