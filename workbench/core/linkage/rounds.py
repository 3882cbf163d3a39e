"""Agglomerative clustering in rounds.

Under a linkage where a merge never brings clusters closer (Ward, average, complete), two clusters that are each
other's nearest will be merged with each other sooner or later. So every such pair can merge at once, and
sorting the merges by height afterwards gives the textbook's order.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.distances import Distances
from workbench.core.linkage.merges import Merges
from workbench.core.merge_log import MergeLog
from workbench.core.progress import Progress

MOST_TIED_BY_ROW = 200


class Linkage(Protocol):
    """Clusters live in numbered slots, and a merged cluster takes the slot of its first part."""

    def nearest(self, slots: Ints, live: Ints) -> tuple[Ints, Floats]:
        """For each of the slots, the nearest other live one and the height at which they would merge."""

    def merge(self, first: Ints, second: Ints) -> None: ...


# From the distances between the distinct values, and how many rows have each.
LinkageFactory = Callable[[Distances, Floats, Progress], Linkage]


def tie_order(count: int) -> Ints:
    """Ranks that decide between tied pairs. Going by row on a large grid would merge only one pair a round."""
    return np.arange(count) if count <= MOST_TIED_BY_ROW else np.random.default_rng(0).permutation(count)


def agglomerate(make_linkage: LinkageFactory, distances: Distances, progress: Progress) -> MergeLog:
    merges = Merges(len(distances))
    rows = merges.add_equal_rows(distances, progress)
    linkage = make_linkage(distances.among(rows), merges.sizes_at(rows), progress)
    live = stale = np.arange(len(rows))
    partner, height, is_live = live.copy(), np.zeros(len(rows)), np.ones(len(rows), bool)
    precedence = tie_order(len(rows))
    while len(live) > 1:
        progress.report("Merging clusters", 1 - len(live) / len(rows))
        partner[stale], height[stale] = linkage.nearest(stale, live)
        first = _disjoint_mutual_pairs(live, partner, height, precedence)
        second = partner[first]
        merges.add(rows[first], rows[second], height[first])
        linkage.merge(first, second)
        has_merged, is_live[second] = np.zeros(len(rows), bool), False
        has_merged[first] = has_merged[second] = True
        live, stale = np.flatnonzero(is_live), np.flatnonzero(has_merged.take(partner) & is_live)
    return merges.by_height()


def _disjoint_mutual_pairs(live: Ints, partner: Ints, height: Floats, precedence: Ints) -> Ints:
    """Slots that can merge with their partner now: it has nothing nearer, and no slot is used twice."""
    chosen = partner.take(live)
    ready = live.compress((height.take(live) <= height.take(chosen)) | (partner.take(chosen) == live))
    winners: Ints = ready[first_claims(ready, partner[ready], precedence[ready], len(partner))]
    return winners


def first_claims(first: Ints, second: Ints, ranks: Ints, slots: int) -> Mask:
    """The pairs that have the lowest rank among all that share a slot with them. No slot is `first` twice."""
    claim = np.full(slots, slots)
    claim[first] = ranks
    np.minimum.at(claim, second, ranks)
    wins: Mask = (claim[first] == ranks) & (claim[second] == ranks)
    return wins
