"""A whole lecture on the world of docs/tutorial.md, and the views that it passes by."""

import numpy as np
import pytest
from playwright.sync_api import expect

import gridmdp
from tests.helpers import example, on_grid


@pytest.mark.every_browser
def test_the_whole_lecture(app, visit):
    page, keys = app.page, app.page.keyboard

    # Paint the forest and the river.
    app.click("New")
    for label, size in (("Rows", "4"), ("Columns", "5")):
        box = page.get_by_role("dialog").get_by_label(label, exact=True)
        box.select_text()
        box.press_sequentially(size)
    app.click("Create the world")
    app.wait("state.document.map.length === 4")
    app.paint("Start", (2, 0))
    app.paint("Goal", (2, 4))
    app.click("River")
    app.type("Chance", 0.3)
    app.drag((1, 2), (2, 2))
    app.paint("Hazard", (3, 2))
    app.type("Discount γ, typed", 0.8)
    assert app.wait().document["map"] == [".....", "..~..", "S.~.G", "..H.."]

    # Drive, and get swept away.
    app.view("Policy").click("Drive")
    app.wait("state.frame.agents")
    for _ in range(20):
        for _ in range(3):
            keys.press("ArrowRight")
        if "ended in" in app.wait().state("state.frame.caption"):
            break
        app.click("Start again")
        app.wait("state.frame.trail.length === 1")
    app.sees("E, but ended in (3, 2) · reward −1 · return −0.64 · ended")

    # Inspect a river cell.
    app.view("Solve").paint("Inspect", (1, 2))
    backup = page.get_by_role("region", name="Backup")
    expect(backup).to_contain_text("Cell (1, 2) · river")
    expect(backup.locator("li.best")).to_contain_text("0.7 × (0 + 0.8 × 0.8)")

    # Paint a policy.
    app.view("Policy").click("Paint a policy")
    app.drag((2, 0), (2, 4), steps=8)
    assert app.document["policy"][2] == ["E", "E", "E", "E", None]
    assert app.values[10] == pytest.approx(0.8**2 * (0.7 * 0.8 - 0.3))

    # Predict ten steps.
    app.view("Predict").click("Painted")
    app.wait(panel=True)
    for _ in range(10):
        keys.press("PageDown")
    app.sees("Step 10 of 50")
    assert (app.values[14], app.values[17]) == pytest.approx((0.7, 0.3))

    expect(page.get_by_role("button", name="Inspect")).to_have_attribute("aria-pressed", "true")

    # Release 200 agents.
    app.view("Simulate").type("Agents", 200)
    app.click("Release")
    app.sees("200 ended")
    app.sees("exact 0.166")

    # Step value iteration with the values hidden.
    app.view("Solve").field("Hide values").check()
    app.click("Present")
    expect(page.get_by_role("button", name="Examples", exact=True)).to_be_hidden()
    app.grid.focus()
    for key in ("PageDown", "Space", "ArrowRight", "ArrowRight", "PageUp"):
        keys.press(key)
    app.sees("Sweep 2 of")
    app.drag((1, 3))
    expect(backup).to_contain_text("V = 0.8")
    assert app.state("state.showing.revealed") == [8]
    keys.press("PageDown")
    expect(backup).to_contain_text("= ?")
    app.click("Exit")
    app.field("Hide values").uncheck()

    # Find the γ at which swimming stops paying.
    app.click("Tipping points")
    app.wait("state.panel.ticks.length", panel=True)
    options = app.field("Tipping point").locator("option").all_inner_texts()
    assert options[2] == "0.900000 · (1, 0) (1, 1)"
    app.choose("Tipping point", options[2])
    app.sees("At γ = 0.900000, the best action changes in 2 cells.")
    expect(page.locator(".timeline .ticks i").first).to_be_attached()

    # γ = 1 with a positive step reward.
    app.click("Convergence")
    app.wait(panel=True)
    app.type("Discount γ, typed", 1)
    app.type("Each step", 0.1)
    app.sees("pays for ever, so values are ∞.")
    app.sees("This run diverges")

    # Share the link.
    app.click("To the beginning")
    app.click("Step forward")
    app.sees("Diverging")
    app.click("Share")
    expect(page.get_by_alt_text("QR code of the link")).to_be_visible()
    student = visit(app.field("Link").input_value()).wait("state.document.gamma === 1")
    assert gridmdp.World.parse(student.document) == gridmdp.World.parse(app.document)
    assert student.state("[state.showing.step, state.showing.options.simulate.agents]") == [1, 200]


