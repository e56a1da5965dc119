"""What a pointer and the keyboard can do with a chart."""

from playwright.sync_api import expect

from tests.asking import document


def point_at(app, across, down):
    plot = app.page.locator(".chart .drawing").first
    box = plot.bounding_box()
    plot.hover(position={"x": across * box["width"], "y": down * box["height"]})
    return plot.locator(".readout")


def test_the_pointer_reads_numbers_and_the_legend_puts_curves_away(app):
    app.open(document("cs188")).state("app.show({'options.solve.all_methods': true})")
    app.wait("state.panel?.blocks[0].figure.data.length === 3", panel=True)
    readout = point_at(app, 0.01, 0.5)
    # Every value starts at zero, and an exit is worth 1.
    expect(readout).to_contain_text("sweep 0Value iteration1In place1")
    curves = app.page.locator(".chart .traces path")
    for count in (2, 3):
        app.page.locator(".chart").get_by_role("button", name="In place").press("Enter")
        expect(curves).to_have_count(count)
    app.grid.hover()
    expect(readout).to_be_empty()

    table = {"states": ["<b>sun", "rain"], "actions": ["wait"], "gamma": 0.9}
    rows = [[0, 0, 0, 0.75, 1], [0, 0, 1, 0.25, 1], [1, 0, 1, 1, 0]]
    states = [{"name": name} for name in table["states"]]
    app.open(
        {
            "format": "gridmdp.mdp",
            "version": 1,
            **table,
            "states": states,
            "start": [[0, 1]],
            "transitions": rows,
        }
    )
    app.view("Predict").click("Matrix T")
    app.sees("T: one row for each current state")
    expect(point_at(app, 0.9, 0.1)).to_have_text("<b>sun to rain0.25")


def test_returns_of_any_size_are_spread_out_and_labelled_apart(app):
    slip = {"left": 0.1, "right": 0.1}
    tiny = {"map": ["S" + "." * 29, *["." * 30] * 28, "." * 29 + "G"], "gamma": 0.6}
    rich = {"map": ["S..", "..G"], "gamma": 1, "step_reward": -0.04}
    rich["tiles"] = {"G": {"kind": "goal", "reward": 1e6}}
    for world in (tiny, rich):
        app.open(document(world | {"slip": slip})).view("Simulate").wait(panel=True)
        expect(app.page.locator(".chart .traces path").nth(3)).to_be_attached()
        labels = app.page.locator(".chart .tick[transform]").all_text_contents()
        assert len(set(labels)) == len(labels) > 1
