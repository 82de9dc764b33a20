import json
import shlex

import pytest

from tests.fixtures.driving import command, write

MODEL = """
TOP = 9
RATES = (1, 2, 3)

def mean(x):
    return sum(x) / len(x)
"""
MEANS = """
from model import RATES, TOP, mean

@claim
@forall(n=Sizes(1, 3), x=lambda n: Vector(Integers(0, TOP), n))
def bounded(n, x):
    yield "below", mean(x) <= 9
    yield "above", mean(x) >= 0

@claim
@forall(x=Reals(ge=0, le=1), rate=Choice(*RATES))
def scaled(x, rate):
    return rate * x * x <= rate * x

@claim
@forall(p=Simplex(2, closed=True), v=Vector(Reals(gt=0), 2))
def weighted(p, v):
    return p @ v > 0

@claim(flaw=Flaw("equality", "Zero is not below itself."))
@forall(k=Integers(0, 5))
def doubled(k):
    yield "strict", k < 2 * k
    yield "small", k <= 5
"""
OTHER = """
@claim
def closed():
    return 1 / 10 + 2 / 10 == 3 / 10
"""


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    folder = tmp_path_factory.mktemp("baseline")
    lay_out(folder)
    assert command("check", folder / "claims", "--effort", "quick", "--json", folder / "base.json").status == 0
    return (folder / "base.json").read_bytes()


def lay_out(folder):
    for name, text in (("model", MODEL), ("means", MEANS), ("other", OTHER)):
        write(folder / "claims" / f"{name}.py", text)


@pytest.fixture(autouse=True)
def project(baseline, tmp_path, monkeypatch):
    lay_out(tmp_path)
    (tmp_path / "base.json").write_bytes(baseline)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def edit(project, old, new):
    (file,) = [file for file in (project / "claims").glob("*.py") if old in file.read_text()]
    file.write_text(file.read_text().replace(old, new))


def rows(ran, kind):
    return [" ".join(line.split()[1:]) for line in ran.out.splitlines() if line.startswith(f"  {kind} ")]


def test_an_unchanged_project_passes_under_the_settings_of_the_baseline(project, baseline):
    ran = command("check", "--baseline", "base.json", "--json", "new.json")
    assert ran.status == 0
    assert "0 regressed, 5 unchanged" in ran.out
    assert (project / "new.json").read_bytes() == baseline


REGRESSIONS = {
    "a broken model": ("/ len(x)", "/ 2", "means.bounded was proved, now refuted"),
    "a removed claim": (
        "@claim\n@forall(p=Simplex(2, closed=True), v=Vector(Reals(gt=0), 2))",
        "",
        "means.weighted the claim is gone",
    ),
    "a weaker conclusion": ("<= 9", "<= 10", "means.bounded its meaning changed: its own code was edited"),
    "a lost size": ("Sizes(1, 3)", "Sizes(1, 2)", "means.bounded no longer declared at n = 3"),
    "a constant that narrows": (
        "TOP = 9",
        "TOP = 8",
        "means.bounded x was 1 of Integers [0, 9], and is now 1 of Integers [0, 8]",
    ),
    "a domain narrowed at the top size": (
        "Integers(0, TOP)",
        "Integers(0, TOP - n // 3)",
        "is now 3 of Integers [0, 8] at n = 3",
    ),
    "an end opened": (
        "Reals(ge=0, le=1)",
        "Reals(gt=0, le=1)",
        "means.scaled x was Reals [0, 1], and is now Reals (0, 1]",
    ),
    "reals made integers": (
        "Reals(ge=0, le=1)",
        "Integers(0, 1)",
        "means.scaled x was Reals [0, 1], and is now Integers",
    ),
    "a choice replaced": ("(1, 2, 3)", "(1, 2, 4)", "means.scaled rate has lost the choice 3"),
    "a simplex opened": (", closed=True", "", "means.weighted p was Simplex(2), and is now Simplex(2) (positive only)"),
    "a vector sorted": ("(gt=0), 2)", "(gt=0), 2, ascending=True)", "(ascending only)"),
    "a lost proof": ("<= rate * x", "<= rate * x + x.denominator", "means.scaled was proved, now tested"),
    "an added flaw": (
        "@claim\ndef closed():\n    return ",
        "@claim(flaw=('error', 'No.'))\ndef closed():\n    return not ",
        "other.closed a flaw was added",
    ),
    "a graver flaw": ('Flaw("equality"', 'Flaw("error"', "means.doubled its flaw was 'equality', now 'error'"),
    "a removed part": ('    yield "above", mean(x) >= 0\n', "", "means.bounded the part 'above' is no longer stated"),
    "a part broken beside a flaw": ("k <= 5", "k < 5", "means.doubled the part 'small' was proved, now refuted"),
    "an added hypothesis": (
        "    return rate",
        "    assume(x > 1 / 2)\n    return rate",
        "means.scaled a hypothesis was added or edited: x > 1 / 2",
    ),
    "a hypothesis in a helper": (
        "    return sum(x)",
        "    assume(len(x) < 9, 'short')\n    return sum(x)",
        "means.bounded a hypothesis was added or edited: short",
    ),
    "instances skipped by an if": (
        '    yield "below"',
        '    if x[0] == 4:\n        return\n    yield "below"',
        "means.bounded fewer instances meet the hypotheses at n = 1..3",
    ),
}