@pytest.mark.every_browser
def test_the_timeline_plays_steps_scrubs_and_stays_put_through_an_edit(app):
    app.example("4×3, CS188").wait(panel=True).choose("Speed", "60/s")
    app.click("Play")
    app.wait("state.showing.step === null && !state.playing")
    app.field("Timeline").fill("6")
    app.click("Step back")
    app.sees("Sweep 5 of")
    mdp = example("cs188")
    np.testing.assert_allclose(app.values, on_grid(mdp, gridmdp.sweep(mdp, 5)).ravel(), atol=1e-6)
    app.paint("Wall", (2, 3))
    edited = gridmdp.compile_world(gridmdp.World.parse(app.document))
    np.testing.assert_allclose(
        app.values, on_grid(edited, gridmdp.sweep(edited, 5)).ravel(), atol=1e-6
    )
    app.sees("Sweep 5 of")


def test_other_planners_wedges_and_a_pinned_solution(app):
    app.choose("Method", "Policy iteration")
    app.wait(panel=True).click("Step forward")
    app.sees("Evaluate the policy exactly")
    app.click("Step forward")
    app.sees("Improve: act greedily")
    app.choose("Method", "In place")
    app.more("More")
    app.field("Step one cell at a time").check()
    app.wait(panel=True).click("Step forward")
    app.sees("Sweep 1, cell (0, 3)")
    app.page.keyboard.press("q")
    app.wait("state.frame.q").click("Compare")
    app.click("Pin this solution")
    app.paint("Wall", (1, 5), (1, 6))
    app.sees("Change since the pin")
    assert np.nanmin(app.values) < -0.1 and app.state("state.frame.ghosts.some(Boolean)")


def test_policies_start_from_others_mix_and_improve(app):
    app.example("4×3, CS188").view("Policy").more("Start from")
    app.click("ε-greedy")
    assert app.wait("state.document.policy").document["policy"][0][0]["E"] == pytest.approx(0.925)
    app.click("Improve once")
    app.wait("state.document.policy[0][0] === 'E'").choose("Direction", "↓ S")
    app.field("Mix with the arrows there").check()
    app.drag((0, 0))
    assert app.document["policy"][0][0] == {"E": 0.5, "S": 0.5}
    app.paint("Inspect", (0, 0))
    app.type("π → E", 0.9)
    assert app.document["policy"][0][0] == pytest.approx({"E": 0.9, "S": 0.1})
    app.field("Show loss").check()
    assert app.wait("state.scene.scale.title === 'Loss'").values[0] > 0.005


def test_one_agent_has_a_trail_and_a_table_and_truncation_is_counted(app):
    app.view("Simulate").type("Step limit", 4)
    app.click("Release")
    app.sees("· truncated")
    app.sees("500 of 500")
    expect(app.page.locator(".steps tr")).to_have_count(4)
    assert app.state("state.frame.trail.length") == 5


def test_the_matrix_is_linked_to_the_grid(app):
    app.example("Lost in the woods").view("Predict").click("Matrix T")
    app.sees("T: one row for each current state")
    plot = app.page.locator(".chart .traces")
    box = plot.bounding_box()
    app.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + 0.75 * box["height"], delay=150)
    app.sees("Cell (1, 1) · river")
    app.field("Start from the selected cell").check()
    assert app.values == [0, 0, 0, 0, 1, 0]


def test_a_search_on_a_large_world_waits_to_be_asked_and_can_be_cancelled(app):
    app.open(gridmdp.random_landscape(90, 90).to_data()).click("Tipping points")
    app.click("Find where the plan changes")
    expect(app.field("Progress")).to_be_visible()
    app.click("Stop")
    app.sees("Find where the plan changes")
