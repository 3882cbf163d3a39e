"""A parameter against the training and the validation score. The test rows play no part, so they stay unseen."""

import statistics
from dataclasses import dataclass

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.method import last_of
from workbench.core.metrics import loss
from workbench.core.offers.general import Predicting
from workbench.core.parameters import Parameters
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.wording import listing, quoted
from workbench.workspace.recipe import Recipe
from workbench.workspace.sweep import Sweep

VALUES_TRIED = 12


def numeric_ranges(recipe: Recipe) -> dict[str, tuple[float, float]]:
    """The parameters that can be swept, with the range to try at first."""
    return {name: s.sweep or s.limits for name, s in recipe.active_settings.items() if s.limits and s.is_swept}


def is_geometric(low: float, high: float) -> bool:
    return 0 < 30 * low <= high


def spread_over(recipe: Recipe, name: str, *ends: float | str) -> list[float]:
    """The ends may be typed text."""
    parameters, ranges = recipe.parameters, numeric_ranges(recipe)
    if name not in ranges:
        names = listing(list(ranges), 12, "or")
        raise Refusal(f"{quoted(name)} cannot be swept with these settings." + f" Try {names}." * bool(names))
    values = [getattr(parameters.changed({name: end}), name) for end in ends]
    if None in values:
        raise Refusal("A sweep needs a number at each end.")
    low, high = sorted(values)
    inner = (np.geomspace if is_geometric(low, high) else np.linspace)(low, high, VALUES_TRIED)[1:-1].tolist()
    rounded = (round(value) if parameters.is_whole(name) else float(f"{value:.2g}") for value in inner)
    return sorted({low, high, *(value for value in rounded if low < value < high)})


@dataclass(frozen=True)
class Trial:
    """Accuracies or mean squared errors, averaged over the folds."""

    value: float
    train: float | None
    validation: float
    deviation: float | None  # of the folds' validation scores


class ScoreSweep(Sweep[Trial]):
    def __init__(self, recipe: Recipe, name: str, *ends: float | str) -> None:
        super().__init__(recipe, name, spread_over(recipe, name, *ends))
        self.has_classes = not recipe.outline.has_amounts
        self._folds: list[Problem] = []

    def execute(self, progress: Progress) -> None:
        self._folds = self.recipe.preparer(progress).validation_folds()
        try:
            super().execute(progress)
        finally:
            self._folds = []

    def _try(self, parameters: Parameters, progress: Progress) -> Trial:
        losses = []
        for fold in self._folds:
            step = last_of(self.recipe.method.run(fold, parameters, self.recipe.random(), progress))
            assert isinstance(step, Predicting)
            parts = (fold.train.y, step.train_predictions()), (fold.test.y, step.test_predictions())
            losses.append([np.nan if said is None else loss(truth, said, self.has_classes) for truth, said in parts])
        train, validation = (1 - np.array(losses) if self.has_classes else np.array(losses)).T
        return Trial(
            getattr(parameters, self.name),
            None if np.isnan(train[0]) else float(train.mean()),
            float(validation.mean()),
            statistics.stdev(validation.tolist()) if len(validation) > 1 else None,
        )

    @property
    def suggestion(self) -> float | None:
        """The best on validation. Of equally good ones, that which fits the training rows least closely."""
        sign = 1 if self.has_classes else -1
        ranks = [(-sign * float(f"{t.validation:.12g}"), sign * (t.train or 0), t.value) for t in list(self.trials)]
        return min(ranks)[2] if ranks else None

    def summary(self) -> dict[str, object]:
        measure = "accuracy" if self.has_classes else "mse"
        return {"suggested": self.suggestion, "measure": measure, "trials": [vars(trial) for trial in self.trials]}
