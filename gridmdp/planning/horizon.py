"""The answer after a fixed number of sweeps, and how far that is from the true one."""

from typing import Literal, NamedTuple

import numpy as np

from gridmdp.mdp.bellman import greedy
from gridmdp.planning.sweeps import after_sweeps
from gridmdp.solver.choice import greedy_policy
from gridmdp.solver.solution import TOLERANCE, Solution
from gridmdp.support.arrays import Floats, Mask
from gridmdp.support.kernels import batches
from gridmdp.support.work import Work


class Horizon(NamedTuple):
    """Values and best actions with that many steps left."""

    values: Floats
    best_actions: Mask
    policy: Floats
    status: Literal["converged", "stopped"]
    error_bound: float


def sweeping_towards(truth: Solution, sweeps: int) -> Work[Horizon]:
    mdp, before = truth.mdp, np.zeros(truth.mdp.n_states)
    for first, last in batches(sweeps - 1):
        before = after_sweeps(truth.table, mdp.gamma, before, last - first)
        yield last / sweeps
    values = after_sweeps(truth.table, mdp.gamma, before, min(sweeps, 1))
    best = greedy(mdp, before) if sweeps else mdp.available
    policy = greedy_policy(mdp, best) if truth.given is None else truth.given
    error = np.inf
    if np.isfinite(truth.values).all():
        error = float(np.abs(values - truth.values).max()) + truth.error_bound
    return Horizon(values, best, policy, "converged" if error <= TOLERANCE else "stopped", error)
