"""Random claims, with a brute force that shares no code with the engine.

    python tests/random_claims.py 100000 [FIRST_SEED [JOBS]]

Each claim has branches, hypotheses and partial operations, and half may have irrational values. Most domains
are small and finite. Some are wide, so that the tape decides them, and some have a real variable, which the
brute force tries on a grid. An instance that the brute force cannot decide never counts against the engine.
"""

import itertools
import random
import re
import sys
import tempfile
from collections import Counter
from fractions import Fraction
from pathlib import Path
from unittest import mock

import mpmath

import verify
from tests import oracle
from tests.random_expressions import Grammar
from verify.plan import budget

ENGINES = ["enumerate,sample,search,prove", "enumerate", "sample", "search", "prove"]
BATCH = 100
REAL_SHARE, WIDE_SHARE, IRRATIONAL_SHARE = 0.2, 0.15, 0.5
FORMULA_DIGITS = 30
WIDE_RANGE = 400  # integers; enough that enumeration goes to the tape, and few enough for the brute force


def stored(text):
    """A value of a witness: a fraction, or a narrow interval around what its formula gives."""
    if not re.search("[(a-z]", str(text)):
        return Fraction(text)
    with mpmath.workdps(4 * FORMULA_DIGITS):
        code = re.sub("[0-9]+", r"mpf(\g<0>)", text).replace("root(", "root(lambda t: ")
        own = {"root": lambda f, *ends: mpmath.findroot(f, ends, "anderson"), "xlogy": lambda x, y: x * mpmath.log(y)}
        centre = Fraction(*map(int, mpmath.libmp.to_rational((+eval(code, vars(mpmath) | own))._mpf_)))
    return centre + oracle.Inexact(oracle.iv.mpf([-1, 1]) / 10**FORMULA_DIGITS)


def wide_variable(source):
    lo = source.choice([-WIDE_RANGE, -WIDE_RANGE // 2, 0, 1])
    values = range(lo, lo + WIDE_RANGE + 1)
    return f"Integers({lo}, {values[-1]})", lambda point: values, [("a", lambda point: Fraction(point["a"]))]


def variable(source, name, real):
    """Its domain's text, its values given the earlier ones, and its entries."""
    lo = source.randint(-3, 2)
    hi, scalar = lo + source.randint(0, 6), [(name, lambda point: Fraction(1) * point[name])]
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
        shape, self.irrational = source.random(), source.random() < IRRATIONAL_SHARE
        self.name, self.real, self.wide = f"c{seed}", shape < REAL_SHARE, shape > 1 - WIDE_SHARE
        names = "abc"[: source.randint(2 if self.real else 1, 2 if self.wide else 3)]
        self.variables = {name: variable(source, name, self.real and name == "b") for name in names}
        if self.wide:
            self.variables["a"] = wide_variable(source)
        leaves = [leaf for _, _, entries in self.variables.values() for leaf in entries]
        grammar = Grammar(source, leaves, self.irrational)
        self.lines = []
        for kind in [
            *source.choices(["assume", "yield", "if", "leave", "assert"], [4, 2, 2, 2, 1], k=source.randint(0, 2)),
            "yield",
        ]:
            guard = grammar.condition(1) if kind in ("assume", "if", "leave") else None
            self.lines.append((kind, guard, None if kind == "assume" else self.statement(source, grammar)))

    def statement(self, source, grammar):
        if self.wide and source.random() < 0.6:
            return grammar.needle(source.choice(self.variables["a"][1]({})))
        return grammar.conclusion()

    def text(self):
        domains = ", ".join(f"{name}={domain[0]}" for name, domain in self.variables.items())
        forms = {
            "assume": "assume({0})",
            "yield": "yield {1}",
            "if": "if {0}:\n        yield {1}",
            "leave": "if {0}:\n        return {1}",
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
                    if kind == "leave" or (kind == "assert" and not stated[-1]):
                        break
        except oracle.NoValue:
            return "undefined" if all(stated) else "refuted"
        except oracle.Unsure:
            return "unsure" if all(stated) else "refuted"
        return "skipped" if not stated else "holds" if all(stated) else "refuted"

    def objection(self, result, engines):
        """What is wrong with this result, or ""."""
        if result.verdict in ("refuted", "undefined"):
            point = {
                n: tuple(map(Fraction, v)) if isinstance(v, list) else stored(v) for n, v in result.witness.items()
            }
            if self.outcome(point) not in (result.verdict, "unsure") or not (self.real or point in self.points()):
                return f"its witness {result.witness} is not one"
        # Only rounded values tie, and only a wide domain can outlast the budget.
        excused = (self.irrational and result.ties) or (self.wide and not result.trusts)
        exhaustive = "enumerate" in engines and not (self.real or excused)
        if result.verdict == "refuted" or (result.verdict == "undefined" and not exhaustive):
            return ""
        counts = Counter(self.outcome(point) for point in self.points())
        right = next((v for v in ("refuted", "undefined") if counts[v]), "proved" if counts["holds"] else "vacuous")
        if result.verdict == "error":
            return f"it is {right}"
        unseen = self.real or counts["unsure"]  # there may be instances that the brute force has not judged
        if result.verdict == "proved" and right != "proved" and not (unseen and right == "vacuous"):
            return f"it is {right}"
        if result.verdict == "vacuous" and result.trusts and right != "vacuous":
            return f"it is {right}"
        if result.verdict == "tested" and right == "vacuous" and not unseen:
            return "no instance meets its hypotheses"
        if exhaustive and not unseen and result.verdict != right:
            return f"it is {right}"
        counted = result.trusts == ["enumeration"] and not self.real
        if counted and not 0 <= result.instances - counts["holds"] <= counts["unsure"]:
            return f"it has {counts['holds']} instances, not {result.instances}"
        return ""


def compare(seeds, engines, jobs=None):
    """The verdicts by kind, and a description of each wrong one."""
    claims = [RandomClaim(seed) for seed in seeds]
    # The domains are small, so a small budget is plenty, and sends more of them to the tape.
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(budget.SCALES, quick=0.02):
        path = Path(folder, "generated.py")
        path.write_text("import math\nfrom verify import *\n\n" + "\n".join(claim.text() for claim in claims))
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
