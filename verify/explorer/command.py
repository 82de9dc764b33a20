"""The options of `verify explore`. It is loaded for `--help`, so it imports nothing heavy."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option


def explore(
    identity: Annotated[str, Argument(metavar="ID", help="A claim, such as means.am_hm.")],
    paths: Annotated[
        list[str] | None, Argument(metavar="[PATH]...", help="Claim files or folders; claims/ by default.")
    ] = None,
    papers: Annotated[bool, Option("--papers", help="The two bundled papers.")] = False,
    results: Annotated[
        Path | None, Option("--from", metavar="RESULTS", help="Take the witness from this file, and confirm it.")
    ] = None,
    part: Annotated[str | None, Option(metavar="NAME", help="Start from the point of this part or link.")] = None,
    at: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="Set a variable or an entry, as in p='[1/3, 2/3]'.")
    ] = None,
    walk: Annotated[bool, Option("--walk", help="Run each step of the proof at the point.")] = False,
    counterexamples: Annotated[
        int | None, Option(metavar="N", min=1, help="List N different ones, with the smallest and the worst.")
    ] = None,
    sweep: Annotated[
        list[str] | None,
        Option(metavar="NAME[=LO..HI[:log]]", help="Move a variable or an entry; give it twice for a region."),
    ] = None,
    best: Annotated[str | None, Option(metavar="NAME", help="Bracket the best value of a constant.")] = None,
    steps: Annotated[int | None, Option(metavar="N", help="Grid points along each axis of the sweep.")] = None,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Draw the sweep to this .png or .svg.")] = None,
    script: Annotated[Path | None, Option(metavar="FILE", help="Write a standalone script.")] = None,
    script_form: Annotated[
        str | None, Option(metavar="auto|source|arithmetic", help="The claim's own code, or its steps written out.")
    ] = None,
    latex: Annotated[Path | None, Option(metavar="FILE", help="Write a LaTeX snippet.")] = None,
    effort: Annotated[str | None, Option(metavar="quick|standard|deep", help="How much work a search gets.")] = None,
    size: Annotated[list[str] | None, Option(metavar="n=7", help="Replace the range of a Sizes variable.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="The same seed gives the same results.")] = None,
    jobs: Annotated[int | None, Option(metavar="N", min=1, max=1024, help="Worker processes for the check.")] = None,
    timeout: Annotated[float | None, Option(metavar="SECONDS", min=0.001, help="A guard on each request.")] = None,
) -> None:
    """Explore one claim: its witnesses, its margin, and its proof at a point."""
    options = locals()
    from verify.explorer.session import run

    raise typer.Exit(run(**options))
