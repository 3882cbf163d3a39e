"""k-center: the least largest distance."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

import numpy as np

from workbench.core.arrays import Floats, Ints, least_in_groups
from workbench.core.method import Method, Step, Takes, Task
from workbench.core.middles import enclosing_centre
from workbench.core.offers.clusters import Marks
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.wording import number
from workbench.methods.clustering.alternation import alternate, alternating_code
from workbench.methods.clustering.goals import Goal, Sites
from workbench.methods.clustering.starts import Starting, from_starts, start_setting


class KCenter(Starting):
    start: Annotated[str, start_setting("farthest", "random", "hand", "ward", "first")] = "farthest"


def kcenter(problem: Problem, parameters: KCenter, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    iterate = partial(alternate, parameters.max_iterations, 0)
    return from_starts(Balls(problem, progress), iterate, parameters, random, progress)


class Balls(Goal):
    name, called, symbol = "Largest distance R", "R", "R"
    best_place = "the middle of the smallest ball round its %s"

    def total(self, costs: Floats) -> float:
        return float(costs.max())

    def best_site(self, rows: Ints, site: Sites, progress: Progress) -> Sites:
        return enclosing_centre(self.sites_of(rows), site, progress)

    def marks(self, sites: Sites, assigned_to: Sites | None) -> Marks:
        if assigned_to is None:
            return Marks()
        owners = self.nearest(assigned_to, Progress())
        costs = self.costs(sites, owners, Progress())
        radii, farthest = np.maximum(-least_in_groups(-costs, owners, len(sites)), 0), int(costs.argmax())
        tag = int(owners[farthest]), f"R = {number(costs[farthest], 3)}"
        return Marks("Only the largest circle counts", ringed=(farthest,), radii=radii, tag=tag)

    def total_formula(self, rows: str) -> str:
        return rf"\max_i {self.norm % 'c(i)'}"

    def site_formula(self, name: int, size: str) -> str:
        return rf"\arg\min_y \, \max_{{c(i) = {name}}} \| x_i - y \|"


KCENTER = Method(
    id="kcenter",
    name="k-center",
    summary="Covers the points with k balls, the largest as small as it can. One outlier decides it.",
    task=Task.CLUSTER,
    takes=Takes.DISTANCES,
    defaults=KCenter(),
    pseudo_code=lambda _: alternating_code("centre", "the middle of its smallest ball", "R"),
    run=kcenter,
    sample="penguins",
)
