"""The nearest rows within one set: by a k-d tree, by the match index, or else by measuring everything."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from workbench.core.arrays import Floats, Ints, blocks, least_of_each, run_starts
from workbench.core.distances import Distances
from workbench.core.match_index import MatchIndex
from workbench.core.parallel import gather, stream
from workbench.core.progress import Progress

Result = TypeVar("Result")

MOST_TREE_DIMENSIONS = 10  # more than the Finder's, since these rows come in the tree's own order
FEWEST_TREE_PAIRS = 2**16
FEWEST_INDEXED = 1000
GRID_DIMENSIONS = 3


def _suits_a_tree(distances: Distances) -> bool:
    return distances.is_norm and distances.points.shape[1] <= MOST_TREE_DIMENSIONS


def _suits_an_index(distances: Distances, rows: int) -> bool:
    return distances.is_norm and distances.power == 2 and not _suits_a_tree(distances) and rows >= FEWEST_INDEXED


class Neighbours:
    """Searches among some of the rows, which should all differ: a tree cannot split equal ones."""

    def __init__(self, distances: Distances, among: Ints, progress: Progress) -> None:
        from scipy.spatial import KDTree

        self._distances, self._among, self._progress, self._tree = distances, among, progress, None
        self._index = None
        if _suits_an_index(distances, len(among)):
            self._index = MatchIndex(distances.points.take(among, axis=0), "euclidean", progress)
        elif _suits_a_tree(distances):
            points = distances.points.take(among, axis=0)
            self._tree = KDTree(points, 8 + 4 * points.shape[1], compact_nodes=False, balanced_tree=False)

    @property
    def local_order(self) -> Ints:
        """The rows with near ones side by side, in which order they are quickest to search for."""
        return self._among if self._tree is None else self._among[self._tree.indices]

    def each(
        self, use: Callable[[slice, Ints, Floats], Result], rows: Ints, count: int, within: float = np.inf
    ) -> Iterator[Result]:
        """Calls `use` in the pool with a part of the rows, their nearest, and how far those are, nearest first.

        A neighbour that is not `within` reach may be any row, said to be infinitely far.
        """
        distances, among, tree, count = self._distances, self._among, self._tree, min(count, len(self._among))
        others = slice(None) if np.array_equal(among, np.arange(len(distances))) else among

        def search(part: slice) -> tuple[float, Result]:
            if self._index:
                found, lengths = self._index.search(distances.points.take(rows[part], axis=0), count, self._progress)
                apart = distances.from_norm(lengths)
            elif tree is None:
                table = distances.between(rows[part], others)
                found = least_of_each(table, count)
                apart = np.take_along_axis(table, found, 1)
            else:
                reach = distances.to_norm(within) * (1 + 1e-9) + 1e-150  # the tree leaves out what is exactly so far
                points = distances.points.take(rows[part], axis=0)
                norms, places = tree.query(points, count, p=distances.power, distance_upper_bound=reach)
                apart, found = distances.from_norm(np.reshape(norms, (-1, count))), np.reshape(places, (-1, count))
            return part.stop / len(rows), use(part, among.take(found, mode="clip"), apart)

        if self._index:
            parts = self._index.blocks(len(rows))
        elif tree is None:
            parts = distances.blocks(len(rows), len(among))
        else:
            parts = blocks(len(rows), 2**16 // (count + 8) // max(1, distances.points.shape[1] - 2) ** 2)
        for done, result in stream(search, parts, self._progress):
            self._progress.report("Finding neighbours", done)
            yield result

    def nearest(self, rows: Ints, count: int, within: float = np.inf) -> tuple[Ints, Floats]:
        found, apart = zip(*self.each(lambda _, *lists: lists, rows, count, within), strict=True)
        return np.concatenate(found), np.concatenate(apart)


def _near_others(distances: Distances, groups: Ints, rows: Ints, within: float) -> Ints:
    """Those that may have a row of another group within reach, going by a grid over the first few columns."""
    if not distances.is_norm or within == np.inf:
        return rows
    columns = distances.points[:, :GRID_DIMENSIONS].T
    cells, shape, most = np.zeros(len(rows), np.intp), [], (2 * len(rows)) ** (1 / len(columns))
    for column in columns:
        values = column[rows]
        values -= values.min()
        values /= max(distances.to_norm(within) * (1 + 1e-6), values.max() / most) or 1
        shape.append(int(values.max()) + 1)
        cells = cells * shape[-1] + values.astype(np.intp)
    own, is_mixed = groups.take(rows), np.zeros(len(rows), bool)
    for signed in (own, -own):  # the highest and the lowest group in each cell and those beside it
        grid = np.full(shape, -len(groups))
        np.maximum.at(grid.reshape(-1), cells, signed)
        for axis in range(len(shape)):
            lines = grid.swapaxes(0, axis)
            pairs = np.maximum(lines[1:], lines[:-1])
            lines[1:] = pairs
            np.maximum(lines[:-1], pairs, out=lines[:-1])
        is_mixed |= grid.take(cells) != signed
    return rows[is_mixed]


def nearest_outsiders(
    distances: Distances, groups: Ints, asking: Ints, among: Ints, progress: Progress, within: float = np.inf
) -> tuple[Ints, Floats]:
    """For each of the asking rows, which are `among` the others, the nearest in another group, and how far it is.

    A tree cannot skip a row's own group. So the groups are halved again and again, and each half searches the other.
    """
    found, apart = np.zeros(len(groups), np.intp), np.full(len(groups), np.inf)
    is_asking = np.zeros(len(groups), bool)
    is_asking[asking] = True

    def offer(rows: Ints, partners: Ints, lengths: Floats) -> None:
        nearer = lengths < apart[rows]
        found[rows[nearer]], apart[rows[nearer]] = partners[nearer], lengths[nearer]

    def measure(job: tuple[Ints, Ints]) -> None:
        rows, others = job
        table = distances.between(rows, slice(None) if len(others) == len(groups) else others)
        others = np.arange(len(groups)) if len(others) == len(groups) else others
        np.putmask(table, groups[rows, None] == groups[others], np.inf)
        offer(rows, others[table.argmin(axis=1)], table.min(axis=1))

    pending = [among]
    while pending:
        rows = _near_others(distances, groups, pending.pop(), within)
        rows = rows[np.argsort(groups[rows], kind="stable")]
        askers, starts = rows[is_asking[rows]], run_starts(groups[rows])[1:]
        if not len(askers) or not len(starts):
            continue
        if len(askers) * len(rows) < FEWEST_TREE_PAIRS or not (
            _suits_a_tree(distances) or _suits_an_index(distances, len(rows) // 2)
        ):
            jobs = [(askers[part], rows) for part in distances.blocks(len(askers), len(rows))]
            for done, _ in enumerate(stream(measure, jobs, progress)):
                progress.report("Finding neighbours", done / len(jobs))
            continue
        halves = np.split(rows, [starts[np.abs(starts - len(rows) / 2).argmin()]])
        pending += halves
        asked = [(askers, other) for half, other in (halves, halves[::-1]) if len(askers := half[is_asking[half]])]
        searches = gather(lambda pair: Neighbours(distances, pair[1], progress.quiet()), asked, progress)
        for (askers, _), search in zip(asked, searches, strict=True):
            partners, lengths = search.nearest(askers, 1, min(within, apart[askers].max()))
            offer(askers, partners[:, 0], lengths[:, 0])
    return found[asking], apart[asking]
