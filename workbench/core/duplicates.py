"""Finding equal rows without sorting by every column."""

import numpy as np

from workbench.core.arrays import Array, Ints, Mask, blocks, numbered_from_zero
from workbench.core.parallel import gather
from workbench.core.progress import Progress


def equal_rows(rows: Array, progress: Progress) -> tuple[Ints, Mask]:
    """An order that puts equal rows side by side, and which rows in that order repeat the one before."""
    weights = np.random.default_rng(0).integers(2**63, size=rows.shape[1], dtype=np.uint64) * 2 + 1
    size = 2**18 // rows.shape[1]

    def hashes(block: slice) -> Array:
        bits = (rows[block] + 0.0).view(np.uint64)  # adding zero turns -0.0 into 0.0
        mixed: Array = (bits ^ (bits >> 32)) * weights
        hashed: Array = (mixed ^ (mixed >> 29)) @ weights
        return hashed

    hashed = np.concatenate(gather(hashes, blocks(len(rows), size), progress))
    order = np.argsort(hashed, kind="stable")
    suspects = np.flatnonzero(np.diff(hashed[order]) == 0) + 1
    repeats = np.zeros(len(rows), bool)
    for block in blocks(len(suspects), size):
        progress.check()
        at = suspects[block]
        repeats[at] = (rows[order[at]] == rows[order[at - 1]]).all(axis=1)
    return order, repeats


def distinct_rows(rows: Array, wanted: int, progress: Progress) -> Ints:
    """The first `wanted` rows that all differ; fewer if there are no more."""
    looked_at = wanted
    while True:
        grouped, repeats = equal_rows(rows[:looked_at], progress)
        firsts = np.sort(grouped[~repeats])
        if len(firsts) >= wanted or looked_at >= len(rows):
            return firsts[:wanted]
        looked_at *= 16


def distinct_values(rows: Array, progress: Progress) -> tuple[Ints, Ints]:
    """The first row of each distinct value, in order, and for every row the place of its value among those."""
    order, repeats = equal_rows(rows, progress)
    if not repeats.any():
        return np.arange(len(rows)), np.arange(len(rows))
    firsts = np.empty(len(rows), np.intp)
    firsts[order] = order[~repeats][np.cumsum(~repeats) - 1]
    return np.flatnonzero(firsts == np.arange(len(rows))), numbered_from_zero(firsts)[0]
