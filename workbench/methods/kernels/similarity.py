"""Rows compared by a kernel, pair by pair."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.core.arrays import spread_sample
from workbench.core.errors import Refusal
from workbench.core.kernels import Kernel
from workbench.core.method import Explanation, Method, Report, Step, Takes, Task
from workbench.core.offers.kernels import Comparing
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.wording import number, tex
from workbench.methods.kernels.settings import Kernelled

MOST_COMPARED = 100


def similarity(
    problem: Problem, parameters: Kernelled, random: np.random.Generator, progress: Progress
) -> Iterator[Step]:
    if len(problem.train) < 2:
        raise Refusal("Comparing needs 2 rows, and there is only 1.")
    kernel = parameters.for_problem(problem)
    vectors, rows = kernel.placed(problem.inputs[0]), spread_sample(np.arange(len(problem.train)), MOST_COMPARED)
    yield Compared(problem, kernel, 0, 1, False)
    for row in rows.tolist():
        progress.check()
        values = kernel.between(vectors[row : row + 1], vectors)[0]
        values[row] = -np.inf
        yield Compared(problem, kernel, row, int(values.argmax()), True)


@dataclass(frozen=True, eq=False)
class Compared(Comparing):
    action = "Next row"

    problem: Problem
    used: Kernel
    first: int
    second: int
    is_likest: bool
    texts: tuple[str, str] | None = None  # typed, in place of the rows

    @property
    def line(self) -> int:
        return 2 * self.is_likest

    @property
    def kernel(self) -> Kernel:
        return self.used

    def pair(self) -> tuple[int, int]:
        return self.first, self.second

    def about(self, pair: tuple[int, int], texts: tuple[str, str] | None) -> Self:
        is_own = pair == self.pair() and not texts
        return self if is_own else replace(self, first=pair[0], second=pair[1], is_likest=False, texts=texts)

    def _worked(self) -> tuple[str, str, float]:
        if self.texts and self.problem.corpus:
            return self.used.worked(*self.problem.corpus.pieces.compared(*self.texts)[1])
        both = replace(self.used, is_normalised=False).placed(self.problem.inputs[0][np.array(self.pair())])
        return self.used.worked(float(both.dots(both)[0, 1]), *both.squares.tolist())

    def explain(self) -> Explanation:
        problem, (formula, _, value) = self.problem, self._worked()
        first, second = (
            problem.name(row) + f" ({problem.classes[problem.train.y[row]]})"
            if problem.train.y[row] >= 0
            else problem.name(row)
            for row in self.pair()
        )
        claim = f"{first} is most like {second}, at" if self.is_likest else f"{first} and {second} score"
        sentence = (
            f"By the {self.used.title} kernel, {'your two texts score' if self.texts else claim} {number(value)}."
        )
        return Explanation(sentence, f"k(a, b) = {formula} = {tex(value)}")

    def report(self) -> Report:
        return Report({"first_two_rows": self.about((0, 1), None)._worked()[2]})


SIMILARITY = Method(
    id="kernel",
    name="Kernel similarity",
    summary="Compares rows or texts by a kernel, and shows the kernel matrix.",
    task=Task.CLUSTER,
    takes=Takes.DISTANCES,
    defaults=Kernelled(),
    pseudo_code=lambda _: (
        "Compare two rows by the kernel",
        "For each row:",
        "  Find the row that scores highest with it",
    ),
    run=similarity,
    sample="novels",
    reads_text=True,
)
