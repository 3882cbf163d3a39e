"""k-medoids: centres that are rows themselves, so that distances are all it needs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Annotated

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, frozen
from workbench.core.distances import DISTANCE, Distances, check_table_fits, distance_conflicts
from workbench.core.errors import Refusal
from workbench.core.medoid_swaps import improving_swaps
from workbench.core.method import Explanation, Method, Step, Takes, Task
from workbench.core.offers.clusters import Marks
from workbench.core.parallel import gather
from workbench.core.parameters import Outline, Setting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.wording import Noun, digits_apart, listing, number, tex
from workbench.methods.clustering.alternation import Assigned, alternate, alternating_code
from workbench.methods.clustering.centre_steps import CentresStep, Descent, Stopped
from workbench.methods.clustering.goals import Goal, Sites
from workbench.methods.clustering.starts import Starting, from_starts

SWAPS = Noun("swap", "swaps")


class KMedoids(Starting):
    update: Annotated[
        str,
        Setting(
            "Update",
            "Swaps try every row in place of every medoid. Alternating looks only within each cluster.",
            choices={"swap": "By swaps", "alternate": "Alternating"},
        ),
    ] = "swap"
    distance: Annotated[str, DISTANCE] = "euclidean"

    def conflicts(self, outline: Outline) -> Iterator[str]:
        if self.start == "ward" and (self.distance != "euclidean" or outline.is_distances):
            yield "Ward’s start needs coordinates and Euclidean distance."
        yield from distance_conflicts(self.distance, outline)


def kmedoids(problem: Problem, parameters: KMedoids, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    check_table_fits(len(problem.train), "k-medoids")
    limit = parameters.max_iterations
    iterate = partial(swap, limit) if parameters.update == "swap" else partial(alternate, limit, 0)
    return from_starts(Medoids(problem, parameters.distance, progress), iterate, parameters, random, progress)


class Medoids(Goal):
    centre, letter, norm = Noun("medoid", "medoids"), "m", "d(x_i, m_{%s})"
    best_place = "the most central of its %s"

    def __init__(self, problem: Problem, distance: str, progress: Progress) -> None:
        super().__init__(problem, progress)
        self.distance, self.distances = distance, Distances.of(problem, distance)

    @property
    def keys(self) -> Array:
        return self.distances.keys

    def sites_of(self, rows: Ints) -> Sites:
        return rows.astype(np.intp)

    def site_near(self, position: Floats, taken: Sites) -> Sites:
        """The nearest row that is not a medoid already."""
        squares = self.points.squared_distances(position, None, Progress())
        squares[(self.distances.between(taken) == 0).any(axis=0)] = np.inf
        if np.isinf(squares.min()):
            raise Refusal("Every distinct point is a medoid already.")
        return np.array(squares.argmin())

    def places(self, sites: Sites) -> Floats:
        return self.problem.train.x[sites].astype(np.float64)

    def nearest(self, sites: Sites, progress: Progress) -> Ints:
        parts = self.distances.blocks(len(self.distances), len(sites))
        return np.concatenate(gather(lambda part: self.distances.between(part, sites).argmin(axis=1), parts, progress))

    def costs(self, sites: Sites, owners: Ints | None, progress: Progress) -> Floats:
        rows = np.arange(len(self.distances))
        medoids, parts = sites[np.zeros_like(rows) if owners is None else owners], self.points.blocks
        return np.concatenate(gather(lambda part: self.distances.paired(rows[part], medoids[part]), parts, progress))

    def best_site(self, rows: Ints, site: Sites, progress: Progress) -> Sites:
        """The present medoid stays unless another is better by more than rounding, or ties would go round for ever."""
        within, sums = self.distances.among(rows), np.empty(len(rows))
        for part in within.blocks(len(rows), len(rows)):
            progress.check()
            sums[part] = within.between(part).sum(axis=1)
        is_better = sums.min() < self.distances.between(site[None], rows).sum() * (1 - 1e-12)
        return np.array(rows[sums.argmin()]) if is_better else site

    def marks(self, sites: Sites, assigned_to: Sites | None) -> Marks:
        has_cells = self.distance in ("euclidean", "manhattan")
        return Marks(cells=self.distance if has_cells else None, spokes=assigned_to is not None)

    def spell(self, site: Sites) -> str:
        return f"x_{{{tex(int(self.problem.train.rows[site]) + 1)}}}"

    def described(self, sites: Sites) -> dict[str, object]:
        return {
            "medoids": [self.problem.name(row) for row in sites],
            "medoid_rows": (self.problem.train.rows[sites] + 1).tolist(),
        }

    def notes(self) -> tuple[str, ...]:
        return self.distances.notes(self.problem)

    def site_formula(self, name: int, size: str) -> str:
        return rf"\arg\min_{{x_l}} \sum_{{c(i) = {name}}} d(x_i, x_l)"


def swap(limit: int, start: CentresStep, progress: Progress) -> Descent:
    """The limit allows each medoid so many swaps."""
    setup, sites, numbers, goal = start.setup, start.sites, start.numbers, start.goal
    assert isinstance(goal, Medoids)
    members = goal.membership(len(sites), progress)
    rows, cost, swaps = members.assign(sites), members.cost(sites), 0
    yield FirstAssigned(setup, sites, numbers, cost, None, rows, tuple(members.sizes.tolist()))
    for each in islice(improving_swaps(goal.distances.table(progress), sites, progress), limit * len(sites)):
        leaving, sites, swaps = int(sites[each.slot]), sites.copy(), swaps + 1
        sites[each.slot] = each.row
        yield Swapped(setup, frozen(sites), numbers, each.cost, cost, each.slot, leaving)
        cost = each.cost
    members.assign(sites)
    is_cut_short = swaps == limit * len(sites)
    why = f"No swap would lower the cost{f' further, after {SWAPS.count(swaps)}' * bool(swaps)}."
    why = f"Stopped at the limit of {SWAPS.count(swaps)}." if is_cut_short else why
    if goal.problem.data.row_names and len(sites) <= 6:
        why += f" The medoids: {listing([goal.problem.name(row) for row in sites])}."
    stopped = Stopped(setup, sites, numbers, cost, tuple(members.sizes.tolist()), swaps, why, is_cut_short)
    yield stopped
    return stopped


class FirstAssigned(Assigned):
    line = 1


@dataclass(frozen=True, eq=False)
class Swapped(CentresStep):
    line = 3
    action = "Swap a medoid"

    before: float
    slot: int
    leaving: int

    def marks(self) -> Marks:
        tag = self.slot, f"cost {number(self.value - self.before, 3)}"
        return replace(super().marks(), caption="Ringed: the medoid before the swap", ringed=(self.leaving,), tag=tag)

    def explain(self) -> Explanation:
        name, digits = self.goal.problem.name, digits_apart(self.before, self.value)
        return Explanation(
            f"As medoid {self.numbers[self.slot] + 1}, {name(self.sites[self.slot])} replaces {name(self.leaving)}."
            f" {self._change_from(self.before)}",
            rf"\Delta C = C_{{\mathrm{{after}}}} - C_{{\mathrm{{before}}}}"
            f" = {tex(self.value, digits)} - {tex(self.before, digits)} = {tex(self.value - self.before)}",
        )


_SWAPPING_CODE = (
    "Choose k medoids",
    "Assign each point to its nearest medoid",
    "While a swap lowers the cost:",
    "  Swap a medoid for another point, and assign again",
    "Stop when no swap helps",
    "Of several starts, keep the lowest cost",
)

KMEDOIDS = Method(
    id="kmedoids",
    name="k-medoids",
    summary="Picks k of the rows as centres, under any distance.",
    task=Task.CLUSTER,
    takes=Takes.DISTANCES,
    defaults=KMedoids(),
    pseudo_code=lambda parameters: (
        _SWAPPING_CODE if parameters.update == "swap" else alternating_code("medoid", "its most central point", "cost")
    ),
    run=kmedoids,
    sample="european_road_km",
    reads_text=True,
)
