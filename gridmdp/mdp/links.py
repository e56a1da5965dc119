"""Which states can step to which, as lists that kernels walk."""

from typing import NamedTuple

import numpy as np

from gridmdp.mdp.table import Table, span
from gridmdp.support.arrays import Ints, Mask
from gridmdp.support.kernels import kernel, signed, unsigned


class Links(NamedTuple):
    """Each state's neighbours, as lists laid end to end."""

    first: Ints
    neighbours: Ints


def outcome_links(table: Table) -> Links:
    """Each state's successors, once for each outcome."""
    return Links(table.row_start[table.state_start], table.target)


def predecessors(table: Table, rows: Mask) -> Links:
    """For each state, the other states that can step to it by these rows."""
    return reverse(Links(*_successors(table, np.flatnonzero(rows))))[0]


def reverse(links: Links) -> tuple[Links, Ints]:
    """The same links the other way round, and where each of them was in the old lists."""
    first, neighbours, origins = _reverse(*links)
    return Links(first, neighbours), origins


@kernel
def _successors(table: Table, rows: Ints) -> tuple[Ints, Ints]:
    state_start, row_start, target = table[:3]
    n_states = len(state_start) - 1
    first, successors = np.zeros(n_states + 1, np.uint32), np.empty(len(target) + 1, np.uint32)
    listed_by = np.full(n_states, -1, np.int32)
    size = at = 0
    for state in range(n_states):
        listed_by[state] = state
        while at < len(rows) and rows[unsigned(at)] < state_start[state + 1]:
            row, at = unsigned(rows[unsigned(at)]), at + 1
            for outcome in span(row_start, row):
                successors[unsigned(size)] = successor = target[outcome]
                size += 0 if listed_by[successor] == state else 1
                listed_by[successor] = state
        first[state + 1] = size
    return first, successors[:size]


@kernel
def _reverse(start: Ints, ends: Ints) -> tuple[Ints, Ints, Ints]:
    first, one = np.zeros(len(start), np.uint32), unsigned(1)
    for end in ends:
        first[end] += 1
    total = 0
    for state in range(len(first)):
        total += signed(first[state])
        first[state] = total
    sources, origins = np.empty(len(ends), np.uint32), np.empty(len(ends), np.uint32)
    for state in range(unsigned(len(start) - 1)):
        for link in span(start, state):
            first[ends[link]] = place = first[ends[link]] - one
            sources[place], origins[place] = state, link
    return first, sources, origins
