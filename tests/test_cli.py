import json
import os
import subprocess
import sys

import numpy as np
import pytest

WOODS = {
    "map": [".~G", "S~."],
    "tiles": {"~": {"kind": "river", "direction": "NW", "chance": 0.4}},
    "step_reward": -0.1,
}


def test_solve_lays_a_world_out_as_rows_of_cells(run_json, saved):
    answer = run_json("solve", saved({"map": ["G.#.", "S.#."], "gamma": 1, "step_reward": -1}))
    assert answer["values"] == [[0, 1, None, "-inf"], [1, 0, None, "-inf"]]
    assert [row[:3] for row in answer["best_actions"]] == [
        [None, ["W"], None],
        [["N"], ["N", "W"], None],
    ]
    assert answer["policy"][0][:3] == [None, "W", None]
    assert answer["policy"][0][3] in "NESW"
    assert answer["status"] == "diverges" and answer["error_bound"] <= 1e-6


def test_solve_lists_an_mdp_by_state(run_json):
    answer = run_json("solve", "example:recycling-robot")
    assert answer["policy"] == ["search", "recharge"] and answer["status"] == "converged"


def test_sweeps_claim_no_convergence_that_they_lack(run_json, saved):
    file = saved(WOODS)
    exact = np.array(run_json("solve", file)["values"])
    for sweeps in (0, 1, 3):
        answer = run_json("solve", file, "--sweeps", sweeps)
        assert answer["status"] == "stopped"
        assert np.abs(np.array(answer["values"]) - exact).max() <= answer["error_bound"]
    assert run_json("solve", file, "--sweeps", 0)["values"] == [[0, 0, 0], [0, 0, 0]]
    assert run_json("solve", file, "--sweeps", 500)["status"] == "converged"


def test_a_painted_policy_is_evaluated_and_reported(run_json, saved):
    file = saved({"map": ["S.G"], "gamma": 0.5, "policy": [["E", {"E": 0.5, "N": 0.5}, None]]})
    answer = run_json("solve", file, "--policy", "painted")
    assert answer["values"] == [pytest.approx([1 / 3, 2 / 3, 0])]
    assert answer["policy"] == [["E", {"N": 0.5, "E": 0.5}, None]]


def test_an_exported_file_solves_the_same(run, run_json, saved):
    status, text, _ = run("export", saved(WOODS))
    assert status == 0 and json.loads(text)["format"] == "gridmdp.mdp"
    assert run_json("solve", saved(text, "mdp.json")) == run_json("solve", saved(WOODS))


def test_export_takes_its_format_from_the_ending(run, saved, tmp_path):
    assert run("export", saved(WOODS), "-o", tmp_path / "WOODS.PNG")[0] == 0
    assert (tmp_path / "WOODS.PNG").read_bytes().startswith(b"\x89PNG")


def test_a_refused_export_leaves_files_as_they_were(run, saved):
    source, target = saved(WOODS), saved("precious", "key.md")
    assert run("export", source, "-o", source)[0] == 2
    assert run("export", source, "-o", target, "--sweeps", 100_000)[0] == 2
    assert json.loads(source.read_text()) == WOODS and target.read_text() == "precious"


def test_simulate_is_seeded_and_agrees_with_solve(run_json, saved):
    first, again, other = (run_json("simulate", saved(WOODS), "--seed", seed) for seed in (1, 1, 2))
    assert first == again != other
    exact = run_json("solve", saved(WOODS))["values"][1][0]
    assert abs(first["mean_return"] - exact) < 4 * first["standard_error"]
    assert run_json("simulate", saved(WOODS), "--max-steps", 2, "--episodes", 7)["truncated"] == 7


def test_predict_keeps_the_mass_that_has_ended(run_json, saved):
    answer = run_json("predict", saved({"map": ["S.G"], "slip": {"stay": 0.5}}), "--steps", 2)
    assert answer == {"distribution": [[0.25, 0.5, 0.25]], "ended": 0.25}


