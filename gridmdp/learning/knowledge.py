"""An agent's weights, read as values and a policy for the states of its present world."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gridmdp.learning.agent import Agent
from gridmdp.learning.atlas import Atlas
from gridmdp.learning.rules import actor_critic, dqn
from gridmdp.learning.settings import Settings
from gridmdp.mdp import bellman
from gridmdp.mdp.model import MDP
from gridmdp.support.arrays import Floats, Ints, Mask


@dataclass(frozen=True, eq=False, repr=False)
class Knowledge:
    mdp: MDP
    settings: Settings
    given: Floats | None  # The policy to evaluate, or None to learn the optimal one.
    agent: Agent
    atlas: Atlas

    @property
    def visits(self) -> Ints:
        """States × actions: how often each was really tried."""
        return self.agent.model.visits[self.atlas.seen_as]

    def scores_in(self, weights: Floats, table: int = 0) -> Floats:
        """What a table of these weights gives, as states × columns, for any leading axes."""
        chosen, features = weights[..., table, :, :], self.agent.features
        if self.settings.method.has_network:
            chosen = dqn.q_table(chosen, features)
        elif not self.agent.constants.tabular:
            chosen = features.times(chosen)
        return np.where(self.mdp.terminal[:, None], 0.0, chosen[..., self.atlas.seen_as, :])

    @property
    def learns_q(self) -> bool:
        return self.given is None and not self.settings.method.has_critic

    def estimate_in(self, weights: Floats) -> Floats:
        """Q as states × actions if it learns Q, or else V as states × 1."""
        if self.settings.method.has_critic:
            return self.scores_in(weights, actor_critic.CRITIC)[..., :1]
        return self.scores_in(weights)

    @cached_property
    def estimate(self) -> Floats:
        return self.estimate_in(self.agent.weights)

    @property
    def q(self) -> Floats:
        """A learner of V has it for every action."""
        return np.where(self.mdp.available, self.estimate, -np.inf)

    @property
    def values(self) -> Floats:
        return bellman.best_value(self.mdp, self.q)

    @cached_property
    def preferences(self) -> Floats:
        """What it chooses its actions by."""
        scores = self.estimate if self.learns_q else self.scores_in(self.agent.weights)
        return self._ranked(scores)

    def _ranked(self, scores: Floats) -> Floats:
        return np.where(self.mdp.available, np.nan_to_num(scores), -np.inf)

    def greedy_in(self, weights: Floats) -> Ints:
        """Each state's first best action, or -1: a learner has no map to break ties with."""
        ranked = self._ranked(self.scores_in(weights))
        return np.where(self.mdp.terminal, -1, ranked.argmax(axis=-1))

    @property
    def best_actions(self) -> Mask:
        sizes = np.abs(np.where(self.mdp.available, self.preferences, 0))
        return bellman.ties(self.preferences, sizes) & self.mdp.available

    @property
    def policy(self) -> Floats:
        """The given policy, or else the greedy one."""
        if self.given is not None:
            return self.given
        return bellman.always(self.mdp, self.greedy_in(self.agent.weights))
