"""The question about where the agent is after some steps."""

from functools import cached_property
from typing import cast

import numpy as np

from gridmdp.formats.questions import ProbabilityQuestion
from gridmdp.homework.kinds.kind import FOLLOWED, Kind, sums_card
from gridmdp.homework.variant import following_the_plan
from gridmdp.render.scene import Data
from gridmdp.support.arrays import Floats
from gridmdp.support.numbers import counted, readable
from gridmdp.views.predict.view import PredictView


class Probability(Kind[ProbabilityQuestion]):
    is_chance = True

    @cached_property
    def view(self) -> PredictView:
        question, variant = self.question, self.variant
        planned = variant.altered(following_the_plan) if question.policy == "optimal" else None
        follow = "uniform" if question.policy == "uniform" else "painted"
        source = {} if question.start is None else variant.selecting(variant.state(question.start))
        options = {"from_selected": bool(source)}
        view = (planned or variant).view("predict", options, follow=follow, **source)
        return cast(PredictView, view)

    def task(self) -> str:
        question = self.question
        start = "the start" if question.start is None else self.variant.cite(question.start)
        policy = FOLLOWED.get(question.policy, FOLLOWED["painted"])
        how = f", following {policy}" * (self.mdp.n_actions > 1)
        ends = " An episode that has ended stays where it ended." * bool(self.mdp.terminal.any())
        return f"Find the probabilities {counted(question.steps, 'step')} after {start}{how}.{ends}"

    def subject(self) -> str:
        summed = ", over all layers" * self.question.summed
        return f"Probability of {self.variant.cite(self.question.state)}{summed}"

    def arrows(self) -> Floats | None:
        is_drawn = self.question.policy != "uniform" and self.mdp.n_actions > 1
        return self.view.study.painted if is_drawn else None

    def _counted(self) -> Floats:
        """By state, 1 for each that the question is about."""
        own = 1.0 * (np.arange(self.mdp.n_states) == self.state)
        return self.mdp.states.summed_over_layers(own) if self.question.summed else own

    def truth(self) -> float:
        return float(self.view.mass(self.question.steps) @ self._counted())

    def working(self) -> Data:
        view, steps, own = self.view, self.question.steps, self._counted()
        before, arriving = view.mass(steps - 1), view.chain.matrix @ own
        if view.exits:
            arriving = arriving + own * view.exits.states
        sums = [
            f"{readable(before[state], 4)} × {readable(arriving[state], 4)} from {view.cite(state)}"
            for state in np.flatnonzero(before * arriving).tolist()
        ]
        sums = sums[:1] + [f"+ {term}" for term in sums[1:]] or ["Nothing arrives here."]
        summary = f"Add up: chance of a {view.noun} at step {steps - 1} × chance of coming here"
        return sums_card(view.board, self.state, summary, sums, view.board.written(self.truth()))
