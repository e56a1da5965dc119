"""What to believe about the state, given a list of actions and readings."""

import math
import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridmdp.hidden import passes
from gridmdp.hidden.evidence import Evidence
from gridmdp.hidden.passes import LOG_ZERO, NO_READING, HiddenModel
from gridmdp.mdp.model import MDP
from gridmdp.support import limits
from gridmdp.support.arrays import Floats, Ints
from gridmdp.support.attention import holding
from gridmdp.support.errors import InputError, quoted
from gridmdp.support.kernels import Pace
from gridmdp.support.work import Work, finish, part

SPARE_STEPS = 32


class ImpossibleEvidenceError(InputError):
    def __init__(self, message: str, possible: int) -> None:
        super().__init__(message)
        self.possible = possible
        """How many steps come before the impossible one."""


class Forward:
    """Log messages from the start on, worked out only as far as they are wanted."""

    def __init__(self, mdp: MDP, model: HiddenModel, evidence: Evidence, best_only: bool) -> None:
        self._mdp, self._model, self._evidence, self._best_only = mdp, model, evidence, best_only
        self._room = np.empty((evidence.steps + 1 + SPARE_STEPS, mdp.n_states))
        self.messages = self._room[: evidence.steps + 1]
        self.scales = np.empty(evidence.steps)
        """The log chance of each step's evidence, given what came before it."""
        with np.errstate(divide="ignore"):
            self.messages[0] = np.log(mdp.start)
        self._reached, self._lock = 0, threading.Lock()

    def reaching(self, step: int) -> Work[Floats]:
        pace, (actions, readings, _) = Pace(), self._evidence
        while self._reached < step:
            size = pace.next()
            with holding(self._lock):
                first = self._reached
                steps = slice(first, max(min(first + size, step), first))
                filled = self.messages[first:], self.scales[steps], self._best_only
                passes.forward(self._model, actions[steps], readings[steps], *filled)
                impossible = np.flatnonzero(self.scales[steps] == LOG_ZERO)
                self._reached = first + int(impossible[0]) if len(impossible) else steps.stop
                if len(impossible):
                    raise self._refusal(self._reached)
            yield min(self._reached / step, 1)
        return self.messages[step]

    def carry_on(self, earlier: "Forward") -> None:
        """Take over from the start of this evidence. The first to do so needs no copy."""
        with holding(earlier._lock):
            reached, rows = earlier._reached, len(self.messages)
            if reached == earlier._evidence.steps and len(earlier._room) >= rows:
                self._room, earlier._room = earlier._room, earlier.messages
                self.messages = self._room[:rows]
            else:
                self.messages[: reached + 1] = earlier.messages[: reached + 1]
        self.scales[:reached], self._reached = earlier.scales[:reached], reached

    def moved(self, step: int) -> Floats:
        """After this step's move and before its reading, once the step before is reached."""
        rows, unread = np.tile(self.messages[step - 1], (2, 1)), np.array([NO_READING])
        action = self._evidence.actions[step - 1 : step]
        passes.forward(self._model, action, unread, rows, np.empty(1), self._best_only)
        return rows[1]

    def _refusal(self, index: int) -> ImpossibleEvidenceError:
        mdp, (actions, readings, lines) = self._mdp, self._evidence
        cause = f"has the action {quoted(mdp.actions[actions[index]])}"
        if mdp.emissions and self.moved(index + 1).max() > LOG_ZERO:
            cause = f"can read {quoted(mdp.emissions.names[readings[index]])}"
        line = f", on line {lines[index]}," if lines and lines[index] != index + 1 else ""
        problem = f"Row {index + 1}{line} is impossible: no state that the agent may be in {cause}."
        return ImpossibleEvidenceError(problem, index)


class Backward:
    """An array that is filled from its last step back, in pieces, by whoever asks next."""

    def __init__(self, array: NDArray[Any]) -> None:
        self._array, self._left, self._lock = array, len(array) - 1, threading.Lock()

    def filling(self, fill: Callable[[slice, NDArray[Any]], None]) -> Work[NDArray[Any]]:
        """`fill` gets some steps, and the array from the first of them on."""
        pace = Pace()
        while self._left:
            size = pace.next()
            with holding(self._lock):
                steps = slice(max(self._left - size, 0), self._left)
                fill(steps, self._array[steps.start :])
                self._left = steps.start
            yield 1 - self._left / len(self._array)
        return self._array


