"""Four ways to act, and the action values that each acts on.

The second and third are as in Cassandra, Kaelbling & Kurien (1996) and Littman, Cassandra &
Kaelbling (1995). All break ties at random, so that none is stuck through an accident of order.
"""

from typing import Literal, get_args

import numpy as np

from gridmdp.hidden.plan import Plan
from gridmdp.hidden.problem import require_plannable
from gridmdp.mdp.model import MDP
from gridmdp.mdp.ties import TIE
from gridmdp.solver.solution import Solution, solve
from gridmdp.support.arrays import Floats, Ints, Mask
from gridmdp.support.errors import InputError, quoted, suggestion

AgentName = Literal["knowing", "likeliest", "qmdp", "planned"]
AGENTS: tuple[AgentName, ...] = get_args(AgentName)
LABELS: dict[str, str] = {
    "knowing": "Knows its state",
    "likeliest": "Likeliest state",
    "qmdp": "QMDP",
    "planned": "Planned",
}


class Agent:
    """Only the planned agent needs a plan. The others use one to save solving the MDP again."""

    def __init__(self, mdp: MDP, name: str, plan: Plan | None) -> None:
        require_plannable(mdp)
        if name not in AGENTS:
            raise InputError(f"{quoted(name)} is not an agent{suggestion(name, AGENTS)}")
        if name == "planned" and plan is None:
            raise InputError("The planned agent needs a plan.")
        if plan and plan.truth.mdp.available.shape != mdp.available.shape:
            raise InputError("This plan was made for a problem with other states or actions.")
        self.mdp, self.name = mdp, name
        self.plan = plan if name == "planned" else None
        self.truth: Solution = plan.truth if plan else solve(mdp)
        self.q = np.where(mdp.endings[:, None], 0.0, self.truth.q)

    def assumed(self, beliefs: Floats, states: Ints, luck: Floats) -> Ints:
        """The state that each takes itself to be in. Only "likeliest" may be wrong."""
        if self.name != "likeliest":
            return states
        return pick(best_of(beliefs * ~self.mdp.endings), luck)

    def action_values(self, beliefs: Floats, assumed: Ints) -> Floats:
        if self.plan:
            return self.plan.action_values(beliefs)
        return beliefs @ self.q if self.name == "qmdp" else self.q[assumed]


def best_of(values: Floats) -> Mask:
    """The entries that are highest, to within rounding, along the last axis."""
    top = values.max(axis=-1, keepdims=True)
    return values >= top - TIE * np.abs(top)


def pick(weights: Floats | Mask, luck: Floats) -> Ints:
    """A column of each row, in proportion to its weight, given a number in [0, 1) for each."""
    totals = weights.cumsum(axis=1)
    return (totals > luck[:, None] * totals[:, -1:]).argmax(axis=1)
