import io
import re
import subprocess
import sys

from rich.console import Console

from verify.report.terminal import describe_claim, show_example, show_results
from verify.results import FORMAT, ClaimResult, Example, Results


def test_each_claim_has_one_whole_line_however_narrow_the_console(results, printed):
    lines = [line.split(None, 2) for line in printed(results).splitlines() if line.startswith("toy.")]
    assert [line[:2] for line in lines] == [[claim.id, claim.verdict] for claim in results.claims]
    assert lines[0][2] == "no counterexample in 4,120 instances; 2 too close to call"
    assert lines[3][2] == "known flaw: false as stated"


def test_both_papers_take_under_15_kb(papers, printed):
    text = printed(papers)
    assert len(text.encode()) < 15_000
    assert all(f"{claim.id} " in text for claim in papers.claims)


def test_only_what_is_unexpected_has_its_evidence(results, claim, printed):
    assert "witness  " not in printed(results) and "return y > 0" in printed(results)
    claim("schema").flaw = None
    assert printed(results).count("witness  ") == 1
    assert printed(results, verbose=True).count("\n    witness  ") == 6


def test_the_only_failure_of_a_run_has_its_witness_at_once(claim, printed):
    for names in (["schema"], ["schema", "envelope"]):
        assert "witness     n = 2, x = [1/12, 1/4]" in printed(Results(FORMAT, list(map(claim, names))))


def test_a_witness_is_also_given_in_the_papers_notation(claim):
    assert "that is     P: 00, 00, 11 (the population)" in describe_claim(claim("schema_selection"))


def test_a_refutation_shows_its_evidence(claim):
    assert describe_claim(claim("summation")).splitlines() == [
        "toy.summation  refuted  has a counterexample (link 2)",
        "    witness     n = 2, x = [1/12, 1/4], f = [[1, 2], [3, 9/2]]",
        "    noted       rate = 7/9",
        '    holds       hypothesis "small": 0.25 < 0.333333',
        "    holds       link 1: 0.25 < 0.333333",
        "    fails       link 2 at toy/sums.py:13: return sum(x) <= bound(n)",
        "      left      1/3 ~ 0.333333",
        "      <= right  1/4 = 0.25",
        "    parts       link 1: tested; link 2: refuted",
        "    flaw        false as stated: The summation is off by $m^k$.",
    ]


def test_errors_stopped_traces_and_surprises_are_explained(claim):
    assert "toy/sums.py:70: return y > 0" in describe_claim(claim("typo"))
    assert "toy/sums.py:50: 1 / r" in describe_claim(claim("utility"))
    assert "toy/sums.py:30: max(x)" in describe_claim(claim("bound"))
    assert "unexpected  no instance met the hypotheses" in describe_claim(claim("empty"))


def test_the_diagnosis_is_brief_unless_verbose(results, claim, printed):
    brief, full = describe_claim(claim("bound")), printed(results, verbose=True)
    assert "needed: distinct; not shown needed: positive" in brief
    assert "0.25 < 0.333333 at n = 1, x = [1/4]" in brief
    assert "0.75 at n = 1 and 1.5e-7 at n = 3" in brief
    for detail in ("0.01 at n = 2", "x = [5/7]", "n = 2: 4,000 instances, 2 too close to call"):
        assert detail in full
        assert detail not in brief


def test_the_proofs_and_the_count_come_last(results, printed):
    ending = printed(results).partition("\nOn sums\n")[2]
    assert "The written proof of Proposition 1 has a gap, at “Proposition 1, summation”." in ending
    assert "Theorem 2 fails by a misprint" in ending
    assert ending.endswith(
        "12 claims: 1 proved, 3 tested, 4 refuted, 1 undefined, 1 vacuous, 1 undecided, 1 error."
        " 5 failures are known flaws. 3 unexpected.\n"
    )


def test_users_text_is_neither_markup_nor_an_escape(hostile, printed):
    text = printed(hostile, verbose=True)
    assert "[bold]b[/bold]" in text
    assert r"\x1b[31m\u202e" in text
    assert not re.search("[\x1b\u202e]|^# heading", text, re.MULTILINE)


def test_a_terminal_gets_colour_and_the_same_words(results, printed):
    coloured = printed(results, force_terminal=True, color_system="standard")
    assert "\x1b[" in coloured
    assert re.sub("\x1b\\[[0-9;]*m", "", coloured) == printed(results)


def test_an_ascii_pipe_does_not_crash():
    claim = ClaimResult("a.δ", "proved", 1, None, domains={"n": "Sizes(1)"}, open_sizes=["n"], every_size=True)
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    show_results(Console(file=pipe), Results(FORMAT, [claim]))
    assert pipe.buffer.getvalue().startswith(rb"a.\u03b4  proved  for every n >= 1")


def test_an_example_shows_both_sides_of_every_check(claim):
    output = io.StringIO()
    show_example(Console(file=output), Example(claim("schema").witness, claim("schema").evidence))
    assert output.getvalue().count("1/4 = 0.25") == 3
    assert output.getvalue().endswith("the claim fails here\n")


def test_importing_it_loads_nothing_heavy():
    # The package itself is emptied, since the claim language that it exports does need numpy.
    program = (
        "import importlib.util, sys;"
        "sys.modules['verify'] = importlib.util.module_from_spec(importlib.util.find_spec('verify'));"
        "import verify.report.terminal;"
        "print(*{'jinja2', 'matplotlib', 'networkx', 'numpy', 'latex2mathml'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""
