"""Trying a threshold between all neighbouring distinct values of a column, in every node of a level at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.trees.found import Thresholds, first_best
from workbench.core.trees.impurity import bits
from workbench.core.trees.level import CLOSE, Level, SortedColumn
from workbench.core.trees.rules import SLACK


@dataclass(frozen=True, eq=False)
class Cuts:
    """One after each value, node after node."""

    purities: Floats  # -inf where it is not allowed
    on_left: Array
    ranks_at: Callable[[Ints], Array]
    # By node:
    starts: Ints
    lengths: Ints
    known: Floats  # the weight without the gaps
    uncut: Floats  # its purity

    def prices(self, level: Level) -> Floats:
        """C4.5 takes the bits that it costs to name one of the thresholds off the gain."""
        if not level.rules.is_c45:
            return np.zeros(level.count)
        tried = np.add.reduceat(self.purities > -np.inf, self.starts, dtype=np.intp)
        prices: Floats = np.log2(np.maximum(tried, 1)) / level.sizes
        return prices

    def values_at(self, column: SortedColumn, places: Ints) -> Floats:
        ranks = self.ranks_at(np.minimum(places, len(self.purities) - 1))
        return column.distinct.take(ranks, mode="clip").astype(np.float64)


def cuts_of(level: Level, column: SortedColumn) -> Cuts:
    are_whole = level.weights is None and not column.has_gaps
    cuts = (_row_by_row if are_whole and not column.has_few_values(level) else _by_value)(level, column)
    if level.rules.is_c45 and column.has_close_values:
        _skip_close_values(cuts, column)
    return cuts


def _skip_close_values(cuts: Cuts, column: SortedColumn) -> None:
    """C4.5 takes values within CLOSE as equal. Where most of a node's are that close, they are told apart after all."""
    places = np.arange(len(cuts.purities))
    is_allowed = cuts.purities > -np.inf
    is_close = is_allowed & (cuts.values_at(column, places) + CLOSE >= cuts.values_at(column, places + 1))
    close, allowed = (np.add.reduceat(each, cuts.starts, dtype=np.intp) for each in (is_close, is_allowed))
    cuts.purities[is_close & np.repeat(2 * close <= allowed, cuts.lengths)] = -np.inf


def _row_by_row(level: Level, column: SortedColumn) -> Cuts:
    entries = column.entries().astype(np.intp)
    if level.classes:
        purities, uncut = _class_purities(level, level.y.take(entries)), level.moves.node_purity
    else:
        purities, uncut = np.square(np.cumsum(level.y.take(entries))), np.zeros(level.count)
        purities *= level.balances[0]
        purities += level.balances[1]
    if column.has_repeats:
        ranks = column.ranks_of(level, entries)
        np.putmask(purities[:-1], ranks[:-1] == ranks[1:], -np.inf)

    def ranks_at(places: Ints) -> Array:
        return column.ranks_of(level, entries[places])

    return Cuts(purities, level.sides[0], ranks_at, level.starts, level.lengths, level.sizes, uncut)


def _class_purities(level: Level, classes: Array) -> Floats:
    moves, by_class = level.moves, np.argsort(classes, kind="stable")
    left, right = np.empty((2, len(classes)), np.int64)
    left[by_class], right[by_class] = moves.left_change, moves.right_change
    # Each node's running sums start afresh.
    left[level.starts[1:]] -= moves.node_terms[:-1]
    right[level.starts] += moves.node_terms
    purities = moves.of_left(np.cumsum(left, out=left))
    purities += moves.of_right(np.cumsum(right, out=right))
    purities += moves.offset
    return purities


def _by_value(level: Level, column: SortedColumn) -> Cuts:
    table, impurity = column.table(level), level.rules.impurity
    left, known = table.running(table.sums), impurity.sizes(table.known)
    right = np.repeat(table.known, table.lengths, axis=1) - left
    purities, on_left = impurity.purity(left) + impurity.purity(right), impurity.sizes(left)
    least = np.maximum(level.least_sides(known), 1e-12 * known)
    np.putmask(purities, np.minimum(on_left, impurity.sizes(right)) < np.repeat(least, table.lengths), -np.inf)
    purities[table.starts + table.lengths - 1] = -np.inf
    return Cuts(purities, on_left, table.ranks.take, table.starts, table.lengths, known, impurity.purity(table.known))


def best_thresholds(level: Level, column: SortedColumn) -> Thresholds:
    if not len(column.distinct):  # nothing but gaps
        return Thresholds(np.full(level.count, -np.inf), *np.zeros((3, level.count)))
    cuts = cuts_of(level, column)
    best, at = first_best(cuts.purities, cuts.starts, cuts.lengths, level.tolerance)
    gains = (best - cuts.uncut) / level.sizes
    if level.rules.is_c45:
        gains -= cuts.prices(level)
        gains[gains < SLACK] = -np.inf
    parts = np.array([cuts.on_left[at], cuts.known - cuts.on_left[at], level.sizes - cuts.known]) / level.sizes
    return Thresholds(
        gains, bits(parts.clip(0)).sum(axis=0), cuts.values_at(column, at), cuts.values_at(column, at + 1)
    )
