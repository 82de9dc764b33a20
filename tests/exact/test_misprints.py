"""What Python reads otherwise than it is meant is refused, and its honest neighbours keep Python's meaning."""

import pytest

POWERS = """n^2; 2^n; n^n; 3*n ^ 2 + 1; (n + 1)^3; n ^ 10; n ^ 2 // 4; n % 2 ^ n; (-1) ^ n; e^n; (n / 3) ^ n;
    np.arange(n)^2; fmpz(n)^2; 2^fmpz(n); (np.eye(n) > 0)^2; (n > 0)^2; (-1)^(n > 0)"""
AS_IN_PYTHON = """n ^ 1; n ^ 0b10; n ^ 255; n ^ n // 2; (n // 2) ^ n; n ^ n >> 2; n ^ (2 * n); len({1, 2}^{n});
    (n > 1)^(n > 7); 0 <= (n & 3) <= 1; {1} <= {1} | {n} <= {1, n}; n & 1 == 1; n % 5 or 1; n > 9 and 1 or -1;
    (n > 0) & (n > 1) == (n > 2); n == (n % 5 or 1); ((n > 0) & n) >= 0; n != 0 and 1 / n > 0;
    n == 0 or n % 2; 1 <= (n - 1 or 1); 0 < n == n < 9; n > 0 == n - n;
    (n > 0 or n < 0) == (n != 0); (n > 0) == (n > 1) == (n > 2); (n > 0) == 1; n > 1 if n < 0 else True;
    (lambda ok: n == 0 or ok)(True)"""


@pytest.mark.parametrize("power", POWERS.split(";"))
def test_a_caret_is_not_taken_for_a_power(expect_refusal, power):
    expect_refusal(f"from flint import fmpz\nn = 4\nreturn ({power}) >= 0", "written **")


@pytest.mark.parametrize(
    ("test", "remedy"),
    [
        ("n > 0 & n > 9", "brackets"),
        ("n % 2 == 0 | n % 3 == 0", "brackets"),
        ("'é' and (n) < n | n < 2", "brackets"),
        ("n % 4 == 0 or 1", "in (0, 1)"),
        ("n == 1 or -1", "in (0, 1)"),
        ("n == 1 or n", "in (0, 1)"),
        ("n != (n - 1 or 1)", "in (0, 1)"),
        ("(n or n + 1) == 7", "in (0, 1)"),
        ("n == 1 or -1 % n", "in (0, 1)"),
        ("n == 1 or len([n])", "in (0, 1)"),
        ("n == 1 or -fmpz(n) + 1", "in (0, 1)"),
        ("str(n) == '1' or '0'", "in (0, 1)"),
        ("n > 0 == (n > 1)", "equivalence"),
        ("n > 0 != n > 1", "equivalence"),
        ("(n > 0) == n**3 > 0", "equivalence"),
        ("n < n + 1 == (n < 7)", "equivalence"),
        ("all(k == 1 if k == 1 else 0 for k in range(n))", "(1 if c else 0)"),
        ("n == 1 or 1 / 2", "in (0, 1)"),
        ("n > 0 == n**3 > 0", "equivalence"),
        ("n == 0 or n % 5 == 0 or 1", "in (0, 1)"),
        ("n > 0 and n % 5 == 0 or 1", "in (0, 1)"),
        ("n == 1 or n - 2", "in (0, 1)"),
        ("n != 1 and 6", "in (0, 1)"),
        ("n % 4 == (1 or 2)", "in (0, 1)"),
        ("n > 0 & (n > 9)", "brackets"),
        ("(n > 0) & n >= 0", "brackets"),
        ("fmpz(n) > 0 & fmpz(n) > 0", "brackets"),
    ],
)
def test_conditions_that_python_joins_otherwise(expect_refusal, test, remedy):
    expect_refusal(f"from flint import fmpz\nn = 6\nif {test}:\n    return True\nreturn False", remedy)


@pytest.mark.parametrize("value", AS_IN_PYTHON.split(";"))
def test_the_others_keep_their_meaning(expect_holding, value):
    expect_holding(f"n = 5\nreturn ({value.strip()}) == {eval(value.strip(), {'n': 5})}")


@pytest.mark.parametrize(
    "swap",
    [
        "A[0], A[1] = A[1], A[0]",
        "A[:, 0], A[:, 1] = A[:, 1], A[:, 0]",
        "A.T[0], A.T[1] = A.T[1], A.T[0]",
        "A[0, :], A[1, :] = A[1], A[0]",
    ],
)
def test_a_swap_that_loses_a_row_is_refused(expect_refusal, swap):
    expect_refusal(f"A = np.array([[1, 2], [3, 4]])\n{swap}\nreturn True", "A[[i, j]]")


def test_other_swaps_swap(expect_holding):
    expect_holding("""
        A = np.array([[1, 2], [3, 4]])
        rows, x = list(A), np.array([5, 6])
        rows[0], rows[1] = rows[1], rows[0]
        x[0], x[1] = x[1], x[0]
        yield rows[0][0] == 3 and rows[1][0] == 1 and x.tolist() == [6, 5]
        A[0], A[1] = A[1], A[0].copy()
        yield A.tolist() == [[3, 4], [1, 2]]
    """)


def test_a_class_may_have_a_caret_of_its_own(expect_holding):
    expect_holding("""
        class Base(int):
            def __xor__(self, n):
                return int(self) ** n

        return Base(3)^2 == 9
    """)
