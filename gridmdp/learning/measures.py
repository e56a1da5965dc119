"""How well learning is going, measured against the true answer."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gridmdp.learning.learner import Learner
from gridmdp.learning.loop import FIRST_ACTION, FIRST_STATE
from gridmdp.mdp import bellman
from gridmdp.mdp.graph import reachable_from
from gridmdp.mdp.model import MDP
from gridmdp.solver.solution import Solution, evaluate, solve
from gridmdp.support.arrays import Floats, Ints, Mask
from gridmdp.support.attention import checkpoint
from gridmdp.support.numbers import counted

LONGEST_ROUTE = 400


class Standard(NamedTuple):
    """What a learner in one world is measured against."""

    truth: Solution
    reached: Mask
    """The states that it acts from, of those that the start can reach."""
    worths: dict[bytes, float]
    """From the start, of the greedy policies met so far."""


class Judge:
    """For learners that all seek the optimum, or that all evaluate the same policy."""

    def __init__(self, solved: Callable[[MDP], Solution] = solve) -> None:
        self._solved = solved
        self._standards: dict[MDP, Standard] = {}

    def _standard(self, learner: Learner) -> Standard:
        mdp, given = learner.mdp, learner.given
        if mdp not in self._standards:
            truth = self._solved(mdp) if given is None else evaluate(mdp, given)
            reached = reachable_from(truth.table, mdp.start > 0) & ~mdp.terminal
            self._standards[mdp] = Standard(truth, reached, {})
        return self._standards[mdp]

    def truth(self, learner: Learner) -> Solution:
        return self._standard(learner).truth

    def _exact(self, learner: Learner) -> tuple[Floats, Mask]:
        """The true numbers, shaped like the estimate, and which of them count."""
        truth, reached, _ = self._standard(learner)
        exact = truth.q if learner.learns_q else truth.precise_values[:, None]
        return exact, reached[:, None] & np.isfinite(exact)

    def errors(self, learner: Learner, weights: Floats) -> Floats:
        """Root mean square, for each of some moments' weights. It is nan if no estimate counts."""
        exact, counts = self._exact(learner)
        with np.errstate(all="ignore"):
            misses = np.abs(learner.estimate_in(weights)[:, counts] - exact[counts])
            largest = misses.max(axis=1, initial=1e-300)  # Scaling keeps the squares finite.
            return (
                largest * (np.sum((misses / largest[:, None]) ** 2, axis=1) / counts.sum()) ** 0.5
            )

    def error(self, learner: Learner) -> float:
        return float(self.errors(learner, learner.agent.weights[None])[0])

    def error_in_words(self, learner: Learner) -> str:
        (_, counts), noun = self._exact(learner), learner.mdp.states.noun
        states, reached = int(counts.any(axis=1).sum()), int(self._standard(learner).reached.sum())
        if not states:
            return (
                f"There is no error to chart: the start reaches no {noun} with a finite true value."
            )
        what = "Q against Q*" if learner.learns_q else "V against V*"
        what = what if learner.given is None else "V against the policy's true V"
        words = f"Root mean square of {what}, over the {counted(states, noun)} that "
        words += "the start can reach" if learner.given is None else "the policy can reach"
        words += ", and all their actions" * learner.learns_q
        left_out = f" It leaves out {reached - states:,} whose true value is not finite."
        return f"{words}.{left_out * (states < reached)}"

    def worths(self, learner: Learner, weights: Floats) -> Floats:
        """The greedy policy's exact value from the start, for each of some moments' weights."""
        mdp, known, worths = learner.mdp, self._standard(learner).worths, []
        for greedy in learner.greedy_in(weights):
            checkpoint()
            if (key := greedy.astype(np.int16).tobytes()) not in known:
                known[key] = evaluate(mdp, bellman.always(mdp, greedy)).start_value
            worths.append(known[key])
        return np.array(worths)

    def worth(self, learner: Learner) -> float:
        return float(self.worths(learner, learner.agent.weights[None])[0])

    def mistakes(self, learner: Learner, results: Floats) -> Mask:
        """For some episodes in this learner's world: whether the first action was wrong."""
        known, actions = results[:, [FIRST_STATE, FIRST_ACTION]].astype(np.int64).T
        states = learner.atlas.states_of(np.where(actions < 0, 0, known))
        judged = (actions >= 0) & (actions < learner.mdp.n_actions) & (states >= 0)
        return judged & ~self.truth(learner).best_actions[states, actions * judged]


def likeliest_route(mdp: MDP, actions: Ints, known: Mask) -> Ints:
    """From the likeliest start by each likeliest outcome, until it repeats or is not `known`."""
    route = [int(mdp.start.argmax())]
    while known[here := route[-1]] and not mdp.terminal[here] and len(route) < LONGEST_ROUTE:
        likeliest = max(mdp.outcomes(here, int(actions[here])), key=lambda at: mdp.probability[at])
        if (after := int(mdp.next_state[likeliest])) in route:
            break
        route.append(after)
    return np.array(route)
