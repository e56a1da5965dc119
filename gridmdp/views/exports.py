"""Every format that the page and `gridmdp export` write."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from operator import methodcaller
from typing import Any, NamedTuple

import pandas as pd

from gridmdp.formats import drawing, tables
from gridmdp.formats.answer_key import (
    MOST_TERMS,
    method_in_words,
    require_room_for_key,
    write_answer_key,
)
from gridmdp.formats.documents import drawing_of
from gridmdp.formats.mdp_file import write_mdp
from gridmdp.formats.npz import write_npz
from gridmdp.formats.world_file import write_world
from gridmdp.mdp.model import MDP
from gridmdp.render.figure import draw_frame, draw_handout, require_drawable
from gridmdp.render.plot import draw_curves
from gridmdp.render.scene import Data
from gridmdp.solver.policies import policy_of
from gridmdp.support import limits
from gridmdp.support.curves import Curves
from gridmdp.support.errors import InputError, quoted, suggestion
from gridmdp.support.work import Work
from gridmdp.views import pages
from gridmdp.views.registry import view_of
from gridmdp.views.showing import Showing
from gridmdp.views.study import Study
from gridmdp.views.view import View

KEY_SWEEPS = 3
GIF_FRAMES = 40
MOST_GIF_PLACES = 100 * 100
MOST_TIKZ_SHAPES = 12_000
PROBLEM, NUMBERS, PICTURE = "The problem", "The numbers", "The picture"

OPTIONS = "policy", "sweeps"
FOR_READING = *OPTIONS, "labels", "decimals"
FOR_FIGURES = *FOR_READING, "layer", "beside"
Contents = bytes | str | Iterable[str]


class Order(NamedTuple):
    """What to export. With no `sweeps`, a key works three and a GIF runs to its view's end."""

    view: View[Any]
    blank: bool = False
    sweeps: int | None = None
    app: str = ""
    """The address of a hosted app, for a lesson to link to."""


class Format(NamedTuple):
    label: str
    group: str
    ending: str
    media_type: str
    write: Callable[[Order], Contents]
    options: tuple[str, ...] = ()
    holds: Callable[[View[Any]], str] = lambda _: ""
    """What the file will contain, in words, given what is on show."""

    def described(self, name: str) -> Data:
        return {"name": name, "label": self.label, "group": self.group, "ending": self.ending}


def order_for(
    known: Format,
    mdp: MDP,
    policy: str,
    sweeps: int | None,
    *,
    blank: bool,
    labels: str,
    decimals: int | None,
    layer: Mapping[str, str] | None = None,
    beside: str | None = None,
    app: str | None = None,
) -> Order:
    """The order for someone who has no page open, only a policy's name and a sweep."""
    given = {"policy": policy != "optimal", "sweeps": sweeps is not None, "blank": blank}
    given |= {"labels": labels != "rows", "decimals": decimals is not None}
    given |= {"layer": bool(layer), "beside": beside is not None, "app": bool(app)}
    for option in given:
        if given[option] and option not in known.options:
            raise InputError(f"The option '{option}' does not apply to a {known.ending} file.")
    limits.require_between(sweeps or 0, 0, limits.PAGE_SWEEPS, "sweeps for an export")
    if given["policy"]:
        mdp = replace(mdp, painted=policy_of(mdp, policy))
    view = "policy" if given["policy"] else "solve"
    facets = dict(mdp.labelled("xy" if labels == "xy" else "rows").states.facets)
    for name in filter(None, [beside, *(layer or ())]):
        if name not in facets:
            hint = suggestion(name, facets) if facets else "."
            raise InputError(f"Its layers do not differ in {quoted(name)}{hint}")
    for name, value in (layer or {}).items():
        if value not in facets[name]:
            raise InputError(f"{name} is never {quoted(value)}{suggestion(value, facets[name])}")
    shown = {"labels": labels, "decimals": decimals, "layer": dict(layer or {}), "beside": beside}
    showing = Showing.parse({"view": view, "step": sweeps} | shown)
    return Order(view_of(Study(mdp), showing), blank, sweeps, app or "")


