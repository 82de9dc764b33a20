"""Where a library would answer by chance, or by a property that our numbers lack, a claim is refused."""

import re

import flint
import pytest
import sympy

from verify.exact.libraries import flint_calls, sympy_calls
from verify.numbers.foreign import FLINT_TYPES

SETUP = "import flint, statistics, sympy\nimport networkx as nx\nfrom collections import Counter\n"
SAYS_RANDOM = r"(?i)returns? an? (pseudo-?)?random"
REFUSED = {
    "return sympy.sqrt(9).is_integer is not True": "until it is called",
    "return sympy.sqrt(2).is_integer is False": "until it is called",
    "return True not in [sympy.sqrt(k).is_integer for k in range(5)]": "until it is called",
    "return Counter(sympy.sqrt(k).is_integer for k in range(5))[True] == 0": "until it is called",
    "return sympy.pi.is_integer": "until it is called",
    "return sympy.fibonacci(1).q == 1": "x.denominator",
    "return sympy.sqrt(4).is_rational": "sympy.Rational",
    "return sympy.randprime(2, 100) < 100": "no seed",
    "return flint.nmod_mat.randtest(2, 2, 101).det() != 50": "no seed",
    "return flint.fmpz_mod_poly_ctx(101).random_element(degree=2)(0) != 50": "no seed",
    "return len(nx.greedy_color(nx.path_graph(4), 'random_sequential')) == 4": "no seed",
}
HOLDING = [
    "return sympy.sqrt(9).is_integer() is True and not (3 / 2).is_integer()",
    "class Ring:\n    is_integer = True\nreturn Ring().is_integer is True",
    "return max(nx.greedy_color(nx.cycle_graph(5), 'DSATUR').values()) == 2",
    "return len(nx.greedy_color(nx.path_graph(4), lambda G, colors: sorted(G), interchange=True)) == 4",
    "return all(np.linalg.cond([[1, 2], [2, 4]], p) == math.inf for p in (None, 1, 'fro'))",
    "return np.linalg.cond([[3, 0], [0, 2], [0, 0]]) == 3 / 2 and np.linalg.cond([[1, 2], [2, 4]], -2) == 0",
    "N = statistics.NormalDist\nreturn 1 - N(3, 2) == -N(2, 2) == N(-2, 2)",
    "N = statistics.NormalDist\nreturn N(0, 3) - N(1, 4) == N(-1, 5) and (1 + -4 * N(1, 1)) / 2 == N(-3 / 2, 2)",
]


@pytest.mark.parametrize("body", REFUSED)
def test_refused(expect_refusal, body):
    expect_refusal(SETUP + body, REFUSED[body])


@pytest.mark.parametrize("body", HOLDING)
def test_holds(expect_holding, body):
    expect_holding(SETUP + body)


def test_nothing_that_its_manual_calls_random_is_let_through():
    homes = [sympy.ntheory, sympy.utilities.iterables, sympy.functions.combinatorial.numbers, *FLINT_TYPES]
    functions = [getattr(home, name) for home in homes for name in dir(home) if not name.startswith("_")]
    drawing = [
        f for f in functions if callable(f) and re.search(SAYS_RANDOM, (f.__doc__ or "").partition("See Also")[0])
    ]
    assert sympy.randprime in drawing and flint.nmod_mat.randtest in drawing
    assert [f for f in drawing if sympy_calls.form_of(f) or flint_calls.form_of(f)] == []


def test_a_witness_keeps_its_sides_where_a_list_of_conditions_is_a_mask(check_claim):
    result = check_claim("@claim\n@forall(x=Vector(Reals(), 2))\ndef c(x):\n    return sum(x[[v > 0 for v in x]]) < 5")
    (check,) = result.evidence.checks
    assert check.holds is False and check.right.exact == "5"
