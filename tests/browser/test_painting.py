import json

import numpy as np
import pytest
from playwright.sync_api import expect

import gridmdp
from tests.helpers import on_grid


def assert_shows_the_solution(app):
    solution = gridmdp.solve(gridmdp.World.parse(app.wait().document))
    np.testing.assert_allclose(
        app.values, on_grid(solution.mdp, solution.values).ravel(), atol=1e-5
    )


@pytest.mark.parametrize(("width", "height"), [(1366, 768), (1920, 1080)])
def test_it_opens_solved_and_fits_without_scrolling(visit, width, height):
    app = visit(viewport={"width": width, "height": height})
    app.click("Show the details")
    app.sees("Converged, within 1e−6")
    assert_shows_the_solution(app)
    for part in (app.grid, app.field("Wall"), app.field("Timeline"), app.field("Each bump")):
        expect(part).to_be_in_viewport(ratio=0.85)
    assert app.grid.bounding_box()["height"] > 0.6 * height
    expect(app.page.locator(".chart .traces path").first).to_be_visible()


@pytest.mark.every_browser
def test_a_river_follows_the_drag_in_eight_directions_and_bends_the_arrows(app):
    before = app.state("Array.from(state.frame.arrows)")
    app.paint("River", (2, 9), (2, 12), (3, 11), (5, 9), steps=9)
    assert app.document["map"][2][9:12] == ">>>"
    assert [app.tile(*cell)["direction"] for cell in ((2, 12), (3, 11), (4, 10), (5, 9))] == [
        "SW"
    ] * 4
    assert app.tile(3, 12) == app.tile(4, 11) == "."
    assert_shows_the_solution(app)
    assert app.state("Array.from(state.frame.arrows)") != before


@pytest.mark.every_browser
def test_every_brush_paints_with_its_own_settings(blank):
    blank.paint("Wall", (4, 0), (4, 6))
    blank.click("River")
    blank.choose("Current", "↖ NW")
    blank.type("Chance", "0,4")
    blank.drag((1, 1))
    blank.click("Goal")
    blank.type("Reward", 5)
    blank.choose("Then", "Back to the start")
    blank.drag((0, 6))
    blank.paint("Hazard", (1, 6))
    blank.click("Wind")
    blank.type("Strength", 2)
    blank.drag((3, 3), (2, 3))
    blank.paint("Portal", (3, 0), (0, 4))
    blank.paint("Portal", (3, 6))
    blank.drag((2, 2))
    blank.paint("Start", (2, 0))
    assert blank.document["map"][4] == "#######" and blank.document["map"][2][0] == "S"
    assert blank.tile(1, 1) == {"kind": "river", "direction": "NW", "chance": 0.4}
    assert blank.tile(0, 6) == {"kind": "goal", "reward": 5, "then": "restart"}
    assert blank.tile(1, 6) == "H"
    assert blank.tile(3, 3) == {"kind": "wind", "direction": "N", "strength": 2, "gust": 0}
    assert (blank.tile(3, 0)["to"], blank.tile(3, 6)["to"]) == ([[0, 4]], [[2, 2]])
    assert_shows_the_solution(blank)


def test_rectangle_fill_erase_pick_and_a_cells_settings(blank):
    blank.click("Wall")
    blank.paint("Rectangle", (0, 2), (4, 3))
    blank.click("Hazard")
    blank.paint("Fill", (2, 5))
    blank.paint("Erase", (2, 2), (2, 6))
    blank.paint("Pick from cell", (0, 2))
    blank.drag((4, 0))
    assert blank.document["map"] == ["S.##HHH", "..##HHH", ".......", "..##HHH", "#.##HHH"]
    blank.paint("Inspect", (0, 4))
    blank.type("Reward", -7)
    assert blank.tile(0, 4)["reward"] == -7 and blank.tile(0, 5) == "H"


def test_the_editor_never_makes_a_world_that_is_refused(app):
    app.open({"map": ["SP.", "..."], "tiles": {"P": {"kind": "portal", "to": [[1, 2]]}}})
    app.paint("Wall", (1, 2))
    app.sees("With no target, this portal will act as floor.")
    app.drag((0, 0), (0, 2), (1, 2), (1, 0))
    assert app.document["map"] == ["###", "S##"]
    assert_shows_the_solution(app)


