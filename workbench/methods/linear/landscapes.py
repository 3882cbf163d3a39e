"""Descent on curves and surfaces with several minima, where the start decides which is reached."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from workbench.core.arrays import Array, Floats, frozen
from workbench.core.charts import padded
from workbench.core.method import Explanation, Method, Report, Step, Takes, Task
from workbench.core.offers.lines import Descending, Landscape
from workbench.core.parameters import Parameters, Setting
from workbench.core.problem import Feature, Problem
from workbench.core.progress import Progress
from workbench.core.wording import number, tex, tex_tuple

MOST_STEPS = 2000


@dataclass(frozen=True)
class Shape:
    name: str
    height: Callable[[Array, Array], Array]
    slope: Callable[[float, float], tuple[float, float]]
    reach: float  # from the middle to the edge
    rate: float
    start: tuple[float, ...]


SHAPES = {
    "valleys": Shape(
        "Two valleys",
        lambda x, _: x**4 / 4 - x**2 + 0.4 * x + 2,
        lambda x, _: (x**3 - 2 * x + 0.4, 0),
        2.5, 0.08, (0.45,),
    ),
    "ripples": Shape(
        "Ripples",
        lambda x, _: x**2 / 8 + np.sin(2 * x) + 1,
        lambda x, _: (x / 4 + 2 * math.cos(2 * x), 0),
        7, 0.1, (4.4,),
    ),
    "himmelblau": Shape(
        "Four hollows",
        lambda x, y: (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2,
        lambda x, y: (4 * x * (x**2 + y - 11) + 2 * (x + y**2 - 7), 2 * (x**2 + y - 11) + 4 * y * (x + y**2 - 7)),
        5, 0.006, (-0.6, -0.4),
    ),
    "crate": Shape(
        "Egg crate",
        lambda x, y: (x**2 + y**2) / 10 + np.sin(x) ** 2 + np.sin(y) ** 2,
        lambda x, y: (x / 5 + math.sin(2 * x), y / 5 + math.sin(2 * y)),
        5, 0.15, (4.5, 1.2),
    ),
}  # fmt: skip


class Rolling(Parameters):
    shape: Annotated[
        str, Setting("Shape", "The function to descend.", {id: each.name for id, each in SHAPES.items()})
    ] = "himmelblau"
    rate: Annotated[
        float | None,
        Setting(
            "Rate, η",
            "The step is the gradient times this. Left empty, it suits the shape.",
            limits=(1e-9, 1000),
            unset="Auto",
        ),
    ] = None
    x: Annotated[float | None, Setting("Start, x", "Or drag it in the picture.", limits=(-10, 10), unset="Auto")] = None
    y: Annotated[
        float | None,
        Setting(
            "Start, y",
            "Or drag it in the picture.",
            limits=(-10, 10),
            unset="Auto",
            only_with=("shape", ("himmelblau", "crate")),
        ),
    ] = None


def roll(problem: Problem, parameters: Rolling, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    shape, start = SHAPES[parameters.shape], np.zeros(2)
    for at, (given, usual) in enumerate(zip((parameters.x, parameters.y), shape.start, strict=False)):
        start[at] = usual if given is None else np.clip(given, -shape.reach, shape.reach)
    rate, places = parameters.rate or shape.rate, [start]
    while (
        len(places) <= MOST_STEPS
        and np.hypot(*(slope := shape.slope(*places[-1]))) > 1e-3
        and np.abs(places[-1]).max() < 20 * shape.reach
    ):
        progress.check()
        places.append(places[-1] - rate * np.array(slope))
    track = Track(shape, rate, frozen(np.array(places)))
    for count in range(len(places)):
        yield Rolled(track, count, float(shape.height(*places[count])), False)
    yield Rolled(track, count, float(shape.height(*places[count])), True)


@dataclass(frozen=True, eq=False)
class Track:
    shape: Shape
    rate: float
    places: Floats


@dataclass(frozen=True, eq=False)
class Rolled(Descending):
    track: Track
    count: int
    objective: float
    is_last: bool

    @property
    def line(self) -> int:
        return 3 if self.is_last else 2 * bool(self.count)

    @property
    def action(self) -> str:
        return "Finish" if self.is_last else "Step downhill"

    @property
    def objective_name(self) -> str:
        return "Height"

    def path(self) -> Floats:
        return self.track.places[: self.count + 1]

    def gradient(self) -> Floats:
        return np.array(self.track.shape.slope(*self.track.places[self.count]), float)

    def _heights(self) -> Floats:
        along = np.linspace(-self.track.shape.reach, self.track.shape.reach, 401)
        return np.asarray(self.track.shape.height(along, along[:, None]))

    def landscape(self) -> Landscape:
        shape, reach = self.track.shape, self.track.shape.reach
        if len(shape.start) == 1:
            return Landscape(
                Feature("x"),
                None,
                (-reach, reach, *padded(self._heights(), 0.1, 0.05)),
                shape.height,
                lambda x, _: {"x": x},
            )
        return Landscape(
            Feature("x"), Feature("y"), (-reach, reach, -reach, reach), shape.height, lambda x, y: {"x": x, "y": y}
        )

    def _spelled(self, point: Floats) -> str:
        return tex_tuple(point[: len(self.track.shape.start)].tolist(), 2, 3)

    def _ending(self) -> str:
        shape, (x, y), lowest = self.track.shape, self.track.places[self.count], float(self._heights().min())
        if max(abs(x), abs(y)) >= 20 * shape.reach:
            return f"It diverged after {self.count:,} steps, each overshooting by more. Lower the rate."
        if np.hypot(*self.gradient()) > 1e-3:
            return f"It has not come to rest in {self.count:,} steps. Try another rate."
        near = np.array([-0.05, 0, 0.05])
        if shape.height(x + near, y + near[:, None]).min() < self.objective - 1e-6:
            return f"It stops on level ground at height {number(self.objective, 3)}, which is no minimum."
        kind = "as low as any" if self.objective < lowest + 0.01 else f"only local: the lowest is {number(lowest, 2)}"
        return (
            f"After {self.count:,} steps it rests at height {number(round(self.objective, 4), 3)}. This minimum"
            f" is {kind}."
        )

    def explain(self) -> Explanation:
        track, here = self.track, self._spelled(self.track.places[self.count])
        if self.is_last or not self.count:
            sentence = (
                self._ending()
                if self.is_last
                else f"It starts at height {number(self.objective, 3)}. Drag the start to reach another minimum."
            )
            return Explanation(sentence, rf"\nabla f{here} = {self._spelled(self.gradient())}")
        earlier = replace(self, count=self.count - 1)
        step = (
            rf"{self._spelled(track.places[earlier.count])} - {tex(track.rate)} \cdot"
            rf" {self._spelled(earlier.gradient())}"
        )
        return Explanation(
            f"One step against the gradient, to height {number(self.objective)}.",
            rf"p - \eta \, \nabla f = {step} = {here}",
        )

    def notes(self) -> tuple[str, ...]:
        return (self._ending(),) if self.is_last and np.hypot(*self.gradient()) > 1e-3 else ()

    def report(self) -> Report:
        return Report(
            {"height": self.objective, "iterations": self.count},
            {"place": self.path()[-1, : len(self.track.shape.start)].tolist()},
        )


LANDSCAPES = Method(
    id="landscape",
    name="Descent with many minima",
    summary="Rolls down curves and surfaces on which the start decides the end.",
    task=Task.CLUSTER,
    takes=Takes.NOTHING,
    defaults=Rolling(),
    pseudo_code=lambda _: (
        "Start somewhere",
        "Repeat:",
        "  Step against the gradient",
        "Stop when the ground is level",
    ),
    run=roll,
    sample="penguins",
)
