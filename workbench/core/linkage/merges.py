"""Merges as they are found."""

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.distances import Distances
from workbench.core.duplicates import equal_rows
from workbench.core.merge_log import MergeLog
from workbench.core.progress import Progress


class Merges:
    """A cluster is named by one of its rows, and a merged one by the row of its first part."""

    def __init__(self, leaves: int) -> None:
        self._leaves = self._next = leaves
        self._node_of = np.arange(leaves)
        self._pairs = np.empty((leaves - 1, 2), np.intp)
        self._heights = np.zeros(2 * leaves - 1)
        self._sorting_heights = np.zeros(2 * leaves - 1)
        self._sizes = np.ones(2 * leaves - 1, np.intp)

    def sizes_at(self, rows: Ints) -> Floats:
        return self._sizes[self._node_of[rows]].astype(np.float64)

    def add(self, first: Ints, second: Ints, heights: Floats) -> None:
        new = np.arange(self._next, self._next + len(first))
        one, other = self._node_of[first], self._node_of[second]
        self._pairs[new - self._leaves, 0], self._pairs[new - self._leaves, 1] = one, other
        self._sizes[new], self._heights[new] = self._sizes[one] + self._sizes[other], heights
        # Rounding must not sort a merge before its own parts.
        sorting = self._sorting_heights
        sorting[new] = np.maximum(heights, np.maximum(sorting[one], sorting[other]))
        self._node_of[first] = new
        self._next += len(first)

    def add_in_turn(self, rows: Ints, pairs: Ints, heights: Floats) -> None:
        """The remaining merges. In `pairs` the clusters of those rows count from 0, and each merge makes the next."""
        nodes = np.append(self._node_of[rows], np.arange(self._next, len(self._sizes)))
        self._pairs[self._next - self._leaves :], self._heights[self._next :] = nodes[pairs], heights
        sizes = self._sizes[nodes[: len(rows)]].tolist()
        for first, second in pairs.tolist():
            sizes.append(sizes[first] + sizes[second])
        self._sizes[nodes], self._next = sizes, len(self._sizes)

    def add_equal_rows(self, distances: Distances, progress: Progress) -> Ints:
        """Merge equal rows at height zero, where they would stall a search, and return one row of each value."""
        progress.report("Finding equal rows")
        rows, repeats = equal_rows(distances.keys, progress)
        while repeats.any():
            position = np.arange(len(rows))
            odd = (position - np.maximum.accumulate(np.where(repeats, 0, position))) % 2 == 1
            self.add(rows[position[odd] - 1], rows[odd], np.zeros(np.count_nonzero(odd)))
            rows, repeats = rows[~odd], repeats[~odd]
        return np.sort(rows)

    def as_found(self) -> MergeLog:
        return MergeLog.of(self._pairs, self._sizes, self._heights[self._leaves :])

    def by_height(self) -> MergeLog:
        order = np.argsort(self._sorting_heights, kind="stable")
        renamed = np.empty_like(order)
        renamed[order] = np.arange(len(order))
        merges = order[self._leaves :]
        pairs = renamed[self._pairs[merges - self._leaves]]
        return MergeLog.of(pairs, self._sizes[order], self._sorting_heights[merges])
