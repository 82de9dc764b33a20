"""One harness for every back end: on random graphs, what a tape or a ball encloses contains the exact value."""

import math
import random
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from verify import Q, pi
from verify.batch import elementary, enclosures, sweeps
from verify.batch.enclosures import Arithmetic
from verify.batch.instructions import ALIVE, OK
from verify.batch.tape import Program, checking_tape
from verify.domains.base import Knob
from verify.instances import second_opinion
from verify.numbers.recipes import enclosure
from verify.numbers.state import Tie, Undefined, precision
from verify.numbers.values import Ball, apply, relate
from verify.terms.goal import Step
from verify.terms.operations import OPERATIONS
from verify.trace.interpret import Interpreter
from verify.trace.symbols import Builder, Symbol

ARITHMETIC = {name: row.arity for name, row in OPERATIONS.items() if row.kind == "number" and hasattr(Arithmetic, name)}
KNOBS = [Knob(0, 2**40), Knob(1, 2**40), Knob(-(2**52), 2**52), Knob(-9, 9), Knob(1, 6)]
CONSTANTS = [0, 1, 2, -3, Q(1, 2), Q(1, 10), Q(-1, 3), 10**17 + 1, 2**390, Q(1, 2**390), pi]
EXPONENTS = [2, 3, -1, -2, 7, 40, Q(1, 2), Q(3, 2), Q(1, 3), Q(-2, 3)]
LANES = 16


def grow(source, pool, operation):
    a, b = source.choice(pool), source.choice([*pool[-3:], source.choice(pool), source.choice(CONSTANTS)])
    if operation == "pow":
        return apply("pow", a, source.choice([*EXPONENTS, b]))
    if operation == "where":
        condition = source.choice([a < b, a <= b, a == b])
        return condition.select(source.choice(pool), b) if isinstance(condition, Symbol) else a
    if operation == "share":
        return abs(a) / (abs(a) + abs(b) + abs(source.choice(pool)))
    return apply(operation, *source.sample([a, b], 2)) if ARITHMETIC[operation] == 2 else apply(operation, a)


def random_graph(source, last=None):
    """Leaves that float64 cannot hold, near-cancelling sums and extreme sizes, then random operations."""
    builder = Builder()
    w = [builder.variable(k, integer=False) for k in range(len(KNOBS))]
    pool = [
        *w,
        w[0] / w[1],
        w[3] / w[4],
        w[3] / 10,
        w[3] / w[4] - w[3] * Q(1, 3),
        w[0] * w[2],
        -((w[0] / w[1] - 1) ** 2),
    ]
    pool += [(w[0] * Q(1, 2**390)) ** 3, (w[1] * 2**200) ** 2]
    first = len(pool)
    for operation in [
        *source.choices([*ARITHMETIC, "share", "add", "sub", "mul"], k=source.randint(0, 7)),
        *[last] * 3,
    ]:
        try:
            node = grow(source, pool, operation or "mul")
        except Undefined:
            continue
        pool += [node] * isinstance(node, Symbol)
    return w, pool[first:] if last is None else pool[first:][-3:]


def weights(source):
    def one(knob):
        return min(
            max(
                source.choice([0, 1, 1, 3, source.getrandbits(source.randint(1, 53))]) * source.choice([1, 1, -1]),
                knob.lo,
            ),
            knob.hi,
        )

    return [[one(knob) for knob in KNOBS] for _ in range(LANES)]


def escapes(seeds, last=None):
    """The number of values that were compared, and those that left their enclosure."""
    compared, escaped = 0, []
    for seed in seeds:
        source = random.Random(f"{seed} {last}")
        variables, nodes = random_graph(source, last)
        rows = weights(source)
        for node in nodes:
            try:
                tape = checking_tape(Program([], {}, {v.term: k for k, v in enumerate(variables)}), KNOBS, (node.term,))
            except enclosures.Unsupported:
                continue
            sweeps.run_given(tape, np.array(rows, dtype=np.float64).T)
            lo, hi, roundings = tape.outputs[0]
            for lane, row in enumerate(rows):
                if tape.row(OK)[0, lane] <= 0 or tape.row(ALIVE)[0, lane] <= 0:
                    continue
                try:
                    with precision(2048):
                        exact = Interpreter({v.term: x for v, x in zip(variables, row)}).value(node.term)
                        low, high = (Q(Fraction(tape.row(register)[0, lane])) for register in (lo, hi))
                        slack = abs(low) * Q(roundings * 1001, 1000 * 2**53)
                        compared += 1
                        if relate("<", exact, low - slack) or relate(">", exact, high + slack):
                            escaped.append((seed, node.term, row))
                except (Undefined, Tie):
                    continue
    return compared, escaped


