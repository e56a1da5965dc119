"""A list of steps that were taken, as a CSV or as typed from an exam paper."""

import csv
import functools
import io
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from gridmdp.formats.sheets.cells import Row, amount_in, is_number, name_in
from gridmdp.formats.sheets.splitting import split
from gridmdp.formats.sheets.transitions import (
    ACTION,
    COST,
    DONE,
    NEXT,
    REWARD,
    STATE,
    TRUTH,
    roles_of,
)
from gridmdp.support import limits
from gridmdp.support.errors import InputError, quoted

EPISODE = "episode"
EPISODE_HEADING = re.compile(r"(?i)(ep(isode)?|trial|trajectory|run)[ _]?(no\.?|number|id|#)?")
EPISODE_TITLE = re.compile(r"(?i)[#\s]*(episode|trial|trajectory)\s*#?\d+\s*(:|[,;\s]*$)")
CELL = re.compile(r"[(\[]\s*(-?\d+)\s*[,; ]\s*(-?\d+)\s*[)\]]")
BULLET = re.compile(r"^\s*(?:[-*•–]|\(?\d+[.):]|[Ss]tep \d+[.:]?)\s+(?=\S)")
TUPLE = re.compile(r"[(\[<⟨]([^()\[\]<>⟨⟩]*)[)\]>⟩]")
# How steps without headings may be laid out, by the number of cells.
LAYOUTS = {
    4: ((STATE, ACTION, NEXT, REWARD), (STATE, ACTION, REWARD, NEXT)),
    3: ((STATE, NEXT, REWARD), (STATE, REWARD, NEXT)),
}
HOW = "Write each step as state, action, next state, reward, and quote a name that has a comma."
JOINER = "\N{INVISIBLE SEPARATOR}"  # Keeps a cell's two numbers together while lines are split.


class Entry(NamedTuple):
    line: int
    state: str
    action: str
    next_state: str
    reward: float
    episode: tuple[int, str]
    done: bool


def text_of(steps: Any) -> str:
    """From a data frame, or from rows that are sequences or dictionaries."""
    if hasattr(steps, "to_csv"):
        return steps.to_csv(index=False, header=type(steps.columns).__name__ != "RangeIndex")
    rows, file = list(steps) if isinstance(steps, Iterable) else [steps], io.StringIO()
    if rows and all(isinstance(row, Mapping) for row in rows):
        rows = [list(rows[0]), *([row.get(key, "") for key in rows[0]] for row in rows)]
    for number, row in enumerate(rows, 1):
        if isinstance(row, str) or not isinstance(row, Iterable):
            raise InputError(f"Row {number} is {quoted(row)}, not a step. {HOW}")
    csv.writer(file, lineterminator="\n").writerows(rows)
    return file.getvalue()


def read_steps(text: str) -> list[Entry]:
    lines, sources, titles = _one_step_a_line(text)
    if not any(lines):
        raise InputError(f"There are no steps. {HOW}")
    sheet = split("\n".join(lines), is_csv=False)
    rows = [row for row in sheet.rows if any(row.cells)]
    limits.require_at_most(len(rows) - 1, limits.LISTED_STEPS, "steps")
    episodes = [titles[row.line - 1] for row in rows]
    with_cells, name = functools.cache(_with_cells), functools.cache(name_in)
    rows = [Row(sources[row.line - 1], [*map(with_cells, row.cells)]) for row in rows]
    columns, marks = _headings(rows[0]), sheet.thousands_marks()
    first = 1 if columns else 0
    if not rows[first:]:
        raise InputError("There are headings, but no steps under them.")
    width = len(rows[0].cells) if columns else None
    columns = columns or _layout(rows)
    entries, label = [], ""
    for row, title in zip(rows[first:], episodes[first:], strict=True):
        if row.cells == rows[0].cells and first:
            continue
        if any(row.cells[width or len(columns) :]):
            raise InputError(f"Line {row.line} has too many cells. {HOW}")
        cells = {role: "".join(row.cells[at : at + 1]) for role, at in columns.items()}
        for role in (STATE, ACTION, REWARD, COST):
            if cells.get(role) == "":
                raise InputError(f"Line {row.line} has no {role}.")
        if (done := TRUTH.get(cells.get(DONE, "").lower())) is None:
            raise InputError(f"{row.place(columns[DONE])}, not true or false.")
        paid, sign = (columns[COST], -1) if COST in columns else (columns[REWARD], 1)
        # An empty cell repeats the one above, as merged ones do.
        label = cells.get(EPISODE) or label
        state, action, after = (name(cells.get(role, "")) for role in (STATE, ACTION, NEXT))
        reward = sign * amount_in(row, paid, marks) + 0.0
        entries.append(
            Entry(row.line, state, action, after, reward, (title, label), done or not after)
        )
    return entries


