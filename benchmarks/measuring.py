"""The time and the peak memory of one command."""

import os
import subprocess
import sys

# A child starts with its parent's peak memory, so a small process in between starts it and reports on it.
LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measure(*words, folder=None):
    """Seconds by the clock, and the megabytes of its largest process."""
    command = [sys.executable, "-c", LAUNCHER, sys.executable, *map(str, words)]
    uncached = os.environ | {"VERIFY_NO_CACHE": "1"}
    seconds, peak = map(float, subprocess.check_output(command, cwd=folder, env=uncached).split())
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def processor_seconds(*words, folder, environment=os.environ):
    """Of a Python process and its workers together."""
    before = os.times()
    subprocess.run([sys.executable, *words], cwd=folder, env=environment, capture_output=True, check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system
