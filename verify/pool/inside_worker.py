"""The inside of a worker process: it answers one request at a time, under a cap on memory."""

import fcntl
import gc
import io
import os
import pickle
import resource
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import invalidate_caches
from multiprocessing.connection import Connection
from pathlib import Path

from verify.errors import UsageError
from verify.instances.witness import failure_listeners
from verify.loading import loader
from verify.loading.addresses import Address, loading, loading_listeners
from verify.pool import YOUNG_OBJECTS
from verify.pool.units import Lost, Unit, internal_error
from verify.pool.worker import Lead, Request
from verify.results import Problem, Values

MAX_DIGITS = 100_000  # in the text of an integer; Python's own limit of 4,300 would stop a claim about 2**20000


def serve(descriptor: int, preload: Callable[[], None]) -> None:
    """`preload` runs before the worker reports that it is ready, so its time is no claim's."""
    os.set_inheritable(descriptor, False)
    line = Connection(descriptor)
    loading_listeners.append(line.send)
    sent: set[str] = set()  # the outcomes for which this unit has sent a lead

    def send_lead(outcome: str, values: Values) -> None:
        if outcome not in sent:
            sent.add(outcome)
            line.send(Lead(outcome, values))

    failure_listeners.append(send_lead)
    _end_with_parent()
    with suppress(OSError):  # if the machine itself runs out of memory, this is the process to lose
        Path("/proc/self/oom_score_adj").write_text("500")
    sys.set_int_max_str_digits(MAX_DIGITS)
    preload()
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
    gc.enable()
    fresh = _address_space()
    with suppress(EOFError, OSError):
        line.send(True)
        while True:
            request, surroundings = line.recv()
            if surroundings:
                _move_to(*surroundings)
            sent.clear()
            result = _answer(request)
            for stream in (sys.stdout, sys.stderr):
                with suppress(Exception):
                    stream.flush()
            # What one claim keeps must not starve the next, so a swollen worker is replaced.
            line.send((result, _address_space() - fresh > request.memory / 2))


def _end_with_parent() -> None:
    """The parent holds standard input open for as long as it lives."""
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    # On Linux the kernel then ends the whole group with SIGIO, even while compiled code blocks the thread below.
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)

    def watch() -> None:
        os.read(lifeline, 1)
        os.killpg(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()


def _move_to(folder: str, environment: dict[str, str], path: list[str]) -> None:
    with suppress(OSError):
        os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:] = path
    invalidate_caches()


def _address_space() -> int:
    try:
        return int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
    except OSError:
        return 0


@contextmanager
def _capped(memory: int) -> Iterator[None]:
    """The cap is on top of what the worker holds already, so that earlier claims make no difference."""
    before = soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    if held := _address_space():
        cap = held + memory
        resource.setrlimit(resource.RLIMIT_AS, (cap if soft == resource.RLIM_INFINITY else min(cap, soft), hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, name: str) -> loader.Root:
        return loader.root_of(name)


def _answer(request: Request) -> bytes:
    try:
        for root in filter(None, request.roots.values()):
            loader.adopt(pickle.loads(root))
        unit: Unit[object] = _Unpickler(io.BytesIO(request.call)).load()
        with _capped(request.memory):
            for address in (getattr(first, "address", first) for first in unit.arguments[:1]):
                if isinstance(address, Address):
                    _load(address)
            signal.setitimer(signal.ITIMER_PROF, request.processor_seconds or 0)
            try:
                return pickle.dumps(unit.function(*unit.arguments, **unit.keywords))
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
    except (UsageError, Lost) as error:
        return pickle.dumps(error)
    except MemoryError:
        return pickle.dumps(Lost(Problem("MemoryError")))
    except BaseException as error:
        return pickle.dumps(Lost(internal_error(error)))


def _load(address: Address) -> None:
    if not loader.is_loaded(address.root, address.file):
        try:
            with loading(address.file):
                loader.load_module(address.root, address.file)
        except UsageError as error:  # it loaded when it was collected, so the other files may still be sound
            raise Lost(Problem(f"In its worker, {error}")) from None
