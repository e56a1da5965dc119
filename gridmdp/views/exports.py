"""Every format that the page and `gridmdp export` write."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import pandas as pd

from gridmdp import limits
from gridmdp.errors import InputError, quoted, suggestion
from gridmdp.formats import drawing, tables
from gridmdp.formats.answer_key import write_answer_key
from gridmdp.formats.arrays import write_npz
from gridmdp.formats.mdp_file import EditedMDP, write_mdp
from gridmdp.formats.world_file import write_world
from gridmdp.grid.compiler import GridMDP
from gridmdp.mdp.model import MDP
from gridmdp.mdp.policies import policy_of
from gridmdp.mdp.solver import Solution
from gridmdp.views.choice import view_type
from gridmdp.views.figure import draw_blank, draw_view
from gridmdp.views.policy import PolicyView
from gridmdp.views.showing import Showing
from gridmdp.views.solve import SolveView
from gridmdp.views.study import Study
from gridmdp.views.view import View

KEY_SWEEPS = 3
GIF_FRAMES = 40
MOST_GIF_PLACES = 100 * 100
MOST_TIKZ_SHAPES = 12_000


class Order(NamedTuple):
    """What to export. With no `sweeps`, a key works three and a GIF runs until values settle."""

    view: View
    blank: bool = False
    sweeps: int | None = None


class Format(NamedTuple):
    label: str
    group: str
    ending: str
    media_type: str
    write: Callable[[Order], bytes | str | Iterable[str]]


def order_for(mdp: MDP, policy: str, sweeps: int | None, blank: bool) -> Order:
    """The order for someone who has no page open, only a policy's name and a sweep."""
    showing = Showing.parse({"step": sweeps})
    if policy == "optimal":
        return Order(SolveView(Study(mdp), showing), blank, sweeps)
    study = Study(mdp)
    study.painted = policy_of(mdp, policy)
    return Order(PolicyView(study, showing.model_copy(update={"view": "policy"})), blank, sweeps)


def _world(order: Order) -> str:
    if not isinstance(order.view.mdp, GridMDP | EditedMDP):
        raise InputError("This MDP has no drawing to export as a world.")
    return write_world(order.view.mdp.world)


def _figure(order: Order) -> drawing.Drawing:
    view = order.view
    return draw_blank(view.board) if order.blank else draw_view(view, view.showing.step)


def _tikz(order: Order) -> str:
    figure = _figure(order)
    limits.require_at_most(len(figure.parts), MOST_TIKZ_SHAPES, "shapes for TeX to hold")
    return drawing.write_tikz(figure)


def _gif(order: Order) -> bytes:
    view = order.view
    limits.require_at_most(view.mdp.n_states, MOST_GIF_PLACES, "states for a GIF")
    showing = view.showing.model_copy(update={"step": 0, "by_cell": False, "topic": "convergence"})
    view = (PolicyView if view_type(showing) is PolicyView else SolveView)(view.study, showing)
    last = order.sweeps
    if last is None:
        errors = view.approach(view.run()).errors
        last = next(
            (step for step, error in enumerate(errors) if error < errors[0] / 200), len(errors) - 1
        )
    stride = max(math.ceil(last / GIF_FRAMES), 1)
    return drawing.write_gif(draw_view(view, step) for step in [*range(0, last, stride), last])


def _key(order: Order) -> str:
    return write_answer_key(order.view.mdp, KEY_SWEEPS if order.sweeps is None else order.sweeps)


def _transitions(order: Order) -> str:
    return tables.write_csv(tables.transitions_frame(order.view.mdp))


def _answer(frame_of: Callable[[Solution], pd.DataFrame]) -> Callable[[Order], str]:
    """The exact answer of the policy on show, whatever step the timeline is at."""

    def write(order: Order) -> str:
        solution = order.view.truth() or order.view.study.solution
        return tables.write_csv(frame_of(solution))

    return write


JSON, CSV = "application/json", "text/csv"
FORMATS = {
    "mdp": Format(
        "MDP file", "The problem", ".mdp.json", JSON, lambda order: write_mdp(order.view.mdp)
    ),
    "world": Format("World file", "The problem", ".world.json", JSON, _world),
    "csv": Format("Transitions", "The problem", ".csv", CSV, _transitions),
    "npz": Format(
        "NumPy arrays",
        "The problem",
        ".npz",
        "application/zip",
        lambda order: write_npz(order.view.mdp),
    ),
    "values": Format("Values", "The answer", ".values.csv", CSV, _answer(tables.values_frame)),
    "q": Format("Q", "The answer", ".q.csv", CSV, _answer(tables.q_frame)),
    "policy": Format("Policy", "The answer", ".policy.csv", CSV, _answer(tables.policy_frame)),
    "key": Format("Answer key", "The answer", ".md", "text/markdown", _key),
    "svg": Format(
        "SVG",
        "The picture",
        ".svg",
        "image/svg+xml",
        lambda order: drawing.write_svg(_figure(order)),
    ),
    "png": Format(
        "PNG", "The picture", ".png", "image/png", lambda order: drawing.write_png(_figure(order))
    ),
    "tikz": Format("TikZ", "The picture", ".tex", "application/x-tex", _tikz),
    "gif": Format("Animation", "The picture", ".gif", "image/gif", _gif),
}


def format_for(name: str | None, file_name: str = "") -> Format:
    """By name, or else by the ending of a file name, or else the MDP file."""
    by_ending = sorted(FORMATS.values(), key=lambda known: -len(known.ending))
    if name is None:
        return next(
            (known for known in by_ending if file_name.lower().endswith(known.ending)),
            FORMATS["mdp"],
        )
    named = {known.ending[1:]: known for known in by_ending} | {"json": FORMATS["mdp"]} | FORMATS
    if name.lower() not in named:
        raise InputError(f"{quoted(name)} is not a format{suggestion(name, FORMATS)}")
    return named[name.lower()]


def export(known: Format, order: Order) -> Iterable[bytes]:
    """The file in pieces. Any refusal comes before the first piece."""
    contents = known.write(order)
    if isinstance(contents, bytes):
        return [contents]
    return (piece.encode() for piece in ([contents] if isinstance(contents, str) else contents))
