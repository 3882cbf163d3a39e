"""k-medians: the least sum of distances."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.distances import DISTANCE
from workbench.core.method import Method, Step, Takes, Task
from workbench.core.middles import geometric_median
from workbench.core.parallel import gather
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.methods.clustering.alternation import alternate, alternating_code
from workbench.methods.clustering.goals import Goal, Sites
from workbench.methods.clustering.starts import Starting, from_starts


class KMedians(Starting):
    distance: Annotated[
        str,
        replace(
            DISTANCE,
            help="Euclidean distance leads to geometric medians, and Manhattan distance to the median of each feature.",
            choices={"euclidean": "Euclidean", "manhattan": "Manhattan"},
        ),
    ] = "euclidean"


def kmedians(problem: Problem, parameters: KMedians, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    goal = (GeometricMedians if parameters.distance == "euclidean" else FeatureMedians)(problem, progress)
    return from_starts(goal, partial(alternate, parameters.max_iterations, 0), parameters, random, progress)


class GeometricMedians(Goal):
    best_place = "the geometric median of its %s"

    def best_site(self, rows: Ints, site: Sites, progress: Progress) -> Sites:
        return geometric_median(self.sites_of(rows), site, progress)

    def site_formula(self, name: int, size: str) -> str:
        return rf"\arg\min_y \sum_{{c(i) = {name}}} \| x_i - y \|"


class FeatureMedians(Goal):
    best_place = "the median of its %s in each feature"
    distance = "manhattan"
    norm = Goal.norm + "_1"

    def nearest(self, sites: Sites, progress: Progress) -> Ints:
        from scipy.spatial.distance import cdist

        def search(block: slice) -> Array:
            nearest: Array = cdist(self.problem.train.x[block], sites, "cityblock").argmin(axis=1)
            return nearest

        return np.concatenate(gather(search, self.points.search_blocks(len(self.problem.train), sites.size), progress))

    def costs(self, sites: Sites, owners: Ints | None, progress: Progress) -> Floats:
        def measure(block: slice) -> Array:
            differences = self.problem.train.x[block] - (sites if owners is None else sites.take(owners[block], axis=0))
            sums: Array = np.abs(differences, out=differences) @ np.ones(sites.shape[1])
            return sums

        return np.concatenate(gather(measure, self.points.blocks, progress))

    def best_site(self, rows: Ints, site: Sites, progress: Progress) -> Sites:
        medians: Sites = np.median(
            np.ascontiguousarray(self.problem.train.x.take(rows, axis=0).T), axis=1, overwrite_input=True
        )
        return medians

    def site_formula(self, name: int, size: str) -> str:
        return rf"\mathrm{{median}}_{{c(i) = {name}}} \, x_i"


KMEDIANS = Method(
    id="kmedians",
    name="k-medians",
    summary="Finds k centres with the least sum of distances. Outliers barely move them.",
    task=Task.CLUSTER,
    takes=Takes.DISTANCES,
    defaults=KMedians(),
    pseudo_code=lambda _: alternating_code("centre", "the median of its points", "cost"),
    run=kmedians,
    sample="penguins",
)
