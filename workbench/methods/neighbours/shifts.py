"""How four classifiers of images fare when the test images are shifted."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from workbench.core.arrays import spread_sample
from workbench.core.charts import Graph, Line
from workbench.core.method import Explanation, Method, Report, Step, Takes, Task, last_of
from workbench.core.metrics import accuracy
from workbench.core.offers.general import Charted, Modelling
from workbench.core.parameters import Parameters, Setting
from workbench.core.problem import Feature, Part, Problem
from workbench.core.progress import Progress
from workbench.core.sketches import shifted
from workbench.core.wording import listing, percent
from workbench.methods.neighbours.class_means import CLASS_MEANS
from workbench.methods.neighbours.match import MATCH, check_test_images, whole_images
from workbench.methods.trees.adaboost import ADABOOST
from workbench.methods.trees.cart import CART

RIVALS = {"Matching": MATCH, "Class means": CLASS_MEANS, "Tree": CART, "AdaBoost": ADABOOST}
MOST_TEST_IMAGES = 2000


class Shifts(Parameters):
    farthest: Annotated[int, Setting("Farthest shift", "In pixels, to the right.", limits=(1, 100), slider=10)] = 6
    images: Annotated[
        int,
        Setting(
            "Training images", "At most so many, evenly spaced, since four models are trained.", limits=(2, 10_000_000)
        ),
    ] = 3000


def shifts(problem: Problem, parameters: Shifts, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    images = whole_images(problem, "Shifting")
    train, test = (
        Part(*(spread_sample(each, most) for each in (part.rows, part.x, part.y)))
        for part, most in ((problem.train, parameters.images), (problem.test, MOST_TEST_IMAGES))
    )
    check_test_images(problem, "Shifting")
    smaller, models = replace(problem, train=train, test=Part(test.rows[:1], test.x[:1], test.y[:1])), []
    for done, (name, method) in enumerate(RIVALS.items()):
        progress.report(f"Training: {name}", done / len(RIVALS))
        last = last_of(method.run(smaller, method.defaults, random, progress.quiet()))
        assert isinstance(last, Modelling)
        models.append(last)
    history: tuple[tuple[float, ...], ...] = ()
    for shift in range(parameters.farthest + 1):
        progress.report("Shifting", shift / parameters.farthest)
        x = shifted(test.x.reshape(-1, *images), shift, 0).reshape(len(test), -1)
        history += (tuple(accuracy(test.y, model.predict(x)) for model in models),)
        yield Shifted(history, parameters.farthest, len(train), len(test))


@dataclass(frozen=True, eq=False)
class Shifted(Charted):
    line = 2
    action = "Shift further"

    history: tuple[tuple[float, ...], ...]
    farthest: int
    trained_on: int
    tested_on: int

    def charts(self) -> Mapping[str, Graph]:
        x, accuracies = np.arange(len(self.history), dtype=float), 100 * np.array(self.history).T
        lines = [Line(x, y, at, 3) for at, y in enumerate(accuracies)]
        bounds = -0.2, self.farthest + 0.2, 0, 103
        graph = Graph(
            Feature("Shift in pixels"), Feature("Test accuracy"), bounds, lines, suffix="%", names=tuple(RIVALS)
        )
        return {f"Trained on {self.trained_on:,} images as they are, tested on {self.tested_on:,}": graph}

    def explain(self) -> Explanation:
        scores = listing([f"{name} {percent(score)}" for name, score in zip(RIVALS, self.history[-1], strict=True)])
        shift = len(self.history) - 1
        return Explanation(f"Shifted by {shift}: {scores}.", rf"q(u, v) = x(u - {shift}, \, v)")

    def report(self) -> Report:
        return Report(model={"accuracy_by_shift": dict(zip(RIVALS, np.array(self.history).T.tolist(), strict=True))})


SHIFTS = Method(
    id="shifts",
    name="Accuracy against shift",
    summary="Shifts the test images under the matcher, the class means, a tree and AdaBoost.",
    task=Task.CLASSIFY,
    takes=Takes.IMAGES,
    defaults=Shifts(),
    pseudo_code=lambda _: ("Train four models", "For each shift:", "  Move the test images, and score each model"),
    run=shifts,
    sample="mnist",
)
