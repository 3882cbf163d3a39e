"""AdaBoost on stumps, in the form that takes any number of classes (SAMME)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.errors import Refusal
from workbench.core.method import Explanation, Method, Report, Step, Takes, Task
from workbench.core.offers.trees import Boosting
from workbench.core.parameters import Parameters, Setting
from workbench.core.problem import Problem
from workbench.core.progress import Progress
from workbench.core.trees.grower import grow
from workbench.core.trees.impurity import Gini
from workbench.core.trees.inquiry import Inquiry
from workbench.core.trees.rules import Arrivals, Rules, Training
from workbench.core.trees.search import Search
from workbench.core.trees.tree import Tree
from workbench.core.trees.wording import answer, phrasing
from workbench.core.wording import Noun, number, quoted, tex
from workbench.methods.trees.learning import training_of

STUMPS = Noun("stump", "stumps")
LEAST_ERROR = 1e-10  # gives a faultless stump a say that is large and not infinite


class AdaBoost(Parameters):
    rounds: Annotated[
        int, Setting("Rounds", "How many stumps vote.", limits=(1, 10_000), slider=200, sweep=(1, 200))
    ] = 50
    rate: Annotated[
        float,
        Setting(
            "Learning rate", "Each stump’s say is multiplied by this.", limits=(0.001, 2), sweep=(0.02, 2), rare=True
        ),
    ] = 1.0


def adaboost(problem: Problem, parameters: AdaBoost, random: np.random.Generator, progress: Progress) -> Iterator[Step]:
    training = training_of(problem, Rules(Gini(), max_depth=1, min_split=0, min_leaf=0))
    classes = max(2, len(np.unique(training.y)))
    setup, search, blame = (
        Setup(problem, training, classes, parameters.rate, []),
        Search(training, progress),
        np.zeros(len(training.y)),
    )
    why = f"The {STUMPS.count(parameters.rounds)} vote, each with its say."
    for done in range(parameters.rounds):
        progress.report(f"Round {done + 1}", done / parameters.rounds)
        weights = _weights(blame)
        log = grow(search, progress.quiet(), weights)
        stump = log.after(len(log))
        is_wrong = stump.predict(training.x) != training.y
        error = float(weights @ is_wrong / len(weights))
        if error >= (1 - 1 / classes) * (1 - 1e-9):
            if not done:
                raise Refusal("No single test does better than guessing, so there is nothing to boost. Try a tree.")
            why = f"No further stump does better than guessing, so it stops with {STUMPS.count(done)}."
            break
        say = parameters.rate * math.log((1 - error) / max(error, LEAST_ERROR) * (classes - 1))
        setup.rounds.append(Round(stump, error, say))
        yield Fitted(setup, done + 1)
        if not error:
            why = f"Stump {done + 1} makes no mistake, so nothing is left to boost."
            break
        blame += say * is_wrong
        yield Reweighted(setup, done + 1)
    yield Voted(setup, len(setup.rounds), why)


def _weights(blame: Floats) -> Floats:
    """With a mean of 1, so that they read as rows."""
    weights = np.exp(np.maximum(blame - blame.max(), -200))
    return np.asarray(weights / weights.mean())


@dataclass(frozen=True, eq=False)
class Round:
    stump: Tree
    error: float
    say: float


@dataclass(frozen=True, eq=False)
class Setup:
    problem: Problem
    training: Training
    classes: int  # among the training rows
    rate: float
    rounds: list[Round]  # filled as the run goes; a step reads only up to its own


@dataclass(frozen=True, eq=False, slots=True)
class BoostingStep(Boosting):
    setup: Setup
    stumps: int

    @property
    def newest(self) -> Round:
        return self.setup.rounds[self.stumps - 1]

    @property
    def tree(self) -> Tree:
        return self.newest.stump

    @property
    def size(self) -> int:
        return self.stumps

    @property
    def effort(self) -> int:
        return self.stumps

    @property
    def focus(self) -> int | None:
        return 0

    def says(self) -> list[tuple[Tree, float]]:
        return [(each.stump, each.say) for each in self.setup.rounds[: self.stumps]]

    def predict(self, x: Array) -> Ints:
        votes, rows = np.zeros(len(x) * self.setup.training.classes), np.arange(len(x)) * self.setup.training.classes
        for stump, say in self.says():
            votes[rows + stump.predict(x)] += say
        classes: Ints = votes.reshape(-1, self.setup.training.classes).argmax(axis=1)
        return classes

    @property
    def learned_from(self) -> Problem:
        return self.setup.problem

    def _weights_after(self, stumps: int) -> Floats:
        training = self.setup.training
        wrongs = (say * (stump.predict(training.x) != training.y) for stump, say in self.says()[:stumps])
        return _weights(sum(wrongs, np.zeros(len(training.y))))

    def weights(self) -> Floats:
        return self._weights_after(self.stumps)

    def inquire(self, node: int) -> Inquiry:
        weights, at = self._weights_after(self.stumps - 1), self.tree.reaching(node, self.setup.training.x)
        return Inquiry.of(self.setup.training, Arrivals(at.rows, at.nodes, weights[at.rows]))

    def why_leaf(self, node: int) -> str:
        return "a stump asks only one question" if node else "no test parts its rows"

    def report(self) -> Report:
        return Report(model={"stumps": self.stumps})


class Fitted(BoostingStep):
    __slots__ = ()
    line = 2
    action = "Fit a stump"

    def weights(self) -> Floats:
        return self._weights_after(self.stumps - 1)

    def explain(self) -> Explanation:
        setup, (stump, error, say) = self.setup, (self.tree, self.newest.error, self.newest.say)
        says = f"always says {answer(stump, 0, setup.problem)}"
        if len(stump) > 1:
            yes, no = (answer(stump, node, setup.problem) for node in (1, 2))
            says = f"says {yes} if {quoted(phrasing(stump, setup.problem).whole(0), 60)}, and else {no}"
            says = (
                says
                if yes != no
                else f"says {yes} on both sides of {quoted(phrasing(stump, setup.problem).whole(0), 60)}"
            )
        wrong, error = number(100 * error, 3), max(error, LEAST_ERROR)
        odds = rf"\frac{{1 - {tex(error, 3)}}}{{{tex(error, 3)}}}"
        general, worked = r"\ln \frac{1 - \varepsilon}{\varepsilon}", rf"\ln {odds}"
        if setup.classes > 2:
            general, worked = rf"{general} + \ln (K - 1)", rf"{worked} + \ln {setup.classes - 1}"
        if setup.rate != 1:
            general, worked = (rf"{tex(setup.rate)} \left( {each} \right)" for each in (general, worked))
        return Explanation(
            f"Stump {self.stumps:,} {says}. It is wrong on {wrong}% of the weight, so its say is {number(say, 3)}.",
            rf"\alpha_{{{self.stumps}}} = {general} = {worked} = {tex(say, 3)}",
        )


class Reweighted(BoostingStep):
    __slots__ = ()
    line = 3
    action = "Reweight"

    def explain(self) -> Explanation:
        training, factor = self.setup.training, math.exp(self.newest.say)
        wrong = self.setup.problem.data.noun.count(int(np.count_nonzero(self.tree.predict(training.x) != training.y)))
        return Explanation(
            f"Stump {self.stumps:,} got {wrong} wrong. Against the others, each now weighs {number(factor, 3)} times"
            " as much as before, so the next stump will heed them.",
            rf"w_i \leftarrow w_i \cdot e^{{\alpha_{{{self.stumps}}}}} = w_i \cdot {tex(factor, 3)}",
        )


@dataclass(frozen=True, eq=False, slots=True)
class Voted(BoostingStep):
    line = 4
    action = "Vote"

    why: str

    @property
    def focus(self) -> None:
        return None

    def explain(self) -> Explanation:
        return Explanation(self.why, rf"\hat y = \arg\max_c \sum_{{m=1}}^{{{self.stumps}}} \alpha_m \, [h_m(x) = c]")


ADABOOST = Method(
    id="adaboost",
    name="AdaBoost",
    summary="Lets many one-test trees vote, each fitted to the mistakes of those before.",
    task=Task.CLASSIFY,
    takes=Takes.COLUMNS,
    defaults=AdaBoost(),
    pseudo_code=lambda _: (
        "Give all rows the same weight",
        "In each round:",
        "  Fit a stump, with a say that grows as its error falls",
        "  Raise the weight of the rows that it got wrong",
        "Predict by the stumps’ vote",
    ),
    run=adaboost,
    sample="penguins",
)
