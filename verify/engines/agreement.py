"""Compares a trace, step by step, with plain runs."""

import random
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from verify.kernel.evaluate import evaluate, has_tie, holds
from verify.language.domains.base import EmptyDomain
from verify.language.recorder import Variant
from verify.language.space import Space
from verify.numbers.state import PRECISIONS, Tie, Undefined, precision
from verify.trace import batch
from verify.trace.interpret import Interpreter
from verify.trace.tracer import Traced


def trace_matches_runs(space: Space, variant: Variant, traced: Traced) -> bool:
    source, trace = random.Random(0), traced.trace
    for bits in (4, 1, 12) if len(trace.nodes) < 300 else (4,):
        build = partial(space.build, [source.randint(knob.lo, knob.hi) for knob in batch.bounded(space.knobs, bits)])
        run = evaluate(space.claim, build, variant)
        if has_tie(run) or isinstance(run.ending, EmptyDomain):
            continue
        if run.outcome == "error":
            return False
        values = build()
        leaves = [(traced.values[name], values[name]) for name in space.names]
        pairs = [pair for symbols, numbers in leaves for pair in zip(np.ravel(symbols), _objects(numbers))]
        interpreter = Interpreter(trace.nodes, {symbol.node: number for symbol, number in pairs})
        stated, undefined = [], False
        with precision(PRECISIONS[0]), suppress(Tie):
            for step in trace.steps:
                truth = _quietly(interpreter, step.node)
                if step.kind == "state":
                    stated.append((step.name, truth))
                elif not truth:
                    undefined = step.kind == "defined"
                    break
            ran = [(entry.name, holds(entry.value)) for entry in run.recorder.entries if entry.kind == "state"]
            if stated != ran or undefined != isinstance(run.ending, Undefined):
                return False
    return True


def _objects(value: Any) -> Any:
    return value.ravel() if isinstance(value, np.ndarray) else [value]


def _quietly(interpreter: Interpreter, node: int) -> bool:
    try:
        return bool(interpreter.value(node))
    except Undefined:
        return False
