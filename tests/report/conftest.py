"""Made-up results: a small paper with every verdict, a hostile copy of it, and a very long one."""

import io
from pathlib import Path

import msgspec
import pytest
from rich.console import Console

from verify.report.terminal import show_results
from verify.results import (
    FORMAT,
    Check,
    ClaimResult,
    Evidence,
    Example,
    Flaw,
    HypothesisResult,
    Number,
    Paper,
    PartResult,
    Place,
    Plot,
    Problem,
    Proof,
    Results,
    Series,
    Shown,
    SizeResult,
    Slack,
    read_results,
)

ROOT = Path(__file__).parents[2]
THIRD, QUARTER = Number("0.333333", "1/3"), Number("0.25", "1/4")
CODE = '@claim("Lemma 1")\ndef summation(n, x):\n    """Sums."""\n    return sum(x) <= bound(n)\n'
LINE = Place("toy/sums.py", 13, "return sum(x) <= bound(n)")


def refuted(name, flaw=None, **fields):
    checks = [
        Check("hypothesis", "small", True, None, "<", QUARTER, THIRD),
        Check("statement", "link 1", True, LINE, "<", QUARTER, THIRD),
        Check("statement", "link 2", False, LINE, "<=", THIRD, QUARTER),
    ]
    defaults = {
        "evidence": Evidence("refuted", checks, {"rate": "7/9"}),
        "parts": [PartResult("link 1", "tested"), PartResult("link 2", "refuted")],
        "place": Place("toy/sums.py", 10, CODE),
        "flaw": flaw and Flaw(flaw, f"The {name} is off by $m^k$."),
    }
    witness = {"n": 2, "x": ["1/12", "1/4"], "f": [["1", "2"], ["3", "9/2"]]}
    return ClaimResult(f"toy.{name}", "refuted", 3, witness, **defaults | fields)


def sound_bound():
    close = Evidence("holds", [Check("statement", "", True, LINE, "<", QUARTER, THIRD)])
    broken = Evidence("refuted", [Check("statement", "", False, LINE, "<", THIRD, QUARTER)])
    slack = [Slack({"n": 1}, "0.0833", "0.75"), Slack({"n": 2}, "9", "0.01"), Slack({"n": 3}, "99", "1.5e-7")]
    return ClaimResult(
        "toy.bound",
        "tested",
        4120,
        None,
        label="Proposition 1",
        statement=r"Then $\|hp - hq\| < K_2 \delta$, where $K_2 = \frac{(2m)^n}{\ln 2} \max_z f(z)$.",
        source="page 4",
        domains={"n": "Sizes(1, 4)", "x": "Vector(Reals(gt=0), n)"},
        uses=["toy.case_1", "toy.strict"],
        sizes=[
            SizeResult({"n": 1}, instances=20, proved_by=["certificate"]),
            SizeResult({"n": 2}, instances=4000, ties=2, height=5),
            SizeResult({"n": 3}, instances=100, height=3),
            SizeResult({"n": 4}),
        ],
        ties=2,
        untraced=Problem("`max` compares traced values; use `maximum`", [Place("toy/sums.py", 30, "max(x)")]),
        parts=[PartResult("", "tested", tightest=Example({"n": 1, "x": ["1/4"]}, close), slack=slack)],
        hypotheses=[
            HypothesisResult("distinct", Example({"n": 1, "x": ["5/7"]}, broken)),
            HypothesisResult("positive"),
        ],
        proof=Proof(
            "gap",
            steps=["toy.envelope", "toy.summation", "toy.case_1", "toy.strict"],
            faults=["toy.summation"],
            affected=["toy.case_1"],
            slips=["toy.strict"],
            argued=["toy.envelope"],
        ),
    )


