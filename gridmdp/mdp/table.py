"""The solvers' view of an MDP: each state has any number of rows, each with a mean reward."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from gridmdp.support.arrays import EPSILON, Floats, Ints, Mask, owners_of, starts_of
from gridmdp.support.kernels import helper, kernel, unsigned

LARGEST_RESIDUE = 1e-9


class Table(NamedTuple):
    """A row is an available action of one state. Indices are uint32, which Numba reads fastest."""

    state_start: Ints
    row_start: Ints
    target: Ints
    chance: Floats
    reward: Floats
    reward_error: Floats
    """How far rounding may have moved each mean reward."""

    @property
    def n_states(self) -> int:
        return len(self.state_start) - 1

    def terminal(self) -> Mask:
        return self.state_start[1:] == self.state_start[:-1]

    def owners(self) -> Ints:
        """The state of each row."""
        return owners_of(self.state_start)

    def matrix(self) -> sparse.csr_array:
        """Rows × next states."""
        return sparse_rows(self.row_start, self.target, self.chance, self.n_states)

    def all_rows(self) -> Mask:
        return np.ones(len(self.reward), np.bool_)

    def rows_into(self, states: Mask) -> Mask:
        """The rows that can lead to one of these states."""
        return _rows_into(self.row_start, self.target, states)

    def states_of(self, rows: Mask) -> Mask:
        """The states that have one of these rows."""
        return np.diff(starts_of(rows)[self.state_start]) > 0

    def only(self, rows: Mask) -> "Table":
        """The same states with just these rows. A state that has none left is terminal."""
        if rows.all():
            return self
        lengths = np.diff(self.row_start)
        outcomes = np.repeat(rows, lengths)
        return Table(
            state_start=starts_of(rows)[self.state_start],
            row_start=starts_of(lengths[rows]),
            target=self.target[outcomes],
            chance=self.chance[outcomes],
            reward=self.reward[rows],
            reward_error=self.reward_error[rows],
        )

    def paying(self, reward: Floats) -> "Table":
        """The same moves with other rewards, which are taken as exact."""
        return self._replace(reward=reward, reward_error=np.zeros(len(reward)))

    def has_several_actions(self) -> Mask:
        return np.diff(self.state_start) > 1

    def best_rows(self, scores: Floats) -> Ints:
        """Each state's first row with the highest score, or -1 if it has none above -inf."""
        return _best_rows(self.state_start, scores)

    def mask_of(self, policy: Ints) -> Mask:
        """The rows that a deterministic policy picks: one for each state, or -1 for none."""
        rows = np.zeros(len(self.reward), np.bool_)
        rows[policy[policy >= 0]] = True
        return rows


def from_matrix(owners: Ints, matrix: sparse.csr_array, reward: Floats, error: Floats) -> Table:
    """A table from rows × next states, where `owners` gives each row's state, in order."""
    return Table(
        state_start=starts_of(np.bincount(owners, minlength=matrix.shape[1])),
        row_start=matrix.indptr.astype(np.uint32),
        target=matrix.indices.astype(np.uint32),
        chance=matrix.data,
        reward=reward,
        reward_error=error,
    )


def sparse_rows(row_start: Ints, target: Ints, chance: Floats, columns: int) -> sparse.csr_array:
    """A SciPy view of the same memory, read-only because SciPy likes to sort in place."""
    parts = chance.view(), target.view(np.int32), row_start.view(np.int32)
    for part in parts:
        part.flags.writeable = False
    return sparse.csr_array(parts, shape=(len(row_start) - 1, columns), copy=False)


@helper
def span(starts: Ints, run: int) -> range:
    """The places of one of the runs that are laid end to end."""
    return range(unsigned(starts[unsigned(run)]), unsigned(starts[unsigned(run) + unsigned(1)]))


@kernel
def without_empty_rows(starts: Ints, n_actions: int) -> tuple[Ints, Ints]:
    """A table's `state_start` and `row_start`, from the starts of a row for every action."""
    n_states, kept = (len(starts) - 1) // n_actions, 0
    state_start, row_start = np.zeros(n_states + 1, np.uint32), np.empty(len(starts), np.uint32)
    for state in range(n_states):
        for row in range(unsigned(state * n_actions), unsigned((state + 1) * n_actions)):
            row_start[unsigned(kept)] = starts[row]
            kept += 1 if starts[row] < starts[row + unsigned(1)] else 0
        state_start[state + 1] = kept
    row_start[kept] = starts[-1]
    return state_start, row_start[: kept + 1]


@kernel
def expected_rewards(row_start: Ints, chance: Floats, reward: Floats) -> tuple[Floats, Floats]:
    """Each row's mean reward, and a bound on its rounding error.

    What is left when rewards cancel counts as zero, since at γ = 1 it would pay for ever.
    """
    means, errors = np.empty(len(row_start) - 1), np.empty(len(row_start) - 1)
    for row in range(unsigned(len(means))):
        mean = size = terms = 0.0
        for outcome in span(row_start, row):
            term = chance[outcome] * reward[outcome]
            mean, size, terms = mean + term, size + abs(term), terms + 1
        means[row] = mean if abs(mean) > min(4 * EPSILON * size, LARGEST_RESIDUE) else 0.0
        errors[row] = (terms / 2 + 1) * EPSILON * size + abs(mean - means[row])
    return means, errors


@kernel
def _rows_into(row_start: Ints, target: Ints, states: Mask) -> Mask:
    rows, row = np.zeros(len(row_start) - 1, np.bool_), 0
    for outcome in range(len(target)):
        if states[target[outcome]]:
            while row_start[row + 1] <= outcome:
                row += 1
            rows[row] = True
    return rows


@kernel
def _best_rows(state_start: Ints, scores: Floats) -> Ints:
    policy = np.full(len(state_start) - 1, -1, np.int64)
    for state in range(len(policy)):
        best = -np.inf
        for row in range(state_start[state], state_start[state + 1]):
            if scores[row] > best:
                best = scores[row]
                policy[state] = row
    return policy
