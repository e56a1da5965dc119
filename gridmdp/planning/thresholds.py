"""Every value of a parameter at which the best actions change.

γ, the step reward and the slip each enter the Bellman equation linearly. So for a fixed policy the
advantage of every action is a power series in the parameter, and one factorisation gives all its
terms. The search follows the optimal policy to the first root, switches, and carries on.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from gridmdp.mdp.linear import StoppingChain
from gridmdp.mdp.model import MDP
from gridmdp.mdp.table import Table, from_matrix
from gridmdp.mdp.ties import TIE
from gridmdp.solver import howard
from gridmdp.solver.bounds.residuals import advantages
from gridmdp.solver.optimiser import Optimiser
from gridmdp.solver.solution import solve
from gridmdp.support.arrays import Floats, Ints
from gridmdp.support.errors import InputError
from gridmdp.support.work import Work

RESOLUTION = 2e-7
TERMS = 20
TINY = 1e-280
# At γ = 1 the search runs just below it, and `solve` confirms each threshold at 1.
HIGHEST_GAMMA = 1 - 1e-10


class Threshold(NamedTuple):
    value: float
    states: Ints
    """The states whose best actions change."""


class Family:
    """The MDPs between two ends, as linear functions of the parameter."""

    def __init__(self, low_end: MDP, high_end: MDP, low: float, high: float) -> None:
        self.low, self.base = low, low_end.table
        self.gamma, self.undiscounted = min(low_end.gamma, HIGHEST_GAMMA), low_end.gamma == 1
        self.gamma_slope = (high_end.gamma - low_end.gamma) / (high - low)
        self.matrix = self.base.matrix().copy()
        self.matrix_slope = (high_end.table.matrix() - self.matrix) / (high - low)
        self.reward_slope = (high_end.table.reward - self.base.reward) / (high - low)

    def at(self, parameter: float) -> tuple[Table, float]:
        offset = parameter - self.low
        matrix = self.matrix + offset * self.matrix_slope
        reward = self.base.reward + offset * self.reward_slope
        table = from_matrix(self.base.owners(), matrix, reward, self.base.reward_error)
        return table, self.gamma + offset * self.gamma_slope


def finding_thresholds(
    build: Callable[[float], MDP], low: float, high: float
) -> Work[list[Threshold]]:
    """Thresholds strictly between the ends, ascending. Those within 2e-7 count as one."""
    if not low < high:
        raise InputError(f"The range must rise, and {low:g} to {high:g} does not.")
    family = Family(build(low), build(high), low, high)
    found: list[Threshold] = []
    parameter = _just_after(low)
    policy = _optimal_policy(*family.at(parameter))
    # A switch counts only if the new row was once clearly worse. Otherwise it was a tie that
    # floating point has only now become able to break.
    was_worse = np.zeros(len(family.base.reward), np.bool_)
    crossing = low

    def advance() -> None:
        """One step, as a function so that its large arrays are freed before the search pauses."""
        nonlocal policy, crossing, parameter
        table, gamma = family.at(parameter)
        earlier = policy
        policy, values, chain = _optimal_from(table, gamma, policy)
        flipped = np.flatnonzero((policy != earlier) & was_worse[policy])
        if len(flipped) and family.undiscounted:
            before = solve(build(max(crossing - RESOLUTION, low))).proved().best_actions
            after = solve(build(parameter)).proved().best_actions
            flipped = np.flatnonzero((before != after).any(axis=1))
        if len(flipped):
            found.append(Threshold(crossing, flipped))
        was_worse[policy[policy >= 0]] = False

        advantage, rounding, reach = _series(family, table, gamma, policy, values, chain)
        reach = min(reach, high - RESOLUTION / 2 - parameter)
        advantage -= rounding
        root = _first_root(advantage, 0.0, reach)
        ahead = reach if root is None else root
        for offset in (0.0, ahead / 2, ahead):
            powers = offset ** np.arange(len(advantage))
            was_worse[powers @ advantage + 2 * (powers @ rounding) < 0] = True
        crossing = parameter + ahead
        parameter = _just_after(crossing) if root is not None or reach < RESOLUTION else crossing

    while len(was_worse) and parameter < high - RESOLUTION / 2:
        advance()
        yield (parameter - low) / (high - low)
    return found


def _optimal_policy(table: Table, gamma: float) -> Ints:
    return table.best_rows(advantages(table, gamma, Optimiser(table, gamma, 1e-6).polished())[0])


def _just_after(parameter: float) -> float:
    return parameter + max(RESOLUTION, 1e-14 * abs(parameter))


def _optimal_from(table: Table, gamma: float, policy: Ints) -> howard.Evaluation:
    def improve(latest: howard.Evaluation) -> Ints:
        return howard.improve_policy(table, gamma, latest.values, latest.policy, TIE / 2)

    evaluate = partial(howard.evaluate_policy, table, gamma)
    return howard.last(howard.iterate_policies(policy, evaluate, improve))


def _series(
    family: Family, table: Table, gamma: float, policy: Ints, values: Floats, chain: StoppingChain
) -> tuple[Floats, Floats, float]:
    """Terms × rows of the advantage and of its rounding error, and how far the series holds."""
    acting, matrix = policy >= 0, table.matrix()
    chosen, held = policy[acting], policy[table.owners()]
    advantage, size = advantages(table, gamma, values)
    q, magnitude = np.empty((2, TERMS, len(size)))
    push, terms = advantage, 0
    while terms < TERMS and (terms == 0 or push.any()):
        if terms:
            values = np.zeros(len(values))
            values[acting] = chain.total(push[chosen])
            advantage = push + gamma * (matrix @ values)
            size = np.abs(push) + gamma * (matrix @ np.abs(values))
        q[terms] = advantage - advantage[held]
        magnitude[terms] = np.maximum(size, size[held]) + TINY * (terms == 0)
        push = family.gamma_slope * (matrix @ values) + gamma * (family.matrix_slope @ values)
        push += family.reward_slope if terms == 0 else 0
        terms += 1
    reach = np.inf
    if terms == TERMS:
        with np.errstate(divide="ignore", over="ignore"):
            room = (0.01 * TIE * magnitude[0] / magnitude[-2:]).min(axis=1)
        reach = float(min(room[0] ** (1 / (TERMS - 2)), room[1] ** (1 / (TERMS - 1))))
    magnitude[:terms] *= TIE
    return q[:terms], magnitude[:terms], reach


def _first_root(series: Floats, begin: float, end: float) -> float | None:
    """Where the first of these polynomials (terms × rows) rises above 0, however briefly."""
    orders = np.arange(len(series))
    most = series[0] + sum(end**order * np.maximum(series[order], 0) for order in orders[1:])
    series = series[:, most > 0]
    points = np.linspace(begin, end, 9)
    heights = points[:, None] ** orders @ series
    # Between two points a curve rises at most this far above its chord.
    bend = (orders * (orders - 1) * end ** np.maximum(orders - 2, 0)) @ np.abs(series)
    possible = np.maximum(heights[:-1], heights[1:]) + bend * (points[1] - points[0]) ** 2 / 8 > 0
    for piece in np.flatnonzero(possible.any(axis=1)):
        left, right = float(points[piece]), float(points[piece + 1])
        if right - left < max(RESOLUTION / 200, 1e-14 * end) or (heights[piece] > 0).any():
            if (heights[piece : piece + 2] > 0).any():
                return left
        elif (root := _first_root(series[:, possible[piece]], left, right)) is not None:
            return root
    return None
