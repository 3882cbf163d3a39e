"""The merges of a hierarchical clustering, and what can be read from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Floats, Ints, frozen


@dataclass(frozen=True, eq=False)
class Arrangement:
    """Rows in dendrogram order, where every cluster is one stretch. Arrays are by node unless noted."""

    rows: Ints  # by position
    starts: Ints
    middles: Floats  # where a node's stem stands
    # Undoing merges from the top, the larger part keeps a cluster's number and the smaller takes the next.
    # So k clusters are numbered 0 to k - 1, and none changes its number as the cut moves.
    numbers: Ints
    parents: Ints


@dataclass(frozen=True, eq=False)
class MergeLog:
    """Rows are nodes 0 to n - 1, and merge i makes node n + i."""

    pairs: Ints  # (n - 1, 2), the larger cluster first
    heights: Floats  # (n - 1,); under some linkages a merge can be lower than the one before
    sizes: Ints  # (2n - 1,)
    links: Ints | None = None  # (n - 1, 2), where each height is the distance between two rows

    @classmethod
    def of(cls, pairs: Ints, sizes: Ints, heights: Floats, links: Ints | None = None) -> "MergeLog":
        """From pairs in either order."""
        pairs = np.sort(pairs, axis=1)
        swap = sizes[pairs[:, 0]] < sizes[pairs[:, 1]]
        pairs[swap] = pairs[swap, ::-1]
        return cls(pairs, heights, sizes, links)

    def __post_init__(self) -> None:
        for array in (self.pairs, self.heights, self.sizes):
            frozen(array)

    @property
    def leaves(self) -> int:
        return len(self.heights) + 1

    @cached_property
    def inversions(self) -> Ints:
        """The merges that are lower than one of their own parts, by more than rounding."""
        parts = np.append(np.zeros(self.leaves), self.heights)[self.pairs]
        return np.flatnonzero(self.heights < parts.max(axis=1, initial=0) * (1 - 1e-9))

    @cached_property
    def arrangement(self) -> Arrangement:
        leaves, nodes = self.leaves, len(self.sizes)
        larger, smaller = self.pairs.T
        parents = np.full(nodes, nodes - 1)
        parents[self.pairs] = np.arange(leaves, nodes)[:, None]
        starts = np.zeros(nodes, np.intp)
        starts[smaller] = self.sizes[larger]
        founders = parents.copy()
        founders[smaller] = smaller
        # Pointer jumping sums offsets up to the root in log(depth) passes, however deep the tree is.
        above = parents
        for _ in range(nodes.bit_length()):
            starts, above, founders = starts + starts[above], above[above], founders[founders]
        numbers = np.zeros(nodes, np.intp)
        numbers[smaller] = np.arange(leaves - 1, 0, -1)
        middles = starts[:leaves].astype(float).tolist()
        for first, second in zip(larger.tolist(), smaller.tolist(), strict=True):
            middles.append((middles[first] + middles[second]) / 2)
        return Arrangement(np.argsort(starts[:leaves]), starts, np.array(middles), numbers[founders], parents)

    def members(self, node: int) -> Ints:
        start = self.arrangement.starts[node]
        return self.arrangement.rows[start : start + self.sizes[node]]

    def standing(self, merged: int) -> Ints:
        """The nodes that are whole clusters after so many merges, from left to right."""
        if merged == self.leaves - 1:
            return np.array([len(self.sizes) - 1])
        parts = self.pairs[merged:].ravel()
        nodes = parts[parts < self.leaves + merged]
        return nodes[np.argsort(self.arrangement.starts[nodes])]

    def clusters(self, merged: int) -> Ints:
        """Each row's cluster after so many merges."""
        nodes = self.standing(merged)
        clusters = np.empty(self.leaves, np.intp)
        clusters[self.arrangement.rows] = np.repeat(self.arrangement.numbers[nodes], self.sizes[nodes])
        return clusters
