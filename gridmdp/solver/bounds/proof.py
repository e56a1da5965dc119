"""The error bound after exact evaluation. It is inf where nothing can be proved."""

import numpy as np

from gridmdp.mdp.linear import OVERFLOW, StoppingChain, overflowing
from gridmdp.mdp.table import Table
from gridmdp.solver.bounds import residuals
from gridmdp.solver.howard import evaluate_policy
from gridmdp.support.arrays import EPSILON, SMALLEST_VALUE, Floats, Ints

CEILING_ROUNDS = 25


def careful_bound(
    table: Table, gamma: float, values: Floats, policy: Ints, chain: StoppingChain, tolerance: float
) -> float:
    """`values` and `chain` are those of `policy`. W is the expected total of rounding errors."""
    chosen, acting = table.only(table.mask_of(policy)), policy >= 0
    below = above = np.inf
    if np.abs(values).max() < OVERFLOW:
        residual, noise = residuals.noisy_advantages(chosen, gamma, values)
        correction, lyapunov = np.zeros((2, table.n_states))
        correction[acting] = chain.total(residual)
        lyapunov[acting] = chain.total(noise + noise.sum() / max(len(noise), 1) + SMALLEST_VALUE)
        quick = residuals.quick_bound(table, gamma, values)
        careful = residuals.lyapunov_bounds(table, gamma, values, correction, lyapunov)
        below, above = np.fmin(quick, careful)
    if chain.is_long:
        # Over so many steps rounding swamps the residuals, so use the elimination's own bound.
        errors = chain.error_of_total(chosen.reward, chosen.reward_error)
        held = np.abs(values[acting]) >= OVERFLOW
        error = float(overflowing(errors[~held]).max(initial=0.0))
        below = min(below, error)
        above = above if table.has_several_actions().any() else min(above, error)
    if above <= max(below, tolerance) or np.abs(values).max() >= OVERFLOW or below == np.inf:
        return float(max(below, above))
    return float(max(below, min(above, _bound_above(table, gamma, values, policy, tolerance))))


def _bound_above(
    table: Table, gamma: float, values: Floats, policy: Ints, tolerance: float
) -> float:
    """Bound V* − V when nearly tied actions can make episodes far longer than the policy's.

    V* − V is the optimal value of the same table with advantages as its rewards. Those are tiny,
    so solving that problem keeps digits that V itself has no room for.
    """
    slack, room, done = 0.0, np.inf, table.terminal()
    if (table.reward[~table.rows_into(done)] <= 0).all():
        # No value exceeds the best exit's reward, so states within `slack` of it are bounded.
        headroom = residuals.best_exit(table) - values
        slack, room = tolerance / 2, float(np.max(headroom[~done], initial=0.0))
        done = done | (headroom <= slack)
    rows = ~done[table.owners()]
    held = np.where(done, -1, np.cumsum(rows)[policy] - 1)
    table = table.only(rows)
    advantage, noise = residuals.noisy_advantages(table, gamma, values)
    gaps, owners, gain = table.paying(advantage + noise), table.owners(), np.zeros(len(values))
    for _ in range(CEILING_ROUNDS):
        # A bonus above the rounding of `gain` makes every inequality hold strictly.
        scale = np.abs(gain[owners]) + np.abs(gaps.reward) + EPSILON * np.abs(values[owners])
        bonus = 200 * EPSILON * scale + SMALLEST_VALUE
        gain = evaluate_policy(gaps.paying(gaps.reward + bonus), gamma, held).values
        excess = np.add(*residuals.noisy_advantages(gaps, gamma, gain))
        if not gain.max() < min(room, OVERFLOW):
            break
        if excess.max(initial=0.0) <= 0:
            return slack + max(float(gain.max()), 0.0)
        better = gaps.best_rows(excess)
        held = np.where((better >= 0) & (excess[better] > 0), better, held)
    return room
