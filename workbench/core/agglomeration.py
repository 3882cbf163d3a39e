"""Agglomerative clustering in rounds.

Under a linkage where a merge never brings clusters closer (Ward, average), two clusters that are each
other's nearest will be merged with each other sooner or later. So every such pair can merge at once, and
sorting the merges by height afterwards gives the textbook's order.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.duplicates import equal_rows
from workbench.core.merge_log import MergeLog
from workbench.core.progress import Progress


class Linkage(Protocol):
    """Clusters live in numbered slots, and a merged cluster takes the slot of its first part."""

    def nearest(self, slots: Ints, live: Ints) -> tuple[Ints, Floats]:
        """For each of the slots, the nearest other live one and the height at which they would merge."""

    def merge(self, first: Ints, second: Ints) -> None: ...


# From the data, one row of each distinct value, and how many rows have that value.
LinkageFactory = Callable[[Array, Ints, Floats, Progress], Linkage]


def agglomerate(x: Array, make_linkage: LinkageFactory, progress: Progress) -> MergeLog:
    progress.report("Finding equal rows")
    merges = _Merges(len(x))
    rows = _merge_equal_rows(x, merges, progress)
    linkage = make_linkage(x, rows, merges.sizes_at(rows), progress)
    live = stale = np.arange(len(rows))
    partner, height = live.copy(), np.zeros(len(rows))
    # A fixed shuffle decides between tied pairs. Going by row number would merge one pair a round on a grid.
    precedence = np.random.default_rng(0).permutation(len(rows))
    while len(live) > 1:
        progress.report("Merging clusters", 1 - len(live) / len(rows))
        partner[stale], height[stale] = linkage.nearest(stale, live)
        first = _disjoint_mutual_pairs(live, partner, height, precedence)
        second = partner[first]
        merges.add(rows[first], rows[second], height[first])
        linkage.merge(first, second)
        fate = np.zeros(len(rows), np.int8)
        fate[first], fate[second] = 1, 2
        live = live[fate[live] != 2]
        stale = live[fate[partner[live]] != 0]
    return merges.in_order()


def _disjoint_mutual_pairs(live: Ints, partner: Ints, height: Floats, precedence: Ints) -> Ints:
    """Slots that can merge with their partner now: it has nothing nearer, and no slot is used twice."""
    chosen = partner[live]
    ready = live[(height[live] <= height[chosen]) | (partner[chosen] == live)]
    claim = np.full(len(partner), len(partner))
    claim[ready] = precedence[ready]
    np.minimum.at(claim, partner[ready], precedence[ready])
    winners: Ints = ready[(claim[ready] == precedence[ready]) & (claim[partner[ready]] == precedence[ready])]
    return winners


def _merge_equal_rows(x: Array, merges: "_Merges", progress: Progress) -> Ints:
    """Merge equal rows at height zero, where they would stall the search, and return one row of each value."""
    rows, repeats = equal_rows(x, progress)
    while repeats.any():
        position = np.arange(len(rows))
        odd = (position - np.maximum.accumulate(np.where(repeats, 0, position))) % 2 == 1
        merges.add(rows[position[odd] - 1], rows[odd], np.zeros(np.count_nonzero(odd)))
        rows, repeats = rows[~odd], repeats[~odd]
    return np.sort(rows)


class _Merges:
    """Merges in the order found. A cluster is named by one of its rows."""

    def __init__(self, leaves: int) -> None:
        self._leaves = self._next = leaves
        self._node_of = np.arange(leaves)
        self._pairs = np.empty((leaves - 1, 2), np.intp)
        self._heights = np.zeros(2 * leaves - 1)
        self._sizes = np.ones(2 * leaves - 1, np.intp)

    def sizes_at(self, rows: Ints) -> Floats:
        return self._sizes[self._node_of[rows]].astype(np.float64)

    def add(self, first: Ints, second: Ints, heights: Floats) -> None:
        new = np.arange(self._next, self._next + len(first))
        one, other = self._node_of[first], self._node_of[second]
        self._pairs[new - self._leaves] = np.column_stack([one, other])
        self._sizes[new] = self._sizes[one] + self._sizes[other]
        # Rounding must not sort a merge before its own parts.
        self._heights[new] = np.maximum(heights, np.maximum(self._heights[one], self._heights[other]))
        self._node_of[first] = new
        self._next += len(first)

    def in_order(self) -> MergeLog:
        order = np.argsort(self._heights, kind="stable")
        renamed = np.empty_like(order)
        renamed[order] = np.arange(len(order))
        merges = order[self._leaves :]
        pairs, sizes = np.sort(renamed[self._pairs[merges - self._leaves]], axis=1), self._sizes[order]
        swap = sizes[pairs[:, 0]] < sizes[pairs[:, 1]]
        pairs[swap] = pairs[swap, ::-1]
        return MergeLog(pairs, self._heights[merges], sizes)
