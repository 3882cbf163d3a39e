"""The steps that place the first centres."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.method import Explanation
from workbench.core.offers.clusters import Marks
from workbench.core.progress import Progress
from workbench.core.wording import capital, number, tex
from workbench.methods.clustering.centre_steps import Unassigned
from workbench.methods.clustering.goals import Goal, Sites


def row_costs(goal: Goal, sites: Sites, progress: Progress) -> Floats:
    """Each row's cost under its nearest centre."""
    return goal.costs(sites, goal.nearest(sites, progress), progress)


@dataclass(frozen=True, eq=False)
class StartStep(Unassigned):
    def _opening(self) -> str:
        return f"Start {self.setup.attempt} of {self.setup.attempts}. " * (self.setup.attempts > 1)


@dataclass(frozen=True, eq=False)
class Empty(StartStep):
    action = "Start"

    def explain(self) -> Explanation:
        return Explanation(self._invitation(), f"k = {self.to_come}")


@dataclass(frozen=True, eq=False)
class Placed(StartStep):
    """All centres at once."""

    how: str
    is_from_clusters: bool

    @property
    def action(self) -> str:
        return f"Choose {self.goal.centre.many}"

    def explain(self) -> Explanation:
        return Explanation(f"{self._opening()}The {self.goal.centre.many} {self.how}.", self._some_centres())


@dataclass(frozen=True, eq=False)
class Picked(StartStep):
    """One more centre, on a row."""

    rule: str
    row: int
    drawn: tuple[int, ...]
    cost: float  # the row's own before it was picked
    total: float  # of all rows then

    @property
    def action(self) -> str:
        return f"Pick a {self.goal.centre.one}"

    def marks(self) -> Marks:
        marks = replace(super().marks(), ringed=tuple(row for row in self.drawn if row != self.row))
        if not self.to_come or self.rule == "random":
            return replace(marks, caption="Ringed: drawn, but not kept" * bool(marks.ringed))
        costs = row_costs(self.goal, self.sites, Progress())
        if self.rule == "farthest":
            return Marks("Ringed: the farthest, and so the next", shading=costs, ringed=(int(np.argmax(costs)),))
        return replace(marks, caption="Larger: likelier to be drawn next", shading=costs)

    def explain(self) -> Explanation:
        goal, noun, name = self.goal, self.setup.noun, self.goal.problem.name(self.row)
        lead = f"{self._opening()}{capital(goal.centre.one)} {self.numbers[-1] + 1} starts on {name},"
        if len(self.numbers) == 1 or self.rule == "random" or not self.total:
            return Explanation(f"{lead} drawn at random.", self._centre(-1))
        if self.rule == "farthest":
            apart = self.cost ** (1 / goal.power)
            return Explanation(
                f"{lead} the {noun.one} farthest from the {goal.centre.many} so far, at {number(apart)}.",
                rf"\max_i \, \min_j \, {goal.norm % 'j'} = {tex(apart)}",
            )
        weight = "D(x)^2" if goal.power == 2 else "D(x)"
        draw = "drawn" if len(self.drawn) == 1 else f"the best of {len(self.drawn)} drawn"
        return Explanation(
            f"{lead} {draw} with a chance that grows with the distance D to the nearest {goal.centre.one} so far.",
            rf"P(x) = \frac{{{weight}}}{{\sum {weight}}} = \frac{{{tex(self.cost)}}}{{{tex(self.total)}}}"
            rf" = {tex(100 * self.cost / self.total, 3)}\,\%",
        )
