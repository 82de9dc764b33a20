"""Draws a sweep. Regions come from the rigorous verdicts, and only curves and shades from floats."""

import io
import math
import textwrap
import warnings
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from verify.explorer.sweep import MEANINGS, Axis, Grid
from verify.numbers.values import approximate
from verify.report.tables import relation_text
from verify.report.values import one_line, values_text

# Each outcome has a hatching as well as a colour.
LOOKS = {
    "holds": ("#cfe3f3", ""),
    "refuted": ("#f6c3ae", "///"),
    "undefined": ("#cdb4e0", "xxx"),
    "tie": ("#f7e58a", "++"),
    "skipped": ("#e3e3e3", ".."),
    "outside": ("#ffffff", "\\\\\\"),
    "error": ("#777777", "**"),
}
SHADES = {"holds": ["#eaf2fa", "#2f6fae"], "refuted": ["#fde3d6", "#d1451c"]}
LINES = [("#1b4f8a", "-"), ("#8a4b08", "--"), ("#1c6b45", "-."), ("#6b2d8a", ":")]
MAX_PARTS = 8
FEW_POINTS = 40  # each of so few gets a marker
NARROW = 60  # a band is hard to see if it is less than the width over this
POLE = 100  # times the median size of a curve's values
STAR: dict[str, Any] = {"markersize": 13, "color": "white", "markeredgecolor": "black", "clip_on": False, "zorder": 5}
STYLE = {"text.parse_math": False, "svg.hashsalt": "sweep", "hatch.linewidth": 0.5, "font.size": 10}


