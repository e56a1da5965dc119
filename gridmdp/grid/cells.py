"""The states of a world: its cells in reading order, then the added terminal state if any."""

from copy import copy
from typing import Self

import numpy as np

from gridmdp.grid.tiles import VECTORS, can_start, ends_episode, is_plain
from gridmdp.grid.world import World
from gridmdp.mdp.labels import Labels, cell_name
from gridmdp.mdp.states import NOWHERE, StateSpace, Terrain
from gridmdp.support import limits
from gridmdp.support.arrays import Ints, Mask


class Cells(StateSpace):
    noun = "cell"
    labels: Labels = "rows"

    def __init__(self, world: World, positions: Ints, layers: Ints | None = None) -> None:
        super().__init__((), world.shape, positions, layers)
        self._world = world

    def labelled(self, labels: Labels) -> Self:
        twin = copy(self)
        twin.labels = labels
        return twin

    def name(self, state: int) -> str:
        cell = self.coordinates(state)
        return self.name_at(cell) if cell else "end"

    def name_at(self, cell: tuple[int, int]) -> str:
        return cell_name(self.labels, self._world.shape, cell)

    def keys(self) -> Ints:
        positions, width = self.positions, self._world.shape[1]
        return np.where(positions < 0, -1, positions + positions // width * (limits.SIDE - width))

    def twins_in(self, other: StateSpace) -> Ints:
        """Where positions are keys, a table of them is quicker than a search."""
        if not (type(self) is type(other) is Cells and self.shape == other.shape):
            return super().twins_in(other)
        state_at = np.full(self._world.shape[0] * self._world.shape[1] + 1, -1)
        state_at[other.positions] = np.arange(len(other))
        return state_at[self.positions]

    def whereabouts(self) -> Ints:
        """The same for states that differ only in their coins, which change no route."""
        return self.positions

    def open_doors(self, layer: int) -> Ints:
        return NOWHERE

    def kind(self, state: int) -> str:
        cell = self.coordinates(state)
        return self._world.tile_at(*cell).kind if cell else ""

    def exits(self, terminal: Mask) -> Mask:
        return self.on(self._world.where(ends_episode))

    def can_begin(self) -> Mask:
        return self.on(self._world.where(can_start)) & (self.layers == 0)

    def strays(self, state: int, action: str, after: int) -> bool:
        before, landed = self.coordinates(state), self.coordinates(after)
        return bool(before and landed and tuple(np.subtract(landed, before)) != VECTORS[action])

    def terrain(self) -> Terrain:
        world = self._world
        tiles = [
            tile.model_dump(exclude_none=True) | {"plain": is_plain(tile)}
            for tile in world.legend.values()
        ]
        starts = [row * world.shape[1] + column for row, column in world.start_cells]
        return Terrain(tiles, world.tile_numbers.ravel(), starts[0], "".join(world.map), starts)

    def on(self, cells: Mask) -> Mask:
        """The states in these cells, given as rows × columns."""
        return cells.ravel()[self.positions] & (self.positions >= 0)
