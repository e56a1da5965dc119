"""The MDP file: states, actions and a list of transitions, and the world if there is one."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, SkipValidation, StrictBool, StrictStr

from gridmdp.formats import emission_rows, listed_rows
from gridmdp.formats.json_text import compact, lines_text, object_text
from gridmdp.formats.listing import Listing, UnfinishedTableError
from gridmdp.grid.compiler import GridMDP, compile_world
from gridmdp.grid.tiles import Cell
from gridmdp.grid.world import World
from gridmdp.mdp.axes import AxisSpace
from gridmdp.mdp.chain import checked_policy
from gridmdp.mdp.model import MDP
from gridmdp.mdp.painted import PolicyCell, fill_blanks, read_policy, write_policy
from gridmdp.mdp.states import StateSpace
from gridmdp.support import limits
from gridmdp.support.arrays import Floats, Mask, owners_of
from gridmdp.support.attention import paced
from gridmdp.support.errors import InputError, Notify, quoted
from gridmdp.support.validation import Chance, FileModel, Index, Model, Reward

ROWS_PER_PIECE = 2000
FEW_OUTCOMES = 5000
"""These are written sooner than Arrow is imported."""

Pixels = Annotated[float, Field(strict=True, ge=-limits.DIAGRAM_REACH, le=limits.DIAGRAM_REACH)]


class State(Model):
    name: StrictStr | None = None
    terminal: StrictBool = False
    cell: Cell | None = None
    at: Annotated[
        tuple[Pixels, Pixels] | None,
        Field(description="Its place in the state diagram: pixels to the right, and down."),
    ] = None
    coordinates: Annotated[
        tuple[Annotated[float, Field(strict=True)] | StrictStr, ...] | None,
        Field(description="One for each of the file's axes."),
    ] = None


class MDPFile(FileModel):
    """A finite MDP. A transition is [state, action, next state, probability, reward], by index."""

    format: Literal["gridmdp.mdp"] = "gridmdp.mdp"
    version: Literal[1, 2] = 1
    name: StrictStr = ""
    notes: StrictStr = ""
    gamma: Chance = 0.9
    axes: list[StrictStr] = []
    states: Annotated[list[State], Field(min_length=1)]
    actions: Annotated[list[StrictStr], Field(min_length=1)]
    observations: list[StrictStr] = []
    start: list[tuple[Index, Chance]] = [(0, 1.0)]
    # Checked as one array, which is many times faster.
    transitions: Annotated[list[tuple[Index, Index, Index, Chance, Reward]], SkipValidation]
    emissions: Annotated[
        list[tuple[Index | None, Index, Index, Chance]],
        SkipValidation,
        Field(description="[action, next state, observation, probability]. Null is any action."),
    ] = []
    policy: list[PolicyCell] | None = None
    world: World | None = None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EditedMDP(MDP):
    """An MDP whose table no longer matches the world that it carries. Both are kept."""

    world: World
    state_cells: list[Cell | None]


def read_mdp(data: object, notify: Notify, most_outcomes: int = limits.OUTCOMES) -> MDP:
    """A file whose transitions match its drawing opens as that drawing."""
    file = MDPFile.parse(data)
    table = read_table(file, notify)
    if len(set(table.states.keys())) < table.n_states:
        notify("Some states share a name, so tables will not tell them apart.")
    if file.world is None:
        return table
    drawn = compile_world(file.world, most_outcomes)
    if edited := _what_differs(table, drawn):
        notify(
            f"The {edited} no longer match the drawing in this file, so the {edited} "
            "are used and the drawing is kept beside them."
        )
        if drawn.emissions and not table.emissions:
            notify("The file lists no emissions, so its drawing's sensor is not used.")
        return table
    if drawn.emissions and not table.emissions:
        notify("The file lists no emissions, so they come from its drawing's sensor.")
    if any(state.name not in (None, drawn.state_name(n)) for n, state in enumerate(file.states)):
        notify("A drawing names its states by their cells, so the file's own names are not used.")
    own = {"name": file.name or drawn.name, "notes": file.notes or drawn.notes, "gamma": file.gamma}
    edits = {field: value for field, value in own.items() if value != getattr(drawn, field)}
    if table.painted is not None:
        edits["policy"] = drawn.states.by_position(write_policy(table.painted, drawn.actions))
    if not edits:
        return drawn
    drawn = compile_world(file.world.changed(**edits), most_outcomes)
    if table.painted is not None and drawn.states.has_layers:
        by_cell = np.zeros(1) if drawn.painted is None else drawn.painted * drawn.available
        if not np.allclose(table.painted, by_cell):
            notify(
                "Its policy differs between layers, as a drawing's cannot, so it opens as a table."
            )
            return table
    notify(f"The file's own {' and '.join(edits)} will replace its drawing's.")
    return drawn


def read_table(file: MDPFile, notify: Notify) -> MDP:
    """The file's transitions, with any drawing kept beside them."""
    names = [state.name or str(number) for number, state in enumerate(file.states)]
    for what, given in (("actions", file.actions), ("observations", file.observations)):
        if len(set(given)) < len(given):
            raise InputError(f"Two {what} have the same name.")
    rows = listed_rows.transitions(file.transitions, names, file.actions)
    emissions = listed_rows.emissions(file.emissions, names, file.actions, file.observations)
    listing = Listing(rows, names, file.actions, _start(file), file.gamma, file.name, file.notes)
    listing = listing._replace(observations=file.observations, emissions=emissions)
    try:
        mdp = listing.mdp(notify)
    except UnfinishedTableError as error:
        raise UnfinishedTableError(str(error), lambda: _as_written(file)) from None
    _check_terminals(mdp, np.array([state.terminal for state in file.states]))
    states = StateSpace(tuple(names), points=[state.at for state in file.states])
    coordinates = [state.coordinates for state in file.states]
    if file.axes:
        states = AxisSpace(tuple(names), file.axes, coordinates, int(mdp.start.argmax()))
        states.points = [state.at for state in file.states]
    elif any(coordinates):
        raise InputError("Some states have coordinates, so the file needs the names of its axes.")
    mdp = replace(mdp, states=states, painted=_painted(file, mdp))
    if file.world is None:
        return mdp
    parts = {field.name: getattr(mdp, field.name) for field in fields(mdp)}
    return EditedMDP(**parts, world=file.world, state_cells=[state.cell for state in file.states])


