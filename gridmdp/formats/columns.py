"""Long columns of numbers and names as text. Arrow does the work, and leaves the GIL free.

Arrow takes a while to import, so only a writer that is at work imports this module.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gridmdp.formats.json_text import json_number
from gridmdp.grid.cells import Cells
from gridmdp.mdp.states import StateSpace
from gridmdp.support.arrays import Floats, Mask
from gridmdp.support.attention import checkpoint, paced

ROWS_PER_PIECE, NAME_BYTES_PER_PIECE = 32_768, 4_000_000

Texts = pa.Array
Column = NDArray[Any] | Texts


def texts(strings: Sequence[str]) -> Texts:
    return pa.array(strings, pa.string())


def joined(*parts: Column | str) -> Texts:
    """Row by row. A plain string is in every row, and numbers are as Python writes them."""
    return pc.binary_join_element_wise(*map(_written, parts), "", null_handling="skip")


def either(chosen: Mask, text: str, otherwise: Column | str) -> Texts:
    return pc.if_else(chosen, text, _written(otherwise))


def rows_text(*parts: Column | str) -> Iterator[str]:
    """All that `joined` gives, end to end, in pieces."""
    count = max(len(part) for part in parts if not isinstance(part, str))
    named = (part.dictionary for part in parts if isinstance(part, pa.DictionaryArray))
    widest = sum(pc.max(pc.binary_length(names)).as_py() or 0 for names in named)
    size = min(NAME_BYTES_PER_PIECE // (widest + 1) + 1, ROWS_PER_PIECE)
    for first in range(0, count, size):
        checkpoint()
        span = slice(first, first + size)
        rows = joined(*(part if isinstance(part, str) else part[span] for part in parts))
        _, offsets, letters = rows.buffers()
        yield str(letters[: np.frombuffer(offsets, np.int32)[len(rows)]], "utf-8")


def state_names(states: StateSpace) -> Texts:
    """`states.name` of every state. A world can have millions, so those are named all at once."""
    if not (isinstance(states, Cells) and states.shape and states.labels == "rows"):
        return texts([states.name(state) for state in paced(range(len(states)))])
    rows, columns = np.divmod(states.positions, states.shape[1])
    layers = [f" {states.layer_name(layer)}".rstrip() for layer in paced(range(states.n_layers))]
    names = joined("(", rows, ", ", columns, ")", texts(layers).take(states.layers))
    return either(states.positions < 0, "end", names)


def _written(part: Column | str) -> Texts | str:
    if isinstance(part, str):
        return part
    if not isinstance(part, np.ndarray):
        return part.cast(pa.string())
    if part.dtype == np.bool_:
        return texts(["False", "True"]).take(part.view(np.uint8))
    if part.dtype.kind != "f":
        return pa.array(part).cast(pa.string())
    # Most columns repeat a few numbers. Their bits tell the two zeros apart.
    coded = pa.array(part.astype(np.float64, copy=False).view(np.int64)).dictionary_encode()
    return _shortest(coded.dictionary.to_numpy().view(np.float64)).take(coded.indices)


def _shortest(numbers: Floats) -> Texts:
    """The fewest digits that read back exactly."""
    # Outside these ranges, Arrow has the same digits as Python but not the same notation.
    sizes = np.abs(numbers)
    is_alike = (sizes < 1e-9) | ((sizes >= 1e-4) & (sizes < 1e9))
    is_other = ~is_alike | (numbers == np.floor(numbers))
    others = [str(number and json_number(number)) for number in numbers[is_other].tolist()]
    return pc.replace_with_mask(pa.array(numbers).cast(pa.string()), is_other, texts(others))
