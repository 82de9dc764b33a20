import json
import subprocess
import sys

import pytest

from tests.fixtures.driving import COMMAND, FIXTURES, command, process, write

SAMPLE, STORED = FIXTURES / "sample.py", FIXTURES / "format_1.json"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("options", "body", "verdict", "status"),
    [
        ("", "return k >= 0", "proved", 0),
        ("", "return k > 0", "refuted", 1),
        ("", "return 1 / k > 0", "undefined", 1),
        ("", "assume(k > 5); return True", "vacuous", 1),
        ("", "return sin(k + 1) ** 2 + cos(k + 1) ** 2 < 1", "undecided", 1),
        ("", "return None", "error", 1),
        ("flaw=('error', 'At zero.')", "return k > 0", "refuted", 0),
        ("flaw=('error', 'At zero.')", "return k >= 0", "proved", 1),
        ("flaw=('error', 'At zero.')", "return 1 / k > 0", "undefined", 1),
    ],
)
def test_the_exit_status_follows_the_verdict_and_the_flaw(tmp_path, options, body, verdict, status):
    write(tmp_path / "claims" / "one.py", f"@claim({options})\n@forall(k=Integers(0, 1))\ndef only(k):\n    {body}")
    ran = command("check", "--json", "out/results.json")
    assert ran.status == status and ran.out.split()[:2] == ["one.only", verdict]
    assert command("report", "--from", "out/results.json").status == status


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check"], "There is no file or folder claims"),
        (["check", STORED], "is not a Python file"),
        (["check", SAMPLE, "--effort", "hard"], "Use one of: quick, standard, deep"),
        (["check", SAMPLE, "--engines", "smt"], "'smt' is no engine"),
        (["check", SAMPLE, "--size", "n=3..1"], "is no size"),
        (["check", SAMPLE, "--size", "n=1", "--size", "n=2"], "given twice"),
        (["check", SAMPLE, "--samples", "-1"], "number of samples"),
        (["check", SAMPLE, "--timeout", "nan"], "positive number of seconds"),
        (["check", SAMPLE, "--memory", "0"], "in gigabytes"),
        (["check", SAMPLE, "--jobs", "0"], "--jobs"),
        (["check", SAMPLE, "--baseline", "absent.json"], "Cannot read absent.json"),
        (["check", SAMPLE, "--json", "mine.py"], "would overwrite a file of another kind"),
        (["check", SAMPLE, "--json", "."], "it is a folder"),
        (["check", SAMPLE, "--json", "file/results.json"], "Cannot write file/results.json"),
        (["report", SAMPLE, "--out", "file"], "Cannot write file/report.md"),
        (["report", "--from", STORED, "--seed", "0"], "--seed has no effect"),
        (["report", "--from", STORED, "-k", "am"], "-k has no effect"),
        (["report", "--from", STORED, SAMPLE], "PATH has no effect"),
    ],
)
def test_a_wrong_call_exits_2_before_any_claim_is_checked(tmp_path, arguments, message):
    (tmp_path / "file").touch()
    ran = command(*arguments)
    assert (ran.status, ran.out) == (2, "") and message in ran.err
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_a_report_from_stored_results_equals_the_one_written_with_them(tmp_path):
    assert command("report", SAMPLE, "--json", "results.json", "--out", "first").status == 0
    assert command("report", "--from", "results.json", "--out", "second").status == 0
    for name in ("report.md", "report.html"):
        assert (tmp_path / "first" / name).read_bytes() == (tmp_path / "second" / name).read_bytes()


def test_a_plot_that_raises_costs_only_itself(tmp_path):
    text = """
    @claim
    def sound():
        return True

    @plot(sound, "Drawn")
    def drawn():
        yield Series("half", [1], [1 / 2])

    @plot(sound, "Broken")
    def broken():
        yield Series("uneven", [1, 2], [1])
    """
    ran = command("check", write(tmp_path / "plots.py", text), "--json", "results.json")
    assert ran.status == 0 and "A plot for plots.sound was left out" in ran.err
    (plot,) = json.loads((tmp_path / "results.json").read_text())["plots"]
    assert (plot["title"], plot["series"][0]["y"]) == ("Drawn", [0.5])


def test_what_a_claim_prints_or_reads_stays_apart_from_the_results(tmp_path, monkeypatch):
    text = """
    import sys

    @claim
    def noisy():
        print("chatter")
        assert sys.stdin.read() == ""
        raise ValueError("[bold]é\\x1b[2J")
    """
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    ran = process(*COMMAND, "check", write(tmp_path / "noisy.py", text), input="typed")
    assert ran.status == 1 and "chatter" in ran.err and "chatter" not in ran.out
    assert "ValueError: [bold]\\xe9\\x1b[2J" in ran.out


def test_a_reader_that_leaves_early_loses_no_results(tmp_path):
    run = subprocess.Popen([*COMMAND, "check", SAMPLE, "-k", "two_links", "--json", "r.json"], stdout=subprocess.PIPE)
    run.stdout.close()
    run.wait(300)
    assert json.loads((tmp_path / "r.json").read_text())["claims"][0]["verdict"] == "refuted"


def test_help_loads_nothing_heavy():
    ran = process(sys.executable, "-X", "importtime", "-m", "verify", "--help")
    loaded = {line.rpartition("|")[2].strip() for line in ran.err.splitlines()}
    assert ran.status == 0 and "replay" in ran.out and "typer" in loaded
    assert not loaded & {"numpy", "flint", "msgspec", "numba", "rich.console"}


def test_only_workers_import_the_slow_libraries():
    slow = "{'numba', 'z3', 'scipy', 'networkx', 'clarabel', 'highspy'}"
    code = f"import sys, verify.commands, verify.api; print(*{slow} & sys.modules.keys())"
    ran = process(sys.executable, "-c", code)
    assert (ran.status, ran.out.strip()) == (0, "")
