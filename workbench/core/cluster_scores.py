"""How good a clustering is, by its own geometry and against known classes."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, blocks, middle_row, numbered_from_zero, run_starts, squared_norms
from workbench.core.distances import Distances
from workbench.core.parallel import gather, stream
from workbench.core.problem import Problem
from workbench.core.progress import Progress

MOST_SILHOUETTE_ROWS = 3_000


@dataclass(frozen=True, eq=False)
class Groups:
    """The clusters that hold rows, in the order of their numbers. Rows in no cluster are left out."""

    numbers: Ints
    sizes: Ints
    means: Floats  # (clusters, features)
    distortion: float  # the sum of squared distances from the rows to their cluster's mean
    scatter: float  # the same with all those rows in one cluster

    @classmethod
    def of(cls, x: Array, clusters: Ints, progress: Progress) -> "Groups":
        from scipy.sparse import csc_array

        rows, origin = np.flatnonzero(clusters >= 0), middle_row(x)
        places, count = numbered_from_zero(clusters[rows])
        sizes, parts = np.bincount(places, minlength=count), blocks(len(rows), max(count, 2**18 // x.shape[1]))

        def add_up(part: slice) -> Floats:
            size = part.stop - part.start
            members = csc_array((np.ones(size), places[part], np.arange(size + 1)), shape=(count, size))
            return np.asarray(members @ (x[rows[part]] - origin))

        means = sum(stream(add_up, parts, progress), np.zeros((count, x.shape[1]))) / sizes[:, None]
        within = gather(lambda part: squared_norms(x[rows[part]] - origin - means[places[part]]).sum(), parts, progress)
        between = sizes @ squared_norms(means - sizes @ means / max(1, len(rows)))
        numbers = np.flatnonzero(np.bincount(clusters[rows]))
        return cls(numbers, sizes, means + origin, float(sum(within)), float(sum(within) + between))

    @property
    def variance_explained(self) -> float | None:
        return 1 - self.distortion / self.scatter if self.scatter else None


@dataclass(frozen=True, eq=False)
class SilhouetteSample:
    """The rows whose silhouettes are measured, among themselves: all, or a random sample when there are many."""

    rows: Ints
    table: Floats

    @classmethod
    def of(cls, problem: Problem, distance: str, progress: Progress) -> "SilhouetteSample":
        count = len(problem.train)
        rows = np.sort(np.random.default_rng(0).choice(count, min(count, MOST_SILHOUETTE_ROWS), replace=False))
        return cls(rows, Distances.of(problem, distance, rows).table(progress.quiet()))

    def silhouettes(self, clusters: Ints) -> tuple[Ints, Floats] | None:
        """The sampled rows that are in a cluster, and their silhouettes; None with fewer than two clusters."""
        inside = np.flatnonzero(clusters[self.rows] >= 0)
        inside = inside[np.argsort(clusters[self.rows[inside]], kind="stable")]
        starts = run_starts(clusters[self.rows[inside]])
        if len(starts) < 2:
            return None
        sizes = np.diff(starts, append=len(inside))
        sums = np.concatenate(
            [
                np.add.reduceat(self.table[inside[part]].take(inside, axis=1), starts, axis=1)
                for part in blocks(len(inside), 64)
            ]
        )
        own = np.arange(len(inside)), np.repeat(np.arange(len(sizes)), sizes)
        within = sums[own] / np.maximum(sizes[own[1]] - 1, 1)
        sums[own] = np.inf
        beside = (sums / sizes).min(axis=1)
        larger = np.maximum(within, beside)
        is_defined = (sizes[own[1]] > 1) & (larger > 0)  # a row on its own scores 0
        return self.rows[inside], np.where(is_defined, beside - within, 0) / np.where(is_defined, larger, 1)

    def mean(self, clusters: Ints) -> float | None:
        measured = self.silhouettes(clusters)
        return None if measured is None else float(measured[1].mean())


@dataclass(frozen=True, eq=False)
class Agreement:
    """The contingency table of clusters against classes, as its cells that hold rows, cluster by cluster.

    Rows without a class are left out. Rows in no cluster count as one more cluster, numbered -1.
    """

    clusters: Ints
    classes: Ints
    counts: Ints

    @classmethod
    def of(cls, clusters: Ints, classes: Ints) -> "Agreement | None":
        """None unless at least two rows have a class."""
        known, kinds = classes >= 0, int(classes.max()) + 1
        if np.count_nonzero(known) < 2:
            return None
        cells, counts = np.unique(clusters[known].astype(np.int64) * kinds + classes[known], return_counts=True)
        return cls(cells // kinds, cells % kinds, counts)

    @property
    def rows(self) -> int:
        return int(self.counts.sum())

    def _by_cluster(self, combine: np.ufunc, values: Array) -> Array:
        return combine.reduceat(values, run_starts(self.clusters))

    @property
    def in_majority(self) -> int:
        """The rows that are of their cluster's most common class."""
        return int(self._by_cluster(np.maximum, self.counts).sum())

    @property
    def majority_accuracy(self) -> float:
        return self.in_majority / self.rows

    @property
    def impurity(self) -> float:
        """The clusters' Gini impurity, each weighted by its size."""
        purity = self._by_cluster(np.add, self.counts**2) / self._by_cluster(np.add, self.counts)
        return float(1 - purity.sum() / self.rows)

    @property
    def pairs(self) -> tuple[int, int, int, int]:
        """Pairs of rows that share cluster and class, only the cluster, only the class, and neither."""
        by_class = np.bincount(self.classes, self.counts).astype(np.int64)
        both, cluster, of_class, every = (
            int((sizes * (sizes - 1) // 2).sum())
            for sizes in (self.counts, self._by_cluster(np.add, self.counts), by_class, np.array([self.rows]))
        )
        return both, cluster - both, of_class - both, every - cluster - of_class + both

    @property
    def rand(self) -> float:
        pairs = self.pairs
        return (pairs[0] + pairs[3]) / sum(pairs)

    @property
    def adjusted_rand(self) -> float:
        a, b, c, d = self.pairs
        return 2 * (a * d - b * c) / ((a + b) * (b + d) + (a + c) * (c + d)) if b or c else 1.0
