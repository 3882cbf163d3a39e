"""Large-margin nearest neighbours: a linear warp that pulls classmates in and pushes impostors out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from workbench.core.arrays import Array, Floats, frozen, middle_row
from workbench.core.errors import Refusal
from workbench.core.finder import Finder
from workbench.core.large_margin import Loss, without_themselves
from workbench.core.method import Explanation, Method, Report, Step, Takes, Task
from workbench.core.metrics import accuracy
from workbench.core.offers.neighbours import Margins, Warping
from workbench.core.parameters import Parameters, Setting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.wording import STEPS, digits_apart, number, percent, tex, tex_percent
from workbench.methods.neighbours.voting import check_enough_rows, neighbours_setting, predictions, vote

MOST_FEATURES = 200


class Lmnn(Parameters):
    k: Annotated[
        int, neighbours_setting("How many classmates each row is pulled towards, and how many neighbours vote.", 10)
    ] = 3
    push: Annotated[
        float,
        Setting("Push, μ", "The weight of the impostors in the loss; the pull has the rest.", limits=(0.01, 0.99)),
    ] = 0.5
    max_iterations: Annotated[
        int,
        Setting("Most iterations", "Stop after so many, settled or not.", limits=(1, 5000), sweep=(1, 100), rare=True),
    ] = 100


def lmnn(problem: Problem, parameters: Lmnn, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    """Gradient descent, whose stride grows while the loss falls and is halved when it would not."""
    check_enough_rows(problem, parameters.k, besides=1)
    if len(problem.features) > MOST_FEATURES:
        raise Refusal(f"LMNN takes at most {MOST_FEATURES} features, not {len(problem.features):,}. Choose fewer.")
    origin = middle_row(problem.train.x)
    x = problem.train.x - origin
    loss = Loss(x, problem.train.y, parameters.k, parameters.push, progress)
    setup = Setup(problem, loss, origin, parameters.k)
    # The margin is 1, so the first warp makes that the mean squared distance to a target.
    warp = np.eye(x.shape[1]) / (
        np.sqrt(((x[:, None] - x[loss.targets]) ** 2).sum(axis=2).mean()) or np.abs(x).max() or 1
    )
    (pull, push, gradient), stride, is_settled, done = loss.at(warp, progress), 0.05, False, 0
    yield (first := Began(setup, frozen(warp), pull + push, pull))
    while not is_settled and done < parameters.max_iterations:
        progress.report(f"Iteration {done + 1}")
        # Each feature moves in proportion to its own stretch, so that one with a tiny unit can catch up.
        metric = warp @ warp.T
        way = (metric + 0.01 * np.diag(1 / np.maximum(x.var(axis=0), 1e-300) * (x.var(axis=0) > 0))) @ gradient
        way *= np.linalg.norm(x @ warp) / (np.linalg.norm(x @ way) or 1)
        while stride > 1e-6 and sum((tried := loss.at(warp - stride * way, progress))[:2]) >= pull + push:
            stride /= 2
        if stride <= 1e-6:
            is_settled = True
            break
        before, warp, (pull, push, gradient), done = pull + push, warp - stride * way, tried, done + 1
        is_settled, stride = before - pull - push < 1e-5 * before, min(0.15, 1.3 * stride)
        yield Warped(setup, frozen(warp), pull + push, pull, before)
    yield Finished(setup, frozen(warp), pull + push, pull, first, done, is_settled)


@dataclass(frozen=True, eq=False)
class Setup:
    problem: Problem
    loss: Loss
    origin: Floats
    k: int


@dataclass(frozen=True, eq=False)
class LmnnStep(Warping):
    setup: Setup
    warp: Floats
    objective: float
    pull: float

    @property
    def objective_name(self) -> str:
        return "Loss"

    def predict(self, x: Array) -> Array:
        setup = self.setup
        finder = Finder.among(setup.loss.x @ self.warp, setup.k, Progress())
        return predictions(finder, (x - setup.origin) @ self.warp, setup.problem.train.y, len(setup.problem.classes))

    @property
    def learned_from(self) -> Problem:
        return self.setup.problem

    def margins(self) -> Margins:
        return self.setup.loss.margins(self.warp)

    def accuracy(self) -> float:
        z, problem = self.setup.loss.x @ self.warp, self.setup.problem
        others = without_themselves(Finder.among(z, self.setup.k + 1, Progress()).nearest(z, Progress())[0])
        return float(
            np.mean(vote(problem.train.y[others], np.ones(others.shape), len(problem.classes)) == problem.train.y)
        )

    def report(self) -> Report:
        return Report({"loss": self.objective}, {"warp": self.warp.tolist()})

    def _loss_formula(self) -> str:
        parts = f"{tex(self.pull)} + {tex(self.objective - self.pull)}"
        return (
            rf"E = (1 - \mu) \sum d_{{ij}}^2 + \mu \sum [1 + d_{{ij}}^2 - d_{{il}}^2]_+ = {parts} ="
            rf" {tex(self.objective)}"
        )


class Began(LmnnStep):
    line = 0
    action = "Choose targets"

    def explain(self) -> Explanation:
        intruded = self.setup.problem.data.noun.count(len(np.unique(self.margins().intruded)))
        sentence = (
            f"Each row’s targets are its {self.setup.k} nearest classmates. {intruded} have an impostor of"
            " another class within their margin."
        )
        return Explanation(sentence, self._loss_formula())


@dataclass(frozen=True, eq=False)
class Warped(LmnnStep):
    line = 2
    action = "Warp"

    before: float

    def explain(self) -> Explanation:
        digits = digits_apart(self.before, self.objective)
        change = f"from {number(self.before, digits)} to {number(self.objective, digits)}"
        return Explanation(
            f"Targets are pulled in and impostors pushed out. The loss per row fell {change}.", self._loss_formula()
        )


@dataclass(frozen=True, eq=False)
class Finished(LmnnStep):
    line = 3
    action = "Finish"

    first: LmnnStep
    iterations: int
    is_settled: bool

    def _ending(self) -> str:
        return f"{'Settled after' if self.is_settled else 'Stopped at the limit of'} {STEPS.count(self.iterations)}."

    def notes(self) -> tuple[str, ...]:
        return (self._ending(),) * (not self.is_settled)

    def explain(self) -> Explanation:
        test, sentence = self.setup.problem.test, self._ending()
        if len(test):
            before, after = (percent(accuracy(test.y, step.test_predictions())) for step in (self.first, self))
            sentence += f" On the test rows the neighbours were {before} right before, and are {after} right now."
        change = rf"{tex_percent(self.first.accuracy())} \to {tex_percent(self.accuracy())}"
        return Explanation(sentence, rf"\text{{training rows, each left out: }} {change}")

    def report(self) -> Report:
        report, test = super().report(), self.setup.problem.test
        before = {"accuracy_before": accuracy(test.y, self.first.test_predictions())} if len(test) else {}
        return replace(report, metrics={**report.metrics, **before, "iterations": self.iterations})


LMNN = Method(
    id="lmnn",
    name="Large-margin neighbours",
    summary="Learns a warp of the space in which neighbours share their class. Try Generated: Narrow lanes.",
    task=Task.CLASSIFY,
    takes=Takes.DISTANCES,
    defaults=Lmnn(),
    pseudo_code=lambda _: (
        "Give each row its k nearest classmates as targets",
        "Repeat:",
        "  Warp the space a little, down the gradient of the loss",
        "Let the nearest neighbours vote in the warped space",
    ),
    run=lmnn,
    sample="penguins",
)
