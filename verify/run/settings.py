"""Checks the options of a run, from the command line or from Python."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, get_args

from verify.errors import UsageError
from verify.results import ENGINES, Effort, Settings

MAX_SAMPLES = 10**13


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
    if samples is not None and not 0 <= samples <= MAX_SAMPLES:
        raise UsageError(f"The number of samples must be from 0 to {MAX_SAMPLES:,}, not {samples:,}.")
    if abs(seed) >= 2**63:
        raise UsageError("The seed must fit in 64 bits.")
    if isinstance(size, Mapping):
        size = [f"{name}={'..'.join(map(str, v)) if isinstance(v, tuple) else v}" for name, v in size.items()]
    sizes = dict(sorted(_size(text) for option in size for text in option.split(",")))
    return Settings(effort, tuple(name for name in ENGINES if name in chosen), seed, samples, sizes, select)


def _size(text: str) -> tuple[str, tuple[int, int]]:
    match = re.fullmatch(r"\s*(\w+)=(-?\d{1,9})(?:\.\.(-?\d{1,9}))?\s*", text)
    if match is None or int(match[2]) > int(match[3] or match[2]):
        raise UsageError(f"{text!r} is no size. Write n=7 for one size, or n=2..7 for a range.")
    return match[1], (int(match[2]), int(match[3] or match[2]))
