"""Optimal values of a table in which γ < 1, or in which every improper policy is worth −∞.

The second is a stochastic shortest path problem (Bertsekas & Tsitsiklis 1991).
Sweeps do the work where they converge quickly. Where they do not, policy iteration with exact
linear solves takes over, so the answer never depends on an iteration cap.
"""

from functools import partial

import numpy as np

from gridmdp.mdp.graph import distances_to
from gridmdp.mdp.table import Table
from gridmdp.solver import howard
from gridmdp.solver.bounds import residuals
from gridmdp.solver.bounds.proof import careful_bound
from gridmdp.solver.howard import IMPROVEMENT, Evaluation
from gridmdp.solver.sweeps.estimate import ValueEstimate
from gridmdp.solver.sweeps.ordering import Start
from gridmdp.support.arrays import SMALLEST_VALUE, Floats, Ints

NEARLY_BEST = 1e-6


class Optimiser:
    """After construction, `values` are within `error_bound` of the truth.

    A `start` that is not soon of use is dropped. Otherwise `resumed` is true.
    """

    def __init__(
        self, table: Table, gamma: float, tolerance: float, start: Start | None = None
    ) -> None:
        self.table, self.gamma, self.tolerance = table, gamma, tolerance
        self.values, self.error_bound = np.zeros(table.n_states), np.inf
        self._estimate: ValueEstimate | None = None
        self._order: Ints | None = None
        self.resumed = start is not None and self._sweep(start)
        # With one action in each state, one linear solve beats sweeping unless γ is low.
        suits_sweeps = table.has_several_actions().any() or gamma <= 0.95
        if not (self.resumed or (suits_sweeps and self._sweep())):
            policy, _, chain = self._iterate_policies()
            self.error_bound = careful_bound(table, gamma, self.values, policy, chain, tolerance)

    def settles(self) -> bool:
        """Whether the values are right to rounding, after sweeping towards that if need be."""
        if estimate := self._estimate:
            settled = estimate.polish()
            # Exact values need no more sweeps, and an estimate is large.
            self.values, self._estimate = estimate.values, None if settled else estimate
        return self._estimate is None

    def polished(self) -> Floats:
        """The values right to rounding, each relative to its own size, for telling ties apart."""
        if not self.settles():
            self._iterate_policies()
        return _without_residue(self.table, self.gamma, self.values)

    def head_start(self) -> Start | None:
        """Where sweeps of a slightly different table could begin."""
        return None if self._order is None else Start(self._order, self.values)

    def _sweep(self, start: Start | None = None) -> bool:
        """Whether sweeps met the tolerance."""
        self._estimate = estimate = ValueEstimate(self.table, self.gamma, start)
        self.error_bound = estimate.sweep_to(self.tolerance)
        self.values, self._order = estimate.values, estimate.order
        return self.error_bound <= self.tolerance

    def _iterate_policies(self) -> Evaluation:
        """An action changes only if that gains more than rounding."""
        table, gamma = self.table, self.gamma

        def improve(latest: Evaluation) -> Ints:
            return self._proper(howard.improve_policy(table, gamma, latest.values, latest.policy))

        def accelerate(latest: Evaluation, policy: Ints) -> Ints:
            """Sweeps carry an improvement across the whole table before the next solve."""
            if self._estimate is None:
                return policy
            raised = self._estimate.raised(latest.values)
            return improve(latest._replace(policy=policy, values=raised))

        evaluate = partial(howard.evaluate_policy, table, gamma)
        rounds = howard.iterate_policies(self._first_policy(), evaluate, improve, accelerate)
        best = next(rounds)
        for latest in rounds:
            if latest.chain.is_long and _is_worse(latest.values, best.values):
                break  # In very long episodes, a switch that only rounding favoured can lose a lot.
            best = latest
        self.values, self._estimate = best.values, None
        return best

    def _first_policy(self) -> Ints:
        table = self.table
        advantage, size = residuals.advantages(table, self.gamma, self.values)
        greedy = table.best_rows(advantage)
        if self.gamma < 1:
            return greedy
        # With free steps, a policy that is greedy for unconverged values may take very long to
        # end, so the first policy heads for an exit.
        nearly_best = advantage >= advantage[greedy[table.owners()]] - NEARLY_BEST * size
        unconverged = self.error_bound == np.inf and not (self._estimate and self._estimate.settled)
        return howard.proper_policy(table, nearly_best | unconverged)

    def _proper(self, policy: Ints) -> Ints:
        table = self.table
        return policy if self.gamma < 1 else howard.proper_policy(table, table.mask_of(policy))


def _is_worse(values: Floats, before: Floats) -> bool:
    return bool((before - values).sum() > NEARLY_BEST * np.abs(before).sum())


def _without_residue(table: Table, gamma: float, values: Floats) -> Floats:
    """Zero where a value is only what sweeps or cancellation left of a true zero.

    Ties are relative, so such a trace would otherwise tell equal actions apart.
    """
    values = np.where(np.abs(values) < 1e10 * SMALLEST_VALUE, 0.0, values)
    if not table.reward.min(initial=0) < 0 < table.reward.max(initial=0):
        return values
    sizes = np.abs(values)
    largest_term = sizes.max() + max(table.reward.max(), -table.reward.min())
    if not ((sizes > 0) & (sizes <= IMPROVEMENT * largest_term)).any():
        return values
    advantage, size = residuals.advantages(table, gamma, values)
    policy = table.best_rows(advantage)
    rounding = IMPROVEMENT * np.append(size, 0.0)[policy]
    cancelled = (np.abs(values) <= rounding) & (values != 0)
    if cancelled.any():
        downstream = distances_to(table, table.mask_of(policy), cancelled) >= 0
        values[downstream & (np.abs(values) <= rounding[cancelled].max())] = 0
    return values
