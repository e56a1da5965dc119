"""The first minute, the lecture hall and the phone."""

import pytest
from playwright.sync_api import expect

HALL = {"width": 1920, "height": 1080}
CONTROLS = """() => [...document.querySelectorAll("button, summary, input, select")]
    .filter((node) => !node.closest("details:not([open]) > :not(summary)"))
    .filter((node) => node.checkVisibility({opacityProperty: true}) && node.offsetWidth > 1)
    .map((node) => node.ariaLabel ?? node.textContent)"""


def type_size(locator):
    return locator.evaluate("node => parseFloat(getComputedStyle(node).fontSize)")


def step(app):
    return app.state("state.showing.step")


@pytest.mark.every_browser
def test_a_first_visit_is_calm_and_its_invitation_can_be_followed(visit):
    app = visit().wait(panel=True)
    app.sees("Rewards")
    assert (
        len(controls := app.page.evaluate(CONTROLS)) <= 45
        and app.root.locator(".chart").count() == 0
    ), controls
    tries, box = app.root.locator(".try"), app.grid.bounding_box()
    tries.nth(0).click()
    app.drag((2, 8), (2, 10))
    tries.nth(1).click()
    app.sees("Largest error")
    tries.nth(2).click()
    app.sees("Cell (6, 1)")
    expect(app.root.locator(".try.done")).to_have_count(3)
    app.click("Show the details")
    app.sees("Tipping points")
    assert app.grid.bounding_box() == box
    app.page.keyboard.press("?")
    for words in ("Markov decision process", "by trial and error", "Drag the brush"):
        app.sees(words)


def test_the_cliff_opens_on_the_books_figure_and_shares_the_stage_with_it(app):
    app.lesson("Cliff walking").wait(panel=True)
    expect(app.root.locator(".staged")).to_contain_text("SARSA")
    learner = app.state("state.showing.options.learn.runs.b")
    assert (learner["step_size"], learner["epsilon"], learner["final_epsilon"]) == (0.5, 0.1, 0.1)
    box = app.grid.bounding_box()
    app.paint("Wall", (1, 3), (1, 5))
    assert app.wait(panel=True).grid.bounding_box() == box
    app.lesson("Weather chain").sees("T to the power 5")
    app.click("Show the chart large")
    app.click("Edit table")
    expect(app.field("State of outcome 1")).to_be_visible()


def test_present_has_every_view_and_result_and_any_chart_takes_the_stage(visit):
    app = visit(viewport=HALL)
    app.click("Present")
    assert type_size(app.root.get_by_role("tab", name="Solve")) >= 24
    app.sees("The valley")
    app.view("Simulate").sees("Mean return")
    app.click("Show the chart large")
    expect(app.grid).to_be_hidden()
    expect(app.root.locator(".staged")).to_contain_text("discounted return")
    assert app.root.locator(".staged .plot").bounding_box()["height"] > 600
    app.page.reload()
    app.click("Put the chart back")
    app.click("Present")
    app.view("Policy").click("Drive")
    app.sees("Start again")
    app.click("Examples and rules")
    app.lesson("Racing car").sees("Two sweeps give")
    assert app.state("state.presenting")


@pytest.mark.every_browser
@pytest.mark.parametrize("presenting", [False, True])
def test_the_clicker_steps_whatever_has_the_focus(app, presenting):
    app.wait(panel=True).state(f"app.update({{presenting: {str(presenting).lower()}}})")
    for number, label in enumerate(("Discount γ", "Method", "Speed", "Timeline")):
        app.field(label).focus()
        app.page.keyboard.press("PageDown")
        assert step(app) == number
    assert (app.document["gamma"], app.state("state.showing.options")) == (0.9, {})
    app.write("Discount γ, typed", 0.8)
    app.page.keyboard.press("PageUp")
    assert (step(app), app.document["gamma"]) == (2, 0.8)
    if not presenting:
        app.field("Each step").focus()
        app.page.keyboard.press("PageDown")
        assert step(app) == 3


