"""Writes the results file, and reads it back, refusing one that is damaged."""

import json
import os
from collections import Counter
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from verify.errors import UsageError
from verify.files import write_atomically
from verify.results.long_proofs import abridge_proofs, restore_proofs
from verify.results.migration import leave_out_the_implied, migrate
from verify.results.schema import FORMAT, HOLDING, Record, Results

MAX_FILE_BYTES = 100_000_000
MAX_DEPTH = 100  # of nested lists and objects

R = TypeVar("R", bound=Record)


def _writable(value: Any) -> Any:
    """With each lone surrogate spelt out, since UTF-8 has no form for one."""
    if isinstance(value, dict):
        return {_writable(key): _writable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_writable(item) for item in value]
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value


def storable(record: R) -> R:
    """As it would be read back. Raises ValueError if it would not.

    msgspec leaves out a default only if it is the very same object, so equal results could differ in bytes.
    """
    try:
        return msgspec.convert(_writable(msgspec.to_builtins(record)), type(record))
    except (TypeError, msgspec.ValidationError) as error:
        raise ValueError(str(error)) from None


def encode_results(results: Results) -> bytes:
    data = msgspec.to_builtins(storable(results))
    leave_out_the_implied(data)
    abridge_proofs(data)
    content = msgspec.json.format(msgspec.json.encode(data), indent=1) + b"\n"
    if len(content) > MAX_FILE_BYTES:
        raise UsageError(
            f"The results take {len(content):,} bytes, past the limit of {MAX_FILE_BYTES:,}, and were not written. "
            "Check fewer claims at a time, or use Integers for a long range of Sizes."
        )
    return content


def write_results(path: Path, results: Results) -> None:
    write_atomically(path, encode_results(results))


def read_limited(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            too_long = os.fstat(file.fileno()).st_size > MAX_FILE_BYTES
            content = b"" if too_long else file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. `verify check --json FILE` writes one.") from error
    if too_long or len(content) > MAX_FILE_BYTES:
        raise UsageError(f"{path} is past the limit of {MAX_FILE_BYTES:,} bytes. Check fewer claims into each file.")
    return content


def read_results(path: Path) -> Results:
    """The file is data alone: nothing in it is imported, evaluated or used as a path to load."""
    try:
        content = read_limited(path)
        if not content.strip():
            raise ValueError("it is empty")
        if b"\n<<<<<<< " in b"\n" + content:
            raise ValueError("it has the markers of an unresolved merge conflict")
        data = json.loads(content, object_pairs_hook=_without_repeats, parse_constant=_no_constant)
        version = data.get("format") if isinstance(data, dict) else None
        if type(version) is int and version > FORMAT:
            raise UsageError(f"{path} has format {version}, and this verify reads format {FORMAT}. Upgrade verify.")
        if type(version) is not int or version != FORMAT:
            found = "missing" if version is None else f"{json.dumps(version):.40}"
            raise ValueError(f"its format is {found}, and should be the integer {FORMAT}")
        _check_depth(data)
        results = msgspec.convert(data, Results)
        migrate(results, data)
        _check_coherence(results)
        restore_proofs(results)
        return results
    except json.JSONDecodeError as error:
        cut = " (it seems to be cut short)" * (error.pos >= len(error.doc.rstrip()) or "Unterminated" in error.msg)
        cause = f"it is not valid JSON at line {error.lineno}, column {error.colno}{cut}"
    except RecursionError:
        cause = f"it is nested more than {MAX_DEPTH} deep"
    except MemoryError:
        raise UsageError(f"{path} is too large for the memory that this process may use.") from None
    except (ValueError, msgspec.ValidationError) as error:
        cause = f"{error!s:.300}" + ", which may come from a newer verify" * ("unknown field" in str(error))
    raise UsageError(
        f"{path} is damaged, edited or no results file: {cause}. Restore it, or write it again with --json."
    )


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise ValueError(f"the key {Counter(key for key, _ in pairs).most_common(1)[0][0]!r} is repeated")
    return members


def _no_constant(name: str) -> None:
    raise ValueError(f"{name} is no number")


def _check_depth(data: Any) -> None:
    level = [data]
    for _ in range(MAX_DEPTH):
        inner = (item for value in level for item in (value.values() if isinstance(value, dict) else value))
        level = [item for item in inner if isinstance(item, dict | list)]
    if level:
        raise RecursionError


def _check_coherence(results: Results) -> None:
    """What no run writes. Raises ValueError."""
    if not results.claims:
        raise ValueError("it has no claims")
    for identity, count in Counter(claim.id for claim in results.claims).items():
        if count > 1:
            raise ValueError(f"{identity} is in it twice")
    for claim in results.claims:
        if claim.verdict in HOLDING and claim.witness is not None:
            raise ValueError(f"{claim.id} is {claim.verdict}, yet has a witness")
        if claim.every_size != (claim.verdict == "proved" and bool(claim.open_sizes)):
            raise ValueError(f"{claim.id} is {claim.verdict}, which does not fit its every_size")
        if claim.verdict == "proved" and not all(size.proved_by for size in claim.sizes):
            raise ValueError(f"{claim.id} is proved, yet not at every size")
