"""The document that the canvas holds: a world file, or the MDP file of anything else."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from gridmdp.formats import emission_rows, files, mdp_file
from gridmdp.formats.exercise_file import lesson_in
from gridmdp.formats.listing import Listing, UnfinishedTableError
from gridmdp.formats.mdp_file import EditedMDP, MDPFile
from gridmdp.formats.sheets.legend import SPACE, Legend, parse_legend
from gridmdp.formats.sheets.maps import Map
from gridmdp.formats.sheets.reading import read_rows
from gridmdp.grid.compiler import GridMDP, compile_world
from gridmdp.grid.world import World
from gridmdp.mdp.model import MDP
from gridmdp.support import limits
from gridmdp.support.errors import InputError

MOST_CHOICES = 16


def document_of(opened: World | MDP) -> dict[str, Any]:
    mdp = _for_page(opened)
    if isinstance(mdp, GridMDP):
        return mdp.world.to_data()
    document = mdp_file.mdp_fields(mdp, list(mdp_file.listed_states(mdp)))
    document["transitions"] = list(mdp_file.transition_rows(mdp))
    if mdp.emissions:
        rows = emission_rows.to_rows(mdp.emissions)
        _require_room_to_emit(len(rows), len(mdp.emissions.names))
        document["emissions"] = list(emission_rows.as_listed(rows))
    return document


def mdp_of(document: object) -> MDP:
    if isinstance(document, dict) and "transitions" in document:
        # The canvas holds a table, even if edits have made it match its drawing again.
        file = MDPFile.parse(document)
        mdp = _for_page(mdp_file.read_table(file, lambda _: None))
        _require_room_to_emit(len(file.emissions), len(file.observations))
        return mdp
    return _for_page(files.read_document(document, lambda _: None, limits.PAGE_OUTCOMES))


@dataclass
class Opening:
    """What the page understood of a file, to be shown before it replaces the drawing."""

    document: dict[str, Any] | None = None
    error: str = ""
    """With a document, what the table editor is to mend."""
    notices: list[str] = field(default_factory=list)
    is_foreign: bool = False
    is_guess: bool = False
    """Whether a symbol or the layout could have been read in another way."""
    kinds: dict[str, str] = field(default_factory=dict)
    """The first meaning of each symbol that can be given another."""
    doubtful: list[str] = field(default_factory=list)
    lesson: dict[str, Any] | None = None
    """What to show with the document."""


def opening_of(data: bytes, name: str, chosen: dict[str, str]) -> Opening:
    """A map's symbols mean what they were first taken for, unless something else was `chosen`."""
    opening = Opening()

    def read(legend: Legend) -> files.Reading:
        opening.notices.clear()
        return files.interpret(data, name, legend, opening.notices.append, for_page=True)

    try:
        with files.named(name):
            reading = read({})
            if isinstance(reading, Map):
                reading.question()  # Refuses what is no map at all.
                meanings, doubts = reading.symbols.meanings, reading.symbols.doubts
                offered = (meanings if len(meanings) <= MOST_CHOICES else {}) | doubts
                opening.kinds = {symbol or SPACE: offer.kind for symbol, offer in offered.items()}
                opening.doubtful = [symbol or SPACE for symbol in doubts]
                reading = read(doubts | parse_legend(chosen)) if chosen else reading
            opening.lesson = lesson_in(data)
            opening.is_foreign = isinstance(reading, Map | Listing)
            opening.is_guess = opening.is_foreign and bool(opening.doubtful or opening.notices)
            opening.document = document_of(files.opened(reading, opening.notices.append))
    except UnfinishedTableError as error:
        opening.error = str(error)
        with suppress(InputError):
            opening.document = _within_room(error.draft())
    except InputError as error:
        opening.error = str(error)
    return opening


def pasted_table(text: str) -> dict[str, Any]:
    """Rows for the table editor, as a document that need not add up."""
    notices: list[str] = []
    return {
        "table": _within_room(read_rows(text, notices.append).draft()),
        "notice": " ".join(notices),
    }


def _within_room(draft: dict[str, Any]) -> dict[str, Any]:
    _require_room(len(draft["states"]), len(draft["actions"]), len(draft["transitions"]))
    _require_room_to_emit(len(draft.get("emissions", ())), len(draft.get("observations", ())))
    return draft


def drawing_of(mdp: MDP) -> World | None:
    return mdp.world if isinstance(mdp, GridMDP | EditedMDP) else None


def has_left_its_drawing(mdp: MDP) -> bool:
    return isinstance(mdp, EditedMDP)


def _for_page(opened: World | MDP) -> MDP:
    """The MDP of a document that is within the page's limits."""
    if isinstance(opened, World | GridMDP):
        rows, columns = (opened if isinstance(opened, World) else opened.world).shape
        limits.require_at_most(rows, limits.PAGE_SIDE, "rows for the page")
        limits.require_at_most(columns, limits.PAGE_SIDE, "columns for the page")
        most = limits.PAGE_OUTCOMES, limits.PAGE_LAYERED_STATES
        return compile_world(opened, *most) if isinstance(opened, World) else opened
    _require_room(opened.n_states, opened.n_actions, len(opened.reward))
    return opened


def _require_room(states: int, actions: int, transitions: int) -> None:
    limits.require_at_most(states, limits.PAGE_STATES, "states for the page")
    limits.require_at_most(transitions, limits.PAGE_TRANSITIONS, "transitions for the page")
    most = limits.PAGE_STATE_ACTIONS
    limits.require_at_most(states * actions, most, "states × actions for the page")


def _require_room_to_emit(emissions: int, observations: int) -> None:
    limits.require_at_most(emissions, limits.PAGE_EMISSIONS, "emissions for the page")
    limits.require_at_most(observations, limits.PAGE_STATES, "observations for the page")
