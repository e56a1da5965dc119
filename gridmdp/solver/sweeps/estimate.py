"""How long to sweep: until a bound is proved, or until nothing moves by more than rounding."""

from typing import Self

import numpy as np

from gridmdp.mdp.graph import Links, outcome_links
from gridmdp.mdp.table import Table
from gridmdp.solver.bounds import residuals
from gridmdp.solver.sweeps.ordering import Start, best_first
from gridmdp.solver.sweeps.sweeping import Sweeper
from gridmdp.support.arrays import EPSILON, SMALLEST_VALUE, Floats

OVER_RELAXATION = 0.7
RESUMING_SWEEPS = 120  # An edit that needs more has changed too much for the old order.


class Estimate:
    """Values on their way to the optimal ones. Only states that could move are swept."""

    def __init__(self, table: Table, gamma: float, start: Start, links: Links, near: bool) -> None:
        """`near` says that many states begin at their true values."""
        self._table, self._gamma = table, gamma
        self.order, self.values = start
        self.settled = False
        self._sweeper = Sweeper(table, gamma, start, links)
        self._patience = 150 + 3 * int(table.n_states**0.5)
        self._first_patience = self._patience
        self._residuals = self._measured() if near else np.full(table.n_states, np.inf)
        # An overshoot can leave a trace that dwarfs tiny values, and takes long to die away.
        self._relaxation = OVER_RELAXATION if _reach(table, gamma) > EPSILON else 0.0

    @classmethod
    def from_scratch(cls, table: Table, gamma: float) -> Self:
        return cls(table, gamma, *best_first(table, gamma), near=_reach(table, gamma) < 1e-6)

    @classmethod
    def from_start(cls, table: Table, gamma: float, start: Start) -> Self:
        estimate = cls(table, gamma, start, outcome_links(table), near=True)
        estimate._first_patience = RESUMING_SWEEPS
        return estimate

    def sweep_to(self, tolerance: float) -> float:
        """The error bound, which misses the tolerance if sweeps are slow or cannot prove it."""
        table, gamma = self._table, self._gamma
        # The error is about a sweep's change times the horizon, which at γ = 1 is a guess.
        step = tolerance * (1 - gamma if gamma < 1 else 0.02 / table.n_states**0.5)
        for _ in range(3):
            self._settle(step / 2, EPSILON, self._first_patience)
            if gamma < 1:
                self._residuals = self._measured()
                bound = residuals.discounted_bound(self._residuals, gamma)
            else:
                bound = residuals.quick_bound(table, gamma, self.values)
            if bound <= tolerance or not self.settled or bound == np.inf:
                break
            step *= tolerance / bound / 2
        return bound

    def polish(self) -> bool:
        """Whether the values could be made right to rounding, each relative to its own size."""
        self._settle(SMALLEST_VALUE, 4 * EPSILON, 2 * self._patience)
        return self.settled

    def raised(self, values: Floats, relative: float, sweeps: int) -> Floats:
        """A policy's values after some plain sweeps, which cannot overshoot."""
        self._sweeper.values = values
        self._sweeper.settle(~self._table.terminal(), SMALLEST_VALUE, relative, sweeps, 0.0)
        return self._sweeper.values

    def _settle(self, absolute: float, relative: float, sweeps: int) -> None:
        restless = self._residuals > absolute + 2 * relative * np.abs(self.values)
        self.settled = self._sweeper.settle(restless, absolute, relative, sweeps, self._relaxation)
        self.values = self._sweeper.values

    def _measured(self) -> Floats:
        return residuals.by_state(self._table, self._gamma, self.values)


def _reach(table: Table, gamma: float) -> float:
    """What is left of a reward on the far side of a square world."""
    return float(gamma ** (table.n_states**0.5))
