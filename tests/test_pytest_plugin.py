import sys
from xml.etree import ElementTree

import pytest

from tests.fixtures.driving import process, write

CLAIMS = """
from .model import TENTH

@claim
def exact():
    return TENTH + 2 / 10 <= 3 / 10

@claim
@forall(x=Reals())
def false(x):
    "Shown <as> text."
    return x * x >= x

@claim(flaw=("error", "Zero fails."))
@forall(k=Integers(0, 3))
def known(k):
    return k > 0

@claim(flaw=("error", "It does not."))
def mended():
    return True

@claim(flaw=("error", "An error is not this flaw."))
def raises():
    return [][0]

@claim
@forall(k=Integers(0, 3))
def empty(k):
    assume(k > 5)
    return True
"""
SOUND = "@claim\ndef sound():\n    return True\n"


def run_pytest(folder, *arguments):
    return process(sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments, cwd=folder)


@pytest.fixture
def project(tmp_path):
    write(tmp_path / "claims" / "paper" / "lemmas.py", CLAIMS)
    write(tmp_path / "claims" / "paper" / "model.py", "TENTH = 0.1", "from verify import claim\n")
    write(tmp_path / "claims" / "paper" / "more.py", SOUND, "from .model import claim\n")
    write(tmp_path / "claims" / "test_model.py", SOUND + "def test_plain():\n    assert 0.1 + 0.2 > 0.3\n")
    return tmp_path


@pytest.mark.parametrize("options", [[], ["-n", "2"]], ids=["alone", "xdist"])
def test_each_claim_is_one_test(project, options):
    ran = run_pytest(project, "claims/", "--junitxml", "junit.xml", *options)
    assert ran.status == 1 and "4 failed, 3 passed, 1 xfailed" in ran.out, ran.out
    cases = {case.get("name"): case for case in ElementTree.parse(project / "junit.xml").iter("testcase")}
    failures = {name: case.findtext("failure") for name, case in cases.items() if case.find("failure") is not None}
    assert failures.keys() == {"false", "mended", "raises", "empty"}
    assert "x = 1/2" in failures["false"] and "paper/lemmas.py:13: return x * x >= x" in failures["false"]
    assert "its flaw expects refuted, but it is proved" in failures["mended"]
    assert cases["known"].find("skipped").get("message") == "error: Zero fails."
    assert cases["exact"].find("properties/property[@name='verdict']").get("value") == "proved"


def test_claims_are_selected_by_id_and_by_node(project):
    assert "1 passed, 7 deselected" in run_pytest(project, "-k", "paper.exact").out
    ran = run_pytest(project, "claims/paper/lemmas.py::false", "--verify-size", "n")
    assert ran.status != 0 and "'n' is no size" in ran.out


COUNTING = """
from verify.plan.claim_record import ClaimRecord

def examine(record, original=ClaimRecord.examine):
    print("examining", record.declared.id)
    return original(record)

ClaimRecord.examine = examine
"""


def test_a_lemma_is_not_proved_again_for_each_claim_that_rests_on_it(tmp_path):
    link = "@claim\n@forall(x=Reals())\ndef c{}(x):\n    {}\n    return x * x + {} >= 0\n"
    chain = "".join(link.format(k, f"use(c{k - 1})" if k else "pass", k) for k in range(5))
    write(tmp_path / "claims" / "chain.py", chain)
    write(tmp_path / "conftest.py", COUNTING, "")
    ran = run_pytest(tmp_path, "claims", "-s")
    assert "5 passed" in ran.out and ran.out.count("examining chain.c0") == 2, ran.out


def test_a_named_file_or_folder_is_never_imported_with_floats(tmp_path):
    write(tmp_path / "mine.py", "assert 0.1 + 0.2 == 0.3\n" + SOUND)
    write(
        tmp_path / "proofs" / "deep.py", "import verify\n@verify.claim\ndef sound():\n    return 0.1 + 0.2 == 0.3", ""
    )
    write(tmp_path / "tests" / "data" / "false.py", SOUND.replace("True", "False"))
    write(tmp_path / "tests" / "test_other.py", "def test_other():\n    pass", "")
    ran = run_pytest(tmp_path, "mine.py", "proofs", "tests")
    assert ran.status == 0 and "3 passed" in ran.out, ran.out


def test_a_file_that_does_not_load_and_a_repeated_id_are_errors(project):
    write(project / "claims" / "broken.py", "@claim\ndef (")
    write(project / "claims" / "paper" / "again.py", SOUND)
    ran = run_pytest(project, "claims")
    assert ran.status not in (0, 1) and "broken.py does not load: line 3" in ran.out
    assert "The id paper.sound is used twice" in ran.out + ran.err


def test_a_project_without_claims_is_left_alone(tmp_path):
    trap = "raise SystemExit('imported')\n@claim\ndef verify(policy): ..."
    write(tmp_path / "claims" / "insurance.py", trap, "")
    test = """
    import sys

    def test_nothing_is_loaded():
        loaded = {name for name in sys.modules if name.partition(".")[0] in ("verify", "flint", "numba", "msgspec")}
        assert loaded == {"verify", "verify.errors", "verify.names", "verify.pytest_plugin"}
    """
    write(tmp_path / "test_light.py", test, "")
    ran = run_pytest(tmp_path)
    assert ran.status == 0 and "1 passed" in ran.out, ran.out


def test_a_size_must_be_a_variable_of_some_claim(tmp_path):
    write(tmp_path / "claims" / "closed.py", SOUND)
    write(tmp_path / "claims" / "sized.py", "@claim\n@forall(n=Sizes(1, 2))\ndef small(n):\n    return n < 5")
    assert "1 failed, 1 passed" in run_pytest(tmp_path, "claims", "--verify-size", "n=5").out
    ran = run_pytest(tmp_path, "claims", "--verify-size", "m=5", "--verify-size", "n=2")
    assert ran.status == pytest.ExitCode.USAGE_ERROR and "--verify-size m: no claim has" in ran.err
