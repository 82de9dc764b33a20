import pytest

from verify.report import constants, scope


def about(statement, orbit="Orbit(lambda x: x / 2, Reals(gt=0))", more=""):
    return f"@claim\n@forall(X={orbit}{more})\ndef sequence(X{', t' * bool(more)}):\n    return {statement}"


def test_an_orbit_is_traced_for_a_fixed_number_of_steps(check_claim):
    result = check_claim(about("X[3] * 8 == X[0]"))
    assert (result.verdict, result.untraced) == ("proved", None)


def test_a_witness_is_the_first_term(check_claim):
    result = check_claim(about("X[t] > 1 / 4", "Orbit(lambda x: x / 2, Reals(gt=0, le=1))", ", t=Integers(2)"))
    assert (result.verdict, result.witness) == ("refuted", {"X": "1", "t": "2"})


@pytest.mark.parametrize(
    "orbit", ["Orbit(lambda x: x - 1, Reals(gt=0))", "Orbit(lambda x: x / 2, Integers(1))", "Orbit(list, Simplex(2)) "]
)
def test_the_step_must_stay_in_the_domain(check_claim, orbit):
    result = check_claim(about("np.sum(X[1] * X[1]) >= 0", orbit.replace("list", "lambda p: p[:1]")))
    assert result.verdict == "error"
    assert "the orbit stays in its domain" in result.problem.message


@pytest.mark.parametrize("statement", ["X[1] != 0", "X[-1] != 0"])
def test_a_term_may_be_undefined(check_claim, statement):
    assert check_claim(about(statement, "Orbit(lambda x: 1 / x, Reals())")).verdict == "undefined"


def test_writing_into_an_array_changes_no_term(check_claim):
    result = check_claim("""
        @claim
        @forall(a=Vector(Integers(1, 2), 1), X=lambda a: Orbit(lambda x: a * x, Vector(Integers(1), 1)))
        def sequence(a, X):
            factor, a[0], X[0][0] = a[0], 0, 0
            return chain(X[1][0], "==", factor * X[0][0], ">", 0)
    """)
    assert result.verdict == "proved"


def test_a_long_orbit_on_a_simplex_is_no_tie(check_claim):
    orbit = "Orbit(lambda p: normalize(p * p + p + 1), Simplex(2))"
    result = check_claim(about("X[14 + t][0] < 1", orbit, ", t=Integers(0)"), engines="enumerate")
    assert (result.verdict, result.ties) == ("tested", 0)


@pytest.mark.parametrize("domain", ["Integers(0, 3)", "Reals(ge=0)", "Choice(1)"])
def test_a_limit_is_never_proved_by_its_first_terms(check_claim, domain):
    false_later = "tends_to(lambda t: X[t] if t < 100 else 1 + X[t], 0, X[0], 1 / 2)"
    step = "lambda x: x // 2" if domain != "Choice(1)" else "lambda x: x"
    statement = false_later if domain != "Choice(1)" else "tends_to(lambda t: X[t] + (t > 100), 1, 0, 0)"
    assert check_claim(about(statement, f"Orbit({step}, {domain})")).verdict == "tested"


def test_a_tested_limit_says_how_many_terms_were_run(check_claims):
    """Each limit here is false from t = 30 on, at every instance."""
    results = check_claims("""
        @claim(best="C")
        @forall(c=Integers(1, 3))
        def late(c, C=1):
            return tends_to(lambda t: c / 10**9, 0, C, 1 / 2)

        @claim
        @forall(c=Integers(1, 3))
        def in_part(c):
            yield "limit", tends_to(lambda t: c / 10**9, 0, 1, 1 / 2)
            yield "bound", c < 2

        @claim
        @forall(c=Integers(1, 3))
        def proved(c):
            return tends_to(lambda t: c, c, 0, 1 / 2)
    """)
    late, in_part, proved = results.values()
    (bracket,) = late.best[0].brackets
    texts = [scope.brief(late), *scope.coverage(late).tested, *scope.coverage(in_part).tested]
    texts += [constants.headline("C", bracket), constants.evidence_text(bracket.holds)]
    assert [text.endswith(", in the first 16 terms of each limit") for text in texts] == [True] * 5
    assert scope.coverage(late).unchecked == ["any other instance, and any later term"]
    assert (proved.verdict, proved.limit_terms) == ("proved", 0)


def test_nor_is_a_limit_in_a_claim_that_is_called(check_claims):
    results = check_claims("""
        @claim
        def late():
            yield tends_to(lambda t: t // 100, 0, 1, 1 / 2)

        @claim
        def calls():
            yield from late()

        @claim
        def denies():
            return not all(late())
    """)
    assert [result.verdict for result in results.values()] == ["tested", "tested", "error"]


@pytest.mark.parametrize("rate", ["1", "1 / 3", "-1 / 2"])
def test_the_bound_and_the_rate_are_tested(check_claim, rate):
    assert check_claim(about(f"tends_to(lambda t: X[t], 0, X[0], {rate})")).verdict == "refuted"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("return not {}", "no condition"),
        ("assume({})", "no condition"),
        ("return implies({}, False)", "no condition"),
        ("{}", "dropped"),
    ],
)
def test_a_limit_can_only_be_stated(run_body, line, message):
    assert message in str(run_body(line.format("tends_to(lambda t: 0, 0, 1, 0)")).ending)
