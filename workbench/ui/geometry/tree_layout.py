"""Placing a tree's nodes: parents midway over their children, and subtrees as close as their outlines allow."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.tree import Tree

LEAF_WIDTH, TEST_WIDTH = 1.0, 1.9


@dataclass(frozen=True, eq=False)
class TreeLayout:
    """By node, in leaf widths."""

    middles: Floats
    rooms: Floats  # how wide each node may be drawn without touching a neighbour
    spans: Floats  # how wide each subtree is
    heights: Floats  # how many levels lie below each node
    width: float


def lay_out(tree: Tree) -> TreeLayout:
    nodes, yes = len(tree.yes), tree.yes.tolist()
    offsets, spans, heights = np.zeros(nodes), np.full(nodes, LEAF_WIDTH), np.zeros(nodes)
    # A subtree's outline: its left and right edge at each depth, measured from its root.
    leaf, test = (np.array([[-width / 2, width / 2]]) for width in (LEAF_WIDTH, TEST_WIDTH))
    outlines: dict[int, Floats] = {}
    for node in np.flatnonzero(tree.yes >= 0)[::-1].tolist():
        left, right = outlines.pop(yes[node], leaf), outlines.pop(yes[node] + 1, leaf)
        shared = min(len(left), len(right))
        half = (left[:shared, 1] - right[:shared, 0]).max() / 2
        offsets[yes[node] : yes[node] + 2] = -half, half
        both = np.concatenate([test, left - half if len(left) > shared else right + half])
        both[1 : shared + 1, 0], both[1 : shared + 1, 1] = left[:shared, 0] - half, right[:shared, 1] + half
        outlines[node], spans[node], heights[node] = both, both.max() - both.min(), len(both) - 1

    whole, middles, above = outlines.get(0, leaf), offsets, tree.parents
    for _ in range(int(tree.depths[-1]).bit_length()):
        middles, above = middles + middles[above], above[above]
    middles = middles - whole.min()
    width, own = float(np.ptp(whole)), np.where(tree.yes < 0, LEAF_WIDTH, TEST_WIDTH)
    # Nodes are numbered level by level from the left, so neighbours in a level are neighbours in number.
    stretch = np.where(np.diff(tree.depths) == 0, 2 * np.diff(middles) / (own[1:] + own[:-1]), np.inf)
    rooms = own * np.minimum(np.append(stretch, np.inf), np.append(np.inf, stretch))
    return TreeLayout(middles, np.minimum(rooms, 2 * np.minimum(middles, width - middles)), spans, heights, width)
