"""The rectangles into which a tree cuts a plane of two features."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from workbench.core.arrays import Floats, Ints, spread_sample
from workbench.core.problem import Problem
from workbench.core.tree import Tree
from workbench.ui.geometry.plane import Plane

MOST_BANDS = 2500


@dataclass(frozen=True, eq=False)
class Regions:
    """Every node's share of the plane. Along an axis of categories, a node has one box per category."""

    nodes: Ints
    boxes: Floats  # (boxes, 4): left, right, bottom, top, infinite at the outer edges
    # Where the features that are not shown are held: the plane is a slice through this row.
    held: Floats


def typical_row(problem: Problem) -> Floats:
    sample = spread_sample(problem.train.x, 5000)
    row: Floats = np.median(sample, axis=0)
    for at, feature in enumerate(problem.features):
        if feature.levels:
            row[at] = np.bincount(sample[:, at].astype(np.intp)).argmax()
    return row


def cut_regions(tree: Tree, problem: Problem, plane: Plane) -> Regions | None:
    """None where rectangles would not be true, or would be too many to see."""
    counts = [len(axis.levels) if axis else 0 for axis in plane.axes]
    if not plane.features or max(1, counts[0]) * max(1, counts[1]) > MOST_BANDS:
        return None
    bands = ([(code - 0.5, code + 0.5) for code in range(count)] or [(-np.inf, np.inf)] for count in counts)
    boxes = np.array([(*across, *up) for across, up in product(*bands)])
    nodes, held = np.zeros(len(boxes), np.int64), typical_row(problem)
    found = [(nodes, boxes)]
    while (inner := tree.yes[nodes] >= 0).any():
        nodes, boxes = _children(tree, plane, held, nodes[inner], boxes[inner])
        found.append((nodes, boxes))
    return Regions(np.concatenate([nodes for nodes, _ in found]), np.concatenate([boxes for _, boxes in found]), held)


def _children(tree: Tree, plane: Plane, held: Floats, nodes: Ints, boxes: Floats) -> tuple[Ints, Floats]:
    tested = tree.features[nodes]
    values, is_cut = held[tested], np.zeros(len(nodes), bool)
    yes_boxes, no_boxes = boxes.copy(), boxes.copy()
    for axis, feature in enumerate(plane.features):
        along = tested == feature
        if (shown := plane.axes[axis]) and shown.levels:
            values[along] = boxes[along, 2 * axis] + 0.5
        else:
            is_cut |= along
            threshold = tree.thresholds[nodes[along]] - plane.origin[feature]
            yes_boxes[along, 2 * axis + 1] = no_boxes[along, 2 * axis] = threshold
    answers = tree.answers(nodes, values)
    to_yes, to_no = is_cut | answers, is_cut | ~answers
    children = np.concatenate([tree.yes[nodes[to_yes]], tree.yes[nodes[to_no]] + 1])
    return children, np.concatenate([yes_boxes[to_yes], no_boxes[to_no]])
