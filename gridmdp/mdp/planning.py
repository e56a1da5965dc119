"""The textbook planners, a step at a time. `solver.solve` is the fast way to the same answer."""

import numpy as np

from gridmdp.arrays import Floats
from gridmdp.jit import kernel
from gridmdp.mdp.bellman import always, backup, evenly, greedy
from gridmdp.mdp.model import MDP
from gridmdp.mdp.solver import evaluate, greedy_actions
from gridmdp.mdp.table import Table


def value_iteration(mdp: MDP, values: Floats, sweeps: int, policy: Floats | None = None) -> Floats:
    """Synchronous sweeps. With a policy, this is iterative policy evaluation."""
    for _ in range(sweeps):
        values = backup(mdp, values, policy)
    return values


def in_place_value_iteration(mdp: MDP, values: Floats, sweeps: int) -> Floats:
    """Sweeps in state order, where each backup already sees the ones before it."""
    values = values.copy()
    for _ in range(sweeps):
        _sweep_in_place(mdp.table, mdp.gamma, values)
    return values


def in_place_q(mdp: MDP, values: Floats) -> Floats:
    """The action values that one in-place sweep from these values meets on its way."""
    q = np.full(mdp.available.shape, -np.inf)
    q[mdp.available] = _sweep_in_place(mdp.table, mdp.gamma, values.copy())
    return q


def improve(mdp: MDP, policy: Floats, values: Floats) -> Floats:
    """Greedy improvement. A state keeps its actions while they tie for best, so nothing cycles."""
    best = greedy(mdp, values)
    beaten = ((policy > 0) & ~best).any(axis=1)
    # Where every action looks infinitely bad, heading for an exit is the only way to improve.
    changing = beaten | (values == -np.inf)
    return np.where(changing[:, None], always(mdp, greedy_actions(mdp, best)), policy)


def policy_iteration(mdp: MDP) -> "PolicyIteration":
    """Policy iteration from the uniform policy, before its first evaluation."""
    return PolicyIteration(mdp, evenly(mdp.available), np.zeros(mdp.n_states), evaluated=False)


class PolicyIteration:
    """One moment of policy iteration. Evaluation and improvement are separate steps."""

    def __init__(self, mdp: MDP, policy: Floats, values: Floats, evaluated: bool) -> None:
        self.mdp, self.policy, self.values, self.evaluated = mdp, policy, values, evaluated

    def after(self, steps: int) -> "PolicyIteration":
        mdp, policy, values, evaluated = self.mdp, self.policy, self.values, self.evaluated
        for _ in range(steps):
            if evaluated:
                policy = improve(mdp, policy, values)
            else:
                values = evaluate(mdp, policy).precise_values
            evaluated = not evaluated
        return PolicyIteration(mdp, policy, values, evaluated)


@kernel
def _sweep_in_place(table: Table, gamma: float, values: Floats) -> Floats:
    q = table.reward.copy()
    for state in range(len(values)):
        best = -np.inf
        for row in range(table.state_start[state], table.state_start[state + 1]):
            for outcome in range(table.row_start[row], table.row_start[row + 1]):
                q[row] += table.chance[outcome] * gamma * values[table.target[outcome]]
            best = max(best, q[row])
        if best > -np.inf:
            values[state] = best
    return q
