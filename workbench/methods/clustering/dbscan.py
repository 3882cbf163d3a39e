"""DBSCAN: clusters are the dense regions, of any shape, and the rest is noise."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, ClassVar

import numpy as np

from workbench.core.arrays import Ints, how_many, spread_sample
from workbench.core.density import ROUNDING, Spread, spread_clusters
from workbench.core.distances import DISTANCE, Distances, distance_conflicts
from workbench.core.errors import Refusal
from workbench.core.method import Explanation, Method, Report, Step, Takes, Task
from workbench.core.offers.clusters import Density
from workbench.core.parameters import Outline, Parameters, Setting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.wording import CLUSTERS, Noun, number, tex

CORES, BORDERS = Noun("core point", "core points"), Noun("border point", "border points")


class Dbscan(Parameters):
    eps: Annotated[
        float | None,
        Setting(
            "Radius, ε",
            "How near a neighbour is, after scaling. Left empty, it is put where the clusters are steadiest.",
            limits=(0, 1e100),
            unset="Auto",
            for_one_data_set=True,
        ),
    ] = None
    min_points: Annotated[
        int,
        Setting(
            "Min. points", "How many points, itself included, a core point has within ε.", limits=(1, 10_000), slider=20
        ),
    ] = 5
    distance: Annotated[str, DISTANCE] = "euclidean"

    def conflicts(self, outline: Outline) -> Iterator[str]:
        return distance_conflicts(self.distance, outline)


def dbscan(problem: Problem, parameters: Dbscan, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    least, rows = parameters.min_points, len(problem.train)
    if rows < least:
        raise Refusal(f"A core point needs {least:,} points near it, and the data has only {rows:,}. Ask for fewer.")
    distances = Distances.of(problem, parameters.distance)
    spread = spread_clusters(distances, parameters.eps, least, progress)
    setup, first_waves = Setup(problem, distances, spread, parameters), spread.first_waves.tolist()
    yield Counted(setup, -1)
    for first, stop in pairwise(first_waves):
        yield Seeded(setup, first)
        for wave in range(first + 1, stop):
            yield Reached(setup, wave)
    yield Finished(setup, first_waves[-1])


@dataclass(frozen=True, eq=False)
class Setup:
    problem: Problem
    distances: Distances
    spread: Spread
    parameters: Dbscan


@dataclass(frozen=True, eq=False, slots=True)
class DensityStep(Density):
    radius_parameter: ClassVar[str] = "eps"

    setup: Setup
    wave: int

    @property
    def spread(self) -> Spread:
        return self.setup.spread

    @property
    def least(self) -> int:
        return self.setup.parameters.min_points

    @property
    def distance(self) -> str:
        return self.setup.distances.name

    def clusters(self) -> Ints:
        return np.where(self.spread.waves <= self.wave, self.spread.clusters, -1)

    def report(self) -> Report:
        clusters = self.clusters()
        sizes = np.sort(np.bincount(clusters[clusters >= 0])).tolist()
        model = {"sizes": sizes, "eps": self.spread.radius, "core_points": int(self.spread.is_core.sum())}
        return Report({"clusters": len(sizes), "noise": len(clusters) - sum(sizes)}, model)

    def notes(self) -> tuple[str, ...]:
        chosen = f"ε = {number(self.spread.radius)} was chosen from the data. Others may suit it as well."
        return self.setup.distances.notes(self.setup.problem) + (chosen,) * (self.setup.parameters.eps is None)

    def _neighbourhood(self, row: int) -> str:
        """The count within reach of a core row, worked out."""
        count = how_many(self.setup.distances.between(np.array([row])) <= self.spread.radius * ROUNDING)
        near = rf"|\{{ y : d(x, y) \leq {tex(self.spread.radius)} \}}|"
        return (
            rf"|N_\varepsilon(x)| = {near} = {tex(count)} {'<' if count < self.least else _AT_LEAST} {tex(self.least)}"
        )


_AT_LEAST = r"\geq"


class Counted(DensityStep):
    __slots__ = ()
    line = 0
    action = "Count neighbours"

    def circled(self) -> Ints:
        """A row that is only just a core point, or failing that the one that comes nearest."""
        rows = spread_sample(np.arange(len(self.spread.reach)), 10_000)
        reach = self.spread.reach[rows]
        found: Ints = rows[np.abs(reach - 0.85 * self.spread.radius).argmin(0, keepdims=True)]
        return found

    def explain(self) -> Explanation:
        problem, cores = self.setup.problem, int(self.spread.is_core.sum())
        return Explanation(
            f"{cores:,} of the {problem.data.noun.count(len(problem.train))} have {self.least:,} or more within"
            f" ε = {number(self.spread.radius)}, themselves included. They are the core points.",
            self._neighbourhood(int(self.circled()[0])),
        )


class Seeded(DensityStep):
    __slots__ = ()
    line = 2
    action = "New cluster"

    def circled(self) -> Ints:
        return np.flatnonzero(self.spread.waves == self.wave)[:1]

    def explain(self) -> Explanation:
        row = int(self.circled()[0])
        return Explanation(
            f"The first core point in no cluster yet, {self.setup.problem.name(row)}, starts cluster"
            f" {self.spread.clusters[row] + 1:,}.",
            self._neighbourhood(row),
        )


class Reached(DensityStep):
    __slots__ = ()
    line = 3
    action = "Spread"

    def circled(self) -> Ints:
        return np.flatnonzero((self.spread.waves == self.wave - 1) & self.spread.is_core)

    def explain(self) -> Explanation:
        spread = self.spread
        joined = np.flatnonzero(spread.waves == self.wave)
        cluster, cores = spread.clusters[joined[0]], int(spread.is_core[joined].sum())
        size = how_many(self.clusters() == cluster)
        kinds = [noun.count(count) for noun, count in ((CORES, cores), (BORDERS, len(joined) - cores)) if count]
        is_whole = self.wave + 1 == spread.first_waves[cluster + 1]
        then = "Nothing more is in reach." if is_whole else "Only core points spread it further."
        return Explanation(
            f"Cluster {cluster + 1:,} takes in {' and '.join(kinds)} within ε of its newest core points. {then}",
            rf"|C_{{{cluster + 1}}}| = {tex(size - len(joined))} + {tex(len(joined))} = {tex(size)}",
        )


class Finished(DensityStep):
    __slots__ = ()
    line = 4
    action = "Mark noise"
    leaves_noise = True

    def circled(self) -> Ints:
        return np.empty(0, np.intp)

    def explain(self) -> Explanation:
        spread, noun = self.spread, self.setup.problem.data.noun
        rows, cores, noise = len(spread.clusters), int(spread.is_core.sum()), how_many(spread.clusters < 0)
        sentence = (
            f"{CLUSTERS.count(len(spread.first_waves) - 1)} at ε = {number(spread.radius)}."
            f" {f'Noise, near no core point: {noun.count(noise)}.' if noise else 'There is no noise.'}"
        )
        parts = zip((cores, rows - cores - noise, noise), ("core", "border", "noise"), strict=True)
        return Explanation(
            sentence + " Raise ε, or lower the points needed." * (not cores),
            f"{tex(rows)} = " + " + ".join(rf"{tex(count)} \; \mathrm{{{kind}}}" for count, kind in parts),
        )


DBSCAN = Method(
    id="dbscan",
    name="DBSCAN",
    summary="Grows clusters of any shape through dense regions, and leaves the rest as noise.",
    task=Task.CLUSTER,
    takes=Takes.DISTANCES,
    defaults=Dbscan(),
    pseudo_code=lambda _: (
        "Find the core points, which have enough points within ε",
        "While a core point is in no cluster:",
        "  Start a cluster there",
        "  Take in what is within ε of its core points",
        "Call the rest noise",
    ),
    run=dbscan,
    sample="penguins",
    reads_text=True,
)
