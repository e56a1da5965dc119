"""Dragging the states of a diagram, the backup diagram, and a small matrix."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.asking import document

ARRANGED = "state.document.states[0].at"


def pixels(app):
    """Where each state is on the screen."""
    return np.array(
        app.root.evaluate(
            """async (root) => {
                await new Promise(requestAnimationFrame);
                const {x, y} = root.querySelector('.board').getBoundingClientRect();
                const {nodes} = root.app.state.scene.board.diagram;
                return nodes.map(root.app.camera.toScreen).map((at) => [x + at.x, y + at.y]);
            }"""
        )
    )


def test_a_drag_moves_one_state_and_is_one_step_that_is_kept(app, visit):
    before, mouse = pixels(app.example("Racing car")), app.page.mouse
    edges = app.state("JSON.stringify(state.scene.board.diagram.edges)")
    wanted = before.copy()
    wanted[0] += 60, -150
    mouse.move(*before[0])
    mouse.down()
    mouse.move(*wanted[0], steps=6)
    app.wait(f"JSON.stringify(state.scene.board.diagram.edges) !== {json.dumps(edges)}")
    assert pixels(app) == pytest.approx(wanted, abs=1.5)
    mouse.up()
    assert pixels(app.wait(ARRANGED)) == pytest.approx(wanted, abs=1.5)
    assert app.state("state.showing.selected") is None
    states = app.document["states"]

    app.click("Undo")
    assert pixels(app.wait(f"!{ARRANGED}")) == pytest.approx(before)
    app.click("Redo")
    assert json.loads(app.wait(ARRANGED).export("MDP file"))["states"] == states
    app.page.reload()
    assert app.wait(ARRANGED).document["states"] == states
    app.click("Share")
    friend = visit(app.field("Link").input_value()).wait(ARRANGED)
    assert friend.document["states"] == states
    friend.click("Automatic layout")
    assert pixels(friend.wait(f"!{ARRANGED}")) == pytest.approx(before)


def test_a_click_selects_and_keys_move_the_selected_state(app):
    before = pixels(app.example("Weather chain"))
    app.page.mouse.move(*before[1])
    app.page.mouse.down()
    app.page.mouse.move(*before[1] + 2)
    app.page.mouse.up()
    app.wait(f"state.showing.selected === 1 && !{ARRANGED}")
    app.grid.press("Shift+ArrowDown")
    moved = pixels(app.wait(ARRANGED)) - before
    assert moved[1, 1] > 10 and moved[[0, 2]] == pytest.approx(0, abs=0.01)


def test_the_backup_diagram_is_linked_to_its_sums_and_keeps_secrets(app):
    doc = document("recycling-robot")
    doc["actions"][1] = "<b>"
    app.open(doc).grid.press("ArrowRight")
    card = app.page.get_by_role("region", name="Backup")
    diagram = card.get_by_role("img", name="Backup diagram")
    expect(diagram.locator("g.best")).to_contain_text("search")
    expect(diagram.locator("g .state")).to_have_count(3)
    card.locator("li").last.hover()
    expect(diagram.locator(".inspected")).to_contain_text("<b>")
    diagram.locator("g").first.hover()
    expect(card.locator("li.inspected")).to_contain_text("search")
    assert app.state("state.cardAction") == 0

    app.state("app.show({hidden: true})")
    expect(card.locator(".best")).to_have_count(0)
    app.view("Predict").wait("state.card")
    expect(card).not_to_contain_text("search")


def test_a_small_matrix_is_legible_for_one_action(app):
    app.open(document("cs188")).view("Predict").click("Matrix T")
    app.choose("Matrix of", "Action W")
    app.wait("state.showing.options.predict.action === 'W'", panel=True)
    chart = app.page.locator(".chart")
    expect(chart.locator(".tick")).to_have_count(2 * 12)
    number = chart.locator(".cell", has_text=".8").first
    assert number.evaluate("text => parseFloat(getComputedStyle(text).fontSize)") >= 10
