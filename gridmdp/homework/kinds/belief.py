"""The question about what to believe, given some actions and readings."""

from functools import cached_property

import numpy as np
import pandas as pd

from gridmdp.formats.evidence import evidence_text, read_evidence
from gridmdp.formats.questions import BeliefQuestion
from gridmdp.hidden.evidence import Run
from gridmdp.homework.kinds.kind import Kind
from gridmdp.render.scene import Data
from gridmdp.support.errors import InputError
from gridmdp.support.numbers import counted, readable
from gridmdp.views import blocks
from gridmdp.views.belief.tracker import Moment, Tracker
from gridmdp.views.belief.working import belief_card


class Belief(Kind[BeliefQuestion]):
    is_chance = True

    @cached_property
    def tracker(self) -> Tracker:
        question, variant = self.question, self.variant
        evidence = read_evidence(evidence_text(question.evidence, self.mdp), self.mdp)
        if question.step > evidence.steps:
            raise InputError(f"The evidence has only {counted(evidence.steps, 'step')}.")
        # A belief's card adds two decimals of its own.
        shown = {"anywhere": question.anywhere, "decimals": variant.exercise.decimals}
        view = variant.view("belief", {"mode": "type"}, **shown, **variant.selecting(self.state))
        return Tracker(view, Run(evidence), "smooth" if question.smoothed else "filter")

    def task(self) -> str:
        question = self.question
        given = "all the evidence" if question.smoothed else "the evidence up to it"
        anywhere = f" The agent is equally likely to start in any {self.mdp.states.noun} that acts."
        order = " The start is step 0, and each step is a move and then its reading."
        find = f"Find the belief at step {question.step}, given {given}."
        return find + order + anywhere * question.anywhere

    def subject(self) -> str:
        return f"Belief in {self.variant.cite(self.question.state)}"

    def givens(self) -> list[Data]:
        rows = [
            (n, a, read or "no reading") for n, (a, read) in enumerate(self.question.evidence, 1)
        ]
        steps = pd.DataFrame(rows, columns=["step", "action", "reading"])
        steps = steps if self.mdp.n_actions > 1 else steps.drop(columns="action")
        return [blocks.table("The evidence", steps), *self._emissions()]

    def _emissions(self) -> list[Data]:
        """A world's sensor is in its rules."""
        mdp, emissions = self.mdp, self.mdp.emissions
        if not emissions or mdp.states.terrain():
            return []
        rows = [
            (action, mdp.state_name(state), emissions.names[reading], readable(chance, 6))
            for action, table in zip(mdp.actions, emissions.tables, strict=False)
            for state, chances in enumerate(table.toarray())
            for reading, chance in zip(np.flatnonzero(chances), chances[chances > 0], strict=True)
        ]
        frame = pd.DataFrame(rows, columns=["after", "state", "reading", "chance"])
        frame = frame if emissions.depends_on_action else frame.drop(columns="after")
        return [blocks.table("What each state reads", frame)]

    def truth(self) -> float:
        belief = self.tracker.on_board(Moment(self.question.step))
        return float(self.tracker.view.board.totals(belief)[self.state])

    def working(self) -> Data:
        return belief_card(self.tracker, self.state, Moment(self.question.step))
