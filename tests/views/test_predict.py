"""Predict's matrices, and the mass that has left by an exit."""

import numpy as np
import pytest

import gridmdp
from gridmdp.formats.documents import document_of
from tests.asking import ask, document


def matrix(doc, **options):
    options = {"view": "predict", "matrix": "one-step"} | options
    figure = ask("panel", doc, **options)["blocks"][-1]["figure"]
    return figure["data"][0], figure["layout"]


def shown(doc, **showing):
    return ask("scene", doc, view="predict", **showing)


def test_the_4x3_world_shows_every_number_and_label():
    heat, layout = matrix(document("cs188"))
    assert len(layout["xaxis"]["ticktext"]) == len(layout["yaxis"]["ticktext"]) == 12
    written = [[float(text or 0) for text in row] for row in heat["text"]]
    assert np.array(written) == pytest.approx(np.array(heat["z"]))


def test_only_the_impossible_is_blank_and_only_the_certain_is_1():
    rows = [[0, 0, 0, 0.9999, 0], [0, 0, 1, 0.0001, 0]]
    doc = {"states": [{}, {"terminal": True}], "actions": ["next"], "transitions": rows}
    assert matrix(doc)[0]["text"] == [["≈1", "≈0"], ["", "1"]]


def test_a_large_matrix_leaves_its_labels_to_the_room_there_is():
    heat, layout = matrix(document_of(gridmdp.fit_chain([f"<b>{n}" for n in range(40)])))
    assert "text" not in heat and layout["xaxis"]["labelalias"]["39"] == "<b>39"


def test_one_actions_matrix():
    car, robot = document("racing-car"), document("recycling-robot")
    assert matrix(car, action="fast")[0]["z"] == [[0.5, 0.5, 0], [0, 0, 1], [0, 0, 1]]
    assert matrix(robot, action="recharge")[0]["z"] == [[None, None], [1, 0]]
    assert matrix(robot, action="fast") == matrix(robot)


def test_mass_stays_on_the_exit_that_it_left_by():
    on_exit = document("cs188")
    on_entry = on_exit | {"reward_on": "entry"}
    for step in (0, 5, 6, 40, None):
        ours, twin = (shown(doc, step=step, follow="uniform") for doc in (on_exit, on_entry))
        assert ours["frame"]["values"] == pytest.approx(twin["frame"]["values"], nan_ok=True)
    assert np.nansum(shown(on_exit)["frame"]["values"][[3, 7]]) == pytest.approx(1)


def test_an_episode_ends_a_step_after_it_reaches_its_exit():
    doc = {"map": ["SG"], "reward_on": "exit"}
    frames = [shown(doc, step=step)["frame"] for step in (1, 2, 3, None)]
    assert [frame["values"].tolist() for frame in frames] == [[0, 1]] * 4
    assert [frame["caption"] for frame in frames] == ["Ended: 0%"] + ["Ended: 100%"] * 3
    card = shown(doc, selected=1)["card"]
    assert card["result"] == "100%" and "left by this exit" in card["summary"]
    assert ["Never ends", "0%"] in map(
        list, ask("panel", doc, view="predict")["blocks"][1]["pairs"]
    )
    assert b">100%<" in ask("export", doc, details={"name": "svg"}, view="predict")["contents"]


def test_a_diagram_has_the_end_state_to_hold_the_mass():
    scene = shown({"map": ["SG"], "reward_on": "exit"}, diagram=True)
    assert scene["frame"]["values"].tolist() == [0, 0, 1]
