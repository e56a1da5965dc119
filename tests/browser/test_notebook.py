"""Two widgets in a real JupyterLab, on loopback."""

import json
import os
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.driver import ROOT, App, Server

TOKEN = "for-this-test"
CELLS = [
    "import gridmdp\nfirst = gridmdp.widget(['S..G', '....'], height=460)\nfirst",
    "second = gridmdp.widget(gridmdp.example('cs188'), height=460)\nsecond",
    "",
]
SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
}
# Counts the listeners that a canvas leaves on the window and the document.
COUNTING = """
window.canvasListeners = new Set();
for (const target of [window, document, document.fonts]) {
  const add = target.addEventListener;
  target.addEventListener = (name, listener, options) => {
    if (new Error().stack.includes("blob:")) {
      const entry = { name };
      canvasListeners.add(entry);
      options?.signal?.addEventListener("abort", () => canvasListeners.delete(entry));
    }
    add.call(target, name, listener, options);
  };
}
"""


@pytest.fixture
def lab(browser, tmp_path):
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"cells": [blank | {"source": source} for source in CELLS], "metadata": kernel}
    notebook |= {"nbformat": 4, "nbformat_minor": 4}
    (tmp_path / "two.ipynb").write_text(json.dumps(notebook))
    for plugin, settings in SETTINGS.items():
        path = tmp_path / "settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(settings))
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTERLAB_WORKSPACES_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(tmp_path / name) for name in folders}
    environment |= {"JUPYTERLAB_SETTINGS_DIR": str(tmp_path / "settings"), "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += [f"--IdentityProvider.token={TOKEN}", "--expose-app-in-browser", "--log-level=ERROR"]
    command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--port"]
    with (
        Server(command, tmp_path, environment, health="/api") as server,
        browser.new_context(viewport={"width": 1366, "height": 1500}) as context,
    ):
        context.add_init_script(COUNTING)
        page = context.new_page()
        page.goto(f"{server.url}/lab/tree/two.ipynb?token={TOKEN}", timeout=120_000)
        yield Lab(page)


class Lab:
    def __init__(self, page):
        self.page, self.cells = page, page.locator(".jp-Notebook .jp-Cell")
        page.set_default_timeout(120_000)
        page.wait_for_function(
            "() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
            "?.status === 'idle'"
        )

    def command(self, name, **arguments):
        run = "async ([name, given]) => void (await jupyterapp.commands.execute(name, given))"
        self.page.evaluate(run, [name, arguments])

    def canvases(self):
        expect(self.page.locator(".gm")).to_have_count(2, timeout=120_000)
        return [App(self.page, within=f".jp-Notebook .jp-Cell >> nth={n}") for n in (0, 1)]

    def run(self, code):
        """In the last cell, as a person would. Gives what it prints."""
        self.cells.nth(2).locator(".cm-content").fill(f"{code}\nprint('done')")
        self.command("notebook:run-cell")
        output = self.cells.nth(2).locator(".jp-OutputArea")
        expect(output).to_contain_text("done")
        return output.inner_text().strip().removesuffix("done").strip()


def test_two_widgets(lab):
    page, press = lab.page, lab.page.keyboard.press
    looks = "(it) => ['font', 'margin', 'display'].map((name) => getComputedStyle(it)[name])"
    page.evaluate("document.body.insertAdjacentHTML('beforeend', '<h2 class=\"row card\">x</h2>')")
    plain = page.locator("body > h2").evaluate(looks)
    lab.command("notebook:run-all-cells")
    first, second = lab.canvases()
    assert page.locator("body > h2").evaluate(looks) == plain
    assert round(second.values[2], 2) == 0.85
    expect(second.root.locator(".chart .traces path").first).to_be_attached()

    # Python follows the brush, and γ, of the one that was touched.
    lab.run("heard = []\nfirst.observe(lambda change: heard.append(change.new.gamma), 'world')")
    first.paint("Wall", (0, 1))
    first.type("Discount γ, typed", 0.5)
    seen = "print(first.world.map[0], first.mdp.n_states, first.solution.start_value, heard[-1])"
    assert lab.run(f"{seen}\nprint(second.world.gamma)").split() == [
        *("S#.G", "7", "0.0625", "0.5", "0.9")
    ]
    assert first.values[0] == 0.0625

    # Each has its keys, and the notebook has its own.
    first.grid.focus()
    for key in ("d", "d", "a", "x", "m", "g", "F7"):
        press(key)
    first.root.locator(".status").click()
    for key in ("d", "d", "b", "j"):
        press(key)
    expect(page.locator(".jp-Notebook .jp-CodeCell")).to_have_count(3)
    assert [app.state("state.brush") for app in (first, second)] == ["goal", "river"]
    first.drag((1, 1))
    press("Control+z")
    assert first.document["map"] == ["S#.G", "...."]
    lab.cells.nth(2).locator(".jp-InputPrompt").click()
    for key in ("w", "b"):
        press(key)
    expect(lab.cells).to_have_count(4)
    assert [app.state("state.brush") for app in (first, second)] == ["goal", "river"]

    # Setting the world redraws it, and can be undone.
    lab.run("first.world = ['S.H', '..G']")
    first.wait("state.document.map[0] === 'S.H'")
    first.grid.focus()
    press("Control+z")
    assert lab.run("print(first.world.map[0])") == "S#.G"

    mine = "mine = second.solution.values.copy()\nmine[0] += 0.2\n"
    said = lab.run(f"{mine}print(second.check(mine, ['EEE.', 'N#W.', 'NWNW']))")
    assert said == "Differences(values=['(0, 0)'], policy=['(1, 2)'])"
    second.wait("state.showing.view === 'check'", panel=True)
    assert second.state("[...state.findings[0].places]") == [0, 6]
    expect(first.root.get_by_role("tab", name="Check")).to_have_count(0)

    lab.command("apputils:change-theme", theme="JupyterLab Dark")
    second.wait("state.dark")
    assert first.problems == []
    assert [
        url for url in first.requests if not url.startswith(("http://127", "blob:", "data:"))
    ] == []

    # Another view of a widget opens on what is on show, and the two share their strokes.
    lab.run("display(second)")
    again = App(page, within=".jp-Notebook .jp-Cell >> nth=2")
    again.wait("state.showing.view === 'check' && state.dark")
    again.type("Discount γ, typed", 0.7)
    second.wait("state.document.gamma === 0.7")

    assert page.evaluate("canvasListeners.size") > 10
    lab.command("notebook:clear-all-cell-outputs")
    expect(page.locator(".gm")).to_have_count(0)
    assert page.evaluate("[...canvasListeners].map(({ name }) => name)") == []

    # A drawing outlasts its widget.
    lab.run("display(gridmdp.widget(['S.G']))")
    fresh = App(page, within=".jp-Notebook .jp-Cell >> nth=2")
    recent = fresh.state(
        "app.drawings.recent(10).then((all) => all.map((one) => one.document.map))"
    )
    assert ["S#.G", "...."] in recent
