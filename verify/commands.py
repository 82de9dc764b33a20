"""What each command does. Each returns its exit status."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.text import Text

from verify.report.terminal import show_results
from verify.report.values import visible
from verify.results import ClaimResult, Results, read_results, write_atomically, write_results
from verify.run import replaying
from verify.run.session import collect, examine, local_pool
from verify.run.settings import make_settings

INTERRUPTED = 130


def _say(text: str, style: str = "", error: bool = False) -> None:
    Console(stderr=error).print(Text(visible(text), style), soft_wrap=True)


def _paths(paths: list[str] | None, papers: bool) -> list[str]:
    return paths or ([] if papers else ["claims"])


def _status(results: Results) -> int:
    return int(any(claim.mismatch for claim in results.claims))


@contextmanager
def _progress(total: int) -> Iterator[Callable[[ClaimResult], None]]:
    """A bar on a terminal, and elsewhere a line now and then, both on standard error."""
    console = Console(stderr=True)
    columns = (
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
    )
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("", total=total)

        def finished(result: ClaimResult) -> None:
            progress.update(bar, advance=1, description=visible(f"{result.id} {result.verdict}"))
            done = int(progress.tasks[0].completed)
            if not console.is_terminal and total >= 50 and done * 10 // total > (done - 1) * 10 // total:
                console.print(f"checked {done} of {total} claims", highlight=False)

        yield finished


def check(
    paths: list[str] | None, papers: bool, jobs: int | None, timeout: float | None, json: Path | None, verbose: bool,
    plots: bool = False, **options: Any,
) -> tuple[int, Results | None]:  # fmt: skip
    settings = make_settings(**{name: value for name, value in options.items() if value is not None})
    with local_pool(jobs) as pool:
        collection = collect(pool, _paths(paths, papers), papers, settings)
        with _progress(len(collection.claims)) as finished:
            run = examine(pool, collection, settings, timeout, finished=finished, plots=plots or json is not None)
    show_results(Console(), run.results, verbose)
    for warning in run.warnings:
        _say(warning, "yellow", error=True)
    if run.interrupted:
        _say("Interrupted: this is what was found. No file was written.", "yellow", error=True)
        return INTERRUPTED, None
    if json:
        write_results(json, run.results)
        replaying.write_certificates(json, run.certificates)
    return _status(run.results), run.results


def report(stored: Path | None, out: Path, **options: Any) -> int:
    from verify.report.html import render_html
    from verify.report.markdown import render_markdown

    if stored:
        results: Results | None = read_results(stored)
        status = 0
    else:
        status, results = check(plots=True, **options)
    if results is not None:
        for name, render in (("report.md", render_markdown), ("report.html", render_html)):
            write_atomically(out / name, render(results).encode())
            _say(f"Wrote {out / name}")
    return status


def replay(file: Path, paths: list[str] | None, papers: bool, jobs: int | None) -> int:
    results = read_results(file)
    with local_pool(jobs) as pool:
        collection = collect(pool, _paths(paths, papers), papers, make_settings())
        lines = replaying.replay(pool, collection, results, replaying.read_certificates(file))
    failed = [line for line in lines if line.failure and not line.skipped]
    skipped = [line for line in lines if line.skipped]
    for line in (line for line in lines if not line.skipped):
        word, style = ("FAILED   ", "red") if line.failure else ("confirmed", "")
        _say(f"{word} {line.id}: {line.what}{': ' * bool(line.failure)}{line.failure}", style)
    if skipped:
        _say(
            f"The certificates of {len(skipped)} claims were not checked: {replaying.certificates_path(file)} is absent."
        )
    _say(f"{len(lines) - len(failed) - len(skipped)} confirmed, {len(failed)} failed")
    return int(bool(failed))
