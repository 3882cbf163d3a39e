"""Robust single linkage: the least r at which t rows of each cluster, or all it has, lie within r of the other."""

import numpy as np

from workbench.core.arrays import Floats, places_in_groups
from workbench.core.distances import Distances
from workbench.core.linkage.merges import Merges
from workbench.core.merge_log import MergeLog
from workbench.core.progress import Progress


def robust_linkage(t: int, distances: Distances, progress: Progress) -> MergeLog:
    """A merge can bring clusters closer, so they merge strictly one pair at a time."""
    clusters, merges, count = _Clusters(distances.table(progress), t), Merges(len(distances)), len(distances)
    # Of any two clusters, at least one has a height no greater than their distance. Only the lowest is brought up
    # to date, when its partner turns out to have changed since it was found.
    partner, height = np.zeros(count, np.intp), np.zeros(count)
    partner_size = np.zeros(count, np.intp)
    for merged in range(count - 1):
        progress.report("Merging clusters", merged / count)
        while True:
            first = int(height.argmin())
            if clusters.sizes[second := partner[first]] == partner_size[first] > 0:
                break
            progress.check()
            partner[first], height[first] = clusters.nearest(first)
            partner_size[first] = clusters.sizes[partner[first]]
        merges.add(np.array([first]), np.array([second]), height[first : first + 1])
        clusters.merge(first, int(second))
        height[first], height[second], partner_size[first] = 0, np.inf, 0
    return merges.as_found()


class _Clusters:
    def __init__(self, table: Floats, t: int) -> None:
        self._t, self._reach = t, table  # from each cluster to each row outside it
        np.fill_diagonal(table, np.inf)
        self._owners, self.sizes = np.arange(len(table)), np.ones(len(table), np.intp)
        self._members = list(np.arange(len(table))[:, None])

    def merge(self, first: int, second: int) -> None:
        members = self._members[first] = np.concatenate([self._members[first], self._members[second]])
        self._owners[members], self.sizes[first], self.sizes[second] = first, len(members), 0
        np.minimum(self._reach[first], self._reach[second], out=self._reach[first])
        self._reach[first, members] = np.inf

    def nearest(self, own: int) -> tuple[int, float]:
        """Only clusters with enough rows within the best height so far can do better."""
        reach, members = self._reach[own], self._members[own]
        best = int(self._owners[reach.argmin()])
        height = max(self._radius(reach[self._members[best]]), self._radius(self._reach[best, members]))
        rows = np.flatnonzero(reach < height)
        rows = rows[np.lexsort((reach[rows], self._owners[rows]))]
        owners = self._owners[rows]
        is_last_needed = places_in_groups(np.bincount(owners)) == np.minimum(self.sizes[owners], self._t) - 1
        rows = rows[is_last_needed]
        for row in rows[np.argsort(reach[rows], kind="stable")]:
            if reach[row] >= height:
                break
            other = int(self._owners[row])
            if (both := max(reach[row], self._radius(self._reach[other, members]))) < height:
                best, height = other, both
        return best, height

    def _radius(self, reaches: Floats) -> float:
        """The t-th least, or the largest of fewer."""
        at = min(self._t, len(reaches)) - 1
        return float(np.partition(reaches, at)[at])
