"""The time and the peak memory of one command."""

import os
import subprocess
import sys
import time


def measure(*words, folder=None):
    """Seconds by the clock, and the megabytes of its largest process."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, words)], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{words} failed"
    return time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