@pytest.mark.parametrize("name", REGRESSIONS)
def test_a_regression_exits_1_and_names_the_claim(project, name):
    old, new, expected = REGRESSIONS[name]
    edit(project, old, new)
    ran = command("check", "--baseline", "base.json")
    assert ran.status == 1
    assert any(expected in row for row in rows(ran, "regressed")), ran.out
    assert ("unexpected" in ran.out) == (name == "a broken model"), "the baseline alone must have caught it"


@pytest.mark.parametrize(
    ("old", "new", "kind", "expected"),
    [
        ("Sizes(1, 3)", "Sizes(1, 4)", "improved", "means.bounded now declared at n = 4"),
        ("(1, 2, 3)", "(4, 3, 2, 1)", "improved", "means.scaled it says no less than it did"),
        ("Integers(0, 5)", "Integers(0, 5)  # a comment\n", "", ""),
        ("Reals(gt=0), 2", "Reals(gt=0), 1 + 1", "", ""),
        (
            "def closed():",
            "def fresh():\n    return True\n@claim\ndef closed():",
            "improved",
            "other.fresh a new claim",
        ),
    ],
)
def test_wider_scopes_and_harmless_edits_pass(project, old, new, kind, expected):
    edit(project, old, new)
    ran = command("check", "--baseline", "base.json")
    assert (ran.status, rows(ran, "regressed")) == (0, []), ran.out
    assert any(expected in row for row in rows(ran, kind)) if kind else "5 unchanged" in ran.out


def test_a_mended_claim_is_an_improvement_whose_new_meaning_must_be_accepted(project):
    edit(project, '@claim(flaw=Flaw("equality", "Zero is not below itself."))', "@claim")
    edit(project, '    yield "strict"', '    assume(k > 0)\n    yield "strict"')
    ran = command("check", "--baseline", "base.json")
    assert "means.doubled was refuted, now proved" in rows(ran, "improved")
    assert ran.status == 1 and rows(ran, "regressed") == ["means.doubled its meaning changed: its own code was edited"]


def test_the_printed_command_accepts_the_change(project):
    edit(project, "Sizes(1, 3)", "Sizes(1, 2)")
    accept = command("check", "--baseline", "base.json", "-k", "bounded").out.splitlines()[-1].partition(": ")[2]
    assert accept == "verify check --effort quick --json base.json"
    assert command(*shlex.split(accept)[1:]).status == 0
    assert "5 unchanged" in command("check", "--baseline", "base.json").out


