"""The tuned inner loop: modified policy iteration (Puterman & Shin 1978), in place.

States are visited best first, in blocks. A block is swept only while something that it reads is
still moving, and each pass takes in a few more blocks, so work follows a wave outward from the
rewards. Most visits only re-evaluate the chosen rows, from a compact copy of them, with
successive over-relaxation. Slow runs are extrapolated (Anderson 1965).
"""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gridmdp.mdp.links import Links
from gridmdp.mdp.table import Table, span
from gridmdp.solver.sweeps.ordering import Start
from gridmdp.solver.sweeps.packing import BLOCK, LANES, Packed, pack_block, room_for, turns
from gridmdp.support.arrays import Floats, Ints, Mask
from gridmdp.support.attention import checkpoint
from gridmdp.support.kernels import helper, kernel, unsigned

VISITS_PER_IMPROVEMENT = 10
WAVE_SPEED = 0.06
BATCH_SWEEPS = 20
DIVERGED = 1e100
ANDERSON_DEPTH = 4
CLEAR_FIT = 0.3
SETTLED, TO_IMPROVE, MOVING = 0, 1, 2


class Policy(NamedTuple):
    """Each state's chosen row, copied from the packed table, and how each block stands."""

    constant: Floats
    source: Ints
    weight: Floats
    stride: Floats
    """How far to step towards the row's value: over 1 makes up for sources that are swept later."""
    status: Ints
    visits_left: Ints
    """Until the block's next improvement."""
    is_packed: Mask


class Sweeper:
    """Improves an estimate of the optimal values. At γ = 1 improper policies must be worth −∞."""

    def __init__(self, table: Table, gamma: float, start: Start, successors: Links) -> None:
        self._table, self._gamma, self._order = table, gamma, start.order
        self._packed = room_for(table, start.order, successors)
        self._values = np.zeros(len(start.order) + 1)
        count, n_blocks = len(self._order), len(self._packed.reader_start) - 1
        self._policy = Policy(
            np.empty(count),
            np.empty((count, LANES), np.uint32),
            np.empty((count, LANES)),
            np.empty(count),
            np.empty(n_blocks, np.uint8),
            np.empty(n_blocks, np.uint8),
            np.zeros(n_blocks, np.bool_),
        )

    @property
    def values(self) -> Floats:
        return self._values.take(self._packed.turn_of)

    @values.setter
    def values(self, values: Floats) -> None:
        self._values = np.append(values.take(self._order), 0.0)

    def settle(
        self, restless: Mask, absolute: float, relative: float, sweeps: int, relaxation: float
    ) -> bool:
        """Sweep from the restless states until no value moves by over `absolute + relative · size`.

        Returns False if that takes more work than `sweeps` whole sweeps. With no over-relaxation
        nothing overshoots, so values that start as a policy's own can only rise.
        """
        status = self._policy.status
        waking = np.logical_or.reduceat(restless.take(self._order), np.arange(len(status)) * BLOCK)
        status[:], self._policy.visits_left[:] = waking * TO_IMPROVE, 0
        speed = int(WAVE_SPEED * len(self._order) ** 0.5) + 1
        front, batches = 0, deque[tuple[Floats, Floats]](maxlen=ANDERSON_DEPTH)
        # Most problems settle in the first batch, so that one is longer.
        edges = [0, *range(2 * BATCH_SWEEPS, sweeps + BATCH_SWEEPS, BATCH_SWEEPS)]
        for done, until in pairwise(edges):
            checkpoint()
            before = self._values.copy()
            # Plain sweeps cannot overshoot, so they finish whatever over-relaxation has not.
            stride = relaxation if done < sweeps / 2 else 0.0
            arrays = self._table, self._gamma, self._packed, self._policy, self._values
            budget = (until - done) * len(status)
            front = _sweep(*arrays, absolute, relative, stride, front, speed, budget)
            if not np.abs(self._values).max(initial=0) < DIVERGED:
                self._values = before
                return False
            if not status.any():
                return True
            if relaxation and done and front == len(status):
                batches.append((self._values.copy(), self._values - before))
                if (limit := _extrapolated(batches)) is not None:
                    self._values, status[:] = limit, MOVING
        return False