def mdp_fields(mdp: MDP, states: object) -> dict[str, Any]:
    """The file's contents, apart from the transitions and emissions."""
    data: dict[str, Any] = {"format": "gridmdp.mdp", "version": 1}
    data |= {name: text for name, text in (("name", mdp.name), ("notes", mdp.notes)) if text}
    if isinstance(mdp.states, AxisSpace):
        data |= {"version": 2, "axes": list(mdp.states.axis_names)}
    data |= {"gamma": mdp.gamma, "states": states, "actions": list(mdp.actions)}
    if mdp.emissions:
        data |= {"version": 2, "observations": list(mdp.emissions.names)}
    data["start"] = [[int(state), float(mdp.start[state])] for state in np.flatnonzero(mdp.start)]
    if mdp.painted is not None and not isinstance(mdp, GridMDP):
        data["policy"] = write_policy(mdp.painted, mdp.actions)
    if isinstance(mdp, GridMDP | EditedMDP):
        data["world"] = mdp.world.to_data()
    return data


def transition_rows(mdp: MDP) -> Iterator[tuple[int, int, int, float, float]]:
    columns = (*mdp.outcome_origins(), mdp.next_state, mdp.probability, mdp.reward)
    for first in range(0, len(mdp.reward), ROWS_PER_PIECE):
        pieces = [column[first : first + ROWS_PER_PIECE].tolist() for column in columns]
        yield from zip(*pieces, strict=True)


