"""What is known before any instance is seen, and the tape that is left after folding, against exact values."""

import contextlib
import itertools
import operator
import random
from fractions import Fraction

import numpy as np
import pytest

from tests import oracle
from verify.batch import sweeps, tape
from verify.batch.enclosures import Arithmetic
from verify.batch.instructions import ALIVE, OK, STATED, SURELY_FALSE, SURELY_UNDEFINED
from verify.domains.base import Knob
from verify.terms.goal import Step
from verify.terms.operations import OPERATIONS
from verify.terms.term import constant, encode, make, variable

MEANINGS = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs", "lt", "le", "eq")},
    **{name: getattr(oracle, name) for name in ("exp", "log", "xlogy", "sin", "cos", "tanh", "atan")},
    "div": operator.truediv,
    "floordiv": lambda a, b: oracle.floor(a / b),
    "pow": oracle.power,
    "min": min,
    "max": max,
    "where": lambda condition, a, b: a if condition else b,
    "not": operator.not_,
    "and": operator.and_,
    "or": operator.or_,
}
SIGNS = [(-9, -1), (-6, 0), (-5, 5), (0, 7), (1, 9), (-1, -1), (0, 0)]
WIDE = [(-(2**53), 2**53), (1, 2**40), (-800, 800), (1, 2**1000)]
HUGE, THIRD = Fraction(2**390), Fraction(1, 3)
# Each keeps the sign of a weight, and gives it another form on the tape.
FORMS = {
    "whole": lambda g, w: w,
    "rounded": lambda g, w: g.apply("mul", w, g.constant(THIRD)),
    "half": lambda g, w: g.apply("div", w, g.constant(2)),
    "interval": lambda g, w: g.apply("mul", w, g.apply("exp", g.constant(THIRD))),
    "long": lambda g, w: g.apply("mul", w, g.constant(2**60)),
    "reciprocal": lambda g, w: g.apply("div", g.constant(1), w),
    "overflow": lambda g, w: g.apply("pow", g.apply("mul", w, g.constant(HUGE)), g.constant(3)),
    "underflow": lambda g, w: g.apply("pow", g.apply("div", w, g.constant(HUGE)), g.constant(3)),
}
CONSTANTS = [0, 1, -1, 2, -2, 3, Fraction(1, 2), Fraction(-3, 2), THIRD, -THIRD, 10**17 + 1]
ARITHMETIC = {name: row.arity for name, row in OPERATIONS.items() if row.kind == "number" and hasattr(Arithmetic, name)}
LANES = 10


class Graph:
    """Nodes over weights in the given ranges, with a "defined" step before each partial operation."""

    def __init__(self, ranges, rows):
        self.knobs, self.rows = [Knob(*ends) for ends in ranges], rows
        self.weights, self.steps = [variable(k, integer=True) for k in range(len(ranges))], []
        self.known = [dict(zip(self.weights, map(Fraction, row))) for row in rows]

    add, constant = staticmethod(make), staticmethod(constant)

    def apply(self, operation, *operands):
        if (condition := self.range_of(operation, operands[0], operands[-1])) is not None:
            self.steps.append(Step("defined", condition))
        return self.add(operation, *operands)

    def range_of(self, operation, a, b):
        add, zero = self.add, self.constant(0)
        match operation:
            case "div" | "floordiv":
                return add("not", add("eq", b, zero))
            case "log":
                return add("lt", zero, a)
            case "xlogy":
                return add("or", add("eq", a, zero), add("lt", zero, b))
            case "pow":
                whole = add("eq", b, add("floordiv", b, self.constant(1)))
                at_zero = add("and", add("eq", a, zero), add("le", zero, b))
                return add("or", add("lt", zero, a), add("or", at_zero, add("and", add("lt", a, zero), whole)))
        return None

    def program(self, *steps):
        return tape.Program([*self.steps, *steps], {}, {weight: k for k, weight in enumerate(self.weights)})

    def exact(self, node, lane):
        known = self.known[lane]
        if node not in known:
            operation, operands = node.operation, node.arguments
            if operation == "const":
                return node.rational
            known[node] = MEANINGS[operation](*[self.exact(operand, lane) for operand in operands])
        return known[node]

    def values(self, node):
        """By lane, where the oracle has one."""
        found = {}
        for lane in range(len(self.rows)):
            with contextlib.suppress(oracle.NoValue, oracle.Unsure):
                found[lane] = self.exact(node, lane)
        return found

    def outcome(self, steps, lane):
        stated = False
        for step in [*self.steps, *steps]:
            if not self.exact(step.condition, lane):
                ending = {"defined": "undefined", "state": "refuted", "assume": "holds" if stated else "skipped"}
                return ending[step.kind]
            stated |= step.kind == "state"
        return "holds"

    def run(self, steps, outputs=()):
        made = tape.checking_tape(self.program(*steps), self.knobs, outputs)
        sweeps.run_given(made, np.array(self.rows, dtype=np.float64).T)
        return made

    def tape_outcomes(self, steps):
        """With no outputs, so that all dead code goes. None for an undecided lane."""
        made, failures = self.run(steps), {SURELY_FALSE: "refuted", SURELY_UNDEFINED: "undefined"}
        return [
            {1: "holds", -1: "skipped"}.get(stated) if ok > 0 else failures.get(ok)
            for ok, stated in zip(made.row(OK)[0, : len(self.rows)], made.row(STATED)[0])
        ]


