"""A picture as a list of shapes, and that list as SVG, TikZ and PNG.

Lengths are in pixels, with y downward. Paths use only the absolute SVG commands M, L, C and Z.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from html import escape
from itertools import chain
from typing import NamedTuple

import numpy as np

from gridmdp.formats.tex import tex_text
from gridmdp.support.arrays import Ints
from gridmdp.support.attention import apart, paced

FONT = "'Source Sans Pro', 'Source Sans 3', Helvetica, Arial, sans-serif"
TEX_POINTS_PER_PIXEL = 0.6
# The text of an `article` page is 345 by 550 points. This leaves room for an indent and a caption.
TEX_WIDTH, TEX_HEIGHT = 325, 500
OWN_SYMBOLS = "−∞×γ·…"


class Shape(NamedTuple):
    """A path, moved by (x, y)."""

    path: str
    fill: str | None = None
    stroke: str | None = None
    width: float = 1
    opacity: float = 1
    dash: tuple[float, ...] = ()
    x: float = 0
    y: float = 0


class Label(NamedTuple):
    """Text centred on a point."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    bold: bool = False
    opacity: float = 1


class Mosaic(NamedTuple):
    """Squares of one size, from a top left corner."""

    x: float
    y: float
    size: int
    colours: list[str]
    numbers: Ints
    """Rows × columns: which colour each square has."""

    def strips(self) -> Iterator[Shape]:
        """One for each run of a colour along a row."""
        rows, columns = np.nonzero(np.diff(self.numbers, prepend=-1))
        lengths = np.diff(rows * self.numbers.shape[1] + columns, append=self.numbers.size)
        runs = np.column_stack([rows, columns, lengths, self.numbers[rows, columns]])
        for row, column, length, number in runs.tolist():
            x, y = self.x + column * self.size, self.y + row * self.size
            yield Shape(rectangle(length * self.size, self.size), self.colours[number], x=x, y=y)


Part = Shape | Label | Mosaic


class Drawing(NamedTuple):
    width: float
    height: float
    title: str
    parts: Sequence[Part]

    def shapes_and_labels(self) -> Iterator[Shape | Label]:
        each = (part.strips() if isinstance(part, Mosaic) else [part] for part in self.parts)
        return paced(chain.from_iterable(each))


def rectangle(width: float, height: float) -> str:
    return f"M0 0L{width} 0L{width} {height}L0 {height}Z"


def printable(text: str) -> str:
    """One line, without the control characters that XML and TeX refuse."""
    return "".join(character if character.isprintable() else " " for character in text)


def write_svg(drawing: Drawing) -> str:
    width, height = f"{drawing.width:g}", f"{drawing.height:g}"
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FONT}" text-anchor="middle" '
        f'stroke-linecap="round" stroke-linejoin="round">\n'
        f"<title>{_xml_text(drawing.title)}</title>"
    )
    return "\n".join([head, *map(_svg_element, drawing.shapes_and_labels()), "</svg>\n"])


def _xml_text(text: str) -> str:
    return escape(printable(text), quote=False)


def _svg_element(part: Shape | Label) -> str:
    opacity = f' {_opacity_of(part)}="{part.opacity:.2g}"' if part.opacity < 1 else ""
    if isinstance(part, Label):
        weight = ' font-weight="600"' if part.bold else ""
        return (
            f'<text x="{part.x:g}" y="{part.y + 0.33 * part.size:g}" font-size="{part.size:.3g}" '
            f'fill="{part.colour}"{weight}{opacity}>{_xml_text(part.text)}</text>'
        )
    stroke = f' stroke="{part.stroke}" stroke-width="{part.width:.3g}"' if part.stroke else ""
    stroke += ' stroke-dasharray="{:.3g} {:.3g}"'.format(*part.dash) if part.dash else ""
    moved = f' transform="translate({part.x:g} {part.y:g})"' if part.x or part.y else ""
    return f'<path d="{part.path}" fill="{part.fill or "none"}"{stroke}{opacity}{moved}/>'