def draw(grid: Grid, kind: str) -> bytes:
    """`kind` is "png" or "svg"."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(7.6, 6.0), layout="constrained")
        keys = _curves(figure, grid) if len(grid.axes) == 1 else _regions(figure, grid)
        figure.suptitle(one_line(grid.id), fontweight="bold")
        figure.axes[0].set_title(_fixed_text(grid), fontsize=8.5, color="#444444")
        figure.legend(handles=keys, loc="outside lower center", ncols=4 if len(keys) <= 4 else 3, frameon=False)
        content = io.BytesIO()
        figure.savefig(content, format=kind, dpi=130, metadata={"Date": None} if kind == "svg" else None)
    return content.getvalue()


def _fixed_text(grid: Grid) -> str:
    text = one_line(values_text(grid.start))
    return "\n".join(textwrap.wrap(f"starting from {text}", 105, max_lines=2, placeholder=" ..."))


def _edges(axis: Axis) -> np.ndarray:
    """Each cell reaches halfway to its neighbours."""
    centres = np.array([approximate(value) for value in axis.values])
    centres = np.log(centres) if axis.log else centres
    middles = centres[:-1] / 2 + centres[1:] / 2
    edges = np.r_[2 * centres[0] - middles[0], middles, 2 * centres[-1] - middles[-1]]
    return np.exp(edges) if axis.log else edges


def _scale(side: Any, axis: Axis) -> None:
    edges = _edges(axis)
    scaled = f"   (the rest of {axis.row} is scaled to keep its sum)" if axis.row else ""
    side.axes.set(**{f"{side.axis_name}scale": "log" if axis.log else "linear"})
    side.axes.set(**{f"{side.axis_name}lim": (edges[0], edges[-1])})
    side.set_label_text(f"{axis.slot}{scaled}")
    if axis.log:
        _plain_ticks(side)
    elif axis.whole:
        side.set_major_locator(MaxNLocator(integer=True))


def _plain_ticks(side: Any) -> None:
    """matplotlib's own logarithmic labels are formulas, and formulas are off so that users' text stays text."""
    side.set_major_formatter("{x:g}")
    low, high = side.get_view_interval()
    side.set_minor_formatter("{x:g}" if low > 0 and high < 10 * low else "")


def _key(outcome: str, count: int) -> Patch:
    colour, hatch = LOOKS[outcome]
    return Patch(facecolor=colour, edgecolor="#777777", hatch=hatch, label=f"{MEANINGS[outcome]} ({count:,})")


def _hatch(axes: Axes, boxes: list[tuple[float, float, float, float]], outcome: str, **options: Any) -> None:
    corners = [[(a, c), (b, c), (b, d), (a, d), (a, c)] for a, b, c, d in boxes]
    path = Path.make_compound_path(*(Path(box, closed=True) for box in corners))
    ink = "#7a2a10" if outcome == "refuted" else "#9a9a9a"
    axes.add_artist(PathPatch(path, hatch=LOOKS[outcome][1], edgecolor=ink, linewidth=0, **options))


def _runs(flags: Any) -> list[tuple[int, int]]:
    """The start and the stop of each stretch of true flags."""
    changes = np.flatnonzero(np.diff(np.r_[0, np.asarray(flags, dtype=int), 0]))
    return list(zip(changes[::2], changes[1::2]))


def _curves(figure: Figure, grid: Grid) -> list[Any]:
    (axis,) = grid.axes
    x, edges = [approximate(value) for value in axis.values], _edges(axis)
    parts = list(dict.fromkeys(name for cell in grid.cells for name in cell.parts))
    parts.sort(key=lambda name: not any(c.parts[name].margin < 0 for c in grid.cells if name in c.parts))
    panels = list(figure.subplots(2 if len(parts) == 1 else 1, sharex=True, squeeze=False)[:, 0])
    keys: list[Any] = [_key(outcome, count) for outcome, count in grid.counts.items()]

    def curve(axes: Axes, part: str, what: str, look: int, label: str) -> None:
        y = [getattr(cell.parts[part], what) if part in cell.parts else math.nan for cell in grid.cells]
        colour, dashes = LINES[look % len(LINES)]
        marker = "osv^"[look // len(LINES)] if len(x) <= FEW_POINTS or look >= len(LINES) else ""
        style = "" if axis.whole and len(x) <= FEW_POINTS and len(parts) == 1 and what == "margin" else dashes
        axes.plot(x, y, color=colour, linestyle=style, marker=marker, markersize=3.5, label=one_line(label)[:50])

    if len(parts) == 1:
        relation = relation_text(next(cell.parts[parts[0]].relation for cell in grid.cells if cell.parts))
        curve(panels[0], parts[0], "left", 0, "left side")
        curve(panels[0], parts[0], "right", 1, "right side")
        panels[0].set_ylabel(f"claimed: left {relation} right")
    for look, part in enumerate(parts[:MAX_PARTS]):
        curve(panels[-1], part, "margin", look, part or "statement")
    if parts:
        panels[-1].set_ylabel("margin (negative where it fails)")
        panels[-1].axhline(0, color="black", linewidth=0.8)
        more = f"{MAX_PARTS} of {len(parts)} parts" if len(parts) > MAX_PARTS else None
        panels[0].legend(fontsize=9, framealpha=0.95, title=more)
    else:
        panels[0].set_yticks([])
        figure.set_figheight(2.8)
    for axes in panels:
        for outcome in grid.counts:
            boxes = [(edges[a], edges[b], 0.0, 1.0) for a, b in _runs([c.outcome == outcome for c in grid.cells])]
            face = to_rgba(LOOKS[outcome][0], 0.55)
            _hatch(axes, boxes, outcome, facecolor=face, transform=axes.get_xaxis_transform(), zorder=0)
        _tame(axes)
    _scale(panels[-1].xaxis, axis)
    return keys + _marks(panels[-1], grid)


def _marks(axes: Axes, grid: Grid) -> list[Any]:
    """The starting point, and any failure too narrow for its band to be seen."""
    (axis,), keys = grid.axes, []
    options: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "clip_on": False, "zorder": 5}
    if axis.values[0] <= axis.here <= axis.values[-1]:
        keys += axes.plot(approximate(axis.here), 0, "*", label="starting point", **STAR | options)
    for outcome, marker, colour in (("refuted", "v", "#d1451c"), ("undefined", "X", "#6b2d8a")):
        runs = _runs([cell.outcome == outcome for cell in grid.cells])
        if narrow := [approximate(axis.values[a]) for a, b in runs if NARROW * (b - a) < len(grid.cells)]:
            label = f"{MEANINGS[outcome]} in a narrow band"
            keys += axes.plot(narrow, [0.97] * len(narrow), marker, color=colour, markersize=9, label=label, **options)
    return keys


def _tame(axes: Axes) -> None:
    """A pole would flatten the rest of a curve, so large values go on a logarithmic scale."""
    sizes = np.abs([y for line in axes.lines if len(line.get_ydata()) > 2 for y in line.get_ydata()])  # type: ignore[arg-type, union-attr]
    sizes = sizes[sizes > 0]
    if len(sizes) and sizes.max() > POLE * np.median(sizes):
        linear = 10.0 ** math.ceil(math.log10(np.quantile(sizes, 0.1)))
        axes.set_yscale("symlog", linthresh=linear)
        axes.set_ylabel(f"{axes.get_ylabel()}\nlogarithmic beyond ±{linear:g}")
        _plain_ticks(axes.yaxis)


def _regions(figure: Figure, grid: Grid) -> list[Any]:
    across, up = grid.axes
    shape = len(across.values), len(up.values)
    outcomes = np.array([cell.outcome for cell in grid.cells]).reshape(shape).T
    sizes = np.abs([cell.margin for cell in grid.cells]).reshape(shape).T
    x, y, axes = _edges(across), _edges(up), figure.add_subplot()
    colours = np.array([[to_rgba(LOOKS[outcome][0]) for outcome in row] for row in outcomes])
    for outcome, label in (("refuted", "where it fails: by how much"), ("holds", "where it holds: the margin")):
        shaded = (outcomes == outcome) & np.isfinite(sizes)
        if (sizes[shaded] > 0).any():
            top = np.quantile(sizes[shaded & (sizes > 0)], 0.95)  # a pole would wash out the rest
            shades = ScalarMappable(Normalize(0, top), LinearSegmentedColormap.from_list("", SHADES[outcome]))
            colours[shaded] = shades.to_rgba(np.minimum(sizes[shaded], top))
            figure.colorbar(shades, ax=axes, label=label, extend="max", aspect=35, pad=0.02)
    axes.pcolormesh(x, y, colours, rasterized=True)
    for outcome in grid.counts:
        boxes = [(x[a], x[b], y[j], y[j + 1]) for j, row in enumerate(outcomes) for a, b in _runs(row == outcome)]
        _hatch(axes, boxes, outcome, fill=False)
    axes.add_collection(LineCollection(_outline(outcomes == "refuted", x, y), colors="#5a1a05", linewidths=1))
    keys: list[Any] = [_key(outcome, count) for outcome, count in grid.counts.items()]
    if all(axis.values[0] <= axis.here <= axis.values[-1] for axis in grid.axes):
        keys += axes.plot(approximate(across.here), approximate(up.here), "*", label="starting point", **STAR)
    _scale(axes.xaxis, across)
    _scale(axes.yaxis, up)
    return keys


def _outline(inside: np.ndarray, x: np.ndarray, y: np.ndarray) -> list[Any]:
    """The borders of the cells themselves: a smoothed contour would claim more than was checked."""
    upright = [[(x[i + 1], y[j]), (x[i + 1], y[j + 1])] for j, i in np.argwhere(inside[:, 1:] != inside[:, :-1])]
    level = [[(x[i], y[j + 1]), (x[i + 1], y[j + 1])] for j, i in np.argwhere(inside[1:] != inside[:-1])]
    return upright + level
