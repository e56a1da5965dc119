"""`value_iteration` as a kernel, synchronous or in place (Gauss–Seidel), for long runs.

The table of a policy's chain has one row for each state, which makes this policy evaluation.
"""

import numpy as np

from gridmdp.mdp.table import Table, span
from gridmdp.support.arrays import Floats
from gridmdp.support.kernels import batches, helper, kernel


def after_sweeps(
    table: Table, gamma: float, values: Floats, sweeps: int, in_place: bool = False
) -> Floats:
    latest = np.array([values, values], np.float64)
    for first, last in batches(sweeps):
        _run(table, gamma, latest, first, last, in_place)
    return latest[sweeps % 2].copy()


def every_sweep(
    table: Table, gamma: float, values: Floats, sweeps: int, in_place: bool = False
) -> Floats:
    """Sweeps × states: the values after each of the next sweeps."""
    every = np.empty((sweeps + 1, len(values)))
    every[0] = values
    _run(table, gamma, every, 0, sweeps, in_place)
    return every[1:]


def in_place_q(table: Table, gamma: float, values: Floats) -> Floats:
    """Each row's Q as the next sweep in place finds it."""
    return _run(table, gamma, np.array([values], np.float64), 0, 1, True)


@helper
def _sweep(table: Table, gamma: float, old: Floats, new: Floats, q: Floats) -> None:
    for state in range(len(old)):
        best = -np.inf
        for row in span(table.state_start, state):
            ahead = 0.0
            for outcome in span(table.row_start, row):
                ahead += table.chance[outcome] * old[table.target[outcome]]
            q[row] = table.reward[row] + gamma * ahead
            best = max(best, q[row])
        new[state] = best if best > -np.inf else 0.0


@kernel
def _run(table: Table, gamma: float, ring: Floats, first: int, last: int, in_place: bool) -> Floats:
    """Go from sweep `first` to `last`, and return its Q. Sweep k is `ring[k % len(ring)]`."""
    q = np.zeros(len(table.reward))
    for k in range(first, last):
        old, new = ring[k % len(ring)], ring[(k + 1) % len(ring)]
        if in_place:
            for state in range(len(old)):
                new[state] = old[state]
        _sweep(table, gamma, new if in_place else old, new, q)
    return q
