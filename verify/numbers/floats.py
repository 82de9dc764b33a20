"""Recognises rounded numbers, and says what to write in their place."""

import math
import numbers
from typing import Any

from flint import acb, arb

NUMBERS = (float, arb, acb, numbers.Number)


def is_infinite(x: Any) -> bool:
    return isinstance(x, float) and math.isinf(x)


def is_rounded(x: Any) -> bool:
    return isinstance(x, NUMBERS) and not isinstance(x, numbers.Rational)


def float_remedy(x: Any = None) -> str:
    if isinstance(x, acb):
        return "flint's roots are rounded. Use the factors of the polynomial, or the eigenvalues of a symmetric matrix."
    if isinstance(x, complex):
        return "There are no exact complex numbers: work with real and imaginary parts."
    return "Rounding must not decide a verdict: compute it with ordinary arithmetic, or with verify's functions."
