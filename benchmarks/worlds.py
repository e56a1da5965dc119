"""The families of worlds that the benchmarks time."""

import numpy as np

from gridmdp.grid.generators import random_landscape, random_maze
from gridmdp.grid.world import World

FAMILIES = ("open", "rocks", "maze", "currents", "eight actions", "never ends")
GAMMAS = (0.9, 0.99, 0.999)


def make_world(family: str, side: int, gamma: float, seed: int) -> World:
    """Slip is 0.1 to each side. The seed places things, and decides whether steps cost."""
    rng = np.random.default_rng([seed, side, FAMILIES.index(family)])
    rules = {"gamma": gamma, "step_reward": float(rng.choice([0, -0.01, -0.04]))}
    if family == "maze":
        return random_maze(side, side, seed).changed(**rules)
    if family == "rocks":
        return random_landscape(side, side, seed).changed(**rules)
    grid = np.full((side, side), ".")
    if family == "currents":
        patches = rng.choice(list("^>v<...."), (side // 5 + 1,) * 2)
        grid = patches.repeat(5, axis=0).repeat(5, axis=1)[:side, :side].copy()
    if family in ("eight actions", "never ends"):
        grid[rng.random(grid.shape) < 0.1] = "#"
    row, column = rng.integers(1, side // 2, 2)
    grid[row - 1 : row + 2, column - 1 : column + 2] = grid[-2:, -2:] = "."
    grid[row, column], grid[-1, -1] = "G", "S"
    fields: dict[str, object] = {"map": ["".join(cells) for cells in grid]}
    if family == "eight actions":
        fields["actions"] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"]
    if family == "never ends":
        fields["tiles"] = {"G": {"kind": "goal", "then": "restart"}}
    return World.parse(fields | rules | {"slip": {"left": 0.1, "right": 0.1}})


def edited(world: World, rng: np.random.Generator, tiles: str = "#H") -> World:
    """One cell painted, or cleared if it is a wall."""
    grid = np.array([list(row) for row in world.map])
    cell = rng.choice(np.flatnonzero(np.isin(grid, list(".#"))))
    grid.flat[cell] = "." if grid.flat[cell] == "#" else rng.choice(list(tiles))
    return world.changed(map=["".join(cells) for cells in grid])
