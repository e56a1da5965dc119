"""The writers that work a column at a time give what the standard library gives row by row."""

import csv
import gc
import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import gridmdp
from gridmdp.formats import columns, mdp_file, steps
from gridmdp.formats.mdp_file import transition_rows
from gridmdp.formats.sheets.cells import guarded
from gridmdp.formats.tables import write_csv
from tests.helpers import compiled, example


def test_numbers_are_written_as_python_writes_them():
    rng = np.random.default_rng(5)
    powers = 10.0 ** np.arange(-12, 24)
    sizes = [
        rng.integers(0x7FF0 << 48, size=20_000).view(np.float64),
        (rng.random((200, 1)) * powers).ravel(),
        *(np.nextafter(powers, towards) for towards in (0, powers, np.inf)),
        [float(f"{digits}e{power}") for digits in (1, 3, 25, 999) for power in range(-12, 24)],
        [0.0, 5e-324, np.inf],
    ]
    numbers = np.concatenate([*sizes, *map(np.negative, sizes)])
    assert columns.joined(numbers).to_pylist() == list(map(repr, numbers.tolist()))
    assert columns.joined(np.array([np.nan, -np.nan])).to_pylist() == ["undefined"] * 2


def test_any_name_reads_back_from_its_own_cell_with_its_guard():
    rng, letters = np.random.default_rng(5), [*'ab ,;"\r\n\t=+-@＝é状']
    names = ["".join(rng.choice(letters, rng.integers(6))) for _ in range(3000)]
    frame = pd.DataFrame({"name, quoted": pd.Categorical(names), "n": np.arange(len(names))})
    heading, *rows = csv.reader(io.StringIO("".join(write_csv(frame)), newline=""))
    assert heading == ["name, quoted", "n"]
    assert rows == [[guarded(name), str(number)] for number, name in enumerate(names)]


def test_a_table_with_no_rows_has_its_heading():
    mdp = gridmdp.loads({"states": [{"terminal": True}], "actions": ["a"], "transitions": []})
    assert gridmdp.export(mdp, "csv") == b"state,action,next_state,probability,reward\n"
    assert json.loads(gridmdp.export(mdp))["transitions"] == []


@pytest.mark.parametrize("name", gridmdp.examples.NAMES)
def test_every_example_is_written_whole_across_pieces(name, monkeypatch):
    mdp = example(name)
    monkeypatch.setattr(columns, "ROWS_PER_PIECE", len(mdp.reward) // 3 + 1)
    names, rows = list(map(mdp.state_name, range(mdp.n_states))), list(transition_rows(mdp))
    assert columns.state_names(mdp.states).to_pylist() == names
    files = set()
    for few in (0, np.inf):
        monkeypatch.setattr(mdp_file, "FEW_OUTCOMES", few)
        files.add(gridmdp.export(mdp))
    assert len(files) == 1 and json.loads(files.pop())["transitions"] == list(map(list, rows))
    states, actions = (list(map(guarded, own)) for own in (names, mdp.actions))
    expected = io.StringIO()
    csv.writer(expected, lineterminator="\n").writerows(
        (states[s], actions[a], states[t], p, r) for s, a, t, p, r in rows
    )
    assert gridmdp.export(mdp, "csv").decode().partition("\n")[2] == expected.getvalue()


def test_long_names_make_short_pieces():
    frame = pd.DataFrame({"name": pd.Categorical(["x" * 100_000] * 200)})
    sizes = list(map(len, write_csv(frame)))
    assert sum(sizes) == 5 + 200 * 100_001 and max(sizes) < 5_000_000


def test_frames_keep_the_usual_types():
    frame = gridmdp.to_frames(gridmdp.solve(compiled("S.G", reward_on="exit"))).q
    assert " ".join(map(str, frame.dtypes)) == "category Int64 Int64 category float64 bool"
    assert frame["action"].tolist()[:4] == [*"NESW"] and frame["state"][4] == "(0, 1)"


def test_reading_leaves_the_collector_as_it_was():
    with pytest.raises(gridmdp.InputError):
        gridmdp.loads('{"map": ')
    assert gc.isenabled()


def test_small_commands_do_not_wait_for_arrow(tmp_path):
    (tmp_path / "text").write_text("a b a c a b")
    commands = ["solve", "example:cs188", "--json"], ["fit", str(tmp_path / "text"), "-o", "-"]
    code = f"""import sys; from gridmdp.cli import main
sys.exit(any(map(main, {commands})) or "pyarrow" in sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_too_many_steps_are_refused_before_any_is_read(monkeypatch):
    monkeypatch.setattr(steps, "CELL", None)
    with pytest.raises(gridmdp.InputError, match="Too many steps: 200,001,"):
        steps.read_steps("s,a,next,r\nEpisode 1\n\n" + "A,go,B,1\n" * 200_002)
