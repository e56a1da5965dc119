"""`solve` and `evaluate`: true values with a proved error bound, for any γ."""

from functools import cached_property
from threading import Lock
from typing import Literal, Self

import numpy as np

from gridmdp.mdp import bellman
from gridmdp.mdp.chain import Chain
from gridmdp.mdp.graph import head_for, head_for_exits
from gridmdp.mdp.linear import overflowing
from gridmdp.mdp.model import MDP
from gridmdp.mdp.table import Table
from gridmdp.mdp.ties import TIE, greedy_rows
from gridmdp.solver.bounds.residuals import advantages
from gridmdp.solver.optimiser import Optimiser
from gridmdp.solver.undiscounted.loops import UndiscountedOptimiser
from gridmdp.support.arrays import EPSILON, Floats, Ints, Mask
from gridmdp.support.attention import holding
from gridmdp.support.errors import InputError
from gridmdp.support.numbers import readable

TOLERANCE = 1e-6
# A bound that leaves fewer than three digits of the largest value or reward proves nothing.
LOOSEST_BOUND = 1e-3

Status = Literal["converged", "diverges", "overflows", "unproved"]


class Solution:
    """The values of the optimal policy, or of a given one.

    Finite `values` are within `error_bound` of the truth; nan means undefined. Telling tied
    actions apart needs values that are right to rounding, so those are worked out on first use.
    """

    def __init__(self, mdp: MDP, table: Table, tolerance: float, given: Floats | None) -> None:
        if not 0 < tolerance < np.inf:
            raise InputError(f"tolerance must be above 0, not {tolerance}.")
        self.mdp, self.table, self.given = mdp, table, given
        self._optimiser = (
            Optimiser(table, mdp.gamma, tolerance)
            if mdp.gamma < 1
            else UndiscountedOptimiser(table, tolerance)
        )
        self._polishing = Lock()
        self.values = overflowing(self._optimiser.values)
        self.overflowed: Mask = np.isinf(self.values) & np.isfinite(self._optimiser.values)
        """The states whose value is finite, but too large for a float."""
        bound = float(self._optimiser.error_bound)
        useful = bound <= tolerance or bound <= LOOSEST_BOUND * _largest(self.values, mdp.reward)
        self.error_bound = bound if useful else np.inf

    @property
    def status(self) -> Status:
        if self.error_bound == np.inf:
            return "unproved"
        if self.overflowed.any():
            return "overflows"
        return "converged" if self.finite else "diverges"

    @property
    def finite(self) -> bool:
        return bool(np.isfinite(self.values).all())

    def proved(self) -> Self:
        """For results that are numbers alone, with no room for a status."""
        if self.status == "unproved":
            raise InputError(
                "These values cannot be proved in floating point, so they are not an exact "
                "answer; `solve` shows the best that was found, and a lower gamma will prove."
            )
        return self

    @cached_property
    def precise_values(self) -> Floats:
        with holding(self._polishing):
            return overflowing(self._optimiser.polished())

    @property
    def start_value(self) -> float:
        starts = self.mdp.start > 0
        with np.errstate(invalid="ignore"):
            return float(self.mdp.start[starts] @ self.precise_values[starts])

    def start_in_words(self, digits: int = 3) -> str:
        """The start's value, which passes as a plain number only if it is one, and proved."""
        text = readable(value := self.start_value, digits)
        if np.isinf(value) and self.overflowed[self.mdp.start > 0].any():
            text = "over 1e300" if value > 0 else "below −1e300"
        return f"unproved (best found: {text})" if self.status == "unproved" else text

    @cached_property
    def q(self) -> Floats:
        """States × actions, with -inf where an action is not available."""
        return bellman.lookahead(self.mdp, self.precise_values)

    @cached_property
    def best_actions(self) -> Mask:
        """States × actions: all that tie for the highest Q."""
        return self.mdp.by_action(self._best_rows)

    @cached_property
    def _best_rows(self) -> Mask:
        return greedy_rows(self.mdp.table, self.mdp.gamma, self.precise_values)[0]

    @cached_property
    def policy(self) -> Floats:
        """States × actions: the given policy, or one best action each that earns the values."""
        if self.given is not None:
            return self.given
        return self._choose()

    @property
    def paying_loops(self) -> Mask:
        """The states in which an endless run can gain without limit."""
        if isinstance(self._optimiser, UndiscountedOptimiser):
            return self._optimiser.loops.paying
        return np.zeros(self.mdp.n_states, np.bool_)

    def _choose(self) -> Floats:
        mdp, values, optimiser = self.mdp, self.precise_values, self._optimiser
        table, policy = mdp.table, np.full(mdp.n_states, -1)
        best = self._best_rows
        if isinstance(optimiser, UndiscountedOptimiser):
            loops = optimiser.loops
            policy[loops.paying] = loops.policy[loops.paying]
            head_for(table, optimiser.safe_rows, table.rows_into(loops.paying), policy)
            # An undefined state avoids endless loss if it can, since others may lead to it.
            safe = optimiser.safe_rows
            best = np.where((np.isnan(values) & table.states_of(safe))[table.owners()], safe, best)
            head_for_exits(table, best, policy)
            at_rest = values - loops.potential - loops.rest <= TIE * np.abs(loops.potential)
            resting = (policy < 0) & (loops.even >= 0) & (at_rest | np.isnan(values))
            policy[resting] = loops.policy[resting]
            for rows in (best & safe, safe):
                head_for(table, rows, table.rows_into((policy >= 0) | mdp.terminal), policy)
        elif 4 * TIE * _largest(values, table.reward) < 0.1 * TOLERANCE * (1 - mdp.gamma):
            head_for_exits(table, best, policy)
        else:
            # A near tie, repeated over a long horizon, must not cost a visible amount.
            advantage, size = advantages(table, mdp.gamma, values)
            affordable = advantage >= -(0.1 * TOLERANCE * (1 - mdp.gamma) + 16 * EPSILON * size)
            head_for_exits(table, best & affordable, policy)
            best = best & (affordable | ~table.states_of(best & affordable)[table.owners()])
        return _completed(mdp, best, policy)

    def __repr__(self) -> str:
        return f"<Solution, {self.status}, error bound {self.error_bound:.2g}>"


