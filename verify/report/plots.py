"""A stored plot as inline SVG. Its colours are CSS variables, so one drawing serves light, dark and print.

The title, axis labels and legend are left to the page, where they wrap and their formulas are typeset.
"""

import io
import math
import re
from dataclasses import dataclass
from xml.etree import ElementTree

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from verify.results import Plot, Series

# matplotlib draws in these stand-ins, which then give way to the page's variables.
INK, RULE = "#010100", "#010101"
SERIES_COLOURS = [f"#01020{index}" for index in range(6)]
VARIABLES = {INK: "--muted", RULE: "--rule", **{c: f"--series-{i}" for i, c in enumerate(SERIES_COLOURS)}}
# Each label has a shape as well as a colour: matplotlib's marker, and the same as a path for the legend.
MARKERS = [
    ("o", "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0"),
    ("s", "M-3.5-3.5h7v7h-7z"),
    ("^", "M0-4l4 8h-8z"),
    ("D", "M0-5l5 5-5 5-5-5z"),
    ("v", "M0 4l4-8h-8z"),
    ("x", "M-4-4l8 8m0-8l-8 8"),
    ("+", "M-5 0h10m-5-5v10"),
]
LARGEST = 1e300  # that an axis can place
MANY_POINTS = 16  # on a line with so many, only some get a marker
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass
class Key:
    """One entry of the legend."""

    label: str
    style: str
    colour: int
    marker: str


@dataclass
class Drawing:
    svg: Markup
    legend: list[Key]
    left_out: int  # points that the axes cannot show


def draw(plot: Plot, name: str) -> Drawing:
    """`name` keeps this drawing's ids apart from those of the others on the page."""
    looks = list(dict.fromkeys((series.label, series.style) for series in plot.series))
    # "default" comes first so that the user's own matplotlibrc does not reach the report.
    with matplotlib.style.context(["default", {"svg.fonttype": "none", "font.size": 11, "svg.hashsalt": name}]):
        figure = Figure(figsize=(5.6, 3.3), layout="constrained")
        axes = figure.add_subplot()
        left_out = sum(_series(axes, s, looks.index((s.label, s.style)), plot.log_y) for s in plot.series)
        _frame(axes, plot)
        svg = io.StringIO()
        figure.savefig(svg, format="svg", transparent=True)
    legend = [
        Key(label, style, index % len(SERIES_COLOURS), MARKERS[index % len(MARKERS)][1])
        for index, (label, style) in enumerate(looks)
        if label
    ]
    return Drawing(_inline(svg.getvalue()), legend, left_out)


def _series(axes: Axes, series: Series, look: int, log_y: bool) -> int:
    """Returns how many points were left out. A log axis is drawn as exponents, which cannot overflow."""
    points = list(zip(series.x, series.y))
    shown = [abs(x) < LARGEST and (0 < y < math.inf if log_y else abs(y) < LARGEST) for x, y in points]
    faint = series.style == "faint"
    axes.plot(
        [x if ok else math.nan for (x, _), ok in zip(points, shown)],
        [(math.log10(y) if log_y else y) if ok else math.nan for (_, y), ok in zip(points, shown)],
        color=SERIES_COLOURS[look % len(SERIES_COLOURS)],
        linestyle={"dashed": "--", "points": "none"}.get(series.style, "-"),
        linewidth=0.9 if faint else 1.7,
        alpha=0.6 if faint else None,
        marker=MARKERS[look % len(MARKERS)][0],
        markersize=4 if faint else 5.5,
        markerfacecolor="none",
        markeredgewidth=0.9 if faint else 1.3,
        # Staggered, so that lines which coincide can still both be seen.
        markevery=None if series.style == "points" or len(points) < MANY_POINTS else _staggered(len(points), look),
        zorder=2 if faint else 3,
    )
    return max(len(series.x), len(series.y)) - sum(shown)


def _staggered(count: int, look: int) -> tuple[int, int]:
    step = count // 6
    return round(look * 0.38 * step) % step, step


def _frame(axes: Axes, plot: Plot) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(INK)
    axes.tick_params(colors=INK)
    axes.grid(color=RULE, linewidth=0.6)
    whole = all(float(x).is_integer() for series in plot.series for x in series.x)
    axes.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10], integer=whole))
    if plot.log_y:
        axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
        axes.yaxis.set_major_formatter(FuncFormatter(_power_of_ten))


def _power_of_ten(exponent: float, _position: int) -> str:
    if abs(exponent - round(exponent)) > 1e-9:
        return f"{10 ** min(exponent, 308):.4g}"
    return {0: "1", 1: "10"}.get(round(exponent), "10" + str(round(exponent)).translate(SUPERSCRIPTS))


def _inline(document: str) -> Markup:
    """Without the metadata, the global style sheet and the group ids, which would repeat on the page."""
    root = ElementTree.fromstring(document)
    for node in root.iter():
        node.tag = node.tag.rpartition("}")[2]
    for node in root.iter():
        node[:] = [child for child in node if child.tag not in ("metadata", "style")]
        node.attrib = {name.rpartition("}")[2]: value for name, value in node.items()}
        node.tail = None
        if node.tag == "g":
            node.attrib.pop("id", None)
    root.attrib = {"viewBox": root.attrib["viewBox"], "aria-hidden": "true"}
    svg = re.sub(r"\s+", " ", ElementTree.tostring(root, encoding="unicode"))
    svg = re.sub(r'(?<![>0-9])(-?[0-9]+\.[0-9]{2})[0-9]+(?=[ ")])', r"\1", svg)
    svg = re.sub(r"font-family: [^;\"]+;? ?", "", svg)
    return Markup(re.sub("#010[12]0[0-9]", lambda match: f"var({VARIABLES[match[0]]})", svg))