def on_offer(view: View[Any]) -> Data:
    """What the Export dialog lists."""
    formats = [
        known.described(name) | {"holds": known.holds(view)}
        for name, known in FORMATS.items()
        if name != "world" or drawing_of(view.mdp)
    ]
    formats += [k.described(name) | {"holds": ""} for name, k in CURVES.items() if view.has_curves]
    formats += [OWN_TABLE.described("table") | {"holds": view.table_in_words}] * bool(
        view.table_in_words
    )
    step = view.showing.step if view.timeline()[0] == "sweep" else None
    worked = {"sweeps": min(step or KEY_SWEEPS, 20), "most_sweeps": MOST_TERMS}
    return {"formats": formats} | ({} if view.key_in_words else worked)


def _world(mdp: MDP) -> str:
    if not (world := drawing_of(mdp)):
        raise InputError("This MDP has no drawing to export as a world.")
    return write_world(world)


def _picture(view: View[Any], step: int | None, blank: bool) -> drawing.Drawing:
    if blank:
        return draw_handout(view.board)
    require_drawable(view.board)  # Before anything is solved.
    frames = [view.backdrop(), view.frame(step)]
    return draw_frame(view.board, frames, view.scale(), view.showing, view.heading(step))


def _tikz(figure: drawing.Drawing) -> str:
    count = sum(one.numbers.size if isinstance(one, drawing.Mosaic) else 1 for one in figure.parts)
    limits.require_at_most(count, MOST_TIKZ_SHAPES, "shapes for TeX to hold")
    return drawing.write_tikz(figure)


def _gif(order: Order) -> bytes:
    from gridmdp.formats.gif import write_gif  # Pillow is slow to import.

    view = order.view.showing_instead(step=0, beat=0, revealed=())
    limits.require_at_most(view.mdp.n_states, MOST_GIF_PLACES, "states for a GIF")
    require_drawable(view.board)
    last = view.last_animated_step() if order.sweeps is None else order.sweeps
    # A run that tends to a limit ends on it, unless it was told where to stop.
    has_limit = view.timeline()[1] and view.traits().plays_to_limit
    end = None if order.sweeps is None and has_limit else last
    steps = [*range(0, last, max(math.ceil(last / GIF_FRAMES), 1)), end]

    def animating() -> Work[bytes]:
        unhurried, pictures = replace(view, deadline=math.inf), []
        for step in steps[: 1 if order.blank else None]:
            moment = unhurried.showing_instead(step=step)
            pictures.append(_picture(moment, step, order.blank))
            yield len(pictures) / len(steps)
        return write_gif(pictures)

    return view.job(("gif", view.showing.model_dump_json(), order.blank, last, end), animating)


def _gif_in_words(view: View[Any]) -> str:
    return f"This view, by {view.timeline()[0] or 'step'}"


def _key(order: Order) -> str:
    if order.view.key_in_words:
        return order.view.worked_key()
    sweeps = KEY_SWEEPS if order.sweeps is None else order.sweeps
    view, shown = order.view, order.view.showing
    require_room_for_key(view.mdp, sweeps)  # Before anything is solved.
    truth, in_place = view.truth().proved(), view.sweeps_in_place()
    return write_answer_key(truth, sweeps, in_place, shown.labels, shown.decimals)


def _key_in_words(view: View[Any]) -> str:
    return view.key_in_words or method_in_words(view.truth(), view.sweeps_in_place()).capitalize()


def _transitions(mdp: MDP) -> Iterable[str]:
    return tables.write_csv(tables.transitions_frame(mdp))


def _problem(label: str, ending: str, media_type: str, write: Callable[[MDP], Contents]) -> Format:
    return Format(label, PROBLEM, ending, media_type, lambda order: write(order.view.mdp))


def _table(label: str, frame_of: Callable[[tables.Answer], pd.DataFrame]) -> Format:
    def write(order: Order) -> Contents:
        return tables.write_csv(frame_of(order.view.numbers()))

    ending, holds = f".{label.lower()}.csv", methodcaller("numbers_in_words")
    return Format(label, NUMBERS, ending, "text/csv", write, OPTIONS, holds)


def _figure(label: str, ending: str, media_type: str, save: Callable[..., Contents]) -> Format:
    def write(order: Order) -> Contents:
        return save(_picture(order.view, order.view.showing.step, order.blank))

    options = (*FOR_FIGURES, "blank")
    return Format(label, PICTURE, ending, media_type, write, options, lambda _: "As on show")


