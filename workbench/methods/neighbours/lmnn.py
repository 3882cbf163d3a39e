"""Large-margin nearest neighbours: a linear warp that pulls classmates in and pushes impostors out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import numpy as np

from workbench.core.arrays import Array, Floats, Ints, blocks, frozen, middle_row, squared_norms
from workbench.core.errors import Refusal
from workbench.core.finder import Finder
from workbench.core.method import Explanation, Method, Report, Step, Takes, Task
from workbench.core.offers.neighbours import Margins, Warping
from workbench.core.parallel import gather
from workbench.core.parameters import Parameters, Setting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.wording import Noun, digits_apart, number, percent, tex, tex_percent
from workbench.methods.neighbours.voting import check_enough_rows, neighbours_setting, predictions, vote

MOST_FEATURES = 200
STEPS_OF = Noun("step", "steps")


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


class Loss:
    """(1 - μ) Σ d²(i, j) + μ Σ max(0, 1 + d²(i, j) - d²(i, l)) over targets j and other classes' rows l, per row."""

    def __init__(self, x: Floats, y: Ints, k: int, push: float, progress: Progress) -> None:
        self.x, self._y, self._push = x, y, push
        self.targets = np.repeat(np.arange(len(x))[:, None], k, axis=1)
        for members in (np.flatnonzero(y == kind) for kind in np.unique(y)):
            others = _without_themselves(Finder.among(x[members], k + 1, progress).nearest(x[members], progress)[0])
            self.targets[members, : others.shape[1]] = members[others]

    def _intrusions(self, z: Floats, near: Floats, part: slice) -> tuple[Ints, Ints, Floats]:
        """Rows, their impostors, and how deep those are within the margin of each target."""
        norms = squared_norms(z)
        table = (-2 * z[part]) @ z.T
        table += norms
        rows, others = np.divmod(np.flatnonzero(table < (near[part].max(axis=1) + 1 - norms[part])[:, None]), len(z))
        differ = self._y[rows + part.start] != self._y[others]
        rows, others = rows[differ] + part.start, others[differ]
        depths = 1 + near[rows] - squared_norms(z[rows] - z[others])[:, None]
        return rows, others, np.where(self.targets[rows] != rows[:, None], depths, 0).clip(0)

    def _warped(self, warp: Floats) -> tuple[Floats, Floats, list[slice]]:
        z = self.x @ warp
        return z, ((z[:, None] - z[self.targets]) ** 2).sum(axis=2), blocks(len(z), max(8, 2**17 // len(z)))

    def at(self, warp: Floats, progress: Progress) -> tuple[float, float, Floats]:
        """The pull, the push, and the gradient of their sum."""
        x, (z, near, parts) = self.x, self._warped(warp)

        def of_part(part: slice) -> tuple[float, Floats]:
            rows, others, depths = self._intrusions(z, near, part)
            weights = np.full(near[part].shape, 1 - self._push)
            np.add.at(weights, rows - part.start, self._push * (depths > 0))
            pulled, pushed = (x[part, None] - x[self.targets[part]]).reshape(-1, x.shape[1]), x[rows] - x[others]
            return float(depths.sum()), (pulled.T * weights.ravel()) @ pulled - (
                pushed.T * (self._push * (depths > 0).sum(axis=1))
            ) @ pushed

        hinges, products = zip(*gather(of_part, parts, progress), strict=True)
        return (
            (1 - self._push) * near.sum() / len(x),
            self._push * sum(hinges) / len(x),
            2 * np.sum(products, axis=0) @ warp / len(x),
        )

    def margins(self, warp: Floats) -> Margins:
        z, near, parts = self._warped(warp)
        found = gather(partial(self._intrusions, z, near), parts, Progress())
        rows, others, depths = map(np.concatenate, zip(*found, strict=True))
        return Margins(self.targets, rows[depths.any(axis=1)], others[depths.any(axis=1)])


def _without_themselves(found: Ints) -> Ints:
    """Among equal rows, one may not have found itself; it then loses its last."""
    is_own = found == np.arange(len(found))[:, None]
    is_own[~is_own.any(axis=1), -1] = True
    return np.reshape(found[~is_own], (len(found), found.shape[1] - 1))


def lmnn(problem: Problem, parameters: Lmnn, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    """Gradient descent, whose stride grows while the loss falls and is halved when it would not."""
    check_enough_rows(problem, parameters.k + 1)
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

    def test_predictions(self) -> Array:
        return self.predict(self.setup.problem.test.x)

    def train_predictions(self) -> Array | None:
        return None if len(self.setup.problem.test) else self.predict(self.setup.problem.train.x)

    def margins(self) -> Margins:
        return self.setup.loss.margins(self.warp)

    def accuracy(self) -> float:
        z, problem = self.setup.loss.x @ self.warp, self.setup.problem
        others = _without_themselves(Finder.among(z, self.setup.k + 1, Progress()).nearest(z, Progress())[0])
        return float(
            np.mean(vote(problem.train.y[others], np.ones(others.shape), len(problem.classes)) == problem.train.y)
        )

    def report(self) -> Report:
        return Report({"loss": self.objective}, {"warp": self.warp.tolist()})

    def _loss_formula(self) -> str:
        parts = f"{tex(self.pull, 3)} + {tex(self.objective - self.pull, 3)}"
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
        return f"{'Settled after' if self.is_settled else 'Stopped at the limit of'} {STEPS_OF.count(self.iterations)}."

    def notes(self) -> tuple[str, ...]:
        return (self._ending(),) * (not self.is_settled)

    def explain(self) -> Explanation:
        test, sentence = self.setup.problem.test, self._ending()
        if len(test):
            before, after = (percent(float(np.mean(step.test_predictions() == test.y))) for step in (self.first, self))
            sentence += f" On the test rows the neighbours were {before} right before, and are {after} right now."
        change = rf"{tex_percent(self.first.accuracy())} \to {tex_percent(self.accuracy())}"
        return Explanation(sentence, rf"\text{{training rows, each left out: }} {change}")

    def report(self) -> Report:
        report, test = super().report(), self.setup.problem.test
        before = {"accuracy_before": float(np.mean(self.first.test_predictions() == test.y))} if len(test) else {}
        return replace(report, metrics={**report.metrics, **before, "iterations": self.iterations})


LMNN = Method(
    id="lmnn",
    name="Large-margin neighbours",
    summary="Learns a warp of the space in which neighbours share their class. Try the narrow lanes.",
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
