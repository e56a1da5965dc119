"""The beliefs of many agents that act side by side, each with its own action and reading."""

import math

import numpy as np
from scipy import sparse

from gridmdp.hidden.problem import Problem, readings_of, steps_of
from gridmdp.support.arrays import Floats, Ints

# A state that is possible stays at least this likely, so that later readings can bring it back.
LEAST_CHANCE = 1e-150
MOST_DENSE_READINGS = 1_000_000


class Filter:
    """Bayes' rule for many beliefs at once, given that their episodes go on."""

    def __init__(self, problem: Problem) -> None:
        steps, n_actions = steps_of(problem), problem.reward.shape[1]
        self._into = [steps[action::n_actions].T.tocsr() for action in range(n_actions)]
        tables = [readings_of(problem, a) for a in range(n_actions if problem.stride else 1)]
        table = sparse.csr_array(sparse.hstack(tables).T)
        self._by_reading = (
            table.toarray() if math.prod(table.shape) < MOST_DENSE_READINGS else table
        )
        self._stride = problem.n_readings if problem.stride else 0

    def after(self, beliefs: Floats, actions: Ints, readings: Ints) -> Floats:
        after = self._by_reading[actions * self._stride + readings]
        after = after.toarray() if sparse.issparse(after) else after
        for action, into in enumerate(self._into):
            if len(own := np.flatnonzero(actions == action)):
                after[own] *= (into @ beliefs[own].T).T
        after /= after.sum(axis=1, keepdims=True)
        return np.maximum(after, LEAST_CHANCE, out=after, where=after > 0)
