"""What each cell of a grid is, and what is written in it.

`web/paint/tiles.js` and `web/paint/writing.js` are its twins.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from gridmdp.formats.drawing import Mosaic
from gridmdp.mdp.states import Terrain
from gridmdp.render.callouts import Revealed
from gridmdp.render.look import LOOK, MARKS, TURNS, Mark
from gridmdp.render.painter import NEUTRAL, Painter
from gridmdp.render.pen import (
    THEME,
    Box,
    Point,
    box_about,
    ems,
    is_drawn_at,
    number_text,
    text_size,
)
from gridmdp.render.scene import Data
from gridmdp.render.sheet import laid_on, sheet_of
from gridmdp.support.arrays import Mask
from gridmdp.support.attention import paced

CELLS, MOST = LOOK["cells"], LOOK["most"]
Writing = tuple[list[Mark], Data]


class CellPainter(Painter):
    def __init__(self, terrain: Terrain | None, *others: Any) -> None:
        super().__init__(*others)
        self.rows, self.columns = self.board["shape"]
        self.is_tight = self.board["tight"]
        self.sheet = sheet_of(self.board)
        floor = np.zeros(self.sheet.rows * self.sheet.columns, np.int64)
        kinds, numbers, self.starts = (
            laid_on(self.board, terrain.tiles, terrain.tile_numbers, terrain.starts)
            if terrain
            else laid_on(self.board, [{"kind": "floor", "plain": True}], floor, [])
        )
        self._kinds, self._numbers = [look_of(tile) for tile in kinds], np.array(numbers)
        self.looks = [self._kinds[number] for number in numbers]

    def centre(self, place: int) -> Point:
        row, column = divmod(int(place), self.columns)
        return (column + 0.5) * self.size, (row + 0.5) * self.size

    def places(self, stride: int = 1) -> Iterable[int]:
        rows, columns = (range(stride // 2, side, stride) for side in (self.rows, self.columns))
        return paced(row * self.columns + column for row in rows for column in columns)

    def where(self, test: Callable[[Data], object]) -> Mask:
        """Rows × columns: whether each cell's look passes."""
        passes = np.array([bool(test(look)) for look in self._kinds])
        return passes[self._numbers].reshape(self.rows, self.columns)

    def having(self, part: str) -> Iterable[int]:
        return paced(np.flatnonzero(self.where(lambda look: look.get(part))).tolist())

    @cached_property
    def landmarks(self) -> list[int]:
        marked = list(self.having("landmark"))
        return marked if len(marked) <= MOST["landmarks"] else []

    def _ramp(self, look: Data) -> Data:
        wash = look.get("wet") or (self.size < CELLS["numbered"] and look.get("tint"))
        return self.ramp["under"][wash] if wash else self.ramp

    def _ground(self, look: Data, shade: int) -> str:
        tiny = THEME["tiny"] if self.size < CELLS["marked"] else {}
        if solid := look.get("solid"):
            return tiny.get(solid, THEME[solid])
        return self._ramp(look)["land"][shade]

    def ground(self, place: int) -> str:
        return self._ground(self.looks[place], self.shades[place])

    def mosaic(self) -> Mosaic:
        """The `ground` of every place."""
        pairs, numbers = np.unique(self._numbers * 256 + self.shades, return_inverse=True)
        colours = [self._ground(self._kinds[pair // 256], pair % 256) for pair in pairs.tolist()]
        return Mosaic(*self.pen.origin, int(self.size), colours, numbers.reshape(self.rows, -1))

    def ink(self, place: int) -> str:
        look = self.looks[place]
        return THEME[look["ink"]] if "ink" in look else self._ramp(look)["ink"][self.shades[place]]

    def acts(self, place: int) -> bool:
        """Even a plain cell can lack a state in the layer on show."""
        return bool(self.looks[place]["plain"] and self.board["roles"][place])

    def is_enlarged(self, place: int) -> bool:
        """Whether a revealed value fills this cell."""
        is_revealed = self.shown.hidden and not self.is_hidden(place)
        return is_revealed and "q" not in self.frame and bool(self.number(place))

    def q_inks(self, place: int, action: int) -> Data:
        value = float(self.frame["q"][place, action])
        return self.inks(self.shade_of(value) if self.shown.heat else NEUTRAL)

    def writing(self, place: int) -> Iterator[Writing]:
        """Each number in a cell, with its style. Its value, if that is written, comes first."""
        if self.size < CELLS["numbered"]:
            return
        look, text, is_hidden = self.looks[place], self.number(place), self.is_hidden(place)
        ink, price = self.ink(place), look.get("priced") and look["reward"]
        if not look["plain"]:
            text = "" if is_hidden else text
            if text or look["reward"]:
                yield MARKS["lowNumber"], {"ink": ink, "text": text or look["reward"]}
            price = text and price
        elif "q" in self.frame and not is_hidden and self.acts(place):
            for action, marks in enumerate(self.board["marks"]["q"] if self.shown.numbers else ()):
                if not is_drawn_at(marks[0], self.size):
                    break
                text = number_text(float(self.frame["q"][place, action]), self.scale["numbers"])
                yield marks, self.q_inks(place, action) | {"text": text}
        elif text:
            is_faint = text in ("?", "<1%") and not look.get("wet")
            marks = MARKS["revealed" if self.is_enlarged(place) else "number"]
            yield marks, {"ink": THEME["faint"] if is_faint else ink, "text": text}
        if price:
            marks = MARKS["tightPrice" if self.is_tight and look["plain"] else "price"]
            yield marks, {"ink": ink, "text": price}

    def boxes(self, row: int, column: int) -> list[Box]:
        """What a cell's numbers cover, in cells."""
        boxes: list[Box] = []
        if not (0 <= row < self.rows and 0 <= column < self.columns):
            return boxes
        for [mark], style in self.writing(row * self.columns + column):
            size = text_size(mark, style["text"])
            at = column + 0.5 + mark.get("x", 0), row + 0.5 + mark.get("y", 0)
            boxes.append(box_about(at, size * ems(style["text"]), size * LOOK["type"]["height"]))
        return boxes

    def revealed(self) -> list[Revealed]:
        """Newest first."""
        found = []
        for place in self.shown.revealed[::-1][: MOST["callouts"]] if self.shown.hidden else ():
            if place < len(self.looks):
                text, height = self.number(place), 0.0
                if text and (first := next(self.writing(place), None)):
                    height = text_size(first[0][0], text) * self.size
                found.append(Revealed(self.centre(place), text, height))
        return found


def matches(tile: Data, when: Data) -> bool:
    return all(
        name in tile if values is True else tile.get(name) in values
        for name, values in when.items()
    )


def look_of(tile: Data) -> Data:
    """What the rules in `tiles.py` make of a tile."""
    reward = number_text(tile["reward"], LOOK["reward"]) if "reward" in tile else ""
    look: Data = {"marks": [], "between": [], "plain": tile["plain"], "reward": reward}

    def turned(marks: list[Mark]) -> list[Mark]:
        return [m | {"turn": TURNS[tile["direction"]]} if m.get("turns") else m for m in marks]

    for rule in LOOK["tiles"]:
        if not matches(tile, rule["when"]) or ("unless" in rule and matches(tile, rule["unless"])):
            continue
        if "between" in rule:
            look["between"].append(rule)
        else:
            look |= rule | {"marks": look["marks"] + turned(rule["marks"])}
    look["texture"] = turned(look.get("texture", []))
    if "opacity" in look:
        for part in ("marks", "texture"):
            look[part] = [mark | {"opacity": look["opacity"]} for mark in look[part]]
    return look | {"tile": tile, "tight": [mark | mark.get("tight", {}) for mark in look["marks"]]}
