"""Random programs with branches, loops, early exits and side effects, whose traces are held against plain Python.

python tests/random_programs.py 20000 [FIRST_SEED]
"""

import itertools
import random
import sys
import tempfile
import textwrap
from collections import Counter
from fractions import Fraction
from pathlib import Path

import verify
from verify.numbers.values import Q
from verify.trace.interpret import Interpreter
from verify.trace.tracer import NoTrace, trace_claim

POINTS = list(itertools.product((-2, 0, 1, 3), repeat=3))
NAMES = ["a", "b", "c", "u", "v", "row[0]", "row[1]", "alias[0]", "stack[0]", "box.size", "table['k']", "count"]
VALUES = {
    "({v} + {v})": 6,
    "({v} - {v})": 6,
    "({v} * {v})": 2,
    "(ONE * {v} / {v})": 1,
    "({v} if {c} else {v})": 2,
    "sum({v} + w for w in (a, b, 1) if w > {v})": 1,
    "len([1 for w in (a, b, c) if w > {v} if {c}])": 0.5,
    "next((w for w in (a, b, c) if w > {v}), {v})": 0.5,
    "next(ONE / w for w in (a, b, c) if w != {v})": 0.3,
    "max((w for w in (a, b, c) if w < {v}), default={v})": 0.5,
    "min(w for w in (a, b, c) if w >= {v})": 0.3,
    "({v} or {v})": 0.5,
    "clip({v}, {v})": 1,
    "bump({v})": 0.5,
}
CONDITIONS = {
    "{v} < {v}": 6,
    "{v} >= {v}": 3,
    "{v} == {v}": 3,
    "({c} and {c})": 2,
    "({c} or {c})": 2,
    "(not {c})": 1,
    "{v} < {v} <= {v}": 1,
    "all(ONE / w > {v} for w in (a, b))": 0.5,
    "any({v} == w for w in (a, 1, c) if w != {v})": 0.5,
}
SIMPLE = {
    "{n} = {v}": 8,
    "{n} += {v}": 5,
    "{n}, {n} = {v}, {v}": 1,
    "bump({v})": 1,
    "alias = np.array([{v}, {v}], dtype=object)": 0.5,
    "alias = row": 0.5,
    "stack.append({v})": 0.2,
    "stack.reverse()": 0.5,
    "row[:] = row[::-1].copy()": 0.5,
    "seen.add(1)": 0.2,
    "late = {v}": 0.5,
    "u = late": 0.2,
}
BLOCKS = {
    "if {c}:\n{b}": 8,
    "if {c}:\n{b}\nelse:\n{b}": 5,
    "if {c}:\n{b}\nelif {c}:\n{b}\nelse:\n{b}": 2,
    "for v in (a, b, 2):\n{loop}": 3,
    "for u in range(2):\n{loop}\nelse:\n{b}": 2,
    "for alias in (row, np.array([a, c], dtype=object)):\n{loop}": 1,
    "turns = [0, 0]\nwhile len(turns) and {c}:\n    turns = turns[1:]\n{loop}\nelse:\n{b}": 1,
}
PROGRAM = """\
def program{seed}(a, b, c):
    u, v, count, stack, box, table, seen = 1, 2, 0, [c, 1], Box(), {{'k': b}}, set()
    alias = row = np.array([a, 0], dtype=object)

    def bump(by):
        nonlocal count
        if by > 0:
            count += by
            return count
        row[1] -= 1
        return 0

{body}
    parts = [u, v, count, *row, *alias, *stack, box.size, table['k'], len(seen)]
    return sum(part * 7**place for place, part in enumerate(parts))
"""
PRELUDE = """\
from fractions import Fraction
import numpy as np
ONE = Fraction(1)
class Box:
    def __init__(self):
        self.size = 3
def clip(x, top):
    if x < 0:
        return 0
    if x > top:
        return top
    return x
"""
CLAIM = """
@claim
@forall(a=Reals(), b=Reals(), c=Reals(), z=Reals())
def claim{seed}(a, b, c, z):
    return program{seed}(a, b, c) == z
"""


