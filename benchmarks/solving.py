"""Times one solve. As a script, it does so for each world on its input, in any version."""

import json
import sys
import time
from dataclasses import replace
from typing import Any

import numpy as np

import gridmdp


def solve_times(mdp: gridmdp.MDP, **options: Any) -> np.ndarray:
    """To values and a policy, and to values alone. A copy of the MDP has nothing cached."""
    times = []
    for _ in range(3):
        fresh, began = replace(mdp), time.perf_counter()
        solution = gridmdp.solve(fresh, **options)
        to_values = time.perf_counter() - began
        assert solution.policy.any() and solution.error_bound <= 1e-6
        times.append((time.perf_counter() - began, to_values))
        del solution
    return np.min(times, axis=0)


if __name__ == "__main__":
    # A large world has every kernel compiled, where a small one would leave some interpreted.
    large = {"map": ["G" + "." * 198 + "H", *["." * 200] * 199], "slip": {"left": 0.1}}
    solve_times(gridmdp.compile_world(gridmdp.World.parse(large)))
    for line in sys.stdin:
        world = gridmdp.World.parse(json.loads(line))
        print(*solve_times(gridmdp.compile_world(world)), flush=True)
