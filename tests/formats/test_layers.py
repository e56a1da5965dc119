"""Worlds with layers or several starts, in files and on the command line."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import gridmdp
from gridmdp.formats.answer_key import write_answer_key
from gridmdp.formats.files import read_file
from gridmdp.formats.gym_env import MDPEnv
from gridmdp.formats.mdp_file import write_mdp
from gridmdp.formats.npz import write_npz
from gridmdp.formats.tables import values_frame, write_csv
from tests.helpers import compiled, example
from tests.random_worlds import random_layered_world

KEYED = {
    "map": ["kSdG"],
    "tiles": {"k": {"kind": "key"}, "d": {"kind": "door"}},
    "gamma": 0.5,
    "actions": ["E", "W"],
}


@pytest.mark.parametrize(
    ("fields", "version"),
    [
        ({"version": 2, "period": 1, "max_speed": 0, "start": [0, 1]}, 1),
        ({"version": 1, "period": 2}, 2),
        ({"max_speed": 1}, 2),
        ({"map": ["SS"]}, 2),
        ({"start": [[0, 1]]}, 2),
        ({"tiles": {"c": {"kind": "coin"}}}, 2),
        ({"tiles": {"~": {"kind": "river", "direction": "N", "when": []}}}, 2),
    ],
)
def test_a_world_is_written_in_the_oldest_version_that_holds_it(fields, version):
    world = gridmdp.World.parse({"map": ["S."]} | fields)
    data = world.to_data()
    assert data["version"] == version and gridmdp.loads(json.dumps(data)) == world
    assert version == 2 or not data.keys() & {"period", "max_speed"}


@pytest.mark.parametrize("seed", range(12))
def test_the_mdp_file_opens_as_its_drawing(seed):
    mdp, notices = gridmdp.compile_world(gridmdp.World.parse(random_layered_world(seed))), []
    text = "".join(write_mdp(mdp))
    assert read_file(text.encode(), "text", notices.append).world == mdp.world and notices == []


def test_states_keep_their_cells_and_name_their_layers():
    mdp = gridmdp.compile_world(gridmdp.World.parse(KEYED))
    states = json.loads("".join(write_mdp(mdp)))["states"]
    assert states[:2] == [
        {"name": "(0, 1) no key", "cell": [0, 1]},
        {"name": "(0, 0) yellow key", "cell": [0, 0]},
    ]
    table = pd.read_csv(io.StringIO("".join(write_csv(values_frame(gridmdp.solve(mdp))))))
    assert table["layer"].tolist() == ["no key"] + ["yellow key"] * 4
    assert "layer" not in values_frame(gridmdp.solve(compiled("SG")))
    arrays = np.load(io.BytesIO(write_npz(mdp)))
    assert arrays["layer_names"][arrays["layers"]].tolist() == table["layer"].tolist()
    env = MDPEnv(mdp, picture=None, render_mode="ansi")
    env.reset(seed=0)
    assert [env.step(action)[1:3] for action in (1, 0, 0, 0)][-1] == (1, True)
    assert env.render() == "kSd@\n(0, 3) yellow key\n"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("key-and-door", "D is a yellow door"),
        ("coins", "pays once"),
        ("tides", "phases 0, 1, 2, 3"),
    ],
)
def test_the_answer_key_states_the_rules(name, words):
    assert words in write_answer_key(gridmdp.solve(example(name)), 1)


def test_a_map_with_several_starts_just_opens():
    notices = []
    assert read_file(b"S.S\n..G", "text", notices.append).start_cells == ((0, 0), (0, 2))
    assert notices == []


def test_solve_lists_every_layer(run, run_json, saved):
    answer = run_json("solve", saved(KEYED))
    assert answer["start_value"] == 0.125 and answer["values"] == [[None, 0.125, None, None]]
    first, second = answer["layers"]
    assert all(first[field] == answer[field] for field in ("values", "policy", "best_actions"))
    assert second == {
        "name": "yellow key",
        "facets": {"yellow key": "held"},
        "values": [[0.25, 0.5, 1, 0]],
        "policy": [["E", "E", "E", None]],
        "best_actions": [[["E"], ["E"], ["E"], None]],
    }
    out = run("solve", saved(KEYED))[1]
    assert "4 cells × 1 key: 5 of 8" in out and "With no key" in out and "With yellow key" in out
    assert "That is the first of" in run("solve", "example:racetrack")[1]


def test_the_start_value_is_the_mean_over_starts(run_json, saved):
    path = saved({"map": ["SSG"], "gamma": 0.5})
    answer = run_json("solve", path)
    assert answer["start_value"] == 0.75 and "layers" not in answer
    assert run_json("solve", path, "--sweeps", 1)["start_value"] == 0.5


def test_predict_sums_over_layers(run, run_json, saved):
    arguments = "predict", saved(KEYED), "--steps", 2, "--policy", "uniform"
    assert run_json(*arguments)["distribution"] == [[0.5, 0.5, 0, 0]]
    assert "0.500  0.500  0.000  0.000" in run(*arguments)[1]
