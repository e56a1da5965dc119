"""The gain (reward per step) and bias inside end components (Puterman 1994, chapters 8 and 9)."""

from typing import NamedTuple

import numpy as np

from gridmdp.mdp.heading import head_for
from gridmdp.mdp.linear import LONGEST_TRUSTED_HORIZON, StoppingChain, chain_within
from gridmdp.mdp.stationary import cycle_visits, scaled, stationary
from gridmdp.mdp.table import Table
from gridmdp.solver.bounds.residuals import advantages
from gridmdp.solver.howard import iterate_policies, last
from gridmdp.solver.optimiser import Optimiser
from gridmdp.support.arrays import EPSILON, Floats, Ints, Mask

ROUNDING = 1e-12
SCREENING_GAMMA = 0.999
# A gain too small for a float keeps its sign, at about this size.
TINY_GAIN = 1e-250
# Stands for a gain that the rounding of its sum cannot explain, but that of the chances might.
DOUBTFUL_GAIN = 1e-300


class Gains(NamedTuple):
    """By state: the best gain, its bias, and a policy that earns them."""

    gain: Floats
    bias: Floats
    policy: Ints
    bias_error: Floats
    """inf where rounding may have hidden a better policy."""


def gain_signs(table: Table, component: Ints) -> Gains:
    """The best gains, right in sign alone, with the bias where that sign is zero.

    All rows of the table stay inside their end component.
    """
    # Gain is an average of discounted values, so where they share a sign it has that sign too.
    margin = 1e-3 * np.abs(table.reward).max()
    screening = Optimiser(table, SCREENING_GAMMA, margin * (1 - SCREENING_GAMMA))
    margin = max(margin, screening.error_bound / (1 - SCREENING_GAMMA))
    policy = table.best_rows(advantages(table, SCREENING_GAMMA, screening.values)[0])
    signs = np.zeros(table.n_states)
    for sign in (1, -1):
        unclear = component[sign * screening.values <= 2 * margin]
        signs[~np.isin(component, unclear)] = sign
    unsure = (signs == 0) & (component >= 0)
    if not unsure.any():
        return Gains(signs, np.zeros(table.n_states), policy, np.zeros(table.n_states))
    rows = unsure[table.owners()]
    renumbered = np.where(unsure, np.cumsum(rows)[policy] - 1, -1)
    found = best_gain(table.only(rows), component, renumbered)
    signs[unsure] = np.sign(found.gain[unsure])
    policy[unsure] = np.flatnonzero(rows)[found.policy[unsure]]
    # One policy with a positive gain proves the sign, even if rounding hid a better policy.
    doubted = (signs == 0) | ((signs < 0) & (found.bias_error == np.inf))
    error = np.where(doubted, found.bias_error, 0.0)
    error[np.abs(found.gain) == DOUBTFUL_GAIN] = np.inf
    return Gains(signs, found.bias, policy, error)


class _Evaluation(NamedTuple):
    policy: Ints
    gain: Floats
    bias: Floats
    others: Mask  # The states that act, apart from the reference states, where the bias is 0.
    chain: StoppingChain


def best_gain(table: Table, component: Ints, policy: Ints) -> Gains:
    """Policy iteration for the average reward."""
    acting = policy >= 0

    def evaluate(policy: Ints) -> _Evaluation:
        policy, references, gain = _keep_best_class(table, component, policy)
        others, bias = acting & ~references, np.zeros(table.n_states)
        chain = chain_within(table.matrix()[policy[others]], others)
        bias[others] = chain.total(table.reward[policy[others]] - gain[others])
        return _Evaluation(policy, gain, bias, others, chain)

    def improve(latest: _Evaluation) -> Ints:
        advantage, size = advantages(table, 1.0, latest.bias)
        held = latest.policy[acting]
        advantage[held] += ROUNDING * (size[held] + np.abs(latest.gain[acting]))
        return table.best_rows(advantage)

    policy, gain, bias, others, chain = last(iterate_policies(policy, evaluate, improve))
    rows, error = policy[others], np.zeros(table.n_states)
    excess = table.reward[rows] - gain[others]
    error[others] = chain.error_of_total(excess, table.reward_error[rows])
    # With a tiny gain or a very long way to the reference, rounding can hide a better action.
    unreliable = (gain != 0) & (np.abs(gain) < TINY_GAIN / ROUNDING)
    unreliable[others] |= chain.steps > 1 / ROUNDING
    unreliable &= np.isin(component, component[table.has_several_actions()])
    return Gains(gain, bias, policy, np.where(unreliable, np.inf, error))


def _keep_best_class(table: Table, component: Ints, policy: Ints) -> tuple[Ints, Mask, Floats]:
    """A unichain policy that keeps each component's best class, its reference states and gain."""
    chosen = table.mask_of(policy)
    chain = table.only(chosen)
    classes, shares = stationary(chain)
    closed, gains = np.flatnonzero(classes >= 0), _class_gains(chain, classes, shares)
    # The most visited state is the reference, which keeps the bias equations well conditioned.
    ranked = closed[np.lexsort((-shares[closed], -gains[classes[closed]]))]
    components, first = np.unique(component[ranked], return_index=True)
    references = np.zeros(table.n_states, np.bool_)
    references[ranked[first]] = True
    by_component = np.zeros(component.max() + 2)
    by_component[components] = gains[classes[ranked[first]]]
    unichain = np.full(table.n_states, -1)
    head_for(table, chosen, references[table.owners()], unichain)
    head_for(table, table.all_rows(), table.rows_into(unichain >= 0), unichain)
    return unichain, references, by_component[component]


def _class_gains(chain: Table, classes: Ints, shares: Floats) -> Floats:
    """Each closed class's mean reward under its stationary distribution; 0 if only rounding."""
    reward, closed = np.zeros(chain.n_states), classes >= 0
    reward[chain.owners()] = chain.reward

    def total(amounts: Floats) -> Floats:
        return np.bincount(classes[closed], amounts[closed]).astype(np.float64)

    earned = shares * reward
    size = total(np.abs(earned))
    underflows = (size < TINY_GAIN) & (total(np.abs(reward)) > 0)
    cancels = np.abs(total(earned)) < size / LONGEST_TRUSTED_HORIZON
    if (underflows | cancels).any():  # Then LU's shares are too coarse to give the sign.
        visits, powers = cycle_visits(chain, classes, keep_tiny=True)
        shares = scaled(classes, visits, powers)
        shares[closed] /= total(shares)[classes[closed]]
        magnified = TINY_GAIN * scaled(classes, visits * reward, powers)
        earned = np.where(underflows[classes], magnified, shares * reward)
    gains, size = total(earned), total(np.abs(earned))
    noise = np.minimum(8 * EPSILON * np.bincount(classes[closed]), ROUNDING) * size
    doubtful = np.where(np.abs(gains) > noise, np.sign(gains) * DOUBTFUL_GAIN, 0.0)
    return np.where(np.abs(gains) > ROUNDING * size, gains, doubtful)
