"""Sends requests to a Dask cluster. Each Dask thread passes its request to a child process, as here."""

import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager, suppress
from importlib.metadata import version
from threading import Event, Thread
from typing import Any

from verify.errors import UsageError
from verify.pool import worker
from verify.pool.worker import Reply, Request

CONNECTING = 10.0  # seconds to wait for the scheduler
WITHOUT_WORKERS = 60.0  # seconds to wait while it has no worker
WATCHING = 0.2  # seconds between looks at whether a unit is still wanted, or a worker has come
POLLING, POLLS_PER_CHECK = 0.1, 50  # seconds between looks at a result; so many of them before a look at the workers
INSTALL = "Install the same release of lemma-verify[cluster] for the scheduler and every worker."


def _perform_there(release: str, request: Request) -> Reply:
    if (own := version("lemma-verify")) != release:
        raise UsageError(f"A worker of the cluster has verify {own}, and this is {release}. {INSTALL}")
    from distributed import get_worker

    host, finished = get_worker(), Event()
    task = host.state.tasks[host.get_current_task()]

    def end_when_unwanted() -> None:
        """Dask marks a task as cancelled once its client has gone, in whatever way, but cannot stop it."""
        while not finished.wait(WATCHING):
            if task.state == "cancelled":
                worker.abandon(request.run)

    Thread(target=end_when_unwanted, daemon=True).start()
    try:
        return worker.perform(request)
    finally:
        finished.set()


class Cluster:
    def __init__(self, address: str, client: Any) -> None:
        self.address, self.client = address, client
        self.release = version("lemma-verify")
        self.abandoned = False

    def threads(self) -> int:
        """How many units it can run at once. Waits for a first worker."""
        deadline = time.monotonic() + WITHOUT_WORKERS
        while not self.abandoned and not self._threads_now():
            if time.monotonic() > deadline:
                raise UsageError(
                    f"The scheduler at {self.address} has had no worker for {WITHOUT_WORKERS:g} s. "
                    f"Start one with `dask worker {self.address}`."
                )
            time.sleep(WATCHING)
        return 1 if self.abandoned else self._threads_now() or 1

    def _threads_now(self) -> int:
        with self._reporting():
            return sum(self.client.nthreads(callback_timeout=CONNECTING).values())

    def perform(self, request: Request) -> Reply:
        reply = self._send(request._replace(roots=dict.fromkeys(request.roots)))
        return self._send(request) if reply.ending == "needs roots" else reply

    def _send(self, request: Request) -> Reply:
        """Dask itself gives the task of a lost worker to another."""
        from distributed import KilledWorker

        with self._reporting():
            future, done, waits = self.client.submit(_perform_there, self.release, request, pure=False), Event(), 0
            # Not by polling `result`: a timeout there cancels a fetch that other threads share.
            future.add_done_callback(lambda _: done.set())
            while not done.wait(POLLING):
                if self.abandoned:
                    return Reply("abandoned")
                if (waits := waits + 1) % POLLS_PER_CHECK == 0:
                    self.threads()
            try:
                # If its worker is lost just now, the task runs again.
                reply: Reply = future.result(timeout=2 * request.seconds + WITHOUT_WORKERS)
            except KilledWorker:
                return Reply("died", cause="several Dask workers were lost while they ran it")
            return reply

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except UsageError:
            raise
        except (Exception, CancelledError) as error:
            cause = f"{type(error).__name__}: {error}".removesuffix(": ")
            raise UsageError(
                f"The cluster at {self.address} failed ({cause:.300}). Check that the scheduler is running. {INSTALL}"
            ) from None

    def abandon(self, run: str) -> None:
        """Each unit that is running ends itself once the client has closed."""
        self.abandoned = True
        self.close()

    def close(self) -> None:
        """Also frees any thread that waits for a result."""
        with suppress(Exception, CancelledError):
            self.client.close(timeout=1)


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError("--scheduler needs Dask. Install it with: pip install 'lemma-verify[cluster]'") from None
    try:
        client = Client(address, timeout=CONNECTING, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise UsageError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`, "
            "and give the address that it prints, such as tcp://127.0.0.1:8786."
        ) from None
    with closing(Cluster(address, client)) as cluster:
        yield cluster
