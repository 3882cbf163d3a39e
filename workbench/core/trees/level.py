"""The open nodes of one depth, and each column's rows in them. An entry is a row, or a fraction of one, in a node."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, Mask, places_in_groups, run_starts, stretches
from workbench.core.trees.rules import SLACK, Training, sizes_of

CLOSE = 1e-5


@dataclass(frozen=True, eq=False)
class Regrouping:
    """How the entries of one level become those of the next."""

    copies: Ints | None  # by old entry, where some are split into fractions and all are numbered anew
    sides: Array  # by new entry: its branch, or more than any branch if its node is not open


class Level:
    """A column lists the entries node after node, by rising value. `node_at` goes by that position."""

    def __init__(
        self, training: Training, tallies: Floats, rows: Ints | None, weights: Floats | None, places: Ints, y: Array
    ) -> None:
        """By entry: its row, unless that is its own number; its node's place, or one past the last; its target."""
        self.rules, self.classes, self.tallies = training.rules, training.classes, tallies
        self.rows, self.weights, self.places, self.y = rows, weights, places, y
        self.count, self.sizes = len(tallies), sizes_of(tallies, bool(self.classes))
        self.lengths = np.bincount(places, minlength=self.count)[: self.count]
        self.ends = np.cumsum(self.lengths)
        self.starts = self.ends - self.lengths
        # Amounts are measured from their node's mean, in its deviations, so one tolerance suits all.
        self.units = np.ones(self.count) if self.classes else self.rules.impurity.of(tallies)
        if not self.classes:
            self.y = (y - np.append(tallies[:, 1], 0)[places]) / np.append(np.sqrt(self.units), 1)[places]
            self.y -= (np.bincount(places, self.y) / np.maximum(np.bincount(places), 1))[places]  # the mean was rounded
        rounding = 1e-13 if self.classes and weights is None else 1e-11
        self.tolerance = 1e-8 + self.sizes * (SLACK if self.rules.is_c45 else rounding)  # for purities

    @cached_property
    def node_at(self) -> Ints:
        return np.repeat(np.arange(self.count), self.lengths)

    def least_sides(self, known: Floats) -> Floats:
        """By node: the weight that a threshold must leave on both sides."""
        least = np.minimum(0.1 * known / self.classes, 25) if self.rules.is_c45 else np.zeros(self.count)
        return np.maximum(least, self.rules.min_leaf) - SLACK

    def sums(self, cells: Ints, count: int, entries: Array | None) -> Floats:
        """The additive tallies of the entries in each cell, (kinds, cells). Without entries named, of all."""
        y, weights = (a if a is None or entries is None else a.take(entries) for a in (self.y, self.weights))
        assert y is not None
        if self.classes:
            sums = np.bincount(np.multiply(y, count, dtype=np.intp) + cells, weights, self.classes * count)
            return sums.reshape(self.classes, count).astype(np.float64, copy=False)
        amounts = y if weights is None else y * weights
        return np.array([np.bincount(cells, weights, count), np.bincount(cells, amounts, count)])

    @cached_property
    def sides(self) -> tuple[Ints, Ints, Mask]:
        """By position: the whole rows on either side of a threshold after it, and whether the rules forbid that."""
        on_left = np.arange(1, self.ends[-1] + 1) - self.starts[self.node_at]
        on_right, least = self.lengths[self.node_at] - on_left, np.maximum(self.least_sides(self.sizes), 0.5)
        return on_left, on_right, np.minimum(on_left, on_right) < least[self.node_at]

    @cached_property
    def balances(self) -> tuple[Floats, Floats]:
        """A node's amounts add up to 0, so a threshold's purity is a line in the square of the sum on its left."""
        on_left, on_right, is_barred = self.sides
        return 1 / on_left + 1 / np.maximum(on_right, 1), np.where(is_barred, -np.inf, 0)

    @cached_property
    def moves(self) -> "Moves":
        return Moves(self)


class Moves:
    """Moving a whole row from the right side of a threshold to the left changes one class's term on each side.

    Listed class by class, those changes are the same for every column, however many classes there are.
    """

    def __init__(self, level: Level) -> None:
        impurity, counts = level.rules.impurity, level.tallies.astype(np.int64)
        groups = counts.T.ravel()
        totals, moved = np.repeat(groups, groups), places_in_groups(groups)
        increase = np.diff(impurity.terms(np.arange(groups.max() + 1)))
        self.left_change, self.right_change = increase[moved], -increase[totals - moved - 1]
        self.node_terms, self.node_purity = impurity.summed_terms(counts.T), impurity.purity(counts.T)
        (self.of_left, left), (self.of_right, right) = map(impurity.curve, level.sides[:2])
        self.offset = np.where(level.sides[2], -np.inf, left + right)


