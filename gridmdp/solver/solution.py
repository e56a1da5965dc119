"""`solve` and `evaluate`: true values with a proved error bound, for any γ."""

from functools import cached_property
from threading import Lock
from typing import Literal, Self

import numpy as np

from gridmdp.mdp import bellman
from gridmdp.mdp.chain import Chain
from gridmdp.mdp.linear import overflowing
from gridmdp.mdp.model import MDP
from gridmdp.mdp.table import Table
from gridmdp.solver import choice
from gridmdp.solver.choice import Ties, ties_of
from gridmdp.solver.optimiser import Optimiser
from gridmdp.solver.sweeps.ordering import Start, carried_over
from gridmdp.solver.undiscounted.loops import UndiscountedOptimiser
from gridmdp.support.arrays import Floats, Mask, largest_finite
from gridmdp.support.attention import holding
from gridmdp.support.errors import InputError
from gridmdp.support.numbers import readable

TOLERANCE = 1e-6
# A bound that leaves fewer than three digits of the largest value or reward proves nothing.
LOOSEST_BOUND = 1e-3
FEWEST_STATES_TO_RESUME = 1000
SHARED_STATES = 0.9

Status = Literal["converged", "diverges", "overflows", "unproved"]


class Solution:
    """The values of the optimal policy, or of a given one.

    Finite `values` are within `error_bound` of the truth; nan means undefined. Telling tied
    actions apart needs values that are right to rounding, so those are worked out on first use.
    """

    def __init__(
        self,
        mdp: MDP,
        table: Table,
        tolerance: float,
        given: Floats | None = None,
        start: Start | None = None,
    ) -> None:
        if not 0 < tolerance < np.inf:
            raise InputError(f"tolerance must be above 0, not {tolerance}.")
        self.mdp, self.table, self.given = mdp, table, given
        self._optimiser = (
            Optimiser(table, mdp.gamma, tolerance, start)
            if mdp.gamma < 1
            else UndiscountedOptimiser(table, tolerance)
        )
        self.resumed = isinstance(self._optimiser, Optimiser) and self._optimiser.resumed
        """Whether it began from a previous solution, and so may differ in its last digits."""
        self._ties: Ties | None = None
        self._polishing = Lock()
        self.values = values = overflowing(self._optimiser.values)
        self.overflowed: Mask = np.isinf(self.values) & np.isfinite(self._optimiser.values)
        """The states whose value is finite, but too large for a float."""
        bound = float(self._optimiser.error_bound)
        if not (bound <= tolerance or bound <= LOOSEST_BOUND * largest_finite(values, mdp.reward)):
            bound = np.inf
        self.error_bound = bound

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
            optimiser = self._optimiser
            if isinstance(optimiser, Optimiser) and optimiser.resumed:
                # Last digits depend on where sweeps began, so they must not decide anything.
                if optimiser.settles():
                    ties = ties_of(self.mdp, values := optimiser.polished())
                    if not ties.close:
                        self._ties = ties
                        return values
                self._optimiser = Optimiser(self.table, self.mdp.gamma, optimiser.tolerance)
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
        return self.mdp.by_action(self._tied().rows)

    @cached_property
    def policy(self) -> Floats:
        """States × actions: the given policy, or one best action each that earns the values."""
        if self.given is not None:
            return self.given
        mdp, values, optimiser = self.mdp, self.precise_values, self._optimiser
        if isinstance(optimiser, UndiscountedOptimiser):
            return choice.undiscounted(mdp, self._tied(), values, optimiser)
        return choice.discounted(mdp, self._tied(), values)

    @property
    def paying_loops(self) -> Mask:
        """The states in which an endless run can gain without limit."""
        if isinstance(self._optimiser, UndiscountedOptimiser):
            return self._optimiser.loops.paying
        return np.zeros(self.mdp.n_states, np.bool_)

    def start_for(self, edited: MDP) -> Start | None:
        """Where sweeps of an edited problem can begin, if that is likely to save time."""
        optimiser, mdp = self._optimiser, self.mdp
        if edited.gamma != mdp.gamma or edited.n_states < FEWEST_STATES_TO_RESUME:
            return None
        if self._ties and self._ties.close:  # The edited problem would most likely start afresh.
            return None
        start = optimiser.head_start() if isinstance(optimiser, Optimiser) else None
        if start is None or self.given is not None:
            return None
        twins = mdp.states.twins_in(edited.states)
        alike = np.count_nonzero(twins >= 0) > SHARED_STATES * edited.n_states
        return carried_over(start, twins, edited.terminal) if alike else None

    def _tied(self) -> Ties:
        values = self.precise_values
        self._ties = self._ties or ties_of(self.mdp, values)
        return self._ties

    def __repr__(self) -> str:
        return f"<Solution, {self.status}, error bound {self.error_bound:.2g}>"


def solve(mdp: MDP, tolerance: float = TOLERANCE, previous: Solution | None = None) -> Solution:
    """The optimal values and policy. The solution before an edit can only save time."""
    return Solution(mdp, mdp.table, tolerance, start=previous.start_for(mdp) if previous else None)


def evaluate(mdp: MDP, policy: Floats, tolerance: float = TOLERANCE) -> Solution:
    """The values of a policy, given as action probabilities, states × actions."""
    chain = Chain(mdp, policy)
    return Solution(mdp, chain.table, tolerance, chain.policy)
