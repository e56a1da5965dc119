"""Seeded episodes of agents that cannot see their state, many at a time.

Each episode and step has its own random numbers. So an episode is the same however many follow it,
and different agents meet the same luck.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from gridmdp.hidden.agents import Agent, best_of, pick
from gridmdp.hidden.filter import Filter
from gridmdp.hidden.plan import Plan
from gridmdp.hidden.problem import problem_of
from gridmdp.mdp.model import MDP
from gridmdp.mdp.simulation import Episodes
from gridmdp.support import limits
from gridmdp.support.arrays import Floats, Ints, Mask
from gridmdp.support.attention import checkpoint
from gridmdp.support.work import Work

LONGEST_EPISODE = 2000
# Once the discount has fallen to this, it stays there, and each step goes on with chance γ instead.
LEAST_DISCOUNT = 0.05
STEP_EFFORT = 4_000_000
DRAWS = GUESS, ACTION, OUTCOME, READING, SURVIVAL = range(5)


@dataclass(frozen=True, kw_only=True)
class HiddenEpisodes(Episodes):
    readings: Ints = field(repr=False)
    """If recorded: the reading after every step, laid out as `outcomes` is."""
    assumed: Ints = field(repr=False)
    """If recorded: the state that "likeliest" acted on at every step, or else the true one."""
    regrets: Floats = field(repr=False)
    """Σ γᵗ [V*(s) − Q*(s, a)]: what each episode's actions lost against knowing the state."""
    unfinished: Mask = field(repr=False)
    """The episodes that met the step limit, as opposed to ending or being stopped at random."""


def acting(
    mdp: MDP,
    agent: str,
    plan: Plan | None,
    episodes: int,
    seed: int,
    max_steps: int | None = None,
    record: bool = False,
) -> Work[HiddenEpisodes]:
    """With no `max_steps`, long runs stop at random, in a way that leaves the mean unbiased."""
    runs = Runs(Agent(mdp, agent, plan), episodes, seed, max_steps, record)
    while runs.done < episodes:
        yield from runs.batch()
    return runs.episodes()


