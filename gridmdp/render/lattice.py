"""Which marks go where on the board of an MDP with axes. `web/paint/lattice.js` is its twin."""

import math
from functools import cached_property

from gridmdp.render.board import NOT_A_STATE
from gridmdp.render.look import MARKS
from gridmdp.render.painter import NEUTRAL, Painter
from gridmdp.render.pen import Point, number_text
from gridmdp.render.scene import Data
from gridmdp.support.attention import paced

PADDING, NUMBERED, AGENT = 18, 30, 34


class LatticePainter(Painter):
    @property
    def lattice(self) -> Data:
        return self.board["lattice"]

    def spot(self, place: int, plot: str = "values") -> Point:
        (x, y), (width, height) = self.lattice[plot], self.lattice["cell"]
        row, column = divmod(int(place), self.lattice["shape"][1])
        return x + (column + 0.5) * width, y + (row + 0.5) * height + self.lattice["drop"]

    def centre(self, place: int) -> Point:
        x, y = self.spot(place)
        return x * self.size, y * self.size

    @cached_property
    def places(self) -> list[int]:
        return [p for p, role in enumerate(self.board["roles"].tolist()) if role != NOT_A_STATE]

    def taken(self, place: int) -> list[tuple[int, float]]:
        """The actions that have an arrow, each with its opacity."""
        if "arrows" not in self.frame or not self.shown.arrows or self.is_hidden(place):
            return []
        strengths = self.frame["arrows"][place].tolist()
        undecided = min(strengths) == 255
        return [
            (action, 0.22 if undecided else 0.2 + 0.16 * math.ceil(strength / 51))
            for action, strength in enumerate(strengths)
            if strength
        ]

    def paint(self) -> None:
        self.pen(self.lattice["marks"], (0, 0), self.size)
        (self.curve if "rung" in self.lattice else self.maps)()
        for place in self.places:
            if opacity := self.glow_of(place):
                rim = self.lattice["rim"]
                self.pen(MARKS["rim"], self.centre(place), self.size, path=rim, opacity=opacity)
        self.agents(AGENT * self.size)

    def maps(self) -> None:
        lattice, pen, size = self.lattice, self.pen, self.size
        (width, height), tile = lattice["cell"], [{"path": lattice["tile"], "fill": "shade"}]
        for place in paced(self.places):
            inks, text = self.inks(self.shades[place]), self.number(place)
            pen(tile, self.centre(place), size, **inks)
            if text and min(width * 0.9, height * 2) * size >= NUMBERED:
                fit = {"size": min(0.4 * height, 14), "fit": 1.7 * width}
                pen(MARKS["plotted"], self.centre(place), size, **inks, **fit, text=text)
            if not lattice["actions"]:
                continue
            (x, y), taken = self.spot(place, "actions"), self.taken(place)
            if not taken or taken[0][1] < 1:
                pen(tile, (x * size, y * size), size, shade=self.ramp["land"][NEUTRAL])
            for n, (action, opacity) in enumerate(taken):
                # Tied actions are squares inside one another.
                style = {"shade": lattice["colours"][action], "size": 1 - n / len(taken)}
                pen(tile, (x * size, y * size), size, **style, opacity=opacity)

    def curve(self) -> None:
        lattice, pen, size = self.lattice, self.pen, self.size
        (left, top), (width, height) = lattice["values"], lattice["cell"]
        dot = min(max(0.8 * width, 2.5), 11)
        for place in self.places if lattice["actions"] else ():
            bottom = lattice["actions"][1] + lattice["rung"] * len(self.board["actions"])
            for action, opacity in self.taken(place):
                at = self.spot(place)[0] * size, (bottom - (action + 0.5) * lattice["rung"]) * size
                pen(MARKS["choice"], at, dot * size, opacity=opacity)
        valued = [p for p in self.places if self.valued[p] and not self.is_hidden(p)]
        values = {p: v for p in valued if math.isfinite(v := float(self.frame["values"][p]))}
        ends = self.scale["knots"] if self.scale["palette"] == "value" else []
        every = [0, *ends, *values.values()]
        low, high = min(every), max(every)
        high = high if high > low else 1

        def level(value: float) -> float:
            return top + height - PADDING - (height - 2 * PADDING) * (value - low) / (high - low)

        unit = float(f"1e{math.floor(math.log10((high - low) / 5))}")
        step = next(n * unit for n in (1, 2, 5, 10, 20) if high - low <= 5 * n * unit)
        style = {"digits": 9, "decimals": 7, "trimmed": True, "fixed": True}
        style["percent"] = self.scale["numbers"].get("percent", False)
        across = f"M0 0L{math.floor(width * lattice['shape'][1])} 0"
        for tick in range(math.ceil(low / step), math.floor(high / step) + 1) if values else ():
            at = left * size, level(tick * step) * size
            pen(MARKS["gridline"], at, size, path=across)
            pen(MARKS["tick"], at, size, text=number_text(tick * step, style) or "0")
        points = {place: (self.spot(place)[0], level(value)) for place, value in values.items()}
        path = ""
        for place, point in points.items():
            tenths = " ".join(str(math.floor(10 * side + 0.5)) for side in point)
            path += f"{'L' if place - 1 in points else 'M'}{tenths}"
        if path:
            pen(MARKS["curve"], (0, 0), size, path=path)
        for place, (x, y) in points.items():
            pen(MARKS["point"], (x * size, y * size), dot * size, **self.inks(self.shades[place]))
            if (text := self.number(place)) and (width >= NUMBERED or self.shown.hidden):
                pen(MARKS["plotted"], (x * size, (y - 13) * size), size, fill="start", text=text)
