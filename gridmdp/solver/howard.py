"""Policy iteration on a table (Howard 1960; Puterman 1994, section 6.4).

In the solver a policy is deterministic: one row of the table for each state, or -1 for none.
"""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

import numpy as np

from gridmdp.mdp.heading import head_for, head_for_exits
from gridmdp.mdp.linear import StoppingChain, chain_within
from gridmdp.mdp.table import Table
from gridmdp.solver.bounds import residuals
from gridmdp.support.arrays import EPSILON, SMALLEST_VALUE, Floats, Ints, Mask

IMPROVEMENT = 64 * EPSILON
MOST_ROUNDS = 500
ACCELERATED_ROUNDS = 40

Evaluated = TypeVar("Evaluated", bound=tuple[Any, ...])  # Its first item is the policy.


class Evaluation(NamedTuple):
    policy: Ints
    values: Floats
    chain: StoppingChain  # Over the states that act.


def iterate_policies(
    policy: Ints,
    evaluate: Callable[[Ints], Evaluated],
    improve: Callable[[Evaluated], Ints],
    accelerate: Callable[[Evaluated, Ints], Ints] | None = None,
) -> Iterator[Evaluated]:
    """Each round's evaluation. Rounding can make policies cycle, so any repeat ends the loop.

    `accelerate` may improve an improved policy further, in the early rounds.
    """
    tried: set[int] = set()
    while len(tried) < MOST_ROUNDS:
        tried.add(hash(policy.tobytes()))
        yield (latest := evaluate(policy))
        policy = improve(latest)
        if hash(policy.tobytes()) in tried or np.array_equal(policy, latest[0]):
            return
        if accelerate and len(tried) <= ACCELERATED_ROUNDS:
            further = accelerate(latest, policy)
            policy = policy if hash(further.tobytes()) in tried else further


def last(rounds: Iterator[Evaluated]) -> Evaluated:
    return deque(rounds, maxlen=1).pop()


def evaluate_policy(table: Table, gamma: float, policy: Ints) -> Evaluation:
    """One linear solve, with a step of iterative refinement."""
    acting = policy >= 0
    chosen = table.only(table.mask_of(policy))
    chain = chain_within(chosen.matrix(), acting, gamma)
    values = np.zeros(table.n_states)
    values[acting] = chain.total(chosen.reward)
    if not chain.is_long:
        values[acting] += chain.total(residuals.noisy_advantages(chosen, gamma, values)[0])
    return Evaluation(policy, values, chain)


def improve_policy(
    table: Table, gamma: float, values: Floats, policy: Ints, margin: float = IMPROVEMENT
) -> Ints:
    """The greedy policy, where a row must beat the one held by a relative margin."""
    advantage, size = residuals.advantages(table, gamma, values)
    held = policy[policy >= 0]
    advantage[held] += margin * size[held] + SMALLEST_VALUE
    return table.best_rows(advantage)


def proper_policy(table: Table, preferred: Mask) -> Ints:
    """A policy that ends every episode, using the preferred rows wherever they allow that."""
    policy, exits = np.full(table.n_states, -1), table.rows_into(table.terminal())
    head_for_exits(table, preferred, policy)
    head_for(table, table.all_rows(), exits | table.rows_into(policy >= 0), policy)
    return policy
