"""Each stated limit gives a quick, clear refusal, with little memory."""

import resource
import sys

import pytest

import verify
from tests.fixtures.driving import COMMAND, FIXTURES, command, process, write
from verify import results
from verify.loading import loader


def checked(folder, domains, statement="True"):
    names = ", ".join(name for name in "nxg" if f"{name}=" in domains)
    file = write(folder / "large.py", f"@claim\n@forall({domains})\ndef large({names}):\n    return {statement}")
    return verify.check(file, memory=1, timeout=120, effort="quick").claims[0]


@pytest.mark.parametrize(
    "domains",
    [
        "x=Array(Reals(), (10**6, 10**6))",
        "x=Simplex(20_001)",
        "x=Monotone((2,) * 40)",
        "g=Graphs(201)",
        "g=Trees(10**9)",
    ],
)
def test_an_instance_past_the_limit_is_not_built(tmp_path, domains):
    result = checked(tmp_path, domains)
    assert result.verdict == "undecided" and "past the limit of 20,000" in result.reason


def test_sizes_that_cannot_be_reached_are_named(tmp_path):
    result = checked(tmp_path, "n=Sizes(1, 50), x=lambda n: Monotone((10,) * n)", "x.flat[0] < x.flat[-1]")
    assert result.verdict == "tested" and "at n = 5..50" in str(result)
    assert [size.size["n"] for size in result.sizes if size.unreached] == list(range(5, 51))


def test_too_many_cases_is_the_claims_error(tmp_path):
    result = checked(tmp_path, "n=Sizes(1, 10**9)", "True")
    assert result.verdict == "error" and "more than 100,000 cases" in result.problem.message


def test_a_power_too_long_to_hold_is_still_compared(tmp_path):
    assert checked(tmp_path, "n=Sizes(2, 2)", "n ** 10**12 < 3 ** 10**12").verdict == "proved"
    assert checked(tmp_path, "n=Sizes(1, 1)", "n << 10**12 > 0").verdict == "proved"


def test_a_literal_or_a_claim_file_past_the_limit_does_not_load(tmp_path):
    with pytest.raises(verify.UsageError, match="exponent of 1e999999999 is past the limit"):
        checked(tmp_path, "n=Sizes(1, 1)", "n < 1e999999999")
    with (tmp_path / "huge.py").open("wb") as file:
        file.truncate(loader.MAX_FILE_BYTES + 1)
    with pytest.raises(verify.UsageError, match="past the limit of 10,000,000 bytes"):
        verify.check(tmp_path / "huge.py")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on memory")
def test_a_huge_results_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(20 * 2**30)

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))

    ran = process(*COMMAND, "report", "--from", "huge.json", cwd=tmp_path, preexec_fn=cap)
    assert ran.status == 2 and "past the limit of 100,000,000 bytes" in ran.err


def test_results_that_could_not_be_read_back_are_shown_but_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr(results.file, "MAX_FILE_BYTES", 500)
    ran = command("check", FIXTURES / "sample.py", "-k", "two_links", "--json", tmp_path / "r.json")
    assert ran.status == 2 and "past the limit of 500" in ran.err and "two_links" in ran.out
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("domain", ["Integers(10**100_001, 10**100_001 + 1)", "Reals(gt=0, lt=Q(1, 10**100_001))"])
def test_a_witness_that_is_too_long_to_store_is_refused_in_a_sentence(check_claim, domain):
    result = check_claim(f"@claim\n@forall(x={domain})\ndef negative(x):\n    return x < 0")
    assert result.verdict == "error" and result.problem.message.startswith("It seems to fail at an instance")