def graph_on(source, ranges):
    def weight(lo, hi):
        return int(float(source.choice([lo, hi, min(max(source.randint(-3, 3), lo), hi), source.randint(lo, hi)])))

    return Graph(ranges, [[weight(*ends) for ends in ranges] for _ in range(LANES)])


def operate(source, graph, operation, a, b):
    if operation == "where":
        return graph.apply("where", graph.add(source.choice(["lt", "le", "eq"]), a, b), a, b)
    return graph.apply(operation, *(a, b)[: ARITHMETIC[operation]])


def on_every_sign(operation):
    source = random.Random(operation)
    for ranges in [*itertools.product(SIGNS, repeat=2), *zip(WIDE, SIGNS), *zip(SIGNS, WIDE), *zip(WIDE, WIDE)]:
        for forms in (["whole", "whole"], source.choices(list(FORMS), k=2)):
            graph = graph_on(source, ranges)
            a, b = (FORMS[form](graph, weight) for weight, form in zip(graph.weights, forms))
            yield source, graph, operate(source, graph, operation, a, b)
        graph = graph_on(source, ranges)
        a, b = source.choice(list(FORMS.values()))(graph, graph.weights[0]), graph.constant(source.choice(CONSTANTS))
        yield source, graph, operate(source, graph, operation, a, b)


def random_graphs(seeds):
    for seed in seeds:
        source = random.Random(seed)
        graph = graph_on(source, source.choices([*SIGNS[:5], *SIGNS, *WIDE], k=3))
        pool = [
            *graph.weights,
            source.choice(list(FORMS.values()))(graph, graph.weights[0]),
            graph.constant(source.choice(CONSTANTS)),
        ]
        for operation in source.choices([*ARITHMETIC, "add", "mul", "div", "pow"], k=source.randint(2, 6)):
            pool.append(operate(source, graph, operation, *source.sample([pool[-1], source.choice(pool)], 2)))
        yield source, graph, pool[-1]


def broken_facts(graph, node):
    """The names of the static facts about this node that some lane contradicts."""
    facts = tape._Lowering(graph.program(), graph.knobs, steering=False).value(node)
    made = graph.run([], outputs=(node,))
    for lane, exact in graph.values(node).items():
        low, high = oracle.ends(exact)
        holding = {
            "low": facts.low <= high,
            "high": low <= facts.high,
            "integer": not facts.integer or low <= high // 1,
        }
        if made.row(OK)[0, lane] > 0 and made.row(ALIVE)[0, lane] > 0:
            lo, hi = (Fraction(made.row(register)[0, lane]) for register in made.outputs[0][:2])
            error = abs(lo) * facts.roundings * Fraction(1001, 1000 * 2**53)
            holding |= {
                "roundings": lo - error <= high and low <= hi + error,
                "reach": max(abs(lo), abs(hi)) <= facts.reach,
                "least": not facts.point or lo == 0 or abs(lo) >= facts.least,
                "sign": facts.low < 0 or lo >= 0,
            }
        yield from (name for name, holds in holding.items() if not holds)


