"""`verify.check`: the command's job, from Python."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from verify.errors import UsageError
from verify.language.claims import Claim
from verify.results import ClaimResult, Results, Settings
from verify.run.collect import Collection
from verify.run.session import Pool, collect, examine, local_pool
from verify.run.settings import make_settings


def check(
    what: Claim | str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = (),
    *,
    papers: bool = False,
    jobs: int | None = None,
    timeout: float | None = None,
    **options: Any,
) -> Any:
    """Checks one claim, and returns its `ClaimResult`; or checks files and folders, and returns `Results`.

    The other options are those of the command: effort, engines, seed, samples, size and select (-k).
    """
    settings = make_settings(**options)
    with local_pool(jobs) as pool:
        if isinstance(what, Claim):
            collection = collect_one(pool, what, settings)
        else:
            paths = [os.fspath(what)] if isinstance(what, str | os.PathLike) else [os.fspath(path) for path in what]
            collection = collect(pool, paths or ([] if papers else ["claims"]), papers, settings)
        run = examine(pool, collection, settings, timeout, plots=not isinstance(what, Claim))
    if run.interrupted:
        raise KeyboardInterrupt
    result: ClaimResult | Results = run.results.claims[0] if isinstance(what, Claim) else run.results
    return result


def collect_one(pool: Pool, claim: Claim, settings: Settings) -> Collection:
    """A worker loads the claim again from its file, so a plain import never makes it run on floats."""
    file = claim.namespace.get("__file__", "")
    if not Path(file).is_file():
        raise UsageError(
            f"{claim.name} has no file, so its numbers cannot be made exact. Save it, and use verify.load."
        )
    if os.environ.get("VERIFY_WORKER"):
        raise UsageError(
            'verify.check was called while a claim file was loading. Put it under `if __name__ == "__main__":`.'
        )
    found = collect(pool, [file], False, settings)
    claims = [(address, result) for address, result in found.claims if result.id.rpartition(".")[2] == claim.name]
    if not claims:
        raise UsageError(
            f"{claim.name} is not made when {Path(file).name} loads. Define it at the top level of the file."
        )
    return Collection(claims)
