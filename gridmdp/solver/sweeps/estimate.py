"""How long to sweep: until a bound is proved, or until nothing moves by more than rounding."""

import numpy as np

from gridmdp.mdp.links import outcome_links
from gridmdp.mdp.table import Table
from gridmdp.solver.bounds import residuals
from gridmdp.solver.howard import IMPROVEMENT
from gridmdp.solver.sweeps.ordering import Start, best_first
from gridmdp.solver.sweeps.sweeping import Sweeper
from gridmdp.support.arrays import EPSILON, SMALLEST_VALUE, Floats

OVER_RELAXATION = 0.7
FOCUS = 1e-4  # Between exact solves, gains below this share of the largest are not chased.
ASSISTING_SWEEPS = 160
RESUMING_SWEEPS = 80  # An edit that needs more has changed too much for the old order.


class ValueEstimate:
    """Values on their way to the optimal ones. Only states that could move are swept."""

    def __init__(self, table: Table, gamma: float, start: Start | None = None) -> None:
        self._table, self._gamma, side = table, gamma, table.n_states**0.5
        reach = gamma**side  # What is left of a reward on the far side of a square world.
        self._patience = RESUMING_SWEEPS if start else 150 + 3 * int(side)
        if gamma == 1 and not table.reward.all():  # Free steps need exact solves in any case.
            self._patience = min(self._patience, 2 * ASSISTING_SWEEPS)
        begin, successors = (start, outcome_links(table)) if start else best_first(table, gamma)
        self.order, self.values = begin
        self.settled = False
        self._sweeper = Sweeper(table, gamma, begin, successors)
        # Looking for states at rest pays only if there are likely to be many.
        many_rest = start or reach < 1e-6
        self._residuals: Floats | float = self._measured() if many_rest else np.inf
        # An overshoot can leave a trace that dwarfs tiny values, and takes long to die away.
        self._relaxation = OVER_RELAXATION if reach > EPSILON else 0.0

    def sweep_to(self, tolerance: float) -> float:
        """The error bound, which misses the tolerance if sweeps are slow or cannot prove it."""
        table, gamma = self._table, self._gamma
        # The error is about a sweep's change times the horizon, which at γ = 1 is a guess.
        step = tolerance * (1 - gamma if gamma < 1 else 0.02 / table.n_states**0.5)
        for _ in range(3):
            self._settle(step / 2, EPSILON, self._patience)
            if gamma < 1:
                self._residuals = measured = self._measured()
                bound = residuals.discounted_bound(measured, gamma)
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

    def raised(self, values: Floats) -> Floats:
        """A policy's values after sweeps that cannot overshoot, made where most can be gained."""
        table = self._table
        advantage, size = residuals.advantages(table, self._gamma, values)
        gains = advantage.clip(0, size) / (size + SMALLEST_VALUE)
        relative = max(FOCUS * gains.max(), IMPROVEMENT)
        self._sweeper.values = values
        self._sweeper.settle(~table.terminal(), SMALLEST_VALUE, relative, ASSISTING_SWEEPS, 0.0)
        return self._sweeper.values

    def _settle(self, absolute: float, relative: float, sweeps: int) -> None:
        self._sweeper.values = self.values  # An interrupted call may have left them half swept.
        restless = self._residuals > absolute + 2 * relative * np.abs(self.values)
        self.settled = self._sweeper.settle(restless, absolute, relative, sweeps, self._relaxation)
        self.values, self._residuals = self._sweeper.values, np.inf

    def _measured(self) -> Floats:
        return residuals.by_state(self._table, self._gamma, self.values)
