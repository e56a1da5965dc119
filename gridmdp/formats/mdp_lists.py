"""The lists of a large MDP file, written a column at a time."""

from collections.abc import Iterator

import numpy as np

from gridmdp.formats import emission_rows
from gridmdp.formats.columns import Column, either, joined, rows_text, state_names
from gridmdp.formats.json_text import NEXT_ITEM
from gridmdp.grid.compiler import GridMDP
from gridmdp.mdp.model import MDP


def long_lists(mdp: MDP) -> dict[str, Iterator[str]]:
    """By field, many items to a piece."""
    outcomes = *mdp.outcome_origins(), mdp.next_state, mdp.probability, mdp.reward
    lists = {"transitions": _lists(*outcomes)}
    if isinstance(mdp, GridMDP):
        lists["states"] = _cells(mdp)
    if mdp.emissions:
        rows = emission_rows.to_rows(mdp.emissions)
        actions, states, observations = rows[:, :3].astype(np.int64).T
        actions = either(actions == emission_rows.ANY, "null", actions)
        lists["emissions"] = _lists(actions, states, observations, rows[:, 3])
    return lists


def _cells(mdp: GridMDP) -> Iterator[str]:
    """Nothing in a cell's name needs escaping."""
    rows, columns = np.divmod(mdp.states.positions, mdp.world.shape[1])
    cells = either(rows < 0, "", joined(', "cell": [', rows, ", ", columns, "]"))
    ends = either(mdp.terminal, ', "terminal": true}', "}")
    return _items('{"name": "', state_names(mdp.states), '"', cells, ends)


def _lists(first: Column, *others: Column) -> Iterator[str]:
    return _items("[", first, *(part for column in others for part in (", ", column)), "]")


def _items(*parts: Column | str) -> Iterator[str]:
    return (piece.removesuffix(NEXT_ITEM) for piece in rows_text(*parts, NEXT_ITEM))