class Inference:
    """For T steps, `filtered` and `smoothed` are T + 1 distributions, from the start on."""

    def __init__(self, mdp: MDP, evidence: Evidence, model: HiddenModel | None = None) -> None:
        limits.require_at_most(evidence.steps * mdp.n_states, limits.BELIEFS, "steps × states")
        self.mdp, self.evidence = mdp, evidence
        self.model = model or passes.hidden_model(mdp)
        self.forward = Forward(mdp, self.model, evidence, best_only=False)

    @cached_property
    def viterbi(self) -> Forward:
        return Forward(self.mdp, self.model, self.evidence, best_only=True)

    def filtering(self) -> Work[Floats]:
        yield from self.forward.reaching(self.evidence.steps)
        return self.forward.messages

    @cached_property
    def _later(self) -> Backward:
        return Backward(np.zeros(self.forward.messages.shape))

    @cached_property
    def _path(self) -> Backward:
        return Backward(np.full(self.evidence.steps + 1, self.viterbi.messages[-1].argmax()))

    def looking_back(self) -> Work[Floats]:
        """What to add to the forward messages to smooth them."""
        (actions, readings, _), scales = self.evidence, self.forward.scales

        def fill(steps: slice, later: Floats) -> None:
            passes.backward(self.model, actions[steps], readings[steps], later, scales[steps])

        yield from part(self.filtering(), 0, 0.5)
        return (yield from part(self._later.filling(fill), 0.5, 1))

    def decoding(self) -> Work[Ints]:
        actions, messages = self.evidence.actions, self.viterbi.messages

        def fill(steps: slice, path: Ints) -> None:
            passes.trace_back(self.model, actions[steps], messages[steps], path)

        yield from part(self.viterbi.reaching(self.evidence.steps), 0, 0.7)
        return (yield from part(self._path.filling(fill), 0.7, 1))

    @cached_property
    def filtered(self) -> Floats:
        """The belief at each step, from the evidence up to it."""
        return np.exp(finish(self.filtering()))

    @cached_property
    def smoothed(self) -> Floats:
        """The belief about each step, from all the evidence."""
        return chances_of(finish(self.looking_back()) + self.forward.messages)

    def left_by(self, step: int, belief: Floats) -> Floats:
        """Where episodes end in an added state: its belief at a step, shared among the exits."""
        mdp, shares = self.mdp, np.zeros(len(belief))
        exits = np.flatnonzero(mdp.states.exits(mdp.endings) & ~mdp.endings)
        if len(exits) and (ended := belief[mdp.terminal].sum()):
            before, scales = self.forward.messages[:step], self.forward.scales[: step - 1]
            since = np.flatnonzero(before[:, mdp.terminal].max(axis=1) == LOG_ZERO)[-1]
            unscaled = before[:, exits] + np.cumsum(np.append(0, scales))[:, None]
            left = np.logaddexp.reduce(unscaled[since:])
            shares[exits] = ended * chances_of(left - left.max())
        return shares

    def reached(self) -> Floats:
        """By state: the chance of having come to that ending by the last step."""
        last = np.exp(finish(self.filtering())[-1])
        last += self.left_by(self.evidence.steps, last)
        return last * self.mdp.states.exits(self.mdp.endings)

    @property
    def likeliest(self) -> Ints:
        """The most probable sequence of states. Ties go to the lowest state, from the end back."""
        return finish(self.decoding())

    @property
    def log_likelihood(self) -> float:
        finish(self.filtering())
        certain = (self.evidence.readings == NO_READING).all() and self.mdp.acts_alike
        return 0.0 if certain else min(math.fsum(self.forward.scales), 0.0)

    def __repr__(self) -> str:
        return f"<Inference over {self.evidence.steps} steps and {self.mdp.n_states} states>"


def chances_of(logs: Floats) -> Floats:
    """Distributions along the last axis, without the rounding that a long run gathers."""
    chances = np.exp(logs)
    chances /= chances.sum(axis=-1, keepdims=True)
    return chances
