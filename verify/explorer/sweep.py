"""Moves one or two variables over a grid of exact values, and runs the claim's own function at each."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Context, Decimal
from fractions import Fraction
from itertools import pairwise, product
from typing import Any

from verify.domains.array_rules import SumsTo
from verify.domains.base import EmptyDomain
from verify.domains.bounds import Bounds
from verify.domains.parsing import number
from verify.domains.slots import Slot
from verify.errors import UsageError
from verify.explorer.catalogue import Loaded
from verify.explorer.membership import inner, with_entries
from verify.explorer.parsing import slot
from verify.instances.evaluate import Run, holds
from verify.instances.space import Point, needs
from verify.language.comparisons import Comparison
from verify.numbers.formulas import has_irrational
from verify.numbers.state import precision
from verify.numbers.values import Ball, Q, approximate
from verify.report.scope import listed
from verify.results import Values

STEPS = {1: 201, 2: 61}  # grid points along each axis, by the number of axes
MAX_POINTS = 1_000_000
LARGEST = 1e300  # that a picture can place
MEANINGS = {
    "holds": "holds",
    "refuted": "fails",
    "undefined": "undefined",
    "tie": "tie",
    "skipped": "nothing claimed",
    "outside": "outside the domain",
    "error": "the code raised",
}


@dataclass
class Axis:
    slot: Slot
    values: list[Any]  # exact, ascending
    here: Any  # its value at the point that the sweep starts from
    log: bool = False
    whole: bool = False
    row: Slot | None = None  # the row that is scaled to keep its sum


@dataclass
class Sides:
    """In floats, for drawing only. The margin is negative where the comparison fails."""

    relation: str
    left: float
    right: float
    margin: float


@dataclass
class Cell:
    at: tuple[Any, ...]
    outcome: str  # a key of MEANINGS, and rigorous
    parts: dict[str, Sides] = field(default_factory=dict)  # the tightest comparison of each

    @property
    def margin(self) -> float:
        """An equation that holds has no margin to show."""
        margins = [sides.margin for sides in self.parts.values() if sides.relation != "==" or sides.margin]
        return min(margins, default=0.0 if self.parts else math.nan)


@dataclass
class Grid:
    id: str
    start: Values
    axes: list[Axis]
    cells: list[Cell]  # the last axis moves fastest

    @property
    def counts(self) -> dict[str, int]:
        counter = Counter(cell.outcome for cell in self.cells)
        return {outcome: counter[outcome] for outcome in MEANINGS if counter[outcome]}


def sweep(loaded: Loaded, start: Values, options: Sequence[str], steps: int | None = None) -> Grid:
    """Each option is `x`, `p[0, 1]`, `x=0..2` or `x=1/100..100:log`."""
    if len(options) not in STEPS:
        raise UsageError(f"A sweep takes one or two variables, not {len(options)}.")
    steps = STEPS[len(options)] if steps is None else steps
    if steps < 2 or steps ** len(options) > MAX_POINTS:
        raise UsageError(f"A sweep takes at least 2 steps and at most {MAX_POINTS:,} points, not {steps:,} steps.")
    point = loaded.decode(start)
    axes = [_axis(loaded, point, option, steps) for option in options]
    for axis in axes:
        if axis.values[0] < axis.here < axis.values[-1]:  # a narrow violation may lie between grid points
            axis.values = sorted({*axis.values, axis.here})
    for one, other in pairwise(axes):
        if one.slot == other.slot:
            raise UsageError(f"{one.slot} is swept twice. Give two different variables or entries.")
        if (row := one.row) and row == other.row and len(point[row.name][row.index]) == 2:
            raise UsageError(f"{row} has a fixed sum, so {one.slot} decides {other.slot}. Sweep one of them.")
    cells = [_cell(loaded, start, point, axes, at) for at in product(*(axis.values for axis in axes))]
    return Grid(loaded.id, start, axes, cells)


def _axis(loaded: Loaded, point: Point, option: str, steps: int) -> Axis:
    claim = loaded.claim
    target, given, span = option.partition("=")
    where = slot(target)
    if where.name not in point:
        raise UsageError(f"{loaded.id} has no variable {where.name}. Its variables are {listed(point) or 'none'}.")
    outer = loaded.domain(where.name, point)
    domain, holder, where = inner(outer, where)
    if domain.shape:
        entry = Slot(where.name, where.index + (0,) * len(domain.shape))
        raise UsageError(f"{where} is an array. Sweep one of its entries, such as '{entry}'.")
    if not (domain.integer or domain.real):
        raise UsageError(f"{where} is from {domain!r:.60}, and only numbers can be swept. Set it with --at.")
    shaped = [name for name in point if where.name in needs(claim, name) and hasattr(point[name], "__len__")]
    if domain.structural and shaped:
        raise UsageError(f"{where} is a size of {listed(shaped)}, which cannot keep its values. Sweep another.")
    here = point[where.name][where.index] if where.index else point[where.name]
    if has_irrational(here):
        raise UsageError(f"{where} is irrational at this point, and a sweep takes fractions. Set it with --at first.")
    axis = Axis(where, [], here, log=span.strip().endswith(":log"), whole=domain.integer)
    bounds = domain.rule(Bounds) or Bounds()
    if fixed := holder.rule(SumsTo):
        axis.row = Slot(where.name, where.index[:-1])
        bounds = Bounds(0, fixed.total)
    lo, hi = _given_range(option, span.strip().removesuffix(":log")) if given else _range(bounds, axis.whole, here)
    if max(abs(lo), abs(hi)) > LARGEST or (axis.log and 0 < lo < 1 / LARGEST):
        raise UsageError(f"The range of {where} is past what a picture can show. Keep it within 1e300.")
    if axis.log and lo <= 0:
        raise UsageError(f"A logarithmic range must be positive, unlike that of {where}. Drop :log, or raise it.")
    axis.values = _spaced(lo, hi, steps, axis)
    if len({approximate(value) for value in axis.values}) < max(len(axis.values), 2):
        raise UsageError(f"The range of {where} is too narrow to draw. Widen it, as in '{where}=0..10'.")
    return axis


def _given_range(option: str, span: str) -> tuple[Fraction, Fraction]:
    ends = span.split("..")
    if len(ends) != 2:
        raise UsageError(f"{option!r:.60} has no range. Write x=0..2, or x=1/100..100:log, or just x.")
    try:
        lo, hi = (Fraction(number(end)) for end in ends)  # type: ignore[arg-type]
    except ValueError as error:
        raise UsageError(f"In the range {span:.60}: {error}.") from None
    if lo >= hi:
        raise UsageError(f"The range {span:.60} is empty. Put the lower end first.")
    return lo, hi


def _range(bounds: Bounds, whole: bool, here: Any) -> tuple[Fraction, Fraction]:
    """The domain's own ends, and where it has none a stretch on that side of the present value."""
    reach = 2 * max(abs(Fraction(here)), 5 if whole else 1)
    lo, hi = (Fraction(round(end * 1000), 1000) if isinstance(end, Ball) else end for end in (bounds.lo, bounds.hi))
    return Fraction(here - reach if lo is None else lo), Fraction(here + reach if hi is None else hi)


