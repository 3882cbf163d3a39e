"""The nearest class mean."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.cluster_scores import Groups
from workbench.core.method import Explanation, Method, Report, Step, Takes, Task
from workbench.core.nearest_centres import Points
from workbench.core.offers.neighbours import Templated
from workbench.core.parameters import Parameters
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.wording import tex, tex_tuple
from workbench.methods.scoring import final_score


def class_means(
    problem: Problem, parameters: Parameters, random: np.random.Generator, progress: Progress
) -> Iterator[Step]:
    groups = Groups.of(problem.train.x, problem.train.y, progress)
    for count in range(1, len(groups.numbers) + 1):
        yield Averaged(problem, groups, count)
    yield Scored(problem, groups, len(groups.numbers))


@dataclass(frozen=True, eq=False)
class MeansStep(Templated):
    problem: Problem
    groups: Groups
    count: int

    def templates(self) -> tuple[Ints, Floats]:
        return self.groups.numbers[: self.count], self.groups.means[: self.count]

    def predict(self, x: Array) -> Array:
        classes, means = self.templates()
        return classes[Points(x, Progress()).nearest(means, Progress())] if len(x) else classes[:0]

    @property
    def learned_from(self) -> Problem:
        return self.problem

    def report(self) -> Report:
        pairs = zip(*self.templates(), strict=True)
        return Report(
            model={"means": {self.problem.classes[kind]: self.problem.in_file_units(mean) for kind, mean in pairs}}
        )


class Averaged(MeansStep):
    line = 1
    action = "Average a class"

    def explain(self) -> Explanation:
        problem, at = self.problem, self.count - 1
        size, name = int(self.groups.sizes[at]), problem.classes[self.groups.numbers[at]]
        mean = "" if problem.is_of_whole_images else f" = {tex_tuple(problem.in_file_units(self.groups.means[at]), 4)}"
        sentence = f"The mean of its {problem.data.noun.count(size)} now stands for class {name}."
        return Explanation(sentence, rf"\mu_c = \frac{{1}}{{{tex(size)}}} \sum_{{y_i = c}} x_i{mean}")


class Scored(MeansStep):
    line = 2
    action = "Score"

    def explain(self) -> Explanation:
        return Explanation(
            f"Only the {self.count} means are kept, and each row takes the class of the nearest.",
            final_score(self.problem, self),
        )


CLASS_MEANS = Method(
    id="class-means",
    name="Nearest class mean",
    summary="Keeps one template for each class: its mean.",
    task=Task.CLASSIFY,
    takes=Takes.DISTANCES,
    defaults=Parameters(),
    pseudo_code=lambda _: ("For each class:", "  Average its rows", "Predict the class of the nearest mean"),
    run=class_means,
    sample="mnist",
)
