"""What `verify explore` does with its options."""

from pathlib import Path
from typing import Any

from rich.console import Console

from verify.errors import INTERRUPTED, Disagreement, UsageError
from verify.explorer.deadline import exiting_if_stuck
from verify.explorer.exploration import Exploration, explore
from verify.explorer.parsing import assignments
from verify.explorer.views import picture_kind
from verify.files import check_writable
from verify.report.printer import say, warn
from verify.usercode.sources import is_user_file


@exiting_if_stuck()
def run(
    identity: str, paths: list[str] | None, at: list[str] | None, walk: bool, counterexamples: int | None,
    sweep: list[str] | None, steps: int | None, plot: Path | None, best: str | None,
    script: Path | None, script_form: str | None, latex: Path | None, **options: Any,
) -> int:  # fmt: skip
    """The exit status is 0 whatever the claim does at the point."""
    if not sweep and (plot or steps is not None):
        raise UsageError("--plot and --steps belong to a sweep. Add --sweep NAME.")
    if script_form and not script:
        raise UsageError("--script-form belongs to a script. Add --script FILE.")
    if plot:
        picture_kind(plot)
    given, console = assignments(at or []), Console()
    try:
        view = explore(identity, paths or (), **{name: value for name, value in options.items() if value is not None})
        _check_outputs([path for path in (plot, script, latex) if path], options.get("results"))
        others = {name: given.pop(name) for name in (view.step_variables() if walk else ()) if name in given}
        view = view.at(given) if given else view
        wants_point = given or walk or counterexamples or sweep or script or latex or options.get("part")
        if best is None or wants_point:  # finding the point takes a check of its own
            view.show(console)
        if best is not None:
            view.best(best).show(console)
        if walk:
            view.walk(**others).show(console)
        if counterexamples:
            view.counterexamples(counterexamples).show(console)
        if sweep:
            swept = view.sweep(*sweep, steps=steps)
            swept.show(console)
            if plot:
                swept.save(plot)
            say(console, f"Wrote {plot}" if plot else "Add --plot FILE.png or FILE.svg to draw it.")
        _export(console, view, script, script_form or "auto", latex)
    except KeyboardInterrupt:
        warn("Interrupted.", "yellow")
        return INTERRUPTED
    except Disagreement as error:
        warn(str(error), "red")
        return 1
    return 0


def _check_outputs(outputs: list[Path], results: Path | None) -> None:
    targets = [path.resolve() for path in outputs]
    for path, target in zip(outputs, targets):
        check_writable(path)
        if targets.count(target) > 1:
            raise UsageError(f"{path} is named for two outputs. Give each a file of its own.")
        if is_user_file(str(target)) or (results and target == results.resolve()):
            raise UsageError(f"{path} is one of the inputs, and would be lost. Give another file.")


def _export(console: Console, view: Exploration, script: Path | None, form: str, latex: Path | None) -> None:
    if latex:
        view.latex(latex)
        say(console, f"Wrote {latex}")
    if script:
        view.script(script, form)
        say(console, f"Wrote {script}, after running it without verify and comparing what it finds.")