def _one_step_a_line(text: str) -> tuple[list[str], list[int], list[int]]:
    """With the line that each came from, and how many titles such as "Episode 2" precede it."""
    limits.require_at_most(len(text), limits.MAP_BYTES, "characters for a list of steps")
    written = re.split("\r\n?|\n", text.lstrip("\ufeff"))
    # Each step has a reward, so this is a quick floor. One line is allowed for headings.
    with_digits = filter(re.compile("[0-9]").search, written)
    fewest = sum(not EPISODE_TITLE.match(line) for line in with_digits) - 1
    limits.require_at_most(fewest, limits.LISTED_STEPS, "steps")
    lines, sources, titles, count = [], [], [], 0
    for number, line in enumerate(written, 1):
        if title := EPISODE_TITLE.match(line):
            line, count = line[title.end() :], count + 1
        line = CELL.sub(lambda cell: JOINER.join(("", *cell.groups())), BULLET.sub("", line))
        is_tuples = line.strip() and not TUPLE.sub("", line).strip(" \t,;[]")
        for part in TUPLE.findall(line) if is_tuples else [line]:
            lines.append(
                re.sub(r"""(?<![\w′’])'([^',]*)'(?![\w])""", r"\1", part) if is_tuples else part
            )
            sources.append(number)
            titles.append(count)
    return _unrolled([line if line.strip() else "" for line in lines], sources, titles)


def _unrolled(
    lines: list[str], sources: list[int], titles: list[int]
) -> tuple[list[str], list[int], list[int]]:
    """If each line is a whole episode, as s, a, r, s′, a′, … or as s, r, s′, r′, …: its steps."""
    rows = [[cell.strip() for cell in line.split(",") if cell.strip()] for line in lines]
    for size in (3, 2):
        fits = all(
            len(row) % size < 2
            and all(is_number(cell) == (n % size == size - 1) for n, cell in enumerate(row))
            for row in rows
        )
        if fits and any(len(row) > 4 or len(row) == size == 2 for row in rows):
            steps = [
                ([*row[at : at + size - 1], "".join(row[at + size :][:1]), row[at + size - 1]], n)
                for n, row in enumerate(rows)
                for at in range(0, len(row) - 1, size)
            ]
            heading = ",".join(LAYOUTS[size + 1][0])
            numbers = [0, *(n for _, n in steps)]
            return (
                [heading, *(",".join(s) for s, _ in steps)],
                [sources[n] for n in numbers],
                numbers,
            )
    return lines, sources, titles


def _with_cells(cell: str) -> str:
    return re.sub(rf"{JOINER}(-?\d+){JOINER}(-?\d+)", r"(\1, \2)", cell)


def _headings(row: Row) -> dict[str, int]:
    """By role, or empty if this row is a step."""
    if any(map(is_number, row.cells)):
        return {}
    roles = roles_of(row.cells)
    roles = [
        EPISODE if EPISODE_HEADING.fullmatch(cell) else role
        for cell, role in zip(row.cells, roles, strict=True)
    ]
    columns: dict[str, int] = {}
    for column, role in enumerate(roles):
        is_read = role in (STATE, ACTION, NEXT, REWARD, COST, DONE, EPISODE)
        if is_read and columns.setdefault(str(role), column) != column:
            raise InputError(f"{row.place(column)}, a second heading for the {role}.")
    if len(columns) < 2:
        raise InputError(f"Line {row.line} has no reward, and is not a row of headings. {HOW}")
    for role in (STATE, NEXT, COST if COST in columns else REWARD):
        if role not in columns:
            raise InputError(f"Line {row.line} has no heading for the {role}.")
    return columns


def _layout(rows: list[Row]) -> dict[str, int]:
    """Rewards are numbers. If states are too, the layout is the one whose steps join up."""
    layouts = LAYOUTS.get(max(i for i, cell in enumerate(rows[0].cells, 1) if cell))
    if not layouts:
        raise InputError(f"Line {rows[0].line} has {len(rows[0].filled)} cells. {HOW}")

    def column(layout: tuple[str, ...], role: str) -> list[str]:
        return ["".join(row.cells[layout.index(role) :][:1]) for row in rows]

    def links(layout: tuple[str, ...]) -> int:
        return sum(map(str.__eq__, column(layout, NEXT), column(layout, STATE)[1:]))

    fitting = [layout for layout in layouts if is_number(column(layout, REWARD)[0])]
    if len(fitting) == 2 and links(fitting[0]) == links(fitting[1]):
        raise InputError(
            "The reward and the next state could be either of two columns; "
            "add a line of headings, such as: state, action, next_state, reward."
        )
    return {role: at for at, role in enumerate(max(fitting or layouts[:1], key=links))}
