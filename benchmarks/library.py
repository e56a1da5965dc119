"""Compiling and sampling against Gymnasium, and the memory of the largest worlds."""

import json
import random
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import gymnasium
from gymnasium.envs.toy_text.frozen_lake import FrozenLakeEnv, generate_random_map

import gridmdp
from benchmarks.timing import fastest, heading, ms, row
from benchmarks.worlds import make_world
from gridmdp.service.warm_up import use_every_kernel

PLAIN_STEPS = 100_000
LARGEST = """
import sys, time, gridmdp
world = gridmdp.load(sys.argv[1])
began = time.perf_counter()
assert gridmdp.solve(gridmdp.compile_world(world)).error_bound <= 1e-6
duration = time.perf_counter() - began
# ru_maxrss would count the parent's memory too.
print(duration, int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024 / 1e9)
"""


def run(seed: int, quick: bool) -> None:
    use_every_kernel()
    _against_gymnasium(seed)
    with tempfile.TemporaryDirectory() as folder:

        def saved(family: str, side: int, gamma: float) -> str:
            path = Path(folder, f"{family}-{side}-{gamma}.json")
            path.write_text(json.dumps(make_world(family, side, gamma, seed).to_data()))
            return str(path)

        side = 300 if quick else 1000
        heading(f"{side}×{side}, compile and solve", "Seconds", "Peak GB")
        for family, gamma in (
            ("rocks", 0.99),
            ("rocks", 1),
            ("eight actions", 0.999),
            ("never ends", 0.999),
        ):
            out = subprocess.check_output(
                [sys.executable, "-c", LARGEST, saved(family, side, gamma)]
            )
            row(f"{family}, γ {gamma}", *(f"{float(number):.1f}" for number in out.split()))


def _against_gymnasium(seed: int) -> None:
    heading("Against Gymnasium's FrozenLake", "gridmdp", "Gymnasium", "Ratio")
    lakes = {side: generate_random_map(side, 0.9, seed) for side in (8, 200)}
    data = gridmdp.loads("\n".join(lakes[200])).to_data()
    ours = fastest(lambda: gridmdp.compile_world(gridmdp.World.parse(data)), 7)
    theirs = fastest(lambda: FrozenLakeEnv(desc=lakes[200]))
    row("Compile 200×200, ms", ms(ours), ms(theirs), f"{theirs / ours:.0f}×")
    for side, lake in lakes.items():
        mdp, env = (
            gridmdp.compile_world(gridmdp.loads("\n".join(lake))),
            gymnasium.make("FrozenLake-v1", desc=lake),
        )
        task = partial(gridmdp.simulate, mdp, "uniform", 300_000)
        rate = task().steps.sum() / fastest(task)
        plain = PLAIN_STEPS / fastest(partial(_plain_walk, env))
        row(
            f"Sample {side}×{side}, steps/s",
            f"{rate:,.0f}",
            f"{plain:,.0f}",
            f"{rate / plain:.0f}×",
        )
    book = gridmdp.compile_world(gridmdp.example("russell-norvig-3rd"))
    row(
        "Russell & Norvig's eight thresholds, ms",
        ms(fastest(lambda: gridmdp.thresholds(book, "step_reward", -2, -0.001))),
        "",
        "",
    )


def _plain_walk(env: gymnasium.Env) -> None:
    env.reset(seed=0)
    for action in random.Random(0).choices(range(4), k=PLAIN_STEPS):
        if any(env.step(action)[2:4]):
            env.reset()
