"""Turns a goal, with the generator of its instances, into a tape for the machine."""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np

from verify.batch import instructions as op
from verify.batch.enclosures import Arithmetic, Unsupported, Value
from verify.batch.instructions import LANES, WEIGHTS
from verify.domains.base import Knob
from verify.instances.space import Space
from verify.numbers.state import Untraceable
from verify.terms.goal import Step
from verify.terms.operations import OPERATIONS
from verify.terms.term import TRUE, ZERO, Term, fixed_exponent, subterms
from verify.trace.symbols import Builder
from verify.trace.tracer import Traced

TWO_OUTPUTS = range(op.WIDEN, op.GUARD + 1)
FLOATS_PER_LINE = 8  # of the processor's cache


@dataclass
class Program:
    """Steps whose only free variables are the weights."""

    steps: list[Step]
    sources: dict[Term, Term]  # the term that generates each variable of the goal
    weights: dict[Term, int]  # the index of each weight


@dataclass
class Tape:
    code: np.ndarray
    parameters: np.ndarray
    registers: np.ndarray  # flat, with the constants in place
    outputs: list[tuple[int, int, int]]  # (lo, hi, roundings) of the terms asked for

    def row(self, register: int, count: int = 1) -> np.ndarray:
        return self.registers[register * LANES : (register + count) * LANES].reshape(count, LANES)


def with_generator(space: Space, traced: Traced) -> Program:
    """Runs each domain's `build` on traced weights."""
    builder = Builder()
    builder.order = dict(traced.builder.order)
    first = len(traced.goal.variables)
    weights = [builder.variable(first + k, integer=True) for k in range(len(space.knobs))]
    sources = {}
    try:
        values: dict[str, Any] = dict(space.case)
        for name, slot in space.slots.items():
            domain = space.domain(name, values)
            own = weights[slot][: len(domain.knobs())]
            if len(own) < len(domain.knobs()) or any(
                given.lo < needed.lo or given.hi > needed.hi for given, needed in zip(space.knobs[slot], domain.knobs())
            ):
                raise Unsupported(f"the domain of {name} changes its form")
            values[name] = domain.build(own)
            for variable, value in zip(np.ravel(traced.values[name]), np.ravel(values[name])):
                sources[variable.term] = builder.term(value)
    except Untraceable as error:
        raise Unsupported(str(error)) from None
    # A domain that follows other variables may be empty.
    steps = [*(Step("assume", condition) for condition in traced.moving), *filter(_is_tested, traced.goal.steps)]
    return Program(steps, sources, {weight.term: k for k, weight in enumerate(weights)})


def _is_tested(step: Step) -> bool:
    """Floats never show that two reals are equal, and a hint must not cost the claim its fast path."""
    if step.kind != "have":
        return step.kind != "cite"
    equations = [term for term in subterms([step.condition]) if term.operation == "eq"]
    return all(side.integer for equation in equations for side in equation.arguments)


def is_supported(term: Term) -> bool:
    """Whether a tape can compute this operation. Any other is left to plain runs."""
    row = OPERATIONS[term.operation]
    return row.kind in ("leaf", "comparison", "connective") or hasattr(Arithmetic, row.name)


