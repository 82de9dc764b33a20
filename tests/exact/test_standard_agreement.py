"""Every exact form of math and statistics, against Python's own function on small integers and bools."""

import itertools
import math
import statistics

import pytest

from verify.errors import ClaimError
from verify.exact.calls import callee
from verify.exact.libraries import analysis
from verify.numbers.state import Undefined, guarding
from verify.numbers.values import approximate

NUMBERS = [-3, -1, 0, 1, 2, 5, True, False]
LISTS = [[], [-3], [2], [True], [1, 4], [0, 2], [3, -1, 2], [True, False, True], [2, 2, 7], [5, 1, 1, 3]]
CALLS = [arguments for count in range(3) for arguments in itertools.product(NUMBERS + LISTS, repeat=count)]
FUNCTIONS = [getattr(math, name) for name in analysis.MATH if hasattr(math, name)]
FUNCTIONS += [getattr(statistics, name) for name in analysis.STATISTICS]


def _floats(x):
    if isinstance(x, list | tuple):
        return [number for item in x for number in _floats(item)]
    return [x if isinstance(x, float) else approximate(x)]


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_it_agrees_with_python(function):
    compared = 0
    for arguments in CALLS:
        try:
            expected = _floats(function(*arguments))
        except (TypeError, ValueError, ArithmeticError, AttributeError):
            continue
        try:
            with guarding():
                found = callee(function)(*arguments)
        except (ClaimError, Undefined, TypeError):
            continue  # a refusal is never wrong
        assert _floats(found) == pytest.approx(expected), arguments
        compared += 1
    assert compared
