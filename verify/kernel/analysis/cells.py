"""Shows a problem on the cells of a bisection: by plain enclosures, Taylor's theorem or the mean value theorem."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from flint import arb

from verify.kernel.analysis.calculus import definedness, derivative, series, smoothness, variables_of
from verify.kernel.analysis.intervals import Enclosures, Interval, add, around, multiply, negate
from verify.kernel.analysis.problems import Problem, inwards, margin
from verify.kernel.proofs import Rejected, Work, as_index, as_list
from verify.terms.term import Term, subterms

Cell = dict[Term, Interval]
ORDER = 10  # of the remainder in Taylor's theorem
WORK_PER_SERIES = 16  # for each term, at the centre and over the cell


def centre(side: Interval) -> arb:
    """An exact number. Towards an infinite end the steps double."""
    if side.is_bounded():
        return ((side.low + side.high) / 2).mid()
    if side.low.is_finite():
        return (side.low + max(abs(side.low), arb(1))).mid()
    return (side.high - max(abs(side.high), arb(1))).mid() if side.high.is_finite() else arb(0)


def halves(cell: Cell, x: Term) -> list[Cell]:
    side, cut = cell[x], centre(cell[x])
    return [cell | {x: side._replace(high=cut, high_open=False)}, cell | {x: side._replace(low=cut, low_open=False)}]


class Cells:
    def __init__(self, problem: Problem, work: Work) -> None:
        self.problem, self.work = problem, work
        self.f = margin(problem.conclusion)[0]
        self.terms, self.variables = subterms([self.f]), variables_of(self.f)
        self.spreads: dict[Term, arb] = {}  # how much each variable cost the last mean-value form, to guide a search

    def hold_on(self, cell: Cell) -> bool:
        self.spreads = {}
        enclosures = Enclosures(cell, self.work)
        enclosures.prepare(self.terms)
        if self.problem.is_evident(enclosures):
            return True
        if not all(cell[x].is_bounded() for x in self.variables):
            return False
        if len(self.variables) == 1:
            return self._by_taylor(cell[self.variables[0]].ball())
        return self._by_mean_value(cell, enclosures)

    def _by_taylor(self, ball: arb) -> bool:
        self.work.charge(WORK_PER_SERIES * len(self.terms))
        throughout = series(self.terms, ball, ORDER + 1)
        at_centre = throughout and series(self.terms, ball.mid(), ORDER)
        if not throughout or not at_centre:
            return False
        least = at_centre[0]
        for k, coefficient in enumerate([*at_centre[1:], throughout[ORDER]], 1):
            if k % 2 or not coefficient >= 0:
                least -= coefficient.abs_upper() * ball.rad() ** k
        return least > 0

    @cached_property
    def _gradient(self) -> tuple[list[Term], list[Term]] | None:
        """The partial derivatives, and the conditions for them to exist."""
        with suppress(Rejected):
            conditions = definedness([self.f]) + [c for x in self.variables for c in smoothness(self.f, x)]
            return [derivative(self.f, x) for x in self.variables], list(dict.fromkeys(map(inwards, conditions)))
        return None

    def _by_mean_value(self, cell: Cell, enclosures: Enclosures) -> bool:
        if self._gradient is None:
            return False
        slopes, conditions = self._gradient
        # The point of expansion may be on an open end, so f must be smooth there too.
        if any(side.low_open or side.high_open for side in cell.values()):
            enclosures = Enclosures({x: Interval(side.low, side.high) for x, side in cell.items()}, self.work)
        if not all(map(enclosures.shows, conditions)):
            return False
        point, change = {}, around(arb(0))
        for x, term in zip(self.variables, slopes):
            side, slope = enclosures.of(x), enclosures.of(term)
            at = side.low if slope.low >= 0 else side.high if slope.high <= 0 else centre(side)
            if not side.low <= at <= side.high:
                return False
            point[x] = Interval(at, at)
            step = multiply(slope, add(side, negate(point[x])))
            change, self.spreads[x] = add(change, step), -step.low
        return add(Enclosures(point, self.work).of(self.f), change).low > 0


def check_cuts(problem: Problem, cuts: Any, work: Work) -> None:
    """`cuts` walks the tree of cells, upper halves first: 0 for a leaf, k to halve the kth variable."""
    cells, pending, variables = Cells(problem, work), [problem.cell], list(problem.box)
    for cut in as_list(cuts):
        if not pending:
            raise Rejected("there are more cuts than cells")
        cell = pending.pop()
        if as_index(cut, len(variables) + 1):
            work.charge(WORK_PER_SERIES)
            pending += halves(cell, variables[cut - 1])
        elif not cells.hold_on(cell):
            raise Rejected("the inequality is not evident on a cell")
    if pending:
        raise Rejected("a cell is left over")