class _Lowering:
    def __init__(self, program: Program, knobs: list[Knob], steering: bool) -> None:
        self.program, self.knobs = program, knobs
        self.arithmetic = Arithmetic(WEIGHTS + len(knobs), steering)
        self.values: dict[Term, Any] = {}  # a Value, or for a condition its register
        terms = subterms([*program.sources.values(), *(step.condition for step in program.steps)])
        self.divisions = Counter(term.arguments[1] for term in terms if term.operation == "div")
        self.reciprocals: dict[Term, Value] = {}
        self.summands: dict[Term, set[Term]] = {}

    def value(self, root: Term) -> Any:
        """Depth first, which keeps few registers alive."""
        values, sources, pending = self.values, self.program.sources, [root]
        while pending:
            term = pending[-1]
            if term in values:
                pending.pop()
                continue
            needed = (sources[term],) if term in sources else term.arguments
            missing = [argument for argument in needed if argument not in values]
            if missing:
                pending += reversed(missing)
            else:
                values[term] = values[needed[0]] if term in sources else self._lower(term, [values[a] for a in needed])
        return values[root]

    def _lower(self, term: Term, operands: list[Any]) -> Any:
        arithmetic = self.arithmetic
        match term.operation:
            case "var":
                k = self.program.weights[term]
                lo, hi = float(self.knobs[k].lo), float(self.knobs[k].hi)
                return Value(WEIGHTS + k, WEIGHTS + k, lo, hi, max(-lo, hi), 0, 1.0, True)
            case "const":
                return arithmetic.constant(Fraction(*term.value))
            case "pi":
                return arithmetic.constant(Fraction(math.pi), roundings=1)
            case "bool":
                return arithmetic.literal(1.0 if term.value else -1.0)
            case "div":
                return self._divide(term, *operands)
            case "pow" if (exponent := fixed_exponent(term)) is not None and exponent.denominator <= 2:
                base = operands[0] if exponent.denominator == 1 else arithmetic.sqrt(operands[0])
                return arithmetic.whole_power(base, exponent.numerator)
            case "lt" | "le":
                return arithmetic.less(*self._sides(term, operands), strict=term.operation == "lt")
            case "eq":
                return arithmetic.equal(*operands)
            case "not":
                return self._negate(operands[0])
            case "and" | "or":
                neutral = arithmetic.literal(1.0 if term.operation == "and" else -1.0)
                if neutral in operands:
                    return operands[operands[0] == neutral]
                return arithmetic.emit(op.MIN if term.operation == "and" else op.MAX, *operands)
        if not is_supported(term):
            raise Unsupported(f"{term.operation} has no form in floats")
        return getattr(arithmetic, term.operation)(*operands)

    def _negate(self, condition: int) -> int:
        for truth in (1.0, -1.0):
            if condition == self.arithmetic.literal(truth):
                return self.arithmetic.literal(-truth)
        return self.arithmetic.emit(op.NEG, condition)

    def _sides(self, comparison: Term, operands: list[Value]) -> tuple[Value, Value]:
        """0 < a - b is b < a, which has a ratio to steer by."""
        for zero, other in ((0, 1), (1, 0)):
            difference = comparison.arguments[other]
            if comparison.arguments[zero] is ZERO and difference.operation == "sub":
                return self.values[difference.arguments[other]], self.values[difference.arguments[zero]]
        return operands[0], operands[1]

    def _divide(self, quotient: Term, a: Value, b: Value) -> Value:
        top, bottom = quotient.arguments
        if not a.point and top in self._nonnegative_summands(bottom):
            return self.arithmetic.share(a, b)
        # Division is slow, so many by one divisor share its reciprocal.
        if b.point and (self.divisions[bottom] > 2 or not a.point):
            if bottom not in self.reciprocals:
                self.reciprocals[bottom] = self.arithmetic.div(self.arithmetic.constant(1), b)
            return self.arithmetic.mul(a, self.reciprocals[bottom])
        return self.arithmetic.div(a, b)

    def _nonnegative_summands(self, total: Term) -> set[Term]:
        if total not in self.summands:
            found, pending = set[Term](), [total]
            while pending:
                term = pending.pop()
                if term.operation == "add" and min(self.values[part].low for part in term.arguments) >= 0:
                    pending += set(term.arguments) - found
                    found.update(term.arguments)
            self.summands[total] = found
        return self.summands[total]


def checking_tape(program: Program, knobs: list[Knob], outputs: tuple[Term, ...] = ()) -> Tape:
    """Leaves its findings in OK and STATED. Sound only for integer weights within `knobs`."""
    lowering = _Lowering(program, knobs, steering=False)
    emit, true, stated = lowering.arithmetic.emit, lowering.arithmetic.literal(1.0), False
    for step in program.steps:
        condition = lowering.value(step.condition)
        if step.kind == "state" and not stated:
            stated = step.path is TRUE
            emit(op.MARK_STATED, lowering.value(step.path))
        if condition == true:
            continue
        if step.kind in ("defined", "have"):  # a plain run says what the failure means
            emit(op.DEMAND, emit(op.MAX, condition, lowering.arithmetic.literal(op.SURELY_UNDEFINED)))
        emit(op.DEMAND if step.kind == "state" else op.ASSUME, condition)
    return _assemble(lowering.arithmetic, len(knobs), [lowering.value(term) for term in outputs])


