"""The time and the peak memory of one command."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

RELEASE = "0823528"  # the commit of version 0.1.0
# A child starts with its parent's peak memory, so a small process in between starts it and reports on it.
LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@contextmanager
def released_source():
    """A folder with version 0.1.0, from the history of this clone."""
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "released.tar")
        subprocess.run(["git", "archive", "--output", archive, RELEASE], cwd=Path(__file__).parents[1], check=True)
        shutil.unpack_archive(archive, folder)
        yield folder


def measure(*words, folder=None, source=None):
    """Seconds by the clock, and the megabytes of its largest process. `source` is a folder with another version."""
    command = [sys.executable, "-c", LAUNCHER, sys.executable, *map(str, words)]
    uncached = os.environ | {"VERIFY_NO_CACHE": "1"} | ({"PYTHONPATH": source} if source else {})
    seconds, peak = map(float, subprocess.check_output(command, cwd=folder, env=uncached).split())
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def processor_seconds(*words, folder, environment=os.environ):
    """Of a Python process and its workers together."""
    before = os.times()
    subprocess.run([sys.executable, *words], cwd=folder, env=environment, capture_output=True, check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system