def solve(mdp: MDP, tolerance: float = TOLERANCE) -> Solution:
    """The optimal values and policy."""
    return Solution(mdp, mdp.table, tolerance, None)


def evaluate(mdp: MDP, policy: Floats, tolerance: float = TOLERANCE) -> Solution:
    """The values of a policy, given as action probabilities, states × actions."""
    chain = Chain(mdp, policy)
    return Solution(mdp, chain.table, tolerance, chain.policy)


def greedy_policy(mdp: MDP, best: Mask) -> Floats:
    """One of each state's best actions, with ties broken towards an exit."""
    rows, policy = best[mdp.available], np.full(mdp.n_states, -1)
    head_for_exits(mdp.table, rows, policy)
    return _completed(mdp, rows, policy)


def _completed(mdp: MDP, rows: Mask, policy: Ints) -> Floats:
    """As action probabilities. States still at -1 head for the best reward, by one of `rows`."""
    table = mdp.table
    if ((policy < 0) & ~mdp.terminal).any():
        richest = np.where(rows, table.reward, -np.inf).max()
        head_for(table, rows, table.reward == richest, policy)
        policy = np.where(policy < 0, table.best_rows(rows.astype(np.float64)), policy)
    return mdp.by_action(table.mask_of(policy)).astype(np.float64)


def _largest(values: Floats, rewards: Floats) -> float:
    sizes = values[np.isfinite(values)], rewards
    return max(max(size.max(initial=0.0), -size.min(initial=0.0)) for size in sizes)
