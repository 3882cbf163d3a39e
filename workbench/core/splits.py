"""The best split on one column, for every node of a tree's level at once."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, Mask, blocks, places_in_groups, run_starts
from workbench.core.impurity import Impurity

MOST_CATEGORIES_TRIED_IN_FULL = 10
MOST_CLASS_ORDERS = 10


class Level:
    """The open nodes of one depth. Each column lists their rows node after node, by rising value."""

    def __init__(self, counts: Ints, impurity: Impurity) -> None:
        self.counts, self.impurity = counts, impurity
        self.sizes = counts.sum(axis=1)
        self.ends = np.cumsum(self.sizes)
        self.starts = self.ends - self.sizes
        self.node_at = np.repeat(np.arange(len(counts)), self.sizes)
        # Purities closer than this differ by rounding alone.
        self.tolerance = 1e-8 + 1e-13 * self.sizes

        # Moving a row from the right side to the left changes one class's term on each side. Listed class
        # by class, those changes are the same for every column, however many classes there are.
        groups = counts.T.ravel()
        totals = np.repeat(groups, groups)
        moved = places_in_groups(groups)
        increase = np.diff(impurity.terms(np.arange(groups.max() + 1)))
        self.left_change, self.right_change = increase[moved], -increase[totals - moved - 1]
        self.node_terms = impurity.terms(counts).sum(axis=1)

        on_left = np.arange(1, len(totals) + 1) - self.starts[self.node_at]
        self.left_slope, left_intercept = impurity.purity_line(on_left)
        self.right_slope, right_intercept = impurity.purity_line(self.sizes[self.node_at] - on_left)
        self.intercept = left_intercept + right_intercept
        self.intercept[self.ends - 1] = -np.inf  # nothing would be left on the right


def _first_best(scores: Floats, starts: Ints, sizes: Ints, tolerance: Floats) -> tuple[Floats, Ints]:
    """The best score of each stretch, and the first place where it is reached."""
    best = np.maximum.reduceat(scores, starts)
    good = np.flatnonzero(scores >= np.repeat(best - tolerance, sizes))
    return best, good[np.searchsorted(good, starts)]


@dataclass(frozen=True, eq=False)
class ThresholdSplits:
    purity: Floats  # by node; -inf where the column is constant
    last_yes: Ints  # position of the last row at or below the threshold


def best_thresholds(level: Level, classes: Array, ranks: Array | None) -> ThresholdSplits:
    """Try a threshold between all neighbouring distinct values. `ranks` is None if no value repeats."""
    by_class = np.argsort(classes, kind="stable")
    left, right = np.empty((2, len(classes)), np.int64)
    left[by_class], right[by_class] = level.left_change, level.right_change
    # Each node's running sums start afresh.
    left[level.starts[1:]] -= level.node_terms[:-1]
    right[level.starts] += level.node_terms
    scores = np.cumsum(left, out=left) * level.left_slope
    scores += np.cumsum(right, out=right) * level.right_slope
    scores += level.intercept
    if ranks is not None:
        np.putmask(scores[:-1], ranks[:-1] == ranks[1:], -np.inf)
    return ThresholdSplits(*_first_best(scores, level.starts, level.sizes, level.tolerance))


@dataclass(frozen=True, eq=False)
class SubsetSplits:
    purity: Floats
    # One entry for each category present in each node.
    nodes: Ints
    categories: Ints
    sizes: Ints
    answers: Mask


def best_subsets(level: Level, classes: Array, categories: Array) -> SubsetSplits:
    """Divide each node's categories in two.

    Sorting them by one class's share and cutting that order is exact for two classes. With more, every
    subset is tried up to MOST_CATEGORIES_TRIED_IN_FULL categories, and the commonest classes' orders beyond.
    """
    firsts = run_starts(level.node_at << 32 | categories)
    sizes, nodes = np.diff(firsts, append=len(classes)), level.node_at[firsts]
    class_count = level.counts.shape[1]
    cells = np.repeat(np.arange(len(firsts)) * class_count, sizes) + classes
    counts = np.bincount(cells, minlength=len(firsts) * class_count).reshape(-1, class_count)
    starts = run_starts(nodes)
    present = np.diff(starts, append=len(nodes))
    purity, answers = np.full(len(starts), -np.inf), np.zeros(len(nodes), bool)

    in_full = (present <= MOST_CATEGORIES_TRIED_IN_FULL) & (class_count > 2)
    for count in np.unique(present[in_full & (present > 1)]):
        subsets = np.arange(1, 2 ** (count - 1))[:, None] >> np.arange(count) & 1
        alike = np.flatnonzero(present == count)
        for part in blocks(len(alike), 2**18 // (len(subsets) * class_count)):
            entries = starts[alike[part], None] + np.arange(count)
            scores = _both_sides(level, subsets @ counts[entries], level.counts[alike[part], None])
            purity[alike[part]] = scores.max(axis=1)
            answers[entries] = subsets[scores.argmax(axis=1)]

    if not in_full.all():
        before = (np.cumsum(level.counts, axis=0) - level.counts)[nodes]
        commonest = np.argsort(-level.counts.sum(axis=0), kind="stable")
        for leading in commonest[: 1 if class_count == 2 else MOST_CLASS_ORDERS]:
            order = np.lexsort((counts[:, leading] / sizes, nodes))
            scores = _both_sides(level, np.cumsum(counts[order], axis=0) - before, level.counts[nodes])
            scores[starts + present - 1] = -np.inf
            best, last_yes = _first_best(scores, starts, present, level.tolerance)
            better = best > purity + level.tolerance
            purity[better] = best[better]
            answers[order[better[nodes]]] = (np.arange(len(nodes)) <= last_yes[nodes])[better[nodes]]

    # The test names the side with fewer categories; of equal sides, the one with the first category.
    excess = 2 * np.add.reduceat(answers, starts, dtype=np.intp) - present
    answers ^= np.where(excess == 0, ~answers[starts], excess > 0)[nodes]
    return SubsetSplits(purity, nodes, categories[firsts].astype(np.int64), sizes, answers)


def _both_sides(level: Level, yes: Array, whole: Array) -> Floats:
    return level.impurity.purity(yes) + level.impurity.purity(whole - yes)
