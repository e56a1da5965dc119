"""Results by state, laid out for programs (JSON) and for people."""

from collections.abc import Sequence
from itertools import chain, compress, repeat
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from gridmdp.formats.drawing import printable
from gridmdp.formats.json_text import json_number
from gridmdp.grid.tiles import ARROWS
from gridmdp.mdp.model import MDP
from gridmdp.mdp.painted import write_policy
from gridmdp.mdp.states import Finding, StateSpace
from gridmdp.support.arrays import Floats, Mask

MOST_PRINTED_STATES = 2500
MOST_PRINTED_LAYERS = 8


def print_json(**fields: Any) -> None:
    """pydantic writes floats many times as fast as `json`, and takes generators as lists."""
    print(TypeAdapter(Any).dump_json(fields).decode())


def distribution_json(mdp: MDP, mass: Floats) -> list[Any]:
    states = mdp.states
    return states.by_position(
        _listed(states.summed_over_layers(mass) if states.has_layers else mass)
    )


def answer_json(
    mdp: MDP, values: Floats, policy: Floats, best_actions: Mask, **others: list[Any]
) -> dict[str, Any]:
    """The starting layer, and every layer in the same shape if there are layers."""
    states = mdp.states
    by_state = {
        "values": _listed(values),
        "policy": write_policy(policy, mdp.actions),
        "best_actions": [names or None for names in _names(mdp, best_actions)],
    } | others
    answer = {field: states.laid_out(entries) for field, entries in by_state.items()}
    if not states.has_layers:
        return answer
    by_layer = {field: states.every_layer(entries) for field, entries in by_state.items()}
    facets = states.facets
    answer["layers"] = [
        {
            "name": states.layer_name(layer),
            "facets": {facet.name: facet.values[n] for facet, n in zip(facets, own, strict=True)},
            **{field: rows[layer] for field, rows in by_layer.items()},
        }
        for layer, own in enumerate(states.layer_values.tolist())
    ]
    return answer


def _listed(numbers: Floats) -> list[Any]:
    listed = (numbers + 0.0).tolist()
    return listed if np.isfinite(numbers).all() else [json_number(number) for number in listed]


def _names(mdp: MDP, actions: Mask) -> list[list[str]]:
    """By state. Each different set of actions is named once, since there may be a million."""
    patterns = np.packbits(actions, axis=1)
    keys = patterns.view(f"V{patterns.shape[1]}").ravel()
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    names = [list(compress(mdp.actions, row)) for row in actions[first]]
    return [names[index] for index in which.tolist()]


def print_states(mdp: MDP, heading: str, numbers: Floats, actions: Mask | None = None) -> None:
    states = mdp.states
    if _too_many_to_print(mdp):
        return
    few = states.n_layers <= MOST_PRINTED_LAYERS and mdp.n_states <= MOST_PRINTED_STATES
    texts = [_number_text(number) for number in numbers]
    chosen = [[] for _ in texts] if actions is None else _names(mdp, actions)
    print(heading)
    if states.shape is None:
        names = [printable(mdp.state_name(state)) for state in range(mdp.n_states)]
        best = [printable(", ".join(own)) for own in chosen]
        print_columns(list(zip(names, texts, best, strict=True)))
        return
    arrows = ["".join(ARROWS.get(name, name) for name in names) for names in chosen]
    if size := states.size_in_words():
        print(f"{size}.")
    for layer in range(states.n_layers if few else 1):
        if states.facets:
            print(f"\nWith {printable(states.layer_name(layer))}")
        _print_grid(mdp, states.laid_out(texts, layer))
        if actions is not None:
            print("\nActions")
            _print_grid(mdp, states.laid_out(arrows, layer))
    if states.n_layers > 1 and not few:
        print(f"\nThat is the first of {states.n_layers:,} layers.")


def print_distribution(mdp: MDP, heading: str, mass: Floats) -> None:
    states = mdp.states
    if not states.has_layers:
        print_states(mdp, heading, mass)
    elif not _too_many_to_print(mdp):
        print(f"{heading}, summed over layers")
        texts = [_number_text(number) for number in states.summed_over_layers(mass)]
        _print_grid(mdp, states.by_position(texts))


def _too_many_to_print(mdp: MDP) -> bool:
    """Says so if there are. States that share a position are printed in one place."""
    places = mdp.n_states
    if mdp.states.shape:
        places = int(np.count_nonzero(np.bincount(mdp.states.positions + 1)))
    if places > MOST_PRINTED_STATES:
        print(f"{mdp.n_states:,} states are too many to print; --json gives them all.")
    return places > MOST_PRINTED_STATES


def _number_text(number: float) -> str:
    if not np.isfinite(number):
        return str(json_number(number))
    return f"{number:z.3f}" if abs(number) < 1e9 else f"{number:.3e}"


def _print_grid(mdp: MDP, rows: list[list[str | None]]) -> None:
    """Where there is nothing to say, the terrain shows."""
    terrain = mdp.states.terrain()
    under = chain(printable(terrain.characters) if terrain else "", repeat(" "))
    print_columns([[text or tile for text, tile in zip(row, under, strict=False)] for row in rows])


def print_columns(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (text.rjust(width) for text, width in zip(row, widths, strict=True))
        print("  " + "  ".join(cells).rstrip())


def listed_places(states: StateSpace, finding: Finding, most: int = 8) -> str:
    names = [printable(states.name(state)) for state in finding.states[: most + 1].tolist()]
    if states.shape:
        names += [str(divmod(at, states.shape[1])) for at in finding.positions[: most + 1].tolist()]
    return f"[{', '.join(names[:most])}{', …' if len(names) > most else ''}]"
