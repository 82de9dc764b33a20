"""What a claim's body means, trap by trap."""

import pytest

TRUE = [
    "1/10 + 2/10 <= 3/10",
    "0.1 + 0.2 == 0.3",
    "1e-3 == 1/1000 == 1_0.0e-4",
    "0.12345678901234567890123 * 10**23 == 12345678901234567890123",
    "2**-1 == 1/2",
    "sum(1/k for k in range(1, 4)) == 11/6",
    "Fraction(4) ** Fraction(1, 2) == 2",
    "pow(2, -2) == 1/4 and pow(2, 10, 7) == 2",
    "0**0 == 1",
    "len({1/2, 0.5, Fraction(1, 2), 2/4}) == 1",
    "sorted([sqrt(3), 3/2, sqrt(2)])[1] == 3/2",
    "min(sqrt(2), 3/2) < 3/2 < max(sqrt(2), sqrt(3))",
    "max([1/2, 1/3], key=lambda v: -v) == 1/3",
    "min(math.inf, 1/2) < math.inf",
    "int(7/2) == 3 and int(-7/2) == -3 and round(5/2) == 2",
    "floor(sqrt(10**80 + 1)) == 10**40",
    "sqrt(10**200 + 1) > 10**100",
    "~(2 > 3)",
    "~5 == -6",
    "(1 < 2) is True",
    "sum(v > 1 for v in (1/2, 3/2, sqrt(2))) == 2",
    "np.all(v > 0 for v in (1, 2))",
    "np.array([1, 2]) / 3 == np.array([1/3, 2/3])",
    "np.array([1/2, 3/2])[np.array([1/2, 3/2]) > 1][0] == 3/2",
    "np.int64(2**62) * 4 == 2**64",
    "(np.arange(30) ** 20)[29] == 29**20",
    "np.prod([10] * 30) == 10**30",
    "(np.array([[2**40]]) @ np.array([[2**40]]))[0, 0] == 2**80",
    "np.linalg.matrix_power(np.array([[1, 1], [1, 0]]), 100)[0, 1] == 354224848179261915075",
    "np.array([200], dtype=np.uint8)[0] + np.uint8(100) == 300",
    "-np.array([1], dtype=np.uint8)[0] == -1",
    "np.array([5, 6, 7])[np.arange(2) + 1][0] == 6",
    "np.mean([1, 2]) == 3/2",
    "str(__import__('pathlib').PurePosixPath('a') / 'b') == 'a/b'",
    "'%d' % 3 + 'x' * 2 == '3xx'",
    "[1] + [2] * 2 == [1, 2, 2]",
    "{1, 2} - {1} <= {2}",
    "f'{1/3:.2f}' == '0.33'",
    "implies(1 > 2, False)",
    "where(1 < 2, 3, 4) == 3",
    "(sqrt(2) ** 2 <= 2) | (1 < 2)",
    "not (1 < 0 < 1/0)",
    "chain(1, '<', 2, '=', 4/2)",
    "int(math.sqrt(10**40 - 1)) == 10**20 - 1",
    "[math.sqrt(4)] == [2] and 3 < math.pi < 22/7",
]
FALSE = [
    "1/10 + 2/10 > 3/10",
    "~(3 > 2)",
    "~np.array([3 > 2], dtype=object)",
    "np.all(v > 1 for v in (1, 2))",
    "np.any(v > 5 for v in (1, 2))",
    "np.array([1, 3], dtype=object) < 2",
    "[1 < 2, 2 < 1]",
    "(v < 2 for v in (1, 2))",
    "np.int64(2**62) * 4 == 0",
    "chain(1, '<', 3, '<', 2)",
    "exp(1e-100) == 1",
]
ERRORS = {
    "float(1/3) > 0": "rounds",
    "math.isclose(1, 1)": "tolerance",
    "None": "not None",
    "1": "not a number",
    "1/2": "not a number",
    "'yes'": "Text is no statement",
    "chain(1, 2)": "chain takes",
    "eigenvalues([[1, 2], [3, 4]])[0] < 0": "symmetric",
    "[][0]": "index",
}


@pytest.mark.parametrize("expression", TRUE)
def test_true(run_body, expression):
    assert run_body(f"return {expression}").outcome == "holds"


