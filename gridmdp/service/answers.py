"""What the canvas can ask. Each question carries the whole document, so any server can answer.

A question is up to three lines of JSON: the question itself, the document, and a pinned document.
"""

import logging
import re
import time
from collections.abc import Callable
from contextlib import nullcontext
from itertools import islice
from typing import Annotated, Any, Literal

from pydantic import Field, StrictStr

from gridmdp.formats.documents import pasted_table
from gridmdp.formats.files import is_brief
from gridmdp.formats.json_text import parse_message
from gridmdp.formats.mdp_file import Pixels
from gridmdp.homework.drafting import describe_draft
from gridmdp.render.diagram import lay_out
from gridmdp.render.scene import Data
from gridmdp.service import homework, stored
from gridmdp.service.cache import study_of
from gridmdp.service.patches import scene_since
from gridmdp.service.wire import pack
from gridmdp.support import limits
from gridmdp.support.attention import apart
from gridmdp.support.errors import InputError
from gridmdp.support.validation import Index, Model
from gridmdp.support.work import StillWorking
from gridmdp.views import exports
from gridmdp.views.registry import view_of
from gridmdp.views.showing import Showing
from gridmdp.views.view import View

SLICE_SECONDS = 0.12
FRAME_BYTES = 1_500_000


class Question(Model):
    ask: Literal[
        "scene", "frames", "card", "panel", "edit", "share", "formats", "export", "open", "restore",
        "paste", "diagram", "exercise", "hand-out",
    ]  # fmt: skip
    showing: Showing = Showing()
    without: tuple[Literal["policy", "pinned"], ...] = ()
    """What the canvas has, but left out."""
    since: Annotated[StrictStr, Field(max_length=100)] | None = None
    """The tag of a scene that the canvas has. With None, it wants no patches now or later."""
    count: Annotated[Index, Field(le=256)] = 1
    """Frames, from the step on show."""
    stride: Annotated[Index, Field(le=limits.PAGE_EPISODES)] = 1
    name: StrictStr = ""
    """A format, an edit, the page's address, a link's fragment or pasted rows."""
    blank: bool = False
    app: Annotated[StrictStr, Field(max_length=2000)] = ""
    sweeps: Annotated[Index, Field(le=limits.PAGE_SWEEPS)] | None = None
    stored: dict[str, Any] = {}
    points: Annotated[list[tuple[Pixels, Pixels]], Field(max_length=limits.DIAGRAM_STATES)] = []
    """Where a diagram's states are, part of the way through a drag."""


def answer(message: bytes) -> Data:
    """An answer with "working" is not ready, and asking again carries the work on."""
    text, document, pinned = [*message.split(b"\n", 2), b"", b""][:3]
    question = Question.parse(parse_message(text))
    if question.ask == "open":
        return stored.opened_link(question.name)
    if question.ask == "restore":
        return stored.restored(question.stored)
    if question.ask == "paste":
        return apart(question.name, pasted_table, brief=is_brief(question.name.encode()))
    deadline = time.monotonic() + SLICE_SECONDS
    with study_of(document) as study, study_of(pinned) if pinned else nullcontext() as other:
        view = view_of(study, question.showing, deadline, other)
        if needs := [part for part in view.traits().reads if part in question.without]:
            return {"needs": needs}
        try:
            return ANSWERS[question.ask](view, question)
        except StillWorking as working:
            return {"working": working.progress, "stop": view.control.keyed(view.on_stop())}


def likely_outcomes(message: bytes) -> int:
    """A first guess. A table takes bytes for each outcome, and a map has several to a character."""
    rows = re.search(rb'"map": ?\[[^]]*', message)
    return max(len(message), 4 * len(rows[0]) if rows else 0)


def refusal(error: Exception) -> bytes:
    """What the canvas is told when there is no answer."""
    problem = str(error)
    if not isinstance(error, InputError):
        logging.getLogger(__name__).error("Could not answer the canvas", exc_info=error)
        problem = "gridmdp failed to work this out. Your drawing is safe."
    return b"".join(pack({"error": problem}))


def _scene(view: View[Any], question: Question) -> Data:
    return view.scene() if question.since is None else scene_since(view, question.since)


def _frames(view: View[Any], question: Question) -> Data:
    frames, size = [], 0
    try:
        for frame in islice(view.frames(question.stride), question.count):
            frames.append(view.placed(frame))
            size += sum(getattr(layer, "nbytes", 0) for layer in frames[-1].values())
            if size > FRAME_BYTES or time.monotonic() > view.deadline - SLICE_SECONDS / 2:
                break
    except StillWorking:
        if not frames:
            raise
    return {"frames": frames}


def _diagram(view: View[Any], question: Question) -> Data:
    board = view.board
    return {"diagram": lay_out(board.mdp, question.points) if board.kind == "diagram" else None}


def _export(view: View[Any], question: Question) -> Data:
    known = exports.format_for(question.name)
    for study in filter(None, (view.study, view.pinned)):
        study.stand_alone()
    order = exports.Order(view, question.blank, question.sweeps, question.app)
    contents = exports.export(known, order)
    return {"contents": iter(contents), "ending": known.ending, "type": known.media_type}


ANSWERS: dict[str, Callable[[View[Any], Question], Data]] = {
    "scene": _scene,
    "frames": _frames,
    "card": lambda view, _: {"card": view.card()},
    "diagram": _diagram,
    "panel": lambda view, _: vars(view.panel()),
    "edit": lambda view, question: view.edited(question.name),
    "share": lambda view, question: stored.link_to(view, question.name),
    "formats": lambda view, _: exports.on_offer(view),
    "export": _export,
    "exercise": lambda view, _: describe_draft(view),
    "hand-out": lambda view, question: homework.saved(view, question.name),
}
