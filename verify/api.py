"""`verify.check`: the command's job, from Python."""

import os
from collections.abc import Iterable
from inspect import signature
from typing import TYPE_CHECKING, Any

from msgspec.structs import astuple, replace

from verify.errors import UsageError
from verify.plan.settings import check_resources, make_settings
from verify.pool import worker
from verify.report.scope import count_line
from verify.report.terminal import describe_claim
from verify.results import ClaimResult, Results

if TYPE_CHECKING:
    from verify.language.claims import Claim


class _Checked:
    """True only if it is `ok`, so that `assert verify.check(claim)` can fail. It equals the plain record."""

    __slots__ = ()

    def __bool__(self: Any) -> bool:
        return self.ok

    def __eq__(self: Any, other: object) -> bool:
        return isinstance(other, ClaimResult | Results) and astuple(self) == astuple(other)

    def __ne__(self, other: object) -> bool:
        return not self == other


class CheckedClaim(_Checked, ClaimResult):
    """It prints as the command does."""

    def __repr__(self) -> str:
        return describe_claim(self)


class CheckedResults(_Checked, Results):
    def __repr__(self) -> str:
        return "\n".join([*map(repr, self.claims), count_line(self.claims)])


def check(
    what: "Claim | str | os.PathLike[str] | Iterable[str | os.PathLike[str]]" = (),
    *,
    papers: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    memory: float | None = None,
    cache: bool = True,
    **options: Any,
) -> Any:
    """Checks one claim, and returns its `ClaimResult`; or checks files and folders, and returns `Results`.

    The other options are those of the command: effort, engines, seed, samples, size and select (-k).
    `cache=False` is --no-cache.
    """
    worker.refuse_inside()
    known = signature(make_settings).parameters
    if unknown := [name for name in options if name not in known]:
        raise UsageError(f"verify.check has no option {unknown[0]}. Its settings are: {', '.join(known)}.")
    settings = make_settings(**options)
    check_resources(jobs, timeout, memory)
    worker.start()
    from verify.checking import collect, collect_one, examine  # the engine loads while the worker does
    from verify.language.claims import Claim
    from verify.pool.pools import local_pool, open_pool

    with local_pool(1, memory) as pool:
        if not isinstance(what, Claim):
            collection = collect(pool, _paths(what), papers, settings, timeout)
        elif papers or settings.select:
            raise UsageError("papers and select choose among files. Leave them out to check one claim.")
        else:
            collection = collect_one(pool, what, settings)
    with open_pool(scheduler, jobs, memory) as pool:
        run = examine(
            pool, collection, settings, timeout, plots=not isinstance(what, Claim), cache=cache and not scheduler
        )
    if run.interrupted:
        raise KeyboardInterrupt
    claims: list[ClaimResult] = [CheckedClaim(*astuple(claim)) for claim in run.results.claims]
    return claims[0] if isinstance(what, Claim) else CheckedResults(*astuple(replace(run.results, claims=claims)))


def _paths(what: Any) -> list[str]:
    paths = list(what) if isinstance(what, Iterable) and not isinstance(what, str) else [what]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise UsageError("verify.check takes one function marked with @claim, or the paths of claim files.")
    return [os.fspath(path) for path in paths]
