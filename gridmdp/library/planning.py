"""Values, policies, runs and chains, where the rules are known."""

import numpy as np

from gridmdp.library.sources import Policy, Progress, Source, compile_world, silently
from gridmdp.mdp import simulation
from gridmdp.mdp.chain import Chain
from gridmdp.planning.sweeps import after_sweeps
from gridmdp.planning.thresholds import finding_thresholds
from gridmdp.solver import solution as solver
from gridmdp.solver.policies import policy_of
from gridmdp.support import limits
from gridmdp.support.arrays import Floats
from gridmdp.support.errors import InputError
from gridmdp.support.work import finish

FIRST_STEPS = 10_000


def solve(
    source: Source, tolerance: float = solver.TOLERANCE, previous: solver.Solution | None = None
) -> solver.Solution:
    """The optimal values, to within `tolerance`, and the optimal policy.

    After a small edit, the `previous` solution gives the same answer sooner.
    """
    if not isinstance(previous, solver.Solution | None):
        raise InputError("previous must be a Solution that `solve` gave, or None.")
    return solver.solve(compile_world(source), tolerance, previous)


def evaluate(
    source: Source, policy: Policy, tolerance: float = solver.TOLERANCE
) -> solver.Solution:
    """The values of a policy."""
    mdp = compile_world(source)
    return solver.evaluate(mdp, policy_of(mdp, policy), tolerance)


def sweep(source: Source, sweeps: int, policy: Policy | None = None) -> Floats:
    """The values after this many synchronous sweeps of value iteration, or of a policy."""
    limits.require_between(sweeps, 0, limits.SWEEPS, "sweeps")
    mdp = compile_world(source)
    table = mdp.table if policy is None else chain(mdp, policy).table
    return after_sweeps(table, mdp.gamma, np.zeros(mdp.n_states), sweeps)


def simulate(
    source: Source,
    policy: Policy = "optimal",
    episodes: int = 1000,
    seed: int = 0,
    max_steps: int | None = None,
    progress: Progress = silently,
) -> simulation.Episodes:
    """With no `max_steps`, the mean return is an unbiased estimate of any finite value."""
    followed = chain(source, policy)
    mdp, policy = followed.mdp, followed.policy
    limit = FIRST_STEPS if max_steps is None else max_steps
    begun = finish(simulation.simulating(mdp, policy, episodes, seed, limit), progress)
    if max_steps is not None:
        return begun
    rest = simulation.completing(
        begun, mdp, policy, seed, lambda: evaluate(mdp, policy).precise_values
    )
    return finish(rest, progress)


def chain(source: Source, policy: Policy = "optimal") -> Chain:
    """The Markov chain that a policy makes."""
    mdp = compile_world(source)
    return Chain(mdp, policy_of(mdp, policy))


def thresholds(
    source: Source, vary: str, low: float, high: float, progress: Progress = silently
) -> list[float]:
    """Every value of "gamma", "step_reward" or "slip" in a range where the best actions change."""
    mdp = compile_world(source)
    found = finish(finding_thresholds(lambda value: mdp.varied(vary, value), low, high), progress)
    return [threshold.value for threshold in found]
