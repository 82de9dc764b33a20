"""The best value of one constant at each size, on request."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich.console import Console

from verify.errors import UsageError
from verify.explorer.catalogue import Loaded
from verify.explorer.deadline import paused
from verify.explorer.views import View
from verify.language.constants import no_such_constant
from verify.names import as_python_reads
from verify.plan.best_constants import at_each_size
from verify.plan.budget import SCALES, Budget
from verify.plan.examination import Examination
from verify.plan.listing import list_cases
from verify.plan.targets import Target
from verify.pool.pools import local_pool
from verify.pool.scheduler import drive
from verify.pool.units import Lost, Plan, result_of
from verify.report import constants
from verify.report.printer import say
from verify.report.tables import Table
from verify.results import BestConstant, Bracket


@dataclass(repr=False)
class Best(View):
    """A bracket for each size; two where the claim fails on both sides of the values at which it holds."""

    id: str
    constant: BestConstant
    template = "best"

    def __iter__(self) -> Iterator[Bracket]:
        return iter(self.constant.brackets)

    def __len__(self) -> int:
        return len(self.constant.brackets)

    def __getitem__(self, index: int) -> Bracket:
        return self.constant.brackets[index]

    @property
    def heading(self) -> str:
        return f"The best {self.constant.name} in {self.id}"

    @property
    def table(self) -> Table:
        return constants.table(self.constant)

    def show(self, console: Console) -> None:
        say(console, (self.heading, "bold"))
        for bracket, text in zip(self, constants.size_lines(self.constant)):
            say(console, f"  {text}")
            for line in constants.trial_lines(self.constant.name, bracket):
                say(console, (f"    {line}", "dim"))
        say(console, (constants.NOTE, "dim"))


def find_best(loaded: Loaded, name: str, jobs: int | None, timeout: float | None) -> Best:
    found = BestConstant(as_python_reads(name))
    if found.name not in loaded.declared.constants:
        raise UsageError(no_such_constant(loaded.claim, found.name, loaded.declared.constants))

    def plan() -> Plan[None]:
        target, sizes = yield from result_of(list_cases, Target(loaded.address, loaded.settings))
        yield from at_each_size(Examination(target, sizes, Budget().scaled(SCALES[loaded.settings.effort])), found)

    try:
        with paused(), local_pool(jobs) as pool:
            drive([plan()], pool.executor, pool.width, timeout)
    except Lost as lost:
        raise UsageError(f"The best {name} could not be found: {lost.problem.message}") from None
    return Best(loaded.id, found)
