import ast

import pytest

from verify.loading.source_text import names_bound, names_changed, names_read


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("def f(x, y=START):\n    return [g(k) for k in x]", {"START", "g"}),
        ("class A(Base):\n    k = 2\n    m = k * SCALE", {"Base", "SCALE"}),
        ("class A:\n    k = 2\n    def f(self):\n        return k", {"k"}),
        ("total += __step", {"total", "__step"}),
    ],
)
def test_the_globals_that_a_statement_reads(source, names):
    assert set(names_read(source)) == names


@pytest.mark.parametrize(
    ("source", "bound", "changed"),
    [
        ("import a.b, c as d", ["a", "d"], ["a", "d"]),
        ("x, y[0] = z", ["x"], ["x", "y"]),
        ("for k in z:\n    table.append(k)", [], ["k", "table"]),
    ],
)
def test_a_statement_may_change_what_it_does_not_bind(source, bound, changed):
    (statement,) = ast.parse(source).body
    assert (names_bound(statement), names_changed(statement)) == (bound, changed)
