"""Ward's linkage from cluster means and sizes alone, so with no table of distances."""

from functools import cache, partial
from typing import Any

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, Mask, blocks, middle_row, squared_norms
from workbench.core.distances import Distances
from workbench.core.parallel import gather
from workbench.core.progress import Progress

MOST_TREE_DIMENSIONS = 5
# With fewer searches or pairs than these, measuring every distance is quicker than building a tree.
FEWEST_TREE_SEARCHES, FEWEST_TREE_PAIRS = 48, 2**20
NEIGHBOURS_TRIED = (6, 24, 192)


class WardLinkage:
    """The height of a merge is sqrt(2 |A| |B| / (|A| + |B|)) times the distance between the means."""

    def __init__(self, distances: Distances, sizes: Floats, progress: Progress) -> None:
        self.means, self._sizes, self._progress = distances.points - middle_row(distances.points), sizes, progress

    def merge(self, first: Ints, second: Ints) -> None:
        self._sizes[first] += self._sizes[second]
        share = self._sizes[second] / self._sizes[first]
        self.means[first] += (self.means[second] - self.means[first]) * share[:, None]

    def nearest(self, slots: Ints, live: Ints) -> tuple[Ints, Floats]:
        partners = np.full(len(slots), -1)
        means = self.means.take(live, axis=0)
        many = len(slots) >= FEWEST_TREE_SEARCHES and len(slots) * len(live) >= FEWEST_TREE_PAIRS
        is_low = means.shape[1] <= MOST_TREE_DIMENSIONS
        if many and is_low:
            self._search_tree(slots, live, means, partners)
        unsettled = np.flatnonzero(partners < 0)
        if len(unsettled):
            partners[unsettled] = (self._measure_all if is_low else self._rank_all)(slots[unsettled], live, means)
        # One formula for every height, so that both clusters of a pair see exactly the same one.
        squares = squared_norms(self.means[slots] - self.means[partners])
        return partners, np.sqrt(squares * _weight(self._sizes[slots], self._sizes[partners]))

    def _measure_all(self, slots: Ints, live: Ints, means: Floats) -> Ints:
        from scipy.spatial.distance import cdist

        inverses, places = 1 / self._sizes.take(live), np.searchsorted(live, slots)

        def search(part: slice) -> Ints:
            costs = cdist(means[own := places[part]], means, "sqeuclidean")
            costs /= inverses[own, None] + inverses
            costs[np.arange(len(own)), own] = np.inf
            nearest: Ints = costs.argmin(axis=1)
            return nearest

        return live.take(np.concatenate(gather(search, blocks(len(slots), 2**17 // len(live)), self._progress)))

    def _search_tree(self, slots: Ints, live: Ints, means: Floats, partners: Ints) -> None:
        """Settle the slots whose partner is provably among their few nearest means."""
        from scipy.spatial import KDTree

        tree = KDTree(means, balanced_tree=False, compact_nodes=False)
        smallest = self._sizes[live].min()

        def search(job: tuple[Ints, int]) -> None:
            at, count = job
            asking = slots[at]
            distances, found = map(np.asarray, tree.query(self.means[asking], count))
            found, sizes = live[found], self._sizes[asking]
            costs = distances**2 * _weight(sizes[:, None], self._sizes[found])
            costs[found == asking[:, None]] = np.inf
            best = np.arange(len(at)), costs.argmin(axis=1)
            least_beyond = distances[:, -1] ** 2 * _weight(sizes, smallest)
            partners[at] = np.where((costs[best] <= least_beyond) | (count == len(live)), found[best], -1)

        for count in NEIGHBOURS_TRIED:
            unsettled = np.flatnonzero(partners < 0)
            parts = blocks(len(unsettled), 2**15 // count // max(1, means.shape[1] - 2))
            gather(search, [(unsettled[part], min(count, len(live))) for part in parts], self._progress)

    def _rank_all(self, slots: Ints, live: Ints, means: Floats) -> Ints:
        """Rank every live cluster by a product in float32, the close calls in float64, and the closest by measuring."""
        half_inverses = 0.5 / self._sizes[live]
        coarse = _Floors(means, half_inverses, np.float32)
        fine = cache(partial(_Floors, means, half_inverses, np.float64))

        def costs(asking: Ints, found: Ints) -> Array:
            squares = squared_norms(means.take(asking, axis=0) - means.take(found, axis=0))
            exact: Array = squares / (half_inverses[asking] + half_inverses[found])
            return exact

        def ranked(own: Ints, table: _Floors) -> tuple[Ints, Mask]:
            """The best by their floors, and the others that might yet be better. Those that merely tie are not."""
            floors = table.of(own)
            best = floors.argmin(axis=1)
            floors[np.arange(len(own)), best] = np.inf
            reached = costs(own, best) * (1 - (means.shape[1] + 4) * 2.0**-48) / table.unit**2
            return best, floors < reached.astype(floors.dtype)[:, None]

        def search(part: slice) -> Ints:
            own = np.searchsorted(live, slots[part])
            best, is_rival = ranked(own, coarse)
            if len(close := np.flatnonzero(is_rival.any(axis=1))):
                best[close], is_rival = ranked(own[close], fine())
                for at in np.flatnonzero(is_rival.any(axis=1)):
                    rivals = np.append(best[row := close[at]], np.flatnonzero(is_rival[at]))
                    best[row] = rivals[costs(own[row : row + 1], rivals).argmin()]
            # Where all tie, as one-hot rows do, pairing neighbours lets a round merge many rather than one.
            beside = np.minimum(own ^ 1, len(live) - 1)
            best = np.where((beside != own) & (costs(own, beside) <= costs(own, best)), beside, best)
            partners: Ints = live[best]
            return partners

        size = max(2**20 // len(live), min(64, 2**21 // len(live), means.shape[1]))
        return np.concatenate(gather(search, blocks(len(slots), size), self._progress))


class _Floors:
    """Costs of merging that rounding cannot have made too high, in the square of `unit`."""

    def __init__(self, means: Floats, half_inverses: Floats, kind: type[np.floating[Any]]) -> None:
        norms = squared_norms(means)
        self.unit, self._half_inverses = 2.0 ** np.frexp(np.sqrt(norms.max()))[1], half_inverses.astype(kind)
        error, tiny = 2 * (means.shape[1] + 6) * float(np.finfo(kind).eps), float(np.finfo(kind).tiny)
        self._columns = np.empty((means.shape[1] + 2, len(means)), kind)
        self._columns[:-2], self._columns[-1] = means.T / self.unit, 1
        self._columns[-2] = norms * ((1 - error) / self.unit**2) - means.shape[1] * tiny

    def of(self, own: Ints) -> Array:
        """From some of the clusters to all the others."""
        rows = self._columns.T[own]
        rows[:, :-2] *= -2
        rows[:, -2:] = rows[:, :-3:-1]
        floors: Array = rows @ self._columns
        floors /= self._half_inverses[own, None] + self._half_inverses
        floors[np.arange(len(own)), own] = np.inf
        return floors


def _weight(size: Array, other: Array | float) -> Array:
    weight: Array = 2 * (size * other) / (size + other)
    return weight
