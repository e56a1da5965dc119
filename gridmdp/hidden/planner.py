"""Planning with hidden state, in rounds of counted effort or against the clock."""

import threading
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gridmdp.hidden.plan import Plan
from gridmdp.hidden.problem import require_plannable
from gridmdp.hidden.search import Search
from gridmdp.mdp.model import MDP
from gridmdp.solver.solution import solve
from gridmdp.support import limits
from gridmdp.support.attention import checkpoint, holding
from gridmdp.support.errors import InputError
from gridmdp.support.kernels import seconds_compiling
from gridmdp.support.work import Work

ROUNDS, USUAL_ROUNDS = 20, 16
FIRST_EFFORT, GROWTH = 1_000_000, 1.55
SLICE_EFFORT = 5_000_000
SECONDS = 10.0


class Planner:
    """The plan after each round, which is the same however it is asked for.

    Round 0 has the first bounds. Threads can share a planner, and work on it can be dropped.
    """

    def __init__(
        self, mdp: MDP, precision: float | None = None, room: int = limits.PAGE_PLAN_BYTES
    ) -> None:
        require_plannable(mdp)
        if precision is not None and not precision > 0:
            raise InputError(f"precision must be above 0, not {precision}.")
        self.mdp, self._precision, self._room = mdp, precision, room
        self._lock = threading.Lock()
        self._plans: list[Plan] = []
        self._shown: tuple[Plan, Plan] | None = None
        self._restart()

    def _restart(self) -> None:
        self._search: Search | None = None
        self._steps, self._round = self._stepping(), 0

    @property
    def rounds_done(self) -> int:
        return len(self._plans) - 1

    @property
    def finished(self) -> bool:
        """Whether every later round has the same plan as the latest."""
        return bool(self._plans) and (self._plans[-1].closed or self._plans[-1].full)

    def bounds(self) -> list[tuple[float, float]]:
        """The lower and the upper bound after each round so far."""
        return [(plan.lower, plan.upper) for plan in self._plans]

    def reaching(self, round: int) -> Work[Plan]:
        limits.require_between(round, 0, 2 * ROUNDS, "The round")
        while len(self._plans) <= round and not self.finished:
            self._advance()
            search = self._search
            yield min(search.effort / _effort_of(round), 1.0) if search else 0.0
        kept = self._plans[min(round, self.rounds_done)]
        if not round:
            return kept
        # Rounds share their vectors, and only the copy that was last handed out lays them in a row.
        shown = self._shown
        if shown is None or shown[0] is not kept:
            shown = self._shown = kept, replace(kept)
        return shown[1]

    def lasting(self, seconds: float) -> Work[Plan]:
        """The plan after about this long, not counting compilation, or once it is finished."""
        began, spent = time.perf_counter() - seconds_compiling(), 0.0
        while not self._plans or (spent < seconds and not self.finished):
            self._advance()
            spent = time.perf_counter() - seconds_compiling() - began
            yield min(spent / seconds, 1.0) if seconds else 0.0
        return self._plan()

    def _advance(self) -> None:
        checkpoint()
        with holding(self._lock):
            try:
                next(self._steps, None)
            except BaseException:  # That has ended the generator, so the next asker starts again.
                self._restart()
                raise

    def _stepping(self) -> Iterator[float]:
        step = float(np.abs(self.mdp.reward).max(initial=0)) or 1.0
        truth = solve(self.mdp, max(1e-11 * step, 1e-300))
        if truth.status != "converged":
            raise InputError("These values cannot be bounded in floating point; use a lower γ.")
        yield 0.0
        search = self._search = Search(truth, self._room, self._precision)
        yield from search.beginning()
        self._end_round()
        yield 0.0
        paused = 0
        for _ in search.improving():
            if search.effort >= _effort_of(self._round):
                self._end_round()
            elif search.effort < paused + SLICE_EFFORT:
                continue
            paused = search.effort
            yield 0.0
        self._end_round()

    def _end_round(self) -> None:
        plan = self._plan()
        if self._round == len(self._plans) and not self.finished:
            self._plans.append(plan)
        self._round += 1

    def _plan(self) -> Plan:
        search = self._search
        assert search is not None
        lower, upper = search.bounds()
        kept = sorted(search.lower.needed(), key=lambda vector: vector.action)
        ceiling = search.upper.frozen()
        upper = min(upper, float(ceiling.at(search.start)[0] + search.upper.margin))
        closed = search.is_closed(lower, upper)
        full = search.is_spent(lower, upper) and not closed
        return Plan(lower, upper, closed, full, search.truth, kept, ceiling, search.upper.margin)


def _effort_of(round: int) -> float:
    return FIRST_EFFORT * GROWTH ** (round - 1)


def planning(mdp: MDP, seconds: float = SECONDS, precision: float | None = None) -> Work[Plan]:
    """Plan until the bounds are within `precision`, or the time is up."""
    limits.require_between(seconds, 0, limits.PLAN_SECONDS, "seconds")
    return Planner(mdp, precision, limits.PLAN_BYTES).lasting(seconds)
