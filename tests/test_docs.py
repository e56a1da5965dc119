"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

import gridmdp

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [block for page in PAGES for block in pattern.findall(page.read_text("utf-8"))]


@pytest.mark.parametrize("code", blocks("python"), ids=lambda _: "")
def test_python_examples(code):
    assert "assert" in code
    exec(code, {})


@pytest.mark.parametrize("line", re.findall(r"^gridmdp .*", "".join(blocks("sh")), re.MULTILINE))
def test_commands(line, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, out, err = run(*shlex.split(line)[1:])
    assert (status, err) == (0, "") and (out or list(tmp_path.iterdir()))


@pytest.mark.filterwarnings("ignore::gridmdp.InputNotice")
@pytest.mark.parametrize(
    "text", blocks("json") + [b for b in blocks("text") if "gridmdp" not in b], ids=lambda _: ""
)
def test_sample_files(text):
    assert gridmdp.solve(gridmdp.loads(text)).status == "converged"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_tutorials_learner_finds_the_best_way():
    river = {"kind": "river", "direction": "S", "chance": 0.3}
    world = {"map": [".....", "..~..", "S.~.G", "..H.."], "tiles": {"~": river}, "gamma": 0.8}
    learned = gridmdp.learn(world, "q-learning", episodes=1000).policy
    assert round(gridmdp.evaluate(world, learned).start_value, 3) == 0.261
