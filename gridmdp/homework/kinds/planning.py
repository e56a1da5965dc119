"""The questions about a value or a best action, at a sweep or solved."""

import math
from typing import TypeVar

import numpy as np

from gridmdp.formats.questions import BestQuestion, Planned, ValueQuestion
from gridmdp.homework.kinds.kind import FOLLOWED, Kind
from gridmdp.homework.variant import Variant, unpainted
from gridmdp.render.scene import Data
from gridmdp.solver.policies import PolicyName
from gridmdp.solver.solution import Solution
from gridmdp.support.arrays import Floats
from gridmdp.support.errors import InputError
from gridmdp.support.numbers import counted
from gridmdp.views.runs import InPlaceSweeps, Run, Sweeps

OfPlanning = TypeVar("OfPlanning", bound=Planned)


class Planning(Kind[OfPlanning]):
    def __init__(self, question: OfPlanning, variant: Variant) -> None:
        super().__init__(question, variant)
        self.policy: PolicyName = getattr(question, "policy", "optimal")
        if self.mdp.terminal[self.state]:
            raise InputError(f"The episode is over in {variant.cite(question.state)}.")

    def method_in_words(self) -> str:
        method = "value iteration" if self.policy == "optimal" else "evaluation"
        how = "in place, in reading order" if self.question.in_place else "synchronous"
        return f"{method} ({how}, from zero everywhere)"

    def solution(self) -> Solution:
        return self.variant.study.evaluation(self.policy)

    def run(self) -> Run:
        method = InPlaceSweeps if self.question.in_place else Sweeps
        return self.variant.study.keep((method, self.policy), lambda: method(self.solution()))

    def working(self) -> Data:
        shown = self.variant.selecting(self.state)
        if self.policy == "optimal":
            method = "in-place" if self.question.in_place else "sweeps"
            view = self.variant.view("solve", {"method": method}, **shown)
        else:
            followed = self.variant.altered(unpainted) if self.policy == "uniform" else None
            view = (followed or self.variant).view("policy", {}, **shown)
        return view.explain(self.state, self.question.sweep)


class Value(Planning[ValueQuestion]):
    def task(self) -> str:
        what = "values" if self.action is None else "Q-values"
        whose = "" if self.policy == "optimal" else f" of {FOLLOWED[self.policy]}"
        if (sweep := self.question.sweep) is None:
            return f"Find the {what}{whose}." if whose else f"Find the optimal {what}."
        when = f"after {counted(sweep, 'sweep')} of {self.method_in_words()}"
        return f"Find the {what}{whose} {when}."

    def subject(self) -> str:
        return self.estimate_in_words()

    def arrows(self) -> Floats | None:
        return self.variant.study.painted if self.policy == "painted" else None

    def truth(self) -> float:
        if (sweep := self.question.sweep) is None:
            solution = self.solution().proved()
            table = solution.precise_values if self.action is None else solution.q
        else:
            table = (self.run().values if self.action is None else self.run().q)(sweep, math.inf)
        return float(table[self.state] if self.action is None else table[self.state, self.action])


class Best(Planning[BestQuestion]):
    def task(self) -> str:
        which = "optimal action"
        if (sweep := self.question.sweep) is not None:
            which = f"action that is best in sweep {sweep} of {self.method_in_words()}"
        return f"Choose an {which}. Any that ties is right."

    def subject(self) -> str:
        return f"Best action in {self.variant.cite(self.question.state)}"

    def choices(self) -> list[str]:
        return [self.mdp.actions[at] for at in np.flatnonzero(self.mdp.available[self.state])]

    def truth(self) -> frozenset[str]:
        if (sweep := self.question.sweep) is None:
            best = self.solution().proved().best_actions[self.state]
        else:
            best = self.run().arrows(sweep, math.inf)[self.state] > 0
        return frozenset(self.mdp.actions[action] for action in np.flatnonzero(best))
