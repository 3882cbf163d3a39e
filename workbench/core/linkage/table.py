"""Average and complete linkage, on a full table of distances."""

from collections.abc import Callable

import numpy as np

from workbench.core.arrays import Floats, Ints, blocks
from workbench.core.distances import Distances
from workbench.core.parallel import gather
from workbench.core.progress import Progress

CELLS_PER_BLOCK = 2**19
# Squeezing out the dead columns takes a pass over the table. On a chain, doing so every round would be cubic.
MOST_DEAD_SHARE = 0.08

# Distances to a merged cluster, from those to its two parts and the first part's share of its rows.
# It may use up both arrays.
Combine = Callable[[Floats, Floats, Floats], Floats]


def by_average(first: Floats, second: Floats, share: Floats) -> Floats:
    first *= share
    second *= 1 - share
    return np.add(first, second, out=first)


def by_farthest(first: Floats, second: Floats, share: Floats) -> Floats:
    return np.maximum(first, second, out=first)


class TableLinkage:
    """A slot keeps its row of the table, while its column moves left as dead ones are squeezed out."""

    def __init__(self, combine: Combine, distances: Distances, sizes: Floats, progress: Progress) -> None:
        self._combine, self._sizes, self._progress = combine, sizes, progress
        self._table = distances.table(progress)
        np.fill_diagonal(self._table, np.inf)
        self._slots, self._columns = np.arange(len(sizes)), np.arange(len(sizes))  # by column, and by slot
        self._barred = np.zeros(len(sizes))  # by column: infinite for a dead one

    def _blocks(self, rows: int) -> list[slice]:
        return blocks(rows, CELLS_PER_BLOCK // len(self._slots))

    def nearest(self, slots: Ints, live: Ints) -> tuple[Ints, Floats]:
        def search(part: slice) -> Ints:
            rows = self._table[slots[part], : len(self._slots)]
            if len(live) < len(self._slots):
                rows += self._barred
            found: Ints = rows.argmin(axis=1)
            return found

        columns = np.concatenate(gather(search, self._blocks(len(slots)), self._progress))
        return self._slots[columns], self._table[slots, columns]

    def merge(self, first: Ints, second: Ints) -> None:
        table, combine, width = self._table, self._combine, len(self._slots)
        share = self._sizes[first] / (self._sizes[first] + self._sizes[second])
        self._sizes[first] += self._sizes[second]
        order = np.argsort(first)
        kept, gone, column_share = self._columns[first[order]], self._columns[second[order]], share[order]
        self._barred[gone] = np.inf
        standing = np.flatnonzero(self._barred == 0)
        live = self._slots[standing]

        def blend_rows(part: slice) -> None:
            table[first[part], :width] = combine(
                table[first[part], :width], table[second[part], :width], share[part, None]
            )

        def blend_columns(part: slice) -> None:
            cells, offsets = table.reshape(-1), live[part, None] * len(table)
            cells[offsets + kept] = combine(cells.take(offsets + kept), cells.take(offsets + gone), column_share)

        def blend_and_squeeze(part: slice) -> None:
            rows = table[live[part], :width]
            rows[:, kept] = combine(rows.take(kept, axis=1), rows.take(gone, axis=1), column_share)
            table[live[part], : len(live)] = rows.take(standing, axis=1)

        gather(blend_rows, self._blocks(len(first)), self._progress)
        if len(live) > (1 - MOST_DEAD_SHARE) * width:
            gather(blend_columns, blocks(len(live), 2**16 // len(first)), self._progress)
        else:
            gather(blend_and_squeeze, self._blocks(len(live)), self._progress)
            self._slots, self._columns[live], self._barred = live, np.arange(len(live)), np.zeros(len(live))
