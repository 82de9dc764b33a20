"""Tells a tie between equal numbers from one where the sides of a bound draw nearer than any precision can follow.

`erf(x) < 1` is a tie from x = 76 on. On the way there it holds by less and less, and that shows in the precision that
it needs. Either kind of tie counts for nothing, but only the first is a reason to doubt the claim.
"""

import math
from collections.abc import Collection
from functools import partial
from typing import Any

import numpy as np

from verify.instances.evaluate import Run, evaluate
from verify.instances.space import Point
from verify.numbers.state import PRECISIONS
from verify.numbers.values import Q
from verify.usercode.copies import fresh

BISECTIONS = 14
DIGITS = 6  # of a number on the way


def extremity(values: Point) -> float:
    """How far its most extreme number is from 1, as a logarithm."""
    numbers = [x for value in values.values() for x in (value.flat if isinstance(value, np.ndarray) else [value])]
    return max(map(abs, map(_logarithm, numbers)), default=0.0)


def fades_from(run: Run, values: Point, fixed: Collection[str]) -> float:
    """Of a tie: the extremity of a milder instance that holds only at the highest precision; or infinity."""
    low, high = 0.0, 1.0
    for _ in range(BISECTIONS):
        power = (low + high) / 2
        milder = {name: value if name in fixed else _raised(value, power) for name, value in values.items()}
        nearer = evaluate(run.recorder.claim, partial(_copied, milder), run.recorder.variant)
        if nearer.outcome == "holds" and nearer.bits == PRECISIONS[-1]:
            return extremity(milder)
        low, high = (low, power) if nearer.outcome == "tie" else (power, high)
    return math.inf


def _copied(values: Point) -> Point:
    return {name: fresh(value) for name, value in values.items()}


def _logarithm(x: Any) -> float:
    return math.log10(abs(x.numerator)) - math.log10(x.denominator) if type(x) in (int, Q) and x != 0 else 0.0


def _raised(x: Any, power: float) -> Any:
    """Roughly its size to this power, with its sign."""
    if isinstance(x, np.ndarray) and x.dtype == object:
        return np.frompyfunc(lambda entry: _raised(entry, power), 1, 1)(x)
    if not (logarithm := _logarithm(x)):
        return x
    exponent, rest = divmod(logarithm * power, 1)
    size = round(10 ** (rest + DIGITS)) * Q(10) ** (int(exponent) - DIGITS)
    return (round(size) if type(x) is int else size) * (1 if x > 0 else -1)
