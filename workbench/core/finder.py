"""The nearest training rows of any query, exactly. Of equally near rows the earlier come first."""

from collections.abc import Callable, Iterator

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, blocks, least_of_each, places_in_groups, run_starts
from workbench.core.distances import Distances
from workbench.core.duplicates import equal_rows
from workbench.core.match_index import MatchIndex
from workbench.core.parallel import stream
from workbench.core.problem import Inputs, Problem
from workbench.core.progress import Progress

MOST_TREE_DIMENSIONS = 8
FEWEST_TREE_ROWS = 64
Found = tuple[Ints, Floats]  # the rows and their distances, (queries, count)


class Finder:
    """By a k-d tree in few dimensions, by the match index in many, and else by measuring everything."""

    notes: tuple[str, ...] = ()  # on rows whose distance is undefined

    def __init__(self, rows: int, count: int, search: Callable[[Inputs, Progress], Iterator[Found]]) -> None:
        self.count, self._search = min(count, rows), search

    @classmethod
    def of(cls, problem: Problem, distance: str, count: int, progress: Progress) -> "Finder":
        if distance in ("euclidean", "cosine"):
            x = problem.train.x
            # Rows of zeros have a rule of their own, which the index lacks.
            if distance == "euclidean" or (x.shape[1] > MOST_TREE_DIMENSIONS and x.any(axis=1).all()):
                return cls.among(x, count, progress, distance)
        finder = cls._measuring(distances := Distances.of(problem, distance), count, progress)
        finder.notes = distances.notes(problem)
        return finder

    @classmethod
    def among(cls, x: Array, count: int, progress: Progress, distance: str = "euclidean") -> "Finder":
        if x.shape[1] <= MOST_TREE_DIMENSIONS:
            return cls._measuring(Distances(distance, np.asarray(x, np.float64)), count, progress)
        index = MatchIndex(x, distance, progress)

        def search(queries: Inputs, progress: Progress) -> Iterator[Found]:
            for _, rows, scores in index.best_of_each(np.asarray(queries), count, progress):
                yield rows, scores if distance == "euclidean" else np.where(scores > 1 - 1e-14, 0, 1 - scores)

        return cls(len(x), count, search)

    @classmethod
    def _measuring(cls, distances: Distances, count: int, progress: Progress) -> "Finder":
        count = min(count, len(distances))
        suits_a_tree = distances.is_norm and distances.points.shape[1] <= MOST_TREE_DIMENSIONS
        tree = _Tree(distances, count, progress) if suits_a_tree and len(distances) >= FEWEST_TREE_ROWS else None

        def search(queries: Inputs, progress: Progress) -> Iterator[Found]:
            asking = distances.like(queries)

            def measure(part: slice) -> Found:
                table = asking.between(part, to=distances)
                rows = least_of_each(_coarse(table), count)
                return rows, np.take_along_axis(table, rows, 1)

            if tree and asking.is_norm:
                return stream(
                    lambda part: tree.nearest(asking.points[part]), blocks(len(asking), 2**15 // (count + 4)), progress
                )
            return stream(measure, distances.blocks(len(asking), len(distances)), progress)

        return cls(len(distances), count, search)

    def each(self, queries: Inputs, progress: Progress) -> Iterator[Found]:
        """A block of queries at a time."""
        return self._search(queries, progress)

    def nearest(self, queries: Inputs, progress: Progress) -> Found:
        empty = np.empty((0, self.count), np.intp), np.empty((0, self.count))
        rows, apart = zip(empty, *self.each(queries, progress), strict=True)
        return np.concatenate(rows), np.concatenate(apart)


def _coarse(distances: Floats) -> Floats:
    """Without their last digits, so that distances which differ only by rounding tie."""
    coarse: Floats = distances * 4097
    coarse -= coarse - distances
    return coarse


class _Tree:
    def __init__(self, distances: Distances, count: int, progress: Progress) -> None:
        from scipy.spatial import KDTree

        # A tree cannot split equal rows, and only the first few of them can ever be among the nearest.
        order, repeats = equal_rows(distances.points, progress)
        copies = np.diff(run_starts(np.cumsum(~repeats)), append=len(order))
        self._rows = np.sort(order[places_in_groups(copies) < count]) if repeats.any() else np.arange(len(order))
        self._tree = KDTree(distances.points[self._rows], 16, compact_nodes=False, balanced_tree=False)
        self._distances, self._count = distances, count

    def nearest(self, points: Floats) -> Found:
        """A query whose last place is tied is asked again for more, until the tie has ended."""
        count, waiting, wanted = self._count, np.arange(len(points)), self._count + 1
        rows, apart = np.empty((len(points), count), np.intp), np.empty((len(points), count))
        while len(waiting):
            wanted = min(wanted, len(self._rows))
            norms, places = (
                np.reshape(each, (-1, wanted))
                for each in self._tree.query(points[waiting], wanted, p=self._distances.power)
            )
            lengths = self._distances.from_norm(norms)
            coarse = _coarse(lengths)
            if len(tied := np.flatnonzero((coarse[:, 1:] == coarse[:, :-1]).any(axis=1))):
                order = np.lexsort((places[tied], coarse[tied]))
                places[tied], lengths[tied] = (np.take_along_axis(each[tied], order, 1) for each in (places, lengths))
            rows[waiting], apart[waiting] = self._rows.take(places[:, :count]), lengths[:, :count]
            waiting, wanted = waiting[(coarse[:, -1] == coarse[:, count - 1]) & (wanted < len(self._rows))], 4 * wanted
        return rows, apart
