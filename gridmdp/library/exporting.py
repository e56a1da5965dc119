"""Files, data frames, and other packages' forms."""

import io
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gridmdp.formats import arrays
from gridmdp.library.sources import Source, compile_world
from gridmdp.mdp.model import MDP
from gridmdp.solver import solution as solver
from gridmdp.support.arrays import Floats
from gridmdp.support.curves import Curves

if TYPE_CHECKING:
    import pandas as pd

    from gridmdp.formats.gym_env import MDPEnv


def export(
    source: Source,
    to: str = "mdp",
    policy: str = "optimal",
    sweeps: int | None = None,
    blank: bool = False,
    labels: str = "rows",
    decimals: int | None = None,
    layer: Mapping[str, str] | None = None,
    beside: str | None = None,
    app: str | None = None,
) -> bytes:
    """A file's contents, in any format of `gridmdp export --to`, or of what `compare` gives."""
    from gridmdp.views import exports

    if isinstance(source, Curves):
        return b"".join(exports.export_curves(source, "csv" if to == "mdp" else to))
    known = exports.format_for(to)
    order = exports.order_for(
        known,
        compile_world(source),
        policy,
        sweeps,
        blank=blank,
        labels=labels,
        decimals=decimals,
        layer=layer,
        beside=beside,
        app=app,
    )
    return b"".join(exports.export(known, order))


class Frames(NamedTuple):
    values: "pd.DataFrame"
    q: "pd.DataFrame"
    policy: "pd.DataFrame"


def to_frames(solution: solver.Solution) -> Frames:
    from gridmdp.formats import tables

    solution.proved()
    kinds = tables.values_frame, tables.q_frame, tables.policy_frame
    return Frames(*(tables.with_categories(frame_of(solution)) for frame_of in kinds))


def to_quantecon(source: Source) -> tuple[Any, ...]:
    """The arguments of QuantEcon's `DiscreteDP`."""
    return arrays.to_quantecon(compile_world(source))


def to_mdptoolbox(source: Source) -> tuple[Any, Floats]:
    """`(P, R)` as pymdptoolbox takes them."""
    return arrays.to_mdptoolbox(compile_world(source))


def to_gymnasium(source: Source, render_mode: str | None = None) -> "MDPEnv":
    """A Gymnasium environment. This needs the `gymnasium` extra."""
    from gymnasium.envs.registration import EnvSpec

    from gridmdp.formats.gym_env import MDPEnv

    mdp = compile_world(source)
    recipe: dict[str, Any] = {"mdp": mdp, "picture": _picture, "render_mode": render_mode}
    env = MDPEnv(**recipe)
    env.spec = EnvSpec("gridmdp-v0", "gridmdp.formats.gym_env:MDPEnv", kwargs=recipe)
    return env


def _picture(mdp: MDP, state: int) -> Any:
    from PIL import Image

    from gridmdp.formats.drawing import write_png
    from gridmdp.render.board import Board
    from gridmdp.render.figure import draw_blank

    png = write_png(draw_blank(Board(mdp), state), zoom=1)
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"))
