"""Opening any file that gridmdp reads, whatever it is called and however it was saved."""

import gc
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gridmdp.formats import npz
from gridmdp.formats.cassandra import is_cassandra, read_cassandra
from gridmdp.formats.json_text import parse_json
from gridmdp.formats.listing import Listing
from gridmdp.formats.mdp_file import read_mdp
from gridmdp.formats.sheets.legend import GivenLegend, Legend, parse_legend
from gridmdp.formats.sheets.maps import Map
from gridmdp.formats.sheets.reading import read_data, read_text
from gridmdp.grid.world import World
from gridmdp.mdp.model import MDP
from gridmdp.support import limits
from gridmdp.support.errors import InputError, Notify, quoted

Reading = World | MDP | Listing | Map
"""One of our own files, or what was understood of someone else's."""
OUR_FIELDS = {"format", "version", "map", "states", "transitions"}
BRIEF_BYTES = 50_000
JSON_OBJECT = re.compile(r'\s*\{\s*("|\}|$)')


def read_bytes(path: Path, most: int = limits.FILE_BYTES) -> bytes:
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            # A pipe has no size, so the limit applies to what is read as well.
            data = file.read(most + 1) if size <= most else b""
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    if max(size, len(data)) > most:
        raise InputError(f"{path}: The file is over the limit of {most // limits.MEGABYTE} MB.")
    return data


def decode(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        if b"\0" in data:
            raise InputError("This is not a text file; gridmdp opens JSON, CSV and maps.") from None
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"Line {line} is not UTF-8 text; save the file as UTF-8.") from None


def read_file(contents: Any, name: str, notify: Notify, legend: GivenLegend = None) -> World | MDP:
    """From a file's bytes, or from Python data. Errors and notices start with the name."""

    def notify_by_name(notice: str) -> None:
        notify(f"{name}: {notice}")

    meanings = parse_legend(legend)
    with named(name), _without_collecting():
        reading = interpret(contents, name, meanings, notify_by_name)
        if isinstance(reading, Map) and (question := reading.question()):
            raise InputError(question)
        return opened(reading, notify_by_name)


@contextmanager
def named(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (f"{name}: {error}",)
        raise


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Looking for cycles among a file's millions of rows would take longer than reading them."""
    if was_collecting := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def interpret(
    contents: Any, name: str, legend: Legend, notify: Notify, for_page: bool = False
) -> Reading:
    if isinstance(contents, bytes):
        if contents.startswith(npz.SIGNATURE):
            if for_page:
                return npz.read_npz(
                    contents, notify, limits.PAGE_FILE_BYTES, limits.PAGE_TRANSITIONS
                )
            return npz.read_npz(contents, notify, limits.UNPACKED_BYTES, limits.OUTCOMES)
        text, suffix = decode(contents), Path(name).suffix.lower()
        if not text or text.isspace():
            raise InputError("The file is empty.")
        if not JSON_OBJECT.match(text) and (suffix != ".json" or text.lstrip()[0] == "["):
            if is_cassandra(text):
                most = 2 * limits.PAGE_TRANSITIONS if for_page else limits.SHEET_CELLS
                return read_cassandra(text, notify, most)
            return read_text(text, legend, notify, is_csv=suffix in (".csv", ".tsv"))
        try:
            contents = parse_json(text)
        except InputError:
            if suffix == ".json" or any(f'"{field}"' in text for field in OUR_FIELDS):
                raise
            return read_text(text, legend, notify)  # A dictionary in Python.
    if isinstance(contents, Mapping) and _is_ours(contents):
        most = limits.PAGE_OUTCOMES if for_page else limits.OUTCOMES
        return read_document(_with_legend(dict(contents), legend), notify, most)
    return read_data(contents, legend, notify)


def is_brief(contents: bytes) -> bool:
    """Whether it is sure to be read in a moment. An archive or a `*` can stand for very much."""
    is_packed = contents.startswith(npz.SIGNATURE) or is_cassandra(
        contents[:BRIEF_BYTES].replace(b"\0", b"").decode("latin-1")
    )
    return len(contents) < BRIEF_BYTES and not is_packed


def opened(reading: Reading, notify: Notify) -> World | MDP:
    """A map opens as it was guessed."""
    if isinstance(reading, Map):
        return reading.world(notify)
    return reading.mdp(notify) if isinstance(reading, Listing) else reading


def _is_ours(data: Mapping[Any, Any]) -> bool:
    """As opposed to a dictionary from states to their transitions."""
    by_state = all(isinstance(v, Mapping) or isinstance(k, tuple) for k, v in data.items())
    is_numbered = all(str(key).isdigit() for key in data)
    return (
        not data or bool(OUR_FIELDS & data.keys()) or not (by_state or is_numbered or "P" in data)
    )


def _with_legend(data: dict[str, Any], legend: Legend) -> dict[str, Any]:
    """A legend adds to a world file's tiles."""
    rows, tiles = data.get("map"), data.get("tiles", {})
    if not (legend and isinstance(rows, list) and isinstance(tiles, dict)):
        return data
    for symbol, meaning in legend.items():
        places = [[n, str(row).find(symbol or " ")] for n, row in enumerate(rows)]
        if len(symbol) <= 1 and (used := [place for place in places if place[1] >= 0]):
            tiles = tiles | {symbol or " ": meaning.tile()}
            data = data | {"tiles": tiles} | ({"start": used[0]} if meaning.kind == "start" else {})
    return data


def read_document(
    data: object, notify: Notify, most_outcomes: int = limits.OUTCOMES
) -> World | MDP:
    if not isinstance(data, dict):
        raise InputError(f"Expected a JSON object with a map or transitions, not {quoted(data)}.")
    likely = "gridmdp.mdp" if "transitions" in data or "states" in data else "gridmdp.world"
    kind = data.get("format", likely)
    if kind == "gridmdp.exercise":
        return read_document(data.get("problem"), notify, most_outcomes)
    if kind == "gridmdp.answers":
        raise InputError(
            "This is a student's answer file; `gridmdp mark` and Mark homework read it."
        )
    if kind == "gridmdp.mdp":
        return read_mdp(data, notify, most_outcomes)
    if kind != "gridmdp.world":
        raise InputError(f"format is {quoted(kind)}, not 'gridmdp.world' or 'gridmdp.mdp'.")
    return World.parse(data)
