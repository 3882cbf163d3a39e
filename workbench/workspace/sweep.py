"""Clustering with one k after another, to see how many clusters the data has."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import bend
from workbench.core.cluster_scores import Groups, SilhouetteSample
from workbench.core.errors import Refusal
from workbench.core.method import Step, Task
from workbench.core.offers import Clustering, Optimising
from workbench.core.progress import Progress
from workbench.workspace.recipe import Recipe
from workbench.workspace.run import Run, last_of

SWEPT = "k"


@dataclass(frozen=True)
class Trial:
    k: int
    distortion: float
    variance_explained: float | None
    silhouette: float | None
    bic: float | None
    cost: float | None  # what the method itself lowers, where that is not the distortion
    collapsed: int


def can_sweep(recipe: Recipe) -> bool:
    return recipe.method.task is Task.CLUSTER and SWEPT in recipe.parameters.settings()


def sweep_key(recipe: Recipe) -> object:
    """Equal for recipes that differ only in k and in edits."""
    others = [value for name, value in recipe.parameters.unattended() if name != SWEPT]
    return recipe.problem_key, recipe.method, others, recipe.seed


class Sweep:
    """A worker only appends to `trials`, so any thread may read them meanwhile."""

    def __init__(self, run: Run, largest: int, earlier: "Sweep | None" = None) -> None:
        """Each trial is the run that choosing its k would give."""
        self.recipe, self.problem, self.largest = run.recipe, run.problem, largest
        self.key = sweep_key(run.recipe)
        self.trials: list[Trial] = earlier.trials[:largest] if earlier and earlier.key == self.key else []
        self.complete = False
        # A dendrogram is only cut again.
        self._tree = run.steps[-1] if run.complete and run.recipe.parameters.settings()[SWEPT].reading else None

    def execute(self, progress: Progress) -> None:
        sample = None
        for k in range(len(self.trials) + 1, self.largest + 1):
            progress.report(f"Trying k = {k}", (k - 1) / self.largest)
            try:
                step = self._last_step(k, progress.quiet())
            except Refusal:
                break  # there are not that many distinct rows
            assert isinstance(step, Clustering)
            sample = sample or SilhouetteSample.of(self.problem, step.distance, progress)
            self.trials.append(self._trial(k, step, sample, progress))
        self.complete = True

    def _last_step(self, k: int, progress: Progress) -> Step:
        recipe, parameters = self.recipe, self.recipe.parameters.unattended().changed({SWEPT: k})
        last = self._tree or last_of(recipe.method.run(self.problem, parameters, recipe.random(), progress))
        self._tree = last if parameters.settings()[SWEPT].reading else None
        return last.read(parameters)

    def _trial(self, k: int, step: Clustering, sample: SilhouetteSample, progress: Progress) -> Trial:
        clusters = step.clusters()
        groups = Groups.of(self.problem.train.x, clusters, progress)
        metrics = step.report().metrics if isinstance(step, Optimising) else {}
        bic, cost, collapsed = (metrics.get(name) for name in ("bic", "cost", "collapsed"))
        return Trial(
            k, groups.distortion, groups.variance_explained, sample.mean(clusters), bic, cost, int(collapsed or 0)
        )

    @property
    def elbow(self) -> int | None:
        trials = list(self.trials)
        return trials[bend(np.array([trial.distortion for trial in trials]))].k if len(trials) > 2 else None

    @property
    def lowest_bic(self) -> int | None:
        """A collapsed component buys any likelihood, so its k is passed over unless even k = 1 collapses."""
        trials = list(self.trials)
        fair = [(t.bic, t.k) for t in trials if t.bic is not None and (not t.collapsed or trials[0].collapsed)]
        return min(fair)[1] if fair else None

    @property
    def highest_silhouette(self) -> int | None:
        scored = [(-trial.silhouette, trial.k) for trial in list(self.trials) if trial.silhouette is not None]
        return min(scored)[1] if scored else None

    @property
    def suggestion(self) -> int | None:
        return self.lowest_bic or self.highest_silhouette
