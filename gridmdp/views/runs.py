"""A planner's run from step 0: any step of it, and how it approaches the true values."""

import math
from abc import ABC, abstractmethod
from typing import Literal, NamedTuple

import numpy as np

from gridmdp import limits
from gridmdp.arrays import Floats, Mask
from gridmdp.mdp import bellman, planning
from gridmdp.mdp.solver import TOLERANCE, Solution
from gridmdp.work import History, Work

SHOWN_WHILE_DIVERGING = 100
MOST_POLICY_STEPS = 2000

Ending = Literal["converges", "diverges", "settles elsewhere", "oscillates", "too slow"]


class Approach(NamedTuple):
    errors: list[float]
    """By step: the largest error among states whose true value is finite."""
    sizes: list[float]
    """By step: the largest size of any value."""
    ending: Ending


class Run(ABC):
    unit = "sweep"
    name: str

    def __init__(self, truth: Solution) -> None:
        self.mdp, self.truth = truth.mdp, truth
        self._finite = np.isfinite(truth.values)
        self._exact = truth.precise_values[self._finite]
        self._close = max(TOLERANCE, 1e-12 * np.abs(self._exact).max(initial=0))

    @abstractmethod
    def values(self, step: int, deadline: float) -> Floats: ...

    @abstractmethod
    def inputs(self, state: int, step: int, deadline: float) -> Floats:
        """The values that this state's backup reads at this step."""

    @abstractmethod
    def policy(self, step: int, deadline: float) -> Floats | None:
        """The policy that this step averages over, or None if it takes the best action."""

    @abstractmethod
    def approaching(self) -> Work[Approach]: ...

    def q(self, step: int, deadline: float) -> Floats:
        if step == 0:
            return np.zeros(self.mdp.available.shape)
        return bellman.lookahead(self.mdp, self.inputs(0, step, deadline))

    def arrows(self, step: int, deadline: float) -> Floats | Mask:
        policy = self.policy(step, deadline)
        if policy is not None:
            return policy
        if step == 0:
            return np.zeros_like(self.mdp.available)
        return bellman.greedy(self.mdp, self.inputs(0, step, deadline))

    def _measure(self, values: Floats, approach: Approach) -> float:
        """Add a step to the approach, and return roughly how far along it is."""
        error = float(np.abs(values[self._finite] - self._exact).max(initial=0))
        approach.errors.append(error)
        approach.sizes.append(float(np.abs(values).max()))
        first = approach.errors[0]
        return (
            math.log(first / error) / math.log(first / self._close)
            if self._close < error < first
            else 0
        )


class Sweeps(Run):
    """Synchronous value iteration, or iterative evaluation if the truth is of a given policy."""

    name = "Value iteration"

    def __init__(self, truth: Solution) -> None:
        super().__init__(truth)
        zeros = np.zeros(self.mdp.n_states)
        self._history = History(zeros, self._advance, zeros.nbytes)

    def _advance(self, values: Floats, sweeps: int) -> Floats:
        return planning.value_iteration(self.mdp, values, sweeps, self.truth.given)

    def values(self, step: int, deadline: float) -> Floats:
        limits.require_at_most(step, limits.PAGE_SWEEPS, "sweeps for the page")
        return self._history.at(step, deadline)

    def inputs(self, state: int, step: int, deadline: float) -> Floats:
        return self.values(max(step - 1, 0), deadline)

    def policy(self, step: int, deadline: float) -> Floats | None:
        return self.truth.given

    def approaching(self) -> Work[Approach]:
        approach, diverges = Approach([], [], "too slow"), not self._finite.all()
        landmark = previous = np.full(len(self._exact), np.inf)
        for step in range(limits.PAGE_SWEEPS + 1):
            values = self.values(step, math.inf)
            yield self._measure(values, approach)
            if diverges and step < SHOWN_WHILE_DIVERGING:
                continue
            if approach.errors[-1] <= self._close:
                return approach._replace(ending="diverges" if diverges else "converges")
            if self.mdp.gamma == 1:
                values = values[self._finite]
                rounding = 1e-14 * np.abs(values).max()
                if np.abs(values - previous).max() <= rounding:
                    return approach._replace(ending="settles elsewhere")
                if np.abs(values - landmark).max() <= rounding:
                    return approach._replace(ending="oscillates")
                # Brent's method: any cycle comes back to the values at some power of two.
                previous, landmark = values, landmark if step & (step - 1) else values
        return approach


class InPlaceSweeps(Sweeps):
    name = "In place"

    def _advance(self, values: Floats, sweeps: int) -> Floats:
        return planning.in_place_value_iteration(self.mdp, values, sweeps)

    def inputs(self, state: int, step: int, deadline: float) -> Floats:
        before = self.values(max(step - 1, 0), deadline)
        return np.append(self.values(step, deadline)[:state], before[state:])

    def q(self, step: int, deadline: float) -> Floats:
        q = np.zeros(self.mdp.available.shape)
        return planning.in_place_q(self.mdp, self.values(step - 1, deadline)) if step else q

    def arrows(self, step: int, deadline: float) -> Mask:
        q = self.q(step, deadline)
        return bellman.ties(q, np.abs(np.nan_to_num(q, neginf=0))) & self.mdp.available & (step > 0)


class PolicySteps(Run):
    """Policy iteration. Odd steps evaluate, and even steps improve."""

    name = "Policy iteration"
    unit = "step"

    def __init__(self, truth: Solution) -> None:
        super().__init__(truth)
        first = planning.policy_iteration(self.mdp)
        self._history = History(first, planning.PolicyIteration.after, 2 * first.policy.nbytes)

    def values(self, step: int, deadline: float) -> Floats:
        return self._history.at(min(step, MOST_POLICY_STEPS), deadline).values

    def inputs(self, state: int, step: int, deadline: float) -> Floats:
        return self.values(step, deadline)

    def policy(self, step: int, deadline: float) -> Floats:
        return self._history.at(min(step, MOST_POLICY_STEPS), deadline).policy

    def approaching(self) -> Work[Approach]:
        approach = Approach([], [], "too slow")
        for step in range(MOST_POLICY_STEPS + 1):
            yield self._measure(self.values(step, math.inf), approach)
            improving = step > 0 and step % 2 == 0
            if improving and np.array_equal(
                self.policy(step, math.inf), self.policy(step - 1, math.inf)
            ):
                if approach.errors[-1] > self._close:
                    return approach._replace(ending="settles elsewhere")
                return approach._replace(ending="converges" if self._finite.all() else "diverges")
        return approach
