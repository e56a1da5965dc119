"""A board as a drawing for handouts, in the page's light theme."""

import math
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from gridmdp.formats.drawing import Drawing, Shape, rectangle
from gridmdp.grid.tiles import VECTORS, Slip
from gridmdp.render.board import Board
from gridmdp.render.cells import look_of
from gridmdp.render.glyphs import glyph
from gridmdp.render.grid import GridPainter
from gridmdp.render.lattice import LatticePainter
from gridmdp.render.look import TURNS
from gridmdp.render.painter import Painter
from gridmdp.render.pen import THEME, Box, Pen
from gridmdp.render.scene import Frame, Scale, Switches, final_arrows, value_scale
from gridmdp.solver.solution import Solution
from gridmdp.support import limits
from gridmdp.support.errors import InputError
from gridmdp.support.numbers import percent

MARGIN, FOOTER, CAPTION = 8, 34, 20
LARGEST_CELL, WIDEST, THUMBNAIL_CELL = 72, 1200, 24
# Running text is 12 pixels high, and its letters are at most this wide on average.
LETTER, RULE_LINE, NARROWEST_RULES = 5.6, 17, 480


def require_drawable(board: Board) -> None:
    if board.kind == "table":
        most = limits.DIAGRAM_STATES
        raise InputError(f"Only worlds, and MDPs with axes or up to {most} states, have a figure.")
    if board.kind == "grid":
        side = max(board.sheet.shape)
        limits.require_at_most(side, limits.FIGURE_SIDE, "cells along one side for a figure")


