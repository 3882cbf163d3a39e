"""What a method with centres minimises: how a row's cost is measured, and where a centre does best."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.duplicates import distinct_rows
from workbench.core.errors import Refusal
from workbench.core.nearest_centres import Points
from workbench.core.offers.clusters import Marks
from workbench.core.parallel import gather
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.wording import Noun, tex_tuple

# Where the centres stand: coordinates, (k, features), or for medoids row numbers, (k,).
Sites = Array


class Goal(ABC):
    """By default centres are points of the model's space, and distance is Euclidean."""

    name = "Cost"  # on the chart
    called = "the cost"  # in a sentence
    symbol, letter = "C", r"\mu"  # for the total and for a centre, in a formula
    is_raised = False  # rather than lowered
    same_within = 1e-7  # two starts whose totals differ by less than this share found the same result
    key = "cost"  # in the report
    centre = Noun("centre", "centres")
    best_place: str  # for a centre among its rows, with %s for what they are called
    distance = "euclidean"
    power: ClassVar[int] = 1  # a row's cost is its distance to this power
    norm = r"\| x_i - \mu_{%s} \|"

    def __init__(self, problem: Problem, progress: Progress) -> None:
        self.problem, self.points = problem, Points(problem.train.x, progress)

    @property
    def keys(self) -> Array:
        """Equal for rows that the distance cannot tell apart."""
        return self.problem.train.x

    def check_room_for(self, k: int, progress: Progress) -> None:
        if (distinct := len(distinct_rows(self.keys, k, progress))) < k:
            raise Refusal(
                f"{k} clusters need {k} different points, and there {'is' if distinct == 1 else 'are'} only"
                f" {distinct} distinct {'point' if distinct == 1 else 'points'}. Lower k, or add points or features."
            )

    def sites_of(self, rows: Ints) -> Sites:
        return self.problem.train.x.take(rows, axis=0).astype(np.float64, copy=False)

    def site_near(self, position: Floats, taken: Sites) -> Sites:
        return position

    def places(self, sites: Sites) -> Floats:
        return sites

    def nearest(self, sites: Sites, progress: Progress) -> Ints:
        return self.points.nearest(sites, progress)

    def costs(self, sites: Sites, owners: Ints | None, progress: Progress) -> Floats:
        """For each row, under its owner among the sites, or under the only site."""
        squares = self.points.squared_distances(sites, owners, progress)
        return squares if self.power == 2 else np.sqrt(squares)

    def total(self, costs: Floats) -> float:
        return float(costs.sum())

    def best_site(self, rows: Ints, site: Sites, progress: Progress) -> Sites:
        """For these rows, and no worse than the site that they have."""
        raise NotImplementedError

    def membership(self, count: int, progress: Progress) -> "Membership":
        return Membership(self, progress)

    def marks(self, sites: Sites, assigned_to: Sites | None) -> Marks:
        """With the sites that the rows were last assigned to, if they have been."""
        return Marks(cells=self.distance)

    def spell(self, site: Sites) -> str:
        """In LaTeX, in the file's units."""
        return tex_tuple(self.problem.in_file_units(site), 4)

    def described(self, sites: Sites) -> dict[str, object]:
        return {"centres": [self.problem.in_file_units(site) for site in sites]}

    def notes(self) -> tuple[str, ...]:
        return self.problem.map_notes

    def total_formula(self, rows: str) -> str:
        return rf"\sum_{{i=1}}^{{{rows}}} {self.norm % 'c(i)'}" + "^2" * (self.power == 2)

    @abstractmethod
    def site_formula(self, name: int, size: str) -> str: ...


class Membership:
    """Which centre each row belongs to, as the centres move."""

    def __init__(self, goal: Goal, progress: Progress) -> None:
        self.goal, self.progress = goal, progress
        self.owners: Ints = np.empty(0, np.intp)
        self.sizes: Ints = np.empty(0, np.intp)
        self._is_changed = np.empty(0, bool)

    def assign(self, sites: Sites) -> int:
        """Give each row to its nearest centre, and count the rows that switched."""
        earlier, self.owners = self.owners, self.goal.nearest(sites, self.progress)
        self.sizes, self._is_changed = (
            np.bincount(self.owners, minlength=len(sites)),
            np.full(len(sites), not len(earlier)),
        )
        if not len(earlier):
            return len(self.owners)
        switched = np.flatnonzero(earlier != self.owners)
        self._is_changed[earlier[switched]] = self._is_changed[self.owners[switched]] = True
        return len(switched)

    def cost(self, sites: Sites) -> float:
        return self.goal.total(self.goal.costs(sites, self.owners, self.progress))

    def best_sites(self, sites: Sites) -> Sites:
        """A centre without rows stays where it is."""
        best, moving = sites.copy(), np.flatnonzero(self._is_changed & (self.sizes > 0)).tolist()

        def move(at: int) -> None:
            best[at] = self.goal.best_site(np.flatnonzero(self.owners == at), sites[at], self.progress)

        gather(move, moving, self.progress)
        return best
