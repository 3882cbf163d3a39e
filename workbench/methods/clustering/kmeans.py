"""k-means: the least sum of squared distances."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

import numpy as np

from workbench.core.method import Method, Step, Takes, Task
from workbench.core.nearest_centres import Cells
from workbench.core.parameters import Setting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.methods.clustering.alternation import alternate, alternating_code
from workbench.methods.clustering.goals import Goal, Membership, Sites
from workbench.methods.clustering.starts import Starting, from_starts


class KMeans(Starting):
    tolerance: Annotated[
        float, Setting("Tolerance", "Stop when J falls by less than this share.", limits=(0, 1), rare=True)
    ] = 0.0


def kmeans(problem: Problem, parameters: KMeans, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    lloyd = partial(alternate, parameters.max_iterations, parameters.tolerance)
    return from_starts(Means(problem, progress), lloyd, parameters, random, progress)


class Means(Goal):
    name, called, symbol, key = "Distortion J", "J", "J", "distortion"
    best_place = "the mean of its %s"
    power = 2

    def membership(self, count: int, progress: Progress) -> Membership:
        return RunningMeans(self, count, progress)

    def site_formula(self, name: int, size: str) -> str:
        return rf"\frac{{1}}{{{size}}} \sum_{{c(i) = {name}}} x_i"


class RunningMeans(Membership):
    """Means and J follow from sums, so rows that stay where they are cost nothing."""

    def __init__(self, goal: Goal, count: int, progress: Progress) -> None:
        super().__init__(goal, progress)
        self._cells = Cells(goal.points, count, progress)
        self.owners, self.sizes = self._cells.owners, self._cells.sizes

    def assign(self, sites: Sites) -> int:
        return self._cells.assign(sites)

    def cost(self, sites: Sites) -> float:
        return self._cells.distortion(sites)

    def best_sites(self, sites: Sites) -> Sites:
        return np.where(self.sizes[:, None] > 0, self._cells.means(), sites)


KMEANS = Method(
    id="kmeans",
    name="k-means",
    summary="Finds k centres with the least sum of squared distances.",
    task=Task.CLUSTER,
    takes=Takes.DISTANCES,
    defaults=KMeans(),
    pseudo_code=lambda _: alternating_code("centre", "the mean of its points", "J"),
    run=kmeans,
    sample="penguins",
)
