"""A grown binary decision tree, which is also the log of its own growth."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, Mask, frozen
from workbench.core.dataset import spell_date
from workbench.core.problem import Feature
from workbench.core.wording import number

CATEGORY_BITS = 32


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root, and split i makes nodes 2i + 1 (yes) and 2i + 2 (no). Arrays are by node."""

    counts: Ints  # (nodes, classes), of training rows
    parents: Ints  # the root is its own
    depths: Ints
    yes: Ints  # the first child, -1 at a leaf
    features: Ints
    thresholds: Floats  # NaN where the test is on categories
    leeway: Floats  # how far the threshold lies from the training values on either side
    tied_with: Ints  # another feature that splits as well, or -1
    # Sorted `node << CATEGORY_BITS | category` for the categories seen at each such test, and their answers.
    category_keys: Ints
    category_answers: Mask

    def __post_init__(self) -> None:
        for field in fields(self):
            frozen(getattr(self, field.name))

    @property
    def splits(self) -> int:
        return len(self.yes) // 2

    @cached_property
    def majority(self) -> Ints:
        """Each node's most common class; of equally common ones, the first."""
        majority: Ints = self.counts.argmax(axis=1)
        return majority

    def answers(self, nodes: Ints, values: Array) -> Mask:
        """Whether each value passes its node's test. A category that the node never saw joins the majority."""
        thresholds = self.thresholds[nodes]
        answers: Mask = values <= thresholds
        coded = np.flatnonzero(np.isnan(thresholds))
        if len(coded):
            keys = nodes[coded] << CATEGORY_BITS | values[coded].astype(np.int64)
            at = np.searchsorted(self.category_keys, keys).clip(max=len(self.category_keys) - 1)
            answers[coded] = self.category_answers[at]
            unseen = coded[self.category_keys[at] != keys]
            yes = self.yes[nodes[unseen]]
            answers[unseen] = self.counts[yes].sum(axis=1) >= self.counts[yes + 1].sum(axis=1)
        return answers

    def leaves_of(self, x: Array) -> Ints:
        reached = np.zeros(len(x), np.int64)
        rows = np.arange(len(x))
        while len(rows := rows[self.yes[reached[rows]] >= 0]):
            nodes = reached[rows]
            reached[rows] = self.yes[nodes] + ~self.answers(nodes, x[rows, self.features[nodes]])
        return reached

    def stand_ins(self, splits: int) -> Ints:
        """For each node, itself or the ancestor that is still a leaf after so many splits."""
        above = self.parents.copy()
        above[: 2 * splits + 1] = np.arange(2 * splits + 1)
        return self._climb(above)

    def below(self, node: int) -> Mask:
        """The node and all that descend from it."""
        above = self.parents.copy()
        above[node] = node
        below: Mask = self._climb(above) == node
        return below

    def _climb(self, above: Ints) -> Ints:
        """Follow the pointers to where they stop, doubling the stride each time."""
        for _ in range(int(self.depths[-1]).bit_length()):
            above = above[above]
        return above

    def is_leaf(self, splits: int) -> Mask:
        """For the nodes that exist after so many splits."""
        yes = self.yes[: 2 * splits + 1]
        return (yes < 0) | (yes > 2 * splits)

    def test(self, node: int, features: Sequence[Feature], most_categories: int = 4) -> tuple[str, str]:
        """A node's test in the file's terms, such as ("age", "≤ 40")."""
        feature = features[self.features[node]]
        if feature.levels:
            start, stop = np.searchsorted(self.category_keys, np.array([node, node + 1]) << CATEGORY_BITS)
            codes = self.category_keys[start:stop][self.category_answers[start:stop]] - (node << CATEGORY_BITS)
            return feature.name, feature.spell_one_of(codes.tolist(), most_categories)
        threshold = feature.in_file_units(self.thresholds[node])
        leeway = self.leeway[node] * feature.scale
        if feature.is_date:
            return feature.name, f"≤ {spell_date(np.floor(threshold) if leeway >= 0.5 else threshold)}"
        # Enough digits that the printed test sorts the training rows as the real one does.
        enough = (digits for digits in range(4, 17) if abs(float(f"{threshold:.{digits}g}") - threshold) < leeway / 2)
        return feature.name, f"≤ {number(threshold, next(enough, 17))}"
