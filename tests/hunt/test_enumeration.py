import itertools
import math

import pytest

from verify.hunt.enumeration import enumerate_span
from verify.hunt.prepared_case import PreparedCase
from verify.hunt.sampling import sample
from verify.language.variants import UNCHANGED


@pytest.fixture
def prepared(load_claims):
    def make(domains, body, traced=True):
        names = ", ".join(part.partition("=")[0] for part in domains)
        branch = "" if traced else f"str([{names}]); "
        module = load_claims(f"@claim\n@forall({', '.join(domains)})\ndef c({names}):\n    {branch}{body}")
        made = PreparedCase(module.c, {}, UNCHANGED, {})
        assert bool(made.traced) == traced
        return made

    return make


@pytest.mark.parametrize("traced", [True, False])
@pytest.mark.parametrize("step", [997, 10**6])
def test_every_instance_comes_once_however_it_is_cut(prepared, traced, step):
    made = prepared(
        ["a=Integers(-7, 30)", "b=Counts(3, 4)", "c=Integers(2, 9)"],
        "assume((a + b[0] * c) % 3 == 0); return a < 99",
        traced,
    )
    counts = [b for b in itertools.product(range(5), repeat=3) if sum(b) == 4]
    expected = sum((a + b[0] * c) % 3 == 0 for a in range(-7, 31) for b in counts for c in range(2, 10))
    pieces = [enumerate_span(made, range(start, start + step), 10**6) for start in range(0, 38 * 15 * 8, step)]
    assert sum(piece.findings.listed for piece in pieces) == expected
    assert [piece.findings.exhausted for piece in pieces] == [False] * (len(pieces) - 1) + [True]


def test_the_height_reported_is_complete(prepared):
    progress = enumerate_span(prepared(["x=Reals(gt=0)", "k=Integers()"], "return x > 0"), range(5000), 1000)
    h = progress.height
    fractions = sum(math.gcd(p, q) == 1 for p in range(1, h + 1) for q in range(1, h + 1))
    assert h > 10 and fractions * (2 * h + 1) <= 5000
    hidden = prepared(["x=Reals(gt=0)", "k=Integers()"], f"return (x != {h - 1}/{h}) | (k != -{h})")
    assert enumerate_span(hidden, range(5000), 1000).findings.failures["refuted"].values == {
        "x": f"{h - 1}/{h}",
        "k": f"-{h}",
    }


def test_instances_left_unsettled_rule_out_a_proof(prepared):
    made = prepared(["a=Integers(1, 300)", "b=Integers(1, 300)"], "return a / b * b == a")
    starved, fed = enumerate_span(made, range(10**6), 50).findings, enumerate_span(made, range(10**6), 10**6).findings
    assert starved.proved_by is None and starved.listed < 90_000
    assert (fed.proved_by.trusts, fed.listed) == ({"enumeration"}, 90_000)


def test_an_identity_that_floats_cannot_settle_is_still_exhausted(check_claim):
    source = "@claim\n@forall(a=Integers(1, 200), b=Integers(1, 200))\ndef c(a, b):\n    return a / b * b == a"
    result = check_claim(source, engines="enumerate")
    assert (result.verdict, result.instances) == ("proved", 40_000)


def test_domains_that_follow_each_other_are_exhausted(prepared):
    made = prepared(["n=Integers(0, 20)", "k=lambda n: Integers(3, n)"], "return k <= n")
    findings = enumerate_span(made, range(10**4), 10**4).findings
    assert (findings.proved_by.trusts, findings.listed) == ({"enumeration"}, math.comb(19, 2))


def test_samples_do_not_depend_on_how_they_are_cut(prepared):
    made = prepared(["p=Simplex(3)"], "assume(p[0] < p[1] ** 2); return p[0] < 1")
    whole = sample(made, 7, range(100_000), 100_000, 1000).drawn
    assert whole == sum(sample(made, 7, span, 100_000, 1000).drawn for span in (range(12_800), range(12_800, 100_000)))
    assert 5000 < whole < 60_000 and whole != sample(made, 8, range(100_000), 100_000, 1000).drawn
