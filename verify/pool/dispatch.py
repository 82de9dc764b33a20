"""Turns a unit into a request for a worker, here or on a cluster, and the reply into a result."""

import io
import pickle
import uuid
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

from verify.errors import UsageError
from verify.loading.loader import Root
from verify.pool.units import Lost, Unit
from verify.pool.worker import Lead, Reply, Request
from verify.results import Problem

MEMORY = 4.0  # gigabytes that one claim may take in a worker
BUSY_MACHINE = 10  # a unit's own guard counts processor time; by the clock it gets this many times as long
LONGEST_WAIT = 2_000_000.0  # seconds; the system cannot wait for much longer


class Outcome(NamedTuple):
    result: Any  # or its Lost, or a UsageError
    seconds: float
    out_of_time: bool = False  # the limit given to `submit` ended it, and not the unit's own guard
    leads: tuple[Lead, ...] = ()


class _Pickler(pickle.Pickler):
    """Leaves the claim files out, since a worker needs them only once."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.roots: dict[str, Root] = {}

    def persistent_id(self, value: Any) -> str | None:
        return self.roots.setdefault(value.name, value).name if type(value) is Root else None


class Dispatcher:
    """Serves one run. Each of its threads only waits for a worker."""

    def __init__(self, perform: Callable[[Request], Reply], width: int, memory: float | None = None) -> None:
        self.perform, self.memory = perform, memory or MEMORY
        self.run = uuid.uuid4().hex
        self.threads = ThreadPoolExecutor(width)
        self._roots: dict[str, bytes] = {}

    def submit(self, unit: Unit[Any], limit: float) -> Future[Outcome]:
        """`limit` is in seconds by the clock."""
        pickler = _Pickler(call := io.BytesIO())
        pickler.dump(unit)
        for name in pickler.roots.keys() - self._roots.keys():
            self._roots[name] = pickle.dumps(pickler.roots[name])
        roots: dict[str, bytes | None] = {name: self._roots[name] for name in pickler.roots}
        seconds = min(limit, BUSY_MACHINE * (unit.guard or limit), LONGEST_WAIT)
        request = Request(self.run, call.getvalue(), roots, seconds, unit.guard, int(self.memory * 2**30))
        return self.threads.submit(self._outcome, request, seconds == limit)

    def _outcome(self, request: Request, at_limit: bool) -> Outcome:
        reply = self.perform(request)
        where = f" while {reply.loading} was loading" if reply.loading else ""
        match reply.ending:
            case "done":
                return Outcome(pickle.loads(reply.result), reply.seconds, leads=reply.leads)
            case "cannot start":
                remedy = "Check the installation, lower --jobs, or raise this shell's limits (ulimit)."
                return Outcome(UsageError(f"A worker process could not start ({reply.cause}). {remedy}"), 0)
            case "overdue" if reply.loading:
                message = f"{reply.loading} was still loading after {reply.seconds:.0f} s"
                return Outcome(Lost(Problem(f"{message}. Move long work into the claims, or raise --timeout.")), 0)
            case "overdue" | "overworked":
                lost = Lost(Problem("one step ran for too long"), timed_out=True)
                return Outcome(lost, reply.seconds, at_limit and reply.ending == "overdue", reply.leads)
        message = f"its worker process died{where} ({reply.cause or reply.ending})"
        if reply.cause in ("signal SIGABRT", "signal SIGKILL"):
            message += f", perhaps for want of memory. {self.memory_remedy}"
        return Outcome(Lost(Problem(message)), reply.seconds)

    @property
    def memory_remedy(self) -> str:
        return f"A claim may take {self.memory:g} GB: use smaller sizes, or raise --memory."