def _curves(label: str, ending: str, media_type: str) -> Format:
    def write(order: Order) -> Contents:
        return CURVE_WRITERS[ending](order.view.curves())

    return Format(label, "The curves", f".curves.{ending}", media_type, write)


CURVE_WRITERS: dict[str, Callable[[list[Curves]], Contents]] = {
    "csv": lambda plots: tables.write_csv(tables.curves_frame(plots)),
    "svg": lambda plots: drawing.write_svg(draw_curves(plots)),
    "png": lambda plots: drawing.write_png(draw_curves(plots)),
    "tex": lambda plots: _tikz(draw_curves(plots)),
}
CURVES = {
    "curves-csv": _curves("Curves", "csv", "text/csv"),
    "curves-svg": _curves("Chart", "svg", "image/svg+xml"),
    "curves-png": _curves("Chart", "png", "image/png"),
    "curves-tikz": _curves("Chart", "tex", "application/x-tex"),
}
OWN_TABLE = Format(
    "This view",
    NUMBERS,
    ".view.csv",
    "text/csv",
    lambda order: tables.write_csv(order.view.own_table()),
)
FORMATS = {
    "mdp": _problem("MDP file", ".mdp.json", "application/json", write_mdp),
    "world": _problem("World file", ".world.json", "application/json", _world),
    "csv": _problem("Transitions", ".csv", "text/csv", _transitions)._replace(
        holds=lambda view: "Without the emissions" if view.mdp.emissions else ""
    ),
    "npz": _problem("NumPy arrays", ".npz", "application/zip", write_npz),
    "values": _table("Values", tables.values_frame),
    "q": _table("Q", tables.q_frame),
    "policy": _table("Policy", tables.policy_frame),
    "key": Format("Answer key", NUMBERS, ".md", "text/markdown", _key, FOR_READING, _key_in_words),
    "svg": _figure("SVG", ".svg", "image/svg+xml", drawing.write_svg),
    "png": _figure("PNG", ".png", "image/png", drawing.write_png),
    "tikz": _figure("TikZ", ".tex", "application/x-tex", _tikz),
    "gif": Format("Animation", PICTURE, ".gif", "image/gif", _gif, FOR_FIGURES, _gif_in_words),
    "html": Format(
        "Lesson",
        "A page that needs no server",
        ".html",
        "text/html",
        lambda order: pages.WRITERS["html"](order),
        (*FOR_FIGURES, "app"),
        lambda _: "This view, to step through and inspect",
    ),
}
FOREIGN_ENDINGS = (".pdf", ".jpg", ".jpeg", ".eps", ".xlsx", ".docx", ".npy", ".pkl")


def format_for(name: str | None, file_name: str = "") -> Format:
    """By name, or else by the ending of a file name, or else the MDP file."""
    by_ending = sorted(FORMATS.values(), key=lambda known: -len(known.ending))
    if name is None:
        if file_name.lower().endswith(FOREIGN_ENDINGS):
            raise InputError(f"{file_name}: The formats are {', '.join(FORMATS)}.")
        matching = (known for known in by_ending if file_name.lower().endswith(known.ending))
        return next(matching, FORMATS["mdp"])
    named = (
        {known.ending[1:]: known for known in by_ending}
        | {"json": FORMATS["mdp"], "table": OWN_TABLE}
        | FORMATS
        | CURVES
    )
    if name.lower() not in named:
        raise InputError(f"{quoted(name)} is not a format{suggestion(name, FORMATS)}")
    return named[name.lower()]


def export(known: Format, order: Order) -> Iterable[bytes]:
    """The file in pieces. Any refusal comes before the first piece."""
    return _pieces(known.write(order))


def export_curves(curves: Curves, to: str) -> Iterable[bytes]:
    if (ending := {"tikz": "tex"}.get(to.lower(), to.lower())) not in CURVE_WRITERS:
        raise InputError(f"Curves are written as csv, svg, png or tikz, not {quoted(to)}.")
    return _pieces(CURVE_WRITERS[ending]([curves]))


def _pieces(contents: Contents) -> Iterable[bytes]:
    if isinstance(contents, bytes):
        return [contents]
    return (piece.encode() for piece in ([contents] if isinstance(contents, str) else contents))
