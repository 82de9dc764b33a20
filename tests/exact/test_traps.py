"""Ordinary Python and numpy that would quietly give a claim another meaning."""

import pytest

GRAPHS = "import networkx as nx\nadjacency = lambda g: nx.to_numpy_array(g, dtype=int)\n"
HOLD = [
    # x² - 2x - 1 has the first coefficients of x³ + x² - 2x - 1.
    GRAPHS + "return eigenvalues(adjacency(nx.cycle_graph(7)))[0] < eigenvalues([[0, 1], [1, 2]])[0]",
    "M = P = np.array([[np.int64(2), 1], [1, 0]], dtype=object)\nfor _ in range(99):\n    P = P @ M\n    yield P > 0",
    "return np.prod(np.array(list(np.arange(1, 22)), dtype=object)) == math.factorial(21)",
    "from numpy.linalg import matrix_power as power\nreturn power(np.array([[2]]), 70)[0, 0] == 2**70",
    "from functools import reduce\nreturn reduce(np.dot, [np.array([[2]])] * 70)[0, 0] == 2**70",
    "return np.matmul([[2**40]], [[2**40]])[0, 0] == 2**80",
    "x = np.array([5, 6, 7, 8])\nreturn sum(x[(x > 5) * (x < 8)]) == 13",
    "x = np.array([5, 6, 7, 8])\nreturn (1 * (x > 5)) @ (x < 8) == 2",
    "return chain(0, '<', 1) == (1 < 2)",
    "return pow(2, 5, mod=7) == 4 and pow(4/2, 5, 7) == 4 and round(1/3, ndigits=1) == 0.3",
    "return np.mean([[1, 2]], axis=1, keepdims=True)[0, 0] == 3/2 and np.mean(range(4)) == 3/2",
    "a = np.array([1, 1, 5])\nreturn a[np.cumsum(a[:2])][1] == 5 and np.bincount(np.outer(a, a).sum(axis=0))[7] == 2",
    "return (Fraction(1, 3) + 0.001).limit_denominator(10) == 1/3 and isinstance(Fraction(1, 2) + 1, Fraction)",
    "return (1 << 10**9) > 10**9",
    "n = 2**100_000 - 1\nreturn n & 3 == 3 and n.bit_length() == 100_000 and isinstance(n, int) and n % 3 == 0",
    "H = sum(1 / k for k in range(1, 3000))\nreturn isinstance(H, Q) and H.denominator > 1 and not H.is_integer()",
    "return Fraction(math.factorial(6000), math.factorial(5999)) == 6000",
    "return pow(math.factorial(6006), 1, 6007) == 6006",
    "x = 1/3\nfor _ in range(40):\n    x = 3 * x * (1 - x) + 1/100\nreturn not isinstance(x, list)",
    "return not isinstance(sqrt(2), Q) and f'{sqrt(2):.2f}' == '1.41'",
    "return f'{1/3:.20f}' == '0.' + '3' * 20 and f'{2/3:f} {1/8:5.1%} {5/2:.0f}' == '0.666667 12.5% 2'",
    "return np.linalg.matrix_rank(np.array([[10**17, 1], [0, 1]]), hermitian=False) == 2",
    "return np.arange(9)[np.linalg.matrix_power(np.array([[2]]), 3)][0, 0] == 8",
    "a = np.array([2**40])\nreturn np.power(a, 4)[0] == np.square(a * a)[0] == np.inner(a, a) ** 2 == 2**160",
    "return np.divide([1], 3)[0] == 1/3 and np.eye(2).astype(int).sum() == 2",
    "return 3**70_000 % 10 == 1",
    "a = np.zeros(3, dtype=np.int8)\na[0], a[1:] = 4/2, [1 < 2, 3]\na[0] += 1\nreturn a.sum() == 7",
    "import functools, operator\nreturn functools.reduce(operator.mul, np.arange(1, 22)) == math.factorial(21)",
    "return 2 in np.linalg.eigvalsh([[1, 1], [1, 1]]) and len(np.unique(np.ones(2))) == 1",
    "return math.trunc(math.log(1000, 10)) == 3 == np.array([math.log(1000, 10)]).astype(int)[0]",
    "a = np.zeros(2, dtype=np.int8)\na[:] = np.array([200, 1 / 2])\nreturn a.sum() == 200.5",
    "return ([] or [True])[0] and not [] and all([[1], (2, 3)])",
]
REFUSED = {
    "def lemma(x):\n    yield 'sign', x > 0\nreturn all(lemma(k) for k in (-1, 1))": "generator",
    "def lemma(x):\n    yield 'sign', x > 0\nreturn all(lemma(-1))": "named statement",
    "def lemma(x):\n    yield x > 0\nreturn lemma(-1) and True": "generator",
    "if (k > 5 for k in range(3)):\n    return True\nreturn False": "generator",
    "return all([i < j for i in range(3)] for j in range(3))": "list of comparisons",
    "return [k < 1 for k in range(3)] and True": "list of comparisons",
    "assert [d for d in range(2, 7) if 7 % d == 0]": "empty list",
    GRAPHS + "A = nx.adjacency_matrix(nx.complete_graph(3))\nreturn (A @ A).sum() > 0": "sparse",
    "A = np.ones((2, 2), dtype=bool)\nreturn np.array_equal(A @ A, A)": "bools",
    "A = np.ones(2, dtype=bool)\nreturn np.array_equal(A + A, A)": "bools",
    "A = np.matrix([[1, 1], [1, 0]])\nreturn (A**10)[0, 1] == 55": "matrix_power",
    "return np.exp(np.float64(1000)) > 10**500": "rounds",
    "return len({math.sqrt(k) for k in (1, 2)}) == 2": "cannot go into a set",
    "return np.linalg.matrix_rank([[1]], tol=1) == 1": "tolerance",
}


