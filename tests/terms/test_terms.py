"""Terms, their binders and digests, and each row of the table of operations."""

import json
import pickle
import random
from fractions import Fraction

import mpmath
import pytest

from verify import Q
from verify.instances.second_opinion import concur
from verify.numbers.recipes import enclosure
from verify.numbers.state import Tie, Undefined, precision
from verify.numbers.values import Ball
from verify.terms.binders import bind, instantiate
from verify.terms.operations import OPERATIONS
from verify.terms.term import constant, decode, encode, equal, make, substitute, variable
from verify.trace.interpret import Interpreter
from verify.trace.tracer import trace_claim

x, y, n, i, j = variable(0), variable(1), *(variable(k, integer=True) for k in (2, 3, 4))
NUMERIC = [name for name, row in OPERATIONS.items() if row.kind == "number" and name != "where"]


def test_equal_terms_are_one_object_that_cannot_change():
    assert x * y + 1 is x * y + 1 is pickle.loads(pickle.dumps(x * y + 1))
    assert x - y is not y - x
    with pytest.raises(TypeError):
        x.value = (1, False)


def test_a_bound_variable_has_no_name():
    assert bind("sum", n, i, i * x) is bind("sum", n, j, j * x)
    assert instantiate(bind("sum", n, i, bind("sum", i, j, i * j)), 3) is bind("sum", 3, j, constant(3) * j)


def test_substitution_is_simultaneous_and_captures_nothing():
    assert substitute([x - y], {x: y, y: x})[0] is y - x
    (shifted,) = substitute([bind("sum", n, i, i * x)], {x: i})
    assert Interpreter({n: 4, i: 10}).value(shifted) == (0 + 1 + 2 + 3) * 10


def test_binders_have_their_closed_forms():
    value = Interpreter({n: 6, x: Q(1, 2)}).value
    assert value(bind("sum", n, i, bind("sum", i + 1, j, j))) == 35  # a tetrahedral number
    assert value(bind("product", n, i, (i + 1) * x)) == Q(720, 64)
    assert [value(bind("every", n, i, i * i < bound)) for bound in (25, 26)] == [False, True]


def test_a_term_of_any_depth_survives_json():
    deep = x
    for _ in range(20_000):
        deep = deep * deep + Fraction(1, 3)
    assert decode(json.loads(json.dumps(encode([deep, x < y])))) == [deep, x < y]


@pytest.mark.parametrize(
    "data",
    [
        7,
        [["const", [1, 0]], [0]],
        [["const", [2, 4]], [0]],
        [["const", [1.0, 1]], [0]],
        [["neg", None, 0], [0]],
        [["pi", None], ["not", None, 0], [1]],
        [["bool", True], ["neg", None, 0], [1]],
        [["pi", None], ["add", None, 0], [1]],
        [["pi", None], ["gamma", None, 0], [1]],
        [["pi", None], [-1]],
    ],
)
def test_what_spells_no_term_is_refused(data):
    with pytest.raises(ValueError):
        decode(data)


def test_a_digest_ignores_names_comments_and_lines_and_nothing_else(load_claims):
    def digest(variables, body, domain="Reals(gt=0)"):
        first, second = variables
        text = f"@claim\n@forall({first}={domain}, {second}=Reals())\ndef c({first}, {second}):\n    {body}"
        return trace_claim(load_claims(text).c, {}).digest

    original = digest("xy", "assume(y > 0)\n    return x * y + x >= x")
    assert original == digest(
        "ab", "# why\n\n    assume(0 < b, 'positive')\n    s = b * a\n    yield 'part', a <= a + s"
    )
    changed = [
        digest("xy", "assume(y > 0)\n    return x * y + x > x"),
        digest("xy", "assume(y > 1)\n    return x * y + x >= x"),
        digest("xy", "yield x * y + x >= x\n    assume(y > 0)"),
        digest("xy", "assume(y > 0)\n    return x * y + x >= x", "Reals(ge=0)"),
        digest("xy", "assume(y > 0)\n    return x * y + x >= x", "Integers(1)"),
        digest("yx", "assume(y > 0)\n    return x * y + x >= x"),
    ]
    assert len({original, *changed}) == 7


@pytest.mark.parametrize("name", NUMERIC)
def test_each_row_of_the_table_is_true(name):
    """Its ball holds what mpmath computes, its bounds hold, and it is rational or whole where it says so."""
    row, source, tried = OPERATIONS[name], random.Random(name), 0
    for _ in range(200):
        numbers = [Q(source.randint(-9, 9), source.choice([1, 1, 2, 3, 50])) for _ in range(row.arity)]
        term, value = make(name, *map(constant, numbers)), Interpreter({}).value
        try:
            result = value(term)
            assert all(value(bound) for bound in (row.bounds(term, *term.arguments) if row.bounds else ()))
        except (Undefined, Tie):
            continue
        tried += 1
        assert not (row.rational and isinstance(result, Ball))
        assert not term.integer or value(equal(term, make("floordiv", term, constant(1))))
        if row.ball:
            with precision(128), mpmath.workprec(300):
                ball = enclosure(as_ball := Ball(name, tuple(numbers)))
            low, high = (Q(end.fmpq()) for end in (ball.lower(), ball.upper()))
            concur([("<=", low, as_ball), ("<=", as_ball, high)], 256)
            assert isinstance(result, Ball) or low <= result <= high
    assert tried > 50
