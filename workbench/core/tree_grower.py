"""Growing a classification tree a whole level at a time. Each column is sorted once."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.core.arrays import Array, Ints, blocks
from workbench.core.impurity import Impurity
from workbench.core.parallel import gather
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.splits import Level, SubsetSplits, ThresholdSplits, best_subsets, best_thresholds
from workbench.core.tree import CATEGORY_BITS, Tree

YES, NO, SETTLED = 0, 1, 2
CELLS_PER_TASK = 2**16


@dataclass
class _SortedColumn:
    rows: Array  # of the open nodes, node after node, by rising value
    ranks: Array | None  # by row: the category, or the value's rank if any value repeats
    coded: bool

    @classmethod
    def of(cls, values: Array, coded: bool) -> "_SortedColumn":
        values = np.ascontiguousarray(values)
        rows = np.argsort(values, kind="stable" if values.itemsize == 1 else None).astype(np.int32)
        if coded or values.itemsize == 1:
            return cls(rows, values.astype(np.min_scalar_type(int(values.max()))) if coded else values, coded)
        ordered = values[rows]
        rises = ordered[1:] != ordered[:-1]
        if rises.all():
            return cls(rows, None, coded)
        ranks = np.zeros(len(rows), np.min_scalar_type(np.count_nonzero(rises)))
        ranks[rows[1:]] = np.cumsum(rises)
        return cls(rows, ranks, coded)

    def search(self, level: Level, classes: Array, sides: Array | None) -> ThresholdSplits | SubsetSplits:
        """First follow the last level's splits: all yes children, then all no children, each still sorted."""
        if sides is not None:
            self.rows = self.rows.take(np.argsort(sides.take(self.rows), kind="stable")[: level.ends[-1]])
        rows = self.rows.astype(np.intp)
        ranks = None if self.ranks is None else self.ranks.take(rows)
        if self.coded and ranks is not None:
            return best_subsets(level, classes.take(rows), ranks)
        return best_thresholds(level, classes.take(rows), ranks)


def grow_tree(problem: Problem, impurity: Impurity, max_depth: int | None, progress: Progress) -> Tree:
    """Split every mixed node that can be split. Ties go to the leftmost column and the lowest threshold."""
    return _Grower(problem, impurity, progress).grow(max_depth)


