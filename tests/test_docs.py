"""The manual's examples, run as a reader would.

A Python block that starts with a file name is saved under it. A console block is run, and must print what it
shows, where `...` stands for any lines. Any claim file that no command shows must check cleanly.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import verify

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python\n# (\S+\.py)|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_examples(page, tmp_path):
    unchecked = set()
    for heading, name, body in BLOCK.findall(page.read_text()):
        if name:
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(heading.partition("\n")[2] + "\n" + body)
            unchecked.add(tmp_path / name)
            continue
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", body, re.MULTILINE):
            words = [
                sys.executable,
                *["-m"] * command.startswith("verify"),
                *shlex.split(command.removeprefix("python ")),
            ]
            run = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
            assert "Traceback" not in run.stderr and (run.returncode < 2 or shown.startswith("verify: ")), run.stderr
            pattern = "".join(
                "(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in shown.rstrip().split("\n")
            )
            assert re.fullmatch(pattern, run.stdout or run.stderr), f"{command}\n{run.stdout}"
            unchecked.clear()
    for path in unchecked:
        assert [claim.mismatch for claim in verify.check(path).claims if claim.mismatch] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
