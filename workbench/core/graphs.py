"""Connected components, in whole-array passes that leave the window free to run."""

import numpy as np

from workbench.core.arrays import Ints, numbered_from_zero
from workbench.core.progress import Progress


def join(count: int, first: Ints, second: Ints, progress: Progress) -> tuple[Ints, Ints]:
    """Each node's component, numbered in the order of their lowest nodes, and edges that span them without a cycle."""
    labels, edges, spanning = np.arange(count), np.arange(len(first)), [np.empty(0, np.intp)]
    while len(crossing := np.flatnonzero(first != second)):
        progress.check()
        first, second, edges = first.take(crossing), second.take(crossing), edges.take(crossing)
        # Each node hooks on to its lowest neighbour. The edge's number rides in the low bits.
        bits, none = len(edges).bit_length(), np.iinfo(np.int64).max
        hooks = np.full(count, none)
        np.minimum.at(hooks, np.maximum(first, second), np.minimum(first, second) << bits | np.arange(len(edges)))
        hooked, parents = np.flatnonzero(hooks != none), np.arange(count)
        parents[hooked] = hooks[hooked] >> bits
        spanning.append(edges[hooks[hooked] & ((1 << bits) - 1)])
        while not np.array_equal(parents, above := parents.take(parents)):
            parents = above
        parents, count = numbered_from_zero(parents)
        labels, first, second = parents.take(labels), parents.take(first), parents.take(second)
    return labels, np.concatenate(spanning)
