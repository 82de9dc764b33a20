"""`verify.explore`: one claim at one point, and all that can be asked there. Start reading here."""

import functools
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

import msgspec
from rich.console import Console

from verify.api import CheckedClaim
from verify.errors import UsageError
from verify.explorer import walk
from verify.explorer.catalogue import Catalogue
from verify.explorer.deadline import within
from verify.explorer.origin import Origin, Position
from verify.explorer.points import Incomplete, complete
from verify.explorer.sweep import sweep
from verify.explorer.views import Counterexamples, Sweep, View, Walk
from verify.files import write_atomically
from verify.language.claims import Claim
from verify.loading.collect import nearest
from verify.names import as_python_reads
from verify.plan.settings import check_resources, make_settings
from verify.pool import worker
from verify.report import constants, scope
from verify.report.printer import row, say
from verify.report.terminal import STYLES, show_example
from verify.results import FAILING, ClaimResult, Example, Results, read_results

if TYPE_CHECKING:
    from verify.explorer.best import Best

PathLike = str | os.PathLike[str]
Method = TypeVar("Method", bound=Callable[..., Any])
MAX_LISTED = 1000


def _timed(method: Method) -> Method:
    """For each method that runs the user's code. Each call has the whole timeout."""

    @functools.wraps(method)
    def timed(self: "Exploration", /, *arguments: Any, **keywords: Any) -> Any:
        with within(self._origin.timeout):
            return method(self, *arguments, **keywords)

    return cast(Method, timed)


class Exploration(View):
    """A claim at its witness, at its tightest instance, or at a point from `at`."""

    template = "exploration"

    def __init__(self, catalogue: Catalogue, origin: Origin, position: Position | None = None) -> None:
        self.catalogue, self._origin, self._position = catalogue, origin, position
        self._loaded = origin.loaded
        self.id, self.declared = origin.loaded.id, origin.loaded.declared

    @property
    @_timed
    def result(self) -> ClaimResult:
        """The verdict, stored or found now."""
        return CheckedClaim(*msgspec.structs.astuple(self._origin.result))

    @property
    @_timed
    def position(self) -> Position:
        return self._position or self._origin.position

    @property
    def example(self) -> Example:
        """The point in its stored form, with the evidence there."""
        if self.position.example is None:
            raise UsageError(f"{self.id} has no point to start from. Give one with --at, or with .at(...) in Python.")
        return self.position.example

    @property
    @_timed
    def values(self) -> dict[str, Any]:
        """The point as the claim's function gets it."""
        return self._loaded.decode(self.example.values)

    @property
    def outcome(self) -> str:
        """At this point: holds, refuted, undefined, skipped (a hypothesis fails), tie or error."""
        return self.example.evidence.outcome

    @_timed
    def at(self, entries: Mapping[str, Any] | None = None, /, **values: Any) -> "Exploration":
        """The same claim with some values changed: `at(x="1/3")`, or for an entry `at({"p[0, 1]": "1/3"})`."""
        given = {**(entries or {}), **values}
        in_hand = self._position or self._origin.is_known or self._origin.stored
        try:
            stored, remarks = complete(self._loaded, given, self._earlier() if in_hand else None)
        except Incomplete:
            if in_hand:
                raise
            stored, remarks = complete(self._loaded, given, self._earlier())
        return Exploration(self.catalogue, self._origin, Position("Your point", self._loaded.confirm(stored), remarks))

    def _earlier(self) -> dict[str, Any] | None:
        return self.position.example.values if self.position.example else None

    @_timed
    def step_variables(self) -> set[str]:
        """The variables that the steps of the proof have, and the claim has not."""
        steps = self.catalogue.steps(self._loaded)
        return {name for step in steps for name in step.claim.domains} - self._loaded.claim.domains.keys()

    @_timed
    def walk(self, /, **others: Any) -> Walk:
        """Each step that the claim uses, at this point. `others` are values for variables that only steps have."""
        others = {as_python_reads(name): value for name, value in others.items()}
        if unknown := others.keys() - self.step_variables():
            names = scope.listed(sorted(unknown), "or")
            raise UsageError(f"No step of {self.id} has a variable {names} of its own. Set the claim's with at(...).")
        visits = walk.visit_steps(self._loaded, self.catalogue.steps(self._loaded), self.example.values, others)
        return Walk(self.id, visits, walk.conclusion(visits, self.outcome))

    @_timed
    def counterexamples(self, count: int = 5) -> Counterexamples:
        """Up to `count` different ones, beginning with the smallest and the worst that were found."""
        from verify.explorer.counterexamples import find_counterexamples  # the engines take seconds to load

        if not 1 <= count <= MAX_LISTED:
            raise UsageError(f"The number of counterexamples must be from 1 to {MAX_LISTED:,}, not {count}.")
        start = self.position.example
        if not _fails(start):
            start = None if self.result.witness is None else self._loaded.confirm(self.result.witness)
        found = find_counterexamples(self._loaded, start, count) if start and _fails(start) else []
        return Counterexamples(self.id, found, count)

    @_timed
    def best(self, constant: str) -> "Best":
        """Brackets the best value of a constant at each size, between a witness and a verdict."""
        from verify.explorer.best import find_best

        return find_best(self._loaded, constant, self._origin.jobs, self._origin.timeout)

    @_timed
    def sweep(self, *axes: str, steps: int | None = None) -> Sweep:
        """Moves one or two numbers, each written as `x`, `p[0, 1]`, `x=0..2` or `x=1/100..100:log`."""
        return Sweep(sweep(self._loaded, self.example.values, axes, steps))

    @_timed
    def script(self, path: PathLike | None = None, form: str = "auto") -> str:
        """A script that shows this counterexample without verify. It is run and checked before it is returned."""
        from verify.explorer.script.export import standalone_script

        return _written(standalone_script(self._loaded, self.example, form).text, path)

    def latex(self, path: PathLike | None = None) -> str:
        from verify.explorer.latex import snippet

        return _written(snippet(self.declared, self.example), path)

    def summary(self) -> list[tuple[str, str]]:
        """What is known of the claim as a whole, without searching for more."""
        if not self._origin.is_known:
            return []
        result = self._origin.result
        unconfirmed = result is self._origin.stored and result.witness is None
        rows = [("stored" if unconfirmed else "verdict", f"{result.verdict}: {scope.scope(result)}")]
        if self._position and _fails(self._position.example) and result.verdict not in FAILING:
            rows.append(("overturned", f"it fails at this point, so it is {self.outcome}, not {result.verdict}"))
        if len(result.parts) > 1:
            rows.append(("parts", scope.parts_text(result) + " (as stored)" * (result is self._origin.stored)))
        return rows

    def show(self, console: Console) -> None:
        position = self.position
        say(console, (self.id, "bold"), self.declared.label and f"  {self.declared.label}")
        if self.declared.statement:
            row(console, "statement", self.declared.statement)
        if self.declared.constants:
            row(console, "constants", constants.declared_text(self.declared))
        for label, text in self.summary():
            row(console, label, text)
        say(console, (position.title, STYLES["refuted"] if _fails(position.example) else "bold"))
        for remark in position.remarks:
            row(console, "remark", remark)
        if position.example:
            show_example(console, position.example)


