import functools
import importlib
import math
import sys
from fractions import Fraction

import numpy as np
import pytest

import verify
from tests.fixtures.driving import FIXTURES, process, write
from verify import Choice, Integers, Q, Reals, Sizes, UsageError, Vector, claim, forall
from verify.results import read_results, write_results

TENTH = 0.1
EXACT = "@claim\ndef tenths():\n    return 1 / 10 + 2 / 10 <= 3 / 10\n"


def doubled(x):
    return x / 0.5


def test_a_result_prints_as_the_command_shows_it_and_is_true_only_if_sound(tmp_path):
    results = verify.check(
        write(tmp_path / "a.py", EXACT + "@claim\n@forall(x=Reals())\ndef false(x):\n    return x * x >= x")
    )
    assert not results and "2 claims: 1 proved, 1 refuted" in str(results)
    assert str(results.claims[1]).startswith("a.false  refuted") and "x = 1/2" in repr(results.claims[1])
    module = verify.load(tmp_path / "a.py")
    assert verify.check(module.tenths) and not verify.check(module.false)
    assert verify.check(module.false) == results.claims[1]
    write_results(tmp_path / "a.json", results)
    assert results == read_results(tmp_path / "a.json")


def test_a_plain_import_is_checked_on_exact_numbers(tmp_path, monkeypatch):
    write(tmp_path / "plainly_imported.py", EXACT)
    monkeypatch.syspath_prepend(tmp_path)
    assert verify.check(importlib.import_module("plainly_imported").tenths).verdict == "proved"


def test_a_second_check_sees_edited_helpers_data_and_environment(tmp_path, monkeypatch):
    text = """
    import os, pathlib
    DATA = int(pathlib.Path(__file__).with_name("data.txt").read_text())

    @claim
    def total():
        import late
        return DATA + late.VALUE + int(os.environ["EXTRA"]) == 3
    """
    file = write(tmp_path / "a.py", text)
    for data, value, extra, verdict in [
        (1, 1, 1, "proved"),
        (2, 1, 1, "refuted"),
        (2, 0, 1, "proved"),
        (2, 0, 0, "refuted"),
    ]:
        (tmp_path / "data.txt").write_text(str(data))
        (tmp_path / "late.py").write_text(f"VALUE = {value}")
        monkeypatch.setenv("EXTRA", str(extra))
        assert verify.check(file).claims[0].verdict == verdict


@pytest.mark.parametrize("top", [3, 4])
def test_a_claim_inside_a_function_takes_what_it_refers_to(top):
    third, weights, table = 1 / 3, np.array([1, 2]), {"half": Q(1, 2), "fifth": Fraction(1, 5)}
    vectors = forall(n=Sizes(1, 2), x=lambda n: Vector(Integers(0, top), n))
    scale = lambda v: v * third  # noqa: E731

    @functools.cache
    def triangle(k):
        return k and k + triangle(k - 1)

    class Box:
        side = 0.2

    @claim("Local", uses="elsewhere")
    @vectors
    def local(x, offset=top):
        """It goes
        on."""
        assert doubled(TENTH) + TENTH == 0.3 == Box.side + table["half"] - table["fifth"] * 2
        assert sum(weights) + offset == math.comb(3, 1) + top and triangle(3) == 6
        assert (
            len("""
        """)
            == 9
        )
        assert scale(x[0]) <= 1

    result = verify.check(local)
    assert (result.id, result.statement) == ("test_api.local", "It goes\non.")
    assert (result.verdict, result.witness) == (("proved", None) if top == 3 else ("refuted", {"n": 1, "x": ["4"]})), (
        result
    )
    assert (result.place.file, result.place.line) == ("test_api.py", local.code.co_firstlineno)


def test_an_integer_that_was_computed_with_floats_is_computed_again():
    percent = int(0.29 * 100)

    @claim
    def twenty_nine():
        return percent == 29

    assert percent == 28 and verify.check(twenty_nine).verdict == "proved"


def test_a_claim_outlives_the_function_that_made_it():
    def make(top):
        least = Integers(0, 2)

        @claim
        @forall(j=least, k=lambda j: Integers(j, top))
        def made(k):
            return k / 10 < 0.7

        return made

    assert [verify.check(make(top)).verdict for top in (6, 7)] == ["proved", "refuted"]


