"""Installs the package as users do, and runs it away from the checkout. The dependencies are those at hand."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.fixtures.driving import process, write

CHECKOUT = Path(__file__).resolve().parents[1]
PIP = [
    sys.executable,
    "-m",
    "pip",
    "install",
    "--quiet",
    "--no-deps",
    "--no-index",
    "--no-build-isolation",
    "--no-compile",
]
MINE = """
import verify

@claim
def exact():
    return 0.1 + 0.2 == 0.3 and "installed" in verify.__file__
"""


def succeed(*arguments, **options):
    ran = process(*arguments, **options)
    assert ran.status == 0, ran.out + ran.err
    return ran.out


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in ("verify", "claims"):
        shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(CHECKOUT / name, folder)
    return folder


def wheel(source):
    succeed(sys.executable, "-m", "build", "--no-isolation", cwd=source)  # by way of the source distribution
    return next((source / "dist").glob("*.whl"))


def git_url(source):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], [*identity, "commit", "-m", "Add everything"]):
        succeed("git", *step, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("origin", [wheel, git_url])
def test_an_installed_copy_checks_the_papers_and_a_users_claims(source, tmp_path, origin):
    target, project = tmp_path / "installed", tmp_path / "project"
    succeed(*PIP, "--target", target, origin(source))
    assert not (target / "claims").exists() and (target / "verify" / "papers" / "park").is_dir()
    write(project / "my_claims.py", MINE)
    write(project / "claims" / "park" / "model.py", "raise SystemExit('not the bundled model')")
    options = {"cwd": project, "env": os.environ | {"PYTHONPATH": str(target)}}
    command = [sys.executable, target / "bin" / "verify"]
    assert "my_claims.exact  proved" in succeed(*command, "check", "my_claims.py", **options)
    out = succeed(*command, "report", "--papers", "-k", "bocu.theorem_2_1$", "--effort", "quick", **options)
    assert "bocu.theorem_2_1  refuted" in out and (project / "reports" / "report.html").is_file()
