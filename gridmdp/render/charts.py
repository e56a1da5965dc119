"""Charts for the page, as traces and a layout. `web/charts` draws them.

A trace with a `name` is in the legend, and one that is `of` a name comes and goes with that one.
The pointer reads the numbers of every trace that is not `silent`.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from gridmdp.render.scene import Data
from gridmdp.support.arrays import Floats
from gridmdp.support.curves import Curves
from gridmdp.support.numbers import readable

# After Okabe and Ito's colour-blind-safe set, and legible on both themes.
COLOURS = "#2f86cf", "#d55e00", "#009e73", "#cc79a7", "#c99700", "#7a4fd6", "#56b4e9", "#8a6238"
COLOUR_NAMES = "blue", "orange", "green", "pink", "gold", "purple", "sky blue", "brown"
BLUE, ORANGE, GREY = *COLOURS[:2], "#8a93a3"
# In pixels, drawn and then left out, so that colour is not the only signal.
DASHES: dict[str, tuple[int, ...]] = dict(zip(COLOURS, cycle([(), (7, 5), (2, 4), (12, 4)])))
MOST_NAMES, LONGEST_NAME = 20, 70
LOGARITHMIC: Data = {"yaxis": {"type": "log"}}


def chart(
    title: str, traces: Sequence[Data], x: str, layout: Data | None = None, **details: Any
) -> Data:
    """`details` tell the page how the chart links to it, such as `follows="step"`."""
    base: Data = {
        "height": 168,
        "showlegend": sum("name" in trace for trace in traces) > 1,
        "xaxis": {"title": x},
        "yaxis": {},
    }
    for name, value in (layout or {}).items():
        base[name] = base[name] | value if isinstance(base.get(name), dict) else value
    if base["showlegend"]:
        base["height"] += 24
    return {"kind": "chart", "title": title, "figure": {"data": traces, "layout": base}} | details


def line(x: Iterable[float], y: Iterable[float], name: str, colour: str = BLUE) -> Data:
    dash = ",".join(f"{length}px" for length in DASHES[colour]) or "solid"
    style, points = {"color": colour, "width": 2, "dash": dash}, {"x": numbers(x), "y": numbers(y)}
    is_whole = len(points["y"]) > 1 and None not in points["y"]  # A lone point makes no line.
    mode = {"mode": "lines"} if is_whole else {"mode": "lines+markers", "marker": {"size": 4}}
    return {"type": "scatter", **mode, "name": name, "line": style} | points


def band(x: Floats, low: Floats, high: Floats, of: str, colour: str) -> Data:
    outline = {"x": numbers(np.append(x, x[::-1])), "y": numbers(np.append(low, high[::-1]))}
    style = {"mode": "none", "fillcolor": colour, "opacity": 0.2}
    return {"type": "scatter", "silent": True, "of": of} | style | outline


def rule(axis: str, at: float, label: str) -> Data:
    """Layout that draws a labelled line across the plot, where `axis` has this value."""
    if not math.isfinite(at):
        return {}
    other, colour, width = ("y", ORANGE, 2) if axis == "x" else ("x", GREY, 1)
    place = {f"{axis}ref": axis, f"{other}ref": "paper"}
    ends = {f"{axis}0": at, f"{axis}1": at, f"{other}0": 0, f"{other}1": 1}
    style = {"color": colour, "width": width, "dash": "dash"}
    return {
        "shapes": [{"type": "line", "line": style} | place | ends],
        "annotations": [{axis: at, other: 1, "text": label} | place],
    }


def blocks_of(plot: Curves, height: int = 150, unit: str = "episode") -> list[Data]:
    """A chart, and any sentence that says what it measures. The timeline counts in `unit`."""
    traces = []
    for (name, x, y, error), colour in zip(plot.curves, COLOURS, strict=False):
        name = name[:LONGEST_NAME]
        if error is not None:
            known = np.isfinite(y) & np.isfinite(error)
            low, high = (y - 2 * error)[known], (y + 2 * error)[known]
            traces.append(band(x[known], low, high, name, colour))
        traces.append(line(x, y, name, colour))
    layout = rule("y", plot.level, f"{plot.level_label} {readable(plot.level)}")
    style = {"type": "line", "line": {"color": GREY, "width": 1, "dash": "dot"}, "yref": "paper"}
    marks = [style | {"x0": at, "x1": at, "y0": 0, "y1": 1} for at in plot.marks]
    layout |= {"height": height, "shapes": layout.get("shapes", []) + marks}
    layout["yaxis"] = {"range": plot.y_range()}
    if plot.is_logarithmic:
        layout |= LOGARITHMIC | {"xaxis": {"type": "log"}}
    if 0 < len(plot.names) <= MOST_NAMES:
        names = [name[:LONGEST_NAME] for name in plot.names]
        layout["xaxis"] = {"tickvals": numbers(plot.curves[0].x), "ticktext": names}
    if plot.x_label == unit and max(curve.x.max(initial=0) for curve in plot.curves) < 6:
        layout["xaxis"] = layout.get("xaxis", {}) | {"whole": True}
    layout["height"] += 16 * max(len(plot.curves) - 2, 0)  # Room for the legend.
    links = {"follows": "step"} if plot.x_label == unit else {"live": bool(plot.names)}
    note = [{"kind": "text", "text": plot.note}] if plot.note else []
    return [chart(plot.title, traces, plot.x_label, layout, **links), *note]


def numbers(values: Iterable[float]) -> list[float | None]:
    """JSON has no infinities, so they become gaps."""
    return [float(value) if math.isfinite(value) else None for value in values]