@pytest.mark.parametrize("body", HOLD)
def test_holds(run_body, body):
    assert run_body(body).outcome == "holds"


@pytest.mark.parametrize("body", REFUSED)
def test_refused(expect_refusal, body):
    expect_refusal(body, REFUSED[body])


def test_numpy_looks_inside_any_iterable(run_body):
    assert run_body("return np.all({1: False}.values())").outcome == "refuted"


def test_a_ball_that_may_be_zero_is_not_taken_for_nonzero(run_body):
    assert run_body("return xlogy(sin(pi), 0) == 0").outcome == "tie"


def test_a_division_by_zero_inside_a_library_counts_though_caught(run_body):
    assert run_body("try:\n    Fraction(1, 0)\nexcept ZeroDivisionError:\n    return True").outcome == "undefined"


def test_a_float_is_not_rounded_at_the_top_of_a_file(load_claims):
    assert load_claims("DIGITS = math.floor(math.log(1000, 10))").DIGITS == 3


@pytest.mark.parametrize(
    ("body", "strict"),
    [
        ("good = all(X < 2 for _ in [0])\nreturn good", True),
        ("yield 'part', not any(X >= 2 for _ in [0])", True),
        ("return all(X < 2 for _ in [0]) and True", True),
        ("return not any(X > 2 for _ in [0])", False),
        ("return all(v <= 2 for v in (X, 1 / 0 if False else 1)) | True", False),
    ],
)
def test_a_tie_inside_all_or_any_knows_whether_it_is_strict(run_body, body, strict):
    run = run_body(f"X = sqrt(2) ** 2\n{body}")
    assert (run.outcome, run.strict_tie) == ("tie", strict)


def example(variables, body):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    names = ", ".join(part.partition("=")[0] for part in variables)
    return (
        f"import contextlib\nimport networkx as nx\n@claim\n@forall({', '.join(variables)})\ndef c({names}):\n{lines}"
    )


@pytest.mark.parametrize(
    "body",
    [
        "try:\n    r = Fraction(n, n - 1)\nexcept Exception:\n    return True\nreturn r != Fraction(1000, 999)",
        "with contextlib.suppress(Exception):\n    return Fraction(n) != 1000\nreturn True",
        "ok = True\ntry:\n    ok = Fraction(n) != 1000\nfinally:\n    return ok",
    ],
)
def test_a_trace_cannot_swallow_an_exception(check_claim, body):
    result = check_claim(example(["n=Integers(2, 1200)"], body), jobs=1)
    assert (result.verdict, result.witness) == ("refuted", {"n": "1000"})


def test_numpy_takes_the_difference_of_bools_as_logic(check_claim):
    result = check_claim(example(["x=Vector(Reals(), 8)"], "return np.sum(np.diff(x > 0)) <= 6"), jobs=1)
    assert result.verdict == "refuted"


