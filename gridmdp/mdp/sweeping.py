"""The tuned inner loop: modified policy iteration in place, over a repacked table.

States are renumbered best first and cut into blocks. A block is swept only while something that
it reads is still moving, and a pass stops after a window of blocks, so work follows a wave outward
from the rewards. Most visits re-evaluate the chosen action alone.
"""

from itertools import combinations_with_replacement as combinations
from typing import NamedTuple

import numpy as np

from gridmdp.arrays import Floats, Ints
from gridmdp.jit import helper, kernel
from gridmdp.mdp.ordering import best_first
from gridmdp.mdp.table import Table

BLOCK = 32
LANES = 4
VISITS_PER_IMPROVEMENT = 6
SETTLED, TO_CONFIRM, MOVING = 0, 1, 2
WINDOW = 1.0


class Packed(NamedTuple):
    """A row's value is `constant + Σ weight · value[source]`, over its chunks of LANES terms.

    γ and self-loops are folded into the weights, and terminal states are left out.
    """

    state_start: Ints
    row_start: Ints
    constant: Floats
    source: Ints
    weight: Floats
    reader_start: Ints
    readers: Ints


class Sweeper:
    """Improves an estimate of the optimal values. At γ = 1 every endless policy must lose."""

    def __init__(self, table: Table, gamma: float) -> None:
        self._order, alone, rough = best_first(table, gamma)
        self._n_states = table.n_states
        self._packed = _pack(table, gamma, self._order)
        self._values = _cautious_start(alone[self._order], rough[self._order])
        self._chosen = self._packed.state_start[:-1].copy()
        self._n_blocks = -(-len(self._order) // BLOCK)
        self._window = int(WINDOW * len(self._order) ** 0.5) + 8
        self.visits = 0

    @property
    def values(self) -> Floats:
        values = np.zeros(self._n_states)
        values[self._order] = self._values
        return values

    @values.setter
    def values(self, values: Floats) -> None:
        self._values = values[self._order]

    def settle(self, absolute: float, relative: float, sweeps: int) -> bool:
        """Sweep until no value moves by more than `absolute + relative · size`.

        Returns False if that takes more work than `sweeps` whole sweeps.
        """
        status = np.full(self._n_blocks, TO_CONFIRM, np.uint8)
        visits = np.zeros(self._n_blocks, np.int64)
        stint = 48
        earlier_change = None
        for done in range(0, sweeps, stint):
            before = self._values.copy()
            window = self._window if done < 2 * stint else self._n_blocks
            self.visits += _sweep(
                self._packed, self._values, self._chosen, status, visits,
                absolute, relative, window, min(stint, sweeps) * self._n_blocks,
            )  # fmt: skip
            if not status.any():
                return True
            change = self._values - before
            remainder = _geometric_remainder(earlier_change, change)
            self._values += remainder * change
            earlier_change = None if remainder else change
            if remainder:
                status[:] = MOVING
        return False


def _cautious_start(alone: Floats, rough: Floats) -> Floats:
    """Values that are mostly too low, so that no action is drawn to states not yet swept."""
    if not len(alone):
        return alone
    sample = alone[:: len(alone) // 64 + 1]
    background = np.minimum(alone, np.sort(sample)[len(sample) // 2])
    if np.isfinite(background).all():
        return background
    finite = np.where(np.isfinite(rough), rough, 0.0)
    return np.maximum(background, finite - 2 * (finite.max() - finite))


def _geometric_remainder(earlier: Floats | None, later: Floats) -> float:
    """How many times `later` is still to come, if the two changes start a geometric series."""
    if earlier is None:
        return 0.0
    before, overlap, after = (np.einsum("i,i", *pair) for pair in combinations((earlier, later), 2))
    if not (0 < overlap < before and after > 0):
        return 0.0
    ratio = overlap / before
    misfit = 1 - ratio * overlap / after
    return float(ratio / (1 - ratio)) if misfit < (0.3 * (1 - ratio)) ** 2 else 0.0


@kernel
def _pack(table: Table, gamma: float, order: Ints) -> Packed:
    state_start, row_start, target, chance, reward = table
    n_blocks = -(-len(order) // BLOCK)
    rank = np.full(len(state_start) - 1, -1, np.int32)
    for turn in range(len(order)):
        rank[order[turn]] = turn
    most_chunks = len(reward) + len(target) // LANES + 1
    new_state_start = np.zeros(len(order) + 1, np.uint32)
    new_row_start = np.zeros(len(reward) + 1, np.uint32)
    constant = np.empty(len(reward))
    source, weight = np.empty(most_chunks * LANES, np.uint32), np.empty(most_chunks * LANES)
    new_row = size = 0
    for turn in range(len(order)):
        state = order[turn]
        for row in range(state_start[state], state_start[state + 1]):
            leaving = 0.0
            for outcome in range(row_start[row], row_start[row + 1]):
                leaving += chance[outcome] if target[outcome] != state else 0.0
            stopping = 1 - gamma + gamma * leaving
            scale = 1 / stopping if stopping > 0 else 0.0
            constant[new_row] = reward[row] * scale if stopping > 0 else -np.inf
            end = size
            for outcome in range(row_start[row], row_start[row + 1]):
                read = rank[target[outcome]]
                source[end], weight[end] = max(read, 0), gamma * chance[outcome] * scale
                end += 1 if read >= 0 and read != turn else 0
            while end == size or end % LANES:
                source[end], weight[end] = max(turn - BLOCK, 0), 0.0
                end += 1
            size = end
            new_row += 1
            new_row_start[new_row] = size
        new_state_start[turn + 1] = new_row
    first = new_row_start[new_state_start]
    reader_start, readers = _block_readers(first, source, weight, n_blocks)
    return Packed(new_state_start, new_row_start, constant, source, weight, reader_start, readers)


@helper
def _block_readers(first: Ints, source: Ints, weight: Floats, n_blocks: int) -> tuple[Ints, Ints]:
    """For each block, the blocks whose rows read it."""
    read_blocks = np.empty(first[-1] + 1, np.uint32)
    read_start = np.zeros(n_blocks + 1, np.int64)
    noted_by = np.full(n_blocks, -1, np.int32)
    size = 0
    for block in range(n_blocks):
        for term in range(first[block * BLOCK], first[min((block + 1) * BLOCK, len(first) - 1)]):
            read = source[term] // BLOCK
            if noted_by[read] != block and weight[term] != 0:
                noted_by[read], read_blocks[size] = block, read
                size += 1
        read_start[block + 1] = size
    reader_start = np.zeros(n_blocks + 1, np.uint32)
    for edge in range(size):
        reader_start[read_blocks[edge]] += 1
    for block in range(n_blocks):
        reader_start[block + 1] += reader_start[block]
    readers = np.empty(size, np.uint32)
    for block in range(n_blocks):
        for edge in range(read_start[block], read_start[block + 1]):
            reader_start[read_blocks[edge]] -= 1
            readers[reader_start[read_blocks[edge]]] = block
    return reader_start, readers


@helper
def _chunk_value(source: Ints, weight: Floats, values: Floats, at: np.uint64) -> float:
    b, c, d = at + np.uint64(1), at + np.uint64(2), at + np.uint64(3)
    return (weight[at] * values[source[at]] + weight[b] * values[source[b]]) + (
        weight[c] * values[source[c]] + weight[d] * values[source[d]]
    )


@helper
def _row_value(packed: Packed, values: Floats, row: int) -> float:
    at, end = np.uint64(packed.row_start[row]), np.uint64(packed.row_start[row + 1])
    value = packed.constant[row] + _chunk_value(packed.source, packed.weight, values, at)
    at += np.uint64(LANES)
    while at < end:
        value += _chunk_value(packed.source, packed.weight, values, at)
        at += np.uint64(LANES)
    return value


@kernel
def _sweep(
    packed: Packed, values: Floats, chosen: Ints, status: Ints, visits: Ints,
    absolute: float, relative: float, window: int, budget: int,
) -> int:  # fmt: skip
    spent = 0
    while spent < budget:
        swept = 0
        for block in range(len(status)):
            if status[block] == SETTLED:
                continue
            improving = status[block] == TO_CONFIRM or visits[block] % VISITS_PER_IMPROVEMENT == 0
            visits[block] = 1 if improving else visits[block] + 1
            excess = -1.0
            for state in range(
                np.uint64(block * BLOCK), np.uint64(min((block + 1) * BLOCK, len(values)))
            ):
                choice = chosen[state]
                if improving:
                    value = -np.inf
                    for row in range(
                        packed.state_start[state], packed.state_start[state + np.uint64(1)]
                    ):
                        candidate = _row_value(packed, values, row)
                        choice = row if candidate > value else choice
                        value = max(value, candidate)
                    chosen[state] = choice
                else:
                    value = _row_value(packed, values, choice)
                size = abs(value) + abs(packed.constant[choice])
                excess = max(excess, abs(value - values[state]) - relative * size)
                values[state] = value
            status[block] = SETTLED if improving else TO_CONFIRM
            if excess > absolute:
                for edge in range(packed.reader_start[block], packed.reader_start[block + 1]):
                    status[packed.readers[edge]] = MOVING
            swept += 1
            if swept == window:
                break
        if swept == 0:
            break
        spent += swept
    return spent
