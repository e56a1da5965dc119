"""What is known of an MDP's states besides their numbers. Views, formats and figures ask here."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridmdp.support import limits
from gridmdp.support.arrays import Floats, Ints, Mask

NOWHERE = np.empty(0, np.int64)


class Terrain(NamedTuple):
    """What is drawn under the states, by position."""

    tiles: list[dict[str, Any]]
    tile_numbers: Ints
    start: int
    characters: str
    starts: list[int] = []
    """Every start, of which `start` is the first."""


class Finding(NamedTuple):
    """Something to point out, at some states, and at some positions that need not hold a state."""

    sentence: str
    states: Ints = NOWHERE
    positions: Ints = NOWHERE


class Facet(NamedTuple):
    """One way in which layers differ, such as whether a key is held."""

    name: str
    values: tuple[str, ...]


class StateSpace:
    """Each state has a name, and may have a position on a lattice of some shape.

    A position is row · columns + column, or -1 for none. States that share one differ in layer.
    With no lattice, a state may have a point, which is where someone put it in the diagram.
    """

    noun = "state"
    has_layers = False
    """Whether results are laid out by layer, as a world's are even if only one can be reached."""
    axes: tuple[Facet, ...] = ()
    """With no terrain, what positions are along: across, and perhaps up."""
    facets: tuple[Facet, ...] = ()
    layer_values: Ints = np.zeros((1, 0), np.int64)
    """Layers × facets: which of each facet's values a layer has. Layer 0 is the starting one."""

    def __init__(
        self,
        names: Sequence[str],
        shape: tuple[int, int] | None = None,
        positions: Ints | None = None,
        layers: Ints | None = None,
        points: Sequence[tuple[float, float] | None] = (),
    ) -> None:
        self._names, self.shape, self.points = names, shape, points
        self.positions = np.full(len(names), -1) if positions is None else positions
        self.layers = np.zeros(len(self.positions), np.uint8) if layers is None else layers

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def n_layers(self) -> int:
        return len(self.layer_values)

    def layer_name(self, layer: int) -> str:
        chosen = zip(self.facets, self.layer_values[layer].tolist(), strict=True)
        return ", ".join(f"{facet.name} {facet.values[value]}" for facet, value in chosen)

    @property
    def lattice(self) -> tuple[int, int] | None:
        """The rows and columns that positions are on, in a world or on axes."""
        columns, rows = [*(len(axis.values) for axis in self.axes), 1, 1][:2]
        return (rows, columns) if self.axes else self.shape

    def size_in_words(self) -> str:
        """Why there are this many states, if they have layers."""
        return ""

    def velocity(self, state: int) -> tuple[int, int] | None:
        """Down and across, where there is momentum."""
        return None

    def look_in(self, layer: int) -> dict[str, Any]:
        """The positions of what is taken, of open doors, and of currents and winds at rest."""
        return {"taken": [], "open": [], "slack": []}

    def name(self, state: int) -> str:
        return self._names[state]

    def keys(self) -> NDArray[Any]:
        """What each state is known by after an edit has changed its number."""
        return np.array(self._names, object)

    def twins_in(self, other: "StateSpace") -> Ints:
        """For each state, the other's state with the same key, or -1."""
        return twins_among(self.keys(), other.keys())

    def kind(self, state: int) -> str:
        """A word for what sort of state this is, if there are sorts."""
        return ""

    def exits(self, terminal: Mask) -> Mask:
        """The states that tell one ending from another."""
        return terminal

    def can_begin(self) -> Mask:
        """The states that it would make sense to start in."""
        return np.ones(len(self), np.bool_)

    def strays(self, state: int, action: str, after: int) -> bool:
        """Whether a step went somewhere other than where its action points."""
        return False

    def terrain(self) -> Terrain | None:
        return None

    def coordinates(self, state: int) -> tuple[int, int] | None:
        position = int(self.positions[state])
        return divmod(position, self.shape[1]) if self.shape and position >= 0 else None

    def placed(self, layer: int = 0) -> Ints:
        """The states that have a position in this layer."""
        return np.flatnonzero((self.positions >= 0) & (self.layers == layer))

    def laid_out(self, by_state: Sequence[Any], layer: int = 0) -> list[Any]:
        """One layer as rows, with None where there is no state. With no lattice, a plain list."""
        if self.shape is None:
            return list(by_state)
        rows, placed = np.full(self.shape, None, object), self.placed(layer)
        rows.flat[self.positions[placed]] = np.fromiter(by_state, object, len(self))[placed]
        return rows.tolist()

    def every_layer(self, by_state: Sequence[Any]) -> list[Any]:
        """What `laid_out` gives for each layer."""
        if self.shape is None:
            return [list(by_state)]
        size, placed = self.shape[0] * self.shape[1], self.positions >= 0
        limits.require_at_most(self.n_layers * size, limits.LISTED_CELLS, "cells × layers to list")
        cells = np.full((self.n_layers, size), None, object)
        entries = np.fromiter(by_state, object, len(self))
        cells[self.layers[placed], self.positions[placed]] = entries[placed]
        return cells.reshape(-1, *self.shape).tolist()

    def summed_over_layers(self, by_state: Floats) -> Floats:
        """For each state, the total of all the states at its position."""
        totals = np.bincount(self.positions + 1, by_state)
        return np.where(self.positions < 0, by_state, totals[self.positions + 1])

    def by_position(self, by_state: Sequence[Any]) -> list[Any]:
        """As `laid_out`, but with each position taken from the first layer that has it."""
        if self.shape is None:
            return list(by_state)
        positions, first = np.unique(self.positions, return_index=True)
        rows, placed = np.full(self.shape, None, object), first[positions >= 0]
        rows.flat[self.positions[placed]] = np.fromiter(by_state, object, len(self))[placed]
        return rows.tolist()

    def finding(self, template: str, states: Mask | None = None, at: Ints = NOWHERE) -> Finding:
        """`{these}` becomes 'this cell' or 'these 6 cells', and `{these:goal}` counts goals."""
        marked = NOWHERE if states is None else np.flatnonzero(states)
        text = template.format(these=_These(len(marked) + len(at), self.noun))
        return Finding(text[0].upper() + text[1:], marked, at)


def twins_among(keys: NDArray[Any], other_keys: NDArray[Any]) -> Ints:
    twins = np.full(len(keys), -1)
    if keys.dtype == other_keys.dtype:
        _, ours, theirs = np.intersect1d(keys, other_keys, assume_unique=True, return_indices=True)
        twins[ours] = theirs
    return twins


class _These(NamedTuple):
    number: int
    noun: str

    def __format__(self, noun: str) -> str:
        noun = noun or self.noun
        return f"this {noun}" if self.number == 1 else f"these {self.number:,} {noun}s"
