"""A training run at any moment, and the ways to carry it on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gridmdp.learning.agent import LINE
from gridmdp.learning.agent_arrays import blank_agent, fitted, working_copy
from gridmdp.learning.algorithms import algorithms_for
from gridmdp.learning.atlas import Atlas
from gridmdp.learning.experience import LISTED, Records
from gridmdp.learning.knowledge import Knowledge
from gridmdp.learning.loop import (
    FIRST_ACTION,
    REMOVED,
    RETURN,
    STEPS,
    TRUNCATED,
    WALK,
    Environment,
    Stretch,
    loop_for,
)
from gridmdp.learning.settings import Settings
from gridmdp.mdp.chain import checked_policy
from gridmdp.mdp.model import MDP
from gridmdp.mdp.sampling import draw_start, dynamics_of
from gridmdp.mdp.simulation import seeded
from gridmdp.support import limits
from gridmdp.support.arrays import Floats, Ints, Mask
from gridmdp.support.errors import InputError
from gridmdp.support.kernels import Pace
from gridmdp.support.work import Work

NEVER = 2**62
BRIEF_EFFORT = 1_000_000
NO_STOPS = np.zeros(0, np.int64)
NO_MOVES = np.zeros((0, 2), np.int64)
NO_STEPS = np.zeros(0, LISTED)


class Change(NamedTuple):
    """After this many steps in all, the world is another, and so is any policy to evaluate."""

    clock: int
    mdp: MDP
    policy: Floats | None = None


Snapshots = list[tuple["Learner", Floats]]
"""Weights at some moments, each batch with a learner that can read them."""


@dataclass(frozen=True, eq=False, repr=False)
class Learner(Knowledge):
    """Training gives a new learner, so any moment can be replayed."""

    environment: Environment
    walk: Records
    results: Floats  # Episodes × the columns in `loop`.
    changes: tuple[Change, ...]  # Those still to come.

    @property
    def episodes(self) -> int:
        return len(self.results)

    @property
    def returns(self) -> Floats:
        """Discounted, by episode."""
        return self.results[:, RETURN]

    @property
    def steps(self) -> Ints:
        return self.results[:, STEPS].astype(np.int64)

    @property
    def truncated(self) -> Mask:
        return self.results[:, TRUNCATED] > 0

    @property
    def clock(self) -> int:
        return int(self.agent.clock[0])

    @property
    def era(self) -> int:
        """How many changes of world it has been through."""
        return len(self.atlas.sources) - 1

    @property
    def here(self) -> int:
        """The state that it will act from next."""
        listed = self.environment.listed
        return int(
            listed[min(self.clock, len(listed) - 1)].state if len(listed) else self.walk[0].here
        )

    @property
    def nbytes(self) -> int:
        """Its size, allowing for the counted model to grow until it has every outcome."""
        agent, model = self.agent, self.agent.model
        arrays = agent.weights, agent.updates, agent.notes, agent.pairs, agent.memory, *model
        growth = (model.outcomes.itemsize + model.times.itemsize) * len(self.mdp.reward)
        growth *= self.environment.counts_outcomes
        return sum(array.nbytes for array in (*arrays, self.results)) + growth

    def after(self, episodes: int, steps: int = NEVER) -> "Learner":
        """This many episodes on, or this many steps on if that is sooner."""
        return self.with_snapshots(episodes, steps)[0]

    def briefly(self, episodes: int, steps: int = NEVER) -> "Learner":
        """As `after`, but it may stop at an earlier episode's end, if they have grown long."""
        return self.brief_snapshots(episodes, steps)[0]

    def brief_snapshots(
        self, episodes: int, steps: int = NEVER, stops: Ints = NO_STOPS
    ) -> tuple["Learner", Snapshots]:
        enough = min(steps, BRIEF_EFFORT // self.settings.effort + 1)
        learner, snapshots = self.with_snapshots(episodes, enough, stops)
        if not learner.agent.t[0]:
            return learner, snapshots
        learner, last = learner.with_snapshots(1, self.clock + steps - learner.clock, stops)
        return learner, snapshots + last

    def redirected(self, changes: Sequence[Change], moves: Ints) -> "Learner":
        """With another future. `changes` are all of the run's, including those that it has had."""
        environment = self.environment._replace(moves=moves)
        return replace(self, environment=environment, changes=tuple(changes[self.era :]))

    def watched(self, steps: int, lines: int) -> tuple["Learner", Records]:
        """Up to the end of this episode, with its log. Nothing is learned once the log is full."""
        log = np.empty(lines, LINE)
        learner = replace(self, agent=self.agent._replace(log=log)).after(1, steps)
        return learner, log[: learner.agent.logged[0]]

    def with_snapshots(
        self, episodes: int, steps: int = NEVER, stops: Ints = NO_STOPS
    ) -> tuple["Learner", Snapshots]:
        """`stops` are rising numbers of episodes, counted from the first."""
        learner, snapshots = self, []
        last, until = self.episodes + episodes, self.clock + steps
        if len(self.environment.listed):
            until = min(until, len(self.environment.listed))
        while learner.episodes < last and learner.clock < until:
            due = learner.changes[0].clock if learner.changes else NEVER
            learner, weights = learner._trained(last - learner.episodes, min(until, due), stops)
            snapshots += [(learner, weights)] * (len(weights) > 0)
            while learner.changes and learner.changes[0].clock <= learner.clock:
                learner, weights = learner._changed(stops)
                snapshots += [(learner, weights)] * (len(weights) > 0)
        return learner, snapshots

    def _trained(self, episodes: int, until: int, stops: Ints) -> tuple["Learner", Floats]:
        environment, steps = self.environment, until - self.clock
        episodes, longest = min(episodes, steps + 1), environment.max_steps
        first, last, decay = self.settings.schedule.values()
        counts = self.episodes + np.arange(episodes + 1, dtype=np.float64)
        epsilons = min(first, last) + (first - min(first, last)) * decay**counts
        stops = stops[(stops > self.episodes) & (stops <= self.episodes + episodes)] - self.episodes
        snapshots = np.empty((len(stops), self.agent.weights.size))
        stretch = Stretch(until, epsilons, np.empty((episodes, FIRST_ACTION + 1)), stops, snapshots)

        new_outcomes = min(
            len(environment.listed) or len(self.mdp.reward), episodes * longest, steps
        )
        new_outcomes *= environment.counts_outcomes
        agent = working_copy(
            self.agent, new_outcomes, min(longest, int(self.agent.t[0]) + steps + 1)
        )
        walk = self.walk.copy()
        with np.errstate(all="ignore"):  # Approximation can diverge, which is worth seeing.
            done = loop_for(self.settings.method.rules)(
                environment, stretch, walk, agent.rng, agent[2:]
            )
        agent.model.free_spare_room()
        # Between episodes, the one that has just ended is kept.
        kept = agent.t[0] or (stretch.results[done - 1, STEPS] if done else len(self.agent.episode))
        agent.episode.resize(int(kept), refcheck=False)
        results = np.concatenate([self.results, stretch.results[:done]]) if done else self.results
        snapshots = snapshots[: np.count_nonzero(stops <= done)].reshape(-1, *agent.weights.shape)
        return replace(self, agent=agent, walk=walk, results=results), snapshots

    def _changed(self, stops: Ints) -> tuple["Learner", Floats]:
        """In the next world. Its episode stops if its state has gone, or its actions have."""
        (_, mdp, policy), *later = self.changes
        atlas, forgets = self.atlas.entering(mdp), mdp.actions != self.mdp.actions
        here = int(atlas.states_of(self.atlas.seen_as[[self.here]])[0])
        learner, weights = self, np.empty((0, *self.agent.weights.shape))
        if self.agent.t[0] and (forgets or here < 0 or mdp.terminal[here]):
            removed = replace(self, walk=self.walk.copy())
            removed.walk["here"] = REMOVED
            learner, weights = removed._trained(1, self.clock, stops)
        agent = learner.agent
        if forgets:
            agent = blank_agent(mdp, self.settings, policy is not None, agent.rng)
            agent = agent._replace(clock=learner.agent.clock, log=learner.agent.log)
            agent = agent._replace(logged=learner.agent.logged)
        learner = replace(learner, agent=agent, changes=tuple(later))
        learner = learner._entering(mdp, policy, atlas, here)
        return learner, np.repeat(learner.agent.weights[None], len(weights), axis=0)

    def _entering(self, mdp: MDP, policy: Floats | None, atlas: Atlas, here: int) -> "Learner":
        agent, walk = fitted(self.agent, mdp, atlas, self.settings), self.walk.copy()
        given = None if policy is None else checked_policy(mdp, policy)
        environment = self.environment._replace(
            dynamics=dynamics_of(mdp),
            seen_as=atlas.seen_as,
            policy=np.empty((0, 0)) if given is None else given,
        )
        walk["here"] = here if agent.t[0] else draw_start(environment.dynamics, agent.rng)
        if walk["next_action"][0] >= 0 and not mdp.available[here, walk["next_action"][0]]:
            walk["next_action"] = -1
        return replace(
            self, mdp=mdp, given=given, agent=agent, atlas=atlas, environment=environment, walk=walk
        )


def beginner(
    mdp: MDP,
    settings: Settings,
    policy: Floats | None = None,
    changes: Sequence[Change] = (),
    moves: Ints = NO_MOVES,
    listed: Records = NO_STEPS,
    counts_outcomes: bool = False,
) -> Learner:
    """A learner with no experience: of the optimum, or of the values of `policy`.

    It makes the `moves` that it is given, as rows of (clock, action), or takes the `listed` steps.
    """
    name, method, evaluating = settings.algorithm, settings.method, policy is not None
    if evaluating and not method.evaluates:
        others = ", ".join(algorithms_for(evaluating=True))
        raise InputError(f"{name} learns its own policy; these evaluate a given one: {others}.")
    if not evaluating and not method.controls:
        raise InputError(f"{name} needs a policy to evaluate.")
    atlas, agent = Atlas.of(mdp), blank_agent(mdp, settings, evaluating, seeded(settings.seed))
    longest = len(listed) or settings.max_steps
    counts = counts_outcomes or method.rules.plans or len(listed) > 0
    environment = Environment(
        dynamics_of(mdp), atlas.seen_as, np.empty((0, 0)), moves, listed, longest, counts
    )
    walk, results = np.array([(REMOVED, -1, 1, 0, 0)], WALK), np.empty((0, FIRST_ACTION + 1))
    blank = Learner(mdp, settings, policy, agent, atlas, environment, walk, results, tuple(changes))
    return blank._entering(mdp, policy, atlas, REMOVED)


def training(learner: Learner, episodes: int) -> Work[Learner]:
    limits.require_between(episodes, 1, limits.EPISODES, "episodes")
    pace, last = Pace(), learner.episodes + episodes
    while learner.episodes < last:
        learner = learner.briefly(min(pace.next(), last - learner.episodes))
        yield 1 - (last - learner.episodes) / episodes
    return learner
