"""What the steps of all methods with centres share: edits by hand, the end of a start, and the best of several."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.arrays import Floats, Ints, frozen
from workbench.core.errors import Refusal
from workbench.core.method import Explanation, Report, Step
from workbench.core.offers.clusters import CentreEdit, Centres, Marks
from workbench.core.progress import Progress
from workbench.core.wording import Noun, capital, digits_apart, listing, number, tex, tex_tuple
from workbench.methods.clustering.goals import Goal, Sites

MOST_CENTRES = 256
ITERATIONS = Noun("iteration", "iterations")

Descent = Generator[Step, None, "CentresStep"]  # returns its last step


@dataclass(frozen=True, eq=False)
class Setup:
    goal: Goal
    go_on: Callable[["Unassigned", Progress], Descent]  # from the centres placed so far to the end
    is_by_hand: bool
    attempt: int
    attempts: int

    @property
    def noun(self) -> Noun:
        return self.goal.problem.data.noun

    @property
    def rows(self) -> int:
        return len(self.goal.problem.train)


@dataclass(frozen=True, eq=False)
class CentresStep(Centres):
    setup: Setup
    sites: Sites
    numbers: tuple[int, ...]
    objective: float | None

    @property
    def goal(self) -> Goal:
        return self.setup.goal

    @property
    def centres(self) -> Floats:
        return self.goal.places(self.sites)

    @property
    def distance(self) -> str:
        return self.goal.distance

    @property
    def objective_name(self) -> str:
        return self.goal.name

    @property
    def is_raised(self) -> bool:
        return self.goal.is_raised

    @property
    def value(self) -> float:
        assert self.objective is not None, "it exists once the rows are assigned"
        return self.objective

    @property
    def merit(self) -> tuple[float, ...]:
        """Of several starts, the one with the most is kept."""
        return (-self.value,)

    @property
    def has_settled(self) -> bool:
        return True

    @property
    def assigned_to(self) -> Sites:
        return self.sites

    @property
    def missing(self) -> int:
        """How many centres are still to be placed."""
        return 0

    def clusters(self) -> Ints:
        return np.array(self.numbers)[self.goal.nearest(self.assigned_to, Progress())]

    def marks(self) -> Marks:
        return self.goal.marks(self.sites, self.assigned_to)

    def sizes_in_order(self) -> tuple[Ints, Ints]:
        """The clusters' sizes, ascending, and the centres' places in that order."""
        clusters = self.clusters()
        sizes = np.bincount(clusters[clusters >= 0], minlength=max(self.numbers, default=0) + 1)[list(self.numbers)]
        return np.sort(sizes), np.argsort(sizes, kind="stable")

    def report(self) -> Report:
        sizes, order = self.sizes_in_order()
        model = {"sizes": sizes.tolist(), **self.goal.described(self.sites[order])}
        return Report({self.goal.key: self.objective}, model)

    def notes(self) -> tuple[str, ...]:
        return self.goal.notes()

    def resume(self, edit: CentreEdit, progress: Progress) -> Iterator[Step]:
        sites, missing = dict(zip(self.numbers, self.sites, strict=True)), self.missing
        cluster = min(set(range(len(sites) + 1)) - sites.keys()) if edit.cluster is None else edit.cluster
        sites.pop(cluster, None)
        if edit.position is not None:
            others = self.sites[[at for at, number in enumerate(self.numbers) if number != cluster]]
            sites[cluster] = self.goal.site_near(np.array(edit.position), others)
        if missing and self.setup.is_by_hand:
            missing -= len(sites) - len(self.numbers)
        if not 1 <= len(sites) + missing <= MOST_CENTRES:
            raise Refusal(f"There must be from 1 to {MOST_CENTRES} {self.goal.centre.many}.")
        self.goal.check_room_for(len(sites) + missing, progress)
        verb = "added" if edit.cluster is None else "removed" if edit.position is None else "moved"
        numbers = tuple(sorted(sites))
        stacked = np.array([sites[n] for n in numbers], self.sites.dtype).reshape(-1, *self.sites.shape[1:])
        edited = Edited(self.setup, frozen(stacked), numbers, None, missing, cluster, verb, self)
        yield edited
        yield from self.setup.go_on(edited, progress)

    def _centre(self, at: int) -> str:
        return rf"{self.goal.letter}_{{{self.numbers[at] + 1}}} = {self.goal.spell(self.sites[at])}"

    def _some_centres(self) -> str:
        room = 3 if self.centres.shape[1] <= 2 else 2
        named = [self._centre(at) for at in range(min(room, len(self.numbers)))]
        return r"\quad ".join(named + [r"\ldots"] * (len(self.numbers) > room))

    def _total_formula(self) -> str:
        return f"{self.goal.symbol} = {self.goal.total_formula(tex(self.setup.rows))} = {tex(self.value)}"

    def _change_from(self, before: float) -> str:
        called, digits = capital(self.goal.called), digits_apart(before, self.value)
        # No step can make it worse, but rounding can seem to.
        if (self.value - before) * (1 if self.is_raised else -1) <= 1e-12 * abs(before):
            return f"{called} stays at {number(self.value)}."
        way = "fell" if self.value < before else "rose"
        return f"{called} {way} from {number(before, digits)} to {number(self.value, digits)}."

    def _held(self, sizes: tuple[int, ...]) -> str:
        amounts = listing([f"{size:,}" for size in sizes])
        return f" The clusters hold {amounts} {self.setup.noun.many}." if 1 < len(sizes) <= 6 else ""


@dataclass(frozen=True, eq=False)
class Unassigned(CentresStep):
    """Centres are being placed, and no row belongs to one yet."""

    line = 0
    breaks_off = True

    to_come: int

    @property
    def missing(self) -> int:
        return self.to_come

    @property
    def awaits_centre(self) -> bool:
        return self.setup.is_by_hand and self.to_come > 0

    def clusters(self) -> Ints:
        return np.full(self.setup.rows, -1)

    def marks(self) -> Marks:
        if self.awaits_centre:
            return Marks(f"Click to place a {self.goal.centre.one}")
        return Marks() if self.to_come else self.goal.marks(self.sites, None)

    def report(self) -> Report:
        if self.awaits_centre:
            raise Refusal("start=hand waits for clicks, so it works only in the window. Choose another start.")
        return super().report()

    def _invitation(self) -> str:
        count = len(self.numbers)
        return (
            f"Click in the picture, or press A, to place {self.goal.centre.one} {count + 1} of {count + self.to_come}."
        )


@dataclass(frozen=True, eq=False)
class Edited(Unassigned):
    action = "Your change"

    cluster: int
    verb: str
    earlier: CentresStep

    def explain(self) -> Explanation:
        formula = (
            self._centre(self.numbers.index(self.cluster)) if self.cluster in self.numbers else self._some_centres()
        )
        then = f"The run goes on from here with k = {len(self.numbers) + self.to_come}."
        did = f"You {self.verb} {self.goal.centre.one} {self.cluster + 1}."
        return Explanation(f"{did} {self._invitation() if self.awaits_centre else then}", formula)


@dataclass(frozen=True, eq=False)
class Stopped(CentresStep):
    line = -2
    action = "Finish"
    ends_start = True

    sizes: tuple[int, ...]
    iterations: int
    why: str
    is_cut_short: bool

    @property
    def has_settled(self) -> bool:
        return not self.is_cut_short

    def explain(self) -> Explanation:
        return Explanation(self.why + self._held(self.sizes), self._total_formula())

    def report(self) -> Report:
        report = super().report()
        return replace(report, metrics={**report.metrics, "iterations": self.iterations})

    def notes(self) -> tuple[str, ...]:
        return super().notes() + (self.why,) * self.is_cut_short


def at_the_limit(iterations: int) -> str:
    return f"Stopped at the limit of {ITERATIONS.count(iterations)} before the clusters had settled."


@dataclass(frozen=True, eq=False)
class Kept(CentresStep):
    line = -1
    action = "Keep the best"
    breaks_off = compares_starts = True

    best: CentresStep
    scores: tuple[float, ...]
    any_cut_short: bool

    def clusters(self) -> Ints:
        return self.best.clusters()

    def marks(self) -> Marks:
        return self.best.marks()

    def report(self) -> Report:
        return self.best.report()

    def notes(self) -> tuple[str, ...]:
        return self.best.notes()

    def resume(self, edit: CentreEdit, progress: Progress) -> Iterator[Step]:
        return self.best.resume(edit, progress)

    def explain(self) -> Explanation:
        starts, goal = len(self.scores), self.goal
        others = [score for score in self.scores if abs(score - self.value) > goal.same_within * abs(self.value)]
        digits = digits_apart(min(others, key=lambda score: abs(score - self.value), default=self.value), self.value)
        sentence = f"All {starts} starts reached the same {goal.called.removeprefix('the ')}."
        worst, pick = (min, r"\max") if goal.is_raised else (max, r"\min")
        if others:
            local = f"in other local {'maxima' if goal.is_raised else 'minima'}"
            sentence = (
                f"{starts - len(others)} of {starts} starts reached the best result, and start"
                f" {self.best.setup.attempt} is kept. The others stopped"
                f" {'elsewhere' if self.any_cut_short else local}, the worst at {number(worst(others), digits)}."
            )
        if goal.is_raised and max(others, default=self.value) > self.value:
            sentence = (
                f"Start {self.best.setup.attempt} of {starts} is kept. A higher {goal.called.removeprefix('the ')}"
                " was reached only through more collapse."
            )
            return Explanation(sentence, rf"{goal.symbol} = {tex(self.value, digits)}")
        return Explanation(
            sentence, rf"{goal.symbol} = {pick}{tex_tuple(self.scores, 5, digits)} = {tex(self.value, digits)}"
        )
