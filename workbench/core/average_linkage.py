"""Average linkage on a full table of distances."""

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, blocks
from workbench.core.parallel import gather, stream
from workbench.core.progress import Progress

CELLS_PER_BLOCK = 2**19


def average_of_points(x: Array, rows: Ints, sizes: Floats, progress: Progress) -> "AverageLinkage":
    from scipy.spatial.distance import cdist

    points, count = x[rows].astype(np.float64, copy=False), len(rows)
    table = np.empty((count, count))

    def measure(block: slice) -> float:
        cdist(points[block], points, out=table[block])
        return float(block.stop / count)

    for done in stream(measure, blocks(count, min(CELLS_PER_BLOCK, 2**24 // points.shape[1]) // count), progress):
        progress.report("Measuring distances", done)
    return AverageLinkage(table, sizes, progress)


def average_of_distances(distances: Array, rows: Ints, sizes: Floats, progress: Progress) -> "AverageLinkage":
    return AverageLinkage(distances[np.ix_(rows, rows)], sizes, progress)


class AverageLinkage:
    """The height of a merge is the mean distance over all |A| · |B| pairs of rows. It uses up the table."""

    def __init__(self, table: Floats, sizes: Floats, progress: Progress) -> None:
        self._table, self._sizes, self._progress = table, sizes, progress
        self._live = np.ones(len(table), bool)
        np.fill_diagonal(table, np.inf)

    def _blocks(self, rows: int) -> list[slice]:
        return blocks(rows, CELLS_PER_BLOCK // len(self._table))

    def nearest(self, slots: Ints, live: Ints) -> tuple[Ints, Floats]:
        barred = np.where(self._live, 0, np.inf)

        def search(part: slice) -> Ints:
            rows = self._table.take(slots[part], axis=0)
            rows += barred
            found: Ints = rows.argmin(axis=1)
            return found

        partners = np.concatenate(gather(search, self._blocks(len(slots)), self._progress))
        return partners, self._table[slots, partners]

    def merge(self, first: Ints, second: Ints) -> None:
        table = self._table
        keep = self._sizes[first] / (self._sizes[first] + self._sizes[second])
        self._sizes[first] += self._sizes[second]
        self._live[second] = False
        live = np.flatnonzero(self._live)

        def blend_rows(part: slice) -> None:
            share = keep[part, None]
            table[first[part]] = table[first[part]] * share + table[second[part]] * (1 - share)

        def blend_columns(part: slice) -> None:
            offsets = live[part, None] * len(table)
            cells, kept = table.reshape(-1), offsets + first
            cells[kept] = cells.take(kept) * keep + cells.take(offsets + second) * (1 - keep)

        gather(blend_rows, self._blocks(len(first)), self._progress)
        gather(blend_columns, blocks(len(live), 2**16 // len(first)), self._progress)
