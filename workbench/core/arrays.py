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


def how_many(mask: Array) -> int:
    return int(np.count_nonzero(mask))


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


def stretches(starts: Ints, sizes: Ints) -> Ints:
    """So many numbers from each start, end to end."""
    numbers: Ints = np.repeat(starts, sizes) + places_in_groups(sizes)
    return numbers


def least_in_groups(values: Floats, groups: Ints, count: int) -> Floats:
    least = np.full(count, np.inf)
    np.minimum.at(least, groups, values)
    return least


def least_of_each(table: Floats, count: int) -> Ints:
    """The places of each row's least values, least first, and of equal ones the earlier.

    The least values of a few interleaved parts bound them, which leaves far fewer to sort than a partition would.
    """
    rows, width = table.shape
    parts = min(width, max(256, 4 * count))
    minima = table[:, : width - width % parts].reshape(rows, -1, parts).min(axis=1)
    bounds = np.partition(minima, count - 1, axis=1)[:, count - 1 : count]
    down, across = np.divmod(np.flatnonzero(table <= bounds), width)
    order = np.lexsort((table[down, across], down))
    places: Ints = across[order[run_starts(down)[:, None] + np.arange(count)]]
    return places


def numbered_from_zero(labels: Ints) -> tuple[Ints, int]:
    """Labels that are not negative, renumbered in order without gaps, and how many there are."""
    numbers = np.cumsum(np.bincount(labels, minlength=1) > 0) - 1
    return numbers[labels], int(numbers[-1]) + 1


def bend(curve: Floats) -> int:
    """Where a curve lies farthest below the straight line between its ends: its knee or elbow."""
    return int((np.linspace(curve[0], curve[-1], len(curve)) - curve).argmax())


def halfway(below: Array, above: Array) -> Floats:
    """Always less than `above`, though between neighbouring floats the middle may round up."""
    middle = below / 2 + above / 2
    return np.where(middle < above, middle, below)


def in_dealing_order(y: Array, random: np.random.Generator) -> Ints:
    """Rows dealt from this order in turn give every hand its share of each class, or of each range of amounts."""
    shuffled = random.permutation(len(y))
    keys = y[shuffled].astype(np.int16) if y.dtype.kind == "i" else y[shuffled]  # short integers sort far sooner
    return shuffled[np.argsort(keys, kind="stable")]
