"""Many drawings as pixels. Frames repeat a few arrows and numbers, so each is rasterised once."""

import functools
import io
import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from gridmdp.formats.drawing import Drawing, Label, Mosaic, Part, Shape, path_commands, write_png
from gridmdp.support.attention import paced

SHEET_SIDE = 2048
STEPS_IN_A_PIXEL = 8
# Sprites that would cover a frame more times than this, as long curves do, save nothing.
MOST_COVERINGS = 8


class Sprite:
    """A part, wherever it is drawn, in the pixels that it may touch."""

    def __init__(self, part: Shape | Label) -> None:
        left, top, right, bottom = _bounds(part)
        self.left, self.top = math.floor(left) - 1, math.floor(top) - 1
        self.width, self.height = math.ceil(right) + 1 - self.left, math.ceil(bottom) + 1 - self.top
        self.part, self.image = part, Image.Image()


class Stamp(NamedTuple):
    sprite: Sprite
    x: int
    y: int


def pictures_of(drawings: list[Drawing]) -> Iterator[Image.Image]:
    """On white, and all of one size, though captions vary."""
    size = math.ceil(max(d.width for d in drawings)), math.ceil(max(d.height for d in drawings))
    stamped = _stamper()
    frames = [
        [part if isinstance(part, Mosaic) else stamped(part) for part in paced(drawing.parts)]
        for drawing in drawings
    ]
    room = MOST_COVERINGS * size[0] * size[1]
    frames = [stamps if sum(map(_area, stamps)) <= room else [] for stamps in frames]
    used = (stamp.sprite for stamps in frames for stamp in stamps if isinstance(stamp, Stamp))
    _rasterise(dict.fromkeys(used))
    for drawing, stamps in zip(drawings, frames, strict=True):
        picture = Image.new("RGB", size, "white")
        if not stamps:
            picture.paste(whole := _image_of(drawing), mask=whole)
        for stamp in paced(stamps):
            if isinstance(stamp, Mosaic):
                picture.paste(_tiled(stamp), (round(stamp.x), round(stamp.y)))
            else:
                sprite, x, y = stamp
                picture.paste(sprite.image, (x, y), sprite.image)
        yield picture


def _stamper() -> Callable[[Shape | Label], Stamp]:
    """Parts that differ only by whole pixels share a sprite."""
    sprite_of = functools.cache(Sprite)

    @functools.cache
    def stamped(part: Shape | Label) -> Stamp:
        x, y = (round(at * STEPS_IN_A_PIXEL) / STEPS_IN_A_PIXEL for at in (part.x, part.y))
        sprite = sprite_of(part._replace(x=x % 1, y=y % 1))
        return Stamp(sprite, math.floor(x) + sprite.left, math.floor(y) + sprite.top)

    return stamped


def _area(stamp: Stamp | Mosaic) -> int:
    return stamp.sprite.width * stamp.sprite.height if isinstance(stamp, Stamp) else 0


def _bounds(part: Shape | Label) -> tuple[float, float, float, float]:
    if isinstance(part, Label):
        ems = sum(1 if letter.isascii() else 2 for letter in part.text)
        across, down = ems * part.size / 2, part.size
        return part.x - across, part.y - down, part.x + across, part.y + down
    points = [point for _, own in path_commands(part.path) for point in own] or [(0, 0)]
    (xs, ys), reach = zip(*points, strict=True), part.width / 2 if part.stroke else 0
    left, top = part.x + min(xs) - reach, part.y + min(ys) - reach
    return left, top, part.x + max(xs) + reach, part.y + max(ys) + reach


def _rasterise(sprites: Iterable[Sprite]) -> None:
    for sheet in _packed(sprites):
        width = max(x + sprite.width for sprite, x, _ in sheet)
        height = max(y + sprite.height for sprite, _, y in sheet)
        parts: list[Part] = [
            own.part._replace(x=own.part.x + x - own.left, y=own.part.y + y - own.top)
            for own, x, y in sheet
        ]
        image = _image_of(Drawing(width, height, "", parts))
        for sprite, x, y in paced(sheet):
            sprite.image = image.crop((x, y, x + sprite.width, y + sprite.height))


def _packed(sprites: Iterable[Sprite]) -> Iterator[list[Stamp]]:
    """Sheets of rows of sprites, the tallest first."""
    sheet: list[Stamp] = []
    x = y = bottom = 0
    for sprite in sorted(sprites, key=lambda sprite: -sprite.height):
        if x + sprite.width > SHEET_SIDE:
            x, y = 0, bottom
        if y > SHEET_SIDE:
            yield sheet
            sheet, y, bottom = [], 0, 0
        sheet.append(Stamp(sprite, x, y))
        x, bottom = x + sprite.width, max(bottom, y + sprite.height)
    if sheet:
        yield sheet


def _image_of(drawing: Drawing) -> Image.Image:
    return Image.open(io.BytesIO(write_png(drawing, zoom=1))).convert("RGBA")


def _tiled(mosaic: Mosaic) -> Image.Image:
    colours = np.frombuffer(bytes.fromhex("".join(mosaic.colours).replace("#", "")), np.uint8)
    rows = colours.reshape(-1, 3)[mosaic.numbers.repeat(mosaic.size, axis=1)]
    return Image.fromarray(rows.repeat(mosaic.size, axis=0))