@pytest.mark.parametrize(
    ("body", "only_equality"),
    [
        ("return implies(n >= 3, n * n * n >= 10 * n)", False),
        ("return implies(n >= 3, n * n > 9)", True),
        ("return n * n >= 10 if n >= 3 else True", False),
        ("return all(2**k > k * k + 0 * n for k in range(2, 10))", False),
        ("return all(2**k > k * k for k in range(2, 10))", False),
        ("return all(2**k > k * k for k in range(4, 10))", True),
        ("return 2**2 > 4 and 2**3 > 9", False),
        ("return 2**2 > 4 and 2**4 > 16", True),
        ("return 2**2 > 4 and math.isqrt(64) > 9", False),
        ("return 1 < 2 / 2 < 0", False),
        ("return 1 < 2 / 2 < 1", True),
        ("for k in range(2, 5):\n    assert 2**k > k * k", False),
        ("for k in (2, 4):\n    assert 2**k > k * k", True),
    ],
)
@pytest.mark.parametrize("preamble", ["", "len({n})\n"], ids=["traced", "untraced"])
def test_only_equality_means_that_the_loose_reading_holds(check_claim, preamble, body, only_equality):
    result = check_claim(example(["n=Integers(0, 300)"], preamble + body), jobs=1)
    assert result.verdict == "refuted"
    assert ("only by equality" in str(result)) == only_equality


def test_a_chain_in_both_directions_has_no_end_to_end_part(check_claim):
    result = check_claim(example(["x=Reals()"], "return chain(x, '<', x + 1, '>', x + 2)"), jobs=1)
    assert [part.name for part in result.parts] == ["link 1", "link 2"]


@pytest.mark.parametrize(
    ("options", "statement"),
    [
        ("nx.path_graph(n), nx.cycle_graph(n)", "G.number_of_edges() == n - 1"),
        ("lambda: n, lambda: n + 1", "G() == n"),
    ],
)
def test_a_choice_that_follows_a_size_keeps_its_options_apart(check_claim, options, statement):
    result = check_claim(example(["n=Sizes(3, 4)", f"G=lambda n: Choice({options})"], f"return {statement}"), jobs=1)
    assert result.verdict == "refuted"


def test_a_run_cannot_change_a_choice_for_the_next(check_claim):
    pair = example(["c=Choice(('name', [1, 2]))", "v=Integers(0, 3)"], "c[1].pop()\nreturn len(c[1]) == 1")
    assert check_claim(pair, jobs=1).verdict == "proved"
    graph = example(["G=Choice(nx.path_graph(4))"], "G.remove_edge(0, 1)\nreturn True")
    assert "Frozen" in str(check_claim(graph, jobs=1))


def test_a_binomial_of_an_integer_is_a_polynomial_to_the_provers(check_claim):
    source = example(["n=Integers(0)"], "return math.comb(n + 1, 3) == math.comb(n, 3) + math.comb(n, 2)")
    assert check_claim(source, jobs=1).verdict == "proved"


def test_a_domain_of_one_irrational_point_is_not_empty(check_claim):
    source = example(["n=Sizes(1, 2)", "x=lambda n: Reals(ge=sqrt(2), le=sqrt(n + 1))"], "return n == 2")
    assert "too narrow" in str(result := check_claim(source, jobs=1)) and result.verdict == "undecided"


def test_only_an_integer_is_its_own_floor(check_claim):
    source = example(["n=Integers(0)", "x=Reals(gt=0)"], "return floor(n * x + 1) == n * x + 1")
    assert check_claim(source, jobs=1).verdict == "refuted"


@pytest.mark.parametrize(
    "use",
    [
        "return column == row",
        "assume(column <= [1, 2])",
        "return column == row and True",
        "return np.all(column == row)",
        "return (column != row).any()",
        "return all(column == row)",
        "return (column == row).all()",
    ],
)
def test_a_column_against_a_vector_is_no_statement(expect_refusal, use):
    expect_refusal(f"row = np.array([1, 2])\ncolumn = row.reshape(2, 1)\n{use}\nreturn True", "ravel()")


def test_a_column_against_a_vector_is_still_a_table(expect_holding):
    expect_holding("""
        x = np.array([1, 2])
        yield (x[:, None] < x).sum() == 1
        yield (x[:, None] == x) == np.eye(2)
        yield x[:, None] <= x[None, :] + 1
    """)
