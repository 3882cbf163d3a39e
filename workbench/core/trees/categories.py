"""Sorting a column's categories into branches, in every node of a level at once."""

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask, blocks, places_in_groups
from workbench.core.progress import Progress
from workbench.core.trees.chi_square import merged_branches
from workbench.core.trees.found import Groupings, first_best
from workbench.core.trees.impurity import bits
from workbench.core.trees.level import Level, Table
from workbench.core.trees.rules import SLACK

MOST_CATEGORIES_TRIED_IN_FULL = 10
MOST_CLASS_ORDERS = 10


def best_groupings(level: Level, table: Table, are_ordered: bool, progress: Progress) -> Groupings:
    rules, impurity, log_p = level.rules, level.rules.impurity, None
    if rules.categories == "merged":
        branches, log_p = merged_branches(table, are_ordered, rules, progress)
    elif rules.categories == "each":
        branches = places_in_groups(table.lengths)
    else:
        branches = (~(_subsets if rules.categories == "subsets" else _one_against_the_rest)(level, table)).astype(
            np.intp
        )
    # A node has no more branches than cells, so branch b can be counted in the place of its cell b.
    slots = table.starts[table.nodes] + branches
    sums = np.array([np.bincount(slots, kind, len(slots)) for kind in table.sums])
    sizes, known = impurity.sizes(sums), impurity.sizes(table.known)
    gains = (np.add.reduceat(impurity.purity(sums), table.starts) - impurity.purity(table.known)) / level.sizes
    used, large = (
        np.add.reduceat(sizes > least, table.starts, dtype=np.intp) for least in (0, max(0, rules.min_leaf - SLACK))
    )
    gains[(large < 2) | ((large < used) & (not rules.is_c45))] = -np.inf
    split_bits = np.add.reduceat(bits(sizes / level.sizes[table.nodes]), table.starts)
    split_bits += bits((1 - known / level.sizes).clip(0))
    largest = first_best(sizes, table.starts, table.lengths, np.zeros(level.count))[1] - table.starts
    seen = ~table.is_gap
    return Groupings(gains, split_bits, largest, log_p, table.nodes[seen], table.ranks[seen], branches[seen])


def _both_sides(level: Level, yes: Floats, whole: Floats) -> Floats:
    impurity = level.rules.impurity
    smaller = np.minimum(impurity.sizes(yes), impurity.sizes(whole - yes))
    is_allowed = smaller > max(level.rules.min_leaf - SLACK, 1e-12 * level.sizes.max())
    return np.where(is_allowed, impurity.purity(yes) + impurity.purity(whole - yes), -np.inf)


def _one_against_the_rest(level: Level, table: Table) -> Mask:
    purities = _both_sides(level, table.sums, table.known[:, table.nodes])
    is_yes = np.zeros(len(purities), bool)
    is_yes[first_best(purities, table.starts, table.lengths, level.tolerance)[1]] = True
    return is_yes


def _subsets(level: Level, table: Table) -> Mask:
    """Sorting the categories by their mean, or by one class's share of two, and cutting that order is exact.

    Otherwise every subset is tried up to MOST_CATEGORIES_TRIED_IN_FULL, and the commonest classes' orders beyond.
    """
    starts, present, nodes, sums = table.starts, table.lengths, table.nodes, table.sums
    purity, is_yes = np.full(level.count, -np.inf), np.zeros(len(nodes), bool)
    in_full = (present <= MOST_CATEGORIES_TRIED_IN_FULL) & (level.classes > 2 or level.rules.min_leaf > 1)
    for count in np.unique(present[in_full & (present > 1)]):
        subsets = np.arange(1, 2 ** (count - 1))[:, None] >> np.arange(count) & 1
        alike = np.flatnonzero(present == count)
        for part in blocks(len(alike), 2**18 // (len(subsets) * len(sums))):
            cells = starts[alike[part], None] + np.arange(count)
            scores = _both_sides(level, sums[:, cells] @ subsets.T, table.known[:, alike[part], None])
            purity[alike[part]] = scores.max(axis=1)
            is_yes[cells] = subsets[scores.argmax(axis=1)]
    for leading in _orders(level) if not in_full.all() else ():
        order = np.lexsort((sums[leading] / np.maximum(level.rules.impurity.sizes(sums), 1e-300), nodes))
        scores = _both_sides(level, table.running(sums[:, order]), table.known[:, nodes])
        best, last_yes = first_best(scores, starts, present, level.tolerance)
        better = best > purity + level.tolerance
        purity[better] = best[better]
        is_yes[order[better[nodes]]] = (np.arange(len(nodes)) <= last_yes[nodes])[better[nodes]]
    # The test names the side with fewer categories; of equal sides, the one with the first category.
    excess = 2 * np.add.reduceat(is_yes, starts, dtype=np.intp) - present
    is_yes ^= np.where(excess == 0, ~is_yes[starts], excess > 0)[nodes]
    is_yes |= np.repeat(np.isinf(purity), present)
    return is_yes


def _orders(level: Level) -> Ints:
    """The kinds of sum whose shares the categories are sorted by."""
    if level.classes <= 2:
        return np.ones(1, np.intp)
    return np.argsort(-level.tallies.sum(axis=0), kind="stable")[:MOST_CLASS_ORDERS]
