"""What the explorer returns. Each view shows itself in a terminal, as text, and in a notebook."""

import base64
import io
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from rich.console import Console

from verify.errors import UsageError
from verify.explorer.sweep import MEANINGS, Grid
from verify.explorer.walk import Visit
from verify.files import write_atomically
from verify.report import scope, values
from verify.report.printer import row, say
from verify.report.terminal import OUTCOMES, show_example
from verify.results import Example

STATE_STYLES = {"holds": "green", "fails": "bold red", "undefined": "bold magenta", "error": "bold reverse red"}


@cache
def _templates() -> Any:
    import jinja2

    from verify.report import markup, tables

    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters.update(prose=markup.prose, value=markup.value, visible=values.visible)
    environment.globals.update(tables=tables, values=values, OUTCOMES=OUTCOMES)
    return environment.from_string((files(__package__) / "notebook.html").read_text(encoding="utf-8")).module


class View:
    template = ""  # its macro in notebook.html

    def show(self, console: Console) -> None:
        raise NotImplementedError

    def __repr__(self) -> str:
        written = io.StringIO()
        self.show(Console(file=written, color_system=None, force_jupyter=False))
        return written.getvalue().rstrip()

    def _repr_html_(self) -> str:
        return str(_templates().framed(getattr(_templates(), self.template)(self)))


@dataclass(repr=False)
class Walk(View):
    """The steps of a proof at one point, premises first."""

    id: str
    steps: list[Visit]
    conclusion: str
    template = "walk"

    @property
    def note(self) -> str:
        others = any(step.outcome == "other variables" for step in self.steps)
        return (
            "Each step is run at the claim's values of the same names."
            + " Give others with --at or walk(...)." * others
        )

    def __iter__(self) -> Iterator[Visit]:
        return iter(self.steps)

    def show(self, console: Console) -> None:
        say(console, (f"The proof of {self.id} at this point", "bold"))
        width = max((len(step.id) for step in self.steps), default=0)
        for step in self.steps:
            state = f"    {step.state:<15}", STATE_STYLES.get(step.state, "dim")
            say(console, state, f"{step.id:<{width}}  {values.one_line(step.detail)}".rstrip())
        if self.steps:
            say(console, (f"    {self.note}", "dim"))
        say(console, f"    {self.conclusion}")


@dataclass
class Counterexample:
    example: Example
    titles: list[str]  # "smallest found", "worst found", both or neither
    violation: float | None  # the gap over the sum of the sides' sizes; None where there are no sides


@dataclass(repr=False)
class Counterexamples(View):
    """The smallest that was found, then the worst, then others as different as possible."""

    id: str
    items: list[Counterexample]
    wanted: int
    template = "counterexamples"

    def __iter__(self) -> Iterator[Counterexample]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: int) -> Counterexample:
        return self.items[index]

    @property
    def heading(self) -> str:
        if not self.items:
            return f"No counterexample to {self.id} was found."
        fewer = " (the search found no more)" if len(self.items) < self.wanted else ""
        return f"{scope.counted(len(self.items), 'counterexample')} to {self.id}{fewer}"

    @staticmethod
    def caption(item: Counterexample) -> str:
        clauses = [" and ".join(item.titles)]
        if item.violation:
            clauses.append(f"the gap is {item.violation:.3g} of |left| + |right|")
        return "; ".join(filter(None, clauses))

    def show(self, console: Console) -> None:
        say(console, (self.heading, "bold"))
        for number, item in enumerate(self.items, 1):
            say(console, (f"  {number}. {self.caption(item)}".rstrip(), "bold"))
            evidence = item.example.evidence
            brief = replace(evidence, checks=[check for check in evidence.checks if check.holds is not True])
            show_example(console, replace(item.example, evidence=brief))


def picture_kind(path: str | os.PathLike[str]) -> str:
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in ("png", "svg"):
        raise UsageError(f"{path} is neither a PNG nor an SVG. End its name with .png or .svg.")
    return kind


@dataclass(repr=False)
class Sweep(View):
    """The claim's outcome at each point of a grid."""

    grid: Grid
    template = "sweep"

    @property
    def heading(self) -> str:
        axes = (f"{a.slot} from {a.values[0]} to {a.values[-1]}" for a in self.grid.axes)
        return f"Sweep of {scope.listed(axes)}, at {scope.counted(len(self.grid.cells), 'exact point')}"

    @property
    def lines(self) -> list[tuple[str, str]]:
        grid = self.grid
        lines = [("outcomes", "; ".join(f"{MEANINGS[name]} at {count:,}" for name, count in grid.counts.items()))]
        if failing := [cell for cell in grid.cells if cell.outcome == "refuted"]:
            worst = min(failing, key=lambda cell: cell.margin)
            at = ", ".join(f"{axis.slot} = {value}" for axis, value in zip(grid.axes, worst.at))
            lines.append(("worst", f"by {abs(worst.margin):.6g} at {at}") if worst.margin < 0 else ("fails at", at))
        return lines

    def picture(self, kind: str = "png") -> bytes:
        from verify.explorer.picture import draw

        return draw(self.grid, kind)

    def save(self, path: str | os.PathLike[str]) -> None:
        """To a PNG or an SVG, by the file's suffix."""
        write_atomically(Path(path), self.picture(picture_kind(path)))

    def data_address(self) -> str:
        return "data:image/png;base64," + base64.b64encode(self.picture()).decode()

    def show(self, console: Console) -> None:
        say(console, (self.heading, "bold"))
        for label, text in self.lines:
            row(console, label, text)
