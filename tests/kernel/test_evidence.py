"""`tested` says no more than it knows."""

import pytest

from tests.kernel.test_verdicts import source
from verify.report.scope import scope
from verify.report.tightness import looseness_text

NO_PROOFS = "enumerate,sample,search"
THIN = "assume(max(exp(x), x) == 2 + max(y * y, y))"  # never met by rationals, not solved, and no prover can tell


@pytest.mark.parametrize(
    ("domains", "body", "count"),
    [
        ("n=Integers(0)", "assume(n < 3); return n < 5", 3),
        ("n=Integers(0)", "assume(n < 3); return len(str(n)) == 1", 3),
        ("x=Reals(ge=1/3, le=7/3)", "assume(2 * x == floor(2 * x)); return x > 0", 4),
        ("x=Reals()", "assume(x in {1, 1 / 2}); return x > 0", 2),
        ("n=Integers(0), k=lambda n: Integers(0, n)", "assume(n < 4); return k < 4", 10),
        ("v=Vector(Integers(0), 2)", "assume(sum(v) < 2); v[:] = 0; return str(v) != ''", 3),
        ("p=Permutations(3), n=Integers(0)", "assume(n < 2); return len(p) == 3", 12),
        ("g=Graphs(4), n=Integers(0)", "assume(n < 1); return len(g) == 4", 11),
    ],
)
def test_each_instance_counts_once(check_claim, domains, body, count):
    result = check_claim(source(domains, body), engines=NO_PROOFS)
    assert (result.verdict, result.instances) == ("tested", count)


def test_the_scope_gives_the_reach_and_marks_a_lower_bound(check_claim):
    few = check_claim(source("n=Integers(0), k=Integers(0, 1)", "assume(n < 34); return n + k < 99"), engines=NO_PROOFS)
    assert scope(few).startswith("no counterexample in 68 instances; n up to 33; ")
    many = check_claim(source("x=Reals()", "assume(-5 <= x <= 5/2); return x < 3"), engines=NO_PROOFS)
    assert scope(many).startswith("no counterexample in at least ")
    assert -5 <= float(many.reached["x"].least) < -4.9 and 2.4 < float(many.reached["x"].most) <= 2.5


def test_values_past_the_range_of_floats_are_counted(check_claim):
    result = check_claim(source("n=Integers(10**400), x=Reals(gt=10**400)", "return n + x > 0"), engines=NO_PROOFS)
    assert result.verdict == "tested" and result.at_least and result.instances > 100
    assert "inf" not in scope(result)


@pytest.mark.parametrize(
    ("domains", "body", "cause"),
    [
        ("x=Reals(), y=Reals()", "return exp(x + y) == exp(x) * exp(y)", "nearly every instance was a tie"),
        ("x=Reals(), y=Reals()", "return x * sin(2 * y) == 2 * x * sin(y) * cos(y)", "nearly every instance"),
        ("n=Integers(1, 40)", "return 2 * log(n) == log(n * n)", "nearly every instance was a tie"),
        ("x=Reals(gt=0), y=Reals(gt=0)", "assume(log(x) + log(y) == 2 * log((x + y) / 2)); return x == 1", "may hide"),
        ("n=Integers(1, 30)", "return floor(log(n) / log(2)) != 4 or n > 16", "counterexample at n = 16"),
        ("n=Integers(1, 30)", "return n > 9 if log(n) == 2 * log(3) else True", "counterexample at n = 9"),
        ("n=Integers(1, 30)", "return 1 / (log(n) - 2 * log(3)) < 99", "counterexample at n = 9"),
        ("n=Integers(1, 30)", "assume(n < 9 or log(n) <= 2 * log(3)); return n < 9", "counterexample at n = 9"),
        ("k=Choice(1, 9000)", "assume(1 + exp(-k) > 1); return k < 9000", "counterexample at k = 9000"),
        ("f=Choice(0, 1), x=Reals(), y=Reals()", f"if f: {THIN}\n    return cos(x) < 2 - 9 * f", "at f = 1"),
        ("f=Choice(0, 1), x=Reals()", "assume(len({x}) * f == 0); return x * x >= 0", "at f = 1"),
        ("x=Reals(), y=Reals()", f"yield 'a', cos(x) < 2; {THIN}; yield 'b', x > 5", "the part 'b'"),
    ],
)
def test_too_little_evidence_is_undecided(check_claim, domains, body, cause):
    is_identity = cause.startswith("nearly every instance")  # which a prover would settle
    result = check_claim(source(domains, body), **({"engines": NO_PROOFS} if is_identity else {}))
    assert result.verdict == "undecided" and cause in result.reason


@pytest.mark.parametrize(
    ("domains", "body", "verdict"),
    [
        ("x=Reals(gt=0, le=pi)", "return sin(x) > 0", "refuted"),
        ("x=Vector(Reals(ge=0, le=pi / 2), 2)", "return 1 / cos(x[1]) > 0", "undefined"),
        ("y=Reals(gt=0), x=lambda y: Reals(gt=0, le=pi * y)", "return sin(x / y) > 0", "refuted"),
    ],
)
def test_a_failure_at_an_irrational_end_is_a_doubt_until_the_search_confirms_it(check_claim, domains, body, verdict):
    doubted = check_claim(source(domains, body), engines="enumerate,sample")
    assert doubted.verdict == "undecided" and "closed irrational end" in doubted.reason
    assert check_claim(source(domains, body)).verdict == verdict