@pytest.mark.parametrize("operation", [*ARITHMETIC, "share"])
def test_each_operation_is_enclosed(operation):
    compared, escaped = escapes(range(25), operation)
    assert compared > 200
    assert escaped == []


def test_random_graphs_are_enclosed():
    compared, escaped = escapes(range(150))
    assert compared > 4000
    assert escaped == []


@pytest.mark.parametrize("constant", ["UNIT", "TINY", "ERROR"])
def test_the_harness_fails_without_outward_rounding(monkeypatch, constant):
    monkeypatch.setattr(enclosures, constant, {"UNIT": 2.0**-200, "TINY": 0.0, "ERROR": 0.0}[constant])
    assert any(escapes([seed])[1] for seed in range(300))


def test_conditions_are_never_decided_wrongly():
    decided = 0
    for seed in range(250):
        source = random.Random(seed)
        variables, nodes = random_graph(source)
        a, b, c = (source.choice([*nodes, *variables]) for _ in range(3))
        condition = source.choice(
            [a < b, a <= b, a == b, a * 3 / 3 < a, a + b - b <= a, (a != c) & (b < c), (a <= c) | (b == c)]
        )
        if not isinstance(condition, Symbol):
            continue
        program = Program([Step("state", condition.term)], {}, {v.term: k for k, v in enumerate(variables)})
        rows = weights(source)
        try:
            answers = sweeps.run_given(checking_tape(program, KNOBS), np.array(rows, dtype=np.float64).T)
        except enclosures.Unsupported:
            continue
        for answer, row in zip(answers, rows):
            try:
                with precision(2048):
                    truth = Interpreter({v.term: x for v, x in zip(variables, row)}).value(condition.term)
            except (Undefined, Tie):
                continue
            decided += answer != 0
            assert answer == 0 or (answer > 0) == truth, (seed, row)
    assert decided > 1500


def test_balls_enclose_what_mpmath_computes():
    compared = 0
    for seed in range(150):
        source = random.Random(seed)
        variables, nodes = random_graph(source)
        interpreter = Interpreter({v.term: source.randint(1, 6) for v in variables})
        for node in nodes:
            try:
                value = interpreter.value(node.term)
            except (Undefined, Tie):
                continue
            with precision(128):
                ball = enclosure(value)
            if isinstance(value, Ball) and ball.rel_accuracy_bits() > 20 and 1e-300 < abs(ball) < 1e300:
                compared += 1
                ends = [Q(end.fmpq()) for end in (ball.lower(), ball.upper())]
                second_opinion.concur([("<=", ends[0], value), ("<=", value, ends[1])], 8192)
    assert compared > 100


def test_the_elementary_functions_keep_well_within_their_bound():
    source = random.Random(0)
    allowed = enclosures.ERROR / 8
    with mpmath.workprec(200):
        for _ in range(1500):
            x = source.choice([-1, 1]) * 2 ** source.uniform(-40, 9.4)
            angle = source.choice([x, x * 1500, source.randint(1, 600_000) * math.pi / 2])
            y = source.choice([2 ** source.uniform(-900, 900), 1 + x / 700])
            assert abs(elementary.exp(x) / mpmath.exp(x) - 1) < allowed
            assert abs(elementary.log(y) - mpmath.log(y)) <= allowed * abs(mpmath.log(y))
            assert abs(elementary.sine(angle, 0) - mpmath.sin(angle)) < allowed
            assert abs(elementary.sine(angle, 1) - mpmath.cos(angle)) < allowed
            assert abs(elementary.tanh(x) - mpmath.tanh(x)) < allowed
            for slope in (x, y, -y):
                assert abs(elementary.atan(slope) - mpmath.atan(slope)) < allowed
