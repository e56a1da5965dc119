"""A transition matrix as a chart, linked to the board."""

import numpy as np

from gridmdp.mdp.model import MDP
from gridmdp.render import charts
from gridmdp.render.board import Board
from gridmdp.render.diagram.graph import shortened
from gridmdp.render.scene import Data
from gridmdp.support.arrays import Floats

# They let the page through, so that its own ink reads on them in both themes.
PURPLES = "rgba(140,130,170,0.08)", *(f"rgba(130,90,230,{alpha})" for alpha in (0.2, 0.42, 0.75))
MOST_WRITTEN_STATES, MOST_ROOMY_STATES = 20, 7
LONGEST_LABEL = 14


def action_matrix(mdp: MDP, action: int) -> Floats:
    """A terminal state stays where it is, and a state that lacks the action has a row of nan."""
    matrix = mdp.matrix[action :: mdp.n_actions].toarray() + np.diag(mdp.terminal)
    return np.where((mdp.available[:, action] | mdp.terminal)[:, None], matrix, np.nan)


def matrix_chart(board: Board, matrix: Floats, title: str, selected: int | None) -> Data:
    n_states = len(matrix)
    names = [board.mdp.state_name(state) for state in range(n_states)]
    heat = {
        "type": "heatmap",
        "z": [charts.numbers(row) for row in matrix.round(6).tolist()],
        "colorscale": list(zip((0, 0.02, 0.3, 1), PURPLES, strict=True)),
        "names": [name[: charts.LONGEST_NAME] for name in names],
    }
    labels = [shortened(name, LONGEST_LABEL) for name in names]
    axis: Data = {}
    if n_states <= MOST_WRITTEN_STATES:
        roomy = n_states <= MOST_ROOMY_STATES
        heat["text"] = [[_written(chance, roomy) for chance in row] for row in matrix.tolist()]
        axis |= {"tickvals": list(range(n_states)), "ticktext": labels}
    else:
        # As many states are labelled as there is room for.
        axis |= {"labelalias": {str(state): label for state, label in enumerate(labels)}}
    layout: Data = {"height": min(70 + 44 * n_states, 340), "xaxis": axis}
    layout |= {"yaxis": axis | {"autorange": "reversed"}}
    if (row := board.state_at(selected)) is not None:
        outline = {"type": "rect", "line": {"color": charts.ORANGE, "width": 1.5}}
        corners = {"x0": -0.5, "x1": n_states - 0.5, "y0": row - 0.5, "y1": row + 0.5}
        layout["shapes"] = [outline | corners]
    places = board.places_of(np.arange(n_states)).tolist()
    return charts.chart(title, [heat], "next state", layout, picks={"places": places}, live=True)


def _written(chance: float, roomy: bool) -> str:
    """Only what is impossible is blank, and only what is certain is 1."""
    if not chance > 0:
        return ""
    text = f"{round(chance, 3 if roomy else 2):g}"
    if text == "0" or (text == "1" and chance < 1 - 1e-12):
        return f"≈{text}"
    return text if roomy else text.removeprefix("0")
