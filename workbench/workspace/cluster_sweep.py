"""Clustering with one k after another, to see how many clusters the data has."""

from dataclasses import asdict, dataclass

import numpy as np

from workbench.core.arrays import bend
from workbench.core.cluster_scores import Groups, SilhouetteSample
from workbench.core.method import Step, Task, last_of
from workbench.core.offers.clusters import Clustering
from workbench.core.offers.general import Optimising
from workbench.core.parameters import Parameters
from workbench.core.progress import Progress
from workbench.workspace.recipe import Recipe
from workbench.workspace.run import Run
from workbench.workspace.sweep import Sweep

SWEPT = "k"


@dataclass(frozen=True)
class Trial:
    k: int
    distortion: float
    variance_explained: float | None
    silhouette: float | None
    bic: float | None
    cost: float | None  # what the method itself lowers, where that is not the distortion
    flat_directions: int


def has_k(recipe: Recipe) -> bool:
    return recipe.method.task is Task.CLUSTER and SWEPT in recipe.parameters.settings()


class ClusterSweep(Sweep[Trial]):
    def __init__(self, run: Run, values: range) -> None:
        """Each trial is the run that choosing its k would give."""
        super().__init__(run.recipe, SWEPT, values)
        self._problem = run.problem
        self._sample: SilhouetteSample | None = None
        self._is_reading = run.recipe.parameters.settings()[SWEPT].reading  # a dendrogram is only cut again
        self._last: Step | None = run.steps[-1] if run.complete else None

    def _try(self, parameters: Parameters, progress: Progress) -> Trial:
        if not (self._last and self._is_reading):
            self._last = last_of(self.recipe.method.run(self._problem, parameters, self.recipe.random(), progress))
        step = self._last.read(parameters)
        assert isinstance(step, Clustering)
        self._sample = self._sample or SilhouetteSample.of(self._problem, step.distance, progress)
        clusters = step.clusters()
        groups = Groups.of(self._problem.train.x, clusters, progress)
        metrics = step.report().metrics if isinstance(step, Optimising) else {}
        bic, cost, flat = (metrics.get(name) for name in ("bic", "cost", "flat_directions"))
        k, silhouette = getattr(parameters, SWEPT), self._sample.mean(clusters)
        return Trial(k, groups.distortion, groups.variance_explained, silhouette, bic, cost, int(flat or 0))

    def summary(self) -> dict[str, object]:
        return {"suggested": self.suggestion, "elbow": self.elbow, "trials": [asdict(trial) for trial in self.trials]}

    @property
    def elbow(self) -> int | None:
        trials = list(self.trials)
        costs = [trial.distortion if trial.cost is None else trial.cost for trial in trials]
        return trials[bend(np.array(costs))].k if len(trials) > 2 else None

    @property
    def lowest_bic(self) -> int | None:
        """A collapsed component buys any likelihood, so a k that collapses further than the first is passed over."""
        trials = list(self.trials)
        fair = [(t.bic, t.k) for t in trials if t.bic is not None and t.flat_directions <= trials[0].flat_directions]
        return min(fair)[1] if len(fair) > 1 else None

    @property
    def highest_silhouette(self) -> int | None:
        scored = [(-trial.silhouette, trial.k) for trial in list(self.trials) if trial.silhouette is not None]
        return min(scored)[1] if scored else None

    @property
    def suggestion(self) -> int | None:
        return self.lowest_bic or self.highest_silhouette