@pytest.mark.parametrize(
    ("domains", "body"),
    [
        ("x=Reals(gt=0), y=Reals(gt=0)", "return log(x) + log(y) <= 2 * log((x + y) / 2)"),
        ("n=Integers(1, 30)", "return floor(log(n) / log(2)) == n.bit_length() - 1"),
        ("n=Sizes(1, 9)", "return log(n) <= 2 * log(3)"),
        ("x=Reals(ge=0, le=pi)", "return sin(x) >= 0"),
        ("x=Reals(), y=Reals(gt=0)", "return x / y * y == x"),
    ],
)
def test_harmless_ties_leave_a_claim_tested(check_claim, domains, body):
    assert check_claim(source(domains, body), engines=NO_PROOFS).verdict == "tested"


def test_what_is_supposed_of_a_tie_is_not_cached(check_claim):
    helper = "import functools\n@functools.cache\ndef bits(n):\n    return floor(log(n) / log(2))\n"
    result = check_claim(helper + source("n=Integers(15, 17)", "return bits(n) != 4 or n > 16"))
    assert result.verdict == "undecided"


def test_a_choice_or_a_part_that_is_shown_empty_is_named(check_claim):
    body = "assume(f == 'a'); yield 'p', len({x}) > 0"
    choice = check_claim(source("f=Choice('a', 'b'), x=Reals()", body))
    assert (choice.verdict, choice.unmet) == ("tested", {"f": ["b"]}) and "no instance at f = b" in scope(choice)
    part = check_claim(source("x=Reals()", "yield 'p', x * x >= 0; assume(x * x < 0); yield 'q', x > 5"))
    assert part.verdict == "proved" and "no instance was seen to reach q" in scope(part)


@pytest.mark.parametrize(
    ("top", "verdict", "last"), [("x * y + 2", "undecided", "holds"), ("50", "refuted", "refuted")]
)
def test_a_tied_link_leaves_the_others_their_verdicts(check_claim, top, verdict, last):
    body = f"return chain(0, '<', log(x * y), '==', log(x) + log(y), '<=', x + y, '<', {top})"
    result = check_claim(source("x=Reals(gt=1), y=Reals(gt=1)", body), engines=NO_PROOFS)
    links = ["holds" if part.verdict in ("proved", "tested") else part.verdict for part in result.parts[:4]]
    assert (result.verdict, links) == (verdict, ["holds", "undecided", "holds", last])


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("return exp(x) > 0", "proved"),
        ("return len({x}) > 0", "undecided"),
        ("return sin(floor(x)) + cos(floor(x)) < 1.9", "undecided"),
        ("assume(x * x < 0); return x > 1", "vacuous"),
    ],
)
def test_the_provers_alone_prove_or_leave_undecided(check_claim, body, verdict):
    assert check_claim(source("x=Reals()", body), engines="prove").verdict == verdict


@pytest.mark.parametrize(
    "body",
    [
        "return implies(math.erf(x) < 1, x < 200)",
        "return x < 200 if all(math.erf(x + k) < 1 for k in range(2)) else True",
        "if math.erf(x) < 1:\n        return x < 200\n    return True",
        "return all(k < 200 for k in [x] if math.erf(k) != 1)",
        "return math.erf(x) < 1 and x * math.erf(x) < 200",
        "yield math.erf(x) < 1\n    yield sqrt(x) * sqrt(2) != sqrt(512)",
    ],
)
def test_a_bound_that_outruns_the_digits_hides_no_failure(check_claim, body):
    claim = check_claim("import math\n@claim\n@forall(x=Integers(1, 300))\ndef c(x):\n    " + body)
    assert claim.verdict in ("undecided", "refuted")


@pytest.mark.parametrize(
    ("body", "said"),
    [("math.erf(x) <= 1 - math.erfc(2)", "too close to call"), ("math.erf(x) <= math.erf(2)", "equality is attained")],
)
def test_equality_is_said_to_be_attained_only_where_it_is_exact(check_claim, body, said):
    claim = check_claim(f"import math\n@claim\n@forall(x=Reals(ge=1, le=2))\ndef c(x):\n    return {body}")
    assert claim.verdict == "tested"
    assert said in looseness_text(claim.parts[0].slack)


def test_a_tied_hypothesis_is_not_called_a_conclusion(check_claim):
    claim = check_claim(source("n=Integers(1, 30)", "return implies(log(n) == 2 * log(5), n % 2 == 0)"))
    assert claim.verdict == "undecided" and "at n = 25" in claim.reason


@pytest.mark.parametrize(("relation", "verdict"), [("<", "proved"), ("<=", "refuted")])
def test_numbers_that_were_computed_alike_are_equal(check_claim, relation, verdict):
    body = f"return implies(log(1 + exp(m)) {relation} log(1 + exp(n)), m < n)"
    assert check_claim(source("m=Integers(1, 9), n=Integers(1, 9)", body), engines=NO_PROOFS).verdict == verdict
