"""Placing a tree's nodes: parents midway over their children, and subtrees as close as their outlines allow."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.trees.tree import Tree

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
    nodes, inner = len(tree), np.flatnonzero(~tree.is_leaf)[::-1]
    offsets, spans, heights = np.zeros(nodes), np.full(nodes, LEAF_WIDTH), np.zeros(nodes)
    # A subtree's outline: its left and right edge at each depth, measured from its root.
    leaf, test = (np.array([[-width / 2, width / 2]]) for width in (LEAF_WIDTH, TEST_WIDTH))
    outlines: dict[int, Floats] = {}
    for node, first, arity in zip(
        inner.tolist(), tree.first[inner].tolist(), tree.arities(inner).tolist(), strict=True
    ):
        row, place = outlines.pop(first, leaf), 0.0  # the children so far, measured from the first
        for child in range(first + 1, first + arity):
            added = outlines.pop(child, leaf)
            shared = min(len(row), len(added))
            offsets[child] = place = (row[:shared, 1] - added[:shared, 0]).max()
            joined = row.copy() if len(row) > shared else added + place
            joined[:shared, 0], joined[:shared, 1] = row[:shared, 0], added[:shared, 1] + place
            row = joined
        offsets[first : first + arity] -= place / 2
        both = outlines[node] = np.concatenate([test, row - place / 2])
        spans[node], heights[node] = both.max() - both.min(), len(both) - 1
    whole, middles, above = outlines.get(0, leaf), offsets, tree.parents
    for _ in range(int(tree.depths[-1]).bit_length()):
        middles, above = middles + middles[above], above[above]
    middles = middles - whole.min()
    width, own = float(np.ptp(whole)), np.where(tree.is_leaf, LEAF_WIDTH, TEST_WIDTH)
    # Nodes are numbered level by level from the left, so neighbours in a level are neighbours in number.
    stretch = np.where(np.diff(tree.depths) == 0, 2 * np.diff(middles) / (own[1:] + own[:-1]), np.inf)
    rooms = own * np.minimum(np.append(stretch, np.inf), np.append(np.inf, stretch))
    return TreeLayout(middles, np.minimum(rooms, 2 * np.minimum(middles, width - middles)), spans, heights, width)