def probes(source, graph, node):
    """Steps that compare the node with zero, where bounds fold, and with one of its own values."""
    own = [low for low, _ in map(oracle.ends, graph.values(node).values()) if 1 / HUGE < abs(low) < HUGE]
    for threshold in map(graph.constant, [0, source.choice([*own, 1, -1])]):
        condition = graph.add(source.choice(["lt", "le", "eq"]), *source.sample([node, threshold], 2))
        yield [Step("state", condition)]
        yield [Step("state", graph.add("le", graph.constant(0), graph.constant(1))), Step("state", condition)]
        yield [Step("assume", graph.add("not", condition)), Step("state", graph.add("le", *graph.weights[:2]))]
    yield [Step("state", graph.add("le", graph.constant(0), node))]


def audit(cases):
    """How many lanes the tapes decided, and the faults by kind, each with a graph that shows it."""
    decided, faults = 0, {}
    for source, graph, node in cases:
        faults |= dict.fromkeys(broken_facts(graph, node), (graph.knobs, encode([node])))
        for steps in probes(source, graph, node):
            for lane, said in enumerate(graph.tape_outcomes(steps)):
                with contextlib.suppress(oracle.Unsure):
                    if said and said != graph.outcome(steps, lane):
                        faults["outcome"] = (graph.knobs, encode([node]), steps, graph.rows[lane], said)
                    decided += said in ("holds", "refuted", "skipped")
    return decided, faults


@pytest.mark.parametrize("operation", ARITHMETIC)
def test_each_operation_on_every_sign(operation):
    decided, faults = audit(on_every_sign(operation))
    assert faults == {}
    assert decided > 2000


def test_random_graphs():
    decided, faults = audit(random_graphs(range(400)))
    assert faults == {}
    assert decided > 5000


def test_the_audit_catches_bounds_that_lean_on_a_guard(monkeypatch):
    """The logarithm's guard stops a negative base, but the bounds of exp fold the comparison, and it goes."""
    monkeypatch.setattr(Arithmetic, "pow", lambda self, base, power: self.exp(self.mul(power, self.log(base))))
    assert audit(on_every_sign("pow"))[1].keys() == {"low", "outcome"}


def test_a_choice_that_floats_cannot_make_is_not_passed():
    """The condition is true, so the second statement is false. The first has already marked the lane as stated."""
    graph = Graph([(1, 9)], [[n] for n in range(1, 10)])
    zero, one, three = map(graph.constant, (0, 1, 3))
    tie = graph.add("eq", graph.apply("mul", graph.apply("div", *graph.weights, three), three), *graph.weights)
    is_zero = graph.add("eq", graph.apply("where", tie, one, zero), zero)
    assert "holds" not in graph.tape_outcomes([Step("state", graph.add("le", zero, one)), Step("state", is_zero)])


def test_the_sign_of_an_alternating_term_is_exact():
    graph = Graph([(-(2**40), 2**40)], [[n] for n in (-3, -2, 0, 1, 2, 2**40 - 1, 2**40)])
    term = graph.apply("pow", graph.constant(-1), *graph.weights)
    said = graph.tape_outcomes([Step("state", graph.add("eq", term, graph.constant(-1)))])
    assert said == ["holds", "refuted", "refuted", "holds", "refuted", "holds", "refuted"]


def test_a_whole_power_of_any_base_is_decided():
    rows = list(itertools.product(range(-5, 6), range(-4, 7)))
    graph = Graph([(-5, 5), (-4, 6)], rows)
    threshold = Fraction(-1, 7)
    said = graph.tape_outcomes(
        [Step("state", graph.add("lt", graph.apply("pow", *graph.weights), graph.constant(threshold)))]
    )
    expected = [
        "undefined" if a == 0 and n < 0 else "holds" if Fraction(a) ** n < threshold else "refuted" for a, n in rows
    ]
    assert said == expected
