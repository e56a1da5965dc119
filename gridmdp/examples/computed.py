"""Examples whose tables are too long to write out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from gridmdp.examples.cart_pole import SUTTON_BARTO, cart_pole
from gridmdp.mdp.axes import AxisSpace
from gridmdp.mdp.model import MDP, from_transitions
from gridmdp.support.arrays import Mask


def long_random_walk(length: int = 1000, reach: int = 100) -> MDP:
    """Each step jumps up to `reach` either way, and a jump past an end stops there."""
    jumps = np.r_[-reach:0, 1 : reach + 1]
    states = np.arange(1, length + 1).repeat(len(jumps))
    landings = np.clip(states + np.tile(jumps, length), 0, length + 1)
    (states, landings), ways = np.unique([states, landings], axis=1, return_counts=True)
    rewards = 1.0 * (landings > length) - (landings < 1)
    rows = np.column_stack([states, 0 * states, landings, ways / len(jumps), rewards])
    names = ["left end", *map(str, range(1, length + 1)), "right end"]
    walk = from_transitions(rows, names, ["next"], 1.0 * (np.arange(length + 2) == length // 2), 1)
    coordinates = [None, *([state] for state in range(1, length + 1)), None]
    walk = replace(walk, states=AxisSpace(names, ["state"], coordinates, length // 2))
    lesson = "Ten blocks of 100 states share ten numbers, so the estimate is a staircase."
    return replace(
        walk, name="Random walk of 1,000", notes=f"{lesson}\n{SUTTON_BARTO}, Figure 9.1."
    )


def gambler(heads: float = 0.4, goal: int = 100) -> MDP:
    rows = [
        (capital, stake - 1, after, chance, after == goal)
        for capital in range(1, goal)
        for stake in range(1, min(capital, goal - capital) + 1)
        for after, chance in ((capital + stake, heads), (capital - stake, 1 - heads))
    ]
    names, stakes = [*map(str, range(goal + 1))], [*map(str, range(1, goal // 2 + 1))]
    start = 1.0 * (np.arange(goal + 1) == goal // 4)
    mdp = from_transitions(np.array(rows, np.float64), names, stakes, start, 1)
    states = AxisSpace(names, ["capital"], [[capital] for capital in range(goal + 1)], goal // 4)
    lesson = "With heads at 0.4 it pays to be bold, and many stakes are exactly as good as others."
    notes = f"{lesson}\n{SUTTON_BARTO}, Example 4.3."
    return replace(mdp, states=states, name="Gambler's problem", notes=notes)


def golf(putt: float = 7, drive: float = 20) -> MDP:
    """A putt is exact, but cannot leave the sand. A drive lands on its aim, or beside it."""
    width, height, hole, tee = 48, 21, np.array([41, 10]), (2, 10)
    spots = np.indices((width, height)).reshape(2, -1).T
    holed, apart = len(spots), np.linalg.norm(spots[:, None] - spots, axis=2)

    def within(x: float, y: float, across: float, along: float) -> Mask:
        return np.linalg.norm((spots - [x, y]) / [across, along], axis=1) <= 1

    green, sand = within(41, 10, 5.5, 4.5), within(21, 15, 3.2, 3.8) | within(41, 2.5, 4.5, 2.2)
    to_hole, to_green = np.linalg.norm(spots - hole, axis=1), apart[:, green].min(axis=1)
    rows = []
    for spot in range(holed):
        putted = np.where((apart[spot] <= putt) & ~sand, to_green + to_hole / 99, np.inf).argmin()
        rows.append((spot, 0, holed if green[spot] else spot if sand[spot] else putted, 1.0, -1))
        aim = np.where((apart[spot] <= drive) & ~sand, to_hole, np.inf).argmin()
        landings = [holed] if to_hole[spot] < 1.5 else np.flatnonzero(apart[aim] <= 1).tolist()
        rows += [(spot, 1, landing, 1 / len(landings), -1) for landing in landings]
    names = [f"({x}, {y})" for x, y in spots.tolist()] + ["holed"]
    first = tee[0] * height + tee[1]
    start = 1.0 * (np.arange(holed + 1) == first)
    mdp = from_transitions(np.array(rows, np.float64), names, ["putter", "driver"], start, 1)
    lesson = (
        "Putting alone takes six strokes, and never leaves the sand. The driver makes it three."
    )
    return replace(
        mdp,
        states=AxisSpace(names, ["along", "across"], [*spots.tolist(), None], first),
        painted=mdp.available * [1.0, 0.0],
        name="Golf",
        notes=f"{lesson}\n{SUTTON_BARTO}, Examples 3.6 and 3.7.",
    )


COMPUTED: dict[str, Callable[[], MDP]] = {
    "random-walk-1000": long_random_walk,
    "gambler": gambler,
    "golf": golf,
    "cart-pole": cart_pole,
    "cart-pole-continuing": partial(cart_pole, continuing=True),
}
