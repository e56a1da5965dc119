"""Reward per step in the long run, inside end components."""

import numpy as np

from gridmdp.arrays import Floats, Ints, Mask
from gridmdp.mdp.bounds import advantages
from gridmdp.mdp.graph import end_components, head_for
from gridmdp.mdp.howard import MOST_ROUNDS
from gridmdp.mdp.linear import chain_within
from gridmdp.mdp.optimiser import Optimiser
from gridmdp.mdp.table import Table

ROUNDING = 1e-12
SCREENING_GAMMA = 0.999


def stationary(chain: Table) -> tuple[Ints, Floats]:
    """Each state's closed class (-1 if transient), and its long-run share of time in that class.

    Shares are expected visits between two returns to one state, so periodic classes are right.
    """
    classes = end_components(chain, chain.all_rows())[0]
    anchors = _anchors(classes)
    rest = (classes >= 0) & ~anchors
    matrix, owners = chain.matrix(), chain.owners()
    after_anchor = anchors[owners].astype(np.float64) @ matrix
    visits = anchors.astype(np.float64)
    visits[rest] = chain_within(matrix[rest[owners]], rest).total(after_anchor[rest], True)
    totals = np.bincount(classes + 1, visits)
    return classes, np.divide(visits, totals[classes + 1], out=visits, where=classes >= 0)


def gain_signs(table: Table, component: Ints) -> tuple[Ints, Ints, Floats]:
    """The sign of each state's best gain, a choice with that sign, and the bias where it is zero.

    All rows of the table stay inside their end component.
    """
    # Gain is an average of discounted values, so where they share a sign it has that sign too.
    margin = 1e-3 * np.abs(table.reward).max()
    screening = Optimiser(table, SCREENING_GAMMA, margin * (1 - SCREENING_GAMMA))
    values, margin = screening.values, max(margin, screening.error_bound / (1 - SCREENING_GAMMA))
    choice = table.best_rows(advantages(table, SCREENING_GAMMA, values)[0])
    signs = np.zeros(table.n_states, np.int64)
    for sign in (1, -1):
        signs[~np.isin(component, component[sign * values <= 2 * margin])] = sign
    unsure = (signs == 0) & (component >= 0)
    if not unsure.any():
        return signs, choice, np.zeros(table.n_states)
    rows = unsure[table.owners()]
    renumbered = np.where(unsure, np.cumsum(rows)[choice] - 1, -1)
    gain, bias, best = best_gain(table.only(rows), component, renumbered)
    signs[unsure] = np.sign(gain[unsure])
    choice[unsure] = np.flatnonzero(rows)[best[unsure]]
    return signs, choice, bias


def best_gain(table: Table, component: Ints, choice: Ints) -> tuple[Floats, Floats, Ints]:
    """Each state's best gain, its bias and a choice that earns them, by policy iteration."""
    acting = choice >= 0
    for _ in range(MOST_ROUNDS):
        choice, anchors, gain = _keep_best_class(table, component, choice)
        rest = acting & ~anchors
        bias = np.zeros(table.n_states)
        chain = chain_within(table.matrix()[choice[rest]], rest)
        bias[rest] = chain.total(table.reward[choice[rest]] - gain[rest])
        advantage, size = advantages(table, 1.0, bias)
        advantage[choice[acting]] += ROUNDING * (size[choice[acting]] + np.abs(gain[acting]))
        better = table.best_rows(advantage)
        if (better == choice).all():
            break
        choice = better
    return gain, bias, choice


def _keep_best_class(table: Table, component: Ints, choice: Ints) -> tuple[Ints, Mask, Floats]:
    """Lead each component to its best closed class. Returns that choice, anchors and gains."""
    chosen = table.mask_of(choice)
    classes, shares = stationary(table.only(chosen))
    closed = np.flatnonzero(classes >= 0)
    earned = shares[closed] * table.reward[choice[closed]]
    gains = np.bincount(classes[closed], earned)
    gains[np.abs(gains) <= ROUNDING * np.bincount(classes[closed], np.abs(earned))] = 0
    # The anchor is the best class's busiest state, which keeps the bias equations well posed.
    ranked = closed[np.lexsort((-shares[closed], -gains[classes[closed]]))]
    components, first = np.unique(component[ranked], return_index=True)
    anchors = np.zeros(table.n_states, np.bool_)
    anchors[ranked[first]] = True
    by_component = np.zeros(component.max() + 2)
    by_component[components] = gains[classes[ranked[first]]]
    led = np.full(table.n_states, -1)
    head_for(table, chosen, anchors[table.owners()], led)
    head_for(table, table.all_rows(), table.rows_into(led >= 0), led)
    return led, anchors, by_component[component]


def _anchors(classes: Ints) -> Mask:
    anchors = np.zeros(len(classes), np.bool_)
    anchors[np.unique(classes, return_index=True)[1]] = True
    return anchors & (classes >= 0)
