"""What each command does. Each returns its exit status."""

import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from rich.console import Console

from verify import reporting
from verify.checking import Run, collect, examine
from verify.errors import INTERRUPTED, UsageError
from verify.loading.collect import Collection
from verify.plan.settings import check_resources, flags_of, make_settings, options_of
from verify.pool.pools import local_pool, open_pool
from verify.report import printer
from verify.report.scope import at_sizes, counted
from verify.report.terminal import ID_WIDTH, show_results
from verify.report.values import one_line
from verify.results import ClaimResult, Results, Settings, read_results
from verify.store import replaying, saving
from verify.store.baseline import compare
from verify.watching import Watcher

MANY_CLAIMS, PROGRESS_LINES = 50, 10  # away from a terminal, a run of so many claims prints so many lines
STYLES = {"regressed": "bold red", "improved": "green", "changed": "yellow"}
NO_MEANING = (
    "The baseline does not record the meaning of {claims}. Their helpers, constants and data files were not "
    "compared, an edited conclusion passes, and a domain that follows other variables was compared at two points only."
)

Line = tuple[str, str]  # a text and its style


def _say(text: str, style: str = "") -> None:
    printer.say(Console(), (text, style))


@contextmanager
def _progress(total: int) -> Iterator[Callable[[ClaimResult], None]]:
    """A bar on a terminal, and elsewhere a line now and then, both on standard error."""
    console, done = Console(stderr=True), 0

    def count(result: ClaimResult) -> None:
        nonlocal done
        done += 1
        if total >= MANY_CLAIMS and done * PROGRESS_LINES // total > (done - 1) * PROGRESS_LINES // total:
            printer.say(console, f"checked {done} of {total} claims")

    if not console.is_terminal:
        yield count
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True) as progress:
        bar = progress.add_task("", total=total)

        def advance(result: ClaimResult) -> None:
            latest = printer.encodable(console, printer.line(f"{result.id} {result.verdict}"))
            progress.update(bar, advance=1, description=latest.plain)

        yield advance


def _read(file: Path) -> Results:
    """For a run that takes its settings from the file."""
    results = read_results(file)
    try:
        results.settings = make_settings(**options_of(results.settings))
    except UsageError as error:
        raise UsageError(f"{file} has settings that no run writes. {error}") from None
    return results


def check(watch: bool = False, **options: Any) -> int:
    return _watch(**options) if watch else _check(**options)


def _watch(**options: Any) -> int:
    watcher, used = Watcher(options["paths"] or [], options["papers"]), list[str]()

    def note(collection: Collection, run: Run) -> None:
        roots = {address.root.name: address.root for address, _ in collection.claims}.values()
        used[:] = [*collection.inputs, *run.inputs, *(str(root.path(file)) for root in roots for file in root.files)]
        _say(f"Checked {counted(len(run.results.claims) - len(run.reused), 'claim')}; {len(run.reused)} unchanged.")

    with suppress(KeyboardInterrupt):
        while True:
            try:
                if _check(afterwards=note, **options) == INTERRUPTED:
                    break
            except UsageError as error:  # a file is half written, say
                printer.warn(f"verify: {error}")
            _say("Waiting for an edit. Ctrl-C stops.", "bold")
            watcher.wait(used)
            watcher.begin()
    return INTERRUPTED


def _check(
    paths: list[str] | None, papers: bool, jobs: int | None, scheduler: str | None, timeout: float | None,
    memory: float | None, json: Path | None, baseline: Path | None, verbose: bool, no_cache: bool,
    out: Path | None = None, afterwards: Callable[[Collection, Run], None] = lambda collection, run: None,
    **options: Any,
) -> int:  # fmt: skip
    """`out` is the folder for the reports, if they are wanted."""
    check_resources(jobs, timeout, memory)
    earlier = _read(baseline) if baseline else None
    given = {name: value for name, value in options.items() if value is not None}
    settings = make_settings(**(options_of(earlier.settings) if earlier else {}) | given)
    onto_baseline = bool(json and baseline and saving.same_file(json, baseline))
    if json:
        saving.check_destination(json)
    if earlier and onto_baseline and settings != earlier.settings:
        raise UsageError(
            f"{json} is the baseline, and this run has other settings or is partial. Write to another file."
        )
    with local_pool(1, memory) as pool:
        collection = collect(pool, paths or [], papers, settings, timeout)
    replaced = saving.check_replacement(json, collection, settings) if json else ""
    before = earlier.claims if earlier else []
    witnesses, extents = {c.id: c.witness for c in before}, {c.id: c.extents for c in before}
    with open_pool(scheduler, jobs, memory) as pool, _progress(len(collection.claims)) as finished:
        cache = not (no_cache or scheduler)  # the files and the libraries of other machines cannot be seen from here
        run = examine(pool, collection, settings, timeout, witnesses, finished, bool(out or json), extents, cache)
    sound, comparison = run.results.ok, list[Line]()
    if baseline and earlier and not run.interrupted:
        where = shlex.join([*(paths or []), *["--papers"] * papers])
        regressed, comparison = _comparison(baseline, earlier, collection, run, where)
        sound &= not regressed
    # Saved first, since a pager may hold up the output. If saving fails, the rest still happens.
    try:
        if run.interrupted:
            run.warnings.append("Interrupted: this is what was found. No file was written.")
        elif onto_baseline and (replaced or not sound):
            run.warnings.append(f"{json} is the baseline, and was left as it is.")
        elif json:
            saving.save(json, run.results, run.certificates)
            run.warnings += filter(None, [replaced])
    finally:
        show_results(Console(), run.results, verbose)
        for text, style in comparison:
            _say(text, style)
        for warning in run.warnings:
            printer.warn(warning, "yellow")
        if out and not run.interrupted:
            reporting.write_reports(run.results, out)
    afterwards(collection, run)
    return INTERRUPTED if run.interrupted else int(not sound)


