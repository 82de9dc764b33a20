"""Where an exploration starts: a stored witness that still is one, or else what a check finds now."""

from dataclasses import dataclass, field
from functools import cached_property

from verify.errors import UsageError
from verify.explorer.catalogue import Loaded
from verify.instances.space import OutsideDomain
from verify.report import scope, tightness
from verify.results import FAILING, ClaimResult, Example, Values


@dataclass
class Position:
    title: str
    example: Example | None
    remarks: list[str] = field(default_factory=list)


@dataclass
class Origin:
    """Nothing is searched until it is needed, so a point given in full costs one run."""

    loaded: Loaded
    stored: ClaimResult | None = None
    part: str | None = None
    jobs: int | None = None
    timeout: float | None = None
    remarks: list[str] = field(default_factory=list)

    @cached_property
    def result(self) -> ClaimResult:
        if self.stored is not None:
            if not (change := self._change(self.stored)):
                return self.stored
            self.remarks.append(f"{change}, so the claim was checked again")
        return self.loaded.check(self.jobs, self.timeout)

    @property
    def is_known(self) -> bool:
        return "result" in vars(self)

    def _change(self, stored: ClaimResult) -> str:
        if stored.witness is None and stored.verdict in FAILING:
            return f"it is stored as {stored.verdict} with no witness"
        now = self.loaded.declared.place
        if stored.witness is None and stored.place and now and stored.place.source != now.source:
            return "its code has changed since the results were stored"
        try:
            if stored.witness is not None and self._outcome(stored.witness) != stored.verdict:
                return f"the stored witness no longer makes it {stored.verdict}"
            for part in stored.parts:
                if part.witness and self._outcome(part.witness.values) not in FAILING:
                    return f"the stored witness for {scope.part_name(part)} no longer is one"
                tightest = stored.witness is None and part.tightest
                if tightest and self._outcome(tightest.values) in FAILING:
                    return f"it is stored as {stored.verdict}, but fails at its stored tightest instance"
        except OutsideDomain as error:
            return f"a stored point is outside the claim's domain ({error})"
        return ""

    def _outcome(self, point: Values) -> str:
        return self.loaded.confirm(point).evidence.outcome

    @cached_property
    def position(self) -> Position:
        title, point = self._point(self.result)
        try:
            example = None if point is None else self.loaded.confirm(point)
        except OutsideDomain as error:
            raise UsageError(
                f"That point is outside the domain of {self.loaded.id} ({error}). Check it again."
            ) from None
        return Position(title, example, self.remarks)

    def _point(self, result: ClaimResult) -> tuple[str, Values | None]:
        if self.part is not None:
            return self._point_of_part(result)
        if result.witness is not None:
            return "The witness" + ", stored and confirmed again" * (result is self.stored), result.witness
        closest = tightness.closest_part(result)
        if tightest := closest[1] if closest else next((p.tightest for p in result.parts if p.tightest), None):
            return "No counterexample; the tightest instance found", tightest.values
        if not self.loaded.claim.domains:
            return "The statement, which has no variables", {}
        return "There is no witness and no tightest instance. Give a point with --at.", None

    def _point_of_part(self, result: ClaimResult) -> tuple[str, Values | None]:
        parts = {scope.part_name(part): part for part in result.parts}
        if self.part not in parts:
            raise UsageError(f"{result.id} has no part {self.part}. Its parts: {', '.join(parts) or 'none'}.")
        part = parts[self.part]
        if part.verdict in FAILING:
            return f"The witness for {self.part}", part.witness.values if part.witness else result.witness
        if part.tightest:
            return f"The tightest instance found for {self.part}", part.tightest.values
        return f"{self.part} is {part.verdict}, and has no point of its own. Give one with --at.", None
