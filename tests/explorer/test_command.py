import subprocess
import sys

import pytest
from typer.testing import CliRunner

from verify import UsageError
from verify.cli import app


def test_one_command_does_everything(folder, tmp_path, run_script):
    options = (
        "--at p=[3/4,1/4] --at x=[1,3] --at y=0 --walk --sweep p[0] --steps 5 --plot a.png --script a.py --latex a.tex"
    )
    command = [sys.executable, "-m", "verify", "explore", "demo.weighted", str(folder), *options.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    for line in ["the claim fails here", "holds          demo.needs_y", "holds at 2; fails at 1"]:
        assert line in done.stdout
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert r"\tfrac{3}{2}" in (tmp_path / "a.tex").read_text()
    assert "VIOLATED" in run_script((tmp_path / "a.py").read_text()).stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--plot", "a.png"], "Add --sweep"),
        (["--script-form", "source"], "Add --script"),
        (["--from", "absent.json"], "Cannot read absent.json"),
        (["--script", "a", "--latex", "a"], "two outputs"),
        (["--at", "x=1/2", "--script", "a.py", "--script-form", "short"], "no form of script"),
        (["--at", "x=1/2", "--script", "{folder}/demo/model.py"], "one of the inputs"),
    ],
)
def test_a_wrong_call_is_explained(folder, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    arguments = ["explore", "demo.square", str(folder), *(option.format(folder=folder) for option in options)]
    with pytest.raises(UsageError, match=message):
        CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert not list(tmp_path.iterdir())


def test_the_options_load_nothing_heavy():
    code = "import sys, verify.explorer.command; print({'numpy', 'flint', 'matplotlib'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
