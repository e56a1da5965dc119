"""How far values can be from the optimal ones, proved from their Bellman residuals.

Take a Lyapunov function W ≥ 0, whose drift under a row is W(s) − γ Σ p W(s′). If no row's advantage
exceeds ε times its drift, then V* ≤ V + εW. If every state has a row with positive drift whose
advantage is at least −ε times that drift, then V* ≥ V − εW. A constant W gives the textbook bound,
residual / (1 − γ) (Puterman 1994, chapter 6). Others work at γ = 1. The bound includes rounding.
"""

import numpy as np

from gridmdp.mdp.table import Table, span
from gridmdp.support.arrays import EPSILON, Floats
from gridmdp.support.kernels import helper, kernel, unsigned


def quick_bound(table: Table, gamma: float, values: Floats) -> float:
    """The bound from a W that needs no linear solve. It is inf at γ = 1 if some steps are free."""
    if gamma < 1:
        return discounted_bound(by_state(table, gamma, values), gamma)
    # When every step costs something, the cost still to come is itself a Lyapunov function.
    terminal = table.terminal()
    top = 2 * max(values.max(), best_exit(table), 0.0) + 1e-3 * np.abs(values).max()
    lyapunov = np.where(terminal, 0.0, top - values)
    return max(lyapunov_bounds(table, gamma, values, np.zeros(len(values)), lyapunov))


def discounted_bound(residuals: Floats, gamma: float) -> float:
    return float(residuals.max(initial=0.0) / (1 - gamma))


def best_exit(table: Table) -> float:
    """The most that any row pays for each unit of its chance of ending the episode."""
    ending = table.matrix() @ table.terminal().astype(np.float64)
    return float(np.max(table.reward[ending > 0] / ending[ending > 0], initial=0.0))


@helper
def _advantage(
    table: Table, gamma: float, values: Floats, state: int, row: int, paid: bool = True
) -> tuple[float, float]:
    """Q − V and a bound on its rounding error. Working in differences keeps that error small."""
    gain = size = 0.0
    roundings = 3.0
    for outcome in span(table.row_start, row):
        term = table.chance[outcome] * (values[table.target[outcome]] - values[state])
        gain += term
        size += abs(term)
        roundings += 1
    decay = (1 - gamma) * values[state]
    reward, noise = (table.reward[row], table.reward_error[row]) if paid else (0.0, 0.0)
    noise += roundings * EPSILON * (abs(reward) + abs(decay) + size)
    return reward - decay + gamma * gain, noise


@kernel
def advantages(table: Table, gamma: float, values: Floats) -> tuple[Floats, Floats]:
    """Q − V for each row, and the size of the terms that make up its Q."""
    advantage, size = np.empty(len(table.reward)), np.empty(len(table.reward))
    for state in range(len(values)):
        for row in span(table.state_start, state):
            advantage[row] = _advantage(table, gamma, values, state, row)[0]
            ahead = 0.0
            for outcome in span(table.row_start, row):
                ahead += table.chance[outcome] * abs(values[table.target[outcome]])
            size[row] = abs(table.reward[row]) + gamma * ahead
    return advantage, size


@kernel
def noisy_advantages(table: Table, gamma: float, values: Floats) -> tuple[Floats, Floats]:
    """Q − V for each row, and a bound on its rounding error."""
    advantage, noise = np.empty(len(table.reward)), np.empty(len(table.reward))
    for state in range(len(values)):
        for row in span(table.state_start, state):
            advantage[row], noise[row] = _advantage(table, gamma, values, state, row)
    return advantage, noise


@kernel
def by_state(table: Table, gamma: float, values: Floats) -> Floats:
    """The most that a backup could move each value."""
    residuals = np.zeros(len(values))
    for state in range(unsigned(len(values))):
        high = low = -np.inf
        for row in span(table.state_start, state):
            advantage, noise = _advantage(table, gamma, values, state, row)
            high, low = max(high, advantage + noise), max(low, advantage - noise)
        residuals[state] = max(high, -low) if high > -np.inf else 0.0
    return residuals


@kernel
def lyapunov_bounds(
    table: Table, gamma: float, values: Floats, correction: Floats, lyapunov: Floats
) -> tuple[float, float]:
    """How far V* can be below the values, and how far above.

    The proof is about values + correction, which holds more digits than one float can.
    """
    below = above = 0.0
    ceiling = np.inf
    for state in range(len(values)):
        if table.state_start[state] == table.state_start[state + 1]:
            continue
        least = np.inf
        for row in span(table.state_start, state):
            advantage, noise = _advantage(table, gamma, values, state, row)
            mended, more_noise = _advantage(table, gamma, correction, state, row, False)
            advantage, noise = advantage + mended, noise + more_noise
            rise, rise_noise = _advantage(table, gamma, lyapunov, state, row, False)
            drift = -rise - rise_noise
            if drift > 0:
                above = max(above, (advantage + noise) / drift)
                least = min(least, (noise - advantage) / drift)
            elif advantage + noise > 0:
                above = np.inf
            elif drift < 0:
                ceiling = min(ceiling, (advantage + noise) / drift)
        below = max(below, least)
    longest, offset = max(lyapunov.max(), 1e-300), np.abs(correction).max()
    return offset + below * longest, offset + above * longest if above <= ceiling else np.inf
