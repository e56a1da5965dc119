"""A GIF's frames, made of sprites, are the pictures that resvg draws whole."""

import io

import numpy as np
import pytest
from PIL import Image, ImageSequence

import gridmdp
from gridmdp.formats import sprites
from gridmdp.formats.documents import mdp_of
from gridmdp.formats.drawing import Drawing, Label, Mosaic, Shape, rectangle, write_png
from gridmdp.formats.gif import write_gif
from gridmdp.render.figure import draw_frame
from gridmdp.render.pen import THEME
from gridmdp.views.registry import view_of
from gridmdp.views.showing import Showing
from gridmdp.views.study import Study
from tests.asking import document, showing_of
from tests.render.worlds import EVERY_TILE, KEYED

WIDE = EVERY_TILE | {"map": [row.ljust(100, ".") for row in EVERY_TILE["map"]]}


def drawings_of(source, **fields):
    showing = Showing.parse(showing_of(**fields))
    view = view_of(Study(mdp_of(document(source))), showing)
    moments = ([view.backdrop(), view.frame(step)] for step in (0, 2, 5))
    return [draw_frame(view.board, frames, view.scale(), showing, "Now") for frames in moments]


def assert_frames_match(drawings):
    gif = Image.open(io.BytesIO(write_gif(drawings)))
    frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(gif)]
    for frame, drawing in zip(frames, drawings, strict=True):
        whole = Image.open(io.BytesIO(write_png(drawing, zoom=1))).convert("RGB")
        ours = frame.crop((0, 0, *whole.size))
        assert np.abs(np.array(ours, int) - whole).mean() < 1
        # Edges may move by a sixteenth of a pixel, but no mark may be missing or cut short.
        assert np.abs(np.array(ours.reduce(3), int) - whole.reduce(3)).max() < 40


@pytest.mark.parametrize(
    ("source", "showing"),
    [
        (EVERY_TILE, {"wedges": True}),
        (EVERY_TILE, {"view": "simulate", "follow": "uniform", "agents": 30}),
        (WIDE, {}),
        (KEYED, {"beside": "yellow key"}),
        ("recycling-robot", {}),
        ("gambler", {}),
    ],
)
def test_on_every_kind_of_board(source, showing):
    assert_frames_match(drawings_of(source, step=0, **showing))


@pytest.mark.parametrize(("name", "value"), [("SHEET_SIDE", 60), ("MOST_COVERINGS", 0)])
def test_on_many_sheets_and_with_no_sprites(monkeypatch, name, value):
    monkeypatch.setattr(sprites, name, value)
    assert_frames_match(drawings_of("cs188", step=0))


def test_wide_letters_are_not_cut_short():
    page, label = (
        Shape(rectangle(200, 40), "#ffffff"),
        Label(100, 20, "WM@%WÅg", 20, "#000000", True),
    )
    assert_frames_match([Drawing(200, 40, "", [page, label])])


def test_a_lone_goal_keeps_its_colour_and_the_page_stays_white():
    gif = Image.open(
        io.BytesIO(gridmdp.export(gridmdp.random_landscape(100, 100), "gif", sweeps=1))
    )
    gif.seek(1)
    colours = {f"#{bytes(colour).hex()}" for _, colour in gif.convert("RGB").getcolors()}
    assert {THEME["goal"], THEME["page"]} <= colours


def test_a_mosaic_has_a_strip_for_each_run_within_a_row():
    strips = Mosaic(5, 7, 10, ["red", "blue"], np.array([[0, 0, 1], [1, 1, 1]])).strips()
    assert [(strip.fill, strip.x, strip.y, strip.path) for strip in strips] == [
        ("red", 5, 7, rectangle(20, 10)),
        ("blue", 25, 7, rectangle(10, 10)),
        ("blue", 5, 17, rectangle(30, 10)),
    ]


@pytest.mark.parametrize("to", ["svg", "png", "tikz", "gif", "key"])
def test_what_is_too_large_is_refused_before_it_is_solved(monkeypatch, to):
    monkeypatch.setattr(Study, "solution", property(lambda _: pytest.fail("It was solved.")))
    world = gridmdp.World.parse({"map": ["S" + "." * 399] + ["." * 400] * 23})
    with pytest.raises(gridmdp.InputError, match="Too many"):
        gridmdp.export(world, to)
