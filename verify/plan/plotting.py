"""Turns a declared plot into stored data. It runs in a worker."""

import inspect
import math

from verify import results
from verify.instances.witness import problem
from verify.loading.addresses import Address, declaration
from verify.loading.collect import id_of
from verify.numbers.state import PRECISIONS, precision
from verify.pool.units import Lost

MAX_POINTS = 5000  # in a series; a longer one is thinned


def draw(address: Address, claims: dict[str, results.ClaimResult]) -> results.Plot:
    plot = declaration(address)
    try:
        with precision(PRECISIONS[1]):
            series = [_stored(s) for s in plot.function(*[claims][: len(inspect.signature(plot.function).parameters)])]
        caption = inspect.cleandoc(plot.function.__doc__ or "")
        return results.storable(results.Plot(id_of(plot.claim), plot.title, caption, series=series, **plot.options))
    except (Exception, SystemExit) as error:
        raise Lost(problem(error, plot.claim)) from None


def _stored(series: "results.Series") -> results.Series:
    if series.style not in ("line", "dashed", "points", "faint"):
        raise ValueError(f"{series.style!r} is no style of a Series: use line, dashed, points or faint")
    points = [(float(f"{float(x):.6g}"), float(f"{float(y):.6g}")) for x, y in zip(series.x, series.y, strict=True)]
    points = [point for point in points if all(map(math.isfinite, point))][:: len(points) // MAX_POINTS + 1]
    return results.Series(str(series.label), [x for x, _ in points], [y for _, y in points], series.style)
