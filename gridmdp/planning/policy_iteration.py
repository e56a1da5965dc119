"""Policy iteration (Howard 1960; Sutton & Barto, 2nd ed., section 4.3).

Evaluation is exact here, where the book's box sweeps until the change is below θ.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gridmdp.mdp.bellman import evenly, greedy
from gridmdp.mdp.model import MDP
from gridmdp.solver.choice import greedy_policy
from gridmdp.solver.solution import evaluate
from gridmdp.support.arrays import Floats


class Round(NamedTuple):
    policy: Floats
    values: Floats
    improved: Floats


def policy_iteration(mdp: MDP, guess: Floats | None = None) -> Iterator[Round]:
    """Evaluate and improve for ever, from a first policy that is uniform by default."""
    policy = evenly(mdp.available) if guess is None else guess
    while True:
        values = evaluate(mdp, policy).precise_values
        improved = improve(mdp, policy, values)
        yield Round(policy, values, improved)
        policy = improved


def until_stable(rounds: Iterator[Round]) -> Round:
    return next(latest for latest in rounds if np.array_equal(latest.improved, latest.policy))


def improve(mdp: MDP, policy: Floats, values: Floats) -> Floats:
    """Greedy improvement. A state keeps its actions while they tie for best, so nothing cycles."""
    best = greedy(mdp, values)
    beaten = ((policy > 0) & ~best).any(axis=1)
    # Where every action looks infinitely bad, heading for an exit is the only way to improve.
    changing = beaten | (values == -np.inf)
    return np.where(changing[:, None], greedy_policy(mdp, best), policy)
