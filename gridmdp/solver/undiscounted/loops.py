"""Values at γ = 1, as the limit of discounted values, from the structure of the graph.

A run that never ends stays in an end component, whose gain is positive ("paying"), negative or zero
("even"). States that can reach a positive gain, or cannot avoid a negative one, are infinite. Each
even component collapses to one state (de Alfaro 1997), with an extra action that stays there for
ever ("resting"). What is left is a stochastic shortest path problem.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gridmdp.mdp.graph import almost_surely_reaching, distances_to, end_components
from gridmdp.mdp.heading import head_for
from gridmdp.mdp.table import Table, from_matrix, sparse_rows
from gridmdp.solver.bounds.residuals import advantages
from gridmdp.solver.optimiser import Optimiser
from gridmdp.solver.undiscounted.gain import ROUNDING, Gains, best_gain, gain_signs
from gridmdp.support.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class Loops:
    """The end components that do not lose.

    Inside an even component, `free` rows move between states for the difference in `potential`,
    and following `policy` for ever is worth `potential + rest`.
    """

    paying: Mask
    even: Ints
    free: Mask
    potential: Floats
    rest: Floats
    policy: Ints
    error: float
    """A bound on the error of those values, or inf if a loop's sign is in doubt."""


class UndiscountedOptimiser:
    """`values` are ±inf, nan (endless gains and losses meet), or within `error_bound`."""

    def __init__(self, table: Table, tolerance: float) -> None:
        self.table = table
        self.loops = loops = find_loops(table)
        goals = table.terminal() | loops.paying | (loops.even >= 0)
        safe, self.safe_rows = almost_surely_reaching(table, goals)
        self._infinite = np.where(safe, 0.0, -np.inf)
        if loops.paying.any():
            self._infinite[distances_to(table, table.all_rows(), loops.paying) >= 0] = np.nan
            self._infinite[distances_to(table, self.safe_rows, loops.paying) >= 0] = np.inf
        finite_rows = self.safe_rows & (self._infinite == 0)[table.owners()]
        collapsed, self._node = _collapse(table, finite_rows, loops)
        self._optimiser = Optimiser(collapsed, 1.0, tolerance)
        self.values = self._expand(self._optimiser.values)
        self.error_bound = self._optimiser.error_bound + loops.error

    def polished(self) -> Floats:
        return self._expand(self._optimiser.polished())

    def _expand(self, node_values: Floats) -> Floats:
        return node_values[self._node] + self.loops.potential + self._infinite


def find_loops(table: Table) -> Loops:
    staying = ~table.rows_into(table.terminal())
    paying = np.zeros(table.n_states, np.bool_)
    policy = np.full(table.n_states, -1)
    potential, rest = np.zeros(table.n_states), np.zeros(table.n_states)
    free = staying & (table.reward == 0)
    # Rounding may have given these rewards the wrong sign, which matters only inside a loop.
    doubtful = staying & ~free & (np.abs(table.reward) <= table.reward_error)
    error = np.inf if doubtful.any() and (doubtful & end_components(table, staying)[1]).any() else 0
    if (table.reward[staying] > 0).any():
        gains, balanced = _weigh_rewarding_loops(table, staying)
        paying, policy, potential = gains.gain > 0, gains.policy, gains.bias
        error += 2 * gains.bias_error.max()
        free = (free & ~(paying | table.states_of(balanced))[table.owners()]) | balanced
    even, free = end_components(table, free)
    potential[even < 0] = 0
    if free.any():
        resting = table.best_rows(np.where(free, 0.0, -np.inf))
        if potential.any():
            # Staying for ever is worth a state's potential less the long-run mean potential.
            circling = table.paying(-potential[table.owners()]).only(free)
            rest, _, best, doubt = best_gain(circling, even, circling.best_rows(circling.reward))
            error += ROUNDING * np.abs(potential).max() if np.isfinite(doubt).all() else np.inf
            resting[even >= 0] = np.flatnonzero(free)[best[even >= 0]]
        policy[even >= 0] = resting[even >= 0]
    return Loops(paying, even, free, potential, rest, policy, error)


def _weigh_rewarding_loops(table: Table, staying: Mask) -> tuple[Gains, Mask]:
    """Which end components with a positive reward pay, and the rows that keep the rest even."""
    owners = table.owners()
    component, inside = end_components(table, staying)
    policy = np.full(table.n_states, -1)
    # A loop that has a reward and no cost pays, however rare the reward is.
    costless = end_components(table, inside & (table.reward >= 0))[1]
    head_for(table, costless, table.reward > 0, policy)
    head_for(table, inside, table.rows_into(policy >= 0), policy)
    mixed = np.isin(component, component[owners[inside & (table.reward > 0)]]) & (policy < 0)
    rows = inside & mixed[owners]
    if not rows.any():
        zeros = np.zeros(table.n_states)
        return Gains(np.where(policy >= 0, 1.0, 0.0), zeros, policy, zeros), rows
    signs, bias, best, error = gain_signs(table.only(rows), np.where(mixed, component, -1))
    policy[signs > 0] = np.flatnonzero(rows)[best[signs > 0]]
    advantage, size = advantages(table, 1.0, bias)
    tight = advantage >= -ROUNDING * (size + np.abs(bias[owners]))
    tight[np.flatnonzero(rows)[best[best >= 0]]] = True
    balanced = rows & (signs == 0)[owners] & tight
    return Gains(np.where(policy >= 0, 1.0, 0.0), bias, policy, error), balanced


def _collapse(table: Table, rows: Mask, loops: Loops) -> tuple[Table, Ints]:
    """These rows with each even component as one state, and each state's new number."""
    if not loops.free.any():
        return table.only(rows), np.arange(table.n_states)
    n_even, single = loops.even.max() + 1, loops.even < 0
    node = np.where(single, n_even + np.cumsum(single) - 1, loops.even)
    n_nodes = node.max() + 2  # The last one is where resting leads.
    kept = table.only(rows & ~loops.free)
    reward = kept.reward + kept.matrix() @ loops.potential - loops.potential[kept.owners()]
    moves = sparse_rows(kept.row_start, node[kept.target].astype(np.uint32), kept.chance, n_nodes)
    rests = sparse.csr_array(
        (np.ones(n_even), (np.arange(n_even), np.full(n_even, n_nodes - 1))), (n_even, n_nodes)
    )
    rest_reward = np.zeros(n_even)
    rest_reward[loops.even[~single]] = loops.rest[~single]
    owners = np.append(node[kept.owners()], np.arange(n_even))
    order = np.argsort(owners, kind="stable")
    matrix = sparse.vstack([moves, rests], format="csr")[order]
    matrix.sum_duplicates()
    rewards = np.append(reward, rest_reward), np.append(kept.reward_error, np.zeros(n_even))
    return from_matrix(owners[order], matrix, *(part[order] for part in rewards)), node
