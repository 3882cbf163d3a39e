"""Centroid linkage. A merged mean can lie nearer to a third cluster than both its parts did, so order matters.

Each round tries the lowest merges together, and keeps those that the textbook would have made one by one.
"""

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.distances import Distances
from workbench.core.linkage.merges import Merges
from workbench.core.linkage.rounds import first_claims, tie_order
from workbench.core.linkage.ward import WardLinkage
from workbench.core.merge_log import MergeLog
from workbench.core.progress import Progress

MOST_TRIED = 512


def centroid_linkage(distances: Distances, progress: Progress) -> MergeLog:
    from scipy.spatial.distance import cdist

    merges = Merges(len(distances))
    rows = merges.add_equal_rows(distances, progress)
    # Between clusters of one row each, Ward's height is the plain distance between the means.
    search = WardLinkage(distances.among(rows), np.ones(len(rows)), progress)
    means, live = search.means, np.arange(len(rows))
    # Of any two clusters, at least one has a height no greater than their distance.
    stale, partner, height = live, live.copy(), np.zeros(len(rows))
    precedence = tie_order(len(rows))
    usual = 16.0  # merges kept in a round; trying many more would be wasted
    while len(live) > 1:
        progress.report("Merging clusters", 1 - len(live) / len(rows))
        if len(stale):
            partner[stale], height[stale] = search.nearest(stale, live)
        first = _lowest_disjoint(live, partner, height, precedence, min(MOST_TRIED, len(live), int(3 * usual) + 4))
        second, heights, sizes = partner[first], height[first], merges.sizes_at(rows[first])
        parts = np.stack([means[first], means[second]])
        means[first] += (parts[1] - parts[0]) * (1 - sizes / (sizes + merges.sizes_at(rows[second])))[:, None]
        fate = np.zeros(len(rows), np.int8)
        fate[second] = 2
        left = live[fate[live] == 0]
        found, apart = search.nearest(first, left) if len(left) > 1 else (first, heights)
        # From each new mean to the nearer part of each later pair, which is still whole at that time.
        to_later = np.minimum(*(cdist(means[first], side) for side in parts))
        to_later[np.tril_indices(len(first))] = np.inf
        soonest = np.minimum.accumulate(np.minimum(apart, to_later.min(axis=1)))
        kept = 1 + np.count_nonzero(heights[1:] <= soonest[:-1])
        usual += (kept - usual) / 4
        means[first[kept:]], fate[second[kept:]], fate[first[:kept]] = parts[0, kept:], 0, 1
        merges.add(rows[first[:kept]], rows[second[:kept]], heights[:kept])
        live = live[fate[live] != 2]
        is_stale = fate[partner] != 0
        is_stale[first[:kept]] = np.isin(found[:kept], first[kept:]) | (
            to_later[:kept, kept:] < apart[:kept, None]
        ).any(1)
        partner[first[:kept]], height[first[:kept]] = found[:kept], apart[:kept]
        stale = live[is_stale[live]]
    return merges.as_found()


def _lowest_disjoint(live: Ints, partner: Ints, height: Floats, precedence: Ints, most: int) -> Ints:
    """Slots whose merges come next, lowest first, up to the first merge that needs a cluster used before it."""
    lowest = live[np.argpartition(height[live], most - 1)[:most]]
    lowest = lowest[np.lexsort((precedence[lowest], height[lowest]))]
    wins = first_claims(lowest, partner[lowest], np.arange(len(lowest)), len(partner))
    clashes = ~wins & ~np.isin(lowest, partner[lowest[wins]])  # a winner's partner is gone by its own turn
    first: Ints = lowest[wins & (height[lowest] <= height[lowest[clashes]].min(initial=np.inf))]
    return first
