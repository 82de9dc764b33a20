"""The comparison of a trace with plain runs must catch a tracer that is broken on purpose."""

import pytest

from verify.errors import Disagreement
from verify.instances.space import Space
from verify.language.recorder import Recorder
from verify.language.variants import UNCHANGED
from verify.terms.term import constant, variable
from verify.trace.agreement import compare_with_runs
from verify.trace.symbols import Builder, Symbol
from verify.trace.tracer import trace_space

# Each is false only where random points do not go, so truth values alone would not tell a broken trace from it.
BODIES = [
    "return abs(x - y) / 7 + maximum(x, y) * y < 10**12",
    "assume(x * x + y * y == 25)\n    return abs(x - y) / 7 + maximum(x, y) * y < 10**12",
    "yield 'first', x - 10**9 < y / 7 + 10**12\n    yield (abs(x) < 10**12) & (maximum(x, y) * y < 10**12)",
    "return exp(-abs(x - y) / 7) + maximum(x, y) * y < 10**12",
]
MAKE, ADD, STATE = Builder.make, Builder.add, Recorder._add_statement


def swapping(old, new):
    return Builder, "make", lambda self, operation, *nodes: MAKE(self, new if operation == old else operation, *nodes)


def reversing(which):
    def make(self, operation, *nodes):
        return MAKE(self, operation, *(nodes[::-1] if operation == which else nodes))

    return Builder, "make", make


def always_true(recorder, value, *rest, **options):
    STATE(recorder, True if isinstance(value, Symbol) else value, *rest, **options)


BROKEN = {
    "every conclusion is true": (Recorder, "_add_statement", always_true),
    "strictness is lost": swapping("lt", "le"),
    "a sum for a product": swapping("mul", "add"),
    "a product for a quotient": swapping("div", "mul"),
    "a sum for a difference": swapping("sub", "add"),
    "a minimum for a maximum": swapping("max", "min"),
    "a negation for an absolute value": swapping("abs", "neg"),
    "a quotient upside down": reversing("div"),
    "a constant off by one": (Builder, "add", lambda s, t: ADD(s, constant(8) if t is constant(7) else t)),
    "two variables are one": (Builder, "variable", lambda s, index, integer: Symbol(s, ADD(s, variable(0)))),
}


def compared(load_claims, body):
    space = Space(load_claims(f"@claim\n@forall(x=Reals(), y=Reals())\ndef c(x, y):\n    {body}").c, {})
    return compare_with_runs(space, UNCHANGED, trace_space(space))


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_tracer_is_caught(load_claims, monkeypatch, body, fault):
    monkeypatch.setattr(*BROKEN[fault])
    with pytest.raises(Disagreement):
        compared(load_claims, body)


@pytest.mark.parametrize(
    "body",
    [
        *BODIES,
        "return x <= x, 0 * x < 1, (x > 0) | (2 > 1), not (y < x) & (1 > 2)",
        "assert x > 0\n    assume(y != 0)\n    return 1 / y > sqrt(x), x > 1 if x > y else y == y",
        "assume(1 > 2)\n    return [][0]",
        "yield x > 0\n    yield 1 / (0 * x) > 0",
    ],
)
def test_a_sound_trace_agrees(load_claims, body):
    assert compared(load_claims, body)
