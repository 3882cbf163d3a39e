"""Assigning the rows and moving the centres in turn: Lloyd's algorithm, for any goal."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import frozen, squared_norms
from workbench.core.method import Explanation
from workbench.core.progress import Progress
from workbench.core.wording import capital, listing, number, tex
from workbench.methods.clustering.centre_steps import ITERATIONS, CentresStep, Descent, Stopped, at_the_limit
from workbench.methods.clustering.goals import Sites


def alternate(limit: int, tolerance: float, start: CentresStep, progress: Progress) -> Descent:
    """Neither move can raise the cost."""
    setup, sites, numbers, goal = start.setup, start.sites, start.numbers, start.goal
    members = goal.membership(len(sites), progress)
    cost: float | None = None
    earlier: float | None = None
    for iteration in range(limit + 1):
        progress.report(f"Iteration {iteration + 1}")
        switched, sizes = members.assign(sites), tuple(members.sizes.tolist())
        before, cost = cost, members.cost(sites)
        yield Assigned(setup, sites, numbers, cost, before, switched, sizes)
        levelled = tolerance > 0 and earlier is not None and earlier - cost <= tolerance * earlier
        if not switched or levelled or iteration == limit:
            break
        previous, sites = sites, frozen(members.best_sites(sites))
        earlier, cost = cost, members.cost(sites)
        yield Moved(setup, sites, numbers, cost, previous, earlier, sizes)
        for empty in np.flatnonzero(members.sizes == 0).tolist():
            costs = np.minimum(
                *(goal.costs(sites, owners, progress) for owners in (members.owners, goal.nearest(sites, progress)))
            )
            row, sites = int(costs.argmax()), sites.copy()
            sites[empty] = goal.sites_of(np.array([row]))[0]
            yield Refilled(setup, frozen(sites), numbers, cost, previous, empty, row, float(costs[row]))
    iterations = ITERATIONS.count(iteration)
    why = (
        f"{capital(goal.called)} fell by less than the tolerance after {iterations}."
        if levelled
        else at_the_limit(limit)
    )
    why = why if switched else f"Nothing changes any more after {iterations}."
    stopped = Stopped(setup, sites, numbers, cost, sizes, iteration, why, bool(switched) and not levelled)
    yield stopped
    return stopped


def alternating_code(centre: str, best_place: str, total: str) -> tuple[str, ...]:
    return (
        f"Choose k {centre}s",
        "Repeat:",
        f"  Assign each point to its nearest {centre}",
        f"  Move each {centre} to {best_place}",
        f"  Give an empty {centre} a new place",
        "Stop when no point changes cluster",
        f"Of several starts, keep the lowest {total}",
    )


@dataclass(frozen=True, eq=False)
class Assigned(CentresStep):
    line = 2
    action = "Assign points"

    before: float | None
    switched: int
    sizes: tuple[int, ...]

    def explain(self) -> Explanation:
        noun, goal = self.setup.noun, self.goal
        if self.before is None:
            sentence = (
                f"Each of the {noun.count(self.switched)} joins its nearest {goal.centre.one}."
                f" {capital(goal.called)} is {number(self.value)}."
            )
        else:
            sentence = f"{noun.count(self.switched) if self.switched else f'No {noun.one}'} changed cluster."
            sentence += f" {self._change_from(self.before)}"
        if empty := [str(n + 1) for n, size in zip(self.numbers, self.sizes, strict=True) if not size]:
            sentence += f" No {noun.one} is nearest to {goal.centre.one} {listing(empty, joint='or')}."
        return Explanation(sentence, rf"c(i) = \arg\min_j {goal.norm % 'j'} \qquad {self._total_formula()}")


@dataclass(frozen=True, eq=False)
class Moving(CentresStep):
    previous: Sites

    @property
    def assigned_to(self) -> Sites:
        return self.previous


@dataclass(frozen=True, eq=False)
class Moved(Moving):
    line = 3

    before: float
    sizes: tuple[int, ...]

    @property
    def action(self) -> str:
        return f"Move {self.goal.centre.many}"

    def explain(self) -> Explanation:
        goal, centre = self.goal, self.goal.centre.one
        moves = np.where(self.sizes, squared_norms(self.centres - goal.places(self.previous)), -1)
        at = int(moves.argmax())
        name, place = self.numbers[at] + 1, goal.best_place % self.setup.noun.many
        sentence = (
            f"Each {centre}{' not left empty' * (0 in self.sizes)} moved to {place}, {centre} {name} the farthest."
        )
        if not moves[at]:
            sentence = f"Each {centre} already stands at {place}."
        formula = (
            rf"{goal.letter}_{{{name}}} = {goal.site_formula(name, tex(self.sizes[at]))} = {goal.spell(self.sites[at])}"
        )
        return Explanation(f"{sentence} {self._change_from(self.before)}", formula)


@dataclass(frozen=True, eq=False)
class Refilled(Moving):
    line = 4
    action = "Refill empty"

    empty: int
    row: int
    cost: float

    def explain(self) -> Explanation:
        goal, noun = self.goal, self.setup.noun
        return Explanation(
            f"{capital(goal.centre.one)} {self.numbers[self.empty] + 1} was left empty, with no {noun.many} to move"
            f" towards. It jumps to {goal.problem.name(self.row)}, the {noun.one} farthest from any {goal.centre.one}.",
            rf"\max_i \, \min_j \, {goal.norm % 'j'} = {tex(self.cost ** (1 / goal.power))}"
            rf" \qquad {self._centre(self.empty)}",
        )
