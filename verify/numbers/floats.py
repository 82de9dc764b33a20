"""Recognises rounded numbers, and says what to write in their place."""

import math
import numbers
from typing import Any

from flint import acb, arb

from verify.numbers.state import state

CONSTANTS = {
    math.e: "import e from verify",
    math.pi: "import pi from verify",
    math.tau: "import pi from verify, and write 2 * pi",
}
GENERAL = "use verify's sqrt, log, exp, eigenvalues or Q, and give numpy arrays dtype=object"


def is_infinite(x: Any) -> bool:
    return isinstance(x, float) and math.isinf(x)


def is_rounded(x: Any) -> bool:
    return isinstance(x, float | arb | acb | numbers.Number) and not isinstance(x, numbers.Rational)


def float_remedy(x: Any = None) -> str:
    """A float does not say where it came from, so this goes by its value, or by the last call known to make one."""
    if isinstance(x, complex | acb):
        return "There are no exact complex numbers: work with real and imaginary parts."
    constant = CONSTANTS.get(x) if isinstance(x, float) else None
    recent = state.float_source if state.recorder is not None else ""
    return f"Rounding must not decide a verdict: {constant or recent or GENERAL}."
