"""Which actions are best, where values that differ only by rounding tie."""

import numpy as np

from gridmdp.mdp.table import Table, span
from gridmdp.support.arrays import EPSILON, Floats, Mask
from gridmdp.support.kernels import helper, kernel, unsigned

# Two action values tie when they differ by less than this share of the terms that make them up.
TIE = 2.0**-42
CANCELLED = 1e-4
UNDEFINED = float(np.finfo(np.float64).min)  # It ranks just above -inf.


@helper
def _mark(q: Floats, size: Floats, count: int, best: Mask, first: int, doubt: float) -> bool:
    """Mark which of `count` values tie for highest.

    Returns whether any gap is within a share `doubt` of its limit, which is a close call.
    """
    top, top_size, close = -np.inf, 0.0, False
    for action in range(unsigned(count)):
        top = max(top, q[action])
    for action in range(unsigned(count)):
        top_size = max(top_size, size[action] * (q[action] == top))
    for action in range(unsigned(count)):
        limit = TIE * max(size[action], top_size)
        best[unsigned(first) + action] = q[action] >= top - limit
        close |= (q[action] < top) & (abs(top - q[action] - limit) < doubt * limit)
    return close


@kernel
def best_in_each_row(q: Floats, size: Floats) -> Mask:
    best, width = np.empty(q.size, np.bool_), q.shape[1]
    for row in range(len(q)):
        _mark(q[row], size[row], width, best, row * width, 0.0)
    return best.reshape(q.shape)


@kernel
def greedy_rows(table: Table, gamma: float, values: Floats) -> tuple[Mask, bool]:
    """The best rows, looking one step ahead, and whether any was a close call."""
    best, close = np.empty(len(table.reward), np.bool_), False
    # Sweeps leave a few roundings in each step, and those add up over the horizon.
    doubt = max(1 / 16, 8 * EPSILON / TIE / max(1 - gamma, EPSILON))
    q, size, terms = np.empty(len(best)), np.empty(len(best)), np.empty((len(values), 2))
    for state, value in enumerate(values):
        terms[state, 0], terms[state, 1] = gamma * value, abs(value) if np.isfinite(value) else 0
    for state in range(len(values)):
        count = 0
        for row in span(table.state_start, state):
            ahead = size_ahead = 0.0
            for outcome in span(table.row_start, row):
                ahead += table.chance[outcome] * terms[table.target[outcome], 0]
                size_ahead += table.chance[outcome] * terms[table.target[outcome], 1]
            value = ahead + table.reward[row]
            q[unsigned(count)] = value if value == value else UNDEFINED
            size[unsigned(count)] = abs(table.reward[row]) + gamma * size_ahead
            count += 1
        close |= _mark(q, size, count, best, table.state_start[state], doubt)
        # What cancellation leaves is mostly rounding, which earlier states take for a value.
        for action in range(unsigned(count)):
            is_best = best[unsigned(table.state_start[state]) + action]
            close |= is_best & (abs(q[action]) < CANCELLED * size[action])
    return best, close
