"""Counterexamples that lie far out, and budgets that hold."""

import itertools
import math
import tracemalloc
from fractions import Fraction

import msgspec
import pytest

import verify
from verify.hunt.enumeration import enumerate_span
from verify.hunt.prepared_case import PreparedCase
from verify.instances.space import TooLarge
from verify.language.variants import UNCHANGED
from verify.plan import whole_claim
from verify.plan.case_record import WholeProof
from verify.report.scope import scope
from verify.report.values import value_text
from verify.store.baseline import compare


def source(domains, body):
    names = ", ".join(domain.partition("=")[0] for domain in domains)
    return f"@claim\n@forall({', '.join(domains)})\ndef c({names}):\n    {body}"


@pytest.fixture
def prepare(load_claims):
    return lambda domains, body: PreparedCase(load_claims(source(domains, body)).c, {}, UNCHANGED, {})


@pytest.mark.parametrize(
    ("domain", "conclusion", "fails"),
    [
        ("Reals(gt=0)", "log(x) < 300", lambda x: math.log(x) >= 300),
        ("Reals(gt=0)", "log(x) > -300", lambda x: math.log(x) <= -300),
        ("Reals(gt=0, lt=1)", "log(1 - x) > -100", lambda x: math.log(1 - x) <= -100),
        ("Integers(None, -3)", "log(log(-x)) < 7", lambda x: math.log(math.log(-int(x))) >= 7),
    ],
)
def test_magnitudes_far_out_and_far_in(check_claim, domain, conclusion, fails):
    result = check_claim(source([f"x={domain}"], f"return {conclusion}"))
    assert fails(Fraction(result.witness["x"])) and len(value_text(result.witness["x"])) < 60


def test_a_far_end_is_kept_to_and_the_scope_says_how_far(check_claim):
    assert (
        check_claim(source(["n=Integers(1, 10**40)"], "return log(n) < 93"), engines="sample,search").verdict
        == "tested"
    )
    # Near zero the sides cannot be told apart, and that is no reason for doubt.
    result = check_claim(source(["x=Reals(gt=0)"], "return sin(x) < 1 + x"), engines="sample,search")
    assert float(result.reached["x"].most) >= 1e300 and "x within 1e-300 of 0" in scope(result)


def test_an_integer_that_makes_a_run_longer_grows(check_claim):
    least = next(n for n in itertools.count(1) if sum(Fraction(1, 2 * k + 1) for k in range(n)) > Fraction(7, 2))
    result = check_claim(source(["n=Integers(1)"], "return sum(1 / (2 * k + 1) for k in range(n)) <= 3.5"))
    assert result.witness == {"n": str(least)} and least > 100


SIZED = ["n=Sizes(1)", "x=lambda n: Vector(Reals(), n)"]


def test_an_open_size_follows_a_rising_ratio(claim_file, tmp_path):
    # By Cauchy and Schwarz the best constant is n.
    path = claim_file(source(SIZED, "return sum(x) ** 2 <= 26.5 * (x @ x)"))
    (result,) = verify.check(path).claims
    assert result.witness["n"] == 27
    assert len(verify.explore(verify.load(path).c).counterexamples(2)) == 2


@pytest.mark.parametrize(
    ("constant", "stalls", "verdict", "attempts"),
    [("26.5", False, "refuted", 1), ("n", False, "tested", 2), ("n", True, "tested", 1)],
)
def test_the_long_attempt_at_a_proof_comes_last(check_claim, monkeypatch, constant, stalls, verdict, attempts):
    made = []

    def failing(exam, work):
        made.append(work)
        yield from ()
        return WholeProof(stalled=stalls)

    monkeypatch.setattr(whole_claim, "_attempt", failing)
    result = check_claim(source(SIZED, f"return sum(x) ** 2 <= {constant} * (x @ x)"), effort="standard")
    assert (result.verdict, len(made)) == (verdict, attempts)


def test_cheap_sizes_are_all_run(check_claim):
    euler = source(["n=Sizes(0)"], "return all((n * n + n + 41) % k for k in range(2, n + 41))")
    assert check_claim(euler, effort="standard").witness == {"n": 40}


