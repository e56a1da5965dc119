"""The text of the MDP file, which can have tens of millions of lines."""

from collections.abc import Iterator

import numpy as np

from gridmdp.formats import emission_rows
from gridmdp.formats.columns import Column, either, joined, rows_text, state_names
from gridmdp.formats.json_text import NEXT_ITEM, compact, lines_text, object_text
from gridmdp.formats.mdp_file import listed_states, mdp_fields
from gridmdp.grid.compiler import GridMDP
from gridmdp.mdp.model import MDP


def write_mdp(mdp: MDP) -> Iterator[str]:
    """In pieces, with every float at full precision."""
    states = _cells(mdp) if isinstance(mdp, GridMDP) else map(compact, listed_states(mdp))
    data = mdp_fields(mdp, lines_text(states))
    outcomes = *mdp.outcome_origins(), mdp.next_state, mdp.probability, mdp.reward
    data["transitions"] = lines_text(_lists(*outcomes))
    if mdp.emissions:
        rows = emission_rows.to_rows(mdp.emissions)
        actions, arrivals, observations = rows[:, :3].astype(np.int64).T
        actions = either(actions == emission_rows.ANY, "null", actions)
        data["emissions"] = lines_text(_lists(actions, arrivals, observations, rows[:, 3]))
    return object_text(data)


def _cells(mdp: GridMDP) -> Iterator[str]:
    """What `listed_states` gives, all at once. Nothing in a cell's name needs escaping."""
    rows, columns = np.divmod(mdp.states.positions, mdp.world.shape[1])
    cells = either(rows < 0, "", joined(', "cell": [', rows, ", ", columns, "]"))
    ends = either(mdp.terminal, ', "terminal": true}', "}")
    return _items('{"name": "', state_names(mdp.states), '"', cells, ends)


def _lists(first: Column, *others: Column) -> Iterator[str]:
    return _items("[", first, *(part for column in others for part in (", ", column)), "]")


def _items(*parts: Column | str) -> Iterator[str]:
    return (piece.removesuffix(NEXT_ITEM) for piece in rows_text(*parts, NEXT_ITEM))
