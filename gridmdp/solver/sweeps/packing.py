"""A table rewritten for sweeping: states in visiting order, and rows of a fixed width.

States come in blocks, and a block's rows are written only when a sweep first needs them.
"""

from typing import NamedTuple

import numpy as np

from gridmdp.mdp.links import Links, reverse
from gridmdp.mdp.table import Table, span
from gridmdp.support.arrays import Floats, Ints
from gridmdp.support.kernels import helper, kernel, signed, unsigned

BLOCK = 32
LANES = 4


class Packed(NamedTuple):
    """A row's value is `constant + Σ weight · value[source]`, with states numbered by turn.

    γ and self-loops are folded into the weights. Terminal states share the turn after the last.
    Terms beyond the first LANES are in the spill, which is empty if no row can have any.
    """

    order: Ints
    turn_of: Ints
    state_start: Ints
    constant: Floats
    source: Ints
    weight: Floats
    block_spill: Ints
    spill_span: Ints
    spill_source: Ints
    spill_weight: Floats
    reader_start: Ints
    readers: Ints
    """For each block of states, the blocks whose rows read it."""


def room_for(table: Table, order: Ints, successors: Links) -> Packed:
    """A packed table with no rows written yet."""
    n_rows = len(table.reward)
    spills = np.diff(table.row_start).max(initial=0) > LANES
    turn_of, state_start, block_spill = _lay_out(table, order, spills)
    return Packed(
        order,
        turn_of,
        state_start,
        np.empty(n_rows),
        np.empty((n_rows, LANES), np.uint32),
        np.empty((n_rows, LANES)),
        block_spill,
        np.empty((n_rows if spills else 0, 2), np.uint32),
        np.empty(block_spill[-1], np.uint32),
        np.empty(block_spill[-1]),
        *reverse(Links(*_blocks_read(order, turn_of, successors)))[0],
    )


@helper
def turns(block: int, count: int) -> range:
    return range(unsigned(block * BLOCK), unsigned(min((block + 1) * BLOCK, count)))


@helper
def pack_block(table: Table, gamma: float, packed: Packed, block: int) -> None:
    state_start, row_start, target, chance, reward = table[:5]
    order, turn_of, new_start, constant, source, weight, block_spill = packed[:7]
    spill_span, spill_source, spill_weight = packed[7:10]
    spilt, one = unsigned(block_spill[block]), unsigned(1)
    # The states lie far apart. A loop with no branch to mispredict fetches them all at once.
    for turn in turns(block, len(order)):
        new_row = unsigned(new_start[turn])
        for row in span(state_start, order[turn]):
            constant[new_row], weight[new_row, 0] = reward[row], chance[row_start[row]]
            source[new_row, 0] = target[row_start[row]]
            new_row += one
    for turn in turns(block, len(order)):
        state, new_row = unsigned(order[turn]), unsigned(new_start[turn])
        for row in span(state_start, state):
            first, end = unsigned(row_start[row]), unsigned(row_start[row + one])
            leaving = 0.0
            for outcome in range(first, end):
                leaving += chance[outcome] * (target[outcome] != state)
            stopping = 1 - gamma + gamma * leaving
            scale = 1 / stopping if stopping > 0 else 0.0
            constant[new_row] = reward[row] * scale if stopping > 0 else -np.inf
            for lane in range(unsigned(LANES)):
                outcome = min(first + lane, end - one)
                counts = (first + lane < end) & (target[outcome] != state)
                source[new_row, lane] = turn_of[target[outcome]] if counts else len(order)
                weight[new_row, lane] = gamma * scale * chance[outcome] * counts
            if len(spill_span):
                spill_span[new_row, 0] = spilt
                for outcome in range(first + unsigned(LANES), end):
                    if target[outcome] != state:
                        spill_source[spilt] = turn_of[target[outcome]]
                        spill_weight[spilt] = gamma * scale * chance[outcome]
                        spilt += one
                spill_span[new_row, 1] = spilt
            new_row += one


@kernel
def _lay_out(table: Table, order: Ints, spills: bool) -> tuple[Ints, Ints, Ints]:
    """Each state's turn, where each turn's rows start, and where each block's spill does."""
    state_start, row_start = table[:2]
    turn_of = np.full(len(state_start) - 1, len(order), np.uint32)
    new_start = np.zeros(len(order) + 1, np.uint32)
    block_spill = np.zeros(len(order) // BLOCK + 2, np.uint32)
    n_rows = spilt = 0
    for turn, state in enumerate(order):
        n_rows += signed(state_start[state + 1] - state_start[state])
        turn_of[state], new_start[turn + 1] = turn, n_rows
        if spills:
            for row in range(state_start[state], state_start[state + 1]):
                spilt += max(signed(row_start[row + 1] - row_start[row]) - LANES, 0)
            block_spill[turn // BLOCK + 1] = block_spill[-1] = spilt
    return turn_of, new_start, block_spill


@kernel
def _blocks_read(order: Ints, turn_of: Ints, successors: Links) -> tuple[Ints, Ints]:
    first, neighbours = successors
    n_blocks = -(-len(order) // BLOCK)
    start, read = np.zeros(n_blocks + 1, np.uint32), np.empty(len(neighbours), np.uint32)
    noted_by, fetched, size = np.full(n_blocks + 1, -1, np.int32), np.empty(BLOCK, np.uint32), 0
    for block in range(n_blocks if len(neighbours) else 0):
        # Nothing reads these: the loop only fetches the block's links from memory all at once.
        for at, state in enumerate(order[block * BLOCK : (block + 1) * BLOCK]):
            fetched[at] = neighbours[min(signed(first[state]), len(neighbours) - 1)]
        for turn in turns(block, len(order)):
            for link in span(first, order[turn]):
                source = unsigned(turn_of[neighbours[link]])
                other = source // unsigned(BLOCK)
                if noted_by[other] != block and source != turn and source < len(order):
                    read[size], noted_by[other], size = other, block, size + 1
        start[block + 1] = size
    return start, read[:size]
