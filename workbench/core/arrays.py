"""Names for array types, and the few array helpers that NumPy lacks."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]

A = TypeVar("A", bound=Array)


def frozen(array: A) -> A:
    """Make an array read-only, so that steps and threads can share it."""
    array.flags.writeable = False
    return array


def blocks(count: int, size: int) -> list[slice]:
    size = max(1, size)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def spread_sample(rows: A, most: int) -> A:
    """At most `most` evenly spaced rows, as a view."""
    sample: A = rows[:: max(1, -(-len(rows) // most))]  # type: ignore[assignment]
    return sample


def middle_row(rows: Array) -> Floats:
    """A value from the middle of each column. Unlike the mean, subtracting it keeps whole numbers whole."""
    sample = np.sort(spread_sample(rows, 255), axis=0)
    middle: Floats = sample[len(sample) // 2].astype(np.float64)
    return middle


def row_dots(first: Array, second: Array) -> Array:
    dots: Array = np.einsum("ij,ij->i", first, second)
    return dots


def squared_norms(rows: Array) -> Array:
    return row_dots(rows, rows)


def run_starts(values: Array) -> Ints:
    """Where each run of equal neighbouring values begins."""
    begins = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=begins[1:])
    return np.flatnonzero(begins)


def places_in_groups(sizes: Ints) -> Ints:
    """For groups of those sizes laid end to end, each member's place in its own group."""
    places: Ints = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return places
