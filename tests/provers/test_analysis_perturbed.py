"""Tight inequalities, each moved a little at random. Whatever is proved of them must hold in mpmath, on a grid."""

import random
from fractions import Fraction

import mpmath

from verify.kernel.theorem import check
from verify.provers.analysis import ANALYSIS
from verify.provers.analysis.search import Search
from verify.trace.tracer import trace_claim

SEED, TRIALS, WORK = 0, 60, 150_000
DIGITS, ROUNDING = 80, 1e-70
STEPS = 24  # of the grid, which also closes in on the point of equality

# The greater side, the lesser side, the ends of a range, and the point at which the sides meet.
TIGHT = [
    ("exp(x)", "1 + x", -2, 2, 0),
    ("x - 1", "log(x)", 0, 3, 1),
    ("x", "sin(x)", 0, 4, 0),
    ("tan(x)", "x", 0, 1, 0),
    ("cos(x)", "1 - x**2 / 2", -2, 2, 0),
    ("x", "atan(x)", 0, 3, 0),
    ("asin(x)", "x", 0, 1, 0),
    ("abs(x)", "abs(tanh(x))", -2, 2, 0),
    ("exp(x**2 / 2)", "cosh(x)", -1, 1, 0),
    ("x**x", "x", 0, 2, 1),
    ("x * log(x)", "x - 1", 0, 3, 1),
    ("sqrt(x)", "log(1 + x)", 0, 3, 0),
]


def perturbed(draw):
    """A statement, its domain, and points of that."""
    greater, lesser, low, high, tight = draw.choice(TIGHT)
    shape = draw.choice(["1", f"(x - {tight})", f"(x - {tight}) ** 2", f"(x - {tight}) ** 3", f"({lesser})"])
    size = f"{draw.choice([1, 1, 1, -1, 0])} * {shape} / 10**{draw.choice([1, 3, 9])}"
    statement = f"{greater} {draw.choice(['>', '>='])} {lesser} + {size}"
    above, below = draw.choice(["gt", "ge"]), draw.choice(["lt", "le"])
    points = [low + Fraction(k * (high - low), STEPS) for k in range(STEPS + 1)]
    points += [tight + Fraction(side, 10**k) for side in (1, -1) for k in range(1, STEPS)]
    left_out = [end for end, bound in ((low, above), (high, below)) if bound in ("gt", "lt")]
    inside = [point for point in [tight, *points] if low <= point <= high and point not in left_out]
    return statement, f"Reals({above}={low}, {below}={high})", inside


def holds(statement, point):
    strict = " > " in statement
    with mpmath.workdps(DIGITS):
        names = vars(mpmath) | {"x": mpmath.mpf(point.numerator) / point.denominator}
        greater, lesser = (eval(side, names) for side in statement.split(" > " if strict else " >= "))
        if not (mpmath.isfinite(greater) and mpmath.isfinite(lesser)):
            return False
        return greater > lesser if strict else greater - lesser >= -ROUNDING


def test_what_is_proved_of_a_perturbed_inequality_is_true(load_claims, monkeypatch):
    # With no sample to warn the search, only the kernel's rules stand between it and a false proof.
    monkeypatch.setattr(Search, "seems_false", lambda search, problem: False)
    draw = random.Random(SEED)
    trials = [perturbed(draw) for _ in range(TRIALS)]
    source = [f"@claim\n@forall(x={d})\ndef it{k}(x):\n    return {s}\n" for k, (s, d, _) in enumerate(trials)]
    claims, proved, false = load_claims("\n".join(source)), 0, 0
    for k, (statement, domain, points) in enumerate(trials):
        is_true = all(holds(statement, point) for point in points)
        false += not is_true
        goal = trace_claim(getattr(claims, f"it{k}"), {})
        if (proof := ANALYSIS.attempt(goal, WORK).proof) is not None:
            check(goal, proof)
            assert is_true, (statement, domain)
            proved += 1
    assert proved >= TRIALS // 6
    assert false >= TRIALS // 2
