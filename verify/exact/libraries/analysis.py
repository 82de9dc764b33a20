"""The real functions that math, statistics and numpy share, written with verify's own."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from verify.exact.libraries.builtin import total
from verify.exact.operators import div, mul, power, sub
from verify.numbers import counting, functions, special
from verify.numbers.foreign import require_real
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


def _perm(n: Any, k: Any = None) -> int:
    require(n >= 0 and (k is None or k >= 0), "arrangements of a negative number")
    return math.perm(n, k)


def _isqrt(n: Any) -> int:
    require(n >= 0, "root of a negative number")
    return math.isqrt(n)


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
    "fmod": lambda x, y: sub(x, mul(y, math.trunc(div(x, y)))),
    "ldexp": lambda x, k: mul(x, power(2, k)),
    "isfinite": lambda x: bool(abs(x) != math.inf),
    "isinf": lambda x: bool(abs(x) == math.inf),
    "isnan": lambda x: False,
}
MATH: dict[str, Any] = REAL | {
    "factorial": counting.factorial,
    "comb": counting.comb,
    "perm": _perm,
    "isqrt": _isqrt,
    "prod": product,
    "fsum": total,
    "sumprod": lambda p, q: total(mul(a, b) for a, b in zip(p, q, strict=True)),
    "dist": lambda p, q: REAL["hypot"](*(sub(a, b) for a, b in zip(p, q, strict=True))),
    "modf": lambda x: (x - math.trunc(number(x)), math.trunc(number(x))),
    "remainder": lambda x, y: sub(x, mul(y, round(div(x, y)))),
    "gamma": special.gamma,
    "lgamma": lambda x: log(abs(special.gamma(x))),
    "erf": special.erf,
    "erfc": special.erfc,
}


def mean(data: Any, weights: Any = None) -> Any:
    data = list(data)
    weights = [1] * len(data) if weights is None else list(weights)
    return div(MATH["sumprod"](data, weights), total(weights))


def median(data: Any) -> Any:
    entries = in_order(list(data))
    if len(entries) % 2:
        return total([entries[len(entries) // 2]])
    return div(total([entries[len(entries) // 2], entries[(len(entries) - 1) // 2]]), 2)


def covariance(x: Any, y: Any, lost: int = 1, centre: Any = None) -> Any:
    x, y = list(x), list(y)
    require_real(x + y, "A variance")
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
    data = list(data)
    weights = [1] * len(data) if weights is None else list(weights)
    for x in (*data, *map(number, weights)):
        require(x >= 0, "harmonic mean of a negative number")
    counted = [(x, weight) for x, weight in zip(data, weights, strict=True) if weight != 0]
    if any(x == 0 for x, _ in counted):
        return 0
    return div(total(weights), total(div(weight, x) for x, weight in counted))


def _interpolated(entries: list[Any], place: Any) -> Any:
    """The value at a fractional index, on the line through the two nearest entries."""
    below = max(min(math.floor(place), len(entries) - 2), 0)
    return entries[below] + (place - below) * (entries[min(below + 1, len(entries) - 1)] - entries[below])


def quantile(data: Any, share: Any) -> Any:
    share = number(share)
    require((share >= 0) & (share <= 1), "quantile outside 0 to 1")
    return _interpolated(in_order([number(x) for x in data]), share * (len(data) - 1))


def _quantiles(data: Any, *, n: int = 4, method: str = "exclusive") -> list[Any]:
    entries = in_order(list(data))
    require(len(entries) > 1 and n >= 1, "quantiles of fewer than two values")
    span, start = {"exclusive": (len(entries) + 1, -1), "inclusive": (len(entries) - 1, 0)}[method]
    return [_interpolated(entries, start + Q(k * span, n)) for k in range(1, n)]


class LinearRegression(NamedTuple):
    slope: Any
    intercept: Any


def _regression(x: Any, y: Any, *, proportional: bool = False) -> LinearRegression:
    centre = 0 if proportional else None
    slope = div(covariance(x, y, centre=centre), variance(1, x, centre))
    return LinearRegression(slope, 0 if proportional else mean(y) - slope * mean(x))


def _mean_ranks(data: Any) -> list[Any]:
    return [div(sum(bool(y < x) for y in data) + sum(bool(y <= x) for y in data) + 1, 2) for x in data]


def _correlation(x: Any, y: Any, *, method: str = "linear") -> Any:
    if method == "ranked":
        x, y = _mean_ranks(x), _mean_ranks(y)
    elif method != "linear":
        misuse('The method of a correlation is "linear" or "ranked".')
    return div(covariance(x, y), sqrt(variance(1, x) * variance(1, y)))


@dataclass(frozen=True)
class NormalDist:
    mean: Any
    stdev: Any

    @property
    def variance(self) -> Any:
        return self.stdev**2

    def __add__(self, other: Any) -> "NormalDist":
        """Of independent variables, or of one and a constant."""
        other = other if isinstance(other, NormalDist) else normal(other, 0)
        return normal(self.mean + other.mean, sqrt(self.variance + other.variance))

    def __mul__(self, factor: Any) -> "NormalDist":
        return normal(self.mean * number(factor), self.stdev * abs(factor))

    def __sub__(self, other: Any) -> "NormalDist":
        return self + other * -1

    def __neg__(self) -> "NormalDist":
        return self * -1

    def __rsub__(self, other: Any) -> "NormalDist":
        return -self + other

    def __truediv__(self, divisor: Any) -> "NormalDist":
        return self * div(1, divisor)

    __radd__, __rmul__ = __add__, __mul__

    def zscore(self, x: Any) -> Any:
        return div(x - self.mean, self.stdev)

    def pdf(self, x: Any) -> Any:
        return exp(-(self.zscore(x) ** 2) / 2) / (self.stdev * sqrt(2 * pi))

    def cdf(self, x: Any) -> Any:
        return special.erfc(div(-self.zscore(x), sqrt(2))) / 2

    def __getattr__(self, name: str) -> Any:
        if name in ("inv_cdf", "quantiles", "overlap", "samples"):
            misuse(f"NormalDist.{name} has no exact form. State the claim with cdf or pdf.")
        raise AttributeError(f"NormalDist has no attribute {name!r}")


def normal(mu: Any = 0, sigma: Any = 1) -> NormalDist:
    require(sigma >= 0, "normal law with a negative deviation")
    return NormalDist(number(mu), number(sigma))


STATISTICS: dict[str, Any] = {
    "mean": mean,
    "fmean": mean,
    "median": median,
    "geometric_mean": _geometric_mean,
    "harmonic_mean": _harmonic_mean,
    "quantiles": _quantiles,
    "linear_regression": _regression,
    "variance": lambda data, xbar=None: variance(1, data, xbar),
    "pvariance": lambda data, mu=None: variance(0, data, mu),
    "stdev": lambda data, xbar=None: sqrt(variance(1, data, xbar)),
    "pstdev": lambda data, mu=None: sqrt(variance(0, data, mu)),
    "covariance": lambda x, y: covariance(x, y),
    "correlation": _correlation,
}