def test_learn_names_one_action_in_every_state_that_has_any(run_json):
    answer = run_json("learn", "example:cliff", "--algorithm", "dyna-q", "--episodes", 600)
    assert answer["policy"][2] == ["E"] * 11 + ["S"]
    assert answer["policy"][3] == ["N"] + [None] * 11


def test_fit_writes_a_chain_that_opens(run, run_json, saved, tmp_path):
    status, out, _ = run(
        "fit", saved("a b a b a b a b a b", "text.txt"), "-o", tmp_path / "chain.json"
    )
    assert status == 0 and "held-out" in out
    assert run_json("predict", tmp_path / "chain.json", "--steps", 3)["distribution"] == [0, 1]


@pytest.mark.parametrize("file", ["example:valley", "example:inventory"])
@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("solve", "converged"),
        ("solve --sweeps 2 --policy uniform", "stopped"),
        ("simulate --episodes 5", "Mean return"),
        ("predict --steps 3", "episode is over"),
        ("thresholds --vary gamma --from 0.5 --to 0.6", "best actions change"),
        ("learn --episodes 5", "optimum"),
        ("learn --episodes 5 --algorithm dqn --no-replay --max-steps 9", "Root mean square"),
        ("compare --run sarsa --run sarsa,step-size=0.5 --episodes 9 --seeds 2", "α = 0.5"),
    ],
)
def test_output_for_people(run, command, says, file):
    name, *options = command.split()
    status, out, err = run(name, file, *options)
    assert (status, err) == (0, "") and says in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("solve missing.json", "missing.json: No such file"),
        ("solve example:valey", "did you mean 'valley'"),
        ("solve example:valley --gamma 1.5", "gamma must be from 0 to 1"),
        ("solve example:valley --gamma nan", "gamma must be from 0 to 1"),
        ("solve example:valley --sweeps 99999999", "must be from 0 to 1,000,000"),
        ("solve example:valley --policy painted", "no painted policy"),
        ("simulate example:valley --episodes 0", "must be from 1"),
        ("export example:valley --to tkiz", "did you mean 'tikz'"),
        ("export example:valley -o out.pdf", "The formats are"),
        ("export example:valley --to csv --sweeps 2", "'sweeps' does not apply"),
        (
            "thresholds example:weather --vary slip --from 0 --to 1",
            "'slip' is not a number of this",
        ),
        ("thresholds example:valley --vary gamma --from 1 --to 0", "must rise"),
        ("learn example:valley --policy uniform", "learns its own policy"),
        ("learn example:valley --epsilon 2", "epsilon should be less than or equal to 1"),
        ("learn example:valley --n 2.5", "n should be a valid integer"),
        ("learn example:valley --from missing.csv", "missing.csv: No such file"),
        ("learn example:valley --from steps.csv --episodes 3", "does not apply with --from"),
        ("compare example:valley --run sarsa,stepsize=1", "did you mean 'step_size'"),
        ("compare example:valley --run td0 --measure steps", "differ only in their error"),
        ("slove example:valley", "invalid choice"),
    ],
)
def test_bad_input_is_one_line_and_status_2(run, arguments, cause):
    status, out, err = run(*arguments.split())
    assert (status, out) == (2, "") and cause in err and err.count("\n") == 1


def test_importing_loads_nothing_heavy_and_a_small_solve_needs_no_compiler():
    code = (
        "import sys, gridmdp; gridmdp.solve(gridmdp.example('forest'));"
        "print([m for m in ('streamlit', 'pyarrow', 'pandas', 'numba') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_long_work_shows_a_progress_bar_on_a_terminal():
    import pty
    import termios

    reader, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [sys.executable, "-m", "gridmdp", "learn", "example:weather", "--episodes", "1000000"]
    with subprocess.Popen(command, stderr=terminal) as process:
        os.close(terminal)
        shown = os.read(reader, 200).decode(errors="replace")
        process.kill()
    assert "Learning" in shown and "%" in shown
