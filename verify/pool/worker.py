"""Keeps the child processes that run units, so that a claim or a solver can be killed without harm to the rest.

Each child is a fresh interpreter that runs `verify.worker_main`. This side passes bytes only, and imports
nothing heavy, so that it can start children early, and can run inside a Dask worker.
"""

import atexit
import os
import platform
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from multiprocessing import Pipe
from typing import Any, Literal, NamedTuple

from verify.errors import UsageError

ON_UNIX = hasattr(os, "register_at_fork")
# A fixed hash seed gives sets of strings one order. One thread each, since the workers fill the cores.
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONOPTIMIZE": "",
    "VERIFY_WORKER": "1",
}
# The search's descent calls OpenBLAS, which has other kernels, that round differently, for each kind of processor.
if platform.machine() in ("x86_64", "amd64"):
    ENVIRONMENT["OPENBLAS_CORETYPE"] = "Prescott"  # those that all of them can run
# Collecting garbage among the imports would only slow the start.
START = "import gc; gc.disable(); from verify.worker_main import main; main"
LOADING = 20.0  # seconds that a file may take to load, however short the timeout


class Request(NamedTuple):
    run: str  # names the run, so that it can be abandoned
    call: bytes  # the unit, with each root of claim files replaced by its name
    roots: dict[str, bytes | None]  # by name; None in the hope that the worker has it already
    seconds: float
    processor_seconds: float | None
    memory: int  # bytes


class Lead(NamedTuple):
    """An instance that fails. A unit sends it at once, in case the unit never ends."""

    outcome: str
    values: dict[str, Any]


class Reply(NamedTuple):
    ending: Literal["done", "overdue", "overworked", "died", "needs roots", "abandoned", "cannot start"]
    result: bytes = b""
    seconds: float = 0.0
    cause: str = ""  # of a death
    loading: str = ""  # the file that it was loading when it ended
    leads: tuple[Lead, ...] = ()


_changed = threading.Condition()
_alive: set["_Worker"] = set()
_starting: set["_Worker"] = set()
_idle: list["_Worker"] = []
_busy: dict["_Worker", str] = {}  # with its run
_waiting: list[str] = []  # the run of each thread that wants a worker
_abandoned: set[str] = set()
_searching = True  # whether new workers load the compiled code before they report that they are ready


class _Worker:
    def __init__(self) -> None:
        self.line, other_end = Pipe()
        # Nothing is written to the child's standard input. It closes when this process ends, in whatever way.
        with other_end:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"{START}({other_end.fileno()}, {_searching})"],
                stdin=subprocess.PIPE,
                stdout=2,  # what a claim prints is kept apart from the results
                pass_fds=[other_end.fileno()],
                env=os.environ | ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                start_new_session=True,  # Ctrl-C is for the parent, which stops its children
            )
        self.roots: set[str] = set()
        self.run = ""
        self.ready = self.worn = False
        _alive.add(self)
        _starting.add(self)
        threading.Thread(target=self._wait_until_ready, daemon=True).start()

    def _wait_until_ready(self) -> None:
        """The first start compiles the batch evaluator, which is no claim's time."""
        with suppress(EOFError, OSError):
            self.ready = self.line.recv()
        with _changed:
            _starting.discard(self)
            if self in _alive:
                _idle.insert(0, self)
            _changed.notify_all()

    def call(self, request: Request) -> Reply:
        if not self.ready:
            return Reply("cannot start", cause=self._cause())
        roots = {name: root for name, root in request.roots.items() if name not in self.roots}
        if None in roots.values():
            return Reply("needs roots")
        # A worker outlives its run, and the caller's surroundings may have changed since the last.
        surroundings = None if request.run == self.run else _surroundings()
        started, loading, leads = time.monotonic(), "", list[Lead]()

        def seconds_left() -> float:
            allowed = max(request.seconds, LOADING) if loading else request.seconds
            return max(started + allowed - time.monotonic(), 0)

        try:
            self.line.send((request._replace(roots=roots), surroundings))
            self.run, self.roots = request.run, self.roots | roots.keys()
            while self.line.poll(seconds_left()):
                match self.line.recv():
                    case str(file):
                        started, loading = time.monotonic(), file
                    case Lead() as lead:
                        leads.append(lead)
                    case (result, worn):
                        self.worn = worn
                        return Reply("done", result, time.monotonic() - started, leads=tuple(leads))
            return Reply("overdue", seconds=time.monotonic() - started, loading=loading, leads=tuple(leads))
        except (EOFError, OSError):
            seconds, cause = time.monotonic() - started, self._cause()
            return Reply("overworked" if cause == "signal SIGPROF" else "died", b"", seconds, cause, loading)

    def _cause(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(1)
        status = self.kill()
        names = {known.value: known.name for known in signal.Signals}
        return f"signal {names.get(-status, -status)}" if status < 0 else f"exit status {status}"

    def kill(self) -> int:
        """Ends it, with any process that a claim started."""
        with _changed:
            if self in _alive:
                _alive.discard(self)
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self.process.pid, signal.SIGKILL)
        return self.process.wait()

    def close(self) -> None:
        self.kill()
        self.line.close()
        if self.process.stdin:
            self.process.stdin.close()


