"""The `verify` command. Heavy modules load inside each command, so that `--help` is quick."""

import gc
import sys
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from verify.errors import UsageError
from verify.explorer.command import explore
from verify.pool import YOUNG_OBJECTS
from verify.streams import tolerant_streams

app = typer.Typer(
    help="pytest for theorems: check claims rigorously, find counterexamples, prove what can be proved.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Paths = Annotated[
    list[str] | None, typer.Argument(metavar="[PATH]...", help="Claim files or folders; claims/ by default.")
]
Papers = Annotated[bool, typer.Option("--papers", help="The two bundled papers.")]
Select = Annotated[
    str | None, typer.Option("-k", metavar="EXPR", help="Only ids that match, as in 'lemma and not chain'.")
]
Effort = Annotated[str | None, typer.Option(metavar="quick|standard|deep", help="How much work each claim gets.")]
Size = Annotated[
    list[str] | None, typer.Option(metavar="n=7", help="Replace the range of a Sizes variable; also n=2..7.")
]
Engines = Annotated[str | None, typer.Option(metavar="LIST", help="Some of enumerate,sample,search,prove.")]
Samples = Annotated[int | None, typer.Option(metavar="N", help="Random instances for each claim, over its sizes.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same results; 0 by default.")]
Jobs = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, max=1024, help="Worker processes; one for each core by default."),
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")]
Timeout = Annotated[float | None, typer.Option(metavar="SECONDS", help="A guard on each claim.")]
Memory = Annotated[float | None, typer.Option(metavar="GB", help="What one claim may take in a worker; 4 by default.")]
Baseline = Annotated[Path | None, typer.Option(metavar="FILE", help="Fail on any regression from these results.")]
Json = Annotated[Path | None, typer.Option("--json", metavar="FILE", help="Write the results file.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Show all the evidence for every claim.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write .verify_cache/.")]
Watch = Annotated[bool, typer.Option("--watch", help="Check again after each edit, until Ctrl-C.")]


@app.command()
def check(
    paths: Paths = None,
    papers: Papers = False,
    select: Select = None,
    effort: Effort = None,
    size: Size = None,
    engines: Engines = None,
    samples: Samples = None,
    seed: Seed = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    timeout: Timeout = None,
    memory: Memory = None,
    json: Json = None,
    baseline: Baseline = None,
    verbose: Verbose = False,
    no_cache: NoCache = False,
    watch: Watch = False,
) -> None:
    """Check claims, and show a verdict for each."""
    options = locals()
    raise typer.Exit(_commands().check(**options))


@app.command()
def report(
    paths: Paths = None,
    papers: Papers = False,
    select: Select = None,
    effort: Effort = None,
    size: Size = None,
    engines: Engines = None,
    samples: Samples = None,
    seed: Seed = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    timeout: Timeout = None,
    memory: Memory = None,
    json: Json = None,
    baseline: Baseline = None,
    verbose: Verbose = False,
    no_cache: NoCache = False,
    stored: Annotated[
        Path | None, typer.Option("--from", metavar="RESULTS", help="Render these results; check nothing.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where report.html and report.md go.")] = Path("reports"),
) -> None:
    """Check claims, and write the HTML and Markdown reports."""
    options = {name: value for name, value in locals().items() if name != "stored"}
    if stored is None:
        raise typer.Exit(_commands().report(**options))
    from verify.reporting import report_stored

    raise typer.Exit(report_stored(stored, **options))


@app.command()
def replay(
    results: Annotated[Path, typer.Argument(metavar="RESULTS", help="A results file.")],
    paths: Paths = None,
    papers: Papers = False,
    jobs: Jobs = None,
    timeout: Timeout = None,
    memory: Memory = None,
) -> None:
    """Confirm the stored witnesses and certificates, without searching."""
    raise typer.Exit(_commands(searching=False).replay(results, paths, papers, jobs, timeout, memory))


app.command()(explore)


def _commands(searching: bool = True) -> Any:
    from verify.pool import worker

    worker.start(searching)
    from verify import commands

    return commands


def main() -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    with tolerant_streams() as output:
        try:
            app(prog_name="verify")
        except UsageError as error:
            _fail(str(error))
        finally:
            output.flush()
            # A reader that leaves early, as `head` does, has had all that it wanted.
            if output.failure and not isinstance(output.failure, BrokenPipeError):
                _fail(f"Cannot write to standard output: {output.failure.strerror}. No other file was affected.")


def _fail(message: str) -> NoReturn:
    from verify.report.printer import warn

    warn(f"verify: {message}")
    sys.exit(2)
