"""The question about a learner's estimate after some given steps."""

from functools import cached_property

import numpy as np
import pandas as pd

from gridmdp.formats.questions import Move, UpdateQuestion
from gridmdp.homework.kinds.kind import Kind, sums_card
from gridmdp.homework.variant import Variant
from gridmdp.learning.agent import NO_TABLE
from gridmdp.learning.experience import Step, listed_steps
from gridmdp.learning.given import list_learner
from gridmdp.learning.learner import Learner
from gridmdp.learning.moments import Episode
from gridmdp.learning.settings import Settings
from gridmdp.learning.working import Worker, rule_of
from gridmdp.mdp.model import MDP
from gridmdp.render.scene import Data
from gridmdp.support.errors import InputError
from gridmdp.support.numbers import counted, readable
from gridmdp.views import blocks

MOST_WORKED = 8


class Update(Kind[UpdateQuestion]):
    def __init__(self, question: UpdateQuestion, variant: Variant) -> None:
        super().__init__(question, variant)
        own = question.model_dump(include=set(Settings.model_fields))
        step_size = variant.numbers.get("step_size", question.step_size)
        self.settings = Settings.parse(own | {"step_size": step_size})
        method = self.settings.method
        if method.evaluates != (self.action is None):
            wanted = "V, so it takes no action" if method.evaluates else "Q, so it needs an action"
            raise InputError(f"On given steps, {method.label} learns {wanted}.")
        if question.after > len(question.moves):
            raise InputError(f"The list has only {counted(len(question.moves), 'step')}.")

    @cached_property
    def steps(self) -> list[Step]:
        return [self._step(move) for move in self.question.moves]

    def _step(self, move: Move) -> Step:
        """A reward that is the problem's own follows the variant, as the board does."""
        state, after = self.variant.state(move.state), self.variant.state(move.next_state)
        action, reward = self.variant.action(state, move.action), move.reward

        def paid(mdp: MDP) -> list[float]:
            there = (at for at in mdp.outcomes(state, action) if mdp.next_state[at] == after)
            return sorted({round(float(mdp.reward[at]), 12) for at in there})

        if self.mdp.n_states == self.variant.original.n_states:
            rewards = zip(paid(self.variant.original), paid(self.mdp), strict=False)
            reward = dict(rewards).get(round(reward, 12), reward)
        return Step(state, action, reward, after, move.ended or bool(self.mdp.terminal[after]))

    def _beginner(self) -> Learner:
        listed = listed_steps(self.steps, [move.episode for move in self.question.moves])
        learner = list_learner(self.mdp, self.settings, listed)
        for name, action, estimate in self.question.known:
            state = self.variant.state(name)
            column = self.variant.action(state, action) if action and learner.learns_q else 0
            learner.agent.weights[0, learner.atlas.seen_as[state], column] = estimate
        return learner

    def task(self) -> str:
        question, method = self.question, self.settings.method
        names = [*["step_size"] * (not method.averages), *method.settings]
        settings = [self.settings.in_words(name) for name in names]
        settings = ["first visits only" if said == "no every visit" else said for said in settings]
        rest = "Other estimates" if question.known else "Estimates"
        first = "" if method.averages else f" {rest} start at {readable(question.initial_q, 6)}."
        how = f"{method.label} ({', '.join(settings)})"
        return f"Find what {how} estimates after step {question.after} of the list.{first}"

    def subject(self) -> str:
        return self.estimate_in_words()

    def givens(self) -> list[Data]:
        cite, moves = self.variant.cite, self.question.moves
        rows = [
            (n, move.episode + 1, cite(move.state), move.action, cite(move.next_state), paid)
            for n, (move, step) in enumerate(zip(moves, self.steps, strict=True), 1)
            for paid in [readable(step.reward, 6)]
        ]
        steps = pd.DataFrame(rows, columns=["step", "episode", "from", "action", "to", "reward"])
        steps = steps if steps["episode"].nunique() > 1 else steps.drop(columns="episode")
        if any(step.ended and not self.mdp.terminal[step.next_state] for step in self.steps):
            steps["ends"] = ["yes" * step.ended for step in self.steps]
        known = [
            (cite(state), action or "", readable(estimate, 8))
            for state, action, estimate in self.question.known
        ]
        before = pd.DataFrame(known, columns=["state", "action", "estimate"])
        before = before if self.action is not None else before.drop(columns="action")
        return [blocks.table("The list", steps), *[blocks.table("Before it", before)] * bool(known)]

    def truth(self) -> float:
        learner = self._beginner().after(len(self.steps), self.question.after)
        return float(learner.estimate[self.state, self.action or 0])

    def working(self) -> Data:
        """Its latest updates. With traces, any step may move it."""
        board = self.variant.board(self.state)
        learner, sums = self._beginner(), []
        while learner.clock < self.question.after:
            episode = Episode(learner, self.question.after - learner.clock)
            worker = Worker(episode, board.shown.labels, board.shown.decimals)
            for moment in range(1, len(episode) + 1):
                line = episode.line(moment)
                is_own = np.array_equal(learner.atlas.states_of([line.state]), [self.state])
                is_own = is_own and self.action in (None, line.action)
                if line.table != NO_TABLE and (is_own or self.settings.method.has_traces):
                    worked, step = worker(moment), learner.clock + episode.taken(moment)
                    sums.append(
                        f"Step {step}: {'; '.join(worked.sums)} = {worked.result}"
                        + f" for {worked.subject}" * (not is_own)
                    )
            learner = learner.after(1, self.question.after - learner.clock)
        sums = sums[-MOST_WORKED:] or ["No update has reached it yet."]
        result = board.written(self.truth())
        return sums_card(board, self.state, rule_of(learner), sums, result)
