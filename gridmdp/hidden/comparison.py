"""The four agents on one problem, and the price of not knowing."""

import math
import time
from typing import NamedTuple

import numpy as np

from gridmdp.hidden.acting import Runs
from gridmdp.hidden.agents import AGENTS, LABELS, Agent
from gridmdp.hidden.belief_chain import valuing
from gridmdp.hidden.plan import Plan
from gridmdp.mdp.model import MDP
from gridmdp.support.numbers import readable
from gridmdp.support.work import Work, part

EPISODES = 1000


class Score(NamedTuple):
    """An agent's mean discounted return."""

    agent: str
    mean: float
    standard_error: float = 0.0
    episodes: int = 0
    """None were needed if the mean is exact, to within the plan's precision."""
    unfinished: int = 0
    """Runs that were cut short. They go on as if they knew, so `mean` is then too high."""

    @property
    def label(self) -> str:
        return LABELS[self.agent]

    @property
    def exact(self) -> bool:
        return not self.episodes


def comparing(
    mdp: MDP, plan: Plan, episodes: int = EPISODES, seed: int = 0, seconds: float = math.inf
) -> Work[list[Score]]:
    """A score for each of `AGENTS`. If time runs out, they rest on fewer episodes.

    A mean that is not exact is the MDP's value less the mean of what the agent's actions lost.
    That is the mean return with the luck of the moves taken out, so it needs fewer episodes.
    """
    known, scores = plan.truth.start_value, []
    for done, agent in enumerate(AGENTS):
        if agent == "knowing" or (agent == "planned" and plan.closed):
            scores.append(Score(agent, known if agent == "knowing" else plan.lower))
            continue
        runs = Runs(Agent(mdp, agent, plan), episodes, seed)
        deadline = time.monotonic() + seconds / 3
        if (exact := (yield from part(valuing(runs.agent), (done - 1) / 3, done / 3))) is not None:
            scores.append(Score(agent, exact))
            continue
        while runs.done < episodes and (not runs.done or time.monotonic() < deadline):
            for share in runs.batch():
                runs.hurried = time.monotonic() > deadline + seconds
                yield (done - 1 + share) / 3
        ran = runs.episodes()
        error = (
            float(np.std(ran.regrets, ddof=1)) / math.sqrt(runs.done) if runs.done > 1 else np.nan
        )
        mean = known - float(ran.regrets.mean())
        scores.append(Score(agent, mean, error, runs.done, int(ran.unfinished.sum())))
    return scores


def price_in_words(plan: Plan) -> str:
    """What the best agent loses by not seeing its state."""
    known = plan.truth.start_value
    least, most = (readable(round(max(known - best, 0), 9)) for best in (plan.upper, plan.lower))
    return most if plan.closed or least == most else f"between {least} and {most}"
