"""The world: the document that people draw, save and share. Immutable, and validated once."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Discriminator, Field, StrictStr, Tag, field_validator, model_validator

from gridmdp.grid.tiles import (
    BUILT_IN,
    Action,
    Cell,
    Portal,
    Sensor,
    Slip,
    Tile,
    can_start,
    is_item,
    tide_of,
)
from gridmdp.mdp.painted import PolicyCell, read_policy
from gridmdp.support import limits
from gridmdp.support.arrays import Floats, Ints, Mask
from gridmdp.support.errors import InputError, quoted
from gridmdp.support.validation import WHOLE, Chance, FileModel, Reward

OTHER_CASE = {"s": "S", "g": "G", "h": "H", "V": "v"}
# Left out of a file at these values, so that it still opens wherever version 1 does.
UNUSED = {"period": 1, "max_speed": 0}


def _is_list_of_cells(start: object) -> bool:
    return isinstance(start, list | tuple) and any(isinstance(at, list | tuple) for at in start)


Start = Annotated[
    Annotated[Cell, Tag("one")] | Annotated[tuple[Cell, ...], Field(min_length=1), Tag("several")],
    Discriminator(lambda start: "several" if _is_list_of_cells(start) else "one"),
]


class World(FileModel):
    """A gridworld. Cells are [row, column], from 0 at the top left."""

    format: Literal["gridmdp.world"] = "gridmdp.world"
    version: Literal[1, 2] = 1
    name: StrictStr = ""
    notes: StrictStr = ""
    map: tuple[StrictStr, ...]
    tiles: dict[str, Tile] = {}
    start: Start | None = None
    gamma: Chance = 0.9
    actions: Annotated[tuple[Action, ...], Field(min_length=1)] = ("N", "E", "S", "W")
    slip: Slip = Slip()
    step_reward: Reward = 0
    bump_reward: Reward = 0
    reward_on: Literal["entry", "exit"] = "entry"
    period: Annotated[int, Field(strict=True, ge=1, le=limits.PERIOD), WHOLE] = 1
    max_speed: Annotated[int, Field(strict=True, ge=0, le=limits.SPEED), WHOLE] = 0
    sensor: Sensor | None = None
    policy: tuple[tuple[PolicyCell, ...], ...] | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.map), len(self.map[0])

    @cached_property
    def legend(self) -> dict[str, Tile]:
        """The tile of every character that this world knows, in character order."""
        return dict(sorted({**BUILT_IN, **self.tiles}.items()))

    @cached_property
    def tile_numbers(self) -> Ints:
        """Rows × columns of positions in `legend`."""
        text = "".join(self.map).encode("utf-32-le", "surrogatepass")
        codes = np.frombuffer(text, np.uint32).reshape(self.shape)
        known = np.array([ord(character) for character in self.legend])
        numbers = np.minimum(np.searchsorted(known, codes), len(known) - 1)
        for row, column in np.argwhere(known[numbers] != codes)[:1]:
            raise InputError(
                f"The map has the unknown character {quoted(self.map[row][column])} at cell "
                f"[{row}, {column}]; the known ones are {quoted(''.join(self.legend))}."
            )
        return numbers.astype(np.uint16)

    def where(self, test: Callable[[Tile], bool]) -> Mask:
        """Rows × columns: the cells whose tile passes a test."""
        return np.array([test(tile) for tile in self.legend.values()]).take(self.tile_numbers)

    def tile_at(self, row: int, column: int) -> Tile:
        return self.legend[self.map[row][column]]

    @cached_property
    def uses(self) -> Ints:
        """How many cells have each tile of `legend`."""
        return np.bincount(self.tile_numbers.ravel(), minlength=len(self.legend))

    @property
    def used_tiles(self) -> list[Tile]:
        return [tile for tile, used in zip(self.legend.values(), self.uses, strict=True) if used]

    @cached_property
    def has_layers(self) -> bool:
        """Whether a step can depend on more than the agent's cell."""
        items = any(map(is_item, self.tiles.values())) and any(map(is_item, self.used_tiles))
        return items or self.period > 1 or self.max_speed > 0

    @cached_property
    def start_cells(self) -> tuple[tuple[int, int], ...]:
        """Each is equally likely."""
        plain = self.where(can_start)
        if not plain.any():
            raise InputError("The map has no plain cell (floor, river or wind) to start in.")
        cells: Any = self.start
        if cells is None:
            # The character may have been given another meaning.
            marked = plain & (self.tile_numbers == list(self.legend).index("S"))
            cells = np.argwhere(marked).tolist() or divmod(int(plain.argmax()), self.shape[1])
        listed = cells if _is_list_of_cells(cells) else [cells]
        return tuple(dict.fromkeys((row, column) for row, column in listed))

    @cached_property
    def painted(self) -> Floats | None:
        """The painted policy as cells × actions, with zeros where it is blank."""
        if self.policy is None:
            return None
        rows, columns = self.shape
        if len(self.policy) != rows or any(len(row) != columns for row in self.policy):
            raise InputError(f"policy must have {rows} rows of {columns} cells, like the map.")
        cells = [cell for row in self.policy for cell in row]
        return read_policy(cells, self.actions, lambda n: f"cell {list(divmod(n, columns))}")

    def changed(self, **fields: Any) -> "World":
        """A validated copy with some fields replaced."""
        return World.parse({name: getattr(self, name) for name in self.model_fields_set} | fields)

    def to_data(self) -> dict[str, Any]:
        """The world file's contents, in the oldest version that can hold them."""
        data = self.model_dump(mode="json", exclude_none=True) | {"version": self._version_needed()}
        return {
            name: value for name, value in data.items() if value not in ("", {}, UNUSED.get(name))
        }

    def _version_needed(self) -> int:
        tiles = any(is_item(tile) or tide_of(tile) is not None for tile in self.tiles.values())
        marked = "".join(self.map).count("S") if "S" not in self.tiles else 0
        starts = max(marked, len(self.start_cells)) > 1 or _is_list_of_cells(self.start)
        return 2 if tiles or starts or self.has_layers or self.sensor else 1

    def __eq__(self, other: object) -> bool:
        return isinstance(other, World) and self.to_data() == other.to_data()

    def __hash__(self) -> int:
        return hash(self.map)

    @classmethod
    def _read_as_typed(cls, data: dict[str, Any]) -> dict[str, Any]:
        rows, tiles = data.get("map"), data.get("tiles", {})
        if isinstance(rows, list | tuple) and isinstance(tiles, dict):
            limits.require_at_most(len(tiles), limits.TILES, "tiles")
            if all(isinstance(row, str) for row in rows):
                return data | {"map": _tidy_rows(rows, tiles)}
        return data

    @field_validator("tiles")
    @classmethod
    def _single_characters(cls, tiles: dict[str, Tile]) -> dict[str, Tile]:
        for character in tiles:
            if len(character) != 1:
                raise InputError(f"{quoted(character)} is not a single character.")
        return tiles

    @field_validator("actions")
    @classmethod
    def _no_repeats(cls, actions: tuple[Action, ...]) -> tuple[Action, ...]:
        for number, action in enumerate(actions):
            if action in actions[:number]:
                raise InputError(f"{quoted(action)} is listed twice.")
        return actions

    @model_validator(mode="after")
    def _check_cells(self) -> Self:
        for cell in self.start_cells:
            self._require_plain(cell, "The start")
        for character, tile in self.tiles.items():
            if isinstance(tile, Portal):
                for target in tile.to:
                    self._require_plain(target, f"The target of portal {quoted(character)}")
        _ = self.painted
        return self

    def _require_plain(self, cell: tuple[int, int], what: str) -> None:
        (row, column), (rows, columns) = cell, self.shape
        if row >= rows or column >= columns:
            raise InputError(f"{what}, {quoted(list(cell))}, is off the {rows}×{columns} map.")
        if not can_start(tile := self.tile_at(row, column)):
            why = "which can only be walked to" if is_item(tile) else "not a plain cell"
            raise InputError(f"{what}, {list(cell)}, is a {tile.kind}, {why}.")


def _tidy_rows(rows: Iterable[str], defined: Iterable[str]) -> list[str]:
    """Rows without the spaces and odd letter case that typing leaves, unless those are tiles."""
    tidying = dict.fromkeys(" \t\r\n\u00a0", "") | OTHER_CASE
    for character in defined:
        tidying.pop(character, None)
    translation = str.maketrans(tidying)
    tidy = [kept for row in rows if (kept := row.translate(translation))]
    if not tidy:
        raise InputError("The map is empty.")
    limits.require_at_most(len(tidy), limits.SIDE, "rows")
    limits.require_at_most(len(tidy[0]), limits.SIDE, "columns")
    for number, row in enumerate(tidy):
        if len(row) != len(tidy[0]):
            raise InputError(
                f"Row {number} of the map has {len(row)} cells, but row 0 has {len(tidy[0])}."
            )
    return tidy
