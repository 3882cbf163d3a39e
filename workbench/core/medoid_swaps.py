"""Exchanging a medoid for another row while that lowers the sum of distances."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Ints, blocks
from workbench.core.progress import Progress

# The best swap is taken from each block of candidates. Up to 362 rows there is one block, as in the textbook's PAM.
CELLS_PER_BLOCK = 2**17


@dataclass(frozen=True)
class Swap:
    slot: int  # among the medoids
    row: int  # that takes its place
    cost: float  # afterwards


def improving_swaps(table: Floats, medoids: Ints, progress: Progress) -> Iterator[Swap]:
    """Until no exchange of one medoid for one row would lower the cost.

    Each row's two nearest medoids give the cost of every swap with a candidate from one pass over its distances.
    """
    medoids, parts = medoids.copy(), blocks(len(table), CELLS_PER_BLOCK // len(table))
    is_owner, nearest, second = _two_nearest(table[medoids])
    scratch = np.empty((parts[0].stop, len(table)))
    at = in_vain = 0
    while in_vain < len(parts):
        progress.report("Trying swaps", in_vain / len(parts))
        part, at, in_vain = parts[at], (at + 1) % len(parts), in_vain + 1
        # A row goes to the candidate or stays; if its own medoid leaves, to the candidate or its second nearest.
        costs = np.minimum(table[part], second, out=scratch[: part.stop - part.start]) @ is_owner
        staying = np.minimum(table[part], nearest, out=scratch[: part.stop - part.start]) @ is_owner
        costs += staying.sum(axis=1, keepdims=True) - staying
        candidate, slot = divmod(int(costs.argmin()), len(medoids))
        if costs[candidate, slot] < nearest.sum() * (1 - 1e-12):
            medoids[slot], in_vain = part.start + candidate, 0
            is_owner, nearest, second = _two_nearest(table[medoids])
            yield Swap(slot, int(medoids[slot]), float(nearest.sum()))


def _two_nearest(to_medoids: Floats) -> tuple[Floats, Floats, Floats]:
    """A 1 for each row's medoid, (rows, k), and the distances to the nearest two. It uses up its table."""
    owners, rows = to_medoids.argmin(axis=0), np.arange(to_medoids.shape[1])
    nearest, to_medoids[owners, rows] = to_medoids[owners, rows], np.inf
    return np.eye(len(to_medoids))[owners], nearest, to_medoids.min(axis=0)
