"""One action for each state from those that tie, such that the policy earns the values."""

from typing import NamedTuple

import numpy as np

from gridmdp.mdp.heading import head_for, head_for_exits
from gridmdp.mdp.model import MDP
from gridmdp.mdp.ties import TIE, greedy_rows
from gridmdp.solver.bounds.residuals import advantages
from gridmdp.solver.undiscounted.loops import UndiscountedOptimiser
from gridmdp.support.arrays import EPSILON, Floats, Ints, Mask, largest_finite

VISIBLE_LOSS = 1e-7


class Ties(NamedTuple):
    rows: Mask
    """The best rows of the table."""
    close: bool
    """Whether other rounding of the values could give other rows, or another choice among them."""


def ties_of(mdp: MDP, values: Floats) -> Ties:
    rows, close = greedy_rows(mdp.table, mdp.gamma, values)
    return Ties(rows, close or _ties_may_cost(mdp, values))


def greedy_policy(mdp: MDP, best: Mask) -> Floats:
    """One of each state's best actions, with ties broken towards an exit."""
    return _completed(mdp, best[mdp.available], _towards_exits(mdp, best[mdp.available]))


def discounted(mdp: MDP, ties: Ties, values: Floats) -> Floats:
    table, best = mdp.table, ties.rows
    if not (ties.close and _ties_may_cost(mdp, values)):
        return _completed(mdp, best, _towards_exits(mdp, best))
    advantage, size = advantages(table, mdp.gamma, values)
    affordable = best & (advantage >= -(VISIBLE_LOSS * (1 - mdp.gamma) + 16 * EPSILON * size))
    best = affordable | (best & ~table.states_of(affordable)[table.owners()])
    return _completed(mdp, best, _towards_exits(mdp, affordable))


def undiscounted(mdp: MDP, ties: Ties, values: Floats, optimiser: UndiscountedOptimiser) -> Floats:
    table, policy = mdp.table, np.full(mdp.n_states, -1)
    loops, safe = optimiser.loops, optimiser.safe_rows
    policy[loops.paying] = loops.policy[loops.paying]
    head_for(table, safe, table.rows_into(loops.paying), policy)
    # An undefined state avoids endless loss if it can, since others may lead to it.
    best = np.where((np.isnan(values) & table.states_of(safe))[table.owners()], safe, ties.rows)
    head_for_exits(table, best, policy)
    at_rest = values - loops.potential - loops.rest <= TIE * np.abs(loops.potential)
    resting = (policy < 0) & (loops.even >= 0) & (at_rest | np.isnan(values))
    policy[resting] = loops.policy[resting]
    for rows in (best & safe, safe):
        head_for(table, rows, table.rows_into((policy >= 0) | mdp.terminal), policy)
    return _completed(mdp, best, policy)


def _ties_may_cost(mdp: MDP, values: Floats) -> bool:
    """Whether a near tie, repeated over a long horizon, could lose a visible amount."""
    return 4 * TIE * largest_finite(values, mdp.table.reward) >= VISIBLE_LOSS * (1 - mdp.gamma)


def _towards_exits(mdp: MDP, rows: Mask) -> Ints:
    policy = np.full(mdp.n_states, -1)
    head_for_exits(mdp.table, rows, policy)
    return policy


def _completed(mdp: MDP, rows: Mask, policy: Ints) -> Floats:
    """As action probabilities. States still at -1 head for the best reward, by one of `rows`."""
    table = mdp.table
    if ((policy < 0) & ~mdp.terminal).any():
        head_for(table, rows, table.reward == np.where(rows, table.reward, -np.inf).max(), policy)
        policy = np.where(policy < 0, table.best_rows(rows.astype(np.float64)), policy)
    return mdp.by_action(table.mask_of(policy)).astype(np.float64)
