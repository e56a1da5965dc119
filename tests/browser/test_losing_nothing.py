import json
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Server
from tests.formats.test_stored import STORED

RECENT = "document.querySelector('.gm').app.drawings.recent()"
SLOW_SOLVER = """
import sys, time
from gridmdp import cli
from gridmdp.views import study
solve = study.solve
study.solve = lambda mdp, **how: time.sleep(0.3) or solve(mdp, **how)
cli.main(["--no-browser", "--port", sys.argv[1]])
"""


def test_fifty_rapid_strokes_against_a_slow_solver(visit):
    with Server([sys.executable, "-c", SLOW_SOLVER]) as slow:
        app = visit(slow.url).open({"map": ["S" + "." * 9, *["." * 10] * 5]})
        app.click("Goal")
        for pixel in app.pixels(*[(row, column) for row in range(1, 6) for column in range(10)]):
            app.page.mouse.click(*pixel)
        assert app.document["map"][1:] == ["G" * 10] * 5
        assert app.values == [1] * 10 + [0] * 50


@pytest.mark.every_browser
def test_a_reload_straight_after_a_stroke(blank):
    blank.paint("Wall", (2, 0), (2, 6))
    blank.page.reload()
    assert blank.wait().document["map"][2] == "#######"
    expect(blank.field("Rows")).to_have_value("5")


def test_a_drawing_too_large_for_the_tabs_own_storage(app):
    mixed = dict.fromkeys("NESW", 0.25) | {"N": 0.2500000000000001, "S": 0.24999999999999997}
    app.open({"map": ["." * 300] * 300, "policy": [[mixed] * 300] * 300})
    assert app.page.evaluate("sessionStorage.getItem('gridmdp.document')") is None
    app.page.reload()
    assert app.wait().state("state.document.policy[299][299]") == mixed


def test_a_server_restart_with_a_stroke_while_it_is_down(visit):
    server = Server()
    with server:
        app = visit(server.url).open({"map": ["S..."]})
        app.click("Goal")
        [pixel] = app.pixels((0, 3))
    app.page.mouse.click(*pixel)
    app.sees("Your drawing is safe")
    with server:
        assert app.values == pytest.approx([0.81, 0.9, 1, 0])
        expect(app.page.get_by_role("button", name="Examples")).to_be_enabled()
        app.page.wait_for_timeout(1000)
        expect(app.page.locator(".stApp")).to_have_attribute("data-test-script-state", "notRunning")
        app.type("Each step", -1)
        assert app.wait("state.document.step_reward === -1").document["map"] == ["S..G"]


def test_tabs_keep_their_own_drawings_and_a_new_one_recovers_them(visit):
    first = visit().open({"name": "First", "map": ["S..."]})
    second = visit(beside=first).open({"name": "Second", "map": ["S..."]})
    for app, brush in ((first, "Goal"), (second, "Hazard")):
        app.paint(brush, (0, 3))
    for app, row in ((first, "S..G"), (second, "S..H")):
        app.page.reload()
        assert app.wait().document["map"] == [row]
    first.page.close()
    third = visit(beside=second)
    third.sees("You have a drawing from before.")
    third.click("Recent drawings")
    third.page.get_by_role("button", name="First").first.click()
    assert third.wait("state.document.name === 'First'").document["map"] == ["S..G"]


def test_a_duplicated_tab_gets_an_autosave_of_its_own(blank):
    with blank.page.expect_popup() as popup:
        blank.page.evaluate("window.open(location.href)")
    copy = popup.value.locator(".gm").evaluate("({app}) => [app.state.id, app.state.document.map]")
    assert copy[1] == blank.document["map"] and copy[0] != blank.state("state.id")


def test_a_cleared_drawing_can_be_found_after_a_reload(app):
    app.paint("Wall", (2, 2))
    drawn = app.document
    app.click("Clear the drawing")
    app.page.reload()
    app.wait().click("Recent drawings")
    app.page.get_by_role("button", name="The valley").first.click()
    assert app.wait("state.document.name").document == drawn


