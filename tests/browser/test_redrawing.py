"""Sending and painting only what changed gives just what sending and painting everything would."""

import json
import random
from pathlib import Path

import pytest

import gridmdp
from tests.asking import document

SAME = {"pixels": [0, 0, 0], "isWhole": True}
SIDES = ("x", "width"), ("y", "height")
SHOWN = [
    *({"view": view, "step": None} for view in ("solve", "policy", "simulate", "predict", "learn")),
    {"wedges": True},
    {"wedges": False},
    {"hidden": True, "revealed": [5, 9]},
    {"hidden": False},
    {"selected": 7},
    {"selected": None},
]


def upset(app):
    app.page.evaluate(Path(__file__).with_name("redrawing.js").read_text())
    app.page.evaluate("redrawing.begin()")
    return app.skip_invitation()


def act(app, rng):
    """One change of any kind, and then a stroke whose answer may go astray."""
    app.page.bring_to_front()
    size = {"width": rng.randrange(1100, 1300), "height": rng.randrange(600, 760)}
    rng.choice([
        lambda: app.state("app.history.undo()"),
        lambda: app.state(f"app.camera.zoomBy({rng.choice([0, 1.7, 3])})"),
        lambda: app.state(f"app.camera.panBy({rng.randrange(-40, 40)}, 13)"),
        lambda: app.state("app.update({dark: !state.dark})"),
        lambda: app.page.set_viewport_size(size),
        lambda: app.state(f"app.show({json.dumps(rng.choice(SHOWN))})"),
        lambda: app.state(f"app.show({json.dumps(rng.choice(SHOWN))})"),
    ])()  # fmt: skip
    brush = rng.choice(["wall", "wall", "river", "goal", "hazard", "wind", "floor"])
    app.wait().state(f"app.update({{tool: 'brush', brush: '{brush}'}})")
    box, before = app.grid.bounding_box(), app.document
    app.page.mouse.click(*(box[at] + box[side] * rng.uniform(0.35, 0.65) for at, side in SIDES))
    if app.document != before:
        mishap = rng.choice(["", "", "", "lost", "late", "forgotten"])
        app.state(f"(redrawing.mishap = '{mishap}', app.history.undo(), app.history.redo())")
    app.wait("!redrawing.mishap")


@pytest.mark.parametrize(("seed", "sharpness"), [(1, 1), (2, 1.5)])
def test_the_board_is_always_as_a_fresh_one_would_be(visit, seed, sharpness):
    rng = random.Random(seed)
    first = upset(visit(device_scale_factor=sharpness, reduced_motion="reduce"))
    tabs = [first, upset(visit(beside=first))]
    landscapes = (gridmdp.random_landscape(side, side, seed).to_data() for side in (11, 28, 70))
    for world in [*map(document, landscapes), document("key-and-door")]:
        for app in tabs:
            app.state(f"app.history.open({json.dumps(world)}, app.host.setup.showing)")
        for turn in range(5):
            act(app := tabs[turn == 2], rng)
            assert app.page.evaluate("redrawing.differences()") == SAME
    assert min(first.page.evaluate("redrawing.counts").values()) > 0
