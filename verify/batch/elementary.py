"""exp, log, sin, cos, tanh and atan in float64, with error bounds of our own, since libm promises none.

Write u for 2^-53. Each is a range reduction and a truncated series in Horner's form. Truncation costs
under u, the reduction a few u, and Horner's rule under 40 u on these arguments, where the series has no
serious cancellation. The tape allows FUNCTION_ERROR, 512 u: relative for exp and log, absolute otherwise.
"""

import math
from typing import Any

import numpy as np
from numba import njit

# Constants in two parts. The first has 32 bits, so its product with an integer below 2^20 is exact.
LN2_HIGH, LN2_LOW = 2977044471 / 2**32, 1.9082149292705877e-10
HALF_PI_HIGH, HALF_PI_LOW = 3373259426 / 2**31, 6.077100506506192e-11
EXP_SERIES = tuple(1 / math.factorial(k) for k in range(13, -1, -1))
LOG_SERIES = tuple(2 / k for k in range(23, 0, -2))
SIN_SERIES = tuple((-1) ** (k // 2) / math.factorial(k) for k in range(17, 0, -2))
COS_SERIES = tuple((-1) ** (k // 2) / math.factorial(k) for k in range(16, -1, -2))
ATAN_SERIES = tuple((-1) ** (k // 2) / k for k in range(23, 0, -2))

inlined = njit(error_model="numpy", forceinline=True)


@inlined
def low(a: float, b: float) -> float:
    return a if a < b else b


@inlined
def high(a: float, b: float) -> float:
    return a if a > b else b


@inlined
def power_of_two(exponent: Any) -> float:
    return np.int64((exponent + 1023) << 52).view(np.float64)


@inlined
def _horner(series: tuple[float, ...], x: float) -> float:
    total = 0.0
    for coefficient in series:
        total = total * x + coefficient
    return total


@inlined
def exp(x: float) -> float:
    """Beyond ±700 it gives the value there: below any tape's absolute slack, or above its largest value."""
    x = x if x > -700.0 else -700.0
    x = x if x < 700.0 else 700.0
    k = np.floor(x * (1 / LN2_HIGH) + 0.5)
    return _horner(EXP_SERIES, (x - k * LN2_HIGH) - k * LN2_LOW) * power_of_two(np.int64(k))


@inlined
def log(x: float) -> float:
    """x = 2^k m with m within a factor √2 of 1, and log m = 2 artanh((m - 1) / (m + 1))."""
    k = (np.float64(x * 1.4142135623730951).view(np.int64) >> 52) - 1023
    m = x * power_of_two(-k)
    s = (m - 1.0) / (m + 1.0)
    value = k * LN2_HIGH + (k * LN2_LOW + s * _horner(LOG_SERIES, s * s))
    return value if (x > 1e-300) & (x < 1e300) else -np.inf


@inlined
def sine(x: float, quarter_turns: int) -> float:
    """sin(x + quarter_turns π/2), or infinity where x is too large to reduce."""
    small = abs(x) < 2.0**20
    x = x if small else 0.0
    k = np.floor(x * (1 / HALF_PI_HIGH) + 0.5)
    r = (x - k * HALF_PI_HIGH) - k * HALF_PI_LOW
    quadrant = np.int64(k) + quarter_turns
    odd, even = r * _horner(SIN_SERIES, r * r), _horner(COS_SERIES, r * r)
    value = even if quadrant & 1 else odd
    return (-value if quadrant & 2 else value) if small else np.inf


@inlined
def tanh(x: float) -> float:
    return 1.0 - 2.0 / (exp(2.0 * x) + 1.0)


@inlined
def atan(x: float) -> float:
    """The reciprocal brings the angle below π/4, and halving it twice brings its tangent below 0.2."""
    steep = abs(x) > 1.0
    t = 1.0 / abs(x) if steep else abs(x)
    t = t / (1.0 + np.sqrt(1.0 + t * t))
    t = t / (1.0 + np.sqrt(1.0 + t * t))
    angle = 4.0 * t * _horner(ATAN_SERIES, t * t)
    angle = np.pi / 2 - angle if steep else angle
    return -angle if x < 0.0 else angle
