"""A claim that cites others, from its check to its reports and its replay."""

import msgspec
import pytest

import verify
from tests.fixtures.driving import command, write
from verify.report.html import render_html
from verify.report.markdown import render_markdown
from verify.report.terminal import describe_claim

# No prover sees why these sines are not small. Enumeration shows it of an integer alone, but not beside a real.
LEMMA = """
@claim
@forall(k=Integers(1, 300))
def lemma(k):
    return {}
"""
CITING = """
@claim
@forall(j=Integers(1, 299), x=Reals(ge=0))
def citing(j, x):
    use(lemma, k=j + 1)
    return abs(sin(j + 1)) + x > 1 / 10**6
"""
TRUE = LEMMA.format("abs(sin(k)) > 1 / 10**6") + CITING
SQUARES = """
@claim
@forall(a=Reals(ge=0), b=Reals(ge=0))
def lemma(a, b):
    return a * a + b * b >= 2 * a * b

@claim
@forall(n=Sizes(2, 3), x=lambda n: Vector(Reals(ge=0), n))
def middle(n, x):
    for i in range(n):
        use(lemma, a=x[i], b=x[i - 1])
    return x @ x >= sum(x[i] * x[i - 1] for i in range(n))

@claim(uses=[lemma])
@forall(y=Reals(ge=0))
def top(y):
    use(middle, x=[y, 1])
    return y * y + 1 >= 2 * y
"""


def test_a_proved_lemma_carries_a_proof(check_claims):
    citing = check_claims(TRUE)["citing"]
    assert (citing.verdict, citing.follows_from, citing.uses) == ("proved", ["example.lemma"], ["example.lemma"])
    assert "enumeration" in citing.trusts
    assert check_claims(TRUE.replace("use(lemma, k=j + 1)", "pass"))["citing"].verdict == "tested"


def test_a_lemma_that_is_only_tested_carries_none(check_claims):
    citing = check_claims(TRUE.replace("Integers(1, 300)", "Integers(1)").replace("10**6", "10**60"))["citing"]
    assert (citing.verdict, citing.cites, citing.follows_from) == ("tested", ["example.lemma"], [])
    assert (citing.obligation.text, citing.obligation.place.source[:14]) == ("the statement", "return abs(sin")
    assert "return abs(sin" in describe_claim(citing)


def test_nor_does_a_false_lemma_or_one_proved_at_some_sizes(check_claims):
    source = TRUE.replace("@forall(k=", "@forall(n=Sizes(1), k=").replace("k=j + 1", "n=1, k=j + 1")
    assert check_claims(source)["citing"].verdict == "tested"
    citing = check_claims(LEMMA.format("k < 0") + CITING.replace("abs(sin(j + 1)) + x", "j + x"))["citing"]
    assert (citing.verdict, citing.follows_from, citing.proof.state) == ("proved", [], "gap")


def test_an_obligation_that_no_prover_shows_is_named(check_claims):
    source = TRUE.replace("    use(", "    have(abs(cos(j)) + x > 1 / 10**6)\n    use(")
    obligation = check_claims(source)["citing"].obligation
    assert (obligation.text, obligation.place.source[:12]) == ("the step", "have(abs(cos")


def test_a_trusted_function_carries_through(check_claims):
    source = "one = trusted(lambda: 1)\n" + TRUE.replace("sin(k)) > 1", "sin(k)) > one()")
    results = check_claims(source)
    assert results["citing"].trusted == results["lemma"].trusted != []


def test_a_lemma_that_is_left_out_is_checked_and_not_reported(check_claims, tmp_path):
    assert {name: result.verdict for name, result in check_claims(TRUE, select="citing").items()} == {
        "citing": "proved"
    }
    write(tmp_path / "basics.py", TRUE.removesuffix(CITING))
    (citing,) = verify.check(write(tmp_path / "later.py", "from basics import lemma\n" + CITING), jobs=2).claims
    assert citing.follows_from == ["basics.lemma"]


@pytest.mark.parametrize("select", ["", "citing"])
@pytest.mark.parametrize("hint", ["use(citing, j=1, x=0)", "use(lemma)"])
def test_a_circle_is_refused(check_claims, select, hint):
    results = check_claims(TRUE.replace("    return abs(sin(k", f"    {hint}\n    return abs(sin(k"), select=select)
    assert {result.verdict for result in results.values()} == {"error"}
    assert any("circular" in result.problem.message for result in results.values())


def test_a_claim_that_calls_another_gets_its_edge(check_claims):
    calling = "@claim\n@forall(k=Integers(1, 3))\ndef calling(k):\n    return calling(k - 1) if k > 1 else lemma(k)"
    assert check_claims(LEMMA.format("k > 0") + calling)["calling"].calls == ["example.lemma"]


def test_the_reports_tell_a_checked_inference_from_a_drawn_one(claim_file):
    results = verify.check(claim_file(SQUARES), effort="quick")
    both = "Follows from example.middle: the inference is machine-checked. Uses example.lemma: the inference is not"
    assert both in render_markdown(results)
    assert "Follows from example.middle" in describe_claim(results.claims[-1])
    assert render_html(results).count('"checked": ["') == 2


@pytest.mark.parametrize("select", [[], ["-k", "top"]])
def test_replay_checks_the_lemmas_too(claim_file, tmp_path, select):
    path, stored = claim_file(SQUARES), tmp_path / "results.json"
    assert command("check", path, "--json", stored, "--effort", "quick", *select).status == 0
    assert command("replay", stored, path).status == 0
    certificates = msgspec.msgpack.decode(stored.with_suffix(".certificates").read_bytes())
    certificates["example.middle"][0] = certificates["example.lemma"][0]
    stored.with_suffix(".certificates").write_bytes(msgspec.msgpack.encode(certificates))
    ran = command("replay", stored, path)
    assert ran.status == 1 and "which it cites" in " ".join(ran.out.split())


def test_replay_checks_again_a_lemma_that_has_no_certificate(claim_file, tmp_path):
    path, stored = claim_file(TRUE), tmp_path / "results.json"
    command("check", path, "--json", stored, "--effort", "quick")
    assert command("replay", stored, path).status == 0
    path.write_text(path.read_text().replace("Integers(1, 300)", "Integers(0, 300)"))
    assert command("replay", stored, path).status == 1


def test_replay_confirms_a_step_that_fails(claim_file, tmp_path):
    path, stored = claim_file(TRUE.replace("k=j + 1", "k=j - 1")), tmp_path / "results.json"
    command("check", path, "--json", stored, "--effort", "quick")
    assert "1 confirmed, 0 failed" in command("replay", stored, path).out
