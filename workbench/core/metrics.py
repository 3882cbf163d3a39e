"""Scores of predictions against the truth."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Array, Floats, Ints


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

    def _right_over(self, totals: Ints) -> Floats:
        shares: Floats = self.counts.diagonal() / np.where(totals > 0, totals, np.nan)
        return shares

    @property
    def precision(self) -> Floats:
        """By class; NaN for one that is never predicted."""
        return self._right_over(self.counts.sum(axis=0))

    @property
    def recall(self) -> Floats:
        """NaN for a class that does not occur."""
        return self._right_over(self.counts.sum(axis=1))

    @property
    def f1(self) -> Floats:
        """NaN where precision or recall is."""
        return (
            2 * self._right_over(self.counts.sum(axis=0) + self.counts.sum(axis=1)) + 0 * self.precision * self.recall
        )


def r_squared(truth: Floats, predicted: Floats) -> float | None:
    """None where the truth does not vary."""
    return float(1 - loss(truth, predicted, False) / truth.var()) if truth.min() < truth.max() and truth.var() else None


def loss(truth: Array, predicted: Array, has_classes: bool) -> float:
    """The share of wrong classes, or the mean squared error."""
    return float(np.mean(predicted != truth if has_classes else (predicted - truth) ** 2))


def accuracy(truth: Array, predicted: Array) -> float:
    return float(np.mean(predicted == truth))
