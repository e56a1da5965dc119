"""Which marks go where, on any board and on a diagram. `web/paint/painter.js` is its twin."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from gridmdp.render.board import ACTING, TERMINAL
from gridmdp.render.look import MARKS
from gridmdp.render.pen import THEME, Pen, Point, number_text
from gridmdp.render.scene import Data, Switches
from gridmdp.support.arrays import Ints, Mask

NEUTRAL = 127
GOLDEN_ANGLE = 2.39996


class Painter:
    """`board`, `scale` and `frame` are what the canvas is sent. `size` is pixels for each unit."""

    def __init__(
        self, pen: Pen, size: float, board: Data, scale: Data, frame: Data, shown: Switches
    ) -> None:
        self.pen, self.size, self.board, self.scale = pen, size, board, scale
        self.frame, self.shown, self.ramp = frame, shown, THEME[scale["palette"]]

    def centre(self, place: int) -> Point:
        node = self.board["diagram"]["nodes"][place]
        return node["x"] * self.size, node["y"] * self.size

    def is_hidden(self, place: int) -> bool:
        return self.shown.hidden and place not in self.shown.revealed

    @cached_property
    def valued(self) -> Mask:
        roles = (ACTING,) if self.scale["blank_terminals"] else (ACTING, TERMINAL)
        return np.isin(self.board["roles"], roles) & ("values" in self.frame)

    def shade_of(self, values: Any) -> Any:
        shades = np.interp(values, self.scale["knots"], self.scale["shades"])
        return np.floor(NEUTRAL * (1 + np.nan_to_num(shades)) + 0.5).astype(int)

    @cached_property
    def shades(self) -> Ints:
        shades = self.shade_of(self.frame.get("values", 0.0 * self.board["roles"]))
        is_shown = np.isin(np.arange(len(shades)), self.shown.revealed) | (not self.shown.hidden)
        return np.where(self.valued & is_shown & self.shown.heat, shades, NEUTRAL)

    def inks(self, shade: int) -> Data:
        return {"shade": self.ramp["land"][shade], "ink": self.ramp["ink"][shade]}

    def number(self, place: int) -> str:
        if not (self.shown.numbers and self.valued[place]):
            return ""
        value = math.nan if self.is_hidden(place) else float(self.frame["values"][place])
        return number_text(value, self.scale["numbers"])

    def glow_of(self, place: int) -> float:
        """In tenths, so that few styles are needed, and the faintest still shows."""
        # With routes, it marks where they end, which is an answer.
        is_lit = "glow" in self.frame and not (self.shown.hidden and "routes" in self.frame)
        strength = int(self.frame["glow"][place]) if is_lit else 0
        return math.ceil(strength / 25.5) / 10 if strength > 2 else 0

    def paint(self) -> None:
        diagram, arrowed = self.board["diagram"], "arrows" in self.frame and self.shown.arrows
        for part in ("marks", "label"):
            for edge in diagram["edges"]:
                state, action = edge["state"], edge["action"]
                known = arrowed and not self.is_hidden(state)
                strength = int(self.frame["arrows"][state, action]) / 255 if known else 0.3
                ink = THEME["start" if strength else "faint"]
                style = {"ink": ink, "weight": 600 if known and strength else 400}
                if part == "marks":
                    style |= {"width": 0.8 + strength, "thickest": 1.4 * (0.8 + strength)}
                self.pen(edge[part], (0, 0), self.size, **style)
        for card in diagram.get("cards", ()):
            self.pen(card, (0, 0), self.size)
        for place, node in enumerate(diagram["nodes"]):
            at, inks, text = self.centre(place), self.inks(self.shades[place]), self.number(place)
            if opacity := self.glow_of(place):
                self.pen(
                    MARKS["halo"], at, self.size, path=node["marks"][0]["path"], opacity=opacity
                )
            self.pen(node["marks"], at, self.size, **inks)
            self.pen(diagram["name"], at, self.size, **inks, text=node["name"], y=-8 if text else 0)
            self.pen(diagram["number"], at, self.size, **inks, text=text)
        self.agents(50 * self.size, 0.62)

    def agents(self, cell: float, aside: float = 0) -> None:
        """The golden angle spreads a crowd evenly. A lone agent stands `aside` from the centre."""
        agents = self.frame.get("agents", ())
        share = 0.34 if len(agents) == 1 else max(0.4 / max(len(agents), 1) ** 0.3, 0.08)
        size = max(share * cell, 10 if len(agents) == 1 else 3.6)
        for number, place in enumerate(agents):
            reach, angle = 0.42 * math.sqrt((number + 0.5) / len(agents)), GOLDEN_ANGLE * number
            reach, angle = (aside, -1) if len(agents) == 1 else (reach, angle)
            if place >= 0:
                x, y = self.centre(place)
                at = x + reach * cell * math.cos(angle), y + reach * cell * math.sin(angle)
                self.pen(MARKS["agent"], at, size)
