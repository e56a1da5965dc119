"""The loops of inference (Rabiner 1989): forward, backward, and Viterbi's way back.

Every number is a logarithm. Rescaling alone would round a state that has long been unlikely down
to nothing, and no later reading could then bring it back.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from gridmdp.mdp.model import MDP
from gridmdp.support.arrays import Floats, Ints, starts_of
from gridmdp.support.kernels import helper, kernel, signed

LOG_ZERO = -math.inf
NO_READING = -1


class Logs(NamedTuple):
    """Sparse rows of log chances."""

    start: Ints
    state: Ints
    log: Floats

    @classmethod
    def of(cls, rows: sparse.csr_array) -> "Logs":
        with np.errstate(divide="ignore"):
            logs = np.log(rows.data)
        return cls(rows.indptr.astype(np.uint32), rows.indices.astype(np.uint32), logs)


class HiddenModel(NamedTuple):
    moves: Logs
    """For each state and action, the next states. A terminal state stays put."""
    readers: Logs
    """For each table of emissions and each reading, the states that give it."""
    n_actions: int
    table_stride: int
    """How many rows of `readers` apart the actions are, which is 0 if they share a table."""


def hidden_model(mdp: MDP) -> HiddenModel:
    stays = np.repeat(mdp.terminal, mdp.n_actions)
    own = np.flatnonzero(stays) // mdp.n_actions
    staying = sparse.csr_array((np.ones(len(own)), own, starts_of(stays)), mdp.matrix.shape)
    moves = mdp.matrix + staying
    moves.sum_duplicates()  # Outcomes that differ only in reward are one step of a path.
    readers, stride = sparse.csr_array((1, mdp.n_states)), 0
    if emissions := mdp.emissions:
        readers = sparse.vstack([table.T.tocsr() for table in emissions.tables], format="csr")
        stride = len(emissions.names) * emissions.depends_on_action
    return HiddenModel(Logs.of(moves), Logs.of(readers), mdp.n_actions, stride)


@helper
def _weigh(model: HiddenModel, action: int, reading: int, given: Floats, weighed: Floats) -> None:
    """Multiply each state's number by its chance of giving this reading."""
    for state in range(len(given)):
        weighed[state] = given[state] if reading == NO_READING else LOG_ZERO
    if reading != NO_READING:
        readers, row = model.readers, action * model.table_stride + reading
        for at in range(readers.start[row], readers.start[row + 1]):
            weighed[readers.state[at]] = given[readers.state[at]] + readers.log[at]


@helper
def _normalise(logs: Floats) -> float:
    """Make the numbers add up to 1, and give what they added up to."""
    top, total = LOG_ZERO, 0.0
    for log in logs:
        top = max(top, log)
    if top == LOG_ZERO:
        return LOG_ZERO
    for log in logs:
        total += math.exp(log - top)
    scale = top + math.log(total)
    for state in range(len(logs)):
        logs[state] -= scale
    return scale


@kernel
def forward(
    model: HiddenModel,
    actions: Ints,
    readings: Ints,
    messages: Floats,
    scales: Floats,
    best_only: bool,
) -> None:
    """Fill each row of `messages` from the one before: move, read, and normalise by `scales`.

    With `best_only` a state counts the best way into it instead of the sum, which is Viterbi's.
    """
    moves, n_states = model.moves, messages.shape[1]
    moved, totals = np.empty(n_states), np.empty(n_states)
    for step in range(len(actions)):
        before = messages[step]
        for state in range(n_states):
            moved[state], totals[state] = LOG_ZERO, 0.0
        # The first round finds each state's largest term, and the second adds the terms up.
        for adding in range(1 if best_only else 2):
            for state in range(n_states):
                if before[state] == LOG_ZERO:
                    continue
                row = state * model.n_actions + actions[step]
                for at in range(moves.start[row], moves.start[row + 1]):
                    after, term = moves.state[at], before[state] + moves.log[at]
                    if adding:
                        totals[after] += math.exp(term - moved[after])
                    else:
                        moved[after] = max(moved[after], term)
        for state in range(n_states):
            if totals[state] > 1:
                moved[state] += math.log(totals[state])
        _weigh(model, actions[step], readings[step], moved, messages[step + 1])
        scales[step] = _normalise(messages[step + 1])


@kernel
def backward(
    model: HiddenModel, actions: Ints, readings: Ints, messages: Floats, scales: Floats
) -> None:
    """Fill each row from the one after: the chance of the later evidence, over `scales`."""
    moves, weighed = model.moves, np.empty(messages.shape[1])
    for step in range(len(actions) - 1, -1, -1):
        _weigh(model, actions[step], readings[step], messages[step + 1], weighed)
        for state in range(len(weighed)):
            row, top, total = state * model.n_actions + actions[step], LOG_ZERO, 0.0
            for at in range(moves.start[row], moves.start[row + 1]):
                top = max(top, moves.log[at] + weighed[moves.state[at]])
            if top > LOG_ZERO:
                for at in range(moves.start[row], moves.start[row + 1]):
                    total += math.exp(moves.log[at] + weighed[moves.state[at]] - top)
                top += math.log(total) - scales[step]
            messages[step, state] = top


@kernel
def trace_back(model: HiddenModel, actions: Ints, messages: Floats, path: Ints) -> None:
    """Fill `path` from its last state, by the best way into each."""
    moves = model.moves
    for step in range(len(actions) - 1, -1, -1):
        best = LOG_ZERO
        for state in range(messages.shape[1]):
            row = state * model.n_actions + actions[step]
            for at in range(moves.start[row], moves.start[row + 1]):
                term = messages[step, state] + moves.log[at]
                if signed(moves.state[at]) == path[step + 1] and term > best:
                    best, path[step] = term, state