class _Grower:
    def __init__(self, problem: Problem, impurity: Impurity, progress: Progress) -> None:
        self._x, self._impurity, self._progress = problem.train.x, impurity, progress
        self._class_count = len(problem.classes)
        self._classes = problem.train.y.astype(np.min_scalar_type(self._class_count))
        progress.report("Sorting the columns")
        self._columns = gather(
            lambda at: _SortedColumn.of(self._x[:, at], bool(problem.features[at].levels)),
            range(len(problem.features)),
            progress,
        )
        most = 2 * len(self._x) - 1
        self._counts = [np.bincount(self._classes, minlength=self._class_count)[None]]
        self._parents, self._depths = np.zeros((2, most), np.int64)
        self._yes, self._features, self._tied_with = np.full((3, most), -1)
        self._thresholds, self._leeway = np.full((2, most), np.nan)
        self._category_keys, self._category_answers = [np.empty(0, np.int64)], [np.empty(0, bool)]
        self._nodes = 1

    def grow(self, max_depth: int | None) -> Tree:
        nodes, counts, sides, depth = np.array([0]), self._counts[0], None, 0
        while depth != max_depth and (mixed := np.count_nonzero(counts, axis=1) > 1).any():
            level = Level(counts[mixed], self._impurity)
            settled = 1 - level.ends[-1] / len(self._x)
            self._progress.report(f"Splitting at depth {depth}", max(settled, depth / (max_depth or np.inf)))
            parts = blocks(len(self._columns), CELLS_PER_TASK // level.ends[-1])
            found = gather(partial(self._search, level, sides), parts, self._progress)
            depth += 1
            nodes, counts, sides = self._split(level, nodes[mixed], [s for part in found for s in part], depth)
        keys = np.concatenate(self._category_keys)
        order = np.argsort(keys)
        used = np.arange(self._nodes)
        return Tree(
            counts=np.concatenate(self._counts),
            parents=self._parents[used],
            depths=self._depths[used],
            yes=self._yes[used],
            features=self._features[used],
            thresholds=self._thresholds[used],
            leeway=self._leeway[used],
            tied_with=self._tied_with[used],
            category_keys=keys[order],
            category_answers=np.concatenate(self._category_answers)[order],
        )

    def _search(self, level: Level, sides: Array | None, part: slice) -> list[ThresholdSplits | SubsetSplits]:
        return [column.search(level, self._classes, sides) for column in self._columns[part]]

    def _split(
        self, level: Level, nodes: Ints, found: list[ThresholdSplits | SubsetSplits], depth: int
    ) -> tuple[Ints, Ints, Array]:
        """Record the winning splits; return the children, their class counts and each row's side."""
        purities = np.array([splits.purity for splits in found])
        best = purities.max(axis=0)
        splitting = np.isfinite(best)
        as_good = purities >= best - level.tolerance
        winners = np.where(splitting, as_good.argmax(axis=0), -1)
        as_good[winners, np.arange(len(nodes))] = False
        self._features[nodes] = winners
        self._tied_with[nodes] = np.where(splitting & as_good.any(axis=0), as_good.argmax(axis=0), -1)

        sides = np.full(len(self._x), SETTLED, np.uint8)
        winner_at = winners[level.node_at]
        for feature in np.unique(winners[splitting]):
            at = np.flatnonzero(winner_at == feature)
            answers = self._record_tests(feature, found[feature], level, nodes, winners == feature, at)
            sides[self._columns[feature].rows[at]] = np.where(answers, YES, NO)

        rows = self._columns[0].rows
        child_at = sides[rows].astype(np.intp) * len(nodes) + level.node_at
        cells = np.bincount(child_at * self._class_count + self._classes[rows], minlength=3 * level.counts.size)
        counts = cells.reshape(3, len(nodes), self._class_count)[:SETTLED]
        sides[rows[np.append(np.count_nonzero(counts, axis=2) < 2, np.ones(len(nodes), bool))[child_at]]] = SETTLED

        parents, counts = nodes[splitting], counts[:, splitting]
        left_to_right = np.argsort(parents)
        new = slice(self._nodes, self._nodes + 2 * len(parents))
        self._yes[parents[left_to_right]] = np.arange(new.start, new.stop, 2)
        self._parents[new], self._depths[new] = np.repeat(parents[left_to_right], 2), depth
        self._counts.append(counts[:, left_to_right].swapaxes(0, 1).reshape(-1, self._class_count))
        self._nodes = new.stop
        children = np.concatenate([self._yes[parents], self._yes[parents] + 1])
        return children, counts.reshape(-1, self._class_count), sides

    def _record_tests(
        self,
        feature: int,
        splits: ThresholdSplits | SubsetSplits,
        level: Level,
        nodes: Ints,
        won: Array,
        at: Ints,
    ) -> Array:
        """Note the tests of the nodes that this feature won, and answer them for their rows' positions."""
        if isinstance(splits, SubsetSplits):
            used = won[splits.nodes]
            self._category_keys.append(nodes[splits.nodes[used]] << CATEGORY_BITS | splits.categories[used])
            self._category_answers.append(splits.answers[used])
            return np.repeat(splits.answers[used], splits.sizes[used])
        rows, last_yes = self._columns[feature].rows, splits.last_yes[won]
        below, above = (self._x[rows[last_yes + side], feature].astype(np.float64) for side in (0, 1))
        halfway = below / 2 + above / 2
        # Between neighbouring floats, halfway may round up onto the larger.
        self._thresholds[nodes[won]] = np.where(halfway < above, halfway, below)
        self._leeway[nodes[won]] = above / 2 - below / 2
        answers: Array = at <= splits.last_yes[level.node_at[at]]
        return answers
