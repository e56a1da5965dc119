"""The MDP: one sparse table of outcomes, which planners average and simulators sample."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gridmdp.mdp.emissions import Emissions
from gridmdp.mdp.labels import Labels
from gridmdp.mdp.states import Finding, StateSpace
from gridmdp.mdp.table import Table, expected_rewards, sparse_rows, without_empty_rows
from gridmdp.support import limits
from gridmdp.support.arrays import EPSILON, Floats, Ints, Mask, owners_of, starts_of
from gridmdp.support.errors import InputError, quoted, suggestion

# Chances as people type them, such as three times 0.3333333333, may miss 1 by this much.
CHANCE_ROUNDING = 1e-9
# Twice what scaling can leave, and well inside the 10 epsilons that pymdptoolbox allows.
SCALING_ROUNDING = 4 * EPSILON


class Parameter(NamedTuple):
    """A number that enters the Bellman equation linearly, and so can be searched along."""

    label: str
    limits: tuple[float, float] = (0, 1)
    usual: tuple[float, float] = (0, 1)
    shares: dict[str, float] = {}
    """If it is a total: the share of each part."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MDP:
    """p(s′, r | s, a), as rows of outcomes.

    Row `state * n_actions + action` holds the outcomes from `row_start[row]` up to
    `row_start[row + 1]`. An empty row is an action that the state does not have, and a state
    with no action is terminal.
    """

    actions: tuple[str, ...]
    gamma: float
    start: Floats
    row_start: Ints
    next_state: Ints
    probability: Floats
    reward: Floats
    states: StateSpace
    name: str = ""
    notes: str = ""
    painted: Floats | None = None
    """States × actions, with zeros where no policy is painted."""
    rescaled: Mask | None = None
    """The states whose probabilities were written rounded."""
    emissions: Emissions | None = None
    """What an agent reads after each step. Only the tools for hidden state look at it."""

    @property
    def n_states(self) -> int:
        return len(self.start)

    @property
    def n_actions(self) -> int:
        return len(self.actions)

    @cached_property
    def available(self) -> Mask:
        """States × actions."""
        return (self.row_start[1:] > self.row_start[:-1]).reshape(self.n_states, self.n_actions)

    @cached_property
    def terminal(self) -> Mask:
        state_start = self.row_start[:: self.n_actions]
        return state_start[1:] == state_start[:-1]

    @property
    def acts_alike(self) -> bool:
        """Whether every state that is not terminal has every action."""
        return bool(self.available[~self.terminal].all())

    @cached_property
    def endings(self) -> Mask:
        """Terminal states, and those that only loop for nothing, as a matrix writes an ending."""
        states = self.outcome_origins()[0]
        moving = states[(self.next_state != states) | (self.reward != 0)]
        return np.bincount(moving, minlength=self.n_states) == 0

    @cached_property
    def stand_ins(self) -> Ints:
        """States × actions, for formats that have every action everywhere.

        A missing action repeats the state's first one, which changes no optimal value.
        """
        first = self.available.argmax(axis=1)[:, None]
        return np.where(self.available, np.arange(self.n_actions), first)

    @cached_property
    def expected_reward(self) -> Floats:
        """States × actions."""
        return self.by_action(self.table.reward)

    def by_action(self, by_row: NDArray[Any]) -> NDArray[Any]:
        """States × actions from the rows of `table`, with zero where an action is not available."""
        spread = np.zeros(self.available.size, by_row.dtype)
        spread[self.available.ravel()] = by_row
        return spread.reshape(self.available.shape)

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """(States · actions) × next states."""
        return sparse_rows(self.row_start, self.next_state, self.probability, self.n_states)

    @cached_property
    def table(self) -> Table:
        """The available rows with their rewards averaged, which is all that a solver needs."""
        state_start, row_start = without_empty_rows(self.row_start, self.n_actions)
        rewards = expected_rewards(row_start, self.probability, self.reward)
        return Table(state_start, row_start, self.next_state, self.probability, *rewards)

    def state_name(self, state: int) -> str:
        return self.states.name(state)

    def action_called(self, word: str) -> str:
        """The name of the action that people may mean by this word."""
        return word

    def labelled(self, labels: Labels) -> Self:
        """The same problem for people to read, with any cells named in this way."""
        return self

    def rules_in_words(self) -> list[str]:
        """What someone needs to know, besides its picture, to solve it by hand."""
        return [f"γ = {self.gamma:.12g}"]

    def outcomes(self, state: int, action: int) -> range:
        row = state * self.n_actions + action
        return range(self.row_start[row], self.row_start[row + 1])

    def outcome_origins(self) -> tuple[Ints, Ints]:
        """The state and the action of every outcome."""
        return np.divmod(owners_of(self.row_start), self.n_actions)

    def origin(self, outcome: int) -> tuple[int, int]:
        """The state and the action of one outcome."""
        row = np.searchsorted(self.row_start, np.uint32(outcome), side="right") - 1
        return divmod(int(row), self.n_actions)

    def with_gamma(self, gamma: float) -> Self:
        limits.require_between(gamma, 0, 1, "gamma")
        return replace(self, gamma=float(gamma))

    def starting_anywhere(self) -> Self:
        """Equally likely to begin in any state that acts, with nothing held or taken."""
        anywhere = ~self.terminal & self.states.can_begin()
        return replace(self, start=anywhere / anywhere.sum()) if anywhere.any() else self

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {"gamma": Parameter("Discount γ")}

    def varied(self, name: str, value: float) -> "MDP":
        """The same problem with one of its `parameters` changed."""
        if name != "gamma":
            hint = suggestion(name, self.parameters)
            raise InputError(f"{quoted(name)} is not a number of this problem that can vary{hint}")
        return self.with_gamma(value)

    def oddities(self, trapped: Mask, explained: Mask) -> Iterator[Finding]:
        """What is odd about the problem itself, apart from the states already `explained`."""
        stuck = trapped & ~explained & self.endings.any()
        yield self.states.finding("{these} cannot reach a terminal state.", stuck)
        unplaced = (self.states.positions < 0) & ~self.terminal & bool(self.states.axes)
        yield self.states.finding("With no coordinates, {these} cannot be drawn.", unplaced)
        rounded = "The probabilities of {these} miss 1 by rounding, and are rescaled."
        yield self.states.finding(rounded, self.rescaled)

    def __repr__(self) -> str:
        return f"<MDP of {self.n_states} states, {self.n_actions} actions, gamma {self.gamma}>"


