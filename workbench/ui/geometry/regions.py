"""What a model predicts all over a plane: exact rectangles for a tree, and a grid of answers for any other."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.trees.tree import Tree
from workbench.ui.geometry.plane import Plane

MOST_BANDS = 2500
GRID_SIDE, GRID_CELLS, GRID_MARGIN = 220, 2**22, 0.15


@dataclass(frozen=True, eq=False)
class Rectangles:
    """Along an axis of categories, a node has one for each category."""

    nodes: Ints  # where the slice ends
    boxes: Floats  # (boxes, 4): left, right, bottom, top, infinite at the outer edges


def cut_regions(tree: Tree, plane: Plane, held: Floats) -> Rectangles | None:
    """Of the slice through a row. None where rectangles would not be true, or would be too many to see."""
    counts = [len(axis.levels) if axis else 0 for axis in plane.axes]
    if not plane.features or max(1, counts[0]) * max(1, counts[1]) > MOST_BANDS:
        return None
    bands = ([(code - 0.5, code + 0.5) for code in range(count)] or [(-np.inf, np.inf)] for count in counts)
    boxes = np.array([(*across, *up) for across, up in product(*bands)])
    nodes, ended = np.zeros(len(boxes), np.intp), []
    while len(nodes):
        is_leaf = tree.is_leaf[nodes]
        ended.append((nodes[is_leaf], boxes[is_leaf]))
        stuck, (nodes, boxes) = _children(tree, plane, held, nodes[~is_leaf], boxes[~is_leaf])
        ended.append(stuck)
    return Rectangles(*map(np.concatenate, zip(*ended, strict=True)))


Placed = tuple[Ints, Floats]


def _children(tree: Tree, plane: Plane, held: Floats, nodes: Ints, boxes: Floats) -> tuple[Placed, Placed]:
    """The boxes that have no branch to go down, and the next level."""
    asked = tree.asks[nodes]
    tested, is_cut, above = tree.questions.features[asked], np.zeros(len(nodes), bool), boxes.copy()
    values = held[tested]
    for axis, feature in enumerate(plane.features):
        along = tested == feature
        if (shown := plane.axes[axis]) and shown.levels:
            values[along] = boxes[along, 2 * axis] + 0.5
        else:
            is_cut |= along
            threshold = tree.questions.thresholds[asked[along]] - plane.origin[feature]
            low, high = boxes[along, 2 * axis], boxes[along, 2 * axis + 1]
            boxes[along, 2 * axis + 1] = above[along, 2 * axis] = threshold.clip(low, high)
    branches = np.where(is_cut, 0, tree.questions.branches(asked, values))
    goes = branches >= 0
    children = np.append((tree.first[nodes] + branches)[goes], tree.first[nodes[is_cut]] + 1)
    return (nodes[~goes], boxes[~goes]), (children, np.concatenate([boxes[goes], above[is_cut]]))


@dataclass(frozen=True, eq=False)
class Grid:
    bounds: tuple[float, float, float, float]
    answers: Array  # (down, across), from the top


def grid_of_answers(predict: Callable[[Array], Array], plane: Plane, held: Floats) -> Grid | None:
    side = min(GRID_SIDE, int((GRID_CELLS / len(held)) ** 0.5))
    if not plane.features:
        return None
    ends = np.reshape(plane.bounds, (2, 2))
    ends = ends + np.diff(ends) * (-GRID_MARGIN, GRID_MARGIN) * [[not (axis and axis.levels)] for axis in plane.axes]
    across, up = (low + (high - low) * (np.arange(side) + 0.5) / side for low, high in ends)
    places = np.meshgrid(across, up[::-1] if len(plane.features) > 1 else up[:1])
    x = np.tile(held, (places[0].size, 1))
    for feature, axis, values in zip(plane.features, plane.axes, places, strict=False):
        x[:, feature] = values.ravel().round() if axis and axis.levels else values.ravel() + plane.origin[feature]
    left, right, bottom, top = ends.ravel().tolist()
    return Grid((left, right, bottom, top), predict(x).reshape(places[0].shape))
