"""Choosing among allowed rows so that the agent gets somewhere."""

import numpy as np

from gridmdp.mdp.graph import distances_to
from gridmdp.mdp.table import Table, span
from gridmdp.support.arrays import Ints, Mask
from gridmdp.support.kernels import kernel, signed, unsigned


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
        if count == 1:  # The distance came by that row.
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
