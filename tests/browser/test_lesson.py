"""A lesson in one file: from the Export dialog, to a disk, a sandboxed frame and a phone."""

import html

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import gridmdp
from gridmdp.service import recording
from tests.asking import ask, document
from tests.browser.driver import App

NASTY = '</script><img src=x onerror="window.hacked=1"><!-- <script> {data} &amp;'
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "color_scheme": "dark"}


@pytest.fixture
def from_disk(browser, tmp_path):
    """Opens a page's bytes with the network off, and sees that it asks for nothing."""
    opened = []

    def from_disk(contents, **options):
        (path := tmp_path / f"{len(opened)}.html").write_bytes(contents)
        page = browser.new_context(offline=True, **options).new_page()
        complaints = []
        page.on("console", lambda message: complaints.append(message.text))
        opened.append((App(page, path.as_uri()), complaints))
        return opened[-1][0].wait(panel=True)

    yield from_disk
    for lesson, complaints in opened:
        lesson.page.context.close()
        assert lesson.problems == complaints == []
        assert [url for url in lesson.requests[1:] if not url.startswith("data:")] == []


def lesson_of(doc, **showing):
    return ask("export", doc, details={"name": "html"}, **showing)["contents"]


def test_from_the_dialog_to_a_disk_and_back_to_the_app(app, server, visit, from_disk):
    app.open(document("cs188") | {"name": NASTY, "notes": NASTY})
    app.state("app.show({step: 2, selected: 2, labels: 'xy', decimals: 2})")
    app.click("Export")
    app.write("Link to the app", server.url)
    with app.page.expect_download() as download:
        app.page.get_by_role("button", name="Lesson").click()
    lesson = from_disk(download.value.path().read_bytes())
    page, press, card = lesson.page, lesson.page.keyboard.press, lesson.root.locator(".card")

    assert page.title() == page.locator("h1").inner_text() == NASTY
    assert page.locator(".lesson").inner_text() == NASTY and not page.evaluate("window.hacked")
    assert page.evaluate("document.fonts.ready.then((all) => [...all][0].status)") == "loaded"
    # The numbers of CS188's slides.
    expect(card).to_contain_text("Cell (3, 3)")
    expect(card).to_contain_text("V = 0.72")
    press("PageDown")
    expect(card).to_contain_text("V = 0.78")
    lesson.drag((1, 2))
    expect(card).to_contain_text("V = 0.43")
    lesson.click("Play")
    assert round(lesson.wait("state.showing.step === null").values[8], 2) == 0.49

    lesson.field("Discount γ").press("Home")
    assert lesson.wait("state.document.gamma === 0").values[2] == 0
    lesson.field("Discount γ").press("End")
    assert round(lesson.wait("state.document.gamma === 1").values[8], 4) == 1
    lesson.root.locator(".chart .drawing").click()
    lesson.wait("state.showing.step > 0")
    expect(lesson.root.locator(".playhead")).to_be_visible()

    before = lesson.document
    lesson.grid.focus()
    for key in ("w", "Enter", "Shift+ArrowLeft", "q", "2", "Control+z", "d"):
        press(key)
    lesson.drag((0, 0), (0, 1))
    assert lesson.wait().document == before
    assert lesson.state("[state.showing.revealed, state.showing.wedges]") == [[0, 1], False]
    named = "(all) => all.map((one) => one.ariaLabel ?? one.textContent)"
    assert set(lesson.root.locator("button:visible, a").evaluate_all(named)) <= {
        *("Zoom in", "Zoom out", "Fit", "Help", "Open in gridmdp", "Present", "Close the backup"),
        *("To the beginning", "Step back", "Play", "Step forward", "To the end"),
    }
    live = visit(page.get_by_role("link", name="Open in gridmdp").get_attribute("href"))
    live.wait("state.showing.step === 2 && state.document.gamma === 0.9")


def test_a_long_timeline_stops_only_at_what_was_recorded(from_disk, monkeypatch):
    monkeypatch.setattr(recording, "TERMS", 2000)
    doc, shown = document("cs188"), {"view": "learn", "episodes": 200}
    lesson = from_disk(lesson_of(doc, step=50, beat=2, **shown), **PHONE)
    assert lesson.state("[state.dark, state.frame.at]") == [True, [50, 2]]
    expect(lesson.field("Discount γ")).to_be_in_viewport(ratio=1)
    assert lesson.page.evaluate("document.documentElement.scrollWidth") == 360
    assert [each["id"] for each in Axe().run(lesson.page).response["violations"]] == []

    def walked(button, end):
        moments = []
        while (at := lesson.wait().state("[state.showing.step, state.showing.beat]"))[0] != end:
            lesson.wait(
                "String(state.frame.at) === String([state.showing.step, state.showing.beat])"
            )
            moments.append(at)
            lesson.click(button)
        return moments

    lesson.page.keyboard.press("Home")
    onward = walked("Step forward", None)
    assert onward == sorted(onward) and [50, 2] in onward and len(onward) < 30
    lesson.click("Step back")
    assert walked("Step back", 0) == onward[:0:-1]
    lesson.field("Timeline").fill("120")
    step = lesson.wait().state("state.showing.step")
    assert [step, 0] in onward or step is None
    live = ask("scene", doc, step=step, **shown)["frame"]["values"]
    assert lesson.values == pytest.approx(live.tolist(), nan_ok=True)


def test_a_diagram_in_a_sandboxed_frame_where_storage_throws(browser):
    contents = lesson_of(document("weather"), view="predict", matrix="power", horizon=5, step=1)
    with browser.new_context(offline=True) as context:
        page, problems = context.new_page(), []
        page.on("pageerror", lambda error: problems.append(error))
        framed = f'sandbox="allow-scripts" srcdoc="{html.escape(contents.decode())}"'
        page.set_content(f'<iframe width="1100" height="600" {framed}></iframe>')
        slide = page.frame_locator("iframe")
        expect(slide.get_by_role("heading", name="T to the power 1")).to_be_visible()
        storage = "() => { try { return localStorage.length } catch ({ name }) { return name } }"
        assert slide.locator(".gm").evaluate(storage) == "SecurityError"
        slide.get_by_role("button", name="Present").click()
        page.keyboard.press("ArrowRight")
        expect(slide.get_by_role("heading", name="T to the power 2")).to_be_visible()
        cells = slide.locator(".chart .cell").all_text_contents()
        matrix = gridmdp.chain(gridmdp.example("weather")).matrix.toarray()
        assert list(map(float, cells)) == pytest.approx((matrix @ matrix).ravel(), abs=5e-4)
        assert problems == []
