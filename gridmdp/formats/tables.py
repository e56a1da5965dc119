"""Transitions, values, Q and policies as pandas frames and as CSV."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gridmdp.formats.columns import Column, Texts, joined, rows_text, state_names, texts
from gridmdp.formats.sheets.cells import SIGN, guarded
from gridmdp.hidden.inference import Inference
from gridmdp.mdp.model import MDP
from gridmdp.mdp.simulation import running_returns
from gridmdp.solver.solution import Solution
from gridmdp.support.arrays import Floats, Ints, Mask
from gridmdp.support.attention import paced
from gridmdp.support.curves import Curves


class Estimate(NamedTuple):
    """Numbers that are on their way to a solution's, under the same names."""

    mdp: MDP
    precise_values: Floats
    q: Floats
    best_actions: Mask
    policy: Floats


Answer = Solution | Estimate


def transitions_frame(mdp: MDP) -> pd.DataFrame:
    states, actions = mdp.outcome_origins()
    names = state_names(mdp.states)
    steps = {"state": _named(names, states), "action": _named(texts(mdp.actions), actions)}
    outcomes = {"probability": mdp.probability, "reward": mdp.reward}
    after = {"next_state": _named(names, mdp.next_state)}
    return pd.DataFrame(steps | after | outcomes, copy=False)


def values_frame(answer: Answer) -> pd.DataFrame:
    mdp = answer.mdp
    return _by_state(mdp, np.arange(mdp.n_states)).assign(value=answer.precise_values)


def q_frame(answer: Answer) -> pd.DataFrame:
    return _by_action(answer.mdp, answer.mdp.available, q=answer.q, best=answer.best_actions)


def policy_frame(answer: Answer) -> pd.DataFrame:
    return _by_action(answer.mdp, answer.policy > 0, probability=answer.policy)


def steps_frame(mdp: MDP, outcomes: Ints) -> pd.DataFrame:
    """The steps of one episode, with its discounted return so far."""
    origins = [mdp.origin(outcome) for outcome in outcomes]
    return pd.DataFrame(
        {
            "step": np.arange(1, len(outcomes) + 1),
            "from": [mdp.state_name(state) for state, _ in origins],
            "action": [mdp.actions[action] for _, action in origins],
            "to": [mdp.state_name(state) for state in mdp.next_state[outcomes].tolist()],
            "reward": mdp.reward[outcomes],
            "return": running_returns(mdp, outcomes)[1:],
        }
    )


def beliefs_frame(inference: Inference) -> pd.DataFrame:
    """A row for each step and each state that the agent may then be in."""
    steps, states = np.nonzero(inference.filtered + inference.smoothed)
    frame = _by_state(inference.mdp, states)
    frame.insert(0, "step", steps)
    return frame.assign(
        filtered=inference.filtered[steps, states],
        smoothed=inference.smoothed[steps, states],
        likeliest=inference.likeliest[steps] == states,
    )


def curves_frame(plots: list[Curves]) -> pd.DataFrame:
    """A row for each point. A curve from one seed has no standard error."""
    rows = [
        (
            plot.title,
            name,
            plot.x_label,
            plot.names[n] if plot.names else x[n],
            y[n],
            "" if error is None else error[n],
        )
        for plot in plots
        for name, x, y, error in plot.curves
        for n in range(len(x))
    ]
    frame = pd.DataFrame(rows, columns=["chart", "curve", "along", "at", "value", "standard_error"])
    frame["at"] = [guarded(at) if isinstance(at, str) else at for at in frame["at"]]
    return frame.astype(dict.fromkeys(("chart", "curve", "along"), "category"))


def write_csv(frame: pd.DataFrame) -> Iterator[str]:
    """Full precision. What a spreadsheet would run as a formula gets an apostrophe."""
    parts = [part for name in frame.columns for part in (_cells(frame[name]), ",")]
    yield ",".join(_quoted(texts(list(frame.columns))).to_pylist()) + "\n"
    yield from rows_text(*parts[:-1], "\n")


def with_categories(frame: pd.DataFrame) -> pd.DataFrame:
    """With names as pandas users expect them."""
    frame = frame.copy(deep=False)
    for name in frame.columns:
        if isinstance(frame[name].dtype, pd.ArrowDtype):
            coded = pa.array(frame[name])
            frame[name] = pd.Categorical(coded.dictionary.to_pandas())[coded.indices.to_numpy()]
    return frame


def _cells(column: pd.Series) -> Column:
    if isinstance(column.dtype, pd.CategoricalDtype | pd.ArrowDtype):
        coded = pa.array(column)
        names = coded.dictionary.cast(pa.string())
        is_signed = pc.match_substring_regex(names, SIGN)
        safe = [guarded(name) for name in paced(names.filter(is_signed).to_pylist())]
        names = _quoted(pc.replace_with_mask(names, is_signed, texts(safe)))
        return pa.DictionaryArray.from_arrays(coded.indices, names)
    if isinstance(column.dtype, pd.Int64Dtype):
        return pa.array(column)  # The terminal state has no cell.
    if column.dtype.kind in "biuf":
        return column.to_numpy()
    return _quoted(texts([str(cell) if cell == cell else "undefined" for cell in paced(column)]))


def _quoted(cells: Texts) -> Texts:
    within_quotes = joined('"', pc.replace_substring(cells, '"', '""'), '"')
    return pc.if_else(pc.match_substring_regex(cells, '[",\r\n]'), within_quotes, cells)


def _named(names: Texts, numbers: Ints) -> pd.arrays.ArrowExtensionArray:
    """A `Categorical` would take a second to check that a million names differ."""
    return pd.arrays.ArrowExtensionArray(pa.DictionaryArray.from_arrays(numbers, names))


def _by_state(mdp: MDP, states: Ints) -> pd.DataFrame:
    frame = pd.DataFrame({"state": _named(state_names(mdp.states), states)})
    if shape := mdp.states.shape:
        positions = mdp.states.positions.astype(np.int64)
        for name, numbers in zip(("row", "column"), np.divmod(positions, shape[1]), strict=True):
            frame[name] = pd.arrays.IntegerArray(numbers, positions < 0)[states]
    if mdp.states.has_layers:
        names = texts(list(map(mdp.states.layer_name, range(mdp.states.n_layers))))
        frame["layer"] = _named(names, mdp.states.layers[states])
    return frame


def _by_action(mdp: MDP, listed: Mask, **columns: Floats | Mask) -> pd.DataFrame:
    """One row for each listed action that each state has."""
    states, actions = np.nonzero(listed & mdp.available)
    frame = _by_state(mdp, states).assign(action=_named(texts(mdp.actions), actions))
    return frame.assign(**{name: column[states, actions] for name, column in columns.items()})
