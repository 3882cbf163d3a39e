"""Least squares, degree by degree."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from workbench.core.arrays import Floats, frozen
from workbench.core.basis import Basis, least_squares
from workbench.core.method import Explanation, Method, Step, Takes, Task
from workbench.core.offers.general import Sized
from workbench.core.parameters import Parameters
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.wording import number
from workbench.methods.linear.lines import DEGREE, LineStep


class LeastSquares(Parameters):
    degree: Annotated[int, DEGREE] = 1


def fit(problem: Problem, parameters: LeastSquares, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    whole, middle = Basis.of(problem, parameters.degree, is_standard=True), float(problem.train.y[0])
    reduced = whole.reduced(problem.train.y - middle, progress)
    for degree in range(parameters.degree + 1):
        progress.check()
        columns = reduced[:, np.append(whole.powers <= degree, [True, True])]
        weights, rank = least_squares(columns)
        error = float(np.sum((columns @ np.append(weights, -1)) ** 2))
        weights[-1] += middle
        yield Fitted(
            whole.up_to(degree),
            frozen(weights),
            degree,
            error if error > 1e-26 * np.sum(columns[:, -1] ** 2) else 0.0,
            rank,
        )


@dataclass(frozen=True, eq=False)
class Fitted(LineStep, Sized):
    size_name = "Degree"

    terms: Basis
    solution: Floats
    degree: int
    error: float
    rank: int

    @property
    def line(self) -> int:
        return 2 * bool(self.degree)

    @property
    def action(self) -> str:
        return "Fit a line" if self.degree <= 1 else f"Degree {self.degree}"

    @property
    def basis(self) -> Basis:
        return self.terms

    @property
    def weights(self) -> Floats:
        return self.solution

    @property
    def size(self) -> int:
        return self.degree

    @property
    def effort(self) -> int:
        return len(self.terms)

    def notes(self) -> tuple[str, ...]:
        alike = (
            "Some terms follow from the others, as a column’s last category does from the rest."
            " Of the many weights that fit equally well, these are the smallest."
        )
        far = "So far from 0, the coefficients cancel beyond their digits. The predictions do not use them."
        return (alike,) * (self.rank < len(self.terms)) + (far,) * self.terms.cancels

    def explain(self) -> Explanation:
        shape = "line" if len(self.terms.problem.features) == 1 else "plane"
        what = {0: "constant than the mean", 1: f"{shape} than this"}.get(
            self.degree, f"curve of degree {self.degree} than this"
        )
        rows = self.terms.problem.data.noun.count(len(self.terms.problem.train))
        sentence = (
            f"There is no better {what}: over the {rows} used for training, the squares average {number(self.error)}."
        )
        return Explanation(sentence, self.equation())


LEAST_SQUARES = Method(
    id="least-squares",
    name="Least squares",
    summary="Finds the line or curve with the least sum of squared residuals.",
    task=Task.REGRESS,
    takes=Takes.DISTANCES,
    defaults=LeastSquares(),
    pseudo_code=lambda _: (
        "Start from the mean",
        "For each degree:",
        "  Solve for the weights with the least squared residuals",
    ),
    run=fit,
    sample="cars",
)
