"""The order in which to visit states, so that one sweep carries value a long way.

This is Dijkstra's algorithm (1959) on rough values: a state is valued from one successor that is
already taken, as if every outcome but that one and the exits left the agent where it was. Taking
the best part of the frontier at once needs no heap, and keeps neighbours together.
"""

from typing import NamedTuple

import numpy as np

from gridmdp.mdp.links import Links, reverse
from gridmdp.mdp.table import Table, span
from gridmdp.support.arrays import Floats, Ints, Mask
from gridmdp.support.kernels import helper, kernel, unsigned

SAMPLES = 8
RARELY = 1e-30  # Stands for a chance of stopping that is zero, to keep odds finite.


class Start(NamedTuple):
    """Where sweeps begin."""

    order: Ints
    """The acting states."""
    values: Floats
    """By state."""


def best_first(table: Table, gamma: float) -> tuple[Start, Links]:
    """A start, and the successors that were found on the way."""
    terminal = table.terminal()
    # NumPy asks for huge pages where Numba would not, which saves most of the page faults.
    terms = np.empty((len(table.target), 2))
    alone, first, neighbours = _rough_terms(table, gamma, terminal, terms)
    predecessors, link_of = reverse(successors := Links(first, neighbours))
    acting = np.flatnonzero(~terminal)
    sample = np.sort(alone[acting[:: len(acting) // 64 + 1]])
    usual = sample[len(sample) // 2] if len(sample) else 0.0
    better = np.flatnonzero(alone > usual)
    queue = np.append(better[np.argsort(-alone[better])], acting)
    rough = alone.copy()
    order = _take_in_turn(predecessors, link_of, terms, queue, rough, terminal.copy())
    values = np.zeros(table.n_states)
    values[acting] = _too_low(np.minimum(alone[acting], usual), rough[acting])
    return Start(order, values), successors


def _too_low(alone: Floats, rough: Floats) -> Floats:
    """Values that are mostly too low, so that no action is drawn to states not yet swept."""
    if alone.min(initial=0.0) > -np.inf:
        return alone
    rough = np.nan_to_num(rough, neginf=0.0)
    return np.maximum(alone, rough - 2 * (rough.max() - rough))


def carried_over(start: Start, twins: Ints, terminal: Mask) -> Start:
    """A start for an edited table. `twins` gives each old state's new number, or -1."""
    values = np.full(len(terminal) + 1, start.values.min())
    values[twins] = start.values
    waiting = np.append(~terminal, False)
    order = twins[start.order]
    order = order[waiting[order]]
    waiting[order] = False
    order = np.append(order, np.flatnonzero(waiting)).astype(np.uint32)
    return Start(order, np.where(terminal, 0.0, values[:-1]))


@kernel
def _rough_terms(
    table: Table, gamma: float, terminal: Mask, terms: Floats
) -> tuple[Floats, Ints, Ints]:
    """Each state's value if it never moved on, and its links to successors that act.

    A link's `terms` come from the row that takes it most surely: that row's value alone, and the
    odds of taking the link before stopping.
    """
    state_start, row_start, target, chance, reward = table[:5]
    alone, start = np.full(len(terminal), -np.inf), np.zeros(len(terminal) + 1, np.uint32)
    successors = np.empty(len(target), np.uint32)
    link_after = np.zeros(len(terminal), np.uint32)  # One more than each state's latest link.
    one, size = unsigned(1), unsigned(0)
    for state in range(unsigned(len(terminal))):
        began, best = size, -np.inf
        for row in span(state_start, state):
            outcomes = span(row_start, row)
            stopping = 1 - gamma
            for outcome in outcomes:
                if terminal[target[outcome]]:
                    stopping += gamma * chance[outcome]
            steps = 1 / max(stopping, RARELY)
            best = max(best, reward[row] * steps if stopping > 0 else -np.inf)
            for outcome in outcomes:
                successor, odds = target[outcome], gamma * steps * chance[outcome]
                if link_after[successor] > began:
                    link = link_after[successor] - one
                    if odds > terms[link, 1]:
                        terms[link, 0], terms[link, 1] = reward[row] * steps, odds
                elif successor != state and not terminal[successor]:
                    terms[size, 0], terms[size, 1] = reward[row] * steps, odds
                    successors[size], link_after[successor] = successor, size + one
                    size += one
        alone[state], start[state + one] = best, size
    return alone, start, successors[:size]


@helper
def _cutoff(rough: Floats, frontier: Ints, size: int) -> float:
    """Roughly the value that the best quarter of the frontier reaches."""
    best = second = -np.inf
    for sample in range(min(size, SAMPLES)):
        value = rough[frontier[sample * size // SAMPLES if size > SAMPLES else sample]]
        best, second = max(best, value), max(second, min(best, value))
    return second if size >= SAMPLES else best


@kernel
def _take_in_turn(
    predecessors: Links, link_of: Ints, terms: Floats, queue: Ints, rough: Floats, met: Mask
) -> Ints:
    """States wait in `queue`, best first, and join the frontier once a successor has been taken."""
    first, sources = predecessors
    n_acting = len(met) - np.count_nonzero(met)
    order, frontier = np.empty(n_acting + 1, np.uint32), np.empty(n_acting + 1, np.uint32)
    ceiling = np.full(len(met), np.inf)  # It falls to a state's value as that is taken.
    done = size = waiting = 0
    while done < n_acting:
        cutoff = _cutoff(rough, frontier, size)
        while waiting < len(queue) and (
            met[queue[waiting]] or size == 0 or rough[queue[waiting]] > cutoff
        ):
            if not met[queue[waiting]]:
                frontier[size], met[queue[waiting]] = queue[waiting], True
                cutoff = max(cutoff, rough[queue[waiting]])
                size += 1
            waiting += 1
        began, kept = done, 0
        for state in frontier[:size]:
            order[unsigned(done)] = frontier[unsigned(kept)] = state
            takes = 1 if rough[state] >= cutoff else 0
            done, kept = done + takes, kept + 1 - takes
        size = kept
        for state in order[began:done]:
            ceiling[state] = rough[state]
        for state in order[began:done]:
            for edge in span(first, state):
                source, link = sources[edge], link_of[edge]
                value = (terms[link, 0] + terms[link, 1] * rough[state]) / (1 + terms[link, 1])
                rough[source] = min(max(rough[source], value), ceiling[source])
                frontier[unsigned(size)] = source
                size += 0 if met[source] else 1
                met[source] = True
    return order[:n_acting]
