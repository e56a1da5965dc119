"""The ink of each thing that a painter draws, from its paths, widths and the font's own letters."""

import functools
import math
from itertools import combinations
from typing import NamedTuple

import font_source_sans_pro
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from gridmdp.formats.documents import mdp_of
from gridmdp.formats.drawing import Label, path_commands
from gridmdp.render import figure
from gridmdp.render.pen import Pen, overlap
from gridmdp.views.registry import view_of
from gridmdp.views.showing import Showing
from gridmdp.views.study import Study
from tests.asking import document, showing_of

DOTS_PER_CELL = 160


class Thing(NamedTuple):
    """What one call of the pen drew."""

    marks: list
    parts: list


class Collector(Pen):
    def __init__(self):
        super().__init__()
        self.things = []

    def __call__(self, marks, at, cell, **own):
        self.parts = []
        super().__call__(marks, at, cell, **own)
        if self.parts:
            self.things.append(Thing(marks, self.parts))


def painted(source, cell, **fields):
    """The painter, after it has painted with cells of this many pixels."""
    showing = Showing.parse(showing_of(**fields))
    view = view_of(Study(mdp_of(document(source))), showing)
    frames = [view.backdrop(), view.frame(showing.step)]
    painter = figure.painter_of(view.board, frames, view.scale(), showing, Collector(), cell)
    painter.size = cell
    painter.paint()
    return painter


def _polylines(path):
    lines = []
    for command, points in path_commands(path):
        if command == "M":
            lines.append(points)
        elif command == "C":
            controls, t = np.array([lines[-1][-1], *points]), np.linspace(0, 1, 9)[:, None]
            weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
            lines[-1] += (weights @ controls).tolist()
        else:
            lines[-1] += points or lines[-1][:1]
    return [np.array(line) for line in lines]


@functools.cache
def _font(size):
    return ImageFont.truetype(font_source_sans_pro.font_files_ttf["SourceSansProSemibold"], size)


def _outlines(part, zoom):
    """Lines in dots, with their half width and whether they are filled. Text is its inked box."""
    if not isinstance(part, Label):
        reach = zoom * part.width / 2 if part.stroke else 0
        return [
            (zoom * np.add(line, (part.x, part.y)), reach, bool(part.fill))
            for line in _polylines(part.path)
        ]
    box = np.array(_font(1000).getbbox(part.text, anchor="ms")) * part.size / 1000
    corners = box[[[0, 1], [2, 1], [2, 3], [0, 3]]] + (part.x, part.y + 0.33 * part.size)
    return [(zoom * corners, 0, True)]


def ink_of(thing, zoom):
    """Its bounds in dots, and which dots within them are inked."""
    outlines = [outline for part in thing.parts for outline in _outlines(part, zoom)]
    low = np.min([line.min(axis=0) - reach for line, reach, _ in outlines], axis=0).astype(int) - 1
    high = np.max([line.max(axis=0) + reach for line, reach, _ in outlines], axis=0).astype(int) + 2
    image = Image.new("1", tuple((high - low).tolist()))
    draw = ImageDraw.Draw(image)
    for line, reach, is_filled in outlines:
        points = [tuple(point) for point in (line - low).tolist()]
        if is_filled:
            draw.polygon(points, 1)
        if reach:
            draw.line(points, 1, math.floor(2 * reach))
            for point in points:
                draw.circle(point, max(reach - 0.5, 0), 1)
    return (*low.tolist(), *high.tolist()), np.array(image)


def collisions(things, cell, may_meet):
    """The pairs that share more than half a pixel, and more than a sliver of a cell."""
    zoom = DOTS_PER_CELL / cell
    inked = [(thing, *ink_of(thing, zoom)) for thing in things]
    for (one, box, ink), (other, other_box, other_ink) in combinations(inked, 2):
        if overlap(box, other_box) and not may_meet(one, other):
            left, top = np.maximum(box[:2], other_box[:2])
            right, bottom = np.minimum(box[2:], other_box[2:])
            first, second = (
                dots[top - at[1] : bottom - at[1], left - at[0] : right - at[0]]
                for at, dots in ((box, ink), (other_box, other_ink))
            )
            if (shared := np.count_nonzero(first & second)) > max(zoom**2 / 2, 4):
                yield one, other, (int(left) / DOTS_PER_CELL, int(top) / DOTS_PER_CELL), shared