def write_mdp(mdp: MDP) -> Iterator[str]:
    """The file's text in pieces, with every float at full precision."""
    lists: dict[str, Iterator[str]] = {
        "states": map(compact, listed_states(mdp)),
        "transitions": map(compact, transition_rows(mdp)),
    }
    if len(mdp.reward) > FEW_OUTCOMES:
        from gridmdp.formats.mdp_lists import long_lists

        lists |= long_lists(mdp)
    elif mdp.emissions:
        rows = emission_rows.as_listed(emission_rows.to_rows(mdp.emissions))
        lists["emissions"] = map(compact, paced(rows))
    return object_text(mdp_fields(mdp, None) | {name: lines_text(lists[name]) for name in lists})


def listed_states(mdp: MDP) -> Iterator[dict[str, Any]]:
    for number, terminal in enumerate(paced(mdp.terminal.tolist())):
        state: dict[str, Any] = {"name": mdp.state_name(number)}
        cell = mdp.state_cells[number] if isinstance(mdp, EditedMDP) else None
        cell = cell or mdp.states.coordinates(number)
        state |= {"cell": list(cell)} if cell else {}
        if point := mdp.states.points and mdp.states.points[number]:
            state["at"] = [int(pixels) if pixels % 1 == 0 else pixels for pixels in point]
        if isinstance(mdp.states, AxisSpace) and (along := mdp.states.state_coordinates[number]):
            state["coordinates"] = [
                int(at) if isinstance(at, float) and at.is_integer() and abs(at) < 1e15 else at
                for at in along
            ]
        yield state | {"terminal": True} if terminal else state


def _as_written(file: MDPFile) -> dict[str, Any]:
    kept: dict[str, Any] = {"policy": file.policy, "world": file.world and file.world.to_data()}
    kept |= {"observations": file.observations, "emissions": file.emissions}
    document = file.model_dump(exclude_none=True, exclude={"transitions", *kept})
    for number, state in enumerate(document["states"]):
        state["name"] = state.get("name") or str(number)
    return document | {"transitions": file.transitions} | {k: v for k, v in kept.items() if v}


def _start(file: MDPFile) -> Floats:
    start, last = np.zeros(len(file.states)), len(file.states) - 1
    for state, chance in file.start:
        if state > last:
            raise InputError(f"start names state {quoted(state)}, and the last is {last}.")
        start[state] += chance
    return start


def _check_terminals(mdp: MDP, marked_terminal: Mask) -> None:
    for state in np.flatnonzero(marked_terminal != mdp.terminal)[:1]:
        name = quoted(mdp.state_name(int(state)))
        if marked_terminal[state]:
            raise InputError(f"State {name} is terminal, so it cannot have transitions.")
        raise InputError(f"State {name} has no transitions; add one, or mark it terminal.")


def _painted(file: MDPFile, mdp: MDP) -> Floats | None:
    if file.policy is None:
        return None
    if len(file.policy) != mdp.n_states:
        raise InputError(f"policy must have one entry for each of the {mdp.n_states} states.")
    painted = read_policy(file.policy, mdp.actions, lambda n: f"state {quoted(mdp.state_name(n))}")
    checked_policy(mdp, fill_blanks(painted, mdp.available))
    return painted


def _what_differs(table: MDP, drawn: MDP) -> str:
    if not _same_steps(table, drawn):
        return "transitions"
    are_drawn = not table.emissions or emission_rows.are_alike(table.emissions, drawn.emissions)
    return "" if are_drawn else "emissions"


def _same_steps(one: MDP, other: MDP) -> bool:
    """Whether two MDPs agree, whatever the order of their rows."""
    if one.actions != other.actions or not np.array_equal(one.row_start, other.row_start):
        return False
    tables = []
    for mdp in (one, other):
        order = np.lexsort((mdp.reward, mdp.next_state, owners_of(mdp.row_start)))
        tables.append((mdp.start, mdp.next_state[order], mdp.probability[order], mdp.reward[order]))
    return all(np.allclose(a, b, rtol=1e-12, atol=0) for a, b in zip(*tables, strict=True))
