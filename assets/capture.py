"""Retakes the manual's screenshot and the README's animation from the real app."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.driver import App, Server, launch_browser

HERE = Path(__file__).parent
ANIMATION_SIZE = 1024, 576


def capture(app: App) -> None:
    page, frames, durations = app.page, [], []

    def snap(milliseconds: int, settle: int = 260) -> None:
        app.wait().page.wait_for_timeout(settle)
        picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
        frames.append(picture.resize(ANIMATION_SIZE, Image.Resampling.LANCZOS))
        durations.append(milliseconds)

    def step(count: int) -> None:
        app.wait(panel=True).click("To the beginning")
        for _ in range(count):
            snap(200)
            page.keyboard.press("PageDown")

    snap(1500, settle=2000)
    first, *rest = app.pixels((2, 8), (2, 9), (2, 10), (2, 11), (3, 11), (4, 11), (5, 11))
    page.mouse.move(*first)
    page.mouse.down()
    for pixel in rest:
        page.mouse.move(*pixel, steps=4)
        snap(220)
    page.mouse.up()
    snap(1000, settle=600)
    step(20)
    app.view("Simulate").type("Agents", 300)
    step(18)
    # One palette and no dithering let each frame store only what changed.
    sheet = Image.new("RGB", (ANIMATION_SIZE[0], 3 * ANIMATION_SIZE[1]))
    for number, frame in enumerate((frames[0], frames[15], frames[-6])):
        sheet.paste(frame, (0, number * ANIMATION_SIZE[1]))
    palette = sheet.quantize(200, Image.Quantize.MAXCOVERAGE, kmeans=2)
    frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    frames[0].save(
        HERE / "demo.gif", save_all=True, append_images=frames[1:], duration=durations, loop=0
    )

    app.view("Solve").click("Undo")
    app.paint("Inspect", (3, 5))
    app.wait(panel=True).page.wait_for_timeout(1000)
    page.screenshot(path=HERE / "screenshot.png")


if __name__ == "__main__":
    with Server() as server, sync_playwright() as playwright:
        tab = launch_browser(playwright).new_page(viewport={"width": 1366, "height": 768})
        capture(App(tab, server.url))
