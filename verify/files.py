"""Writes output files so that no kill and no full disk can damage an earlier one."""

import hashlib
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from verify.errors import UsageError


def is_stream(path: Path) -> bool:
    """A device or a pipe, such as /dev/stdout, which must be written to and never replaced."""
    special = path.exists() and not (path.is_file() or path.is_dir())
    return special or str(path) in ("/dev/stdout", "/dev/stderr") or path.parent == Path("/dev/fd")


def _scratch(path: Path) -> Path:
    """Named by a hash, since the file's own name may already be as long as a name can be."""
    return path.with_name(f".{hashlib.sha256(os.fsencode(path.name)).hexdigest()}.{os.getpid()}.tmp")


def check_writable(path: Path) -> None:
    """Finds out before a long run what writing would find out after it. It leaves nothing behind."""
    try:
        if is_stream(path):
            return
        target = Path(os.path.realpath(path))
        if target.is_dir():
            raise UsageError(f"Cannot write {path}: it is a folder. Give the name of a file.")
        nearest = next(place for place in (target, *target.parents) if place.parent.exists())
        _scratch(nearest).touch()
        _scratch(nearest).unlink()
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Replaces each file whole, and none until all are on the disk."""
    targets: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            if is_stream(path):
                with suppress(BrokenPipeError), path.open("ab") as stream:  # its reader may leave early
                    stream.write(content)
                continue
            target = targets[path] = Path(os.path.realpath(path))  # a link stays a link
            target.parent.mkdir(parents=True, exist_ok=True)
            with _scratch(target).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, _scratch(target))
        for path in targets:
            _scratch(targets[path]).replace(targets[path])
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Any earlier file is unchanged.") from error
    finally:
        for target in targets.values():
            with suppress(OSError):
                _scratch(target).unlink()


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` whole or not at all."""
    write_together({path: content})
