"""How cells are cited and how many decimals values have, on the page and in what it exports."""

import json

import pytest

import gridmdp
from gridmdp.cli import main
from gridmdp.render.pen import number_text
from gridmdp.service.answers import answer
from gridmdp.views.exports import FORMATS
from tests.asking import ask, document
from tests.helpers import compiled, example
from tests.views.test_exports import BOOK, exported, texts

XY = {"labels": "xy"}


def test_a_card_cites_cells_as_russell_and_norvig_do():
    card = ask("card", BOOK, selected=8, **XY)["card"]
    assert card["title"].startswith("Cell (1, 1)")
    assert {line["to"] for line in card["actions"][0]["outcomes"]} == {"(1, 2)", "(1, 1)", "(2, 1)"}
    assert ask("card", BOOK, selected=8)["card"]["title"].startswith("Cell (2, 0)")


def test_captions_tables_and_diagrams_follow_the_labels():
    driving = {"view": "policy", "mode": "drive", "moves": [0]} | XY
    still = BOOK | {"slip": {}}
    assert "to (1, 2)" in ask("scene", still, **driving)["frame"]["caption"]
    assert ask("panel", still, **driving)["blocks"][1]["rows"][0][1:4] == ["(1, 1)", "N", "(1, 2)"]
    assert "cell (1, 3)" in ask("scene", BOOK, by_cell=True, step=1, **XY)["frame"]["caption"]
    assert "goal (4, 3)" in str(ask("panel", BOOK, view="predict", matrix="endings", **XY))
    assert ask("scene", BOOK, diagram=True, **XY)["board"]["names"][0] == "(1, 3)"


def test_the_key_follows_the_labels():
    key = gridmdp.export(example("sutton-barto-5x5"), "key", labels="xy").decode()
    assert "Cells are (x, y), from 1 at the bottom left. The start is (1, 5)." in key
    assert "which leads to (2, 1)" in key and "**State (5, 1)**" in key and "(0, " not in key
    assert "| y \\ x | 1 | 2 | 3 | 4 | 5 |\n| --- " in key and key.index("**5**") < key.index(
        "**1**"
    )


@pytest.mark.parametrize(
    "name", [name for name, it in FORMATS.items() if "labels" not in it.options]
)
def test_data_is_the_same_whatever_is_on_show(name):
    if name != "npz":  # A zip file holds the time.
        assert exported(name, decimals=1, **XY) == exported(name)
    with pytest.raises(gridmdp.InputError, match="'labels' does not apply"):
        gridmdp.export(example("cs188"), name, labels="xy")


def test_a_link_keeps_both():
    link = ask("share", BOOK, decimals=0, **XY)["link"]
    opened = answer(json.dumps({"ask": "open", "name": link.partition("#")[2]}).encode())
    assert opened["showing"].items() >= ({"decimals": 0} | XY).items()


@pytest.mark.parametrize(("decimals", "text"), [(0, "−17"), (2, "−17.28"), (6, "−17.280000")])
def test_decimals_reach_the_board_the_card_the_figure_and_the_key(decimals, text):
    scene = ask("scene", document("cs188-bridge"), selected=8, decimals=decimals)
    assert number_text(float(scene["frame"]["values"][8]), scene["scale"]["numbers"]) == text
    assert scene["card"]["result"] == f"V = {text}"
    bridge = example("cs188-bridge")
    assert text in texts(gridmdp.export(bridge, "svg", decimals=decimals))
    key = gridmdp.export(bridge, "key", decimals=decimals).decode()
    assert f"${text.replace('−', '-')}$ W" in key and "0.8 (0 + 0.9" in key


@pytest.mark.parametrize("wrong", [{"decimals": 7}, {"decimals": -1}, {"labels": "yx"}])
def test_other_choices_are_refused(wrong):
    with pytest.raises(gridmdp.InputError, match=next(iter(wrong))):
        gridmdp.export(example("cs188"), "svg", **wrong)


def test_the_command_line_takes_both(tmp_path):
    options = ["--labels", "xy", "--decimals", "1", "-o", str(tmp_path / "key.md")]
    main(["export", "example:cs188", *options])
    expected = gridmdp.export(example("cs188"), "key", labels="xy", decimals=1)
    assert (tmp_path / "key.md").read_bytes() == expected


def rules(source):
    lines = [text for text in texts(gridmdp.export(source, "svg", blank=True)) if " " in text]
    assert len(lines) <= 2
    return " · ".join(lines).split(" · ")


def test_a_handout_states_the_rules():
    assert rules(example("valley")) == [
        "γ = 0.9", "Actions N, E, S, W", "Slip 10% left, 10% right", "River carries 40% of moves",
        "Step reward −0.1", "Bump reward 0", "Rewards paid on entering a cell",
    ]  # fmt: skip
    assert "Rewards paid on leaving a cell" in rules(example("cs188"))
    gusty = {"w": {"kind": "wind", "direction": "N", "gust": 0.5}}
    assert "Wind adds 1 (±1 in 50% of moves)" in rules(compiled("Sw", tiles=gusty))
    robot = example("recycling-robot")
    assert f"γ = {robot.gamma}" in texts(gridmdp.export(robot, "svg", blank=True))


def test_few_decimals_make_no_wrong_number():
    whole = {"digits": 3, "decimals": 0, "fixed": True}
    assert number_text(149_000, whole) == "1.490e5"
    assert number_text(999_999.9, {"digits": 3, "decimals": 2}) == "1.0e6"
    assert number_text(0.004, whole | {"percent": True}) == "<1%"
    card = ask("card", BOOK, selected=0, decimals=0)["card"]
    assert "× 0." in card["actions"][0]["outcomes"][0]["text"]
