"""The perceptron, and the same rule on exemplars under a kernel. More classes go one against the rest."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from workbench.core.arrays import Floats, Ints, how_many
from workbench.core.charts import Graph, Line, Pin
from workbench.core.errors import Refusal
from workbench.core.kernels import Kernel
from workbench.core.method import Explanation, Method, Report, Step, Takes, Task
from workbench.core.offers.kernels import Boundary, Comparing, Separating
from workbench.core.offers.neighbours import Evidence, Reading
from workbench.core.parameters import Parameters, Setting
from workbench.core.problem import Feature, Inputs, Problem
from workbench.core.progress import Progress
from workbench.core.wording import MISTAKES, Noun, capital, listing, number, quoted, tex, tex_tuple
from workbench.methods.kernels.learning import Machine, Space, passes
from workbench.methods.kernels.settings import Kernelled
from workbench.methods.scoring import final_score

PASSES = Noun("pass", "passes")
MOST_EVIDENCE = 30
_PASSES = Setting(
    "Most passes", "Through the training rows. The best weights are kept.", limits=(1, 10_000), sweep=(1, 50)
)


class Perceptron(Parameters):
    passes: Annotated[int, _PASSES] = 30


class KernelPerceptron(Kernelled):
    passes: Annotated[int, _PASSES] = 30


def perceptron(
    problem: Problem, parameters: Perceptron | KernelPerceptron, random: np.random.Generator, progress: Progress
) -> Iterator[Step]:
    present = np.unique(problem.train.y).tolist()
    if len(present) < 2:
        raise Refusal("A boundary needs 2 classes, and the training rows have only 1.")
    is_dual = isinstance(parameters, KernelPerceptron)
    space = Space.of(
        problem, parameters.for_problem(problem) if isinstance(parameters, KernelPerceptron) else Kernel("linear")
    )
    machines = [Machine(kind, np.where(problem.train.y == kind, 1.0, -1.0)) for kind in present[len(present) == 2 :]]
    setup = Setup(problem, space, machines, present[0], parameters.passes)
    updated, passed, finished = (DualUpdated, DualPassed, DualFinished) if is_dual else (Updated, Passed, Finished)
    for at, machine in enumerate(machines):
        for done, updates in enumerate(passes(space, machine, parameters.passes, random, progress)):
            for count in updates:
                yield updated(setup, at, done, count)
            yield passed(setup, at, done, len(machine.updated))
    yield finished(setup, at, done, machine.kept)


@dataclass(frozen=True, eq=False)
class Setup:
    problem: Problem
    space: Space
    machines: list[Machine]
    other: int  # of two classes, the negative one
    most_passes: int


@dataclass(frozen=True, eq=False, slots=True)
class PerceptronStep(Separating, Reading):
    setup: Setup
    at: int  # among the machines; those before it keep their best weights
    passes: int  # finished before this one
    updates: int

    @property
    def machine(self) -> Machine:
        return self.setup.machines[self.at]

    @property
    def mistaken(self) -> int | None:
        return None

    def _weights(self) -> list[Floats]:
        return [
            *(each.weights(each.kept) for each in self.setup.machines[: self.at]),
            self.machine.weights(self.updates),
        ]

    def _scores(self, rows: Inputs) -> tuple[Ints, Floats]:
        """The classes and their scores. Those whose turn is still to come are the rest, and score 0."""
        setup, vectors = self.setup, self.setup.space.kernel.placed(rows)
        scores = [setup.space.scores(vectors, weights, Progress()) for weights in self._weights()]
        classes = [machine.of_class for machine in setup.machines[: self.at + 2]]
        if len(setup.machines) == 1:
            return np.array([setup.other, *classes]), np.array([np.zeros(len(vectors)), *scores])
        return np.array(classes), np.array([*scores, np.zeros(len(vectors))][: len(classes)])

    def predict(self, x: Inputs) -> Ints:
        classes, scores = self._scores(x)
        return np.asarray(classes[scores.argmax(axis=0)])

    @property
    def learned_from(self) -> Problem:
        return self.setup.problem

    def _boundary(self, updates: int) -> Boundary:
        space, weights = self.setup.space, self.machine.weights(updates)
        normal = space.vectors.values.T @ weights
        return Boundary(
            normal, space.bias * weights.sum() - (0 if space.kernel.origin is None else normal @ space.kernel.origin)
        )

    def boundaries(self) -> list[Boundary]:
        if self.setup.space.kernel.origin is None or not self.setup.space.kernel.is_linear:
            return []
        return [self._boundary(self.updates - back) for back in range(1 + (self.mistaken is not None))]

    def exemplars(self) -> Floats | None:
        return None

    def mistakes(self) -> Graph:
        setup, lines = self.setup, []
        for at, machine in enumerate(setup.machines[: self.at + 1]):
            ends = (
                machine.pass_ends
                if at < self.at or self.line == -1
                else [*machine.pass_ends[: self.passes], self.updates]
            )
            lines.append(Line(np.arange(1.0, len(ends) + 1), np.diff(np.array([0, *ends], float)), machine.of_class))
        whole = [np.diff(machine.pass_ends, prepend=0) for machine in setup.machines if machine.pass_ends]
        top = 1.15 * max(each.max() for each in whole) + 1
        bounds = 0.5, max(map(len, whole)) + 0.5, -0.04 * top, top
        pin = Pin(lines[-1].x[-1], lines[-1].y[-1], f"{lines[-1].y[-1]:,.0f}", self.machine.of_class)
        return Graph(Feature("Pass"), Feature("Mistakes"), bounds, lines, [pin], least=0)

    def evidence(self, text: str) -> Evidence:
        setup, corpus = self.setup, self.setup.problem.corpus
        assert corpus
        winner, query = int(self.predict(corpus.vector(text))[0]), setup.space.kernel.placed(corpus.vector(text))
        own = next((at for at, each in enumerate(setup.machines[: self.at + 1]) if each.of_class == winner), self.at)
        weights, machine = self._weights()[own], setup.machines[own]
        used = np.flatnonzero(weights)
        amounts = weights[used] * setup.space.kernel.between(query, setup.space.vectors[used])[0]
        order, pieces = np.argsort(-np.abs(amounts), kind="stable")[:MOST_EVIDENCE], Counter[str]()
        if setup.space.kernel.is_linear:
            parts = query.values.toarray()[0] * (setup.space.vectors.values.T @ weights)
            for key in set(corpus.pieces.keys(text)) & corpus.columns.keys():
                pieces[key.partition("\0")[0]] += parts[corpus.columns[key]]
        against = setup.other if len(setup.machines) == 1 else -1
        told = sorted(
            ((piece, machine.of_class if part > 0 else against, part) for piece, part in pieces.items() if part),
            key=lambda each: (-abs(each[2]), each[0]),
        )
        score = (
            f"score {number(amounts.sum() + setup.space.bias * weights.sum(), 3)}, with a bias of"
            f" {number(setup.space.bias * weights.sum())}"
        )
        return Evidence(winner, f"{setup.problem.classes[winner]} ({score})", "Adds", used[order], amounts[order], told)

    def report(self) -> Report:
        machines = self.setup.machines[: self.at + 1]
        return Report(model={"updates": sum(each.pass_ends[-1] for each in machines[:-1]) + self.updates})

    def _lead(self) -> str:
        return f"{self.setup.problem.classes[self.machine.of_class]} against the rest. " * (
            len(self.setup.machines) > 1
        )


class Updated(PerceptronStep):
    __slots__ = ()
    line = 2
    action = "Next mistake"

    @property
    def mistaken(self) -> int:
        return self.machine.updated[self.updates - 1]

    def _finding(self) -> tuple[str, float]:
        problem, space, row = self.setup.problem, self.setup.space, self.mistaken
        score = float(space.scores(space.vectors[row : row + 1], self.machine.weights(self.updates - 1), Progress())[0])
        where = f"on the wrong side, with score {number(score, 3)}" if score else "undecided, with score 0"
        return (
            f"{self._lead()}{capital(problem.name(row))} is {problem.classes[problem.train.y[row]]}, and lies {where}.",
            score,
        )

    def explain(self) -> Explanation:
        sign, formula = "+" if self.machine.signs[self.mistaken] > 0 else "-", r"w \leftarrow w + y \, x"
        if not self.setup.problem.corpus and len(self.setup.problem.features) <= 3:
            after, before = (tex_tuple(each.weights.tolist(), 3, 3) for each in self.boundaries())
            formula += (
                f" = {before} {sign} {tex_tuple(self.setup.space.vectors.values[self.mistaken].tolist(), 3, 3)} ="
                f" {after}"
            )
        else:
            formula += f" = w {sign} x"
        return Explanation(
            f"{self._finding()[0]} It is {'added to' if sign == '+' else 'taken from'} the weights.", formula
        )


class Passed(PerceptronStep):
    __slots__ = ()
    line = 3
    action = "End the pass"

    def explain(self) -> Explanation:
        machine, done = self.machine, self.passes
        made = self.updates - (machine.pass_ends[done - 1] if done else 0)
        ending = "." if made else ", so it has converged."
        if made and done + 1 == self.setup.most_passes:
            ending = (
                ", and it has not converged. The best weights, of pass"
                f" {machine.pass_ends.index(machine.kept) + 1}, are kept."
            )
        wrong = rf"\text{{rows on the wrong side now}} = {tex(machine.errors[done])}"
        return Explanation(f"{self._lead()}Pass {done + 1:,} made {MISTAKES.count(made)}{ending}", wrong)


class Finished(PerceptronStep):
    __slots__ = ()
    line = -1
    action = "Finish"

    def boundaries(self) -> list[Boundary]:
        """Between several classes, the highest score draws other lines than any one class's."""
        return PerceptronStep.boundaries(self) if len(self.setup.machines) == 1 else []

    def notes(self) -> tuple[str, ...]:
        setup = self.setup
        unsettled = [quoted(setup.problem.classes[each.of_class]) for each in setup.machines if min(each.errors)]
        which = f" for {listing(unsettled, 3)}" * (len(setup.machines) > 1)
        return (
            f"It has not converged{which} in {PASSES.count(setup.most_passes)}, so the best weights are kept.",
        ) * bool(unsettled)

    def report(self) -> Report:
        machines = self.setup.machines
        passes, updates = max(len(each.pass_ends) for each in machines), sum(len(each.updated) for each in machines)
        exemplars = how_many(np.any(self._weights(), axis=0))
        return Report(
            model={"converged": not self.notes(), "passes": passes, "updates": updates, "exemplars": exemplars}
        )

    def explain(self) -> Explanation:
        updates = sum(len(each.updated) for each in self.setup.machines)
        sentence = "".join(self.notes()) or f"After {updates:,} updates, every training row lies on its right side."
        return Explanation(
            sentence + " The highest score wins." * (len(self.setup.machines) > 1),
            final_score(self.setup.problem, self),
        )


