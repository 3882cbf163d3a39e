"""Choosing the first centres, one step for each, and trying several starts."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Self

import numpy as np

from workbench.core.arrays import Floats, Ints, frozen, spread_sample
from workbench.core.cluster_scores import Groups
from workbench.core.distances import Distances
from workbench.core.errors import Refusal
from workbench.core.linkage.rounds import agglomerate
from workbench.core.linkage.ward import WardLinkage
from workbench.core.method import Step
from workbench.core.parameters import Parameters, Setting
from workbench.core.progress import Progress
from workbench.core.wording import CLUSTERS
from workbench.methods.clustering.alternation import alternate
from workbench.methods.clustering.centre_steps import MOST_CENTRES, CentresStep, Descent, Kept, Setup, Unassigned
from workbench.methods.clustering.goals import Goal, Sites
from workbench.methods.clustering.start_steps import Empty, Picked, Placed, row_costs

MOST_WARD_ROWS = 10_000
_NAMES = {
    "kmeans": "k-means result",
    "kmeans++": "k-means++",
    "random": "Random rows",
    "farthest": "Farthest first",
    "hand": "By hand",
    "ward": "Ward’s result",
    "first": "First k rows",
}
_BY_CHANCE = ("kmeans", "kmeans++", "random", "farthest")


def start_setting(*starts: str) -> Setting:
    favours = " k-means++ favours rows far from the centres so far." * ("kmeans++" in starts)
    return Setting("Start", f"How the first centres are chosen.{favours}", {start: _NAMES[start] for start in starts})


class Starting(Parameters):
    k: Annotated[int, Setting("Clusters, k", "How many clusters to find.", limits=(1, MOST_CENTRES), slider=12)] = 3
    start: Annotated[str, start_setting("kmeans++", "random", "farthest", "hand", "ward", "first")] = "kmeans++"
    restarts: Annotated[
        int,
        Setting(
            "Restarts", "How many starts to try. The best is kept.", limits=(1, 1000), only_with=("start", _BY_CHANCE)
        ),
    ] = 1
    candidates: Annotated[
        int | None,
        Setting(
            "Candidates",
            "How many rows k-means++ draws for each centre, to keep the best. 1 is the textbook’s; Auto is 2 + ln k.",
            limits=(1, 100),
            unset="Auto",
            rare=True,
            only_with=("start", ("kmeans++",)),
        ),
    ] = None
    max_iterations: Annotated[
        int, Setting("Most iterations", "Stop after so many, settled or not.", limits=(1, 100_000), rare=True)
    ] = 1000

    def unattended(self) -> Self:
        return self.changed({"start": type(self)().start}) if self.start == "hand" else self


Iterate = Callable[[CentresStep, Progress], Descent]  # from all centres placed to the end


def from_starts(
    goal: Goal, iterate: Iterate, parameters: Starting, random: np.random.Generator, progress: Progress
) -> Iterator[Step]:
    goal.check_room_for(parameters.k, progress)
    attempts = parameters.restarts if parameters.applies("restarts") else 1
    outcomes = []
    for attempt in range(1, attempts + 1):
        starter = Starter(parameters, iterate, int(random.integers(2**63)))
        setup = Setup(goal, starter.go_on, parameters.start == "hand", attempt, attempts)
        first = starter.begin(setup, progress)
        if first.numbers or first.awaits_centre:
            yield first
        outcomes.append((yield from starter.go_on(first, progress)))
    if attempts > 1:
        best = max(outcomes, key=lambda outcome: outcome.merit)
        scores, have_settled = tuple(each.value for each in outcomes), all(each.has_settled for each in outcomes)
        yield Kept(setup, best.sites, best.numbers, best.value, best, scores, not have_settled)


@dataclass(frozen=True)
class Starter:
    parameters: Starting
    iterate: Iterate
    seed: int

    def begin(self, setup: Setup, progress: Progress) -> Unassigned:
        """With all the centres, if the start gives them at once, and otherwise with none."""
        goal, k, start = setup.goal, self.parameters.k, self.parameters.start
        empty = Empty(setup, frozen(goal.sites_of(np.empty(0, np.intp))), (), None, k)
        if start == "first":
            sites = goal.sites_of(np.arange(k))
            how = f"start on the first {setup.noun.count(k)}"
        elif start == "ward":
            sites, how = _wards_means(setup, k, progress)
        elif start == "kmeans":
            seeded = Starter(
                self.parameters.model_copy(update={"start": "kmeans++"}), partial(alternate, 100, 1e-4), self.seed
            )
            *_, last = seeded.go_on(empty, progress.quiet())
            assert isinstance(last, CentresStep)
            sites, how = last.sites, f"start where k-means ends, with k = {k}"
        else:
            return empty
        return Placed(setup, frozen(sites), tuple(range(k)), None, 0, how, start != "first")

    def go_on(self, step: Unassigned, progress: Progress) -> Descent:
        if step.awaits_centre:
            return step
        for picked in self._picks(step, progress) if step.to_come else ():
            yield (step := picked)
        return (yield from self.iterate(step, progress))

    def _picks(self, step: Unassigned, progress: Progress) -> Iterator[Picked]:
        goal, rule, numbers, k = step.goal, self.parameters.start, step.numbers, len(step.numbers) + step.to_come
        sites = np.zeros((k, *step.sites.shape[1:]), step.sites.dtype)  # the steps share it, each up to its own end
        sites[: len(numbers)] = step.sites
        nearest = row_costs(goal, step.sites, progress) if numbers else np.full(step.setup.rows, np.inf)
        for at in range(len(numbers), k):
            progress.report(f"Choosing {goal.centre.many}", at / k)
            if not nearest.any():
                raise Refusal(f"Every row is at distance 0 from one of {goal.centre.count(at)} already. Lower k.")
            drawn = self._draw(nearest, at, k)
            trials = (
                np.minimum(nearest, goal.costs(goal.sites_of(drawn[i : i + 1]), None, progress))
                for i in range(len(drawn))
            )
            best, after = min(enumerate(trials), key=lambda trial: trial[1].sum())
            row, sites[at] = int(drawn[best]), goal.sites_of(drawn[best : best + 1])[0]
            numbers += (min(set(range(at + 1)) - set(numbers)),)
            yield Picked(
                step.setup, frozen(sites[: at + 1]), numbers, None, k - at - 1,
                rule, row, tuple(drawn.tolist()), float(nearest[row]), float(nearest.sum()),
            )  # fmt: skip
            nearest = after

    def _draw(self, nearest: Floats, at: int, k: int) -> Ints:
        """Rows race with random times, shortened by their weights, which gives each its due chance.

        Unlike a draw from running totals, moving or adding one row leaves the others' times alone, so the start
        seldom jumps while points are painted or dragged.
        """
        rule = self.parameters.start
        if at and rule == "farthest":
            return np.array([nearest.argmax()])
        is_weighted = at and rule == "kmeans++"
        times = np.random.default_rng([self.seed, at]).standard_exponential(len(nearest), np.float32)
        speeds = (nearest if is_weighted else nearest > 0) / (times + 1e-30)
        drawn: list[int] = []
        for _ in range(self.parameters.candidates or 2 + int(math.log(k)) if is_weighted else 1):
            if speeds[row := int(speeds.argmax())] > 0 or not drawn:
                drawn.append(row)
                speeds[row] = 0
        return np.array(drawn)


def _wards_means(setup: Setup, k: int, progress: Progress) -> tuple[Sites, str]:
    goal, problem = setup.goal, setup.goal.problem
    rows = spread_sample(np.arange(setup.rows), MOST_WARD_ROWS)
    clusters = agglomerate(WardLinkage, Distances.of(problem, "euclidean", rows), progress).clusters(len(rows) - k)
    sites = goal.sites_of(rows[:0])
    for mean in Groups.of(problem.train.x[rows], clusters, progress).means:
        sites = np.concatenate([sites, [goal.site_near(mean, sites)]])
    sample = f" in a sample of {setup.noun.count(len(rows))}" * (len(rows) < setup.rows)
    return sites, f"start from the {CLUSTERS.count(k)} that Ward’s linkage finds{sample}"
