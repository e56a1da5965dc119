"""What can be reached, ignoring how likely it is: distances, end components and safe states.

Maximal end components and almost-sure reachability are as in Baier & Katoen, Principles of Model
Checking (2008), section 10.6.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from gridmdp.mdp.table import Table, span, sparse_rows
from gridmdp.support.arrays import Ints, Mask
from gridmdp.support.attention import checkpoint
from gridmdp.support.kernels import kernel, signed, unsigned


class Links(NamedTuple):
    """Each state's neighbours, as lists laid end to end."""

    first: Ints
    neighbours: Ints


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


def head_for(table: Table, rows: Mask, arrivals: Mask, policy: Ints) -> None:
    """Give states that the policy leaves at -1 one of `rows` that leads towards an arrival row.

    Each such row may bring the agent a step closer (an attractor strategy), so none walks into a
    wall for ever.
    """
    if (arrivals := arrivals & rows).any():
        rows, arrived = _still_to_choose(table, rows, arrivals, policy)
        if arrived.any():
            _step_closer(table, rows, arrivals, distances_to(table, rows, arrived), policy)


def head_for_exits(table: Table, rows: Mask, policy: Ints) -> None:
    """`head_for` an exit that pays, or failing that any exit."""
    terminal = table.terminal()
    if terminal.any():
        exits = table.rows_into(terminal)
        head_for(table, rows, exits & (table.reward > 0), policy)
        if ((policy < 0) & ~terminal).any():
            head_for(table, rows, exits, policy)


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


@kernel
def _still_to_choose(table: Table, rows: Mask, arrivals: Mask, policy: Ints) -> tuple[Mask, Mask]:
    """Those of the rows whose state has no choice yet, and the states where one is an arrival."""
    state_start = table.state_start
    rows, arrived = rows.copy(), np.zeros(len(policy), np.bool_)
    for state in range(unsigned(len(policy))):
        is_open, arrives = policy[state] < 0, False
        for row in span(state_start, state):
            rows[row] &= is_open
            arrives |= arrivals[row]
        arrived[state] = arrives & is_open
    return rows, arrived


@kernel
def _step_closer(table: Table, rows: Mask, arrivals: Mask, distance: Ints, policy: Ints) -> None:
    """Of each state's rows that can gain a step, take the first that gains most on average."""
    state_start, row_start, target, chance = table[:4]
    for state in range(unsigned(len(distance))):
        here, most = distance[state], -np.inf
        if here < 0:
            continue
        own, count, only = span(state_start, state), 0, 0
        for row in own:
            count, only = count + rows[row], only + signed(row) * rows[row]
        if count == 1:
            policy[state] = only
            continue
        for row in own:
            if rows[row]:
                gain, closer = 0.0, arrivals[row]
                for outcome in span(row_start, row):
                    there = distance[target[outcome]]
                    gain += chance[outcome] * (here - there if there >= 0 else 0)
                    closer |= (there >= 0) & (there < here)
                if closer and gain > most:
                    most, policy[state] = gain, row