def test_with_values_hidden_no_panel_gives_the_start_away_and_nothing_moves(app):
    app.example("4×3, CS188").click("Present")
    app.page.keyboard.press("d")
    panel, drawn = app.root.locator(".panel"), app.document
    for view, mode in [("Policy", "Paint a policy"), ("Policy", "Drive"), ("Simulate", "Optimal")]:
        app.view(view).click(mode)
        assert "0.49" not in app.wait(panel=True).root.inner_text()
    app.view("Solve").wait(panel=True)
    pixels = app.pixels((0, 0), (2, 3))
    app.drag((1, 0))
    expect(panel).to_contain_text("V = 0.566")
    assert "0.491" not in panel.inner_text() and panel.locator(".chart").count() == 0
    assert app.pixels((0, 0), (2, 3)) == pixels and app.document == drawn
    app.page.keyboard.press("PageUp")
    assert "0.491" not in app.wait("state.card?.gives_away").root.inner_text()
    app.view("Simulate").drag((0, 0))
    app.page.keyboard.press("PageDown")
    assert app.state("[state.showing.revealed, state.playing]") == [[0], False]


@pytest.mark.parametrize(("width", "height"), [(900, 600), (820, 1180)])
def test_a_small_window_has_room_for_its_numbers_and_commands(visit, width, height):
    app = visit(viewport={"width": width, "height": height})
    app.wait("app.camera.scale >= 34")
    for last in (app.root.locator(".commands > *").last, app.field("Discount γ, typed")):
        expect(last).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("width", "height"), [(360, 640), (640, 360)])
def test_a_shared_world_can_be_read_and_stepped_on_a_phone(app, visit, width, height):
    app.example("4×3, CS188").click("Share")
    screen = {"viewport": {"width": width, "height": height}, "has_touch": True, "is_mobile": True}
    phone = visit(app.field("Link").input_value(), **screen).wait(panel=True)
    box = phone.grid.bounding_box()
    assert box["width"] * box["height"] >= width * height / 2
    assert phone.state("app.camera.scale") > 60
    phone.page.touchscreen.tap(*phone.pixels((0, 2))[0])
    term = phone.root.locator(".card .term").first
    expect(term).to_be_in_viewport()
    assert type_size(term) >= 13 and phone.grid.bounding_box() == box
    phone.click("Step forward")
    assert step(phone) == 0 and phone.document == app.document
    phone.view("Learn").field("Menu").click()
    phone.field("Hide values").check()
    phone.click("Export")
    phone.sees("World file")


@pytest.mark.parametrize("width", [1100, 1366])
def test_no_brush_tool_or_selection_moves_the_stage(visit, width):
    app = visit(viewport={"width": width, "height": 700})
    box = app.grid.bounding_box()
    for name in ("Wind", "Hazard", "Portal", "Fill", "River", "Inspect"):
        app.click(name)
        assert app.grid.bounding_box() == box
    app.drag((3, 5))
    app.sees("Cell (3, 5) · river")
    assert app.view("Policy").grid.bounding_box() == box


@pytest.mark.every_browser
def test_a_stroke_outside_the_grid_paints_nothing(blank):
    blank.paint("Wall", (0, 3), (-1, 3), (-1, 6), (0, 6), steps=4)
    assert blank.document["map"][0] == "S..#..#"


def test_a_refused_portal_target_says_why_and_leaves_the_next_drag_alone(blank):
    blank.paint("Wall", (2, 2))
    blank.paint("Portal", (1, 1), (2, 2))
    blank.sees("not on a wall")
    blank.drag((3, 3), (4, 4))
    blank.drag((0, 5))
    blank.drag((3, 0), (4, 0))
    targets = [blank.tile(*cell)["to"] for cell in ((1, 1), (3, 3), (0, 5), (3, 0))]
    assert targets == [[], [[4, 4]], [], [[4, 0]]]


@pytest.mark.every_browser
def test_rectangle_and_start_work_from_the_keyboard(blank):
    blank.grid.focus()
    for key in ["ArrowDown", "ArrowRight", "w", "x", "Enter", "ArrowRight", "ArrowDown", "Enter"]:
        blank.page.keyboard.press(key)
    for key in ["ArrowDown", "s", "Shift+ArrowRight"]:
        blank.page.keyboard.press(key)
    assert blank.document["map"][:3] == [".##....", ".##....", "...S..."]
