"""Long columns of numbers and names as text. Arrow does the work, and leaves the GIL free.

Arrow takes a while to import, so only a writer that is at work imports this module.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, TypeAlias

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

Texts: TypeAlias = pa.Array
Column: TypeAlias = NDArray[Any] | Texts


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
    """The fewest digits that read back exactly, with Arrow's notation changed to Python's.

    pandas would read 0.0 written as 0 as an integer, and drop digits after many leading zeros.
    """
    sizes = np.abs(numbers)
    written = pa.array(sizes).cast(pa.string())
    for chosen, rewrite in (
        ((sizes == np.floor(sizes)) & (sizes < 1e9), lambda some: joined(some, ".0")),
        ((sizes >= 1e-5) & (sizes < 1e-4), partial(_scientific, 5)),
        ((sizes >= 1e-6) & (sizes < 1e-5), partial(_scientific, 6)),
        ((sizes >= 1e-9) & (sizes < 1e-6), lambda some: pc.binary_replace_slice(some, -1, -1, "0")),
        (
            ~(sizes < 1e9),
            lambda some: texts([str(json_number(float(n))) for n in some.to_pylist()]),
        ),
    ):
        if chosen.any():
            written = pc.replace_with_mask(written, chosen, rewrite(written.filter(chosen)))
    is_negative = np.signbit(numbers) & ~np.isnan(numbers)
    return joined(either(is_negative, "-", ""), written) if is_negative.any() else written


def _scientific(power: int, decimals: Texts) -> Texts:
    digits = pc.binary_replace_slice(pc.ascii_ltrim(decimals, "0."), 1, 1, ".")
    return joined(pc.ascii_rtrim(digits, "."), f"e-0{power}")
