"""What is shown and stored grows with the length of a proof, and not with its square."""

import json

import pytest
from rich.console import Console

from verify.errors import UsageError
from verify.report.html import render_html
from verify.report.markdown import render_markdown
from verify.report.terminal import show_results
from verify.results import FORMAT, ClaimResult, Results, Settings, encode_results, read_results
from verify.results.proof_graph import judge_proofs


def chain_on_a_false_step(length):
    first = ClaimResult("deep.s0", "refuted", 0, {})
    later = [ClaimResult(f"deep.s{i}", "tested", 1, None, uses=[f"deep.s{i - 1}"]) for i in range(1, length)]
    judge_proofs([first, *later])
    return Results(FORMAT, [first, *later], Settings())


def printed(results):
    console = Console()
    with console.capture() as capture:
        show_results(console, results, True)
    return capture.get()


@pytest.mark.parametrize("written", [printed, render_markdown, render_html, encode_results])
def test_twice_the_steps_take_about_twice_the_room(written):
    short, long = (len(written(chain_on_a_false_step(length))) for length in (150, 300))
    assert long < 2.3 * short


def test_a_long_proof_is_read_back_whole(tmp_path):
    file = tmp_path / "results.json"
    file.write_bytes(encode_results(chain_on_a_false_step(80)))
    proof = read_results(file).claims[-1].proof
    assert proof.steps == [f"deep.s{i}" for i in range(79)]
    assert (proof.state, proof.faults, proof.affected) == ("gap", proof.steps[:1], proof.steps[1:])

    data = json.loads(file.read_text())
    data["claims"][0]["uses"] = ["deep.s79"]
    file.write_text(json.dumps(data))
    with pytest.raises(UsageError, match="damaged"):
        read_results(file)
