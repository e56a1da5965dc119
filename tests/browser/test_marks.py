"""Labels, numbers and zoom, as the page's own canvas draws them."""

import pytest

from tests.asking import document

WRITTEN = """async () => {
    const [context, seen] = [CanvasRenderingContext2D.prototype, []];
    const {fillText} = context;
    context.fillText = function (text, x, y) {
        seen.push({text, x, y, size: +this.font.match(/([\\d.]+)px/)[1]});
        fillText.call(this, text, x, y);
    };
    document.fonts.dispatchEvent(new Event("loadingdone")); // Everything is painted again.
    await new Promise(requestAnimationFrame);
    context.fillText = fillText;
    return seen;
}"""


def written(app):
    return app.wait().root.evaluate(WRITTEN)


def test_the_show_menu_sets_labels_and_decimals_and_a_reload_keeps_them(app):
    app.open(document("cs188-bridge"))
    app.more("Show")
    app.choose("Cell labels", "(x, y) from 1")
    app.choose("Decimals", "3")
    app.state("app.select(8)")
    app.sees("Cell (2, 2) · floor")
    app.sees("Cell (2, 2): floor, the start. Value −17.280.")
    app.page.wait_for_timeout(1000)
    app.page.reload()
    texts = {one["text"] for one in written(app)}
    assert {"−17.280", "7"} <= texts and "0" not in texts


def test_a_revealed_value_reads_from_the_back_and_moves_nothing(visit):
    app = visit(viewport={"width": 1280, "height": 720})
    app.click("Present")
    app.state("app.show({hidden: true})")
    app.state("app.select(68)")
    app.sees("Cell (5, 3) · floor")
    app.page.wait_for_timeout(1000)  # The sidebar slides away.
    before = app.pixels((0, 0), (8, 12))
    app.drag((5, 4))
    sizes = {one["text"]: one["size"] for one in written(app)}
    assert sizes["1.30"] >= 28 and sizes["1.02"] >= 22
    assert app.pixels((0, 0), (8, 12)) == before


def test_values_show_on_a_phone(app):
    app.open(document("russell-norvig-3rd"))
    app.grid.evaluate("board => Object.assign(board.style, {width: '340px', height: '320px'})")
    app.wait("app.camera.view.width === 340")
    assert {one["text"]: one["size"] for one in written(app)}["0.705"] >= 18


@pytest.mark.parametrize("labels", ["rows", "xy"])
def test_the_wheel_holds_the_point_and_labels_stay_in_view(app, labels):
    app.open({"map": ["." * 60] * 6})
    app.state(f"app.show({{labels: '{labels}'}})")
    fitted, [pointer] = app.wait().pixels((0, 0), (5, 59)), app.pixels((0, 45))
    app.page.mouse.move(*pointer)
    for turn in [-120] * 10 + [120] * 2:
        zoom = app.state("app.camera.zoom")
        app.page.mouse.wheel(0, turn)
        app.wait(f"app.camera.zoom !== {zoom}")
        # The browser gives a wheel's position in whole pixels.
        slack = 1 + app.state("app.camera.zoom")
        assert app.pixels((0, 45))[0] == pytest.approx(pointer, abs=slack)
    view = app.state("app.camera.view")
    seen = {
        one["text"]
        for one in written(app)
        if one["size"] == 12 and 0 < one["x"] < view["width"] and 0 < one["y"] < view["height"]
    }
    assert {"45", "0" if labels == "rows" else "6"} <= seen
    app.click("Fit")
    assert app.pixels((0, 0), (5, 59)) == fitted
