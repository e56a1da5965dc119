"""Exact totals of a Markov chain that stops: x = b + W x, where row i of W sums to 1 - leak[i]."""

import heapq
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from gridmdp.arrays import Floats, Ints, Mask
from gridmdp.jit import kernel

# LU loses about as many digits as the expected number of steps has.
LONGEST_TRUSTED_HORIZON = 1e7

Factors = tuple[Ints, Ints, Ints, Floats, Floats]


class StoppingChain:
    """Solves (I - W) x = b for any b. `steps` is the solution for b = 1."""

    def __init__(self, weights: sparse.csr_array, leak: Floats) -> None:
        self._moves = sparse.csr_array(weights - sparse.diags_array(weights.diagonal()))
        self._leak = leak
        self._elimination: tuple[Ints, Factors] | None = None
        ones = np.ones(len(leak))
        if not len(leak):
            self.steps = ones
            return
        try:
            self._lu = self._factorise(leak)
            self.steps = self._lu.solve(ones)
            trusted = self.steps.min() > 0.5 and self.steps.max() < LONGEST_TRUSTED_HORIZON
        except RuntimeError:  # Singular, as far as floating point can tell.
            trusted = False
        if not trusted:
            order = np.argsort(self._factorise(leak + 1).perm_c)
            moves = self._moves[order][:, order]
            rows = moves.indptr.astype(np.int64), moves.indices.astype(np.int64), moves.data
            self._elimination = order, _eliminate(*rows, leak[order])
            self.steps = self.total(ones)

    def total(self, amounts: Floats, backwards: bool = False) -> Floats:
        """The expected sum of `amounts` from each state. Backwards, the visits from a start."""
        if not len(amounts):
            return amounts
        if self._elimination is None:
            return self._lu.solve(amounts, "T" if backwards else "N")
        order, factors = self._elimination
        totals = np.empty(len(amounts))
        totals[order] = _substitute(factors, amounts[order], backwards)
        return totals

    def _factorise(self, leak: Floats) -> Any:
        matrix = sparse.diags_array(leak + self._moves.sum(axis=1)) - self._moves
        # An M-matrix needs no pivoting, which keeps the fill low and tiny values accurate.
        return splu(
            sparse.csc_array(matrix),
            "MMD_AT_PLUS_A",
            diag_pivot_thresh=0,
            relax=1,
            panel_size=1,
            options={"SymmetricMode": True},
        )


@kernel
def _eliminate(first: Ints, column: Ints, weight: Floats, leak: Floats) -> Factors:
    """LU without a subtraction (Grassmann, Taksar and Heyman), accurate at any horizon.

    Row i of the result holds L from `start[i]` to `middle[i]`, and then U divided by the pivot.
    """
    n = len(leak)
    start, middle = np.zeros(n + 1, np.int64), np.zeros(n, np.int64)
    columns, entries = np.empty(2 * n, np.int64), np.empty(2 * n)
    pivot, leak, work = np.zeros(n), leak.copy(), np.zeros(n)
    seen_by = np.full(n, -1, np.int64)
    size = 0
    for row in range(n):
        if size + n > len(entries):
            columns, entries = np.append(columns, columns), np.append(entries, entries)
        pending = [column[at] for at in range(first[row], first[row + 1])]
        for at in range(first[row], first[row + 1]):
            work[column[at]], seen_by[column[at]] = weight[at], row
        heapq.heapify(pending)
        while pending and pending[0] < row:
            earlier = heapq.heappop(pending)
            share = work[earlier]
            columns[size], entries[size] = earlier, share
            size += 1
            leak[row] += share * leak[earlier]
            for at in range(middle[earlier], start[earlier + 1]):
                later = columns[at]
                if seen_by[later] != row:
                    work[later], seen_by[later] = 0.0, row
                    heapq.heappush(pending, later)
                work[later] += share * entries[at]
        middle[row] = size
        pivot[row] = leak[row]
        for later in pending:
            if later != row:
                columns[size], entries[size] = later, work[later]
                pivot[row] += work[later]
                size += 1
        pivot[row] = max(pivot[row], 1e-280)  # Totals beyond this would overflow.
        for at in range(middle[row], size):
            entries[at] /= pivot[row]
        leak[row] /= pivot[row]
        start[row + 1] = size
    return start, middle, columns, entries, pivot


@kernel
def _substitute(factors: Factors, x: Floats, backwards: bool) -> Floats:
    start, middle, columns, entries, pivot = factors
    if backwards:
        for row in range(len(x)):
            for at in range(middle[row], start[row + 1]):
                x[columns[at]] += entries[at] * x[row]
        for row in range(len(x) - 1, -1, -1):
            x[row] /= pivot[row]
            for at in range(start[row], middle[row]):
                x[columns[at]] += entries[at] * x[row]
    else:
        for row in range(len(x)):
            for at in range(start[row], middle[row]):
                x[row] += entries[at] * x[columns[at]]
            x[row] /= pivot[row]
        for row in range(len(x) - 1, -1, -1):
            for at in range(middle[row], start[row + 1]):
                x[row] += entries[at] * x[columns[at]]
    return x


def chain_within(rows: sparse.csr_array, inside: Mask, gamma: float = 1.0) -> StoppingChain:
    """The chain that stops on leaving `inside`, given one row for each state that is inside."""
    leak = 1 - gamma + gamma * (rows @ (~inside).astype(np.float64))
    return StoppingChain(gamma * rows[:, np.flatnonzero(inside)], leak)
