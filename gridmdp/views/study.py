"""One document with everything worked out about it so far."""

import threading
import weakref
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import Any, TypeVar

from cachetools import LRUCache

from gridmdp.mdp.chain import Chain
from gridmdp.mdp.model import MDP
from gridmdp.mdp.painted import fill_blanks
from gridmdp.solver.policies import PolicyName, policy_of
from gridmdp.solver.solution import Solution, evaluate, solve
from gridmdp.support.arrays import Floats
from gridmdp.support.attention import holding

Value = TypeVar("Value")
Latest = Callable[[], Solution | None]
"""A weak reference, so that a run of edits does not keep all its solutions."""

MOST_KEPT = 12


def no_solution() -> None:
    return None


class Study:
    def __init__(self, mdp: MDP) -> None:
        self.mdp = mdp
        self._kept: LRUCache[Hashable, Any] = LRUCache(MOST_KEPT)
        self._lock = threading.RLock()
        self._is_alone = False
        self.latest: Latest = no_solution
        """Its solution, or until it has one, that of the drawing that it is an edit of."""

    def follow(self, latest: Latest) -> None:
        self.latest = self.latest if self.latest() else latest

    def stand_alone(self) -> None:
        """For files, whose last digits must not depend on the edits that led here."""
        with holding(self._lock):
            self._is_alone = True
            if (solution := self._kept.get("solution")) and solution.resumed:
                self.forget()

    def keep(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Make something once, however many requests want it at the same moment."""
        with holding(self._lock):
            kept = self._kept
            if key not in kept:
                kept[key] = make()
            return kept[key]

    def kept(self, key: Hashable) -> Any:
        with holding(self._lock):
            return self._kept.get(key)

    @property
    def solution(self) -> Solution:
        return self.keep("solution", self._solve)

    def _solve(self) -> Solution:
        solution = solve(self.mdp, previous=None if self._is_alone else self.latest())
        self.latest = weakref.ref(solution)
        return solution

    @cached_property
    def painted(self) -> Floats:
        return fill_blanks(self.mdp.painted, self.mdp.available)

    def policy(self, name: PolicyName) -> Floats:
        if name == "optimal":
            return self.solution.policy
        return self.painted if name == "painted" else policy_of(self.mdp, name)

    def evaluation(self, name: PolicyName) -> Solution:
        if name == "optimal":
            return self.solution
        return self.keep(("evaluation", name), lambda: evaluate(self.mdp, self.policy(name)))

    def chain(self, name: PolicyName) -> Chain:
        return self.keep(("chain", name), lambda: Chain(self.mdp, self.policy(name)))

    def forget(self) -> None:
        """Unfinished work refers back to its study, so it would wait for the garbage collector."""
        self._kept = LRUCache(MOST_KEPT)

    def forget_oldest(self) -> bool:
        """Whether there was anything to forget, apart from the work in hand."""
        with self._lock:
            return len(kept := self._kept) > 2 and bool(kept.popitem())

    def shared(self, key: bytes) -> AbstractContextManager["Study"]:
        """Where to keep what is the same for every document that gives this key."""
        return nullcontext(self)
