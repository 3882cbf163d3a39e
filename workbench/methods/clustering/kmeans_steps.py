"""The steps of k-means: what each holds, and how it explains itself."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench.core.arrays import Floats, Ints, frozen, squared_norms
from workbench.core.errors import Refusal
from workbench.core.method import Explanation, Report, Step
from workbench.core.nearest_centres import Points
from workbench.core.offers import CentreEdit, Centres
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.wording import Noun, digits_apart, listing, number, tex, tex_tuple

MOST_CENTRES = 256
ITERATIONS = Noun("iteration", "iterations")


@dataclass(frozen=True, eq=False)
class Setup:
    problem: Problem
    points: Points
    iterate: Callable[["KMeansStep", Progress], Iterator[Step]]  # from placed centres to the end


@dataclass(frozen=True, eq=False)
class KMeansStep(Centres):
    objective_name: ClassVar[str] = "Distortion J"

    setup: Setup
    centres: Floats
    numbers: tuple[int, ...]
    objective: float | None

    @property
    def distortion(self) -> float:
        assert self.objective is not None, "J exists once the rows are assigned"
        return self.objective

    def _nearest(self, centres: Floats) -> Ints:
        return np.array(self.numbers)[self.setup.points.nearest(centres)]

    def clusters(self) -> Ints:
        return self._nearest(self.centres)

    def report(self) -> Report:
        clusters = self.clusters()
        sizes = np.bincount(clusters[clusters >= 0], minlength=max(self.numbers) + 1)[list(self.numbers)]
        order = np.argsort(sizes, kind="stable")
        centres = [self.setup.problem.in_file_units(centre) for centre in self.centres[order]]
        return Report({"distortion": self.objective}, {"sizes": sizes[order].tolist(), "centres": centres})

    def resume(self, edit: CentreEdit, progress: Progress) -> Iterator[Step]:
        centres = {cluster: tuple(centre) for cluster, centre in zip(self.numbers, self.centres, strict=True)}
        cluster = min(set(range(len(centres) + 1)) - centres.keys()) if edit.cluster is None else edit.cluster
        if edit.position is None:
            del centres[cluster]
        else:
            centres[cluster] = edit.position
        if not 1 <= len(centres) <= MOST_CENTRES:
            raise Refusal(f"k-means needs from 1 to {MOST_CENTRES} centres.")
        verb = "added" if edit.cluster is None else "removed" if edit.position is None else "moved"
        numbers = tuple(sorted(centres))
        edited = Edited(self.setup, frozen(np.array([centres[n] for n in numbers])), numbers, None, cluster, verb)
        yield edited
        yield from self.setup.iterate(edited, progress)

    def _centre(self, at: int) -> str:
        """A centre's first coordinates, in the file's units."""
        return tex_tuple(self.setup.problem.in_file_units(self.centres[at]), 4)

    def _some_centres(self) -> str:
        room = 3 if self.centres.shape[1] <= 2 else 2
        named = [rf"\mu_{{{n + 1}}} = {self._centre(at)}" for at, n in enumerate(self.numbers[:room])]
        return r"\quad ".join(named + [r"\ldots"] * (len(self.numbers) > room))

    def _distortion_formula(self) -> str:
        rows = len(self.setup.points.x)
        return rf"J = \sum_{{i=1}}^{{{tex(rows)}}} \| x_i - \mu_{{c(i)}} \|^2 = {tex(self.distortion)}"

    def _fall(self, before: float) -> str:
        if before <= self.distortion:
            return f"J stays at {number(self.distortion)}."
        digits = digits_apart(before, self.distortion)
        return f"J fell from {number(before, digits)} to {number(self.distortion, digits)}."


@dataclass(frozen=True, eq=False)
class Unassigned(KMeansStep):
    """Centres have been placed, and no row belongs to one yet."""

    line = 0
    breaks_off = True

    def clusters(self) -> Ints:
        return np.full(len(self.setup.points.x), -1)


@dataclass(frozen=True, eq=False)
class Started(Unassigned):
    action = "Choose centres"

    start: str
    attempt: int
    attempts: int

    def explain(self) -> Explanation:
        rows = self.setup.problem.data.noun.count(len(self.numbers))
        how = {
            "kmeans++": f"k-means++ chose {rows} as centres, favouring those far from the ones already chosen.",
            "random": f"The centres start on {rows} drawn at random.",
            "farthest": f"The centres start on {rows}, each the farthest from those before it.",
            "first": f"The centres start on the first {rows}.",
        }[self.start]
        which = f"Start {self.attempt} of {self.attempts}. " * (self.attempts > 1)
        return Explanation(which + how, self._some_centres())


@dataclass(frozen=True, eq=False)
class Edited(Unassigned):
    action = "Your change"

    cluster: int
    verb: str

    def explain(self) -> Explanation:
        formula = self._some_centres()
        if self.cluster in self.numbers:
            formula = rf"\mu_{{{self.cluster + 1}}} = {self._centre(self.numbers.index(self.cluster))}"
        sentence = f"You {self.verb} centre {self.cluster + 1}. The run goes on from here with k = {len(self.numbers)}."
        return Explanation(sentence, formula)


@dataclass(frozen=True, eq=False)
class Assigned(KMeansStep):
    line = 2
    action = "Assign points"

    before: float | None
    switched: int

    def explain(self) -> Explanation:
        noun = self.setup.problem.data.noun
        if self.before is None:
            sentence = (
                f"Each of the {noun.count(self.switched)} joins its nearest centre. J is {number(self.distortion)}."
            )
        elif self.switched:
            sentence = f"{noun.count(self.switched)} changed cluster. {self._fall(self.before)}"
        else:
            sentence = f"No {noun.one} changed cluster. J stays at {number(self.distortion)}."
        return Explanation(sentence, rf"c(i) = \arg\min_j \| x_i - \mu_j \| \qquad {self._distortion_formula()}")


@dataclass(frozen=True, eq=False)
class Moved(KMeansStep):
    line = 3
    action = "Move centres"

    before: float
    previous: Floats
    sizes: tuple[int, ...]

    def clusters(self) -> Ints:
        return self._nearest(self.previous)

    def explain(self) -> Explanation:
        noun = self.setup.problem.data.noun
        at = int(np.where(self.sizes, squared_norms(self.centres - self.previous), -1).argmax())
        name = self.numbers[at] + 1
        sentence = f"Each centre moved to the mean of its {noun.many}, centre {name} the farthest."
        if empty := [str(n + 1) for n, size in zip(self.numbers, self.sizes, strict=True) if not size]:
            sentence = (
                f"The centres moved to their means. Left empty, {listing(empty)} went to the worst-served {noun.one}."
            )
        mean = rf"\mu_{{{name}}} = \frac{{1}}{{{tex(self.sizes[at])}}} \sum_{{c(i) = {name}}} x_i"
        return Explanation(f"{sentence} {self._fall(self.before)}", f"{mean} = {self._centre(at)}")


@dataclass(frozen=True, eq=False)
class Stopped(KMeansStep):
    line = 4
    action = "Finish"

    sizes: tuple[int, ...]
    iterations: int
    reason: str

    def _why(self) -> str:
        iterations = ITERATIONS.count(self.iterations)
        return {
            "settled": f"Nothing changes any more after {iterations}.",
            "levelled": f"J fell by less than the tolerance after {iterations}.",
            "limit": f"Stopped at the limit of {iterations} before the clusters had settled.",
        }[self.reason]

    def explain(self) -> Explanation:
        sizes, noun = [f"{size:,}" for size in self.sizes], self.setup.problem.data.noun
        held = f"The clusters hold {listing(sizes)} {noun.many}." if 1 < len(sizes) <= 6 else ""
        return Explanation(f"{self._why()} {held}".strip(), self._distortion_formula())

    def report(self) -> Report:
        report = super().report()
        metrics = {**report.metrics, "iterations": self.iterations}
        return Report(metrics, report.model, (self._why(),) * (self.reason == "limit"))


@dataclass(frozen=True, eq=False)
class Kept(KMeansStep):
    line = 5
    action = "Keep the best"
    breaks_off = True

    best: Stopped
    scores: tuple[float, ...]

    def explain(self) -> Explanation:
        starts, worse = len(self.scores), [score for score in self.scores if score > self.distortion * (1 + 1e-9)]
        digits = digits_apart(min(worse, default=self.distortion), self.distortion)
        sentence = f"All {starts} starts reached the same J."
        if worse:
            sentence = (
                f"{starts - len(worse)} of {starts} starts reached the lowest J, and start"
                f" {self.scores.index(self.distortion) + 1} is kept. The worst ended at {number(max(worse), digits)}."
            )
        return Explanation(sentence, rf"J = \min{tex_tuple(self.scores, 5, digits)} = {tex(self.distortion, digits)}")

    def report(self) -> Report:
        return self.best.report()
