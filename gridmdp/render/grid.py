"""Which marks go where on a grid, layer by layer. `web/paint/grid.js` is its twin."""

import functools
import math
from collections.abc import Callable, Iterable

import numpy as np

from gridmdp.render.axes import paint_axes, room_for
from gridmdp.render.board import ACTING
from gridmdp.render.callouts import paint_callouts
from gridmdp.render.cells import CELLS, MOST, CellPainter, matches
from gridmdp.render.look import LOOK, MARKS, TURNS, Mark
from gridmdp.render.pen import Box, Point
from gridmdp.render.routes import link_path, trail_path
from gridmdp.render.scene import Data
from gridmdp.support.arrays import Mask


class GridPainter(CellPainter):
    @property
    def room(self) -> Box:
        return room_for((self.rows, self.columns), self.size, self.shown.labels)

    @property
    def stride(self) -> int:
        """Where cells are too small for an arrow each, every few get one."""
        return 1 if self.size >= CELLS["arrowed"] else math.ceil(CELLS["pitch"] / self.size)

    def acting(self, stride: int = 1) -> Iterable[int]:
        return (p for p in self.places(stride) if self.acts(p) and not self.is_hidden(p))

    def paint(self, labelled: bool = True) -> None:
        for layer in LOOK["layers"]:
            getattr(self, layer)()
        if labelled:
            titles = self.board.get("panes", {}).get("titles", [])
            paint_axes(self.pen, self.sheet, titles, self.size, self.shown.labels)
        paint_callouts(self.pen, self.revealed(), self.size, self.room)

    def terrain(self) -> None:
        pen, size = self.pen, self.size
        if size < CELLS["marked"]:
            self._textures()
            for place in self.landmarks:
                pen(self.looks[place]["landmark"], self.centre(place), CELLS["landmark"])
        else:
            across = "".join(f"M0 {row}L{self.columns} {row}" for row in range(self.rows + 1))
            down = "".join(f"M{n} 0L{n} {self.rows}" for n in range(self.columns + 1))
            pen(MARKS["lines"], (0, 0), size, path=across + down)
            sampled = set(self.places(self.stride) if self.shown.arrows and self.stride > 1 else ())
            for place in self.having("marks"):
                pen(self._signs(place, place in sampled), self.centre(place), size)
            self._bridges()
        portals = np.flatnonzero(self.where(lambda look: look["tile"].get("to"))).tolist()
        links = [(p, to) for p in portals for to in self.looks[p]["tile"]["to"]]
        for place, (row, column) in links[: MOST["links"]]:
            path = link_path(row - place // self.columns, column - place % self.columns)
            pen(MARKS["link"], self.centre(place), size, path=path)
            pen(MARKS["target"], self.centre(row * self.columns + column), size)
        name = "tightStart" if self.is_tight else "start"
        name = "smallStart" if size < CELLS["numbered"] else name
        for start in self.starts:
            if size < CELLS["arrowed"]:
                pen(MARKS["startLandmark"], self.centre(start), CELLS["landmark"])
            else:
                pen(MARKS[name], self.centre(start), size)

    def _signs(self, place: int, has_arrow: bool) -> list[Mark]:
        marks = self.looks[place]["tight" if self.is_tight else "marks"]
        if place in self.starts:
            return [m for m in marks if self.size >= CELLS["numbered"] and m.get("corner") != "SW"]
        return [mark for mark in marks if not mark.get("yields")] if has_arrow else marks

    def _textures(self) -> None:
        """Tiny cells share a sign, which goes between the arrows."""
        half, shift = self.stride // 2, self.stride * self.size / 2
        for place in self.places(self.stride):
            (row, column), (x, y) = divmod(place, self.columns), self.centre(place)
            if row + half < self.rows - 1 and column + half < self.columns - 1:
                marks = self.looks[place + half * (self.columns + 1)]["texture"]
                self.pen(marks, (x + shift, y + shift), CELLS["texture"])

    def _bridges(self) -> None:
        """The marks that depend on the cells to either side."""
        rules = [rule for rule in LOOK["tiles"] if "between" in rule]
        is_met = np.stack([self._is_between(rule) for rule in rules], axis=-1)
        for place, number in np.argwhere(is_met.reshape(-1, len(rules))).tolist():
            self.pen(rules[number]["marks"], self.centre(place), self.size)

    def _is_between(self, rule: Data) -> Mask:
        (down, across), sides = rule["between"]["step"], rule["between"]["when"]
        is_side = self.where(lambda look: matches(look["tile"], sides))
        padded = np.pad(is_side, [(down, down), (across, across)])
        before, after = padded[: self.rows, : self.columns], padded[2 * down :, 2 * across :]
        return before & after & self.where(lambda look: rule in look["between"])

    def wedges(self) -> None:
        actions, marks = self.board["actions"], self.board["marks"]["wedges"]
        for place in self.acting() if "q" in self.frame else ():
            wet = {"opacity": 0.4} if self.looks[place].get("wet") else {}
            for action in sorted(range(len(actions)), key=lambda action: actions[action] == "stay"):
                style = self.q_inks(place, action) | wet
                self.pen(marks[action], self.centre(place), self.size, **style)

    def values(self) -> None:
        crowded = {"opacity": 0.6} if len(self.frame.get("agents", ())) > 1 else {}
        for place in self.places() if self.size >= CELLS["numbered"] else ():
            for marks, style in self.writing(place):
                self.pen(marks, self.centre(place), self.size, **style, **crowded)

    def glow(self) -> None:
        for place in self.places() if "glow" in self.frame else ():
            if opacity := self.glow_of(place):
                self.pen(MARKS["glow"], self.centre(place), self.size, opacity=opacity)

    def routes(self) -> None:
        """Side by side, each in its curve's colour, with a dot where it stops."""
        every = [] if self.shown.hidden else self.frame.get("routes", [])
        boxes = functools.cache(self.boxes) if self.size >= CELLS["numbered"] else None
        for n, (route, ink) in enumerate(zip(every, LOOK["colours"], strict=False)):
            aside = (n - (len(every) - 1) / 2) * min(0.16, 0.6 / len(every))
            places = [int(place) for place in route if place >= 0]
            points = [
                (p % self.columns + 0.5 + aside, p // self.columns + 0.5 + aside) for p in places
            ]
            if path := trail_path(points, boxes):
                self.pen(MARKS["route"], (0, 0), self.size, path=path, ink=ink)
            if places and self.board["roles"][places[-1]] == ACTING:
                at = self.centre(places[-1])
                self.pen(MARKS["routeEnd"], at, self.size, x=aside, y=aside, ink=ink)

    def ghosts(self) -> None:
        self.arrows("ghosts")

    def arrows(self, layer: str = "arrows") -> None:
        frame, cell, stride = self.frame, self.size, self.stride
        size = cell * (1 if stride == 1 else 1.5 if cell >= CELLS["marked"] else 0.8 * stride)
        is_numbered = cell >= CELLS["numbered"]
        # Arrows move to the rim of a cell that holds wedges, a number or a large start.
        rim = "nick" if "q" in frame else "tip" if "values" in frame and self.shown.numbers else ""
        for place in self.acting(stride) if layer in frame and self.shown.arrows else ():
            strengths = frame[layer][place].tolist()
            count = len(strengths) - strengths.count(0)
            undecided = count > 1 and min(strengths) == 255
            if stride > 1 and (undecided or self._is_by_a_sign(place, size)):
                continue
            name = "arrow" if count == 1 and layer == "arrows" else "spoke"
            if is_numbered and self.is_enlarged(place):
                name = f"low {name}"
            elif is_numbered and rim:
                name = rim
            elif place in self.starts and (self.is_tight or not is_numbered):
                name = "tip" if is_numbered else "edge"
            marks, ink = self.board["marks"][f"{layer} {name}"], self.ink(place)
            for action, strength in enumerate(strengths):
                opacity = 0.22 if undecided else 0.2 + 0.16 * math.ceil(strength / 51)
                style = {"ink": ink, "opacity": opacity if layer == "arrows" else 1}
                if strength:
                    self.pen(marks[action], self.centre(place), size, **style)

    def _is_by_a_sign(self, place: int, size: float) -> bool:
        """Whether an arrow of this size, which stands for several cells, would hide one."""
        if self.size >= CELLS["marked"] and self.looks[place].get("signed"):
            return True
        (x, y), reach = self.centre(place), 0.42 * size + CELLS["landmark"] / 2
        signs = self.starts + self.landmarks * (self.size < CELLS["marked"])
        return any(max(abs(a - x), abs(b - y)) < reach for a, b in map(self.centre, signs))

    @property
    def perch(self) -> Data:
        """Where in its cell a lone agent stands: in the middle, unless numbers are there."""
        perches = self.board["perches"]
        if self.size < CELLS["numbered"] or not self.shown.numbers:
            return perches["bare"]
        return perches["q" if "q" in self.frame else "values" if "values" in self.frame else "bare"]

    def _velocity(self, at: Point, boxes: Callable[[int, int], list[Box]] | None) -> None:
        """A line to where the agent would coast in one step, as far as the edge."""
        down, across = self.frame.get("velocity") or (0, 0)
        if not (down or across):
            return
        x, y = at[0] / self.size, at[1] / self.size
        parts = (x, across, self.columns), (y, down, self.rows)
        share = min(1, *((side * (by > 0) - start) / by for start, by, side in parts if by))
        if path := trail_path([(x, y), (x + share * across, y + share * down)], boxes):
            self.pen(MARKS["velocity"], (0, 0), self.size, path=path)
        if share == 1:
            end = at[0] + across * self.size, at[1] + down * self.size
            self.pen(MARKS["coast"], end, self.size)

    def walkers(self) -> None:
        """The trail, the agents, and the move that was meant if it was not the one made."""
        pen, size, perch = self.pen, self.size, self.perch
        aside = perch["x"], perch["y"]
        cells = [divmod(int(p), self.columns) for p in self.frame.get("trail", ()) if p >= 0]
        points = [(column + 0.5 + aside[0], row + 0.5 + aside[1]) for row, column in cells]
        boxes = functools.cache(self.boxes) if size >= CELLS["numbered"] else None
        for name, part in (("trail", points[:-1]), ("lastStep", points[-2:])):
            if path := trail_path(part, boxes):
                pen(MARKS[name], (0, 0), size, path=path)
        agents = self.frame.get("agents", ())
        if len(agents) != 1:
            self.agents(size)
        elif agents[0] >= 0:
            x, y = self.centre(agents[0])
            at = x + aside[0] * size, y + aside[1] * size
            self._velocity(at, boxes)
            pen(MARKS["agent"], at, max(perch["size"] * size, perch["smallest"]))
        meant = self.board["actions"][self.frame.get("intended", 0)]
        if len(points) > 1 and self.frame.get("surprised") and meant != "stay":
            at = points[-2][0] * size, points[-2][1] * size
            pen(perch["meant"], at, max(size, 22), turn=TURNS[meant])
