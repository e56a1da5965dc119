"""Curves as a figure, for a slide or a report. On the page, `web/charts` draws the same curves."""

import math
import textwrap
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from gridmdp.formats.drawing import Drawing, Label, Shape, path_of, rectangle
from gridmdp.render.charts import COLOURS, DASHES, GREY, MOST_NAMES
from gridmdp.render.pen import THEME
from gridmdp.support.arrays import Floats
from gridmdp.support.curves import Curve, Curves
from gridmdp.support.numbers import readable

WIDTH, PLOT_HEIGHT, LEFT, RIGHT = 540, 240, 60, 520
LINE, LETTER = 17, 6.2
Part = Shape | Label
Axis = Callable[[Floats], Floats]


def draw_curves(plots: Sequence[Curves]) -> Drawing:
    """One under another."""
    parts: list[Part] = []
    top = 0.0
    for plot in plots:
        parts.append(Label(WIDTH / 2, top + 22, plot.title, 15, THEME["ink"], bold=True))
        top = _legend(plot, parts, top + 42)
        parts += _plot(plot, top)
        top += PLOT_HEIGHT + 36
        parts.append(Label((LEFT + RIGHT) / 2, top - 4, plot.x_label, 12, THEME["ink"]))
        for line in textwrap.wrap(plot.note, 90):
            top += LINE
            parts.append(Label(WIDTH / 2, top, line, 11, THEME["faint"]))
        top += 16
    page = Shape(rectangle(WIDTH, top), THEME["page"])
    return Drawing(WIDTH, top, plots[0].title, [page, *parts])


def _legend(plot: Curves, parts: list[Part], y: float) -> float:
    x = LEFT * 1.0
    for curve, colour in zip(plot.curves * (len(plot.curves) > 1), COLOURS, strict=False):
        width = LETTER * len(curve.name)
        x, y = (LEFT, y + LINE) if x > LEFT and x + width + 28 > RIGHT else (x, y)
        parts.append(Shape(_path([x, x + 22], [y, y]), None, colour, 2, dash=DASHES[colour]))
        parts.append(Label(x + 28 + width / 2, y, curve.name, 12, THEME["ink"]))
        x += width + 44
    return y + LINE * (len(plot.curves) > 1)


def _plot(plot: Curves, top: float) -> Iterator[Part]:
    bottom, every_x = top + PLOT_HEIGHT, np.concatenate([curve.x for curve in plot.curves])
    (low, high), is_log = plot.y_range(), plot.is_logarithmic
    first, last = (every_x.min(), every_x.max()) if len(every_x) else (0, 1)
    across, x_ticks = _axis(first, last, LEFT, RIGHT, is_log)
    up, y_ticks = _axis(low, high, bottom, top, is_log)
    for tick in y_ticks.tolist():
        [y] = up(np.array([tick]))
        yield Shape(_path([LEFT, RIGHT], [y, y]), None, "#e7eaef")
        yield Label(LEFT - 8 - 3 * len(readable(tick)), y, readable(tick), 11, THEME["faint"])
    labels = [readable(tick) for tick in x_ticks]
    if 0 < len(plot.names) <= MOST_NAMES:
        x_ticks, labels = plot.curves[0].x, [name[: 70 // len(plot.names)] for name in plot.names]
    for x, label in zip(across(x_ticks), labels, strict=True):
        yield Label(x, bottom + 12, label, 11, THEME["faint"])
    for x in across(np.array([mark for mark in plot.marks if first <= mark <= last], np.float64)):
        yield Shape(_path([x, x], [top, bottom]), None, GREY, dash=(2, 3))
    if math.isfinite(plot.level):
        [y] = up(np.array([plot.level]))
        yield Shape(_path([LEFT, RIGHT], [y, y]), None, GREY, dash=(5, 4))
        label = f"{plot.level_label} {readable(plot.level)}"
        yield Label(RIGHT - 2.8 * len(label), y - 9, label, 11, THEME["faint"])
    for curve, colour in zip(plot.curves, COLOURS, strict=False):
        yield from _curve(curve, colour, across, up)


def _curve(curve: Curve, colour: str, across: Axis, up: Axis) -> Iterator[Shape]:
    known = np.flatnonzero(np.isfinite(curve.y))
    for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1) if len(known) else ():
        at = np.append(run, run[-1])  # A lone point is then a dot.
        x, y = across(curve.x[at]), curve.y[at]
        if curve.standard_error is not None:
            spread = 2 * np.nan_to_num(curve.standard_error[at])
            outline = _path(np.append(x, x[::-1]), up(np.append(y - spread, (y + spread)[::-1])))
            yield Shape(f"{outline}Z", colour, opacity=0.2)
        yield Shape(_path(x, up(y)), None, colour, 2, dash=DASHES[colour])


def _axis(low: float, high: float, begin: float, end: float, is_log: bool) -> tuple[Axis, Floats]:
    """From numbers to pixels, kept within the plot, and the round numbers to label."""
    scaled = np.log10 if is_log else np.asarray
    low, high = (float(scaled(side)) for side in (low, high))
    high = high if high > low else low + max(abs(low), 1)
    unit = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = 1 if is_log else next(n * unit for n in (1, 2, 5, 10, 20) if high - low <= 6 * n * unit)
    ticks = step * np.arange(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)

    def pixels(numbers: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.interp(scaled(numbers), [low, high], [begin, end])

    return pixels, np.asarray(10.0**ticks if is_log else ticks, np.float64)


def _path(xs: Sequence[float] | Floats, ys: Sequence[float] | Floats) -> str:
    points = zip(np.round(xs, 1).tolist(), np.round(ys, 1).tolist(), strict=True)
    return path_of(("L" if n else "M", [point]) for n, point in enumerate(points))
