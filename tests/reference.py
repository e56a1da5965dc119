"""A plain, slow compiler and a high-precision solver, written from the rules and not the code."""

from fractions import Fraction

import mpmath
import numpy as np

COMPASS = {
    "N": (-1, 0), "NE": (-1, 1), "E": (0, 1), "SE": (1, 1),
    "S": (1, 0), "SW": (1, -1), "W": (0, -1), "NW": (-1, -1), "stay": (0, 0),
}  # fmt: skip
BUILT_IN = {
    ".": {"kind": "floor"}, "S": {"kind": "floor"}, "#": {"kind": "wall"},
    "G": {"kind": "goal"}, "H": {"kind": "hazard"},
    **{c: {"kind": "river", "direction": d} for c, d in zip("^>v<", "NESW", strict=True)},
}  # fmt: skip


def exact(number):
    return Fraction(number).limit_denominator(10**6)


def sign(number):
    return (number > 0) - (number < 0)


class ReferenceWorld:
    def __init__(self, data):
        self.data = data
        legend = BUILT_IN | data.get("tiles", {})
        self.tiles = {
            (r, c): legend[character]
            for r, row in enumerate(data["map"])
            for c, character in enumerate(row)
            if legend[character]["kind"] != "wall"
        }
        marked = [cell for cell in self.tiles if data["map"][cell[0]][cell[1]] == "S"]
        plain = [cell for cell in self.tiles if self.effect(cell) is None]
        self.start = tuple(data.get("start") or (marked + plain)[0])
        self.on_entry = data.get("reward_on", "entry") == "entry"

    def effect(self, cell):
        tile = self.tiles[cell]
        if tile["kind"] == "portal":
            return "portal" if tile.get("to") else None
        if tile["kind"] in ("goal", "hazard") and tile.get("then") != "continue":
            return tile.get("then", "end")
        return None

    def reward(self, cell):
        tile = self.tiles[cell]
        default = {"goal": 1, "hazard": -1}.get(tile["kind"], self.data.get("step_reward", 0))
        return exact(tile.get("reward", default))

    def destinations(self, cell):
        if self.effect(cell) == "portal":
            return [tuple(target) for target in self.tiles[cell]["to"]]
        if self.effect(cell) == "restart":
            return [self.start]
        return [cell if self.on_entry else "end"]

    def displacements(self, cell, action):
        tile, carried = self.tiles[cell], 0
        if tile["kind"] == "river":
            carried = exact(tile.get("chance", 0.5))
            yield COMPASS[tile["direction"]], carried
        slip = {way: exact(p) for way, p in tile.get("slip", self.data.get("slip", {})).items()}
        ring = list(COMPASS)[:8]
        turns = {"ahead": 0, "right": 2, "back": 4, "left": 6}
        for way, chance in (slip | {"ahead": Fraction(1) - sum(slip.values())}).items():
            still = "stay" in (way, action)
            down, across = COMPASS["stay" if still else ring[(ring.index(action) + turns[way]) % 8]]
            if tile["kind"] != "wind":
                yield (down, across), chance * (1 - carried)
                continue
            gust, (wind_down, wind_across) = exact(tile.get("gust", 0)), COMPASS[tile["direction"]]
            for extra, share in ((-1, gust / 2), (0, 1 - gust), (1, gust / 2)):
                push = tile.get("strength", 1) + extra
                yield (down + push * wind_down, across + push * wind_across), chance * share

    def travel(self, cell, down, across):
        (r, c), bumped = cell, False
        while down or across:
            dr, dc = sign(down), sign(across)
            down, across = down - dr, across - dc
            parts = [part for part in ((r + dr, c), (r, c + dc)) if part in self.tiles]
            if (r + dr, c + dc) in self.tiles and (parts or not (dr and dc)):
                r, c = r + dr, c + dc
                continue
            bumped = True
            if dr and dc and len(parts) == 1:
                r, c = parts[0]
        return (r, c), bumped

    def steps(self, cell, action):
        if self.effect(cell):
            targets = [] if self.on_entry else self.destinations(cell)
            yield from (
                (target, self.reward(cell), Fraction(1, len(targets))) for target in targets
            )
            return
        for displacement, chance in self.displacements(cell, action):
            end, bumped = self.travel(cell, *displacement)
            pay = self.reward(end if self.on_entry else cell)
            pay += bumped * exact(self.data.get("bump_reward", 0))
            targets = self.destinations(end) if self.on_entry else [end]
            yield from ((target, pay, chance / len(targets)) for target in targets if chance)


