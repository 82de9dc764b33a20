"""The text that a claim makes of a rational."""

import re
from decimal import ROUND_05UP, Context

from flint import fmpq

from verify.numbers.state import misuse, state

SAFE_DIGITS, FLOAT_BITS = 12, 1000  # a float shows this many digits of a fraction of this length


def require_shown() -> None:
    if state.recorder is not None and state.guarded and not state.showing:
        misuse(
            "The text of a number that is not whole has two readings, as 1/2 and 0.5. Give the digits, as in "
            'f"{x:.3f}", or use x.numerator and x.denominator. To show it, make the text inside note or print.'
        )


def is_numeric(spec: str) -> bool:
    """Whether it is a format for floats. A point that only fills the width does not make it one."""
    return re.search(r"(\.\d+|[efgEFG%])$", spec) is not None


def formatted(value: fmpq, spec: str) -> str:
    """As a float would be, but with every digit right."""
    layout, kind = (spec, "g") if spec[-1].isdigit() else (spec[:-1], spec[-1])
    layout += "" if "." in layout else ".6"
    places = int(layout.partition(".")[2])
    if kind not in "fF%" and places <= SAFE_DIGITS and value.height_bits() < FLOAT_BITS:
        digits = places + 1 if kind in "eE" else max(places, 1)  # rounded here, so that the float only lays them out
        return format(float(Context(prec=digits).divide(int(value.p), int(value.q))), spec)
    # Rounding to 05 first, with digits to spare, leaves the final rounding correct.
    context = Context(prec=value.height_bits() + places + 5, rounding=ROUND_05UP)
    return format(context.divide(int(value.p), int(value.q)), layout + kind)
