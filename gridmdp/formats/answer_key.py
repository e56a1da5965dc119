"""An answer key in Markdown with LaTeX: the conventions in words, then every backup worked.

GitHub reads a formula as Markdown first, so formulas have no backslash before punctuation, no
asterisk, and no underscore except after a letter.
"""

import functools
import re
from collections.abc import Iterator

import numpy as np

from gridmdp.formats.drawing import printable
from gridmdp.grid.cells import Cells
from gridmdp.grid.compiler import GridMDP
from gridmdp.grid.rules import phases_in_words
from gridmdp.grid.tiles import (
    Coin,
    Door,
    Goal,
    Hazard,
    Key,
    Portal,
    River,
    Slip,
    Tile,
    Wall,
    Wind,
    restarts,
    tide_of,
)
from gridmdp.grid.world import World
from gridmdp.mdp.backup import back_up
from gridmdp.mdp.labels import CONVENTIONS, Labels, axis_numbers
from gridmdp.mdp.model import MDP
from gridmdp.planning.sweeps import after_sweeps
from gridmdp.solver.solution import Solution
from gridmdp.support import limits
from gridmdp.support.arrays import Floats
from gridmdp.support.attention import paced
from gridmdp.support.numbers import as_operand, at_most, to_decimals

MOST_TERMS = 100_000
AFTERWARDS = {
    "end": "ends the episode",
    "restart": "sends the agent back to the start",
    "continue": "lets the agent carry on",
}


def require_room_for_key(mdp: MDP, sweeps: int) -> None:
    limits.require_between(sweeps, 1, MOST_TERMS, "sweeps")
    terms = sweeps * len(mdp.reward)
    limits.require_at_most(terms, MOST_TERMS, "terms (sweeps × outcomes) for an answer key")


def write_answer_key(
    truth: Solution,
    sweeps: int,
    in_place: bool = False,
    labels: Labels = "rows",
    decimals: int | None = None,
) -> str:
    """Value iteration, or iterative evaluation if the truth is that of a given policy."""
    mdp, given = truth.mdp.labelled(labels), truth.given
    parts = [
        f"# Answer key{': ' if mdp.name else ''}{markdown_text(mdp.name)}",
        markdown_text(mdp.notes),
    ]
    parts += ["## Conventions", *_conventions(mdp), *_method(truth, in_place)]
    values = np.zeros(mdp.n_states)
    for sweep in range(1, sweeps + 1):
        old, values = values, after_sweeps(truth.table, mdp.gamma, values, 1, in_place)
        parts.append(f"## Sweep {sweep}")
        for state in paced(np.flatnonzero(~mdp.terminal).tolist()):
            name, value = markdown_text(mdp.state_name(state)), _number(values[state], decimals)
            inputs = np.append(values[:state], old[state:]) if in_place else old
            parts.append(f"**State {name}**: $V_{{{sweep}}} = {value}$")
            parts.append("\n".join(_worked_backup(mdp, state, inputs, given, decimals)))
        parts.append(_table(mdp, [f"${_number(value, decimals)}$" for value in values], labels))
    taken = truth.best_actions if given is None else given > 0
    names = np.array(mdp.actions)
    answers = [
        f"${_number(value, decimals)}$ {markdown_text('/'.join(names[actions]))}".strip()
        for value, actions in zip(truth.precise_values, taken, strict=True)
    ]
    parts.append("## Optimal values and actions" if given is None else "## The policy's values")
    parts += [f"Computed to within {at_most(truth.error_bound)}.", _table(mdp, answers, labels)]
    return "\n\n".join(filter(None, parts)) + "\n"


def method_in_words(truth: Solution, in_place: bool) -> str:
    method = "value iteration" if truth.given is None else "policy evaluation"
    return f"{'in-place' if in_place else 'synchronous'} {method}"


def _conventions(mdp: MDP) -> Iterator[str]:
    if isinstance(mdp, GridMDP):
        world, cells = mdp.world, mdp.states
        yield "\n".join(f"    {' '.join(printable(row))}" for row in world.map)
        paid = (
            "A step pays the reward of the cell where it ends, and staying put enters that cell "
            "again. A cell that ends the episode has value 0."
            if world.reward_on == "entry"
            else "A step pays the reward of the cell where it begins. A cell that ends the episode "
            "does so on the next step, so its value is its reward."
        )
        bump, step = _number(world.bump_reward), _number(world.step_reward)
        start = " or ".join(map(cells.name_at, world.start_cells))
        start += ", each equally likely" if len(world.start_cells) > 1 else ""
        lines = [
            f"Cells are {CONVENTIONS[cells.labels]}. The start is {start}.",
            f"The actions are {', '.join(world.actions)}. {_slip_in_words(world.slip)}",
            f"A move into a wall or the edge is lost, and adds ${bump}$ to the reward.",
            paid,
            f"A cell's reward is ${step}$, unless it has its own, which replaces that.",
            *_layers_in_words(world),
        ]
        special = set().union(*world.map) - ({".", "S"} - set(world.tiles))
        for character in sorted(special):
            lines.append(
                f"{markdown_text(character)} is {_tile_in_words(world.legend[character], cells)}."
            )
        yield "\n".join(f"- {line}" for line in lines)


