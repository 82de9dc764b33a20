"""Writes a run's results and certificates, but never over something that the run cannot stand in for."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from verify.errors import UsageError
from verify.files import check_writable, is_stream, write_together
from verify.loading.collect import Collection
from verify.names import at_most
from verify.plan.settings import flags_of
from verify.results import Results, Settings, encode_results, read_results
from verify.store.certified import Certificates
from verify.store.replaying import certificates_path

SHOWN_IDS = 5


def same_file(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def check_destination(path: Path) -> None:
    if path.suffix.lower() in (".py", ".certificates"):
        raise UsageError(f"--json {path} would overwrite a file of another kind. Name one such as results.json.")
    check_writable(path)


def check_replacement(path: Path, collection: Collection, settings: Settings) -> str:
    """Refuses a partial run onto the results of a fuller one. Returns a warning of any other loss, or ""."""
    earlier: Results | None = None
    with suppress(UsageError):  # a damaged file is mended by writing it again
        earlier = read_results(path) if path.is_file() and not is_stream(path) else None
    if earlier is None:
        return ""
    left_out = [claim for claim in earlier.claims if collection.leaves_out(claim, settings.select)]
    ids = {claim.id for _, claim in collection.claims}
    related = any(claim.id in ids for claim in earlier.claims)
    if not earlier.settings.select and (settings.select or (left_out and related)):
        how = f"-k {settings.select}" if settings.select else f"without {left_out[0].id}, for one"
        raise UsageError(
            f"{path} holds a full run of {len(earlier.claims):,} claims, and this run is partial ({how}). "
            "Write to another file, or delete that one first."
        )
    if lost := [claim.id for claim in earlier.claims if claim.id not in ids]:
        return f"{path} held claims that this run does not: {at_most(SHOWN_IDS, lost)}."
    if earlier.settings != settings:
        return f"{path} held results under other settings: {flags_of(earlier.settings) or 'the defaults'}."
    return ""


def save(path: Path, results: Results, certificates: Certificates) -> None:
    contents = {path: encode_results(results)}
    beside = None if is_stream(path) else certificates_path(path)
    if beside and certificates:
        contents = {beside: msgspec.msgpack.encode(certificates)} | contents
    write_together(contents)
    if beside and not certificates:
        with suppress(OSError):
            beside.unlink()