def _surroundings() -> tuple[str, dict[str, str], list[str]]:
    try:
        folder = os.getcwd()
    except FileNotFoundError:
        folder = os.sep
    return folder, os.environ | ENVIRONMENT, [entry for entry in sys.path if entry]


def require_unix() -> None:
    if not ON_UNIX:
        raise UsageError(
            "Checking claims needs Linux or another Unix, so on Windows use WSL. "
            "`verify report --from` and `verify explore --from` work here."
        )


def refuse_inside() -> None:
    if os.environ.get("VERIFY_WORKER"):
        raise UsageError(
            'verify.check was called while a claim file was loading. Put it under `if __name__ == "__main__":`.'
        )


def start(searching: bool = True) -> None:
    """Starts a worker early, so that it loads while the caller does. A run meets any failure again, and reports it."""
    global _searching
    _searching = searching
    with _changed, suppress(OSError):
        if ON_UNIX and not _alive:
            _Worker()


def _take(run: str) -> "_Worker | None":
    """Whichever is free first: one that is starting, or one that is busy now."""
    with _changed:
        _waiting.append(run)
        try:
            while run not in _abandoned:
                if _idle:
                    worker = _idle.pop()
                    if worker.ready and worker.process.poll() is not None:
                        worker.close()
                        continue
                    _busy[worker] = run
                    return worker
                if len(_starting) < len(_waiting):
                    _Worker()
                _changed.wait()
            return None
        finally:
            _waiting.remove(run)


def perform(request: Request) -> Reply:
    """Safe to call from many threads. A unit is pure, so one whose worker died is given a second one."""
    reply = _attempt(request)
    return _attempt(request) if reply.ending == "died" else reply


def _attempt(request: Request) -> Reply:
    try:
        worker = _take(request.run)
    except OSError as error:
        return Reply("cannot start", cause=str(error))
    if worker is None:
        return Reply("abandoned")
    reply = worker.call(request)
    with _changed:
        del _busy[worker]
        if reply.ending in ("done", "needs roots") and worker in _alive and not worker.worn:
            _idle.append(worker)
            _changed.notify_all()
            return reply
    worker.close()
    return reply


def abandon(run: str) -> None:
    """Kills the workers that are busy with this run, and refuses its later units."""
    with _changed:
        _abandoned.add(run)
        busy = [worker for worker, own in _busy.items() if own == run]
        _changed.notify_all()
        for worker in busy:
            worker.kill()


@atexit.register
def stop_all() -> None:
    with _changed:
        for worker in list(_alive):
            worker.kill()
        while _idle:
            _idle.pop().close()


def _disown() -> None:
    """A forked copy of this process must neither talk to its workers nor keep them alive."""
    global _changed
    _changed = threading.Condition()
    for worker in _alive:
        if worker.process.stdin:
            worker.process.stdin.close()
    for collection in (_alive, _starting, _idle, _busy, _waiting):
        collection.clear()


if ON_UNIX:
    os.register_at_fork(after_in_child=_disown)
