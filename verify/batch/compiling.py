"""Compiles a kernel once and keeps it on the disk. Whatever is wrong with that cache costs time, and nothing else.

numba notices a change only in a kernel's own file, and not in the functions and constants that it takes from
others. So each kernel gets a folder that is named after all the source that it can reach.
"""

import ast
import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numba

DIGEST_LENGTH = 20
BLAS_PACKAGE = "scipy.linalg"


def kernel(signature: str, **options: Any) -> Callable[[Any], Any]:
    """As `numba.njit(signature, cache=True, **options)`."""

    @_without_blas()
    def compiled(function: Any) -> Any:
        folder = _writable_folder(f"{function.__name__}-{_digest(function.__module__)}")
        if folder is not None:
            for _ in range(2):  # the second try replaces what was damaged
                try:
                    return _cached_in(folder, numba.njit(signature, cache=True, **options), function)
                except Exception:
                    shutil.rmtree(folder, ignore_errors=True)
        return numba.njit(signature, **options)(function)

    return compiled


@contextmanager
def _without_blas() -> Iterator[None]:
    """numba looks for scipy's BLAS, which no kernel uses, and which takes a sixth of a worker's start to import."""
    hidden = sys.modules.setdefault(BLAS_PACKAGE, None) is None  # type: ignore[arg-type]
    try:
        yield
    finally:
        if hidden:
            del sys.modules[BLAS_PACKAGE]


def _cached_in(folder: Path, compiler: Callable[[Any], Any], function: Any) -> Any:
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    try:
        return compiler(function)
    finally:
        config.CACHE_DIR = usual


def _writable_folder(name: str) -> Path | None:
    users_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    places = [os.environ.get("NUMBA_CACHE_DIR"), Path(__file__).with_name("__pycache__"), Path(users_cache, "verify")]
    for folder in (Path(place, name) for place in places if place):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            continue
        return folder
    return None


def _digest(module: str) -> str:
    """Of this module, and all those of its package that it imports, however indirectly."""
    package = module.partition(".")[0]
    sources: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        file = getattr(sys.modules.get(name), "__file__", None)
        if file and name not in sources and name.partition(".")[0] == package:
            sources[name] = Path(file).read_bytes()
            waiting += _imports(sources[name])
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()[:DIGEST_LENGTH]


@cache
def _imports(source: bytes) -> list[str]:
    """Every name at the top level that may be a module."""
    names: list[str] = []
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Import):
            names += (alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom) and statement.module:
            names += [statement.module, *(f"{statement.module}.{alias.name}" for alias in statement.names)]
    return names
