"""Ward's linkage from cluster means and sizes alone, so with no table of distances."""

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, blocks, middle_row, squared_norms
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
        if many and means.shape[1] <= MOST_TREE_DIMENSIONS:
            self._search_tree(slots, live, means, partners)
        unsettled = np.flatnonzero(partners < 0)
        if len(unsettled):
            partners[unsettled] = self._search_all(slots[unsettled], live, means)
        # One formula for every height, so that both clusters of a pair see exactly the same one.
        squares = squared_norms(self.means[slots] - self.means[partners])
        return partners, np.sqrt(squares * _weight(self._sizes[slots], self._sizes[partners]))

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

    def _search_all(self, slots: Ints, live: Ints, means: Floats) -> Ints:
        """Rank every live cluster by one matrix product, then measure those within its rounding error."""
        norms, half_inverses = squared_norms(means), 0.5 / self._sizes[live]
        error = (means.shape[1] + 4) * 2.0**-51
        lowered = norms * (1 - error)

        def search(part: slice) -> Ints:
            own = np.searchsorted(live, slots[part])
            each = np.arange(len(own))

            def costs(asking: Ints, found: Ints) -> Array:
                squares = squared_norms(means[asking] - means[found])
                exact: Array = squares / (half_inverses[asking] + half_inverses[found])
                return exact

            floors = (-2 * means[own]) @ means.T
            floors += lowered
            floors += lowered[own, None]
            floors /= half_inverses[own, None] + half_inverses
            floors[each, own] = np.inf
            best = floors.argmin(axis=1)
            reached = costs(own, best) * (1 - 8 * error)  # rivals that merely tie need no second look
            floors[each, best] = np.inf
            for row in np.flatnonzero(floors.min(axis=1) < reached):
                rivals = np.append(best[row], np.flatnonzero(floors[row] < reached[row]))
                best[row] = rivals[costs(own[row : row + 1], rivals).argmin()]
            # Where all tie, as one-hot rows do, pairing neighbours lets a round merge many rather than one.
            beside = np.minimum(own ^ 1, len(live) - 1)
            best = np.where((beside != own) & (costs(own, beside) <= costs(own, best)), beside, best)
            partners: Ints = live[best]
            return partners

        size = max(2**17 // len(live), min(64, 2**21 // len(live), means.shape[1]))
        return np.concatenate(gather(search, blocks(len(slots), size), self._progress))


def _weight(size: Array, other: Array | float) -> Array:
    weight: Array = 2 * (size * other) / (size + other)
    return weight