def test_sizes_stop_where_the_work_explodes_and_keep_to_their_domains(check_claim):
    body = "return m >= n and sum(1 for _ in range(3**m)) > 0"
    result = check_claim(source(["n=Sizes(1)", "m=lambda n: Sizes(n)"], body))
    assert result.verdict == "tested" and any(size.further for size in result.sizes)
    assert max(size.size["m"] for size in result.sizes) < 12
    # Another budget reaches other sizes, which is no regression.
    shorter = msgspec.structs.replace(result, sizes=[size for size in result.sizes if not size.further])
    assert not compare([result], [shorter], {}).get(result.id)


@pytest.mark.parametrize("traced", [True, False])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("length", "step"), [(2, 10**6), (4, 997), (7, 10**6)])
def test_each_ascending_vector_comes_once(prepare, traced, order, length, step):
    values, others = range(-2, 12 - length), range(5)
    domains = [f"x=Vector(Integers(-2, {values[-1]}), {length}, ascending=True)", "k=Integers(0, 4)"][::order]
    hashed = "(sum((3 * i + 1) * v * v + v for i, v in enumerate(x)) + k * x[0]) % 7 == 0"
    made = prepare(domains, "str(k); " * (not traced) + f"assume({hashed}); return k < 9")
    vectors = list(itertools.combinations_with_replacement(values, length))
    expected = sum(eval(hashed, {"x": x, "k": k}) for x in vectors for k in others)
    spans = [range(start, start + step) for start in range(0, len(vectors) * len(others), step)]
    pieces = [enumerate_span(made, span, 10**6).findings for span in spans]
    assert sum(piece.listed for piece in pieces) == expected and pieces[-1].exhausted


def test_ascending_reals_come_in_order_of_height(prepare):
    made = prepare(["x=Vector(Reals(), 3, ascending=True)"], "return (x[0] != -5/3) | (x[1] != 2/5) | (x[2] != 4)")
    assert enumerate_span(made, range(10**5), 10**4).findings.failures["refuted"].values == {"x": ["-5/3", "2/5", "4"]}


def test_ascending_vectors_are_not_stored(prepare):
    made = prepare(["x=Vector(Integers(1, 300), 5, ascending=True)"], "return sum(x) > 0")
    enumerate_span(made, range(10**5), 100)
    tracemalloc.start()
    progress = enumerate_span(made, range(10**9, 10**9 + 10**6), 100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert progress.findings.listed == 10**6 and peak < 10**6


def test_work_in_c_is_counted(prepare):
    def cost(exponent):
        return prepare(["k=Integers(1, 10**6)"], f"return pow(k, 2**{exponent} - 2, 2**{exponent} - 1) >= 0").costs.run

    assert cost(2203) > 50 * cost(61)
    with pytest.raises(TooLarge):  # without starting a power that would take hours
        cost(250_000)
    spectrum = "return eigenvalues(a / 3**{})[0] < 10**9"
    small, large = (prepare(["a=Symmetric(Integers(1, 9), 12)"], spectrum.format(k)).costs.run for k in (0, 1000))
    assert large >= 4 * small
    top = "m = {}\n    return eigenvalues([[m(min(i, j), max(i, j)) for i in range(30)] for j in range(30)])[-1] > -k"
    path, dense = (top.format(f"lambda i, j: {entry}") for entry in ("int(j == i + 1)", "(i**3 * j + j**2) % 7"))
    assert prepare(["k=Integers(1, 10**6)"], dense).costs.run > prepare(["k=Integers(1, 10**6)"], path).costs.run


def test_a_witness_whose_worst_point_is_zero_shrinks(check_claim):
    result = check_claim(source(["x=Reals(ge=0)"], "return x - x**3 <= 0.9999 * x"), engines="sample,search")
    assert 0 < Fraction(result.witness["x"]) < Fraction(1, 100)


@pytest.mark.parametrize("call", ["asin(2)", "acos(2)", "acos(-2)"])
def test_an_inverse_sine_names_itself(run_body, call):
    assert str(run_body(f"return {call} < 9").ending) == f"{call[:4]} of a number outside [-1, 1]"


@pytest.mark.parametrize(("bound", "verdict"), [("30", "proved"), ("n * n / 10**6 + 29", "tested")])
def test_a_hypothesis_that_only_large_sizes_meet_still_allows_a_proof(check_claim, bound, verdict):
    body = f"assume(n >= 30)\n    return sum(1 for _ in range(n)) >= {bound}"  # the second fails near n = 10**6
    result = check_claim(source(["n=Sizes(1)"], body))
    assert (result.verdict, result.every_size) == (verdict, verdict == "proved")