def painter_of(
    board: Board, frames: list[Frame], scale: Scale, shown: Switches, pen: Pen, largest: int
) -> Painter:
    """Later frames are laid over earlier ones."""
    board = board.following(frames[-1])
    require_drawable(board)
    layers = {name: layer for frame in frames for name, layer in board.place(frame).items()}
    scene = board.describe() | layers.get("layer", {}), asdict(board.fitted(scale)), layers, shown
    if board.kind == "diagram":
        return Painter(pen, 1, *scene)
    if board.kind == "lattice":
        return LatticePainter(pen, 1, *scene)
    side = max(board.sheet.shape)
    return GridPainter(board.mdp.states.terrain(), pen, min(largest, WIDEST // side), *scene)


def draw_frame(
    board: Board,
    frames: list[Frame],
    scale: Scale,
    shown: Switches,
    when: str | None,
    rules: Sequence[str] = (),
) -> Drawing:
    """`when` heads the legend. None makes a thumbnail, with no legend, labels or numbers."""
    pen = Pen()
    largest = THUMBNAIL_CELL if when is None else LARGEST_CELL
    painter = painter_of(board, frames, scale, shown, pen, largest)
    left, top, right, bottom = _extent(painter, labelled=when is not None)
    width, height = right - left, bottom - top
    if when is not None:
        rules = [*_layer_in_words(board, frames, painter), *rules]
    lines = _wrapped(rules, max(width, NARROWEST_RULES))
    width = max([width, *(LETTER * len(line) for line in lines)])
    pen.origin = MARGIN + (width - (right - left)) // 2 - left, MARGIN - top
    if isinstance(painter, GridPainter):
        pen.parts.append(painter.mosaic())
        painter.paint(labelled=when is not None)
    else:
        painter.paint()
    pen.origin = MARGIN, MARGIN
    for line in lines:
        height += RULE_LINE
        pen([{"fill": "ink", "weight": 400}], (width / 2, height - 3), 12, text=line)
    caption, title = frames[-1].caption, scale.title if "values" in painter.frame else ""
    if when is not None and (title or caption):
        width, height = max(width, 330, 6 * len(caption)), height + MARGIN
        _legend(painter, " · ".join(filter(None, (when, title))), width, height)
        pen([{"fill": "faint", "weight": 400}], (width / 2, height + FOOTER + 6), 12, text=caption)
        height += FOOTER - MARGIN + CAPTION * bool(caption)
    width, height = (math.ceil(side + 2 * MARGIN) for side in (width, height))
    page = Shape(rectangle(width, height), THEME["page"])
    return Drawing(width, height, board.mdp.name or "gridmdp", [page, *pen.parts])


def draw_solution(solution: Solution, thumbnail: bool = False) -> Drawing:
    values = solution.precise_values
    frame = Frame(values, final_arrows(solution))
    scale = value_scale(values[~solution.mdp.terminal])
    heading = "Unproved" if solution.status == "unproved" else ""
    when = None if thumbnail else heading
    return draw_frame(Board(solution.mdp), [frame], scale, Switches(), when)


def draw_blank(board: Board, agent: int | None = None, rules: Sequence[str] = ()) -> Drawing:
    frame = Frame(agents=None if agent is None else np.array([agent]))
    shown = Switches(arrows=False, labels=board.shown.labels)
    return draw_frame(board, [frame], value_scale(np.zeros(1)), shown, "", rules)


def draw_handout(board: Board) -> Drawing:
    return draw_blank(board, rules=board.mdp.rules_in_words())


def pixels_of(board: Board) -> np.ndarray:
    """The terrain of a large grid in flat colours, which takes no time."""
    terrain, shape = board.mdp.states.terrain(), board.mdp.states.shape
    assert terrain and shape
    looks = map(look_of, terrain.tiles)
    names = [look.get("solid", look.get("wet", "floor")) for look in looks]
    colours = np.array([list(bytes.fromhex(THEME[name][1:])) for name in (*names, "agent")], "u1")
    pixels, side = colours[terrain.tile_numbers], math.ceil(WIDEST / 2 / max(shape))
    pixels[terrain.starts] = colours[-1]
    return pixels.reshape(*shape, 3).repeat(side, axis=0).repeat(side, axis=1)


def draw_slip(slip: Slip) -> Drawing:
    """Where a move north can go. Its colours read on both themes."""
    pen, chances = Pen(), (slip.intended, slip.left, slip.right, slip.back, slip.stay)
    for chance, way in zip(chances, ("N", "W", "E", "S", "stay"), strict=True):
        (down, across), colour = VECTORS[way], "#4a80ee" if way == "N" else "#7c8698"
        arrow = glyph("stay" if way == "stay" else "spoke", turn=TURNS[way], fill=colour)
        centre = 48 + 7 * across, 48 + 7 * down
        pen([arrow], centre, 42 + 26 * chance, opacity=1 if chance else 0.2)
        at = {"N": (48, 7), "S": (48, 87), "stay": (73, 69)}.get(way, (48 + 29 * across, 33))
        pen([{"fill": colour}], at, 13, text=percent(chance) if chance else "")
    return Drawing(96, 96, "Where a move north can go", pen.parts)


def _extent(painter: Painter, labelled: bool) -> Box:
    if not isinstance(painter, GridPainter):
        layout = painter.board[painter.board["kind"]]
        return 0, 0, layout["width"], layout["height"]
    bare = 0, 0, painter.columns * painter.size, painter.rows * painter.size
    return painter.room if labelled else bare


def _layer_in_words(board: Board, frames: list[Frame], painter: Painter) -> list[str]:
    """What the titles of any panes leave unsaid."""
    if board.is_layered and any(frame.summed for frame in frames):
        return ["Summed over layers"]
    spread = board.shown.beside if "panes" in painter.board else None
    chosen = painter.board.get("chosen", {})
    return [f"{name} {value}" for name, value in chosen.items() if name != spread]


def _wrapped(phrases: Sequence[str], width: float) -> list[str]:
    lines: list[str] = []
    for phrase in phrases:
        if lines and LETTER * len(longer := f"{lines[-1]} · {phrase}") <= width:
            lines[-1] = longer
        else:
            lines.append(phrase)
    return lines


def _legend(painter: Painter, heading: str, width: float, top: float) -> None:
    pen, scale, length, stripes = painter.pen, painter.scale, 150, 30
    pen([{"fill": "ink"}], (3.3 * len(heading), top + 9), 13, text=heading)
    if "values" not in painter.frame or not painter.shown.heat or painter.shown.hidden:
        return
    left = width - length - 14
    shades = np.linspace(scale["shades"][0], scale["shades"][-1], stripes)
    for stripe, shade in enumerate(shades):
        colour = painter.ramp["land"][round(127 * (1 + shade))]
        at = left + stripe * length / stripes, top
        pen([{"path": rectangle(5.5, 9), "fill": colour}], at, 1)
    last = len(scale["labels"]) - 1
    for number, text in enumerate(scale["labels"]):
        at = left + length * (number / last if last else 0.5), top + 19
        pen([{"fill": "faint", "weight": 400}], at, 12, text=text)