def _spaced(lo: Fraction, hi: Fraction, steps: int, axis: Axis) -> list[Any]:
    if axis.log:
        first, last, digits = math.log10(lo), math.log10(hi), Context(prec=8)
        between = (digits.power(10, Decimal(first + (last - first) * k / (steps - 1))) for k in range(1, steps - 1))
        values = [lo, *(min(max(Fraction(value), lo), hi) for value in between), hi]
    else:
        values = [lo + (hi - lo) * k / (steps - 1) for k in range(steps)]
    if axis.whole:
        first, last = math.ceil(lo), math.floor(hi)
        return sorted({min(max(round(value), first), last) for value in values})
    return sorted({Q(value) for value in values})


def moved(loaded: Loaded, start: Values, point: Point, changes: dict[Slot, Any]) -> Values | None:
    """The stored form of the point with these changes; None if that is outside the domain."""
    stored, values = dict(start), dict(point)
    changed = {where.name for where in changes}
    for name in stored:
        if name not in changed and changed.isdisjoint(needs(loaded.claim, name)):
            continue
        try:
            domain = loaded.domain(name, values)
            values[name] = changes[Slot(name)] if Slot(name) in changes else domain.decode(start[name])
        except (EmptyDomain, ValueError):
            return None
        if entries := {where: value for where, value in changes.items() if where.name == name and where.index}:
            values[name] = with_entries(domain, values[name], entries)[0]
        if not all(domain.constraints(values[name])):
            return None
        stored[name] = domain.encode(values[name])
    return stored


def _cell(loaded: Loaded, start: Values, point: Point, axes: list[Axis], at: tuple[Any, ...]) -> Cell:
    stored = moved(loaded, start, point, {axis.slot: value for axis, value in zip(axes, at)})
    if stored is None:
        return Cell(at, "outside")
    run = loaded.run(stored)
    return Cell(at, run.outcome, _tightest(run))


def _drawable(x: float) -> float:
    return max(min(x, LARGEST), -LARGEST)


def _tightest(run: Run) -> dict[str, Sides]:
    least: dict[str, tuple[tuple[bool, float], Comparison]] = {}
    with precision(run.bits):
        for entry in run.recorder.entries:
            if entry.kind == "state" and isinstance(entry.value, Comparison):
                gap = entry.value.gap()
                key = holds(entry.value) is not False, 0.0 if gap.contains(0) else _drawable(float(gap.mid()))
                if entry.name not in least or key < least[entry.name][0]:
                    least[entry.name] = key, entry.value
        return {
            name: Sides(value.relation, _drawable(approximate(value.left)), _drawable(approximate(value.right)), key[1])
            for name, (key, value) in least.items()
        }