def test_what_is_typed_just_before_a_stroke_is_kept_too(blank):
    blank.click("Wall")
    for label, text, row in (("Discount γ, typed", "0.5", 1), ("Each step", "-2", 2)):
        blank.field(label).fill(text)
        blank.drag((row, 0), (row, 6), steps=40)
    document = blank.wait("state.document.step_reward === -2").document
    assert document["gamma"] == 0.5 and document["map"][1:3] == ["#######"] * 2


def test_cropping_after_growing_keeps_the_whole_drawing_in_recent(blank):
    blank.paint("Goal", (0, 6))
    blank.type("Rows", 6)
    blank.wait("state.document.map.length === 6").type("Columns", 2)
    blank.wait("state.document.map[0].length === 2")
    assert [saved["document"]["map"][0] for saved in blank.page.evaluate(RECENT)] == [
        "S.",
        "S.....G",
    ]


def test_the_world_file_downloads_with_the_server_gone(blank):
    blank.page.route("**/ask", lambda route: route.abort())
    blank.paint("Goal", (0, 6))
    assert json.loads(blank.export("World file"))["map"][0] == "S.....G"


@pytest.mark.every_browser
def test_a_link_leaves_the_visitors_own_drawing_one_undo_away(visit):
    sender, visitor = visit(), visit().open({"name": "Mine", "map": ["S.G"]})
    sender.click("Share")
    link = sender.field("Link").input_value()
    visitor.page.goto(link[:-9])
    visitor.sees("This link is damaged")
    assert visitor.document["name"] == "Mine"
    visitor.page.goto(link)
    visitor.wait("state.document.name === 'The valley'").click("Undo")
    assert visitor.document["name"] == "Mine"


def test_a_version_1_autosave_opens(app):
    saved = json.loads((STORED / "1.autosave.json").read_text())
    store = """(saved) => new Promise((done) => {
        indexedDB.open('gridmdp').onsuccess = ({target}) => {
            const writing = target.result.transaction('drawings', 'readwrite');
            writing.objectStore('drawings').put(saved).onsuccess = () => done();
        };
    })"""
    app.page.evaluate(store, saved)
    app.page.reload()
    app.click("Open it")
    assert app.wait("state.document.name === 'Every rule'").document == saved["document"]


def test_full_storage_is_announced_until_it_has_room_and_offers_a_download(app, server):
    app.page.evaluate("() => { navigator.storage.persist = async () => (window.asked = true); }")
    devtools = app.page.context.new_cdp_session(app.page)
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": server.url, "quotaSize": 1})
    warning = app.page.get_by_role("alert").filter(has_text="is not being saved")
    app.paint("Wall", (2, 2))
    expect(warning).to_be_visible()
    with app.page.expect_download() as download:
        app.click("Download it")
    assert json.loads(download.value.path().read_text()) == app.document
    app.drag((2, 3))
    expect(warning).to_be_visible()
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": server.url})
    app.drag((2, 4))
    expect(warning).to_have_count(0)
    assert app.page.evaluate(RECENT)[0]["document"]["map"] == app.document["map"]
    assert app.page.evaluate("window.asked")


@pytest.mark.parametrize("label", ["Name", "Notes"])
def test_words_being_typed_survive_a_reload_and_are_one_undo_step(blank, label):
    blank.more("Untitled")
    blank.field(label).press_sequentially("Week two")
    blank.click("Undo")
    assert label.lower() not in blank.document
    blank.more("Untitled")
    blank.field(label).press_sequentially("Week three")
    blank.page.reload()
    assert blank.wait().document[label.lower()] == "Week three"


def test_undoing_out_of_a_drawing_leaves_it_whole_in_recent(blank):
    blank.open({"name": "Later", "map": ["S..."]})
    blank.paint("Wall", (0, 1))
    blank.paint("Goal", (0, 3))
    for _ in range(3):
        blank.click("Undo")
    blank.wait().paint("Hazard", (0, 6))
    kept = [saved["document"]["map"][0] for saved in blank.page.evaluate(RECENT)]
    assert sorted(kept) == ["S#.G", "S.....H"]
