"""Looks for lone points where the sides of a strict bound touch, or where a divisor vanishes.

`x**e < e**x` fails only at e, and `tan(x)` is undefined only at odd multiples of pi/2, so no fraction shows it. Floats
find such a point along a line, the point is given an exact formula, and a plain run judges it.
"""

import math
import random
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from verify.domains.base import EmptyDomain, Weights
from verify.hunt.costs import random_weights
from verify.hunt.equations import enclosed_root
from verify.hunt.in_floats import Rows, has_floats, in_floats, room_in
from verify.hunt.prepared_case import PreparedCase
from verify.hunt.projection import numbers_of, values_of
from verify.instances.evaluate import evaluate
from verify.instances.space import OutsideDomain, decode
from verify.instances.ties import outcome_if_equal
from verify.kernel.verdict import Findings
from verify.numbers.formulas import to_formula
from verify.numbers.identities import Irrational
from verify.numbers.state import Tie
from verify.numbers.text import TooLong
from verify.numbers.values import HALF, Ball, Q, apply, approximate, pi
from verify.results import FAILING
from verify.terms.calculus import dependents, derivative
from verify.terms.goal import Goal
from verify.terms.term import Term, substitute, subterms, variable
from verify.trace.interpret import Interpreter

MAX_TERMS, MAX_GAPS, MAX_AXES, MAX_RUNS = 400, 8, 3, 24
BASES, BASE_BITS = 3, 2  # simple instances through which the lines go
OFFSETS = np.sinh(np.linspace(-6, 6, 962))  # along a line; no point is the base itself
DIPS, ZOOMS, ZOOM = 12, 12, np.linspace(0, 1, 17)  # the dips nearest the base, each narrowed so often, on such a grid
VANISHED = 1e-7  # a dip that falls to this share of its rim may reach zero
NEAR, DENOMINATOR = 1e-6, 24  # a formula must be so near the point, and hold no longer fraction
# Each form is a function that would give a fraction, and the exact inverse of that function.
FORMS = (
    (lambda x: x, lambda r: r),
    (lambda x: x / math.pi, lambda r: r * pi),
    (lambda x: x * abs(x), lambda r: apply("pow", r, HALF) if r > 0 else -apply("pow", -r, HALF)),
    (math.log, partial(apply, "exp")),
    (math.exp, partial(apply, "log")),
)
ALONG = variable(-1)

Numbers = dict[Term, Any]


class Gap(NamedTuple):
    """A step may fail where `width` is zero, if nothing in `room` is negative there."""

    width: Term
    room: list[Term]


def touching_points(prepared: PreparedCase, seed: int, closest: list[Weights]) -> Findings:
    """`closest` are the tightest instances that a search found."""
    findings = Findings()
    if prepared.traced is None:
        return findings
    goal = prepared.traced.goal.without_hints()
    if len(goal.terms) <= MAX_TERMS and has_floats(goal.terms) and (gaps := _gaps(goal)):
        with np.errstate(all="ignore"):
            for numbers in islice(_distinct(_candidates(prepared, gaps, seed, closest)), MAX_RUNS):
                _judge(prepared, numbers, findings)
                if findings.broken:
                    break
    return findings


def _gaps(goal: Goal) -> list[Gap]:
    """The difference of the sides of each comparison of reals that a step needs to come out unequal."""
    known, gaps = list(goal.domain), dict[Term, Gap]()
    for step in goal.steps:
        if step.kind == "assume":
            known.append(step.condition)
            continue
        for comparison in _false_of_equals(step.condition):
            left, right = comparison.arguments
            if _reals_in(width := right - left):
                gaps.setdefault(width, Gap(width, room_in(known)))
    return list(gaps.values())[:MAX_GAPS]


def _false_of_equals(condition: Term) -> Iterator[Term]:
    pending, seen = [(condition, True)], set()
    while pending:
        term, wanted = needed = pending.pop()
        if needed in seen:
            continue
        seen.add(needed)
        if term.operation in ("and", "or", "not"):
            pending += [(argument, wanted != (term.operation == "not")) for argument in term.arguments]
        elif term.operation in (("lt",) if wanted else ("le", "eq")):
            yield term


def _reals_in(term: Term) -> list[Term]:
    return [part for part in subterms([term]) if part.operation == "var" and not part.integer]


def _candidates(prepared: PreparedCase, gaps: list[Gap], seed: int, closest: list[Weights]) -> Iterator[Numbers]:
    source = random.Random(seed)
    simplest = [knob.nth(0) for knob in prepared.knobs]
    others = [random_weights(prepared.knobs, source, BASE_BITS) for _ in range(BASES - 1)]
    for base in _numbers_at(prepared, [simplest, *others]):
        for gap in gaps:
            reals = _reals_in(gap.width)
            for moving in [reals, *([real] for real in reals[:MAX_AXES] if len(reals) > 1)]:
                yield from _zeros_along(gap, base, moving)
    for base in _numbers_at(prepared, closest):
        formulas = {v: x if v.integer else _formula_near(approximate(x)) for v, x in base.items()}
        yield {v: base[v] if x is None else x for v, x in formulas.items()}


