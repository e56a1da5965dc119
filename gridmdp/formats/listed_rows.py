"""The MDP file's long lists of rows, each checked as one array."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gridmdp.formats import emission_rows, listing
from gridmdp.support.arrays import Floats
from gridmdp.support.errors import InputError, quoted

Names = Sequence[str]


def transitions(rows: Any, states: Names, actions: Names) -> Floats:
    def place(number: int) -> str:
        """By its state and action, if the row gets that far."""
        match rows[number]:
            case [int(s), int(a), *_] if 0 <= s < len(states) and 0 <= a < len(actions):
                return f"An outcome of state {quoted(states[s])} and action {quoted(actions[a])}"
        return f"transitions[{number}]"

    counts = len(states), len(actions), len(states)
    return _table("transitions", rows, listing.COLUMNS, counts, place)


def emissions(rows: Any, states: Names, actions: Names, observations: Names) -> Floats:
    def place(number: int) -> str:
        match rows[number]:
            case [_, int(s), *_] if 0 <= s < len(states):
                return f"An emission of state {quoted(states[s])}"
        return f"emissions[{number}]"

    if rows and not observations:
        raise InputError("There are emissions, so the file needs the names of its observations.")
    counts = len(actions), len(states), len(observations)
    return _table("emissions", rows, emission_rows.COLUMNS, counts, place, may_be_any=True)


def _table(
    field: str,
    rows: Any,
    columns: Names,
    counts: tuple[int, int, int],
    place: Callable[[int], str],
    may_be_any: bool = False,
) -> Floats:
    """The first three columns are indices, below these counts. If it `may_be_any`, the first
    can be null."""

    def are_numbers(some: list[Any]) -> bool:
        if not (set(map(type, some)) <= {list, tuple} and set(map(len, some)) <= {len(columns)}):
            return False
        if may_be_any:
            some = [row[1:] if row[0] is None else row for row in some]
        return set(map(type, itertools.chain.from_iterable(some))) <= {int, float}

    if not isinstance(rows, list):
        raise InputError(f"{field} should be a list, not {quoted(rows)}.")
    if not are_numbers(rows):
        number = next(n for n, row in enumerate(rows) if not are_numbers([row]))
        raise InputError(
            f"{place(number)} should be {'five' if len(columns) == 5 else 'four'} numbers, "
            f"[{', '.join(columns)}], not {quoted(rows[number])}."
        )
    try:
        table = np.fromiter(itertools.chain.from_iterable(rows), np.float64).reshape(
            -1, len(columns)
        )
    except OverflowError:
        raise InputError(f"{field} has a number that is too large.") from None
    indices = table[:, :3]
    known = (indices >= 0) & (indices < counts) & (indices == np.floor(indices))
    if may_be_any:
        is_any = np.array([row[0] is None for row in rows], np.bool_)
        table[is_any, 0], known[is_any, 0] = emission_rows.ANY, True
    for number, column in np.argwhere(~known)[:1]:
        raise InputError(
            f"{place(number)} has the {columns[column]} {quoted(rows[number][column])}, "
            f"which is not a whole number from 0 to {counts[column] - 1}."
        )
    return table
