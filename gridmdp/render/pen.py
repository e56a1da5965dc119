"""Marks as shapes, and numbers as text. `web/paint/pen.js` is the canvas's twin."""

import functools
import math
from collections.abc import Iterable
from typing import Any

from gridmdp.formats.drawing import Label, Part, Shape, path_commands, path_of
from gridmdp.render.look import LOOK, Mark
from gridmdp.render.scene import Data
from gridmdp.support.numbers import to_decimals

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""
THEME = LOOK["themes"]["light"]
THINNEST = 0.8


class Pen:
    def __init__(self, origin: Point = (0, 0)) -> None:
        self.origin = origin
        self.parts: list[Part] = []

    def __call__(self, marks: Iterable[Mark], at: Point, cell: float, **own: Any) -> None:
        """Draw marks in a cell of this size. `own` adds to each, or gives a "shade" or "ink"."""
        for template in marks:
            if is_drawn_at(template, cell):
                self.draw(template | own, at, cell)

    def draw(self, mark: Mark, at: Point, cell: float) -> None:
        x = self.origin[0] + at[0] + mark.get("x", 0) * cell
        y = self.origin[1] + at[1] + mark.get("y", 0) * cell
        fill, stroke = _colour(mark, mark.get("fill")), _colour(mark, mark.get("stroke"))
        size, opacity = mark.get("size", 1), mark.get("opacity", 1)
        if "path" in mark:
            width = min(max(mark.get("width", 0) * cell, THINNEST), mark.get("thickest", math.inf))
            path = _turned(mark["path"], size * cell, mark.get("turn", 0))
            dash = tuple(length * cell for length in mark["dash"]) if "dash" in mark else ()
            self.parts.append(Shape(path, fill, stroke, width, opacity, dash, x, y))
        elif text := mark["text"]:
            size = text_size(mark, text) * cell
            bold = mark.get("weight", 600) > 400
            self.parts.append(Label(x, y, text, size, str(fill), bold, opacity))


def is_drawn_at(mark: Mark, cell: float) -> bool:
    return mark.get("least", 0) <= cell < mark.get("below", math.inf)


def ems(text: str) -> float:
    """A number's width, at size 1."""
    width = 0.0
    for character in text:  # `sum` would round otherwise than the canvas does.
        width += LOOK["type"]["others"].get(character, LOOK["type"]["digit"])
    return width


def text_size(mark: Mark, text: str) -> float:
    return min(mark.get("size", 1), mark.get("fit", math.inf) * LOOK["type"]["digit"] / ems(text))


def box_about(at: Point, width: float, height: float) -> Box:
    return at[0] - width / 2, at[1] - height / 2, at[0] + width / 2, at[1] + height / 2


def overlap(one: Box, other: Box) -> float:
    across, down = (min(one[n + 2], other[n + 2]) - max(one[n], other[n]) for n in (0, 1))
    return max(across, 0) * max(down, 0)


def number_text(value: float, style: Data) -> str:
    """The one rule for numbers on a board: `decimals`, cut to `digits` in all unless `fixed`."""
    if not math.isfinite(value):
        return "?" if math.isnan(value) else "∞" if value > 0 else "−∞"
    size, unit = abs(value), ""
    if style.get("percent"):
        if not size or (size < 0.005 and not (style.get("fixed") and style["decimals"])):
            return "<1%" if size > style.get("least", 0) else ""
        size, unit = 100 * size, "%"
    room = max(style["digits"] - len(str(int(size))), 0)
    places = style["decimals"] if style.get("fixed") else min(style["decimals"], room)
    if size >= 1e5:
        places = 3 if style.get("fixed") else min(style["decimals"], 1)
        power = math.floor(math.log10(size / (1 - 0.05 / 10**places)))  # 9.99 rounds up a power.
        size, unit = max(size / float(f"1e{power}"), 1), f"e{power}"
    digits = to_decimals(size, places)
    if style.get("trimmed") and places:
        digits = digits.rstrip("0").rstrip(".")
    sign = "" if not float(digits) else "−" if value < 0 else "+" * bool(style.get("signed"))
    return sign + digits + unit


def _colour(mark: Mark, name: str | None) -> str | None:
    return name and mark.get(name, THEME.get(name, name))


@functools.lru_cache(1000)
def _turned(path: str, size: float, turn: float) -> str:
    cos, sin = size * math.cos(turn), size * math.sin(turn)
    return path_of(
        (command, [(a * cos - b * sin, a * sin + b * cos) for a, b in points])
        for command, points in path_commands(path)
    )
