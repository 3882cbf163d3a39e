"""The curse of dimensionality, measured on random points as columns are added."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from workbench.core.arrays import Floats, frozen, least_of_each
from workbench.core.charts import Graph, Line, Pin
from workbench.core.distances import Distances
from workbench.core.method import Explanation, Method, Report, Step, Takes, Task
from workbench.core.offers.general import Charted
from workbench.core.parameters import Parameters, Setting
from workbench.core.problem import Feature, Problem
from workbench.core.progress import Progress
from workbench.core.wording import Noun, number, percent, tex
from workbench.methods.neighbours.voting import vote

DIMENSIONS = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)
VOTERS = 5
_ALONG = -0.15, 3.15


class Curse(Parameters):
    rows: Annotated[int, Setting("Points", "How many random points are drawn.", limits=(20, 2000), slider=1000)] = 400
    share: Annotated[
        float, Setting("Share held", "How much of the data the neighbourhood should hold.", limits=(1e-6, 0.9))
    ] = 0.01


@dataclass(frozen=True, eq=False)
class Measured:
    dimensions: int
    densities: Floats  # of the distances over their mean, from 0 to 2.5
    contrast: float  # the nearest point's distance over the farthest's, on average
    accuracy: float


def curse(problem: Problem, parameters: Curse, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    """The class is which side of the middle a point lies on in the first column. Every other column is noise."""
    history: tuple[Measured, ...] = ()
    x, squares = random.random((parameters.rows, DIMENSIONS[-1])), np.zeros((parameters.rows,) * 2)
    y, is_other = (x[:, 0] > 0.5).astype(np.intp), ~np.eye(len(x), dtype=bool)
    for earlier, dimensions in zip((0, *DIMENSIONS), DIMENSIONS, strict=False):
        squares += Distances("euclidean", x[:, earlier:dimensions] - 0.5).table(progress) ** 2
        apart, nearest = (
            np.sqrt(squares[is_other]).reshape(len(x), -1),
            least_of_each(np.where(is_other, squares, np.inf), VOTERS),
        )
        densities = np.histogram(apart / apart.mean(), 100, (0, 2.5))[0] / apart.size * 40
        accuracy = float(np.mean(vote(y[nearest], np.ones(nearest.shape), 2) == y))
        history += (
            Measured(dimensions, frozen(densities), float(np.mean(apart.min(axis=1) / apart.max(axis=1))), accuracy),
        )
        yield Widened(history, parameters.share)


@dataclass(frozen=True, eq=False)
class Widened(Charted):
    line = 2
    action = "Add columns"

    history: tuple[Measured, ...]
    share: float

    def _by_dimension(self, name: str, values: list[float], low: float) -> Graph:
        x, y = np.log10([each.dimensions for each in self.history]), 100 * np.array(values)
        pins = [Pin(x[-1], y[-1], f"{y[-1]:.1f}%", is_below=y[-1] > 80)]
        return Graph(
            Feature("Dimensions"), Feature(name), (*_ALONG, low, 103), [Line(x, y)], pins, is_log=True, suffix="%"
        )

    def charts(self) -> Mapping[str, Graph]:
        middles, now = (np.arange(100) + 0.5) / 40, self.history[-1]
        lines = [
            Line(middles, each.densities, "accent" if each is now else "faint", 3 if each is now else 1.5)
            for each in self.history
        ]
        bounds = 0, 2.5, 0, max(3, 1.08 * now.densities.max())
        edges = [self.share ** (1 / each.dimensions) for each in self.history]
        return {
            "Distances bunch": Graph(Feature("Distance / mean"), Feature("Density"), bounds, lines, is_counted=False),
            "Neighbourhoods swell": self._by_dimension(
                f"Edge of a cube that holds {number(100 * self.share)}%", edges, 0
            ),
            "Noise wins": self._by_dimension(
                f"Accuracy of {VOTERS} neighbours", [each.accuracy for each in self.history], 40
            ),
        }

    def explain(self) -> Explanation:
        now = self.history[-1]
        return Explanation(
            f"In {Noun('dimension', 'dimensions').count(now.dimensions)}, a point’s nearest neighbour is"
            f" {percent(now.contrast, 0)} as far as its"
            f" farthest. Only the first column tells the class, and the vote is {percent(now.accuracy)} right.",
            rf"\text{{edge}} = {tex(self.share)}^{{1 / {now.dimensions}}} ="
            rf" {tex(self.share ** (1 / now.dimensions), 3)}",
        )

    def report(self) -> Report:
        return Report(
            model={
                name: [getattr(each, name) for each in self.history] for name in ("dimensions", "contrast", "accuracy")
            }
        )


CURSE = Method(
    id="curse",
    name="Curse of dimensionality",
    summary="Shows on random points what more columns do to distances.",
    task=Task.CLUSTER,
    takes=Takes.NOTHING,
    defaults=Curse(),
    pseudo_code=lambda _: (
        "Scatter points in a cube",
        "Again and again:",
        "  Add columns of noise, and measure every distance",
    ),
    run=curse,
    sample="penguins",
)