def _opacity_of(part: Shape | Label) -> str:
    """That of a whole element needs a layer of its own, which is slow to draw."""
    if isinstance(part, Label) or not part.stroke:
        return "fill-opacity"
    return "opacity" if part.fill else "stroke-opacity"


def write_tikz(drawing: Drawing) -> str:
    """A tikzpicture to \\input, which fits a page. It needs only \\usepackage{tikz}."""
    unit = min(TEX_POINTS_PER_PIXEL, TEX_WIDTH / drawing.width, TEX_HEIGHT / drawing.height)
    head = [
        r"\begin{tikzpicture}[x=1pt, y=-1pt, line cap=round, line join=round, inner sep=0pt]",
        rf"\useasboundingbox (0,0) rectangle {_tikz_point(drawing.width, drawing.height, unit)};",
    ]
    body = [_tikz_command(part, unit) for part in drawing.shapes_and_labels()]
    return "\n".join([*head, *body, "\\end{tikzpicture}\n"])


def _tikz_point(x: float, y: float, unit: float) -> str:
    """In points, since TeX cannot count as many pixels as a large diagram has."""
    return f"({round(x * unit, 2):g},{round(y * unit, 2):g})"


def _tikz_command(part: Shape | Label, unit: float) -> str:
    if isinstance(part, Label):
        text, place = tex_text(printable(part.text)), _tikz_point(part.x, part.y, unit)
        font = r"\sffamily\bfseries" if part.bold else r"\sffamily"
        font += r"\fontsize{10}{10}\selectfont"
        return (
            f"\\node[text={_tikz_colour(part.colour)}, font={font}, opacity={part.opacity:.2g}, "
            f"scale={part.size * unit / 10.5:.3f}] at {place} {{{text}}};"
        )
    style = [f"fill={_tikz_colour(part.fill)}"] if part.fill else []
    if part.stroke:
        style += [f"draw={_tikz_colour(part.stroke)}", f"line width={part.width * unit:.2f}pt"]
    if part.dash:
        style.append("dashed")
    if part.opacity < 1:
        style.append(f"opacity={part.opacity:.2g}")
    return f"\\path[{', '.join(style)}] {' '.join(_tikz_segments(part, unit))};"


def _tikz_colour(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _tikz_segments(shape: Shape, unit: float) -> Iterator[str]:
    forms = {"M": "{}", "L": "-- {}", "C": ".. controls {} and {} .. {}", "Z": "-- cycle"}
    for command, points in path_commands(shape.path):
        placed = (_tikz_point(shape.x + x, shape.y + y, unit) for x, y in points)
        yield forms[command].format(*placed)


def path_commands(path: str) -> Iterator[tuple[str, list[tuple[float, float]]]]:
    for command, text in re.findall(r"([MLCZ])([^MLCZ]*)", path):
        numbers = [float(number) for number in text.split()]
        yield command, list(zip(numbers[::2], numbers[1::2], strict=True))


def path_of(commands: Iterable[tuple[str, Iterable[tuple[float, float]]]]) -> str:
    return "".join(
        command + " ".join(f"{round(x, 2):g} {round(y, 2):g}" for x, y in points)
        for command, points in commands
    )


def write_png(drawing: Drawing, zoom: float = 2) -> bytes:
    import font_source_sans_pro
    import resvg_py

    fonts = [font_source_sans_pro.font_files_ttf[f"SourceSansPro{w}"] for w in ("", "Semibold")]
    # Other scripts need the system's fonts, which take a while to list.
    text = "".join(part.text for part in drawing.parts if isinstance(part, Label))
    plain = all(ord(character) < 0x250 or character in OWN_SYMBOLS for character in text)
    rasterise = partial(resvg_py.svg_to_bytes, zoom=zoom, font_files=fonts, skip_system_fonts=plain)
    return apart(write_svg(drawing), rasterise)