def from_transitions(
    transitions: Floats, names: Sequence[str], actions: Sequence[str], start: Floats, gamma: float
) -> MDP:
    """Build an MDP from [state, action, next state, probability, reward] rows in any order."""
    limits.require_at_most(len(names) * len(actions), limits.STATE_ACTIONS, "states × actions")
    state, action, next_state, probability, reward = transitions.T
    possible = np.flatnonzero(probability > 0)
    rows = (state * len(actions) + action).astype(np.int64)[possible]
    order = possible[np.argsort(rows, kind="stable")]
    return MDP(
        actions=tuple(actions),
        states=StateSpace(tuple(names)),
        gamma=float(gamma),
        start=start,
        row_start=starts_of(np.bincount(rows, minlength=len(names) * len(actions))),
        next_state=next_state[order].astype(np.uint32),
        probability=probability[order],
        reward=reward[order],
    )


def normalised(chances: Floats, rows: Ints) -> Floats:
    """Scale each row's chances to add up to 1. A row that is right to rounding keeps its bits."""
    # Multiples of 2⁻³⁰ add up exactly, so a long row's total is as accurate as a short one's.
    coarse = np.round(chances * 2**30) / 2**30
    totals = np.bincount(rows, coarse) + np.bincount(rows, chances - coarse)
    scaled = chances / np.where(np.abs(totals - 1) > SCALING_ROUNDING, totals, 1)[rows]
    return np.minimum(scaled, 1)
