"""Random claims, with a brute force over `Fraction` that shares no code with the engine.

    python tests/random_claims.py 100000 [FIRST_SEED [JOBS]]

Each claim has branches, hypotheses and partial operations. Its domain is small and finite, or in one claim
of five has a real variable, which the brute force tries on a grid.
"""

import itertools
import math
import random
import sys
import tempfile
from collections import Counter
from fractions import Fraction
from pathlib import Path
from unittest import mock

import verify
from verify.run import budget

ENGINES = ["enumerate,sample,search,prove", "enumerate", "sample", "search", "prove"]
BATCH = 100
LITERALS = {
    "0": 0,
    "1": 1,
    "2": 2,
    "3": 3,
    "(-1)": -1,
    "0.5": Fraction(1, 2),
    "0.1": Fraction(1, 10),
    "(2/3)": Fraction(2, 3),
}
NUMBERS = {
    "({} + {})": lambda a, b: a + b,
    "({} - {})": lambda a, b: a - b,
    "({} * {})": lambda a, b: a * b,
    "({} / {})": lambda a, b: a / b,
    "({} // {})": lambda a, b: Fraction(a // b),
    "({} % {})": lambda a, b: a % b,
    "min({}, {})": min,
    "maximum({}, {})": max,
    "abs({})": abs,
    "(-{})": lambda a: -a,
    "({} ** 2)": lambda a: a * a,
    "({} ** -1)": lambda a: 1 / a,
    "({} ** 0)": lambda a: Fraction(1),
    "sqrt({} ** 2)": abs,
    "floor({})": lambda a: Fraction(math.floor(a)),
    "ceil({})": lambda a: Fraction(math.ceil(a)),
    "int({})": lambda a: Fraction(int(a)),
}
NUMBER_WEIGHTS = [8, 8, 8, 3, 1, 1, 3, 3, 3, 1, 4, 1, 1, 1, 1, 1, 1]
RELATIONS = {
    "({} < {})": lambda a, b: a < b,
    "({} <= {})": lambda a, b: a <= b,
    "({} >= {})": lambda a, b: a >= b,
    "({} > {})": lambda a, b: a > b,
    "({} == {})": lambda a, b: a == b,
    "({} != {})": lambda a, b: a != b,
}
# These take their operands unevaluated, so that a short circuit skips a division as Python's does.
LOGIC = {
    "({} and {})": lambda p, q: p() and q(),
    "({} or {})": lambda p, q: p() or q(),
    "({} & {})": lambda p, q: p() & q(),
    "({} | {})": lambda p, q: p() | q(),
    "implies({}, {})": lambda p, q: (not p()) | q(),
    "all([{}, {}])": lambda p, q: p() & q(),
    "any({} if k else {} for k in (1, 0))": lambda p, q: p() or q(),
    "(not {})": lambda p: not p(),
    "(~{})": lambda p: not p(),
}
MIXED = {
    "({1} if {0} else {2})": lambda p, a, b: a() if p() else b(),
    "where({}, {}, {})": lambda p, a, b: [b(), a()][p()],
    "({1} + {0} * {2})": lambda p, a, b: a() + p() * b(),
}


def node(template, function, operands, lazy=False):
    """An expression is its text, and a function from the variables to its value."""

    def value(point):
        if lazy:
            return function(*[lambda own=own: own(point) for _, own in operands])
        return function(*[own(point) for _, own in operands])

    return template.format(*[text for text, _ in operands]), value


def number(source, leaves, depth):
    if depth == 0 or source.random() < 0.2:
        if source.random() < 0.7:
            return source.choice(leaves)
        text = source.choice(list(LITERALS))
        return text, lambda point: Fraction(LITERALS[text])
    if source.random() < 0.1:
        template = source.choice(list(MIXED))
        operands = [condition(source, leaves, depth - 1), *(number(source, leaves, depth - 1) for _ in range(2))]
        return node(template, MIXED[template], operands, lazy=True)
    (template,) = source.choices(list(NUMBERS), NUMBER_WEIGHTS)
    return node(template, NUMBERS[template], [number(source, leaves, depth - 1) for _ in range(template.count("{}"))])


def condition(source, leaves, depth):
    kind = source.random()
    if depth and kind < 0.25:
        template = source.choice(list(LOGIC))
        operands = [condition(source, leaves, depth - 1) for _ in range(template.count("{}"))]
        return node(template, LOGIC[template], operands, lazy=True)
    a, b, c = (number(source, leaves, depth) for _ in range(3))
    if kind > 0.92:
        return node("({} < {} <= {})", lambda x, y, z: x() < y() <= z(), [a, b, c], lazy=True)
    template = source.choice(list(RELATIONS))
    return node(template, RELATIONS[template], [a, b])


def conclusion(source, leaves):
    """A random comparison is nearly always false, so most are built to be true or only just false."""
    if source.random() < 0.3:
        return condition(source, leaves, 2)
    a, b = number(source, leaves, 2), number(source, leaves, 1)
    template, function = source.choice(
        [
            ("({0} <= {0} + abs({1}))", lambda x, y: True),
            ("({0} < {0} + {1} ** 2)", lambda x, y: y != 0),
            ("(2 * {0} * {1} <= {0} ** 2 + {1} ** 2)", lambda x, y: True),
            ("(min({0}, {1}) <= ({0} + {1}) / 2)", lambda x, y: True),
            ("({0} * 0.1 + {0} * 0.2 == {0} * 0.3 + 0 * {1})", lambda x, y: True),
            ("({0} + {1} <= 12)", lambda x, y: x + y <= 12),
            ("({0} * {1} >= 0)", lambda x, y: x * y >= 0),
        ]
    )
    return node(template, function, [a, b])


def variable(source, name, real):
    """Its domain's text, its values given the earlier ones, and its entries."""
    lo = source.randint(-3, 2)
    hi, scalar = lo + source.randint(0, 6), [(name, lambda point: Fraction(point[name]))]
    pair = [(f"{name}[{i}]", lambda point, i=i: Fraction(point[name][i])) for i in range(2)]
    if real:
        grid = sorted({lo + Fraction(p, q) for q in (1, 2, 3, 4, 7) for p in range(2 * q + 1)})
        if source.random() < 0.5:
            return f"Reals(ge={lo}, le={lo + 2})", lambda point: grid, scalar
        return f"Reals(gt={lo})", lambda point: grid[1:], scalar
    options = [(f"Integers({lo}, {hi})", lambda point: range(lo, hi + 1), scalar)] * 4 + [
        (f"Sizes({lo}, {lo + 2})", lambda point: range(lo, lo + 3), scalar),
        ("Choice(-1, 1/3, 0.5)", lambda point: [-1, Fraction(1, 3), Fraction(1, 2)], scalar),
        (f"Vector(Integers({lo}, {lo + 2}), 2)", lambda point: itertools.product(range(lo, lo + 3), repeat=2), pair),
        (
            "Vector(Integers(-1, 2), 2, ascending=True)",
            lambda point: itertools.combinations_with_replacement(range(-1, 3), 2),
            pair,
        ),
        ("Counts(2, 4)", lambda point: [(k, 4 - k) for k in range(5)], pair),
    ]
    if name == "c":
        options.append(("lambda a: Integers(a, 2)", lambda point: range(point["a"], 3), scalar))
    return options[0] if name == "a" else source.choice(options)


class RandomClaim:
    def __init__(self, seed):
        source = random.Random(seed)
        self.name, self.real = f"c{seed}", source.random() < 0.2
        names = "abc"[: source.randint(2 if self.real else 1, 3)]
        self.variables = {name: variable(source, name, self.real and name == "b") for name in names}
        leaves = [leaf for _, _, entries in self.variables.values() for leaf in entries]
        self.lines = []
        for kind in [
            *source.choices(["assume", "yield", "if", "assert"], [4, 2, 1, 1], k=source.randint(0, 2)),
            "yield",
        ]:
            guard = condition(source, leaves, 1) if kind in ("assume", "if") else None
            self.lines.append((kind, guard, None if kind == "assume" else conclusion(source, leaves)))

    def text(self):
        domains = ", ".join(f"{name}={domain[0]}" for name, domain in self.variables.items())
        forms = {
            "assume": "assume({0})",
            "yield": "yield {1}",
            "if": "if {0}:\n        yield {1}",
            "assert": "assert {1}",
        }
        body = [forms[kind].format(guard and guard[0], stated and stated[0]) for kind, guard, stated in self.lines]
        return (
            f"@claim\n@forall({domains})\ndef {self.name}({', '.join(self.variables)}):\n    "
            + "\n    ".join(body)
            + "\n"
        )

    def points(self):
        points = [{}]
        for name, (_, values, _) in self.variables.items():
            points = [point | {name: value} for point in points for value in values(point)]
        return points

    def outcome(self, point):
        stated = []
        try:
            for kind, guard, statement in self.lines:
                if guard and not guard[1](point):
                    if kind == "assume":
                        break
                elif statement:
                    stated.append(statement[1](point))
                    if kind == "assert" and not stated[-1]:
                        break
        except ZeroDivisionError:
            return "undefined" if all(stated) else "refuted"
        return "skipped" if not stated else "holds" if all(stated) else "refuted"

    def objection(self, result, engines):
        """What is wrong with this result, or ""."""
        counts = Counter(self.outcome(point) for point in self.points())
        right = next((v for v in ("refuted", "undefined") if counts[v]), "proved" if counts["holds"] else "vacuous")
        if result.verdict in ("refuted", "undefined"):
            point = {
                n: tuple(map(Fraction, v)) if isinstance(v, list) else Fraction(v) for n, v in result.witness.items()
            }
            if self.outcome(point) != result.verdict or not (self.real or point in self.points()):
                return f"its witness {result.witness} is not one"
        if result.verdict == "error" or (
            result.verdict == "proved" and right != "proved" and not (self.real and right == "vacuous")
        ):
            return f"it is {right}"
        if result.verdict == "vacuous" and result.trusts and right != "vacuous":
            return f"it is {right}"
        if result.verdict == "tested" and right == "vacuous" and not self.real:
            return "no instance meets its hypotheses"
        if "enumerate" in engines and not self.real:
            if result.verdict != right:
                return f"it is {right}"
            if result.trusts == ["enumeration"] and result.instances != counts["holds"]:
                return f"it has {counts['holds']} instances, not {result.instances}"
        return ""


def compare(seeds, engines, jobs=None):
    """The verdicts by kind, and a description of each wrong one."""
    claims = [RandomClaim(seed) for seed in seeds]
    # The domains are tiny, so a small budget is plenty, and sends more of them to the tape.
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(budget.SCALES, quick=0.02):
        path = Path(folder, "generated.py")
        path.write_text("from verify import *\n\n" + "\n".join(claim.text() for claim in claims))
        results = verify.check(path, effort="quick", engines=engines, jobs=jobs).claims
    objections = [
        (claim, result, claim.objection(result, engines)) for claim, result in zip(claims, results, strict=True)
    ]
    wrong = [
        f"{c.text()}with {engines}: {r.verdict} {r.problem or r.reason}, but {why}" for c, r, why in objections if why
    ]
    return Counter(result.verdict for result in results), wrong


def main(count, first=0, jobs=None):
    verdicts, failures = Counter(), 0
    for start in range(first, first + count, BATCH):
        found, wrong = compare(range(start, start + BATCH), ENGINES[start // BATCH % len(ENGINES)], jobs)
        verdicts, failures = verdicts + found, failures + len(wrong)
        print(*wrong, f"{verdicts.total()} claims, {failures} wrong: {dict(verdicts)}", sep="\n\n", flush=True)
    return failures


if __name__ == "__main__":
    sys.exit(bool(main(*map(int, sys.argv[1:]))))
