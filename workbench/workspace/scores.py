"""A model's scores, each under a name that says which rows it was measured on."""

import statistics
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.metrics import Confusion, accuracy, loss, r_squared
from workbench.core.offers.general import Predicting
from workbench.core.problem import Problem
from workbench.workspace.run import Run


@dataclass(frozen=True, eq=False)
class Score:
    name: str
    is_unseen: bool  # whether the rows were kept from the model that predicted them
    rows: Ints  # positions in the data set
    truth: Array
    predicted: Array
    classes: int  # 0 for amounts
    guess: float  # the training rows' most common class, or their mean
    folds: Ints | None = None

    @cached_property
    def confusion(self) -> Confusion:
        return Confusion.of(self.truth, self.predicted, self.classes)

    def _figure(self, truth: Array, predicted: Array) -> float:
        return accuracy(truth, predicted) if self.classes else loss(truth, predicted, False)

    @cached_property
    def figure(self) -> float:
        """The accuracy, or the mean squared error."""
        return self._figure(self.truth, self.predicted)

    @cached_property
    def baseline(self) -> float:
        """The same for always giving the guess."""
        guesses = np.full(len(self.truth), self.guess)
        if self.folds is not None and not self.classes:  # a fold's mean must not come from its own rows
            sums, sizes = np.bincount(self.folds, self.truth - self.guess), np.bincount(self.folds)
            guesses += ((sums.sum() - sums) / np.maximum(len(guesses) - sizes, 1))[self.folds]
        return self._figure(self.truth, guesses)

    @cached_property
    def r2(self) -> float | None:
        return r_squared(self.truth, self.predicted)

    @cached_property
    def by_fold(self) -> Floats | None:
        """Not for leave-one-out, where a fold's one row has no spread worth giving."""
        if self.folds is None or not 1 < len(np.unique(self.folds)) < len(self.folds):
            return None
        return np.array(
            [self._figure(self.truth[self.folds == n], self.predicted[self.folds == n]) for n in np.unique(self.folds)]
        )

    @property
    def deviation(self) -> float | None:
        """Of the folds."""
        return None if self.by_fold is None else statistics.stdev(self.by_fold.tolist())


def _guess(problem: Problem) -> float:
    return float(np.bincount(problem.train.y).argmax() if problem.classes else problem.train.y.mean())


def score(run: Run, step: Predicting, is_last: bool) -> list[Score]:
    """On the training rows where that comes cheaply, then on unseen rows if there are any."""
    problem = run.problem
    classes, scores = len(problem.classes), []
    for name, part, said in (
        ("Training", problem.train, step.train_predictions()),
        ("Test", problem.test, step.test_predictions()),
    ):
        if said is not None and (count := len(said)):
            scores.append(
                Score(name, part is problem.test, part.rows[:count], part.y[:count], said, classes, _guess(problem))
            )
    # Cross-validation scores the finished method, so it says nothing of an earlier step.
    if is_last and (left := run.validation):
        scores.append(
            Score("Cross-validated", True, left.rows, left.truth, left.predicted, classes, _guess(problem), left.folds)
        )
    return scores