def test_a_stored_witness_is_tried_first_and_another_witness_is_no_regression(project):
    text = """
    @claim(flaw=("error", "Rare."))
    @forall(k=Integers(0, 10**12))
    def needle(k):
        return str(k) != "987654321"
    """
    write(project / "rare.py", text)
    assert command("check", "rare.py", "--effort", "quick", "--json", "rare.json").status == 1
    stored = json.loads((project / "rare.json").read_text())
    stored["claims"] = [{"id": "rare.needle", "verdict": "refuted", "instances": 1, "witness": {"k": "987654321"}}]
    stored["claims"][0]["flaw"] = {"kind": "error", "sentence": "Rare."}
    (project / "rare.json").write_text(json.dumps(stored))
    ran = command("check", "rare.py", "--baseline", "rare.json")
    assert ran.status == 0 and "k = 987654321" in ran.out
    write(project / "rare.py", text.replace("987654321", "3"))
    ran = command("check", "rare.py", "--baseline", "rare.json")
    assert ran.status == 0 and "k = 3\n" in ran.out


RARE = """
@claim
@forall(n=Sizes(1, 2), x=Reals(ge=0, le=1))
def rare(n, x):
    assume(x <= 2 - 2 * n + {slack})
    return x * x <= {bound}
"""


@pytest.mark.parametrize(
    ("slack", "bound", "regresses"),
    [("1", "x", False), ("1", "x + x.denominator", True), ("3 / 2", "x", True)],
    ids=["the same proved claim", "only tested", "a hypothesis that was edited"],
)
def test_a_size_without_instances_regresses_unless_the_same_claim_is_proved_there(project, slack, bound, regresses):
    write(project / "rare.py", RARE.format(slack=slack, bound=bound))
    command("check", "rare.py", "--effort", "quick", "--json", "rare.json")
    stored = json.loads((project / "rare.json").read_text())
    stored["claims"][0]["sizes"][-1]["instances"] = 1  # as if an earlier sample had been lucky
    (project / "rare.json").write_text(json.dumps(stored))
    write(project / "rare.py", RARE.format(slack="1", bound=bound))
    found = rows(command("check", "rare.py", "--baseline", "rare.json"), "regressed")
    assert ("rare.rare no instance is checked any more at n = 2" in found) == regresses
    assert bool(found) == regresses


def test_only_selected_claims_can_be_gone(project):
    for selection in (["-k", "closed"], ["claims/other.py"]):
        ran = command("check", *selection, "--baseline", "base.json")
        assert ran.status == 0 and "not compared: 4 claims" in ran.out
    edit(project, "def scaled", "def stretched")
    assert command("check", "-k", "closed or scaled", "--baseline", "base.json").status == 1
    (project / "claims" / "means.py").unlink()
    assert len(rows(command("check", "claims/other.py", "--baseline", "base.json"), "regressed")) == 4


def test_weaker_settings_are_announced_and_lose_proofs():
    ran = command("check", "--baseline", "base.json", "--engines", "enumerate")
    assert ran.status == 1 and "not the baseline's (--effort quick)" in ran.out


def test_the_baseline_is_replaced_only_by_a_sound_run(project, baseline):
    edit(project, "TOP = 9", "TOP = 8")
    ran = command("check", "--baseline", "base.json", "--json", "./claims/../base.json")
    assert ran.status == 1 and "left as it is" in ran.err
    assert (project / "base.json").read_bytes() == baseline
    edit(project, "TOP = 8", "TOP = 9")
    edit(project, "Sizes(1, 3)", "Sizes(1, 4)")
    assert command("check", "--baseline", "base.json", "--json", "base.json").status == 0
    assert '"n": 4' in (project / "base.json").read_text()


@pytest.mark.parametrize(
    "options",
    [
        ["-k", "closed"],
        ["claims/other.py"],
        ["--baseline", "base.json", "-k", "closed"],
        ["--baseline", "base.json", "--seed", "1"],
    ],
)
def test_a_partial_run_never_replaces_full_results(project, baseline, options):
    ran = command("check", *options, "--json", "base.json")
    assert (ran.status, ran.out) == (2, "") and "partial" in ran.err
    assert (project / "base.json").read_bytes() == baseline


def test_report_takes_a_baseline_and_still_writes_its_pages(project):
    edit(project, "Sizes(1, 3)", "Sizes(2, 3)")
    ran = command("report", "--baseline", "base.json", "--out", "pages")
    assert ran.status == 1 and rows(ran, "regressed")[0] == "means.bounded no longer declared at n = 1"
    assert "means.bounded" in (project / "pages" / "report.md").read_text().replace("\\", "")
