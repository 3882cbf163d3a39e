"""Gradient descent on half the mean squared error: on all rows, on one, or on a few at a time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

import numpy as np

from workbench.core.arrays import Floats, Ints, frozen, spread_sample, squared_norms
from workbench.core.basis import Basis, least_squares
from workbench.core.errors import Refusal
from workbench.core.method import Explanation, Method, Report, Step, Takes, Task
from workbench.core.offers.lines import Descending, Landscape
from workbench.core.parameters import Parameters, Setting
from workbench.core.problem import Feature, Problem
from workbench.core.progress import Progress
from workbench.core.wording import STEPS, digits_apart, number, tex, tex_tuple
from workbench.methods.linear.lines import DEGREE, LineStep

DIVERGED = 1e4  # times the first loss, or the mean square of the target if that is larger
MOST_STORED = 30_000_000  # weights along the path


def _start(label: str) -> Setting:
    return Setting(
        label,
        "Or drag the start in the picture. Left empty, it is 0.",
        limits=(-1e100, 1e100),
        unset="0",
        rare=True,
        for_one_data_set=True,
        is_swept=False,
    )


class Descent(Parameters):
    variant: Annotated[
        str,
        Setting(
            "Rows a step",
            "How many rows each gradient is taken from.",
            {"batch": "All", "mini-batch": "A few", "stochastic": "One"},
        ),
    ] = "batch"
    batch_size: Annotated[
        int,
        Setting(
            "Batch size",
            "Rows in each step.",
            limits=(1, 1_000_000),
            sweep=(1, 64),
            only_with=("variant", ("mini-batch",)),
        ),
    ] = 8
    rate: Annotated[
        float | None,
        Setting(
            "Rate, η",
            "The step is the gradient times this. Left empty, a safe one is worked out. With few rows a"
            " step, it falls as the run goes on.",
            limits=(1e-300, 1e6),
            sweep=(0.0001, 1),
            unset="Auto",
            for_one_data_set=True,
        ),
    ] = None
    degree: Annotated[int, DEGREE] = 1
    max_steps: Annotated[
        int, Setting("Most steps", "Stop after so many.", limits=(1, 1_000_000), sweep=(1, 1000), rare=True)
    ] = 100_000
    start_weight: Annotated[float | None, _start("First weight")] = None
    start_bias: Annotated[float | None, _start("First bias")] = None


def descend(problem: Problem, parameters: Descent, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    basis, (x, y) = Basis.of(problem, parameters.degree, is_standard=False), (problem.train.x, problem.train.y)
    size = {"batch": len(y), "stochastic": 1}.get(parameters.variant, min(len(y), parameters.batch_size))
    setup = Setup(basis, basis.reduced(y, progress), size < len(y))
    steepest, flattest = setup.curvatures
    rate = parameters.rate or 1 / (steepest + 2 * flattest)
    if setup.is_sampled and not parameters.rate:  # one row's loss can be far more curved than the mean
        rate = min(rate, 0.5 * size / float(squared_norms(basis.terms(spread_sample(x, 10_000))).max()))
    weights = np.zeros(len(basis))
    weights[[0, -1]] = parameters.start_weight or 0, parameters.start_bias or 0
    level = (1e-3 if setup.is_sampled else 1e-6) * (float(y.std()) or float(np.abs(y).max()) or 1) * math.sqrt(flattest)
    limit, batches = min(parameters.max_steps, MOST_STORED // len(basis)), _batches(len(y), size, random)
    with np.errstate(over="ignore", invalid="ignore"):
        loss, gradient = setup.loss_and_gradient(weights)
    if not loss < 1e250:
        raise Refusal("The loss at the start is too large to work with. Scale the features, or start nearer.")
    setup.places.append(frozen(weights))
    yield Started(setup, 0, loss, rate, None)
    ceiling, ending = DIVERGED * max(loss, float(y @ y) / len(y)), "limit"
    for done in range(limit):
        if math.sqrt(gradient @ gradient) <= level:
            ending = "level"
            break
        rows, stride = None, rate
        if setup.is_sampled:
            rows, stride = next(batches), rate / (1 + done * rate * flattest / 2)
            terms = basis.terms(x[rows])
            gradient = (terms @ weights - y[rows]) @ terms / len(rows)
        with np.errstate(over="ignore", invalid="ignore"):
            after, gradient = setup.loss_and_gradient(moved := weights - stride * gradient)
        if after < 1e250:
            weights, loss = frozen(moved), after
            setup.places.append(weights)
            yield Moved(setup, done + 1, loss, stride, rows)
        if not after <= ceiling:
            ending = "diverged"
            break
    yield Ended(setup, len(setup.places) - 1, loss, rate, None, ending)


def _batches(rows: int, size: int, random: np.random.Generator) -> Iterator[Ints]:
    while True:
        yield from frozen(random.permutation(rows))[: rows - rows % size].reshape(-1, size)


@dataclass(frozen=True, eq=False)
class Setup:
    basis: Basis
    reduced: Floats
    is_sampled: bool
    places: list[Floats] = field(default_factory=list)  # filled as the run goes

    def loss_and_gradient(self, weights: Floats) -> tuple[float, Floats]:
        residuals = self.reduced[:, :-1] @ weights - self.reduced[:, -1]
        return float(residuals @ residuals) / 2, residuals @ self.reduced[:, :-1]

    def overshoots(self, rate: float) -> bool:
        """By nearly as much as it stepped, or more."""
        return not self.is_sampled and rate * self.curvatures[0] > 1.9

    @cached_property
    def curvatures(self) -> tuple[float, float]:
        """The largest and the least. Directions in which no row varies do not count."""
        terms = self.reduced[:, :-1]
        rank = np.linalg.matrix_rank(terms / np.linalg.norm(terms, axis=0).clip(1e-300), 1e-14 * len(terms))
        squares = np.linalg.svd(terms, compute_uv=False) ** 2
        return float(squares[0]), max(float(squares[rank - 1]), 1e-300)


@dataclass(frozen=True, eq=False, slots=True)
class DescentStep(LineStep, Descending):
    setup: Setup
    count: int
    objective: float
    rate: float
    rows: Ints | None

    @property
    def objective_name(self) -> str:
        return "Loss, MSE / 2"

    @property
    def basis(self) -> Basis:
        return self.setup.basis

    @property
    def weights(self) -> Floats:
        return self.setup.places[self.count]

    @property
    def is_scaled(self) -> bool:
        offsets, scales = self.basis.problem.units
        return bool(offsets.any() or (scales != 1).any() or self.basis.origins.any())

    def equation(self) -> str:
        return r"\text{unscaled: }" * self.is_scaled + LineStep.equation(self)

    def batch(self) -> Ints | None:
        return self.rows

    def path(self) -> Floats:
        shown = np.union1d(
            np.arange(min(self.count, 300)), np.geomspace(1, self.count + 1, 300).round().astype(int) - 1
        )
        return np.array([self.setup.places[at][[0, -1]] for at in shown.tolist()])

    def gradient(self) -> Floats:
        return self.setup.loss_and_gradient(self.weights)[1].take([0, -1])

    def landscape(self) -> Landscape:
        """Over the first weight and the bias, with any other weights as they are now."""
        terms, truth, feature = self.setup.reduced[:, :-1], self.setup.reduced[:, -1], self.basis.problem.features[0]
        pair, rest = terms[:, [0, -1]], terms[:, 1:-1] @ self.weights[1:-1] - truth
        curvature, slopes, best = pair.T @ pair, rest @ pair, least_squares(self.setup.reduced)[0].take([0, -1])
        lengths = np.linalg.norm(pair, axis=0).clip(1e-150)
        reach = 1.2 * np.maximum(
            np.abs(best), 0.7 * (np.linalg.norm(terms @ least_squares(self.setup.reduced)[0]) or 1) / lengths
        )
        reach = np.where(np.linalg.norm(pair, axis=0) > 0, reach, 1)

        def heights(w: Floats, b: Floats) -> Floats:
            squares = curvature[0, 0] * w * w + 2 * curvature[0, 1] * w * b + curvature[1, 1] * b * b
            return np.asarray((squares + rest @ rest) / 2 + slopes[0] * w + slopes[1] * b)

        across, up = f"Slope of {feature.name}", "Intercept"
        if self.is_scaled:
            across, up = "Weight, after scaling", "Bias, after scaling"
        reach *= 3 if self.setup.overshoots(self.rate) else 1
        bounds = best[0] - reach[0], best[0] + reach[0], best[1] - reach[1], best[1] + reach[1]
        return Landscape(
            Feature(across), Feature(up), bounds, heights,
            lambda w, b: {"start_weight": w, "start_bias": b}, (best[0], best[1]),
        )  # fmt: skip


class Started(DescentStep):
    __slots__ = ()
    line = 0
    action = "Start"

    def explain(self) -> Explanation:
        sentence = (
            f"The descent starts at a loss of {number(self.objective)}, with the rate η = {number(self.rate, 3)}."
        )
        return Explanation(
            sentence,
            rf"L = \frac{{1}}{{2n}} \sum_i (\hat y_i - y_i)^2 = {tex(self.objective)} \qquad {self.equation()}",
        )


class Moved(DescentStep):
    __slots__ = ()
    line = 2
    action = "Step downhill"

    def explain(self) -> Explanation:
        earlier, problem = self.setup.places[self.count - 1], self.basis.problem
        before, downhill = self.setup.loss_and_gradient(earlier)
        digits, way = digits_apart(before, self.objective), "fell" if self.objective <= before else "rose"
        source = (
            "all rows"
            if self.rows is None
            else problem.name(self.rows[0])
            if len(self.rows) == 1
            else f"{len(self.rows):,} rows"
        )
        overshot = " It overshot." * bool(
            self.rows is None and downhill @ self.setup.loss_and_gradient(self.weights)[1] < 0
        )
        places = min(8, max(digits_apart(a, b, 3) for a, b in zip(earlier[:2], self.weights, strict=False)))
        old, new = (tex_tuple(each.tolist(), 2, places) for each in (earlier, self.weights))
        slope = tex_tuple(((earlier - self.weights) / self.rate).tolist(), 2, 3)
        return Explanation(
            f"One step against the gradient of {source}. The loss {way} from {number(before, digits)} to"
            f" {number(self.objective, digits)}.{overshot}",
            rf"w - \eta \, \nabla L = {old} - {tex(self.rate, 3)} \cdot {slope} = {new}",
        )


@dataclass(frozen=True, eq=False, slots=True)
class Ended(DescentStep):
    line = 3
    action = "Finish"

    ending: str

    def _why(self) -> str:
        steps, (steepest, flattest) = STEPS.count(self.count), self.setup.curvatures
        if self.ending == "diverged":
            safe = (
                "Lower the rate" if self.setup.is_sampled else f"Here the rate must stay below {number(2 / steepest)}"
            )
            return f"It diverged, and was stopped after {steps}: each step overshot by more. {safe}."
        if self.ending == "limit" and self.setup.overshoots(self.rate):
            return f"It has not converged in {steps}: it bounces from side to side of the valley. Lower the rate."
        if self.ending == "limit":
            narrow = " The valley is very narrow; scale the features, or use least squares." * (
                steepest > 1000 * flattest
            )
            return f"It has not converged in {steps}.{narrow}"
        return f"After {steps} the gradient has vanished: this is the least-squares answer."

    def notes(self) -> tuple[str, ...]:
        return (self._why(),) * (self.ending != "level")

    def explain(self) -> Explanation:
        return Explanation(self._why(), self.equation())

    def report(self) -> Report:
        report = LineStep.report(self)
        return Report(
            {"iterations": self.count},
            {**report.model, "converged": self.ending == "level", "diverged": self.ending == "diverged"},
        )


GRADIENT_DESCENT = Method(
    id="gradient-descent",
    name="Gradient descent",
    summary="Reaches the least-squares line by small steps downhill.",
    task=Task.REGRESS,
    takes=Takes.DISTANCES,
    defaults=Descent(),
    pseudo_code=lambda _: (
        "Start with any weights",
        "Repeat:",
        "  Step against the gradient of the loss",
        "Stop when the gradient vanishes, or the loss runs away",
    ),
    run=descend,
    sample="cars",
)