class Writer:
    def __init__(self, seed):
        self.source = random.Random(seed)

    def fill(self, templates, **parts):
        (text,) = self.source.choices(list(templates), list(templates.values()))
        first, *pieces = text.split("{")
        return first + "".join(parts[hole]() + rest for hole, _, rest in (piece.partition("}") for piece in pieces))

    def value(self, depth):
        if depth <= 0 or self.source.random() < 0.5:
            return self.source.choice([*NAMES, "a", "b", "c", "0", "1"])
        return self.fill(VALUES, v=lambda: self.value(depth - 1), c=lambda: self.condition(depth - 1))

    def condition(self, depth):
        templates = CONDITIONS if depth > 0 else dict(list(CONDITIONS.items())[:3])
        return self.fill(templates, v=lambda: self.value(depth - 1), c=lambda: self.condition(depth - 1))

    def block(self, depth, in_loop, may_leave=True):
        lines = [self.statement(depth, in_loop) for _ in range(self.source.randint(1, 3))]
        if may_leave and self.source.random() < 0.4:
            exits = {"return {v}": 3, "raise ValueError": 0.5} | ({"break": 4, "continue": 4} if in_loop else {})
            lines.append(self.fill(exits, v=lambda: self.value(1)))
        return textwrap.indent("\n".join(lines), "    ")

    def statement(self, depth, in_loop):
        return self.fill(
            BLOCKS if self.source.random() < depth / 4 else SIMPLE,
            n=lambda: self.source.choice(NAMES[3:]),
            v=lambda: self.value(2),
            c=lambda: self.condition(2),
            b=lambda: self.block(depth - 1, in_loop),
            loop=lambda: self.block(depth - 1, in_loop=True, may_leave=False),
        )


def traced_outcome(goal, point):
    """None where a step is undefined, and otherwise whether the claim holds."""
    value = Interpreter({variable.term: Q(x) for variable, x in zip(goal.variables, point)}).value
    for step in goal.steps:
        if not value(step.condition):
            return None if step.kind == "defined" else False
    return True


def differs(goal, program):
    for point in POINTS:
        try:
            result = program(*point)
        except (ZeroDivisionError, ValueError, StopIteration, RuntimeError, NameError):
            result, expected = 0, (None, None)
        else:
            expected = (True, False)
        if (traced_outcome(goal, (*point, result)), traced_outcome(goal, (*point, result + Fraction(1)))) != expected:
            return point
    return None


def compare(seeds):
    """Why each trace was given up, or "traced"; and a description of each wrong trace."""
    texts = {seed: PROGRAM.format(seed=seed, body=Writer(seed).block(3, False, may_leave=False)) for seed in seeds}
    source, python = PRELUDE + "\n".join(texts.values()), {}
    exec(source, python)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "programs.py")
        path.write_text("from verify import *\n" + source + "".join(CLAIM.format(seed=seed) for seed in seeds))
        module = verify.load(path)
    outcomes, wrong = Counter(), []
    for seed in seeds:
        try:
            goal = trace_claim(getattr(module, f"claim{seed}"), {})
        except NoTrace as stop:
            outcomes[str(stop)] += 1
            continue
        outcomes["traced"] += 1
        if point := differs(goal, python[f"program{seed}"]):
            wrong.append(f"at {point}:\n{texts[seed]}")
    return outcomes, wrong


def main(count, first=0):
    outcomes, failures = Counter(), 0
    for start in range(first, first + count, 100):
        found, wrong = compare(range(start, start + 100))
        outcomes, failures = outcomes + found, failures + len(wrong)
        print(*wrong, sep="\n", end="", flush=True)
    print(*(f"{n:>8} {why}" for why, n in outcomes.most_common()), f"{failures:>8} wrong", sep="\n")
    return failures


if __name__ == "__main__":
    sys.exit(bool(main(*map(int, sys.argv[1:]))))