@dataclass(frozen=True, eq=False)
class Table:
    """A cell for each value that occurs in each node, node after node. That of the gaps comes last, and is empty."""

    nodes: Ints
    ranks: Ints
    sums: Floats  # (kinds, cells)
    is_gap: Mask

    @cached_property
    def starts(self) -> Ints:
        return run_starts(self.nodes)

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.starts, append=len(self.nodes))

    @cached_property
    def known(self) -> Floats:
        """The sums of each node."""
        return np.add.reduceat(self.sums, self.starts, axis=1)

    def running(self, sums: Floats) -> Floats:
        """Within each node."""
        running = np.cumsum(sums, axis=1)
        if len(self.starts) > 1:
            running[:, self.starts[1] :] -= np.repeat(running[:, self.starts[1:] - 1], self.lengths[1:], axis=1)
        return running


class SortedColumn:
    """It is sorted once. Each level only regroups the entries, which keeps their order."""

    def __init__(self, values: Array, levels: int) -> None:
        values = np.ascontiguousarray(values)
        gaps = np.isnan(values)
        self.is_coded, self.has_gaps = bool(levels), bool(gaps.any())
        self.has_repeats = True
        self.root_order: Array | None = None
        self.order: Array | None = None
        self.distinct: Array  # a gap's rank is one past these
        self.ranks: Array  # by row
        if levels or values.dtype == np.uint8:
            self.distinct = np.arange(levels or 256)
            codes = np.where(gaps, levels, values) if self.has_gaps else values
            self.ranks = codes.astype(np.min_scalar_type(levels), copy=False)
            return
        self.root_order = np.argsort(values).astype(np.int32)
        ordered = values.take(self.root_order)[: len(values) - np.count_nonzero(gaps)]
        rises = np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)]
        self.has_repeats = not rises.all()
        self.distinct = ordered[rises] if self.has_repeats else ordered
        self.ranks = np.full(len(values), len(self.distinct), np.min_scalar_type(len(self.distinct)))
        self.ranks[self.root_order[: len(ordered)]] = np.cumsum(rises) - 1

    @cached_property
    def has_close_values(self) -> bool:
        return bool((self.distinct[:-1] + CLOSE >= self.distinct[1:]).any())

    def entries(self) -> Array:
        if self.order is not None:
            return self.order
        if self.root_order is None:
            self.root_order = np.argsort(self.ranks, kind="stable").astype(np.int32)
        return self.root_order

    def follow(self, level: Level, regrouping: Regrouping | None) -> None:
        """To the next level: the children on all first branches, then those on all second ones, and so on."""
        if regrouping is None:
            self.order = None
            return
        order, copies = self.entries(), regrouping.copies
        if copies is not None:
            order = stretches((np.cumsum(copies) - copies).take(order), copies.take(order))
        self.order = order.take(np.argsort(regrouping.sides.take(order), kind="stable")[: level.ends[-1]])

    def ranks_of(self, level: Level, entries: Array) -> Array:
        return self.ranks.take(entries if level.rows is None else level.rows.take(entries))

    def has_few_values(self, level: Level) -> bool:
        """Then counting into a cell for every node and value is quickest, and needs no order."""
        return 2 * int(level.ends[-1]) >= max(
            len(level.places), (level.count + 1) * len(self.distinct) * (level.classes or 2)
        )

    def table(self, level: Level) -> Table:
        width = len(self.distinct) + 1
        if self.has_few_values(level):
            ranks = self.ranks if level.rows is None else self.ranks.take(level.rows)
            cells = ranks if level.ends[0] == len(ranks) else level.places * width + ranks
            sums = level.sums(cells, (level.count + 1) * width, None)[:, : level.count * width]
            used = np.flatnonzero(level.rules.impurity.sizes(sums))
            (nodes, ranks), sums = np.divmod(used, width), sums.take(used, axis=1)
        else:
            entries = self.entries().astype(np.intp)
            ranks = self.ranks_of(level, entries)
            is_first = np.append(True, ranks[1:] != ranks[:-1])
            is_first[level.starts] = True
            firsts = np.flatnonzero(is_first)
            nodes, ranks = level.node_at[firsts], ranks[firsts]
            sums = level.sums(np.cumsum(is_first) - 1, len(firsts), entries)
        is_gap = ranks == width - 1
        if self.has_gaps:
            sums[:, is_gap] = 0
        return Table(nodes, ranks, sums, is_gap)
