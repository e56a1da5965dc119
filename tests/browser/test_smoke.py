"""A little of the whole page, which `run.py oldest` also runs."""

from playwright.sync_api import expect


def test_the_gallery_every_view_and_a_download(app):
    app.click("Examples")
    app.click("Random maze")
    app.wait("state.document.map.length === 25").sees("Converged")
    app.example("Frozen lake 4×4").paint("Wall", (0, 3))
    assert app.wait().document["map"][0] == "S..#"
    for view in ("Policy", "Simulate", "Predict", "Learn"):
        app.view(view).wait(panel=True)
        assert not app.state("state.error")
    expect(app.page.locator(".chart .traces").first).to_be_visible()
    assert b'"S..#"' in app.export("World file")
    app.click("Share")
    expect(app.page.get_by_alt_text("QR code of the link")).to_be_visible()
    expect(app.page.get_by_test_id("stException")).to_have_count(0)
