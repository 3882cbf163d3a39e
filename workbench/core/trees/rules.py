"""What a tree is grown from, and by which rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Literal

import numpy as np

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.problem import Feature
from workbench.core.trees.impurity import Impurity, Variance

SLACK = 1e-6  # weights and gains closer than this count as equal where C4.5 compares them


@dataclass(frozen=True)
class Rules:
    impurity: Impurity
    # Two subsets; one category against the rest; a branch for each; or CHAID's merged groups.
    categories: Literal["subsets", "one", "each", "merged"] = "subsets"
    by_ratio: bool = False
    max_depth: int | None = None
    min_split: int = 2
    min_leaf: int = 1
    least_gain: float = 0.0
    # C4.5's own habits: a price for each threshold tried, thresholds on values of the data, and empty branches.
    is_c45: bool = False
    merge_level: float = 0.05
    split_level: float = 0.05

    @property
    def by_chi_square(self) -> bool:
        return self.categories == "merged"

    @property
    def fewest_to_split(self) -> int:
        return max(self.min_split, 2 * self.min_leaf)

    @property
    def score_name(self) -> str:
        if self.by_chi_square or self.by_ratio:
            return "adjusted p" if self.by_chi_square else "gain ratio"
        return "gain" if self.impurity.unit else f"fall in {self.impurity.name.removesuffix(' impurity')}"


class Stop(IntEnum):
    """Why a node was not split."""

    NONE = 0
    PURE = 1
    EMPTY = 2
    DEPTH = 3
    FEW_ROWS = 4
    NO_TEST = 5
    LOW_GAIN = 6
    NOT_SIGNIFICANT = 7
    RAISED = 8  # it came up as a leaf, with a subtree that took its parent's place


@dataclass(frozen=True, eq=False)
class Arrivals:
    """Rows at nodes. A row with a gap can be at several, in fractions."""

    rows: Ints
    nodes: Ints
    weights: Floats | None = None  # None while all are whole

    @classmethod
    def at_root(cls, count: int, weights: Floats | None = None) -> "Arrivals":
        return cls(np.arange(count), np.zeros(count, np.intp), weights)

    def __len__(self) -> int:
        return len(self.rows)

    def picked(self, places: Ints) -> "Arrivals":
        weights = None if self.weights is None else self.weights.take(places)
        return Arrivals(self.rows.take(places), self.nodes.take(places), weights)

    @property
    def amounts(self) -> Floats:
        return np.ones(len(self)) if self.weights is None else self.weights


@dataclass(frozen=True, eq=False)
class Training:
    x: Array  # NaN in a gap
    y: Array  # classes, or amounts
    features: Sequence[Feature]
    classes: int  # 0 for amounts
    rules: Rules

    def __post_init__(self) -> None:
        assert isinstance(self.rules.impurity, Variance) == (not self.classes)

    def among(self, rows: Ints) -> "Training":
        return replace(self, x=self.x[rows], y=self.y[rows])

    def tally(self, at: Arrivals, count: int) -> Floats:
        """For nodes 0 to count - 1: the weight of each class, or the weight, mean and sum of squared deviations."""
        y = self.y.take(at.rows)
        if self.classes:
            cells = np.bincount(at.nodes * self.classes + y, at.weights, count * self.classes)
            return cells.reshape(count, self.classes).astype(np.float64)
        anchors = np.zeros(count)
        anchors[at.nodes] = y  # measured from one of themselves, equal amounts deviate by exactly nothing
        y, weights = y - anchors.take(at.nodes), at.amounts
        sizes = np.bincount(at.nodes, weights, count)
        means = np.bincount(at.nodes, y * weights, count) / np.where(sizes > 0, sizes, 1)
        squares = np.bincount(at.nodes, (y - means.take(at.nodes)) ** 2 * weights, count)
        return np.column_stack([sizes, anchors + means, squares])


def sizes_of(tallies: Floats, has_classes: bool) -> Floats:
    sizes: Floats = tallies.sum(axis=-1) if has_classes else tallies[..., 0]
    return sizes


def errors_of(tallies: Floats, has_classes: bool) -> Floats:
    """What each node gets wrong as a leaf: the rows of other classes, or the squared deviations."""
    errors: Floats = tallies.sum(axis=-1) - tallies.max(axis=-1) if has_classes else tallies[..., 2]
    return errors
