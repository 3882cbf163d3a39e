"""One column's best test for every node of a level."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Found:
    """Arrays are by node."""

    gains: Floats  # the fall in impurity, in the level's units; -inf where there is no test
    split_bits: Floats


@dataclass(frozen=True, eq=False)
class Thresholds(Found):
    below: Floats  # the values on either side
    above: Floats


@dataclass(frozen=True, eq=False)
class Groupings(Found):
    largest: Ints  # branch
    log_p: Floats | None  # adjusted, where categories are merged
    # For each category that occurs in each node:
    nodes: Ints
    categories: Ints
    branches: Ints


def first_best(scores: Floats, starts: Ints, lengths: Ints, tolerance: Floats) -> tuple[Floats, Ints]:
    """The best score of each stretch, and the first place where it is reached."""
    best = np.maximum.reduceat(scores, starts)
    good = np.flatnonzero(scores >= np.repeat(best - tolerance, lengths))
    return best, good[np.searchsorted(good, starts)]
