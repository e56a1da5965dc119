"""The sidebar's controls for a world's size and rules. They send edits, and show what comes back."""

from collections.abc import Callable
from typing import Annotated, Any

import streamlit as st
from pydantic import Field

from gridmdp import limits
from gridmdp.errors import InputError
from gridmdp.formats.drawing import write_svg
from gridmdp.grid.tiles import Action, Slip
from gridmdp.ui import bridge
from gridmdp.validation import Model, Reward
from gridmdp.views.figure import draw_slip

COMPASS = {
    "NW": "↖",
    "N": "↑",
    "NE": "↗",
    "W": "←",
    "stay": "•",
    "E": "→",
    "SW": "↙",
    "S": "↓",
    "SE": "↘",
}
CLOCKWISE = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
MOVE_SETS = {"4": CLOCKWISE[::2], "8": CLOCKWISE}
TIMINGS = {"entry": "On entering", "exit": "On leaving"}
TIMING_HELP = (
    "On entering: Gymnasium, and Russell & Norvig's 4th edition. "
    "On leaving: CS188, Russell & Norvig's 3rd edition, and Sutton & Barto's 5×5."
)

Side = Annotated[int, Field(ge=1, le=limits.PAGE_SIDE)]


class Rules(Model):
    """What the canvas reports about a world."""

    rows: Side
    columns: Side
    actions: tuple[Action, ...]
    slip: Slip
    step_reward: Reward
    bump_reward: Reward
    reward_on: Annotated[str, Field(pattern="^(entry|exit)$")]


def show() -> None:
    report = bridge.report()
    try:
        rules = Rules.parse(report.get("rules"))
    except InputError:
        if report:
            st.caption(
                "This MDP is not a grid. **Edit table** changes its states, actions and outcomes."
            )
        return
    # While an edit is on its way, the report is older than what the controls show.
    if not bridge.pending() or "rows" not in st.session_state:
        _adopt(rules)

    st.subheader("Size", anchor=False)
    for column, name in zip(st.columns(2, gap="xsmall"), ("rows", "columns"), strict=True):
        column.number_input(name.capitalize(), 1, limits.PAGE_SIDE, key=name, on_change=_resize)

    st.subheader("Actions", anchor=False)
    compass, presets = st.columns(2, gap="xsmall")
    compass.pills(
        "Actions", list(COMPASS), selection_mode="multi", format_func=COMPASS.__getitem__, key="actions",
        label_visibility="collapsed", on_change=_set_actions, args=[rules, lambda: st.session_state["actions"]],
    )  # fmt: skip
    presets.segmented_control(
        "Moves", list(MOVE_SETS), key="moves", on_change=_set_actions, args=[rules, _preset]
    )
    presets.checkbox("Can stay", key="can_stay", on_change=_set_actions, args=[rules, _with_stay])

    st.subheader(
        "Slip", anchor=False, help="The chances that a move turns, reverses or does not happen."
    )
    numbers, picture = st.columns([3, 2], gap="xsmall", vertical_alignment="center")
    for ways in (("left", "right"), ("back", "stay")):
        for column, way in zip(numbers.columns(2, gap="xsmall"), ways, strict=True):
            column.number_input(
                way.capitalize(),
                0.0,
                1.0,
                step=0.05,
                format="%g",
                key=f"slip_{way}",
                on_change=_set_slip,
            )
    picture.image(write_svg(draw_slip(rules.slip)), width="stretch")

    st.subheader("Rewards", anchor=False)
    rewards = {"step_reward": "Each step", "bump_reward": "Each bump"}
    for column, (name, label) in zip(st.columns(2, gap="xsmall"), rewards.items(), strict=True):
        column.number_input(
            label,
            -limits.REWARD,
            limits.REWARD,
            step=0.01,
            format="%g",
            key=name,
            on_change=_set,
            args=[name],
        )
    st.segmented_control(
        "A cell pays", list(TIMINGS), format_func=TIMINGS.__getitem__, key="reward_on", required=True,
        help=TIMING_HELP, width="stretch", on_change=_set, args=["reward_on"],
    )  # fmt: skip
    st.caption("A cell's own reward replaces the step reward: entering a +1 goal pays 1.")


def _adopt(rules: Rules) -> None:
    moves = {action for action in rules.actions if action != "stay"}
    shown: dict[str, Any] = rules.model_dump(exclude={"slip"}) | {
        "actions": list(rules.actions),
        "moves": next((name for name, known in MOVE_SETS.items() if set(known) == moves), None),
        "can_stay": "stay" in rules.actions,
        **{f"slip_{way}": float(chance) for way, chance in rules.slip.model_dump().items()},
    }
    for key, value in shown.items():
        # Setting a control that has not changed would wipe what is being typed into it.
        if st.session_state.get(key, ()) != value:
            st.session_state[key] = value


def _typed(key: str) -> Any:
    """A control's value, without the rounding that its + and − buttons leave behind."""
    value = st.session_state[key]
    return (
        round(value, 6)
        if isinstance(value, float) and 0 < abs(round(value, 6) - value) < 1e-15
        else value
    )


def _set(name: str) -> None:
    bridge.send(set={name: _typed(name)})


def _resize() -> None:
    bridge.send(resize=[st.session_state["rows"], st.session_state["columns"]])


def _set_slip() -> None:
    try:
        slip = Slip.parse({way: _typed(f"slip_{way}") for way in Slip.model_fields})
    except InputError as error:
        bridge.send(error=f"Slip is unchanged: {error}")
    else:
        bridge.send(set={"slip": slip.model_dump()})


def _preset() -> list[str]:
    moves = MOVE_SETS.get(st.session_state["moves"])
    return (
        [*moves, *["stay"] * st.session_state["can_stay"]] if moves else st.session_state["actions"]
    )


def _with_stay() -> list[str]:
    moves = [action for action in st.session_state["actions"] if action != "stay"]
    return moves + ["stay"] * st.session_state["can_stay"]


def _set_actions(rules: Rules, chosen: Callable[[], list[str]]) -> None:
    actions = chosen()
    if not actions:
        bridge.send(error="A world needs at least one action.")
        return
    # A file's own order is kept for as long as nothing is added to it.
    order = rules.actions if set(actions) <= set(rules.actions) else (*CLOCKWISE, "stay")
    bridge.send(set={"actions": [action for action in order if action in actions]})
