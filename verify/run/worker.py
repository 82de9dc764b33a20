"""Runs units in child processes, so that a claim or a solver can be killed without harm to the rest.

Each child is a fresh interpreter that loads claims from their source, and speaks pickle on its pipes.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from contextlib import suppress
from importlib import import_module
from typing import IO, Any

from verify.errors import UsageError
from verify.results import Problem

# A fixed hash seed gives sets of strings one order. One thread each, since the workers fill the cores.
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONOPTIMIZE": "",
    "VERIFY_WORKER": "1",
}

_idle: list["_Worker"] = []
_alive: set["_Worker"] = set()


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", "from verify.run.worker import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # Ctrl-C is for the parent, which stops its children
        )
        self.ready = self.overdue = False
        _alive.add(self)

    def call(self, task: str, arguments: tuple[Any, ...], guard: float | None) -> Any:
        assert self.process.stdin is not None and self.process.stdout is not None
        if not self.ready:  # the first start compiles the kernel, which is no claim's time
            self.ready = pickle.load(self.process.stdout)
        timer = threading.Timer(guard or threading.TIMEOUT_MAX, self._expire)
        timer.daemon = True
        timer.start()
        try:
            pickle.dump((os.getcwd(), task, arguments), self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        finally:
            timer.cancel()

    def _expire(self) -> None:
        self.overdue = True
        self.process.kill()

    def stop(self) -> int:
        _alive.discard(self)
        self.process.kill()
        return self.process.wait()


def start(count: int) -> None:
    """Starts workers early, so that they load while the caller does."""
    while len(_alive) < count:
        _idle.append(_Worker())


def perform(task: str, arguments: tuple[Any, ...], guard: float | None) -> tuple[Any, float]:
    """The result of a unit, or its `Lost` or UsageError, and the seconds it took. Safe to call from many threads."""
    from verify.run.units import Lost

    try:
        worker = _idle.pop()
    except IndexError:
        worker = _Worker()
    started = time.monotonic()
    try:
        result, seconds = worker.call(task, arguments, guard)
    except (EOFError, OSError, pickle.UnpicklingError):
        with suppress(subprocess.TimeoutExpired):
            worker.process.wait(1)
        status = worker.stop()
        how = f"signal {signal.Signals(-status).name}" if status < 0 else f"exit status {status}"
        return Lost(Problem(f"its worker process died ({how})"), worker.overdue), time.monotonic() - started
    if worker.overdue:
        worker.stop()
    else:
        _idle.append(worker)
    return result, seconds


@atexit.register
def stop_all() -> None:
    _idle.clear()
    for worker in list(_alive):
        worker.stop()


def _follow_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.3)
    os._exit(1)


def _answer(task: str, arguments: tuple[Any, ...]) -> Any:
    from verify.run.units import Lost

    module, function = task.split(".")
    try:
        return getattr(import_module(f"verify.run.{module}"), function)(*arguments)
    except UsageError as error:
        return error
    except Lost as lost:
        return lost
    except BaseException as error:
        return Lost(Problem(f"INTERNAL ERROR: {''.join(traceback.format_exception(error, limit=-6))}"))


def serve() -> None:
    requests: IO[bytes] = os.fdopen(os.dup(0), "rb")
    replies: IO[bytes] = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a claim prints must not reach the pipe
    threading.Thread(target=_follow_parent, args=(os.getppid(),), daemon=True).start()
    import_module("verify.run.tasks")
    reply: Any = True
    with suppress(EOFError, BrokenPipeError):
        while True:
            sys.stdout.flush()
            pickle.dump(reply, replies)
            replies.flush()
            folder, task, arguments = pickle.load(requests)
            with suppress(OSError):
                os.chdir(folder)
            started = time.monotonic()
            reply = _answer(task, arguments), time.monotonic() - started
