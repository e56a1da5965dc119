"""Long work that can report progress, pause at a deadline and carry on later.

Nothing runs in the background: work that nobody asks for again has been cancelled.
"""

import copy
import math
import threading
import time
from collections.abc import Callable, Generator, Sequence
from typing import Generic, TypeVar

from gridmdp.support.attention import Interrupted, checkpoint, holding

Result = TypeVar("Result")
State = TypeVar("State")

Work = Generator[float, None, Result]
"""Yields the share done so far, and returns the result."""

CHECKPOINT_BYTES = 16_000_000
RECENT = 12
BATCH_SECONDS = 0.004  # A batch can grow to four times this, and a stroke may have to wait for it.


class StillWorking(Exception):  # noqa: N818 - not an error
    """The deadline has passed. Asking again continues from here."""

    def __init__(self, progress: float) -> None:
        self.progress = progress


def finish(work: Work[Result], report: Callable[[float], None] = lambda _: None) -> Result:
    while True:
        try:
            report(next(work))
        except StopIteration as done:
            return done.value


def part(work: Work[Result], begin: float, end: float) -> Work[Result]:
    """The same work, reported as one stretch of a longer job."""
    while True:
        try:
            yield begin + (end - begin) * next(work)
        except StopIteration as done:
            return done.value


class Job(Generic[Result]):
    """Work that several threads can take turns at."""

    def __init__(self, begin: Callable[[], Work[Result]]) -> None:
        self._begin, self._work, self._lock = begin, begin(), threading.Lock()
        self._results: list[Result] = []
        self._failure: Exception | None = None

    def result(self, deadline: float = math.inf) -> Result:
        with holding(self._lock):
            while not self._results:
                if self._failure:
                    raise self._failure
                checkpoint()
                try:
                    progress = next(self._work)
                except StopIteration as done:
                    self._results.append(done.value)
                except Interrupted:  # That has ended the generator, so the next asker starts again.
                    self._work = self._begin()
                    raise
                except Exception as failure:
                    self._failure = failure
                else:
                    if time.monotonic() > deadline:
                        raise StillWorking(progress)
            return self._results[0]


class History(Generic[State]):
    """Any step of a long deterministic run, exactly, in bounded memory.

    Checkpoints are evenly spaced and thin out as the run grows. Steps between them are replayed.
    `advance(state, steps)` must leave its input unchanged. With `step_of`, it may stop short.
    """

    def __init__(
        self,
        first: State,
        advance: Callable[[State, int], State],
        size: int,
        step_of: Callable[[State], int] | None = None,
    ) -> None:
        self._advance, self._step_of, self._lock = advance, step_of, threading.Lock()
        self._capacity = min(max(CHECKPOINT_BYTES // max(size, 1), 4), 32)
        self._checkpoints = {0: first}
        self._recent: dict[int, State] = {}
        self._pinned: dict[str, tuple[int, State]] = {}
        self._spacing = self._batch = 1
        self._overhead = 2 * BATCH_SECONDS

    def pin(self, step: int, state: State, name: str) -> None:
        """Keep one step at hand, until another is pinned under the same name."""
        self._pinned = self._pinned | {name: (step, state)}

    @property
    def furthest(self) -> int:
        with holding(self._lock):
            return max(self._checkpoints | self._recent)

    def at(self, step: int, deadline: float = math.inf, onward: bool = False) -> State:
        with holding(self._lock):
            known = self._checkpoints | self._recent | dict(self._pinned.values())
            reached = max(earlier for earlier in known if earlier <= step)
            state = known[reached]
            # Stopping for checkpoints that will have thinned out by the end would be wasted.
            spacing = max(self._spacing, 1 << (step // self._capacity).bit_length())
            while reached < step:
                checkpoint()
                # Halving the gap leaves states just behind the target, ready for stepping back.
                gap, to_checkpoint = step - reached, spacing - reached % spacing
                stride = min(self._batch, to_checkpoint, gap if onward else (gap + 1) // 2)
                began = time.monotonic()
                state = self._advance(state, stride)
                reached = self._step_of(state) if self._step_of else reached + stride
                self._keep(reached, state)
                now = time.monotonic()
                # What every stride costs, such as copying, is no reason to keep them short.
                self._overhead = min(self._overhead, now - began)
                if stride == self._batch and now - began < BATCH_SECONDS + 2 * self._overhead:
                    self._batch *= 4
                if now > deadline and reached < step:
                    raise StillWorking(reached / step)
            return state

    def reaching(self, step: int, progress: float) -> Work[State]:
        """`at`, as part of other work that has got this far."""
        while True:
            try:
                return self.at(step, onward=True, deadline=time.monotonic() + BATCH_SECONDS)
            except StillWorking:
                yield progress

    def offer(self, first: int, states: Sequence[State]) -> None:
        """Take checkpoints from consecutive steps that were worked out elsewhere."""
        with holding(self._lock):
            for step in range(first + -first % self._spacing, first + len(states), self._spacing):
                if step % self._spacing == 0:
                    self._keep(step, copy.copy(states[step - first]))

    def _keep(self, step: int, state: State) -> None:
        self._recent[step] = state
        if len(self._recent) > min(self._capacity, RECENT):
            del self._recent[next(iter(self._recent))]
        if step % self._spacing == 0:
            self._checkpoints[step] = state
        while len(self._checkpoints) > self._capacity:
            self._spacing *= 2
            kept = [earlier for earlier in self._checkpoints if earlier % self._spacing == 0]
            self._checkpoints = {earlier: self._checkpoints[earlier] for earlier in kept}