class Runs:
    """One agent's episodes, which can be read after any batch."""

    def __init__(
        self,
        agent: Agent,
        episodes: int,
        seed: int,
        max_steps: int | None = None,
        record: bool = False,
    ) -> None:
        mdp = agent.mdp
        limits.require_between(episodes, 1, limits.EPISODES, "episodes")
        limits.require_between(
            1 if max_steps is None else max_steps, 1, limits.STEPS, "The step limit"
        )
        limits.require_between(seed, 0, 2**64, "The seed")
        self.mdp, self.agent, self.seed, self.record = mdp, agent, seed, record
        self.unbiased, self.limit = max_steps is None, max_steps or _longest(mdp)
        self.done = 0
        """How many episodes have been run."""
        self.hurried = False
        """Set this to leave the episodes that are under way unfinished."""
        self._returns, self._regrets = np.zeros((2, episodes))
        self._steps, self._first, self._last = np.zeros((3, episodes), np.int64)
        self._unfinished = np.zeros(episodes, np.bool_)
        self._log = [np.zeros((4, 0), np.uint32)]
        self._regret = self.agent.q.max(axis=1, keepdims=True) - self.agent.q
        self._problem = problem_of(mdp)
        self._widest = max(np.diff(at).max() for at in (mdp.row_start, self._problem.reading_start))
        self._filter = Filter(self._problem)

    def batch(self) -> Iterator[float]:
        """Run as many more episodes together as keep a step brief."""
        mdp, first, total = self.mdp, self.done, len(self._returns)
        vectors = len(self.agent.plan.kept) if self.agent.plan else 0
        effort = mdp.n_states * (30 + vectors / 12) + vectors + 3 * self._widest
        count = min(max(int(STEP_EFFORT / effort), 8), 2000, total - first)
        luck = _luck(self.seed, first, count)
        going = np.arange(first, first + count)
        starts = mdp.start.cumsum()
        self._first[going] = np.searchsorted(starts, next(luck)[:, 0] * starts[-1], side="right")
        self._last[going] = self._first[going]
        going = going[~mdp.endings[self._first[going]]]
        beliefs, discount = np.tile(mdp.start * ~mdp.endings, (len(going), 1)), 1.0
        for step in range(self.limit):
            if not len(going) or self.hurried:
                break
            checkpoint()
            draws = next(luck)[going - first]
            actions, readings = self._step(going, beliefs, draws, discount)
            on = ~mdp.endings[self._last[going]]
            if self.unbiased and discount <= LEAST_DISCOUNT:
                on &= draws[:, SURVIVAL] < mdp.gamma
            else:
                discount *= mdp.gamma
            going, beliefs = going[on], beliefs[on]
            if self.agent.name != "knowing":
                beliefs = self._filter.after(beliefs, actions[on], readings[on])
            yield (first + max(count - len(going), count * step / self.limit)) / total
        self._unfinished[going] = True
        self.done += count

    def _step(
        self, going: Ints, beliefs: Floats, draws: Floats, discount: float
    ) -> tuple[Ints, Ints]:
        mdp, problem, states = self.mdp, self._problem, self._last[going]
        assumed = self.agent.assumed(beliefs, states, draws[:, GUESS])
        actions = pick(best_of(self.agent.action_values(beliefs, assumed)), draws[:, ACTION])
        rows = states * mdp.n_actions + actions
        outcomes = _draw(mdp.row_start, mdp.probability, rows, draws[:, OUTCOME])
        self._last[going] = mdp.next_state[outcomes]
        rows = actions * problem.stride + self._last[going]
        read = _draw(problem.reading_start, problem.reading_chance, rows, draws[:, READING])
        readings = problem.reading[read]
        self._returns[going] += discount * mdp.reward[outcomes]
        self._regrets[going] += discount * self._regret[states, actions]
        self._steps[going] += 1
        if self.record:
            self._log.append(np.array([going, outcomes, readings, assumed], np.uint32))
        return actions, readings

    def episodes(self) -> HiddenEpisodes:
        """Those that have been run."""
        done, log = slice(self.done), np.hstack(self._log)
        _, outcomes, readings, assumed = log[:, np.argsort(log[0], kind="stable")]
        truncated, remark = ~self.mdp.endings[self._last[done]], ""
        if self.unbiased and self._unfinished.any():
            remark = f"Runs that had not ended after {self.limit:,} steps count only those steps."
        elif self.unbiased and truncated.any():
            remark = "Long runs are stopped at random, in a way that leaves the mean unbiased."
        return HiddenEpisodes(
            returns=self._returns[done],
            steps=self._steps[done],
            truncated=truncated,
            first_state=self._first[done],
            last_state=self._last[done],
            outcomes=outcomes,
            remark=remark,
            readings=readings,
            assumed=assumed,
            regrets=self._regrets[done],
            unfinished=self._unfinished[done],
        )


def _longest(mdp: MDP) -> int:
    """Long enough that below γ = 0.999 hardly any run is left, and that a walk can cross a maze."""
    fading = 25 / (1 - mdp.gamma) if mdp.gamma < 1 else 0
    return max(LONGEST_EPISODE, 2 * mdp.n_states, math.ceil(min(fading, 25_000)))


def _luck(seed: int, first: int, count: int) -> Iterator[Floats]:
    """For each step, episodes × draws, from a stream that has a place for every episode."""
    bits = np.random.PCG64(seed).advance(first * len(DRAWS))
    rng = np.random.Generator(bits)
    while True:
        yield rng.random((count, len(DRAWS)))
        bits.advance((limits.EPISODES - count) * len(DRAWS))


def _draw(start: Ints, chances: Floats, rows: Ints, luck: Floats) -> Ints:
    """One entry from each of these rows of a sparse table."""
    first, end = start[rows].astype(np.int64), start[rows + 1].astype(np.int64)
    entries = first[:, None] + np.arange((end - first).max())
    return first + pick(chances.take(entries, mode="clip") * (entries < end[:, None]), luck)
