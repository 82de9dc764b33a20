"""Every operator and known function, on arguments of every kind: what the symbolic run accepts, a plain run can do.

A branch that only a large size takes is never compared with a run, so the forms must be strict on their own.
"""

import ast
import inspect
import random
from itertools import product

import numpy as np
import pytest

from verify import Q
from verify.instances.evaluate import evaluate
from verify.numbers.state import PRECISIONS, Tie, Undefined, guarding, precision, state
from verify.trace.every_size.functions import FORMS
from verify.trace.every_size.goals import run_symbolically
from verify.trace.every_size.numpy_functions import NUMPY_FORMS
from verify.trace.every_size.values import Refused
from verify.trace.interpret import Interpreter

SAMPLE = 25  # pairs of arguments for each operation; there are some hundreds
KINDS = {
    "numbers": ["x[0]", "n - 2", "1", "0.5", "1.0"],
    "truths": ["x[0] > 0", "(x > 0)[0]", "True", "chain(x[0], '>', 0)", "x > 0", "[v > 0 for v in x]"],
    "arrays": ["x", "np.arange(n)", "np.outer(x, x)", "x[: n - 3]", "np.ones((n - 3, n))", "np.ones((n, n - 3))"],
    "others": ["list(x)", "(1, 2, 3)", "range(n)", "(v for v in x)", "[v for v in x if v > 0]", "'a'", "None"],
}
ARGUMENTS = [argument for group in KINDS.values() for argument in group]
OPERATORS = [
    f"A(n, x) {sign} B(n, x)" for sign in ["+", "-", "*", "/", "//", "%", "**", "@", "&", "|", "<", "!=", "in"]
]
OPERATORS += ["A(n, x)[B(n, x)]", "where(n > 0, A(n, x), B(n, x))", "where(A(n, x), B(n, x), 0)"]
OPERATORS += ["+A(n, x)", "-A(n, x)", "~A(n, x)", "F(A(n, x))", "F(A(n, x), B(n, x))"]


def point():
    return {"n": 3, "x": np.array([Q(1), Q(2), Q(3, 2)], dtype=object)}


@pytest.fixture
def module(load_claims):
    """Its claim applies the function OPERATE, to the arguments that A and B make."""
    lines = ["A = B = F = OPERATE = None"]
    for name, expressions in (("ARGUMENTS", ARGUMENTS), ("OPERATORS", OPERATORS)):
        lines += [f"{name} = [", *(f"    lambda n, x: {expression}," for expression in expressions), "]"]
    lines += ["@claim", "@forall(n=Sizes(3), x=lambda n: Vector(Reals(gt=0), n))", "def c(n, x):"]
    return load_claims("\n".join([*lines, "    value = OPERATE(n, x)", "    return True"]))


def is_accepted(claim):
    """It is not refused, and all that the goal asks is true at the point."""
    try:
        symbolic = run_symbolically(claim)
        values = Interpreter({symbolic.declared[name].variable: value for name, value in point().items()})
        with precision(PRECISIONS[0]), guarding():
            return all(values.value(step.condition) for step in symbolic.outline.goal.steps)
    except (Refused, Tie, Undefined):
        state.signal = None
        return False


def takes(form, count):
    try:
        inspect.signature(form).bind("the run", *range(count))
    except TypeError:
        return False
    return True


def test_what_is_accepted_does_not_raise(module):
    source, accepted, raising = random.Random(0), 0, []
    for text, operate in zip(OPERATORS, module.OPERATORS):
        module.OPERATE = operate
        names = {node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)}
        count = len(names & {"A", "B"})
        known = [function for function, form in (FORMS | NUMPY_FORMS).items() if takes(form, count)]
        choices = list(product(range(len(ARGUMENTS)), repeat=count))
        for module.F in known if "F" in names else [None]:
            for chosen in source.sample(choices, min(SAMPLE, len(choices))):
                module.A, module.B = module.ARGUMENTS[chosen[0]], module.ARGUMENTS[chosen[-1]]
                if is_accepted(module.c):
                    accepted += 1
                    if evaluate(module.c, point).outcome not in ("holds", "tie"):
                        raising.append((text, module.F, [ARGUMENTS[k] for k in chosen]))
    assert accepted > 500
    assert not raising
