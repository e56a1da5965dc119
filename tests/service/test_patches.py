"""What the canvas is sent, once it has a scene. The browser's tests put the scenes together."""

import random

import numpy as np
import pytest

import gridmdp
from benchmarks.worlds import edited, make_world
from gridmdp.service import answers, patches
from gridmdp.service.wire import pack
from gridmdp.support import limits
from tests.asking import ask


def wire(answer):
    return b"".join(pack(answer))


def made_whole(answer, known):
    scene = {part: own.copy() if isinstance(own, dict) else own for part, own in answer.items()}
    for patch in scene.pop("patches"):
        field = known[patch["part"]][patch["name"]]
        if "places" in patch:
            field = field.copy()
            field.flat[patch["places"]] = patch["numbers"]
        scene[patch["part"]][patch["name"]] = field
    del scene["tag"]
    return scene


@pytest.mark.parametrize("view", ["solve", "policy", "simulate", "predict", "learn", "belief"])
def test_a_patched_scene_is_the_whole_one_whichever_came_before(view):
    rng, had = random.Random(view), {"": None, "forgotten": None}
    world = gridmdp.random_landscape(24, 24, 3).to_data() | {"sensor": {"kind": "walls"}}
    patched = 0
    for _ in range(12):
        row, column = rng.randrange(24), rng.randrange(24)
        cells = world["map"][row]
        if cells[column] != "S":
            world["map"][row] = cells[:column] + rng.choice("#.>G") + cells[column + 1 :]
        shown = {
            "view": view,
            "step": rng.choice([None, 3]),
            "decimals": rng.choice([None, None, 2]),
        }
        since = rng.choice(list(had))
        answer = ask("scene", world, details={"since": since}, **shown)
        had[answer["tag"]] = made_whole(answer, had[since])
        assert wire(had[answer["tag"]]) == wire(ask("scene", world, **shown))
        patched += any("places" in patch for patch in answer["patches"])
    assert patched


def test_a_stroke_that_changes_little_sends_little():
    rows = ["S" + "." * 58 + "G", "#" * 60, *["." * 60] * 58]
    first = ask("scene", {"map": rows}, details={"since": ""})
    rows[30] = "#" + rows[30][1:]
    second = ask("scene", {"map": rows}, details={"since": first["tag"]})
    assert len(wire(second)) < len(wire(first)) / 2
    assert second["frame"]["values"] is None and second["board"]["marks"] is None


def test_old_scenes_are_forgotten_and_one_too_large_is_never_kept():
    def send(size, since=""):
        return patches.patched({"frame": {"glow": np.zeros(size, np.uint8)}}, since)

    size = patches.KEPT_BYTES // 3
    first = send(size)["tag"]
    assert send(size, first)["patches"] == [{"part": "frame", "name": "glow"}]
    send(size), send(size)
    assert send(size, first)["frame"]["glow"].size == size
    assert send(patches.KEPT_BYTES, send(patches.KEPT_BYTES)["tag"])["patches"] == []


@pytest.mark.parametrize(("side", "is_small"), [(50, True), (200, False)])
def test_a_world_begins_in_the_lane_that_it_needs(side, is_small):
    world = gridmdp.random_landscape(side, side, 1)
    message = b'{"ask":"scene"}\n' + gridmdp.export(world, "world").replace(b"\n", b"").replace(
        b" ", b""
    )
    assert (answers.likely_outcomes(message) <= limits.SMALL_OUTCOMES) == is_small
    assert (len(gridmdp.compile_world(world).reward) <= limits.SMALL_OUTCOMES) == is_small


def test_a_stroke_begins_from_the_last_solution_and_a_file_does_not():
    world, rng, tag = make_world("rocks", 45, 0.99, seed=4), np.random.default_rng(0), ""
    for _ in range(3):
        world = edited(world, rng)
        tag = ask("scene", world.to_data(), details={"since": tag})["tag"]
    assert patches._scenes[tag].latest().resumed
    contents = ask("export", world.to_data(), details={"name": "q"})["contents"]
    assert contents == gridmdp.export(world, "q")
