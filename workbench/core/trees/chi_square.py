"""Pearson's chi-square, and CHAID's merging of the categories that it cannot tell apart."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, stretches
from workbench.core.progress import Progress
from workbench.core.trees.impurity import TINY
from workbench.core.trees.level import Table
from workbench.core.trees.rules import Rules

CELLS_PER_BATCH = 2**19


def chi_square(tables: Floats) -> tuple[Floats, Ints]:
    """With the degrees of freedom, for (..., groups, classes). Empty groups and classes do not count."""
    groups, classes = tables.sum(axis=-1, keepdims=True), tables.sum(axis=-2, keepdims=True)
    expected = groups * classes / np.maximum(groups.sum(axis=-2, keepdims=True), TINY)
    freedom = (np.count_nonzero(groups, axis=(-2, -1)) - 1) * (np.count_nonzero(classes, axis=(-2, -1)) - 1)
    return ((tables - expected) ** 2 / np.maximum(expected, TINY)).sum(axis=(-2, -1)), freedom


def log_p(statistics: Floats, freedom: Array) -> Floats:
    """The natural log of the chance of so large a statistic, also where the chance is too small for a float."""
    from scipy.special import chdtrc, gammaln

    chances = np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), statistics), 1)
    logs: Floats = np.log(np.maximum(chances, TINY))
    if (is_tiny := chances <= TINY).any():
        a, x = freedom[is_tiny] / 2, statistics[is_tiny] / 2
        fraction = x + 1 - a + (a - 1) / (x + 3 - a)  # the start of the tail's continued fraction
        logs[is_tiny] = a * np.log(x) - x - gammaln(a) - np.log(fraction)
    return logs


@lru_cache(4096)
def bonferroni(categories: int, groups: int, are_ordered: bool) -> int:
    """In how many ways so many categories can be merged into so many groups."""
    if are_ordered:
        return math.comb(categories - 1, groups - 1)
    onto: int = sum((-1) ** i * math.comb(groups, i) * (groups - i) ** categories for i in range(groups))
    return onto // math.factorial(groups)


@dataclass(frozen=True, eq=False)
class Merge:
    """One in each of some nodes. A group goes by its first category."""

    nodes: Ints
    kept: Ints
    gone: Ints
    log_p: Floats


def merges(counts: Floats, are_ordered: bool, rules: Rules) -> Iterator[Merge]:
    """Merge the most alike pair while it does not differ significantly, and then groups that are too small.

    `counts` are (nodes, categories, classes), with any empty categories last. They are merged in place.
    """
    width = counts.shape[1]
    likeness, places = np.full((len(counts), width, width), -np.inf), np.arange(width)  # log p, above the diagonal

    def compare(nodes: Ints, own: Ints, only_later: bool) -> None:
        is_partner = counts[nodes].any(axis=2) & counts[nodes, own].any(axis=1, keepdims=True)
        if are_ordered:
            ranks = np.cumsum(is_partner, axis=1)
            is_partner &= np.abs(ranks - ranks[np.arange(len(nodes)), own, None]) == 1
        at, other = np.nonzero(is_partner & (places > own[:, None] if only_later else places != own[:, None]))
        pairs = np.stack([counts[nodes[at], own[at]], counts[nodes[at], other]], axis=1)
        likeness[nodes[at], np.minimum(own[at], other), np.maximum(own[at], other)] = log_p(*chi_square(pairs))

    nodes = np.arange(len(counts))
    for category in range(width - 1):
        compare(nodes, np.full(len(nodes), category), only_later=True)
    while len(nodes := nodes[np.count_nonzero(counts[nodes].any(axis=2), axis=1) > 2]):
        open_pairs = (likeness if len(nodes) == len(likeness) else likeness[nodes]).reshape(len(nodes), -1)
        best = open_pairs.argmax(axis=1)
        goes_on = open_pairs[np.arange(len(nodes)), best] > math.log(rules.merge_level)
        if rules.min_leaf > 1 and not goes_on.all():
            sizes = counts[nodes].sum(axis=2)
            is_small = (sizes > 0) & (sizes < rules.min_leaf)
            needy = np.where((is_small[:, :, None] | is_small[:, None]).reshape(len(nodes), -1), open_pairs, -np.inf)
            best, goes_on = np.where(goes_on, best, needy.argmax(axis=1)), goes_on | is_small.any(axis=1)
        nodes, (kept, gone) = nodes[goes_on], np.divmod(best[goes_on], width)
        if len(nodes):
            yield Merge(nodes, kept, gone, likeness[nodes, kept, gone])
            counts[nodes, kept] += counts[nodes, gone]
            counts[nodes, gone], likeness[nodes, gone], likeness[nodes, :, gone] = 0, -np.inf, -np.inf
            compare(nodes, kept, only_later=False)


def merged_branches(table: Table, are_ordered: bool, rules: Rules, progress: Progress) -> tuple[Ints, Floats]:
    """Each cell's branch, and the log of each node's adjusted p."""
    branches, adjusted = np.zeros(len(table.nodes), np.intp), np.zeros(len(table.starts))
    waiting = np.argsort(-table.lengths, kind="stable")
    while len(waiting):
        width = int(table.lengths[waiting[0]])
        batch, waiting = np.split(waiting, [max(1, CELLS_PER_BATCH // (width * max(width, len(table.sums))))])
        is_used = np.arange(width) < table.lengths[batch, None]
        cells = stretches(table.starts[batch], table.lengths[batch])
        counts, groups = np.zeros((len(batch), width, len(table.sums))), np.tile(np.arange(width), (len(batch), 1))
        counts[is_used] = table.sums.T[cells]
        for merge in merges(counts, are_ordered, rules):
            progress.check()
            groups[merge.nodes] = np.where(
                groups[merge.nodes] == merge.gone[:, None], merge.kept[:, None], groups[merge.nodes]
            )
        numbers = np.cumsum(counts.any(axis=2), axis=1)
        branches[cells] = np.take_along_axis(numbers - 1, groups, axis=1)[is_used]
        sizes = zip(table.lengths[batch].tolist(), numbers[:, -1].tolist(), strict=True)
        adjusted[batch] = log_p(*chi_square(counts)) + [math.log(bonferroni(*each, are_ordered)) for each in sizes]
    return branches, adjusted
