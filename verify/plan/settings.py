"""Checks the options of a run, from the command line or from Python."""

import re
import shlex
from collections.abc import Iterable, Mapping
from typing import Any, get_args

from verify.errors import UsageError
from verify.names import NAME, as_python_reads
from verify.results import ENGINES, Effort, Settings

MAX_SAMPLES = 10**13
MAX_JOBS = 1024
MEMORY_RANGE = (0.25, 2**20)  # gigabytes


def make_settings(
    effort: Any = "standard",
    engines: str | Iterable[str] = ENGINES,
    seed: int = 0,
    samples: int | None = None,
    size: Mapping[str, Any] | Iterable[str] = (),
    select: str = "",
) -> Settings:
    if effort not in get_args(Effort):
        raise UsageError(f"{effort!r} is no effort. Use one of: {', '.join(get_args(Effort))}.")
    chosen = [name.strip() for name in engines.split(",")] if isinstance(engines, str) else list(engines)
    for name in chosen or [""]:
        if name not in ENGINES:
            raise UsageError(f"{name!r} is no engine. Use some of: {','.join(ENGINES)}.")
    if type(seed) is not int or (samples is not None and type(samples) is not int):
        raise UsageError("The seed and the number of samples must be integers, such as 10**6.")
    if samples is not None and not 0 <= samples <= MAX_SAMPLES:
        raise UsageError(f"The number of samples must be from 0 to {MAX_SAMPLES:,}, not {samples:,}.")
    if abs(seed) >= 2**63:
        raise UsageError("The seed must fit in 64 bits.")
    if isinstance(size, str):
        size = [size]
    if isinstance(size, Mapping):
        size = [f"{name}={'..'.join(map(str, v)) if isinstance(v, tuple | list) else v}" for name, v in size.items()]
    ranges = sorted({_size(text) for option in size for text in option.split(",")})
    if len(sizes := dict(ranges)) < len(ranges):
        raise UsageError("A size is given twice. Write n=2..7 for a range.")
    return Settings(effort, tuple(name for name in ENGINES if name in chosen), seed, samples, sizes, select.strip())


def options_of(settings: Settings) -> dict[str, Any]:
    """The inverse of `make_settings`."""
    names = ("effort", "engines", "seed", "samples", "select")
    return {name: getattr(settings, name) for name in names} | {"size": settings.sizes}


def flags_of(settings: Settings) -> str:
    """As on a command line, leaving out the defaults."""
    flags = ["-k", settings.select] * bool(settings.select)
    flags += ["--effort", settings.effort] * (settings.effort != Settings().effort)
    flags += ["--engines", ",".join(settings.engines)] * (settings.engines != ENGINES)
    flags += ["--seed", str(settings.seed)] * bool(settings.seed)
    flags += ["--samples", str(settings.samples)] * (settings.samples is not None)
    for name, (lo, hi) in settings.sizes.items():
        flags += ["--size", f"{name}={lo}..{hi}"]
    return shlex.join(flags)


def check_resources(jobs: int | None, timeout: float | None, memory: float | None) -> None:
    if jobs is not None and not (type(jobs) is int and 1 <= jobs <= MAX_JOBS):
        raise UsageError(f"The number of jobs must be from 1 to {MAX_JOBS}, not {jobs}.")
    if timeout is not None and not timeout > 0:
        raise UsageError(f"The timeout must be a positive number of seconds, not {timeout}.")
    if memory is not None and not MEMORY_RANGE[0] <= memory <= MEMORY_RANGE[1]:
        raise UsageError(f"The memory is in gigabytes, from {MEMORY_RANGE[0]} to {MEMORY_RANGE[1]:,}, not {memory}.")


def _size(text: str) -> tuple[str, tuple[int, int]]:
    match = re.fullmatch(rf"\s*({NAME})=(-?\d{{1,9}})(?:\.\.(-?\d{{1,9}}))?\s*", text)
    if match is None or int(match[2]) > int(match[3] or match[2]):
        raise UsageError(f"{text!r} is no size. Write n=7 for one size, or n=2..7 for a range.")
    return as_python_reads(match[1]), (int(match[2]), int(match[3] or match[2]))
