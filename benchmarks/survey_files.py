"""The files that the survey gives to commands. Each is made when first wanted, at any size."""

import io
import json
import zipfile

import numpy as np

import gridmdp
from benchmarks.homework import EXERCISE, _answer_file
from benchmarks.worlds import make_world
from gridmdp.formats.tables import steps_frame
from gridmdp.homework.assignment import Assignment


def world(side: int, seed: int, **rules: object) -> str:
    return json.dumps(make_world("rocks", side, 0.99, seed).to_data() | rules)


def hidden(side: int, seed: int) -> str:
    return world(side, seed, sensor={"kind": "walls", "error": 0.1})


def lake(side: int, seed: int) -> str:
    """As a map: a hole in one cell of ten."""
    cells = np.where(np.random.default_rng([seed, side]).random((side, side)) < 0.1, "H", "F")
    cells[:2, :2] = cells[-2:, -2:] = "F"
    cells[0, 0], cells[-1, -1] = "S", "G"
    return "\n".join(map("".join, cells.tolist()))


def _random_steps(states: int, actions: int, seed: int) -> list[tuple[int, int, int, float, float]]:
    """Each action leads to three states, which may be anywhere."""
    rng, steps = np.random.default_rng([seed, states]), []
    for state, action in np.ndindex(states, actions):
        successors, chances = rng.choice(states, 3, replace=False), rng.dirichlet(np.ones(3))
        for after, chance in zip(successors.tolist(), chances.tolist(), strict=True):
            steps.append((state, action, after, chance, rng.normal()))
    return steps


def chain(states: int, seed: int, actions: int = 1) -> str:
    fields = {"gamma": 0.99, "states": [{}] * states, "actions": list("abcd"[:actions])}
    return json.dumps(fields | {"transitions": _random_steps(states, actions, seed)})


def matrix(states: int, seed: int) -> str:
    rows = np.random.default_rng([seed, states]).dirichlet(np.ones(states), states)
    return "\n".join(",".join(f"{chance:.12f}" for chance in row) for row in rows)


def cassandra(states: int, seed: int) -> str:
    lines = ["discount: 0.99", "values: reward", f"states: {states}", "actions: 3"]
    for state, action, after, chance, reward in _random_steps(states, 3, seed):
        lines += [f"T: {action} : {state} : {after} {chance!r}"]
        lines += [f"R: {action} : {state} : {after} : * {reward!r}"]
    return "\n".join(lines)


def exported(to: str, side: int, seed: int) -> bytes:
    return gridmdp.export(gridmdp.loads(world(side, seed)), to)


def steps(count: int, seed: int) -> str:
    """A random walk in the 4×3 world, one episode after another."""
    mdp, rng = gridmdp.compile_world(gridmdp.example("cs188")), np.random.default_rng(seed)
    outcomes, state = [], (start := mdp.start.argmax())
    for action in rng.integers(mdp.n_actions, size=count):
        possible = mdp.outcomes(state, action)
        outcomes.append(rng.choice(possible, p=mdp.probability[possible]))
        state = start if mdp.terminal[after := mdp.next_state[outcomes[-1]]] else after
    frame = steps_frame(mdp, np.array(outcomes))[["from", "action", "to", "reward"]]
    return frame.to_csv(index=False)


def words(count: int, seed: int) -> str:
    ranks = np.random.default_rng(seed).zipf(1.3, count) % 5000
    return " ".join(f"w{rank}" for rank in ranks)


def exercise(variants: int, seed: int) -> str:
    """The number of variants is a multiple of 36."""
    vary = {name: EXERCISE["vary"][name] for name in ("reward G", "reward H")}
    vary["gamma"] = np.linspace(0.9, 0.5, variants // 36).round(3).tolist()
    return json.dumps({"format": "gridmdp.exercise"} | EXERCISE | {"vary": vary})


def answers(students: int, seed: int) -> bytes:
    """To the exercise of 720 variants. All are wrong, so that every known mistake is tried."""
    assignment = Assignment(gridmdp.load_exercise(json.loads(exercise(720, seed))))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for student in (f"s{seed}-{number}" for number in range(students)):
            typed = ["0.77"] * len(EXERCISE["questions"])
            archive.writestr(student, _answer_file(assignment, student, typed))
    return file.getvalue()


FILES = {
    "world.json": world,
    "hidden.json": hidden,
    "lake.txt": lake,
    "chain.json": chain,
    "choices.json": lambda states, seed: chain(states, seed, actions=3),
    "matrix.csv": matrix,
    "cassandra.mdp": cassandra,
    "exported.json": lambda side, seed: exported("mdp", side, seed),
    "exported.npz": lambda side, seed: exported("npz", side, seed),
    "exported.csv": lambda side, seed: exported("csv", side, seed),
    "steps.csv": steps,
    "words.txt": words,
    "exercise.json": exercise,
    "class-exercise.json": lambda _, seed: exercise(720, seed),
    "answers.zip": answers,
    "evidence.txt": lambda _, seed: "\n".join(np.random.default_rng(seed).choice([*"NESW"], 100)),
}
