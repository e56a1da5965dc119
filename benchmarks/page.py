"""The page in Chromium: how soon an edit is answered in each view, and frames per second."""

import json
import random
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.layers import keys_and_coins, racetrack
from benchmarks.timing import heading, row
from benchmarks.worlds import make_world
from tests.browser.driver import App, Server, launch_browser

USUAL_VIEWS = ("Solve", "Policy", "Simulate", "Predict", "Learn")
VIEWS = (*USUAL_VIEWS, "Belief", "Check")
WARM_UP_MS = 8000


def run(seed: int, quick: bool) -> None:
    with Server() as server, sync_playwright() as playwright:
        page = launch_browser(playwright).new_page(viewport={"width": 1366, "height": 768})
        page.add_init_script(path=Path(__file__).with_suffix(".js"))
        app = App(page, server.url).skip_invitation()
        page.wait_for_timeout(WARM_UP_MS)
        heading(
            "Median ms",
            "Ink",
            "No solving",
            *VIEWS,
            "Playback fps",
            "Scrubbing fps",
            "Updates fps",
            "Episodes fps",
        )
        for side in (50,) if quick else (50, 200):
            app.view("Solve").open(make_world("rocks", side, 0.99, seed).to_data()).wait(panel=True)
            rates = [
                page.evaluate("scrubbing => measure.rates(scrubbing)", on) for on in (False, True)
            ]
            app.click("To the end")
            idle = median(page.evaluate("measure.idleTrip()") for _ in range(21))
            times = [
                _strokes(app, view, side, random.Random(f"{seed} {view}")) for view in USUAL_VIEWS
            ]
            app.click("Start again")
            app.type("Episodes", 3000)
            for speed in ([60, True], [300, False]):
                app.wait(panel=True)
                rates.append(page.evaluate("speed => measure.rates(false, ...speed)", speed))
            app.type("Episodes", 1000)
            app.state("app.update({ speed: 4, byBeats: true })")
            for view in VIEWS[len(times) :]:
                _give_what_it_needs(app, view, side)
                times.append(_strokes(app, view, side, random.Random(f"{seed} {view}")))
            app.state("app.update({ showing: app.host.setup.showing })")
            answers = [f"{solved:.0f}" for _, solved in times]
            answers[0] += f" ({times[0][1] / idle:.1f}×)"
            frames = [f"{drawn:.0f} ({steps:.0f} new)" for drawn, steps in rates]
            row(
                f"{side}×{side}",
                f"{max(ink for ink, _ in times):.0f}",
                f"{idle:.0f}",
                *answers,
                *frames,
            )
        heading("A stroke in Solve", "Median ms")
        for name, world in (
            ("20×20, two keys and four coins", keys_and_coins(seed)),
            ("143×143, plain", make_world("open", 143, 0.99, seed).to_data()),
            ("35×35 racetrack at speed 4", racetrack(35, 4)),
        ):
            app.view("Solve").open(world)
            row(name, f"{_strokes(app, 'Solve', len(world['map']), random.Random(seed))[1]:.0f}")


def _give_what_it_needs(app: App, view: str, side: int) -> None:
    """Belief needs a sensor, and Check someone's value for every cell."""
    if view == "Belief":
        app.state("app.history.edit({ ...state.document, sensor: { kind: 'walls', error: 0.1 } })")
    else:
        values = {
            f"({r}, {c})": -(r + c) / (2 * side + 1) for r in range(side) for c in range(side)
        }
        app.state(f"app.show({json.dumps({'options.check.values': values})})")


def _strokes(app: App, view: str, side: int, rng: random.Random) -> tuple[float, float]:
    if app.view(view).state("state.scene.timeline.unit"):
        app.click("To the end")
    app.click("Wall")
    floor = [
        (r, c)
        for r, cells in enumerate(app.document["map"])
        for c in range(side)
        if cells[c] == "."
    ]
    # A pointer is only so exact, so aim at floor with floor all round.
    clear = set(floor)
    roomy = [
        (r, c)
        for r, c in floor
        if all((r + a, c + b) in clear for a in (-1, 0, 1) for b in (-1, 0, 1))
    ]
    samples = []
    for pixel in app.pixels(*rng.sample(roomy, 15)):
        app.wait().page.wait_for_timeout(600 + rng.randrange(17))
        app.page.evaluate("measure.watchStroke()")
        app.page.mouse.click(*pixel)
        samples.append(app.page.evaluate("measure.stroke"))
    return median(ink for ink, _ in samples), median(solved for _, solved in samples)