class Dual(PerceptronStep, Comparing):
    __slots__ = ()

    @property
    def kernel(self) -> Kernel:
        kernel = self.setup.space.kernel
        return replace(kernel, origin=None) if kernel.is_linear else kernel

    def exemplars(self) -> Floats:
        return np.asarray(
            np.abs(self._weights()).sum(axis=0) if self.line == -1 else np.abs(self.machine.weights(self.updates))
        )


class DualUpdated(Dual, Updated):
    __slots__ = ()

    def explain(self) -> Explanation:
        (finding, score), weight = self._finding(), int(self.exemplars()[self.mistaken])
        return Explanation(
            f"{finding} {'It becomes an exemplar' if weight == 1 else f'Its weight rises to {weight:,}'}.",
            rf"f(x) = \sum_j \alpha_j \, y_j \, k(x_j, x) + b = {tex(score, 3)} \qquad \alpha \leftarrow"
            rf" {weight - 1} + 1",
        )


class DualPassed(Dual, Passed):
    __slots__ = ()


class DualFinished(Dual, Finished):
    __slots__ = ()


def _code(start: str, update: str) -> Callable[[Parameters], tuple[str, ...]]:
    return lambda _: (
        start,
        "In each pass:",
        f"  For each row on the wrong side, {update}",
        "  Stop if there was none",
        "Keep the best weights",
    )


PERCEPTRON = Method(
    id="perceptron",
    name="Perceptron",
    summary="Turns a straight boundary towards each mistake.",
    task=Task.CLASSIFY,
    takes=Takes.DISTANCES,
    defaults=Perceptron(),
    pseudo_code=_code("Start with weights of 0", "add it to the weights, with its sign"),
    run=perceptron,
    sample="penguins",
    reads_text=True,
)
KERNEL_PERCEPTRON = Method(
    id="kernel-perceptron",
    name="Kernel perceptron",
    summary="Keeps its mistakes as exemplars, which vote by their similarity.",
    task=Task.CLASSIFY,
    takes=Takes.DISTANCES,
    defaults=KernelPerceptron(),
    pseudo_code=_code("Start with no exemplars", "raise its weight by 1"),
    run=perceptron,
    sample="novels",
    reads_text=True,
)
