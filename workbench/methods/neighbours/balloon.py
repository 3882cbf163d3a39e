"""The balloon estimator: a density from the size of the ball that holds k rows, or from the rows in a fixed ball."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Self

import numpy as np

from workbench.core.arrays import Array, Floats, how_many, spread_sample
from workbench.core.distances import Distances
from workbench.core.finder import Finder
from workbench.core.method import Explanation, Method, Report, Step, Takes, Task
from workbench.core.offers.neighbours import Neighbourhood, Neighbourly
from workbench.core.parallel import gather
from workbench.core.parameters import Parameters, Setting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.wording import number, tex
from workbench.methods.neighbours.voting import check_enough_rows, neighbours_setting, predictions, tallied
from workbench.methods.scoring import final_score

MOST_PUFFS, MOST_LISTED = 30, 1000


class Balloon(Parameters):
    bubble: Annotated[
        str,
        Setting(
            "Bubble",
            "It grows until it holds k rows, or has one size everywhere.",
            {"growing": "Holds k", "fixed": "Fixed radius"},
        ),
    ] = "growing"
    k: Annotated[
        int, neighbours_setting("How many rows the bubble holds; for a fixed one, in a typical place.", 60)
    ] = 12
    radius: Annotated[
        float | None,
        Setting(
            "Radius",
            "After scaling. Left empty, it is that of a typical bubble of k rows.",
            limits=(1e-100, 1e100),
            sweep=(0.05, 3),
            unset="Auto",
            for_one_data_set=True,
            only_with=("bubble", ("fixed",)),
        ),
    ] = None


def balloon(problem: Problem, parameters: Balloon, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    k = min(parameters.k, len(problem.train)) if parameters.bubble == "fixed" else parameters.k
    check_enough_rows(problem, k)
    finder = Finder.of(problem, "euclidean", k, progress)
    sample = spread_sample(problem.asked.x, 200)
    rows, apart = finder.nearest(sample, progress)
    mixed = (problem.train.y[rows] != problem.train.y[rows[:, :1]]).sum(axis=1)
    typical = (
        float(np.median(finder.nearest(spread_sample(problem.train.x, 200), progress)[1][:, -1]))
        or float(apart.max())
        or 1.0
    )
    radius = (parameters.radius or typical) if parameters.bubble == "fixed" else None
    setup = Setup(problem, finder, radius, tuple(sample[mixed.argmax()].tolist()), 1e-6 * typical)
    for held in np.unique(np.linspace(1, k, min(k, MOST_PUFFS)).round().astype(int)).tolist() if not radius else (k,):
        yield Puffed(setup, held)
    yield Estimated(setup, k)
    yield Scored(setup, k)


@dataclass(frozen=True, eq=False)
class Setup:
    problem: Problem
    finder: Finder
    radius: float | None
    example: tuple[float, ...]  # a query where classes mix
    least_radius: float  # on equal rows a bubble would have no volume

    @cached_property
    def distances(self) -> Distances:
        return Distances.of(self.problem, "euclidean")

    def counts_within(self, x: Array) -> Floats:
        """Of each class in the fixed ball, (rows, classes)."""
        asking, members = (
            self.distances.like(x),
            np.eye(len(self.problem.classes), dtype=np.float32)[self.problem.train.y],
        )

        def count(part: slice) -> Array:
            return np.asarray((asking.between(part, to=self.distances) <= self.radius).astype(np.float32) @ members)

        return np.concatenate(
            [members[:0], *gather(count, self.distances.blocks(len(x), len(members)), Progress())], dtype=np.float64
        )

    def log_volume(self, radius: Floats | float) -> Floats:
        half = len(self.problem.features) / 2
        return np.asarray(
            half * math.log(math.pi) - math.lgamma(half + 1) + 2 * half * np.log(np.maximum(radius, self.least_radius))
        )


def _tex_exp(log: float) -> str:
    return tex(math.exp(log), 3) if abs(log) < 600 else f"10^{{{log / math.log(10):.0f}}}"


@dataclass(frozen=True, eq=False, slots=True)
class BalloonStep(Neighbourly):
    setup: Setup
    held: int
    point: tuple[float, ...] | None = None

    @property
    def model(self) -> Hashable:
        return self.held

    def asking(self, point: tuple[float, ...]) -> Self:
        return replace(self, point=point)

    def predict(self, x: Array) -> Array:
        """An empty bubble takes the commonest class."""
        setup, y = self.setup, self.setup.problem.train.y
        if setup.radius:
            return np.asarray(
                (setup.counts_within(x) + np.bincount(y, minlength=len(setup.problem.classes)) / (len(y) + 1)).argmax(
                    axis=1
                )
            )
        return predictions(setup.finder, x, y, len(setup.problem.classes), most=self.held)

    @property
    def learned_from(self) -> Problem:
        return self.setup.problem

    def densities(self, x: Array) -> Floats:
        setup, rows = self.setup, len(self.setup.problem.train)
        if setup.radius:
            return np.asarray(
                np.log(setup.counts_within(x).sum(axis=1).clip(1e-9) / rows) - setup.log_volume(setup.radius)
            )
        return math.log(self.held / rows) - setup.log_volume(setup.finder.nearest(x, Progress())[1][:, self.held - 1])

    def neighbourhood(self) -> Neighbourhood:
        setup, y, point = self.setup, self.setup.problem.train.y, np.array([self.point or self.setup.example])
        if setup.radius:
            apart = setup.distances.like(point).between(slice(None), to=setup.distances)[0]
            rows = np.flatnonzero(apart <= setup.radius)
            rows = rows[np.argsort(apart[rows], kind="stable")]
            apart = apart[rows]
        else:
            found = setup.finder.nearest(point, Progress())
            rows, apart = found[0][0, : self.held], found[1][0, : self.held]
        radius, shares = setup.radius or float(apart[-1]), np.full(len(rows), 1 / max(1, len(rows)))
        answer, votes = self.predict(point)[0], []
        for kind, share in sorted(tallied(y[rows], shares), key=lambda each: each[0] != answer):
            log = math.log(share * len(rows) / how_many(y == kind)) - float(setup.log_volume(radius))
            votes.append((kind, share, f"p = {number(math.exp(log), 3)}" if abs(log) < 600 else ""))
        listed = slice(MOST_LISTED)
        return Neighbourhood(point[0], rows[listed], apart[listed], shares[listed], radius, "euclidean", answer, votes)

    def report(self) -> Report:
        return Report(model={"radius": self.setup.radius} if self.setup.radius else {})


class Puffed(BalloonStep):
    __slots__ = ()
    line = 0
    action = "Grow"

    def explain(self) -> Explanation:
        near, noun = self.neighbourhood(), self.setup.problem.data.noun
        assert near.radius is not None
        held = round(1 / near.shares[0]) if len(near.rows) else 0
        leader = f" The count decides, not the density: {self.setup.problem.spell_answer(near.answer)} leads."
        return Explanation(
            f"At radius {number(near.radius, 3)} the bubble holds {noun.count(held)}." + leader * (len(near.votes) > 1),
            rf"r = {tex(near.radius, 3)} \qquad V = {_tex_exp(float(self.setup.log_volume(near.radius)))}",
        )


class Estimated(BalloonStep):
    __slots__ = ()
    line = 1
    action = "Densities"

    def explain(self) -> Explanation:
        near, problem = self.neighbourhood(), self.setup.problem
        assert near.radius is not None
        if not near.votes:
            commonest = problem.spell_answer(near.answer)
            return Explanation(
                f"The bubble is empty, so every density is 0. The commonest class, {commonest}, is the guess.",
                "p(x) = 0",
            )
        (kind, share, _), log_volume = near.votes[0], float(self.setup.log_volume(near.radius))
        inside, members = round(share / near.shares[0]), how_many(problem.train.y == kind)
        return Explanation(
            f"{inside:,} of the {members:,} {problem.classes[kind]} lie in the bubble. Once each density is"
            " multiplied by its class’s size, none is higher.",
            rf"p(x \mid c) = \frac{{k_c}}{{n_c \, V}} ="
            rf" \frac{{{tex(inside)}}}{{{tex(members)} \cdot {_tex_exp(log_volume)}}}"
            f" = {_tex_exp(math.log(inside / members) - log_volume)}",
        )


class Scored(Estimated):
    __slots__ = ()
    line = 2
    action = "Score"

    def explain(self) -> Explanation:
        if self.point:
            return Estimated.explain(self)
        size = f"radius {number(self.setup.radius, 3)}" if self.setup.radius else f"{self.held:,} rows"
        return Explanation(
            f"Each row takes the likeliest class in its bubble of {size}.", final_score(self.setup.problem, self)
        )


BALLOON = Method(
    id="balloon",
    name="Balloon estimator",
    summary="Estimates each class’s density from a bubble round the query.",
    task=Task.CLASSIFY,
    takes=Takes.DISTANCES,
    defaults=Balloon(),
    pseudo_code=lambda parameters: (
        "Grow a bubble until it holds k rows" if parameters.bubble == "growing" else "Put a bubble round the query",
        "A class’s density is its share inside, over the volume",
        "Predict the likeliest class",
    ),
    run=balloon,
    sample="penguins",
)