@pytest.mark.every_browser
def test_rules_size_and_examples_can_all_be_undone_and_redone(app):
    page, history = app.page, [app.document]

    def changed(condition):
        history.append(app.wait(condition).document)
        assert_shows_the_solution(app)

    app.type("Each step", -0.5)
    changed("state.document.step_reward === -0.5")
    app.type("Back", 0.2)
    changed("state.document.slip.back === 0.2")
    app.unfold("Actions")
    page.locator("[class*=st-key-moves]").get_by_text("8").click()
    changed("state.document.actions.length === 8")
    page.locator("[class*=st-key-actions]").get_by_text("•").click()
    changed("state.document.actions.includes('stay')")
    page.get_by_text("On leaving").click()
    changed("state.document.reward_on === 'exit'")
    app.type("Discount γ, typed", 1)
    changed("state.document.gamma === 1")
    app.type("Rows", 3)
    changed("state.document.map.length === 3")
    app.type("Rows", 10)
    changed("state.document.map.length === 10")
    assert history[-1]["map"] == [*history[0]["map"], "." * 13]
    app.click("Clear the drawing")
    changed("!state.document.map.join().includes('#')")
    app.example("Cliff walking")
    changed("true")

    for earlier in history[-2::-1]:
        app.click("Undo")
        assert app.document == earlier
    expect(app.field("Each step")).to_have_value("-0.1")
    for later in history[1:]:
        page.keyboard.press("Control+Shift+Z")
        assert app.document == later


def test_an_impossible_slip_is_refused_and_changes_nothing(app):
    app.type("Back", 0.9)
    app.sees("add up to 1.1")
    expect(app.field("Back")).to_have_value("0")
    assert app.document["slip"]["back"] == 0


def test_gamma_re_solves_while_it_is_dragged_and_is_one_undo_step(app):
    box, before = app.field("Discount γ").bounding_box(), app.values
    app.page.mouse.move(box["x"] + 0.88 * box["width"], box["y"] + box["height"] / 2)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + box["height"] / 2, steps=5)
    assert app.document["gamma"] == pytest.approx(0.5, abs=0.02)
    assert_shows_the_solution(app)
    app.page.mouse.up()
    app.click("Undo")
    np.testing.assert_array_equal(app.values, before)


def test_from_one_cell_to_the_largest_with_zoom_and_pan(app):
    app.open({"map": ["S"]})
    assert app.values == [0]
    app.open({"map": ["." * 300] * 300})
    app.page.mouse.move(*app.pixels((150, 150))[0])
    for _ in range(9):
        app.page.mouse.wheel(0, -200)
    app.paint("Pan", (150, 150), (150, 145), steps=3)
    app.paint("Goal", (152, 157))
    assert app.tile(152, 157) == "G" and app.values[152 * 300 + 156] == 1
    app.upload("big.json", json.dumps({"map": ["."] * 301}).encode())
    app.sees("big.json: Too many rows for the page: 301")


def test_both_files_download_and_open_again_whole(app):
    app.paint("Wind", (2, 2), (2, 4))
    drawn = gridmdp.World.parse(app.document)
    for contents in (app.export("World file"), app.export("MDP file")):
        app.open({"map": ["S"]}).upload("again.json", contents)
        assert gridmdp.World.parse(app.wait("state.document.map.length > 1").document) == drawn


def test_a_bad_file_gets_a_sentence_and_leaves_the_drawing(app):
    before = app.document
    app.upload("<b>x</b>.json", b'{"map": ["S"], "**gama**": 1}')
    app.sees("'**gama**' is not a known field; did you mean 'gamma'?")
    assert app.document == before


@pytest.mark.every_browser
def test_a_pasted_map_and_a_random_world(app):
    app.click("New")
    app.page.get_by_role("tab", name="Paste a map").click()
    app.write("Map", "SF\nFFG")
    app.click("Open the map")
    app.sees("Line 2 has 3 cells")
    app.write("Map", "SFH\nFFG")
    app.sees("FrozenLake's rules")
    app.click("Open the map")
    app.wait("state.document.map.length === 2")
    app.click("Examples")
    app.click("Random maze")
    assert app.wait("state.document.map.length === 25").document["map"] == list(
        gridmdp.random_maze(25, 35).map
    )


def test_a_picked_portal_lends_its_reward_and_not_its_targets(app):
    portal = {"kind": "portal", "to": [[1, 3]], "reward": 5}
    app.open({"map": ["SP..", "...."], "tiles": {"P": portal}})
    app.paint("Pick from cell", (0, 1))
    app.drag((1, 0), (0, 3))
    assert (app.tile(0, 1), app.tile(1, 0)) == (portal, portal | {"to": [[0, 3]]})


def test_nothing_is_painted_where_it_would_go_unseen(blank):
    blank.view("Policy").drag((1, 1), (2, 1))
    painted = blank.document

    def assert_paints_nothing():
        blank.drag((1, 1), (1, 3))
        for key in ("Enter", "Shift+ArrowLeft", "Shift+ArrowUp", "Enter"):
            blank.grid.press(key)
        assert blank.document == painted

    blank.click("Drive")
    blank.sees("While you drive, a click paints nothing.")
    for tool in ("Arrow", "Erase", "Wall", "Arrow"):
        blank.click(tool)
        assert_paints_nothing()
    blank.click("Paint a policy")
    blank.grid.press("d")
    assert_paints_nothing()
    blank.grid.press("d")
    blank.more("Show")
    blank.field("Arrows").uncheck()
    assert_paints_nothing()
    blank.click("Wall")
    blank.click("Pan")
    assert_paints_nothing()