@pytest.mark.parametrize("given", [0.1])
def test_a_float_with_no_text_is_refused(given):
    rate = 0.1
    rate += 0.2
    rates = [0.1]
    rates.append(0.2)

    @claim
    def from_an_argument():
        return given > 0

    @claim
    def from_two_statements():
        return rate > 0

    @claim
    @forall(r=Choice(*rates))
    def from_a_list_that_grew(r):
        return r < 0.15

    for refused, name in ((from_an_argument, "given"), (from_two_statements, "rate"), (from_a_list_that_grew, "rates")):
        with pytest.raises(UsageError, match=f"cannot be rebuilt with exact numbers: {name} is "):
            verify.check(refused)


def test_a_float_from_a_library_is_made_again_exactly():
    root = math.sqrt(2)

    @claim
    def below_its_float():
        return root < 1.41421356237309505

    assert verify.check(below_its_float).verdict == "proved"


def test_a_domain_made_from_a_value_that_has_changed_is_refused():
    top = 9

    @claim
    @forall(k=Integers(0, top), x=Reals(ge=0, le=1))
    def stale(k):
        return k < 5

    top = 3
    with pytest.raises(UsageError, match="stale was defined with values that have changed"):
        verify.check(stale)


def test_a_script_needs_no_guard_and_its_other_work_is_not_repeated(tmp_path):
    write(tmp_path / "helper.py", "def tenth(k):\n    return k / 10", "")
    text = """
    import verify
    from helper import tenth
    open("runs", "a").write("x")
    BOUND = 0.3

    @claim
    def early() -> NeverImported:
        return tenth(1) + tenth(2) <= BOUND

    print(verify.check(early).verdict)
    if __name__ == "__main__":
        @claim
        def late():
            return sqrt(BOUND) > 1

        print(verify.check(late))
    """
    ran = process(
        sys.executable,
        write(tmp_path / "script.py", text, "from __future__ import annotations; from verify import *\n"),
        cwd=tmp_path,
    )
    assert ran.out.startswith("proved\nscript.late  refuted"), ran.err
    assert "script.py:16: return sqrt(BOUND) > 1" in ran.out and (tmp_path / "runs").read_text() == "x"


def test_a_claim_in_a_notebook_uses_the_latest_cells(tmp_path):
    pytest.importorskip("IPython")
    cells = [
        "import verify\nfrom verify import *\n%precision 3\nbound = 0.2",
        "def total(k):\n    return sum(0.1 for _ in range(k))",
        "@claim\n@forall(k=Integers(0, 3), x=Reals(ge=0))\ndef tenths(k):\n    return total(k) <= bound",
        "print(verify.check(tenths).witness)",
        "bound = 3 / 10",
        "verify.check(tenths)",
    ]
    text = f"""
    from IPython.core.interactiveshell import InteractiveShell
    for cell in {cells!r}:
        InteractiveShell.instance(ipython_dir=".").run_cell(cell, store_history=True).raise_error()
    """
    ran = process(sys.executable, write(tmp_path / "kernel.py", text, ""), cwd=tmp_path)
    assert "{'k': '3', 'x': '0'}" in ran.out and "notebook.tenths  proved" in ran.out, ran.out + ran.err


def test_a_claim_with_no_source_is_refused():
    namespace = {}
    exec("from verify import claim\n" + EXACT, namespace)
    with pytest.raises(UsageError, match="Python has kept no source for tenths"):
        verify.check(namespace["tenths"])


@pytest.mark.parametrize(
    ("what", "options", "message"),
    [
        (doubled, {}, "one function marked with @claim"),
        (FIXTURES / "sample.py", {"sample": 5}, "has no option sample"),
        (FIXTURES / "sample.py", {"samples": 1e6}, "must be integers"),
        (FIXTURES / "sample.py", {"jobs": 0}, "number of jobs"),
    ],
)
def test_a_wrong_call_is_explained(what, options, message):
    with pytest.raises(UsageError, match=message):
        verify.check(what, **options)


def test_options_narrow_the_run():
    (result,) = verify.check(FIXTURES / "sample.py", select="am_hm", size={"n": (2, 3)}, effort="quick").claims
    assert [size.size for size in result.sizes] == [{"n": 2}, {"n": 3}]
