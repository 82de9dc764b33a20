"""Through the whole engine: the verdict, what a failure says, and replay."""

import json

import msgspec
import pytest

from tests.fixtures.driving import command
from verify.kernel.proofs import packed, unpacked
from verify.plan.examination import WHOLE

VECTOR = "@forall(n=Sizes(1), x=lambda n: Vector(Reals(), n))"
CITING = f"""
@claim
@forall(n=Sizes(1), x=lambda n: Vector(Reals(), n), y=lambda n: Vector(Reals(), n))
def cauchy_schwarz(x, y):
    return (x @ y) ** 2 <= (x @ x) * (y @ y)

@claim
@forall(a=Reals(), b=Reals())
def squares(a, b):
    return 2 * a * b <= a**2 + b**2

@claim
{VECTOR}
def means(n, x):
    use(cauchy_schwarz, y=np.ones(n))
    use(squares, a=sum(x), b=1)
    return 2 * sum(x) - 1 <= n * (x @ x)
"""


def test_an_obligation_uses_no_name_that_stood_for_two_values(check_claim):
    body = "s = x @ x\n    s = s + 1\n    return n - s < 1000000 + x @ x"
    result = check_claim(f"@claim\n{VECTOR}\ndef c(n, x):\n    {body}", engines=["enumerate", "prove"])
    squares = "sum(x[i] * x[i] for i in range(n))"
    assert result.obligation.text.startswith(f"n - ({squares} + 1) < 1000000 + {squares}")


@pytest.mark.parametrize(
    ("least", "statement", "verdict"),
    [(12, "n > 0", "tested"), (12, "n < 12", "refuted"), (10**100, "n < 12", "undecided")],
)
def test_a_hypothesis_that_no_first_size_meets_is_not_vacuous(check_claim, least, statement, verdict):
    source = f"@claim\n@forall(n=Sizes(1))\ndef c(n):\n    assume(n >= {least})\n    return {statement}"
    assert check_claim(source, engines=["enumerate", "sample", "search"]).verdict == verdict


def test_a_failure_names_the_line_and_the_obligation(check_claims):
    results = check_claims(
        f"""
@claim
{VECTOR}
def large_only(n, x):
    size = x @ x
    for k in range(n):
        yield k - size < 1000000

@claim
{VECTOR}
def impure(x):
    return sorted(x)[0] <= x[0]
""",
        engines=["enumerate", "prove"],
    )
    assert {(result.verdict, result.every_size) for result in results.values()} == {("tested", False)}
    unproved, refused = results["large_only"].obligation, results["impure"].obligation
    assert unproved.text.startswith("k - size < 1000000 for k in range(n)")
    assert unproved.place.source == "yield k - size < 1000000"
    assert "sorted has no symbolic form" in refused.text
    assert refused.place.source == "return sorted(x)[0] <= x[0]"


def test_a_proof_by_citation_is_stored_and_replayed(claim_file, tmp_path):
    path, results = claim_file(CITING), tmp_path / "results.json"
    assert command("check", path, "--effort", "quick", "--json", results).status == 0
    means = json.loads(results.read_text())["claims"][-1]
    assert (means["verdict"], means["every_size"], len(means["follows_from"])) == ("proved", True, 2)
    assert "3 confirmed, 0 failed" in command("replay", results, path).out

    beside = results.with_suffix(".certificates")
    certificates = msgspec.msgpack.decode(beside.read_bytes())
    stored = certificates["example.cauchy_schwarz"]
    stored[WHOLE] = packed(unpacked(stored[WHOLE]) | {"steps": [[]]})
    beside.write_bytes(msgspec.msgpack.encode(certificates))
    assert "1 confirmed, 2 failed" in command("replay", results, path).out


def test_the_provers_alone_prove_a_claim_about_every_step(check_claims):
    source = "@claim\n@forall(X=Orbit(lambda x: x + 2, Reals()), t=Integers(0))\ndef steps(X, t):\n"
    assert check_claims(source + "    return X[t] == X[0] + 2 * t\n", engines=["prove"])["steps"].verdict == "proved"


def test_an_obligation_of_a_domain_is_placed_where_that_is_declared(check_claim):
    orbit = "@forall(X=Orbit(lambda x: x + 1 / 10**6, Reals(ge=0, le=sqrt(2) * 10**99)))"
    source = f"@claim\n@forall(t=Sizes(0))\n{orbit}\ndef c(X, t):\n    return X[t] >= 0"
    assert check_claim(source, engines=["enumerate", "prove"]).obligation.place.source == orbit
