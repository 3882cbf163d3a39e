"""Centroid linkage. A merged mean can lie nearer to a third cluster than both its parts did, so order matters."""

import heapq

import numpy as np

from workbench.core.arrays import Array, Floats, middle_row, squared_norms
from workbench.core.distances import Distances
from workbench.core.linkage.merges import Merges
from workbench.core.merge_log import MergeLog
from workbench.core.neighbours import Neighbours
from workbench.core.progress import Progress


def centroid_linkage(distances: Distances, progress: Progress) -> MergeLog:
    """Each cluster waits in a queue with its nearest. If that has gone by its turn, it looks again.

    A new cluster looks at all others, so of any two, at least one waits at no more than their distance.
    """
    merges = Merges(len(distances))
    rows = merges.add_equal_rows(distances, progress)
    distinct, everyone = distances.among(rows), np.arange(len(rows))
    found, apart = Neighbours(distinct, everyone, progress).nearest(everyone, 2)
    partners = np.where(found[:, -1] == everyone, found[:, 0], found[:, -1])
    queue = list(zip((apart[:, -1] ** 2).tolist(), everyone.tolist(), partners.tolist(), strict=True))
    heapq.heapify(queue)
    means, pairs, squares = _Means(distinct.points, merges.sizes_at(rows)), [], []
    while means.count > 1:
        square, cluster, partner = heapq.heappop(queue)
        if not means.is_live[cluster]:
            continue
        if means.is_live[partner]:
            pairs.append((cluster, partner))
            squares.append(square)
            cluster = means.merge(cluster, partner)
            if not len(pairs) % 16:
                progress.report("Merging clusters", len(pairs) / len(rows))
        if means.count > 1:
            heapq.heappush(queue, means.nearest(cluster))
    merges.add_in_turn(rows, np.reshape(pairs, (-1, 2)).astype(np.intp), np.sqrt(squares))
    return merges.as_found()


class _Means:
    """The live clusters lie side by side, so that one product ranks them all. Each merge makes a new number."""

    def __init__(self, points: Floats, sizes: Floats) -> None:
        self.count, self.is_live = len(points), [True] * len(points)
        self._sizes, self._clusters, self._places = sizes.tolist(), list(range(self.count)), list(range(self.count))
        self._means = points - middle_row(points)
        # In few dimensions neighbours lie too close for float32 to tell apart.
        largest = float(np.abs(self._means).max())
        kind = np.float32 if points.shape[1] > 3 and 1e-9 < largest < 1e9 else np.float64
        self._error = float((points.shape[1] + 4) * 2 * np.finfo(kind).eps)
        # Columns of a mean and of minus half its square, less what the product's rounding could add.
        self._table = np.vstack([self._means.T, squared_norms(self._means) * (self._error - 1) / 2]).astype(kind, "C")
        self._query: Array = np.ones(len(self._table), kind)

    def merge(self, first: int, second: int) -> int:
        new, size, means = len(self._sizes), self._sizes[first] + self._sizes[second], self._means
        kept, freed = self._places[first], self._places[second]
        mean = means[kept]
        mean += (means[freed] - mean) * (self._sizes[second] / size)
        self._table[:-1, kept], self._table[-1, kept] = mean, mean.dot(mean) * (self._error - 1) / 2
        self._clusters[kept], self.is_live[first], self.is_live[second] = new, False, False
        self._places.append(kept)
        self._sizes.append(size)
        self.is_live.append(True)
        self.count -= 1
        last = self._clusters[freed] = self._clusters[self.count]
        self._table[:, freed], means[freed], self._places[last] = self._table[:, self.count], means[self.count], freed
        return new

    def nearest(self, cluster: int) -> tuple[float, int, int]:
        """As it waits in the queue: the squared distance, itself, and the other."""
        own = self._places[cluster]
        mean = self._query[:-1] = self._means[own]
        nearness = self._query @ self._table[:, : self.count]
        nearness[own] = -np.inf
        best = nearness.argmax()
        offset = self._means[best] - mean
        square = float(offset.dot(offset))
        # What a cluster that is just as near would at least get.
        reached = (mean.dot(mean) * (1 - self._error) - square * (1 + self._error)) / 2 - 1e-36
        nearness[best] = -np.inf
        if nearness.item(nearness.argmax()) >= reached:
            rivals = np.append(best, np.flatnonzero(nearness >= reached))
            exact = squared_norms(self._means[rivals] - mean)
            best, square = rivals[exact.argmin()], float(exact.min())
        return square, cluster, self._clusters[best]