def _comparison(file: Path, earlier: Results, collection: Collection, run: Run, paths: str) -> tuple[bool, list[Line]]:
    """Whether anything regressed, and the table of changes."""
    settings, checked = run.results.settings, {claim.id for claim in run.results.claims}
    selected = [c for c in earlier.claims if c.id in checked or not collection.leaves_out(c, settings.select)]
    changes = compare(selected, run.results.claims, run.narrowed)
    rows = [(kind, i, change) for kind in STYLES for i in changes for change in changes[i] if change.kind == kind]
    counts = {kind: len({identity for own, identity, _ in rows if own == kind}) for kind in STYLES}
    summary = ", ".join(f"{count} {kind}" for kind, count in counts.items() if count or kind == "regressed")
    unchanged = {claim.id for claim in selected} - changes.keys()
    lines = [("", ""), (f"Against {file}: {summary}, {len(unchanged)} unchanged.", "bold")]
    width = min(ID_WIDTH, max(map(len, changes), default=0))
    for kind, identity, change in rows:
        what = one_line(change.what + at_sizes(change.sizes))
        lines.append((f"  {kind:<9}  {one_line(identity):<{width}}  {what}", STYLES[kind]))
    if left_out := len(earlier.claims) - len(selected):
        lines.append((f"Not selected, and so not compared: {counted(left_out, 'claim')} of the baseline.", "yellow"))
    if replace(settings, select="") != replace(earlier.settings, select=""):
        own = flags_of(earlier.settings) or "the defaults"
        lines.append((f"This run's settings are not the baseline's ({own}).", "yellow"))
    if bare := [claim for claim in selected if claim.id in checked and not claim.meaning]:
        lines.append((NO_MEANING.format(claims=counted(len(bare), "claim")), "yellow"))
    if rows or bare:
        lines.append((_accepting(file, earlier, settings, collection, paths), ""))
    return bool(counts["regressed"]), lines


def _accepting(file: Path, earlier: Results, settings: Settings, collection: Collection, paths: str) -> str:
    whole = replace(settings, select=earlier.settings.select)
    if partial := any(collection.leaves_out(claim, whole.select) for claim in earlier.claims):
        paths = "PATH..."
    command = " ".join(filter(None, ["verify check", paths, flags_of(whole), "--json", shlex.quote(str(file))]))
    return f"To accept the changes{', check every path of the baseline' * partial}: {command}"


def report(out: Path, **options: Any) -> int:
    reporting.check_folder(out)
    return check(out=out, **options)


def replay(
    file: Path, paths: list[str] | None, papers: bool, jobs: int | None, timeout: float | None, memory: float | None
) -> int:
    check_resources(jobs, timeout, memory)
    results = _read(file)
    with local_pool(jobs, memory) as pool:
        collection = collect(pool, paths or [], papers, make_settings(), timeout)
        lines = replaying.replay(pool, collection, results, replaying.read_certificates(file), timeout)
    replayed = [line for line in lines if not line.skipped]
    failed = sum(bool(line.failure) for line in replayed)
    for line in replayed:
        word, style = ("FAILED   ", "red") if line.failure else ("confirmed", "")
        _say(one_line(f"{word} {line.id}: {line.what}{': ' * bool(line.failure)}{line.failure}"), style)
    if skipped := len(lines) - len(replayed):
        absent = replaying.certificates_path(file)
        _say(f"The certificates of {counted(skipped, 'claim')} were not checked: {absent} is absent.", "yellow")
    if bare := sum(not claim.meaning for claim in results.claims):
        unseen = "so an edit to their helpers, constants or data files was not looked for"
        _say(f"The file does not record the meaning of {counted(bare, 'claim')}, {unseen}.", "yellow")
    _say(f"{len(replayed) - failed} confirmed, {failed} failed. Only `verify check` repeats tests and other proofs.")
    return int(bool(failed))
