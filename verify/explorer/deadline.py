"""The timeout of the explorer, which runs claims in the caller's own process, where no worker can be killed."""

import faulthandler
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from verify.errors import UsageError
from verify.pool.dispatch import LONGEST_WAIT

GRACE = 5.0  # seconds past the timeout, after which the command gives up on code that cannot be interrupted


class _OutOfTime(BaseException):
    """No Exception, so that it is never taken for the claim's own."""


@dataclass
class _Clock:
    ends: float | None = None  # by time.monotonic, while it runs
    may_exit: bool = False  # only the command may end its process

    def start(self, seconds: float) -> None:
        self.ends = time.monotonic() + seconds
        signal.setitimer(signal.ITIMER_REAL, seconds)
        if self.may_exit and sys.__stderr__:
            faulthandler.dump_traceback_later(seconds + GRACE, exit=True, file=sys.__stderr__)

    def stop(self) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        if self.may_exit:
            faulthandler.cancel_dump_traceback_later()
        self.ends = None


_clock = _Clock()


def _ring(*_: Any) -> None:
    raise _OutOfTime


@contextmanager
def within(seconds: float | None) -> Iterator[None]:
    """Raises UsageError once the time is up. Inside another, it leaves that one's time running."""
    if seconds is None or _clock.ends is not None:
        yield
        return
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        raise UsageError("The explorer's timeout works only in the main thread, on Unix. Leave it out.")
    earlier = signal.signal(signal.SIGALRM, _ring)
    try:
        _clock.start(min(seconds, LONGEST_WAIT))
        yield
    except _OutOfTime:
        raise UsageError(
            f"The timeout of {seconds:g} s ended it. Raise --timeout, or keep away from where the claim never ends."
        ) from None
    finally:
        _clock.stop()
        signal.signal(signal.SIGALRM, earlier)


@contextmanager
def paused() -> Iterator[None]:
    """For work in workers, which have a timeout of their own."""
    if _clock.ends is None:
        yield
        return
    left = max(_clock.ends - time.monotonic(), sys.float_info.epsilon)
    _clock.stop()
    try:
        yield
    finally:
        _clock.start(left)


@contextmanager
def exiting_if_stuck() -> Iterator[None]:
    """Compiled code cannot be interrupted. So the process then ends with status 1, and shows where it was."""
    _clock.may_exit = True
    try:
        yield
    finally:
        _clock.may_exit = False