def _numbers_at(prepared: PreparedCase, instances: list[Weights]) -> Iterator[Numbers]:
    assert prepared.traced is not None
    for weights in instances:
        with suppress(EmptyDomain, Tie):
            yield numbers_of(prepared.traced, prepared.space.build(weights))


def _zeros_along(gap: Gap, base: Numbers, moving: list[Term]) -> Iterator[Numbers]:
    """On the line where the `moving` variables are equal to one another, and the others are as in `base`."""
    width, *room = substitute([gap.width, *gap.room], dict.fromkeys(moving, ALONG))
    fixed = {v: approximate(x) for v, x in base.items()}
    rows = in_floats([width, *room], fixed, [ALONG])
    for place in _dips(rows, fixed[moving[0]]):
        if (rows(np.array([[place]]))[1:] >= -NEAR).all():
            for zero in _exact_forms(width, base, place):
                yield base | dict.fromkeys(moving, zero)


def _dips(rows: Rows, centre: float) -> list[float]:
    """Where the first row seems to be zero, whether or not it changes its sign."""

    def heights(places: np.ndarray) -> np.ndarray:
        return np.abs(rows(places.reshape(1, -1))[0]).reshape(places.shape)

    places = centre + OFFSETS
    height = heights(places)
    is_dip = (height[1:-1] < height[:-2]) & (height[1:-1] <= height[2:])
    lowest = np.array(sorted(np.flatnonzero(is_dip) + 1, key=lambda k: abs(OFFSETS[k]))[:DIPS], dtype=int)
    low, high, rim = places[lowest - 1], places[lowest + 1], np.maximum(height[lowest - 1], height[lowest + 1])
    for _ in range(ZOOMS if len(lowest) else 0):
        grid = np.outer(low, 1 - ZOOM) + np.outer(high, ZOOM)
        best, step = grid[np.arange(len(grid)), heights(grid).argmin(axis=1)], grid[:, 1] - grid[:, 0]
        low, high = best - step, best + step
    bottom = (low + high) / 2
    return bottom[heights(bottom) <= VANISHED * rim].tolist()


def _exact_forms(width: Term, base: Numbers, place: float) -> Iterator[Any]:
    """A plain formula, and then a root, whose equation may give algebra what that formula does not."""
    if (formula := _formula_near(place)) is not None:
        yield formula
    if type(formula) is Q:
        return
    value = Interpreter(base | {ALONG: Q(*place.as_integer_ratio())}).value
    smooth = {part: slope for part in dependents(width, ALONG) if (slope := derivative(part, ALONG)) is not None}
    # The width may have no simple root there. A part of it may, such as the base of a square; or else its slope does.
    for zero in [*smooth, *([smooth[width]] if width in smooth else [])]:
        with suppress(ArithmeticError, Tie):
            root = enclosed_root(zero, ALONG, value) if _is_near(approximate(value(zero)), 0) else None
            if root is not None and _is_near(approximate(root), place):
                yield _as_value(root)
                return


def _formula_near(x: float) -> Any:
    """Such as 2/3, pi/2, sqrt(2), exp(-1) or log(2); or None."""
    for undo, form in FORMS:
        with suppress(ArithmeticError, ValueError):
            fraction = Fraction(undo(x)).limit_denominator(DENOMINATOR)
            if _is_near(approximate(value := form(Q(fraction))), x) and abs(fraction.numerator) <= DENOMINATOR**2:
                return _as_value(value)
    return None


def _is_near(x: float, y: float) -> bool:
    return math.isclose(x, y, rel_tol=NEAR, abs_tol=NEAR)


def _as_value(number: Any) -> Any:
    return Irrational(number) if isinstance(number, Ball) else Q(number)


def _distinct(points: Iterator[Numbers]) -> Iterator[Numbers]:
    seen = set()
    for numbers in points:
        with suppress(TooLong):
            if (written := tuple(map(to_formula, numbers.values()))) not in seen:
                seen.add(written)
                yield numbers


def _judge(prepared: PreparedCase, numbers: Numbers, findings: Findings) -> None:
    """A strict hypothesis that is a tie here is taken to fail, since it may be just what keeps this point out."""
    assert prepared.traced is not None
    with suppress(OutsideDomain, EmptyDomain, Tie, TooLong):
        stored = prepared.space.encode(prepared.space.case | values_of(prepared.traced, numbers))
        build = partial(decode, prepared.claim, stored, prepared.sizes)
        build()
        run = evaluate(prepared.claim, build, prepared.variant)
        if run.outcome in FAILING:
            prepared.judge(build, findings)
        elif run.outcome == "tie" and not findings.hidden and outcome_if_equal(run, build) in FAILING:
            where = ", ".join(f"{name} = {value}" for name, value in stored.items())
            findings.hidden = (
                f"it seems to fail at {where:.100}, where two numbers agree in every digit but are not shown to be "
                "equal; check that point by hand, and then allow equality or assume it away"
            )
