"""Placing a tree's nodes: parents midway over their children, and subtrees as close as their outlines allow."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Ints, run_starts, stretches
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


@dataclass(frozen=True, eq=False)
class _Outlines:
    """The subtrees of one level, end to end: each one's left and right edge at every depth, measured from its root."""

    lengths: Ints
    starts: Ints
    left: Floats
    right: Floats

    @classmethod
    def blank(cls, lengths: Ints) -> "_Outlines":
        return cls(lengths, np.cumsum(lengths) - lengths, *np.outer((np.inf, -np.inf), np.ones(lengths.sum())))


def _joined(below: _Outlines, arities: Ints) -> tuple[_Outlines, Floats]:
    """The outlines of a level whose nodes have so many children each, and those children's offsets."""
    inner, firsts = np.flatnonzero(arities), np.cumsum(arities) - arities
    lengths, offsets, half_widths = np.ones_like(arities), np.zeros(len(below.lengths)), np.zeros(len(arities))
    lengths[inner] += np.maximum.reduceat(below.lengths, firsts[inner])
    level = _Outlines.blank(lengths)
    for branch in range(arities.max()):
        inner = inner[arities[inner] > branch]
        children = firsts[inner] + branch
        depths = below.lengths[children]
        source, into = stretches(below.starts[children], depths), stretches(level.starts[inner] + 1, depths)
        if branch:
            offsets[children] = np.maximum.reduceat(level.right[into] - below.left[source], np.cumsum(depths) - depths)
        shift, half_widths[inner] = np.repeat(offsets[children], depths), offsets[children] / 2
        level.left[into] = np.minimum(level.left[into], below.left[source] + shift)
        level.right[into] = below.right[source] + shift
    for edge, side in ((level.left, -0.5), (level.right, 0.5)):
        edge -= np.repeat(half_widths, lengths)
        edge[level.starts] = side * np.where(arities, TEST_WIDTH, LEAF_WIDTH)
    return level, offsets - np.repeat(half_widths, arities)


def lay_out(tree: Tree) -> TreeLayout:
    arities, (middles, spans, heights) = np.bincount(tree.parents[1:], minlength=len(tree)), np.zeros((3, len(tree)))
    level, stop = _Outlines.blank(arities[:0]), len(tree)
    for start in run_starts(tree.depths)[::-1].tolist():
        level, offsets = _joined(level, arities[start:stop])
        middles[stop : stop + len(offsets)], heights[start:stop] = offsets, level.lengths - 1
        spans[start:stop] = np.maximum.reduceat(level.right, level.starts) - np.minimum.reduceat(
            level.left, level.starts
        )
        stop = start
    above = tree.parents
    for _ in range(int(tree.depths[-1]).bit_length()):
        middles, above = middles + middles[above], above[above]
    middles = middles - level.left.min()
    width, own = float(spans[0]), np.where(tree.is_leaf, LEAF_WIDTH, TEST_WIDTH)
    # Nodes are numbered level by level from the left, so neighbours in a level are neighbours in number.
    stretch = np.where(np.diff(tree.depths) == 0, 2 * np.diff(middles) / (own[1:] + own[:-1]), np.inf)
    rooms = own * np.minimum(np.append(stretch, np.inf), np.append(np.inf, stretch))
    return TreeLayout(middles, np.minimum(rooms, 2 * np.minimum(middles, width - middles)), spans, heights, width)
