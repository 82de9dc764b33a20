"""The real functions that math, statistics and numpy share, written with verify's own."""

import math
from typing import Any

from verify.exact.libraries.builtin import total
from verify.exact.operators import div, mul, power, sub
from verify.numbers import counting, functions
from verify.numbers.floats import is_infinite
from verify.numbers.functions import exp, in_order, log, sqrt, where
from verify.numbers.state import misuse
from verify.numbers.values import Q, number, pi, require


def sign(x: Any) -> Any:
    return where(x > 0, 1, where(x < 0, -1, 0))


def product(items: Any, start: Any = 1) -> Any:
    for item in items:
        start = mul(start, item)
    return start


def _atan2(y: Any, x: Any) -> Any:
    if x == 0:
        return sign(y) * pi / 2
    return functions.atan(div(y, x)) + (0 if x > 0 else pi if y >= 0 else -pi)


def _gamma(x: Any) -> Any:
    x = Q(x)
    if type(x) is not Q or x.denominator > 2:
        misuse("The gamma function is exact only at whole numbers and halves.")
    if x.is_integer():
        return counting.factorial(x - 1)
    n = math.floor(x)
    steps = product(Q(2 * k + 1, 2) for k in range(min(n, 0), max(n, 0)))
    return sqrt(pi) * (steps if n >= 0 else div(1, steps))


ELEMENTARY = "sqrt exp log log2 sin cos tan asin acos atan sinh cosh tanh floor ceil"
# By their names in math.
REAL: dict[str, Any] = {
    **{name: getattr(functions, name) for name in ELEMENTARY.split()},
    "trunc": lambda x: math.trunc(number(x)),
    "fabs": lambda x: abs(number(x)),
    "pow": power,
    "exp2": lambda x: power(2, x),
    "expm1": lambda x: exp(x) - 1,
    "log10": lambda x: log(x, 10),
    "log1p": lambda x: log(1 + number(x)),
    "cbrt": lambda x: sign(x) * power(abs(x), Q(1, 3)),
    "asinh": lambda x: log(x + sqrt(x * x + 1)),
    "acosh": lambda x: log(x + sqrt(x - 1) * sqrt(x + 1)),
    "atanh": lambda x: log(div(1 + x, 1 - x)) / 2,
    "atan2": _atan2,
    "hypot": lambda *sides: sqrt(total(x * x for x in sides)),
    "degrees": lambda x: x * 180 / pi,
    "radians": lambda x: x * pi / 180,
    "copysign": lambda x, y: where(y < 0, -abs(x), abs(x)),
    "fmod": lambda x, y: x - y * math.trunc(div(x, y)),
    "ldexp": lambda x, k: mul(x, power(2, k)),
    "isfinite": lambda x: not is_infinite(x),
    "isinf": is_infinite,
    "isnan": lambda x: False,
}
MATH: dict[str, Any] = REAL | {
    "factorial": counting.factorial,
    "comb": counting.comb,
    "prod": product,
    "fsum": total,
    "sumprod": lambda p, q: total(mul(a, b) for a, b in zip(p, q, strict=True)),
    "dist": lambda p, q: REAL["hypot"](*(sub(a, b) for a, b in zip(p, q, strict=True))),
    "gamma": _gamma,
    "lgamma": lambda x: log(abs(_gamma(x))),
}


def mean(data: Any, weights: Any = None) -> Any:
    data = list(data)
    weights = [1] * len(data) if weights is None else list(weights)
    return div(MATH["sumprod"](data, weights), total(weights))


def median(data: Any) -> Any:
    entries = in_order(list(data))
    return div(entries[len(entries) // 2] + entries[(len(entries) - 1) // 2], 2)


def covariance(x: Any, y: Any, lost: int = 1, centre: Any = None) -> Any:
    x, y = list(x), list(y)
    x_mean, y_mean = (mean(x), mean(y)) if centre is None else (centre, centre)
    return div(total((a - x_mean) * (b - y_mean) for a, b in zip(x, y, strict=True)), max(len(x) - lost, 0))


def variance(lost: int, data: Any, centre: Any = None) -> Any:
    data = list(data)
    return covariance(data, data, lost, centre)


def _geometric_mean(data: Any) -> Any:
    data = list(data)
    for x in data:
        require(x >= 0, "geometric mean of a negative number")
    return power(product(data), Q(1, len(data)))


def _harmonic_mean(data: Any, weights: Any = None) -> Any:
    return div(1, mean([div(1, x) for x in data], weights))


STATISTICS: dict[str, Any] = {
    "mean": mean,
    "fmean": mean,
    "median": median,
    "geometric_mean": _geometric_mean,
    "harmonic_mean": _harmonic_mean,
    "variance": lambda data, xbar=None: variance(1, data, xbar),
    "pvariance": lambda data, mu=None: variance(0, data, mu),
    "stdev": lambda data, xbar=None: sqrt(variance(1, data, xbar)),
    "pstdev": lambda data, mu=None: sqrt(variance(0, data, mu)),
    "covariance": lambda x, y: covariance(x, y),
    "correlation": lambda x, y: div(covariance(x, y), sqrt(variance(1, x) * variance(1, y))),
}
