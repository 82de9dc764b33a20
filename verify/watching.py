"""`verify check --watch`: waits for an edit to any file that the last run may have depended on."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from verify.loading.collect import PAPERS
from verify.loading.loader import root_folder

INTERVAL = 0.3  # seconds between looks

States = dict[str, tuple[int, int, int] | None]


class Watcher:
    def __init__(self, paths: list[str], papers: bool) -> None:
        given = paths or ["claims"] * (not papers)
        self.folders = {root_folder(Path(path).resolve()) for path in given} | ({PAPERS} if papers else set())
        self.others: set[str] = set()  # data files, and helpers outside the folders
        self.begin()

    def begin(self) -> None:
        """Before a run, so that an edit during it is not missed."""
        self.started, self.before = time.time_ns(), self._states()

    def wait(self, used: Iterable[str]) -> None:
        """Returns once something has changed, and has then stayed as it is for a moment."""
        for file in set(used) - self.before.keys():
            self.others.add(file)
            state = _state(file)
            self.before[file] = state if state and state[0] < self.started else None
        while (now := self._states()) == self.before:
            time.sleep(INTERVAL)
        while now != self.before:
            time.sleep(INTERVAL)
            self.before, now = now, self._states()

    def _states(self) -> States:
        return {file: _state(file) for file in (*self.others, *self._sources())}

    def _sources(self) -> Iterator[str]:
        for top in self.folders:
            for folder, inner, files in os.walk(top):
                is_environment = "pyvenv.cfg" in files
                inner[:] = [name for name in inner if not (is_environment or name.startswith((".", "__")))]
                yield from (os.path.join(folder, file) for file in files if file.lower().endswith(".py"))


def _state(file: str) -> tuple[int, int, int] | None:
    with suppress(OSError):
        status = os.stat(file)
        return status.st_mtime_ns, status.st_size, status.st_ino
    return None