def _layers_in_words(world: World) -> Iterator[str]:
    if any(isinstance(tile, Coin) for tile in world.used_tiles):
        yield "A state names the coins taken, which are numbered from 1 in reading order."
    if world.period > 1:
        yield f"The phase starts at 0, and every step adds one to it, modulo {world.period}."
    if world.max_speed:
        yield (
            "A move is added to the velocity (down, across), each part of which is limited to "
            f"±{world.max_speed}, and the agent travels by the velocity. It comes to rest on a "
            "cell with an effect, or just before a wall, which is a lost move."
        )
    if world.has_layers and any(map(restarts, world.used_tiles)):
        yield "Going back to the start resets everything else in the state too."


def _method(truth: Solution, in_place: bool) -> Iterator[str]:
    reads = "the newest values, state by state" if in_place else "only the one before it"
    yield (
        f"This is {method_in_words(truth, in_place)}, with $\\gamma = {truth.mdp.gamma:.12g}$. "
        f"Sweep 0 is all zeros, and each sweep uses {reads}. "
        "Numbers are shown rounded, and computed unrounded."
    )
    over = r"\max_a" if truth.given is None else r"\sum_a \pi(a \mid s)"
    ahead = "V" if in_place else "V_{k-1}"
    yield rf"$$V_{{k}}(s) = {over} \sum_{{s', r}} p(s', r \mid s, a) [r + \gamma {ahead}(s')]$$"


def _slip_in_words(slip: Slip) -> str:
    if not slip.total:
        return "Moves go where intended."
    ways = {
        "goes where intended": slip.intended,
        "turns a quarter left": slip.left,
        "turns a quarter right": slip.right,
        "goes backward": slip.back,
        "does not happen": slip.stay,
    }
    listed = [f"{way} with probability ${_number(p)}$" for way, p in ways.items() if p]
    return f"A move {', '.join(listed)}."


def _tile_in_words(tile: Tile, cells: Cells) -> str:
    if isinstance(tile, Wall):
        return "a wall"
    reward = "" if tile.reward is None else f" with reward ${_number(tile.reward)}$"
    if isinstance(tile, Goal | Hazard):
        return f"a {tile.kind}{reward}, which {AFTERWARDS[tile.then]}"
    if isinstance(tile, Portal):
        targets = " or ".join(map(cells.name_at, tile.to)) or "nowhere, so it is floor"
        return f"a portal{reward}, which leads to {targets}"
    words = f"floor{reward}"
    if isinstance(tile, Key):
        words = f"a {tile.colour} key{reward}, which a step that ends there gains for good"
    if isinstance(tile, Door):
        words = f"a {tile.colour} door{reward}: a wall for a step that begins without its key"
    if isinstance(tile, Coin):
        words = f"a coin{reward}, which pays once, and is floor after that"
    if isinstance(tile, River):
        words = (
            f"a river{reward}: with probability ${_number(tile.chance)}$ the agent moves one cell "
            f"{tile.direction} instead of acting"
        )
    if isinstance(tile, Wind):
        words = f"wind{reward}, which adds {tile.strength} {tile.direction} to a move from it"
        if tile.gust:
            words += f", or one more or fewer with probability ${_number(tile.gust / 2)}$ each"
    if (tide := tide_of(tile)) is not None:
        words += f", but only on a step that begins in {phases_in_words(tide)}"
    return f"{words}. Here: {_slip_in_words(tile.slip)[:-1]}" if tile.slip else words


def _worked_backup(
    mdp: MDP, state: int, values: Floats, policy: Floats | None, decimals: int | None
) -> Iterator[str]:
    def ahead(outcome: int) -> str:
        value = values[mdp.next_state[outcome]]
        text = _number(value, as_operand(decimals))
        return f"({text})" if value < 0 else text

    for action, q, best in back_up(mdp, state, values):
        terms = " + ".join(
            f"{_number(mdp.probability[outcome])} ({_number(mdp.reward[outcome])} + "
            f"{_number(mdp.gamma)} \\times {ahead(outcome)})"
            for outcome in mdp.outcomes(state, action)
        )
        mark = " (best)" if best else ""
        if policy is not None:
            mark = f", with $\\pi = {_number(policy[state, action])}$"
        yield f"- {markdown_text(mdp.actions[action])}: ${terms} = {_number(q, decimals)}${mark}"


def _table(mdp: MDP, entries: list[str], labels: Labels) -> str:
    if mdp.states.shape and not mdp.states.layers.any():  # A lattice shows only one layer.
        down, across = axis_numbers(labels, mdp.states.shape)
        header = ["y \\ x" if labels == "xy" else "", *map(str, across)]
        cells = zip(down, mdp.states.laid_out(entries), strict=True)
        rows = [[f"**{number}**", *(cell or "" for cell in row)] for number, row in cells]
    else:
        header = ["State", "Value"]
        rows = [
            [markdown_text(mdp.state_name(state)), entry] for state, entry in enumerate(entries)
        ]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


@functools.lru_cache(4096)
def _number(value: float, decimals: int | None = None) -> str:
    text = to_decimals(value, decimals, 4).replace("−", "-").replace("∞", r"\infty")
    return re.sub(r"e(-?\d+)$", r" \\cdot 10^{\1}", text).replace("undefined", r"\text{undefined}")


def markdown_text(text: str) -> str:
    """Users' text, with nothing left that Markdown, HTML or a formula would act on."""
    special = r"[\\`*_{}\[\]<>#|$&~!^@]|^[-+=]|:(?=//)|(?<=www)\."
    escaped = re.sub(special, r"\\\g<0>", printable(text).strip())
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", escaped)
