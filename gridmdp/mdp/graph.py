"""What can be reached, ignoring how likely it is: distances, end components and safe states.

Maximal end components and almost-sure reachability are as in Baier & Katoen, Principles of Model
Checking (2008), section 10.6.
"""

import numpy as np
from scipy.sparse.csgraph import connected_components

from gridmdp.mdp.links import outcome_links, predecessors
from gridmdp.mdp.table import Table, span, sparse_rows
from gridmdp.support.arrays import Ints, Mask
from gridmdp.support.attention import checkpoint
from gridmdp.support.kernels import kernel, unsigned


def distances_to(table: Table, rows: Mask, goals: Mask) -> Ints:
    """The shortest possible path from each state to a goal by these rows; -1 if there is none."""
    return _breadth_first(*predecessors(table, rows), goals)


def reachable_from(table: Table, sources: Mask) -> Mask:
    return _breadth_first(*outcome_links(table), sources) >= 0


def end_components(table: Table, rows: Mask) -> tuple[Ints, Mask]:
    """The largest sets in which these rows can keep an agent for ever, visiting every state.

    Returns each state's component (-1 for none), and the rows that stay in their component.
    """
    rows = rows.copy()
    component = np.full(table.n_states, -1, np.int64)
    if not rows.any():
        return component, rows
    nowhere = np.zeros(table.n_states, np.bool_)
    while True:
        checkpoint()
        first, sources = predecessors(table, rows)
        graph = sparse_rows(first, sources, np.ones(len(sources)), table.n_states)
        labels = connected_components(graph, connection="strong")[1]
        if not _drop_rows_between(table, rows, labels):
            break
        _drop_rows_into_dead_ends(table, rows, first, sources, nowhere)
    inside = table.states_of(rows)
    component[inside] = np.unique(labels[inside], return_inverse=True)[1]
    return component, rows


def almost_surely_reaching(table: Table, goals: Mask) -> tuple[Mask, Mask]:
    """The states that can reach a goal with probability 1, and the rows that keep that true."""
    rows = table.all_rows()
    while True:
        checkpoint()
        first, sources = predecessors(table, rows)
        safe = _breadth_first(first, sources, goals) >= 0
        if safe.all():
            return safe, rows
        risky = rows & table.rows_into(~safe)
        if not risky.any():
            return safe, rows
        rows &= ~risky
        _drop_rows_into_dead_ends(table, rows, first, sources, goals)


@kernel
def _breadth_first(first: Ints, neighbours: Ints, seeds: Mask) -> Ints:
    distance = np.full(len(seeds), -1, np.int32)
    queue = np.empty(len(seeds) + 1, np.uint32)
    head = tail = 0
    for seed in range(len(seeds)):
        if seeds[seed]:
            distance[seed], queue[tail], tail = 0, seed, tail + 1
    while head < tail:
        state, head = unsigned(queue[unsigned(head)]), head + 1
        further = distance[state] + 1
        for edge in span(first, state):
            queue[unsigned(tail)] = neighbour = neighbours[edge]
            known = distance[neighbour]
            distance[neighbour] = further if known < 0 else known
            tail += 1 if known < 0 else 0
    return distance


@kernel
def _drop_rows_between(table: Table, rows: Mask, labels: Ints) -> bool:
    state_start, row_start, target = table[:3]
    dropped = False
    for state in range(len(labels)):
        for row in range(state_start[state], state_start[state + 1]):
            for outcome in range(row_start[row], row_start[row + 1]):
                if rows[row] and labels[target[outcome]] != labels[state]:
                    rows[row] = False
                    dropped = True
    return dropped


@kernel
def _drop_rows_into_dead_ends(
    table: Table, rows: Mask, first: Ints, sources: Ints, spared: Mask
) -> None:
    """A dead end has no row that leaves it. Dropping the rows into one can make another."""
    state_start, row_start, target = table[:3]
    dead = np.zeros(len(spared), np.bool_)
    waiting = np.ones(len(spared), np.bool_)
    stack = np.arange(len(spared))
    size = len(stack)
    while size:
        size -= 1
        state = stack[size]
        waiting[state] = False
        can_leave = spared[state]
        for row in range(state_start[state], state_start[state + 1]):
            leaves = False
            for outcome in range(row_start[row], row_start[row + 1]):
                leaves = leaves or target[outcome] != state
                if dead[target[outcome]]:
                    rows[row] = False
            can_leave = can_leave or (leaves and rows[row])
        if not can_leave:
            dead[state] = True
            for edge in range(first[state], first[state + 1]):
                source = sources[edge]
                if not dead[source] and not waiting[source]:
                    waiting[source] = True
                    stack[size] = source
                    size += 1
