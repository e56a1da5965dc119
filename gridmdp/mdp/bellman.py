"""The vocabulary of planning. A policy is an array of action probabilities, states × actions."""

import numpy as np

from gridmdp.mdp.model import MDP
from gridmdp.mdp.ties import UNDEFINED, best_in_each_row, greedy_rows
from gridmdp.support.arrays import Floats, Ints, Mask


def lookahead(mdp: MDP, values: Floats) -> Floats:
    """Q(s, a) = Σ p(s′, r | s, a) [r + γ V(s′)], and -inf where an action is not available."""
    q = (mdp.matrix @ (mdp.gamma * values)).reshape(mdp.available.shape)
    q += mdp.expected_reward
    np.copyto(q, -np.inf, where=~mdp.available)
    return q


def best_value(mdp: MDP, q: Floats) -> Floats:
    """V(s) = max over a of Q(s, a), and 0 in a terminal state."""
    return np.where(mdp.terminal, 0.0, highest(q))


def greedy(mdp: MDP, values: Floats) -> Mask:
    """All the best actions of each state, looking one step ahead."""
    return mdp.by_action(greedy_rows(mdp.table, mdp.gamma, values)[0])


def ties(q: Floats, size: Floats) -> Mask:
    """The entries of each row that are highest to within rounding, given their terms' size."""
    q = np.where(np.isnan(q), UNDEFINED, q)
    return best_in_each_row(*(np.ascontiguousarray(part, np.float64) for part in (q, size)))


def highest(q: Floats) -> Floats:
    """q.max(axis=1), which NumPy does many times faster a column at a time."""
    top = q[:, 0].copy()
    for column in q.T[1:]:
        np.maximum(top, column, out=top)
    return top


def evenly(actions: Mask) -> Floats:
    """The policy that picks uniformly among each state's marked actions."""
    return actions / np.maximum(actions.sum(axis=1, keepdims=True), 1)


def always(mdp: MDP, action: Ints) -> Floats:
    """The policy that takes one given action in each state (-1 for none)."""
    return (action[:, None] == np.arange(mdp.n_actions)).astype(np.float64)


def exploring(mdp: MDP, policy: Floats, epsilon: float) -> Floats:
    """ε-greedy: the policy, but with a uniformly random action a share ε of the time."""
    return (1 - epsilon) * policy + epsilon * evenly(mdp.available)