def undecided_tape(knobs: list[Knob]) -> Tape:
    """Decides nothing, so the machine only generates weights."""
    arithmetic = Arithmetic(WEIGHTS + len(knobs))
    arithmetic.emit(op.DEMAND, arithmetic.literal(0.0))
    return _assemble(arithmetic, len(knobs), [])


def steering_tape(program: Program, knobs: list[Knob], part: str) -> Tape:
    """Leaves in OK the least margin of one part, in plain floats; above 2 where a hypothesis fails."""
    lowering = _Lowering(program, knobs, steering=True)
    emit, true = lowering.arithmetic.emit, lowering.arithmetic.literal(1.0)
    last = max(i for i, step in enumerate(program.steps) if step.kind == "state" and step.name == part)
    stated = {step.condition for step in program.steps if step.kind == "state"}
    for step in program.steps[: last + 1]:
        if step.kind == "state" and step.name == part:
            emit(op.SCORE, lowering.value(step.condition))
        elif (
            step.kind in ("assume", "defined")
            and step.condition not in stated
            and (condition := lowering.value(step.condition)) != true
        ):
            emit(op.ASSUME, condition)
    return _assemble(lowering.arithmetic, len(knobs), [])


def _live(arithmetic: Arithmetic, outputs: list[Value]) -> tuple[list[Any], list[Any]]:
    """The instructions that matter, with each product that only feeds a sum merged into it."""
    needed = {register for value in outputs for register in (value.lo, value.hi)}
    kept = []
    for instruction, parameters in zip(reversed(arithmetic.code), reversed(arithmetic.parameters)):
        if instruction[0] >= op.ASSUME or instruction[1] in needed or instruction[2] in needed:
            needed.update(instruction[3:])
            kept.append((instruction, parameters))
    uses = Counter(chain.from_iterable(instruction[3:] for instruction, _ in kept))
    uses.update(register for value in outputs for register in (value.lo, value.hi))
    products = {i[1]: i for i, _ in kept if i[0] == op.MUL and uses[i[1]] == 1}
    merged, code, all_parameters = set(), [], []
    for instruction, parameters in kept:
        kind, out, out_high, a, _, b, _ = instruction
        if kind == op.ADD and (a in products or b in products):
            product, other = (products[b], a) if b in products else (products[a], b)
            merged.add(product[1])
            instruction = (op.MULADD, out, out_high, product[3], product[5], other, 0)
        if out not in merged:
            code.append(instruction)
            all_parameters.append(parameters)
    return code[::-1], all_parameters[::-1]


def _assemble(arithmetic: Arithmetic, weights: int, outputs: list[Value]) -> Tape:
    code, parameters = _live(arithmetic, outputs)
    last_use = {register: step for step, instruction in enumerate(code) for register in instruction[3:]}
    last_use.update({register: len(code) for value in outputs for register in (value.lo, value.hi)})
    place = {register: register for register in range(WEIGHTS + weights)}
    constants = {number: register for number, register in arithmetic.constants.items() if register in last_use}
    for register in constants.values():
        place[register] = len(place)
    permanent = count = len(place)
    free: list[int] = []
    rows = []
    for step, (kind, out, out_high, *inputs) in enumerate(code):
        # An output never shares a register with an input: the vectorised loops test for overlap.
        written = () if kind >= op.ASSUME else (out, out_high) if kind in TWO_OUTPUTS else (out,)
        for register in written:
            place[register], count = (free.pop(), count) if free else (count, count + 1)
        rows.append((kind, place.get(out, 0), place.get(out_high, 0), *[place[register] for register in inputs]))
        for register in {*inputs, *written}:
            if last_use.get(register, step) == step and place[register] >= permanent:
                free.append(place[register])
    tape = Tape(
        np.array(rows, dtype=np.int32).reshape(-1, 7),
        np.array(parameters, dtype=np.float64).reshape(-1, 3),
        _aligned_zeros(count * LANES),
        [(place[value.lo], place[value.hi], value.roundings) for value in outputs],
    )
    for number, register in constants.items():
        tape.row(place[register])[:] = number
    return tape


def _aligned_zeros(count: int) -> np.ndarray:
    """They start at a line of the cache, and so each register does."""
    memory = np.zeros(count + FLOATS_PER_LINE)
    offset = -(memory.ctypes.data // memory.itemsize) % FLOATS_PER_LINE
    return memory[offset : offset + count]
