"""Names for the array types that pass between modules."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[Any]  # Of any width: tables use uint32, and policies need -1.
Mask = NDArray[np.bool_]

EPSILON = float(np.finfo(np.float64).eps)
SMALLEST_VALUE = 1e-300  # Smaller values count as zero.


def starts_of(counts: Ints | Mask) -> Ints:
    """Where each run begins when runs of these lengths are laid end to end, then the total."""
    starts = np.zeros(len(counts) + 1, np.uint32)
    np.cumsum(counts, out=starts[1:])
    return starts


def owners_of(starts: Ints) -> Ints:
    """The run that each element belongs to."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def padded(array: NDArray[Any], length: int, axis: int = 0) -> NDArray[Any]:
    """A copy, lengthened with zeros."""
    if array.shape[axis] == length:
        return array.copy()
    longer = np.zeros((*array.shape[:axis], length, *array.shape[axis + 1 :]), array.dtype)
    longer[(slice(None),) * axis + (slice(array.shape[axis]),)] = array
    return longer


def largest_finite(*arrays: Floats) -> float:
    """The largest size of any finite element."""
    return max(float(np.abs(array[np.isfinite(array)]).max(initial=0.0)) for array in arrays)