def toy_results():
    equal = Evidence("refuted", [Check("statement", "", False, LINE, "<", THIRD, THIRD)])
    division = Evidence("undefined", problem=Problem("division by zero", [Place("toy/sums.py", 50, "1 / r")]))
    graph = {"vertices": 4, "edges": [[0, 1], [1, 2], [2, 3]]}
    claims = [
        sound_bound(),
        refuted(
            "strict",
            "equality",
            role="step",
            evidence=equal,
            parts=[PartResult("", "refuted", only_equality=True)],
        ),
        ClaimResult(
            "toy.envelope",
            "proved",
            9,
            None,
            role="step",
            argued="The bound passes to the limit.",
            sizes=[SizeResult({"n": n}, instances=3, proved_by=["solver"]) for n in (1, 2, 3)],
            trusts=["solver"],
        ),
        refuted("summation", "error", label="Proposition 1, summation", role="step", uses=["toy.envelope"]),
        ClaimResult(
            "toy.case_1",
            "tested",
            50,
            None,
            role="step",
            uses=["toy.summation"],
            proof=Proof("gap", ["toy.envelope", "toy.summation"], ["toy.summation"]),
        ),
        refuted("schema", "misprint", label="Theorem 2"),
        refuted("schema_selection", "error", label="Theorem 2 (own selection)"),
        ClaimResult("toy.schema_repaired", "tested", 70, None, label="Theorem 2, repaired", repairs=["toy.schema"]),
        ClaimResult(
            "toy.utility",
            "undefined",
            1,
            {"r": "0", "g": graph},
            evidence=division,
            flaw=Flaw("hypothesis", "It needs $r > 0$.", expects="undefined"),
        ),
        ClaimResult("toy.empty", "vacuous", 0, None, mismatch="no instance met the hypotheses"),
        ClaimResult("toy.slow", "undecided", 5, None, reason="the timeout ended it"),
        ClaimResult(
            "toy.typo",
            "error",
            0,
            None,
            problem=Problem("NameError: name 'y' is not defined", [Place("toy/sums.py", 70, "return y > 0")]),
        ),
    ]
    claims[6].evidence.shown = [
        Shown("x", "00, 00, 11", "$P$", "the population"),
        Shown("bound", "$3/4$", "$B$", "the bound"),
    ]
    claims[6].given, claims[6].assumes = [r"$x \in \mathbb{R}^{n}$"], [r"$\delta \le 1$"]
    claims[7].amended = "The sign of $p_m$ is reversed."
    steps = [float(t) for t in range(40)]
    series = [
        Series("orbit $p(t)$", steps, [0.5**t for t in steps]),
        Series("claimed rate", steps, [0.9**t for t in steps], "dashed"),
        Series("sampled", [0, 10, 20], [1, 0.01, 0], "points"),
    ]
    plot = Plot("toy.bound", "Orbits against $K_2$", "Exact orbits.", "step $t$", "distance", True, series)
    paper = Paper("toy", "On sums", "A journal, 1994", "The text checked is a transcription.", {"Remarks": "Informal."})
    paper.terms = {"Sum": "What addition gives."}
    return Results(FORMAT, claims, papers=[paper], plots=[plot])


@pytest.fixture
def results():
    return toy_results()


@pytest.fixture(scope="session")
def papers():
    """The stored results of both papers."""
    return read_results(ROOT / "reports" / "results.json")


@pytest.fixture(scope="session")
def released():
    return read_results(ROOT / "tests" / "fixtures" / "format_1.json")


@pytest.fixture
def claim(results):
    return lambda name: next(claim for claim in results.claims if claim.id == f"toy.{name}")


@pytest.fixture
def printed():
    def printed(results, verbose=False, **console_options):
        output = io.StringIO()
        show_results(Console(file=output, width=40, **console_options), results, verbose)
        return output.getvalue()

    return printed


MARKUP = (
    "\x1b[31m\u202e</script></pre>\"'><script>window.injected=1</script><img src=x onerror=alert(1)>"
    " [bold]b[/bold] [a](x) *em* | `` ``` $\\text{<script>}$ $\\href{x}{y}$\n\n# heading\n"
)
FIXED_WORDS = {
    "verdict",
    "outcome",
    "kind",
    "role",
    "state",
    "expects",
    "style",
    "effort",
    "proved_by",
    "trusts",
}


@pytest.fixture
def hostile(results):
    """Every string that a user can influence ends in markup, whatever fields the schema gains."""

    def spoil(value, key=""):
        if key in FIXED_WORDS:
            return value
        if isinstance(value, dict):
            user_keyed = ("values", "notes", "domains", "unchecked", "terms", "size")
            named_by_user = key in user_keyed or "x" in value and "n" in value
            return {k + MARKUP * named_by_user: spoil(v, k) for k, v in value.items()}
        if isinstance(value, list):
            return [spoil(item) for item in value]
        return value + MARKUP if isinstance(value, str) and value else value

    results.settings.select = "bound"
    stored = spoil(msgspec.json.decode(msgspec.json.encode(results)))
    return msgspec.convert(stored, Results)


@pytest.fixture
def thousand():
    """A hundred proofs of ten claims each."""
    claims = []
    for index in range(1000):
        claim = refuted("", "error") if index % 10 == 3 else sound_bound()
        claim.id, claim.label, claim.proof = f"toy.c{index}", f"Lemma {index}", None
        claim.statement += f" Also $x^{{{index}}} > 0$."
        claim.uses = [f"toy.c{index - back}" for back in (1, 4) if back <= index % 10]
        claims.append(claim)
    return Results(FORMAT, claims)
