"""Writes the report files. It imports nothing that checks a claim, so that `verify report --from` starts quickly."""

from pathlib import Path
from typing import Any

from rich.console import Console

from verify.errors import UsageError
from verify.files import check_writable, write_together
from verify.names import at_most
from verify.report import printer
from verify.results import Results, read_results

REPORTS = ("report.md", "report.html")
SHOWN_IDS = 10


def check_folder(out: Path) -> None:
    for name in REPORTS:
        check_writable(out / name)


def write_reports(results: Results, out: Path) -> None:
    # The renderers are slow to import, and `verify check` needs neither.
    from verify.report.html import render_html
    from verify.report.markdown import render_markdown

    pages = zip(REPORTS, (render_markdown(results), render_html(results)))
    write_together({out / name: page.encode(errors="backslashreplace") for name, page in pages})
    for name in REPORTS:
        printer.say(Console(), f"Wrote {out / name}")


def report_stored(stored: Path, out: Path, **options: Any) -> int:
    """The exit status. `options` are those for checking, which must not be given."""
    if given := [name for name, value in options.items() if value is not None and value is not False]:
        flag = {"paths": "PATH", "select": "-k", "no_cache": "--no-cache"}.get(given[0], f"--{given[0]}")
        raise UsageError(f"--from renders stored results and checks nothing, so {flag} has no effect. Drop one.")
    check_folder(out)
    results = read_results(stored)
    write_reports(results, out)
    if results.ok:
        return 0
    unexpected = [claim.id for claim in results.claims if not claim.ok]
    printer.say(Console(), (f"Unexpected in {stored}: {at_most(SHOWN_IDS, unexpected)}", "bold red"))
    return 1
