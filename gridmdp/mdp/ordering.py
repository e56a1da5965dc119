"""The order in which to visit states, so that one sweep carries value a long way.

This is Dijkstra's algorithm on rough values: a state is valued from the states already taken, as
if every other outcome left the agent where it was.
"""

import numpy as np

from gridmdp.arrays import Floats, Ints, Mask
from gridmdp.jit import helper, kernel
from gridmdp.mdp.graph import predecessors
from gridmdp.mdp.table import Table


def best_first(table: Table, gamma: float) -> tuple[Ints, Floats, Floats]:
    """Non-terminal states by falling rough value; values with no help from others; rough values."""
    taken = table.terminal()
    alone = _values_alone(table, gamma, taken)
    rough = alone.copy()
    first, sources = predecessors(table, table.all_rows())
    order = _take_in_turn(table, gamma, first, sources, np.argsort(-alone), rough, taken)
    return order, alone, rough


@helper
def _rough_value(table: Table, gamma: float, state: int, known: Floats, weight: Floats) -> float:
    """`weight` is 1 for a state that is taken and 0 otherwise, which saves a branch."""
    best = -np.inf
    for row in range(table.state_start[state], table.state_start[state + 1]):
        ahead = leaving = 0.0
        for outcome in range(table.row_start[row], table.row_start[row + 1]):
            ahead += table.chance[outcome] * known[table.target[outcome]]
            leaving += table.chance[outcome] * weight[table.target[outcome]]
        stopping = 1 - gamma + gamma * leaving
        if stopping > 0:
            best = max(best, (table.reward[row] + gamma * ahead) / stopping)
    return best


@kernel
def _values_alone(table: Table, gamma: float, terminal: Mask) -> Floats:
    values, zeros, weight = np.zeros(len(terminal)), np.zeros(len(terminal)), terminal * 1.0
    for state in range(len(terminal)):
        if not terminal[state]:
            values[state] = _rough_value(table, gamma, state, zeros, weight)
    return values


@helper
def _rise(keys: Floats, heap: Ints, place: Ints, hole: int, key: float, state: int) -> None:
    while hole > 1 and keys[hole >> 1] < key:
        keys[hole], heap[hole] = keys[hole >> 1], heap[hole >> 1]
        place[heap[hole]] = hole
        hole >>= 1
    keys[hole], heap[hole], place[state] = key, state, hole


@helper
def _remove_top(keys: Floats, heap: Ints, place: Ints, size: int) -> None:
    hole = 1
    while 2 * hole < size:
        child = 2 * hole + (1 if keys[2 * hole + 1] > keys[2 * hole] else 0)
        if child == size:
            break
        keys[hole], heap[hole] = keys[child], heap[child]
        place[heap[hole]] = hole
        hole = child
    _rise(keys, heap, place, hole, keys[size], heap[size])


@kernel
def _take_in_turn(
    table: Table, gamma: float, first: Ints, sources: Ints, queue: Ints, rough: Floats, taken: Mask
) -> Ints:
    """States wait in `queue`, sorted, and move to a heap once a successor has been taken."""
    n_states = len(taken)
    order = np.empty(n_states - np.count_nonzero(taken), np.uint32)
    known, weight = np.zeros(n_states), taken * 1.0
    keys, heap = np.empty(n_states + 1), np.empty(n_states + 1, np.uint32)
    place = np.zeros(n_states, np.int32)
    size = waiting = 0
    for turn in range(len(order)):
        while waiting < n_states and (taken[queue[waiting]] or place[queue[waiting]] > 0):
            waiting += 1
        if size > 0 and (waiting == n_states or keys[1] >= rough[queue[waiting]]):
            state = np.uint32(heap[1])
            _remove_top(keys, heap, place, size)
            size -= 1
        else:
            state = np.uint32(queue[waiting])
        order[turn], taken[state] = state, True
        if rough[state] > -np.inf:
            known[state], weight[state] = rough[state], 1.0
        for edge in range(first[state], first[state + 1]):
            source = sources[edge]
            if not taken[source]:
                value = _rough_value(table, gamma, source, known, weight)
                if value > rough[source]:
                    rough[source] = value
                    if place[source] == 0:
                        size += 1
                        place[source] = size
                    _rise(keys, heap, place, place[source], value, source)
    return order
