"""Recomputes in mpmath each comparison that balls decided on a witness. It can veto a witness, never make one."""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import mpmath

from verify.errors import Disagreement
from verify.numbers import special
from verify.numbers.recipes import RELATIONS
from verify.numbers.solutions import Solution, evaluated
from verify.numbers.state import PRECISIONS
from verify.numbers.values import Ball
from verify.terms.operations import OPERATIONS


def _root(rank: Any, *coefficients: Any) -> Any:
    roots = mpmath.polyroots(coefficients[::-1], maxsteps=500 + mpmath.mp.prec, extraprec=4 * mpmath.mp.prec)
    return sorted(mpmath.re(root) for root in roots)[int(rank)]


def _eigenvalue(index: Any, *entries: Any) -> Any:
    size = math.isqrt(len(entries))
    matrix = mpmath.matrix([entries[row * size : (row + 1) * size] for row in range(size)])
    return sorted(mpmath.eigsy(matrix, eigvals_only=True))[int(index)]


EVALUATIONS: dict[str, Callable[..., Any]] = {
    **{name: row.second or getattr(mpmath, name) for name, row in OPERATIONS.items() if row.ball},
    **{name: getattr(mpmath, name) for name in (*special.NAMES, "euler")},
    "long": operator.pos,
    "factorial": mpmath.factorial,
    "root": _root,
    "eigenvalue": _eigenvalue,
}


def _solution(ball: Solution, low: Any, high: Any, *parameters: Any) -> Any:
    def residual(t: Any) -> Any:
        return evaluated(ball.equation, [t, *parameters], lambda name, *xs: EVALUATIONS[name](*xs), _fraction)

    return mpmath.findroot(residual, (low, high), solver="anderson", verify=False, maxsteps=mpmath.mp.prec)


def _fraction(number: Any) -> Any:
    top = mpmath.mpmathify(number.numerator)  # with all its digits, as Arb takes an integer
    return top if number.denominator == 1 else top / number.denominator


def _value(number: Any, known: dict[int, Any]) -> Any:
    if not isinstance(number, Ball):
        return _fraction(number)
    pending = [number]
    while pending:
        missing = [x for x in pending[-1].arguments if isinstance(x, Ball) and id(x) not in known]
        if missing:
            pending += missing
        elif id(ball := pending.pop()) not in known:
            function = partial(_solution, ball) if isinstance(ball, Solution) else EVALUATIONS[ball.operation]
            known[id(ball)] = +function(*[_value(x, known) for x in ball.arguments])
    return known[id(number)]


def _radius(number: Any) -> Any:
    if not isinstance(number, Ball) or not number.value.is_finite():
        return 0
    return mpmath.ldexp(*map(int, number.value.rad().man_exp()))


def concur(decisions: list[tuple[str, Any, Any]], bits: int) -> None:
    """Raises Disagreement unless mpmath, at twice the precision, finds each relation true."""
    try:
        _recompute(decisions, bits)
    except Disagreement:  # a constant keeps the highest precision that any run has asked of it
        _recompute(decisions, PRECISIONS[-1])


def _recompute(decisions: list[tuple[str, Any, Any]], bits: int) -> None:
    known: dict[int, Any] = {}
    with mpmath.workprec(2 * bits):
        for relation, a, b in decisions:
            left, right = _value(a, known), _value(b, known)
            equal = "=" in relation and relation != "!=" and mpmath.almosteq(left, right, mpmath.ldexp(1, -bits))
            # Algebra may have shown them equal although cancellation left few digits of either.
            equal |= relation in ("<=", "==", ">=") and abs(left - right) <= _radius(a) + _radius(b)
            if not (RELATIONS[relation](left, right) or equal):
                sides = f"{mpmath.nstr(left, 20)} and {mpmath.nstr(right, 20)}"
                raise Disagreement(f"Arb found a relation {relation} between what mpmath makes {sides}")
