"""What a world's sensor reads in each state."""

from functools import cached_property
from itertools import compress, product

import numpy as np
from scipy import sparse

from gridmdp.grid.cells import Cells
from gridmdp.grid.tiles import VECTORS, Door, Sensor, Wall
from gridmdp.grid.world import World
from gridmdp.mdp.emissions import END, Emissions
from gridmdp.mdp.labels import Labels
from gridmdp.support.arrays import Floats, Ints, Mask

SIDES = "NESW"
NOTHING = "-"
# Every set of blocked sides, numbered as four bits with N the highest.
PATTERNS = np.array(list(product((False, True), repeat=len(SIDES))))

Readings = tuple[list[str], Ints, Floats]
"""The names, and for each acting state a row of readings and a row of their chances."""


class SensorEmissions(Emissions):
    """Worked out when first wanted, so that a sensor never slows painting or solving."""

    depends_on_action = False

    def __init__(self, world: World, sensor: Sensor, cells: Cells, row_start: Ints) -> None:
        self._world, self._sensor, self._cells, self._row_start = world, sensor, cells, row_start
        self._twins: dict[Labels, SensorEmissions] = {}

    @cached_property
    def _parts(self) -> tuple[tuple[str, ...], tuple[sparse.csr_array, ...]]:  # type: ignore[override]
        acting = np.diff(self._row_start[:: len(self._world.actions)]) > 0
        read = {"walls": self._walls, "position": self._position, "none": self._nothing}
        names, readings, chances = read[self._sensor.kind](np.flatnonzero(acting))
        observations = np.full((len(acting), chances.shape[1]), len(names), np.int32)
        table = np.zeros(observations.shape)
        table[:, 0] = 1
        observations[acting], table[acting] = readings, chances
        names += [END] * (not acting.all())
        starts = np.arange(0, table.size + 1, chances.shape[1], dtype=np.int32)
        rows = sparse.csr_array(
            (table.ravel(), observations.ravel(), starts), (len(acting), len(names))
        )
        rows.eliminate_zeros()
        return tuple(names), (rows,)

    def labelled(self, cells: Cells) -> "SensorEmissions":
        """With positions named as these cells are."""
        if cells.labels not in self._twins:
            self._twins[cells.labels] = SensorEmissions(
                self._world, self._sensor, cells, self._row_start
            )
        return self._twins[cells.labels] if self._sensor.kind == "position" else self

    def reading_called(self, word: str) -> str:
        """Sides may come in any order."""
        letters = word.upper()
        if letters and sorted(letters) == sorted(set(letters) & set(SIDES)):
            return "".join(side for side in SIDES if side in letters)
        return NOTHING if word.lower() in ("none", "–", "—", "−") else word

    def _nothing(self, states: Ints) -> Readings:
        return [NOTHING], np.zeros((len(states), 1), np.int64), np.ones((len(states), 1))

    def _walls(self, states: Ints) -> Readings:
        neighbours, walls = self._neighbours(states)
        doors = np.append(self._world.where(lambda tile: isinstance(tile, Door)), False)
        locked = doors[neighbours]
        beside, sides = np.nonzero(locked)
        layers = self._cells.layers[states[beside]]
        for layer in np.unique(layers).tolist():
            own = beside[layers == layer], sides[layers == layer]
            locked[own] = ~np.isin(neighbours[own], self._cells.open_doors(layer))
        truths = (walls | locked) @ (1 << np.arange(len(SIDES))[::-1])
        wrong, error = (PATTERNS[:, None] != PATTERNS).sum(axis=2), self._sensor.error
        chances = error**wrong * (1 - error) ** (len(SIDES) - wrong)
        names = ["".join(compress(SIDES, pattern)) or NOTHING for pattern in PATTERNS]
        return names, np.arange(len(PATTERNS)), chances.take(truths, axis=0)

    def _position(self, states: Ints) -> Readings:
        neighbours, walls = self._neighbours(states)
        is_open = ~self._world.where(lambda tile: isinstance(tile, Wall))
        others = (~walls).sum(axis=1, keepdims=True)
        error = np.where(others > 0, self._sensor.error, 0.0)
        chances = np.hstack([1 - error, ~walls * error / np.maximum(others, 1)])
        positions = np.column_stack([self._cells.positions[states], neighbours])
        cells, is_usual = np.argwhere(is_open).tolist(), self._cells.labels == "rows"
        names = [f"{r} {c}" if is_usual else self._cells.name_at((r, c)) for r, c in cells]
        return names, (np.cumsum(is_open) - 1)[positions], chances

    def _neighbours(self, states: Ints) -> tuple[Ints, Mask]:
        """States × sides: the position there, or -1 off the map, and whether it is a wall."""
        rows, columns = self._world.shape
        ringed = np.pad(np.arange(rows * columns).reshape(rows, columns), 1, constant_values=-1)
        row, column = np.divmod(self._cells.positions[states, None], columns)
        down, across = np.transpose([VECTORS[side] for side in SIDES])
        neighbours = ringed[row + 1 + down, column + 1 + across]
        walls = np.append(self._world.where(lambda tile: isinstance(tile, Wall)), True)
        return neighbours, walls[neighbours]