@pytest.mark.parametrize("expression", FALSE)
def test_false(run_body, expression):
    assert run_body(f"return {expression}").outcome == "refuted"


@pytest.mark.parametrize("expression", ERRORS)
def test_misuse(expect_refusal, expression):
    expect_refusal(f"return {expression}", ERRORS[expression])


@pytest.mark.parametrize("operation", ["1/0", "1 // 0", "1 % 0", "log(0)", "sqrt(-1)", "(-8) ** (1/3)", "0 ** -1"])
@pytest.mark.parametrize("handler", ["except Exception", "except BaseException", "except ZeroDivisionError"])
def test_an_unused_or_caught_undefined_value_still_counts(run_body, operation, handler):
    assert run_body(f"try:\n    unused = {operation}\n{handler}:\n    pass\nreturn True").outcome == "undefined"


BODIES = {
    "try:\n    assume(False)\nexcept Exception:\n    pass\nreturn False": "skipped",
    "try:\n    ok = bool(sqrt(2) ** 2 < 2) and True\n    if ok: pass\nexcept Exception:\n    pass\nreturn True": "tie",
    "try:\n    math.sqrt(2) > 1\nexcept Exception:\n    pass\nreturn True": "error",
    "yield True\nreturn False": "refuted",
    "for _ in ():\n    yield False": "skipped",
    "return []": "skipped",
    "yield False\nassume(False)": "refuted",
    "yield True\nassume(False)\nyield False": "holds",
    "yield False\nyield 1/0 > 0": "refuted",
    "yield False\nyield [][0]": "error",
    "yield sqrt(2) ** 2 <= 2\nyield False": "refuted",
    "yield sqrt(2) ** 2 <= 2\nyield True": "tie",
    "assert 1 < 2": "holds",
    "assert 1 < 2\n2 < 1": "error",
    "yield True\nchain(2, '<', 1)": "error",
    "assert 2 < 1, 'message'\nreturn [][0]": "refuted",
    "def helper():\n    assert 2 < 1\nhelper()\nreturn True": "error",
    "assume(1)\nreturn True": "error",
    "if sqrt(2) ** 2 == 2:\n    return True\nreturn False": "tie",
    "return floor(sqrt(2) ** 2) == 2": "tie",
    "a = np.zeros(2, dtype=int)\na[0] = 1/2\nreturn a[0] == 1/2": "holds",
    "a = np.array([2**62])\na *= 4\nreturn a[0] == 2**64": "holds",
    "a = np.array([1, 2])\na /= 2\nreturn a[0] == 1/2": "holds",
    "a = b = np.array([1, 2], dtype=object)\na[1:] /= 3\nreturn b[1] == 2/3": "holds",
    "a = b = [1]\na += [2]\nreturn b == [1, 2]": "holds",
    "calls = []\nd = {0: 1}\nd[calls.append(1) or 0] /= 3\nreturn d[0] == 1/3 and len(calls) == 1": "holds",
    "x = 1\nx /= 3\nx **= -1\nreturn x == 3": "holds",
    "class C:\n    a = 1/3\n    b = 0 < a < 1 and a > 0\nreturn C.b": "holds",
    "match 1/2:\n    case 0:\n        return False\n    case _:\n        return True": "holds",
    "x = 1/3\nfor _ in range(13):\n    x = x * x\nreturn x == 1 / 3**8192": "holds",
}


@pytest.mark.parametrize("body", BODIES)
def test_bodies(run_body, body):
    assert run_body(body).outcome == BODIES[body]


@pytest.mark.parametrize(
    ("conclusion", "strict"),
    [
        ("X < 2", True),
        ("X != 2", True),
        ("not X <= 2", True),
        ("X < 2 and True", True),
        ("X <= 2", False),
        ("X == 2", False),
    ],
)
def test_a_tie_knows_whether_its_conclusion_is_strict(run_body, conclusion, strict):
    run = run_body(f"X = sqrt(2) ** 2\nreturn {conclusion}")
    assert (run.outcome, run.strict_tie) == ("tie", strict)


def test_module_constants_and_caches_are_recomputed_at_higher_precision(check_claim):
    result = check_claim("""
        from functools import cache
        ROOT = sqrt(2)

        @cache
        def other():
            return sqrt(2 + 1e-200)

        @claim
        def apart():
            return ROOT < other()
    """)
    assert result.verdict == "proved"
