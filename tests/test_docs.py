"""The manual's examples, run as a reader would.

Every Python block starts with a file name, and is saved under it. A console block is run, and must print what it
shows, where `...` stands for any lines, or within a line for any text. A file that no command follows must check
cleanly if it has claims, and must run if it has none.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import verify

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def run(command, folder):
    program, *words = shlex.split(command)
    start = [sys.executable] if program == "python" else [sys.executable, "-m", program]
    return subprocess.run([*start, *words], cwd=folder, capture_output=True, text=True)


def pattern(shown):
    lines = shown.rstrip().split("\n")
    return "".join("(?:.*\n)*" if line == "..." else re.escape(line).replace(r"\.\.\.", ".*") + "\n" for line in lines)


def check_unshown(paths, folder):
    for path in paths:
        if "@claim" in path.read_text():
            assert [claim.mismatch for claim in verify.check(path).claims if claim.mismatch] == []
        else:  # a script, which may read stored results
            shutil.copy(ROOT / "tests/fixtures/format_1.json", folder / "results.json")
            assert run(f"python {path.name}", folder).returncode == 0


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_examples(page, tmp_path):
    unshown = set()
    for language, body in BLOCK.findall(page.read_text()):
        if language == "python":
            name = re.match(r"# (\S+\.py)\n", body)
            assert name, f"This example needs a file name, so that it is run:\n{body}"
            path = tmp_path / name[1]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(body)
            unshown.add(path)
            continue
        for command, shown in COMMAND.findall(body):
            ran = run(command, tmp_path)
            assert "Traceback" not in ran.stderr and (ran.returncode < 2 or shown.startswith("verify: ")), ran.stderr
            assert re.fullmatch(pattern(shown), ran.stdout or ran.stderr), f"{command}\n{ran.stdout}"
            named = {tmp_path / word for word in shlex.split(command)} & unshown
            unshown -= named or {path for path in unshown if path.is_relative_to(tmp_path / "claims")}
    check_unshown(sorted(unshown), tmp_path)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
