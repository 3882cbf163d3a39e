"""Scores of predictions against known classes."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Ints


@dataclass(frozen=True, eq=False)
class Confusion:
    counts: Ints  # (true class, predicted class)

    @classmethod
    def of(cls, truth: Ints, predicted: Ints, classes: int) -> "Confusion":
        pairs = truth.astype(np.intp) * classes + predicted
        return cls(np.bincount(pairs, minlength=classes**2).reshape(classes, classes))

    @property
    def rows(self) -> int:
        return int(self.counts.sum())

    @property
    def right(self) -> int:
        return int(self.counts.trace())

    @property
    def errors(self) -> int:
        return self.rows - self.right

    @property
    def accuracy(self) -> float:
        return self.right / self.rows
