"""Single linkage. Its merges are the edges of the minimum spanning tree, shortest first."""

import numpy as np

from workbench.core.arrays import Floats, Ints, blocks, how_many, least_in_groups, places_in_groups
from workbench.core.distances import Distances
from workbench.core.duplicates import distinct_values
from workbench.core.graphs import join
from workbench.core.merge_log import MergeLog
from workbench.core.neighbours import Neighbours, nearest_outsiders
from workbench.core.progress import Progress

NEIGHBOURS_LISTED = 10
ROWS_TO_A_SCOUT = 100


def single_linkage(distances: Distances, progress: Progress) -> MergeLog:
    firsts, values = distinct_values(distances.keys, progress)
    repeats = np.flatnonzero(firsts[values] != np.arange(len(values)))
    links, lengths = _spanning_tree(distances.among(firsts), progress)
    order = np.argsort(lengths, kind="stable")
    links = np.concatenate([np.column_stack([firsts[values[repeats]], repeats]), firsts[links[order]]])
    return MergeLog.of(*_nodes_joined(links, progress), np.append(np.zeros(len(repeats)), lengths[order]), links)


def _spanning_tree(distances: Distances, progress: Progress) -> tuple[Ints, Floats]:
    """Borůvka's rounds: the shortest edge out of any group belongs to the tree.

    A short list of each row's neighbours settles most groups. The others wait until few groups are left.
    """
    everyone = groups = np.arange(len(distances))
    search = Neighbours(distances, everyone, progress)
    listed = search.local_order
    neighbours, lengths = search.nearest(listed, NEIGHBOURS_LISTED)
    # While a row's partner is in another group it is the nearest such; otherwise its length is a lower bound.
    partner, length = everyone.copy(), np.zeros(len(everyone))
    links, link_lengths = [np.empty((0, 2), np.intp)], [np.empty(0)]
    while (count := int(groups.max()) + 1) > 1:
        progress.report("Joining nearest neighbours", 1 - np.log(count) / np.log(len(everyone)))
        lacking = np.flatnonzero(groups[partner[listed]] == groups[listed])
        outside = groups.take(neighbours.take(lacking, axis=0)) != groups[listed[lacking], None]
        outside[:, -1] = True
        at = lacking, outside.argmax(axis=1)
        partner[listed[lacking]] = neighbours[at]
        length[listed[lacking]] = np.maximum(lengths[at], length[listed[lacking]])
        is_known = groups[partner] != groups
        shortest = least_in_groups(length[is_known], groups[is_known], count)
        doubtful = np.flatnonzero(~is_known & (length < shortest[groups]))
        is_settled = np.bincount(groups[doubtful], minlength=count) == 0
        if 4 * np.count_nonzero(is_settled) < count:
            largest = np.bincount(groups[doubtful]).argmax()  # the others will find it
            asking = doubtful[groups[doubtful] != largest]
            # What a few scouts find bounds the search of the rest, which across a wide gap would be slow.
            for some in _scouts_first(asking, groups):
                reach = float(shortest[groups[some]].max())
                found, apart = nearest_outsiders(distances, groups, some, everyone, progress.quiet(), reach)
                is_known[some] = in_reach = np.isfinite(apart)
                partner[some[in_reach]], length[some] = found[in_reach], np.where(in_reach, apart, reach)
                shortest = least_in_groups(length[is_known], groups[is_known], count)
            is_settled = np.arange(count) != largest
        leaving = np.flatnonzero(is_known & is_settled[groups] & (length == shortest[groups]))
        leaving = leaving[np.unique(groups[leaving], return_index=True)[1]]
        joined, used = join(count, groups[leaving], groups[partner[leaving]], progress)
        links.append(np.column_stack([leaving[used], partner[leaving[used]]]))
        link_lengths.append(length[leaving[used]])
        groups = joined[groups]
    return np.concatenate(links), np.concatenate(link_lengths)


def _scouts_first(rows: Ints, groups: Ints) -> list[Ints]:
    rows = rows[np.argsort(groups[rows], kind="stable")]
    is_scout = places_in_groups(np.bincount(groups[rows])) % ROWS_TO_A_SCOUT == 0
    return [rows[is_scout], rows[~is_scout]] if 8 * how_many(is_scout) < len(rows) else [rows]


def _nodes_joined(links: Ints, progress: Progress) -> tuple[Ints, Ints]:
    """The pair of clusters that each link joins in its turn, and the size of every node."""
    leaves = len(links) + 1
    above, sizes, pairs = list(range(2 * leaves - 1)), [1] * leaves, np.empty_like(links)
    for block in blocks(len(links), 10_000):
        progress.check()
        tops = links[block].ravel().tolist()
        for at, node in enumerate(tops):
            while (parent := above[node]) != node:
                above[node] = node = above[parent]  # halves the path for the next time
            tops[at] = node
            if at & 1:
                above[node] = above[tops[at - 1]] = len(sizes)
                sizes.append(sizes[node] + sizes[tops[at - 1]])
        pairs[block] = np.reshape(tops, (-1, 2))
    return pairs, np.array(sizes)