def _fails(example: Example | None) -> bool:
    return example is not None and example.evidence.outcome in FAILING


def _written(text: str, path: PathLike | None) -> str:
    if path is not None:
        write_atomically(Path(path), text.encode())
    return text


def explore(
    what: Claim | str,
    paths: PathLike | Iterable[PathLike] = (),
    *,
    papers: bool = False,
    results: Results | PathLike | None = None,
    part: str | None = None,
    jobs: int | None = None,
    timeout: float | None = None,
    **options: Any,
) -> Exploration:
    """Explores a claim, or the one with this id under `paths`.

    The witness comes from `results`, or from a check made when it is first needed. `part` starts from the
    point of one named part or link. The other options are those of `check`: effort, engines, seed, samples, size.
    """
    settings = typed = make_settings(**options)
    check_resources(jobs, timeout, None)
    stored = results if isinstance(results, Results | None) else read_results(Path(results))
    if stored is not None:  # its witnesses may lie at sizes that `--size` gave
        settings = msgspec.structs.replace(settings, sizes=stored.settings.sizes | settings.sizes)
    loading_time = timeout and max(timeout, worker.LOADING)
    if isinstance(what, Claim):
        with within(loading_time):
            catalogue = Catalogue.around(what, settings)
        (loaded,) = catalogue.claims.values()
    elif isinstance(what, str):
        listed = [paths] if isinstance(paths, str | os.PathLike) else paths
        places = [os.fspath(path) for path in listed]
        with within(loading_time):
            catalogue = Catalogue.under(places, papers, settings, typed)
        loaded = catalogue.find(what)
    else:
        raise UsageError(f"explore takes a claim or its id, not a {type(what).__name__}.")
    by_id = {claim.id: claim for claim in stored.claims} if stored else {}
    if stored is not None and loaded.id not in by_id:
        raise UsageError(
            f"The results do not have {loaded.id}. Leave them out to check it now.{nearest(loaded.id, list(by_id))}"
        )
    return Exploration(catalogue, Origin(loaded, by_id.get(loaded.id), part, jobs, timeout))
