"""Optimal values of a table in which γ < 1, or in which every policy that never ends loses.

Sweeps do the work where they converge quickly. Where they do not, policy iteration with exact
linear solves takes over, so the answer never depends on an iteration cap.
"""

import numpy as np

from gridmdp.arrays import EPSILON, Floats, Ints
from gridmdp.mdp import bounds
from gridmdp.mdp.graph import head_for
from gridmdp.mdp.linear import LONGEST_TRUSTED_HORIZON, StoppingChain, chain_within
from gridmdp.mdp.sweeping import Sweeper
from gridmdp.mdp.table import Table

IMPROVEMENT = 64 * EPSILON
SMALLEST_VALUE = 1e-300
ASSISTED_ROUNDS = 40
MOST_ROUNDS = 500


class Optimiser:
    """After construction, `values` are within `error_bound` of the truth."""

    def __init__(self, table: Table, gamma: float, tolerance: float) -> None:
        self.table, self.gamma = table, gamma
        self.error_bound = np.inf
        self.values = np.zeros(table.n_states)
        self._exact = False
        # A chain has no choices to make, and unless γ is low one linear solve beats sweeping it.
        is_chain = np.diff(table.state_start).max(initial=0) <= 1
        self._sweeper = None if is_chain and gamma > 0.95 else Sweeper(table, gamma)
        self._patience = 150 + 3 * int(table.n_states**0.5)
        if not self._sweep_to(tolerance):
            self._iterate_policies()
            self.error_bound = self._careful_bound(tolerance)

    def polished(self) -> Floats:
        """The values right to rounding, each relative to its own size, for telling ties apart."""
        if self._sweeper and not self._exact:
            settled = self._sweeper.settle(SMALLEST_VALUE, 4 * EPSILON, 2 * self._patience)
            self.values = self._sweeper.values
            if not settled:
                self._iterate_policies()
            self._exact = True
        return self.values

    def _sweep_to(self, tolerance: float) -> bool:
        if self._sweeper is None:
            return False
        step = tolerance * max(1 - self.gamma, 0.02 / self.table.n_states**0.5 * (self.gamma == 1))
        for _ in range(3):
            settled = self._sweeper.settle(step / 2, EPSILON, self._patience)
            self.values = self._sweeper.values
            self.error_bound = bounds.quick_bound(self.table, self.gamma, self.values)
            if self.error_bound <= tolerance:
                return True
            if not settled or self.error_bound == np.inf:
                break
            step *= tolerance / self.error_bound / 2
        return False

    def _iterate_policies(self) -> None:
        """Howard's policy iteration. A choice changes only if that gains more than rounding."""
        table, gamma = self.table, self.gamma
        choice = self._ending(table.best_rows(bounds.advantages(table, gamma, self.values)[0]))
        tried = set()
        while (fingerprint := hash(choice.tobytes())) not in tried and len(tried) < MOST_ROUNDS:
            tried.add(fingerprint)
            self.values, chain = evaluate_choice(table, gamma, choice)
            self._steps = np.zeros(table.n_states)
            self._steps[choice >= 0] = chain.steps
            better = improve_choice(table, gamma, self.values, choice)
            if self._sweeper and (better != choice).any() and len(tried) <= ASSISTED_ROUNDS:
                # Sweeps carry an improvement across the whole table before the next solve.
                self._sweeper.values = self.values
                self._sweeper.settle(SMALLEST_VALUE, IMPROVEMENT, 40)
                better = improve_choice(table, gamma, self._sweeper.values, better)
            choice = self._ending(better)
        self._exact = True

    def _ending(self, choice: Ints) -> Ints:
        """At γ = 1, the same choice, redirected wherever it would never end."""
        if self.gamma < 1:
            return choice
        table, ending = self.table, np.full(len(choice), -1)
        exits = table.rows_into(table.terminal())
        head_for(table, table.mask_of(choice), exits, ending)
        head_for(table, table.all_rows(), exits | table.rows_into(ending >= 0), ending)
        return ending

    def _careful_bound(self, tolerance: float) -> float:
        table, gamma, values = self.table, self.gamma, self.values
        terminal = table.terminal()
        below, above = bounds.clock_bounds(table, gamma, values, self._steps, terminal)
        bound = min(bounds.quick_bound(table, gamma, values), max(below, above))
        if bound <= tolerance or above <= below:
            return bound
        return min(bound, max(below, self._room_above(tolerance)))

    def _room_above(self, tolerance: float) -> float:
        """Bound V* − V with the slowest of the nearly best policies as the clock."""
        table, gamma, values = self.table, self.gamma, self.values
        exempt, slack, room = table.terminal(), 0.0, np.inf
        if (table.reward[~table.rows_into(exempt)] <= 0).all():
            # No value can pass the best exit, so states that are all but there need no clock.
            headroom = bounds.best_exit(table) - values
            room = float(np.max(headroom[~exempt], initial=0.0))
            slack = tolerance / 2
            exempt = exempt | (headroom <= slack)
        advantage, size = bounds.advantages(table, gamma, values)
        for nearness in (1e-7, 1e-10):
            near = table.only((advantage >= -nearness * size) & ~exempt[table.owners()])
            clock = _longest_times(near, gamma)
            room = min(room, slack + bounds.clock_bounds(table, gamma, values, clock, exempt)[1])
            if room <= tolerance:
                break
        return room


def evaluate_choice(table: Table, gamma: float, choice: Ints) -> tuple[Floats, StoppingChain]:
    """The values of a choice of rows, and its chain over the states that act."""
    acting = choice >= 0
    chosen = table.only(table.mask_of(choice))
    chain = chain_within(chosen.matrix(), acting, gamma)
    values = np.zeros(table.n_states)
    values[acting] = chain.total(chosen.reward)
    if chain.steps.max(initial=0.0) < LONGEST_TRUSTED_HORIZON:
        values[acting] += chain.total(bounds.advantages(chosen, gamma, values)[0])
    return values, chain


def improve_choice(
    table: Table, gamma: float, values: Floats, choice: Ints, margin: float = IMPROVEMENT
) -> Ints:
    """The greedy choice, where a row must beat the one held by a relative margin."""
    advantage, size = bounds.advantages(table, gamma, values)
    held = choice[choice >= 0]
    advantage[held] += margin * size[held] + SMALLEST_VALUE
    return table.best_rows(advantage)


def _longest_times(table: Table, gamma: float) -> Floats:
    """Expected steps under a policy that no single change makes half a step slower."""
    timed = table._replace(reward=np.ones(len(table.reward)))
    choice = timed.best_rows(timed.reward)
    for _ in range(ASSISTED_ROUNDS):
        steps = evaluate_choice(timed, gamma, choice)[0]
        advantage = bounds.advantages(timed, gamma, steps)[0]
        if advantage.max(initial=0.0) < 0.5 or steps.max() > 1e15:
            break
        choice = timed.best_rows(advantage)
    return steps
