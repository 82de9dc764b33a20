"""Opens a pool of workers, on this machine or on a cluster."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from verify.errors import UsageError
from verify.pool import worker
from verify.pool.dispatch import Dispatcher
from verify.pool.scheduler import STALL, drive
from verify.pool.units import Lost, Plan, T
from verify.pool.worker import Reply, Request


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class Pool:
    """Where units run, and how many at once."""

    executor: Dispatcher
    width: int

    def call(self, plan: Plan[T], stall: float = STALL) -> T:
        """Runs one plan outside any claim. A loss is the caller's error."""
        try:
            return drive([plan], self.executor, self.width, stall=stall)[0]
        except Lost as lost:
            raise UsageError(f"The claims could not be run: {lost.problem.message}") from None


@contextmanager
def _pool(
    perform: Callable[[Request], Reply], abandon: Callable[[str], None], width: int, memory: float | None
) -> Iterator[Pool]:
    dispatcher = Dispatcher(perform, width, memory)
    with dispatcher.threads:
        try:
            yield Pool(dispatcher, width)
        finally:
            abandon(dispatcher.run)


@contextmanager
def local_pool(jobs: int | None = None, memory: float | None = None) -> Iterator[Pool]:
    """Worker processes on this machine. Idle ones are kept for the next run. `memory` is in gigabytes."""
    worker.require_unix()
    with _pool(worker.perform, worker.abandon, jobs or cores(), memory) as pool:
        yield pool


@contextmanager
def open_pool(scheduler: str | None, jobs: int | None = None, memory: float | None = None) -> Iterator[Pool]:
    """The Dask cluster at this address, or else this machine. Only a local pool can collect."""
    if scheduler is None:
        with local_pool(jobs, memory) as pool:
            yield pool
        return
    from verify.pool.cluster import connected  # few runs need it, and it is slow to import

    # Twice the threads, so that none idles while a result is on its way.
    with (
        connected(scheduler) as cluster,
        _pool(cluster.perform, cluster.abandon, jobs or 2 * cluster.threads(), memory) as pool,
    ):
        yield pool