def compile_reference(data):
    """By state and action: {(next state, reward): probability}, in exact fractions."""
    world = ReferenceWorld(data)
    states = [c for c in world.tiles if not world.on_entry or world.effect(c) in (None, "end")]
    if not world.on_entry and any(world.effect(cell) == "end" for cell in states):
        states.append("end")
    table = []
    for state in states:
        table.append([])
        for action in data.get("actions", "NESW"):
            row = {}
            for target, pay, chance in [] if state == "end" else world.steps(state, action):
                key = states.index(target), pay
                row[key] = row.get(key, 0) + chance
            table[-1].append(row)
    return table


def table_of(mdp):
    """An MDP's own rows in the same form, for MDPs that are not worlds."""
    table = [[{} for _ in mdp.actions] for _ in range(mdp.n_states)]
    for outcome, (state, action) in enumerate(zip(*mdp.outcome_origins(), strict=True)):
        key = int(mdp.next_state[outcome]), exact(mdp.reward[outcome])
        row = table[state][action]
        row[key] = row.get(key, 0) + exact(mdp.probability[outcome])
    return table


def real(fraction):
    return mpmath.mpf(fraction.numerator) / fraction.denominator


def solve_reference(table, gamma, policy=None):
    """(values, q) by policy iteration at 120 digits. γ = 1 is 1 − 1e-45, where huge is infinite."""
    with mpmath.workdps(120):
        discount = 1 - mpmath.mpf(10) ** -45 if gamma == 1 else mpmath.mpf(gamma)
        rows = [[[(t, real(r), real(p)) for (t, r), p in row.items()] for row in s] for s in table]
        if policy is None:
            mix = [{a: 1 for a, row in enumerate(state) if row} for state in rows]
            mix = [dict(list(actions.items())[:1]) for actions in mix]
        else:
            mix = [{a: real(exact(p)) for a, p in enumerate(state) if p} for state in policy]
        while True:
            values = _evaluate(rows, mix, discount)
            q = [
                [
                    sum(p * (r + discount * values[t]) for t, r, p in row) if row else -mpmath.inf
                    for row in s
                ]
                for s in rows
            ]
            gains = [s for s, row in enumerate(q) if mix[s] and max(row) > values[s] + 1e-65]
            if policy is not None or not gains:
                return _floats(values), np.array([_floats(row) for row in q])
            for state in gains:
                mix[state] = {q[state].index(max(q[state])): 1}


def _evaluate(rows, mix, discount):
    n = len(rows)
    equations = [{state: mpmath.mpf(1), n: mpmath.mpf(0)} for state in range(n)]
    for state, actions in enumerate(mix):
        for action, share in actions.items():
            for target, reward, chance in rows[state][action]:
                equations[state][target] = (
                    equations[state].get(target, 0) - discount * share * chance
                )
                equations[state][n] += share * chance * reward
    for pivot, row in enumerate(equations):
        for other in equations:
            if other is not row and pivot in other:
                factor = other.pop(pivot) / row[pivot]
                for column in row.keys() - {pivot}:
                    other[column] = other.get(column, 0) - factor * row[column]
    return [row[n] / row[state] for state, row in enumerate(equations)]


def _floats(numbers):
    return np.array([float(x) if abs(x) < 1e25 else float(x) * np.inf for x in numbers])
