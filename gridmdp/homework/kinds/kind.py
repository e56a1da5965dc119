"""What every kind of question provides."""

from abc import ABC, abstractmethod
from typing import ClassVar, Generic, TypeVar

import numpy as np
import pandas as pd

from gridmdp.formats.questions import About
from gridmdp.homework.variant import Variant
from gridmdp.mdp.model import MDP
from gridmdp.render.board import Board
from gridmdp.render.scene import Data
from gridmdp.support import limits
from gridmdp.support.arrays import Floats
from gridmdp.support.errors import InputError, quoted
from gridmdp.support.numbers import readable
from gridmdp.views import blocks
from gridmdp.views.backup import MOST_OUTCOMES, card

Own = TypeVar("Own", bound=About)
Truth = float | frozenset[str]
"""A number, or the actions of which any is right."""
MOST_LISTED = 200
FOLLOWED = {"uniform": "the uniform policy", "painted": "the policy on the board"}


class Kind(ABC, Generic[Own]):
    """A question, put to one variant. Only `truth` and `working` may depend on its answer."""

    is_chance: ClassVar[bool] = False

    def __init__(self, question: Own, variant: Variant) -> None:
        self.question, self.variant, self.mdp = question, variant, variant.mdp
        self.state = variant.state(question.state)
        if self.mdp.states.lattice and self.mdp.states.positions[self.state] < 0:
            raise InputError(f"The state {quoted(question.state)} has no place on the board.")
        action = getattr(question, "action", None)
        self.action = None if action is None else variant.action(self.state, action)

    @abstractmethod
    def task(self) -> str:
        """What to find. Questions with the same task share a board."""

    @abstractmethod
    def subject(self) -> str: ...

    @abstractmethod
    def truth(self) -> Truth: ...

    @abstractmethod
    def working(self) -> Data:
        """A card."""

    def givens(self) -> list[Data]:
        """Blocks with whatever else the student needs to know. A board shows only one layer."""
        mdp, arrows = self.mdp, self.arrows()
        elsewhere = np.flatnonzero(
            (mdp.states.layers != mdp.states.layers[self.state]) & ~mdp.terminal
        )
        if arrows is None or not len(elsewhere):
            return []
        limits.require_at_most(
            len(elsewhere), MOST_LISTED, "states in other layers to list a policy for"
        )
        named = mdp.labelled(self.variant.exercise.labels)
        rows = [
            (named.state_name(state), _choice(mdp, arrows[state])) for state in elsewhere.tolist()
        ]
        return [
            blocks.table(
                "The policy in the other layers", pd.DataFrame(rows, columns=["state", "action"])
            )
        ]

    def arrows(self) -> Floats | None:
        """The policy that is given."""
        return None

    def choices(self) -> list[str]:
        """The actions to choose from, unless the answer is a number."""
        return []

    def estimate_in_words(self) -> str:
        where = self.variant.cite(self.question.state)
        if self.action is not None:
            return f"Q({where}, {self.mdp.actions[self.action]})"
        return f"V{where}" if where.startswith("(") and where.endswith(")") else f"V({where})"


def _choice(mdp: MDP, chances: Floats) -> str:
    taken = zip(mdp.actions, chances.tolist(), strict=True)
    return ", ".join(name + f" {readable(share)}" * (share < 1) for name, share in taken if share)


def sums_card(board: Board, state: int, summary: str, sums: list[str], result: str) -> Data:
    more = [f"+ {len(sums) - MOST_OUTCOMES} more"] * (len(sums) > MOST_OUTCOMES)
    return card(board, state, summary, [], result) | {"sums": sums[:MOST_OUTCOMES] + more}
