"""A claim never runs on floats, however it is reached."""

import importlib.util
import os
import py_compile
import statistics
import subprocess
import sys

import pytest

import verify
from verify import ClaimError, UsageError

TENTHS = "from verify import claim\n\n@claim\ndef tenths():\n    return 1/10 + 2/10 <= 3/10\n"


def test_a_stale_compiled_file_is_ignored(tmp_path):
    path = tmp_path / "sums.py"
    path.write_text(TENTHS)
    py_compile.compile(str(path), doraise=True)
    assert verify.check(path).claims[0].verdict == "proved"


def test_a_plainly_imported_claim_is_reloaded_or_refused(tmp_path):
    path = tmp_path / "plain.py"
    path.write_text(TENTHS + "\nfrom verify import Reals\nthirds = Reals(lt=1/3)\n")
    spec = importlib.util.spec_from_file_location("plain", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    assert verify.check(module.tenths).verdict == "proved"
    with pytest.raises(ClaimError, match="without exact numbers"):
        module.tenths()


@pytest.mark.parametrize(
    "statement",
    [
        "from .model import third",
        "from model import third",
        "from claims.paper.model import third",
        "import model; third = model.third",
    ],
)
def test_helpers_beside_a_claim_are_exact(tmp_path, statement):
    folder = tmp_path / "claims" / "paper"
    folder.mkdir(parents=True)
    (folder / "model.py").write_text("third = 1/3\n")
    (folder / "lemmas.py").write_text(
        f"from verify import claim\n{statement}\n@claim\ndef one():\n    return 3 * third == 1\n"
    )
    (result,) = verify.check(tmp_path / "claims").claims
    assert (result.id, result.verdict) == ("paper.one", "proved")


def test_other_modules_keep_their_floats(load_claims):
    load_claims("import statistics\nmean = statistics.fmean([1, 2])")
    assert type(statistics.fmean([1, 2])) is float


def test_an_edited_file_is_read_again(tmp_path):
    path = tmp_path / "edited.py"
    verdicts = []
    for bound in ("3/10", "2/10", "3/10"):
        path.write_text(TENTHS.replace("3/10", bound))
        verdicts.append(verify.check(path).claims[0].verdict)
    assert verdicts == ["proved", "refuted", "proved"]


def test_asserts_survive_optimisation(tmp_path):
    (tmp_path / "asserted.py").write_text("from verify import claim\n@claim\ndef false():\n    assert 2 < 1\n")
    command = [sys.executable, "-OO", "-m", "verify", "check", "asserted.py"]
    run = subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"PYTHONOPTIMIZE": "2"}, capture_output=True, text=True
    )
    assert run.returncode == 1
    assert "refuted" in run.stdout


def test_literals_are_exact_after_accents_and_in_windows_files(tmp_path):
    path = tmp_path / "é x.py"
    text = "from verify import claim\n@claim\ndef long():\n    é = 'éé'; return 0.1000000000000000000001 > 0.1\n"
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert verify.check(path).claims[0].verdict == "proved"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("Reals(gt=1, lt=1)", "is empty"),
        ("Integers(3, 2)", "is empty"),
        ("Choice()", "is empty"),
        ("Simplex(0)", "empty"),
        ("Vector(Reals, 2)", "Call it"),
        ("Sizes(1, 5/2)", "integer"),
        ("Flaw('typo', 'x')", "no kind of flaw"),
        ("claim(lambda x: True)", "takes x"),
        ("def f(:", "line 5"),
    ],
)
def test_a_file_that_does_not_load_names_the_cause(load_claims, source, message):
    with pytest.raises(UsageError, match=message):
        load_claims(source)