def _extrapolated(batches: Sequence[tuple[Floats, Floats]]) -> Floats | None:
    """Where these (values, change) pairs are heading, if that is clear (Anderson acceleration).

    In a task that never ends, the remaining error lies along a few slowly decaying eigenvectors,
    which the changes of recent batches reveal.
    """
    if len(batches) < 2:
        return None
    values, changes = (np.array(part) for part in zip(*batches, strict=True))
    bends, latest = np.diff(changes, axis=0), changes[-1]
    overlaps = np.einsum("is,js->ij", bends, bends), np.einsum("is,s->i", bends, latest)
    weights = np.linalg.lstsq(*overlaps, rcond=1e-12)[0]
    misfit = latest - np.einsum("i,is->s", weights, bends)
    if not np.abs(misfit).max() < CLEAR_FIT * np.abs(latest).max():
        return None
    return values[-1] - np.einsum("i,is->s", weights, np.diff(values, axis=0))


@helper
def _lanes(source: Ints, weight: Floats, row: int, values: Floats) -> float:
    low = weight[row, 0] * values[source[row, 0]] + weight[row, 1] * values[source[row, 1]]
    return low + (weight[row, 2] * values[source[row, 2]] + weight[row, 3] * values[source[row, 3]])


@helper
def _improve(
    packed: Packed, policy: Policy, values: Floats, block: int, relative: float, relaxation: float
) -> tuple[float, bool]:
    """Back up a block's states. Returns their largest move, and whether no chosen row spills."""
    state_start, constant, source, weight, _, spill_span, spill_source, spill_weight = packed[2:10]
    excess, fits, spills = -1.0, True, len(spill_span) > 0
    for turn in turns(block, len(policy.stride)):
        best, chosen = -np.inf, unsigned(state_start[turn])
        for row in range(chosen, unsigned(state_start[turn + unsigned(1)])):
            value = constant[row] + _lanes(source, weight, row, values)
            if spills:
                for term in range(spill_span[row, 0], spill_span[row, 1]):
                    value += spill_weight[term] * values[spill_source[term]]
            chosen = row if value > best else chosen
            best = max(best, value)
        size = abs(best) + abs(constant[chosen])
        excess = max(excess, abs(best - values[turn]) - relative * size)
        values[turn], policy.constant[turn] = best, constant[chosen]
        later = 0.0
        for lane in range(LANES):
            policy.source[turn, lane] = source[chosen, lane]
            policy.weight[turn, lane] = weight[chosen, lane]
            later += weight[chosen, lane] * (turn < source[chosen, lane] < len(policy.stride))
        policy.stride[turn] = 1 + relaxation * later * (1 - later)
        fits = fits and not (spills and spill_span[chosen, 0] < spill_span[chosen, 1])
    return excess, fits


@helper
def _evaluate(policy: Policy, values: Floats, block: int, relative: float) -> float:
    constant, source, weight, stride = policy[:4]
    excess = -1.0
    for turn in turns(block, len(stride)):
        old = values[turn]
        move = constant[turn] + _lanes(source, weight, turn, values) - old
        excess = max(excess, abs(move) - relative * (abs(old) + abs(constant[turn])))
        values[turn] = old + stride[turn] * move
    return excess


@kernel
def _sweep(
    table: Table,
    gamma: float,
    packed: Packed,
    policy: Policy,
    values: Floats,
    absolute: float,
    relative: float,
    relaxation: float,
    front: int,
    speed: int,
    budget: int,
) -> int:
    """Passes over the blocks up to a moving front, until all settle or the budget is spent."""
    reader_start, readers = packed.reader_start, packed.readers
    status, visits_left = policy.status, policy.visits_left
    spent = 0
    while spent < budget:
        front, spent_before = min(front + speed, len(status)), spent
        for block in range(front):
            if status[block] == SETTLED:
                continue
            if status[block] == TO_IMPROVE or visits_left[block] == 0:
                if not policy.is_packed[block]:
                    pack_block(table, gamma, packed, block)
                    policy.is_packed[block] = True
                excess, fits = _improve(packed, policy, values, block, relative, relaxation)
                visits_left[block] = VISITS_PER_IMPROVEMENT - 1 if fits else 0
                status[block] = SETTLED
            else:
                excess = _evaluate(policy, values, block, relative)
                visits_left[block] -= 1
                status[block] = MOVING if excess > absolute else TO_IMPROVE
            if excess > absolute:
                for edge in span(reader_start, block):
                    status[readers[edge]] = MOVING
            spent += 1
        if spent == spent_before and front == len(status):
            break
    return front
